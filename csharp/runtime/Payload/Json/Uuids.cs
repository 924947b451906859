#nullable enable
namespace Savewright.Internal
{
    using System;

    /// <summary>A save holds a UUID's bytes in the order that they print, and <see cref="Guid"/> does not.</summary>
    internal static class Uuids
    {
        public static byte[] ToBytes(Guid id) => Swap(id.ToByteArray());

        public static Guid FromBytes(ReadOnlySpan<byte> bytes) => new(Swap(bytes.ToArray()));

        /// <summary>Takes either case, with or without hyphens and braces. Anything else is a <see cref="FormatException"/>.</summary>
        public static Guid Parse(string text)
        {
            string bare = text.StartsWith('{') && text.EndsWith('}') ? text.Substring(1, text.Length - 2) : text;
            string format = bare.Length == 32 ? "N" : "D";
            // The library also takes spaces, signs and `0x`.
            return Guid.TryParseExact(bare, format, out var id) && bare.Equals(id.ToString(format), StringComparison.OrdinalIgnoreCase)
                ? id
                : throw new FormatException("a uuid is written like 67e55044-10b1-426f-9247-bb680e5fe0c8");
        }

        private static byte[] Swap(byte[] bytes)
        {
            Array.Reverse(bytes, 0, 4);
            Array.Reverse(bytes, 4, 2);
            Array.Reverse(bytes, 6, 2);
            return bytes;
        }
    }
}
