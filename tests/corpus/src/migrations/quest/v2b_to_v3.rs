//! The step from version 2b to version 3.
//!
//! Name only the types of `super::v2b` and `super::v3` here, and it compiles for ever.

use savewright::{Context, MigrationError};

use super::{Migration, v3};

/// Lives for one load, so its fields can take data from one hook to a later one.
#[derive(Default)]
pub struct V2bToV3;

impl Migration for V2bToV3 {
    /// Copied from the step 1 -> 2.
    fn quest(
        &mut self,
        gold: u32,
        new: &mut v3::Quest,
        _: &mut Context,
    ) -> Result<(), MigrationError> {
        new.cents = u64::from(gold) * 100;
        Ok(())
    }
}
