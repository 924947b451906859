//! Compiles the two fixtures that the models play.

fn main() {
    for name in ["realm_v3", "profile"] {
        let builder = savewright_compiler::Builder::new().dir(format!("../fixtures/{name}"));
        builder.out_file(format!("{name}.rs")).build();
    }
}
