//! Takes the rules and hooks of one line of versions over into a step that starts from another.
//!
//! A hook is copied under the step's names. Where the copy might not do what the original did, it
//! starts with a `compile_error!` that says why, so that a person decides.

mod copy;
mod defaults;
mod doubts;
mod uncopied;
mod write;

use savewright_model::program::{Hook, HookSignature};
use savewright_model::{Action, Link, Member, Place, Step, StepId, Type};

use self::copy::{Copy, Original};
pub(crate) use self::doubts::{same_fix, unseen};
pub(crate) use self::uncopied::uncopied_hooks;
pub(crate) use self::write::{doubted, is_waiting};
use crate::diff::lines::{self, Lines};
use crate::emit::stub;
use crate::evolution::RootStatus;
use crate::evolution::hook_code::{HookCode, Role};
use crate::project::Project;

/// What a step to a draft takes over.
#[derive(Default)]
pub(crate) struct Reuse {
    /// The rules that need no hook.
    rules: Vec<String>,
    /// The hooks, in the order in which the other line ran them.
    parts: Vec<Part>,
    /// What no rule of the step can say, with the type whose hook must do it.
    losses: Vec<Loss>,
}

/// One hook of the other line.
struct Part {
    step: StepId,
    /// Its rules as that step has them.
    original_rules: String,
    /// Its rules in the names of this step.
    rules: Vec<String>,
    /// What it is for, in the version that this step starts from.
    place: Option<Place>,
    /// The type whose hook stands in, if this step has none for that place.
    owner: Place,
    /// The removed fields that it adjusts a value with. `None` if it converts one.
    removed: Option<Vec<Option<Place>>>,
    /// The type that it converts a value to.
    result: Option<Type>,
    /// Whether it may remove the value.
    prunes: bool,
    doubts: Vec<String>,
    /// `None` if its file lacks it.
    copy: Option<Copy>,
}

struct Loss {
    step: StepId,
    owner: Place,
    reason: String,
    /// The new field whose `fill` would make up for it.
    filled: Option<Place>,
}

impl Reuse {
    pub(crate) fn of(project: &Project, status: &RootStatus, step: StepId) -> Self {
        let mut reuse = Self::default();
        for lines in status.lines(step) {
            reuse.rules.extend(lines.renames());
            for (at, action) in lines.actions().filter(|(_, action)| hook_place(action).is_none()) {
                reuse.rules.extend(lines.rule(at, action));
                reuse.losses.extend(doubts::loss(&lines, at, action));
            }
            for (loss, fill) in defaults::outdated(&lines) {
                reuse.rules.extend(fill);
                reuse.losses.push(loss);
            }
            let files = |links: &[Link<'_>]| {
                Vec::from_iter(links.iter().map(|link| HookCode::of(project, status, link.id())))
            };
            let (swapped, own, other) = (lines.swapped(), files(&lines.own), files(&lines.other));
            let mut rivals = hooks(&swapped, &own);
            for hook in hooks(&lines, &other) {
                reuse.parts.extend(Part::of(&hook, &mut rivals, step));
            }
        }
        reuse
    }

    /// Lists the rules to try. A rule for a whole type answers no error, so it is offered only when
    /// the lines first meet: later, a person has seen it and may have removed it.
    pub(crate) fn rules(&self, is_first: bool) -> Vec<String> {
        let mut hooked = Vec::from_iter(self.parts.iter().flat_map(|part| &part.rules));
        // A type has one hook, and that of `prune` can do the work of any other.
        hooked.sort_by_key(|rule| !rule.starts_with("prune "));
        let is_due =
            |rule: &&String| is_first || rule.starts_with("convert ") || rule.contains('.');
        self.rules.iter().chain(hooked.into_iter().filter(is_due)).cloned().collect()
    }

    /// Lists the `custom` rules whose stubs say what the step's other rules could not take over.
    pub(crate) fn stand_ins(&self, step: &Step) -> Vec<String> {
        let has_hook =
            |place: &Place| step.actions.iter().filter_map(hook_place).any(|own| own == *place);
        let unplaced = self.parts.iter().filter(|part| !part.place.as_ref().is_some_and(has_hook));
        let owners =
            unplaced.map(|part| &part.owner).chain(self.losses_of(step).map(|loss| &loss.owner));
        owners
            .filter(|owner| !has_hook(owner))
            .map(|owner| format!("custom {}", owner.type_name))
            .collect()
    }

