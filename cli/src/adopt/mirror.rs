//! Prints mirrors.

use syn::{Data, DeriveInput, Fields, Type};

use super::attributes::{Arguments, print};
use super::parameters;
use super::twins::Twins;

/// A mirror that has no name and no place yet.
pub struct Mirror {
    keyword: &'static str,
    generics: syn::Generics,
    arguments: Vec<String>,
    /// What follows its name and its parameters.
    body: String,
}

impl Mirror {
    /// Makes one that goes through the type's serde impl.
    pub fn through_serde() -> Self {
        let (generics, arguments) = (Default::default(), vec!["serde".into()]);
        Self { keyword: "struct", generics, arguments, body: ";".into() }
    }

    pub fn is_through_serde(&self) -> bool {
        self.arguments == ["serde"]
    }

    /// Copies a declaration. `spell` writes the type of a field.
    pub fn of(
        input: &DeriveInput,
        twins: &Twins<'_>,
        generics: &syn::Generics,
        spell: &mut dyn FnMut(&Type) -> Option<String>,
    ) -> Option<Self> {
        let mut attributes = twins.members.iter().map(|each| match &each.arguments[..] {
            [] => String::new(),
            all => format!("#[save({})]", all.join(", ")),
        });
        let mut fields = |all: &Fields, attributes: &mut dyn Iterator<Item = String>, indent| {
            let each = all.iter().zip(attributes).map(|(field, own)| {
                let ty = spell(&field.ty)?;
                Some(match &field.ident {
                    Some(name) if own.is_empty() => format!("{indent}    {name}: {ty},\n"),
                    Some(name) => format!("{indent}    {own}\n{indent}    {name}: {ty},\n"),
                    None => format!("{own} {ty}").trim_start().to_owned(),
                })
            });
            let each: Vec<_> = each.collect::<Option<_>>()?;
            Some(match all {
                Fields::Named(_) => format!(" {{\n{}{indent}}}", each.concat()),
                Fields::Unnamed(_) => format!("({})", each.join(", ")),
                Fields::Unit => String::new(),
            })
        };
        let bounds = generics.where_clause.as_ref();
        let bounds = bounds.map_or(String::new(), |own| format!(" {}", print(own)));
        let (keyword, body) = match &input.data {
            Data::Struct(own) => match (&own.fields, fields(&own.fields, &mut attributes, "")?) {
                (Fields::Named(_), body) => ("struct", bounds + &body),
                (_, body) => ("struct", format!("{body}{bounds};")),
            },
            Data::Enum(own) => {
                let mut body = bounds + " {\n";
                for syn::Variant { ident, fields: own, .. } in &own.variants {
                    let first = attributes.next()?;
                    let own = fields(own, &mut attributes, "    ")?;
                    body += &format!("    {first}\n    {ident}{own},\n");
                }
                ("enum", body + "}")
            }
            Data::Union(_) => return None,
        };
        Some(Self { keyword, generics: generics.clone(), arguments: twins.arguments.clone(), body })
    }

    /// Prints it as `ident`, for the type with the path `remote`, and with `name` in the schema.
    pub fn print(&self, ident: &str, remote: &str, name: &str, condition: Option<&str>) -> String {
        let Self { keyword, generics, arguments, body } = self;
        let given = print(generics.split_for_impl().1);
        let arguments = String::from_iter(arguments.iter().map(|each| format!(", {each}")));
        let own = format!("save(remote = {remote}{given}{arguments}, name = {name:?})");
        let cfg = condition.map_or(String::new(), |own| format!("#[cfg({own})]\n"));
        let generics = print(generics);
        format!("{cfg}#[derive(savewright::Save)]\n#[{own}]\n{keyword} {ident}{generics}{body}")
    }
}

/// Writes the conversion to a `remote` definition of serde's that has getters. serde has asked for
/// the one back already.
pub fn from_getters(input: &DeriveInput, remote: &str) -> Option<String> {
    let Data::Struct(own) = &input.data else { return None };
    let each = own.fields.iter().zip(own.fields.members()).map(|(field, member)| {
        let (serde, member) = (Arguments::of(&field.attrs, "serde"), print(member));
        let value = match serde.text("getter") {
            Some(getter) => format!("{getter}(value).to_owned()"),
            None if serde.has("skip") => "Default::default()".into(),
            None => format!("value.{member}.to_owned()"),
        };
        format!("            {member}: {value},\n")
    });
    let (name, fields) = (&input.ident, String::from_iter(each));
    parameters(&input.generics).is_empty().then(|| {
        format!(
            "impl From<&{remote}> for {name} {{\n    fn from(value: &{remote}) -> Self {{\n        \
             Self {{\n{fields}        }}\n    }}\n}}"
        )
    })
}
