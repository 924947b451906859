//! Checks one derived type on its own, without knowing the types that it names.

use super::item::Item;
use super::types::{self, Scope, UNKNOWN};
use super::{Reader, arguments};
use crate::ast::{self, Declaration, Items, Number, Spanned, TypeKind};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::validate;

/// Reports what is wrong with the item, and gives its declaration.
pub(crate) fn check(item: &Item, reader: &mut Reader<'_>) -> Declaration {
    let is_readable = reader.diagnostics.is_empty();
    let mut scope = Standalone { item, reader };
    let declaration = item.declaration(&mut |field| {
        if field.is_serde {
            return Spanned {
                value: TypeKind::Named("json".into()),
                span: scope.span(field.stored_type()),
            };
        }
        let mut ty = types::unwrapped(scope.lower(field.stored_type()));
        types::walk(&mut ty, &mut |ty| refuse_option_of_unknown_option(ty, &mut scope));
        types::with_lists(ty, field.lists, &mut scope)
    });
    if !is_readable {
        return declaration;
    }
    let unknown = Spanned { value: UNKNOWN.to_owned(), span: item.name.span };
    let body = ast::Body::Struct(Vec::new());
    let (name, attributes) = (unknown.clone(), Vec::new());
    let stand_in = Declaration { name, version: None, attributes, body, ..declaration.clone() };
    let items = Items {
        declarations: vec![declaration.clone(), stand_in],
        unreadable_types: vec![unknown],
        ..Items::default()
    };
    validate::validate(&items, reader.diagnostics);
    if reader.diagnostics.is_empty() {
        for field in item.fields() {
            validate::untyped(&field.written.attributes, reader.diagnostics);
        }
    }
    declaration
}

/// Refuses an option of an option, about which the usual check keeps quiet if it holds an unknown
/// type.
fn refuse_option_of_unknown_option(ty: &mut ast::TypeExpr, scope: &mut Standalone<'_, '_>) {
    let TypeKind::Option(inner) = &mut ty.value else { return };
    if matches!(inner.value, TypeKind::Option(_)) {
        let help = "drop one `Option`, name the three cases in an enum, or write `#[save(serde)]`";
        scope.reader.refuse(Code::InvalidType, ty.span, "this is an option of an option", help);
        ty.value = types::unknown();
    }
}

struct Standalone<'a, 'r> {
    item: &'a Item,
    reader: &'a mut Reader<'r>,
}

impl Scope for Standalone<'_, '_> {
    fn span(&self, tokens: impl quote::ToTokens) -> Span {
        self.reader.span(tokens)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.reader.diagnostics.push(diagnostic);
    }

    fn path(&mut self, path: &syn::Path, span: Span) -> TypeKind {
        if path.is_ident("Self") || path.is_ident(&self.item.ident) {
            return TypeKind::Named(self.item.name.value.clone());
        }
        let name = path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        types::standard(&name, &types::arguments(path), span, self).unwrap_or_else(types::unknown)
    }

    fn length(&mut self, expr: &syn::Expr) -> Option<Number> {
        arguments::value(expr, self.reader.locate).ok()?.integer()
    }
}
