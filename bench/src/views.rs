//! Reading with no decoding: one field of every entity, and one region of a huge file.

use std::fs::{self, File};
use std::io::Write;
use std::time::Instant;

use memmap2::{Mmap, MmapMut};
use peers::in_place;
use savewright::view::{self, List};
use savewright::{Compression, Error, Limits, Options, Save};

use crate::generated::views::{EntityView, Realm, Region, World};
use crate::timing::{alone, race};
use crate::{table, workloads};

const REGIONS: u32 = 1000;
/// They take a little over 1 MB.
const ENTITIES_PER_REGION: u64 = 12_500;
const WANTED: u32 = 617;

pub fn print() {
    sum();
    region();
}

fn health(entities: List<'_, EntityView<'_>>) -> Result<f64, Error> {
    let mut sum = 0.0;
    for entity in entities {
        sum += f64::from(entity?.health()?);
    }
    Ok(sum)
}

fn sum() {
    let theirs = peers::world::new(peers::world::ENTITIES);
    let encode = |name| {
        let codec = peers::world::codecs().into_iter().find(|codec| codec.name == name);
        (codec.unwrap().encode)(&theirs)
    };
    let (protobuf, archive) = (encode("prost"), encode("rkyv"));
    let (protobuf, archive) = (protobuf.as_ref(), archive.as_ref());
    let payload = workloads::world(1).encode().unwrap();
    let [plain, lz4] = [Compression::None, Compression::Lz4].map(|compression| {
        Options::new().compression(compression).to_bytes(&World::decode(&payload).unwrap()).unwrap()
    });
    let expected = in_place::prost(protobuf).0;
    let check = |sum: f64| assert_eq!(sum, expected);
    let of_file = |bytes| {
        check(health(view::from_bytes::<World>(bytes).unwrap().root().entities().unwrap()).unwrap())
    };
    let decoded = || {
        let world = World::decode(&payload).unwrap();
        check(world.entities.iter().map(|entity| f64::from(entity.health)).sum());
        world
    };
    let viewed =
        || check(health(view::from_payload::<World>(&payload).entities().unwrap()).unwrap());
    // What a contender built is returned, so that dropping it is not timed.
    fn kept<T>((sum, built): (f64, T), check: impl Fn(f64)) -> T {
        check(sum);
        built
    }
    let (names, contenders): (Vec<_>, Vec<_>) = [
        ("prost, decode", alone(|| kept(in_place::prost(protobuf), check))),
        ("buffa, view", alone(|| kept(in_place::buffa(protobuf), check))),
        ("buffa, lazy view", alone(|| check(in_place::buffa_lazy(protobuf)))),
        ("rkyv, checked access", alone(|| check(in_place::rkyv(archive)))),
        ("Savewright, decode", alone(decoded)),
        ("**Savewright**, view of the payload", alone(viewed)),
        ("Savewright, view of a file with no compression", alone(|| of_file(&plain))),
        ("Savewright, view of an LZ4 file", alone(|| of_file(&lz4))),
    ]
    .into_iter()
    .unzip();
    let times = race(contenders);
    table::head("views: one field of world's entities", &["", "sum", "× prost"]);
    for (name, time) in names.iter().zip(&times) {
        table::row(&[name.to_string(), table::time(*time), table::ratio(times[0] / time)]);
    }
}

fn region() {
    let theirs = peers::world::new(ENTITIES_PER_REGION);
    let expected = theirs.entities.iter().map(|entity| f64::from(entity.health)).sum();
    let title = "views: one region of a mapped save";
    table::head(title, &["", "file's bytes", "bytes touched", "share", "time"]);
    let wanted = WANTED as usize;
    {
        let [protobuf, archive] = in_place::region::encode(&theirs, REGIONS as usize);
        let (protobuf, archive) = (on_disk(protobuf.as_ref()), on_disk(archive.as_ref()));
        row("buffa, lazy view", &protobuf, expected, |bytes| {
            in_place::region::buffa_lazy(bytes, wanted)
        });
        row("rkyv, checked access", &archive, expected, |bytes| {
            in_place::region::rkyv(bytes, wanted)
        });
    }

    let (realm, mut limits) = (realm(&theirs), Limits::default());
    (limits.file_size, limits.memory) = (2 << 30, 8 << 30);
    for (name, compression) in [
        ("**Savewright**, no compression", Compression::None),
        ("Savewright, LZ4", Compression::Lz4),
    ] {
        let options = Options::new().limits(limits).compression(compression);
        row(name, &on_disk(&options.to_bytes(&realm).unwrap()), expected, |bytes| {
            let file = options.view::<Realm>(bytes).unwrap();
            let region = file.root().regions().unwrap().get(&WANTED).unwrap().unwrap();
            health(region.entities().unwrap()).unwrap()
        });
    }
}

/// Every region has the same entities, under keys of its own.
fn realm(region: &peers::world::World) -> Realm {
    let entities = region.entities.iter().map(workloads::entity).collect();
    let world = crate::generated::v1::World { entities, ..Default::default() };
    let first = World::decode(&world.encode().unwrap()).unwrap().entities;
    let region = |index: u32| {
        let (mut entities, base) = (first.clone(), u64::from(index) * ENTITIES_PER_REGION);
        for entity in &mut entities {
            entity.id += base;
            entity.owner.iter_mut().for_each(|owner| owner.key += base);
        }
        (index, Region { entities })
    };
    Realm { regions: (0..REGIONS).map(region).collect() }
}

fn on_disk(bytes: &[u8]) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    file
}

/// Times reading from a new map of a cached file, and counts the pages that it touches.
fn row(name: &str, file: &File, expected: f64, read: impl Fn(&[u8]) -> f64) {
    // SAFETY: the file has no name, and nothing writes to it any more.
    let map = || unsafe { Mmap::map(file) }.unwrap();
    let (mut best, since) = (f64::MAX, Instant::now());
    while since.elapsed().as_secs_f64() < 0.5 {
        let (map, start) = (map(), Instant::now());
        assert_eq!(read(&map), expected);
        best = best.min(start.elapsed().as_secs_f64());
    }
    let touched = touched(&map(), |bytes| assert_eq!(read(bytes), expected));
    let len = file.metadata().unwrap().len() as usize;
    let share = format!("{:.2}%", 100.0 * touched as f64 / len as f64);
    table::row(&[name.into(), table::count(len), table::count(touched), share, table::time(best)]);
}

/// Counts the pages of 4 KiB that the processor marks as accessed. Linux maps a file in larger pieces,
/// so this reads a copy in pages of its own.
fn touched(bytes: &[u8], read: impl FnOnce(&[u8])) -> usize {
    let mut copy = MmapMut::map_anon(bytes.len()).unwrap();
    #[cfg(target_os = "linux")]
    copy.advise(memmap2::Advice::NoHugePage).unwrap();
    copy.copy_from_slice(bytes);
    fs::write("/proc/self/clear_refs", "1").expect("this table needs Linux");
    // That also empties the TLB, whose pages would not be marked again.
    let copy = copy.make_read_only().unwrap();
    read(&copy);
    let (maps, start) =
        (fs::read_to_string("/proc/self/smaps").unwrap(), format!("{:x}-", copy.as_ptr().addr()));
    let mut own = maps.lines().skip_while(|line| !line.starts_with(&start));
    let kib = own.find_map(|line| line.strip_prefix("Referenced:")?.strip_suffix("kB")).unwrap();
    kib.trim().parse::<usize>().unwrap() << 10
}
