//! Any bytes as a payload or a file, after one byte that picks the game and which of the two. Every part
//! of its view is an error, or what a decode gives.

#![no_main]

use savewright::__tools::timeline_of;
use savewright::view::{self, Viewed};
use savewright::{Compression, Root};
use savewright_fuzz::agree::{Agree, Tally};
use savewright_fuzz::kinds::Kinds;
use savewright_fuzz::realm_v3::Realm;
use savewright_fuzz::reseal::reseal;
use savewright_fuzz::saves::options;
use savewright_fuzz::viewed::Atlas;
use savewright_fuzz::{assert_inert, seeds};

libfuzzer_sys::fuzz_target!(init: plant(), |input: &[u8]| run(input));

fn plant() {
    fn of<T: Root>(game: u8) -> Vec<Vec<u8>> {
        let sampler = savewright::__tools::Sampler::new(&timeline_of::<T>().current().schema);
        let both = |payload: Vec<u8>| {
            let value = T::decode(&payload).unwrap();
            let file = |compression| options().compression(compression).to_bytes(&value).unwrap();
            [(0, payload), (3, file(Compression::None)), (3, file(Compression::Lz4))]
                .map(|(form, bytes)| [&[game + form], &bytes[..]].concat())
        };
        sampler.goldens().unwrap().payloads.into_iter().flat_map(both).collect()
    }
    seeds::plant("view", [of::<Kinds>(0), of::<Atlas>(1), of::<Realm>(2)].concat());
}

fn run(input: &[u8]) {
    let Some((pick, bytes)) = input.split_first() else { return };
    let games = [walk::<Kinds>, walk::<Atlas>, walk::<Realm>];
    let tally = games[usize::from(pick % 3)](bytes, pick % 6 >= 3);
    tally.errors.iter().for_each(|error| assert_inert(error));
}

fn walk<T: for<'a> Viewed<View<'a>: Agree<'a, Owned = T>>>(bytes: &[u8], is_file: bool) -> Tally {
    if !is_file {
        return Tally::of(view::from_payload::<T>(bytes), T::decode(bytes).ok().as_ref());
    }
    let mut bytes = bytes.to_vec();
    reseal(&mut bytes);
    // A forged table can put records where no view looks for them, so a load is no measure here.
    match options().view::<T>(&bytes) {
        Ok(file) => Tally::of(file.root(), None),
        Err(error) => Tally { values: 0, errors: vec![error] },
    }
}
