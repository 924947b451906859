#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Globalization;
    using System.Runtime.CompilerServices;

    /// <summary>A type that is stored as one varint, or in four or eight bytes.</summary>
    internal abstract class NumberCodec<T> : ScalarCodec<T>
    {
        protected NumberCodec(WireType wire, int width) : base(wire, width) { }

        public sealed override void Write(Writer w, T value) => w.Number(Wire, Code(value, w.Audit));

        public sealed override T Read(Reader r) => Value(r.Number(Wire), r.Audit);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public sealed override void WriteField(Writer w, int id, T value)
        {
            ulong code = Code(value, w.Audit);
            if (code != 0 || KeepsZero) w.Field(id, Wire, code);
        }

        public sealed override T ReadField(Reader r, int id) =>
            Value(r.TakeTag(id, Wire) ? r.Number(Wire) : KeepsZero ? throw new NotCanonicalException() : 0ul, r.Audit);

        protected abstract ulong Code(T value, Audit audit);

        protected abstract T Value(ulong code, Audit audit);
    }

    internal sealed class BoolCodec : NumberCodec<bool>
    {
        public BoolCodec() : base(WireType.Varint, 1) { }

        public override ulong Digest(bool value) => value ? 1u : 0u;

        public override Outline Outline(bool value) => new Outline(value ? "true" : "false", value);

        protected override ulong Code(bool value, Audit audit) => Digest(value);

        protected override bool Value(ulong code, Audit audit) => code != 0;
    }

    /// <summary>An integer between two bounds. A <c>ulong</c> and its bounds travel as the same bits in a <c>long</c>.</summary>
    internal abstract class IntegerCodec<T> : NumberCodec<T> where T : struct, IComparable, IFormattable
    {
        private readonly bool isSigned, isZigZag;
        private readonly ulong bias, min, max;

        protected IntegerCodec(IntegerForm form, int width, bool isSigned) : base(form.Wire, width) =>
            (this.isSigned, isZigZag, bias, min, max) = (isSigned, form.IsZigZag, Rank(0, isSigned), Rank(form.Min, isSigned), Rank(form.Max, isSigned));

        public sealed override ulong Digest(T value) => Rank(Widen(value), isSigned);

        public sealed override Outline Outline(T value) => new Outline(value.ToString(null, CultureInfo.InvariantCulture), value);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        protected sealed override ulong Code(T value, Audit audit)
        {
            long number = Widen(value);
            audit.Expect(Holds(unchecked((ulong)number) ^ bias));
            return isZigZag ? Varint.ZigZag(number) : unchecked((ulong)number);
        }

        protected sealed override T Value(ulong code, Audit audit)
        {
            long number = isZigZag ? Varint.UnZigZag(code) : unchecked(isSigned && Wire == WireType.Fixed32 ? (int)code : (long)code);
            audit.Expect(Holds(unchecked((ulong)number) ^ bias));
            return Narrow(number);
        }

        protected abstract long Widen(T value);

        protected abstract T Narrow(long number);

        /// <summary>Puts signed and unsigned numbers in one order.</summary>
        private static ulong Rank(long number, bool isSigned) => unchecked((ulong)number) ^ (isSigned ? 1ul << 63 : 0);

        private bool Holds(ulong rank) => min <= rank && rank <= max;
    }

    /// <summary>How an integer is stored, and its <c>@range</c> within its type.</summary>
    internal readonly struct IntegerForm
    {
        public readonly WireType Wire;
        public readonly bool IsZigZag;
        public readonly long Min, Max;

        public IntegerForm(WireType wire, bool isZigZag, long min, long max) => (Wire, IsZigZag, Min, Max) = (wire, isZigZag, min, max);
    }

    internal sealed class U8Codec : IntegerCodec<byte>
    {
        public U8Codec(IntegerForm form) : base(form, 1, false) { }
        protected override long Widen(byte value) => value;
        protected override byte Narrow(long number) => unchecked((byte)number);
    }

    internal sealed class U16Codec : IntegerCodec<ushort>
    {
        public U16Codec(IntegerForm form) : base(form, 2, false) { }
        protected override long Widen(ushort value) => value;
        protected override ushort Narrow(long number) => unchecked((ushort)number);
    }

    internal sealed class U32Codec : IntegerCodec<uint>
    {
        public U32Codec(IntegerForm form) : base(form, 4, false) { }
        protected override long Widen(uint value) => value;
        protected override uint Narrow(long number) => unchecked((uint)number);
    }

    internal sealed class U64Codec : IntegerCodec<ulong>
    {
        public U64Codec(IntegerForm form) : base(form, 8, false) { }
        protected override long Widen(ulong value) => unchecked((long)value);
        protected override ulong Narrow(long number) => unchecked((ulong)number);
    }

    internal sealed class I8Codec : IntegerCodec<sbyte>
    {
        public I8Codec(IntegerForm form) : base(form, 1, true) { }
        protected override long Widen(sbyte value) => value;
        protected override sbyte Narrow(long number) => unchecked((sbyte)number);
    }

    internal sealed class I16Codec : IntegerCodec<short>
    {
        public I16Codec(IntegerForm form) : base(form, 2, true) { }
        protected override long Widen(short value) => value;
        protected override short Narrow(long number) => unchecked((short)number);
    }

    internal sealed class I32Codec : IntegerCodec<int>
    {
        public I32Codec(IntegerForm form) : base(form, 4, true) { }
        protected override long Widen(int value) => value;
        protected override int Narrow(long number) => unchecked((int)number);
    }

    internal sealed class I64Codec : IntegerCodec<long>
    {
        public I64Codec(IntegerForm form) : base(form, 8, true) { }
        protected override long Widen(long value) => value;
        protected override long Narrow(long number) => number;
    }
}
