#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Runtime.CompilerServices;

    /// <summary>What a read or a write tracks on its way: limits, constraints, keys and refs.</summary>
    internal sealed class Audit
    {
        /// <summary>It is random, so that a file cannot choose keys that collide.</summary>
        private static readonly ulong Scatter = BitConverter.ToUInt64(Guid.NewGuid().ToByteArray(), 8) | 1;

        public readonly List<ulong> Keys = new List<ulong>();
        public readonly List<ulong> Refs = new List<ulong>();
        public int DepthLeft;
        public bool IsSuspect;
        private long memory, memoryLeft;
        private ulong[] table = Array.Empty<ulong>();

        /// <summary>Starts inside the payload's own message.</summary>
        public void Start(SaveLimits limits)
        {
            (DepthLeft, IsSuspect, memory, memoryLeft) = (limits.Depth - 1, limits.Depth < 1, limits.Memory, limits.Memory);
            Keys.Clear();
            Refs.Clear();
        }

        /// <summary>Has the transcoder look at the bytes unless all is fine.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Expect(bool isFine)
        {
            if (!isFine) IsSuspect = true;
        }

        /// <summary>Counts memory, before a reader allocates it. A writer counts the same, so what saves, loads.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Allocate(long bytes)
        {
            if ((memoryLeft -= bytes) < 0) throw OutOfMemory(memory);
        }

        public static SaveException OutOfMemory(long limit) =>
            new SaveException(SaveErrorKind.Limit, FormattableString.Invariant($"the value takes more than {limit} bytes; raise `SaveLimits.Memory`"));

        /// <summary>Says whether every constraint holds and no key repeats, and perhaps whether every ref has a target.</summary>
        public bool IsClean(bool judgesRefs)
        {
            if (IsSuspect || Keys.Count == 0) return !IsSuspect && (!judgesRefs || Refs.Count == 0);
            int bits = 2;
            while (1L << bits < 2L * Keys.Count) bits++;
            table = table.Length < 1 << bits ? new ulong[1 << bits] : table;
            Array.Clear(table, 0, 1 << bits);
            foreach (ulong key in Keys)
            {
                ref ulong place = ref Find(key, bits);
                if (place == key) return false;
                place = key;
            }
            for (int i = 0; judgesRefs && i < Refs.Count; i++)
            {
                if (Find(Refs[i], bits) == 0) return false;
            }
            return true;
        }

        /// <summary>Zero marks a free place. A digest of zero, or one that two keys share, only costs a transcoding.</summary>
        private ref ulong Find(ulong digest, int bits)
        {
            ulong mixed = unchecked(digest * Scatter);
            int at = (int)(unchecked((mixed ^ (mixed >> 32)) * 0x9e3779b97f4a7c15) >> (64 - bits));
            while (table[at] != 0 && table[at] != digest) at = (at + 1) & ((1 << bits) - 1);
            return ref table[at];
        }
    }
}
