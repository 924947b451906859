//! Prints the declaration of each type, as a game sees it.

use savewright_model::{Enum, Flag, Member, Type, TypeDef, is_tuple};

use crate::joined;
use crate::literal::list;
use crate::namespace::{BLANK, Namespace, is_plain};
use crate::parts::Form;

/// Prints a type of today's.
pub fn of(namespace: &Namespace<'_>, name: &str) -> String {
    with(namespace, name, "")
}

/// Prints a type. A struct gets these members too.
pub fn with(namespace: &Namespace<'_>, name: &str, more: &str) -> String {
    let (own, ty) = (namespace.short(name), namespace.named(name));
    let partial = if namespace.is_frozen() { "" } else { "partial " };
    let equatable = format!("{own} : global::System.IEquatable<{ty}>");
    let (head, body) = match namespace.def(name) {
        TypeDef::Struct(_) => {
            let root = namespace.roots.iter().find(|root| root.0 == name && !namespace.is_frozen());
            let (base, member) = root.map_or_else(Default::default, |(_, history)| {
                let base = format!("global::Savewright.IRoot<{ty}>");
                (
                    format!(", {base}"),
                    format!("\nglobal::Savewright.Internal.Root<{ty}> {base}.Root => {history};\n"),
                )
            });
            let body = [
                record(namespace, name, None, ""),
                payloads(namespace, name),
                values(namespace, name),
            ];
            (format!("sealed {partial}class {equatable}{base}"), body.concat() + &member + more)
        }
        TypeDef::Enum(def) if is_plain(def) => {
            (format!("enum {own}"), constants(namespace, name, def))
        }
        TypeDef::Enum(def) => {
            let id =
                format!("internal readonly int _id;\n\nprivate {own}(int id) => _id = id;\n\n");
            (
                format!("abstract {partial}class {equatable}"),
                id + &variants(namespace, name, def, partial) + &values(namespace, name),
            )
        }
        TypeDef::Flags(own_flags) => {
            (format!("enum {own} : ulong"), flags(namespace, name, own_flags))
        }
        TypeDef::Newtype(newtype) => {
            let (inner, member) =
                (namespace.ty(&newtype.ty), namespace.inner_member(&Type::Named(name.into())));
            let body = format!(
                "/// <summary>What it wraps.</summary>\npublic readonly {inner} {member};\n
                /// <summary>Wraps a value.</summary>\npublic {own}({inner} value) => this.{member} = value;\n"
            );
            (format!("readonly {partial}struct {equatable}"), body + &values(namespace, name))
        }
    };
    let attribute =
        if let TypeDef::Flags(_) = namespace.def(name) { "[global::System.Flags]\n" } else { "" };
    format!("{}{attribute}public {head}\n{{\n{body}}}\n", namespace.docs(name, Member::Whole))
}

/// Prints the fields and the constructors of a struct or a variant.
fn record(
    namespace: &Namespace<'_>,
    name: &str,
    variant: Option<(i32, &str)>,
    base: &str,
) -> String {
    let class = variant.map_or_else(|| namespace.short(name), |(_, class)| class.into());
    let variant = variant.map(|(id, _)| id);
    let mut fields = namespace.fields(name, variant);
    fields.sort_by_key(|(field, _)| field.position());
    let (mut declarations, mut defaults) = (String::new(), String::new());
    for (field, member) in &fields {
        let docs = namespace.docs(name, Member::field(variant, field.id));
        declarations += &format!("{docs}public {} {member};\n\n", namespace.ty(&field.ty));
        defaults += &format!("this.{member} = {};\n", namespace.field_default(field));
    }
    let mut code = format!(
        "{declarations}/// <summary>Makes one with the schema's defaults.</summary>
        public {class}(){base}\n{{\n{defaults}}}\n\ninternal {class}({BLANK} blank){base} {{ }}\n"
    );
    if is_tuple(namespace.types.fields(name, variant).unwrap_or_default()) {
        let parameters =
            fields.iter().map(|(own, _)| format!("{} item{}", namespace.ty(&own.ty), own.name));
        let sets =
            fields.iter().map(|(field, member)| format!("this.{member} = item{};\n", field.name));
        code += &format!(
            "\n/// <summary>Makes one from its parts.</summary>\npublic {class}({}){base}\n{{\n{}}}\n",
            list(parameters),
            String::from_iter(sets)
        );
    }
    code
}

