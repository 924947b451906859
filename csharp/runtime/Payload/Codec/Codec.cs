#nullable enable
namespace Savewright.Internal
{
    using System.Collections.Generic;

    /// <summary>
    /// All that is done with the values of one type, under one field's attributes. This is the fast path only: the reader
    /// expects the canonical form, and the writer only marks a value as suspect. The transcoder explains both.
    /// </summary>
    internal abstract class Codec<T> : IEqualityComparer<T>
    {
        protected Codec(WireType wire, int width = 8) => (Wire, Width) = (wire, width);

        /// <summary>The wire type of one record.</summary>
        public WireType Wire { get; }

        /// <summary>About how many bytes a value takes in a list.</summary>
        public int Width { get; }

        /// <summary>Whether a field of this type is other than one record, so that nesting it takes a wrapper.</summary>
        public virtual bool IsCollection => false;

        /// <summary>Writes what follows a tag.</summary>
        public abstract void Write(Writer w, T value);

        /// <summary>Reads what follows a tag.</summary>
        public abstract T Read(Reader r);

        /// <summary>Writes the records of a field, of which there may be none or many.</summary>
        public virtual void WriteField(Writer w, int id, T value) => WriteRecord(w, id, value);

        public virtual T ReadField(Reader r, int id) => ReadRecord(r, id);

        /// <summary>Writes packed numbers by copying their memory, if that is how they are stored.</summary>
        public virtual bool TryWriteAll(Writer w, T[] items) => false;

        public void WriteRecord(Writer w, int id, T value)
        {
            w.Tag(id, Wire);
            Write(w, value);
        }

        public T ReadRecord(Reader r, int id) => r.TakeTag(id, Wire) ? Read(r) : throw new NotCanonicalException();

        /// <summary>Compares contents. NaN equals itself, and a null string or collection equals an empty one.</summary>
        public virtual bool Equals(T? x, T? y) => EqualityComparer<T>.Default.Equals(x!, y!);

        /// <summary>Hashes a value. If it is stored as a number, digests are in the order of a set's elements.</summary>
        public abstract ulong Digest(T value);

        public int GetHashCode(T obj) => Digest(obj).GetHashCode();

        /// <summary>Gives a value that shares nothing mutable with this one.</summary>
        public virtual T Clone(T value) => value;

        public abstract Outline Outline(T value);

        /// <summary>Adds a part's digest to that of the parts before it.</summary>
        protected static ulong Mix(ulong before, ulong part)
        {
            ulong product = unchecked((before + part + 1) * 0x9e3779b97f4a7c15);
            return product ^ (product >> 29);
        }
    }

    /// <summary>A type that is left out where it is zero or empty on the wire.</summary>
    internal abstract class ScalarCodec<T> : Codec<T>
    {
        protected ScalarCodec(WireType wire, int width = 8) : base(wire, width) { }

        /// <summary>Whether the field's default is not zero, so that a zero must be written.</summary>
        public bool KeepsZero { get; set; }
    }
}
