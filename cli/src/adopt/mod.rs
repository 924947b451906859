//! Turns a game's serde types into derived ones, in memory.
//!
//! Each [round] follows the root with the scan's name resolution, and edits what it reaches.
//! The next one reads those edits too, such as the fields of a new mirror, until nothing changes.
//! The compiler's checks then give the defaults.

mod attributes;
mod dependencies;
mod fields;
mod known;
mod macros;
mod mirror;
mod round;
mod twins;
mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use savewright_compiler::diagnostic::{Code, Diagnostic, Edit};
use savewright_compiler::edit::{self, Changes};
use savewright_compiler::front::{Lookup, Meaning, Site};
use savewright_compiler::project::Project;
use syn::{GenericArgument, GenericParam};

use self::round::Round;
use crate::error::{Error, Result, did_you_mean};

/// How deep a type may nest, with its aliases written out.
const MAX_DEPTH: usize = 48;

/// What the user asks for.
pub struct Request<'a> {
    /// The root's name, or its path from the top of its crate.
    pub root: &'a str,
    /// Whether the old files are JSON, so that each type must keep serde's form.
    pub is_json: bool,
    /// The text of every history in the workspace.
    pub histories: &'a [String],
}

/// What came of it.
pub struct Adopted {
    pub changes: Changes,
    /// The packages with derived types, each with the runtime's features that it needs.
    pub features: BTreeMap<PathBuf, BTreeSet<&'static str>>,
    /// What is left to the user, or else what the checks say.
    pub diagnostics: Vec<Diagnostic>,
}

impl Request<'_> {
    /// Says whether a history may have this type, or a use of it.
    fn is_released(&self, name: &str) -> bool {
        let is_gap = |own: char| !own.is_alphanumeric() && own != '_';
        let mut words = self.histories.iter().flat_map(|text| text.split(is_gap));
        words.any(|word| {
            word.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
        })
    }
}

pub fn adopt(original: &Project, request: &Request<'_>) -> Result<Adopted> {
    let (mut changes, mut found) = (Changes::new(original.clone()), None);
    for _ in 0..2 * MAX_DEPTH {
        let root = find_root(&mut changes.project.lookup(), &original.dir, request)?;
        let mut next = Round::new([original, &changes.project], request, &mut found).run(root);
        // What is left may then be no more than a type that was not found.
        if let Some(Err(why)) = found.as_ref().filter(|_| !next.left.is_empty()) {
            return Err(Error::Failed(format!(
                "`cargo metadata` did not find the dependencies, so nothing was written:\n{why}"
            )));
        }
        changes.summary.append(&mut next.summary);
        if next.edits.is_empty() && next.left.is_empty() {
            next.left = changes.check().diagnostics.into_iter().map(with_way_out).collect();
            next.edits = next.left.iter().filter_map(default_of_serde).flatten().cloned().collect();
            next.edits.dedup();
        }
        if next.edits.is_empty() {
            return Ok(Adopted { changes, features: next.features, diagnostics: next.left });
        }
        for source in next.edits.iter().map(|edit| &changes.project.sources[edit.span.file]) {
            if source.first_undecodable().is_some() {
                return Err(Error::at(source.path())("it is not UTF-8, so nothing was written"));
            }
        }
        changes.write(edit::apply(&changes.project, next.edits));
    }
    Err(Error::Failed("the search for types does not end, so nothing was written".into()))
}

/// Adds the way out that changes no code to a check's refusal, such as that of a float in a key.
fn with_way_out(fault: Diagnostic) -> Diagnostic {
    let help = match fault.code {
        _ if !fault.is_error() => None,
        Code::InvalidType => {
            Some("to keep the type, write `serde` in the `#[save(…)]` of the field that holds it")
        }
        _ if is_about_serde(&fault) => Some(
            "to keep serde's default, write `serde` in the `#[save(…)]` of the field that the file lacks",
        ),
        _ => None,
    };
    fault.helps(help)
}

fn is_about_serde(fault: &Diagnostic) -> bool {
    fault.message.starts_with("a file that lacks")
}

/// Picks the fix that gives a field what serde gave it, where a check has one.
fn default_of_serde(fault: &Diagnostic) -> Option<&Vec<Edit>> {
    let mut fixes = fault.fixes();
    let fix = fixes.find(|fix| {
        is_about_serde(fault) && fix.text.starts_with("write a default")
            || fix.text.ends_with("`#[save(skip, default)]`")
    });
    fix.map(|fix| &fix.edits)
}

fn find_root(
    lookup: &mut Lookup<'_>,
    dir: &std::path::Path,
    request: &Request<'_>,
) -> Result<Site> {
    let name = request.root;
    let path = name.strip_prefix("crate::").unwrap_or(name).split("::");
    let path = Vec::from_iter(["crate"].into_iter().chain(path).map(String::from));
    let (mut found, mut known) = (BTreeMap::new(), BTreeSet::new());
    for module in Vec::from_iter((0..lookup.module_count()).filter(|at| lookup.package(*at) == dir))
    {
        let mut meanings =
            if name.contains("::") { lookup.resolve(module, &path) } else { Vec::new() };
        for (own, meaning, _) in lookup.names(module) {
            meanings.extend((own == name).then_some(meaning));
            known.insert(own);
        }
        found.extend(meanings.into_iter().filter_map(|meaning| match meaning {
            Meaning::Plain(site) | Meaning::Derived(site) => Some((site.span, site)),
            _ => None,
        }));
    }
    found.retain(|_, site| lookup.package(site.module) == dir);
    let refuse = |why: String| Err(Error::WrongCall(why));
    let site = match Vec::from_iter(found.into_values())[..] {
        [site] => site,
        [] => {
            let near =
                did_you_mean(name, known.iter().map(|own| &**own).filter(|own| *own != name));
            return refuse(format!("this package declares no type `{name}`{near}"));
        }
        _ => {
            return refuse(format!(
                "several types are named `{name}`; give the path, as in `crate::world::{name}`"
            ));
        }
    };
    let input = lookup.parse_type(site).map_err(|why| Error::Failed(format!("`{name}`: {why}")))?;
    let [serde, save] = ["serde", "save"].map(|name| attributes::Arguments::of(&input.attrs, name));
    let is_named = matches!(&input.data, syn::Data::Struct(own) if matches!(own.fields, syn::Fields::Named(_)));
    if !is_named || !input.generics.params.is_empty() || serde.has("transparent") {
        return refuse(format!(
            "a root is a struct with named fields and no parameters; put `{name}` into one, and adopt that"
        ));
    }
    let is_derived = attributes::Arguments::of(&input.attrs, "derive").has("Save");
    if is_derived && !save.has("root") && request.is_released(&input.ident.to_string()) {
        return refuse(format!("`{name}` is part of a released root; put it into a new root"));
    }
    Ok(site)
}

/// Lists the names of the parameters, without lifetimes.
fn parameters(generics: &syn::Generics) -> Vec<String> {
    let each = generics.params.iter().filter_map(|parameter| match parameter {
        GenericParam::Type(own) => Some(own.ident.to_string()),
        GenericParam::Const(own) => Some(own.ident.to_string()),
        GenericParam::Lifetime(_) => None,
    });
    each.collect()
}

/// Lists the arguments at the end of a path, without lifetimes.
fn arguments(path: &syn::Path) -> Vec<&GenericArgument> {
    let last = path.segments.last().map(|last| &last.arguments);
    let Some(syn::PathArguments::AngleBracketed(list)) = last else { return Vec::new() };
    list.args.iter().filter(|each| !matches!(each, GenericArgument::Lifetime(_))).collect()
}
