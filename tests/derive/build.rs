//! Builds this package as a game's script would, and the programs of tests/ui/hidden, which get
//! the script's variables through the test that compiles them.

fn main() {
    savewright_compiler::Builder::new().view("World").build();
    savewright_compiler::Builder::new().dir("tests/ui/hidden").out_file("hidden.rs").build();
}
