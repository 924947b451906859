using System;
using System.IO;

namespace Savewright.Tests
{
    /// <summary>Finds the files that tests read.</summary>
    internal static class Repository
    {
        /// <summary>Returns the full path of a file or folder of the repository.</summary>
        public static string PathOf(string relative)
        {
            var folder = new DirectoryInfo(AppContext.BaseDirectory);
            while (!File.Exists(Path.Combine(folder.FullName, "Cargo.lock"))) folder = folder.Parent!;
            return Path.GetFullPath(Path.Combine(folder.FullName, relative));
        }

        /// <summary>Returns a path in ../shared, or skips the test on a clone that lacks it.</summary>
        public static string Shared(string relative)
        {
            string path = PathOf(Path.Combine("../shared", relative));
            return File.Exists(path) || Directory.Exists(path) ? path : throw new SkipException($"{path} is absent");
        }
    }

    /// <summary>An empty folder, which is removed afterwards.</summary>
    internal sealed class TemporaryFolder : IDisposable
    {
        public string Path { get; } =
            Directory.CreateDirectory(System.IO.Path.Combine(System.IO.Path.GetTempPath(), $"savewright-{Guid.NewGuid():N}")).FullName;

        public void Dispose() => Directory.Delete(Path, recursive: true);
    }
}
