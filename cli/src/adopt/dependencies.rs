//! The sources of the crates that a game gets from a registry or from git.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::process::Command;

use savewright_compiler::diagnostic::{FileId, Source};
use savewright_compiler::front::{Lookup, Meaning, Origin, Site};
use savewright_compiler::project::Project;
use serde_json::Value;
use syn::{DeriveInput, GenericArgument, GenericParam, Type};

use super::attributes::{has, print};
use super::mirror::Mirror;
use super::twins::{Twins, is_bitflags};
use super::{MAX_DEPTH, arguments, known, parameters};

/// What each parameter stands for, as the game's code would write it, if it can.
type Spellings = BTreeMap<String, Option<String>>;

/// The game with all its dependencies.
pub struct Dependencies {
    lookup: Lookup<'static>,
    /// The library's name and the version of the package in each folder.
    packages: BTreeMap<PathBuf, (String, String)>,
}

/// What a type of another crate is.
pub enum Foreign {
    /// The runtime stores it, with these features.
    Known(Vec<&'static str>),
    /// It is declared there, in the library of that name.
    Declared(Option<Site>, String),
    NotFound,
}

impl Dependencies {
    /// Asks Cargo where they are. The error is what Cargo said.
    pub fn find(project: &Project) -> Result<Self, String> {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["metadata", "--format-version=1", "--all-features", "--quiet"]);
        let ran = cargo.current_dir(&project.dir).output().map_err(|error| error.to_string())?;
        let metadata: Value = serde_json::from_slice(&ran.stdout)
            .map_err(|_| String::from_utf8_lossy(&ran.stderr).trim().to_owned())?;

        let mut files = BTreeMap::new();
        let read = move |path: &Path| {
            let (text, next) = (Source::new(path, std::fs::read(path).ok()?), files.len() as u32);
            Some((*files.entry(path.to_owned()).or_insert(FileId(next)), text.text().to_owned()))
        };
        let lookup = project.lookup_with(Box::new(read));
        let mut this = Self { lookup, packages: BTreeMap::new() };
        this.add(&metadata);
        Ok(this)
    }

    fn add(&mut self, metadata: &Value) {
        let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        // Cargo resolves links, and the scan does not.
        let own = (0..self.lookup.module_count()).map(|module| self.lookup.package(module));
        let own = BTreeSet::from_iter(own).into_iter();
        let own = BTreeMap::from_iter(own.map(|dir| (dir.canonicalize().ok(), dir.to_owned())));
        let mut by_id = BTreeMap::new();
        for package in list(&metadata["packages"]) {
            let dir = PathBuf::from(text(&package["manifest_path"])).with_file_name("");
            let dir = own.get(&dir.canonicalize().ok()).cloned().unwrap_or(dir);
            let is_library = |kind: &Value| text(kind).ends_with("lib");
            let mut targets = list(&package["targets"]).into_iter();
            let library = targets.find(|own| list(&own["kind"]).iter().any(is_library));
            let library = library.unwrap_or_default();
            self.packages.insert(dir.clone(), (text(&library["name"]), text(&package["version"])));
            by_id.insert(text(&package["id"]), (dir, text(&library["src_path"])));
        }
        for node in list(&metadata["resolve"]["nodes"]) {
            for used in list(&node["deps"]) {
                let is_normal = list(&used["dep_kinds"]).iter().any(|own| own["kind"].is_null());
                let both = by_id.get(&text(&node["id"])).zip(by_id.get(&text(&used["pkg"])));
                if let Some(((user, _), (dir, file))) = both.filter(|_| is_normal) {
                    self.lookup.add_library(user, &text(&used["name"]), file.into(), dir.clone());
                }
            }
        }
    }

    /// Returns the version of a library that a package uses.
    pub fn version(&self, user: &Path, library: &str) -> Option<&str> {
        let used = self.lookup.libraries(user);
        let mut used = used.iter().filter_map(|(_, dir)| self.packages.get(dir));
        used.find(|(name, _)| name == library).map(|(_, version)| &**version)
    }

    /// Finds the type that the scan knows as `name`, and that a path means in a module.
    pub fn find_type(&mut self, at: Site, path: &syn::Path, name: &str) -> Foreign {
        let meanings = self.lookup.types(at, path);
        let Some(library) = self.library(&meanings[0]) else { return Foreign::NotFound };
        let site = match meanings[..] {
            [Meaning::Plain(site) | Meaning::Alias(site)] => Some(site),
            _ => None,
        };
        known::features(&library, name).map_or(Foreign::Declared(site, library), Foreign::Known)
    }

