//! Expands the game's own `macro_rules!`, far enough to see the types that they make. A wrong
//! expansion gives a mirror that does not compile.

use std::collections::BTreeMap;
use std::rc::Rc;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;
use savewright_compiler::diagnostic::FileId;
use savewright_compiler::front::{Lookup, Site};
use syn::parse::{Parse, ParseStream, Parser};

use super::attributes::is;

/// Limits for one call in the sources: a macro that calls itself may never end.
const MAX_NESTING: usize = 128;
const MAX_TEXT: usize = 1 << 18;

/// The calls of macros in the game's modules.
#[derive(Default)]
pub struct Calls {
    /// For the text of each expansion, the call in the sources that led to it.
    pub expanded: BTreeMap<FileId, Site>,
    /// The calls of other crates' macros, with their names.
    pub others: Vec<(String, Site)>,
}

/// Adds what each call makes to its module.
pub fn expand_all(lookup: &mut Lookup<'_>) -> Calls {
    let (mut rules, mut waiting) = (Vec::new(), Vec::new());
    for site in (0..lookup.module_count()).flat_map(|module| lookup.macros(module)) {
        match lookup.parse::<syn::ItemMacro>(site) {
            Ok(syn::ItemMacro { ident: Some(name), mac, .. }) => {
                rules.push((name, site, mac.tokens));
            }
            _ => waiting.push((site, site, 0)),
        }
    }
    let (mut calls, mut text_len) = (Calls::default(), 0);
    while let Some((site, origin, depth)) = waiting.pop() {
        text_len = if depth == 0 { 0 } else { text_len };
        if depth > MAX_NESTING || text_len > MAX_TEXT {
            continue;
        }
        let Ok(call) = lookup.parse::<syn::ItemMacro>(site) else { continue };
        let Some(name) = call.mac.path.segments.last().map(|last| &last.ident) else { continue };
        let nearness = |at: &Site| {
            let is_above = at.span.file == origin.span.file && at.span < origin.span;
            (is_above, lookup.package(at.module) == lookup.package(site.module))
        };
        let mut named = rules.iter().filter(|each| each.0 == *name);
        let Some((_, at, rules)) = named.clone().max_by_key(|each| nearness(&each.1)) else {
            calls.others.push((name.to_string(), site));
            continue;
        };
        // Of several in one file the last one holds. Between files, this would be a guess.
        let (is_above, _) = nearness(at);
        let text = rules.to_string();
        if !is_above
            && named.any(|own| nearness(&own.1) == nearness(at) && own.2.to_string() != text)
        {
            continue;
        }
        let Some(made) = expand(rules, call.mac.tokens) else { continue };
        // No mirror can stand in a module that a macro makes, so it becomes an item that nothing reads.
        let hide = |own: TokenTree| match own {
            TokenTree::Ident(word) if word == "mod" => quote!(trait),
            other => other.into(),
        };
        let text = TokenStream::from_iter(made.into_iter().map(hide)).to_string();
        text_len += text.len();
        let known = lookup.macros(site.module).len();
        calls.expanded.insert(lookup.add_expansion(site.module, &text), origin);
        waiting.extend(
            lookup.macros(site.module)[known..].iter().map(|inner| (*inner, origin, depth + 1)),
        );
    }
    calls
}

/// A part of either side of a rule.
enum Part {
    Token(TokenTree),
    Group(Delimiter, Vec<Part>),
    /// A name, and on the left side its kind.
    Variable(String, String),
    /// What repeats, its separator, and whether it stands once at most.
    Repeat(Vec<Part>, Vec<TokenTree>, bool),
}

#[derive(Clone)]
enum Bound {
    One(TokenStream),
    Many(Rc<[Bound]>),
}

type Bindings = BTreeMap<String, Bound>;

fn expand(rules: &TokenStream, input: TokenStream) -> Option<TokenStream> {
    let sides = rules.clone().into_iter().filter_map(|token| match token {
        TokenTree::Group(side) => Some(side.stream()),
        _ => None,
    });
    let input = Vec::from_iter(input);
    Vec::from_iter(sides).chunks_exact(2).find_map(|rule| {
        let mut bound = Bindings::new();
        let rest = take(&parts(rule[0].clone(), true), &input, &mut bound)?;
        rest.is_empty().then(|| fill(&parts(rule[1].clone(), false), &bound))
    })
}

fn parts(side: TokenStream, is_left: bool) -> Vec<Part> {
    let (mut tokens, mut all) = (side.into_iter().peekable(), Vec::new());
    while let Some(token) = tokens.next() {
        let after = if is(&token, '$') { tokens.next() } else { None };
        all.push(match (token, after) {
            (_, Some(TokenTree::Group(inner))) => {
                let is_separator = |own: &TokenTree| !"*+?".chars().any(|mark| is(own, mark));
                let separator = std::iter::from_fn(|| tokens.next_if(is_separator)).collect();
                let is_once = tokens.next().is_some_and(|end| is(&end, '?'));
                Part::Repeat(parts(inner.stream(), is_left), separator, is_once)
            }
            (_, Some(TokenTree::Ident(name))) if name == "crate" => Part::Token(name.into()),
            (_, Some(name)) => {
                let kind = if is_left { tokens.nth(1) } else { None };
                Part::Variable(name.to_string(), kind.map_or(String::new(), |own| own.to_string()))
            }
            (TokenTree::Group(own), _) => {
                Part::Group(own.delimiter(), parts(own.stream(), is_left))
            }
            (token, _) => Part::Token(token),
        });
    }
    all
}

