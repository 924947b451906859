//! What a step's Rust file holds, as far as that can be told without compiling it.

use std::collections::BTreeMap;
use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};
use syn::{ImplItem, Item, ItemImpl};

use super::nesting;
use crate::front::imports;

/// The hooks and the imports in a step's file. Offsets are bytes of its text.
#[derive(Default)]
pub(crate) struct StepSource {
    /// The methods of `impl Migration`, each with its number of parameters.
    pub(crate) methods: BTreeMap<String, usize>,
    /// Where that block's closing brace is.
    pub(crate) impl_end: Option<usize>,
    /// Where the last `use` ends.
    pub(crate) uses_end: Option<usize>,
    /// The names that the `use` declarations bring in.
    pub(crate) imported: Vec<String>,
}

impl StepSource {
    /// Reads a step's file. Returns `None` where only rustc can tell: after a syntax error, or where
    /// a macro or another module may hold the hooks.
    pub(crate) fn read(text: &str) -> Option<Self> {
        nesting::with_room(text, |tokens| Self::of(syn::parse2(tokens).ok()?))
    }

    fn of(file: syn::File) -> Option<Self> {
        let (mut source, mut may_hide_hooks) = (Self::default(), false);
        for item in file.items {
            match item {
                Item::Impl(block) if is_migration(&block) => {
                    source.impl_end = Some(block.brace_token.span.close().byte_range().start);
                    for item in block.items {
                        let ImplItem::Fn(syn::ImplItemFn { sig, .. }) = item else { return None };
                        source.methods.insert(sig.ident.to_string(), sig.inputs.len());
                    }
                }
                Item::Use(item) => {
                    source.uses_end = Some(item.semi_token.span.byte_range().end);
                    let imports = imports::flatten(&item.tree, Vec::new()).into_iter();
                    source.imported.extend(imports.filter_map(|import| import.name));
                }
                Item::Macro(_) | Item::Mod(_) => may_hide_hooks = true,
                _ => {}
            }
        }
        (source.impl_end.is_some() || !may_hide_hooks).then_some(source)
    }
}

fn is_migration(block: &ItemImpl) -> bool {
    let name = block.trait_.as_ref().and_then(|(path, _)| path.segments.last());
    name.is_some_and(|name| name.ident == "Migration")
}

const PLACEHOLDERS: [&str; 3] = ["compile_error", "todo", "unimplemented"];

/// Finds the bytes of each call of one of [`PLACEHOLDERS`].
pub(crate) fn placeholders(text: &str) -> Vec<Range<usize>> {
    let (mut waiting, mut found) = (Vec::from_iter(text.parse::<TokenStream>()), Vec::new());
    while let Some(stream) = waiting.pop() {
        let tokens = Vec::from_iter(stream);
        for (index, token) in tokens.iter().enumerate() {
            match (token, &tokens[index + 1..]) {
                (TokenTree::Group(group), _) => waiting.push(group.stream()),
                (TokenTree::Ident(name), [TokenTree::Punct(bang), TokenTree::Group(words), ..])
                    if bang.as_char() == '!' && PLACEHOLDERS.iter().any(|each| name == each) =>
                {
                    found.push(name.span().byte_range().start..words.span().byte_range().end);
                }
                _ => {}
            }
        }
    }
    found.sort_by_key(|range| range.start);
    found
}

/// Counts the parameters of a method.
pub(crate) fn parameter_count(method: &str) -> Option<usize> {
    syn::parse_str::<syn::ImplItemFn>(method).ok().map(|method| method.sig.inputs.len())
}
