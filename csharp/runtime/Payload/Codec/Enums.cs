#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Linq;

    /// <summary>The members of a C# enum: their IDs in ascending order, and their names in the schema.</summary>
    internal sealed class Members<T>
    {
        public readonly int[] Ids;
        public readonly string[] Names;
        public readonly Func<T, long> ToNumber;
        public readonly Func<long, T> FromNumber;

        public Members(int[] ids, string[] names, Func<T, long> toNumber, Func<long, T> fromNumber) =>
            (Ids, Names, ToNumber, FromNumber) = (ids, names, toNumber, fromNumber);

        public bool Has(long id) => (id >= 0 && id < Ids.Length && Ids[id] == id) || (id is >= int.MinValue and <= int.MaxValue && Array.BinarySearch(Ids, (int)id) >= 0);

        public Outline Variant(T value, string? other)
        {
            int id = (int)ToNumber(value), index = Array.BinarySearch(Ids, id);
            return index >= 0 ? new Outline(Names[index], (long)id) : Outline.Unknown(other ?? "", id, Array.Empty<byte>());
        }
    }

    internal sealed class FlagsCodec<T> : NumberCodec<T>
    {
        private readonly Members<T> flags;
        private readonly ulong mask;

        public FlagsCodec(Members<T> flags) : base(WireType.Varint, 8) => (this.flags, mask) = (flags, flags.Ids.Aggregate(0ul, (bits, id) => bits | 1ul << id));

        public override ulong Digest(T value) => unchecked((ulong)flags.ToNumber(value));

        public override Outline Outline(T value) =>
            new Outline("{" + string.Join(", ", flags.Names.Where((_, index) => (Digest(value) >> flags.Ids[index] & 1) == 1)) + "}", Digest(value));

        protected override ulong Code(T value, Audit audit)
        {
            ulong bits = Digest(value);
            audit.Expect((bits & ~mask) == 0);
            return bits;
        }

        protected override T Value(ulong code, Audit audit)
        {
            audit.Expect((code & ~mask) == 0);
            return flags.FromNumber(unchecked((long)code));
        }
    }

    /// <summary>An enum with <c>@wire(int)</c>. If it has an <c>@other</c> variant, that is any value with no name.</summary>
    internal sealed class IntEnumCodec<T> : NumberCodec<T>
    {
        private readonly Members<T> variants;
        private readonly string? other;

        public IntEnumCodec(Members<T> variants, string? other) : base(WireType.Varint, 4) => (this.variants, this.other) = (variants, other);

        public override ulong Digest(T value) => (ulong)(variants.ToNumber(value) - int.MinValue);

        public override Outline Outline(T value) => variants.Variant(value, other);

        protected override ulong Code(T value, Audit audit) => unchecked((ulong)Checked(variants.ToNumber(value), audit));

        protected override T Value(ulong code, Audit audit) => variants.FromNumber(Checked(unchecked((long)code), audit));

        private long Checked(long id, Audit audit)
        {
            audit.Expect(other is null ? variants.Has(id) : id is >= int.MinValue and <= int.MaxValue);
            return id;
        }
    }

    /// <summary>A closed enum in message form whose variants have no fields.</summary>
    internal sealed class UnitEnumCodec<T> : Codec<T>
    {
        private readonly Members<T> variants;

        public UnitEnumCodec(Members<T> variants) : base(WireType.Len, 4) => this.variants = variants;

        public override void Write(Writer w, T value)
        {
            long id = variants.ToNumber(value);
            w.Audit.Expect(variants.Has(id));
            if (id is >= 0 and < 15 && w.Audit.DepthLeft >= 2)
            {
                w.Byte(2);
                w.Byte((byte)((id + 1) << 3 | 2));
                w.Byte(0);
                return;
            }
            if (!w.Enter(out int start)) return;
            w.VariantTag(id);
            if (w.Enter(out int body)) w.Leave(body);
            w.Leave(start);
        }

        public override T Read(Reader r)
        {
            int outer = r.Enter(), id = r.VariantId();
            r.Leave(r.Enter());
            r.Leave(outer);
            return variants.Has(id) ? variants.FromNumber(id) : throw new NotCanonicalException();
        }

        public override ulong Digest(T value) => unchecked((ulong)variants.ToNumber(value));

        public override Outline Outline(T value) => variants.Variant(value, null);
    }

    /// <summary>An enum that is a class for each variant.</summary>
    internal abstract class VariantsCodec<T> : MessageCodec<T>
    {
        private static readonly BytesCodec Bytes = new BytesCodec();
        private readonly string? otherName;

        protected VariantsCodec(string? otherName) : base(0, false) => this.otherName = otherName;

        /// <summary>Gives the ID of the value's class, which for the <c>@other</c> variant is -1.</summary>
        protected abstract int IdOf(T value);

        protected abstract MessageCodec<T>? Variant(int id);

        protected virtual T Other(int id, byte[] data) => throw new NotCanonicalException();

        protected virtual (int Id, byte[] Data) Unknown(T value) => throw new InvalidOperationException();

        protected sealed override void WriteMembers(Writer w, T v)
        {
            if (Variant(IdOf(v)) is { } variant)
            {
                variant.WriteField(w, IdOf(v) + 1, v);
                return;
            }
            var (id, data) = Unknown(v);
            if (!Writer.FitsTag(id))
            {
                w.HasFault = true;
                WriteMembers(w, New());
                return;
            }
            w.Audit.Expect(Variant(id) is null);
            w.VariantTag(id);
            if (!w.Enter(out int start)) return;
            w.Audit.Allocate(data?.Length ?? 0);
            w.Raw(data);
            w.Leave(start);
        }

        protected sealed override T ReadMembers(Reader r)
        {
            int id = r.VariantId();
            return Variant(id) is { } variant ? variant.Read(r) : Other(id, Bytes.Read(r));
        }

        protected sealed override bool EqualMembers(T v, T other) =>
            IdOf(v) == IdOf(other) && (Variant(IdOf(v))?.Equals(v, other) ?? Unknown(v).Id == Unknown(other).Id && Bytes.Equals(Unknown(v).Data, Unknown(other).Data));

        protected sealed override ulong DigestMembers(T v) =>
            Mix(Mix(0, unchecked((ulong)IdOf(v))), Variant(IdOf(v))?.Digest(v) ?? Mix(Bytes.Digest(Unknown(v).Data), unchecked((ulong)Unknown(v).Id)));

        protected sealed override T CloneMembers(T v) => Variant(IdOf(v)) is { } variant ? variant.Clone(v) : Other(Unknown(v).Id, Bytes.Clone(Unknown(v).Data));

        protected sealed override Outline OutlineMembers(T v) =>
            Variant(IdOf(v))?.Outline(v).AsVariant(IdOf(v)) ?? Internal.Outline.Unknown(otherName!, Unknown(v).Id, Unknown(v).Data, Writer.FitsTag(Unknown(v).Id));
    }
}
