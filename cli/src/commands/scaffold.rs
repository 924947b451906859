//! `savewright scaffold`

use savewright_compiler::edit;
use savewright_compiler::project::Project;

use crate::error::Result;
use crate::report::{Format, Report};
use crate::workspace::Context;
use crate::{files, output};

pub fn run(context: &Context) -> Result {
    let mut report = Report::new(Format::default(), context);
    let mut has_written = false;
    let projects = context.projects()?;
    // Packages can share derived types, and only one with a root knows their retired IDs.
    let may_share = projects.iter().any(Project::has_derives);
    let neighbours = if may_share { context.whole_workspace()?.projects()? } else { Vec::new() };
    for project in projects {
        let project = if has_written { Project::read(&project.dir)? } else { project };
        let edit::Scaffolded { writes, summary, project, outcome } =
            edit::scaffold(project, &neighbours);
        files::write_all(&project.dir, &writes)?;
        summary.iter().for_each(output::status);
        report.add(&project, &outcome.diagnostics)?;
        has_written |= !writes.is_empty();
    }
    report.stop_on_error()?;
    if !has_written {
        output::status("Nothing to scaffold: every change is declared");
    }
    Ok(())
}
