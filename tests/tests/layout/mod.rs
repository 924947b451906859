//! The sources keep their shape: no folder is part of an import cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::iter::Peekable;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use savewright_tests::{Scratch, repository};

/// The names that lead from a crate's root to a module or an item.
type Names = Vec<String>;

#[test]
fn no_folder_is_part_of_an_import_cycle() {
    for package in ["model", "compiler", "runtime", "cli", "cloud", "bevy"] {
        assert_eq!(cycles(&repository().join(package).join("src")), [""; 0], "in {package}");
    }
}

#[test]
fn a_cycle_is_found_through_a_re_export() {
    let sources = Scratch::empty();
    sources.write("lib.rs", "pub use high::{inner::Thing as Other};");
    sources.write("high/mod.rs", "");
    sources.write("high/inner.rs", "use crate::low;");
    sources.write("low.rs", "fn make() -> super::Other {}");
    assert_eq!(cycles(&sources.path("")), ["high", "low"]);
}

/// Lists the modules that import themselves by way of their siblings. Files of one folder may know
/// each other, unless the folder is the crate's root.
fn cycles(src: &Path) -> Vec<String> {
    let mut files = BTreeMap::new();
    read(src, &Names::new(), &mut files);
    let mut imports: BTreeMap<&[String], BTreeSet<Names>> = BTreeMap::new();
    for (module, file) in &files {
        for target in file.paths.iter().map(|path| resolve(path.clone(), &files)) {
            let shared = module.iter().zip(&target).take_while(|(a, b)| a == b).count();
            if let (Some(from), Some(to)) = (module.get(..=shared), target.get(..=shared)) {
                imports.entry(from).or_default().insert(to.to_vec());
            }
        }
    }
    let is_in_cycle = |start: &[String]| {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![start]);
        while let Some(module) = waiting.pop() {
            let next = imports.get(module).into_iter().flatten().map(Vec::as_slice);
            waiting.extend(next.filter(|next| seen.insert(*next)));
        }
        seen.contains(start)
    };
    let checked = imports.keys().filter(|it| it.len() == 1 || src.join(it.join("/")).is_dir());
    checked.filter(|module| is_in_cycle(module)).map(|module| module.join("::")).collect()
}

#[derive(Default)]
struct File {
    /// All that it names by `crate::`, `super::` or `use`.
    paths: Vec<Names>,
    /// What each name that it has a `use` for stands for.
    uses: BTreeMap<String, Names>,
}

fn read(folder: &Path, module: &Names, files: &mut BTreeMap<Names, File>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let mut module = module.clone();
        module.extend((!["mod", "lib", "main"].contains(&stem)).then(|| stem.to_owned()));
        if stem != "tests" && path.is_dir() {
            read(&path, &module, files);
        } else if stem != "tests" && path.extension().is_some_and(|own| own == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            scan(code.parse().unwrap(), &module, files.entry(module.clone()).or_default());
        }
    }
}

fn scan(tokens: TokenStream, module: &Names, file: &mut File) {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.peek().cloned() {
        match &token {
            TokenTree::Ident(word) if word == "crate" || word == "super" || word == "use" => {
                tokens.next_if(|_| word == "use");
                for (name, path) in tree(&mut tokens, module.clone()) {
                    file.uses.extend((word == "use").then(|| (name, path.clone())));
                    file.paths.push(path);
                }
                continue;
            }
            TokenTree::Group(group) => scan(group.stream(), module, file),
            // An exported macro's `$crate` paths lead through the API.
            TokenTree::Punct(mark) if mark.as_char() == '$' => drop(tokens.next()),
            _ => {}
        }
        tokens.next();
    }
}

/// Reads a path or a tree of them, and gives each with the name that it goes by.
fn tree(
    tokens: &mut Peekable<impl Iterator<Item = TokenTree>>,
    mut path: Names,
) -> Vec<(String, Names)> {
    loop {
        match tokens.next() {
            Some(TokenTree::Ident(word)) if word == "crate" => path.clear(),
            Some(TokenTree::Ident(word)) if word == "super" => drop(path.pop()),
            Some(TokenTree::Ident(word)) if word != "self" => path.push(word.to_string()),
            Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => {
                let (mut inner, mut all) = (group.stream().into_iter().peekable(), Vec::new());
                while inner.peek().is_some() {
                    all.extend(tree(&mut inner, path.clone()));
                    inner.next();
                }
                return all;
            }
            _ => {}
        }
        let mut skip = |text: &str| tokens.next_if(|token| token.to_string() == text).is_some();
        if !(skip(":") && skip(":")) {
            let alias = skip("as").then(|| tokens.next().unwrap().to_string());
            return Vec::from_iter(alias.or(path.last().cloned()).map(|name| (name, path)));
        }
    }
}

/// Follows re-exports to the module that declares the item.
fn resolve(mut path: Names, files: &BTreeMap<Names, File>) -> Names {
    for len in 0..path.len() {
        let Some(origin) = files.get(&path[..len]).and_then(|file| file.uses.get(&path[len]))
        else {
            continue;
        };
        if !files.contains_key(&path[..=len]) && !origin.starts_with(&path[..=len]) {
            path.splice(..=len, origin.clone());
            return resolve(path, files);
        }
    }
    path
}
