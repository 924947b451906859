//! `savewright release`

use savewright_compiler::{driver, edit};
use savewright_model::Schema;

use super::log;
use crate::error::{Error, Result};
use crate::report::{Format, Report};
use crate::workspace::Context;
use crate::{files, golden, output};

#[derive(clap::Args)]
pub struct Args {
    /// Release only these roots [default: every draft]
    #[arg(value_name = "ROOT")]
    roots: Vec<String>,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let mut report = Report::new(Format::default(), context);
    let is_chosen = |name: &str| args.roots.is_empty() || args.roots.iter().any(|own| own == name);
    let mut checked = Vec::new();
    for project in context.projects()? {
        let outcome = driver::check(&project, &driver::Options::default());
        let stubs = edit::unfinished_hooks(&project, &outcome, is_chosen);
        report.add(&project, &[&outcome.diagnostics[..], &stubs].concat())?;
        checked.push((project, outcome));
    }
    report.stop_on_error()?;
    let statuses = || checked.iter().flat_map(|(_, outcome)| &outcome.statuses);
    let is_declared = |name: &&String| statuses().any(|each| each.declared.name == **name);
    if let Some(name) = args.roots.iter().find(|name| !is_declared(name)) {
        return Err(Error::WrongCall(format!("there is no root `{name}`")));
    }

    let mut count = 0;
    for (project, outcome) in &checked {
        let released = edit::release(project, outcome, is_chosen);
        files::write_all(&project.dir, &released.writes)?;
        for root in &released.roots {
            let Schema { root: name, version, .. } = &root.timeline.current().schema;
            output::status(format_args!("Released version {version} of `{name}`"));
            golden::list_unchecked(root);
            // Only a missing `@key` is news: any other change plainly shuts older builds out.
            if let Some(previous) = root.timeline.before(*version)
                && let lines @ [_, _, ..] = &log::readers(previous, root.timeline.current())[..]
            {
                lines.iter().for_each(output::status);
            }
        }
        if !released.roots.is_empty() && project.derives_without_build_script() {
            output::status(format_args!(
                "warning: {} has no build script, so `cargo build` will not notice a change that \
                 breaks its saves; `savewright init --derive` there writes one",
                project.dir.display()
            ));
        }
        let roots = outcome.checked.iter().flat_map(|checked| &checked.roots);
        for root in roots.chain(&released.roots) {
            golden::complete(&project.dir, root)?;
        }
        count += released.roots.len();
    }
    if count == 0 {
        output::status("Nothing to release: there is no draft");
    }
    Ok(())
}
