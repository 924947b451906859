//! Prints the codec of each struct, tuple and enum with data. They only list their members.

use std::collections::BTreeMap;

use savewright_model::{Enum, Schema, Type, TypeDef, Version};

use crate::literal::{self, list};
use crate::namespace::{BLANK, Namespace, is_plain};
use crate::{joined, names};

/// A member of a message.
struct Row<'a> {
    id: u32,
    /// As the schema has it.
    name: String,
    member: String,
    ty: &'a Type,
    codec: String,
}

/// Prints the class that holds the codecs of these types, over the class of an `earlier` version.
pub fn class(namespace: &Namespace<'_>, names: &[&str], earlier: Option<&str>) -> String {
    let codecs = names.iter().filter_map(|name| match namespace.def(name) {
        TypeDef::Struct(_) => Some(record(namespace, name, None)),
        TypeDef::Enum(def) if !is_plain(def) => Some(variants(namespace, name, def)),
        _ => None,
    });
    let (mut codecs, base) =
        (joined(codecs), earlier.map_or(String::new(), |base| format!(" : {base}")));
    if !namespace.is_frozen() {
        let all =
            Schema { root: String::new(), version: Version::FIRST, types: namespace.types.clone() };
        codecs += &format!(
            "\nprivate const string Rootless = {};\n",
            literal::base64(&all.to_descriptor())
        );
    }
    format!("internal abstract class {}{base}\n{{\n{codecs}}}\n", namespace.codecs)
}

fn record(namespace: &Namespace<'_>, name: &str, variant: Option<i32>) -> String {
    let rows = namespace.fields(name, variant).into_iter().map(|(field, member)| {
        let codec = namespace.field_codec(name, field);
        Row { id: field.id, name: field.name.clone(), member, ty: &field.ty, codec }
    });
    let (rows, ty, def) = (Vec::from_iter(rows), namespace.named(name), namespace.def(name));
    let (class, own, title) = match (def, variant) {
        (TypeDef::Enum(def), Some(id)) => (
            format!("Variant{id}"),
            namespace.variant(name, variant),
            def.variant(id).map_or(name, |own| &own.name),
        ),
        _ => (format!("Of_{}", names::word(name)), ty.clone(), name),
    };
    let of =
        |value: &str| if variant.is_some() { format!("(({own}){value})") } else { value.into() };
    let reads = rows
        .iter()
        .map(|Row { id, member, codec, .. }| format!("{member} = {codec}.ReadField(r, {id}),\n"));
    let read = format!("new {own}(default({BLANK}))\n{{\n{}}}", String::from_iter(reads));
    let is_recursive =
        namespace.types.held_by(rows.iter().map(|row| row.ty).collect()).contains(name);
    let (new, checks) = (format!("new {own}()"), oneofs(namespace, name, variant));
    let message = Message {
        class: &class,
        ty: &ty,
        title,
        is_recursive,
        of: &of,
        new: &new,
        read: &read,
        checks: &checks,
    };
    let mut code = format!("internal static readonly {class} It = new {class}();\n");
    code += &members(namespace, &rows, message);
    if variant.is_none() && !namespace.is_frozen() {
        let transcoder = format!("() => Rules.TranscoderOf({}, Rootless)", literal::string(name));
        code += &format!(
            "private static Payloads<{ty}> payloads;
            internal static Payloads<{ty}> Payloads => payloads ??= new Payloads<{ty}>(It, {transcoder});\n"
        );
    }
    format!("internal sealed class {class} : MessageCodec<{ty}>\n{{\n{code}}}\n")
}

/// Prints the statements that have the transcoder look at two members of one `@oneof`.
fn oneofs(namespace: &Namespace<'_>, name: &str, variant: Option<i32>) -> String {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (field, member) in namespace.fields(name, variant) {
        let Some(group) = &field.attributes.oneof else { continue };
        groups.entry(group).or_default().push(format!("(v.{member} is null ? 0 : 1)"));
    }
    groups.values().map(|members| format!("audit.Expect({} < 2);\n", members.join(" + "))).collect()
}

/// Prints a tuple's codec, with `#` for its name.
pub fn tuple(namespace: &Namespace<'_>, ty: &Type, codecs: Vec<String>) -> String {
    let rows = (1..).zip(ty.children()).zip(codecs).map(|((id, ty), codec)| Row {
        id,
        name: id.to_string(),
        member: format!("Item{id}"),
        ty,
        codec,
    });
    let (rows, own) = (Vec::from_iter(rows), namespace.ty(ty));
    let read = format!(
        "({})",
        list(rows.iter().map(|row| format!("{}.ReadField(r, {})", row.codec, row.id)))
    );
    let (of, new) = (&|value: &str| value.into(), "default");
    let message = Message {
        class: "#",
        ty: &own,
        title: "",
        is_recursive: false,
        of,
        new,
        read: &read,
        checks: "",
    };
    let code = members(namespace, &rows, message);
    format!("\ninternal sealed class # : MessageCodec<{own}>\n{{\n{code}}}\n")
}

