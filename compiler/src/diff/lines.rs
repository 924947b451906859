//! Follows types and members along lines of versions, so that one line's rules can be said in the
//! names of another.

use savewright_model::{Action, Link, Member, Place, Schema, Timeline, Version};

use super::Versions;
use super::members::{self, all_members, are_siblings};
use crate::print::Printer;

fn exists(schema: &Schema, place: &Place) -> bool {
    match place.member {
        Member::Whole => schema.types.get(&place.type_name).is_some(),
        _ => members::entry(&schema.types, place).is_some(),
    }
}

/// Finds what a place has become after these steps.
pub(crate) fn forward(links: &[Link<'_>], place: &Place) -> Option<Place> {
    links.iter().try_fold(place.clone(), |Place { type_name, member }, link| {
        let step = link.step;
        let new = Place::new(step.new_name(&type_name), step.new_member(&type_name, member));
        Some(new).filter(|new| exists(link.new, new))
    })
}

/// Finds what a place was before these steps. `None` if one of them added it.
pub(crate) fn backward(links: &[Link<'_>], place: &Place) -> Option<Place> {
    links.iter().try_rfold(place.clone(), |place, &Link { old, new, step, .. }| {
        let name = Versions { old, new, step }.old_name(&place.type_name)?;
        Some(Place::new(name, step.old_member(name, place.member)?)).filter(|at| exists(old, at))
    })
}

/// Finds the member of `owner` that has the name and the kind of a member of another version.
fn namesake(schema: &Schema, owner: &Place, like: members::Entry<'_>) -> Option<Place> {
    let all = all_members(schema.types.get(&owner.type_name)?).into_iter();
    let mut places =
        all.filter(|own| own.name == like.name).map(|own| Place::new(&owner.type_name, own.member));
    let is_alike =
        |own: &Place| owner.member != Member::Whole || are_siblings(own.member, like.member);
    // A position is no name.
    let is_named = like.field.and_then(|field| field.position()).is_none();
    places.find(|own| is_named && own.owner() == *owner && is_alike(own))
}

/// Two lines that parted at one version, as a step to a draft sees them. Its saves took `own`, and
/// it must do for them what `other` did.
#[derive(Clone)]
pub(crate) struct Lines<'a> {
    /// Never empty.
    pub(crate) own: Vec<Link<'a>>,
    /// Never empty.
    pub(crate) other: Vec<Link<'a>>,
    /// The draft.
    pub(crate) new: &'a Schema,
}

impl<'a> Lines<'a> {
    /// Finds the lines for the step from the last release, which must take in the branch of `tip`.
    pub(crate) fn of_main(history: &'a Timeline, tip: Version, new: &'a Schema) -> Option<Self> {
        let other = history.branch(tip, |version| history.next(version).is_some());
        let own = Vec::from_iter(history.steps_from(other.first()?.old.version));
        (!own.is_empty()).then_some(Self { own, other, new })
    }

    /// Gives the lines as the other one's saves see them.
    pub(crate) fn swapped(&self) -> Self {
        let own = self.other.iter().filter(|link| link.new.version != self.new.version);
        Self { own: own.copied().collect(), other: self.own.clone(), new: self.new }
    }

    /// Gives the lines for the join, given the step from the last release.
    pub(crate) fn of_join(&self, main: Link<'a>) -> Self {
        let mut lines = self.swapped();
        lines.other.push(main);
        lines
    }

    /// Returns the version that the step starts from.
    pub(crate) fn old(&self) -> &'a Schema {
        let last = self.own.len() - 1;
        self.own[last].new
    }

    /// Returns the other line's version after `at` steps.
    fn schema(&self, at: usize) -> &'a Schema {
        at.checked_sub(1).map_or(self.other[0].old, |last| self.other[last].new)
    }

    /// Finds a place of the other line, after `at` steps, in the version that the step starts from.
    /// What both lines added goes by its name.
    pub(crate) fn old_place(&self, at: usize, place: &Place) -> Option<Place> {
        if let Some(base) = backward(&self.other[..at], place) {
            return forward(&self.own, &base);
        }
        let found = match members::entry(&self.schema(at).types, place) {
            Some(entry) => namesake(self.old(), &self.old_place(at, &place.owner())?, entry),
            None => Some(place.clone()).filter(|place| exists(self.old(), place)),
        };
        let found = found.filter(|found| backward(&self.own, found).is_none());
        found.or_else(|| {
            let before = at.checked_sub(1)?;
            self.old_place(before, &backward(&self.other[before..at], place)?)
        })
    }

    /// Finds such a place in the draft.
    pub(crate) fn new_place(&self, at: usize, place: &Place) -> Option<Place> {
        let (end, last) = (self.other.len(), forward(&self.other[at..], place)?);
        if self.schema(end).version == self.new.version {
            return Some(last);
        }
        // No step leads from that line to the draft yet.
        let old = self.old_place(end, &last);
        let Some(entry) = members::entry(&self.schema(end).types, &last) else {
            return [last].into_iter().chain(old).find(|own| exists(self.new, own));
        };
        let owner = self.new_place(end, &last.owner())?;
        let kept = old.map(|old| Place::new(&owner.type_name, old.member));
        kept.or_else(|| namesake(self.new, &owner, entry)).filter(|own| exists(self.new, own))
    }

    /// Lists the other line's actions, each with the number of steps before it.
    pub(crate) fn actions(&self) -> impl Iterator<Item = (usize, &'a Action)> {
        let links = self.other.iter().enumerate();
        links.flat_map(|(at, link)| link.step.actions.iter().map(move |action| (at, action)))
    }

    /// Lists the own line's actions, each with its step and with what its place has become.
    pub(crate) fn own_actions(&self) -> impl Iterator<Item = (Link<'a>, &'a Action, Place)> {
        self.own.iter().enumerate().flat_map(move |(at, link)| {
            link.step.actions.iter().filter_map(move |action| {
                let is_fill = matches!(action, Action::Fill(..));
                let rest = &self.own[at + usize::from(is_fill)..];
                Some((*link, action, forward(rest, &action.places()[0])?))
            })
        })
    }

    /// Spells the `rename` rules that the other line's names ask for.
    pub(crate) fn renames(&self) -> Vec<String> {
        let end = self.other.len();
        let places = self.schema(end).types.iter().flat_map(|(name, def)| {
            let named = all_members(def).into_iter().map(|entry| entry.member);
            [Member::Whole, Member::Other]
                .into_iter()
                .chain(named)
                .map(move |own| Place::new(name, own))
        });
        let rename = |place: Place| {
            let old = self.old().types.path(&self.old_place(end, &place)?);
            let new = self.new.types.path(&self.new_place(end, &place)?);
            let (before, after) = (old.rsplit('.').next()?, new.rsplit('.').next()?);
            (before != after && after.parse::<u32>().is_err())
                .then(|| format!("rename {old} -> {after}"))
        };
        places.filter(|place| exists(self.schema(end), place)).filter_map(rename).collect()
    }

    /// Spells an action of the other line as a rule of the step. `None` if what it names is not there.
    pub(crate) fn rule(&self, at: usize, action: &Action) -> Option<String> {
        let (old, new) = (&self.old().types, &self.new.types);
        let subject = || Some(old.path(&self.old_place(at, &action.places()[0])?));
        let keyword = match action {
            Action::Drop(_) => "drop",
            Action::Custom(_) => "custom",
            Action::Convert(_) => "convert",
            Action::Prune(_) => "prune",
            Action::Adapt(_) => "adapt",
            Action::Clamp(_) => "clamp",
            Action::Replace { to, .. } => {
                let to = members::entry(new, &self.new_place(at + 1, to)?)?;
                return Some(format!("replace {} -> {}", subject()?, to.name));
            }
            Action::Move { from, to } => {
                let from = from.iter().map(|place| self.old_place(at, place));
                let to = to.iter().map(|place| self.new_place(at + 1, place));
                let from = members::chain(old, &from.collect::<Option<Vec<_>>>()?);
                let to = members::chain(new, &to.collect::<Option<Vec<_>>>()?);
                return Some(format!("move {from} -> {to}"));
            }
            Action::Fill(place, literal) => {
                self.old_place(at + 1, &place.owner())?;
                let types = &self.schema(at + 1).types;
                let value = Printer::new(types).literal(&members::field(types, place)?.ty, literal);
                let path = new.path(&self.new_place(at + 1, place)?);
                return self
                    .old_place(at + 1, place)
                    .is_none()
                    .then(|| format!("fill {path} = {value}"));
            }
        };
        Some(format!("{keyword} {}", subject()?))
    }
}
