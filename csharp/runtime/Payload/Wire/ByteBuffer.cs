#nullable enable
namespace Savewright
{
    using System;
    using System.Buffers.Binary;
    using System.Runtime.CompilerServices;
    using Savewright.Internal;

    /// <summary>Bytes that grow. Once a buffer is large enough, writing into it again allocates nothing.</summary>
    public class ByteBuffer
    {
        /// <summary>The most bytes in a .NET array.</summary>
        private const int MaxLength = 0x7fffffc7;

        internal byte[] Data = Array.Empty<byte>();
        internal int Used;

        /// <summary>The number of bytes.</summary>
        public int Length => Used;

        /// <summary>The bytes, until the next write.</summary>
        public ReadOnlySpan<byte> Span => new ReadOnlySpan<byte>(Data, 0, Used);

        /// <summary>Forgets the bytes, and keeps their room.</summary>
        public void Clear() => Used = 0;

        /// <summary>Copies the bytes.</summary>
        public byte[] ToArray() => Span.ToArray();

        /// <summary>Makes room for this many more bytes.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void Reserve(long count)
        {
            if (Data.Length - Used < count)
            {
                Grow(count);
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void Byte(byte value)
        {
            if (Used == Data.Length) Grow(1);
            Data[Used++] = value;
        }

        internal void Raw(ReadOnlySpan<byte> bytes)
        {
            Reserve(bytes.Length);
            bytes.CopyTo(Data.AsSpan(Used));
            Used += bytes.Length;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void Varint(ulong value)
        {
            if (value < 0x80)
            {
                Byte((byte)value);
                return;
            }
            Reserve(Internal.Varint.MaxSize);
            Used = Internal.Varint.Put(Data, Used, value);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void Tag(int id, WireType wire) => Varint((ulong)id << 3 | (uint)wire);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void Fixed32(uint value)
        {
            Reserve(4);
            BinaryPrimitives.WriteUInt32LittleEndian(new Span<byte>(Data, Used, 4), value);
            Used += 4;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void Fixed64(ulong value)
        {
            Reserve(8);
            BinaryPrimitives.WriteUInt64LittleEndian(new Span<byte>(Data, Used, 8), value);
            Used += 8;
        }

        /// <summary>Writes a length, and then the bytes.</summary>
        internal void Sized(ReadOnlySpan<byte> bytes)
        {
            Varint((ulong)bytes.Length);
            Raw(bytes);
        }

        /// <summary>Leaves a byte for the length of what follows. <see cref="End"/> takes the result.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal int Begin()
        {
            Reserve(1);
            return ++Used;
        }

        /// <summary>Fills in the length of what was written since <see cref="Begin"/>.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void End(int start)
        {
            int length = Used - start;
            if (length < 0x80)
            {
                Data[start - 1] = (byte)length;
            }
            else
            {
                EndLong(start, length);
            }
        }

        private void EndLong(int start, int length)
        {
            int more = Internal.Varint.Size((ulong)length) - 1;
            Reserve(more);
            Buffer.BlockCopy(Data, start, Data, start + more, length);
            Internal.Varint.Put(Data, start - 1, (ulong)length);
            Used += more;
        }

        private void Grow(long count)
        {
            if (Used + count > MaxLength)
            {
                throw new SaveException(SaveErrorKind.Limit, "the payload is longer than an array can be");
            }
            var grown = new byte[Math.Min(Math.Max(Used + count, Math.Max(2L * Data.Length, 256)), MaxLength)];
            Buffer.BlockCopy(Data, 0, grown, 0, Used);
            Data = grown;
        }
    }
}
