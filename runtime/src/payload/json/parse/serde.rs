//! The shapes in which serde_json writes a value, where they are not ours. They are only read.

use savewright_model::Int;

use super::Parser;
use crate::Error;
use crate::payload::json::scalars::unknown_name;
use crate::payload::transcoder::{NodeKind, put_time};

/// Compares a name with one of the schema, which has no `-` for serde's kebab case.
pub(super) fn is_named(written: &str, name: &str) -> bool {
    written.bytes().map(|byte| if byte == b'-' { b'_' } else { byte }).eq(name.bytes())
}

impl Parser<'_, '_> {
    /// Reads bytes as a list of numbers, or a time as an object.
    #[cold]
    pub(super) fn spelled_out(&mut self, kind: &NodeKind) -> Result<(), Error> {
        let names = match (kind, self.reader.peek()) {
            (NodeKind::Bytes { .. }, b'[') => {
                self.reader.begin_list()?;
                while self.reader.next_item()? {
                    self.out.push(self.reader.integer(Int::U8)? as u8);
                }
                return Ok(());
            }
            (NodeKind::Duration, b'{') => ["secs", "nanos"],
            (NodeKind::Timestamp, b'{') => ["secs_since_epoch", "nanos_since_epoch"],
            _ => return self.reader.formatted(kind, &mut self.out),
        };
        let (mut seconds, mut nanos) = (0, 0);
        self.reader.begin_object()?;
        while let Some(key) = self.reader.next_key()? {
            match &*key {
                key if key == names[0] => seconds = self.reader.unsigned()?,
                key if key == names[1] => nanos = self.reader.unsigned()?,
                _ => return Err(unknown_name("field", &key, names)),
            }
        }
        put_time(&mut self.out, seconds, nanos);
        Ok(())
    }
}
