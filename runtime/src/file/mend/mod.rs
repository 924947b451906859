//! Values that broke the schema, and that a store saved as the nearest valid ones.

pub(crate) mod rewrite;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fmt;

use crate::payload::cache::transcoder_for;
use crate::payload::codec::{Audit, Value};
use crate::payload::convert::{self, Dangling, LazyTranscoder, repair};
use crate::payload::excerpt::Excerpt;
use crate::payload::transcoder::{Mode, Transcoder, too_deep};
use crate::{Error, ErrorKind, Limits, Path, Warning, WarningKind};

/// The room for the mends of the save being written, and then for those of earlier saves.
const NEW_BYTES: usize = 16 << 20;
const EARLIER_BYTES: usize = 256 << 10;
/// Past this many, mends are only counted in the warnings.
const MAX_WARNINGS: usize = 1000;

/// A value that broke its schema when the game saved it. The save holds the nearest valid value,
/// and this keeps the original.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Mend {
    /// Where the value was, by the names of the version that saved it.
    pub path: Path,
    /// The value that the game had, as JSON. [`Save::from_json`](crate::Save::from_json) reads it.
    pub original: String,
    /// What was wrong, and what was saved.
    pub message: String,
    /// Whether a load has warned of it.
    pub(crate) is_reported: bool,
}

impl Mend {
    pub(crate) fn new(path: &Path, original: String, message: String) -> Self {
        Self { path: Path::printed(&path.to_string()), original, message, is_reported: false }
    }

    fn size(&self) -> usize {
        self.path.to_string().len() + self.original.len() + self.message.len()
    }
}

impl fmt::Display for Mend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        warning(self).fmt(f)
    }
}

fn warning(mend: &Mend) -> Warning {
    Warning { kind: WarningKind::Mended, path: mend.path.clone(), message: mend.message.clone() }
}

/// Appends the canonical payload. With `mends`, an invalid value is written as the nearest valid one.
#[inline]
pub(crate) fn encode_or_mend<T: Value>(
    value: &T,
    out: &mut Vec<u8>,
    limits: &Limits,
    mut dangling: Dangling<'_>,
    mut mends: Option<&mut Vec<Mend>>,
) -> Result<(), Error> {
    convert::encode_or(value, out, limits, dangling.is_some(), &mut |written, audit| {
        canonical::<T>(written, audit, limits, dangling.take(), mends.take())
    })
}

/// Does the rest of [`encode_or_mend`], once the fast writer has had doubts.
#[cold]
pub(crate) fn canonical<T: Value>(
    written: &[u8],
    audit: &Audit,
    limits: &Limits,
    mut dangling: Dangling<'_>,
    mends: Option<&mut Vec<Mend>>,
) -> Result<Vec<u8>, Error> {
    let transcoder = &transcoder_for::<T>;
    let Some(mends) = mends else {
        return convert::repair_written(written, audit, transcoder, limits, dangling);
    };
    let quick = mend_excerpt(written, audit, transcoder()?, limits, dangling.as_deref_mut(), mends);
    let payload = match quick {
        Some(payload) => payload,
        None => mend(written, audit, transcoder, limits, dangling, mends)?,
    };
    // A mend knows only the schema, so what it put in may not convert back to the game's type.
    if audit.has_converted && !mends.is_empty() {
        convert::decode::<T>(&payload, limits, None)?;
    }
    Ok(payload)
}

/// Does what [`mend`] does, where the faults lie in a small part of the payload.
#[cold]
fn mend_excerpt(
    written: &[u8],
    audit: &Audit,
    transcoder: &Transcoder,
    limits: &Limits,
    mut dangling: Dangling<'_>,
    mends: &mut Vec<Mend>,
) -> Option<Vec<u8>> {
    let excerpt = Excerpt::of(written, audit, transcoder, limits, dangling.is_some())?;
    excerpt.whole(&excerpt.bytes, dangling.as_deref_mut()).or_else(|| {
        let (mended, mut found) = transcoder.mend(&excerpt.bytes, HashSet::new());
        excerpt.whole(&mended, dangling).inspect(|_| mends.append(&mut found))
    })
}

/// Returns the canonical form of the valid value that is nearest to what was written.
#[cold]
fn mend(
    written: &[u8],
    audit: &Audit,
    transcoder: LazyTranscoder<'_>,
    limits: &Limits,
    mut dangling: Dangling<'_>,
    mends: &mut Vec<Mend>,
) -> Result<Vec<u8>, Error> {
    if audit.is_beyond_mending {
        return Err(convert::unreadable(audit, limits));
    }
    if audit.refusal().is_none() {
        match repair(written, audit, transcoder, limits, Mode::Binary, dangling.as_deref_mut()) {
            Err(error) if error.kind() == ErrorKind::Invalid => {}
            result => return result,
        }
    }
    let (mended, mut found) = transcoder()?.mend(written, HashSet::new());
    // A value that could not be converted to its stored type was never written.
    let left_out =
        |why| Mend::new(&Path::default(), "null".into(), format!("{why}; it was left out"));
    mends.extend(audit.refusal().map(left_out));
    mends.append(&mut found);
    let payload = repair(&mended, audit, transcoder, limits, Mode::Binary, dangling)?;
    // What lies too deep was written empty. A mend that removed it has kept no original.
    if audit.too_deep { Err(too_deep(limits)) } else { Ok(payload) }
}

/// Makes a warning for each mend that no load has reported.
pub(crate) fn warnings(mends: &[Mend]) -> Vec<Warning> {
    let mut unreported = mends.iter().filter(|mend| !mend.is_reported);
    let mut warnings: Vec<_> = unreported.by_ref().take(MAX_WARNINGS).map(warning).collect();
    if let more @ 1.. = unreported.count() {
        let message = format!("{more} more values were mended");
        warnings.push(Warning { kind: WarningKind::Mended, path: Path::default(), message });
    }
    warnings
}

/// Returns the mends that a save holds: those of `earlier` saves that there is room for, then the
/// `new` ones.
pub(crate) fn joined(earlier: &[Mend], new: &[Mend]) -> Vec<Mend> {
    let mut known: HashSet<_> = new.iter().map(|mend| (&mend.path, &mend.original)).collect();
    let mut paths: HashSet<_> = new.iter().map(|mend| &mend.path).collect();
    let newest_first = earlier.iter().enumerate().rev();
    let distinct = newest_first.filter(|(_, mend)| known.insert((&mend.path, &mend.original)));
    // A value that is wrong anew in each save must not push the rare ones out.
    let mut ranked: Vec<_> =
        distinct.map(|(age, mend)| (!paths.insert(&mend.path), Reverse(age), mend)).collect();
    ranked.sort_by_key(|(is_repeat, age, _)| (*is_repeat, *age));
    let mut fits = room_of(EARLIER_BYTES);
    ranked.retain(|(.., mend)| fits(mend));
    ranked.sort_by_key(|(_, age, _)| age.0);
    let mut fits = room_of(NEW_BYTES);
    let new = new.iter().filter(|mend| fits(mend));
    ranked.into_iter().map(|(.., mend)| mend).chain(new).cloned().collect()
}

/// Says of each mend in turn whether there is still room for it.
fn room_of(mut bytes: usize) -> impl FnMut(&Mend) -> bool {
    move |mend| bytes.checked_sub(mend.size()).inspect(|left| bytes = *left).is_some()
}
