use savewright::{Context, MigrationError};

use super::{Migration, v1, v2};

#[derive(Default)]
pub struct V1ToV2;

impl Migration for V1ToV2 {
    fn relic_id(
        &mut self,
        old: v1::RelicId,
        _: &mut Context,
    ) -> Result<Option<v2::RelicId>, MigrationError> {
        Ok((old.0 != 17).then_some(v2::RelicId(old.0)))
    }
}
