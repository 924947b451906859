//! Compiles the three builds of the corpus's game, which also verifies their histories.

fn main() {
    savewright_compiler::build();
    savewright_compiler::Builder::new().dir("old").out_file("old.rs").build();
    savewright_compiler::Builder::new().dir("twin").out_file("twin.rs").build();
}
