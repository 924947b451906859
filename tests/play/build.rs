//! Compiles the one fixture that the model plays.

fn main() {
    savewright_compiler::Builder::new().dir("../fixtures/realm_v3").build();
}