fn variants(namespace: &Namespace<'_>, name: &str, def: &Enum, partial: &str) -> String {
    let (classes, ty) = (namespace.variants(name), namespace.named(name));
    let known = def.variants.iter().zip(&classes).map(|(own, class)| {
        (
            Member::Variant(own.id),
            record(namespace, name, Some((own.id, class)), &format!(" : base({})", own.id)),
        )
    });
    let other = def.other.iter().map(|_| {
        let ([id, data], class) = (namespace.unknown_members(name), &classes[def.variants.len()]);
        let body = format!(
            "/// <summary>The ID of a variant that this build does not know.</summary>\npublic readonly int {id};\n
            /// <summary>Its fields, as a protobuf message.</summary>\npublic readonly byte[] {data};\n
            /// <summary>Makes one that is written back as it is.</summary>
            public {class}(int id, byte[] data) : base(-1) => (this.{id}, this.{data}) = (id, data);\n"
        );
        (Member::Other, body)
    });
    joined(known.chain(other).zip(&classes).map(|((member, body), class)| {
        format!(
            "{}public sealed {partial}class {class} : {ty}\n{{\n{body}}}\n",
            namespace.docs(name, member)
        )
    }))
}

fn constants(namespace: &Namespace<'_>, name: &str, def: &Enum) -> String {
    let each = def.variants.iter().zip(namespace.variants(name));
    each.map(|(own, member)| {
        format!("{}{member} = {},\n", namespace.docs(name, Member::Variant(own.id)), own.id)
    })
    .collect()
}

fn flags(namespace: &Namespace<'_>, name: &str, flags: &[Flag]) -> String {
    let members = namespace.variants(name);
    let none = if members.iter().any(|own| own == "None") { "" } else { "None = 0,\n" };
    let each = flags.iter().zip(&members).map(|(Flag { id, .. }, member)| {
        format!("{}{member} = 1UL << {id},\n", namespace.docs(name, Member::Flag(*id)))
    });
    none.to_owned() + &String::from_iter(each)
}

/// Prints the methods for a bare payload.
fn payloads(namespace: &Namespace<'_>, name: &str) -> String {
    if namespace.is_frozen() {
        return String::new();
    }
    let (ty, payloads) =
        (namespace.named(name), format!("{}.Payloads", namespace.codec_class(name)));
    format!(
        "
        /// <summary>Encodes a Protocol Buffers message, with no version and no checksum. A player's file needs <c>SaveFile</c>.</summary>
        public byte[] Encode() => {payloads}.ToProtobuf(this);\n
        /// <summary>Appends that message. With a buffer that is used again, this allocates nothing.</summary>
        public void Encode(global::Savewright.ByteBuffer into) => {payloads}.ToProtobuf(this, into);\n
        /// <summary>Reads a Protocol Buffers message, from any writer.</summary>
        public static {ty} Decode(byte[] payload) => {payloads}.FromProtobuf(payload);\n
        /// <summary>Writes the value as JSON, with the schema's names and every field.</summary>
        public string ToJson() => {payloads}.ToJson(this);\n
        /// <summary>Reads JSON. A missing field takes its default, and an unknown one is an error.</summary>
        public static {ty} FromJson(string text) => {payloads}.FromJson(text);\n"
    )
}

/// Prints the methods that make it a value.
fn values(namespace: &Namespace<'_>, name: &str) -> String {
    let own = Type::Named(name.into());
    let (ty, codec, is_class) =
        (namespace.named(name), namespace.codec(&own, Form::default()), namespace.is_class(&own));
    let (other, copy) = match is_class {
        true => {
            (format!("{ty}?"), format!("\ninternal {ty} _copy() => ({ty})MemberwiseClone();\n"))
        }
        false => (ty.clone(), String::new()),
    };
    format!(
        "
        /// <summary>Makes a deep copy, such as a snapshot to save on another thread.</summary>
        public {ty} Clone() => {codec}.Clone(this);\n
        /// <summary>Compares all that the two hold.</summary>
        public bool Equals({other} other) => {codec}.Equals(this, other);\n
        public override bool Equals(object? obj) => obj is {ty} other && Equals(other);
        public override int GetHashCode() => {codec}.GetHashCode(this);
        public override string ToString() => {codec}.Outline(this).ToString();
        public static bool operator ==({other} a, {other} b) => {codec}.Equals(a, b);
        public static bool operator !=({other} a, {other} b) => !{codec}.Equals(a, b);\n{copy}"
    )
}
