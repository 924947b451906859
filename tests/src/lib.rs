//! What the end-to-end tests share: the compiled projects of fixtures/, and scratch crates.

pub mod agree;
pub mod faults;
mod heavy;
mod metered;
pub mod reseal;
mod scratch;
mod server;

pub use heavy::heavy_game;
pub use metered::{Meter, Metered};
pub use scratch::{BUILD_CASES, Ran, Scratch, repository};
pub use server::Server;

macro_rules! fixtures {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        pub mod $name {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".rs"));
        }
    )*};
}

fixtures! {
    /// A hook in the summary, and a later one that refuses a default.
    clock
    /// The recipes of docs/reference/cookbook.md, one for each step.
    cookbook
    /// Every rule and every kind of hook.
    evolved
    /// Rules whose effects meet.
    crossed
    /// Deep and huge types, and text that tries to be code.
    extremes
    /// A mod.
    fishing_v1
    /// Its version 2, which adds a field and changes every default.
    fishing_v2
    /// Its version 3, whose hook can fail and panic.
    fishing_v3
    /// The schemas at the top of the repository.
    gallery
    /// Stretches of steps that only add.
    grown
    /// Every kind of type, and names that Rust also uses.
    kinds
    /// A Bevy game.
    manor_v1
    /// Its version 2, whose record gains components.
    manor_v2
    /// A protobuf `oneof`.
    oneofs
    /// Version 3 of a small game, as another branch released it.
    pets_branch
    /// Version 3 of that game.
    pets_v3
    /// Its version 4, which only adds.
    pets_v4
    /// Its version 5, which widens a field.
    pets_v5
    /// A world with `@split` sections.
    realm_v1
    /// Its version 2, whose step has hooks.
    realm_v2
    /// Its version 3, whose step has none.
    realm_v3
    /// Its version 4, which only adds.
    realm_v4
    /// A hook that was wrong, and its repair.
    repaired
    /// The hotfix 3.1 of the pets' game, which has retired version 1.
    pets_hotfix
    /// Another hotfix 3.1, which only adds.
    pets_shield
    /// `adapt`, `clamp` to a narrower type, `prune`, and collections with defaults.
    reshaped
    /// Steps that make small saves large.
    swollen
    /// Steps whose values a draft, a listing or a single entry could miss.
    tavern
    /// Steps that take the targets of refs away.
    thinned
    /// What views must get right.
    viewed
    /// Every `@merge` rule.
    profile
}