/// Matches the start of the input, and returns the rest.
fn take<'t>(
    parts: &[Part],
    mut input: &'t [TokenTree],
    bound: &mut Bindings,
) -> Option<&'t [TokenTree]> {
    for part in parts {
        input = match (part, input) {
            (Part::Token(own), _) => skip(std::slice::from_ref(own), input)?,
            (Part::Group(delimiter, inner), [TokenTree::Group(group), rest @ ..]) => {
                let is_whole = take(inner, &Vec::from_iter(group.stream()), bound)?.is_empty();
                (is_whole && group.delimiter() == *delimiter).then_some(rest)?
            }
            (Part::Group(..), _) => return None,
            (Part::Variable(name, kind), _) => {
                let (own, rest) = input.split_at_checked(fragment_len(kind, input)?)?;
                let needs_brackets = kind == "expr" && own.len() > 2;
                let own = if needs_brackets { quote!((#(#own)*)) } else { quote!(#(#own)*) };
                bound.insert(name.clone(), Bound::One(own));
                rest
            }
            (Part::Repeat(inner, separator, is_once), _) => {
                let mut rounds = Vec::new();
                while rounds.is_empty() || !is_once {
                    let (mut own, is_first) = (Bindings::new(), rounds.is_empty());
                    let start = if is_first { Some(input) } else { skip(separator, input) };
                    let rest = start.and_then(|start| take(inner, start, &mut own));
                    let Some(rest) = rest.filter(|rest| rest.len() < input.len()) else { break };
                    input = rest;
                    rounds.push(own);
                }
                for name in variables(inner) {
                    let each = rounds.iter_mut().filter_map(|round| round.remove(name));
                    bound.insert(name.clone(), Bound::Many(each.collect()));
                }
                input
            }
        };
    }
    Some(input)
}

fn skip<'t>(tokens: &[TokenTree], input: &'t [TokenTree]) -> Option<&'t [TokenTree]> {
    let (start, rest) = input.split_at_checked(tokens.len())?;
    start.iter().zip(tokens).all(|(a, b)| a.to_string() == b.to_string()).then_some(rest)
}

fn fragment_len(kind: &str, input: &[TokenTree]) -> Option<usize> {
    fn len<T: Parse>(input: &[TokenTree]) -> Option<usize> {
        let rest = |all: ParseStream<'_>| all.parse::<T>().and_then(|_| all.parse::<TokenStream>());
        let rest = rest.parse2(input.iter().cloned().collect()).ok()?;
        input.len().checked_sub(rest.into_iter().count())
    }
    match kind {
        "tt" | "block" => Some(1),
        "ident" => matches!(input.first()?, TokenTree::Ident(_)).then_some(1),
        "ty" => len::<syn::Type>(input),
        "path" => len::<syn::Path>(input),
        "expr" => len::<syn::Expr>(input),
        "literal" => len::<syn::Lit>(input),
        "lifetime" => len::<syn::Lifetime>(input),
        "meta" => len::<syn::Meta>(input),
        "vis" => len::<syn::Visibility>(input),
        "item" => len::<syn::Item>(input),
        _ => None,
    }
}

fn variables(parts: &[Part]) -> Vec<&String> {
    let each = parts.iter().flat_map(|part| match part {
        Part::Token(_) => Vec::new(),
        Part::Variable(name, _) => vec![name],
        Part::Group(_, inner) | Part::Repeat(inner, ..) => variables(inner),
    });
    each.collect()
}

fn fill(parts: &[Part], bound: &Bindings) -> TokenStream {
    let each = parts.iter().map(|part| match part {
        Part::Token(token) => token.clone().into(),
        Part::Group(delimiter, inner) => {
            TokenTree::from(Group::new(*delimiter, fill(inner, bound))).into()
        }
        Part::Variable(name, _) => match bound.get(name) {
            Some(Bound::One(tokens)) => tokens.clone(),
            _ => TokenStream::new(),
        },
        Part::Repeat(inner, separator, _) => {
            let repeated =
                variables(inner).into_iter().filter_map(|name| match bound.get(name)? {
                    Bound::Many(rounds) => Some((name, rounds)),
                    Bound::One(_) => None,
                });
            let (repeated, mut out) = (Vec::from_iter(repeated), TokenStream::new());
            for round in 0..repeated.iter().map(|(_, all)| all.len()).min().unwrap_or(0) {
                let mut own = bound.clone();
                own.extend(
                    repeated.iter().map(|(name, all)| ((*name).clone(), all[round].clone())),
                );
                out.extend(separator.iter().filter(|_| round > 0).cloned());
                out.extend(fill(inner, &own));
            }
            out
        }
    });
    each.collect()
}
