#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.IO;

    /// <summary>
    /// The calls that .NET Standard lacks: hard links, a sync of a folder, and the lock that Rust's store takes. This class does
    /// the best that managed code can, and stands in where the system's library cannot be called.
    /// </summary>
    internal class SystemCalls
    {
        public static readonly bool IsWindows = Path.DirectorySeparatorChar == '\\';

        public static readonly SystemCalls Own = Find(IsWindows);

        public static SystemCalls Find(bool isWindows)
        {
            try
            {
                return isWindows ? new Kernel32() : (SystemCalls)new Libc();
            }
            // The library or one of its functions is missing, or the platform allows no such call.
            catch (Exception failure) when (failure is TypeLoadException or NotSupportedException)
            {
                return new SystemCalls();
            }
        }

        /// <summary>Renames a file over any other.</summary>
        public virtual void Rename(string path, string newPath)
        {
            if (File.Exists(newPath)) File.Replace(path, newPath, null);
            else File.Move(path, newPath);
        }

        public virtual bool TryLink(string path, string newPath) => false;

        /// <summary>Follows symbolic links, even to a file that is not there.</summary>
        public virtual string Target(string path) => path;

        /// <summary>Syncs a file or a folder, and says whether the system could be asked to.</summary>
        public virtual bool TrySync(string path) => false;

        /// <summary>Locks a file, unless another process has. Where there are no locks it succeeds.</summary>
        public virtual bool TryLock(string path, out IDisposable? held)
        {
            held = null;
            return true;
        }
    }
}
