//! What the names in a field's type mean to the scan.

use std::collections::BTreeMap;

use syn::Expr;

use super::modules::{Meaning, Site};
use super::names::segments;
use super::{Scan, locator};
use crate::ast::{Number, Spanned, TypeExpr, TypeKind};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::front::rust::item::Field;
use crate::front::rust::types::{self, Scope};
use crate::front::rust::{digest, span_of};

/// How many names one field's type may come to, with its aliases and constants written out.
const MAX_NAMES: usize = 256;
/// How deep it may nest. Each level takes kilobytes of a build script's stack.
const MAX_LEVELS: usize = 48;

/// Resolves the names in a type that one item has written.
struct Resolver<'r, 'a> {
    scan: &'r mut Scan<'a>,
    site: Site,
    /// The types that `Self`, or an alias's parameters, stand for.
    parameters: BTreeMap<String, TypeKind>,
    /// Where the field names the alias or the constant that is being resolved, if any.
    shown: Option<Span>,
    names_left: &'r mut usize,
    level: usize,
}

/// Returns the type of a field, and its digest. `owner` is the schema's name for the item at `site`.
pub(super) fn field(scan: &mut Scan<'_>, site: Site, owner: &str, own: &Field) -> (TypeExpr, u64) {
    let parameters = [("Self".to_owned(), TypeKind::Named(owner.into()))].into();
    let names_left = &mut { MAX_NAMES };
    let scope = &mut Resolver { scan, site, parameters, shown: None, names_left, level: 0 };
    let ty = scope.lower(own.stored_type());
    let digest = digest::of_type(&ty);
    (types::with_lists(ty, own.lists, scope), digest)
}

/// Returns the value of plain arithmetic on numbers and constants, as the item at `site` would see
/// it.
pub(super) fn constant(scan: &mut Scan<'_>, site: Site, expr: &Expr, span: Span) -> Option<i128> {
    let (parameters, names_left) = (BTreeMap::new(), &mut { MAX_NAMES });
    Resolver { scan, site, parameters, shown: None, names_left, level: 0 }.evaluate(expr, span)
}

impl<'a> Resolver<'_, 'a> {
    fn fail(&mut self, diagnostic: Diagnostic) -> TypeKind {
        self.report(diagnostic);
        types::unknown()
    }

    fn inside(&mut self, site: Site, shown: Span) -> Resolver<'_, 'a> {
        let (parameters, shown, level) = (BTreeMap::new(), Some(shown), self.level);
        Resolver { scan: self.scan, site, parameters, shown, names_left: self.names_left, level }
    }

    fn spend(&mut self, count: usize, span: Span) -> Option<()> {
        if (1..=count).contains(self.names_left) {
            let message =
                "this type is too large with its aliases written out, or one of them is circular";
            self.refuse(Code::Limit, span, message, "give a part a struct of its own");
        }
        *self.names_left = self.names_left.saturating_sub(count);
        (*self.names_left > 0).then_some(())
    }

    fn meanings(&mut self, path: &syn::Path) -> Vec<Meaning> {
        self.scan.modules.resolve(self.site.module, &segments(path))
    }

    fn alias(&mut self, site: Site, arguments: &[&syn::Type], span: Span) -> TypeKind {
        let Ok(alias) = self.scan.modules.parse::<syn::ItemType>(site.span) else {
            self.computed(span);
            return types::unknown();
        };
        let given: Vec<_> = arguments.iter().map(|each| self.lower(each)).collect();
        let (mut inner, mut given) = (self.inside(site, span), given.into_iter());
        for parameter in alias.generics.type_params() {
            let default = || parameter.default.as_ref().map(|(_, ty)| inner.lower(ty));
            if let Some(ty) = given.next().or_else(default) {
                inner.parameters.insert(parameter.ident.to_string(), ty.value);
            }
        }
        let ty = inner.lower(&alias.ty).value;
        if *self.names_left == 0 { types::unknown() } else { ty }
    }

    fn foreign(&mut self, name: &str, arguments: &[&syn::Type], span: Span) -> TypeKind {
        if matches!(name, "Quat" | "DQuat") {
            self.scan.result.defaults.rotations.insert(span);
        }
        let known = types::standard(name, arguments, span, self)
            .or_else(|| types::foreign(name, arguments, span, self));
        known.unwrap_or_else(|| {
            let all = self.scan.modules.all.iter().flat_map(|module| &module.names);
            let derived = all.filter(|(_, own)| own.iter().any(|own| matches!(own.0, Meaning::Derived(_))));
            let message = format!("the scan finds no type `{name}` that derives `Save`");
            let fault = Diagnostic::error(Code::UnknownType, span, message)
                .did_you_mean(name, derived.map(|(name, _)| name.as_str()))
                .note(
                    "it reads this package and its path dependencies as text, so it sees no type \
                     that a macro, a registry or another package's schema files declare",
                )
                .help("declare the type in plain Rust, or store it as one that is, with `#[save(as = T)]`");
            self.fail(fault)
        })
    }

    fn evaluate(&mut self, expr: &Expr, span: Span) -> Option<i128> {
        self.spend(1, span)?;
        arithmetic(expr, &mut |leaf| {
            let Expr::Path(path) = leaf else { return None };
            let [Meaning::Constant(site)] = self.meanings(&path.path)[..] else { return None };
            let constant = self.scan.modules.parse::<syn::ItemConst>(site.span).ok()?;
            self.inside(site, span).evaluate(&constant.expr, span)
        })
    }
}

