//! A save as the command sees it: with a schema, but with no Rust type.

mod assignment;
mod digest;
mod mods;
mod revision;

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;

pub use mods::SoundMods;
use savewright_model::{Fingerprint, Release, Schema, Timeline};

use crate::file::compatibility::{SchemaMatch, release_for};
use crate::file::format::json::Envelope;
use crate::file::format::{Body, Footprint, LayerId, Opened, Policy, Reader, Source};
use crate::file::load::Unpacked;
use crate::file::salvage::Salvaged;
use crate::file::{compatibility, format, mend, salvage};
use crate::payload::cache::transcoder_of;
use crate::payload::transcoder::Transcoder;
use crate::store::revision::TOMBSTONE_MARK;
use crate::{Attachments, Error, ErrorKind, Format, Header, Options, Stamp, Store, Uuid, Warning};
use crate::{Compression, Kept};

/// A whole save at its own version.
#[derive(Clone, Debug)]
pub struct Document {
    /// Its header.
    pub header: Header,
    /// The schema of its payload.
    pub schema: Schema,
    /// Whether the file had a signature.
    pub is_signed: bool,
    /// The room that the file took.
    pub footprint: Footprint,
    pub(crate) body: Body<'static>,
    /// Whether it may differ from the save that first had its revision ID.
    is_edited: bool,
    /// False for JSON from another draft or branch, whose schema is only the nearest known one.
    has_own_schema: bool,
}

/// A file's bytes, and where they came from: the layers of a delta lie beside it.
#[derive(Clone, Debug)]
pub struct SaveFile {
    /// All of it.
    pub bytes: Vec<u8>,
    /// Its path.
    pub path: PathBuf,
}

impl SaveFile {
    /// Says whether it is in the binary form.
    pub fn is_binary(&self) -> bool {
        format::is_binary(self).unwrap_or(false)
    }

    /// Says whether it is a binary save with a signature, right or wrong.
    pub fn is_signed(&self) -> bool {
        format::is_signed(self)
    }

    /// Returns how it is compressed, if it is a binary save.
    pub fn compression(&self, options: &Options) -> Option<Compression> {
        let reader = Reader::open(self as &dyn Source, Policy::keyless(&options.limits));
        reader.ok().map(|reader| reader.compression())
    }

    /// Says whether it is what sync leaves on a remote in place of a deleted save.
    pub fn is_tombstone(&self) -> bool {
        self.bytes.starts_with(TOMBSTONE_MARK)
    }

    /// Says whether a store keeps a file of this name beside a slot's save: an earlier save, a
    /// layer, or a record of its own.
    pub fn is_beside_a_save(name: &str) -> bool {
        let records =
            ["own", "name", "deleted", "synced", "common", "digest", "damaged", "noticed"];
        // `edit` keeps the earlier file of any save, whose name may have dots of its own.
        let ending = name.rmatch_indices('.').nth(1).map(|(dot, _)| &name[dot..]);
        ending.and_then(Kept::parse).is_some()
            || LayerId::of_file(name).is_some()
            || name.rsplit_once('.').is_some_and(|(_, extension)| records.contains(&extension))
    }

    /// Returns its header, with no look at the rest.
    pub fn header(&self, options: &Options) -> Result<Header, Error> {
        options.header_from(self)
    }

    /// Returns the error or the warnings of a load by the game with this history, up to the point
    /// where an older save would be migrated.
    pub fn check_loads(
        &self,
        timeline: &'static Timeline,
        options: &Options,
    ) -> Result<Vec<Warning>, Error> {
        let Unpacked { header, body, release, schema_match } =
            options.unpack(self, timeline, Some(&mut None))?;
        let mut warnings = Vec::from_iter(compatibility::warning(&header, schema_match));
        transcoder_of(release).canonical(&body.payload, &options.limits, Some(&mut warnings))?;
        warnings.extend(mend::warnings(&body.mends()));
        Ok(warnings)
    }

