//! Rust types with `#[derive(Save)]`.
//!
//! [`item`] reads one type, for the macro and for the scan alike. The macro checks it
//! [`standalone`], with the types that it names unknown. The [`scan`] finds those in the sources, as text.

mod arguments;
mod conditional;
pub(crate) mod digest;
pub(super) mod fixes;
pub(crate) mod item;
pub(crate) mod manifest;
mod members;
pub(crate) mod parameters;
pub(crate) mod scan;
mod serde;
pub(crate) mod standalone;
mod types;

use quote::ToTokens;

use crate::ast::Spanned;
use crate::diagnostic::{Code, Diagnostic, Help, Span};

/// Says where a token stands.
pub(crate) type Locate<'a> = &'a dyn Fn(proc_macro2::Span) -> Span;

/// Holds where the tokens come from, and where their errors go.
pub(crate) struct Reader<'a> {
    pub locate: Locate<'a>,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    fn span(&self, tokens: impl ToTokens) -> Span {
        span_of(self.locate, tokens)
    }

    fn spanned<T>(&self, value: T, tokens: impl ToTokens) -> Spanned<T> {
        Spanned { value, span: self.span(tokens) }
    }

    fn refuse(
        &mut self,
        code: Code,
        span: Span,
        message: impl Into<String>,
        help: impl Into<Help>,
    ) {
        self.diagnostics.push(Diagnostic::error(code, span, message).help(help));
    }
}

fn span_of(locate: Locate<'_>, tokens: impl ToTokens) -> Span {
    let mut spans = tokens.into_token_stream().into_iter().map(|token| token.span());
    let first = spans.next().unwrap_or_else(proc_macro2::Span::call_site);
    locate(first).to(locate(spans.last().unwrap_or(first)))
}
