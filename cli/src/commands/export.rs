//! `savewright export`

use savewright_compiler::diagnostic::{Code, Diagnostic};
use savewright_compiler::{driver, validate};

use crate::error::{Error, Result};
use crate::workspace::Context;
use crate::{output, proto};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    language: Language,
}

#[derive(clap::Subcommand)]
enum Language {
    /// Print a .proto file that describes the current schema's payloads
    Proto,
}

pub fn run(Args { language: Language::Proto }: &Args, context: &Context) -> Result {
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
