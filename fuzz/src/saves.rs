//! The compiled games, and what must hold for any save of theirs.

use std::sync::LazyLock;

use savewright::__tools::{Choices, Document, Sampler, Transcoder, adapt, timeline_of};
use savewright::{Error, Limits, Loaded, Options, Root, Stamp};
use savewright_model::{Release, Schema, Step, Timeline};

use crate::assert_inert;
use crate::evolved::World;
use crate::kinds::Kinds;
use crate::realm_v3::Realm;

/// One released version of a compiled game.
pub struct Version {
    pub timeline: &'static Timeline,
    pub release: &'static Release,
    pub transcoder: Transcoder,
    /// Loads and salvages a file with the game's types, and checks what comes of it.
    pub load: fn(&[u8]) -> Result<(), Error>,
}

pub static VERSIONS: LazyLock<Vec<Version>> = LazyLock::new(|| {
    fn of<T: Root>() -> Vec<Version> {
        let timeline = timeline_of::<T>();
        let version = |release: &'static Release| {
            let transcoder = Transcoder::of_root(&release.schema);
            Version { timeline, release, transcoder, load: load::<T> }
        };
        timeline.releases().iter().map(version).collect()
    }
    [of::<Kinds>(), of::<World>(), of::<Realm>()].into_iter().flatten().collect()
});

impl Version {
    /// Valid payloads, from the emptiest to the fullest.
    pub fn samples(&self) -> Vec<Vec<u8>> {
        let sampler = Sampler::new(&self.release.schema);
        let random = (0..4).filter_map(|seed| sampler.sample(&mut Choices::seeded(seed)).ok());
        sampler.goldens().unwrap().payloads.into_iter().chain(random).collect()
    }

    /// A whole file around the payload.
    pub fn file(&self, payload: &[u8], options: &Options) -> Result<Vec<u8>, Error> {
        Document::golden(self.timeline, self.release, payload.into()).into_bytes(options)
    }
}

/// Small enough that no one input takes long.
pub fn limits() -> Limits {
    let mut limits = Limits::default();
    (limits.file_size, limits.memory) = (1 << 20, 8 << 20);
    limits
}

pub fn options() -> Options {
    Options::new().limits(limits())
}

fn load<T: Root>(file: &[u8]) -> Result<(), Error> {
    let options = options();
    let previewed = options.preview::<T>(file).inspect_err(|error| assert_inert(error));
    let salvaged = options.salvage::<T>(file).map(|salvaged| saves_again(&salvaged));
    let salvaged = salvaged.inspect_err(|error| assert_inert(error));
    let loaded = options.from_bytes::<T>(file).inspect_err(|error| assert_inert(error))?;
    assert_eq!(previewed.expect("what loads has a preview").header, loaded.header);
    let salvaged = salvaged.expect("what loads can be salvaged");
    assert_eq!(salvaged, loaded.value.encode().unwrap(), "salvage changed a sound save");
    loaded.warnings.iter().for_each(|warning| assert_inert(warning));
    Ok(())
}

/// What loads, saves and loads again as equal. Gives its payload.
pub fn saves_again<T: Root>(loaded: &Loaded<T>) -> Vec<u8> {
    loaded.warnings.iter().for_each(|warning| assert_inert(warning));
    let options = Options::new().stamp(Stamp::BLANK).attachments(loaded.attachments.clone());
    let file = options.to_bytes(&loaded.value).expect("what loads, saves");
    let again = options.from_bytes::<T>(&file).expect("what saves, loads");
    // By their bytes, since a NaN is not equal to itself.
    let payload = loaded.value.encode().unwrap();
    assert_eq!(
        (&again.value.encode().unwrap(), &again.attachments),
        (&payload, &loaded.attachments)
    );
    payload
}

/// A canonical payload stays as it is: when read again, when adapted, and through JSON.
pub fn assert_settled(schema: &Schema, transcoder: &Transcoder, canonical: &[u8]) {
    let limits = Limits::default();
    assert_eq!(transcoder.canonical(canonical, &limits, None).unwrap(), canonical);
    assert_eq!(adapt(canonical, schema, schema, &Step::default(), &limits).unwrap(), canonical);
    let json = transcoder.to_json(canonical, &limits).unwrap();
    assert_inert(&json);
    let back = transcoder.from_json(&json, &limits).unwrap_or_else(|e| panic!("{e}\n{json}"));
    // JSON has one spelling for every NaN.
    assert!(back == canonical || json.contains("NaN"), "{json}");
}
