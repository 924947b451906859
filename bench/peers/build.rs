//! Generates buffa's types, which takes protoc. Where `BENCH_REAL` names a folder with the real saves'
//! schema, it generates every peer's types for those too.

use std::path::PathBuf;
use std::{env, fs};

use prost::Message;
use prost_types::FileDescriptorSet;
use prost_types::field_descriptor_proto::{Label, Type};

const PEERS: &str = "#[derive(bilrost::Message, savefile_derive::Savefile, bitcode::Encode, \
    bitcode::Decode, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize, serde::Serialize, \
    serde::Deserialize)]";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rustc-check-cfg=cfg(real)");
    println!("cargo::rerun-if-env-changed=BENCH_REAL");
    // The other peers keep no unknown fields either.
    let buffa = || buffa_build::Config::new().preserve_unknown_fields(false);
    buffa().lazy_views(true).files(&["workloads.proto"]).includes(&["."]).compile()?;
    let Some(dir) = env::var_os("BENCH_REAL").map(PathBuf::from) else { return Ok(()) };
    println!("cargo::rustc-cfg=real");

    let schema = dir.join("schema.pb");
    let files = FileDescriptorSet::decode(&*fs::read(&schema)?)?;
    let names: Vec<_> = files.file.iter().map(|file| file.name()).collect();
    buffa().generate_views(false).descriptor_set(schema).files(&names).compile()?;

    // Every other peer uses the structs that prost generates.
    let mut config = prost_build::Config::new();
    config.message_attribute(".", PEERS);
    let mut waiting: Vec<_> = files
        .file
        .iter()
        .flat_map(|file| {
            file.message_type.iter().map(|message| (format!(".{}", file.package()), message))
        })
        .collect();
    while let Some((scope, message)) = waiting.pop() {
        let path = format!("{scope}.{}", message.name());
        for field in &message.field {
            let encoding = match (field.label(), field.r#type()) {
                (Label::Repeated, Type::Bytes) => "unpacked<plainbytes>",
                (_, Type::Bytes) => "plainbytes",
                (Label::Repeated, Type::Message | Type::String) => continue,
                (Label::Repeated, _) => "packed",
                _ => continue,
            };
            config.field_attribute(
                format!("{path}.{}", field.name()),
                format!("#[bilrost(encoding({encoding}))]"),
            );
        }
        waiting.extend(message.nested_type.iter().map(|nested| (path.clone(), nested)));
    }
    Ok(config.compile_fds(files)?)
}
