#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.IO;
    using System.Linq;

    /// <summary>Where each desktop wants a game's saves.</summary>
    internal static class DataFolder
    {
        public static string OfGame(string studio, string title)
        {
            string home = Environment.GetFolderPath(Environment.SpecialFolder.UserProfile);
            return Path.Combine(OfUser(SystemCalls.IsWindows, Directory.Exists, home, Environment.GetEnvironmentVariable), Name(studio), Name(title), "saves");
        }

        /// <summary>
        /// Only a desktop is sure to keep what lies in its home. .NET Standard names no phone, and some engines take one for Linux
        /// or macOS, so a desktop is known by a folder that phones, consoles and browsers lack.
        /// </summary>
        public static string OfUser(bool isWindows, Func<string, bool> exists, string home, Func<string, string?> variable)
        {
            // The XDG specification says to ignore a relative path.
            string Named(string name, string inHome) => variable(name) is { } path && Path.IsPathRooted(path) ? path : Path.Combine(home, inHome);
            string? data = isWindows ? Named("APPDATA", "AppData/Roaming")
                : exists(Libc.AppleFrameworks + "/AppKit.framework") ? Path.Combine(home, "Library/Application Support")
                : exists("/usr/bin") && !exists(Libc.AppleFrameworks) ? Named("XDG_DATA_HOME", ".local/share")
                : null;
            return data != null && Path.IsPathRooted(data) ? data : throw new SaveException(SaveErrorKind.Io,
                "this platform names no folder for saves; pass `Store.Open` the app's own, such as `Application.persistentDataPath`, "
                + "`OS.GetUserDataDir()` or `Context.FilesDir`; tvOS may purge any file, so there give `new Store` an `ISaveStorage` on iCloud");
        }

        /// <summary>Players look for this folder, so it stays readable: only what Windows refuses is replaced.</summary>
        public static string Name(string name)
        {
            name = string.Concat(name.Select(c => char.IsControl(c) || "<>:\"/\\|?*".Contains(c, StringComparison.Ordinal) ? '_' : c)).TrimStart().TrimEnd('.', ' ');
            return name.Length == 0 || Prefix.IsDevice(name.Split('.')[0].TrimEnd().ToLowerInvariant()) ? "_" + name : name;
        }
    }
}
