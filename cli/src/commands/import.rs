//! `savewright import`

use std::path::PathBuf;

use crate::error::Result;
use crate::proto;
use crate::workspace::Context;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    language: Language,
}

#[derive(clap::Subcommand)]
enum Language {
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
}

pub fn run(args: &Args, context: &Context) -> Result {
    let Language::Proto { paths, roots, includes } = &args.language;
    proto::import::import(&context.top(), paths, includes, roots)
}