/// Works out integer arithmetic. `leaf` gives the value of each operand that is not a number.
pub(super) fn arithmetic(expr: &Expr, leaf: &mut dyn FnMut(&Expr) -> Option<i128>) -> Option<i128> {
    let both = match expr {
        Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(own), .. }) => return own.base10_parse().ok(),
        Expr::Paren(inner) => return arithmetic(&inner.expr, leaf),
        Expr::Cast(inner) => return arithmetic(&inner.expr, leaf),
        Expr::Binary(both) => both,
        _ => return leaf(expr),
    };
    let (left, right) = (arithmetic(&both.left, leaf)?, arithmetic(&both.right, leaf)?);
    match both.op {
        syn::BinOp::Add(_) => left.checked_add(right),
        syn::BinOp::Sub(_) => left.checked_sub(right),
        syn::BinOp::Mul(_) => left.checked_mul(right),
        syn::BinOp::Div(_) => left.checked_div(right),
        syn::BinOp::Rem(_) => left.checked_rem(right),
        syn::BinOp::Shl(_) => left.checked_shl(right.try_into().ok()?),
        syn::BinOp::Shr(_) => left.checked_shr(right.try_into().ok()?),
        syn::BinOp::BitOr(_) => Some(left | right),
        syn::BinOp::BitAnd(_) => Some(left & right),
        syn::BinOp::BitXor(_) => Some(left ^ right),
        _ => None,
    }
}

impl Scope for Resolver<'_, '_> {
    fn span(&self, tokens: impl quote::ToTokens) -> Span {
        self.shown.unwrap_or_else(|| span_of(&locator(self.site.span), tokens))
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        let alias = self.shown.map(|_| self.site.span);
        let diagnostic =
            alias.into_iter().fold(diagnostic, |all, at| all.related(at, "through this"));
        self.scan.result.diagnostics.push(diagnostic);
    }

    fn path(&mut self, path: &syn::Path, span: Span) -> TypeKind {
        let parameter = path.get_ident().and_then(|name| self.parameters.get(&name.to_string()));
        let mut parameter = parameter.map(|value| Spanned { value: value.clone(), span });
        let mut size = 1;
        parameter.iter_mut().for_each(|ty| types::walk(ty, &mut |_| size += 1));
        if self.spend(size, span).is_none() {
            return types::unknown();
        }
        if let Some(ty) = parameter {
            return ty.value;
        }
        let mut meanings = self.meanings(path);
        meanings.retain(|each| !matches!(each, Meaning::Module(_) | Meaning::Constant(_)));
        // A function or a macro can share a type's name, and its import looks foreign.
        if meanings.iter().any(|each| !matches!(each, Meaning::Foreign(_))) {
            meanings.retain(|each| !matches!(each, Meaning::Foreign(_)));
        }
        meanings.dedup();
        let name = path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        let arguments = types::arguments(path);
        match &meanings[..] {
            [] => self.foreign(&name, &arguments, span),
            [Meaning::Foreign(name), ..] => self.foreign(name, &arguments, span),
            [Meaning::Derived(site)] => TypeKind::Named(self.scan.reach(*site)),
            [Meaning::Generated(name)] => TypeKind::Named(name.clone()),
            [Meaning::Alias(site)] => self.alias(*site, &arguments, span),
            [Meaning::Plain(declaration)] => {
                let message = format!("`{name}` does not derive `Save`");
                let fault = Diagnostic::error(Code::UnknownType, span, message)
                    .related(self.scan.modules.head(declaration.span), "declared here")
                    .help("add `#[derive(Save)]` to it, or write `#[save(as = T)]` or `#[save(skip)]` on this field");
                self.fail(fault)
            }
            several => {
                let message = format!(
                    "`{name}` has more than one declaration, and the scan cannot tell which is built"
                );
                let help =
                    "declare a stored type once, for every `cfg`, and name it by its full path";
                let mut fault = Diagnostic::error(Code::NameDuplicate, span, message).help(help);
                for meaning in several {
                    if let Meaning::Derived(at) | Meaning::Alias(at) | Meaning::Plain(at) = meaning
                    {
                        fault = fault.related(self.scan.modules.head(at.span), "one of them");
                    }
                }
                self.fail(fault)
            }
        }
    }

    fn length(&mut self, expr: &Expr) -> Option<Number> {
        let span = self.span(expr);
        let value = self.evaluate(expr, span);
        if value.is_none() && *self.names_left > 0 {
            let help = "write a number, or a `const` that is plain arithmetic on numbers";
            self.refuse(Code::InvalidType, span, "the scan cannot work out this length", help);
        }
        Some(Spanned { value: value?, span })
    }

    fn lower(&mut self, ty: &syn::Type) -> TypeExpr {
        if self.level == MAX_LEVELS {
            let span = self.span(ty);
            self.spend(MAX_NAMES, span);
            return Spanned { value: types::unknown(), span };
        }
        self.level += 1;
        let lowered = types::lower_level(ty, self);
        self.level -= 1;
        lowered
    }

    fn computed(&mut self, span: Span) {
        let message = "the scan cannot resolve a macro or an associated type";
        self.refuse(Code::UnknownType, span, message, "write the type itself");
    }
}
