//! A save that has one thing wrong, beside a clean one.

use savewright::{Compression, Options, Ref, Store};

use crate::generated::v1::World;
use crate::timing::{Timed, alone, race};
use crate::{table, workloads};

pub fn print() {
    let flawed = |spoil: fn(&mut World)| {
        let mut world = workloads::world(1);
        spoil(&mut world);
        world
    };
    let rows = [
        ("nothing wrong", 0, flawed(|_| {})),
        ("a ref to nothing", 1, flawed(|it| it.entities[9_000].owner = Some(Ref::new(u64::MAX)))),
        ("a name that is mended", 1, flawed(|it| it.entities[9_000].name = "x".repeat(70))),
    ];
    let [lz4, plain] = [Compression::Lz4, Compression::None].map(|compression| {
        race(rows.iter().map(|(_, warnings, world)| save(world, *warnings, compression)).collect())
    });
    let columns = ["`slot.save` of the world, in memory, with", "LZ4", "× clean"];
    table::head("flaws", &[&columns[..], &["no compression", "× clean"]].concat());
    for (index, (name, ..)) in rows.iter().enumerate() {
        let cells = |of: &[f64]| [table::time(of[index]), table::ratio(of[index] / of[0])];
        table::row(&[&[name.to_string()], &cells(&lz4)[..], &cells(&plain)].concat());
    }
}

/// Each is a store's first save, so that no time goes to earlier files.
fn save(world: &World, warnings: usize, compression: Compression) -> Timed<'_> {
    alone(move || {
        let store = Store::in_memory().with_options(Options::new().compression(compression));
        let saved = store.slot("world").unwrap().save(world).unwrap();
        assert_eq!(saved.warnings.len(), warnings);
        store
    })
}
