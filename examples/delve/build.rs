fn main() {
    savewright_compiler::build();
}
