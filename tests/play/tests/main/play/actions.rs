//! What a player and a game do.

use std::time::Duration;

use crate::realm::{Creature, Region};
use savewright::storage::Storage;
use savewright::sync::{Side, Synced};
use savewright::{AutosaveOptions, AutosaveOutcome, Error, ErrorKind, Header, Loaded, Warning};

use super::*;

/// The slot, the header and the warnings of a save.
type Written = (String, Header, Vec<Warning>);

impl World {
    /// Takes one step. Returns the slot that it deleted, if any.
    pub(super) fn act(&mut self, process: &mut Process) -> Option<String> {
        match self.rng.usize(..40) {
            0..2 => *process = self.launch(process.device),
            2..4 => self.new_game(process),
            4..11 => self.load(process),
            11..13 => return self.delete(process),
            13 => self.copy_by_hand(process),
            14 => self.damage_remote(),
            15..22 => self.sync(process),
            _ if process.game.is_none() => self.new_game(process),
            22..26 if process.has_loaded => self.save_carelessly(process),
            _ => self.play(process),
        }
        None
    }

    pub(super) fn options(&self) -> AutosaveOptions {
        AutosaveOptions::new().use_thread(false).min_interval(Duration::ZERO).slots(self.ring_size)
    }

    fn name(&mut self) -> &'static str {
        ["a", "B"][self.rng.usize(..2)]
    }

    fn listed(&mut self, store: &Store) -> Option<String> {
        self.rng.choice(store.list::<Realm>().unwrap()).map(|info| info.name)
    }

    fn new_game(&mut self, process: &mut Process) {
        // At a launch, there is no need to say so.
        let is_told = process.game.take().is_some() || process.has_loaded;
        process.forgotten = None;
        let handle = if self.rng.bool() {
            let mut slot = process.store.slot(self.name()).unwrap();
            is_told.then(|| slot.new_game());
            Handle::Slot(slot.into())
        } else {
            let mut autosave = process.store.autosave(self.options());
            is_told.then(|| autosave.new_game());
            Handle::Autosave(autosave)
        };
        let mut contents = Contents::default();
        // Enough that a small change is saved as a delta.
        contents.realm.hero.name = (0..3000).map(|_| self.rng.alphanumeric()).collect();
        process.game = Some(Game { handle, contents, loaded: BTreeSet::new(), last: None });
        self.log.push("new game");
        self.play(process);
    }

    fn load(&mut self, process: &mut Process) {
        let store = process.store.clone();
        let Some(name) = self.listed(&store) else { return };
        let mut autosave = match process.game.take().map(|game| game.handle) {
            Some(Handle::Autosave(autosave)) => autosave,
            _ => process.forgotten.take().unwrap_or_else(|| store.autosave(self.options())),
        };
        let mut slot = store.slot::<Realm>(&name).unwrap();
        let old = self.rng.choice(store.list_superseded::<Realm>().unwrap()).map(|old| old.0);
        let is_by_slot = self.rng.bool();
        let (event, loaded) = match (self.rng.usize(..5), old, is_by_slot) {
            (0, _, true) => {
                ("continue", store.load_latest().map(|(own, loaded)| (slot = own, loaded).1))
            }
            (0, _, false) => ("continue", autosave.load_latest()),
            (1 | 2, Some(old), true) => ("bring back", slot.load_kept(&old)),
            (1 | 2, Some(old), false) => ("bring back", autosave.load_kept(&old)),
            (3, _, false) if autosave.newest().unwrap().is_some() => ("load", autosave.load()),
            (.., true) => ("load", slot.load()),
            (.., false) => ("load", autosave.load_slot(&name)),
        };
        self.log.push(event);
        let Loaded { value, fallback, .. } = loaded.unwrap();
        assert!(fallback.is_none());
        let handle = match (is_by_slot, self.rng.usize(..4)) {
            (false, _) => Handle::Autosave(autosave),
            (true, 0) => Handle::Autosave((drop(autosave), slot.autosave(self.options())).1),
            (true, _) => {
                process.forgotten = Some(autosave);
                Handle::Slot(slot.into())
            }
        };
        let contents = self.saves[value.day as usize].contents.clone();
        let game = Game { handle, contents, loaded: BTreeSet::new(), last: Some(value.day) };
        assert_eq!(value, game.value(&store));
        (process.game, process.has_loaded) = (Some(game), true);
    }

    fn play(&mut self, process: &mut Process) {
        let (store, game) = (&process.store, process.game.as_mut().unwrap());
        let (day, key) = (self.saves.len() as u32, self.rng.i64(..4).rem_euclid(4));
        let contents = &mut game.contents;
        if store.is_on_demand() && game.last.is_some() {
            let fetched = match &mut game.handle {
                Handle::Slot(slot) => slot.fetch(Realm::REGIONS, &key),
                Handle::Autosave(autosave) => autosave.fetch(Realm::REGIONS, &key),
            };
            assert_eq!(fetched.unwrap().as_ref(), contents.realm.regions.get(&key));
        }
        match (self.rng.usize(..8), &mut game.handle) {
            (0, handle) => {
                contents.realm.regions.remove(&key);
                match handle {
                    Handle::Slot(slot) => slot.remove(Realm::REGIONS, &key).unwrap(),
                    Handle::Autosave(autosave) => autosave.remove(Realm::REGIONS, &key).unwrap(),
                }
            }
            (1, handle) => {
                let (name, bytes) = (format!("mod {key}"), day.to_le_bytes());
                contents.attachments.insert(name.clone(), bytes.into());
                match handle {
                    Handle::Slot(slot) => slot.attach(name, bytes),
                    Handle::Autosave(autosave) => autosave.attach(name, bytes),
                }
            }
            _ => {
                contents
                    .realm
                    .regions
                    .insert(key, Region { climate: day as u16, ..Region::default() });
                game.loaded.insert(key);
            }
        }
        contents.realm.day = day;
        let is_bad = self.rng.usize(..5) == 0;
        let twin = Creature { id: 1000 + u64::from(day), ..Creature::default() };
        if is_bad {
            contents.realm.herd = vec![twin.clone()];
            contents.repeats.insert(twin.id);
            self.log.push("bad value");
        }
        let mut value = game.value(store);
        value.herd.extend(is_bad.then_some(twin));

        let other = (self.rng.usize(..4) == 0).then(|| self.name());
        let written = match (&mut game.handle, other) {
            (Handle::Slot(slot), _) => self.save_through(slot, other, &value),
            (Handle::Autosave(autosave), None) => self.autosave(autosave, value),
            (Handle::Autosave(autosave), Some(name)) => {
                let saved = autosave.save_as(name, &value);
                saved.map(|saved| (name.into(), saved.header, saved.warnings.into()))
            }
        };
        self.log.extend(other.map(|_| "save as"));
        let written = written.unwrap();
        assert_eq!(written.2.len(), usize::from(is_bad));
        self.record(process, written);
    }

    fn save_through(
        &mut self,
        slot: &mut Slot<Realm>,
        other: Option<&str>,
        value: &Realm,
    ) -> Result<Written, Error> {
        let name = other.unwrap_or(slot.name()).to_owned();
        self.log.push("save");
        let mut saved = slot.save_as(&name, value);
        if saved.as_ref().is_err_and(|error| error.kind() == ErrorKind::Stale) {
            self.log.push("stale");
            saved = slot.refresh().and_then(|()| slot.save(value));
        }
        saved.map(|saved| (name, saved.header, saved.warnings.into()))
    }

    fn autosave(&mut self, autosave: &mut Autosave<Realm>, value: Realm) -> Result<Written, Error> {
        self.log.push("autosave");
        autosave.save(value);
        match autosave.outcomes().pop() {
            Some(AutosaveOutcome::Saved(saved)) => {
                Ok((saved.slot, saved.header, saved.warnings.into()))
            }
            Some(AutosaveOutcome::Failed(error)) => Err(error),
            other => panic!("a new day gave {other:?}"),
        }
    }

    /// Saves through a handle that has not been told of the game. That is right, or is refused.
    fn save_carelessly(&mut self, process: &mut Process) {
        let (store, game) = (&process.store, process.game.as_mut().unwrap());
        game.contents.realm.day = self.saves.len() as u32;
        let value = game.value(store);
        let has_autosave = matches!(game.handle, Handle::Autosave(_));
        let (written, handle) = if has_autosave || self.rng.bool() {
            let mut slot = store.slot(self.name()).unwrap();
            (self.save_through(&mut slot, None, &value), Handle::Slot(slot.into()))
        } else {
            let forgotten = process.forgotten.take();
            let mut autosave = forgotten.unwrap_or_else(|| store.autosave(self.options()));
            (self.autosave(&mut autosave, value), Handle::Autosave(autosave))
        };
        match written {
            Ok(written) => {
                self.log.push("careless save");
                // The originals of mended values stay with the playthrough, in the save before.
                if written.1.parent.is_none() {
                    game.contents.repeats.clear();
                }
                game.handle = handle;
                self.record(process, written);
            }
            Err(error) => {
                assert!(error.kind() == ErrorKind::Invalid && error.message().contains("`follow`"));
                self.log.push("refused");
            }
        }
    }

    fn record(&mut self, process: &mut Process, (slot, header, _): Written) {
        let game = process.game.as_mut().unwrap();
        let before = game.last.filter(|_| header.parent.is_some());
        self.saves.push(Known {
            contents: game.contents.clone(),
            parent: game.last.replace(game.contents.realm.day),
            playthrough: header.playthrough,
            depth: before.map_or(1, |day| self.saves[day as usize].depth + 1),
        });
        game.loaded.retain(|_| self.rng.bool());
        assert_eq!(Some(self.day_in(&self.disks[process.device], &slot)), game.last);
    }

    fn delete(&mut self, process: &Process) -> Option<String> {
        let name = self.listed(&process.store)?;
        process.store.delete(&name).unwrap();
        self.log.push("delete");
        Some(name)
    }

    fn copy_by_hand(&mut self, process: &Process) {
        let disk = &self.disks[process.device];
        let files = disk.list().unwrap().into_iter().filter(|file| file.ends_with(".sav"));
        let Some(file) = self.rng.choice(files.collect::<Vec<_>>()) else { return };
        disk.insert(format!("My copy #{}.SAV", self.log.len()), disk.get(&file).unwrap());
        self.log.push("copy by hand");
    }

    fn damage_remote(&mut self) {
        let mut files = self.server.0.borrow_mut();
        let saves = files.iter_mut().filter(|(name, _)| name.ends_with(".sav"));
        let Some((_, bytes)) = self.rng.choice(saves.collect::<Vec<_>>()) else { return };
        bytes.truncate(self.rng.usize(..bytes.len().max(1)));
        self.log.push("remote damage");
    }

    fn sync(&mut self, process: &Process) {
        self.log.push("sync");
        let (mut chosen, mut damaged) = (BTreeMap::new(), BTreeSet::new());
        for is_first in [true, false] {
            for each in process.store.sync::<Realm>(&self.server).unwrap() {
                match each.result {
                    Ok(Synced::Conflict(conflict)) => {
                        assert!(is_first, "one choice settles {}", each.name);
                        let side = if self.rng.bool() { Side::Local } else { Side::Remote };
                        chosen.insert(each.name, conflict.load(side).unwrap().value.day);
                        conflict.choose(side).unwrap();
                        self.log.push("choice");
                    }
                    Ok(_) => {}
                    Err(error) => {
                        assert!(error.message().contains("will repair it"), "{error}");
                        damaged.insert(each.name);
                    }
                }
            }
        }
        self.check_sync(process.device, &chosen, &damaged);
    }
}

impl Game {
    /// What the game has in memory.
    fn value(&self, store: &Store) -> Realm {
        let mut value = self.contents.realm.clone();
        value.regions.retain(|key, _| !store.is_on_demand() || self.loaded.contains(key));
        value
    }
}
