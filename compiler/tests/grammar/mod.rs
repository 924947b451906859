//! The parser is generated ahead, so that no game has to build pest's generator.

use std::{env, fs};

#[test]
fn the_parser_is_what_pest_makes_of_the_grammar() {
    let derive = quote::quote! {
        #[grammar = "src/front/dsl/grammar.pest"]
        pub(super) struct Grammar;
    };
    let code = pest_generator::derive_parser(derive, false);
    let code = prettyplease::unparse(&syn::parse2(code).unwrap());
    let head = "// @generated from grammar.pest by tests/grammar/mod.rs. Edits here are lost.";
    let parser = format!("{head}\n\npub(super) struct Grammar;\n\n{code}");

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/front/dsl/grammar.rs");
    if env::var_os("WRITE_PARSER").is_some() {
        fs::write(path, &parser).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap().lines().eq(parser.lines());
    assert!(is_current, "grammar.rs is out of date; run this test with WRITE_PARSER=1");
}
