//! The worked examples in the manual are what the code gives.

use super::*;

/// The first block of this language on a page of the manual.
fn example(page: &str, language: &str) -> String {
    let path = format!("{}/../docs/{page}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let (_, rest) = text.split_once(&format!("```{language}")).unwrap();
    rest.split_once("```").unwrap().0.into()
}

/// Each line's bytes come before its words.
fn hex(page: &str) -> Vec<u8> {
    let byte = |word: &str| u8::from_str_radix(word, 16).ok().filter(|_| word.len() == 2);
    example(page, "hex").lines().flat_map(|line| line.split_whitespace().map_while(byte)).collect()
}

#[test]
fn the_example_payload_is_the_example_json() {
    let codec = Codec::new(&example("encoding.md", "saveschema").replace("Hero", "R"));
    assert_eq!(codec.bytes(&example("encoding.md", "json")), hex("encoding.md"));
}

#[test]
fn the_example_descriptor_is_the_example_schema() {
    let schema = Schema { root: "Game".into(), ..schema(&example("descriptor.md", "saveschema")) };
    assert_eq!(schema.to_descriptor(), hex("descriptor.md"));
}
