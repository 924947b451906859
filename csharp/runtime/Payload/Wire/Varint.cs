#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Runtime.InteropServices;

    /// <summary>Protobuf's base-128 numbers.</summary>
    internal static class Varint
    {
        /// <summary>The most bytes that one takes.</summary>
        public const int MaxSize = 10;

        /// <summary>Takes a number off the front, unless it is cut short or has more than 64 bits.</summary>
        public static bool TryTake(ref ReadOnlySpan<byte> bytes, out ulong value)
        {
            value = 0;
            for (int i = 0; i < bytes.Length && i < MaxSize; i++)
            {
                // Mono's class library declares the span's indexer in a way that C# refuses.
                byte next = MemoryMarshal.GetReference(bytes.Slice(i));
                value |= (ulong)(next & 0x7f) << (7 * i);
                if (next < (i == MaxSize - 1 ? 2 : 0x80))
                {
                    bytes = bytes.Slice(i + 1);
                    return true;
                }
            }
            return false;
        }

        /// <summary>Writes a number where there is room for it, and returns where it ends.</summary>
        public static int Put(byte[] bytes, int at, ulong value)
        {
            for (; value >= 0x80; value >>= 7)
            {
                bytes[at++] = (byte)(value & 0x7f | 0x80);
            }
            bytes[at] = (byte)value;
            return at + 1;
        }

        public static int Size(ulong value)
        {
            int size = 1;
            for (; value >= 0x80; value >>= 7)
            {
                size++;
            }
            return size;
        }

        public static ulong ZigZag(long value) => unchecked((ulong)((value << 1) ^ (value >> 63)));

        public static long UnZigZag(ulong code) => unchecked((long)(code >> 1) ^ -(long)(code & 1));
    }
}
