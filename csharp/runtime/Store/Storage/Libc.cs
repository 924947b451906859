#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.IO;
    using System.Runtime.InteropServices;
    using System.Text;

    /// <summary>The calls of Linux, Android and Apple's systems.</summary>
    internal sealed class Libc : SystemCalls
    {
        /// <summary>A folder that all of Apple's systems have, and no other.</summary>
        public const string AppleFrameworks = "/System/Library/Frameworks";

        private static readonly bool IsApple = Directory.Exists(AppleFrameworks);

        /// <summary>Throws if a call is missing that a small C library may lack. With no file, they do nothing.</summary>
        public Libc() => _ = (link(Text(""), Text("")), readlink(Text(""), new byte[1], (IntPtr)1), fsync(-1), flock(-1, 0));

        public override void Rename(string path, string newPath)
        {
            if (rename(Text(path), Text(newPath)) != 0)
            {
                throw Failure(Marshal.GetLastWin32Error());
            }
        }

        public override bool TryLink(string path, string newPath) => link(Text(path), Text(newPath)) == 0;

        public override string Target(string path)
        {
            const int MaxLinks = 40;
            var target = new byte[4096];
            for (int links = 0; links < MaxLinks; links++)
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

        public override bool TrySync(string path)
        {
            const int FullSync = 51;
            using var file = new CFile(path, "re");
            // On Apple's systems `fsync` leaves the data in the drive's cache. It is for drives that answer EINVAL, ENOTTY or ENOTSUP.
            int Sync() => !IsApple ? fsync(file.Number)
                : fcntl(file.Number, FullSync) == 0 ? 0
                : Marshal.GetLastWin32Error() is 22 or 25 or 45 ? fsync(file.Number) : -1;
            while (Sync() != 0 && MayPass(Marshal.GetLastWin32Error()))
            {
            }
            return true;
        }

        public override bool TryLock(string path, out IDisposable? held)
        {
            const int ExclusiveAtOnce = 2 | 4;
            // Backup tools restore files as read-only, and a lock needs no more than reading.
            var file = new CFile(path, "ae", "re");
            held = flock(file.Number, ExclusiveAtOnce) == 0 ? file : null;
            if (held != null) return true;
            int error = Marshal.GetLastWin32Error();
            file.Dispose();
            return !MayPass(error);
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

        private static IOException Failure(int error) => new IOException(Marshal.PtrToStringAnsi(strerror(error)), error);

        private static byte[] Text(string text) => Encoding.UTF8.GetBytes(text + "\0");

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

        [DllImport("libc", SetLastError = true)]
        private static extern int fcntl(int file, int command);

        [DllImport("libc", SetLastError = true)]
        private static extern int flock(int file, int operation);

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
