use savewright::{Context, Json, MigrationError};

use super::{Migration, v2};

#[derive(Default)]
pub struct V1ToV2;

/// The dice as they were in version 1.
#[derive(serde::Serialize, serde::Deserialize)]
struct Dice {
    state: u128,
    odds: std::collections::BTreeMap<(i8, i8), f32>,
    last: Option<Option<u8>>,
}

impl Migration for V1ToV2 {
    fn numbers(&mut self, new: &mut v2::Numbers, _: &mut Context) -> Result<(), MigrationError> {
        new.glyph = new.glyph.to_ascii_uppercase();
        new.wide.0 /= 2;
        Ok(())
    }

    fn shapes(&mut self, new: &mut v2::Shapes, _: &mut Context) -> Result<(), MigrationError> {
        let dice: Dice = new.dice.read()?;
        new.dice = Json::of(&Dice { state: dice.state ^ 1, ..dice })?;
        Ok(())
    }
}
