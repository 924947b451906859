using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Savewright.Tests
{
    /// <summary>What happens at one I/O call.</summary>
    internal enum Fault
    {
        None,

        /// <summary>The call fails, and does nothing. A write does half.</summary>
        Fail,

        /// <summary>The call does its work, and still reports a failure.</summary>
        FailLate,

        /// <summary>The power goes: neither this call nor any later one happens.</summary>
        Crash,
    }

    /// <summary>A disk in memory that knows what has been synced, and fails when it is told to.</summary>
    internal sealed class Disk : ISaveStorage
    {
        /// <summary>What a power cut can make of bytes that were not synced.</summary>
        private static readonly Func<byte[], byte[]>[] Tears =
        {
            bytes => bytes,
            _ => Array.Empty<byte>(),
            bytes => bytes.Take(bytes.Length / 2).ToArray(),
            bytes => new byte[bytes.Length],
            bytes => new byte[bytes.Length / 2].Concat(bytes.Skip(bytes.Length / 2)).ToArray(),
        };

        /// <summary>Names that change in one step: each to a file, or away.</summary>
        private readonly List<(string Name, Blob? File)[]> unsynced = new List<(string, Blob?)[]>();
        private Dictionary<string, Blob> synced;

        /// <summary>Makes a disk that holds these files, all of them synced.</summary>
        public Disk(IEnumerable<KeyValuePair<string, byte[]>>? image = null) =>
            synced = (image ?? new Dictionary<string, byte[]>()).ToDictionary(file => file.Key, file => new Blob { Bytes = file.Value, IsSynced = true });

        /// <summary>What goes wrong, and at which call, counted from 0.</summary>
        public (Fault Kind, int At) Fault { get; set; }

        public bool HasLinks { get; set; } = true;

        /// <summary>This sync, counted from 0, does nothing, as if it were not in the code.</summary>
        public int DroppedSync { get; set; } = -1;

        /// <summary>Runs before each call, with its name.</summary>
        public Action<string>? Before { get; set; }

        public List<string> Calls { get; } = new List<string>();

        public int Syncs { get; private set; }

        public Dictionary<string, byte[]> Image => Names().ToDictionary(file => file.Key, file => file.Value.Bytes);

        public byte[] this[string name]
        {
            get => Names()[name].Bytes;
            set => Change((name, new Blob { Bytes = value, IsSynced = true }));
        }

        /// <summary>All that the disk could hold after a power cut now: any subset of the changes of names that were not synced, and every tear.</summary>
        public IEnumerable<Dictionary<string, byte[]>> PossibleImages() =>
            from subset in Enumerable.Range(0, 1 << unsynced.Count)
            let names = Names(index => (subset >> index & 1) == 1)
            from tear in Tears.Take(names.Values.All(file => file.IsSynced) ? 1 : Tears.Length)
            select names.ToDictionary(file => file.Key, file => file.Value.IsSynced ? file.Value.Bytes : tear(file.Value.Bytes));

        public IEnumerable<string> List() => Call("list", () => Names().Keys);

        public Stream? Open(string name) => Call("open", () => Names().TryGetValue(name, out var file) ? new Reader(this, file.Bytes) : null);

        public void Create(string name, Stream contents)
        {
            var (file, bytes) = (new Blob(), new MemoryStream());
            Call("create", () => AddName(name, file));
            contents.CopyTo(bytes);
            file.Bytes = Tears[2](bytes.ToArray());
            Call("write", () => file.Bytes = bytes.ToArray());
            Call("sync", () => file.IsSynced = Syncs++ != DroppedSync);
        }

        public void Rename(string name, string newName) => Call("rename", () => Change((name, null), (newName, Names()[name])));

        public bool TryLink(string name, string newName) => Call("link", () => HasLinks && AddName(newName, Names()[name]));

        public void Remove(string name) => Call("remove", () => Names().ContainsKey(name) ? Change((name, null)) : throw new FileNotFoundException());

        public void SyncNames() => Call("sync names", () =>
        {
            if (Syncs++ != DroppedSync)
            {
                synced = Names();
                unsynced.Clear();
            }
            return true;
        });

        public IDisposable? Lock() => Call<IDisposable?>("lock", () => null);

        private TResult Call<TResult>(string name, Func<TResult> work)
        {
            Before?.Invoke(name);
            lock (unsynced)
            {
                int number = Calls.Count;
                Calls.Add(name);
                if (Fault == (Tests.Fault.Fail, number) || Fault.Kind == Tests.Fault.Crash && number >= Fault.At)
                {
                    throw new IOException("injected failure");
                }
                var result = work();
                return Fault == (Tests.Fault.FailLate, number) ? throw new IOException("injected failure") : result;
            }
        }

        private Dictionary<string, Blob> Names(Func<int, bool>? hasLanded = null)
        {
            lock (unsynced)
            {
                var names = new Dictionary<string, Blob>(synced);
                foreach (var (name, file) in unsynced.Where((_, index) => hasLanded?.Invoke(index) ?? true).SelectMany(change => change))
                {
                    names.Remove(name);
                    if (file != null) names.Add(name, file);
                }
                return names;
            }
        }

        private bool AddName(string name, Blob file) => Names().ContainsKey(name) ? throw new IOException($"{name} is not free") : Change((name, file));

        private bool Change(params (string, Blob?)[] change)
        {
            lock (unsynced) unsynced.Add(change);
            return true;
        }

        private sealed class Blob
        {
            public byte[] Bytes { get; set; } = Array.Empty<byte>();

            public bool IsSynced { get; set; }
        }

        /// <summary>In a subclass, every way of reading a <c>MemoryStream</c> in bulk ends in this one method.</summary>
        private sealed class Reader : MemoryStream
        {
            private readonly Disk disk;

            public Reader(Disk disk, byte[] bytes) : base(bytes, writable: false) => this.disk = disk;

            public override int Read(byte[] buffer, int offset, int count) => disk.Call("read", () => base.Read(buffer, offset, count));
        }
    }
}
