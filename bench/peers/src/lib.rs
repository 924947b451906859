//! Seeded workloads, and the other libraries' codecs for them. They are slow to compile, so they
//! have a crate that no change to Savewright rebuilds.
//!
//! The peers share plain structs in the shape that suits prost best: an enum is an integer, and a
//! vector is a message with no allocation of its own.

use std::cell::OnceCell;

/// One library's calls for a `T`.
pub struct Codec<T> {
    pub name: &'static str,
    pub encode: fn(&T) -> Bytes,
    pub decode: fn(&[u8]) -> T,
}

/// What an encoder returns, with no further copy.
pub enum Bytes {
    Plain(Vec<u8>),
    Aligned(rkyv::util::AlignedVec),
    /// bilrost's fastest output lies in pieces. Joining them is left to the first reader.
    Pieces(bilrost::buf::ReverseBuffer, OnceCell<Vec<u8>>),
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Plain(bytes) => bytes,
            Self::Aligned(bytes) => bytes,
            Self::Pieces(pieces, joined) => joined.get_or_init(|| pieces.clone().into_vec()),
        }
    }
}

/// Declares structs that every peer can encode.
macro_rules! structs {
    ($($item:item)*) => {$(
        #[derive(Clone, PartialEq, prost::Message, bilrost::Message, savefile_derive::Savefile)]
        #[derive(bitcode::Encode, bitcode::Decode, serde::Serialize, serde::Deserialize)]
        #[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
        $item
    )*};
}

/// A macro, since no one bound covers what each peer asks of a type.
macro_rules! codecs {
    ($ty:ty) => {
        /// prost comes first, and serde_json last.
        pub fn codecs() -> [crate::Codec<$ty>; 8] {
            use rkyv::rancor::Error;

            use crate::Bytes::{Aligned, Pieces, Plain};
            use crate::Codec;
            [
                Codec {
                    name: "prost",
                    encode: |value| Plain(prost::Message::encode_to_vec(value)),
                    decode: |bytes| prost::Message::decode(bytes).unwrap(),
                },
                Codec {
                    name: "bilrost",
                    encode: |value| Plain(bilrost::Message::encode_contiguous(value).into_vec()),
                    decode: |bytes| bilrost::OwnedMessage::decode(bytes).unwrap(),
                },
                Codec {
                    name: "bilrost, in pieces",
                    encode: |value| {
                        Pieces(bilrost::Message::encode_fast(value), Default::default())
                    },
                    decode: |bytes| bilrost::OwnedMessage::decode(bytes).unwrap(),
                },
                Codec {
                    name: "bitcode",
                    encode: |value| Plain(bitcode::encode(value)),
                    decode: |bytes| bitcode::decode(bytes).unwrap(),
                },
                Codec {
                    name: "rkyv",
                    encode: |value| Aligned(rkyv::to_bytes::<Error>(value).unwrap()),
                    decode: |bytes| rkyv::from_bytes::<_, Error>(bytes).unwrap(),
                },
                Codec {
                    name: "savefile",
                    encode: |value| {
                        let mut bytes = Vec::with_capacity(512);
                        savefile::save_noschema(&mut bytes, 0, value).unwrap();
                        Plain(bytes)
                    },
                    decode: |mut bytes| savefile::load_noschema(&mut bytes, 0).unwrap(),
                },
                Codec {
                    name: "serde_json, compact",
                    encode: |value| Plain(serde_json::to_vec(value).unwrap()),
                    decode: |bytes| serde_json::from_slice(bytes).unwrap(),
                },
                Codec {
                    name: "serde_json, pretty",
                    encode: |value| Plain(serde_json::to_vec_pretty(value).unwrap()),
                    decode: |bytes| serde_json::from_slice(bytes).unwrap(),
                },
            ]
        }
    };
}

pub mod in_place;
pub mod small;
pub mod tiles;
pub mod with_buffa;
pub mod world;

/// Borderlands 3 characters.
#[cfg(real)]
#[allow(clippy::all)]
pub mod real {
    include!(concat!(env!("OUT_DIR"), "/oak_save.rs"));

    codecs!(Character);
}
