#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.ComponentModel;
    using System.IO;
    using System.Runtime.InteropServices;
    using Microsoft.Win32.SafeHandles;

    /// <summary>The calls of Windows.</summary>
    internal sealed class Kernel32 : SystemCalls
    {
        /// <summary>Throws if a call is missing. With no names, they do nothing.</summary>
        public Kernel32() => _ = (MoveFileExW("", "", 0), CreateHardLinkW("", "", IntPtr.Zero));

        /// <summary>Spells a full path so that it may pass 260 characters, as it may in .NET's own calls.</summary>
        public static string Extended(string path) =>
            path.StartsWith(@"\\?\", StringComparison.Ordinal) || path.StartsWith(@"\\.\", StringComparison.Ordinal) ? path
            : path.StartsWith(@"\\", StringComparison.Ordinal) ? path.Insert(2, @"?\UNC\")
            : @"\\?\" + path;

        // `File.Replace` takes several steps here.
        public override void Rename(string path, string newPath)
        {
            const int ReplaceExisting = 1, WriteThrough = 8;
            if (MoveFileExW(Extended(path), Extended(newPath), ReplaceExisting | WriteThrough)) return;
            int error = Marshal.GetLastWin32Error();
            throw new IOException(new Win32Exception(error).Message, error);
        }

        public override bool TryLink(string path, string newPath) => CreateHardLinkW(Extended(newPath), Extended(path), IntPtr.Zero);

        public override bool TryLock(string path, out IDisposable? held)
        {
            const int LockViolation = 33;
            var file = new FileStream(path, FileMode.OpenOrCreate, FileAccess.Read, FileShare.ReadWrite);
            held = LockFile(file.SafeFileHandle, 0, 0, uint.MaxValue, uint.MaxValue) ? file : null;
            if (held != null) return true;
            int error = Marshal.GetLastWin32Error();
            file.Dispose();
            return error != LockViolation;
        }

        [DllImport("kernel32", CharSet = CharSet.Unicode, SetLastError = true)]
        private static extern bool MoveFileExW(string path, string newPath, int flags);

        [DllImport("kernel32", CharSet = CharSet.Unicode)]
        private static extern bool CreateHardLinkW(string newPath, string path, IntPtr security);

        [DllImport("kernel32", SetLastError = true)]
        private static extern bool LockFile(SafeFileHandle file, uint from, uint fromHigh, uint length, uint lengthHigh);
    }
}
