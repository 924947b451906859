//! Sums the entities' health from encoded bytes, as fast as each peer safely can.

use buffa::DecodeOptions;
use prost::Message;
use rkyv::rancor::Error;

use crate::Bytes;
use crate::with_buffa::{RealmLazyView, WorldLazyView, WorldView};
use crate::world::{ArchivedWorld, World};

pub fn prost(bytes: &[u8]) -> (f64, World) {
    let world = World::decode(bytes).unwrap();
    (world.entities.iter().map(|entity| f64::from(entity.health)).sum(), world)
}

fn options() -> DecodeOptions {
    DecodeOptions::new().with_element_memory_limit(usize::MAX)
}

fn of_view(world: &WorldView<'_>) -> f64 {
    world.entities.iter().map(|entity| f64::from(entity.health)).sum()
}

fn of_lazy_view(world: &WorldLazyView<'_>) -> f64 {
    world.entities.iter().map(|entity| f64::from(entity.unwrap().health)).sum()
}

fn of_archive(world: &ArchivedWorld) -> f64 {
    world.entities.iter().map(|entity| f64::from(entity.health.to_native())).sum()
}

pub fn buffa(bytes: &[u8]) -> (f64, WorldView<'_>) {
    let world = options().decode_view(bytes).unwrap();
    (of_view(&world), world)
}

pub fn buffa_lazy(bytes: &[u8]) -> f64 {
    of_lazy_view(&options().decode_lazy_view(bytes).unwrap())
}

pub fn rkyv(bytes: &[u8]) -> f64 {
    of_archive(rkyv::access::<ArchivedWorld, Error>(bytes).unwrap())
}

/// The same for one region of a realm, which is a list of worlds.
pub mod region {
    use super::*;

    /// The realm as protobuf, and as rkyv's archive.
    pub fn encode(region: &World, count: usize) -> [Bytes; 2] {
        let record = [&[0x0a][..], &region.encode_length_delimited_to_vec()].concat();
        let archive = rkyv::to_bytes::<Error>(&vec![region.clone(); count]).unwrap();
        [Bytes::Plain(record.repeat(count)), Bytes::Aligned(archive)]
    }

    /// buffa's other view would decode every region.
    pub fn buffa_lazy(bytes: &[u8], index: usize) -> f64 {
        let realm: RealmLazyView<'_> = options().decode_lazy_view(bytes).unwrap();
        of_lazy_view(&realm.regions.get(index).unwrap().unwrap())
    }

    pub fn rkyv(bytes: &[u8], index: usize) -> f64 {
        of_archive(&rkyv::access::<rkyv::Archived<Vec<World>>, Error>(bytes).unwrap()[index])
    }
}
