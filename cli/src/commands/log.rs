//! `savewright log`

use savewright_compiler::checked::Root;
use savewright_compiler::{diff, driver};

use crate::error::{Error, Result};
use crate::output;
use crate::workspace::Context;
use savewright_model::{Release, Version};

#[derive(clap::Args)]
pub struct Args {
    /// List only these saves [default: all]
    #[arg(value_name = "SAVE")]
    roots: Vec<String>,
    /// List only the versions after this one
    #[arg(long, value_name = "VERSION", default_value_t = Version::NONE, hide_default_value = true)]
    since: Version,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let (mut roots, mut is_clean) = (Vec::new(), true);
    for project in context.projects()? {
        let outcome = driver::check(&project, &driver::Options::default());
        // A draft with errors does not hide the releases before it.
        roots.extend(outcome.lineages.iter().filter_map(|lineage| {
            let root = lineage.root.clone().or_else(|| lineage.history.as_ref()?.to_root())?;
            Some((lineage.declared.name.clone(), root))
        }));
        output::diagnostics(&outcome.diagnostics, &project.sources);
        is_clean &= outcome.checked.is_some();
    }
    let unknown = args.roots.iter().find(|name| roots.iter().all(|(own, _)| own != *name));
    if let Some(name) = unknown.filter(|_| is_clean) {
        return Err(Error::WrongCall(format!("there is no save `{name}`")));
    }
    roots.retain(|(name, _)| args.roots.is_empty() || args.roots.contains(name));
    let sections = roots.iter().flat_map(|(_, root)| {
        root.timeline.after(args.since).iter().rev().map(|release| section(root, release))
    });
    output::data(sections.collect::<Vec<_>>().join("\n"))?;
    if is_clean { Ok(()) } else { Err(Error::Findings) }
}

/// One version, as Markdown.
fn section(root: &Root, release: &Release) -> String {
    let version = release.schema.version;
    let draft =
        if root.is_draft && root.timeline.after(version).is_empty() { " (draft)" } else { "" };
    let title = format!("## {} version {version}{draft}", release.schema.root);
    let Some(previous) = root.timeline.before(version) else {
        return format!("{title}\n\nThe first version.\n");
    };
    let mut lines = diff::describe(&previous.schema, &release.schema, &release.step);
    if lines.is_empty() {
        lines.push("No change.".into());
    }
    let list: String = lines.iter().map(|line| format!("- {line}\n")).collect();
    format!("{title}\n\n{list}\n{}\n", readers(previous, release).join("\n"))
}

/// Which builds can load the saves of a version after the first, and what would let older ones.
pub(super) fn readers(old: &Release, new: &Release) -> Vec<String> {
    if new.oldest_reader < new.schema.version {
        return vec![format!("Builds from version {} on can load these saves.", new.oldest_reader)];
    }
    let mut lines = vec!["Older builds cannot load these saves.".to_owned()];
    lines.extend(diff::missing_keys(&old.schema, &new.schema, &new.step));
    lines
}
