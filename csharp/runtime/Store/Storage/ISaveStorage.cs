#nullable enable
namespace Savewright
{
    using System;
    using System.Collections.Generic;
    using System.IO;

    /// <summary>A flat folder of files. Implement it to put a <see cref="Store"/> on a console's storage.</summary>
    /// <remarks>
    /// The names that a store makes are at most 160 characters of printable ASCII, and never differ only by case. A store
    /// assumes that a crash may lose or reorder whatever was not synced, but that a rename is all or nothing. It calls
    /// from any thread, and reports whatever is thrown as <see cref="SaveErrorKind.Io"/>.
    /// </remarks>
    public interface ISaveStorage
    {
        /// <summary>Returns the names of all files, in any order.</summary>
        IEnumerable<string> List();

        /// <summary>
        /// Opens a file as a stream that can seek, or returns null if there is none. What is opened stays the same when the
        /// name is replaced or removed. A read that fails throws an <see cref="IOException"/>.
        /// </summary>
        Stream? Open(string name);

        /// <summary>Writes a file under a name that is free, and makes its bytes survive a power cut.</summary>
        void Create(string name, Stream contents);

        /// <summary>Gives a file another name in one step, replacing any file of that name.</summary>
        void Rename(string name, string newName);

        /// <summary>Gives a file a second name that is free. Where this returns false, the store copies.</summary>
        bool TryLink(string name, string newName);

        /// <summary>Removes a name.</summary>
        void Remove(string name);

        /// <summary>Makes every earlier change of names survive a power cut.</summary>
        void SyncNames();

        /// <summary>
        /// Waits until no other process holds the lock, and holds it until the result is disposed. Return null where only one
        /// process has the files: a store's own threads take turns by themselves.
        /// </summary>
        IDisposable? Lock();
    }
}
