#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Text;

    /// <summary>UTF-8 that replaces nothing in silence.</summary>
    internal static class Utf8
    {
        private static readonly UTF8Encoding Strict = new(false, true);

        public static string? Decode(ReadOnlySpan<byte> bytes)
        {
            try
            {
                return bytes.IsEmpty ? "" : Strict.GetString(bytes);
            }
            catch (DecoderFallbackException)
            {
                return null;
            }
        }

        public static byte[] Encode(string text)
        {
            try
            {
                return Strict.GetBytes(text);
            }
            catch (EncoderFallbackException)
            {
                throw HalfOfAPair();
            }
        }

        /// <summary>Decodes the bytes, with U+FFFD for those that are not UTF-8.</summary>
        public static string Lossy(ReadOnlySpan<byte> bytes) => bytes.IsEmpty ? "" : Encoding.UTF8.GetString(bytes);

        public static bool IsValid(Slice bytes)
        {
            for (int index = 0; index < bytes.Length; index++)
            {
                if (bytes[index] >= 0x80) return Decode(bytes.Span) != null;
            }
            return true;
        }

        public static SaveException HalfOfAPair() => Errors.Invalid("a string holds half of a surrogate pair");
    }
}
