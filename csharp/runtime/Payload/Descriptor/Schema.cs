#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Numerics;

    /// <summary>One version of one root, with the types that it reaches. docs/descriptor.md specifies its bytes.</summary>
    internal sealed class Schema
    {
        public readonly Dictionary<string, Declaration> Types = new(StringComparer.Ordinal);
        public byte[] Descriptor = Array.Empty<byte>();
        public string Root = "";
        public uint Version;

        /// <summary>The root's fields.</summary>
        public FieldDef[] Sections => Types[Root].Fields;

        public FieldDef? Summary => Array.Find(Sections, section => section.IsSummary);

        public Declaration? Find(string name) => Types.TryGetValue(name, out var found) ? found : null;

        /// <summary>Returns what a newtype or a ref directly wraps, with the attributes that it declares for it.</summary>
        public FieldDef? Wrapped(TypeExpr type) => type.Kind switch
        {
            TypeKind.Ref => Find(type.Name)?.Key,
            TypeKind.Named => Find(type.Name)?.Wrapped,
            _ => null,
        };

        /// <summary>Unwraps newtypes and refs. Of too long a chain, it returns a link.</summary>
        public TypeExpr Resolve(TypeExpr type)
        {
            for (int depth = 0; depth < TypeExpr.MaxDepth && Wrapped(type) is { } inner; depth++) type = inner.Type;
            return type;
        }

        /// <summary>Lists a type and all the types inside it. Each declaration is opened once.</summary>
        public IEnumerable<TypeExpr> Reach(TypeExpr start)
        {
            var (waiting, opened) = (new Stack<TypeExpr>(new[] { start }), new HashSet<string>());
            while (waiting.TryPop(out var type))
            {
                yield return type;
                bool opens = type.Name.Length > 0 && opened.Add(type.Name);
                foreach (var part in opens ? Types[type.Name].Holdings.Select(held => held.Type) : type.Parts) waiting.Push(part);
            }
        }
    }

    /// <summary>The kinds of declaration, numbered as in a descriptor.</summary>
    internal enum DeclarationKind { Struct, Enum, Flags, Newtype }

    /// <summary>A named type. Its members are in ID order.</summary>
    internal sealed class Declaration
    {
        public DeclarationKind Kind;
        public string Name = "";
        public FieldDef[] Fields = Array.Empty<FieldDef>();
        public FieldDef? Key;

        /// <summary>An enum's variants, or the flags.</summary>
        public VariantDef[] Variants = Array.Empty<VariantDef>();

        /// <summary>The name of an open enum's <c>@other</c> variant.</summary>
        public string? Other;

        /// <summary>Whether an enum has <c>@wire(int)</c>.</summary>
        public bool IsInt;

        /// <summary>What a newtype wraps.</summary>
        public FieldDef? Wrapped;

        public VariantDef DefaultVariant => Variant(0) ?? Variants[0];

        /// <summary>The bits that have a flag.</summary>
        public ulong Mask => Variants.Aggregate(0UL, (mask, flag) => mask | 1UL << flag.Id);

        /// <summary>Its fields, those of its variants, or what it wraps.</summary>
        public IEnumerable<FieldDef> Holdings =>
            Wrapped != null ? new[] { Wrapped } : Fields.Concat(Variants.SelectMany(variant => variant.Fields));

        public VariantDef? Variant(int id) => Member.Find(Variants, id);
    }

    /// <summary>A field, a variant or a flag.</summary>
    internal abstract class Member
    {
        public int Id;
        public string Name = "";

        /// <summary>Searches members that are in ID order.</summary>
        public static T? Find<T>(T[] members, int id) where T : Member
        {
            for (int low = 0, high = members.Length; low < high;)
            {
                int middle = (low + high) / 2;
                if (members[middle].Id == id) return members[middle];
                (low, high) = members[middle].Id < id ? (middle + 1, high) : (low, middle);
            }
            return null;
        }
    }

    /// <summary>A variant, or a flag.</summary>
    internal sealed class VariantDef : Member
    {
        public FieldDef[] Fields = Array.Empty<FieldDef>();
    }

    /// <summary>Which of protobuf's encodings an integer uses.</summary>
    internal enum IntegerWire { Plain, Int, Fixed }

    /// <summary>A field, or the inside of a newtype, with its attributes.</summary>
    internal sealed class FieldDef : Member
    {
        public TypeExpr Type = null!;

        /// <summary>Null where the default is the type's own.</summary>
        public Literal? Default;
        public ValueRange? Range;
        public Quantization? Steps;
        public long MaxLength = long.MaxValue;
        public IntegerWire Wire;
        public bool IsKey, IsSummary, IsSplit;
        public string? Oneof;

        /// <summary>Says whether the fields have positions for names.</summary>
        public static bool IsTuple(FieldDef[] fields) => fields.Length > 0 && fields[0].Name[0] is >= '0' and <= '9';
    }

    /// <summary>The kinds of constant, numbered as in a descriptor.</summary>
    internal enum LiteralKind { Bool, Int, Float, String, Bytes, Time, Variant, Flags, List, Map }

    /// <summary>A constant that a default spells.</summary>
    internal sealed class Literal
    {
        public LiteralKind Kind;

        /// <summary>Any whole number, or a time's seconds.</summary>
        public BigInteger Integer;
        public int Nanos;
        public double Float;
        public byte[] Bytes = Array.Empty<byte>();

        /// <summary>The elements, or each key and then its value.</summary>
        public Literal[] Parts = Array.Empty<Literal>();
    }
}
