//! Compiles each project in fixtures/, and the gallery in ../schemas/, as a game's build script would.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=fixtures");
    for entry in std::fs::read_dir("fixtures")? {
        let dir = entry?.path();
        let name = dir.file_name().unwrap_or_default();
        let builder = savewright_compiler::Builder::new().dir(&dir).serde(name == "kinds");
        builder.out_file(std::path::Path::new(name).with_extension("rs")).build();
    }
    savewright_compiler::Builder::new().dir("..").out_file("gallery.rs").build();
    Ok(())
}
