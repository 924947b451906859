//! Releases 24 versions of the world. The first step converts every entity's health, the second
//! hands every entity to a hook, and each of the next twenty has a hook on the clock. The last one
//! adds a field to every entity.

use std::fs;
use std::path::Path;

use savewright_compiler::project::Project;
use savewright_compiler::{Builder, driver, edit};

use crate::Result;

const LAST: u32 = 24;

pub fn build(out: &Path) -> Result {
    let first = fs::read_to_string("schemas/workloads.saveschema")?;
    let source = first.clone() + include_str!("history.rs");
    for last in [1, 2, 3, LAST - 2, LAST - 1, LAST] {
        let dir = out.join(format!("until_{last}"));
        // Cargo watches this folder, so it must look older than the run that wrote it.
        if fs::read_to_string(dir.join("source")).ok().as_ref() != Some(&source) {
            fs::remove_dir_all(&dir).ok();
            (1..=last).try_for_each(|version| release(&dir, &first, version))?;
            fs::write(dir.join("source"), &source)?;
        }
        Builder::new().dir(dir).out_file(format!("v{last}.rs")).try_build()?;
    }
    Ok(())
}

fn release(dir: &Path, first: &str, version: u32) -> Result {
    let mut schema = first.replace("version 1", &format!("version {version}"));
    let from = version - 1;
    let (rule, hook) = match version {
        1 | LAST => ("", String::new()),
        2 => (
            "convert Entity.health",
            "fn entity_health(&mut self, old: f32, _: &mut Context) -> Result<u32, MigrationError> {
                Ok(old as u32)
            }"
            .into(),
        ),
        3 => (
            "custom Entity",
            "fn entity(&mut self, new: &mut v3::Entity, _: &mut Context) -> Result<(), MigrationError> {
                new.position[1] += 1.0;
                Ok(())
            }"
            .into(),
        ),
        _ => (
            "custom Clock",
            format!(
                "fn clock(&mut self, new: &mut v{version}::Clock, _: &mut Context) -> Result<(), MigrationError> {{
                    new.day += 1;
                    Ok(())
                }}"
            ),
        ),
    };
    fs::create_dir_all(dir.join("schemas"))?;
    if version > 1 {
        schema = schema.replace("6 health: f32\n    7 flags", "6 health: u32\n    7 flags");
    }
    if version == LAST {
        schema = schema.replace("9 items: list<Item>", "9 items: list<Item>\n    10 age: u32");
    }
    if !rule.is_empty() {
        schema += &format!("migration {from} -> {version} {{ {rule} }}");
        let name = format!("V{from}ToV{version}");
        let file = format!(
            "use super::*; #[derive(Default)] pub struct {name}; impl Migration for {name} {{ {hook} }}"
        );
        fs::create_dir_all(dir.join("src/migrations"))?;
        fs::write(dir.join(format!("src/migrations/v{from}_to_v{version}.rs")), file)?;
    }
    fs::write(dir.join("schemas/world.saveschema"), schema)?;
    let project = Project::read(dir)?;
    let outcome = driver::check(&project, &driver::Options::default());
    for write in edit::release(&project, &outcome, |_| true).writes {
        fs::write(dir.join(write.path), write.bytes)?;
    }
    Ok(())
}
