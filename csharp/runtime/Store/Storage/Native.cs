#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.ComponentModel;
    using System.IO;
    using System.Runtime.InteropServices;
    using System.Text;

    /// <summary>
    /// The system calls that .NET Standard lacks: hard links, a sync of a folder, and the lock that Rust's store takes.
    /// Where the C library cannot be called, each does the best that managed code can.
    /// </summary>
    internal static class Native
    {
        public static readonly bool IsWindows = Path.DirectorySeparatorChar == '\\';

        private static readonly bool HasLibc = !IsWindows && CanCallLibc();

        public static readonly bool IsApple = HasLibc && Directory.Exists("/System/Library/Frameworks");

        /// <summary>Renames a file in one step, over any other.</summary>
        public static void Rename(string path, string newPath)
        {
            if (IsWindows)
            {
                // MOVEFILE_REPLACE_EXISTING and MOVEFILE_WRITE_THROUGH. `File.Replace` takes several steps there.
                if (!MoveFileExW(path, newPath, 1 | 8))
                {
                    throw Failure(Marshal.GetLastWin32Error());
                }
            }
            else if (HasLibc)
            {
                if (rename(Text(path), Text(newPath)) != 0)
                {
                    throw Failure(Marshal.GetLastWin32Error());
                }
            }
            else if (File.Exists(newPath))
            {
                File.Replace(path, newPath, null);
            }
            else
            {
                File.Move(path, newPath);
            }
        }

        public static bool TryLink(string path, string newPath) =>
            IsWindows ? CreateHardLinkW(newPath, path, IntPtr.Zero) : HasLibc && link(Text(path), Text(newPath)) == 0;

        /// <summary>Follows symbolic links, even to a file that is not there.</summary>
        public static string Target(string path)
        {
            const int MaxLinks = 40;
            var target = new byte[4096];
            for (int links = 0; HasLibc && links < MaxLinks; links++)
            {
                int length = (int)readlink(Text(path), target, (IntPtr)target.Length);
                if (length < 0)
                {
                    break;
                }
                path = Path.Combine(Path.GetDirectoryName(path)!, Encoding.UTF8.GetString(target, 0, length));
                // .NET would take `..` by its spelling, which is wrong in a folder that is a link itself.
                if (realpath(Text(Path.GetDirectoryName(path)!), target) != IntPtr.Zero)
                {
                    path = Path.Combine(Encoding.UTF8.GetString(target, 0, Array.IndexOf(target, (byte)0)), Path.GetFileName(path));
                }
            }
            return path;
        }

        /// <summary>Syncs a file or a folder, and says whether the system could be asked to.</summary>
        public static bool TrySync(string path)
        {
            const int FullSync = 51;
            if (!HasLibc)
            {
                return false;
            }
            using var file = new CFile(path, "re");
            // On Apple's systems `fsync` leaves the data in the drive's cache.
            while (!(IsApple && fcntl(file.Number, FullSync) == 0) && fsync(file.Number) != 0)
            {
                if (!MayPass(Marshal.GetLastWin32Error()))
                {
                    break;
                }
            }
            return true;
        }

        /// <summary>Locks a file, unless another process has. On a drive with no locks it succeeds.</summary>
        public static bool TryLock(string path, out IDisposable? held)
        {
            const int ExclusiveAtOnce = 2 | 4, LockViolation = 33;
            held = null;
            if (HasLibc)
            {
                // Backup tools restore files as read-only, and a lock needs no more than reading.
                var file = new CFile(path, "ae", "re");
                if (flock(file.Number, ExclusiveAtOnce) == 0)
                {
                    held = file;
                    return true;
                }
                int error = Marshal.GetLastWin32Error();
                file.Dispose();
                return !MayPass(error);
            }
            if (IsWindows)
            {
                var file = new FileStream(path, FileMode.OpenOrCreate, FileAccess.Read, FileShare.ReadWrite);
                if (LockFile(file.SafeFileHandle, 0, 0, uint.MaxValue, uint.MaxValue))
                {
                    held = file;
                    return true;
                }
                int error = Marshal.GetLastWin32Error();
                file.Dispose();
                return error != LockViolation;
            }
            return true;
        }

        /// <summary>Says whether to try a sync or a lock again. It throws unless the drive merely has no such thing.</summary>
        private static bool MayPass(int error) => (error, IsApple) switch
        {
            // EINTR and EWOULDBLOCK.
            (4, _) or (11, false) or (35, true) => true,
            // EBADF, EINVAL, ENOLCK, ENOSYS and ENOTSUP.
            (9 or 22, _) or (37 or 38 or 95, false) or (77 or 78 or 45 or 102, true) => false,
            _ => throw Failure(error),
        };

        private static IOException Failure(int error) =>
            new IOException(HasLibc ? Marshal.PtrToStringAnsi(strerror(error)) : new Win32Exception(error).Message, error);

        private static byte[] Text(string text) => Encoding.UTF8.GetBytes(text + "\0");

        private static bool CanCallLibc()
        {
            try
            {
                return strerror(0) != IntPtr.Zero;
            }
            catch (Exception failure) when (failure is TypeLoadException || failure is NotSupportedException)
            {
                return false;
            }
        }

        [DllImport("libc")]
        private static extern IntPtr strerror(int error);

        [DllImport("libc", SetLastError = true)]
        private static extern int rename(byte[] path, byte[] newPath);

        [DllImport("libc")]
        private static extern int link(byte[] path, byte[] newPath);

        [DllImport("libc")]
        private static extern IntPtr readlink(byte[] path, [Out] byte[] target, IntPtr room);

        [DllImport("libc")]
        private static extern IntPtr realpath(byte[] path, [Out] byte[] real);

        [DllImport("libc", SetLastError = true)]
        private static extern IntPtr fopen(byte[] path, byte[] mode);

        [DllImport("libc")]
        private static extern int fileno(IntPtr file);

        [DllImport("libc")]
        private static extern int fclose(IntPtr file);

        [DllImport("libc", SetLastError = true)]
        private static extern int fsync(int file);

        [DllImport("libc")]
        private static extern int fcntl(int file, int command);

        [DllImport("libc", SetLastError = true)]
        private static extern int flock(int file, int operation);

        [DllImport("kernel32", CharSet = CharSet.Unicode, SetLastError = true)]
        private static extern bool MoveFileExW(string path, string newPath, int flags);

        [DllImport("kernel32", CharSet = CharSet.Unicode)]
        private static extern bool CreateHardLinkW(string newPath, string path, IntPtr security);

        [DllImport("kernel32", SetLastError = true)]
        private static extern bool LockFile(Microsoft.Win32.SafeHandles.SafeFileHandle file, uint from, uint fromHigh, uint length, uint lengthHigh);

        /// <summary>A file of the C library. A <c>FileStream</c> cannot open a folder, and takes locks of its own.</summary>
        private sealed class CFile : IDisposable
        {
            private readonly IntPtr file;

            /// <summary>Opens it in the first mode that works. Unlike the flags of <c>open</c>, modes are portable.</summary>
            public CFile(string path, params string[] modes)
            {
                int error = 0;
                for (int i = 0; i < modes.Length && file == IntPtr.Zero; i++)
                {
                    file = fopen(Text(path), Text(modes[i]));
                    error = i == 0 ? Marshal.GetLastWin32Error() : error;
                }
                Number = file != IntPtr.Zero ? fileno(file) : throw Failure(error);
            }

            public int Number { get; }

            public void Dispose()
            {
                const int Unlock = 8;
                // Closing is not enough while a child process that was just forked shares the file.
                _ = flock(Number, Unlock);
                _ = fclose(file);
            }
        }
    }
}
