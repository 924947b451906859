//! A step's file as pieces of code, so that a hook can be compared with another or copied.

use std::collections::BTreeSet;
use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};
use savewright_model::{Fingerprint, StepId};
use syn::spanned::Spanned;
use syn::{ImplItem, Item};

use super::{RootStatus, nesting};
use crate::front::imports::{self, Import};
use crate::project::Project;

/// Starts the comment that says where a copied hook comes from.
const COPIED: &str = "/// Copied from the step ";

/// Starts that comment in another language, where a person makes the copy.
pub(crate) const MARK: &str = "// Copied from the step ";

/// What a [`Piece`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A method of `impl Migration`.
    Hook,
    /// Another method of the type that has the hooks.
    Method,
    /// A field of that type.
    Field,
    /// That type.
    State,
    /// Any other item.
    Helper,
}

/// A named part of the file, with the comments before it.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub(crate) role: Role,
    pub(crate) name: String,
    pub(crate) range: Range<usize>,
    /// Where a method's name starts, and where its body does.
    pub(crate) marks: [usize; 2],
}

/// A step's file. Offsets are bytes of its text.
pub(crate) struct HookCode<'a> {
    pub(crate) step: StepId,
    pub(crate) text: &'a str,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) imports: Vec<Import>,
    /// Each token but the doc comments.
    tokens: Vec<Range<usize>>,
}

impl<'a> HookCode<'a> {
    /// Reads the file of one of a root's steps.
    pub(crate) fn of(project: &'a Project, status: &RootStatus, step: StepId) -> Option<Self> {
        let file = project.step_files.get(status.step_files.get(&step)?)?;
        Self::read(project.sources[*file].text(), step)
    }

    /// Reads the text of a step's file, if it is Rust.
    pub(crate) fn read(text: &'a str, step: StepId) -> Option<Self> {
        nesting::with_room(text, |tokens| Self::parse(text, tokens, step))
    }

    fn parse(text: &'a str, tokens: TokenStream, step: StepId) -> Option<Self> {
        let mut code =
            Self { step, text, pieces: Vec::new(), imports: Vec::new(), tokens: Vec::new() };
        code.add_tokens(tokens.clone());
        let state = step.hooks_type();
        for item in syn::parse2::<syn::File>(tokens).ok()?.items {
            let name = match &item {
                Item::Use(item) => {
                    code.imports.extend(imports::flatten(&item.tree, Vec::new()));
                    continue;
                }
                Item::Struct(item) if item.ident == state => {
                    for field in item.fields.iter().filter(|field| field.ident.is_some()) {
                        code.add(Role::Field, &field.ident.as_ref()?.to_string(), field);
                    }
                    code.add(Role::State, &state, item);
                    continue;
                }
                Item::Impl(block) => {
                    let ty = &text[block.self_ty.span().byte_range()];
                    let role = match &block.trait_ {
                        _ if ty != state => None,
                        Some((path, _)) if path.segments.last()?.ident == "Migration" => {
                            Some(Role::Hook)
                        }
                        Some(_) => None,
                        None => Some(Role::Method),
                    };
                    if let Some(role) = role {
                        block.items.iter().for_each(|item| code.add_method(role, item));
                        continue;
                    }
                    ty.split('<').next()?.to_owned()
                }
                Item::Fn(item) => item.sig.ident.to_string(),
                Item::Const(syn::ItemConst { ident, .. })
                | Item::Static(syn::ItemStatic { ident, .. })
                | Item::Struct(syn::ItemStruct { ident, .. })
                | Item::Enum(syn::ItemEnum { ident, .. })
                | Item::Type(syn::ItemType { ident, .. })
                | Item::Trait(syn::ItemTrait { ident, .. })
                | Item::Mod(syn::ItemMod { ident, .. })
                | Item::Macro(syn::ItemMacro { ident: Some(ident), .. }) => ident.to_string(),
                _ => continue,
            };
            code.add(Role::Helper, &name, &item);
        }
        Some(code)
    }

    fn add_tokens(&mut self, stream: TokenStream) {
        for token in stream {
            let range = token.span().byte_range();
            match token {
                _ if ["//", "/*"].iter().any(|mark| self.text[range.start..].starts_with(mark)) => {
                }
                TokenTree::Group(group) => {
                    self.tokens.push(group.span_open().byte_range());
                    self.add_tokens(group.stream());
                    self.tokens.push(group.span_close().byte_range());
                }
                _ => self.tokens.push(range),
            }
        }
    }

    fn add(&mut self, role: Role, name: &str, item: &impl Spanned) {
        let Range { mut start, end } = item.span().byte_range();
        while let Some((above, line)) = self.text[..start].trim_end().rsplit_once('\n')
            && line.trim_start().starts_with("// ")
        {
            start = above.len() + 1 + line.find('/').unwrap_or_default();
        }
        self.pieces.push(Piece { role, name: name.into(), range: start..end, marks: [start; 2] });
    }

    fn add_method(&mut self, role: Role, item: &ImplItem) {
        let (name, body) = match item {
            ImplItem::Fn(method) => (&method.sig.ident, method.block.span()),
            ImplItem::Const(constant) => (&constant.ident, constant.expr.span()),
            _ => return,
        };
        self.add(role, &name.to_string(), item);
        let marks = [name.span(), body].map(|span| span.byte_range().start);
        self.pieces.last_mut().into_iter().for_each(|piece| piece.marks = marks);
    }