struct Message<'a> {
    class: &'a str,
    /// The type that the codec is for.
    ty: &'a str,
    /// What its printed form starts with. A tuple has nothing there.
    title: &'a str,
    is_recursive: bool,
    /// Casts a value to the class that has the members.
    of: &'a dyn Fn(&str) -> String,
    /// The expressions that make its default, and that read one.
    new: &'a str,
    read: &'a str,
    /// The statements that check what no single member can, such as a `@oneof`.
    checks: &'a str,
}

fn members(namespace: &Namespace<'_>, rows: &[Row<'_>], message: Message<'_>) -> String {
    let Message { class, ty, title, is_recursive, of, new, read, checks } = message;
    let (v, other, size) = (of("v"), of("other"), namespace.size(rows.iter().map(|row| row.ty)));
    let (mut writes, mut equals, mut digests, mut clones) =
        <(String, String, String, String)>::default();
    for Row { id, member, codec, ty, .. } in rows {
        writes += &format!("{codec}.WriteField(w, {id}, {v}.{member});\n");
        equals += &format!("if (!{codec}.Equals({v}.{member}, {other}.{member})) return false;\n");
        digests += &format!("digest = Mix(digest, {codec}.Digest({v}.{member}));\n");
        if namespace.has_references(ty) {
            clones += &format!("{v}.{member} = {codec}.Clone({v}.{member});\n");
        }
    }
    let mut read = read.to_owned();
    if !checks.is_empty() {
        writes += "Checked(v, w.Audit);\n";
        read = format!(
            "Checked({read}, r.Audit);\nprivate static {ty} Checked({ty} v, Audit audit)\n{{\n{checks}return v;\n}}"
        );
    } else {
        read.push(';');
    }
    let mut printed = Vec::from_iter(rows);
    printed.sort_by_key(|row| row.name.parse::<u32>().ok());
    let outlines = printed.into_iter().map(|Row { name, member, codec, .. }| {
        format!("({}, {codec}.Outline({v}.{member}))", literal::string(name))
    });
    let outlines = list([literal::string(title)].into_iter().chain(outlines));
    let copy = if title.is_empty() { "" } else { "v = v._copy();\n" };
    format!(
        "internal {class}() : base({size}, {is_recursive}) {{ }}
        protected override {ty} New() => {new};
        protected override void WriteMembers(Writer w, {ty} v)\n{{\n{writes}}}
        protected override {ty} ReadMembers(Reader r) => {read}
        protected override bool EqualMembers({ty} v, {ty} other)\n{{\n{equals}return true;\n}}
        protected override ulong DigestMembers({ty} v)\n{{\nulong digest = 0;\n{digests}return digest;\n}}
        protected override {ty} CloneMembers({ty} v)\n{{\n{copy}{clones}return v;\n}}
        protected override Outline OutlineMembers({ty} v) => global::Savewright.Internal.Outline.Record({outlines});\n"
    )
}

fn variants(namespace: &Namespace<'_>, name: &str, def: &Enum) -> String {
    let (class, ty) = (format!("Of_{}", names::word(name)), namespace.named(name));
    let ids = || def.variants.iter().map(|own| own.id);
    let arms = String::from_iter(ids().map(|id| format!("{id} => Variant{id}.It,\n")));
    let records = joined(ids().map(|id| record(namespace, name, Some(id))));
    let unknown = def.other.as_ref().map_or(String::new(), |_| {
        let (own, [id, data]) = (namespace.variant(name, None), namespace.unknown_members(name));
        format!(
            "protected override {ty} Other(int id, byte[] data) => new {own}(id, data);
            protected override (int Id, byte[] Data) Unknown({ty} v) => ((({own})v).{id}, (({own})v).{data});\n"
        )
    });
    let (other, new) = (def.other.as_deref(), namespace.value(&Type::Named(name.into()), None));
    let other = other.map_or("null".into(), literal::string);
    format!(
        "internal sealed class {class} : VariantsCodec<{ty}>\n{{
        internal static readonly {class} It = new {class}();
        internal {class}() : base({other}) {{ }}
        protected override {ty} New() => {new};
        protected override int IdOf({ty} v) => v._id;
        protected override MessageCodec<{ty}> Variant(int id) => id switch\n{{\n{arms}_ => (MessageCodec<{ty}>)null,\n}};
        {unknown}\n{records}}}\n"
    )
}
