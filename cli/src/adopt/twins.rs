//! The `save` attributes under which a type has the JSON form that serde gives it.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;
use savewright_compiler::front::is_name;
use savewright_model::is_valid_field_id;
use syn::ext::IdentExt;
use syn::{Attribute, Data, DeriveInput, Expr, Fields, Ident};

use super::attributes::{Argument, Arguments, has, print, written_id};

/// serde's attributes that have no twin, on a type and on a member.
const OF_TYPES: [&str; 7] =
    ["tag", "untagged", "from", "try_from", "into", "field_identifier", "variant_identifier"];
const OF_MEMBERS: [&str; 7] =
    ["flatten", "untagged", "alias", "other", "with", "serialize_with", "deserialize_with"];
const SKIPS: [&str; 3] = ["skip", "skip_serializing", "skip_deserializing"];
/// Those that change no value that serde reads.
const HARMLESS: [&str; 6] =
    ["bound", "borrow", "crate", "deny_unknown_fields", "expecting", "skip_serializing_if"];
/// Modules for `with` that write the list that the type has anyway.
const PLAIN_LISTS: [&str; 3] = ["serde_bytes", "serde_arrays", "BigArray"];

const SHORT_LIST: &str = "with `default`, serde takes a list that lacks its last fields";

/// What one type needs.
#[derive(Default)]
pub struct Twins<'a> {
    /// For the type's own `#[save(…)]`.
    pub arguments: Vec<String>,
    /// Why no attribute gives it serde's form.
    pub refusal: Option<String>,
    /// Whether it or a field has serde's `default`, which the checks see only on the game's own.
    pub has_default: bool,
    /// In source order, each variant before its fields.
    pub members: Vec<Member<'a>>,
    /// The conditions of serde's derives.
    conditions: Vec<String>,
}

/// A field or a variant.
pub struct Member<'a> {
    pub attributes: &'a [Attribute],
    /// Without the attributes.
    pub tokens: TokenStream,
    pub field: Option<&'a syn::Field>,
    pub is_stored: bool,
    /// Its ID, also where that need not be written.
    pub id: i128,
    pub arguments: Vec<String>,
    pub refusal: Option<String>,
    /// Whether the refusal holds in every format, since serde neither always keeps nor always skips it.
    pub is_in_doubt: bool,
}

/// Finds serde's derive, and not one of its halves alone: the other is then written by hand.
pub fn serde_derive(derives: &Arguments) -> Option<&Argument> {
    let pairs = [["Serialize", "Deserialize"], ["Serialize_repr", "Deserialize_repr"]];
    let all = Vec::from_iter(derives.iter().filter(|own| !is_of_rkyv(own, derives)));
    let has_both =
        |pair: &&[&str; 2]| pair.iter().all(|half| all.iter().any(|own| own.key == *half));
    let pair = pairs.iter().rfind(has_both)?;
    all.into_iter().rfind(|own| pair.contains(&&*own.key))
}

/// rkyv's derives have the names of serde's, and stand beside `Archive`.
fn is_of_rkyv(derive: &Argument, all: &Arguments) -> bool {
    let names_rkyv = |own: &Argument| own.path.to_lowercase().starts_with("rkyv");
    let is_marked = all.iter().any(|own| names_rkyv(own) && own.key.ends_with("Serialize"));
    let is_beside = all.find(&["Archive"]).is_some_and(|own| own.condition == derive.condition);
    names_rkyv(derive) || !is_marked && is_beside && derive.path == derive.key
}

/// Says whether `bitflags!` makes the type.
pub fn is_bitflags(input: &DeriveInput) -> bool {
    let Data::Struct(own) = &input.data else { return false };
    own.fields.iter().any(|field| match &field.ty {
        syn::Type::Path(ty) => ty.qself.is_some() && is_called(&field.ty, "Internal"),
        _ => false,
    })
}

fn is_called(ty: &syn::Type, name: &str) -> bool {
    matches!(ty, syn::Type::Path(ty) if ty.path.segments.last().is_some_and(|own| own.ident == name))
}