    /// Returns the version that it describes, if it is a binary save of the one that `wanted`
    /// names.
    fn release(&self, wanted: &Header, options: &Options) -> Option<Release> {
        let reader = Reader::open(self as &dyn Source, Policy::keyless(&options.limits)).ok()?;
        let Header { root, version, fingerprint, oldest_reader, base, .. } =
            reader.header().clone();
        if (&root, version, fingerprint) != (&wanted.root, wanted.version, wanted.fingerprint) {
            return None;
        }
        let fingerprint = Fingerprint(fingerprint?);
        Some(Release {
            oldest_reader: oldest_reader.into(),
            base: base.map_or(fingerprint, Fingerprint),
            ..Release::first(reader.schema().ok()?, fingerprint)
        })
    }
}

impl Source for SaveFile {
    fn size(&self) -> u64 {
        self.bytes.size()
    }

    fn read_at(&self, offset: u64, len: usize) -> io::Result<Cow<'_, [u8]>> {
        self.bytes.read_at(offset, len)
    }

    fn layer(&self, id: LayerId) -> Result<Box<dyn Source>, Error> {
        let dir = self.path.parent().filter(|dir| !dir.as_os_str().is_empty());
        let folder = Store::open(dir.unwrap_or(".".as_ref()))?.folder;
        Ok(Box::new(folder.find_layer(id)?))
    }
}

impl Document {
    fn new(header: Header, schema: Schema, body: Body<'static>, footprint: Footprint) -> Self {
        Self {
            header,
            schema,
            is_signed: false,
            footprint,
            body,
            is_edited: false,
            has_own_schema: true,
        }
    }

    /// Makes a save of one release with no IDs and no time, so that equal payloads give equal
    /// files.
    pub fn golden(timeline: &Timeline, release: &Release, payload: Vec<u8>) -> Self {
        let schema = release.schema.clone();
        let mut header = Header::stamped(timeline.identity().into(), schema.version, Stamp::BLANK);
        header.claim(release);
        Self::new(header, schema, Body { payload, ..Body::default() }, Footprint::default())
    }

    /// Reads a file and checks its checksums. A JSON save holds no schema, so `history` is asked for
    /// the versions of its root.
    pub fn read<E: From<Error>>(
        file: &SaveFile,
        options: &Options,
        history: impl FnOnce(&Header) -> Result<Timeline, E>,
    ) -> Result<Self, E> {
        Self::read_for(file, None, options, history)
    }

    /// Works like [`read`](Self::read), for a save that will replace `old`. If it is JSON that was
    /// shown from that file, the schema is the one in there, which no history need have.
    pub fn read_for<E: From<Error>>(
        file: &SaveFile,
        old: Option<&SaveFile>,
        options: &Options,
        history: impl FnOnce(&Header) -> Result<Timeline, E>,
    ) -> Result<Self, E> {
        let text = match options.open(file)? {
            Opened::Binary(reader) => {
                let (body, schema) = (reader.body()?, reader.schema()?);
                let document = Self::new(reader.header().clone(), schema, body, reader.footprint());
                return Ok(Self { is_signed: reader.is_signed(), ..document });
            }
            Opened::Json(text) => text,
        };
        let mut envelope = Envelope::read(&text)?;
        envelope.read_mods(&options.limits)?;
        let mut header = envelope.header.clone();
        let (own, timeline) = (old.and_then(|old| old.release(&header, options)), &mut None);
        let (release, schema_match) = match &own {
            Some(release) => (release, SchemaMatch::Same),
            None => release_for(&header, timeline.insert(history(&header)?), options)?,
        };
        if schema_match == SchemaMatch::Newer {
            return Err(compatibility::too_new(&header, release).into());
        }
        let body =
            envelope.into_body(&Transcoder::of_root(&release.schema), false, &options.limits);
        let body = body
            .map_err(|error| compatibility::blame_schema(error, &header, release, schema_match))?;
        let has_own_schema = schema_match == SchemaMatch::Same;
        if has_own_schema {
            header.claim(release);
        }
        let footprint = Footprint::whole(&file.bytes);
        let mut document = Self::new(header, release.schema.clone(), body, footprint);
        let is_as_shown = digest::find(&text).is_some_and(|shown| {
            document.canonicalize(options).is_ok() && document.digest().ok() == Some(shown)
        });
        Ok(Self { is_edited: !is_as_shown, has_own_schema, ..document })
    }

