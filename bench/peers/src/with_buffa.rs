//! buffa's own types for the workloads, with their views. They read what prost wrote.

use buffa::Message;
pub use buffa::view::{LazyMessageView, MessageView};
pub use generated::*;

use crate::{Bytes, Codec};

#[allow(clippy::all)]
mod generated {
    buffa::include_proto!("workloads");
}

pub static SMALL: Codec<Profile> = codec();
pub static WORLD: Codec<World> = codec();
pub static TILES: Codec<Tiles> = codec();

#[cfg(real)]
#[allow(clippy::all, non_camel_case_types, non_snake_case)]
pub mod real {
    buffa::include_proto!("OakSave");
}

#[cfg(real)]
pub static REAL: Codec<real::Character> = codec();

const fn codec<T: Message>() -> Codec<T> {
    Codec {
        name: "buffa",
        encode: |value| Bytes::Plain(value.encode_to_vec()),
        decode: |bytes| T::decode_from_slice(bytes).unwrap(),
    }
}
