//! Compiles the fixtures of the end-to-end tests that the targets load saves into.

fn main() {
    let viewed = [("kinds", Some("Kinds")), ("realm_v3", Some("Realm")), ("viewed", Some("Atlas"))];
    for (name, root) in [("evolved", None)].into_iter().chain(viewed) {
        let builder = savewright_compiler::Builder::new().dir(format!("../tests/fixtures/{name}"));
        let builder = root.into_iter().fold(builder, savewright_compiler::Builder::view);
        builder.out_file(format!("{name}.rs")).build();
    }
}
