//! The derive, from a single type to a workspace with a history.

mod adopt;
#[path = "../../../compiler/tests/applying.rs"]
mod applying;
mod defaults;
mod docs;
mod edits;
mod package;
mod random_edits;
mod scan;
mod shapes;
mod shortcuts;
mod twins;
mod types;
mod views;
mod workflow;

#[test]
#[ignore = "compiles the runtime again, and rustc's words vary with its version"]
fn misuse_and_hidden_types_do_not_compile() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/misuse/*.rs");
    cases.compile_fail("tests/ui/hidden/*.rs");
}
