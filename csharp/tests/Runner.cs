using System;
using System.Diagnostics;
using System.Linq;
using System.Reflection;

namespace Savewright.Tests
{
    /// <summary>Marks a static method with no parameters as a test.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class TestAttribute : Attribute { }

    /// <summary>Ends a test that cannot run here, and says why.</summary>
    internal sealed class SkipException : Exception
    {
        public SkipException(string reason) : base(reason) { }
    }

    /// <summary>Runs the tests whose names hold one of the arguments, or all of them.</summary>
    internal static class Runner
    {
        private const BindingFlags Methods = BindingFlags.Static | BindingFlags.Instance
            | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        private static int Main(string[] arguments) =>
            arguments.FirstOrDefault() == "--saver" ? Saver.Run(arguments[1], arguments[2], arguments[3]) : Run(arguments);

        private static int Run(string[] filters)
        {
            var tests = typeof(Runner).Assembly.GetTypes()
                .SelectMany(type => type.GetMethods(Methods))
                .Where(method => method.IsDefined(typeof(TestAttribute)))
                .Select(method => (Name: method.DeclaringType!.Name + "." + method.Name, Method: method))
                .Where(test => filters.Length == 0 || filters.Any(filter => Matches(test.Name, filter)))
                .OrderBy(test => test.Name, StringComparer.Ordinal)
                .ToList();
            if (filters.FirstOrDefault(filter => !tests.Any(test => Matches(test.Name, filter))) is string unused)
            {
                Console.WriteLine($"no test matches {unused}");
                return 1;
            }
            int failed = tests.Count(test => !Passes(test.Name, test.Method));
            Console.WriteLine($"{tests.Count} tests, {failed} failed");
            return failed == 0 && tests.Count > 0 ? 0 : 1;
        }

        private static bool Matches(string name, string filter) => name.Contains(filter, StringComparison.Ordinal);

        private static bool Passes(string name, MethodInfo test)
        {
            var clock = Stopwatch.StartNew();
            try
            {
                // An `async` test would otherwise pass before it has run.
                (test.Invoke(null, null) as System.Threading.Tasks.Task)?.GetAwaiter().GetResult();
                Console.WriteLine($"ok      {name} ({clock.ElapsedMilliseconds} ms)");
                return true;
            }
            catch (TargetInvocationException thrown) when (thrown.InnerException is SkipException skip)
            {
                Console.WriteLine($"skipped {name}: {skip.Message}");
                return true;
            }
            catch (Exception thrown)
            {
                Console.WriteLine($"FAILED  {name}\n{(thrown is TargetInvocationException ? thrown.InnerException : thrown)}");
                return false;
            }
        }
    }
}
