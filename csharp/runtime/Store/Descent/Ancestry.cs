#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Buffers.Binary;

    /// <summary>Which saves a save may replace on other devices. Only sync reads it, and a folder may go on to a program that syncs.</summary>
    internal static class Ancestry
    {
        /// <summary>Forgetting a run can only turn "ahead" into "diverged", which asks the player.</summary>
        private const int MaxRuns = 512;

        /// <summary>The low bits of a run's ID say whether its saves go on from those that they replace.</summary>
        private const ulong KindMask = 3, Play = 0, Overwrite = 2;

        /// <summary>Makes the ancestry of the save <paramref name="revision"/>, which takes the place of another.</summary>
        public static byte[] After(SaveHeader replaced, Guid revision, bool goesOn)
        {
            ReadOnlySpan<byte> rest = replaced.Ancestry;
            if (!TryTakeRun(ref rest, out ulong own, out ulong horizon))
            {
                (own, horizon) = (Start(replaced.Revision, Play), 0);
            }
            var (kind, earlier, count) = (goesOn ? Play : Overwrite, new ByteBuffer(), 0);
            if (!Tips.Take(replaced.Revision) || (own & KindMask) != kind)
            {
                Add(own, replaced.Generation, 0);
                own = Start(revision, kind);
            }
            while (TryTakeRun(ref rest, out ulong id, out ulong generation) && Varint.TryTake(ref rest, out ulong since))
            {
                Add(id, generation, since);
            }
            var bytes = new ByteBuffer();
            bytes.Fixed64(own);
            bytes.Varint(horizon);
            bytes.Raw(earlier.Span);
            return bytes.ToArray();

            void Add(ulong id, ulong generation, ulong since)
            {
                if (++count > MaxRuns)
                {
                    horizon = Math.Max(horizon, unchecked(generation + since));
                    return;
                }
                earlier.Fixed64(id);
                earlier.Varint(generation);
                earlier.Varint(since);
            }
        }

        /// <summary>Takes the ID of a run off the front, and the number after it.</summary>
        public static bool TryTakeRun(ref ReadOnlySpan<byte> bytes, out ulong id, out ulong number)
        {
            bool hasId = BinaryPrimitives.TryReadUInt64LittleEndian(bytes, out id);
            bytes = hasId ? bytes.Slice(sizeof(ulong)) : default;
            return Varint.TryTake(ref bytes, out number);
        }

        private static ulong Start(Guid revision, ulong kind) => XxHash64.Hash(Uuids.ToBytes(revision), 0) & ~KindMask | kind;
    }
}
