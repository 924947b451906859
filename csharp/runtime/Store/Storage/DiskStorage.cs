#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Diagnostics;
    using System.IO;
    using System.Linq;
    using System.Threading;

    /// <summary>A folder of the file system, which is made at the first write.</summary>
    internal sealed class DiskStorage : ISaveStorage
    {
        /// <summary>It is never removed: a process that waited on the removed file would hold a lock of its own.</summary>
        private const string LockFile = ".savewright-lock";

        /// <summary>Far longer than any save, but a stopped process must not hang the game for ever.</summary>
        private const int LockSeconds = 30;

        /// <summary>How long a virus scanner or an indexer may keep a file to itself on Windows.</summary>
        private const int ScannerSeconds = 2;

        private const FileShare Shared = FileShare.ReadWrite | FileShare.Delete;

        private readonly string folder;
        private readonly SystemCalls calls;

        public DiskStorage(string folder, SystemCalls calls) => (this.folder, this.calls) = (folder, calls);

        public IEnumerable<string> List()
        {
            try
            {
                return Directory.GetFiles(folder).Select(path => Path.GetFileName(path));
            }
            catch (DirectoryNotFoundException)
            {
                return Array.Empty<string>();
            }
        }

        public Stream? Open(string name)
        {
            var (file, opened) = (new FileInfo(calls.Target(PathOf(name))), Stream.Null);
            try
            {
                // A named pipe has no length, and opening it would wait for ever. On Windows it is a symbolic link that has none.
                if (SystemCalls.IsWindows || !file.Exists || file.Length > 0)
                {
                    OutlastScanner(() => opened = new FileStream(file.FullName, FileMode.Open, FileAccess.Read, Shared));
                }
                return opened;
            }
            catch (IOException failure) when (failure is FileNotFoundException || failure is DirectoryNotFoundException)
            {
                return null;
            }
        }

        public void Create(string name, Stream contents) => Write(PathOf(name), contents);

        public void Rename(string name, string newName)
        {
            var (path, target) = (PathOf(name), calls.Target(PathOf(newName)));
            if (target == PathOf(newName))
            {
                OutlastScanner(() => calls.Rename(path, target));
                return;
            }
            // The player has made the save a symbolic link, perhaps to another disk. The link stays.
            string elsewhere = Path.GetDirectoryName(target)!, copy = Path.Combine(elsewhere, FolderEdit.TemporaryName());
            try
            {
                using (var contents = File.OpenRead(path))
                {
                    Write(copy, contents);
                }
                calls.Rename(copy, target);
            }
            finally
            {
                File.Delete(copy);
            }
            calls.TrySync(elsewhere);
            File.Delete(path);
        }

        // A second name for a symbolic link would not keep the bytes that it points to.
        public bool TryLink(string name, string newName) =>
            (File.GetAttributes(PathOf(name)) & FileAttributes.ReparsePoint) == 0 && calls.TryLink(PathOf(name), PathOf(newName));

        public void Remove(string name) => OutlastScanner(() => File.Delete(PathOf(name)));

        public void SyncNames() => calls.TrySync(folder);

        public IDisposable? Lock()
        {
            Make(folder);
            for (var waited = Stopwatch.StartNew(); waited.Elapsed.TotalSeconds < LockSeconds; Thread.Sleep(2))
            {
                var (isLocked, held) = (false, default(IDisposable));
                OutlastScanner(() => isLocked = calls.TryLock(PathOf(LockFile), out held));
                if (isLocked)
                {
                    return held;
                }
            }
            throw new IOException("another process has held it for 30 seconds");
        }

        private void Make(string folder)
        {
            if (!Directory.Exists(folder) && Path.GetDirectoryName(folder) is string parent)
            {
                Make(parent);
                Directory.CreateDirectory(folder);
                calls.TrySync(parent);
            }
        }

        private void Write(string path, Stream contents)
        {
            using var file = new FileStream(path, FileMode.CreateNew, FileAccess.Write, Shared);
            contents.CopyTo(file);
            file.Flush();
            if (!calls.TrySync(path))
            {
                file.Flush(flushToDisk: true);
            }
        }

        private static void OutlastScanner(Action attempt)
        {
            for (var waited = Stopwatch.StartNew(); ; Thread.Sleep(2))
            {
                try
                {
                    attempt();
                    return;
                }
                // ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION.
                catch (Exception failure) when (SystemCalls.IsWindows && (failure.HResult & 0xffff) is 5 or 32 or 33
                    && waited.Elapsed.TotalSeconds < ScannerSeconds)
                {
                }
            }
        }

        private string PathOf(string name) => Path.Combine(folder, name);
    }
}
