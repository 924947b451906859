//! `savewright decode` and `savewright encode`

use std::path::PathBuf;

use savewright::__tools::{Transcoder, json_text};
use savewright_compiler::diagnostic::nearest;
use savewright_model::{Type, Types, Version};

use crate::error::{Error, Result};
use crate::output;
use crate::saves::{SaveArgs, Saves};
use crate::workspace::Context;

#[derive(clap::Args)]
pub struct Args {
    /// The name of a type in the schema
    #[arg(long = "type", value_name = "T")]
    ty: String,
    /// Take the type from this version, and not from today's schema
    #[arg(long, value_name = "VERSION")]
    at: Option<Version>,
    /// The file to read, or - for stdin
    file: PathBuf,
    #[command(flatten)]
    saves: SaveArgs,
}

pub fn decode(args: &Args, context: &Context) -> Result {
    let saves = Saves::new(&args.saves, context)?;
    let (transcoder, bytes) = (transcoder(args, &saves)?, saves.bytes(&args.file)?);
    let payload = transcoder.from_protobuf(&bytes, &saves.limits);
    let json =
        payload.and_then(|payload| transcoder.to_json(&payload, &saves.limits)).map_err(|error| {
            match saves.read_to_sign(&args.file, None) {
                Ok(_) => {
                    "this is a whole save, not a bare payload; `savewright show` prints it".into()
                }
                Err(_) => error.to_string(),
            }
        });
    output::data(json.map_err(Error::at(&args.file))? + "\n")
}

pub fn encode(args: &Args, context: &Context) -> Result {
    let saves = Saves::new(&args.saves, context)?;
    let (transcoder, bytes) = (transcoder(args, &saves)?, saves.bytes(&args.file)?);
    let payload = json_text(&bytes).and_then(|text| transcoder.from_json(&text, &saves.limits));
    let payload = payload.and_then(|payload| transcoder.to_protobuf(&payload, &saves.limits));
    output::binary(payload.map_err(Error::at(&args.file))?)
}

fn transcoder(args: &Args, saves: &Saves<'_>) -> Result<Transcoder> {
    let projects = saves.projects()?;
    let roots = projects.iter().flat_map(|project| &project.roots);
    let all: Vec<&Types> = match args.at {
        None => projects.iter().map(|project| &project.types).collect(),
        Some(at) => roots.filter_map(|root| Some(&root.timeline.get(at)?.schema.types)).collect(),
    };
    let holders = all.iter().filter(|types| types.get(&args.ty).is_some());
    let mut meanings = holders.map(|types| types.reachable_from(&args.ty));
    let name = &args.ty;
    match meanings.next() {
        Some(types) if meanings.all(|other| other == types) => {
            Ok(Transcoder::new(&types, &Type::Named(name.clone())))
        }
        Some(_) => {
            Err(Error::WrongCall(format!("several types are named `{name}`; pick one with -C")))
        }
        None => {
            let names = all.iter().flat_map(|types| types.iter()).map(|(name, _)| name);
            let hint = nearest(name, names).map(|near| format!("; did you mean `{near}`?"));
            let place = args.at.map_or("the schema".into(), |at| format!("version {at}"));
            Err(Error::WrongCall(format!(
                "{place} has no type `{name}`{}",
                hint.unwrap_or_default()
            )))
        }
    }
}
