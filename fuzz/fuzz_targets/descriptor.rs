//! Any descriptor with any payload, as the command meets them in a file. The input is the
//! payload's length in two bytes, the payload, then the descriptor.

#![no_main]

use savewright::__tools::{Transcoder, adapt};
use savewright_compiler::driver;
use savewright_compiler::project::Project;
use savewright_fuzz::saves::{VERSIONS, assert_settled, limits};
use savewright_fuzz::{assert_inert, seeds};
use savewright_model::{Schema, first_manual_change};

libfuzzer_sys::fuzz_target!(init: plant(), |input: &[u8]| {
    run(input);
});

fn plant() {
    let steps = seeds::changes().filter_map(|case| case.split("\n-- ").nth(1)?.split_once('\n'));
    let small = steps.filter_map(|(_, text)| {
        let mut project = Project::default();
        project.add("schemas/game.saveschema", text);
        let checked = driver::check(&project, &driver::Options::default()).checked?;
        Some(checked.roots.first()?.timeline.current().schema.clone())
    });
    let schemas = small.chain(VERSIONS.iter().map(|version| version.release.schema.clone()));
    let seed = |schema: Schema| {
        let goldens = savewright::__tools::Sampler::new(&schema).goldens().ok()?;
        let payload = goldens.payloads.into_iter().find(|payload| payload.len() < 2000)?;
        Some(
            [&(payload.len() as u16).to_le_bytes(), &payload[..], &schema.to_descriptor()].concat(),
        )
    };
    seeds::plant("descriptor", schemas.filter_map(seed));
}

fn run(input: &[u8]) -> Option<()> {
    let (len, rest) = input.split_first_chunk()?;
    let (payload, descriptor) = rest.split_at_checked(u16::from_le_bytes(*len).into())?;
    let schema =
        Schema::from_descriptor(descriptor).inspect_err(|error| assert_inert(error)).ok()?;
    assert_eq!(Schema::from_descriptor(&schema.to_descriptor()).unwrap(), schema);
    assert!(first_manual_change(&schema, &schema).is_none());

    let transcoder = Transcoder::of_root(&schema);
    let mut warnings = Vec::new();
    match transcoder.canonical(payload, &limits(), Some(&mut warnings)) {
        Ok(canonical) => assert_settled(&schema, &transcoder, &canonical),
        Err(error) => assert_inert(&error),
    }
    warnings.iter().for_each(|warning| assert_inert(warning));

    // A game adapts another branch's save when the schemas differ only by automatic changes.
    for ours in VERSIONS.iter() {
        _ = adapt(payload, &schema, &ours.release.schema, &ours.release.step, &limits());
    }
    Some(())
}
