//! `savewright resolve`: mends the history after git has merged two branches that both released.

mod keep;

use std::path::PathBuf;

use savewright_compiler::history;
use savewright_compiler::project::Project;

use crate::branches::{self, Side};
use crate::error::{Error, Result};
use crate::git::{Commit, Git};
use crate::output;
use crate::workspace::Context;

/// Where git keeps the sides of a merge, a rebase or a cherry-pick, and of a merge just committed.
const SIDES: [&str; 6] = ["HEAD", "MERGE_HEAD", PICKED[0], PICKED[1], "HEAD^1", "HEAD^2"];
/// The sides that bring one commit's changes, and not those before it.
const PICKED: [&str; 2] = ["REBASE_HEAD", "CHERRY_PICK_HEAD"];

#[derive(clap::Args)]
pub struct Args {
    /// The branch, tag or commit that was merged [default: the other side of the merge]
    #[arg(value_name = "GIT_REF", conflicts_with = "reopen")]
    other: Option<String>,
    /// If both branches released one version, and players have only GIT_REF's: make the
    /// other's a draft again
    #[arg(long, value_name = "GIT_REF")]
    keep: Option<String>,
    /// With --keep, the branch whose release becomes a draft [default: the other side of the merge]
    #[arg(long, value_name = "GIT_REF", requires = "keep")]
    reopen: Option<String>,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let mut has_changed = false;
    for mut project in context.projects()? {
        let git = Git::at(&project.dir)?;
        let kept = args.keep.as_ref().map(|name| git.commit(name)).transpose()?;
        let named = args
            .other
            .iter()
            .chain(&args.reopen)
            .map(|name| git.commit(name))
            .next()
            .transpose()?;
        let others = match named {
            Some(named) => Vec::from_iter([named].into_iter().chain(git.find("HEAD"))),
            None => {
                let is_merge = git.find("HEAD^2").is_some();
                let sides = SIDES.iter().filter(|name| is_merge || **name != "HEAD^1");
                sides.filter_map(|name| git.find(name)).collect()
            }
        };
        // The first history that can be read is the one that keeps its names.
        let first = kept.clone().or_else(|| git.find("HEAD"));
        let commits = Vec::from_iter(
            first
                .iter()
                .cloned()
                .chain(others.into_iter().filter(|own| Some(own) != first.as_ref())),
        );
        for path in histories(&git, first.as_ref())? {
            let sides =
                Vec::from_iter(commits.iter().filter_map(|commit| {
                    Side::of_commit(&git, commit, &path, &project.step_layout)
                }));
            let Some((own, others)) = sides.split_first() else { continue };
            if let Some(name) = args.keep.as_ref().filter(|_| own.commit() != kept.as_ref()) {
                return Err(Error::at(&path)(format!(
                    "it is damaged at {name} too; name another commit"
                )));
            }
            has_changed |= match (&args.keep, others.iter().find(|other| other.clashes_with(own))) {
                (Some(name), Some(other)) => keep::resolve(&git, &mut project, [own, other], name)?,
                _ => branches::merge(&mut project, &sides)?,
            };
        }
        refuse_damaged_history(&project, args.keep.is_some())?;
    }
    output::status(match has_changed {
        false => "Nothing to resolve: the history has the releases of both sides",
        true => "Next: `savewright scaffold`, then `git add` these changes and finish the merge",
    });
    Ok(())
}

fn histories(git: &Git, commit: Option<&Commit>) -> Result<Vec<PathBuf>> {
    let mut paths = commit.map(|commit| git.files(commit)).transpose()?.unwrap_or_default();
    paths.retain(|path| branches::is_own_history(path));
    Ok(paths)
}

/// Fails if a history is still damaged. Git records no other side of `merge --squash`, nor of a
/// merge that later commits have buried.
fn refuse_damaged_history(project: &Project, keeps_one: bool) -> Result {
    let mut files = project.histories.iter();
    let argument = if keeps_one { "`--reopen GIT_REF`" } else { "`savewright resolve GIT_REF`" };
    match files.find(|file| history::read(&project.sources, **file).is_err()) {
        None => Ok(()),
        Some(file) => Err(Error::at(project.sources[*file].path())(format!(
            "it is damaged, but no other branch's release was found; name that branch with \
             {argument}, or restore the file from version control"
        ))),
    }
}
