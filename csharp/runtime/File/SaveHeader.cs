#nullable enable
namespace Savewright
{
    using System;
    using System.Linq;
    using Savewright.Internal;

    /// <summary>What a file says about itself. A JSON save may leave out all but the root and the version.</summary>
    public sealed partial class SaveHeader
    {
        internal SaveHeader() { }

        /// <summary>The root's name at version 1, which stays when the root is renamed.</summary>
        public string Root { get; internal set; } = "";

        /// <summary>The schema version that the file was written with, before any migration.</summary>
        public SaveVersion Version { get; internal set; }

        /// <summary>The oldest version whose builds may load the file.</summary>
        public uint OldestReader { get; internal set; }

        /// <summary>The schema version that the playthrough began with.</summary>
        public SaveVersion CreatedWith { get; internal set; }

        /// <summary>Tells drafts and branches of one version apart.</summary>
        public ulong? Fingerprint { get; internal set; }

        /// <summary>The same in every save of one playthrough.</summary>
        public Guid Playthrough { get; internal set; }

        /// <summary>Identifies this one save.</summary>
        public Guid Revision { get; internal set; }

        /// <summary>The revision that this one followed.</summary>
        public Guid? Parent { get; internal set; }

        /// <summary>Counts the saves of the playthrough, from 1. It is 0 where a JSON save does not say.</summary>
        public ulong Generation { get; internal set; }

        /// <summary>When it was saved, in UTC, by the clock of the device that saved it.</summary>
        public DateTime SavedAt
        {
            get => Moment.ToDateTime(Seconds, Nanos);
            internal set => (Seconds, Nanos) = Moment.Of(value);
        }

        internal long Seconds { get; set; }

        internal int Nanos { get; set; }

        /// <summary>The fingerprint of the oldest reader, where that is an earlier version than the file's.</summary>
        internal ulong? Base { get; set; }

        internal byte[] Ancestry { get; set; } = Array.Empty<byte>();

        internal byte[] Lineage { get; set; } = Array.Empty<byte>();

        /// <summary>Stamps the first save of a new playthrough, made now.</summary>
        internal static SaveHeader First() => new() { Playthrough = Guid.NewGuid(), Revision = Guid.NewGuid(), Generation = 1, SavedAt = DateTime.UtcNow };

        /// <summary>Says whether bytes are a whole ancestry: an ID and a varint, then IDs with two varints each.</summary>
        internal static bool IsAncestry(ReadOnlySpan<byte> bytes)
        {
            for (bool isOwnRun = true; !bytes.IsEmpty; isOwnRun = false)
            {
                bytes = bytes.Slice(Math.Min(8, bytes.Length));
                if (!Varint.TryTake(ref bytes, out ulong generation)) return false;
                if (!isOwnRun && !(Varint.TryTake(ref bytes, out ulong later) && later <= ulong.MaxValue - generation)) return false;
            }
            return true;
        }

        internal SaveHeader Clone() => (SaveHeader)MemberwiseClone();

        /// <summary>Says whether both files were written with one version. Two branches may have used its number.</summary>
        internal bool HasVersionOf(SaveHeader other) => Version == other.Version && (Fingerprint ?? other.Fingerprint) == (other.Fingerprint ?? Fingerprint);

        internal bool IsSameAs(SaveHeader other) =>
            (Root, Version, OldestReader, CreatedWith, Fingerprint, Base) == (other.Root, other.Version, other.OldestReader, other.CreatedWith, other.Fingerprint, other.Base)
            && (Playthrough, Revision, Parent, Generation, Seconds, Nanos) == (other.Playthrough, other.Revision, other.Parent, other.Generation, other.Seconds, other.Nanos)
            && Ancestry.SequenceEqual(other.Ancestry) && Lineage.SequenceEqual(other.Lineage);
    }
}
