//! The example schemas do what their comments say.

use savewright::{Store, migrate};
use savewright_tests::gallery::{Miner, Voxels, history};

#[test]
fn the_rpgs_gold_moves_into_the_purse() {
    let mut old = history::adventure::v1::Adventure::default();
    (old.hero.hp, old.hero.gold) = (30, 120);
    let hero = migrate(old).unwrap().value.hero;
    assert_eq!((hero.health, hero.purse.gold), (30, 120));
}

#[test]
fn the_miners_facing_wraps_round() {
    let mut slot = Store::in_memory().slot("world").unwrap();
    let player = Miner { facing: 370.0, ..Miner::default() };
    assert_eq!(slot.save(&Voxels { player, ..Voxels::default() }).unwrap().warnings.len(), 1);
    assert_eq!(slot.load().unwrap().value.player.facing.round(), 10.0);
}
