#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;

    /// <summary>A value inside a canonical payload, where a field's records stand together and what is left out is zero.</summary>
    internal readonly struct RawValue
    {
        public readonly Node Node;

        /// <summary>For a repeated kind its records, else its one record's value.</summary>
        public readonly Slice Bytes;

        public RawValue(Node node, Slice bytes) => (Node, Bytes) = (node, bytes);

        /// <summary>The raw number of a number.</summary>
        public ulong Raw => Node.Number.Read(Bytes);

        /// <summary>What an option that is not empty holds.</summary>
        public RawValue Content => new(Node.Item, Bytes.FirstValue);

        /// <summary>The same value with wrappers and options taken off, but for an option that is empty.</summary>
        public RawValue Bare =>
            Node.Kind == NodeKind.Option && !Bytes.IsEmpty ? Content.Bare
            : Node.Style == MessageStyle.Single ? OfRecords(Node.Fields[0].Node, Bytes).Bare
            : this;

        /// <summary>What sets and maps are sorted by.</summary>
        public (ulong Number, Slice Bytes) Rank => Node.Kind == NodeKind.Number ? (Node.Number.Rank(Raw), default) : (0, Bytes);

        /// <summary>An enum's ID and the bytes of its fields, in either encoding.</summary>
        public (int Id, Slice Fields) Variant
        {
            get
            {
                var rest = Bytes;
                if (Node.Kind == NodeKind.Number) return (unchecked((int)Raw), default);
                return KeptRecord.Take(ref rest, out var record) ? (record.Id - 1, record.Value) : (-1, default);
            }
        }

        /// <summary>The parts of a timestamp or a duration.</summary>
        public (long Seconds, long Nanos) Time
        {
            get
            {
                var rest = Bytes;
                return (Signed(KeptRecord.TakeField(ref rest, 1).FirstValue), Signed(rest.FirstValue));
            }
        }

        public static long Signed(Slice varint)
        {
            var span = varint.Span;
            return Varint.TryTake(ref span, out ulong number) ? unchecked((long)number) : 0;
        }

        /// <summary>Makes the value that a field's records hold.</summary>
        public static RawValue OfRecords(Node node, Slice records) => new(node, node.IsRepeated ? records : records.FirstValue);

        /// <summary>Lists the elements of a list, a set or an array.</summary>
        public IEnumerable<RawValue> Items()
        {
            var item = Node.Item;
            for (var rest = Bytes; KeptRecord.Take(ref rest, out var record);)
            {
                if (item.Kind != NodeKind.Number) yield return new RawValue(item, record.Value);
                for (var start = record.Value; item.Kind == NodeKind.Number && item.Number.Take(ref record.Value, out _); start = record.Value)
                {
                    yield return new RawValue(item, start.First(start.Length - record.Value.Length));
                }
            }
        }

        public IEnumerable<(RawValue Key, RawValue Value)> Entries()
        {
            for (var rest = Bytes; KeptRecord.Take(ref rest, out var record);)
            {
                var key = KeptRecord.TakeField(ref record.Value, 1);
                yield return (OfRecords(Node.MapKey, key), OfRecords(Node.MapValue, record.Value));
            }
        }

        /// <summary>Lists every field of a message, in ID order.</summary>
        public IEnumerable<(FieldSpec Spec, RawValue Value, Slice Records)> Fields()
        {
            var rest = Bytes;
            foreach (var spec in Node.Fields)
            {
                var records = KeptRecord.TakeField(ref rest, spec.Id);
                yield return (spec, OfRecords(spec.Node, records), records);
            }
        }
    }
}
