//! The example of docs/reference/testing.md that examples/rpg lacks.

use savewright::Options;
use savewright::testing::RandomSaves;
use savewright_tests::pets_v3::Game;

#[test]
fn random_saves_take_their_settings() {
    let options = Options::new();
    RandomSaves::new().options(&options).seed(7).cases(50).allow_refusals().assert::<Game>();
}
