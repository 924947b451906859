//! `savewright import` and `savewright export`

use std::path::PathBuf;

use savewright_compiler::diagnostic::{Code, Diagnostic};
use savewright_compiler::{driver, validate};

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
        /// The message that is a whole save; repeat it for several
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
    /// Print a .proto file that describes the current schema's payloads
    Proto,
}

pub fn export(context: &Context) -> Result {
    let projects = context.projects()?;
    let [project] = &projects[..] else {
        return Err(Error::WrongCall("several crates have schemas; choose one with -C".into()));
    };
    // A draft has a .proto before it has its migration, so only its own errors count.
    let driver::Outcome { mut diagnostics, items, .. } =
        driver::check(project, &Default::default());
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
