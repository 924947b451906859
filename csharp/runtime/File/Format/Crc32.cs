#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Buffers.Binary;

    /// <summary>zlib's CRC-32.</summary>
    internal static class Crc32
    {
        /// <summary>Eight tables, so that one round takes eight bytes.</summary>
        private static readonly uint[] Tables = Build();

        /// <summary>Returns the checksum of some bytes, which may follow those of an <paramref name="earlier"/> checksum.</summary>
        public static uint Of(ReadOnlySpan<byte> bytes, uint earlier = 0)
        {
            var (tables, crc, at) = (Tables, ~earlier, 0);
            for (; at + 8 <= bytes.Length; at += 8)
            {
                ulong eight = BinaryPrimitives.ReadUInt64LittleEndian(bytes.Slice(at)) ^ crc;
                uint low = unchecked((uint)eight), high = (uint)(eight >> 32);
                crc = tables[0x700 + (low & 0xff)] ^ tables[0x600 + (low >> 8 & 0xff)] ^ tables[0x500 + (low >> 16 & 0xff)] ^ tables[0x400 + (low >> 24)]
                    ^ tables[0x300 + (high & 0xff)] ^ tables[0x200 + (high >> 8 & 0xff)] ^ tables[0x100 + (high >> 16 & 0xff)] ^ tables[high >> 24];
            }
            foreach (byte next in bytes.Slice(at).ToArray()) crc = tables[(crc ^ next) & 0xff] ^ crc >> 8;
            return ~crc;
        }

        /// <summary>Checks a header or a signature, each of which ends in its checksum.</summary>
        public static void CheckEnd(byte[] bytes, string what)
        {
            int end = bytes.Length - 4;
            if (Of(bytes.AsSpan(0, end)) != BinaryPrimitives.ReadUInt32LittleEndian(bytes.AsSpan(end))) throw Errors.Damaged($"the checksum of its {what} is wrong");
        }

        private static uint[] Build()
        {
            var tables = new uint[0x800];
            for (uint index = 0; index < tables.Length; index++)
            {
                uint crc = index < 0x100 ? index : tables[index - 0x100];
                for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
                tables[index] = crc;
            }
            return tables;
        }
    }
}
