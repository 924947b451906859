//! `savewright log`

mod graph;

use savewright_compiler::{diff, driver};
use savewright_model::{Release, Timeline, Version};

use crate::error::{Error, Result};
use crate::output;
use crate::workspace::Context;

#[derive(clap::Args)]
pub struct Args {
    /// List only these roots [default: all]
    #[arg(value_name = "ROOT")]
    roots: Vec<String>,
    /// List only the versions after this one
    #[arg(long, value_name = "VERSION", default_value_t = Version::NONE, hide_default_value = true)]
    since: Version,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let (mut names, mut sections, mut is_clean) = (Vec::new(), Vec::new(), true);
    for project in context.projects()? {
        let outcome = driver::check(&project, &driver::Options::default());
        for status in &outcome.statuses {
            // A draft with errors does not hide the releases before it.
            let released = status.history.as_ref().map(|history| &history.timeline);
            let whole = status.root.as_ref().map(|root| &root.timeline);
            let Some(timeline) = whole.or(released) else { continue };
            if args.roots.is_empty() || args.roots.contains(&status.declared.name) {
                names.push(status.declared.name.clone());
                sections.extend(graph::draw(timeline, args.since));
                let releases = timeline.releases().iter().rev();
                let releases = releases.filter(|own| own.schema.version.number() > args.since);
                sections.extend(releases.map(|each| section(timeline, each, status.released())));
            }
        }
        output::diagnostics(&outcome.diagnostics, &project.sources);
        is_clean &= outcome.checked.is_some();
    }
    if let Some(name) = args.roots.iter().find(|name| is_clean && !names.contains(name)) {
        return Err(Error::WrongCall(format!("there is no root `{name}`")));
    }
    output::data(sections.join("\n"))?;
    if is_clean { Ok(()) } else { Err(Error::Findings) }
}

/// Returns one version, as Markdown.
fn section(timeline: &Timeline, release: &Release, released: Version) -> String {
    let version = release.schema.version;
    let draft = if version > released { " (draft)" } else { "" };
    let title = format!("## {} version {version}{draft}", release.schema.root);
    let Some(previous) = timeline.before(version) else {
        let what = if release.parent.is_some() {
            "The versions before it are retired"
        } else {
            "The first version"
        };
        return format!("{title}\n\n{what}.\n");
    };
    let mut lines = diff::describe(&previous.schema, &release.schema, &release.step);
    if lines.is_empty() {
        lines.push("No change.".into());
    }
    lines.extend(
        release.joins.iter().map(|join| format!("Joins the branch of version {}.", join.from)),
    );
    let list: String = lines.iter().map(|line| format!("- {line}\n")).collect();
    format!("{title}\n\n{list}\n{}\n", readers(previous, release).join("\n"))
}

/// Returns which builds can load the saves of a version after the first, and what would let older
/// ones.
pub(super) fn readers(old: &Release, new: &Release) -> Vec<String> {
    if new.oldest_reader < new.schema.version {
        return vec![format!("Builds from version {} on can load these saves.", new.oldest_reader)];
    }
    let mut lines = vec!["Older builds cannot load these saves.".to_owned()];
    lines.extend(diff::missing_keys(&old.schema, &new.schema, &new.step));
    lines
}
