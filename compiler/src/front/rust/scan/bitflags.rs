//! The text inside `bitflags! { … }`.

use std::collections::BTreeMap;

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{DeriveInput, Expr, Token};

use super::modules::{Modules, Site};
use super::numbers::{self, arithmetic};
use super::{Scan, locator, tokens};
use crate::ast::MemberDecl;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::front::rust::Reader;
use crate::front::rust::members::refuse_cfg;

/// Parses a derived type. `struct Name: u8 { … }` gives the struct that the macro makes of it. Its
/// constants are parsed later and one by one, so that a long combination cannot hide the type.
pub(super) fn parse_item(modules: &Modules<'_>, span: Span) -> Result<DeriveInput, String> {
    match modules.items(span).first() {
        Some(item) if [item.word(0), item.word(2)] == ["struct", ":"] => {
            let head = &modules.text(span.file)[span.start..item.tokens[2].start];
            tokens::parse(&format!("{head}(<Flags as Public>::Internal);"))
        }
        _ => modules.parse(span),
    }
}

struct Constant {
    attributes: Vec<syn::Attribute>,
    name: Ident,
    value: Expr,
}

impl Parse for Constant {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let attributes = syn::Attribute::parse_outer(input)?;
        input.parse::<Token![const]>()?;
        let (name, _, value, _): (_, Token![=], _, Token![;]) =
            (input.parse()?, input.parse()?, input.parse()?, input.parse()?);
        Ok(Self { attributes, name, value })
    }
}

/// Returns the flags that the module lists for this type: each constant that is the first to name
/// exactly one bit.
pub(super) fn flags(
    scan: &mut Scan<'_>,
    site: Site,
    name: &Ident,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<MemberDecl>> {
    let constants = Vec::from_iter(constants(&scan.modules, site, name)?.into_iter().flatten());
    let values = values(scan, site, &constants);
    let (mut flags, mut seen) = (Vec::new(), 0);
    for (Constant { attributes, name, value }, span) in &constants {
        let reader = &mut Reader { locate: &locator(*span), diagnostics };
        let Some(&bit) = values.get(name) else {
            // A constant that only passes on another's fault is not a second mistake.
            if reader.diagnostics.is_empty() {
                let message = format!("Savewright cannot work out the bits of `{name}`");
                let help = "write a number, a `const`, a shift like `1 << 3`, or other flags joined by `|`";
                reader.refuse(Code::InvalidType, reader.span(value), message, help);
            }
            continue;
        };
        if bit.count_ones() == 1 && bit & seen == 0 {
            seen |= bit;
            refuse_cfg(attributes, "flag", reader);
            let id = Some(reader.spanned(bit.trailing_zeros().into(), name));
            let (name, span) = (reader.spanned(name.unraw().to_string(), name), reader.span(name));
            flags.push(MemberDecl::new(id, name, span));
        }
    }
    Some(flags)
}

/// Names the first constant that is more than the flags before it, and not itself one. bitflags
/// prints such a name in place of its bits.
pub(super) fn combined(scan: &mut Scan<'_>, site: Site, name: &Ident) -> Option<String> {
    let all = constants(&scan.modules, site, name)?;
    let has_unnamed = all.iter().any(Option::is_none);
    let all = Vec::from_iter(all.into_iter().flatten());
    let (values, mut seen) = (values(scan, site, &all), 0);
    for (Constant { name, .. }, _) in &all {
        let bits = values.get(name).copied().unwrap_or(0);
        if bits.count_ones() > 1 && bits & !seen != 0 {
            return Some(name.to_string());
        }
        seen |= bits;
    }
    has_unnamed.then(|| "_".into())
}

/// Lists the constants of a type. One that cannot be parsed, as `const _` cannot, is `None`.
fn constants(
    modules: &Modules<'_>,
    site: Site,
    name: &Ident,
) -> Option<Vec<Option<(Constant, Span)>>> {
    let mut items =
        modules.all[site.module].bitflags.iter().flat_map(|block| modules.items(*block));
    let body = items.find(|item| name == item.word(1))?.body()?;
    let each = modules.items(body).into_iter();
    Some(each.map(|item| Some((modules.parse(item.span).ok()?, item.span))).collect())
}

/// Lists the bits of each constant that can be worked out. One may name a later one.
fn values(scan: &mut Scan<'_>, site: Site, all: &[(Constant, Span)]) -> BTreeMap<Ident, i128> {
    let mut known = BTreeMap::new();
    loop {
        let before = known.len();
        for (Constant { name, value, .. }, span) in all {
            let outside = &mut |path: &Expr| numbers::value(scan, site, path, *span);
            if !known.contains_key(name)
                && let Some(bits) = number(value, &known, outside)
            {
                known.insert(name.clone(), bits);
            }
        }
        if known.len() == before {
            return known;
        }
    }
}

/// Works out a constant's bits. `outside` gives the value of a `const` that is no flag.
fn number(
    expr: &Expr,
    known: &BTreeMap<Ident, i128>,
    outside: &mut dyn FnMut(&Expr) -> Option<i128>,
) -> Option<i128> {
    arithmetic(expr, &mut |leaf| match leaf {
        Expr::Unary(syn::ExprUnary { op: syn::UnOp::Not(_), expr, .. }) => {
            Some(!number(expr, known, outside)?)
        }
        Expr::Path(path) => {
            let is_max = path.path.segments.iter().skip(1).any(|each| each.ident == "MAX");
            outside(leaf).or(is_max.then_some(!0))
        }
        Expr::MethodCall(call) if call.method == "bits" => set(&call.receiver, known),
        _ => None,
    })
}

/// Returns the bits of a value of the type itself, like `Self::WET.union(Self::LIT)`.
fn set(expr: &Expr, known: &BTreeMap<Ident, i128>) -> Option<i128> {
    match expr {
        Expr::Path(flag) => known.get(&flag.path.segments.last()?.ident).copied(),
        Expr::MethodCall(call) => {
            let (left, right) = (set(&call.receiver, known)?, set(call.args.first()?, known)?);
            match call.method.to_string().as_str() {
                "union" => Some(left | right),
                "intersection" => Some(left & right),
                "difference" => Some(left & !right),
                _ => None,
            }
        }
        _ => None,
    }
}
