//! Encoding and decoding a payload, beside each peer.

use std::hint::black_box;

use peers::{Codec, small, tiles, with_buffa, world};
use savewright::Save;

use crate::generated::v1;
use crate::timing::{self, Timed};
use crate::{chart, derived, table, workloads};

struct Contender<'a> {
    name: &'static str,
    size: Option<usize>,
    encode: Timed<'a>,
    decode: Timed<'a>,
}

/// The contenders on one workload. prost is the first.
struct Race<'a> {
    is_short: bool,
    contenders: Vec<Contender<'a>>,
}

impl<'a> Race<'a> {
    fn timed<T>(&self, call: impl FnMut() -> T + 'a) -> Timed<'a> {
        if self.is_short { timing::batched(call) } else { timing::alone(call) }
    }

    /// `input` is what to decode, where that is not the contender's own encoding.
    fn add<T: PartialEq, B: AsRef<[u8]>>(
        &mut self,
        name: &'static str,
        value: &'a T,
        input: Option<&[u8]>,
        encode: impl Fn(&T) -> B + 'a,
        decode: impl Fn(&[u8]) -> T + 'a,
    ) {
        let own = encode(value);
        let bytes = input.unwrap_or(own.as_ref()).to_vec();
        assert!(
            decode(&bytes) == *value && decode(own.as_ref()) == *value,
            "{name} lost something"
        );
        let encode = self.timed(move || encode(black_box(value)));
        let decode = self.timed(move || decode(black_box(&bytes)));
        self.contenders.push(Contender { name, size: Some(own.as_ref().len()), encode, decode });
    }

    fn add_ours<T: Save + PartialEq>(
        &mut self,
        name: &'static str,
        value: &'a T,
        input: Option<&[u8]>,
    ) {
        self.add(
            name,
            value,
            input,
            |value| value.encode().unwrap(),
            |bytes| T::decode(bytes).unwrap(),
        );
    }

    /// buffa has types of its own, and stands next to prost.
    fn add_buffa<T: PartialEq>(&mut self, codec: &Codec<T>, value: &'a T, input: Option<&[u8]>) {
        self.add(codec.name, value, input, codec.encode, codec.decode);
        self.contenders[1..].rotate_right(1);
    }

    fn add_json<T: Save + PartialEq>(&mut self, value: &'a T) {
        let decode = |bytes: &[u8]| T::from_json(str::from_utf8(bytes).unwrap()).unwrap();
        self.add("Savewright JSON", value, None, |value| value.to_json().unwrap(), decode);
    }

    fn add_clone<T: Clone>(&mut self, value: &'a T) {
        let clone = || self.timed(move || black_box(value).clone());
        self.contenders.push(Contender {
            name: "`Clone`",
            size: None,
            encode: clone(),
            decode: clone(),
        });
    }

    fn print(self, title: &str) {
        let calls = if self.is_short { 1000.0 } else { 1.0 };
        let rows: Vec<_> = self.contenders.iter().map(|each| (each.name, each.size)).collect();
        let (encode, decode) =
            self.contenders.into_iter().map(|each| (each.encode, each.decode)).unzip();
        let (encode, decode) = (timing::race(encode), timing::race(decode));
        if title == "world" {
            let bars = rows.iter().enumerate().filter_map(|(index, (name, _))| {
                Some((name_in_chart(name)?, [encode[index], decode[index]]))
            });
            chart::draw("A world of 100,000 entities. Shorter is faster.", &Vec::from_iter(bars));
        }
        table::head(title, &["", "encode", "× prost", "decode", "× prost", "bytes"]);
        for (index, (name, size)) in rows.into_iter().enumerate() {
            let cells = |times: &[f64]| {
                [table::time(times[index] / calls), table::ratio(times[0] / times[index])]
            };
            let size = size.map(table::count).unwrap_or_default();
            table::row(
                &[&[name.to_owned()], &cells(&encode)[..], &cells(&decode), &[size]].concat(),
            );
        }
    }

    fn of_peers<T: PartialEq>(
        is_short: bool,
        codecs: &[Codec<T>],
        value: &'a T,
        input: Option<&[u8]>,
    ) -> Self {
        let mut race = Self { is_short, contenders: Vec::new() };
        for (index, &Codec { name, encode, decode }) in codecs.iter().enumerate() {
            race.add(name, value, input.filter(|_| index == 0), encode, decode);
        }
        race
    }
}

/// The chart has the binary formats, each once.
fn name_in_chart(name: &str) -> Option<String> {
    match name {
        "prost" | "buffa" | "bilrost" => Some(name.into()),
        "bitcode" | "rkyv" | "savefile" => Some(format!("{name} (no field tags)")),
        _ => Some(format!("Savewright{}", name.strip_prefix("**Savewright**, schema")?)),
    }
}

/// `Ours` and `Derived` are the peers' `T` from the schema and from the derive.
fn synthetic<T: PartialEq, Ours: Save + Clone + PartialEq, Derived: Save + PartialEq>(
    title: &str,
    codecs: &[Codec<T>],
    buffa: &Codec<impl PartialEq>,
    peer: T,
    ours: Option<Ours>,
) {
    let of_prost = (codecs[0].encode)(&peer);
    let of_buffa = (buffa.decode)(of_prost.as_ref());
    assert!((buffa.encode)(&of_buffa).as_ref() == of_prost.as_ref(), "buffa's schema differs");
    let ours = ours.unwrap_or_else(|| Ours::decode(of_prost.as_ref()).unwrap());
    let derived = Derived::decode(&ours.encode().unwrap()).unwrap();
    let mut race = Race::of_peers(title == "small", codecs, &peer, None);
    race.add_buffa(buffa, &of_buffa, None);
    race.add_json(&ours);
    race.add_ours("**Savewright**, schema", &ours, None);
    race.add_ours("**Savewright**, derive", &derived, None);
    race.add_clone(&ours);
    race.print(title);
}

#[cfg(real)]
fn real(name: &str) {
    let (bytes, codecs) = (workloads::real(name), peers::real::codecs());
    let (peer, of_buffa) = ((codecs[0].decode)(&bytes), (with_buffa::REAL.decode)(&bytes));
    let ours = crate::generated::real::Character::decode(&bytes).unwrap();
    // The larger saves hold infinities, which serde_json cannot read back.
    let mut race =
        Race::of_peers(false, &codecs[..if name == "small" { 8 } else { 6 }], &peer, Some(&bytes));
    race.add_buffa(&with_buffa::REAL, &of_buffa, Some(&bytes));
    race.add_json(&ours);
    race.add_ours("**Savewright**, schema", &ours, Some(&bytes));
    race.add_clone(&ours);
    race.print(&format!("real, {name}"));
}

pub fn print() {
    use with_buffa::{SMALL, TILES, WORLD};
    synthetic::<_, v1::Profile, derived::Profile>(
        "small",
        &small::codecs(),
        &SMALL,
        small::new(),
        None,
    );
    let (peer, ours) = (world::new(world::ENTITIES), Some(workloads::world(1)));
    synthetic::<_, v1::World, derived::World>("world", &world::codecs(), &WORLD, peer, ours);
    synthetic::<_, v1::Tiles, derived::Tiles>(
        "tiles",
        &tiles::codecs(),
        &TILES,
        tiles::new(),
        None,
    );
    #[cfg(real)]
    ["small", "medium", "large"].into_iter().for_each(real);
}
