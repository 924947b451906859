#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Globalization;
    using System.Numerics;

    /// <summary>A number as its text spells it, such as <c>-12.5e3</c>: significant digits, times a power of ten.</summary>
    internal readonly struct DecimalText
    {
        public readonly bool IsNegative;

        /// <summary>With no zero at either end, so empty for zero.</summary>
        public readonly string Digits;
        public readonly long Exponent;

        private DecimalText(bool isNegative, string digits, long exponent) => (IsNegative, Digits, Exponent) = (isNegative, digits, exponent);

        public static DecimalText? Parse(string text)
        {
            int at = 0;
            bool Skip(char one, char other) => at < text.Length && (text[at] == one || text[at] == other) && ++at > 0;
            bool IsMinus() => Skip('-', '+') && text[at - 1] == '-';
            string Run()
            {
                int start = at;
                while (at < text.Length && text[at] is >= '0' and <= '9') at++;
                return text.Substring(start, at - start);
            }

            var (isNegative, whole, fraction, exponent) = (IsMinus(), Run(), Skip('.', '.') ? Run() : "", 0L);
            if (Skip('e', 'E'))
            {
                var (sign, digits) = (IsMinus() ? -1 : 1, Run());
                if (digits.Length == 0) return null;
                foreach (char digit in digits) exponent = Math.Min(exponent * 10 + (digit - '0'), 1L << 40);
                exponent *= sign;
            }
            if (at < text.Length || whole.Length + fraction.Length == 0) return null;
            string significant = (whole + fraction).TrimEnd('0');
            return new DecimalText(isNegative, significant.TrimStart('0'), exponent + whole.Length - significant.Length);
        }

        /// <summary>Reads a whole number in any spelling: <c>5</c>, <c>5.0</c>, <c>5e0</c>.</summary>
        public static BigInteger? Integer(string text)
        {
            if (long.TryParse(text, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out long plain) && text[text.Length - 1] != 0) return plain;
            return Parse(text) is { } number && (number.Exponent >= 0 || number.Digits.Length == 0) ? number.Scaled(0) : null;
        }

        public static BigInteger OfDigits(string digits) => BigInteger.Parse("0" + digits, NumberStyles.None, CultureInfo.InvariantCulture);

        /// <summary>Returns the integer nearest to the number times 10^scale. A huge one becomes a value that no type holds.</summary>
        public BigInteger Scaled(int scale)
        {
            const int MaxDigits = 41;
            // With one digit after the point, to round by.
            long length = Math.Min(Digits.Length + Exponent + scale, MaxDigits) + 1;
            var size = length <= 0 ? 0 : (OfDigits(Digits.PadRight((int)length, '0').Substring(0, (int)length)) + 5) / 10;
            return IsNegative ? -size : size;
        }
    }
}
