//! Many random schemas in one project, with random payloads of each.

use std::ops::Range;

use prost_reflect::{DescriptorPool, DynamicMessage};
use savewright::__tools::{Choices, Sampler, Transcoder};
use savewright::Limits;
use savewright_compiler::print::Printer;
use savewright_model::Schema;

use super::random_schema::random_schema;
use savewright_tests::Scratch;

const PAYLOADS: u64 = 12;

pub struct Case {
    pub schema: Schema,
    pub transcoder: Transcoder,
    pub payloads: Vec<Vec<u8>>,
}

impl Case {
    /// Random payloads, then the golden ones.
    pub fn new(seed: u64, has_unknown_variants: bool) -> Self {
        let schema = random_schema(seed);
        let mut sampler = Sampler::new(&schema);
        if !has_unknown_variants {
            sampler = sampler.without_unknown_variants();
        }
        let random =
            (0..PAYLOADS).map(|case| sampler.sample(&mut Choices::seeded(seed << 32 | case)));
        let random = random.collect::<Result<Vec<_>, _>>();
        let payloads = random.and_then(|random| Ok([random, sampler.goldens()?.payloads].concat()));
        let payloads = payloads.unwrap_or_else(|error| panic!("{error}\n{}", text(&schema)));
        Self { transcoder: Transcoder::of_root(&schema), schema, payloads }
    }

    pub fn json(&self, payload: &[u8]) -> String {
        self.transcoder.to_json(payload, &Limits::default()).unwrap()
    }

    /// Panics unless `theirs` holds the value of the canonical payload `ours`.
    #[track_caller]
    pub fn assert_reads(&self, theirs: &[u8], ours: &[u8]) {
        let read = self.transcoder.canonical(theirs, &Limits::default(), None);
        assert!(
            read.as_ref().is_ok_and(|read| read == ours),
            "{}\nexpected {}\nfound {}",
            text(&self.schema),
            self.json(ours),
            read.map_or_else(|error| error.to_string(), |read| self.json(&read))
        );
    }
}

/// `SAVEWRIGHT_TEST_SEED` moves every test on to other schemas.
pub fn seeds(count: u64) -> Range<u64> {
    let first = std::env::var("SAVEWRIGHT_TEST_SEED").map_or(0, |seed| seed.parse().unwrap());
    first..first + count
}

pub fn text(schema: &Schema) -> String {
    Printer::new(&schema.types).file(std::slice::from_ref(schema))
}

/// Writes the schemas, and their export as save.proto.
pub fn export(folder: &Scratch, cases: &[Case]) -> DescriptorPool {
    let texts: Vec<_> = cases.iter().map(|case| text(&case.schema)).collect();
    folder.write("schemas/game.saveschema", texts.join("\n"));
    folder.write("save.proto", folder.savewright("export proto").exited(0).stdout);
    let mut compiler = protox::Compiler::new([folder.path("")]).unwrap();
    compiler.open_file("save.proto").unwrap().descriptor_pool()
}

pub fn cases(count: u64, has_unknown_variants: bool) -> Vec<Case> {
    seeds(count).map(|seed| Case::new(seed, has_unknown_variants)).collect()
}

pub fn prost_reads(pool: &DescriptorPool, case: &Case, payload: &[u8]) -> DynamicMessage {
    let root = pool.get_message_by_name(&format!("save.{}", case.schema.root)).unwrap();
    DynamicMessage::decode(root, payload).unwrap()
}
