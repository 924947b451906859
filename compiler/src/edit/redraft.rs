//! Moves a draft's block and its hooks to the step that they belong to after a merge.

use std::collections::BTreeMap;

use savewright_model::{Link, StepId, Version};

use super::{Changes, Write, carry_out};
use crate::ast::Migration;
use crate::diagnostic::{Source, Suggestion, show_path};
use crate::diff::members;
use crate::driver::Outcome;
use crate::emit::stub;
use crate::evolution::hook_code::{HookCode, Role};
use crate::evolution::{RootStatus, locate_step_file};
use crate::project::{Project, StepLayout};
use crate::reuse;

/// Gives a step file the names of another step: `V4ToV5` becomes `V5ToV6`, and `v4` becomes `v5`.
pub fn renumbered(source: &Source, from: StepId, to: StepId) -> Vec<u8> {
    let title = |step: StepId| format!("from version {} to version {}", step.from, step.to);
    let is_csharp = crate::project::has_extension(source.path(), "cs");
    let module =
        |version: Version| version.module().replacen('v', if is_csharp { "V" } else { "v" }, 1);
    let names = |step: StepId| [step.hooks_type(), module(step.from), module(step.to), title(step)];
    let (text, new_names) = (source.text(), names(to));
    let is_word = |c: char| c == '_' || c.is_alphanumeric();
    let mut edits = Vec::new();
    for (old, new) in names(from).iter().zip(new_names) {
        let ranges = text.match_indices(old).map(|(start, _)| start..start + old.len());
        let words = ranges.filter(|at| {
            !text[..at.start].ends_with(is_word) && !text[at.end..].starts_with(is_word)
        });
        edits.extend(words.map(|range| (range, new.clone())));
    }
    source.edited(&edits)
}

/// Gives the root with this identity the version that it needs after a merge, and moves its draft's
/// blocks and hooks there. `overtaken` has the steps that were a draft's and are now released, each
/// with the draft's file. Says whether the root could be read.
pub fn redraft(
    changes: &mut Changes,
    identity: &str,
    overtaken: &BTreeMap<StepId, Option<Source>>,
) -> bool {
    loop {
        let outcome = changes.check();
        let mut statuses = outcome.statuses.iter().filter(|each| each.history.is_some());
        let Some(status) = statuses.find(|each| each.identity() == identity) else { return false };
        let mut old_blocks = status.stray_blocks.iter().chain(&status.spent_blocks);
        let is_overtaken = old_blocks.any(|block| overtaken.keys().any(|step| block.is_for(*step)));
        let due = status.due_version.or(is_overtaken.then(|| status.main_step().to));
        match due.filter(|due| *due != status.declared.version) {
            Some(version) => set_version(changes, &outcome, status, version),
            None if move_block(changes, &outcome, status, overtaken) => {}
            None => return true,
        }
    }
}

pub(super) fn set_version(
    changes: &mut Changes,
    outcome: &Outcome,
    status: &RootStatus,
    version: Version,
) {
    changes.write(carry_out(&changes.project, outcome, &[status.set_version(version)]));
    changes.summary.push(format!("Raised `{}` to version {version}", status.declared.name));
}

/// Moves one block that a merge or a hotfix has left at another step, and says whether there was one.
pub(super) fn move_block(
    changes: &mut Changes,
    outcome: &Outcome,
    status: &RootStatus,
    overtaken: &BTreeMap<StepId, Option<Source>>,
) -> bool {
    let (Some(history), main) = (&status.history, status.main_step()) else { return false };
    let timeline = &history.timeline;
    // In a straight history such a block is a slip of the pen, and no guess is made.
    let has_branches =
        [main.from, main.to].iter().any(|end| end.minor > 0) || status.joins().next().is_some();
    let target = |old: StepId| {
        let is_movable =
            has_branches && timeline.get(old.from).is_some() && timeline.link(old).is_none();
        let join = status.joins().find(|join| join.from == old.from);
        let is_main = old.to.follows(old.from) && old.from.twin == 0;
        (is_movable || overtaken.contains_key(&old)).then_some(if is_main {
            Some(main)
        } else {
            join
        })?
    };
    move_to(changes, outcome, status, overtaken, target)
}

/// Moves one join whose branch has released again to that branch's end, and says whether there was one.
pub(super) fn extend_join(changes: &mut Changes, outcome: &Outcome, status: &RootStatus) -> bool {
    let Some(timeline) = status.history.as_ref().map(|own| &own.timeline) else { return false };
    let target = |old: StepId| {
        let is_join = !timeline.is_in_line(old.from, status.released());
        let mut joins = status.joins().filter(|join| status.blocks_of(*join).next().is_none());
        joins
            .find(|join| timeline.is_in_line(old.from, join.from))
            .filter(|_| is_join && timeline.link(old).is_none())
    };
    move_to(changes, outcome, status, &BTreeMap::new(), target)
}

