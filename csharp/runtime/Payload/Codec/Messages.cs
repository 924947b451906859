#nullable enable
namespace Savewright.Internal
{
    using System;

    /// <summary>Picks the constructor of a generated class that sets no defaults.</summary>
    internal struct Blank { }

    /// <summary>A struct, a tuple, a variant or an enum with data. Generated code has the members.</summary>
    internal abstract class MessageCodec<T> : Codec<T>
    {
        private readonly int size;
        private readonly bool isRecursive;

        /// <summary>Unoptimised code would box a tuple to ask whether it is null.</summary>
        private readonly bool isClass = default(T) is null;

        /// <summary>The size is about how many bytes a value takes, with its collections empty.</summary>
        protected MessageCodec(int size, bool isRecursive) : base(WireType.Len) => (this.size, this.isRecursive) = (size, isRecursive);

        public sealed override void Write(Writer w, T value)
        {
            if (!w.Enter(out int start)) return;
            WriteBody(w, value);
            w.Leave(start);
        }

        public sealed override T Read(Reader r)
        {
            int outer = r.Enter();
            var value = ReadBody(r);
            r.Leave(outer);
            return value;
        }

        /// <summary>Writes the message with no length. A null is a fault, and the default takes its place.</summary>
        public void WriteBody(Writer w, T value)
        {
            w.Audit.Allocate(size);
            if (isClass && value is null) (value, w.HasFault) = (New(), true);
            WriteMembers(w, value);
        }

        public T ReadBody(Reader r)
        {
            r.Audit.Allocate(size);
            return ReadMembers(r);
        }

        public sealed override bool Equals(T? x, T? y)
        {
            using var level = new Level(isRecursive);
            return x is null || y is null ? x is null && y is null : EqualMembers(x, y);
        }

        public sealed override ulong Digest(T value)
        {
            using var level = new Level(isRecursive);
            return value is null ? 0 : DigestMembers(value);
        }

        public sealed override T Clone(T value)
        {
            using var level = new Level(isRecursive);
            return value is null ? value : CloneMembers(value);
        }

        public sealed override Outline Outline(T value)
        {
            using var level = new Level(isRecursive);
            return value is null ? Internal.Outline.Null() : OutlineMembers(value);
        }

        protected abstract T New();

        protected abstract void WriteMembers(Writer w, T v);

        protected abstract T ReadMembers(Reader r);

        protected abstract bool EqualMembers(T v, T other);

        protected abstract ulong DigestMembers(T v);

        protected abstract T CloneMembers(T v);

        protected abstract Outline OutlineMembers(T v);
    }

    /// <summary>Counts how deep a walk is in recursive types. An object can hold itself, and an overflow of the stack ends the process.</summary>
    internal readonly ref struct Level
    {
        private const int Max = 512;

        [ThreadStatic]
        private static long depth;

        private readonly int levels;

        public Level(bool counts) : this(counts ? 1 : 0) { }

        private Level(int levels)
        {
            this.levels = levels;
            if (levels == 0) return;
            if (depth + levels > Max) throw new SaveException(SaveErrorKind.Limit, "the value nests more than 512 deep; if it holds itself, store a `ref<T>`");
            depth += levels;
        }

        /// <summary>Lets walks go as deep as these limits do, so that what saves, loads.</summary>
        public static Level Within(SaveLimits limits) => new Level(Max - Math.Max(limits.Depth, Max));

        public void Dispose()
        {
            if (levels != 0) depth -= levels;
        }
    }

    /// <summary>A <c>timestamp</c> or a <c>duration</c>: seconds and nanoseconds.</summary>
    internal abstract class TimeCodec<T> : Codec<T> where T : struct
    {
        private static readonly I64Codec Part = new I64Codec(new IntegerForm(WireType.Varint, false, long.MinValue, long.MaxValue));
        private readonly long min, max;

        protected TimeCodec(long min, long max) : base(WireType.Len, 16) => (this.min, this.max) = (min, max);

        public sealed override void Write(Writer w, T value)
        {
            var (seconds, nanos) = Split(value);
            if (!w.Enter(out int start)) return;
            w.Audit.Expect(seconds >= min);
            Part.WriteField(w, 1, seconds);
            Part.WriteField(w, 2, nanos);
            w.Leave(start);
        }

