#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>Which saves a save's value was played on from, and where it stands in a load menu.</summary>
    internal sealed class Lineage
    {
        /// <summary>Forgetting a run can only make a store keep a save that it might have removed.</summary>
        private const int MaxRuns = 64;

        /// <summary>Its own point, and then its last ancestor in each earlier run. A depth counts the saves up to a point.</summary>
        private readonly List<(ulong Run, ulong Depth)> points = new List<(ulong, ulong)>();

        /// <summary>Reads the lineage of a header. Broken bytes count as none, which can only keep more saves.</summary>
        public Lineage(SaveHeader header)
        {
            ReadOnlySpan<byte> rest = header.Lineage;
            ulong ring = 0;
            bool isWhole = Varint.TryTake(ref rest, out ulong lead) && Varint.TryTake(ref rest, out ring) && !rest.IsEmpty;
            while (isWhole && !rest.IsEmpty)
            {
                isWhole = Ancestry.TryTakeRun(ref rest, out ulong run, out ulong depth);
                points.Add((run, depth));
            }
            if (!isWhole)
            {
                points = new List<(ulong, ulong)> { (Start(header.Revision), header.Generation) };
            }
            (Ring, Order) = (isWhole ? ring : (ulong?)null, Plus(Microseconds(header), isWhole ? Varint.UnZigZag(lead) : 0));
        }

        /// <summary>A state of play. Saves that differ only by their stamps share one.</summary>
        public (ulong Run, ulong Depth) Point => points[0];

        /// <summary>The mark of the ring that it was written to, 0 for a manual save, or null if the file does not say.</summary>
        public ulong? Ring { get; }

        /// <summary>Its place in a load menu, where higher is later. It follows the clock, but never goes back with it.</summary>
        public long Order { get; }

        public static long Microseconds(SaveHeader header) => header.Seconds * 1_000_000 + header.Nanos / 1000;

        /// <summary>Adds, and stops at the ends of the range.</summary>
        public static long Plus(long a, long b) => (long)Math.Clamp((decimal)a + b, long.MinValue, long.MaxValue);

        /// <summary>Counts one up, and stops at the end of the range.</summary>
        public static ulong Next(ulong count) => count == ulong.MaxValue ? count : count + 1;

        /// <summary>Makes the lineage of a new save. With no parent, <paramref name="depth"/> is the play that it counts on from.</summary>
        public static byte[] After(SaveHeader? parent, ulong depth, SaveHeader save, long order, ulong ring)
        {
            var points = parent == null ? new List<(ulong Run, ulong Depth)>() : new Lineage(parent).points;
            var own = (Run: Start(save.Revision), Depth: Next(parent == null ? depth : points[0].Depth));
            if (parent == null || parent.Revision == Guid.Empty)
            {
                points.Clear();
            }
            else if (Tips.Take(points[0]))
            {
                own.Run = points[0].Run;
                points.RemoveAt(0);
            }
            Tips.Add(own);
            var bytes = new ByteBuffer();
            bytes.Varint(Varint.ZigZag(Plus(order, -Microseconds(save))));
            bytes.Varint(ring);
            foreach (var point in points.Take(MaxRuns).Prepend(own))
            {
                bytes.Fixed64(point.Run);
                bytes.Varint(point.Depth);
            }
            return bytes.ToArray();
        }

        /// <summary>Says whether a save's value is known to be that of another, or to have been played on from it.</summary>
        public static bool Descends(SaveHeader save, SaveHeader other)
        {
            var own = new Lineage(save);
            return other.Revision != Guid.Empty && (own.Ring == null && save.Parent == other.Revision || own.Reaches(new Lineage(other).Point));
        }

        public bool Reaches((ulong Run, ulong Depth) point) => points.Exists(own => own.Run == point.Run && own.Depth >= point.Depth);

        private static ulong Start(Guid revision) => XxHash64.Hash(Uuids.ToBytes(revision), 1);
    }
}
