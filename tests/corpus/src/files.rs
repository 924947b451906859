//! Saves that stand alone.

use savewright::storage::MemoryStorage;
use savewright::{Compression, Error, Format, Options, Save};

use crate::values::*;

pub fn single_files() -> Result<MemoryStorage, Error> {
    let options = || Options::new().stamp(stamp()).attachments(attachments());
    let (plain, json) = (options().compression(Compression::None), options().format(Format::Json));
    let packed = |codec| options().compression(codec).to_bytes(&several_blocks());
    let files = [
        ("values.payload", every_type().encode()?),
        ("values.sav", plain.to_bytes(&every_type())?),
        ("values.json", json.to_bytes(&every_type())?),
        ("lz4.sav", packed(Compression::Lz4)?),
        ("zstd.sav", packed(Compression::Zstd)?),
        ("realm-v1.sav", plain.to_bytes(&realm())?),
        ("realm-v1.json", json.to_bytes(&realm())?),
        ("world-v3.sav", plain.to_bytes(&world())?),
        ("profile-v2.json", json.to_bytes(&profile())?),
        ("scroll-v1.sav", plain.to_bytes(&scroll())?),
        ("scroll-v1.json", json.to_bytes(&scroll())?),
        ("signed.sav", plain.clone().key(KEY).to_bytes(&world())?),
    ];
    let folder = MemoryStorage::new();
    files.into_iter().for_each(|(name, bytes)| folder.insert(name, bytes));
    Ok(folder)
}
