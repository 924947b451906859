#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using static System.FormattableString;
    using static Savewright.Internal.Errors;

    // Structs, enums and times: the values whose repeated records merge.
    internal sealed partial class CanonicalWalk
    {
        /// <summary>More than a run takes in a list that doubles.</summary>
        private const int MemoryPerRun = 64;

        private static readonly Comparer<(int Id, Slice Records)> RunOrder =
            Comparer<(int Id, Slice Records)>.Create((a, b) => (a.Id, a.Records.Start).CompareTo((b.Id, b.Records.Start)));

        /// <summary>Writes a message without its tag and length.</summary>
        private void Contents(Node node, Source parts)
        {
            CheckDepth(++depth, Limits);
            int first = runs.Count;
            if (node.Kind == NodeKind.Message)
            {
                while (NextOf(ref parts, WireType.Len, out var part)) Split(node, part);
                Message(node, first);
            }
            else if (node.Kind == NodeKind.Enum) Variant(node, parts);
            else Time(node, parts);
            depth--;
            if (output.Length > Limits.FileSize) throw TooLong(Limits);
        }

        /// <summary>Adds the runs of one part of a message.</summary>
        private void Split(Node message, Slice part)
        {
            var (run, lastId) = (part, 0);
            string? broken;
            for (var before = part; KeptRecord.Take(ref part, out var record, out broken); before = part)
            {
                if (record.Id == lastId) runs.RemoveAt(runs.Count - 1);
                else if (runs.Count > Limits.Memory / MemoryPerRun + 1024) throw TooMuchMemory(Limits);
                else (run, lastId) = (before, record.Id);
                runs.Add((record.Id, run.First(run.Length - part.Length)));
            }
            if (broken == null) return;
            // Name the field that the broken record claims to be.
            long id = RawValue.Signed(part) >> 3;
            if (id is > 0 and <= Record.MaxId && message.Style <= MessageStyle.Tuple && message.Field((int)id) is { } spec) path.Push(spec.Name);
            throw Corrupt(broken);
        }

        /// <summary>Writes every field from the runs at <paramref name="first"/> and after, which it then drops.</summary>
        private void Message(Node message, int first)
        {
            if (mode is TranscodeMode.FromProtobuf or TranscodeMode.ToProtobuf) SettleOneofs(message, first);
            var (next, end, start, offset, outer) = (first, runs.Count, output.Length, Offset, isInDefault);
            int sorted = first + 1;
            while (sorted < end && runs[sorted - 1].Id <= runs[sorted].Id) sorted++;
            if (sorted < end) runs.Sort(first, end - first, RunOrder);
            foreach (var spec in message.Fields)
            {
                while (next < end && runs[next].Id < spec.Id) next++;
                var source = new Source { NextRun = next };
                while (next < end && runs[next].Id == spec.Id) next++;
                source.EndRun = next;
                if (source.IsEmpty) (source.Records, Offset, isInDefault) = (spec.Default, offset, true);

                bool isMapKey = message.Style == MessageStyle.Entry && spec.Id == 1;
                if (isMapKey) path.PushKey("a key");
                else if (message.Style == MessageStyle.Entry) path.Push(Written(message.Fields[0].Node, start));
                else if (message.Style != MessageStyle.Single) path.Push(spec.Name);
                if (isMapKey || spec == message.Key) Key(message, spec, source);
                else Field(spec.Node, spec.Id, source, spec.OmitsZero);
                if (message.Style != MessageStyle.Single) path.Pop();
                isInDefault = outer;
            }
            runs.RemoveRange(first, end - first);
        }

        /// <summary>Leaves one member of each <c>@oneof</c>. A member clears all before it.</summary>
        private void SettleOneofs(Node message, int first)
        {
            Dictionary<string, (FieldSpec Winner, bool HasCleared)>? groups = null;
            for (int index = runs.Count - 1; index >= first; index--)
            {
                if (message.Field(runs[index].Id) is not { Oneof: { } name } spec) continue;
                groups ??= new();
                var (winner, hasCleared) = groups.TryGetValue(name, out var group) ? group : (spec, false);
                groups[name] = (winner, hasCleared |= winner != spec);
                if (!hasCleared) continue;
                if (mode == TranscodeMode.ToProtobuf)
                {
                    path.Push(winner.Name);
                    throw Invalid($"`{spec.Name}` is set too, and protobuf keeps only one member of @oneof({name}); set one of them to null");
                }
                // No field has this ID.
                runs[index] = (0, runs[index].Records);
            }
        }

        /// <summary>Writes an enum. The last variant wins, merged with the repeats directly before it.</summary>
        private void Variant(Node node, Source parts)
        {
            var (first, isStored, id) = (runs.Count, false, -1);
            FieldSpec? variant = null;
            while (NextOf(ref parts, WireType.Len, out var part))
            {
                isStored = true;
                while (NextChecked(ref part, out var record))
                {
                    if (record.Wire != WireType.Len) throw WrongWire(record.Wire, WireType.Len);
                    if (id != record.Id - 1) runs.RemoveRange(first, runs.Count - first);
                    (id, variant) = (record.Id - 1, node.Variant(record.Id - 1));
                    path.Push(variant?.Name ?? "");
                    if (variant != null) Split(variant.Node, record.Value);
                    else if (!record.Value.IsEmpty) runs.Add((0, record.Value));
                    path.Pop();
                }
            }
            if (isStored && id < 0) throw Invalid($"no variant of `{node.Declaration.Name}` is stored");
            if (!isStored) (id, variant) = (node.DefaultVariant.Id, node.DefaultVariant);
            if (variant == null && node.Declaration.Other == null) throw Number.UnknownVariant(node, id);
            int start = output.BeginRecord(id + 1);
            CheckDepth(++depth, Limits);
            if (variant != null)
            {
                path.Push(variant.Name);
                Message(variant.Node, first);
                path.Pop();
            }
            // What is left is the data of an unknown variant.
            for (int index = first; index < runs.Count; index++) output.Raw(runs[index].Records.Span);
            runs.RemoveRange(first, runs.Count - first);
            output.End(start);
            depth--;
        }

        private void Time(Node node, Source parts)
        {
            long seconds = 0, nanos = 0;
            while (NextOf(ref parts, WireType.Len, out var part))
            {
                while (NextChecked(ref part, out var record))
                {
                    if (record.Id > 2) continue;
                    if (record.Wire != WireType.Varint) throw WrongWire(record.Wire, WireType.Varint);
                    (record.Id == 1 ? ref seconds : ref nanos) = RawValue.Signed(record.Value);
                }
            }
            if (node.Kind == NodeKind.Duration && (seconds < 0 || nanos < 0)) throw Invalid(Moment.NoDuration);
            if (nanos is < 0 or >= Moment.Billion) throw Invalid(Invariant($"{nanos} nanoseconds are not a fraction of a second"));
            if (node.Kind == NodeKind.Timestamp && seconds is < Moment.MinSeconds or > Moment.MaxSeconds) throw Invalid(Moment.NoTimestamp);
            output.PutTime(seconds, nanos);
        }

        private static bool NextChecked(ref Slice message, out KeptRecord record) =>
            KeptRecord.Take(ref message, out record, out string? broken) || (broken == null ? false : throw Corrupt(broken));
    }
}