impl<'a> Twins<'a> {
    /// `number` works out a discriminant.
    pub fn of(input: &'a DeriveInput, number: &mut dyn FnMut(&Expr) -> Option<i128>) -> Self {
        let [serde, derives] = ["serde", "derive"].map(|name| Arguments::of(&input.attrs, name));
        let halves = derives.iter().filter(|own| own.key.to_lowercase().contains("serialize"));
        let conditions = halves.filter_map(|own| own.condition.clone()).collect();
        let mut this = Self { conditions, ..Self::default() };
        this.refusal = this.without_twin(&serde, &OF_TYPES).or_else(|| by_macro(&input.attrs));
        if serde_derive(&derives).is_none() || serde.text("remote") == Some("Self") {
            this.refusal = Some("it does not derive both `Serialize` and `Deserialize`".into());
        }
        match &input.data {
            _ if is_bitflags(input) => {}
            Data::Struct(own) => this.add_struct(&own.fields, &serde),
            Data::Enum(own) if derives.has("Deserialize_repr") => this.add_numbered(own, number),
            Data::Enum(own) => this.add_variants(own, &serde),
            Data::Union(_) => {}
        }
        let mut all = this.members.iter().map(|each| each.attributes).chain([&input.attrs[..]]);
        this.has_default = all
            .any(|own| Arguments::of(own, "serde").has("default") || inline_default(own).is_some());
        this
    }

    /// Names one of these attributes, or else one that only some of serde's builds have.
    fn without_twin(&self, serde: &Arguments, keys: &[&str]) -> Option<String> {
        let listed = serde
            .find(keys)
            .map(|own| format!("serde's `{}` has no equivalent in `#[save]`", own.key));
        listed.or_else(|| self.in_some_builds(serde, |key| !HARMLESS.contains(&key)))
    }

    fn in_some_builds(&self, serde: &Arguments, matters: fn(&str) -> bool) -> Option<String> {
        serde.iter().filter(|own| matters(&own.key)).find_map(
            |Argument { key, condition, .. }| {
                let condition = condition.as_ref().filter(|own| !self.conditions.contains(own))?;
                Some(format!("serde's `{key}` holds only where `{condition}` does"))
            },
        )
    }

    /// Says why it is not clear whether a save should hold a field.
    fn doubt(&self, serde: &Arguments) -> Option<String> {
        let one_way = match SKIPS.map(|key| serde.has(key)) {
            [false, true, false] => Some("with `skip_serializing`, early files may still have it"),
            [false, false, true] => {
                Some("with `skip_deserializing`, files have it but no load does")
            }
            _ => None,
        };
        one_way.map(Into::into).or_else(|| self.in_some_builds(serde, |key| SKIPS.contains(&key)))
    }

    fn of_field(&self, attributes: &[Attribute], serde: &Arguments) -> Option<String> {
        let module = serde.text("with").and_then(|path| path.rsplit("::").next());
        let is_plain = module.is_some_and(|module| PLAIN_LISTS.contains(&module));
        let keys = OF_MEMBERS.into_iter().filter(|key| !(is_plain && *key == "with"));
        let is_adapted = !Arguments::of(attributes, "serde_as").is_empty();
        let listed = self.without_twin(serde, &Vec::from_iter(keys));
        listed.or(is_adapted.then(|| "`serde_as` has no equivalent in `#[save]`".into()))
    }

    /// Says whether the type or one of its members has a form that is not ours.
    pub fn has_refusal(&self) -> bool {
        self.refusal.is_some() || self.members.iter().any(|each| each.refusal.is_some())
    }

    fn add_struct(&mut self, fields: &'a Fields, serde: &Arguments) {
        let is_transparent = serde.has("transparent");
        let stored = self.add_fields(fields, serde.text("rename_all"), is_transparent);
        match (fields, fields.len(), stored) {
            (Fields::Named(_), ..) if is_transparent => {
                self.arguments.push("transparent".into());
                let is_for_newtype = |own: &String| own == "skip";
                self.members.iter_mut().for_each(|each| each.arguments.retain(is_for_newtype));
            }
            _ if !is_transparent && may_be_short(fields, serde) => {
                self.refusal = Some(SHORT_LIST.into())
            }
            (Fields::Unnamed(_), 2.., 1) if !is_transparent => self.arguments.push("tuple".into()),
            (Fields::Unnamed(_), _, 0) => {
                self.refusal = Some("serde writes a tuple with no stored field as a list".into());
            }
            _ => {}
        }
    }

