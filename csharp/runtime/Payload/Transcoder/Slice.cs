#nullable enable
namespace Savewright.Internal
{
    using System;

    /// <summary>A part of an array that, unlike a span, can be kept. It compares by its contents.</summary>
    internal readonly struct Slice : IEquatable<Slice>, IComparable<Slice>
    {
        public readonly int Start, Length;
        private readonly byte[]? array;

        public Slice(byte[] array) : this(array, 0, array.Length) { }

        public Slice(byte[]? array, int start, int length) => (this.array, Start, Length) = (array, start, length);

        public bool IsEmpty => Length == 0;

        public ReadOnlySpan<byte> Span => new(array, Start, Length);

        /// <summary>The value of its first record, or nothing.</summary>
        public Slice FirstValue
        {
            get
            {
                var rest = this;
                return KeptRecord.Take(ref rest, out var record) ? record.Value : default;
            }
        }

        public byte this[int index] => array![Start + index];

        public Slice First(int length) => new(array, Start, length);

        public Slice Skip(int length) => new(array, Start + length, Length - length);

        public Slice Copy() => new(Span.ToArray());

        public int CompareTo(Slice other) => Span.SequenceCompareTo(other.Span);

        public bool Equals(Slice other) => Span.SequenceEqual(other.Span);

        public override bool Equals(object? obj) => obj is Slice other && Equals(other);

        public override int GetHashCode()
        {
            // Its seed is random, so a file cannot choose keys that collide.
            var hash = default(HashCode);
            for (int index = 0; index < Length; index++) hash.Add(this[index]);
            return hash.ToHashCode();
        }
    }

    /// <summary>A <see cref="Record"/> that can be kept.</summary>
    internal struct KeptRecord
    {
        public int Id;
        public WireType Wire;
        public Slice Value, Raw;

        /// <summary>Takes a record off the front, unless it is broken or there is none.</summary>
        public static bool Take(ref Slice bytes, out KeptRecord record) => Take(ref bytes, out record, out _);

        public static bool Take(ref Slice bytes, out KeptRecord record, out string? broken)
        {
            var span = bytes.Span;
            bool isTaken = Record.TryTake(ref span, out var own, out broken);
            var raw = bytes.First(own.Raw.Length);
            record = new KeptRecord { Id = own.Id, Wire = own.Wire, Raw = raw, Value = raw.Skip(raw.Length - own.Value.Length) };
            bytes = bytes.Skip(raw.Length);
            return isTaken;
        }

        /// <summary>Takes the records with this ID off the front.</summary>
        public static Slice TakeField(ref Slice message, int id)
        {
            var (whole, rest) = (message, message);
            while (Take(ref rest, out var record) && record.Id == id) message = rest;
            return whole.First(whole.Length - message.Length);
        }

        /// <summary>Joins a message's records of one field.</summary>
        public static Slice WithId(Slice message, int id)
        {
            var joined = new ByteBuffer();
            while (Take(ref message, out var record))
            {
                if (record.Id == id) joined.Raw(record.Raw.Span);
            }
            return joined.Since(0);
        }
    }

    /// <summary>Writes whole records.</summary>
    internal static class RecordWriter
    {
        /// <summary>Returns what was written from <paramref name="start"/> on.</summary>
        public static Slice Since(this ByteBuffer buffer, int start) => new(buffer.Data, start, buffer.Used - start);

        /// <summary>Starts a record with a length. <see cref="ByteBuffer.End"/> takes the result.</summary>
        public static int BeginRecord(this ByteBuffer buffer, int id)
        {
            buffer.Tag(id, WireType.Len);
            return buffer.Begin();
        }

        public static void PutRecord(this ByteBuffer buffer, int id, ReadOnlySpan<byte> value)
        {
            buffer.Tag(id, WireType.Len);
            buffer.Sized(value);
        }

        /// <summary>Writes the contents of a timestamp or a duration.</summary>
        public static void PutTime(this ByteBuffer buffer, long seconds, long nanos)
        {
            for (int id = 1; id <= 2; id++)
            {
                long number = id == 1 ? seconds : nanos;
                if (number == 0) continue;
                buffer.Tag(id, WireType.Varint);
                buffer.Varint(unchecked((ulong)number));
            }
        }
    }
}
