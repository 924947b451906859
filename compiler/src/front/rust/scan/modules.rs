//! The modules of the scanned crates, and the names that each declares.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::tokens::{self, RawItem, Token};
use crate::diagnostic::{FileId, Span};
use crate::front::imports::{self, Import};
use crate::front::rust::manifest::{Manifest, ReadFile, normalized};

/// How deep modules may nest.
const MAX_NESTING: usize = 64;
/// `#[path]` can make a few files into any number of modules.
const MAX_MODULES: usize = 100_000;

/// An item's text, and where its names are looked up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Site {
    pub module: usize,
    pub span: Span,
}

/// What a name is declared as.
#[derive(Clone, PartialEq, Eq)]
pub enum Meaning {
    Module(usize),
    /// A type with `#[derive(Save)]`.
    Derived(Site),
    /// A type that does not derive it.
    Plain(Site),
    Alias(Site),
    Constant(Site),
    /// A path whose first segment is empty if it starts with `::`.
    Import(Vec<String>),
    /// A type of this package's schema files.
    Generated(String),
    /// A name that the scanned sources do not declare, and where it comes from, if the path says.
    Foreign(String, Option<Origin>),
}

/// Where a foreign name comes from.
#[derive(Clone, PartialEq, Eq)]
pub enum Origin {
    Crate(String),
    /// A macro may have declared it there.
    Module(usize),
}

/// An `impl` of `Default`, of no trait, or of one with constants.
#[derive(Clone)]
pub(super) struct Impl {
    /// What stands between its braces.
    pub body: Site,
    /// The path of its type.
    pub path: Vec<String>,
    pub is_default: bool,
}

#[derive(Default)]
pub(super) struct Module {
    pub parent: Option<usize>,
    /// The crate's first module.
    pub top: usize,
    /// The folder of its Cargo.toml.
    pub package: PathBuf,
    /// The meanings of each name, and whether each is public. Under `cfg` a name may have several.
    pub names: BTreeMap<String, Vec<(Meaning, bool)>>,
    /// The path before each `::*` that is not resolved yet, and whether the import is public.
    pub globs: Vec<(Vec<String>, bool)>,
    /// The modules that it imports with `*`, and whether it passes their names on.
    pub glob_sources: Vec<(usize, bool)>,
    /// The functions, whose names Rust keeps apart from those of types. Under `cfg` a name may have
    /// several.
    pub functions: BTreeMap<String, Vec<Span>>,
    pub includes_schema: bool,
    /// What stands inside each `bitflags!`.
    pub bitflags: Vec<Span>,
    /// The definitions of macros, and their calls.
    pub macros: Vec<Span>,
}

/// The crates that were read so far.
pub(super) struct Modules<'a> {
    read: Box<ReadFile<'a>>,
    pub all: Vec<Module>,
    /// Every derived type, in source order, and whether it says `root`.
    pub derived: Vec<(Site, bool)>,
    /// Those of them that say `remote`.
    pub mirrors: Vec<Site>,
    pub impls: Vec<Impl>,
    /// The types of the scanned package's schema files, by their names in Rust.
    pub generated: BTreeMap<String, String>,
    /// The imports that are being followed.
    pub following: BTreeSet<(usize, String)>,
    texts: BTreeMap<FileId, Rc<str>>,
    /// The first module of each crate, by the path of its file.
    crates: BTreeMap<PathBuf, usize>,
    /// For a package's folder, the libraries that it can name: their files and their packages.
    pub libraries: BTreeMap<PathBuf, BTreeMap<String, (PathBuf, PathBuf)>>,
    /// The files whose modules are being read.
    open: Vec<FileId>,
}

/// Where the files of child modules lie.
struct Folders {
    plain: PathBuf,
    /// What `#[path]` starts from.
    explicit: PathBuf,
}

