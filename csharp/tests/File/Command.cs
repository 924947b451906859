using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Savewright.Tests
{
    /// <summary>The <c>savewright</c> command, which stands for the Rust runtime.</summary>
    internal static class Command
    {
        /// <summary>Runs it in a folder, and returns what it prints.</summary>
        public static string Run(string folder, string arguments, bool mayFail = false)
        {
            string command = Environment.GetEnvironmentVariable("SAVEWRIGHT") ?? throw new SkipException("SAVEWRIGHT does not name the command");
            using var process = System.Diagnostics.Process.Start(new System.Diagnostics.ProcessStartInfo(command, arguments)
            {
                WorkingDirectory = folder,
                UseShellExecute = false,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
                StandardOutputEncoding = System.Text.Encoding.UTF8,
            })!;
            var errors = process.StandardError.ReadToEndAsync();
            string output = process.StandardOutput.ReadToEnd();
            process.WaitForExit();
            Assert.True(process.ExitCode == 0 || mayFail && process.ExitCode == 1, $"savewright {arguments}: {errors.Result}");
            return output;
        }

        /// <summary>Makes a folder with a copy of one root's schema and history.</summary>
        public static TemporaryFolder Project(string original, string root)
        {
            var copy = new TemporaryFolder();
            string schemas = Directory.CreateDirectory(Path.Combine(copy.Path, "schemas")).FullName;
            foreach (string file in Directory.GetFiles(Repository.PathOf(original + "/schemas"), root + ".*")) File.Copy(file, Path.Combine(schemas, Path.GetFileName(file)));
            return copy;
        }

        /// <summary>Returns the JSON save that Rust makes of a file.</summary>
        public static string Show(TemporaryFolder project, byte[] file, string options = "")
        {
            File.WriteAllBytes(Path.Combine(project.Path, "shown"), file);
            // The digest is the command's own.
            return System.Text.RegularExpressions.Regex.Replace(Run(project.Path, "show shown " + options), ",\n  \"digest\": .*", "");
        }

        /// <summary>Returns Rust's error for each file, or else its warnings, one to a line.</summary>
        public static string[] Verdicts(TemporaryFolder project, List<byte[]> files)
        {
            for (int index = 0; index < files.Count; index++) File.WriteAllBytes(Path.Combine(project.Path, $"{index}"), files[index]);
            var lines = Run(project.Path, "verify " + string.Join(" ", Enumerable.Range(0, files.Count)), mayFail: true)
                .Split('\n', StringSplitOptions.RemoveEmptyEntries).Select(line => line.Split(": ", 3)).ToLookup(parts => parts[1]);
            Assert.Equal(files.Count, lines.Count);
            return files.Select((_, index) => string.Join("\n", lines[$"{index}"].Where(parts => parts[0] != "ok").Select(parts => $"{parts[0]}: {parts[2]}"))).ToArray();
        }
    }
}