    fn add_variants(&mut self, data: &'a syn::DataEnum, owner: &Arguments) {
        let mut ids = FreeIds::new(data.variants.iter().map(|each| &each.attrs[..]), 0);
        // The lowest ID is what a save that lacks the field gets.
        let default = data.variants.iter().position(|each| has(&each.attrs, "default"));
        let default = default.map(|at| (at, ids.take(&data.variants[at].attrs)));
        for (index, variant) in data.variants.iter().enumerate() {
            let id = default.filter(|(at, _)| *at == index);
            let id = id.map_or_else(|| ids.take(&variant.attrs), |(_, id)| id);
            let (serde, mut member) = (Arguments::of(&variant.attrs, "serde"), plain(variant, id));
            member.refusal = self.without_twin(&serde, &[&OF_MEMBERS[..], &SKIPS].concat());
            member.rename(&variant.ident, &serde, owner.text("rename_all"));
            let at = self.members.len();
            self.members.push(member);
            let rule = serde.text("rename_all").or(owner.text("rename_all_fields"));
            let stored = self.add_fields(&variant.fields, rule, false);
            let count = variant.fields.len();
            if matches!(variant.fields, Fields::Unnamed(_)) && count != 1 && stored < 2 {
                self.members[at].refusal = Some("serde writes its fields as a list".into());
            } else if may_be_short(&variant.fields, &serde) {
                self.members[at].refusal = Some(SHORT_LIST.into());
            }
        }
    }

    /// serde_repr writes the discriminant, which the JSON reader takes for the ID.
    fn add_numbered(
        &mut self,
        data: &'a syn::DataEnum,
        number: &mut dyn FnMut(&Expr) -> Option<i128>,
    ) {
        let (mut next, mut ids) = (Some(0), Vec::new());
        for variant in &data.variants {
            let id = variant.discriminant.as_ref().map_or(next, |(_, own)| signed(own, number));
            ids.push(id.filter(|id| i32::try_from(*id).is_ok()));
            next = id.map(|id| id.saturating_add(1));
        }
        let Some(ids) = ids.into_iter().collect::<Option<Vec<_>>>() else {
            self.refusal = Some("its discriminants are not all plain `i32`s".into());
            return self.add_variants(data, &Arguments::of(&[], ""));
        };
        if !ids.iter().all(|id| u32::try_from(id + 1).is_ok_and(is_valid_field_id)) {
            self.arguments.push("wire = int".into());
        }
        for (variant, id) in data.variants.iter().zip(ids) {
            let refusal = self.without_twin(&Arguments::of(&variant.attrs, "serde"), &["other"]);
            self.members.push(Member { refusal, ..plain(variant, id) });
        }
    }

