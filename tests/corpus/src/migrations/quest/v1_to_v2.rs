use savewright::{Context, MigrationError};

use super::{Migration, v2};

#[derive(Default)]
pub struct V1ToV2;

impl Migration for V1ToV2 {
    fn quest(
        &mut self,
        gold: u32,
        new: &mut v2::Quest,
        _: &mut Context,
    ) -> Result<(), MigrationError> {
        new.cents = u64::from(gold) * 100;
        Ok(())
    }
}
