//! Makes one file of two that have diverged: by the schema's rules, or by the player's choice.

use std::borrow::Cow;

use super::{Relation, compare, merge};
use crate::file::compatibility::{SchemaMatch, too_new};
use crate::file::format::{Body, Extra, Opened};
use crate::file::header::ancestry::{Ancestry, RunKind};
use crate::file::header::lineage::Lineage;
use crate::file::load::Unpacked;
use crate::file::mend;
use crate::payload::convert;
use crate::payload::migrate::timeline_of;
use crate::store::revision::{hash, header_of, superseding};
use crate::{
    Attachments, Error, ErrorKind, Format, Header, Loaded, Mend, Options, Path, Root, Stamp,
    THUMBNAIL, Version,
};

/// What [`Options::merge`] came to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Merge {
    /// A save that holds the progress of both, and descends from both.
    Saved(Vec<u8>),
    /// The first places that no rule settles. An empty path is the save as a whole.
    Conflict(Vec<Path>),
}

/// A save at the current version.
#[derive(Clone)]
struct DecodedSave {
    header: Header,
    payload: Vec<u8>,
    attachments: Attachments,
    mends: Vec<Mend>,
}

/// An earlier save that may serve as the base of a sum.
type Ancestor<'a> = (Header, &'a [u8]);

impl Options {
    /// Merges two saves where every field that differs has a `@merge` rule. Swapping them gives the
    /// same bytes, and a save that descends from the other is returned as it is.
    ///
    /// A `sum` needs the save at which the two parted, so pass earlier saves as `ancestors`. Those
    /// that do not fit are ignored; if none fits, the result is a conflict and never a guess.
    pub fn merge<T: Root>(&self, a: &[u8], b: &[u8], ancestors: &[&[u8]]) -> Result<Merge, Error> {
        let headers = [header_of::<T>(a, self)?, header_of::<T>(b, self)?];
        match compare(&headers[0], &headers[1]) {
            Relation::Equal | Relation::LocalAhead => return Ok(Merge::Saved(a.to_vec())),
            Relation::RemoteAhead => return Ok(Merge::Saved(b.to_vec())),
            Relation::Diverged => {}
        }
        // This build has no rules for what a later version added.
        if headers.iter().any(|header| header.schema_version() > T::VERSION_ID) {
            return Ok(Merge::Conflict(vec![Path::default()]));
        }
        let options = self.clone().min_generation(0);
        let usable = ancestors.iter().filter_map(|bytes| {
            let header = header_of::<T>(bytes, self).ok()?;
            (header.schema_version() <= T::VERSION_ID).then_some((header, *bytes))
        });
        let mut ancestors: Vec<_> = usable.collect();
        ancestors.sort_by_key(|(header, _)| (header.generation, header.revision));
        let [a, b] =
            [options.decode_side::<T>(&headers[0], a)?, options.decode_side::<T>(&headers[1], b)?];
        let merged =
            options.merge_decoded::<T>(&a, &b, &ancestors).and_then(|merged| match merged {
                Ok((stamp, body)) => Ok(Merge::Saved(options.assemble::<T>(body, stamp, None)?.0)),
                Err(places) => Ok(Merge::Conflict(places)),
            });
        match merged {
            // Each side fits by itself, so the player can still choose.
            Err(error) if error.kind() == ErrorKind::Limit => {
                Ok(Merge::Conflict(vec![Path::default()]))
            }
            merged => merged,
        }
    }

    /// Returns the save `winner` under a new revision that descends from `loser` too, so that every
    /// device that has either takes it.
    pub fn choose<T: Root>(&self, winner: &[u8], loser: &[u8]) -> Result<Vec<u8>, Error> {
        self.supersede::<T>(winner, &header_of::<T>(loser, self)?)
    }

    pub(super) fn supersede<T: Root>(
        &self,
        winner: &[u8],
        loser: &Header,
    ) -> Result<Vec<u8>, Error> {
        let header = header_of::<T>(winner, self)?;
        let mut stamp = Stamp { lineage: Lineage::same_as(&header), ..superseding(&header, loser) };
        stamp.place(header.saved_at, header.order().max(loser.order()));
        self.restamp::<T>(winner, stamp)
    }

    /// Returns the same save under another stamp.
    pub(super) fn restamp<T: Root>(&self, save: &[u8], mut stamp: Stamp) -> Result<Vec<u8>, Error> {
        stamp.generation = stamp.generation.max(self.min_generation);
        let (options, timeline) = (self.clone().min_generation(0), timeline_of::<T>());
        let (old, schema, body) = match options.open(&save)? {
            Opened::Binary(reader) => (reader.header().clone(), reader.schema()?, reader.body()?),
            Opened::Json(text) => {
                let Unpacked { mut header, body, release, schema_match } =
                    options.unpack_json(&text, timeline, None)?;
                if matches!(schema_match, SchemaMatch::Newer | SchemaMatch::Hotfix) {
                    return Err(too_new(&header, release));
                }
                header.claim(release);
                (header, release.schema.clone(), body)
            }
        };

        // As JSON, an unknown version's save would lose the descriptor that this build reads it by.
        let is_unknown = timeline.find(old.schema_version(), None).is_none();
        let format = if is_unknown { Format::Binary } else { options.format };
        options.format(format).write_as(&schema, &old.restamped(stamp), &body)
    }

