//! Views give what a decode gives, or an error.

mod files;
mod payloads;

#[test]
fn a_build_script_cannot_ask_for_the_views_of_what_is_no_root() {
    let builder = savewright_compiler::Builder::new().dir("fixtures/viewed").view("Camera");
    assert_eq!(
        builder.try_build().unwrap_err().to_string(),
        "error: build.rs asks for a view of `Camera`, which is no root; give `view` a name from \
         [\"Atlas\"]"
    );
}