    fn library(&self, meaning: &Meaning) -> Option<String> {
        let module = match meaning {
            Meaning::Plain(site) | Meaning::Derived(site) | Meaning::Alias(site) => site.module,
            Meaning::Foreign(_, Some(Origin::Module(module))) => *module,
            Meaning::Foreign(_, Some(Origin::Crate(name))) if known::is_std(name) => {
                return Some(name.clone());
            }
            _ => return None,
        };
        Some(self.packages.get(self.lookup.package(module))?.0.clone())
    }

    /// Says whether the package has the library of this name.
    pub fn is_library_of(&self, package: &Path, library: &str) -> bool {
        self.packages.get(package).is_some_and(|(name, _)| name == library)
    }

    /// Makes a mirror of the type or alias at `site`, which the module `user` gives `count` arguments.
    /// Its members must be public and, with `needs_form`, serde must write them as we do.
    pub fn mirror(
        &mut self,
        (mut site, count): (Site, usize),
        user: usize,
        needs_form: bool,
    ) -> Option<Mirror> {
        let mut own = self.generics(site)?;
        let has_default =
            |each: &GenericParam| matches!(each, GenericParam::Type(own) if own.default.is_some());
        own.params = own.params.into_iter().filter(|each| !has_default(each)).collect();
        let given = Vec::from_iter(parameters(&own).into_iter().map(Some));
        let mut spellings = self.bind(site, given, user, 0)?;
        for _ in 0..MAX_DEPTH {
            let Ok(alias) = self.lookup.parse::<syn::ItemType>(site) else { break };
            let Type::Path(ty) = &*alias.ty else { return None };
            (site, spellings) = self.enter(site, &ty.path, &spellings, user, 0)?;
        }
        let input = self.lookup.parse_type(site).ok()?;
        let twins = Twins::of(&input, &mut |expr| self.lookup.number(site, expr));
        let fits =
            own.params.len() == count && (count == 0 || is_free(&own) && is_free(&input.generics));
        if !fits || !is_open(&input, &twins) || needs_form && twins.has_refusal() {
            return None;
        }
        let spell = &mut |ty: &Type| self.spell(site, ty, &spellings, user, 0);
        Mirror::of(&input, &twins, &own, spell)
    }

    fn generics(&self, site: Site) -> Option<syn::Generics> {
        let of_alias = self.lookup.parse::<syn::ItemType>(site).map(|own| own.generics);
        of_alias.or_else(|_| self.lookup.parse_type(site).map(|own| own.generics)).ok()
    }

    /// Gives the parameters of an item their arguments, or else their defaults.
    fn bind(
        &mut self,
        site: Site,
        given: Vec<Option<String>>,
        user: usize,
        depth: usize,
    ) -> Option<Spellings> {
        let generics = self.generics(site)?;
        let mut all = Spellings::from_iter(parameters(&generics).into_iter().zip(given));
        for syn::TypeParam { ident, default, .. } in generics.type_params() {
            if let Some((_, ty)) =
                default.as_ref().filter(|_| !all.contains_key(&ident.to_string()))
            {
                all.insert(ident.to_string(), self.spell(site, ty, &all, user, depth + 1));
            }
        }
        Some(all)
    }

    /// Goes to the declaration that a path names, with the path's arguments.
    fn enter(
        &mut self,
        at: Site,
        path: &syn::Path,
        given: &Spellings,
        user: usize,
        depth: usize,
    ) -> Option<(Site, Spellings)> {
        let [Meaning::Plain(site) | Meaning::Alias(site)] = self.lookup.types(at, path)[..] else {
            return None;
        };
        let each = arguments(path).into_iter();
        let each = each.map(|own| self.spell_argument(at, own, given, user, depth)).collect();
        Some((site, self.bind(site, each, user, depth)?))
    }

    fn spell_argument(
        &mut self,
        at: Site,
        argument: &GenericArgument,
        given: &Spellings,
        user: usize,
        depth: usize,
    ) -> Option<String> {
        match argument {
            GenericArgument::Type(ty) => self.spell(at, ty, given, user, depth + 1),
            GenericArgument::Const(expr) => Some(self.lookup.number(at, expr)?.to_string()),
            _ => None,
        }
    }

