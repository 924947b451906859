#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Buffers.Binary;
    using System.Runtime.CompilerServices;

    /// <summary>The fast reader met what no writer of ours gives. It never leaves the runtime.</summary>
    internal sealed class NotCanonicalException : Exception { }

    /// <summary>A place in a canonical payload.</summary>
    internal sealed class Reader
    {
        public readonly Audit Audit = new Audit();
        private readonly byte[] data;
        private int at, end;

        public Reader(byte[] payload, SaveLimits limits)
        {
            (data, end) = (payload, payload.Length);
            Audit.Start(limits);
        }

        /// <summary>Whether the innermost message has been read.</summary>
        public bool IsAtEnd => at == end;

        /// <summary>Takes this tag, if it comes next.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool TakeTag(int id, WireType wire)
        {
            if (id >= 16) return TakeLongTag((ulong)id << 3 | (uint)wire);
            if (at == end || data[at] != (id << 3 | (int)wire)) return false;
            at++;
            return true;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public ulong Varint() => at != end && data[at] < 0x80 ? data[at++] : LongVarint();

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public ulong Number(WireType wire) =>
            wire == WireType.Varint ? Varint()
            : wire == WireType.Fixed32 ? BinaryPrimitives.ReadUInt32LittleEndian(Take(4))
            : BinaryPrimitives.ReadUInt64LittleEndian(Take(8));

        /// <summary>Takes a length and that many bytes.</summary>
        public ReadOnlySpan<byte> Sized() => Take(Length());

        /// <summary>Takes the tag of an enum's one record, and gives the variant's ID.</summary>
        public int VariantId()
        {
            ulong tag = Varint();
            return (tag & 7) == 2 && tag >> 3 is > 0 and <= Record.MaxId ? (int)(tag >> 3) - 1 : throw new NotCanonicalException();
        }

        /// <summary>Goes into a message, or with no levels into packed numbers. <see cref="Leave"/> takes the result.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public int Enter(int levels = 1)
        {
            int length = Length(), outer = end;
            if ((Audit.DepthLeft -= levels) < 0) throw new NotCanonicalException();
            end = at + length;
            return outer;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Leave(int outer, int levels = 1)
        {
            if (at != end) throw new NotCanonicalException();
            Audit.DepthLeft += levels;
            end = outer;
        }

        /// <summary>Counts the records of this field that come next.</summary>
        public int CountRecords(int id)
        {
            int start = at, count = 0;
            for (; TakeTag(id, WireType.Len); count++)
            {
                int length = Length();
                at += length;
            }
            at = start;
            return count;
        }

        /// <summary>Counts the packed numbers that are left.</summary>
        public int CountNumbers(WireType wire)
        {
            if (wire != WireType.Varint) return (end - at) >> (wire == WireType.Fixed32 ? 2 : 3);
            int count = 0;
            for (int i = at; i < end; i++) count += 1 - (data[i] >> 7);
            return count;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private int Length()
        {
            ulong length = Varint();
            return length <= (ulong)(end - at) ? (int)length : throw new NotCanonicalException();
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private ReadOnlySpan<byte> Take(int count)
        {
            if (end - at < count) throw new NotCanonicalException();
            at += count;
            return new ReadOnlySpan<byte>(data, at - count, count);
        }

        private ulong LongVarint()
        {
            ulong value = 0;
            for (int shift = 0; shift < 64 && at != end; shift += 7)
            {
                byte part = data[at++];
                value |= (ulong)(part & 0x7f) << shift;
                if (part < (shift == 63 ? 2 : 0x80)) return value;
            }
            throw new NotCanonicalException();
        }

        private bool TakeLongTag(ulong tag)
        {
            int start = at;
            if (at != end && Varint() == tag) return true;
            at = start;
            return false;
        }
    }
}
