#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>A type whose field is not one record. Where one record is needed, it is field 1 of a wrapper.</summary>
    internal abstract class CollectionCodec<T> : Codec<T>
    {
        protected CollectionCodec() : base(WireType.Len, 48) { }

        public sealed override bool IsCollection => true;

        public sealed override void Write(Writer w, T value)
        {
            if (!w.Enter(out int start)) return;
            WriteField(w, 1, value);
            w.Leave(start);
        }

        public sealed override T Read(Reader r)
        {
            int outer = r.Enter();
            var value = ReadField(r, 1);
            r.Leave(outer);
            return value;
        }
    }

    /// <summary>An option of a reference type.</summary>
    internal sealed class OptionCodec<T> : CollectionCodec<T?> where T : class
    {
        private readonly Codec<T> item;

        public OptionCodec(Codec<T> item) => this.item = item;

        public override void WriteField(Writer w, int id, T? value)
        {
            if (value is not null) item.WriteRecord(w, id, value);
        }

        public override T? ReadField(Reader r, int id) => r.TakeTag(id, item.Wire) ? item.Read(r) : null;
        public override bool Equals(T? x, T? y) => x is null || y is null ? x is null && y is null : item.Equals(x, y);
        public override ulong Digest(T? value) => value is null ? 0 : Mix(0, item.Digest(value));
        public override T? Clone(T? value) => value is null ? null : item.Clone(value);
        public override Outline Outline(T? value) => Internal.Outline.Option(value is null ? null : item.Outline(value));
    }

    /// <summary>An option of a value type.</summary>
    internal sealed class NullableCodec<T> : CollectionCodec<T?> where T : struct
    {
        private readonly Codec<T> item;

        public NullableCodec(Codec<T> item) => this.item = item;

        public override void WriteField(Writer w, int id, T? value)
        {
            if (value is not null) item.WriteRecord(w, id, value.Value);
        }

        public override T? ReadField(Reader r, int id) => r.TakeTag(id, item.Wire) ? item.Read(r) : null;
        public override bool Equals(T? x, T? y) => x is null || y is null ? x is null && y is null : item.Equals(x.Value, y.Value);
        public override ulong Digest(T? value) => value is null ? 0 : Mix(0, item.Digest(value.Value));
        public override T? Clone(T? value) => value is null ? null : item.Clone(value.Value);
        public override Outline Outline(T? value) => Internal.Outline.Option(value is null ? null : item.Outline(value.Value));
    }

    /// <summary>A list, an array or a set: one record of packed numbers, or else a record for each element.</summary>
    internal abstract class SequenceCodec<TItems, T> : CollectionCodec<TItems> where TItems : class, IReadOnlyCollection<T>
    {
        private readonly long maxLength;

        protected SequenceCodec(Codec<T> item, long maxLength) => (Item, IsPacked, this.maxLength) = (item, item.Wire != WireType.Len, maxLength);

        protected Codec<T> Item { get; }

        protected bool IsPacked { get; }

        public sealed override void WriteField(Writer w, int id, TItems value)
        {
            int count = Count(value is null ? 0 : CountOf(value), w.Audit);
            if (count == 0)
            {
                WriteNone(w);
            }
            else if (IsPacked)
            {
                w.Tag(id, WireType.Len);
                int start = w.Begin();
                WriteItems(w, id, value!);
                w.End(start);
            }
            else
            {
                WriteItems(w, id, value!);
            }
        }

        public sealed override TItems ReadField(Reader r, int id)
        {
            if (!IsPacked) return ReadItems(r, id, Count(r.CountRecords(id), r.Audit));
            if (!r.TakeTag(id, WireType.Len)) return ReadItems(r, id, 0);
            int outer = r.Enter(levels: 0);
            var items = ReadItems(r, id, Count(r.CountNumbers(Item.Wire), r.Audit));
            r.Leave(outer, levels: 0);
            return items;
        }

        public override bool Equals(TItems? x, TItems? y) => Each(x).SequenceEqual(Each(y), Item);

        public override ulong Digest(TItems value) => Each(value).Aggregate(0ul, (digest, item) => Mix(digest, Item.Digest(item)));

        public override Outline Outline(TItems value) => Internal.Outline.List(Each(value).Select(Item.Outline));

        protected static IEnumerable<T> Each(TItems? items) => items ?? Enumerable.Empty<T>();

        /// <summary>It spares each write a call through an interface.</summary>
        protected abstract int CountOf(TItems items);

        protected virtual void WriteNone(Writer w) { }

        protected abstract void WriteItems(Writer w, int id, TItems items);

        protected abstract TItems ReadItems(Reader r, int id, int count);

        private int Count(int count, Audit audit)
        {
            audit.Expect(count <= maxLength);
            audit.Allocate((long)count * Item.Width);
            return count;
        }
    }

    internal sealed class ListCodec<T> : SequenceCodec<List<T>, T>
    {
        public ListCodec(Codec<T> item, long maxLength = long.MaxValue) : base(item, maxLength) { }

        public override List<T> Clone(List<T> value)
        {
            var copy = new List<T>(value?.Count ?? 0);
            for (int i = 0; i < value?.Count; i++) copy.Add(Item.Clone(value[i]));
            return copy;
        }

        protected override int CountOf(List<T> items) => items.Count;

        protected override void WriteItems(Writer w, int id, List<T> items)
        {
            for (int i = 0; i < items.Count; i++)
            {
                if (!IsPacked) w.Tag(id, WireType.Len);
                Item.Write(w, items[i]);
            }
        }

        protected override List<T> ReadItems(Reader r, int id, int count)
        {
            var items = new List<T>(count);
            while (items.Count < count && (IsPacked || r.TakeTag(id, WireType.Len))) items.Add(Item.Read(r));
            return items;
        }
    }

    internal sealed class ArrayCodec<T> : SequenceCodec<T[], T>
    {
        private readonly int length;

        public ArrayCodec(Codec<T> item, int length) : base(item, length) => this.length = length;

        public override T[] Clone(T[] value)
        {
            var copy = new T[value?.Length ?? 0];
            for (int i = 0; i < copy.Length; i++) copy[i] = Item.Clone(value![i]);
            return copy;
        }

        public override Outline Outline(T[] value) => value?.Length > 0 ? base.Outline(value) : Internal.Outline.Null("the array is null or empty");

        /// <summary>With no records, the field would take its default and nobody would know.</summary>
        protected override void WriteNone(Writer w) => w.HasFault = true;

        protected override int CountOf(T[] items) => items.Length;

        protected override void WriteItems(Writer w, int id, T[] items)
        {
            w.Audit.Expect(items.Length == length);
            if (Item.TryWriteAll(w, items)) return;
            foreach (var item in items)
            {
                if (!IsPacked) w.Tag(id, WireType.Len);
                Item.Write(w, item);
            }
        }

        protected override T[] ReadItems(Reader r, int id, int count)
        {
            var items = count == length ? new T[count] : throw new NotCanonicalException();
            for (int i = 0; i < items.Length && (IsPacked || r.TakeTag(id, WireType.Len)); i++) items[i] = Item.Read(r);
            return items;
        }
    }

    /// <summary>A set. It has a comparer where .NET would compare the elements by reference.</summary>
    internal sealed class SetCodec<T> : SequenceCodec<HashSet<T>, T>
    {
        private readonly IEqualityComparer<T>? comparer;

        public SetCodec(Codec<T> item, bool needsComparer, long maxLength = long.MaxValue) : base(item, maxLength) => comparer = needsComparer ? item : null;

        public override bool Equals(HashSet<T>? x, HashSet<T>? y) => new HashSet<T>(Each(x), Item).SetEquals(Each(y));

        public override ulong Digest(HashSet<T> value) => Each(value).Distinct(Item).Aggregate(0ul, (sum, item) => unchecked(sum + Mix(0, Item.Digest(item))));

        public override HashSet<T> Clone(HashSet<T> value) => new HashSet<T>(Each(value).Select(Item.Clone), value?.Comparer ?? comparer);

        public override Outline Outline(HashSet<T> value) => Internal.Outline.List(Each(value).Select(Item.Outline).OrderBy(item => item), "{", "}");

        protected override int CountOf(HashSet<T> items) => items.Count;

        protected override void WriteItems(Writer w, int id, HashSet<T> items)
        {
            int first = w.Noted;
            foreach (var item in items)
            {
                int start = w.Used;
                if (!IsPacked) w.Tag(id, WireType.Len);
                int key = w.Used;
                Item.Write(w, item);
                if (IsPacked) w.Note(start, Item.Digest(item));
                else w.Note(start, key, w.Used);
            }
            w.Audit.Expect(w.Sort(first));
        }

        protected override HashSet<T> ReadItems(Reader r, int id, int count)
        {
            var items = new HashSet<T>(count, comparer);
            for (int i = 0; i < count && (IsPacked || r.TakeTag(id, WireType.Len)); i++) r.Audit.Expect(items.Add(Item.Read(r)));
            return items;
        }
    }
}
