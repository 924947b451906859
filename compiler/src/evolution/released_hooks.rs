//! Tells whether the Rust of a released step is still what it was. No fingerprint covers it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use savewright_model::StepId;

use super::hook_code::{MARK, sources_in};
use super::hook_files::in_folder;
use super::nesting;
use crate::front::imports::{Import, flatten};
use crate::history::History;
use crate::project::StepLayout;

/// The start of the comment that declares a change to a released hook.
pub const AMENDED: &str = "// Amended:";

/// The parts of a step's file that must not change after its release.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct ReleasedHooks {
    /// The code, without comments and without anything that rustfmt is free to change.
    code: String,
    amendments: BTreeSet<String>,
    /// The steps from which it has copies.
    sources: BTreeSet<String>,
}

impl ReleasedHooks {
    /// Lists where the file of a step may lie, from the project's folder.
    /// The first that exists counts.
    pub fn paths(layout: &StepLayout, history: &History, step: StepId) -> Vec<PathBuf> {
        let names = history.timeline.releases().iter().rev().map(|each| &each.schema.root);
        let own = names.map(|name| in_folder(layout, name, step));
        own.chain([layout.shared(step)]).collect()
    }

    /// Reads a step's file. Text that is not Rust counts without its indents and its lines of comment.
    pub fn read(text: &str) -> Self {
        let lines = || text.lines().map(str::trim);
        let amendments =
            lines().filter(|line| line.starts_with(AMENDED)).map(str::to_owned).collect();
        let tidy = nesting::with_room(&text.replace("\r\n", "\n"), |tokens| {
            let tidy = prettyplease::unparse(&syn::parse2(tokens).ok()?);
            Some(words(tidy.parse().ok()?).join(" "))
        });
        let plain = || lines().filter(|line| !line.starts_with("//")).collect();
        let code = tidy.unwrap_or_else(plain);
        let marked = lines().filter_map(|line| Some(line.strip_prefix(MARK)?.split_once(':')?.0));
        let sources =
            sources_in(text).map(|(step, _)| step).chain(marked).map(str::to_owned).collect();
        Self { code, amendments, sources }
    }

    /// Says whether the two differ only in comments and layout.
    pub fn has_code_of(&self, other: &Self) -> bool {
        self.code == other.code
    }

    /// Says whether it has a copy of one of that step's hooks.
    pub fn copies(&self, step: StepId) -> bool {
        self.sources.contains(&step.to_string())
    }

    /// Says whether it has an [`AMENDED`] comment that `earlier` lacks.
    pub fn amends(&self, earlier: &Self) -> bool {
        !self.amendments.is_subset(&earlier.amendments)
    }
}

/// Turns each token or group into a word, and puts the block's imports first, in sorted order.
fn words(tokens: TokenStream) -> Vec<String> {
    let (tokens, mut at) = (Vec::from_iter(tokens), 0);
    let (mut all, mut imports) = (Vec::<String>::new(), BTreeSet::new());
    while let Some(token) = tokens.get(at) {
        at += 1;
        let rest = &tokens[at..];
        match token {
            TokenTree::Ident(word) if word == "use" => {
                let tree = rest.iter().take_while(|each| !is_mark(each, ';'));
                let path = tree.clone().skip_while(|each| is_mark(each, ':'));
                let Ok(parsed) = syn::parse2(path.cloned().collect()) else {
                    all.push(word.to_string());
                    continue;
                };
                at += tree.count() + 1;
                let is_own =
                    |word: &String| word == "#" || word == "pub" || word.starts_with(['[', '(']);
                let start = all.iter().rposition(|word| !is_own(word)).map_or(0, |last| last + 1);
                let lead = all.split_off(start).concat();
                let word = |Import { path, name }| format!("{lead} use {path:?} as {name:?} ;");
                imports.extend(flatten(&parsed, Vec::new()).into_iter().map(word));
            }
            TokenTree::Group(group) => add_group(group, rest.first(), &mut all),
            TokenTree::Literal(literal) => all.push(match syn::Lit::new(literal.clone()) {
                syn::Lit::Str(text) => format!("{:?}", text.value()),
                _ => literal.to_string(),
            }),
            _ if is_mark(token, ',') => add_comma(&mut all),
            _ => all.push(token.to_string()),
        }
    }
    let last = all.rsplit(|word| word == ";").nth(1).and_then(<[_]>::first);
    let leaves = last.is_some_and(|word| ["return", "break", "continue"].contains(&word.as_str()));
    all.pop_if(|word| word == "," || word == ";" && leaves);
    imports.into_iter().chain(all).collect()
}

fn add_group(group: &Group, next: Option<&TokenTree>, all: &mut Vec<String>) {
    let mut inside = words(group.stream());
    let follows = |end: &[&str]| all.iter().rev().take(end.len()).eq(end.iter().rev());
    let is_arm = follows(&["=", ">"]);
    let is_closure =
        follows(&["|"]) && next.is_none_or(|next| is_mark(next, ',') || is_mark(next, ';'));
    let is_doc = inside.starts_with(&["doc".into(), "=".into()]);
    match group.delimiter() {
        Delimiter::Bracket if is_doc && follows(&["#"]) => all.truncate(all.len() - 1),
        Delimiter::Bracket if is_doc && follows(&["#", "!"]) => all.truncate(all.len() - 2),
        // rustfmt gives a body of one expression braces, or takes them away, by its length.
        Delimiter::Brace
            if (is_arm || is_closure) && !inside.is_empty() && !inside.contains(&";".into()) =>
        {
            all.append(&mut inside);
            if is_arm {
                add_comma(all);
            }
        }
        Delimiter::Parenthesis if matches!(&inside[..], [one] if one.starts_with('(')) => {
            all.append(&mut inside)
        }
        Delimiter::Parenthesis if !follows(&["vec", "!"]) => {
            all.push(format!("({})", inside.join(" ")))
        }
        Delimiter::Brace => all.push(format!("{{{}}}", inside.join(" "))),
        _ => all.push(format!("[{}]", inside.join(" "))),
    }
}

/// Adds a comma, except after a block, where that of a `match` arm is optional.
fn add_comma(all: &mut Vec<String>) {
    if all.last().is_none_or(|last| last != "," && !last.starts_with('{')) {
        all.push(",".into());
    }
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(own) if own.as_char() == mark)
}
