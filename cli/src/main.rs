//! The `savewright` command.

mod adopt;
mod against;
mod branches;
mod checks;
mod commands;
mod error;
mod files;
mod git;
mod golden;
mod inspect;
mod lsp;
mod output;
mod proto;
mod report;
mod saves;
mod workspace;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use commands::Command;
use error::Error;
use workspace::Context;

/// Checks, releases and inspects game saves and their schemas.
#[derive(Parser)]
#[command(name = "savewright", version)]
struct Cli {
    /// Work on this crate, workspace or folder with schemas/ in it
    #[arg(short = 'C', value_name = "DIR", global = true)]
    dir: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = Context::new(cli.dir).and_then(|context| cli.command.run(&context));
    let Err(error) = result else { return ExitCode::SUCCESS };
    if !matches!(error, Error::Findings) {
        output::status(format_args!("error: {}", error.message()));
    }
    ExitCode::from(if matches!(error, Error::WrongCall(_)) { 2 } else { 1 })
}