/// Moves the first block for which `target` has a step, with its hooks.
fn move_to(
    changes: &mut Changes,
    outcome: &Outcome,
    status: &RootStatus,
    overtaken: &BTreeMap<StepId, Option<Source>>,
    target: impl Fn(StepId) -> Option<StepId>,
) -> bool {
    let (Some(history), main) = (&status.history, status.main_step()) else { return false };
    let timeline = &history.timeline;
    let project = &changes.project;
    let path_of = |step| locate_step_file(project, &outcome.statuses, status, step);
    let file_of = |step| match overtaken.get(&step) {
        Some(file) => file.clone(),
        None => project.step_files.get(&path_of(step)).map(|file| project.sources[*file].clone()),
    };
    let found = status.stray_blocks.iter().chain(&status.spent_blocks).find_map(|block| {
        let (old, new) = (block.step()?, target(block.step()?)?);
        // Two files for one step take a person to join.
        let is_free = file_of(old).is_none() || !project.step_files.contains_key(&path_of(new));
        (is_free && status.declared.version == main.to).then_some((block, old, new))
    });
    let Some((block, old, new)) = found else { return false };

    let ahead = timeline.branch(new.from, |own| timeline.is_in_line(own, old.from));
    let file = file_of(old).map(|file| Source::new(file.path(), renumbered(&file, old, new)));
    let mut moved = Moved {
        step: new,
        layout: project.step_layout.clone(),
        text: file.as_ref().map(|file| file.text().to_owned()),
        suggestions: Vec::new(),
    };
    ahead.iter().for_each(|link| moved.take_in(project, status, block, *link));
    let Moved { text, mut suggestions, .. } = moved;
    suggestions.push(Suggestion::Replace(block.from.span.to(block.to.span), new.to_string()));
    let (mut writes, paths) = (carry_out(project, outcome, &suggestions), [old, new].map(path_of));
    changes.summary.push(format!("Moved the draft's block from {old} to {new}"));
    if let Some(file) = file {
        let bytes = text.map(|text| file.edited(&[(0..file.text().len(), text)]));
        writes.extend(bytes.map(|bytes| Write { path: paths[1].clone(), bytes }));
        let [from, to] = paths.each_ref().map(|path| show_path(path));
        changes.summary.push(format!("Moved the draft's hooks from {from} to {to}"));
        if !timeline.link(old).is_some_and(|link| link.step.has_hooks()) {
            changes.remove(&paths[0]);
        }
    }
    changes.write(writes);
    true
}

/// A draft that now follows releases which it was not written for.
struct Moved {
    step: StepId,
    layout: StepLayout,
    /// Its file, unless it has no hook left.
    text: Option<String>,
    suggestions: Vec<Suggestion>,
}

impl Moved {
    /// Leaves out what a step before the draft has done already, so that no fix runs twice.
    fn take_in(
        &mut self,
        project: &Project,
        status: &RootStatus,
        block: &Migration,
        link: Link<'_>,
    ) {
        let (theirs, hooks) = (HookCode::of(project, status, link.id()), stub::hooks(link));
        for rule in &block.rules {
            let spelled = Vec::from_iter(project.sources[rule.span].split_whitespace()).join(" ");
            let hook = hooks.iter().find(|hook| hook.rule.split(", ").any(|own| own == spelled));
            let is_done = match hook {
                Some(hook) => self.drop_if_same(&hook.name, theirs.as_ref(), &spelled, link),
                None => link.rules.contains(&spelled),
            };
            let removal = Suggestion::Remove(rule.span);
            if is_done && !self.suggestions.contains(&removal) {
                self.suggestions.push(removal);
            }
            let converted = spelled.strip_prefix("convert ").filter(|_| !is_done);
            let added = converted.and_then(|name| {
                Some((name, link.old.types.get(name)?, link.new.types.get(name)?))
            });
            let Some((name, before, after)) = added else { continue };
            let is_new =
                |entry: &&members::Entry<'_>| members::find(before, entry.member).is_none();
            if let Some(entry) = members::members(after).iter().find(is_new) {
                let doubt = reuse::unseen(&format!("{name}.{}", entry.name), link.new.version);
                if self.doubt_by_hand(&doubt) {
                    continue;
                }
                self.edit(&heck::ToSnakeCase::to_snake_case(name), |body| {
                    Some(reuse::doubted(body, &[doubt]))
                });
            }
        }
    }

    /// Removes a hook that the other step has too, and says whether it is gone.
    fn drop_if_same(
        &mut self,
        name: &str,
        theirs: Option<&HookCode<'_>>,
        rule: &str,
        link: Link<'_>,
    ) -> bool {
        let code = |code: &HookCode<'_>| {
            let modules = [code.step.from, code.step.to].map(Version::module);
            let words =
                code.code_of(code.find(Role::Hook, name)?).into_iter().map(|(_, word)| word);
            let side =
                |word: &str| modules.iter().position(|own| own == word).map(|at| at.to_string());
            Some(Vec::from_iter(words.map(|word| side(word).unwrap_or(word.into()))))
        };
        let doubt = reuse::same_fix(rule, link.id());
        if self.doubt_by_hand(&doubt) {
            return false;
        }
        let own = self.text.as_deref().and_then(|text| HookCode::read(text, self.step));
        let Some(own) = own.as_ref().and_then(code) else { return true };
        let is_same = theirs.and_then(code) == Some(own);
        self.edit(name, |body| (!is_same).then(|| reuse::doubted(body, &[doubt])));
        is_same
    }

    /// Starts a file that is not Rust with a doubt, and says whether it is such a file.
    fn doubt_by_hand(&mut self, doubt: &str) -> bool {
        let both = self.layout.0.as_ref().zip(self.text.as_mut());
        both.map(|(language, text)| text.insert_str(0, &language.doubt(doubt))).is_some()
    }

    /// Gives a hook another body, or with `None` removes it.
    fn edit(&mut self, name: &str, change: impl FnOnce(&str) -> Option<String>) {
        let Some(mut text) = self.text.clone() else { return };
        let Some(code) = self.text.as_deref().and_then(|text| HookCode::read(text, self.step))
        else {
            return;
        };
        let Some(hook) = code.find(Role::Hook, name) else { return };
        let body = hook.marks[1]..hook.range.end;
        let is_last = code.pieces.iter().filter(|piece| piece.role == Role::Hook).count() == 1;
        match change(&text[body.clone()]) {
            Some(new) => text.replace_range(body, &new),
            None if is_last => return self.text = None,
            None => text.replace_range(text[..hook.range.start].trim_end().len()..body.end, ""),
        }
        self.text = Some(text);
    }
}
