//! The codec of each type expression under its attributes, built from the runtime's.

use std::cell::RefCell;
use std::collections::BTreeMap;

use savewright_model::{
    Attributes, Field, Fingerprint, Int, Literal, Quantize, Range, Textual, Type, TypeDef, Wire,
};

use crate::literal::{self, list};
use crate::namespace::{Namespace, is_plain};
use crate::{codec, in_namespace, names};

/// The objects that one generated file needs, each made once. They need no other file's, so C# may
/// initialise the files in any order.
pub struct Parts {
    /// The namespace of all the project's codecs.
    pub namespace: String,
    class: String,
    /// The number of each, by its class and its arguments. A part comes after those that it holds.
    made: RefCell<BTreeMap<(String, String), usize>>,
    /// The number of each tuple's codec, by its text.
    tuples: RefCell<BTreeMap<String, usize>>,
}

impl Parts {
    pub fn new(namespace: &str, owner: &str) -> Self {
        Self {
            namespace: format!("Savewright.Internal.Of_{}", namespace.replace('.', "_")),
            class: format!("Parts_{}", names::word(owner)),
            made: RefCell::default(),
            tuples: RefCell::default(),
        }
    }

    /// Prints the history of the root with this identity.
    pub fn root(&self, identity: &str) -> String {
        format!("global::{}.Root_{}.It", self.namespace, names::word(identity))
    }

    /// Prints a field that holds `new class(arguments)`. An initialiser may follow the arguments.
    pub fn add(&self, class: &str, arguments: &str) -> String {
        let mut made = self.made.borrow_mut();
        let next = made.len();
        let number = made.entry((class.into(), arguments.into())).or_insert(next);
        format!("global::{}.{}.P{number}", self.namespace, self.class)
    }

    /// Prints the parts after these codecs, in their namespace.
    pub fn finish(&self, codecs: &str) -> String {
        let mut made = Vec::from_iter(self.made.take());
        made.sort_by_key(|(_, number)| *number);
        let fields = made.iter().map(|((class, arguments), number)| {
            format!("internal static readonly {class} P{number} = new {class}{arguments};\n")
        });
        let tuples = self.tuples.take().into_iter();
        let tuples = tuples.map(|(code, number)| code.replace('#', &format!("Tuple{number}")));
        let members = String::from_iter(fields.chain(tuples));
        let code = format!("{codecs}\ninternal static class {}\n{{\n{members}}}\n", self.class);
        in_namespace(&self.namespace, &code.replace(&format!("global::{}.", self.namespace), ""))
    }
}

/// The attributes that have reached a part of a type.
#[derive(Clone, Default)]
pub struct Form<'a> {
    ranges: Vec<Range>,
    max_len: Option<u64>,
    quantize: Option<Quantize>,
    wire: Wire,
    /// The written default, where the part is all of a field.
    default: Option<&'a Literal>,
}

impl Form<'_> {
    /// Goes into a field or a newtype. Bounds add up, and the encoding is the innermost one's.
    fn within(mut self, attributes: &Attributes) -> Self {
        self.ranges.extend(attributes.range);
        self.max_len = self.max_len.into_iter().chain(attributes.max_len).min();
        Self { quantize: attributes.quantize, wire: attributes.wire, ..self }
    }

    /// Goes into a map's key or a part of a tuple.
    fn wire_only(&self) -> Self {
        Self { wire: self.wire, ..Self::default() }
    }
}

/// Gives the lowest and the highest value of the type that all these ranges hold.
pub fn ends(int: Int, ranges: &[Range]) -> (i128, i128) {
    ranges.iter().fold((int.lowest(), int.highest()), |(low, high), range| match range {
        Range::Int { min, max } => (low.max(*min), high.min(*max)),
        Range::Float { .. } => (low, high),
    })
}

