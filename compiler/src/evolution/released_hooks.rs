//! Tells whether the Rust of a released step is still what it was. No fingerprint covers it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;

use super::hook_files::{in_folder, step_file_name};
use crate::history::History;
use crate::project::MIGRATIONS;

/// How the comment starts that owns up to a change.
pub const AMENDED: &str = "// Amended:";

/// What counts in a step's file.
#[derive(Debug, PartialEq, Eq)]
pub struct ReleasedHooks {
    /// With no comments, in one layout.
    code: String,
    /// The names that it imports, whose order rustfmt is free to change.
    imports: BTreeSet<String>,
    amendments: BTreeSet<String>,
}

impl ReleasedHooks {
    /// Where the file of the step that starts at `from` may lie, from the project's folder. The first
    /// that exists counts.
    pub fn paths(history: &History, from: u32) -> Vec<PathBuf> {
        let names = history.versions().iter().rev().map(|each| &each.release.schema.root);
        let own = names.map(|name| in_folder(name, from));
        own.chain([Path::new(MIGRATIONS).join(step_file_name(from))]).collect()
    }

    /// Reads a step's file. Text that is not Rust counts as it is.
    pub fn read(text: &str) -> Self {
        let lines = || text.lines().map(str::trim);
        let amendments =
            lines().filter(|line| line.starts_with(AMENDED)).map(str::to_owned).collect();
        let mut imports = BTreeSet::new();
        let Ok(mut file) = syn::parse_file(text) else {
            return Self { code: lines().collect(), imports, amendments };
        };
        for import in file.items.extract_if(.., |item| matches!(item, syn::Item::Use(_))) {
            add_words(import.into_token_stream(), &mut imports);
        }
        let code = prettyplease::unparse(&file);
        let is_code = |line: &&str| !line.is_empty() && !line.starts_with("//");
        Self { code: code.lines().map(str::trim).filter(is_code).collect(), imports, amendments }
    }

    /// Whether the two differ only in comments and layout.
    pub fn has_code_of(&self, other: &Self) -> bool {
        (&self.code, &self.imports) == (&other.code, &other.imports)
    }

    /// Whether it has an [`AMENDED`] comment that `earlier` lacks.
    pub fn amends(&self, earlier: &Self) -> bool {
        !self.amendments.is_subset(&earlier.amendments)
    }
}

fn add_words(tokens: TokenStream, words: &mut BTreeSet<String>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => add_words(group.stream(), words),
            TokenTree::Ident(word) => _ = words.insert(word.to_string()),
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
}
