//! `savewright adopt`

use std::{fs, panic, thread};

use savewright_compiler::edit::Write;
use savewright_compiler::project::Project;

use super::init::{self, dependencies};
use crate::adopt::{self, Adopted, Request};
use crate::error::{Error, Result};
use crate::report::{Format, Report};
use crate::workspace::Context;
use crate::{files, output};

#[derive(clap::Args)]
pub struct Args {
    /// The struct that the game saves with serde: its name, or its path such as `crate::world::Game`
    #[arg(value_name = "TYPE")]
    root: String,
    /// The old files are not JSON, so also adopt types whose serde form `Save` cannot match
    #[arg(long)]
    no_json: bool,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let script = init::build_script(&init::package_manifest(&context.top())?)?;
    let project = Project::read_whole(&context.top())?;
    let mut histories = Vec::new();
    for dir in context.whole_workspace()?.project_dirs()? {
        let own = Project::read(dir)?;
        histories.extend(own.histories.iter().map(|file| own.sources[*file].text().to_owned()));
    }
    let request = Request { root: &args.root, is_json: !args.no_json, histories: &histories };
    // syn recurses, and not every system gives the main thread the stack for that.
    let Adopted { changes, features, diagnostics } = thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(64 << 20);
        let adopting = builder.spawn_scoped(scope, || adopt::adopt(&project, &request))?;
        adopting.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
    })?;

    let (mut writes, mut summary, mut steps) = (changes.writes(), changes.summary, Vec::new());
    for (dir, features) in &features {
        let (features, is_root) = (Vec::from_iter(features.iter().copied()), *dir == project.dir);
        let manifest = init::package_manifest(dir)?;
        if let Some((write, added)) = dependencies::with(dir, manifest, &features, is_root)? {
            let shown = write.path.strip_prefix(&project.dir).unwrap_or(&write.path).display();
            summary.push(format!("Added {added} to {shown}"));
            writes.push(write);
        }
    }
    match fs::read(project.dir.join(&script)) {
        _ if !features.contains_key(&project.dir) => {}
        Ok(code) => steps.extend(init::missing_call(&code, &script)),
        Err(_) if project.dir.join(&script).symlink_metadata().is_ok() => {}
        Err(_) => {
            summary.push(format!("Wrote {script}"));
            writes.push(Write { path: script.into(), bytes: init::BUILD_SCRIPT.into() });
        }
    }
    files::write_all(&project.dir, &writes)?;
    summary.iter().for_each(output::status);
    steps.iter().for_each(|step| output::status(format_args!("next: {step}")));

    Report::new(Format::default(), context).add(&changes.project, &diagnostics)?;
    let left = diagnostics.iter().filter(|each| each.is_error()).count();
    output::status(match left {
        0 if writes.is_empty() => format!("`{}` is adopted already", args.root),
        0 => "next: load an old save in a test, and run `savewright release`".into(),
        _ => format!("{left} left; write what each needs, and run this command again"),
    });
    if left == 0 { Ok(()) } else { Err(Error::Findings) }
}
