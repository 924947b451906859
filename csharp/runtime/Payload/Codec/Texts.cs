#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Globalization;
    using System.Linq;
    using System.Numerics;
    using System.Text;

    /// <summary>A type that is stored as UTF-8.</summary>
    internal abstract class TextCodec<T> : ScalarCodec<T>
    {
        private static readonly UTF8Encoding Strict = new UTF8Encoding(false, true);
        private readonly long maxLength;

        protected TextCodec(long maxLength = long.MaxValue) : base(WireType.Len) => this.maxLength = maxLength;

        public sealed override void Write(Writer w, T value) => Put(w, Text(value, w.Audit));

        public sealed override T Read(Reader r)
        {
            var bytes = r.Sized();
            Count(bytes.Length, r.Audit);
            return Value(bytes.IsEmpty ? "" : Strict.GetString(bytes), r.Audit);
        }

        public sealed override void WriteField(Writer w, int id, T value)
        {
            string text = Text(value, w.Audit);
            if (text.Length == 0 && !KeepsZero) return;
            w.Tag(id, WireType.Len);
            Put(w, text);
        }

        public sealed override T ReadField(Reader r, int id) =>
            r.TakeTag(id, WireType.Len) ? Read(r) : KeepsZero ? throw new NotCanonicalException() : Value("", r.Audit);

        protected static ulong DigestOf(string? text)
        {
            ulong digest = 0;
            foreach (char unit in text ?? "") digest = Mix(digest, unit);
            return digest;
        }

        protected abstract string Text(T value, Audit audit);

        protected abstract T Value(string text, Audit audit);

        private void Count(int length, Audit audit)
        {
            audit.Expect(length <= maxLength);
            audit.Allocate(2L * length);
        }

        /// <summary>Half a surrogate pair takes the three bytes of any other unit. That is no UTF-8, so it is reported or mended.</summary>
        private void Put(Writer w, string text)
        {
            int start = w.Begin();
            w.Reserve(3L * text.Length);
            var (data, at) = (w.Data, start);
            for (int i = 0; i < text.Length; i++)
            {
                int code = text[i];
                if (code < 0x80)
                {
                    data[at++] = (byte)code;
                    continue;
                }
                if (char.IsSurrogatePair(text, i)) code = char.ConvertToUtf32(text[i], text[++i]);
                else w.Audit.Expect(!char.IsSurrogate(text[i]));
                int more = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
                data[at++] = (byte)((0xff80 >> more | code >> 6 * more) & 0xff);
                while (more > 0) data[at++] = (byte)(0x80 | code >> 6 * --more & 0x3f);
            }
            w.Used = at;
            w.End(start);
            Count(at - start, w.Audit);
        }
    }

    internal class StringCodec : TextCodec<string>
    {
        public StringCodec(long maxLength = long.MaxValue) : base(maxLength) { }

        public sealed override bool Equals(string? x, string? y) => (x ?? "") == (y ?? "");

        public sealed override ulong Digest(string value) => DigestOf(value);

        public sealed override string Clone(string value) => value ?? "";

        public override Outline Outline(string value) => new Outline(DebugText.Quoted(value ?? "", '"'), value ?? "");

        protected override string Text(string value, Audit audit) => value ?? "";

        protected override string Value(string text, Audit audit) => text;
    }

    /// <summary>A <c>json</c>. The game may lay its text out in any way.</summary>
    internal sealed class JsonCodec : StringCodec
    {
        public override Outline Outline(string value) => Internal.Outline.Wrapped("Json", base.Outline(value));

        protected override string Text(string value, Audit audit)
        {
            try
            {
                return string.IsNullOrEmpty(value) ? "" : Textual.OneLine(value);
            }
            catch (SaveException)
            {
                audit.IsSuspect = true;
                return value;
            }
        }

        protected override string Value(string text, Audit audit) => Text(text, audit) == text ? text : throw new NotCanonicalException();
    }

    internal sealed class CharCodec : TextCodec<SaveChar>
    {
        public override ulong Digest(SaveChar value) => (ulong)value.Value;

        public override Outline Outline(SaveChar value) => new Outline(DebugText.Quoted(value.ToString(), '\''), value.Value);

        protected override string Text(SaveChar value, Audit audit) => value.Value == 0 ? "" : value.ToString();

        protected override SaveChar Value(string text, Audit audit)
        {
            var value = new SaveChar(text.Length == 0 ? 0 : char.ConvertToUtf32(text, 0));
            return Text(value, audit) == text ? value : throw new NotCanonicalException();
        }
    }

    /// <summary>A <c>u128</c> or an <c>i128</c>.</summary>
    internal sealed class WideCodec : TextCodec<BigInteger>
    {
        private readonly BigInteger min, end;

        public WideCodec(bool isSigned)
        {
            min = isSigned ? -(BigInteger.One << 127) : BigInteger.Zero;
            end = min + (BigInteger.One << 128);
        }

        public override ulong Digest(BigInteger value) => DigestOf(Digits(value));

        public override Outline Outline(BigInteger value) => new Outline(Digits(value), value);

        protected override string Text(BigInteger value, Audit audit)
        {
            audit.Expect(min <= value && value < end);
            return value.IsZero ? "" : Digits(value);
        }

        protected override BigInteger Value(string text, Audit audit)
        {
            bool isNumber = BigInteger.TryParse(text.Length > 40 ? "" : text, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out var value);
            value = isNumber ? value : BigInteger.Zero;
            return Text(value, audit) == text ? value : throw new NotCanonicalException();
        }

        private static string Digits(BigInteger value) => value.ToString(CultureInfo.InvariantCulture);
    }

    internal sealed class BytesCodec : ScalarCodec<byte[]>
    {
        private readonly long maxLength;

        public BytesCodec(long maxLength = long.MaxValue) : base(WireType.Len) => this.maxLength = maxLength;

        public override void Write(Writer w, byte[] value) => w.Sized(Counted(value, w.Audit));

        public override byte[] Read(Reader r) => Counted(r.Sized(), r.Audit).ToArray();

        public override void WriteField(Writer w, int id, byte[] value)
        {
            if (KeepsZero || value?.Length > 0) WriteRecord(w, id, value!);
        }

        public override byte[] ReadField(Reader r, int id) =>
            r.TakeTag(id, WireType.Len) ? Read(r) : KeepsZero ? throw new NotCanonicalException() : Array.Empty<byte>();

        public override bool Equals(byte[]? x, byte[]? y) => new ReadOnlySpan<byte>(x).SequenceEqual(new ReadOnlySpan<byte>(y));

        public override ulong Digest(byte[] value)
        {
            ulong digest = 0;
            foreach (byte part in value ?? Array.Empty<byte>()) digest = Mix(digest, part);
            return digest;
        }

        public override byte[] Clone(byte[] value) => new ReadOnlySpan<byte>(value).ToArray();

        public override Outline Outline(byte[] value) =>
            Internal.Outline.List(Clone(value).Select(part => new Outline(part.ToString(CultureInfo.InvariantCulture), part)));

        private ReadOnlySpan<byte> Counted(ReadOnlySpan<byte> bytes, Audit audit)
        {
            audit.Expect(bytes.Length <= maxLength);
            audit.Allocate(bytes.Length);
            return bytes;
        }
    }

    /// <summary>A <c>uuid</c> is stored in the order that it prints, and a <c>Guid</c> holds its first three groups backwards.</summary>
    internal sealed class UuidCodec : Codec<Guid>
    {
        public UuidCodec() : base(WireType.Len, 16) { }

        public override void Write(Writer w, Guid value)
        {
            Span<byte> bytes = stackalloc byte[16];
            value.TryWriteBytes(bytes);
            Turn(bytes);
            w.Sized(bytes);
        }

        public override Guid Read(Reader r)
        {
            Span<byte> bytes = stackalloc byte[16];
            var stored = r.Sized();
            if (stored.Length != 16) throw new NotCanonicalException();
            stored.CopyTo(bytes);
            Turn(bytes);
            return new Guid(bytes);
        }

        public override ulong Digest(Guid value)
        {
            Span<byte> bytes = stackalloc byte[16];
            value.TryWriteBytes(bytes);
            return Mix(Mix(0, BitConverter.ToUInt64(bytes)), BitConverter.ToUInt64(bytes.Slice(8)));
        }

        public override Outline Outline(Guid value) => new Outline(value.ToString(), value.ToString());

        private static void Turn(Span<byte> bytes)
        {
            bytes.Slice(0, 4).Reverse();
            bytes.Slice(4, 2).Reverse();
            bytes.Slice(6, 2).Reverse();
        }
    }
}
