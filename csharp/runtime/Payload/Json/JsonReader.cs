#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using System.Numerics;
    using System.Text;
    using static Savewright.Internal.Errors;

    /// <summary>
    /// Pulls the parts of a JSON text one by one. It takes comments and trailing commas. Broken syntax is Corrupt, and
    /// well-formed JSON of the wrong kind is Invalid.
    /// </summary>
    internal sealed class JsonReader
    {
        private readonly string text;
        private int position;

        /// <summary>Directly after a bracket, where no comma is due.</summary>
        private bool isFirst;

        public JsonReader(string text) => this.text = text.StartsWith('\ufeff') ? text.Substring(1) : text;

        /// <summary>Where the token last looked at begins.</summary>
        public int Token { get; private set; }

        /// <summary>Returns a reader that stays at this place.</summary>
        public JsonReader Clone() => (JsonReader)MemberwiseClone();

        /// <summary>Returns the first character of the next token, or 0 at the end.</summary>
        public char Peek()
        {
            while (true)
            {
                char next = At(position);
                // Text that is pasted from a web page is indented with no-break spaces.
                if (next is ' ' or '\n' or '\r' or '\t' || next >= 0x80 && char.IsWhiteSpace(next)) position++;
                else if (next != '/' || !SkipComment())
                {
                    Token = position;
                    return next;
                }
            }
        }

        /// <summary>Gives an error the line and column of the token last looked at, unless it has them.</summary>
        public SaveException Here(SaveException error) => error.Line == 0 ? Place(error, Token) : error;

        public SaveException Place(SaveException error, int at)
        {
            char lineEnd = text.Contains('\n') ? '\n' : '\r';
            (error.Line, error.Column) = (1, 1);
            foreach (char c in text.Take(at))
            {
                if (c == lineEnd) (error.Line, error.Column) = (error.Line + 1, 1);
                else if (!char.IsLowSurrogate(c)) error.Column++;
            }
            return error;
        }

        /// <summary>Makes the error for a token of another kind. It may have been read.</summary>
        public SaveException Expected(string expected)
        {
            position = Token;
            string word = Clone().Word();
            string? found = Peek() switch
            {
                '{' => "an object",
                '[' => "a list",
                '"' => JsonWriter.Quoted(Clone().String()),
                _ => IsValue(word) ? JsonWriter.Cut(word, 40, "") : null,
            };
            return found == null ? Syntax(expected) : Here(Invalid($"expected {expected}, found {found}"));
        }

        /// <summary>Opens an object or a list.</summary>
        public void Begin(char bracket)
        {
            if (Peek() != bracket) throw Expected(bracket == '{' ? "an object" : "a list");
            (position, isFirst) = (position + 1, true);
        }

        /// <summary>Says whether the list has another element. If not, it is closed.</summary>
        public bool NextItem() => HasNext(']', "`,` or `]`");

        /// <summary>Says whether the object has another member, whose key is then the next value.</summary>
        public bool NextMember() => HasNext('}', "`,` or `}`") && (Peek() == '"' ? true : throw Syntax("a name in double quotes"));

        /// <summary>Steps over the colon after a key. Errors go on pointing at the key.</summary>
        public void Colon()
        {
            int key = Token;
            if (Peek() != ':') throw Syntax("`:`");
            (position, Token) = (position + 1, key);
        }

        /// <summary>Returns the object's next key, whose value comes next. Null closes the object.</summary>
        public string? NextKey()
        {
            if (!NextMember()) return null;
            string key = String();
            Colon();
            return key;
        }

        /// <summary>Reads a word, quoted or not.</summary>
        public string Scalar() => Peek() == '"' ? String() : Word();

        public ulong Unsigned(ulong highest) =>
            DecimalText.Integer(Scalar()) is { Sign: >= 0 } number && number <= highest ? (ulong)number : throw Expected("a whole number in range");

        public BigInteger Integer(TypeKind kind)
        {
            string word = Scalar();
            var number = DecimalText.Integer(word) ?? throw Expected("a whole number");
            return Integers.Holds(kind, number) ? number : throw Integers.Overflow(JsonWriter.Cut(word, JsonWriter.MaxQuoted, ""), kind);
        }

        /// <summary>Returns the bits of a float.</summary>
        public ulong Float(bool isSingle)
        {
            string word = Scalar();
            ulong bits = FloatText.Parse(word, isSingle) ?? throw Expected("a number");
            if (!double.IsInfinity(FloatText.OfBits(bits, isSingle)) || !word.Any(char.IsDigit)) return bits;
            throw Invalid($"{JsonWriter.Cut(word, JsonWriter.MaxQuoted, "")} does not fit in f{(isSingle ? 32 : 64)}");
        }

        /// <summary>Reads base64 in either alphabet, padded or not.</summary>
        public byte[] Base64()
        {
            string digits = String().TrimEnd('=').Replace('-', '+').Replace('_', '/');
            bool isBase64 = digits.Length % 4 != 1 && digits.All(c => c is '+' or '/' || c < 0x80 && char.IsLetterOrDigit(c));
            digits = digits.PadRight((digits.Length + 3) / 4 * 4, '=');
            // Stray bits in the last digit are a sign of a cut text.
            if (isBase64 && Convert.FromBase64String(digits) is var bytes && Convert.ToBase64String(bytes) == digits) return bytes;
            throw Here(Invalid("bytes are written in base64, and this is not base64"));
        }

        /// <summary>Reads a string through a function that may throw a <see cref="FormatException"/>.</summary>
        public T Parsed<T>(Func<string, T> parse)
        {
            string written = String();
            try
            {
                return parse(written);
            }
            catch (FormatException why)
            {
                throw Here(Invalid($"{JsonWriter.Quoted(written)}: {why.Message}"));
            }
        }

        /// <summary>Steps over a <c>null</c>, if that is next.</summary>
        public bool Null()
        {
            bool isNull = Peek() == 'n' && string.CompareOrdinal(text, position, "null", 0, 4) == 0;
            position += isNull ? 4 : 0;
            return isNull;
        }

        /// <summary>Steps over one value, however deep.</summary>
        public void Skip()
        {
            var open = new Stack<char>();
            do
            {
                char first = Peek();
                if (first is '{' or '[')
                {
                    Begin(first);
                    open.Push(first);
                }
                else if (first == '"') String();
                else if (!IsValue(Word())) throw Expected("a value");
                while (open.Count > 0 && !(open.Peek() == '{' ? NextKey() != null : NextItem())) open.Pop();
            }
            while (open.Count > 0);
        }

        /// <summary>Steps over one value, and gives its text.</summary>
        public string Verbatim()
        {
            Peek();
            int start = position;
            Skip();
            return text.Substring(start, position - start);
        }

        /// <summary>Checks that nothing but space and comments follows.</summary>
        public void Finish()
        {
            Peek();
            if (position < text.Length) throw Syntax("the end of the text");
        }

        public string String()
        {
            if (Peek() != '"') throw Expected("a string");
            StringBuilder? escaped = null;
            for (int start = ++position; ;)
            {
                char next = At(position++);
                if (next == '"') return escaped?.Append(text, start, position - 1 - start).ToString() ?? text.Substring(start, position - 1 - start);
                if (next is '\n' or '\0') throw Broken("this string has no closing quote", Token);
                if (char.IsSurrogate(next) && !char.IsSurrogatePair(next, At(position++))) throw Broken("this string holds half of a character", Token);
                if (next != '\\') continue;
                (escaped ??= new StringBuilder()).Append(text, start, position - 1 - start).Append(Escape());
                start = position;
            }
        }

        private static bool IsValue(string word) => word is "true" or "false" or "null" || FloatText.Parse(word, false) != null;

        private char At(int index) => index < text.Length ? text[index] : '\0';

        private string Escape()
        {
            const string Letters = "\"\\/bfnrt", Meanings = "\"\\/\b\f\n\r\t";
            int backslash = position - 1, letter = Letters.IndexOf(At(position));
            char? Unit(int at) => At(at) == '\\' && At(at + 1) == 'u' && At(at + 5) != 0
                && ushort.TryParse(text.AsSpan(at + 2, 4), NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out ushort unit) ? (char)unit : null;
            if (letter >= 0)
            {
                position++;
                return Meanings.Substring(letter, 1);
            }
            char first = Unit(backslash) ?? throw Broken("this is not an escape; a backslash is written `\\\\`", backslash);
            position = backslash + (char.IsSurrogate(first) ? 12 : 6);
            if (!char.IsSurrogate(first)) return char.ToString(first);
            if (Unit(backslash + 6) is { } second && char.IsSurrogatePair(first, second)) return new string(new[] { first, second });
            throw Broken("this escape is half of a character; write it whole", backslash);
        }

        private bool SkipComment()
        {
            char second = At(position + 1);
            if (second == '/')
            {
                while (position < text.Length && text[position] is not ('\n' or '\r')) position++;
                return true;
            }
            int end = second == '*' ? text.IndexOf("*/", position + 2, StringComparison.Ordinal) : -1;
            if (end >= 0) position = end + 2;
            return end >= 0;
        }

        /// <summary>Steps over the comma before the next member, or over the closing bracket.</summary>
        private bool HasNext(char closing, string expected)
        {
            if (Peek() != closing && !isFirst)
            {
                if (Peek() != ',') throw Syntax(expected);
                position++;
            }
            isFirst = false;
            if (Peek() != closing) return true;
            position++;
            return false;
        }

        /// <summary>Reads what stands without quotes: a number, <c>true</c>, <c>false</c>, <c>null</c> or a mistake.</summary>
        private string Word()
        {
            int start = position;
            while (At(position) is (>= '0' and <= '9') or (>= 'a' and <= 'z') or (>= 'A' and <= 'Z') or '.' or '-' or '+') position++;
            return text.Substring(start, position - start);
        }

        private SaveException Syntax(string expected)
        {
            var (first, word) = (At(position), Clone().Word());
            string found = word.Length > 0 ? JsonWriter.Quoted(word) + " with no quotes"
                : JsonWriter.IsControl(first) || char.IsSurrogate(first) ? $"'\\u{{{(int)first:x}}}'"
                : first == '\\' ? @"'\\'" : $"'{first}'";
            return Broken(
                position >= text.Length ? $"the text ends where {expected} should follow"
                : first == '/' && At(position + 1) == '*' ? "this comment has no `*/`"
                : first is '\'' or '“' or '”' or '„' ? "JSON takes only straight double quotes"
                : $"expected {expected}, found {found}",
                position);
        }

        private SaveException Broken(string reason, int at) => Place(new SaveException(SaveErrorKind.Corrupt, reason), at);
    }
}
