//! Compiles the workloads' schema, a history of it, and the real saves' schema where it is at hand.

mod history;
mod views;

use std::path::PathBuf;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    println!("cargo::rerun-if-changed=schemas");
    history::build(&out)?;
    views::build(&out)?;
    savewright_compiler::Builder::new().dir("chests").out_file("chests.rs").try_build()?;

    println!("cargo::rustc-check-cfg=cfg(real)");
    println!("cargo::rerun-if-env-changed=BENCH_REAL");
    if let Some(dir) = std::env::var_os("BENCH_REAL") {
        println!("cargo::rustc-cfg=real");
        savewright_compiler::Builder::new().dir(dir).out_file("real.rs").try_build()?;
    }
    Ok(())
}
