//! One file for each command, with its `Args` and its `run`.

mod completions;
mod convert;
mod diff;
mod explain;
mod export;
mod fmt;
mod import;
mod init;
mod lint;
mod log;
mod payload;
mod release;
mod resolve;
mod salvage;
mod scaffold;
mod show;
mod size;
mod verify;

use clap::Subcommand;

use crate::error::Result;
use crate::workspace::Context;

#[derive(Subcommand)]
pub enum Command {
    /// Set a crate up: dependencies, build.rs and a first schema
    Init(init::Args),
    /// Run every check, and write nothing
    Lint(lint::Args),
    /// Raise the version if it must, and write the migration block and its Rust stubs
    Scaffold,
    /// Lint, then move each draft and its migration block into the history
    Release(release::Args),
    /// Mend a merge of two branches that released the same version
    Resolve(resolve::Args),
    /// Print what each version changed, as Markdown for release notes
    Log(log::Args),
    /// Give the schema files their canonical layout
    Fmt(fmt::Args),
    /// Print the reason for a check, with an example
    Explain(explain::Args),
    /// Print a save as a JSON save
    Show(show::Args),
    /// Check the checksums and constraints of saves
    Verify(verify::Args),
    /// Print the differences between two saves, by path
    Diff(diff::Args),
    /// Break a save's size down by section and field
    Size(size::Args),
    /// Turn a JSON save into a binary one or back, at its own version
    Convert(convert::Args),
    /// Write what can be read of a damaged save, and list what cannot
    Salvage(salvage::Args),
    /// Print a bare payload as JSON
    Decode(payload::Args),
    /// Write JSON to stdout as a bare payload
    Encode(payload::Args),
    /// Print the completion script for a shell
    Completions(completions::Args),
    /// Write a schema from another schema language
    Import(import::Args),
    /// Print the current schema in another schema language
    Export(export::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result {
        match self {
            Self::Init(args) => init::run(&args, context),
            Self::Lint(args) => lint::run(&args, context),
            Self::Release(args) => release::run(&args, context),
            Self::Scaffold => scaffold::run(context),
            Self::Resolve(args) => resolve::run(&args, context),
            Self::Log(args) => log::run(&args, context),
            Self::Fmt(args) => fmt::run(&args, context),
            Self::Explain(args) => explain::run(&args),
            Self::Show(args) => show::run(&args, context),
            Self::Verify(args) => verify::run(&args, context),
            Self::Diff(args) => diff::run(&args, context),
            Self::Size(args) => size::run(&args, context),
            Self::Convert(args) => convert::run(&args, context),
            Self::Salvage(args) => salvage::run(&args, context),
            Self::Decode(args) => payload::decode(&args, context),
            Self::Encode(args) => payload::encode(&args, context),
            Self::Completions(args) => completions::run(&args),
            Self::Import(args) => import::run(&args, context),
            Self::Export(args) => export::run(&args, context),
        }
    }
}