    fn decode_side<T: Root>(&self, header: &Header, bytes: &[u8]) -> Result<DecodedSave, Error> {
        let Loaded { value, attachments, mends, .. } = self.load_from::<T>(&bytes, None)?;
        let mut payload = Vec::new();
        convert::encode(&value, &mut payload, &self.limits, None)?;
        Ok(DecodedSave { header: header.clone(), payload, attachments, mends })
    }

    fn merge_decoded<T: Root>(
        &self,
        a: &DecodedSave,
        b: &DecodedSave,
        ancestors: &[Ancestor<'_>],
    ) -> Result<Result<(Stamp, Body<'static>), Vec<Path>>, Error> {
        let [x, y] = [&a.header, &b.header];
        let can_add = merge::has_sums::<T>() && changes_add_up(x, y);
        let found = if can_add { self.base::<T>(a, b, ancestors)? } else { None };
        // Saves that share no earlier one both started from the defaults.
        let knows_base = found.is_some() || can_add && x.is_unrelated_to(y);
        let base = found.as_ref().map(|base| &base.payload[..]);
        let payloads = [&a.payload[..], &b.payload];
        let payload = match merge::payloads::<T>(payloads, base, knows_base, &self.limits)? {
            Ok(payload) => payload,
            Err(places) => return Ok(Err(places)),
        };
        let mut sides = [a, b];
        sides.sort_by_key(|side| (side.header.generation, side.header.revision));
        let [earlier, later] = sides.map(|side| side.attachments.iter());
        let is_data = |entry: &(&String, _)| entry.0 != THUMBNAIL;
        if !earlier.clone().filter(is_data).eq(later.clone().filter(is_data)) {
            return Ok(Err(vec![Path::default()]));
        }
        let attachments = earlier.chain(later).map(|(name, bytes)| (name.clone(), bytes.clone()));
        let stamp = merged_stamp(sides.map(|side| &side.header), T::VERSION_ID, &payload);
        let attachments = Cow::Owned(attachments.collect());
        let mends = Extra::of_mends(&mend::joined(&sides[0].mends, &sides[1].mends));
        Ok(Ok((stamp, Body { payload, attachments, extras: Vec::from_iter(mends) })))
    }

    /// Returns a save that holds exactly the edits that the two share. Where they share edits from
    /// several branches, it is the merge of those.
    fn base<T: Root>(
        &self,
        a: &DecodedSave,
        b: &DecodedSave,
        ancestors: &[Ancestor<'_>],
    ) -> Result<Option<DecodedSave>, Error> {
        let sides = [&a.header, &b.header];
        if let Some(side) = [a, b].into_iter().find(|side| side.header.is_base_of(sides)) {
            return Ok(Some(side.clone()));
        }
        if let Some((header, bytes)) = ancestors.iter().find(|each| each.0.is_base_of(sides)) {
            return self.decode_side::<T>(header, bytes).map(Some);
        }
        let is_shared = |each: &&Ancestor<'_>| sides.iter().all(|side| side.includes(&each.0));
        let shared: Vec<_> = ancestors.iter().filter(is_shared).cloned().collect();
        let mut sum: Option<DecodedSave> = None;
        for (header, bytes) in shared.iter().rev() {
            sum = Some(match sum {
                None => self.decode_side::<T>(header, bytes)?,
                Some(sum) if sum.header.includes(header) => sum,
                Some(sum) => {
                    let next = self.decode_side::<T>(header, bytes)?;
                    let Ok((stamp, body)) = self.merge_decoded::<T>(&sum, &next, &shared)? else {
                        return Ok(None);
                    };
                    let header = Header::new(timeline_of::<T>(), stamp);
                    DecodedSave { header, payload: body.payload, ..sum }
                }
            });
        }
        Ok(sum.filter(|sum| sum.header.is_base_of(sides)))
    }
}

fn changes_add_up(a: &Header, b: &Header) -> bool {
    match (a.overwrites_beyond(b), b.overwrites_beyond(a)) {
        (false, false) => true,
        // Two overwrites may undo the same progress, or bring in the same, and a sum would do it twice.
        (true, true) => false,
        // A new game would subtract all that the other side's playthrough had earned.
        _ => a.playthrough == b.playthrough || a.is_unrelated_to(b),
    }
}

/// Makes the stamp of a merge. Nothing in it is random, so two devices that merge the same pair
/// make the same save.
fn merged_stamp([earlier, later]: [&Header; 2], version: Version, payload: &[u8]) -> Stamp {
    let parents = [earlier, later].map(|parent| parent.revision.as_bytes());
    let number = version.major ^ version.minor.rotate_left(16);
    let revision = hash(&[parents[0], parents[1], &number.to_le_bytes(), payload]);
    let first = earlier.first_version().min(later.first_version());
    let saved_at = earlier.saved_at.max(later.saved_at);
    let mut lineage = Lineage::joining([earlier, later], revision);
    lineage.set_order(saved_at, earlier.order().max(later.order()));
    Stamp {
        playthrough: earlier.playthrough.max(later.playthrough),
        revision,
        parent: Some(later.revision),
        generation: later.generation.saturating_add(1),
        created_with: Some(first.major),
        created_with_minor: first.minor,
        saved_at,
        lineage,
        ancestry: Ancestry::joining([earlier, later], revision, RunKind::Merge),
    }
}
