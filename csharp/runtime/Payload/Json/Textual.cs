#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Globalization;
    using System.Numerics;

    /// <summary>The types that are stored as their text: <c>char</c>, <c>u128</c>, <c>i128</c> and <c>json</c>. A default has none.</summary>
    internal static class Textual
    {
        /// <summary>How deep a <c>json</c> may nest.</summary>
        private const int MaxDepth = 128;

        /// <summary>Says whether a payload may hold this text.</summary>
        public static bool IsStored(TypeKind kind, string text)
        {
            if (text.Length == 0 || kind != TypeKind.Json) return text.Length == 0 || Stored(kind, text) == text;
            try
            {
                return OneLine(text) == text;
            }
            catch (SaveException)
            {
                return false;
            }
        }

        /// <summary>Returns the text that is stored for a character or a number, or null if it is not one.</summary>
        public static string? Stored(TypeKind kind, string written)
        {
            if (kind == TypeKind.Char)
            {
                bool isOne = written.Length == 1 ? !char.IsSurrogate(written[0]) : written.Length == 2 && char.IsSurrogatePair(written, 0);
                return !isOne ? null : written[0] == 0 ? "" : written;
            }
            if (written.AsSpan().IndexOfAny('.', 'e', 'E') >= 0 || DecimalText.Integer(written) is not { } number) return null;
            return !Integers.Holds(kind, number) ? null : number.IsZero ? "" : number.ToString(CultureInfo.InvariantCulture);
        }

        /// <summary>Undoes <see cref="Stored"/>.</summary>
        public static string Shown(TypeKind kind, string stored) => stored.Length > 0 ? stored : kind == TypeKind.Char ? "\0" : "0";

        /// <summary>Returns the text that is stored for a JSON text.</summary>
        public static string OneLine(string json)
        {
            var reader = new JsonReader(json);
            string text = OneLine(reader);
            reader.Finish();
            return text;
        }

        public static string OneLine(JsonReader reader)
        {
            var writer = new JsonWriter { IsOneLine = true };
            Copy(reader, writer);
            return writer.ToString();
        }

        /// <summary>Copies the reader's next value, in the writer's layout.</summary>
        public static void Copy(JsonReader reader, JsonWriter writer, int depth = 0)
        {
            char first = reader.Peek();
            if (first == '"') writer.String(reader.String());
            else if (first is not ('{' or '[')) writer.Word(reader.Verbatim());
            else if (depth == MaxDepth) throw Errors.Invalid($"a `json` nests at most {MaxDepth} deep");
            else
            {
                reader.Begin(first);
                writer.Begin(first);
                while (first == '{' && reader.NextKey() is { } key) Copy(reader, writer.Key(key), depth + 1);
                while (first == '[' && reader.NextItem()) Copy(reader, writer.Item(), depth + 1);
                writer.End(first == '{' ? '}' : ']');
            }
        }
    }
}
