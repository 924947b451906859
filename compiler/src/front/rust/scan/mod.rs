//! Finds a package's derived roots and all that they reach, without compiling anything.

mod bitflags;
mod defaults;
mod evaluator;
mod known;
mod lints;
pub(crate) mod lookup;
mod mirrors;
mod modules;
mod names;
mod numbers;
mod resolve;
mod tokens;
mod uses;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;
use std::{panic, thread};

use quote::ToTokens;

use self::modules::{Modules, Site};
use self::resolve::{Names, Resolver};
use super::item::{Body, Item};
use super::manifest::Read;
use super::types::{self, UNKNOWN};
use super::{Reader, digest, standalone};
use crate::ast::{self, Items, Spanned, TypeKind};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::front::scanned::{DerivedRoot, Scanned, Target};
use crate::validate::rust_spelling;

struct Scan<'a> {
    modules: Modules<'a>,
    /// The contents of the package's schema files.
    schema: &'a Items,
    pub result: Scanned,
    /// Each derived type that was read, with its errors. They go by their spans, since two crates can
    /// share a file.
    items: BTreeMap<Span, (Option<Rc<Item>>, Vec<Diagnostic>)>,
    /// The declaration and the name of each type that was reached.
    reached: BTreeSet<(Span, String)>,
    /// The digest of each use of a generic type.
    digests: BTreeMap<String, u64>,
    /// Which arguments of each use are a bare `u8`, of which a `Vec` is `bytes`.
    bytes: BTreeMap<String, Vec<bool>>,
    /// Whether a length has counted variants, or the items of a constant, since this was last taken.
    has_counted: bool,
    waiting: Vec<(String, Rc<Item>, Rc<Names>)>,
}

/// Places the tokens of an item that was parsed on its own.
fn locator(item: Span) -> impl Fn(proc_macro2::Span) -> Span {
    move |token| {
        let range = token.byte_range();
        Span::new(item.file, item.start + range.start..item.start + range.end)
    }
}

/// Scans the crates of the package in `dir`, whose schema files declare `schema`.
pub(crate) fn scan(dir: &Path, targets: &[Target], schema: &Items, read: Read<'_>) -> Scanned {
    // Unoptimised, as in a build script, syn takes some 50 KB of stack for each level of a type.
    let builder = thread::Builder::new().stack_size(32 << 20);
    thread::scope(|scope| {
        let scanning = builder.spawn_scoped(scope, || scan_here(dir, targets, schema, read));
        let scanned = scanning.expect("the system starts one more thread").join();
        scanned.unwrap_or_else(|panic| panic::resume_unwind(panic))
    })
}

fn scan_here(dir: &Path, targets: &[Target], schema: &Items, read: Read<'_>) -> Scanned {
    let generated =
        schema.declarations.iter().map(|each| &each.name).chain(&schema.unreadable_types);
    let generated = generated.map(|name| (rust_spelling(&name.value).into(), name.value.clone()));
    let mut modules = Modules::new(Box::new(read), generated.collect());
    targets.iter().for_each(|target| _ = modules.load_crate(&target.path, dir));
    // Resolving names will load other packages too.
    let own = modules.derived.clone();
    let mut scan = Scan::new(modules, schema);

    for &(site, _) in own.iter().filter(|(_, is_root)| *is_root) {
        Resolver::run(&mut scan, Names::at(site).into(), |own| {
            own.derived(site, Vec::new(), site.span)
        });
    }
    scan.result.items.has_unreadable_versions = !scan.result.diagnostics.is_empty();
    let mut lowered = Vec::new();
    while let Some((name, item, names)) = scan.waiting.pop() {
        scan.lower(&name, &item, &names);
        lowered.push((name, item, names.site));
    }
    defaults::read(&mut scan, &lowered);
    let mut seen: BTreeSet<_> = scan.reached.iter().map(|(span, _)| *span).collect();
    let unreached = own.into_iter().filter(|(site, _)| seen.insert(site.span));
    unreached.for_each(|(site, _)| scan.check_alone(site));

    let mut result = scan.result;
    result.items.declarations.sort_by_key(|each| each.span);
    result
}

impl<'a> Scan<'a> {
    fn new(modules: Modules<'a>, schema: &'a Items) -> Self {
        let (result, items, reached, digests, bytes, has_counted, waiting) = Default::default();
        Self { modules, schema, result, items, reached, digests, bytes, has_counted, waiting }
    }

    fn read(&mut self, site: Site, diagnostics: &mut Vec<Diagnostic>) -> Option<Item> {
        let input = bitflags::parse_item(&self.modules, site.span).map_err(|message| {
            let fault = Diagnostic::error(Code::Syntax, self.modules.head(site.span), message);
            diagnostics.push(fault.label("in this declaration"));
        });
        let mut item =
            Item::read(&input.ok()?, &mut Reader { locate: &locator(site.span), diagnostics });
        self.result.derived.insert(site.span, item.condition);
        let stored = item.records().into_iter().flat_map(|(_, fields)| &fields.stored);
        let skipped = stored.filter(|field| field.serde.skip.is_some());
        self.result.skipped_by_serde.extend(skipped.map(|field| field.written.span));
        match &mut item.body {
            Body::Enum(variants) => {
                let defaults = variants.iter().filter(|each| each.is_default);
                self.result.defaults.variants.extend(defaults.map(|each| each.written.span));
                let numbers = numbers::written_by_serde(self, site).unwrap_or_default();
                let places = variants.iter().map(|each| each.written.span);
                self.result.defaults.discriminants.extend(places.zip(numbers));
            }
            Body::Bitflags(flags) => match bitflags::flags(self, site, &item.ident, diagnostics) {
                Some(found) => *flags = found,
                None => {
                    let name = &item.ident;
                    let message =
                        format!("no `bitflags!` in this module lists the flags of `{name}`");
                    let fault = Diagnostic::error(Code::InvalidType, item.name.span, message);
                    diagnostics.push(fault.help("move it here, or use a struct of `bool`s"));
                }
            },
            _ => {}
        }
        Some(item)
    }

