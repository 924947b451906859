//! Reads a file as a game's slot would, from the game's history and with none of its code.

use std::cell::OnceCell;

use savewright_model::{Release, Timeline};

use super::SaveFile;
use crate::file::load::{KnownVersions, Unpacked};
use crate::file::{compatibility, mend};
use crate::payload::transcoder::Transcoder;
use crate::{Error, Header, Options, Warning};

impl SaveFile {
    /// Returns its header, with no look at the rest.
    pub fn header(&self, options: &Options) -> Result<Header, Error> {
        options.header_from(self)
    }

    /// Returns the error or the warnings of a load by the game with this history, up to the point
    /// where an older save would be migrated.
    pub fn check_loads(
        &self,
        timeline: &Timeline,
        options: &Options,
    ) -> Result<Vec<Warning>, Error> {
        // A file is read as one release only.
        let ours = OnceCell::new();
        let transcoder =
            &|release: &Release| ours.get_or_init(|| Transcoder::of_root(&release.schema));
        let Unpacked { header, body, version, schema_match } =
            options.unpack(self, KnownVersions { timeline, transcoder }, Some(&mut None))?;
        let release = timeline.get(version).expect("the file was read as a release");
        let mut warnings = Vec::from_iter(compatibility::warning(&header, schema_match));
        transcoder(release).canonical(&body.payload, &options.limits, Some(&mut warnings))?;
        warnings.extend(mend::warnings(&body.mends()));
        Ok(warnings)
    }
}
