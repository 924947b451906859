#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>A value on its way into a store: encoded, and mended where it had to be. The game may go on changing the value.</summary>
    internal sealed class Snapshot
    {
        /// <summary>When it was handed over.</summary>
        public long Seq { get; } = Session.NextSeq();

        public byte[] Payload { get; private set; } = Array.Empty<byte>();

        /// <summary>The warnings about refs to nothing.</summary>
        public List<SaveWarning> Warnings { get; } = new List<SaveWarning>();

        public List<SaveMend> Mends { get; } = new List<SaveMend>();

        public static Snapshot Of<T>(T value, Store store) where T : class, IRoot<T>, new()
        {
            // Mending would make an empty game of it, and save that over the player's.
            var snapshot = value != null ? new Snapshot() : throw new SaveException(SaveErrorKind.Invalid, "the value to save is null");
            snapshot.Payload = store.Options.EncodeOrMend(value, snapshot.Warnings, store.IsStrict ? null : snapshot.Mends);
            return snapshot;
        }

        /// <summary>Returns a hash that is equal for equal values.</summary>
        public ulong Hash() =>
            Mends.Aggregate(XxHash64.Hash(Payload, 0), (hash, mend) => XxHash64.Hash(System.Text.Encoding.UTF8.GetBytes(mend.Original), hash));
    }
}
