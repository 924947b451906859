#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Buffers.Binary;
    using System.Collections.Generic;
    using System.Linq;
    using System.Numerics;

    /// <summary>Reads a descriptor that is not trusted. It allocates only for bytes that are really there.</summary>
    internal sealed class DescriptorReader
    {
        private readonly byte[] bytes;
        private int position;

        private DescriptorReader(byte[] bytes) => this.bytes = bytes;

        /// <summary>Returns a schema that is <see cref="WellFormed"/>.</summary>
        public static Schema Read(byte[] descriptor)
        {
            var reader = new DescriptorReader(descriptor);
            if (reader.Number() is var format && format != 1) throw Unusable($"its format is {format}, not 1");
            var schema = new Schema { Descriptor = descriptor, Root = reader.Text(), Version = (uint)reader.Number(uint.MaxValue) };
            foreach (var declaration in reader.List(reader.Declaration))
            {
                if (!schema.Types.TryAdd(declaration.Name, declaration)) throw Unusable("it has one type twice");
            }
            if (reader.position < descriptor.Length) throw reader.Fault("bytes follow the last type");
            WellFormed.Check(schema);
            return schema;
        }

        public static SaveException Unusable(string reason) => Errors.Damaged("the schema descriptor cannot be used: " + reason);

        private SaveException Fault(string reason) => Unusable($"{reason} at byte {position}");

        private Slice Take(int length)
        {
            if (length > bytes.Length - position) throw Fault("it is cut short");
            position += length;
            return new Slice(bytes, position - length, length);
        }

        private BigInteger Number(BigInteger highest)
        {
            BigInteger number = 0;
            for (int shift = 0; shift < 128; shift += 7)
            {
                byte next = Take(1)[0];
                number += new BigInteger(next & 0x7f) << shift;
                if (next < 0x80) return number <= highest ? number : throw Fault("a number is too large");
            }
            throw Fault("a number does not end");
        }

        private int Number() => (int)Number(int.MaxValue);

        private BigInteger Signed(int bits)
        {
            var code = Number((BigInteger.One << bits) - 1);
            return code.IsEven ? code / 2 : -(code + 1) / 2;
        }

        private bool Truth() => Number() != 0;

        private double Float() => BitConverter.Int64BitsToDouble(BinaryPrimitives.ReadInt64LittleEndian(Take(8).Span));

        private string Text() => Utf8.Decode(Take(Number()).Span) ?? throw Fault("text is not UTF-8");

        private T[] List<T>(Func<T> read)
        {
            var items = new List<T>();
            for (int left = Number(); left > 0; left--) items.Add(read());
            return items.ToArray();
        }

        private Declaration Declaration()
        {
            var own = new Declaration { Name = Text(), Kind = (DeclarationKind)Number() };
            switch (own.Kind)
            {
                case DeclarationKind.Struct:
                    own.Fields = List(Field);
                    own.Key = Array.Find(own.Fields, field => field.IsKey);
                    return own;
                case DeclarationKind.Enum:
                    own.IsInt = Truth();
                    own.Other = Text() is { Length: > 0 } other ? other : null;
                    own.Variants = List(() => new VariantDef { Id = (int)Signed(32), Name = Text(), Fields = List(Field) });
                    return own;
                case DeclarationKind.Flags:
                    own.Variants = List(() => new VariantDef { Id = Number(), Name = Text() });
                    return own;
                case DeclarationKind.Newtype:
                    own.Wrapped = Properties(new FieldDef { Type = Type(1) });
                    return own;
                default:
                    throw Fault("an unknown kind of declaration");
            }
        }

        private FieldDef Field() => Properties(new FieldDef { Id = Number(), Name = Text(), Type = Type(1) });

        private TypeExpr Type(int depth)
        {
            if (depth > TypeExpr.MaxDepth) throw Fault("a type nests too deeply");
            var kind = (TypeKind)Number();
            int length = kind == TypeKind.Array ? Number() : 0;
            return kind switch
            {
                TypeKind.Map => new TypeExpr(kind, Type(depth + 1), Type(depth + 1)),
                >= TypeKind.Option and <= TypeKind.Array => new TypeExpr(kind, Type(depth + 1)) { Length = length },
                TypeKind.Tuple => new TypeExpr(kind, List(() => Type(depth + 1))),
                TypeKind.Ref or TypeKind.Named => new TypeExpr(kind) { Name = Text() },
                <= TypeKind.Json => new TypeExpr(kind),
                _ => throw Fault("an unknown kind of type"),
            };
        }

        private FieldDef Properties(FieldDef field)
        {
            while (true)
            {
                switch (Number())
                {
                    case 0: return field;
                    case 1: field.Default = Literal(1); break;
                    case 2: field.Range = new ValueRange(Signed(128), Signed(128)); break;
                    case 3: field.Range = new ValueRange(Float(), Float(), Truth()); break;
                    case 4: field.MaxLength = (long)BigInteger.Min(Number(ulong.MaxValue), long.MaxValue); break;
                    case 5: field.Steps = new Quantization(Float(), Float(), Truth(), Number()); break;
                    case 6: field.Wire = IntegerWire.Int; break;
                    case 7: field.Wire = IntegerWire.Fixed; break;
                    case 8: field.IsKey = true; break;
                    case 9: field.IsSummary = true; break;
                    case 10: field.IsSplit = true; break;
                    // Only sync needs the rule of `@merge`.
                    case 11: Number(4); break;
                    case 12: field.Oneof = Text(); break;
                    default: throw Fault("an unknown attribute");
                }
            }
        }

        private Literal Literal(int depth)
        {
            if (depth > TypeExpr.MaxDepth) throw Fault("a default nests too deeply");
            var kind = (LiteralKind)Number();
            Literal Part() => Literal(depth + 1);
            Literal literal = kind switch
            {
                LiteralKind.Bool => new() { Integer = Truth() ? 1 : 0 },
                LiteralKind.Int => new() { Integer = Signed(128) },
                LiteralKind.Float => new() { Float = Float() },
                LiteralKind.String => new() { Bytes = Utf8.Encode(Text()) },
                LiteralKind.Bytes => new() { Bytes = Take(Number()).Span.ToArray() },
                LiteralKind.Time => new() { Integer = Signed(64), Nanos = Number() },
                LiteralKind.Variant => new() { Integer = Signed(32) },
                LiteralKind.Flags => new() { Integer = Number(ulong.MaxValue) },
                LiteralKind.List => new() { Parts = List(Part) },
                LiteralKind.Map => new() { Parts = List(() => new[] { Part(), Part() }).SelectMany(entry => entry).ToArray() },
                _ => throw Fault("an unknown kind of default"),
            };
            literal.Kind = kind;
            return literal;
        }
    }
}
