//! The saves of mods, inside a game's.

use super::{Document, SaveFile};
use crate::file::format::json::Envelope;
use crate::file::format::{Footprint, Opened, mods};
use crate::{Error, Limits, Options, Warning};

/// What [`SaveFile::verify_mods`] found.
#[derive(Debug, Default)]
pub struct SoundMods {
    /// The name of each mod, with the version of its data.
    pub versions: Vec<(String, crate::Version)>,
    /// What the mods' own loads would get past.
    pub warnings: Vec<Warning>,
}

impl Document {
    /// Opens the mod's save that an attachment holds, by the schema inside it.
    pub fn of_mod(save: &[u8], limits: &Limits) -> Result<Self, Error> {
        let (header, schema, body) = mods::open(save, limits)?;
        Ok(Self::new(header, schema, body, Footprint::whole(save)))
    }
}

impl SaveFile {
    /// Checks the data of each mod against the schema inside it.
    pub fn verify_mods(&self, options: &Options) -> Result<SoundMods, Error> {
        let body = match options.open(self)? {
            Opened::Binary(reader) => reader.body()?,
            Opened::Json(text) => {
                let mut envelope = Envelope::read(&text)?;
                envelope.read_mods(&options.limits)?;
                envelope.into_data()?.0
            }
        };
        let mut sound = SoundMods::default();
        for (name, save) in mods::all(&body.attachments) {
            let in_mod = |error| mods::in_mod(name, error);
            let own = Document::of_mod(save, &options.limits).map_err(in_mod)?;
            let mut warnings = own.verify(options).map_err(in_mod)?;
            warnings.extend(own.mend_warnings());
            warnings.iter_mut().for_each(|warning| mods::move_under(name, &mut warning.path));
            sound.warnings.append(&mut warnings);
            sound.versions.push((name.into(), own.header.schema_version()));
        }
        Ok(sound)
    }
}
