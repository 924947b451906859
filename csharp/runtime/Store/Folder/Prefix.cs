#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using System.Text;

    /// <summary>
    /// Turns any text into the start of a slot's file names, and back. A prefix holds no dot, every platform takes it, and
    /// no two differ only by case.
    /// </summary>
    internal static class Prefix
    {
        /// <summary>Leaves room for a suffix within the 143 bytes that some encrypted home folders allow.</summary>
        private const int MaxLength = 100;
        private const int StartLength = MaxLength - 33;

        public static string Of(string slot)
        {
            // So a slot whose name file was lost can still be reached, under its prefix.
            if (IsHashed(slot))
            {
                return slot;
            }
            var (bytes, prefix) = (Encoding.UTF8.GetBytes(slot), new StringBuilder(slot.Length == 0 ? "%" : ""));
            for (int i = 0; i < bytes.Length; i++)
            {
                char c = (char)bytes[i];
                bool isUnsafe = c == ' ' && (i == 0 || i == bytes.Length - 1) || i == 0 && IsDevice(slot);
                prefix.Append(c is >= 'A' and <= 'Z' ? "+" + c : IsPlain(c) && !isUnsafe ? c.ToString() : "%" + Hex(bytes[i], "x2"));
            }
            return prefix.Length <= MaxLength ? prefix.ToString()
                : prefix.ToString(0, StartLength).ToLowerInvariant() + "~" + Hex(XxHash64.Hash(bytes, 0), "x16") + Hex(XxHash64.Hash(bytes, 1), "x16");
        }

        /// <summary>Returns the slot of a file as far as its prefix tells, or null if the store would not write that name.</summary>
        public static string? SlotOf(string file)
        {
            string prefix = file.Substring(0, Math.Max(0, file.IndexOf('.', StringComparison.Ordinal)));
            string slot = IsHashed(prefix) ? prefix : Unescape(prefix);
            return Of(slot) == prefix ? slot : null;
        }

        public static string CurrentFile(string slot) => Of(slot) + ".sav";

        /// <summary>Names the file that holds a name too long for its prefix.</summary>
        public static string? NameFile(string slot) => IsHashed(Of(slot)) ? Of(slot) + ".name" : null;

        /// <summary>Says whether Windows reserves this name, with any extension. A capital letter already gets a mark.</summary>
        public static bool IsDevice(string name) => name is "con" or "prn" or "aux" or "nul"
            || name.Length == 4 && name.Substring(0, 3) is "com" or "lpt" && name[3] is >= '0' and <= '9';

        private static bool IsPlain(char c) => c is >= 'a' and <= 'z' or >= '0' and <= '9' or ' ' or '_' or '-' or '(' or ')';

        private static bool IsHashed(string prefix) => prefix.Length == MaxLength && prefix[StartLength] == '~'
            && prefix.Take(StartLength).All(c => IsPlain(c) || c is '+' or '%')
            && prefix.Skip(StartLength + 1).All(c => c is >= '0' and <= '9' or >= 'a' and <= 'f');

        private static string Hex(ulong number, string format) => number.ToString(format, CultureInfo.InvariantCulture);

        /// <summary>It takes anything, so the caller checks that the result escapes to the same prefix.</summary>
        private static string Unescape(string prefix)
        {
            var bytes = new List<byte>();
            for (int i = 0; i < prefix.Length; i++)
            {
                if (prefix[i] == '%' && i + 2 < prefix.Length
                    && byte.TryParse(prefix.AsSpan(i + 1, 2), NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out byte escaped))
                {
                    bytes.Add(escaped);
                    i += 2;
                }
                else if (prefix[i] is not ('+' or '%') and < '\x80')
                {
                    bytes.Add((byte)prefix[i]);
                }
            }
            return Encoding.UTF8.GetString(bytes.ToArray());
        }
    }
}
