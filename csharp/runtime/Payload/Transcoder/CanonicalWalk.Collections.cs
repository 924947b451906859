#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using static Savewright.Internal.Errors;

    // Lists, sets, arrays and maps: the values whose repeated records add up.
    internal sealed partial class CanonicalWalk
    {
        private void Sequence(Node node, int id, Source source)
        {
            if (source.IsEmpty && node.Length == 0) return;
            var first = source;
            Next(ref first, out _);
            int offset = Offset;
            int count = node.Item.Kind == NodeKind.Number ? Packed(node, id, source) : Repeated(node, id, source);
            Offset = offset;
            if (node.Length > 0 && node.Length != count) throw Invalid($"the array has {count} elements, and must have {node.Length}");
            CheckLength(count, node, "elements");
        }

        private int Repeated(Node node, int id, Source source)
        {
            var (start, count, defaults) = (output.Length, 0, source.IsEmpty ? node.Length : 0);
            var mentioned = node.Type == TypeKind.Set ? new List<int> { mentionCount } : null;
            for (; Next(ref source, out var record) || count < defaults; count++)
            {
                path.Push(count);
                Field(node.Item, id, new Source { Records = record.Raw }, false);
                path.Pop();
                mentioned?.Add(mentionCount);
            }
            return mentioned == null ? count : count - Sort(start, node, mentioned).Count;
        }

        private int Packed(Node node, int id, Source source)
        {
            var (number, before, count) = (node.Item.Number, output.Length, 0);
            int start = output.BeginRecord(id);
            while (source.IsEmpty && count < node.Length) PackedNumber(node.Item, number.Default, count++);
            while (Next(ref source, out var record))
            {
                if (record.Wire != WireType.Len && record.Wire != number.Wire) throw WrongWire(record.Wire, number.Wire);
                while (!record.Value.IsEmpty)
                {
                    PointAt(record.Value);
                    if (!number.Take(ref record.Value, out ulong raw)) throw Corrupt("a number is cut short or too long");
                    PackedNumber(node.Item, raw, count++);
                }
            }
            if (node.Type == TypeKind.Set)
            {
                var numbers = new SortedDictionary<ulong, ulong>();
                for (var rest = output.Since(start); number.Take(ref rest, out ulong raw);) numbers[number.Rank(raw)] = raw;
                (output.Used, count) = (start, numbers.Count);
                foreach (ulong raw in numbers.Values) number.Put(output, raw);
            }
            output.End(start);
            if (count == 0) output.Used = before;
            return count;
        }

        private void PackedNumber(Node item, ulong raw, int index)
        {
            int start = output.Length;
            path.Push(index);
            if (item.Number.Check(ref raw) is { } error) throw error;
            item.Number.Put(output, raw);
            if (item.RefersTo != null) MentionRef(new RawValue(item, output.Since(start)));
            path.Pop();
        }

        private void Map(Node node, int id, Source source)
        {
            if (source.IsEmpty) return;
            var (start, mentioned, rest) = (output.Length, new List<int> { mentionCount }, source);
            while (Next(ref rest, out var record))
            {
                Write(node.Item, id, new Source { Records = record.Raw }, false);
                mentioned.Add(mentionCount);
            }
            var replaced = Sort(start, node, mentioned);
            if (mode == TranscodeMode.Json && replaced.Count > 0)
            {
                for (int index = 0; index <= replaced[0].Index; index++) Next(ref source, out _);
                path.Push(replaced[0].Key);
                throw Invalid("the map has this key twice; remove one of them");
            }
            Next(ref source, out _);
            CheckLength(mentioned.Count - 1 - replaced.Count, node, "entries");
        }

        /// <summary>
        /// Sorts a set's or a map's records from <paramref name="start"/> on. Of equal ones the last stays, and the result
        /// lists the others. Record <c>n</c> made the mentions from <c>mentioned[n]</c> up to <c>mentioned[n + 1]</c>.
        /// </summary>
        private List<(int Index, RawValue Key)> Sort(int start, Node node, List<int> mentioned)
        {
            RawValue KeyOf(KeptRecord record) =>
                node.Kind == NodeKind.Map ? RawValue.OfRecords(node.MapKey, KeptRecord.TakeField(ref record.Value, 1)) : new RawValue(node.Item, record.Value);
            static int Compare(RawValue a, RawValue b) =>
                a.Node.Kind == NodeKind.Number ? a.Node.Number.Rank(a.Raw).CompareTo(b.Node.Number.Rank(b.Raw)) : a.Bytes.CompareTo(b.Bytes);

            var replaced = new List<(int Index, RawValue Key)>();
            var (rest, previous) = (output.Since(start), default(RawValue));
            while (KeptRecord.Take(ref rest, out var record))
            {
                if (previous.Node != null && Compare(previous, KeyOf(record)) >= 0) break;
                if (rest.IsEmpty) return replaced;
                previous = KeyOf(record);
            }
            var records = new List<(int Index, RawValue Key, Slice Raw)>();
            for (rest = output.Since(start).Copy(); KeptRecord.Take(ref rest, out var record);) records.Add((records.Count, KeyOf(record), record.Raw));
            records.Sort((a, b) => Compare(a.Key, b.Key) is var order && order != 0 ? order : a.Index - b.Index);
            output.Used = start;
            for (int at = 0; at < records.Count; at++)
            {
                var (index, key, raw) = records[at];
                if (at + 1 == records.Count || Compare(key, records[at + 1].Key) != 0) output.Raw(raw.Span);
                else replaced.Add((index, key));
            }
            foreach (var (index, _) in replaced) Forget(mentioned[index], mentioned[index + 1]);
            return replaced;
        }
    }
}
