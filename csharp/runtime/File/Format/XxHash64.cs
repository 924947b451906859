#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Buffers.Binary;

    /// <summary>XXH64, the hash of fingerprints and of the IDs of runs.</summary>
    internal static class XxHash64
    {
        private const ulong Prime1 = 0x9e3779b185ebca87, Prime2 = 0xc2b2ae3d27d4eb4f, Prime3 = 0x165667b19e3779f9;
        private const ulong Prime4 = 0x85ebca77c2b2ae63, Prime5 = 0x27d4eb2f165667c5;

        public static ulong Hash(ReadOnlySpan<byte> bytes, ulong seed)
        {
            unchecked
            {
                ulong hash = seed + Prime5, length = (ulong)bytes.Length;
                if (length >= 32)
                {
                    var lanes = new[] { seed + Prime1 + Prime2, seed + Prime2, seed, seed - Prime1 };
                    while (bytes.Length >= 32)
                    {
                        for (int lane = 0; lane < 4; lane++, bytes = bytes.Slice(8)) lanes[lane] = Round(lanes[lane], BinaryPrimitives.ReadUInt64LittleEndian(bytes));
                    }
                    hash = Rotate(lanes[0], 1) + Rotate(lanes[1], 7) + Rotate(lanes[2], 12) + Rotate(lanes[3], 18);
                    foreach (ulong lane in lanes) hash = (hash ^ Round(0, lane)) * Prime1 + Prime4;
                }
                hash += length;
                for (; bytes.Length >= 8; bytes = bytes.Slice(8)) hash = Rotate(hash ^ Round(0, BinaryPrimitives.ReadUInt64LittleEndian(bytes)), 27) * Prime1 + Prime4;
                for (; bytes.Length >= 4; bytes = bytes.Slice(4)) hash = Rotate(hash ^ BinaryPrimitives.ReadUInt32LittleEndian(bytes) * Prime1, 23) * Prime2 + Prime3;
                foreach (byte next in bytes.ToArray()) hash = Rotate(hash ^ next * Prime5, 11) * Prime1;
                hash = (hash ^ hash >> 33) * Prime2;
                hash = (hash ^ hash >> 29) * Prime3;
                return hash ^ hash >> 32;
            }
        }

        private static ulong Round(ulong lane, ulong input) => unchecked(Rotate(lane + input * Prime2, 31) * Prime1);

        private static ulong Rotate(ulong value, int bits) => value << bits | value >> (64 - bits);
    }
}
