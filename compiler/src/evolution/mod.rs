//! Holds each root against its history.

mod blocks;
mod draft;
mod draft_checks;
pub(crate) mod free_ids;
mod goldens;
mod histories;
pub(crate) mod hook_files;
mod pairing;
mod released_hooks;
pub(crate) mod step_source;

pub(crate) use histories::Histories;
pub use hook_files::step_file_name;
pub use released_hooks::{AMENDED, ReleasedHooks};

use crate::ast::{Items, Migration};
use crate::checked::Root;
use crate::diagnostic::Diagnostic;
use crate::front::rust::scan::Scanned;
use crate::history::History;
use crate::project::Project;
use crate::validate::{RootDeclaration, Validated};

/// A `save` of today's sources, with all that a run found out about its past.
#[derive(Clone, Debug)]
pub struct Lineage {
    /// Its head.
    pub declared: RootDeclaration,
    /// `None` before its first release.
    pub history: Option<History>,
    /// Its versions and steps, unless an error other than `hook-missing` stands in the way.
    pub root: Option<Root>,
    /// The migration blocks for the step that follows the last release.
    pub(crate) blocks: Vec<Migration>,
    /// Blocks that only repeat the last released step.
    pub(crate) spent_blocks: Vec<Migration>,
    /// How a block for the next step starts: `migration 3 -> 4`.
    pub(crate) next_head: String,
    /// The draft's rules, in canonical spelling.
    pub(crate) rules: Vec<String>,
    /// The rules that `scaffold` can add, in groups of which each may settle the later ones.
    pub(crate) missing_rules: Vec<Vec<String>>,
    /// Whether the draft's accepted rules need Rust, whatever else is wrong with it.
    pub(crate) draft_has_hooks: bool,
    /// Whether the meaning changed under the last released number.
    pub(crate) must_be_raised: bool,
}

impl Lineage {
    /// The number of the last released version, or 0.
    pub fn released(&self) -> u32 {
        self.history.as_ref().map_or(0, |history| history.last().release.schema.version)
    }
}

/// Every root whose history is known, in the order of their names.
pub(crate) fn lineages(
    project: &Project,
    items: &Items,
    scanned: &Scanned,
    validated: &Validated,
    histories: Histories,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Lineage> {
    // A history that cannot be read may have retired any ID.
    if !histories.is_any_unreadable {
        free_ids::suggest(items, &histories.sound, diagnostics);
    }
    let mut lineages = pairing::pair(project, items, validated, histories, diagnostics);
    let blocks = blocks::by_root(items, validated, &lineages, diagnostics);
    for (lineage, blocks) in lineages.iter_mut().zip(blocks) {
        match goldens::lost_release(project, lineage) {
            Some(error) => diagnostics.push(error),
            None => draft::check(lineage, &blocks, items, scanned, validated, diagnostics),
        }
    }
    hook_files::find(project, &mut lineages, diagnostics);
    lineages
}
