using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Parties;
using Parties.History.Party;

namespace Savewright.Tests
{
    /// <summary>What a C# hook can do and a Rust one cannot. The Rust tests hold the rules against each other.</summary>
    internal static class MigrationTests
    {
        private static V1.Party Old(int count) =>
            new V1.Party { Heroes = Enumerable.Repeat(new V1.Hero { Name = "Mira Thornwood", Gear = "sword" }, count).ToList() };

        private static SaveOptions With(V2.Gear? sword) => new SaveOptions { Context = { new Dictionary<string, V2.Gear> { ["sword"] = sword! } } };

        [Test]
        public static void An_object_that_a_hook_gives_twice_is_two_in_the_next_step()
        {
            var gear = new Dictionary<string, V2.Gear> { ["sword"] = new V2.Gear { Power = 5 } };
            var old = new V1.Party { Heroes = { new V1.Hero { Name = "Mira Thornwood", Gear = "sword" } } };
            old.Heroes.Add(old.Heroes[0]);
            Party party = old.Migrate(new SaveOptions { Context = { gear } }).Value;
            Assert.Sequence(new byte[] { 6, 6 }, party.Heroes.Select(hero => hero.Gear.Power));
            Assert.Equal(("Thornwood", 5), (party.Heroes[1].LastName, (int)gear["sword"].Power));
        }

        [Test]
        public static void The_value_that_is_migrated_stays_as_it_is()
        {
            var old = new V2.Party { Heroes = { new V2.Hero() } };
            var migrated = old.Migrate();
            Assert.Equal((0, 1), ((int)old.Heroes[0].Gear.Power, (int)migrated.Value.Heroes[0].Gear.Power));
            Assert.Equal("heroes[0]: from version 2", migrated.Warnings.Single().ToString());
        }

        [Test]
        public static void A_hooks_exception_and_its_bad_result_have_the_step_and_the_path()
        {
            var thrown = Assert.Throws<SaveException>(() => Old(1).Migrate());
            Assert.Equal((SaveErrorKind.Migration, "heroes[0].gear"), (thrown.Kind, thrown.Path));
            Assert.Contains("the step from version 1 to 2 failed: a hook needs", thrown.Message);
            Assert.True(thrown.InnerException is InvalidOperationException);
            foreach (var (sword, path) in new[] { (null, "heroes[0].gear"), (new V2.Gear { Power = 100 }, "heroes[0].gear.power") })
            {
                var error = Assert.Throws<SaveException>(() => Old(1).Migrate(With(sword)));
                Assert.Equal((SaveErrorKind.Migration, path), (error.Kind, error.Path));
                Assert.Contains("version 1 to 2 failed: its result is not valid", error.Message);
            }
        }

        [Test]
        public static void New_fields_are_counted_before_they_are_made()
        {
            var options = With(new V2.Gear());
            options.Limits = new SaveLimits(memory: 1_000_000);
            var error = Assert.Throws<SaveException>(() => Old(1000).Migrate(options));
            Assert.Equal((SaveErrorKind.Limit, "heroes[122]"), (error.Kind, error.Path), "the first step adds 16 bytes to each, and the second 8,032");
        }

        [Test]
        public static void Each_example_of_the_manual_is_in_a_test()
        {
            static string Unindented(string code) => string.Join("\n", code.Split('\n').Select(line => line.Trim()));
            var sources = Directory.GetFiles(Repository.PathOf("csharp/tests"), "*.cs", SearchOption.AllDirectories).Select(path => Unindented(File.ReadAllText(path))).ToList();
            string[] blocks = File.ReadAllText(Repository.PathOf("docs/reference/csharp.md")).Split("```csharp\n").Skip(1).Select(rest => Unindented(rest.Split("```")[0])).ToArray();
            Assert.True(blocks.Length > 0);
            foreach (string block in blocks) Assert.True(sources.Any(source => source.Contains(block, StringComparison.Ordinal)), block);
        }
    }
}
