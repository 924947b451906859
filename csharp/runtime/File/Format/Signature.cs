#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Linq;
    using System.Security.Cryptography;

    /// <summary>The trailer of a signed save: a digest of each block, and a MAC over the header, the table and those digests.</summary>
    internal static class Signature
    {
        private const int DigestSize = 32;

        public static long Size(int blocks) => (blocks + 1L) * DigestSize + 4;

        public static SaveException Missing() => new(SaveErrorKind.Tampered, "the save is not signed, and this game loads only signed saves");

        public static byte[] Digest(ReadOnlySpan<byte> stored)
        {
            using var sha = SHA256.Create();
            return sha.ComputeHash(stored.ToArray());
        }

        public static byte[] Trailer(byte[] key, byte[] header, byte[] table, ReadOnlySpan<byte> digests)
        {
            var (signed, trailer) = (new ByteBuffer(), new ByteBuffer());
            signed.Raw(header);
            signed.Raw(table);
            signed.Raw(digests);
            using var mac = new HMACSHA256(key);
            trailer.Raw(digests);
            trailer.Raw(mac.ComputeHash(signed.ToArray()));
            trailer.Fixed32(Crc32.Of(trailer.Span));
            return trailer.ToArray();
        }

        public static void Verify(byte[] key, byte[] header, byte[] table, byte[] trailer)
        {
            Crc32.CheckEnd(trailer, "signature");
            Require(Trailer(key, header, table, trailer.AsSpan(0, trailer.Length - DigestSize - 4)), trailer);
        }

        /// <summary>Checks a block against a trailer that was verified.</summary>
        public static void CheckBlock(byte[] trailer, int index, byte[] stored) => Require(Digest(stored), trailer.AsSpan(index * DigestSize, DigestSize));

        private static void Require(ReadOnlySpan<byte> right, ReadOnlySpan<byte> found)
        {
            if (CryptographicOperations.FixedTimeEquals(right, found)) return;
            throw new SaveException(SaveErrorKind.Tampered, "the save's signature is wrong: it was edited, or signed with another key");
        }
    }
}