    /// Returns what can be read of a damaged file, and what cannot. `history` is asked where the
    /// file has lost its schema or its header.
    pub fn salvage<E: From<Error>>(
        file: &SaveFile,
        options: &Options,
        history: impl Fn(&Header) -> Result<Timeline, E>,
    ) -> Result<(Self, Vec<Warning>), E> {
        let Salvaged { mut header, schema, has_own_schema, body, losses } =
            options.salvage_contents(file, &history)?;
        // With no fingerprint, a game loads the file through its descriptor.
        if header.fingerprint.is_none()
            && let Ok(timeline) = history(&header)
        {
            salvage::identify(&mut header, &schema, &timeline);
        }
        let is_edited = match losses.is_empty() {
            true => Self::read(file, options, &history).is_ok_and(|whole| whole.is_edited),
            false => true,
        };
        // Another device may have all of a damaged save, and must not give that up unasked.
        if !losses.is_empty() && header.revision != Uuid::NIL && options.check(file).is_err() {
            header = header.in_part();
        }
        let document = Self::new(header, schema, body, Footprint::whole(&file.bytes));
        Ok((Self { is_signed: file.is_signed(), is_edited, has_own_schema, ..document }, losses))
    }

    /// Returns all its sections.
    pub fn payload(&self) -> &[u8] {
        &self.body.payload
    }

    /// Returns its attachments.
    pub fn attachments(&self) -> &Attachments {
        &self.body.attachments
    }

    /// Returns the warnings that a load would give of the values that were mended when it was
    /// saved.
    pub fn mend_warnings(&self) -> Vec<Warning> {
        mend::warnings(&self.body.mends())
    }

    /// Checks its constraints, keys and limits, and lists its refs to nothing.
    pub fn verify(&self, options: &Options) -> Result<Vec<Warning>, Error> {
        let (transcoder, mut warnings) = (Transcoder::of_root(&self.schema), Vec::new());
        transcoder.canonical(self.payload(), &options.limits, Some(&mut warnings))?;
        Ok(warnings)
    }

    /// Returns the file in the form that `options` asks for, with its header as it is.
    pub fn into_bytes(mut self, options: &Options) -> Result<Vec<u8>, Error> {
        self.canonicalize(options)?;
        self.write(options)
    }

    fn canonicalize(&mut self, options: &Options) -> Result<(), Error> {
        let transcoder = Transcoder::of_root(&self.schema);
        self.body.payload = transcoder.canonical(self.payload(), &options.limits, None)?;
        Ok(())
    }

    fn write(&self, options: &Options) -> Result<Vec<u8>, Error> {
        // Its descriptor would vouch for every field that the JSON lacks, and hide the draft.
        if options.format == Format::Binary && !self.has_own_schema {
            let version = self.header.schema_version();
            let message = format!(
                "the JSON comes from another draft or branch of version {version}, whose schema a \
                 binary save must hold; convert it over the binary save that it was shown from, or \
                 a copy of that, or remove its \"fingerprint\" once its data is right for this \
                 game's version {version}"
            );
            return Err(Error::new(ErrorKind::SchemaMismatch, message));
        }
        let mut bytes = options.write_as(&self.schema, &self.header, &self.body)?;
        if options.format == Format::Json && !self.is_edited && self.header.revision != Uuid::NIL {
            digest::append(&mut bytes, self.digest()?);
        }
        Ok(bytes)
    }
}
