#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>Turns what generated code wrote for an invalid value into the nearest valid payload. Such bytes have the canonical layout.</summary>
    internal sealed partial class Mender
    {
        private readonly RawValue root;
        private readonly List<SaveMend> mends;
        private readonly ByteBuffer output = new();
        private readonly PathStack path = new();

        /// <summary>Inside a ref, whose parts do not count as keys.</summary>
        private bool isInRef;

        private Mender(RawValue root, List<SaveMend> mends) => (this.root, this.mends) = (root, mends);

        /// <summary>Returns a payload for the transcoder to check, and adds a mend for each value that had to change.</summary>
        public static Slice Mend(RawValue root, List<SaveMend> mends)
        {
            var mender = new Mender(root, mends);
            mender.Contents(root, default);
            return mender.output.Since(0);
        }

        /// <summary>Returns the default of an element or an enum, which are one record each.</summary>
        private static RawValue DefaultOf(Node node)
        {
            var bytes = new ByteBuffer();
            if (node.Kind == NodeKind.Number) node.Number.Put(bytes, node.Number.Default);
            else if (node.Kind == NodeKind.Enum) bytes.PutRecord(node.DefaultVariant.Id + 1, default);
            else if (node.Kind == NodeKind.Uuid) bytes.Raw(new byte[16]);
            return new RawValue(node, bytes.Since(0));
        }

        /// <summary>Writes a field. <paramref name="declared"/> has the bytes of its declared default, if it has one.</summary>
        private void Field(int id, RawValue value, Slice declared = default)
        {
            switch (value.Node.Kind)
            {
                case NodeKind.Option:
                    if (!value.Bytes.IsEmpty && !DropsRepeat(value.Content)) Field(id, value.Content);
                    return;
                case NodeKind.Sequence: Sequence(id, value, declared); return;
                case NodeKind.Map: Map(id, value); return;
                case NodeKind.Number: Number(id, value, declared); return;
            }
            var (start, outer) = (output.BeginRecord(id), isInRef);
            isInRef |= value.Node.RefersTo != null;
            Contents(value, declared);
            isInRef = outer;
            output.End(start);
        }

        private void Contents(RawValue value, Slice declared)
        {
            switch (value.Node.Kind)
            {
                case NodeKind.Message: Message(value, declared); break;
                case NodeKind.Enum: Variant(value, declared); break;
                case NodeKind.Timestamp or NodeKind.Duration: Time(value); break;
                case NodeKind.Text: output.Raw(Text(value).Span); break;
                default: output.Raw(Shortened(value, value.Bytes).Span); break;
            }
        }

        private void Message(RawValue message, Slice outerDefault)
        {
            bool isWrapper = message.Node.Style == MessageStyle.Single;
            foreach (var (spec, value, records) in message.Fields())
            {
                if (!isWrapper) path.Push(spec.Name);
                if (spec == message.Node.Key && !isInRef) Key(message.Node.Name, spec.Id, value);
                else if (!records.IsEmpty || spec.OmitsZero && spec.Node.Kind == NodeKind.Number)
                {
                    Field(spec.Id, value, RawValue.OfRecords(spec.Node, isWrapper ? outerDefault : spec.Default).Bytes);
                }
                if (!isWrapper) path.Pop();
            }
        }

        private void Variant(RawValue value, Slice declared)
        {
            var (id, fields) = value.Variant;
            if (value.Node.Variant(id) is { } variant)
            {
                path.Push(variant.Name);
                Field(id + 1, new RawValue(variant.Node, fields));
                path.Pop();
            }
            else if (value.Node.Declaration.Other != null && id >= 0) output.Raw(value.Bytes.Span);
            else
            {
                var saved = declared.IsEmpty ? DefaultOf(value.Node) : new RawValue(value.Node, declared);
                Note(value, $"{Internal.Number.UnknownVariant(value.Node, id).Reason}; it was saved as \"{value.Node.Variant(saved.Variant.Id)!.Name}\"");
                output.Raw(saved.Bytes.Span);
            }
        }

        private void Sequence(int id, RawValue value, Slice declared)
        {
            var (node, index, count) = (value.Node, 0, 0);
            var (items, defaults) = (value.Items(), new RawValue(node, declared).Items().ToList());
            if (node.Length > 0 && items.Count() is var length && length != node.Length)
            {
                Note(value, $"the array has {length} elements, and must have {node.Length}; it was {(length > node.Length ? "cut" : "filled up with defaults")}");
                items = items.Concat(defaults.Skip(length)).Concat(Enumerable.Repeat(DefaultOf(node.Item), node.Length)).Take(node.Length);
            }
            foreach (var item in items)
            {
                if (count == node.MaxLength)
                {
                    NoteCut(value, "elements");
                    return;
                }
                path.Push(index);
                if (node.Length > 0 || !DropsRepeat(item))
                {
                    Field(id, item, defaults.ElementAtOrDefault(index).Bytes);
                    count++;
                }
                path.Pop();
                index++;
            }
        }

        private void Map(int id, RawValue map)
        {
            var keys = new HashSet<Slice>();
            foreach (var (key, value) in map.Entries())
            {
                if (keys.Count == map.Node.MaxLength)
                {
                    NoteCut(map, "entries");
                    return;
                }
                path.Push(key);
                var stored = Stored(1, key);
                if (keys.Contains(stored)) Note(value, "an earlier entry's key is stored alike; it was removed");
                else if (!DropsRepeat(value))
                {
                    keys.Add(stored);
                    int start = output.BeginRecord(id);
                    Field(1, key);
                    Field(2, value);
                    output.End(start);
                }
                path.Pop();
            }
        }

        private void NoteCut(RawValue value, string unit) => Note(value, $"it has more {unit} than @max_len({value.Node.MaxLength}) allows, and was cut");

        private void Note(RawValue original, string message) => Note(JsonPrinter.Preview(original), message);

        private void Note(string original, string message) => mends.Add(new SaveMend(path.ToString(), original, message));
    }
}
