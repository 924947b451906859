//! The whole file beside the payload alone.

use std::ops::Range;

use savewright::{Compression, Options, Ref, Root};

use crate::timing::{alone, race};
use crate::{table, workloads};

pub fn print() {
    table::head("files", &["", "write", "× payload", "read", "× payload", "bytes"]);
    let mut world = workloads::world(1);
    rows("world", &world, 0..4);
    world.entities[0].owner = Some(Ref::new(u64::MAX));
    rows("world with a ref to nothing", &world, 2..3);
    #[cfg(real)]
    rows(
        "real, large",
        &<crate::generated::real::Character as savewright::Save>::decode(&workloads::real("large"))
            .unwrap(),
        0..4,
    );
}

fn rows<T: Root>(workload: &str, value: &T, shown: Range<usize>) {
    let (plain, lz4) = (Options::new().compression(Compression::None), Options::new());
    let stored = [value.encode(), plain.to_bytes(value), lz4.to_bytes(value)].map(Result::unwrap);
    let mut buffer = Vec::new();
    let write = race(vec![
        alone(|| value.encode().unwrap()),
        alone(|| plain.to_bytes(value).unwrap()),
        alone(|| lz4.to_bytes(value).unwrap()),
        alone(|| {
            buffer.clear();
            value.encode_into(&mut buffer).unwrap();
        }),
    ]);
    let read = race(vec![
        alone(|| T::decode(&stored[0]).unwrap()),
        alone(|| plain.from_bytes::<T>(&stored[1]).unwrap()),
        alone(|| lz4.from_bytes::<T>(&stored[2]).unwrap()),
    ]);
    let names = ["payload", "file, no compression", "file, LZ4", "payload, into a used buffer"];
    for (index, name) in names.into_iter().enumerate().filter(|row| shown.contains(&row.0)) {
        let cells = |times: &[f64]| match times.get(index) {
            Some(time) => [table::time(*time), table::ratio(time / times[0])],
            None => Default::default(),
        };
        let size = stored.get(index).map(|bytes| table::count(bytes.len())).unwrap_or_default();
        table::row(
            &[&[format!("{workload}: {name}")], &cells(&write)[..], &cells(&read), &[size]]
                .concat(),
        );
    }
}