impl<'a> Modules<'a> {
    pub fn new(read: Box<ReadFile<'a>>, generated: BTreeMap<String, String>) -> Self {
        let (all, derived, mirrors, impls, following, texts, crates, libraries, open) =
            Default::default();
        Self {
            read,
            all,
            derived,
            mirrors,
            impls,
            generated,
            following,
            texts,
            crates,
            libraries,
            open,
        }
    }

    pub fn text(&self, file: FileId) -> Rc<str> {
        self.texts[&file].clone()
    }

    /// Cuts a part of a file into items.
    pub fn items(&self, span: Span) -> Vec<RawItem<'_>> {
        tokens::items(&self.texts[&span.file], span)
    }

    /// Returns the keyword and the name of an item.
    pub fn head(&self, item: Span) -> Span {
        match self.items(item).first().map(|item| &item.tokens[..]) {
            Some([keyword, name, ..]) => Span::new(item.file, keyword.start..name.end()),
            _ => item,
        }
    }

    /// Says whether the module belongs to the package that is scanned, and not to a dependency.
    pub fn is_in_own_package(&self, module: usize) -> bool {
        self.all[module].package == self.all[0].package
    }

    /// Parses an item.
    pub fn parse<T: syn::parse::Parse>(&self, span: Span) -> Result<T, String> {
        tokens::parse(&self.texts[&span.file][span.range()])
    }

    /// Reads the crate that starts at this file, and returns its first module.
    pub fn load_crate(&mut self, path: &Path, package: &Path) -> usize {
        if let Some(top) = self.crates.get(path) {
            return *top;
        }
        let top = self.all.len();
        self.all.push(Module { top, package: package.to_owned(), ..Module::default() });
        self.crates.insert(path.to_owned(), top);
        self.read_file(top, path, path.parent().unwrap_or(path));
        top
    }

    /// Reads the path dependency, or the package's own library, with this name, and returns its
    /// first module.
    pub fn load_library(&mut self, from: usize, name: &str) -> Option<usize> {
        let package = self.all[from].package.clone();
        if !self.libraries.contains_key(&package) {
            let own = Manifest::read(&package, &mut self.read)?;
            let all = own.path_dependencies.into_iter().chain([(None, package.clone())]);
            let libraries = all.filter_map(|(name, dir)| {
                let library = Manifest::read(&dir, &mut self.read)?.library;
                Some((name.unwrap_or(library.name), (library.path, dir)))
            });
            let libraries = libraries.collect();
            self.libraries.insert(package.clone(), libraries);
        }
        let (path, dir) = self.libraries[&package].get(name)?.clone();
        Some(self.load_crate(&path, &dir))
    }

    /// Reads every path dependency of each package that was read.
    pub fn load_all_libraries(&mut self) {
        let mut done = BTreeSet::new();
        while let Some(&top) = self.crates.values().find(|top| done.insert(**top)) {
            self.load_library(top, "");
            let names =
                self.libraries.get(&self.all[top].package).into_iter().flat_map(BTreeMap::keys);
            Vec::from_iter(names.cloned()).iter().for_each(|name| _ = self.load_library(top, name));
        }
    }

    /// Reads text that no file holds, as more items of a module.
    pub fn read_text(&mut self, module: usize, text: &str) -> FileId {
        let file = FileId(u32::MAX - self.texts.len() as u32);
        self.texts.insert(file, text.into());
        let folders = Folders { plain: PathBuf::new(), explicit: PathBuf::new() };
        self.read_items(module, Span::new(file, 0..text.len()), &folders);
        file
    }

    /// Reads a module's file, and says whether it exists.
    fn read_file(&mut self, module: usize, path: &Path, children: &Path) -> bool {
        let Some((file, text)) = (self.read)(&normalized(path)) else { return false };
        if !self.open.contains(&file) {
            let len = self.texts.entry(file).or_insert_with(|| text.into()).len();
            let explicit = path.parent().unwrap_or(path).to_owned();
            let folders = Folders { plain: children.into(), explicit };
            self.open.push(file);
            self.read_items(module, Span::new(file, 0..len), &folders);
            self.open.pop();
        }
        true
    }

    fn read_items(&mut self, module: usize, span: Span, folders: &Folders) {
        let text = self.text(span.file);
        for item in tokens::items(&text, span) {
            let (site, attributes) = (Site { module, span: item.span }, &item.attributes);
            if attributes.iter().any(|words| is_for_tests(words)) {
                continue;
            }
            if item.function().is_some() || item.word(0) == "const" {
                self.impls.extend(impls_in_blocks(site, &text, &item));
            }
            if let Some(name) = item.function() {
                self.all[module].functions.entry(name.into()).or_default().push(site.span);
                continue;
            }
            let name = item.word(1).trim_start_matches("r#");
            let mut declare = |meaning| self.declare(module, name, meaning, item.is_public);
            match item.word(0) {
                "struct" | "enum" | "union" if attributes.iter().any(|each| derives_save(each)) => {
                    declare(Meaning::Derived(site));
                    let says = |word| attributes.iter().any(|words| words.contains(&word));
                    self.derived.push((site, says("save") && says("root")));
                    self.mirrors.extend((says("save") && says("remote")).then_some(site));
                }
                "struct" | "enum" | "union" => declare(Meaning::Plain(site)),
                "type" => declare(Meaning::Alias(site)),
                "const" => declare(Meaning::Constant(site)),
                "use" => self.read_use(site, item.is_public),
                "extern" if item.word(1) == "crate" && item.word(3) == "as" => {
                    let path = vec![String::new(), item.word(2).to_owned()];
                    self.declare(module, item.word(4), Meaning::Import(path), item.is_public);
                }
                "impl" => self.impls.extend(read_impl(site, &item)),
                "mod" => self.read_module(site, &item, folders),
                _ => self.read_macro(site, &item, folders),
            }
        }
    }

    fn declare(&mut self, module: usize, name: &str, meaning: Meaning, is_public: bool) {
        self.all[module].names.entry(name.to_owned()).or_default().push((meaning, is_public));
    }

    fn read_use(&mut self, Site { module, span }: Site, is_public: bool) {
        let Ok(item) = self.parse::<syn::ItemUse>(span) else { return };
        let start = item.leading_colon.iter().map(|_| String::new()).collect();
        for Import { path, name } in imports::flatten(&item.tree, start) {
            match name {
                Some(name) => self.declare(module, &name, Meaning::Import(path), is_public),
                None => self.all[module].globs.push((path, is_public)),
            }
        }
    }

    fn read_macro(&mut self, Site { module, span }: Site, item: &RawItem<'_>, folders: &Folders) {
        let call = item.tokens.windows(3).find(|call| call[1].text == "!");
        let Some([name, _, body]) = call else { return };
        self.all[module].macros.push(span);
        if !body.text.starts_with(['(', '[', '{']) {
            return;
        }
        let inside = Span::new(span.file, body.inside());
        match name.text {
            "include_schema" => self.all[module].includes_schema = true,
            "include" if body.text.contains("OUT_DIR") => self.all[module].includes_schema = true,
            "bitflags" if !self.all[module].bitflags.iter().any(|block| block.contains(span)) => {
                self.all[module].bitflags.push(inside);
                self.read_items(module, inside, folders);
            }
            _ => {}
        }
    }

    fn read_module(&mut self, site: Site, item: &RawItem<'_>, folders: &Folders) {
        let depth = std::iter::successors(Some(site.module), |at| self.all[*at].parent).count();
        if depth > MAX_NESTING || self.all.len() > MAX_MODULES {
            return;
        }
        let name = item.word(1).trim_start_matches("r#");
        let mut paths: Vec<_> =
            item.attributes.iter().filter_map(|each| explicit_path(each)).map(Some).collect();
        if !item.attributes.iter().any(|words| words.first() == Some(&"path")) {
            paths.push(None);
        }
        for path in paths {
            let (module, Module { top, package, .. }) = (self.all.len(), &self.all[site.module]);
            let (top, package, parent) = (*top, package.clone(), Some(site.module));
            self.all.push(Module { parent, top, package, ..Module::default() });
            self.declare(site.module, name, Meaning::Module(module), item.is_public);
            let path = path.map(|path| folders.explicit.join(path));
            let plain = folders.plain.join(name);
            if let Some(body) = item.body() {
                let plain = path.unwrap_or(plain);
                let folders = Folders { explicit: plain.clone(), plain };
                return self.read_items(module, body, &folders);
            } else if let Some(path) = path {
                self.read_file(module, &path, path.parent().unwrap_or(&path));
            } else if !self.read_file(module, &plain.with_extension("rs"), &plain) {
                self.read_file(module, &plain.join("mod.rs"), &plain);
            }
        }
    }
}

