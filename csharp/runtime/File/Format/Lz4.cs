#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Buffers.Binary;

    /// <summary>LZ4's block format: runs of literal bytes, each but the last followed by a copy of earlier ones.</summary>
    internal static class Lz4
    {
        /// <summary>No stored byte stands for more than this many.</summary>
        public const int MaxRatio = 255;

        private const int MinMatch = 4, HashBits = 12;

        /// <summary>The format ends a block with literals, and starts no match shortly before its end.</summary>
        private const int LastLiterals = 5, LastMatchStart = 12;

        public static Slice Compress(Slice input)
        {
            var output = new ByteBuffer();
            output.Reserve(input.Length + input.Length / MaxRatio + 16);
            Span<int> lastSeen = stackalloc int[1 << HashBits];
            lastSeen.Clear();
            int done = 0, matchEnd = input.Length - LastLiterals;
            for (int at = 1, misses = 0; at <= input.Length - LastMatchStart;)
            {
                uint four = BinaryPrimitives.ReadUInt32LittleEndian(input.Skip(at).Span);
                ref int seen = ref lastSeen[(int)(unchecked(four * 2654435761) >> (32 - HashBits))];
                int from = seen, length = MinMatch;
                seen = at;
                if (at - from > ushort.MaxValue || BinaryPrimitives.ReadUInt32LittleEndian(input.Skip(from).Span) != four)
                {
                    // Bytes that do not compress are passed faster and faster.
                    at += 1 + (misses++ >> 5);
                    continue;
                }
                while (at + length < matchEnd && input[from + length] == input[at + length]) length++;
                while (at > done && from > 0 && input[from - 1] == input[at - 1]) (at, from, length) = (at - 1, from - 1, length + 1);
                PutLiterals(output, input.First(at).Skip(done).Span, length - MinMatch);
                output.Byte((byte)((at - from) & 0xff));
                output.Byte((byte)((at - from) >> 8));
                PutLength(output, length - MinMatch);
                (at, done, misses) = (at + length, at + length, 0);
            }
            PutLiterals(output, input.Skip(done).Span, 0);
            return output.Since(0);
        }

        /// <summary>Says whether the block is sound, and fills the output exactly.</summary>
        public static bool Decompress(byte[] input, Span<byte> output)
        {
            for (int read = 0, written = 0; read < input.Length;)
            {
                int token = input[read++];
                long length = TakeLength(input, ref read, token >> 4);
                if (length > input.Length - read || length > output.Length - written) return false;
                input.AsSpan(read, (int)length).CopyTo(output.Slice(written));
                (read, written) = (read + (int)length, written + (int)length);
                if (input.Length - read < 2) return read == input.Length && written == output.Length;

                int from = written - (input[read++] | input[read++] << 8);
                length = TakeLength(input, ref read, token & 15) + MinMatch;
                if (from < 0 || from == written || length > output.Length - written) return false;
                // A copy may overlap its own result, and then repeats it.
                for (int end = written + (int)length, count; written < end; written += count)
                {
                    count = Math.Min(written - from, end - written);
                    output.Slice(from, count).CopyTo(output.Slice(written));
                }
            }
            return false;
        }

        private static void PutLiterals(ByteBuffer output, ReadOnlySpan<byte> literals, int matchLength)
        {
            output.Byte((byte)(Math.Min(literals.Length, 15) << 4 | Math.Min(matchLength, 15)));
            PutLength(output, literals.Length);
            output.Raw(literals);
        }

        /// <summary>Writes what a length has beyond the 15 in the token.</summary>
        private static void PutLength(ByteBuffer output, int length)
        {
            for (int rest = length - 15; rest >= 0; rest -= 255) output.Byte((byte)Math.Min(rest, 255));
        }

        private static long TakeLength(byte[] input, ref int read, long length)
        {
            for (int more = length == 15 ? 255 : 0; more == 255; length += more)
            {
                if (read == input.Length) return int.MaxValue;
                more = input[read++];
            }
            return length;
        }
    }
}
