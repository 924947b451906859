//! `savewright scaffold`

use savewright_compiler::edit;
use savewright_compiler::project::Project;

use crate::error::{Error, Result};
use crate::report::{Format, Report};
use crate::workspace::{self, Context};
use crate::{files, output};

#[derive(clap::Args)]
pub struct Args {
    /// Make the draft a hotfix of the last release: version 4.1 after 4, and then 4.2
    #[arg(long)]
    hotfix: bool,
    /// The roots that get a hotfix [default: those that changed, or the only one]
    #[arg(value_name = "ROOT", requires = "hotfix")]
    roots: Vec<String>,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let mut report = Report::new(Format::default(), context);
    let (mut has_written, mut has_hotfix) = (false, false);
    let projects = context.projects()?;
    let histories: usize = projects.iter().map(|project| project.histories.len()).sum();
    // Packages can share derived types, and only one with a root knows their retired IDs.
    let may_share = projects.iter().any(Project::has_derives);
    let neighbours = if may_share { context.whole_workspace()?.projects()? } else { Vec::new() };
    for project in projects {
        let project = if has_written { workspace::read_project(&project.dir)? } else { project };
        let is_chosen = |name: &str, has_changed| match &args.roots[..] {
            [] => has_changed || histories == 1,
            names => names.iter().any(|own| own == name),
        };
        let edit::Scaffolded { writes, removals, summary, project, outcome } = match args.hotfix {
            true => edit::scaffold_hotfix(project, &neighbours, is_chosen),
            false => edit::scaffold(project, &neighbours),
        };
        files::change(&project.dir, &writes, &removals)?;
        let hotfixes = outcome
            .statuses
            .iter()
            .filter(|own| own.declared.version == own.released().next_hotfix());
        has_hotfix |= hotfixes.count() > 0;
        summary.iter().for_each(output::status);
        report.add(&project, &outcome.diagnostics)?;
        has_written |= !writes.is_empty();
    }
    report.stop_on_error()?;
    if args.hotfix && !has_hotfix {
        let why = "a hotfix follows a release: name a released root, as in `savewright scaffold --hotfix Game`";
        return Err(Error::WrongCall(why.into()));
    }
    if !has_written {
        output::status("Nothing to scaffold: every change is declared");
    }
    Ok(())
}
