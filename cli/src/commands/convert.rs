//! `savewright convert`

use std::path::PathBuf;

use savewright::Compression;

use crate::error::{Error, Result};
use crate::output;
use crate::saves::{self, SaveArgs, Saves};
use crate::workspace::Context;

#[derive(clap::Args)]
pub struct Args {
    /// A binary or JSON save, or - for stdin
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// JSON if it ends in .json, else binary
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// How to compress a binary save
    #[arg(long, value_enum, default_value_t = Method::Lz4)]
    compression: Method,
    #[command(flatten)]
    saves: SaveArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    None,
    Lz4,
    #[cfg(feature = "zstd")]
    Zstd,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let saves = Saves::new(&args.saves, context)?;
    let old = saves.replaced(&args.output)?;
    let document = saves.read_to_sign(&args.input, old.as_ref())?;
    let format = saves::format_of(&args.output);
    let options = saves.options(format).compression(match args.compression {
        Method::None => Compression::None,
        Method::Lz4 => Compression::Lz4,
        #[cfg(feature = "zstd")]
        Method::Zstd => Compression::Zstd,
    });
    // An edit may have left a ref to nothing, which the game would clear.
    for warning in document.verify(&options).map_err(Error::at(&args.input))? {
        output::status(format_args!("warning: {}: {warning}", args.input.display()));
    }
    saves.write(&args.output, old.as_ref(), document, &options)
}
