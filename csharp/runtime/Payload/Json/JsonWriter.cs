#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Globalization;
    using System.Numerics;
    using System.Text;

    /// <summary>Lays JSON out for people. Before each value in an object or a list comes <see cref="Key"/> or <see cref="Item"/>.</summary>
    internal sealed class JsonWriter
    {
        /// <summary>The highest integer that a reader with only doubles keeps apart from its neighbours.</summary>
        public const long MaxExact = 1L << 53;

        /// <summary>How many characters of a save's text a message repeats.</summary>
        public const int MaxQuoted = 60;

        public bool IsOneLine;
        private readonly StringBuilder text = new();
        private int depth;

        /// <summary>Directly after a bracket, where no comma is due.</summary>
        private bool isFirst;

        public int Length => text.Length;

        /// <summary>Says whether a terminal would act on it: a control, a line separator, or a mark that reorders text.</summary>
        public static bool IsControl(char c) => c is < ' ' or (>= '\x7f' and <= '\x9f') or (>= '\u2028' and <= '\u202e') or (>= '\u2066' and <= '\u2069');

        /// <summary>Returns a save's text, made short and safe for a message.</summary>
        public static string Quoted(string text)
        {
            var writer = new JsonWriter();
            writer.String(Cut(text, MaxQuoted));
            return writer.ToString();
        }

        /// <summary>Cuts a text short after this many characters.</summary>
        public static string Cut(string text, int length, string mark = "…")
        {
            int end = 0;
            for (; end < text.Length && length > 0; length--) end += char.IsSurrogatePair(text, end) ? 2 : 1;
            return end < text.Length ? text.Remove(end) + mark : text;
        }

        public void Begin(char bracket)
        {
            text.Append(bracket);
            (depth, isFirst) = (depth + 1, true);
        }

        public void End(char bracket)
        {
            depth--;
            if (!isFirst && !IsOneLine) text.Append('\n').Append(' ', 2 * depth);
            text.Append(bracket);
            isFirst = false;
        }

        public JsonWriter Item()
        {
            if (!isFirst) text.Append(IsOneLine ? ", " : ",");
            if (!IsOneLine) text.Append('\n').Append(' ', 2 * depth);
            isFirst = false;
            return this;
        }

        public JsonWriter Key(string key)
        {
            Item().String(key);
            text.Append(": ");
            return this;
        }

        /// <summary>Writes what is JSON already.</summary>
        public void Word(string word) => text.Append(word);

        /// <summary>Writes an integer, in quotes if it is past 2^53.</summary>
        public void Integer(BigInteger number)
        {
            if (BigInteger.Abs(number) > MaxExact) String(number.ToString(CultureInfo.InvariantCulture));
            else Word(((long)number).ToString(CultureInfo.InvariantCulture));
        }

        public void String(string value)
        {
            text.Append('"');
            foreach (char c in value)
            {
                if (c is '"' or '\\') text.Append('\\').Append(c);
                else if (!IsControl(c)) text.Append(c);
                else text.Append(c switch { '\n' => "\\n", '\r' => "\\r", '\t' => "\\t", _ => $"\\u{(int)c:x4}" });
            }
            text.Append('"');
        }

        public void Base64(ReadOnlySpan<byte> bytes) => text.Append('"').Append(Convert.ToBase64String(bytes.ToArray())).Append('"');

        public override string ToString() => text.ToString();
    }
}
