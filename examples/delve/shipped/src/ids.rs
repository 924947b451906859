//! The IDs of things in the dungeon.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($int:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name(pub $int);
    )*};
}

ids! {
    /// Never used again, even after a death.
    ActorId(u32);
    /// A row of the table of items.
    ItemId(usize);
}
