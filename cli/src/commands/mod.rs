//! The commands. Each file has the arguments and the code of one, or of a few that belong together.

mod adopt;
mod diff;
mod edit;
mod explain;
mod fmt;
mod generate;
mod history;
mod init;
mod lint;
mod log;
mod migrate;
mod payload;
mod proto;
mod release;
mod resolve;
mod rewrite;
mod scaffold;
mod size;
mod verify;

use clap::{CommandFactory, Subcommand};

use crate::error::Result;
use crate::output;
use crate::saves::SaveArgs;
use crate::workspace::Context;

#[derive(Subcommand)]
pub enum Command {
    /// Set up a crate or a C# project, with a first schema
    Init(init::Args),
    /// Derive `Save` for a game's serde types, so that its old saves load
    Adopt(adopt::Args),
    /// Run every check, and write nothing
    Lint(lint::Args),
    /// Raise the version if needed, and write the migration block and its stubs
    Scaffold(scaffold::Args),
    /// Lint, then write the code of a game that is not in Rust
    #[command(subcommand)]
    Generate(generate::Language),
    /// Lint, then move each draft and its migration block into the history
    Release(release::Args),
    /// Turn the last version back into a draft, if it never shipped
    Unrelease(history::UnreleaseArgs),
    /// Drop old versions from the build, so that their saves no longer load
    Retire(history::RetireArgs),
    /// After a git merge, bring the releases of both branches into the history
    Resolve(resolve::Args),
    /// Print what each version changed, as Markdown for release notes
    Log(log::Args),
    /// Give the schema files their canonical layout
    Fmt(fmt::Args),
    /// Print the reason for a check, with an example
    Explain(explain::Args),
    /// Bring in another branch's history, or a schema of another language
    #[command(subcommand)]
    Import(proto::Import),
    /// Print a schema in another schema language
    #[command(subcommand)]
    Export(proto::Export),
    /// Print a save as a JSON save
    Show(SaveArgs<rewrite::ShowArgs>),
    /// Check the checksums and constraints of saves
    Verify(SaveArgs<verify::Args>),
    /// Print the differences between two saves, by path
    Diff(SaveArgs<diff::Args>),
    /// Break a save's size down by section and field
    Size(SaveArgs<size::Args>),
    /// Turn a JSON save into a binary one or back, at its own version
    Convert(SaveArgs<rewrite::ConvertArgs>),
    /// Change a save in your editor or with --set, and set the earlier file aside
    Edit(SaveArgs<edit::Args>),
    /// Bring saves to the current version, with the game's hooks
    Migrate(SaveArgs<migrate::Args>),
    /// Write what can be read of a damaged save, and list what cannot
    Salvage(SaveArgs<rewrite::SalvageArgs>),
    /// Print a bare payload as JSON
    Decode(SaveArgs<payload::Args>),
    /// Write JSON to stdout as a bare payload
    Encode(SaveArgs<payload::Args>),
    /// Run the language server for an editor, on stdin and stdout
    Lsp,
    /// Print the completion script for a shell
    Completions {
        /// The shell that the script is for
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result {
        match self {
            Self::Init(args) => init::run(&args, context),
            Self::Adopt(args) => adopt::run(&args, context),
            Self::Lint(args) => lint::run(&args, context),
            Self::Generate(args) => generate::run(&args, context),
            Self::Release(args) => release::run(&args, context),
            Self::Unrelease(args) => history::unrelease(&args, context),
            Self::Retire(args) => history::retire(&args, context),
            Self::Scaffold(args) => scaffold::run(&args, context),
            Self::Resolve(args) => resolve::run(&args, context),
            Self::Log(args) => log::run(&args, context),
            Self::Fmt(args) => fmt::run(&args, context),
            Self::Explain(args) => explain::run(&args),
            Self::Lsp => crate::lsp::run(),
            Self::Show(args) => args.run(context, rewrite::show),
            Self::Verify(args) => args.run(context, verify::run),
            Self::Diff(args) => args.run(context, diff::run),
            Self::Size(args) => args.run(context, size::run),
            Self::Convert(args) => args.run(context, rewrite::convert),
            Self::Edit(args) => args.run(context, edit::run),
            Self::Migrate(args) => args.run(context, migrate::run),
            Self::Salvage(args) => args.run(context, rewrite::salvage),
            Self::Decode(args) => args.run(context, payload::decode),
            Self::Encode(args) => args.run(context, payload::encode),
            Self::Completions { shell } => completions(shell),
            Self::Import(args) => proto::import(&args, context),
            Self::Export(args) => proto::export(&args, context),
        }
    }
}

fn completions(shell: clap_complete::Shell) -> Result {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut crate::Cli::command(), "savewright", &mut script);
    output::data(script)
}
