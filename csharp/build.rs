//! Lists the runtime's sources, so that the crate can embed them.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn list(dir: &Path, name: &str, rows: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(dir)? {
        let path = entry?.path();
        let name = format!("{name}/{}", path.file_name().unwrap_or_default().display());
        if path.is_dir() {
            list(&path, &name, rows)?;
        } else if name.ends_with(".cs") {
            rows.push(format!("({name:?}, include_str!({path:?}))"));
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=runtime");
    let dir = |name| PathBuf::from(env::var_os(name).expect("Cargo sets this"));
    let mut rows = Vec::new();
    list(&dir("CARGO_MANIFEST_DIR").join("runtime"), "Savewright", &mut rows)?;
    rows.sort();
    fs::write(dir("OUT_DIR").join("runtime.rs"), format!("&[{}]", rows.join(",\n")))
}