    fn losses_of<'s>(&'s self, step: &'s Step) -> impl Iterator<Item = &'s Loss> {
        self.losses.iter().filter(|loss| {
            !step
                .actions
                .iter()
                .any(|own| matches!(own, Action::Fill(at, _) if Some(at) == loss.filled.as_ref()))
        })
    }
}

/// Gives the place of the hook that an action calls.
fn hook_place(action: &Action) -> Option<Place> {
    match action {
        Action::Custom(place) => Some(place.owner()),
        Action::Convert(place) | Action::Prune(place) => Some(place.clone()),
        _ => None,
    }
}

/// Lists the hooks of the other line, given the file of each of its steps.
fn hooks<'a>(lines: &'a Lines<'a>, files: &'a [Option<HookCode<'a>>]) -> Vec<Original<'a>> {
    let steps = lines.other.iter().zip(files).enumerate();
    let each = steps.flat_map(|(at, (link, file))| {
        let stubs = stub::hooks(*link);
        link.step.hooks(&link.old.types, &link.new.types).into_iter().map(move |hook: Hook<'a>| {
            let name = stubs.iter().find(|stub| stub.place == hook.place).map(|stub| &stub.name);
            let code = file
                .as_ref()
                .zip(name)
                .and_then(|(file, name)| Some((file, file.find(Role::Hook, name)?)));
            Original { lines, at, hook, code }
        })
    });
    each.collect()
}

impl Part {
    /// Gives `None` for a hook that the step's saves do not need. One of the `rivals`, which are the
    /// own line's hooks, may have done its work.
    fn of(original: &Original<'_>, rivals: &mut Vec<Original<'_>>, step: StepId) -> Option<Self> {
        let &Original { lines, at, ref hook, .. } = original;
        let (link, place) = (lines.other[at], lines.old_place(at, &hook.place));
        let is_rival = |own: &Original<'_>| match lines::backward(&lines.other[..at], &hook.place) {
            Some(base) => lines::backward(&lines.own[..own.at], &own.hook.place) == Some(base),
            None => {
                place.is_some() && lines::forward(&lines.own[own.at..], &own.hook.place) == place
            }
        };
        let is_made = |own: &Original<'_>| is_rival(own) && original.is_same(own, step);
        if let Some(index) = rivals.iter().position(is_made) {
            rivals.remove(index);
            return None;
        }
        if original.is_from_own_line()
            || place.is_none() && !doubts::may_matter(lines, at, &hook.place)
        {
            return None;
        }
        let actions =
            link.step.actions.iter().filter(|own| hook_place(own).as_ref() == Some(&hook.place));
        let whole = lines.old_place(at, &Place::new(&hook.place.type_name, Member::Whole));
        let variant = if let Member::Variant(id) = hook.place.member { Some(id) } else { None };
        let old_field = |id| {
            lines.old_place(at, &Place::new(&hook.place.type_name, Member::field(variant, id)))
        };
        let (removed, result) = match &hook.signature {
            HookSignature::Adjust(removed) => {
                (Some(removed.iter().map(|own| old_field(own.id)).collect()), None)
            }
            HookSignature::Convert { new, .. } => (None, Some(new.clone())),
            HookSignature::Variant(_) | HookSignature::Prune => (None, None),
        };
        let rival = rivals.iter().find(|own| is_rival(own) && original.may_be_same(own));
        let mut doubts = Vec::from_iter(
            rival.map(|own| same_fix(&own.hook.rules.join("`, `"), own.link().id())),
        );
        doubts.extend(doubts::of(original));
        Some(Self {
            step: link.id(),
            original_rules: hook.rules.join("`, `"),
            rules: actions.filter_map(|action| lines.rule(at, action)).collect(),
            place,
            owner: whole.unwrap_or_else(|| Place::new(&lines.old().root, Member::Whole)),
            removed,
            result,
            prunes: matches!(hook.signature, HookSignature::Prune),
            doubts,
            copy: original.copy(step),
        })
    }
}
