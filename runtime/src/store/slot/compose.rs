//! Makes the file of a save: of the value, of the parts that are not loaded, whole or as a delta.

use std::borrow::Cow;
use std::sync::Arc;

use super::payload::Payload;
use crate::file::format::{
    Body, Extra, LayerId, MAX_LAYERS, Name, Plan, Reader, Stack, Writer, unless_damaged,
};
use crate::file::split::{KeyIndex, SplitSave, in_entry};
use crate::file::write::shared_writer;
use crate::file::{format, mend};
use crate::payload::migrate::{current_transcoder, timeline_of};
use crate::store::folder::{FolderEdit, Staged};
use crate::store::session::PartSource;
use crate::{
    Attachments, Error, ErrorKind, Format, Header, Playthrough, Root, Slot, Stamp, Warning,
};

/// A load opens each layer, so past this many the deltas are merged into one.
const USUAL_MAX_LAYERS: usize = 32;

pub(super) struct Composed<'e> {
    pub(super) staged: Staged<'e>,
    pub(super) header: Header,
    /// For a delta, the files that it lies on. Only the last may not be a layer yet: the current
    /// file.
    pub(super) layers: Vec<LayerId>,
    /// The playthrough, as it is once the file is committed.
    pub(super) playthrough: Playthrough,
    pub(super) has_unloaded_parts: bool,
    /// The warnings about mods.
    pub(super) warnings: Vec<Warning>,
}

/// The parts that an on-demand save takes over.
struct Rest<'w> {
    split: &'w SplitSave,
    names: Vec<&'w Name>,
}

impl Rest<'_> {
    /// Finds the damaged part that made a save fail. Blocks are copied unread, so `failure` cannot
    /// say.
    fn damage<T: Root>(&self, failure: &Error) -> Option<Error> {
        let names = self.names.iter().take_while(|_| failure.kind() == ErrorKind::Corrupt);
        names.filter_map(|name| Some(in_entry::<T>(self.split.stack.get(name).err()?, name))).next()
    }
}

