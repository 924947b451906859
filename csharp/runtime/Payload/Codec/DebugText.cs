#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Globalization;
    using System.Text;
    using static System.FormattableString;

    /// <summary>Spells values as Rust's <c>Debug</c> does, so that a step's paths and warnings are the same in both languages.</summary>
    internal static class DebugText
    {
        public static string Quoted(string text, char quote)
        {
            var quoted = new StringBuilder().Append(quote);
            for (int i = 0; i < text.Length; i++)
            {
                int escape = text[i] == quote ? 5 : "\0\t\n\r\\".IndexOf(text[i], StringComparison.Ordinal);
                bool isHidden = text[i] != ' ' && CharUnicodeInfo.GetUnicodeCategory(text, i) is UnicodeCategory.NonSpacingMark or UnicodeCategory.EnclosingMark
                    or (>= UnicodeCategory.SpaceSeparator and <= UnicodeCategory.PrivateUse) or UnicodeCategory.OtherNotAssigned;
                int start = i, code = char.IsSurrogatePair(text, i) ? char.ConvertToUtf32(text[i], text[++i]) : text[i];
                if (escape >= 0) quoted.Append('\\').Append(escape == 5 ? quote : "0tnr\\"[escape]);
                else if (isHidden) quoted.Append("\\u{").Append(code.ToString("x", CultureInfo.InvariantCulture)).Append('}');
                else quoted.Append(text, start, i + 1 - start);
            }
            return quoted.Append(quote).ToString();
        }

        /// <summary>Gives a duration in the largest unit of which it has one.</summary>
        public static string Of(long seconds, int nanos)
        {
            decimal total = seconds * 1_000_000_000m + nanos, size = Math.Abs(total);
            var (unit, name) = size >= 1e9m ? (1e9m, "s") : size >= 1e6m ? (1e6m, "ms") : size >= 1e3m ? (1e3m, "\u00b5s") : (1m, "ns");
            return Invariant($"{total / unit:0.#########}{name}");
        }
    }
}
