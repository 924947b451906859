//! `savewright salvage`

use std::path::PathBuf;

use savewright::__tools::Document;
use savewright::Format;

use crate::error::{Error, Result};
use crate::output;
use crate::saves::{self, SaveArgs, Saves};
use crate::workspace::Context;

#[derive(clap::Args)]
pub struct Args {
    /// A damaged save, which is left as it is
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// JSON if it ends in .json, else binary [default: JSON on stdout]
    #[arg(value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    saves: SaveArgs,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let real_output = args.output.as_ref().and_then(|path| path.canonicalize().ok());
    if real_output.is_some() && real_output == args.input.canonicalize().ok() {
        return Err(Error::WrongCall("OUT is the damaged file itself; name another".into()));
    }
    let saves = Saves::new(&args.saves, context)?;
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
