//! What `#[derive(Save)]` expands to, and what `build()` generates for it.
//!
//! ```text
//! const _: () = {
//!     type __This = Player; type __Field0 = …;    the game's names, where its imports hold
//!     const _: () = { impl Value …; impl Stored … };   ours, which its types cannot shadow
//! };
//! mod game_history { include!(…); }               only beside a root that `build()` found
//! ```

mod body;
mod field;
mod generated;
mod history;
mod outer;
mod root;
mod stored;
mod target;

use std::cell::RefCell;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

pub(crate) use self::generated::stored_impls;
pub(crate) use self::history::{root_file, root_views};
use self::outer::Outer;
use super::codec;
use crate::diagnostic::{self, Diagnostic, FileId, Span};
use crate::front::rust::item::Item;
use crate::front::rust::{Reader, standalone};

/// Looks up an environment variable of the running rustc.
type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Prints the whole derive. It is public for `savewright-macros` alone.
#[doc(hidden)]
pub fn expand_derive(input: TokenStream, environment: Environment<'_>) -> TokenStream {
    let input = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    // A macro has no text to point into, so its spans count tokens.
    let tokens = RefCell::new(Vec::new());
    let locate = |token| {
        let mut tokens = tokens.borrow_mut();
        tokens.push(token);
        Span::new(FileId(0), tokens.len() - 1..tokens.len() - 1)
    };
    let mut diagnostics = Vec::new();
    let reader = &mut Reader { locate: &locate, diagnostics: &mut diagnostics };
    let item = Item::read(&input, reader);
    standalone::check(&item, reader);
    let tokens = tokens.borrow();
    let mut outer = Outer::new(&input, &item, &tokens);
    if !diagnostics.is_empty() {
        let errors = diagnostics.into_iter().map(|each| compile_error(each, &tokens));
        let stand_in = (!item.is_generic() && item.remote.is_none())
            .then(|| scoped(outer, stored::stand_in()));
        return quote!(#(#errors)* #stand_in);
    }
    let impls = body::impls(&item, &mut outer);
    let (module, root) = root::items(&item, &mut outer, environment);
    let impls = scoped(outer, quote!(#impls #root));
    quote!(#module #impls)
}

/// Puts the impls where no name of the game's can shadow ours.
fn scoped(outer: Outer<'_>, impls: TokenStream) -> TokenStream {
    let (names, imports) = (outer.items, codec::imports());
    quote! {
        const _: () = {
            #names
            #[allow(unused_imports, unused_variables, unreachable_patterns, unreachable_code)]
            const _: () = {
                #imports
                use ::core::option::Option::{self, None, Some};
                use ::core::result::Result::{self, Err, Ok};
                #impls
            };
        };
    }
}

/// rustc takes one span and one text from a macro, so the notes go into the text.
fn compile_error(diagnostic: Diagnostic, tokens: &[proc_macro2::Span]) -> TokenStream {
    let Diagnostic { code, span, .. } = diagnostic;
    let ends = [span.start, span.end].map(|at| Ident::new("here", tokens[at]));
    let text = diagnostic::printable(&format!("[{code}] {}", diagnostic.full_text()));
    syn::Error::new_spanned(quote!(#(#ends)*), text).into_compile_error()
}
