#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Buffers.Binary;
    using System.Numerics;
    using static System.FormattableString;
    using static Savewright.Internal.Errors;

    /// <summary>What is stored as one varint or one fixed-width number. A <i>raw</i> number is the one on the wire.</summary>
    internal sealed class Number
    {
        public readonly WireType Wire;
        public readonly Quantization? Steps;
        public readonly ValueRange? Range;

        /// <summary>The type's own default.</summary>
        public readonly ulong Default;

        /// <summary>The valid values of an integer.</summary>
        public readonly BigInteger Lowest, Highest;

        private const ulong SignBit = 1UL << 63;
        private readonly Node node;
        private readonly bool isSigned, isZigZag;
        private readonly ulong mask, lowestRank = 1, highestRank;

        public Number(Node node, IntegerWire wire, ValueRange? range, Quantization? steps)
        {
            (this.node, Range, Steps) = (node, range, node.Type is TypeKind.F32 or TypeKind.F64 ? steps : null);
            isSigned = node.IsEnum || Integers.IsSigned(node.Type);
            isZigZag = isSigned && IsInteger && wire == IntegerWire.Plain;
            bool isFixed = IsInteger ? wire == IntegerWire.Fixed : IsFloat && Steps == null;
            Wire = !isFixed ? WireType.Varint : node.Type is TypeKind.U64 or TypeKind.I64 or TypeKind.F64 ? WireType.Fixed64 : WireType.Fixed32;
            Default = Steps != null ? RawOf(0.0) : node.IsEnum ? RawOf(new BigInteger(node.DefaultVariant.Id)) : 0;
            mask = IsFlags ? node.Declaration.Mask : 0;
            if (!IsInteger) return;
            var valid = new ValueRange(Integers.Lowest(node.Type), Integers.Highest(node.Type));
            (Lowest, Highest) = (BigInteger.Max(valid.Lowest, (range ?? valid).Lowest), BigInteger.Min(valid.Highest, (range ?? valid).Highest));
            if (Lowest <= Highest) (lowestRank, highestRank) = (Rank(RawOf(Lowest)), Rank(RawOf(Highest)));
        }

        public bool IsInteger => node.Type <= TypeKind.I64;

        public bool IsFloat => node.Type is TypeKind.F32 or TypeKind.F64;

        public bool IsFlags => node.Type == TypeKind.Named && !node.IsEnum;

        public static SaveException UnknownVariant(Node owner, long id) =>
            Invalid(Invariant($"`{owner.Declaration.Name}` has no variant with the ID {id}"));

        /// <summary>Takes a raw number off the front.</summary>
        public bool Take(ref Slice bytes, out ulong raw)
        {
            var (start, size) = (bytes, Wire == WireType.Fixed32 ? 4 : 8);
            var span = start.Span;
            if (Wire == WireType.Varint)
            {
                bool isTaken = Varint.TryTake(ref span, out raw);
                bytes = bytes.Skip(start.Length - span.Length);
                return isTaken;
            }
            raw = 0;
            if (span.Length < size) return false;
            raw = size == 4 ? BinaryPrimitives.ReadUInt32LittleEndian(span) : BinaryPrimitives.ReadUInt64LittleEndian(span);
            bytes = bytes.Skip(size);
            return true;
        }

        /// <summary>Returns the raw number in a record's value. One that was left out is zero.</summary>
        public ulong Read(Slice value) => Take(ref value, out ulong raw) ? raw : 0;

        public void Put(ByteBuffer output, ulong raw)
        {
            if (Wire == WireType.Varint) output.Varint(raw);
            else if (Wire == WireType.Fixed32) output.Fixed32(unchecked((uint)raw));
            else output.Fixed64(raw);
        }

        public void PutRecord(ByteBuffer output, int id, ulong raw)
        {
            output.Tag(id, Wire);
            Put(output, raw);
        }

        /// <summary>Returns what sets and maps are sorted by.</summary>
        public ulong Rank(ulong raw) => isSigned ? unchecked((ulong)ToSigned(raw)) ^ SignBit : raw;

        /// <summary>Returns the value of anything but a float.</summary>
        public BigInteger ToInteger(ulong raw) => isSigned ? new BigInteger(ToSigned(raw)) : new BigInteger(raw);

        public double ToFloat(ulong raw) => Steps != null ? Steps.ValueOf(raw) ?? FloatText.OfBits(~raw, false) : FloatText.OfBits(raw, node.Type == TypeKind.F32);

        /// <summary>Undoes <see cref="ToInteger"/>, for a value that the type holds.</summary>
        public ulong RawOf(BigInteger value)
        {
            if (!isSigned) return (ulong)value;
            long signed = (long)value;
            return isZigZag ? Varint.ZigZag(signed) : Wire == WireType.Fixed32 ? unchecked((uint)signed) : unchecked((ulong)signed);
        }

        /// <summary>Undoes <see cref="ToFloat"/>. A value with no step becomes its inverted bits, which no range has as a step.</summary>
        public ulong RawOf(double value) => Steps == null
            ? FloatText.BitsOf(value, node.Type == TypeKind.F32)
            : Steps.StepOf(value) ?? ~(FloatText.BitsOf(value, false) & (double.IsNaN(value) ? ~SignBit : ~0UL));

        /// <summary>Gives a raw number its canonical form, and returns the error if it breaks the type or a constraint.</summary>
        public SaveException? Check(ref ulong raw)
        {
            // Some writers give a negative `int32` or enum only its own 32 bits.
            bool isInt32 = isSigned && !isZigZag && Wire == WireType.Varint && node.Type != TypeKind.I64;
            if (isInt32 && raw <= uint.MaxValue) raw = unchecked((ulong)(int)raw);
            if (IsInteger)
            {
                if (Rank(raw) >= lowestRank && Rank(raw) <= highestRank) return null;
                var value = ToInteger(raw);
                return Integers.Holds(node.Type, value) ? Outside(Invariant($"{value}")) : Integers.Overflow(value, node.Type);
            }
            if (IsFloat) return CheckFloat(raw);
            if (node.IsEnum)
            {
                long id = ToSigned(raw);
                bool isKnown = id is >= int.MinValue and <= int.MaxValue && (node.Declaration.Other != null || node.Variant((int)id) != null);
                return isKnown ? null : UnknownVariant(node, id);
            }
            if (!IsFlags)
            {
                raw = Math.Min(raw, 1);
                return null;
            }
            int stray = 0;
            if ((raw & ~mask) == 0) return null;
            while (((raw & ~mask) >> stray & 1) == 0) stray++;
            return Invalid($"`{node.Declaration.Name}` has no flag with the ID {stray}");
        }

        private long ToSigned(ulong raw) => isZigZag ? Varint.UnZigZag(raw) : Wire == WireType.Fixed32 ? unchecked((int)raw) : unchecked((long)raw);

        private SaveException? CheckFloat(ulong raw)
        {
            if (raw > Steps?.LastStep) return Invalid($"the value is outside @quantize({Steps})");
            if (Range == null) return null;
            bool isSingle = node.Type == TypeKind.F32;
            double value = isSingle ? (float)ToFloat(raw) : ToFloat(raw);
            var (low, high) = Range.Ends(isSingle);
            return value >= low && value <= high ? null : Outside(FloatText.InMessage(value, isSingle));
        }

        private SaveException Outside(string value) => Invalid($"{value} is outside @range({Range})");
    }
}
