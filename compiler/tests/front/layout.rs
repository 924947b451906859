//! `format`

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use savewright_compiler::front;

use super::{EVERYTHING, project, valid};

pub(super) fn format(schema: &str) -> String {
    let project = project(schema);
    front::format(&project.sources, project.schemas[0])
        .unwrap_or_else(|errors| panic!("{errors:?}"))
}

#[test]
fn the_canonical_layout_stays_as_it_is() {
    assert_eq!(format(EVERYTHING), EVERYTHING.replace('\r', ""));
    assert_eq!(format(" \n"), "");
}

#[test]
fn a_tuples_ids_stand_before_its_types() {
    assert_eq!(
        format("struct P( 1(u8,u8),3[u8;2],2  u8=1)"),
        "struct P(1 (u8, u8), 3 [u8; 2], 2 u8 = 1)\n"
    );
}

#[test]
fn a_cramped_file_is_spread_out_with_its_comments() {
    let tidy = format(
        "\n\n// head\nsave  Game version 2{1 a:map < u8,[ u8;2 ] , >=[ 1,2, ]@range( 0 ..= 5 );// after\n\n\n\n\
         /// doc\n2 b : // why\n u8 , /* last */\n// before the brace\n\n}enum E{0 A,1 B{1 x:u8}2 C(u8,)};\
         struct Empty{ // nothing yet\n}migration Game 1->2{drop Game . c;move A.b->A.c.1 fill A.d=-1}// end",
    );
    insta::assert_snapshot!(tidy);
}

/// What may stand between any two tokens, and what else may stand between two members.
const GAPS: [&str; 9] = [
    " ",
    "\t ",
    "\n ",
    "\n\n\n ",
    " /* # */ ",
    "\n /* #\n */ ",
    " // #\n ",
    "\n\n /// #\n ",
    " /*#*//*#*/ ",
];
const SEPARATORS: [&str; 4] = ["", ",", ";", " /// #\n ,"];

fn scattered(choices: &[usize]) -> String {
    let mut choices = choices.iter().cycle().enumerate();
    let mut pick = |from: &[&str], rarity: usize| {
        let (index, choice) = choices.next().unwrap();
        from.get(choice % (from.len() * rarity))
            .unwrap_or(&from[0])
            .replace('#', &format!("c{index}x"))
    };
    let mut text = String::new();
    for line in EVERYTHING.lines().filter(|line| !line.contains('/') && !line.is_empty()) {
        let spread = ["<", ">", "(", ")", "[", "]", ":", "?", "@"].iter().fold(
            line.to_owned(),
            |line, mark| {
                if line.contains('"') { line } else { line.replace(mark, &format!(" {mark} ")) }
            },
        );
        for token in spread.split_whitespace() {
            text += token;
            text += &pick(&GAPS, 3);
        }
        if !line.ends_with('{') && !line.starts_with('@') {
            text += &pick(&SEPARATORS, 1);
        }
    }
    text
}

fn comments(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| word.starts_with('c') && word.ends_with('x')).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(100) })]

    #[test]
    fn formatting_keeps_meaning_and_comments_and_is_stable(choices in prop::collection::vec(0..1000_usize, 1..400)) {
        let messy = scattered(&choices);
        let tidy = format(&messy);
        let (before, after) = (valid(&messy), valid(&tidy));
        prop_assert_eq!((before.types, before.notes), (after.types, after.notes));
        prop_assert_eq!(comments(&messy), comments(&tidy));
        prop_assert_eq!(format(&tidy), tidy);
    }
}