impl Namespace<'_> {
    pub fn field_codec(&self, owner: &str, field: &Field) -> String {
        let form = Form { default: field.default.as_ref(), ..Form::default() };
        let codec = self.codec(&field.ty, form.within(&field.attributes));
        if field.attributes.key { self.link(owner, &field.ty, &codec, false) } else { codec }
    }

    /// Prints the codec of what a `Dictionary` holds for this key.
    pub fn key_codec(&self, ty: &Type, form: Form<'_>) -> String {
        let codec = self.codec(ty, form);
        let Type::Option(_) = ty else { return codec };
        let class = format!("WrappedCodec<{}, {}>", self.key(ty), self.ty(ty));
        self.parts.add(
            &class,
            &format!("({codec}, null, v => v.Item1, v => {})", self.boxed_key(ty, "v")),
        )
    }

    pub fn codec(&self, ty: &Type, form: Form<'_>) -> String {
        let add = |class: &str, arguments: &str| self.parts.add(class, &format!("({arguments})"));
        let keeps_zero =
            if self.is_stored_as_zero(ty, &form) { "" } else { " { KeepsZero = true }" };
        let scalar = |class: &str, arguments: &str| {
            self.parts.add(class, &format!("({arguments}){keeps_zero}"))
        };
        let max_len = form.max_len.map(|len| len.min(i64::MAX as u64).to_string());
        let bounded =
            |arguments: &[&str]| list(arguments.iter().copied().chain(max_len.as_deref()));
        let element =
            |item: &Type| self.codec(item, Form { max_len: None, default: None, ..form.clone() });
        let of = |class: &str, item: &Type| format!("{class}<{}>", self.ty(item));
        match ty {
            Type::Bool => scalar("BoolCodec", ""),
            Type::Int(int) => {
                scalar(&format!("{}Codec", int.name().to_uppercase()), &integer_form(*int, &form))
            }
            Type::F32 => scalar("F32Codec", &self.float_form(ty, &form.ranges, form.quantize)),
            Type::F64 => scalar("F64Codec", &self.float_form(ty, &form.ranges, form.quantize)),
            Type::String => scalar("StringCodec", &bounded(&[])),
            Type::Bytes => scalar("BytesCodec", &bounded(&[])),
            Type::Textual(Textual::Char) => scalar("CharCodec", ""),
            Type::Textual(Textual::Json) => scalar("JsonCodec", ""),
            Type::Textual(kind) => scalar("WideCodec", &(*kind == Textual::I128).to_string()),
            Type::Uuid => add("UuidCodec", ""),
            Type::Timestamp => add("TimestampCodec", ""),
            Type::Duration => add("DurationCodec", ""),
            Type::Option(item) => {
                let class = if self.is_class(item) { "OptionCodec" } else { "NullableCodec" };
                add(&of(class, item), &self.codec(item, Form { default: None, ..form.clone() }))
            }
            Type::List(item) => add(&of("ListCodec", item), &bounded(&[&element(item)])),
            Type::Array(item, len) => {
                add(&of("ArrayCodec", item), &format!("{}, {len}", element(item)))
            }
            Type::Set(item) => {
                let needs_comparer = self.needs_comparer(item).to_string();
                add(&of("SetCodec", item), &bounded(&[&element(item), &needs_comparer]))
            }
            Type::Map(key, item) => {
                let (keys, needs_comparer) =
                    (self.key_codec(key, form.wire_only()), self.needs_comparer(key));
                let class = format!("MapCodec<{}, {}>", self.key(key), self.ty(item));
                add(&class, &bounded(&[&keys, &element(item), &needs_comparer.to_string()]))
            }
            Type::Tuple(items) => {
                let codecs =
                    Vec::from_iter(items.iter().map(|item| self.codec(item, form.wire_only())));
                let (code, mut tuples) =
                    (codec::tuple(self, ty, codecs), self.parts.tuples.borrow_mut());
                let next = tuples.len();
                add(&format!("Tuple{}", tuples.entry(code).or_insert(next)), "")
            }
            Type::Ref(name) => {
                // A ref to nothing never blocks a save, so the key's own bounds stay behind.
                let wire = self.types.key_of(name).map_or(Wire::Plain, |key| key.attributes.wire);
                let key = self.codec(self.inner(ty), Form { wire, quantize: None, ..form.clone() });
                self.wrapped(ty, "Ref", &self.link(name, self.inner(ty), &key, true))
            }
            Type::Named(name) => match self.def(name) {
                TypeDef::Newtype(own) => self.wrapped(
                    ty,
                    name,
                    &self.codec(&own.ty, form.clone().within(&own.attributes)),
                ),
                TypeDef::Flags(flags) => {
                    let flags =
                        Vec::from_iter(flags.iter().map(|flag| (flag.id as i32, &*flag.name)));
                    scalar(&of("FlagsCodec", ty), &self.members(ty, &flags))
                }
                TypeDef::Enum(def) if is_plain(def) => {
                    let variants =
                        Vec::from_iter(def.variants.iter().map(|own| (own.id, &*own.name)));
                    let (members, other) = (self.members(ty, &variants), def.other.as_deref());
                    match def.as_int {
                        true => scalar(
                            &of("IntEnumCodec", ty),
                            &list([members, other.map_or("null".into(), literal::string)]),
                        ),
                        false => add(&of("UnitEnumCodec", ty), &members),
                    }
                }
                _ => format!("{}.It", self.codec_class(name)),
            },
        }
    }

    /// Says whether the default of a number or a text is zero or empty on the wire.
    fn is_stored_as_zero(&self, ty: &Type, form: &Form<'_>) -> bool {
        match (ty, form.default, form.quantize) {
            (Type::F32 | Type::F64, default, Some(steps)) => {
                steps.step_of(if let Some(Literal::Float(value)) = default { *value } else { 0.0 })
                    == Some(0)
            }
            (_, Some(Literal::Variant(id)), _) => *id == 0,
            (_, Some(literal), _) => self.types.is_own_default(ty, literal),
            (Type::Named(name), None, _) => {
                !matches!(self.def(name), TypeDef::Enum(def) if def.variant(0).is_none())
            }
            _ => true,
        }
    }

    pub fn float_form(&self, ty: &Type, ranges: &[Range], steps: Option<Quantize>) -> String {
        let steps = steps.map_or("null".into(), |Quantize { min, max, inclusive, bits }| {
            format!(
                "new Quantization({}, {}, {inclusive}, {bits})",
                literal::double(min),
                literal::double(max)
            )
        });
        let ends = ranges.iter().map(|range| match (ty, range.f32_ends()) {
            (Type::F32, (min, max)) => (min.into(), max.into()),
            _ => range.f64_ends(),
        });
        let ends = ends.reduce(|a: (f64, f64), b| (a.0.max(b.0), a.1.min(b.1)));
        let ends = ends.into_iter().flat_map(|(min, max)| [min, max].map(literal::double));
        self.parts.add("FloatForm", &format!("({})", list([steps].into_iter().chain(ends))))
    }

    fn wrapped(&self, ty: &Type, name: &str, inner: &str) -> String {
        let (own, member, name) = (self.ty(ty), self.inner_member(ty), literal::string(name));
        let class = format!("WrappedCodec<{own}, {}>", self.ty(self.inner(ty)));
        self.parts.add(&class, &format!("({inner}, {name}, v => v.{member}, v => new {own}(v))"))
    }

    fn link(&self, target: &str, key: &Type, inner: &str, is_ref: bool) -> String {
        let Fingerprint(salt) = Fingerprint::of_descriptor(target.into(), &[], None);
        self.parts.add(
            &format!("LinkCodec<{}>", self.ty(key)),
            &format!("({inner}, {salt:#x}UL, {is_ref})"),
        )
    }

    fn members(&self, ty: &Type, members: &[(i32, &str)]) -> String {
        let (ids, names) = (list(members.iter().map(|own| own.0)), members.iter().map(|own| own.1));
        let (own, names) = (self.ty(ty), literal::strings(names));
        let casts = format!("v => unchecked((long)v), n => unchecked(({own})n)");
        self.parts
            .add(&format!("Members<{own}>"), &format!("(new int[] {{ {ids} }}, {names}, {casts})"))
    }
}

fn integer_form(int: Int, form: &Form<'_>) -> String {
    let wire = match form.wire {
        Wire::Fixed if int.bits() == 64 => "Fixed64",
        Wire::Fixed => "Fixed32",
        _ => "Varint",
    };
    let (is_zigzag, (min, max)) =
        (int.is_signed() && form.wire == Wire::Plain, ends(int, &form.ranges));
    format!("new IntegerForm(WireType.{wire}, {is_zigzag}, {}L, {}L)", min as i64, max as i64)
}
