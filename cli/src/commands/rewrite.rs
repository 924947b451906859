//! `savewright show`, `convert` and `salvage`, each of which writes a save out again.

use std::path::PathBuf;

use savewright::__tools::Document;
use savewright::{Compression, Format};

use crate::error::{Error, Result};
use crate::output;
use crate::saves::{self, Saves};

#[derive(clap::Args)]
pub struct ShowArgs {
    /// A binary or JSON save, or - for stdin
    file: PathBuf,
}

pub fn show(args: &ShowArgs, saves: &Saves<'_>) -> Result {
    let json = saves.read(&args.file)?.into_bytes(&saves.options(Format::Json));
    output::data(json.map_err(Error::at(&args.file))?)
}

#[derive(clap::Args)]
pub struct ConvertArgs {
    /// A binary or JSON save, or - for stdin
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// JSON if it ends in .json, else binary
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// How to compress a binary save
    #[arg(long, value_enum, default_value_t = Method::Lz4)]
    compression: Method,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    None,
    Lz4,
    #[cfg(feature = "zstd")]
    Zstd,
}

pub fn convert(args: &ConvertArgs, saves: &Saves<'_>) -> Result {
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

#[derive(clap::Args)]
pub struct SalvageArgs {
    /// A damaged save, which is left as it is
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// JSON if it ends in .json, else binary [default: JSON on stdout]
    #[arg(value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn salvage(args: &SalvageArgs, saves: &Saves<'_>) -> Result {
    let real_output = args.output.as_ref().and_then(|path| path.canonicalize().ok());
    if real_output.is_some() && real_output == args.input.canonicalize().ok() {
        return Err(Error::WrongCall("OUT is the damaged file itself; name another".into()));
    }
    let (file, options) = (saves.file(&args.input)?, saves.options(Format::Binary));
    let salvaged = Document::salvage(&file, &options, |header| saves.timeline(header));
    let (document, losses) = salvaged.map_err(Error::in_file(&args.input))?;
    losses.iter().for_each(|loss| output::status(format_args!("lost: {loss}")));
    if losses.is_empty() {
        output::status("nothing was lost");
    }
    if let Some(path) = &args.output {
        let old = saves.replaced(path)?;
        return saves.write(path, old.as_ref(), document, &saves.options(saves::format_of(path)));
    }
    let options = saves.options(Format::Json);
    let json = document.into_bytes_over(None, &options, |header| saves.timeline(header));
    output::data(json.map_err(Error::at(&args.input))?)
}
