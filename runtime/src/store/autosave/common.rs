//! The methods that touch no file, which are the same on a native autosave and a browser's.

/// Declares them in an `impl` block, given the fields that lead to the handle's `Worker`. The handle
/// must have the methods `hand_over` and `advance`, and `Pending` must be in scope.
macro_rules! common_methods {
    ($($worker:ident).+) => {
        /// Asks the next [`tick`](Self::tick) at which it is safe to take a snapshot.
        pub fn request(&mut self) {
            self.$($worker).+.queue().is_requested = true;
        }

        /// Says whether a request is waiting for its snapshot.
        pub fn wants_snapshot(&self) -> bool {
            self.$($worker).+.queue().wants_snapshot()
        }

        /// Call it in each frame. If a request is waiting and the game says that it `is_safe` to save,
        /// it [saves](Self::save) what `snapshot` returns.
        pub fn tick<S: crate::Snapshot<T>>(&mut self, is_safe: bool, snapshot: impl FnOnce() -> S) {
            if is_safe && self.wants_snapshot() {
                self.save(snapshot());
            } else if self.$($worker).+.queue().is_due() {
                self.advance();
            }
        }

        /// Hands over a snapshot, which is written once the minimum interval has passed. It takes the
        /// place of one that is still waiting, unless it cannot be written or lacks one of its entries.
        ///
        /// Pass `&game`, or a value that the game no longer needs: see [`Snapshot`](crate::Snapshot).
        pub fn save(&mut self, snapshot: impl crate::Snapshot<T>) {
            let moved = |value: T| Pending::Value(Box::new(|| value));
            let snapshot = snapshot.either(moved, |value| self.$($worker).+.encode(value));
            self.hand_over(snapshot);
        }

        /// Takes the outcomes of the writes that have ended since the last call, oldest first.
        #[must_use]
        pub fn outcomes(&mut self) -> Vec<AutosaveOutcome> {
            std::mem::take(&mut self.$($worker).+.queue().outcomes)
        }

        /// Says whether a snapshot is waiting or being written.
        pub fn is_busy(&self) -> bool {
            self.$($worker).+.queue().is_busy()
        }

        /// Makes later snapshots those of a new game, which takes nothing over from any other. The
        /// ring [keeps](crate::KeptKind::Superseded) the old game.
        pub fn new_game(&mut self) {
            self.follow(Playthrough::new());
        }

        /// Makes later snapshots go on from another handle's [`playthrough`](Slot::playthrough).
        pub fn follow(&mut self, playthrough: Playthrough) {
            self.$($worker).+.queue().game.follow::<T>(playthrough);
        }

        /// Returns what a slot should [follow](Slot::follow) to go on from the autosaves.
        pub fn playthrough(&self) -> Option<Playthrough> {
            self.$($worker).+.queue().game.playthrough().cloned()
        }

        /// Adds or replaces an attachment, from the next snapshot on.
        pub fn attach(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
            let (name, bytes) = (name.into(), Some(bytes.into()));
            self.$($worker).+.queue().game.changes.attachments.insert(name, bytes);
        }

        /// Removes an attachment, from the next snapshot on.
        pub fn detach(&mut self, name: impl Into<String>) {
            self.$($worker).+.queue().game.changes.attachments.insert(name.into(), None);
        }

        /// Works as [`Slot::attach_mod`](crate::Slot::attach_mod), from the next snapshot on.
        pub fn attach_mod<M: Root>(&mut self, name: impl Into<String>, value: &M) {
            self.change_mods(crate::ModChanges::attaching(name, value));
        }

        /// Removes a mod's data, readable or not, from the next snapshot on.
        pub fn detach_mod(&mut self, name: impl Into<String>) {
            self.change_mods(crate::ModChanges::detaching(name));
        }

        /// Makes these changes to the mods' data, from the next snapshot on.
        pub fn change_mods(&mut self, changes: crate::ModChanges) {
            self.$($worker).+.queue().game.changes.mods.append(changes);
        }
    };
}

pub(crate) use common_methods;
