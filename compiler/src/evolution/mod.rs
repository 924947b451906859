//! Checks each root against its history.

mod blocks;
mod change_messages;
mod draft;
mod draft_checks;
pub(crate) mod free_ids;
mod histories;
mod hook_files;
mod pairing;
mod released_hooks;
pub(crate) mod step_source;

pub(crate) use histories::Histories;
pub use hook_files::step_file_name;
pub use released_hooks::{AMENDED, ReleasedHooks};

use savewright_model::{StepId, Version};

use crate::ast::{Items, Migration};
use crate::checked::Root;
use crate::diagnostic::{Code, Diagnostic, StepSite, Suggestion};
use crate::front::rust::scan::Scanned;
use crate::history::History;
use crate::project::Project;
use crate::validate::{RootDeclaration, Validated};

/// A `save` of today's sources, with all that a run found out about its past.
#[derive(Clone, Debug)]
pub struct RootStatus {
    /// The root's name and version, as today's sources declare them.
    pub declared: RootDeclaration,
    /// Its history, which it has from its first release on.
    pub history: Option<History>,
    /// Its versions and steps, unless an error other than `hook-missing` stands in the way.
    pub root: Option<Root>,
    /// The migration blocks for the step that follows the last release.
    pub(crate) blocks: Vec<Migration>,
    /// Blocks that only repeat the last released step.
    pub(crate) spent_blocks: Vec<Migration>,
    /// Whether the project has other roots, so that a block must name this one.
    is_one_of_several: bool,
    /// Whether the draft's accepted rules need Rust, whatever else is wrong with it.
    draft_has_hooks: bool,
    /// Whether the meaning changed under the last released number.
    pub(crate) must_be_raised: bool,
}

impl RootStatus {
    /// Returns the last released version, or [`Version::NONE`].
    pub fn released(&self) -> Version {
        self.history.as_ref().map_or(Version::NONE, |history| history.last().version)
    }

    /// Returns the root's name at version 1.
    pub(crate) fn identity(&self) -> &str {
        self.history.as_ref().map_or(&self.declared.name, History::identity)
    }

    /// Starts an error about the version that the root declares.
    pub(crate) fn error(&self, code: Code, message: String) -> Diagnostic {
        let RootDeclaration { name, version, version_span, .. } = &self.declared;
        Diagnostic::error(code, *version_span, message).in_type(name).in_version(*version)
    }

    /// Suggests this number for the root's version.
    pub(crate) fn set_version(&self, version: Version) -> Suggestion {
        let RootDeclaration { name, version_span, .. } = &self.declared;
        Suggestion::SetVersion { number: *version_span, root: name.clone(), version }
    }

    /// Says where the rules of the step after the last release go.
    pub(crate) fn next_step(&self) -> StepSite {
        let block = self.blocks.last();
        StepSite {
            version: self.declared.version_span,
            step: StepId::after(self.released()).to_string(),
            root: self.is_one_of_several.then(|| self.declared.name.clone()),
            block: block.map(|block| (block.span, block.rules.last().map(|rule| rule.span))),
        }
    }
}

/// A project's sources as they are today, with what the earlier passes made of them.
#[derive(Clone, Copy)]
pub(crate) struct Today<'a> {
    pub project: &'a Project,
    pub items: &'a Items,
    pub scanned: &'a Scanned,
    pub validated: &'a Validated,
}

/// Checks each root whose history is known, and lists them in the order of their names.
pub(crate) fn check(
    today: Today<'_>,
    mut histories: Histories,
    found: &mut Vec<Diagnostic>,
) -> Vec<RootStatus> {
    let mut statuses = pairing::pair(today, &mut histories, found);
    let blocks = blocks::by_root(today, &statuses, found);
    for (status, blocks) in statuses.iter_mut().zip(blocks) {
        draft::check(today, status, &blocks, found);
    }
    hook_files::find(today.project, &mut statuses, found);
    // A history that cannot be read may have retired any ID.
    if !histories.is_any_unreadable {
        let paired = statuses.iter().filter_map(|status| status.history.as_ref());
        let all = Vec::from_iter(paired.chain(&histories.sound));
        free_ids::complete_helps(today, &all, found);
    }
    statuses
}
