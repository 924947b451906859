#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Globalization;
    using System.Numerics;
    using static System.FormattableString;

    /// <summary>Prints and parses floats exactly. The class libraries of Mono and Unity do neither.</summary>
    internal static class FloatText
    {
        /// <summary>No more digits can decide between two doubles.</summary>
        private const int MaxDigits = 800;

        /// <summary>The powers of ten that a double holds exactly.</summary>
        private static readonly double[] Powers =
        {
            1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
        };

        public static ulong BitsOf(double value, bool isSingle) =>
            unchecked(isSingle ? (uint)BitConverter.SingleToInt32Bits((float)value) : (ulong)BitConverter.DoubleToInt64Bits(value));

        public static double OfBits(ulong bits, bool isSingle) =>
            unchecked(isSingle ? BitConverter.Int32BitsToSingle((int)bits) : BitConverter.Int64BitsToDouble((long)bits));

        /// <summary>Returns the fewest digits that parse as the same value.</summary>
        public static string Print(double value) => Print(value, false, -5, 15, "+");

        public static string Print(float value) => Print(value, true, -6, 12, "+");

        /// <summary>Does the same in the layout of the schema language.</summary>
        public static string InMessage(double value, bool isSingle) => Print(value, isSingle, -4, 15, "");

        /// <summary>Returns the bits of the nearest float, or null if the text is no number.</summary>
        public static ulong? Parse(string text, bool isSingle)
        {
            var (fractionBits, lowestExponent, signBit) = Layout(isSingle);
            ulong sign = text.StartsWith('-') ? signBit : 0, infinity = signBit - (1UL << fractionBits);
            if (DecimalText.Parse(text) is not { } number)
            {
                return (text.StartsWith('-') || text.StartsWith('+') ? text.Substring(1) : text).ToUpperInvariant() switch
                {
                    "INF" or "INFINITY" => sign | infinity,
                    "NAN" => sign | infinity | 1UL << (fractionBits - 1),
                    _ => null,
                };
            }
            var (digits, magnitude) = (number.Digits, number.Digits.Length + number.Exponent);
            if (digits.Length == 0 || magnitude < -330) return sign;
            if (magnitude > 310) return sign | infinity;
            if (digits.Length <= 15 && Math.Abs(number.Exponent) < Powers.Length
                && Quickly(long.Parse(digits, CultureInfo.InvariantCulture), (int)number.Exponent, isSingle) is { } quick)
            {
                return sign | BitsOf(quick, isSingle);
            }
            // The digits that are cut end in one that is not zero.
            if (digits.Length > MaxDigits) digits = digits.Remove(MaxDigits) + "1";
            int tens = (int)magnitude - digits.Length;
            var (top, bottom) = (DecimalText.OfDigits(digits) * BigInteger.Pow(10, Math.Max(tens, 0)), BigInteger.Pow(10, Math.Max(-tens, 0)));
            int twos = Math.Max((int)Math.Floor(BigInteger.Log(top, 2) - BigInteger.Log(bottom, 2)) - fractionBits - 1, lowestExponent);
            (top, bottom) = (top << Math.Max(-twos, 0), bottom << Math.Max(twos, 0));
            for (; top >= bottom << (fractionBits + 1); twos++) bottom <<= 1;
            var mantissa = BigInteger.DivRem(top, bottom, out var rest);
            if (RoundsUp(rest, bottom, mantissa.IsEven)) mantissa++;
            return sign | (ulong)BigInteger.Min((new BigInteger(twos - lowestExponent) << fractionBits) + mantissa, infinity);
        }

        private static (int FractionBits, int LowestExponent, ulong SignBit) Layout(bool isSingle) =>
            isSingle ? (23, -149, 1UL << 31) : (52, -1074, 1UL << 63);

        private static bool RoundsUp(BigInteger rest, BigInteger unit, bool isEven) => (rest * 2).CompareTo(unit) >= (isEven ? 1 : 0);

        /// <summary>One operation on exact doubles rounds rightly. A second rounding misses only from halfway between two singles.</summary>
        private static double? Quickly(double digits, int tens, bool isSingle)
        {
            double wide = tens < 0 ? digits / Powers[-tens] : digits * Powers[tens];
            return !isSingle ? wide : BitsOf(wide, false) % (1 << 29) == 1 << 28 ? null : (double)(float)wide;
        }

        private static string Print(double value, bool isSingle, int lowestPlain, int highestPlain, string plus)
        {
            if (double.IsNaN(value)) return "NaN";
            string sign = double.IsNegative(value) ? "-" : "";
            if (double.IsInfinity(value)) return sign + "inf";
            if (value == 0) return sign + "0.0";
            var (number, tens) = Short(Math.Abs(value), isSingle) ?? Shortest(Math.Abs(value), isSingle);
            string digits = number.ToString(CultureInfo.InvariantCulture);
            int exponent = digits.Length - 1 + tens;
            digits = digits.TrimEnd('0');
            if (exponent < lowestPlain || exponent > highestPlain)
            {
                return Invariant($"{sign}{(digits.Length > 1 ? digits.Insert(1, ".") : digits)}e{(exponent < 0 ? "" : plus)}{exponent}");
            }
            return sign + (exponent < 0 ? "0." + new string('0', -exponent - 1) + digits : digits.PadRight(exponent + 2, '0').Insert(exponent + 1, "."));
        }

        /// <summary>Finds the digits of most values with no big numbers.</summary>
        private static (long, int)? Short(double value, bool isSingle)
        {
            // Up to 15 or 6 digits no other number of that length is the same float. A single's product is exact, so it
            // rounds to the nearest of several, unless it is a power of two, whose neighbours lie at different distances.
            double most = !isSingle ? 1e15 : (BitsOf(value, true) & 0x7fffff) == 0 ? 1e6 : 1e9;
            for (int places = 0; places <= 12 && value < 1e7; places++)
            {
                double digits = Math.Round(value * Powers[places]);
                if (digits >= most || Quickly(digits, -places, isSingle) is not { } back) break;
                if (back == value) return ((long)digits, -places);
            }
            return null;
        }

        /// <summary>Adds digits until they lie nearer to the value than to its neighbours.</summary>
        private static (long, int) Shortest(double value, bool isSingle)
        {
            var (fractionBits, lowestExponent, _) = Layout(isSingle);
            ulong bits = BitsOf(value, isSingle), fraction = bits & ((1UL << fractionBits) - 1);
            int biased = (int)(bits >> fractionBits), twos = lowestExponent + Math.Max(biased - 1, 0);
            int tens = (int)Math.Floor(Math.Log10(value)) + 1;
            // The value is rest / unit * 10^tens, and `above` and `below` reach halfway to its neighbours.
            var quarter = BigInteger.Pow(10, Math.Max(-tens, 0)) << Math.Max(twos, 0);
            var unit = BigInteger.Pow(10, Math.Max(tens, 0)) << (Math.Max(-twos, 0) + 2);
            var rest = quarter * 4 * (biased == 0 ? fraction : fraction | 1UL << fractionBits);
            var (above, below) = (quarter * 2, quarter * (fraction == 0 && biased > 1 ? 1 : 2));
            int tie = fraction % 2 == 0 ? 1 : 0;
            for (long digits = 0; ; tens--)
            {
                digits = digits * 10 + (long)BigInteger.DivRem(rest, unit, out rest);
                var (downFits, upFits) = (rest.CompareTo(below) < tie, (unit - rest).CompareTo(above) < tie);
                if (downFits || upFits) return (digits + (!downFits || upFits && RoundsUp(rest, unit, digits % 2 == 0) ? 1 : 0), tens);
                (rest, above, below) = (rest * 10, above * 10, below * 10);
            }
        }
    }
}
