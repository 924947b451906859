#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using static Savewright.Internal.Errors;

    /// <summary>A lower bound on what a value takes in memory, and in a canonical payload.</summary>
    internal readonly struct Cost
    {
        public readonly double Memory, Encoded;

        public Cost(double memory, double encoded) => (Memory, Encoded) = (memory, encoded);

        public static Cost operator +(Cost a, Cost b) => new(a.Memory + b.Memory, a.Encoded + b.Encoded);

        public static Cost operator *(Cost cost, int count) => count == 0 ? default : new(cost.Memory * count, cost.Encoded * count);

        public Cost AtLeast(Cost other) => new(Math.Max(Memory, other.Memory), Math.Max(Encoded, other.Encoded));
    }

    /// <summary>Refuses a small payload that asks for a huge value, before any default is spelled out.</summary>
    internal sealed class MemoryEstimate
    {
        /// <summary>Deeper defaults are left to the depth limit.</summary>
        private const int MaxDepth = 200;

        private readonly SaveLimits limits;
        private Cost total;

        private MemoryEstimate(SaveLimits limits) => this.limits = limits;

        /// <summary>Works out the cost of each default, and returns the most that one byte of a payload can add.</summary>
        public static Cost FillIn(List<Node> nodes) =>
            nodes.AsEnumerable().Reverse().Aggregate(new Cost(1, 1), (most, node) => most.AtLeast(OfDefault(node, 0)));

        /// <summary>Damage and depth are left to the walk that follows.</summary>
        public static void Check(Node root, Cost largest, Slice payload, SaveLimits limits)
        {
            var most = largest * (payload.Length + 1);
            if (most.Memory <= limits.Memory && most.Encoded <= limits.FileSize) return;
            var estimate = new MemoryEstimate(limits);
            estimate.Add(root, 1);
            estimate.Contents(root, payload, 1);
        }

        private static Cost OfDefault(Node node, int depth)
        {
            var least = new Cost(1, 0);
            if (node.Cost != null || depth > MaxDepth) return node.Cost ?? least;
            // What a type that holds itself finds here.
            node.Cost = least;
            Cost Of(Node part) => OfDefault(part, depth + 1);
            Cost Text(FieldSpec spec) => new(spec.Node.Kind is NodeKind.Text or NodeKind.Bytes ? spec.Default.Length : 0, 0);
            node.Cost = node.Kind switch
            {
                NodeKind.Number when node.Number.IsInteger => new Cost(Integers.Bits(node.Type) / 8, 0),
                NodeKind.Number when node.Number.IsFloat => new Cost(node.Type == TypeKind.F32 ? 4 : 8, 0),
                NodeKind.Number or NodeKind.Option => least,
                NodeKind.Uuid => new Cost(16, 18),
                NodeKind.Timestamp or NodeKind.Duration => new Cost(16, 2),
                NodeKind.Sequence when node.Length > 0 => Of(node.Item).AtLeast(new Cost(1, 1)) * node.Length,
                NodeKind.Message => node.Fields.Aggregate(new Cost(0, 2), (sum, spec) => sum + Of(spec.Node) + Text(spec)),
                NodeKind.Enum => new Cost(Math.Max(1, Of(node.DefaultVariant.Node).Memory), 4),
                _ => new Cost(24, 0),
            };
            return node.Cost.Value;
        }

        private void Add(Node node, int count) => Add(node.Cost.GetValueOrDefault() * count);

        private void Add(Cost cost)
        {
            total += cost;
            if (total.Memory > limits.Memory) throw TooMuchMemory(limits);
            if (total.Encoded > limits.FileSize) throw TooLong(limits);
        }

        private void Contents(Node node, Slice bytes, int depth)
        {
            if (node.Kind is NodeKind.Text or NodeKind.Bytes) Add(new Cost(bytes.Length, 0));
            if (node.Kind is not (NodeKind.Message or NodeKind.Enum) || depth > Math.Min(limits.Depth, MaxDepth)) return;
            while (KeptRecord.Take(ref bytes, out var record))
            {
                var inner = (node.IsEnum ? node.Variant(record.Id - 1) : node.Field(record.Id))?.Node;
                if (inner == null) continue;
                if (node.IsEnum)
                {
                    var (own, counted) = (inner.Cost.GetValueOrDefault(), node.Cost.GetValueOrDefault());
                    Add(new Cost(own.Memory - counted.Memory, own.Encoded - counted.Encoded).AtLeast(default));
                }
                // An array's elements are part of its default.
                if (inner.IsRepeated && inner.Length == 0) Add(inner.Item, CountOf(inner.Item, record));
                Contents(inner.IsRepeated ? inner.Item : inner, record.Value, depth + 1);
            }
        }

        private static int CountOf(Node item, KeptRecord record)
        {
            if (item.Kind != NodeKind.Number || record.Wire != WireType.Len) return 1;
            int count = 0;
            while (item.Number.Take(ref record.Value, out _)) count++;
            return count;
        }
    }
}