    /// Returns a derived type as far as it can be read, and keeps its errors back.
    fn parsed(&mut self, site: Site) -> Option<Rc<Item>> {
        if !self.items.contains_key(&site.span) {
            let mut diagnostics = Vec::new();
            let item = self.read(site, &mut diagnostics).map(Rc::new);
            self.items.insert(site.span, (item, diagnostics));
        }
        self.items[&site.span].0.clone()
    }

    /// Returns a derived type that a root reaches. If it has errors, it reports them and gives its
    /// name.
    fn item(&mut self, site: Site) -> Result<Rc<Item>, String> {
        let item = self.parsed(site);
        let diagnostics = &self.items[&site.span].1;
        if let Some(item) = item.clone().filter(|_| diagnostics.is_empty()) {
            return Ok(item);
        }
        let name = item.as_ref().map_or(UNKNOWN, |item| &item.name.value).to_owned();
        if self.reached.insert((site.span, name.clone())) {
            self.result.diagnostics.extend_from_slice(diagnostics);
            // What was misread would look like a change, or like a second mistake.
            self.result.items.unreadable_types.extend(item.map(|item| item.name.clone()));
        }
        Err(name)
    }

    fn lower(&mut self, name: &str, item: &Item, names: &Rc<Names>) {
        let mut parts = Vec::new();
        let mut declaration = item.declaration(&mut |field| {
            let (ty, digest) = resolve::field(self, names.clone(), field);
            parts.push(digest);
            ty
        });
        declaration.name.value = name.into();
        self.result.items.declarations.push(declaration);
        self.result.shapes.insert(name.into(), digest::shape(item, parts));
        if item.version.is_some() {
            self.add_root(names.site, item);
        }
    }

    fn add_root(&mut self, site: Site, item: &Item) {
        if !self.modules.is_in_own_package(site.module) {
            let name = &item.ident;
            let message =
                format!("`{name}` is a root of another package, so it cannot be a field here");
            let fault = Diagnostic::error(Code::InvalidType, item.name.span, message)
                .help("move its fields into a struct that both roots hold");
            self.result.items.has_unreadable_versions = true;
            return self.result.diagnostics.push(fault);
        }
        let visibility = item.visibility.to_token_stream().to_string();
        let root = DerivedRoot { variable: digest::root_variable(item), visibility };
        self.result.roots.insert(item.name.value.clone(), root);
        self.result.blocks.extend(item.blocks.iter().cloned());
    }

    fn check_alone(&mut self, site: Site) {
        let mut diagnostics = Vec::new();
        if let Some(item) = self.read(site, &mut diagnostics) {
            let reader = &mut Reader { locate: &locator(site.span), diagnostics: &mut diagnostics };
            self.result.unreached.push(standalone::check(&item, reader));
        }
        self.result.diagnostics.append(&mut diagnostics);
    }
}

impl Scanned {
    /// Refuses a derived type in a schema file. Generated code cannot name it, since it may be
    /// private.
    pub fn refuse_in_schema_files(&mut self, schema: &mut Items) {
        if self.items.declarations.is_empty() && self.unreached.is_empty() {
            return;
        }
        let own: BTreeSet<_> =
            schema.declarations.iter().map(|each| each.name.value.clone()).collect();
        let derived = self.items.declarations.iter().chain(&self.unreached).map(|each| &each.name);
        let derived: BTreeMap<_, _> = derived
            .filter(|name| !own.contains(&name.value))
            .map(|name| (name.value.as_str(), name.span))
            .collect();
        let mut refuse = |ty: &mut ast::TypeExpr| {
            let TypeKind::Named(name) = &ty.value else { return };
            let Some(declared) = derived.get(name.as_str()) else { return };
            let message = format!("a schema file cannot hold the derived type `{name}`");
            let fault = Diagnostic::error(Code::InvalidType, ty.span, message)
                .related(*declared, "derived here")
                .help("move it into a schema file, or derive the type that holds it: a derived type can hold both kinds");
            self.diagnostics.push(fault);
            ty.value = types::unknown();
        };
        for declaration in &mut schema.declarations {
            match &mut declaration.body {
                ast::Body::Newtype(ty) => types::walk(ty, &mut refuse),
                ast::Body::Struct(all) | ast::Body::Enum(all) | ast::Body::Flags(all) => {
                    for member in all {
                        types::walk(&mut member.ty, &mut refuse);
                        for field in &mut member.fields {
                            types::walk(&mut field.ty, &mut refuse);
                        }
                    }
                }
            }
        }
        if !self.diagnostics.is_empty() {
            // An error has explained each type that is unknown.
            schema.unreadable_types.push(Spanned { value: UNKNOWN.into(), span: Span::default() });
        }
    }
}
