//! The values that are stored as their text.

use super::View;
use super::message::Site;
use crate::Error;
use crate::payload::transcoder::invalid;

macro_rules! parsed {
    ($($ty:ty)*) => {$(
        impl<'a> View<'a> for $ty {
            type Owned = Self;

            fn own(&self, _: &mut usize) -> Result<Self, Error> {
                Ok(*self)
            }

            fn read(value: &'a [u8], site: Site<'a>) -> Result<Self, Error> {
                match <&str>::read(value, site)? {
                    "" => Ok(Self::default()),
                    text => text.parse().map_err(|_| invalid(concat!("it holds no `", stringify!($ty), "`"))),
                }
            }

            fn is_canonical(value: &'a [u8], site: Site<'a>) -> bool {
                let is_shortest = value.len() == 1 || !matches!(value, [b'+' | b'0', ..] | [b'-', b'0', ..]);
                is_shortest && Self::read(value, site).is_ok_and(|own| (own == Self::default()) == value.is_empty())
            }
        }
    )*};
}

parsed!(char u128 i128);

/// The view of a `json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Json<'a>(&'a str);

impl<'a> Json<'a> {
    /// Returns its text, which nothing has parsed. It is empty if there is no value.
    pub fn as_str(&self) -> &'a str {
        self.0
    }

    /// Copies it.
    pub fn to_owned(&self) -> Result<crate::Json, Error> {
        self.own(&mut 0)
    }
}

impl<'a> View<'a> for Json<'a> {
    type Owned = crate::Json;

    fn own(&self, memory: &mut usize) -> Result<crate::Json, Error> {
        *memory = memory.saturating_add(self.0.len());
        if self.0.is_empty() { Ok(crate::Json::default()) } else { self.0.parse() }
    }

    fn read(value: &'a [u8], site: Site<'a>) -> Result<Self, Error> {
        <&str>::read(value, site).map(Self)
    }

    fn is_canonical(_: &'a [u8], _: Site<'a>) -> bool {
        true
    }
}
