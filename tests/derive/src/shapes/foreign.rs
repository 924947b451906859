//! Types that cannot derive `Save`, and their mirrors.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use savewright::Save;

#[derive(Save)]
#[save(remote = glam::U16Vec2)]
struct Cell2 {
    #[save(id = 1)]
    x: u16,
    #[save(id = 2)]
    #[save(name = "row")]
    y: u16,
}

#[derive(Save)]
#[save(remote = std::cmp::Ordering)]
enum Order3 {
    #[save(id = 0)]
    Equal,
    #[save(id = 1)]
    Less,
    #[save(id = 2)]
    Greater,
}

#[derive(Save)]
#[save(remote = Result<T, E>)]
enum Outcome<T, E> {
    #[save(id = 0)]
    Ok(T),
    #[save(id = 1)]
    Err(E),
}

#[derive(Save)]
#[save(remote = Ipv4Addr, converted)]
struct Address(u32);

impl From<&Ipv4Addr> for Address {
    fn from(address: &Ipv4Addr) -> Self {
        Self(address.to_bits())
    }
}

impl From<Address> for Ipv4Addr {
    fn from(Address(bits): Address) -> Self {
        Self::from_bits(bits)
    }
}

macro_rules! ids {
    ($($name:ident)*) => {$(
        #[derive(Debug, PartialEq)]
        pub struct $name(pub usize);
    )*};
}

ids!(TownId);

#[derive(Save)]
#[save(remote = TownId, name = "TownId")]
struct TownIdMirror(usize);

/// It has only serde's traits, and holds all that plain JSON cannot.
#[derive(serde::Serialize, serde::Deserialize, Debug, Default)]
pub struct Dice {
    pub state: u128,
    pub odds: BTreeMap<(i8, i8), f32>,
    pub last: Option<Option<u8>>,
}

#[derive(Save)]
#[save(remote = Dice, serde)]
struct SpareDice;
