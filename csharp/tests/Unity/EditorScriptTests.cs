using System;
using System.Diagnostics;
using System.IO;
using Savewright.Editor;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;

namespace Savewright.Tests
{
    /// <summary>The script that <c>init --csharp</c> gives a Unity project, with the real command and stand-ins for Unity.</summary>
    internal static class EditorScriptTests
    {
        [Test]
        public static void It_generates_after_each_change_and_lets_no_draft_ship()
        {
            string command = Environment.GetEnvironmentVariable("SAVEWRIGHT") ?? throw new SkipException("SAVEWRIGHT does not name the command");
            using var project = new TemporaryFolder();
            UnityEngine.Application.dataPath = Directory.CreateDirectory(Path.Combine(project.Path, "Assets")).FullName;
            Directory.CreateDirectory(Path.Combine(project.Path, "ProjectSettings"));
            string schema = Path.Combine(project.Path, "schemas/game.saveschema");

            Run("init --csharp");
            SavewrightEditor.Start();
            Assert.Equal("refresh", NextSecond());
            Assert.True(File.Exists(Path.Combine(project.Path, "Assets/Saves/Generated/Types.cs")));
            Assert.Equal("", NextSecond());

            Build(BuildOptions.Development);
            Assert.Contains("draft", Assert.Throws<BuildFailedException>(() => Build(BuildOptions.None)).Message);
            Run("release");
            Assert.Equal("refresh", NextSecond());
            Build(BuildOptions.None);

            File.WriteAllText(schema, File.ReadAllText(schema).Replace("2 sessions: u32", "", StringComparison.Ordinal));
            Assert.Contains("field-removed", NextSecond());
            Assert.Throws<BuildFailedException>(() => Build(BuildOptions.Development));

            File.WriteAllText(schema, File.ReadAllText(schema).Replace("version 1", "version 2", StringComparison.Ordinal) + "migration 1 -> 2 { custom GameState.sessions }");
            Assert.Contains("hook-missing", NextSecond());
            Run("scaffold");
            Assert.Equal("refresh", NextSecond());
            Build(BuildOptions.Development);

            void Run(string words)
            {
                using var process = Process.Start(new ProcessStartInfo(command, words) { WorkingDirectory = project.Path, UseShellExecute = false, RedirectStandardError = true })!;
                string said = process.StandardError.ReadToEnd();
                process.WaitForExit();
                Assert.Equal(0, process.ExitCode, said);
            }
        }

        private static void Build(BuildOptions options) =>
            new SavewrightEditor().OnPreprocessBuild(new BuildReport { summary = new BuildSummary { options = options } });

        private static string NextSecond()
        {
            UnityEngine.Debug.Console.Clear();
            EditorApplication.timeSinceStartup += 1;
            EditorApplication.update!();
            return string.Join("\n", UnityEngine.Debug.Console);
        }
    }
}
