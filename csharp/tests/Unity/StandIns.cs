// As much of Unity's API as the editor's script uses, by Unity's scripting reference.
#pragma warning disable IDE1006, CA1812
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    internal static class Application
    {
        public static string dataPath { get; set; } = "";
    }

    internal static class Debug
    {
        public static List<string> Console { get; } = new List<string>();

        public static void LogError(object message) => Console.Add($"error: {message}");

        public static void LogWarning(object message) => Console.Add($"warning: {message}");
    }
}

namespace UnityEditor
{
    [Flags]
    internal enum BuildOptions { None = 0, Development = 1 }

    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class InitializeOnLoadMethodAttribute : Attribute { }

    internal static class EditorApplication
    {
        public static Action? update { get; set; }

        public static double timeSinceStartup { get; set; }

        public static bool isPlayingOrWillChangePlaymode { get; set; }
    }

    internal static class AssetDatabase
    {
        public static void Refresh() => UnityEngine.Debug.Console.Add("refresh");
    }
}

namespace UnityEditor.Build
{
    internal interface IPreprocessBuildWithReport
    {
        int callbackOrder { get; }

        void OnPreprocessBuild(Reporting.BuildReport report);
    }

    internal sealed class BuildFailedException : Exception
    {
        public BuildFailedException(string message) : base(message) { }
    }
}

namespace UnityEditor.Build.Reporting
{
    internal struct BuildSummary
    {
        public BuildOptions options { get; set; }
    }

    internal sealed class BuildReport
    {
        public BuildSummary summary { get; set; }
    }
}
