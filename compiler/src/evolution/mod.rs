//! Checks each root against its history.

mod blocks;
mod change_messages;
mod draft;
mod draft_checks;
pub(crate) mod free_ids;
pub(crate) mod generics;
mod histories;
pub(crate) mod hook_code;
mod hook_files;
mod joins;
mod nesting;
mod numbers;
mod pairing;
mod released_hooks;
mod serde_defaults;
pub(crate) mod step_source;

pub use histories::Histories;
pub use hook_files::locate as locate_step_file;
pub use released_hooks::{AMENDED, ReleasedHooks};

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use savewright_model::{Link, Schema, Step, StepId, Version};

use crate::ast::{Items, Migration};
use crate::checked::Root;
use crate::diagnostic::{Code, Diagnostic, StepSite, Suggestion};
use crate::diff::lines::Lines;
use crate::front::scanned::Scanned;
use crate::history::History;
use crate::plan::Plan;
use crate::project::Project;
use crate::validate::{RootDeclaration, Validated};

/// A `save` of today's sources, with all that a run found out about its past.
#[derive(Clone, Debug)]
pub struct RootStatus {
    /// The root's name and version, as today's sources declare them.
    pub declared: RootDeclaration,
    /// Its history, which it has from its first release on.
    pub history: Option<Arc<History>>,
    /// Its versions and steps, unless an error other than `hook-missing` stands in the way.
    pub root: Option<Root>,
    /// The migration blocks for the steps that lead to the draft.
    pub(crate) blocks: Vec<Migration>,
    /// Blocks that only repeat the last released step.
    pub(crate) spent_blocks: Vec<Migration>,
    /// Blocks that are for no such step.
    pub(crate) stray_blocks: Vec<Migration>,
    /// Whether the project has other roots, so that a block must name this one.
    is_one_of_several: bool,
    /// The draft, if its declarations have no errors.
    pub(crate) draft: Option<Schema>,
    /// The steps to that draft, as far as their rules are accepted.
    pub(crate) plans: BTreeMap<StepId, Plan>,
    /// Where the Rust file of each step with hooks belongs, from the project's folder.
    pub(crate) step_files: BTreeMap<StepId, PathBuf>,
    /// The version that `scaffold` writes in place of the declared one.
    pub due_version: Option<Version>,
}

impl RootStatus {
    /// Returns the last released version, or [`Version::NONE`].
    pub fn released(&self) -> Version {
        self.history.as_ref().map_or(Version::NONE, |history| history.last().version)
    }

    /// Returns the root's name at version 1.
    pub fn identity(&self) -> &str {
        self.history.as_deref().map_or(&self.declared.name, History::identity)
    }

    /// Starts an error about the version that the root declares.
    pub(crate) fn error(&self, code: Code, message: String) -> Diagnostic {
        let RootDeclaration { name, version, version_span, .. } = &self.declared;
        Diagnostic::error(code, *version_span, message).in_type(name).in_version(*version)
    }

    /// Suggests this number for the root's version.
    pub fn set_version(&self, version: Version) -> Suggestion {
        let RootDeclaration { name, version_span, .. } = &self.declared;
        Suggestion::SetVersion { number: *version_span, root: name.clone(), version }
    }

    /// Names the step from the last release to the draft, or to the version that a change would need.
    pub fn main_step(&self) -> StepId {
        let (from, declared) = (self.released(), self.declared.version);
        StepId { from, to: if declared == from.next_hotfix() { declared } else { from.next() } }
    }

    /// Names the steps that must lead from other branches to that version.
    pub fn joins(&self) -> impl Iterator<Item = StepId> {
        let to = self.main_step().to;
        self.history.iter().flat_map(|own| own.loose_ends()).map(move |from| StepId { from, to })
    }

    /// Lists the blocks of a step.
    pub fn blocks_of(&self, step: StepId) -> impl Iterator<Item = &Migration> {
        self.blocks.iter().filter(move |block| block.is_for(step))
    }

    /// Says where the rules of a step go.
    pub fn site(&self, step: StepId) -> StepSite {
        let block = self.blocks_of(step).last();
        StepSite {
            version: self.declared.version_span,
            step,
            root: self.is_one_of_several.then(|| self.declared.name.clone()),
            block: block.map(|block| (block.span, block.rules.last().map(|rule| rule.span))),
        }
    }

    /// Returns what a step to the draft does, even while a declaration has an error.
    pub fn step(&self, id: StepId) -> Option<&Step> {
        self.plans.get(&id).map(|plan| &plan.step)
    }

    /// Returns a step to the draft, as far as its rules are accepted.
    pub(crate) fn link(&self, id: StepId) -> Option<Link<'_>> {
        let (old, plan) = (self.history.as_ref()?.timeline.get(id.from)?, self.plans.get(&id)?);
        Some(Link {
            old: &old.schema,
            new: self.draft.as_ref()?,
            step: &plan.step,
            rules: &plan.rules,
        })
    }

    /// Lists each pair of lines that a step to the draft brings together. A join has its pair only
    /// once the step from the last release is whole.
    pub(crate) fn lines(&self, step: StepId) -> Vec<Lines<'_>> {
        let main = self.main_step();
        let each = self.joins().filter(|join| step == main || step == *join).filter_map(|join| {
            let timeline = &self.history.as_ref()?.timeline;
            let lines = Lines::of_main(timeline, join.from, self.draft.as_ref()?)?;
            let link = self.link(main).filter(|_| self.plans[&main].is_whole());
            if step == main { Some(lines) } else { Some(lines.of_join(link?)) }
        });
        each.collect()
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
        let all = Vec::from_iter(paired.chain(&histories.sound).map(Arc::as_ref));
        free_ids::complete_helps(today, &all, found);
    }
    statuses
}
