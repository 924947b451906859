//! Random saves of every version, through the whole chain.

use std::fmt;
use std::ops::Range;

use savewright_model::{Release, Version};

use super::panics;
use super::shrink::shrink;

use crate::payload::{cache, convert, migrate};
use crate::tools::samples::{Choices, Sampler};
use crate::{Error, ErrorKind, Options, Root};

/// The test behind [`assert_random_saves!`](crate::assert_random_saves), with its settings.
///
/// Its saves reach each `@max_len` up to 64 KiB or 1,024 elements. They have no value for a `serde`
/// field, so a save of such a root is tested only until it needs one.
#[derive(Clone, Debug)]
#[must_use]
pub struct RandomSaves {
    options: Options,
    seed: u64,
    cases: u32,
    allows_refusals: bool,
}

/// The simplest save that was found not to load.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// The version that it was saved with.
    pub version: Version,
    /// The error or the panic.
    pub cause: String,
    /// It as a JSON save, fit for `schemas/golden/`.
    pub save: String,
}

/// Shrinking keeps to one `site`, so that it does not trade one bug for another.
struct Failure {
    site: String,
    cause: String,
}

impl Default for RandomSaves {
    fn default() -> Self {
        Self { options: Options::new(), seed: 0, cases: 256, allows_refusals: false }
    }
}

impl RandomSaves {
    /// Sets up 256 saves of each version, from the seed 0, with the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the limits and the migration context to load with.
    pub fn options(self, options: &Options) -> Self {
        Self { options: options.clone(), ..self }
    }

    /// Sets the seed. One seed gives the same saves on every machine.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets how many saves of each version to try.
    pub fn cases(self, cases: u32) -> Self {
        Self { cases, ..self }
    }

    /// Lets a load end in an error of the kind [`Migration`](ErrorKind::Migration), for hooks that
    /// refuse what the game never wrote. A panic still fails.
    pub fn allow_refusals(self) -> Self {
        Self { allows_refusals: true, ..self }
    }

    /// Runs the test.
    ///
    /// # Panics
    /// If a save does not load.
    #[track_caller]
    pub fn assert<T: Root>(&self) {
        if let Some(counterexample) = self.find::<T>() {
            panic!("{counterexample}");
        }
    }

    /// Looks for a save that does not load, from the newest version back.
    ///
    /// # Panics
    /// If the constraints of a version leave no valid save to try.
    pub fn find<T: Root>(&self) -> Option<Counterexample> {
        migrate::timeline_of::<T>().releases().iter().rev().find_map(|each| self.find_in::<T>(each))
    }

    /// Looks for a save of one version that fails. Large saves come last, so that a failure that
    /// needs none is shown on a small one.
    fn find_in<T: Root>(&self, release: &'static Release) -> Option<Counterexample> {
        let (sampler, large) = (|| Sampler::new(&release.schema), self.cases / 8);
        self.find_among::<T>(release, &sampler(), 0..self.cases - large).or_else(|| {
            let rest = self.cases - large..self.cases;
            self.find_among::<T>(release, &sampler().reaching_max_len(), rest)
        })
    }

    fn find_among<T: Root>(
        &self,
        release: &'static Release,
        sampler: &Sampler<'_>,
        cases: Range<u32>,
    ) -> Option<Counterexample> {
        let version = release.schema.version;
        let attempt = |choices: &mut Choices| -> Result<_, Error> {
            let payload = sampler.sample(choices)?;
            Ok(self.load::<T>(&payload, version).err().map(|failure| (payload, failure)))
        };
        let mut seeds = Choices::seeded(self.seed);
        let mut unusable = Vec::new();
        let seeded = (0..cases.end).map(|case| (case, seeds.up_to(u64::MAX)));
        let found = seeded.skip(cases.start as usize).find_map(|(case, seed)| {
            let mut choices =
                if case == 0 { Choices::replay(Vec::new()) } else { Choices::seeded(seed) };
            let failed = attempt(&mut choices).map_err(|error| unusable.push(error)).ok()??;
            Some((choices, failed))
        });
        let has_none = cases.start == 0 && unusable.len() == cases.len();
        if let Some(error) = unusable.last().filter(|_| has_none) {
            panic!("cannot make a random save of version {version}: {error}");
        }

        let (choices, first) = found?;
        let fails_alike = |choices: &mut Choices| {
            attempt(choices).ok().flatten().filter(|(_, failure)| failure.site == first.1.site)
        };
        let record = shrink(choices.record().to_vec(), |choices| fails_alike(choices).is_some());
        let (payload, failure) = fails_alike(&mut Choices::replay(record)).unwrap_or(first);
        let save = json_save::<T>(release, &payload);
        Some(Counterexample { version, cause: failure.cause, save })
    }

    fn load<T: Root>(&self, bytes: &[u8], version: Version) -> Result<(), Failure> {
        let load_and_save = || {
            let (value, _) = self.options.load_payload::<T>(
                bytes.into(),
                version,
                version.number(),
                true,
                &mut Vec::new(),
            )?;
            convert::encode(&value, &mut Vec::new(), &self.options.limits, Some(&mut Vec::new()))
        };
        match panics::catch(load_and_save) {
            Ok(Ok(())) => Ok(()),
            Ok(Err(error)) if self.allows_refusals && error.kind() == ErrorKind::Migration => {
                Ok(())
            }
            Ok(Err(error)) if super::lacks_serde_value::<T>(&error, version) => Ok(()),
            Ok(Err(error)) => {
                Err(Failure { site: format!("{:?}", error.kind()), cause: error.to_string() })
            }
            Err(panic) => Err(Failure { cause: panic.to_string(), site: panic.location }),
        }
    }
}

fn json_save<T: Root>(release: &'static Release, payload: &[u8]) -> String {
    let data = cache::transcoder_of(release).to_json(payload, &crate::Limits::default());
    let data = data.expect("a sample is valid").trim_end().replace('\n', "\n  ");
    let (root, version) = (migrate::timeline_of::<T>().identity(), release.schema.version);
    let mut version = match version.minor {
        0 => version.major.to_string(),
        minor => format!("{}, \"minor_version\": {minor}", version.major),
    };
    if release.schema.version.twin != 0 {
        version += &format!(", \"fingerprint\": \"{}\"", release.fingerprint);
    }
    format!(
        "{{\n  \"savewright\": {{\"root\": \"{root}\", \"version\": {version}}},\n  \"data\": {data}\n}}\n"
    )
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { version, cause, save } = self;
        let cause = cause.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
        writeln!(f, "a valid save of version {version} does not load: {cause}\n\n{save}")?;
        write!(f, "Once it loads, keep it as a .json file in schemas/golden/.")
    }
}
