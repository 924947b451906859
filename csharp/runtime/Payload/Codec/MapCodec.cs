#nullable enable
namespace Savewright.Internal
{
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>A map. It has a comparer where .NET would compare the keys by reference.</summary>
    internal sealed class MapCodec<TKey, T> : CollectionCodec<Dictionary<TKey, T>> where TKey : notnull
    {
        private readonly Codec<TKey> keys;
        private readonly Codec<T> values;
        private readonly IEqualityComparer<TKey>? comparer;
        private readonly long maxLength;

        public MapCodec(Codec<TKey> keys, Codec<T> values, bool needsComparer, long maxLength = long.MaxValue) =>
            (this.keys, this.values, comparer, this.maxLength) = (keys, values, needsComparer ? keys : null, maxLength);

        public override void WriteField(Writer w, int id, Dictionary<TKey, T> value)
        {
            if (Count(value?.Count ?? 0, w.Audit) == 0) return;
            int first = w.Noted;
            foreach (var entry in value!)
            {
                int start = w.Used;
                w.Tag(id, WireType.Len);
                if (!w.Enter(out int body)) break;
                WritePart(w, 1, keys, entry.Key);
                int keyEnd = w.Used;
                WritePart(w, 2, values, entry.Value);
                int end = w.Used;
                w.Leave(body);
                // A long entry has moved, to make room for its length.
                if (keys.Wire == WireType.Len) w.Note(start, body + 1 + w.Used - end, keyEnd + w.Used - end);
                else w.Note(start, keys.Digest(entry.Key));
            }
            if (w.IsCutOff) w.Noted = first;
            else w.HasFault |= !w.Sort(first);
        }

        public override Dictionary<TKey, T> ReadField(Reader r, int id)
        {
            int count = Count(r.CountRecords(id), r.Audit);
            var map = new Dictionary<TKey, T>(count, comparer);
            while (r.TakeTag(id, WireType.Len))
            {
                int outer = r.Enter();
                map[ReadPart(r, 1, keys)] = ReadPart(r, 2, values);
                r.Leave(outer);
            }
            r.Audit.Expect(map.Count == count);
            return map;
        }

        public override bool Equals(Dictionary<TKey, T>? x, Dictionary<TKey, T>? y)
        {
            var others = Each(y).ToLookup(entry => entry.Key, entry => entry.Value, keys);
            return (x?.Count ?? 0) == (y?.Count ?? 0) && Each(x).All(entry => others[entry.Key].Contains(entry.Value, values));
        }

        public override ulong Digest(Dictionary<TKey, T> value) =>
            Each(value).Aggregate(0ul, (sum, entry) => unchecked(sum + Mix(Mix(0, keys.Digest(entry.Key)), values.Digest(entry.Value))));

        public override Dictionary<TKey, T> Clone(Dictionary<TKey, T> value)
        {
            var copy = new Dictionary<TKey, T>(value?.Count ?? 0, value?.Comparer ?? comparer);
            foreach (var entry in Each(value))
            {
                if (!copy.TryAdd(keys.Clone(entry.Key), values.Clone(entry.Value)))
                {
                    throw new SaveException(SaveErrorKind.Invalid, Internal.Outline.EqualKeys);
                }
            }
            return copy;
        }

        public override Outline Outline(Dictionary<TKey, T> value) =>
            Internal.Outline.Map(Each(value).Select(entry => (keys.Outline(entry.Key), values.Outline(entry.Value))));

        private static void WritePart<TPart>(Writer w, int id, Codec<TPart> codec, TPart part)
        {
            if (codec.IsCollection) codec.WriteRecord(w, id, part);
            else codec.WriteField(w, id, part);
        }

        private static TPart ReadPart<TPart>(Reader r, int id, Codec<TPart> codec) => codec.IsCollection ? codec.ReadRecord(r, id) : codec.ReadField(r, id);

        private static IEnumerable<KeyValuePair<TKey, T>> Each(Dictionary<TKey, T>? map) => map ?? Enumerable.Empty<KeyValuePair<TKey, T>>();

        private int Count(int count, Audit audit)
        {
            audit.Expect(count <= maxLength);
            audit.Allocate(count * (12L + keys.Width + values.Width));
            return count;
        }
    }
}
