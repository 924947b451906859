//! The scan's view of a package, for a command that follows types before they derive `Save`.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::LazyLock;

use super::modules::Modules;
pub use super::modules::{Meaning, Origin, Site};
use super::resolve::{Names, Resolver};
use super::{Scan, Target, bitflags, numbers};
use crate::ast::Items;
use crate::diagnostic::FileId;
use crate::front::rust::manifest::{ReadFile, normalized};

static NO_SCHEMA: LazyLock<Items> = LazyLock::new(Items::default);

/// Says what names mean. Every lookup of one project gives its modules the same numbers.
pub struct Lookup<'a>(Scan<'a>);

impl<'a> Lookup<'a> {
    /// Reads a package's crates and all their path dependencies.
    pub(crate) fn new(dir: &Path, targets: &[Target], read: Box<ReadFile<'a>>) -> Self {
        let mut modules = Modules::new(read, Default::default());
        for target in targets {
            modules.load_crate(&target.path, &normalized(dir));
        }
        modules.load_all_libraries();
        Self(Scan::new(modules, &NO_SCHEMA))
    }

    /// Lets a package name another library, which is read when a path leads there.
    pub fn add_library(&mut self, user: &Path, name: &str, file: PathBuf, package: PathBuf) {
        let libraries = self.0.modules.libraries.entry(user.into()).or_default();
        libraries.entry(name.into()).or_insert((file, package));
    }

    /// Lists the libraries that a package can name, each with its own package.
    pub fn libraries(&self, user: &Path) -> Vec<(String, PathBuf)> {
        let all = self.0.modules.libraries.get(user).into_iter().flatten();
        all.map(|(name, (_, package))| (name.clone(), package.clone())).collect()
    }

    /// Counts the modules that were read.
    pub fn module_count(&self) -> usize {
        self.0.modules.all.len()
    }

    /// Returns the folder of a module's package.
    pub fn package(&self, module: usize) -> &Path {
        &self.0.modules.all[module].package
    }

    /// Lists what a module declares or imports: the name, its meaning, and whether it is public.
    pub fn names(&self, module: usize) -> Vec<(String, Meaning, bool)> {
        let all = self.0.modules.all[module].names.iter();
        all.flat_map(|(name, own)| own.iter().map(|own| (name.clone(), own.0.clone(), own.1)))
            .collect()
    }

    /// Lists a module's definitions of macros, and its calls.
    pub fn macros(&self, module: usize) -> Vec<Site> {
        self.0.modules.all[module].macros.iter().map(|&span| Site { module, span }).collect()
    }

    /// Adds what a macro makes to a module. It gets a file that no source has.
    pub fn add_expansion(&mut self, module: usize, text: &str) -> FileId {
        self.0.modules.read_text(module, text)
    }

    /// Parses an item. The places of its tokens count from its start.
    pub fn parse<T: syn::parse::Parse>(&self, site: Site) -> Result<T, String> {
        self.0.modules.parse(site.span)
    }

    /// Parses a type. One in `bitflags!` has a single field, of an associated type `Internal`.
    pub fn parse_type(&self, site: Site) -> Result<syn::DeriveInput, String> {
        bitflags::parse_item(&self.0.modules, site.span)
    }

    /// Names a constant of a `bitflags!` type that its text form may hold, and that is no flag.
    pub fn combined_flag(&mut self, site: Site, name: &syn::Ident) -> Option<String> {
        bitflags::combined(&mut self.0, site, name)
    }

    /// Returns the text of an item.
    pub fn text(&self, site: Site) -> String {
        self.0.modules.text(site.span.file)[site.span.range()].into()
    }

    /// Lists all that a path may mean in a module.
    pub fn resolve(&mut self, module: usize, path: &[String]) -> Vec<Meaning> {
        self.0.modules.resolve(module, path)
    }

    /// Lists the types that a path may mean in an item. The list is never empty.
    pub fn types(&mut self, at: Site, path: &syn::Path) -> Vec<Meaning> {
        Resolver::run(&mut self.0, Rc::new(Names::at(at)), |own| own.type_meanings(path))
    }

    /// Finds the mirror of the type `ty`, which the path means in an item.
    pub fn mirror(&mut self, at: Site, ty: &Meaning, path: &syn::Path) -> Option<Site> {
        Resolver::run(&mut self.0, Rc::new(Names::at(at)), |own| own.mirror(ty, path, at.span))
    }

    /// Works out a number in an item.
    pub fn number(&mut self, at: Site, expr: &syn::Expr) -> Option<i128> {
        numbers::value(&mut self.0, at, expr, at.span)
    }
}