impl<T: Root> Slot<T> {
    /// Stages the file. `current` is the header of the file that it will replace, if a delta may
    /// lie on that.
    pub(super) fn compose<'e>(
        &self,
        edit: &FolderEdit<'e>,
        payload: &mut Payload,
        stamp: Stamp,
        current: Option<&Header>,
        playthrough: Playthrough,
    ) -> Result<Composed<'e>, Error> {
        let (options, mut attachments) =
            (&self.store.options, playthrough.carried.attachments.clone());
        self.changes.apply(&options.attachments, &mut attachments);
        let mut mods = options.mods.clone();
        mods.append(self.changes.mods.clone());
        let (composed, warnings) = mods.save_with(&attachments, options, |attachments| {
            self.compose_with(
                edit,
                payload,
                stamp.clone(),
                current,
                playthrough.clone(),
                attachments,
            )
        })?;
        Ok(Composed { warnings, ..composed })
    }

    fn compose_with<'e>(
        &self,
        edit: &FolderEdit<'e>,
        payload: &mut Payload,
        stamp: Stamp,
        current: Option<&Header>,
        playthrough: Playthrough,
        attachments: Arc<Attachments>,
    ) -> Result<Composed<'e>, Error> {
        let options = &self.store.options;
        let writer = shared_writer(timeline_of::<T>().current(), options.compression)?;
        let (split, keys) = self.unloaded(&playthrough)?;
        let rest =
            split.as_deref().map(|split| self.rest(split, payload, writer, &keys)).transpose()?;
        let mut carried = Arc::unwrap_or_clone(playthrough.carried);
        carried.attachments = attachments;
        carried.mends = mend::joined(&carried.mends, &payload.mends);
        let mut body = Body {
            payload: Vec::new(),
            attachments: Cow::Borrowed(&*carried.attachments),
            extras: Vec::from_iter(Extra::of_mends(&carried.mends)),
        };

        let mut in_memory = None;
        let (staged, header, layers) = if carried.newer.is_none()
            && options.format == Format::Binary
        {
            let header = options.header_for::<T>(stamp);
            let may_be_delta = current.is_some_and(|current| self.may_lie_on(current, &header));
            // It is only lent, since an autosave that fails tries again.
            body.payload = std::mem::take(&mut payload.bytes);
            let streamed = self.stream(edit, writer, &header, &body, rest.as_ref(), may_be_delta);
            payload.bytes = body.payload;
            let blame =
                |error| rest.iter().find_map(|rest| rest.damage::<T>(&error)).unwrap_or(error);
            let (staged, layers) = streamed.map_err(blame)?;
            (staged, header, layers)
        } else {
            body.payload = match &rest {
                Some(rest) => joined::<T>(&payload.bytes, rest, writer)?,
                None => payload.bytes.clone(),
            };
            if self.store.is_on_demand {
                in_memory = Some(SplitSave::in_memory::<T>(body.payload.clone(), options)?);
            }
            if let Some(newer) = &mut carried.newer {
                let ours = current_transcoder::<T>();
                *newer = Arc::new(newer.restore(ours, &mut body.payload, &options.limits)?);
            }
            let (bytes, header) = options.assemble::<T>(body, stamp, carried.newer.as_deref())?;
            (edit.stage(&self.prefix.current_file(), &bytes)?, header, Vec::new())
        };
        carried.last = Some(header.clone());
        let mut source = PartSource::new(&self.store, &self.name, &header, in_memory);
        source.keys = keys.handed_on();
        carried.source = Some(Arc::new(source));
        let playthrough = Playthrough { game: playthrough.game, carried: Arc::new(carried) };
        let has_unloaded_parts = rest.is_some_and(|rest| !rest.names.is_empty());
        Ok(Composed {
            staged,
            header,
            layers,
            playthrough,
            has_unloaded_parts,
            warnings: Vec::new(),
        })
    }

    /// Finds the save with the parts that the value may lack, and the index of their keys.
    fn unloaded(
        &self,
        playthrough: &Playthrough,
    ) -> Result<(Option<Arc<SplitSave>>, Arc<KeyIndex>), Error> {
        match playthrough.source() {
            Some(source) if self.store.is_on_demand => {
                Ok((Some(source.split::<T>(&self.store.options)?), source.keys.clone()))
            }
            Some(source) if source.is_partial => {
                let message = "the playthrough was loaded on demand, so this save would lose the \
                               entries that are not loaded; use an `on_demand` store or slot";
                Err(Error::new(ErrorKind::Invalid, message))
            }
            _ => Ok((None, Arc::default())),
        }
    }

    /// Finds the parts that stay, and mends what only the whole save shows.
    fn rest<'w>(
        &self,
        split: &'w SplitSave,
        payload: &mut Payload,
        writer: &Writer,
        keys: &KeyIndex,
    ) -> Result<Rest<'w>, Error> {
        let own = payload.parts::<T>()?;
        // Both are in order.
        let mut gone = own.union(&self.changes.removals).peekable();
        let stays = |name: &&Name| {
            while gone.next_if(|gone| gone < name).is_some() {}
            name.is_part() && gone.peek() != Some(name)
        };
        let names: Vec<_> = split.stack.names().filter(stays).collect();
        payload.mend_beside::<T>(&self.store, (split, &names), keys, &writer.sections)?;
        Ok(Rest { split, names })
    }

    /// Says whether the new save may be a delta on the current one. The file behind a link must be
    /// whole, since its layers would lie on this side of the link.
    fn may_lie_on(&self, current: &Header, new: &Header) -> bool {
        self.store.has_deltas
            && (current.fingerprint, current.playthrough) == (new.fingerprint, new.playthrough)
            && !self.store.folder.is_link(&self.prefix.current_file())
    }

    /// Stages the file, whole or as a delta, and returns it with the layers that it lies on.
    fn stream<'e>(
        &self,
        edit: &FolderEdit<'e>,
        writer: &Writer,
        header: &Header,
        body: &Body<'_>,
        rest: Option<&Rest<'_>>,
        may_be_delta: bool,
    ) -> Result<(Staged<'e>, Vec<LayerId>), Error> {
        let options = &self.store.options;
        let draft =
            |below| fill::<T>(below, writer, body, rest)?.finish(&body.extras, options.policy());
        let stage = |draft: &format::FileBuilder<'_>| {
            edit.stage_with(&self.prefix.current_file(), |sink| draft.write(header, sink))
        };
        let below =
            unless_damaged(if may_be_delta { self.current_stack() } else { Ok(None) })?.flatten();
        let crowded = below.as_ref().filter(|below| below.layers.len() >= USUAL_MAX_LAYERS);
        let base = crowded.map(Stack::base).transpose()?;
        let grounds = base.iter().chain(&below).filter(|ground| ground.layers.len() < MAX_LAYERS);
        let mut deltas = grounds.filter_map(|ground| {
            unless_damaged(draft(Some(ground)).map(|delta| (delta, ground))).transpose()
        });
        let whole = || stage(&draft(None)?);
        let Some((delta, below)) = deltas.next().transpose()? else {
            return Ok((whole()?, Vec::new()));
        };
        // A damaged part that is not loaded cannot be copied, and must not stop the save.
        if is_due_for_compaction(&below.layers, delta.size())
            && let Some(staged) = unless_damaged(whole())?
        {
            return Ok((staged, Vec::new()));
        }
        let layers = below.layers.iter().map(Reader::id).collect();
        Ok((stage(&delta)?, layers))
    }

    fn current_stack(&self) -> Result<Option<Stack<'static>>, Error> {
        let options = &self.store.options;
        match self.current()? {
            Some(file) if format::is_binary(&file)? => {
                Stack::open(file, options.policy()).map(Some)
            }
            _ => Ok(None),
        }
    }
}

fn fill<'a, T: Root>(
    below: Option<&'a Stack<'a>>,
    writer: &'a Writer,
    body: &'a Body<'_>,
    rest: Option<&Rest<'a>>,
) -> Result<Plan<'a>, Error> {
    let mut plan = writer.plan(below);
    plan.add_body(body)?;
    for (split, name) in
        rest.iter().flat_map(|rest| rest.names.iter().map(|name| (rest.split, *name)))
    {
        if split.is_current::<T>() {
            plan.carry(name, &split.stack)?;
        } else if let Some(migrated) = split.part::<T>(name, &writer.sections)? {
            plan.add(name, &migrated)?;
        }
    }
    Ok(plan)
}

/// Joins a payload and the parts that it lacks into the payload of the whole save.
fn joined<T: Root>(payload: &[u8], rest: &Rest<'_>, writer: &Writer) -> Result<Vec<u8>, Error> {
    let own = writer.sections.cut(payload)?.into_iter();
    let mut entries: Vec<_> = own.map(|(name, bytes)| (name, Cow::Borrowed(bytes))).collect();
    for name in &rest.names {
        let part = rest.split.part::<T>(name, &writer.sections);
        let part = part.map_err(|error| in_entry::<T>(error, name))?;
        entries.push(((*name).clone(), part.unwrap_or_default().into()));
    }
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(entries.into_iter().map(|entry| entry.1).collect::<Vec<_>>().concat())
}

/// Once the deltas are half as large as their base, a whole file costs little more.
fn is_due_for_compaction(layers: &[Reader<'_>], delta: u64) -> bool {
    let deltas: u64 = layers[1..].iter().map(Reader::size).sum();
    deltas + delta > layers[0].size() / 2
}
