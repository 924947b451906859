//! Compiles the workloads with views, and a realm whose regions hold the world's entities.

use std::fs;
use std::path::Path;

use savewright_compiler::Builder;
use savewright_compiler::project::Project;
use savewright_compiler::{driver, edit};

use crate::Result;

const REALM: &str = "
    save Realm version 1 { 1 regions: map<u32, Region> @split }
    struct Region { 1 entities: list<Entity> }
";

pub fn build(out: &Path) -> Result {
    let schema = fs::read_to_string("schemas/workloads.saveschema")? + REALM;
    let (dir, file) = (out.join("views"), out.join("views/schemas/views.saveschema"));
    // Cargo watches this folder, so it must look older than the run that wrote it.
    if fs::read_to_string(&file).ok().as_ref() != Some(&schema) {
        fs::remove_dir_all(&dir).ok();
        fs::create_dir_all(dir.join("schemas"))?;
        fs::write(file, schema)?;
        let project = Project::read(&dir)?;
        let outcome = driver::check(&project, &driver::Options::default());
        for write in edit::release(&project, &outcome, |_| true).writes {
            fs::write(dir.join(write.path), write.bytes)?;
        }
    }
    Ok(Builder::new().dir(dir).out_file("views.rs").view("World").view("Realm").try_build()?)
}