    /// Finds a piece.
    pub(crate) fn find(&self, role: Role, name: &str) -> Option<&Piece> {
        self.pieces.iter().find(|piece| piece.role == role && piece.name == name)
    }

    /// Lists the tokens in a range, each with its offset.
    pub(crate) fn words(&self, range: &Range<usize>) -> Vec<(usize, &'a str)> {
        let inside = self.tokens.iter().filter(|token| range.contains(&token.start));
        inside.map(|token| (token.start, &self.text[token.clone()])).collect()
    }

    /// Lists a hook, and then the other pieces that it needs.
    pub(crate) fn needed_by<'s>(&'s self, hook: &'s Piece) -> Vec<&'s Piece> {
        let mut needed = vec![hook];
        for next in 0.. {
            let Some(piece) = needed.get(next) else { break };
            let words = self.words(&piece.range);
            let is_named = |piece: &&Piece| match piece.role {
                Role::Hook | Role::State => false,
                Role::Field => {
                    words.windows(3).any(|own| [own[0].1, own[2].1] == ["self", &piece.name])
                }
                _ => {
                    words.iter().any(|(_, word)| *word == piece.name)
                        && piece.name != self.step.hooks_type()
                }
            };
            let is_new = |piece: &&Piece| needed.iter().all(|own| own.range != piece.range);
            let new = Vec::from_iter(self.pieces.iter().filter(is_named).filter(is_new));
            needed.extend(new);
        }
        needed
    }

    /// Lists the tokens of a hook's body and of what it needs, without what rustfmt may change.
    pub(crate) fn code_of(&self, hook: &Piece) -> Vec<(usize, &'a str)> {
        let needed = self.needed_by(hook).into_iter().skip(1).map(|piece| piece.range.clone());
        let ranges = std::iter::once(hook.marks[1]..hook.range.end).chain(needed);
        ranges.flat_map(|range| self.words(&range)).filter(|(_, word)| *word != ",").collect()
    }

    /// Hashes a hook's code.
    pub(crate) fn digest(&self, hook: &Piece) -> Fingerprint {
        let words = Vec::from_iter(self.code_of(hook).into_iter().map(|(_, word)| word));
        Fingerprint::of_descriptor(words.join(" ").into(), &[], None)
    }

    /// Lists the steps that a piece says it was copied from, each with the digest of a draft's hook.
    fn sources(&self, piece: &Piece) -> impl Iterator<Item = (&'a str, Option<&'a str>)> + use<'a> {
        sources_in(&self.text[piece.range.clone()])
    }

    /// Names the steps for which a hook's code was first written.
    pub(crate) fn origins(&self, hook: &Piece) -> BTreeSet<String> {
        let copied = self.needed_by(hook).into_iter().flat_map(|piece| self.sources(piece));
        let own = self.sources(hook).next().is_none().then(|| self.step.to_string());
        copied.map(|(step, _)| step.to_owned()).chain(own).collect()
    }

    /// Says whether a hook, or a method that is named after it, is a copy from `step`, or from all
    /// the steps of these [`copied_from`] lines.
    pub(crate) fn has_copy_of(&self, hook: &str, step: StepId, sources: &str) -> bool {
        let method = format!("{hook}_of_");
        let own =
            self.pieces.iter().filter(|own| own.name == hook || own.name.starts_with(&method));
        let steps = BTreeSet::from_iter(own.flat_map(|own| self.sources(own)).map(|own| own.0));
        steps.contains(step.to_string().as_str())
            || sources_in(sources).all(|(step, _)| steps.contains(step))
    }

    /// Names the hooks and methods that are copies of a draft's hook as it no longer is.
    pub(crate) fn stale_copies(&self, draft: &HookCode<'_>) -> impl Iterator<Item = &str> {
        let hooks = draft.pieces.iter().filter(|piece| piece.role == Role::Hook);
        let digests = Vec::from_iter(hooks.map(|hook| draft.digest(hook).to_string()));
        let step = draft.step.to_string();
        let is_stale = move |hook: &&Piece| {
            let mut sources = self.sources(hook).filter(|(from, _)| *from == step);
            sources.any(|(_, at)| at.is_some_and(|at| digests.iter().all(|own| own != at)))
        };
        self.pieces.iter().filter(is_stale).map(|hook| hook.name.as_str())
    }
}

/// Reads the [`copied_from`] lines of a text.
pub(crate) fn sources_in(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let rests = text.lines().filter_map(|line| line.trim().strip_prefix(COPIED)?.strip_suffix('.'));
    rests.map(|rest| rest.split_once(", at ").map_or((rest, None), |(step, at)| (step, Some(at))))
}

/// Says whether [`copied_from`] wrote this line.
pub(crate) fn is_copied_from(line: &str) -> bool {
    line.trim_start().starts_with(COPIED)
}

/// Writes the comment on a copy. A draft's hook may still change, so its digest goes along.
pub(crate) fn copied_from(step: &str, digest: Option<Fingerprint>) -> String {
    let at = digest.map_or(String::new(), |digest| format!(", at {digest}"));
    format!("    {COPIED}{step}{at}.\n")
}