    /// Adds the fields, and counts those that are stored.
    fn add_fields(&mut self, all: &'a Fields, rule: Option<&str>, is_transparent: bool) -> usize {
        let mut ids = FreeIds::new(all.iter().map(|each| &each.attrs[..]), 1);
        let needs_ids = matches!(all, Fields::Named(_)) || !ids.written.is_empty();
        let first = self.members.len();
        for field @ syn::Field { attrs, vis, ident, ty, .. } in all {
            let [serde, save] = ["serde", "save"].map(|name| Arguments::of(attrs, name));
            let doubt = self.doubt(&serde);
            let is_skipped = serde.find(&SKIPS).is_some() && doubt.is_none()
                || is_transparent && is_called(ty, "PhantomData");
            let is_stored = !save.has("skip") && (save.has("id") || !is_skipped);
            let mut member = Member {
                attributes: attrs,
                tokens: quote!(#vis #ident #ty),
                field: Some(field),
                is_stored,
                id: if is_stored { ids.take(attrs) } else { 0 },
                arguments: Vec::from_iter((!is_stored).then(|| "skip".into())),
                refusal: None,
                is_in_doubt: is_stored && doubt.is_some(),
            };
            if is_stored {
                member.arguments.extend(needs_ids.then(|| format!("id = {}", member.id)));
                member.refusal = doubt.or_else(|| self.of_field(attrs, &serde));
                ident.iter().for_each(|ident| member.rename(ident, &serde, rule));
            }
            member.arguments.extend(inline_default(attrs).map(|own| format!("default = {own}")));
            self.members.push(member);
        }
        self.members[first..].iter().filter(|each| each.is_stored).count()
    }
}

fn plain(variant @ syn::Variant { ident, .. }: &syn::Variant, id: i128) -> Member<'_> {
    let (attributes, arguments) = (&variant.attrs, vec![format!("id = {id}")]);
    let (tokens, field, refusal) = (quote!(#ident), None, None);
    Member {
        attributes,
        tokens,
        field,
        is_stored: true,
        id,
        arguments,
        refusal,
        is_in_doubt: false,
    }
}

/// Names a macro on a type that adds attributes of serde's, which no scan sees.
fn by_macro(attributes: &[Attribute]) -> Option<String> {
    let names = attributes.iter().filter_map(|own| own.path().segments.last());
    let name = names.map(|own| own.ident.to_string()).find(|own| match &**own {
        "serde_as" | "serde_inline_default" => false,
        own => own == "apply" || own.starts_with("serde_"),
    });
    name.map(|name| format!("`{name}` may give its members attributes of serde's"))
}

/// Returns the value that the crate serde-inline-default gives a field.
fn inline_default(attributes: &[Attribute]) -> Option<String> {
    let own = attributes.iter().find(|own| own.path().is_ident("serde_inline_default"))?;
    Some(print(&own.meta.require_list().ok()?.tokens))
}

/// Says whether serde reads these fields from a list that lacks some. The JSON reader does not.
fn may_be_short(fields: &Fields, owner: &Arguments) -> bool {
    let has_default = |field: &syn::Field| {
        let serde = Arguments::of(&field.attrs, "serde");
        serde.find(&SKIPS).is_none() && (serde.has("default") || owner.has("default"))
    };
    matches!(fields, Fields::Unnamed(_)) && fields.len() > 1 && fields.iter().any(has_default)
}

fn signed(expr: &Expr, number: &mut dyn FnMut(&Expr) -> Option<i128>) -> Option<i128> {
    match expr {
        Expr::Unary(own) if matches!(own.op, syn::UnOp::Neg(_)) => Some(-number(&own.expr)?),
        _ => number(expr),
    }
}

impl Member<'_> {
    /// Gives it the name that serde's files have. The JSON reader takes `-` for `_`.
    fn rename(&mut self, ident: &Ident, serde: &Arguments, rule: Option<&str>) {
        let own = ident.unraw().to_string();
        let by_rule = || renamed(&own, rule.unwrap_or_default(), self.field.is_none());
        let written = serde.text("rename").map_or_else(by_rule, Into::into);
        match written.replace('-', "_") {
            name if name == own => {}
            name if is_name(&name) => self.arguments.push(format!("name = {name:?}")),
            _ => {
                self.refusal =
                    Some(format!("its name in serde's files, {written:?}, is not an identifier"))
            }
        }
    }
}

/// Applies a rule of `rename_all` as serde does, which differs from heck around digits and capitals.
fn renamed(name: &str, rule: &str, is_variant: bool) -> String {
    let (mut snake, mut pascal) = (name.to_owned(), name.to_owned());
    let with_first = |word: &str, change: fn(&char) -> char| -> String {
        word.chars().take(1).map(|first| change(&first)).chain(word.chars().skip(1)).collect()
    };
    if is_variant {
        let each = name.char_indices().flat_map(|(at, own)| {
            (at > 0 && own.is_uppercase()).then_some('_').into_iter().chain([own])
        });
        snake = String::from_iter(each).to_ascii_lowercase();
    } else {
        pascal = name.split('_').map(|word| with_first(word, char::to_ascii_uppercase)).collect();
    }
    match rule {
        "lowercase" if is_variant => name.to_ascii_lowercase(),
        "UPPERCASE" => name.to_ascii_uppercase(),
        "PascalCase" => pascal,
        "camelCase" => with_first(&pascal, char::to_ascii_lowercase),
        "snake_case" | "kebab-case" => snake,
        "SCREAMING_SNAKE_CASE" | "SCREAMING-KEBAB-CASE" => snake.to_ascii_uppercase(),
        _ => name.into(),
    }
}

/// Hands out the IDs that no sibling has written.
struct FreeIds {
    written: BTreeSet<i128>,
    next: i128,
}

impl FreeIds {
    fn new<'a>(siblings: impl Iterator<Item = &'a [Attribute]>, first: i128) -> Self {
        Self { written: siblings.filter_map(written_id).collect(), next: first }
    }

    fn take(&mut self, attributes: &[Attribute]) -> i128 {
        written_id(attributes).unwrap_or_else(|| {
            while self.written.contains(&self.next) {
                self.next += 1;
            }
            self.next += 1;
            self.next - 1
        })
    }
}
