//! `savewright import` and `savewright export`

use std::collections::BTreeMap;
use std::path::PathBuf;

use savewright_compiler::diagnostic::{Code, Diagnostic};
use savewright_compiler::evolution::RootStatus;
use savewright_compiler::{driver, validate};
use savewright_model::{Types, Version};

use crate::error::{Error, Result};
use crate::workspace::Context;
use crate::{output, proto};

#[derive(clap::Subcommand)]
pub enum Import {
    /// Write a schema that reads the same bytes as a protobuf message
    Proto {
        /// .proto files, folders of them, or descriptor sets
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// The message that becomes a root; repeat it for several
        #[arg(long = "root", required = true, value_name = "MESSAGE")]
        roots: Vec<String>,
        /// Look for imports in this folder first
        #[arg(short = 'I', long = "include", value_name = "DIR")]
        includes: Vec<PathBuf>,
    },
    /// Bring in another branch's versions, with the golden saves and step files that lie beside them
    History {
        /// The history in a checkout of that branch
        file: PathBuf,
    },
}

pub fn import(args: &Import, context: &Context) -> Result {
    match args {
        Import::Proto { paths, roots, includes } => {
            proto::import::import(&context.top(), paths, includes, roots)
        }
        Import::History { file } => super::history::import(file, context),
    }
}

#[derive(clap::Subcommand)]
pub enum Export {
    /// Print a .proto file that describes a schema's payloads
    Proto {
        /// Describe this version, and not today's schema
        #[arg(long, value_name = "VERSION")]
        at: Option<Version>,
        /// With --at, describe only this root [default: each that has the version]
        #[arg(long, value_name = "ROOT", requires = "at")]
        root: Option<String>,
    },
}

pub fn export(Export::Proto { at, root }: &Export, context: &Context) -> Result {
    let projects = context.projects()?;
    let [project] = &projects[..] else {
        return Err(Error::WrongCall("several crates have schemas; choose one with -C".into()));
    };
    // A draft has a .proto before it has its migration, so only its own errors count.
    let driver::Outcome { mut diagnostics, items, statuses, checked, .. } =
        driver::check(project, &Default::default());
    if let Some(at) = at {
        let mut schema = validate::Validated::default();
        schema.types = types_at(&statuses, *at, root.as_deref()).inspect_err(|_| {
            // An error may be what hides the version.
            if checked.is_none() {
                output::diagnostics(&diagnostics, &project.sources);
            }
        })?;
        return output::data(proto::export::proto_text(&schema));
    }
    diagnostics.retain(|each| each.code == Code::Syntax || items.has_unreadable_text);
    let validated = validate::validate(&items, &mut diagnostics);
    if diagnostics.iter().any(Diagnostic::is_error) {
        diagnostics.sort_by_key(|each| each.span);
        diagnostics.dedup();
        output::diagnostics(&diagnostics, &project.sources);
        return Err(Error::Findings);
    }
    output::data(proto::export::proto_text(&validated))
}

/// Joins the types that each root, or the one named, had at this version.
fn types_at(statuses: &[RootStatus], at: Version, root: Option<&str>) -> Result<Types> {
    let (mut types, mut known) = (Types::default(), Vec::new());
    for status in statuses {
        // A draft with errors does not hide the releases before it.
        let released = status.history.as_ref().map(|history| &history.timeline);
        let whole = status.root.as_ref().map(|root| &root.timeline);
        // Only the history has the retired versions, and only the build has the draft.
        let all = released.into_iter().chain(whole).flat_map(|timeline| timeline.releases());
        let releases = BTreeMap::from_iter(all.map(|each| (each.schema.version, each)));
        let versions = releases.keys().map(Version::to_string);
        known.push(format!(
            "`{}` has {}",
            status.declared.name,
            Vec::from_iter(versions).join(", ")
        ));
        let release =
            releases.get(&at).filter(|_| root.is_none_or(|root| root == status.declared.name));
        for (name, def) in release.into_iter().flat_map(|release| release.schema.types.iter()) {
            if types.get(name).is_some_and(|other| other != def) {
                return Err(Error::WrongCall(format!(
                    "`{name}` differs between the roots that have a version {at}; pick one with --root"
                )));
            }
            types.insert(name, def.clone());
        }
    }
    if types.iter().next().is_none() {
        let (of, known) =
            (root.map_or(String::new(), |root| format!(" of `{root}`")), known.join("; "));
        return Err(Error::WrongCall(format!("there is no version {at}{of}: {known}")));
    }
    Ok(types)
}
