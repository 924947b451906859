//! Compiles each project in fixtures/, and the gallery in ../schemas/, as a game's build script would.

/// The fixtures that have views, and of which root.
const VIEWS: [(&str, &str); 5] = [
    ("extremes", "Extremes"),
    ("kinds", "Kinds"),
    ("pets_v3", "Game"),
    ("realm_v3", "Realm"),
    ("viewed", "Atlas"),
];

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=fixtures");
    for entry in std::fs::read_dir("fixtures")? {
        let dir = entry?.path();
        let name = dir.file_name().unwrap_or_default();
        let builder = savewright_compiler::Builder::new().dir(&dir).serde(name == "kinds");
        let views = VIEWS.iter().filter(|(fixture, _)| name == *fixture);
        let builder = views.fold(builder, |builder, (_, root)| builder.view(*root));
        builder.out_file(std::path::Path::new(name).with_extension("rs")).build();
    }
    savewright_compiler::Builder::new().dir("..").out_file("gallery.rs").build();
    Ok(())
}
