//! Loading the world from earlier versions. build/history.rs has the steps.

use savewright::{Compression, Options, Root};

use crate::generated::{v2, v3, v22, v23, v24};
use crate::timing::{Timed, alone, race};
use crate::{table, workloads};

pub fn print() {
    // With no compression the steps have the largest share of a load.
    let options = Options::new().compression(Compression::None);
    let first = options.to_bytes(&workloads::world(1)).unwrap();
    let resaves =
        [resave::<v2::World>, resave::<v3::World>, resave::<v22::World>, resave::<v23::World>];
    let [second, third, last_but_one, last] = resaves.map(|resave| resave(&options, &first));
    let (names, loads): (Vec<_>, Vec<_>) = [
        ("the current version", load::<v23::World>(&last)),
        ("one step with `convert Entity.health`", load::<v2::World>(&first)),
        ("one step with `custom Entity`", load::<v3::World>(&second)),
        ("one step that adds `Entity.age`", load::<v24::World>(&last)),
        ("one step that does not touch entities", load::<v23::World>(&last_but_one)),
        ("20 steps that do not touch entities", load::<v23::World>(&third)),
    ]
    .into_iter()
    .unzip();
    let times = race(loads);
    table::head("migrations", &["`from_bytes` of the world, through", "time", "× current"]);
    for (name, time) in names.into_iter().zip(&times) {
        table::row(&[name.into(), table::time(*time), table::ratio(time / times[0])]);
    }
}

fn resave<T: Root>(options: &Options, bytes: &[u8]) -> Vec<u8> {
    options.to_bytes(&options.from_bytes::<T>(bytes).unwrap().value).unwrap()
}

fn load<T: Root>(bytes: &[u8]) -> Timed<'_> {
    alone(move || savewright::from_bytes::<T>(bytes).unwrap())
}