        public sealed override T Read(Reader r)
        {
            int outer = r.Enter();
            long seconds = Part.ReadField(r, 1), nanos = Part.ReadField(r, 2);
            r.Leave(outer);
            return min <= seconds && seconds <= max && nanos is >= 0 and < 1_000_000_000 ? Join(seconds, (int)nanos) : throw new NotCanonicalException();
        }

        public sealed override ulong Digest(T value) => Mix(Mix(0, Part.Digest(Split(value).Seconds)), (ulong)Split(value).Nanos);

        public sealed override Outline Outline(T value) => new Outline(value.ToString()!, Split(value));

        protected abstract (long Seconds, int Nanos) Split(T value);

        protected abstract T Join(long seconds, int nanos);
    }

    internal sealed class TimestampCodec : TimeCodec<SaveTimestamp>
    {
        public TimestampCodec() : base(Moment.MinSeconds, Moment.MaxSeconds) { }
        protected override (long Seconds, int Nanos) Split(SaveTimestamp value) => (value.Seconds, value.Nanos);
        protected override SaveTimestamp Join(long seconds, int nanos) => new SaveTimestamp(seconds, nanos);
    }

    internal sealed class DurationCodec : TimeCodec<SaveDuration>
    {
        public DurationCodec() : base(0, long.MaxValue) { }
        protected override (long Seconds, int Nanos) Split(SaveDuration value) => (value.Seconds, value.Nanos);
        protected override SaveDuration Join(long seconds, int nanos) => new SaveDuration(seconds, nanos);
    }

    /// <summary>A newtype, a ref, or with no name the tuple around a map's optional key. It is stored as what it wraps.</summary>
    internal sealed class WrappedCodec<T, TInner> : Codec<T>
    {
        private readonly Codec<TInner> inner;
        private readonly string? name;
        private readonly Func<T, TInner> unwrap;
        private readonly Func<TInner, T> wrap;

        public WrappedCodec(Codec<TInner> inner, string? name, Func<T, TInner> unwrap, Func<TInner, T> wrap) : base(inner.Wire, inner.Width) =>
            (this.inner, this.name, this.unwrap, this.wrap) = (inner, name, unwrap, wrap);

        public override bool IsCollection => inner.IsCollection;
        public override void Write(Writer w, T value) => inner.Write(w, unwrap(value));
        public override T Read(Reader r) => wrap(inner.Read(r));
        public override void WriteField(Writer w, int id, T value) => inner.WriteField(w, id, unwrap(value));
        public override T ReadField(Reader r, int id) => wrap(inner.ReadField(r, id));
        public override bool Equals(T? x, T? y) => inner.Equals(unwrap(x!), unwrap(y!));
        public override ulong Digest(T value) => inner.Digest(unwrap(value));
        public override T Clone(T value) => wrap(inner.Clone(unwrap(value)));
        public override Outline Outline(T value) => name is null ? inner.Outline(unwrap(value)) : Internal.Outline.Wrapped(name, inner.Outline(unwrap(value)));
    }

    /// <summary>A <c>@key</c>, or the key in a ref, which the audit is told of. The salt stands for the keyed type.</summary>
    internal sealed class LinkCodec<T> : Codec<T>
    {
        private readonly Codec<T> inner;
        private readonly ulong salt;
        private readonly bool isRef;

        public LinkCodec(Codec<T> inner, ulong salt, bool isRef) : base(inner.Wire, inner.Width) =>
            (this.inner, this.salt, this.isRef) = (inner, salt, isRef);

        public override bool IsCollection => inner.IsCollection;
        public override void Write(Writer w, T value) => inner.Write(w, Noted(value, w.Audit));
        public override T Read(Reader r) => Noted(inner.Read(r), r.Audit);
        public override void WriteField(Writer w, int id, T value) => inner.WriteField(w, id, Noted(value, w.Audit));
        public override T ReadField(Reader r, int id) => Noted(inner.ReadField(r, id), r.Audit);
        public override bool Equals(T? x, T? y) => inner.Equals(x, y);
        public override ulong Digest(T value) => inner.Digest(value);
        public override T Clone(T value) => inner.Clone(value);
        public override Outline Outline(T value) => inner.Outline(value);

        private T Noted(T key, Audit audit)
        {
            (isRef ? audit.Refs : audit.Keys).Add(inner.Digest(key) ^ salt);
            return key;
        }
    }
}
