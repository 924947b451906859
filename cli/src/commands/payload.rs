//! `savewright decode` and `savewright encode`

use std::path::PathBuf;

use savewright::__tools::{Transcoder, json_text};
use savewright_model::{Type, Types, Version};

use crate::error::{Error, Result, did_you_mean};
use crate::output;
use crate::saves::Saves;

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
}

pub fn decode(args: &Args, saves: &Saves<'_>) -> Result {
    let (transcoder, bytes) = (transcoder(args, saves)?, saves.bytes(&args.file)?);
    let payload = transcoder.from_protobuf(&bytes, &saves.limits);
    let json = payload.and_then(|payload| transcoder.to_json(&payload, &saves.limits));
    if json.is_err() && saves.read_to_sign(&args.file, None).is_ok() {
        let why = "this is a whole save, not a bare payload; `savewright show` prints it";
        return Err(Error::at(&args.file)(why));
    }
    output::data(json.map_err(Error::at(&args.file))? + "\n")
}

pub fn encode(args: &Args, saves: &Saves<'_>) -> Result {
    let (transcoder, bytes) = (transcoder(args, saves)?, saves.bytes(&args.file)?);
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
    let Some(types) = meanings.next() else {
        let hint = did_you_mean(name, all.iter().flat_map(|types| types.iter()).map(|each| each.0));
        let place = args.at.map_or("the schema".into(), |at| format!("version {at}"));
        return Err(Error::WrongCall(format!("{place} has no type `{name}`{hint}")));
    };
    if meanings.any(|other| other != types) {
        return Err(Error::WrongCall(format!(
            "several types are named `{name}`; pick one with -C"
        )));
    }
    Ok(Transcoder::new(&types, &Type::Named(name.clone())))
}