/// Lists the impls of `Default` in a function or a `const`. They hold for the whole crate.
fn impls_in_blocks(site: Site, text: &str, item: &RawItem<'_>) -> Vec<Impl> {
    let blocks = |item: &RawItem<'_>| {
        let may_hold =
            |token: &&Token<'_>| token.is_group('{') && token.text.contains("Default for");
        Vec::from_iter(item.tokens.iter().filter(may_hold).map(Token::inside))
    };
    let (mut waiting, mut found, mut local) = (blocks(item), Vec::new(), Vec::new());
    while let Some(block) = waiting.pop() {
        for item in tokens::items(text, Span::new(site.span.file, block)) {
            match item.word(0) {
                "impl" => found.extend(read_impl(site, &item)),
                "struct" | "enum" | "type" => local.push(item.word(1).to_owned()),
                _ => waiting.extend(blocks(&item)),
            }
        }
    }
    found.retain(|each| !matches!(&each.path[..], [name] if local.contains(name)));
    found
}

fn read_impl(site: Site, item: &RawItem<'_>) -> Option<Impl> {
    let body = Site { span: item.body()?, ..site };
    let head = &item.tokens[1..item.tokens.len() - 1];
    // The parameters and the arguments do not matter here.
    let (mut depth, mut previous) = (0, "");
    let words = head.iter().map(|token| token.text).filter(|word| {
        let outer = depth;
        depth += i32::from(*word == "<") - i32::from(*word == ">" && previous != "-");
        previous = word;
        outer == 0 && depth == 0 && *word != ":"
    });
    let words = Vec::from_iter(words.take_while(|word| *word != "where"));
    let has_constants = || item.tokens.last().is_some_and(|body| body.text.contains("const "));
    let (is_default, path) = match words.iter().position(|word| *word == "for") {
        Some(at) if words[..at].ends_with(&["Default"]) => (true, &words[at + 1..]),
        Some(at) if has_constants() => (false, &words[at + 1..]),
        Some(_) => return None,
        None => (false, &words[..]),
    };
    let path = path.iter().map(|word| word.trim_start_matches("r#").to_owned()).collect();
    Some(Impl { body, path, is_default })
}

/// Recognises `cfg(test)`, and `cfg(all(…))` with `test` as its first or last condition.
fn is_for_tests(attribute: &[&str]) -> bool {
    matches!(
        attribute,
        ["cfg", "(", "test", ")"]
            | ["cfg", "(", "all", "(", "test", ",", ..]
            | ["cfg", "(", "all", "(", .., ",", "test", ")", ")"]
    )
}

/// Recognises the derive. `#[save]` counts too, since the derive may be imported under another name.
fn derives_save(attribute: &[&str]) -> bool {
    matches!(attribute, ["save", ..])
        || attribute.contains(&"derive") && attribute.contains(&"Save")
}

/// Reads the path in `#[path = "…"]`, also under `cfg_attr`.
fn explicit_path(attribute: &[&str]) -> Option<String> {
    let words = attribute.windows(3).find(|words| words[..2] == ["path", "="])?;
    let is_path = matches!(attribute, ["path" | "cfg_attr", ..]);
    syn::parse_str::<syn::LitStr>(words[2]).ok().filter(|_| is_path).map(|path| path.value())
}
