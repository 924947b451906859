//! `savewright lint`

use savewright_compiler::diagnostic::Diagnostic;
use savewright_compiler::driver;

use crate::error::{Error, Result};
use crate::report::{Format, Report};
use crate::workspace::Context;
use crate::{against, golden};

#[derive(clap::Args)]
pub struct Args {
    /// Fail if a version is still a draft, or if there is no root
    #[arg(long)]
    released: bool,
    /// Also prove that no released version or hook changed since this commit, branch or tag
    #[arg(long, value_name = "GIT_REF")]
    against: Option<String>,
    /// How to print the errors and warnings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let mut report = Report::new(args.format, context);
    let mut projects = context.projects()?;
    let mut lost = match &args.against {
        Some(reference) => against::check(context, reference, args.released, &mut projects)?,
        None => vec![Vec::new(); projects.len()],
    };
    let mut has_saves = false;
    for (project, lost) in projects.iter().zip(&mut lost) {
        let mut outcome = driver::check(project, &driver::Options { released: args.released });
        // Golden saves may show the same loss, but a commit also says where to restore it from.
        outcome.diagnostics.retain(|own| !lost.iter().any(|each| is_same_loss(own, each)));
        outcome.diagnostics.append(lost);
        has_saves |= !outcome.statuses.is_empty();
        report.add(project, &outcome.diagnostics)?;
        outcome.checked.iter().flat_map(|checked| &checked.roots).for_each(golden::list_unchecked);
        // The process is about to end, and freeing a long history takes a tenth of its time.
        std::mem::forget(outcome);
    }
    report.finish()?;
    // In CI this is a wrong folder or a lost root, and a pass would vouch for what nobody checked.
    if args.released && !has_saves {
        return Err(Error::Failed(format!(
            "there is no `save` and no `#[save(root)]` in {}, so nothing is released; \
             run this in the crate that has one, or in its workspace",
            context.top().display()
        )));
    }
    Ok(())
}

fn is_same_loss(a: &Diagnostic, b: &Diagnostic) -> bool {
    (a.code, a.severity, &a.type_name, a.version) == (b.code, b.severity, &b.type_name, b.version)
}
