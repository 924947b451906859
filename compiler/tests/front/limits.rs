//! Input that is far too deep, too long or plain wrong gets an error, on a small stack.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{EVERYTHING, check, codes, project, rendered};

fn codes_on_small_stack(schema: String) -> Vec<&'static str> {
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    thread.spawn(move || codes(schema)).unwrap().join().unwrap()
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("struct A {{ 1 a: {}{inner}{} }}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn nesting_is_refused_just_past_the_limit_and_far_past_it() {
    assert_eq!(codes_on_small_stack(nested("list<", "u8", ">", 31)), [""; 0]);
    for depth in [32, 40, 100_000] {
        for (open, close) in [("list<", ">"), ("[", "; 1]"), ("(u8, ", ")")] {
            assert_eq!(codes_on_small_stack(nested(open, "u8", close, depth)), ["limit"], "{open}");
        }
    }
    for open in ["{", "{1: ", "[{"] {
        let maps = format!("struct A {{ 1 a: u8 = {} }}", open.repeat(100_000));
        assert_eq!(codes_on_small_stack(maps), ["limit"], "{open}");
    }
    let values = format!("struct A {{ 1 a: u8 = {} }}", "[".repeat(100_000));
    assert_eq!(codes_on_small_stack(values), ["limit"]);
    assert_eq!(codes_on_small_stack(nested("", "u8", "?", 100_000)), ["invalid-type"]);
}

#[test]
fn unclosed_nesting_does_not_make_the_parser_backtrack_without_end() {
    assert_eq!(codes_on_small_stack(nested("map<u8, (", "", "", 19)), ["syntax"]);
    assert_eq!(codes_on_small_stack(format!("struct A @a({}", "[1, ".repeat(39))), ["syntax"]);
}

#[test]
fn long_chains_of_types_need_no_stack() {
    let chain =
        |link: fn(usize) -> String| (0..2000).map(link).collect::<String>() + "struct T2000 {}";
    let optional = chain(|n| format!("struct T{n} {{ 1 next: T{}? }}\n", n + 1));
    assert_eq!(codes_on_small_stack(optional), [""; 0]);
    let inline = chain(|n| format!("struct T{n} {{ 1 next: T{} }}\n", n + 1));
    assert_eq!(codes_on_small_stack(inline), ["limit"]);
    let wrapped = chain(|n| format!("newtype T{n} = T{}\n", n + 1));
    assert_eq!(codes_on_small_stack(wrapped), ["limit"]);
}

#[test]
fn types_that_double_at_each_level_are_refused_without_being_expanded() {
    let doubling = |link: fn(usize) -> String| (0..15).map(link).collect::<String>();
    let wide = doubling(|n| format!("newtype T{n} = ({})\n", format!("T{},", n + 1).repeat(12)));
    assert_eq!(codes(wide + "newtype T15 = u8 struct A { 1 a: T0 }"), ["limit"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(400) })]

    /// A schema with no error must be one that the runtime accepts.
    #[test]
    fn a_damaged_schema_is_an_error_or_well_formed(edits: Vec<(prop::sample::Index, prop::sample::Index, bool)>) {
        let mut words: Vec<_> = EVERYTHING.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        for (to, from, is_removed) in edits.iter().take(1 + edits.len() % 3) {
            let to = to.index(words.len());
            words[to] = if *is_removed { "" } else { words[from.index(words.len())] };
        }
        let schema = words.concat();
        let outcome = check(&schema);
        prop_assert_eq!(rendered(&project(&schema), &outcome).is_empty(), outcome.checked.is_some());
        for root in outcome.checked.iter().flat_map(|checked| &checked.roots) {
            let descriptor = root.timeline.current().schema.to_descriptor();
            prop_assert_eq!(savewright_model::Schema::from_descriptor(&descriptor).err(), None);
        }
    }
}
