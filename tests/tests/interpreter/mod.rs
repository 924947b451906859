//! The interpreter and generated code give the same values, warnings and errors.

mod csharp;
mod fixtures;
mod outcome;
mod random;
mod random_hooks;
mod random_schema;

use savewright::__tools::{Choices, Document, Hooks, Sampler, Transcoder, interpret};
use savewright::{Limits, Options};
use savewright_compiler::print::Printer;
use savewright_model::{Release, Timeline};

/// Makes random saves of one version, each as a payload and as a file.
fn saves(timeline: &Timeline, release: &Release, count: u64) -> Vec<(Vec<u8>, Vec<u8>)> {
    let sampler = Sampler::new(&release.schema);
    let save = |seed| {
        let payload = sampler.sample(&mut Choices::seeded(seed)).unwrap_or_else(|error| {
            let schema = &release.schema;
            panic!("{error}\n{}", Printer::new(&schema.types).file(std::slice::from_ref(schema)))
        });
        let file = Document::golden(timeline, release, payload.clone()).into_bytes(&Options::new());
        (payload, file.unwrap())
    };
    (0..count).map(save).collect()
}

/// Describes what the interpreter makes of a payload, as [`outcome::of_load`] does for generated code.
fn interpreted(timeline: &Timeline, from: &Release, payload: &[u8], hooks: Hooks<'_>) -> String {
    let limits = Limits::default();
    match interpret(timeline, from.schema.version, payload, &limits, hooks) {
        Ok(new) => {
            let json = Transcoder::of_root(&timeline.current().schema).to_json(&new.value, &limits);
            outcome::of_value(&json.unwrap(), &new.value, &new.warnings)
        }
        Err(error) => outcome::of_error(&error),
    }
}
