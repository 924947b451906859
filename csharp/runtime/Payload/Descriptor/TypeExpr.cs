#nullable enable
namespace Savewright.Internal
{
    using System;
    using System.Linq;

    /// <summary>The kinds of type, numbered as in a descriptor.</summary>
    internal enum TypeKind
    {
        U8, U16, U32, U64, I8, I16, I32, I64, Bool, F32, F64, String, Bytes, Uuid, Timestamp, Duration,
        Option, List, Set, Map, Array, Tuple, Ref, Named, Char, U128, I128, Json,
    }

    /// <summary>A type expression, such as <c>map&lt;string, list&lt;Item&gt;&gt;</c>.</summary>
    internal sealed class TypeExpr
    {
        /// <summary>How deep types, defaults and newtypes may nest.</summary>
        public const int MaxDepth = 32;

        public readonly TypeKind Kind;
        public readonly TypeExpr[] Parts;

        /// <summary>The declaration that it names or refers to, or empty.</summary>
        public string Name = "";

        /// <summary>An array's length, or 0.</summary>
        public int Length;

        public TypeExpr(TypeKind kind, params TypeExpr[] parts) => (Kind, Parts) = (kind, parts);

        public bool IsInteger => Kind <= TypeKind.I64;

        /// <summary>Whether a value is any number of records, and not exactly one.</summary>
        public bool IsRepeated => Kind is >= TypeKind.Option and <= TypeKind.Array;

        /// <summary>What options, collections and map values finally hold. <c>@range</c> applies to it.</summary>
        public TypeExpr Leaf => IsRepeated ? Parts[Parts.Length - 1].Leaf : this;

        public static string NameOf(TypeKind kind) => kind.ToString().ToLowerInvariant();

        public bool IsSameAs(TypeExpr other) => Matches(other, (own, theirs) => own.IsSameAs(theirs));

        /// <summary>Says whether both are of one kind, name and length, and each pair of parts passes the test.</summary>
        public bool Matches(TypeExpr other, Func<TypeExpr, TypeExpr, bool> test) =>
            (Kind, Name, Length, Parts.Length) == (other.Kind, other.Name, other.Length, other.Parts.Length)
            && Parts.Zip(other.Parts, test).All(passes => passes);

        public override string ToString() => Kind switch
        {
            TypeKind.Option => $"{Parts[0]}?",
            TypeKind.List or TypeKind.Set or TypeKind.Map => $"{NameOf(Kind)}<{string.Join<TypeExpr>(", ", Parts)}>",
            TypeKind.Array when Parts[0].Kind == TypeKind.F32 && Length is >= 2 and <= 4 => $"vec{Length}",
            TypeKind.Array => $"[{Parts[0]}; {Length}]",
            TypeKind.Tuple => $"({string.Join<TypeExpr>(", ", Parts)})",
            TypeKind.Ref => $"ref<{Name}>",
            TypeKind.Named => Name,
            _ => NameOf(Kind),
        };
    }
}
