//! Works out the numbers in types and flags. A wrong guess does no harm: the shapes then differ, and
//! the build fails.

use std::rc::Rc;

use syn::{Expr, GenericArgument};

use super::Scan;
use super::modules::{Meaning, Site};
use super::names::segments;
use super::resolve::{Names, Resolver};
use crate::diagnostic::Span;

/// What strum, enum-map and their like call the number of an enum's variants.
const COUNTS: [&str; 5] = ["COUNT", "LENGTH", "VARIANT_COUNT", "CARDINALITY", "LEN"];

/// Returns the value of plain arithmetic on numbers and constants, as the item at `site` would see
/// it.
pub(super) fn value(scan: &mut Scan<'_>, site: Site, expr: &Expr, span: Span) -> Option<i128> {
    Resolver::run(scan, Rc::new(Names::at(site)), |resolver| resolver.evaluate(expr, span))
}

/// Lists the discriminants of the enum at `site`, if serde_repr reads it.
pub(super) fn written_by_serde(scan: &mut Scan<'_>, site: Site) -> Option<Vec<i128>> {
    let is_numbered =
        scan.modules.text(site.span.file).get(site.span.range())?.contains("Deserialize_repr");
    let own = is_numbered.then(|| scan.modules.parse(site.span))?.ok()?;
    Some(Resolver::run(scan, Rc::new(Names::at(site)), |each| each.discriminants(&own, site.span)))
}

impl Resolver<'_, '_> {
    /// Only a name is charged for, so an enum may have any number of written discriminants.
    pub fn evaluate(&mut self, expr: &Expr, span: Span) -> Option<i128> {
        arithmetic(expr, &mut |leaf| match leaf {
            Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) => {
                self.evaluate(expr, span)?.checked_neg()
            }
            Expr::Path(path) => self.named_number(&path.path, span),
            Expr::Block(own) => match &own.block.stmts[..] {
                [syn::Stmt::Expr(inner, None)] => self.evaluate(inner, span),
                _ => None,
            },
            Expr::MethodCall(call) if call.method == "len" => self.len_of(&call.receiver, span),
            _ => None,
        })
    }

    /// Works out the argument of a `const` parameter. A lone name looks like a type.
    pub fn evaluate_argument(&mut self, argument: &GenericArgument, span: Span) -> Option<i128> {
        match argument {
            GenericArgument::Const(expr) => self.evaluate(expr, span),
            GenericArgument::Type(syn::Type::Path(path)) => self.named_number(&path.path, span),
            _ => None,
        }
    }

    fn named_number(&mut self, path: &syn::Path, span: Span) -> Option<i128> {
        self.spend(span)?;
        if let Some(given) = self.parameter(path) {
            return self.where_given(&given).evaluate_argument(&given.argument, span);
        }
        if let Some((constant, names)) = self.constant(path) {
            return self.inside(names, span).evaluate(&constant.expr, span);
        }
        let (owner, name) = (self.owner(path)?, &path.segments.last()?.ident);
        let own = self.scan.modules.parse::<syn::ItemEnum>(owner.span).ok()?;
        self.scan.has_counted = true;
        match own.variants.iter().position(|variant| variant.ident == *name) {
            Some(at) => {
                self.inside(Names::at(owner), span).discriminants(&own, span).get(at).copied()
            }
            None => COUNTS.iter().any(|each| name == each).then_some(own.variants.len() as i128),
        }
    }

    /// Lists an enum's discriminants, as far as they can be worked out.
    fn discriminants(&mut self, own: &syn::ItemEnum, span: Span) -> Vec<i128> {
        let mut next = 0;
        let each = own.variants.iter().map_while(|variant| {
            let written = variant.discriminant.as_ref().map(|(_, expr)| self.evaluate(expr, span));
            next = written.unwrap_or(Some(next))?.checked_add(1)?;
            Some(next - 1)
        });
        each.collect()
    }

    /// Works out the length of a constant array or slice.
    fn len_of(&mut self, array: &Expr, span: Span) -> Option<i128> {
        self.spend(span)?;
        let Expr::Path(path) = array else { return None };
        let (constant, names) = self.constant(&path.path)?;
        self.scan.has_counted = true;
        match (*constant.ty, *constant.expr) {
            (syn::Type::Array(ty), _) => self.inside(names, span).evaluate(&ty.len, span),
            (_, Expr::Reference(slice)) => match *slice.expr {
                Expr::Array(items) => Some(items.elems.len() as i128),
                _ => None,
            },
            _ => None,
        }
    }

    /// Finds a free constant, or one of a type.
    fn constant(&mut self, path: &syn::Path) -> Option<(syn::ItemConst, Names)> {
        let names = match self.meanings(path)[..] {
            [Meaning::Constant(site)] => Names::at(site),
            _ => {
                let (owner, name) = (self.owner(path)?, segments(path).pop()?);
                let [site] = self.scan.modules.associated(owner, &name)[..] else { return None };
                Names { owner, ..Names::at(site) }
            }
        };
        Some((self.scan.modules.parse(names.site.span).ok()?, names))
    }

    /// Finds the type before the last `::` of a path.
    fn owner(&mut self, path: &syn::Path) -> Option<Site> {
        let path = segments(path);
        match path.split_last()?.1 {
            [own] if own == "Self" => Some(self.names.owner),
            outer => match self.scan.modules.resolve_type(self.names.site.module, outer)[..] {
                [Meaning::Derived(site) | Meaning::Plain(site), ..] => Some(site),
                _ => None,
            },
        }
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
