#nullable enable
namespace Savewright.Internal
{
    using System;

    /// <summary>How a value is stored.</summary>
    internal enum NodeKind { Number, Text, Bytes, Uuid, Timestamp, Duration, Message, Enum, Option, Sequence, Map }

    /// <summary>What a message stands for.</summary>
    internal enum MessageStyle
    {
        /// <summary>Named fields.</summary>
        Struct,

        /// <summary>Numbered fields.</summary>
        Tuple,

        /// <summary>One field that paths and JSON pass straight through: a wrapper, or the body of <c>Bow(Quiver)</c>.</summary>
        Single,

        /// <summary>A map's key and value.</summary>
        Entry,
    }

    /// <summary>A type in the form that is quick to walk: newtypes and refs unwrapped, and the encoding's own messages made explicit.</summary>
    internal sealed class Node
    {
        public NodeKind Kind;

        /// <summary>The type that it stores. A wrapper, an entry and a variant's body are tuples.</summary>
        public TypeKind Type = TypeKind.Tuple;

        /// <summary>For a <c>ref&lt;T&gt;</c>, the name of <c>T</c>. The rest is then that of its key.</summary>
        public string? RefersTo;
        public Number Number = null!;
        public long MaxLength = long.MaxValue;

        /// <summary>What an option or a sequence holds, or a map's entry.</summary>
        public Node Item = null!;

        /// <summary>An array's length, or 0.</summary>
        public int Length;
        public MessageStyle Style;

        /// <summary>In ID order.</summary>
        public FieldSpec[] Fields = Array.Empty<FieldSpec>();

        /// <summary>The indexes of a tuple's fields, by position.</summary>
        public int[] Positions = Array.Empty<int>();

        /// <summary>For a struct or a variant, its name in a rule: <c>Weapon.Sword</c>.</summary>
        public string Name = "";
        public FieldSpec? Key;

        /// <summary>An enum, in either of its encodings, or flags.</summary>
        public Declaration Declaration = null!;

        /// <summary>An enum's variants, in ID order, each with the message of its fields.</summary>
        public FieldSpec[] Variants = Array.Empty<FieldSpec>();

        /// <summary>What its default costs at least. Null until it is worked out.</summary>
        public Cost? Cost;

        /// <summary>Whether a value is any number of records, and not exactly one.</summary>
        public bool IsRepeated => Kind >= NodeKind.Option;

        public bool IsEnum => Variants.Length > 0;

        public FieldSpec DefaultVariant => Variant(0) ?? Variants[0];

        /// <summary>A map's key.</summary>
        public Node MapKey => Item.Fields[0].Node;

        /// <summary>A map's value.</summary>
        public Node MapValue => Item.Fields[1].Node;

        public FieldSpec? Field(int id) => Member.Find(Fields, id);

        public FieldSpec? Variant(int id) => Member.Find(Variants, id);
    }

    /// <summary>A field of a message, or a variant of an enum.</summary>
    internal sealed class FieldSpec : Member
    {
        public Node Node = null!;

        /// <summary>The declared default, as records. Empty if it is the type's own, or is <see cref="Initial"/>.</summary>
        public Slice Default;

        /// <summary>The declared default of a list, a set or a map. A payload with no records holds an empty one.</summary>
        public Slice Initial;

        /// <summary>Whether the default is zero or empty, so that such a value is left out.</summary>
        public bool OmitsZero;
        public string? Oneof;
    }
}
