#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Numerics;
    using static System.FormattableString;

    /// <summary>The bounds of a <c>@range</c>.</summary>
    internal sealed class ValueRange
    {
        /// <summary>An open end of integers.</summary>
        private static readonly BigInteger Open = BigInteger.Pow(2, 127) - 1;

        public readonly BigInteger Lowest = -Open, Highest = Open;
        public readonly double Min, Max;
        private readonly bool isInteger, isInclusive;

        public ValueRange(BigInteger lowest, BigInteger highest) : this((double)lowest, (double)highest, true) =>
            (Lowest, Highest, isInteger) = (lowest, highest, true);

        public ValueRange(double min, double max, bool isInclusive) => (Min, Max, this.isInclusive) = (min, max, isInclusive);

        /// <summary>Returns the lowest and the highest value inside. For an f32 the ends are rounded first.</summary>
        public (double Low, double High) Ends(bool isSingle)
        {
            var (low, high) = isSingle ? ((double)(float)Min, (double)(float)Max) : (Min, Max);
            if (isInclusive || double.IsNegativeInfinity(high)) return (low, high);
            if (high == 0) return (low, isSingle ? -float.Epsilon : -double.Epsilon);
            int down = high > 0 ? -1 : 1;
            return (low, isSingle
                ? BitConverter.Int32BitsToSingle(BitConverter.SingleToInt32Bits((float)high) + down)
                : BitConverter.Int64BitsToDouble(BitConverter.DoubleToInt64Bits(high) + down));
        }

        public ValueRange Intersect(ValueRange? other)
        {
            if (other == null) return this;
            if (isInteger && other.isInteger)
            {
                return new ValueRange(BigInteger.Max(Lowest, other.Lowest), BigInteger.Min(Highest, other.Highest));
            }
            var lower = Ends(false).High <= other.Ends(false).High ? this : other;
            return new ValueRange(Math.Max(Min, other.Min), lower.Max, lower.isInclusive);
        }

        public override string ToString()
        {
            string End(BigInteger integer, double number) => isInteger
                ? BigInteger.Abs(integer) >= Open ? "" : Invariant($"{integer}")
                : double.IsInfinity(number) ? "" : FloatText.InMessage(number, false);
            string max = End(Highest, Max);
            return End(Lowest, Min) + (isInclusive && max.Length > 0 ? "..=" : "..") + max;
        }
    }

    /// <summary><c>@quantize</c>: a float stored as the number of the nearest of 2^bits steps.</summary>
    internal sealed class Quantization
    {
        public readonly double Min, Max;
        public readonly bool IsInclusive;
        private readonly int bits;

        public Quantization(double min, double max, bool isInclusive, int bits) =>
            (Min, Max, IsInclusive, this.bits) = (min, max, isInclusive, bits);

        public ulong LastStep => (1UL << bits) - 1;

        public double StepSize => (Max - Min) / Intervals;

        public ValueRange Range => new(Min, Max, IsInclusive);

        public bool IsUsable => bits is >= 1 and <= 32 && Min < Max && double.IsNormal(StepSize) && double.IsFinite((Max - Min) * Intervals);

        private double Intervals => LastStep + (IsInclusive ? 0.0 : 1.0);

        /// <summary>Returns the nearest step, or null for NaN and for a value more than half a step outside.</summary>
        public ulong? StepOf(double value)
        {
            double position = (value - Min) / StepSize + 0.5;
            bool isInside = position >= 0 && position <= Intervals + 1
                || double.IsFinite(value) && value >= (float)Min && value <= (float)Max;
            return isInside ? (ulong)Math.Max(0, Math.Min(position, LastStep)) : null;
        }

        public double? ValueOf(ulong step) =>
            IsInclusive && step == LastStep ? Max : step <= LastStep ? Min + step * (Max - Min) / Intervals : null;

        public override string ToString() => $"{Range}, {bits}";
    }
}
