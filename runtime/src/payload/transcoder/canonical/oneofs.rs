//! The members of a `@oneof`, in a payload that comes from or goes to protobuf's own code.
//!
//! A save file holds whichever members the game has set, so no migration or merge can lose one.

use std::collections::BTreeMap;

use super::{Mode, Walk};
use crate::Error;
use crate::payload::path::Segment;
use crate::payload::transcoder::{Message, invalid};

impl Walk<'_> {
    /// Leaves one member of each `@oneof` among the runs from `base` on, which are as they came. A
    /// member clears all before it, so the last merges only with its repeats since any other member.
    pub(super) fn settle_oneofs(&mut self, message: &Message, base: usize) -> Result<(), Error> {
        let mut winners = BTreeMap::new();
        for run in self.runs[base..].iter_mut().rev() {
            let Some(spec) = message.field(run.id) else { continue };
            let Some(group) = &spec.oneof else { continue };
            let (winner, has_cleared) = winners.entry(group).or_insert((spec, false));
            *has_cleared |= winner.id != spec.id;
            if *has_cleared && self.mode == Mode::ToProtobuf {
                return Err(invalid(format!(
                    "`{}` is set too, and protobuf keeps only one member of @oneof({group}); set \
                     one of them to none",
                    spec.name
                ))
                .under(Segment::name(&winner.name)));
            }
            if *has_cleared {
                // No field has this ID.
                run.id = 0;
            }
        }
        Ok(())
    }
}
