//! The IDs of things in the dungeon.

use savewright::Save;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($int:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $name(pub $int);
    )*};
}

ids! {
    /// Never used again, even after a death.
    ActorId(u32);
    /// A row of the table of items.
    ItemId(usize);
}

#[derive(Save)]
#[save(remote = ActorId, name = "ActorId")]
struct ActorIdMirror(u32);

#[derive(Save)]
#[save(remote = ItemId, name = "ItemId")]
struct ItemIdMirror(usize);
