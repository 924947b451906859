//! Brings whole files to the current version, for `savewright migrate`.

use std::borrow::Cow;
use std::ptr;
use std::sync::OnceLock;

use savewright_model::{Release, Timeline};

use super::SaveFile;
use crate::file::compatibility::{self, SchemaMatch};
use crate::file::format::{self, Body, Policy, Reader};
use crate::file::interpret::{Hooks, Steps};
use crate::file::load::Unpacked;
use crate::file::write::shared_writer;
use crate::payload::cache::transcoder_of;
use crate::{Compression, Error, Header, Limits, Migrated, Options, Stamp};

/// Loads a binary save with the game's hooks, and saves it again.
pub type Resave<'a, E> = &'a mut dyn FnMut(&[u8]) -> Result<Vec<u8>, E>;

/// Migrates the saves of one root. Build it once, and share it.
pub struct Migrator {
    timeline: &'static Timeline,
    /// For each release, the steps ahead of it.
    steps: Vec<OnceLock<Steps<'static>>>,
}

impl Migrator {
    /// Makes the migrator for this history.
    pub fn new(timeline: &'static Timeline) -> Self {
        Self { timeline, steps: timeline.releases().iter().map(|_| OnceLock::new()).collect() }
    }

    /// Returns the same save as a whole file of the current version, in its own form. `options`
    /// has the limits and the key. Only a save with a hook ahead of it goes through `resave`.
    pub fn migrate<'f, E: From<Error>>(
        &self,
        file: &'f SaveFile,
        options: &Options,
        resave: Resave<'_, E>,
    ) -> Result<Migrated<Cow<'f, [u8]>>, E> {
        let (current, limits) = (self.timeline.current(), &options.limits);
        let Unpacked { header, mut body, release, schema_match } =
            options.unpack(file, self.timeline, None)?;
        // A load gets past what a later version adds, but a file of this one would lose it.
        if schema_match == SchemaMatch::Newer {
            return Err(compatibility::too_new(&header, current).into());
        }
        let mut warnings = Vec::from_iter(compatibility::warning(&header, schema_match));
        let payload = std::mem::take(&mut body.payload);
        body.payload = if self.timeline.has_hooks_after(release.schema.version) {
            payload_of(&resave(&self.bare_file(&header, release, payload, limits)?)?, limits)?
        } else {
            let no_hooks: Hooks<'_> = &|_, _, _| unreachable!("these steps have no hooks");
            let mut migrated = self.steps_from(release)?.run(&payload, limits, no_hooks)?;
            warnings.append(&mut migrated.warnings);
            migrated.value
        };
        let is_current = ptr::eq(release, current) && schema_match == SchemaMatch::Same;
        if is_current && !format::is_delta(file)? {
            return Ok(Migrated { value: Cow::Borrowed(&file.bytes), warnings });
        }
        let header = self.header_at(current, &header);
        let bytes = match file.compression(options) {
            Some(compression) => {
                shared_writer(current, compression)?.write(&header, &body, options.policy())
            }
            None => format::json::write(transcoder_of(current), &header, &body, limits)
                .map(String::into_bytes),
        };
        Ok(Migrated { value: bytes?.into(), warnings })
    }

    fn steps_from(&self, release: &Release) -> Result<&Steps<'static>, Error> {
        let mut all = self.timeline.releases().iter().zip(&self.steps);
        let (_, known) = all.find(|(own, _)| ptr::eq(*own, release)).expect("it is this root's");
        if let Some(steps) = known.get() {
            return Ok(steps);
        }
        let steps = Steps::new(self.timeline, release.schema.version)?;
        Ok(known.get_or_init(|| steps))
    }

    /// Makes a file that a runtime with no key, no zstd and no layers at hand can load.
    fn bare_file(
        &self,
        header: &Header,
        release: &'static Release,
        payload: Vec<u8>,
        limits: &Limits,
    ) -> Result<Vec<u8>, Error> {
        let (header, body) = (self.header_at(release, header), Body { payload, ..Body::default() });
        let writer = shared_writer(release, Compression::None)?;
        writer.write(&header, &body, Policy::keyless(limits))
    }

    /// Makes the header of the same save at another version. To a store and to sync it is no new
    /// revision, since every device would load both files as one value.
    fn header_at(&self, release: &Release, old: &Header) -> Header {
        let stamp = Stamp {
            playthrough: old.playthrough,
            revision: old.revision,
            parent: old.parent,
            generation: old.generation,
            created_with: Some(old.created_with),
            created_with_minor: old.created_with_minor,
            saved_at: old.saved_at,
            ancestry: old.ancestry.clone(),
            lineage: old.lineage.clone(),
        };
        let root = self.timeline.identity().into();
        let mut header = Header::stamped(root, release.schema.version, stamp);
        header.claim(release);
        header
    }
}

fn payload_of(file: &[u8], limits: &Limits) -> Result<Vec<u8>, Error> {
    Ok(Reader::open(file, Policy::keyless(limits))?.body()?.payload)
}
