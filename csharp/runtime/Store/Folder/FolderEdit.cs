#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;
    using System.Text;

    /// <summary>Every change to a store's files, in an order that survives a crash at any point.</summary>
    /// <remarks>
    /// A slot's current file is only ever replaced by a rename, so it never goes missing, and readers need no lock. Whatever
    /// must outlive that rename is synced before it.
    /// </remarks>
    internal sealed class FolderEdit
    {
        private const string Temporary = ".savewright-tmp";

        private readonly Folder folder;

        /// <summary>The temporary files that have no name of their own yet.</summary>
        private readonly List<string> staged = new List<string>();

        /// <summary>The highest number given to a kept file.</summary>
        private long lastNumber;

        private FolderEdit(Folder folder) => (this.folder, Files) = (folder, folder.List());

        /// <summary>The files as they were when the lock was taken.</summary>
        public HashSet<string> Files { get; }

        public static string TemporaryName() => "." + Guid.NewGuid().ToString() + Temporary;

        /// <summary>Makes changes under the store's lock. This process's threads wait for <paramref name="turn"/>.</summary>
        public static void Run(Folder folder, object turn, Action<FolderEdit> change)
        {
            lock (turn)
            {
                using var held = folder.Try("lock", "", folder.Storage.Lock);
                var edit = new FolderEdit(folder);
                // Whoever writes a temporary file holds the lock, so these have no writer any more.
                edit.Discard(edit.Files.Where(file => file.EndsWith(Temporary, StringComparison.Ordinal)));
                try
                {
                    change(edit);
                }
                finally
                {
                    edit.Discard(edit.staged);
                }
            }
        }

        /// <summary>Lists the slot's files in the order in which a load would try them.</summary>
        public List<string> Saves(string slot) => KeptSave.Among(Files, slot).Where(kept => kept.IsFallback)
            .Select(kept => kept.FileName).Prepend(Prefix.CurrentFile(slot)).Where(Files.Contains).ToList();

        /// <summary>Gives kept files higher numbers than any that these slots have, so that a ring's are in order.</summary>
        public void NumberAfter(params string[] slots) =>
            lastNumber = Math.Max(lastNumber, KeptSave.Among(Files, slots).FirstOrDefault()?.Number ?? 0);

        /// <summary>Writes and syncs a temporary file. Errors name <paramref name="purpose"/>, which it is meant to become.</summary>
        public string Stage(string purpose, Stream contents)
        {
            string name = TemporaryName();
            staged.Add(name);
            folder.Try("write", purpose, () => folder.Storage.Create(name, contents));
            return name;
        }

        /// <summary>Stages a copy of a file.</summary>
        public string StageCopy(string purpose, string file)
        {
            using var contents = folder.OpenListed(file);
            return Stage(purpose, contents);
        }

        /// <summary>Gives a staged file its name, and syncs the folder. This is the step at which a change happens.</summary>
        public void Commit(string temporary, string file)
        {
            folder.Try("replace", file, () => folder.Storage.Rename(temporary, folder.RealName(file)));
            staged.Remove(temporary);
            SyncNames();
        }

        /// <summary>Gives a file a second name, or else a copy, that survives a crash.</summary>
        public void Link(string file, string newName)
        {
            if (folder.Try("link", file, () => folder.Storage.TryLink(folder.RealName(file), newName)))
            {
                SyncNames();
            }
            else
            {
                Commit(StageCopy(newName, file), newName);
            }
        }

        /// <summary>Gives the slot's current file a second name, which lasts when the first is replaced.</summary>
        public void Keep(string slot, KeptKind kind)
        {
            // A save that failed at its rename has left one, and repeats would push real backups out.
            if (KeptSave.Among(Files, slot).FirstOrDefault() is { } newest && newest.Kind == kind && AreEqual(Prefix.CurrentFile(slot), newest.FileName))
            {
                SyncNames();
            }
            else
            {
                Link(Prefix.CurrentFile(slot), NextKept(slot, kind));
            }
        }

        /// <summary>Records a name that is too long for its prefix, before the slot gets its first file.</summary>
        public void RecordName(string slot)
        {
            if (Prefix.NameFile(slot) is string file && !Files.Contains(file))
            {
                Commit(Stage(file, new MemoryStream(Encoding.UTF8.GetBytes(slot))), file);
            }
        }

        /// <summary>Gives a kept file another slot or kind, and if that name is free, leaves it its place among the others.</summary>
        public string Reclassify(KeptSave old, string slot, KeptKind kind)
        {
            string name = new KeptSave(slot, old.Number, kind).FileName;
            return Rename(old.FileName, Files.Contains(name) ? NextKept(slot, kind) : name);
        }

        /// <summary>Makes a kept file the newest of that slot and kind.</summary>
        public void Refile(KeptSave old, string slot, KeptKind kind) => Rename(old.FileName, NextKept(slot, kind));

        public void Remove(string file) => folder.Try("remove", file, () => folder.Storage.Remove(folder.RealName(file)));

        /// <summary>Removes files that do no harm if they stay.</summary>
        public void Discard(IEnumerable<string> files)
        {
            foreach (string file in files)
            {
                Failures.Of(() => Remove(file));
            }
        }

        public void SyncNames() => folder.Try("sync", "", folder.Storage.SyncNames);

        /// <summary>Names a kept file that is newer than all of the slot's others.</summary>
        private string NextKept(string slot, KeptKind kind)
        {
            NumberAfter(slot);
            return new KeptSave(slot, ++lastNumber, kind).FileName;
        }

        /// <summary>Different saves differ in their headers, so it seldom reads far. A file that cannot be read equals none.</summary>
        private bool AreEqual(string file, string other)
        {
            const int PieceLength = 4096;
            bool isEqual = false;
            return Failures.Of(() =>
            {
                using Stream a = folder.OpenListed(file), b = folder.OpenListed(other);
                isEqual = a.Size() == b.Size();
                for (long start = 0, size = a.Size(); isEqual && start < size; start += PieceLength)
                {
                    long length = Math.Min(PieceLength, size - start);
                    isEqual = a.Part(start, length).AsSpan().SequenceEqual(b.Part(start, length));
                }
            }) == null && isEqual;
        }

        private string Rename(string file, string newName)
        {
            folder.Try("rename", file, () => folder.Storage.Rename(file, newName));
            return newName;
        }
    }
}