    /// Writes a type of the item `at` as the module `user` must name it.
    fn spell(
        &mut self,
        at: Site,
        ty: &Type,
        given: &Spellings,
        user: usize,
        depth: usize,
    ) -> Option<String> {
        let mut part = |ty: &Type| self.spell(at, ty, given, user, depth + 1);
        let path = match ty {
            _ if depth > MAX_DEPTH => return None,
            Type::Path(ty) if ty.qself.is_none() => &ty.path,
            Type::Slice(own) => return Some(format!("[{}]", part(&own.elem)?)),
            Type::Array(own) => {
                let (item, written) = (part(&own.elem)?, given.get(&print(&own.len)).cloned());
                let len =
                    written.or_else(|| Some(Some(self.lookup.number(at, &own.len)?.to_string())));
                return Some(format!("[{item}; {}]", len??));
            }
            Type::Tuple(own) if own.elems.len() != 1 => {
                let items: Vec<_> = own.elems.iter().map(part).collect::<Option<_>>()?;
                return Some(format!("({})", items.join(", ")));
            }
            _ => return None,
        };
        if let Some(own) = given.get(&print(path)) {
            return own.clone();
        }
        let name = path.segments.last()?.ident.to_string();
        let meaning = self.lookup.types(at, path).swap_remove(0);
        let is_known =
            self.library(&meaning).is_some_and(|own| known::features(&own, &name).is_some());
        let head = match &meaning {
            Meaning::Foreign(own, _) if own != "Cow" => known::std_path(own)?,
            Meaning::Alias(_) if !is_known => {
                let (site, inside) = self.enter(at, path, given, user, depth)?;
                let alias = self.lookup.parse::<syn::ItemType>(site).ok()?;
                return self.spell(site, &alias.ty, &inside, user, depth + 1);
            }
            Meaning::Plain(site) | Meaning::Alias(site) => self.public_path(*site, &name, user)?,
            _ => return None,
        };
        let each = arguments(path).into_iter();
        let each = each.map(|own| self.spell_argument(at, own, given, user, depth));
        let each: Vec<_> = each.collect::<Option<_>>()?;
        Some(if each.is_empty() { head } else { format!("{head}<{}>", each.join(", ")) })
    }

    /// Searches the libraries that a module can name for the shortest path to a type.
    fn public_path(&mut self, ty: Site, name: &str, user: usize) -> Option<String> {
        let mut libraries = self.lookup.libraries(self.lookup.package(user));
        libraries.sort_by_key(|(_, dir)| dir != self.lookup.package(ty.module));
        let (mut waiting, mut seen) = (VecDeque::new(), BTreeSet::new());
        for (library, _) in libraries {
            waiting.push_back(vec![String::new(), library]);
            while let Some(outer) = waiting.pop_front() {
                let [Meaning::Module(module), ..] = self.lookup.resolve(user, &outer)[..] else {
                    continue;
                };
                let inside = |name: &str| [&outer[..], &[name.to_owned()]].concat();
                let is_it = |own: &Meaning| matches!(own, Meaning::Plain(at) | Meaning::Alias(at) if *at == ty);
                if self.lookup.resolve(user, &inside(name)).iter().any(is_it) {
                    return Some(inside(name)[1..].join("::"));
                }
                let names =
                    self.lookup.names(module).into_iter().filter(|(.., is_public)| *is_public);
                if seen.insert(module) {
                    waiting.extend(names.map(|(name, ..)| inside(&name)));
                }
            }
        }
        None
    }
}

/// Says whether the parameters can be written anywhere: they have no bounds.
fn is_free(generics: &syn::Generics) -> bool {
    generics.where_clause.is_none()
        && generics.lifetimes().count() == 0
        && generics.type_params().all(|own| own.bounds.is_empty())
}

/// Says whether another crate can take the type apart and build it, in every build and with no
/// default of serde's.
fn is_open(input: &DeriveInput, twins: &Twins<'_>) -> bool {
    let is_plain = |all: &[syn::Attribute]| !has(all, "non_exhaustive") && !has(all, "cfg");
    let fields = match &input.data {
        syn::Data::Struct(own) => Vec::from_iter(&own.fields),
        syn::Data::Enum(_) => Vec::new(),
        syn::Data::Union(_) => return false,
    };
    !is_bitflags(input)
        && !twins.has_default
        && is_plain(&input.attrs)
        && twins.members.iter().all(|each| is_plain(each.attributes) && !each.is_in_doubt)
        && fields.iter().all(|field| matches!(field.vis, syn::Visibility::Public(_)))
}
