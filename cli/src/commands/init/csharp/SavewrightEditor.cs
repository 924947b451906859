#nullable enable
using System;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;

namespace Savewright.Editor
{
    /// <summary>Generates the saves' C# when a schema or a hook changes, and stops a build whose saves are not fit to ship.</summary>
    internal sealed class SavewrightEditor : IPreprocessBuildWithReport
    {
        private static string generatedFrom = "";
        private static double nextLook;

        public int callbackOrder => 0;

        private static string Project => Path.GetDirectoryName(UnityEngine.Application.dataPath)!;

        /// <summary>The generated code must be current, and only a development build may have a draft.</summary>
        public void OnPreprocessBuild(BuildReport report)
        {
            bool allowsDraft = (report.summary.options & BuildOptions.Development) != 0;
            if (!Generate(allowsDraft ? "--check" : "--check --release", out string said))
            {
                throw new BuildFailedException(said);
            }
        }

        // The schemas are no assets, so Unity does not watch them.
        [InitializeOnLoadMethod]
        internal static void Start() => EditorApplication.update += Look;

        private static void Look()
        {
            if (EditorApplication.timeSinceStartup < nextLook || EditorApplication.isPlayingOrWillChangePlaymode)
            {
                return;
            }
            nextLook = EditorApplication.timeSinceStartup + 1;
            // The checks read the hooks too, so a new one may be all that was missing.
            string path = Path.Combine(Project, "savewright.toml"), settings = File.Exists(path) ? File.ReadAllText(path) : "";
            var hooks = Regex.Match(settings, @"^\s*migrations\s*=\s*([""'])(.+?)\1", RegexOptions.Multiline);
            string state = settings + StateOf("schemas", "*") + StateOf(hooks.Success ? hooks.Groups[2].Value : "Migrations", "*.cs");
            if (state == generatedFrom)
            {
                return;
            }
            generatedFrom = state;
            if (!Generate("", out string said))
            {
                UnityEngine.Debug.LogError(said);
                return;
            }
            if (said.Contains("warning", StringComparison.Ordinal))
            {
                UnityEngine.Debug.LogWarning(said);
            }
            AssetDatabase.Refresh();
        }

        private static string StateOf(string name, string pattern)
        {
            var folder = new DirectoryInfo(Path.Combine(Project, name.Replace('\\', '/')));
            var files = folder.Exists ? folder.GetFiles(pattern, SearchOption.AllDirectories) : Array.Empty<FileInfo>();
            return string.Concat(files.Select(file => (file.FullName, file.LastWriteTimeUtc.Ticks)));
        }

        private static bool Generate(string flags, out string said)
        {
            // An editor that Unity Hub has started may lack the PATH of your shell.
            string installed = Path.Combine(Environment.GetFolderPath(Environment.SpecialFolder.UserProfile), ".cargo", "bin", "savewright");
            string command = Environment.GetEnvironmentVariable("SAVEWRIGHT") ?? (File.Exists(installed) ? installed : "savewright");
            try
            {
                using var process = Process.Start(new ProcessStartInfo(command, "generate csharp " + flags)
                {
                    WorkingDirectory = Project,
                    UseShellExecute = false,
                    CreateNoWindow = true,
                    RedirectStandardError = true,
                    StandardErrorEncoding = Encoding.UTF8,
                })!;
                said = process.StandardError.ReadToEnd();
                process.WaitForExit();
                return process.ExitCode == 0;
            }
            catch (Win32Exception failure)
            {
                said = $"cannot run {command}: {failure.Message}; install it, or set SAVEWRIGHT to its path";
                return false;
            }
        }
    }
}
