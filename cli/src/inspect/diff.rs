//! The differences between two values, whose schemas may be two versions.
//!
//! Fields and variants are matched by ID, so a rename is no difference, and neither is widening.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use savewright::__tools::{Fields, Items, RawValue, Scalar, Shape};
use similar::Algorithm;

use super::{Segment, path};

/// After this long, the lists that are left are aligned roughly. That is right too, but wordier.
const ALIGN_TIME: Duration = Duration::from_secs(2);

/// Receives the path of a difference, and the old and the new value where they exist. With neither,
/// the records that both lists have stand in another order.
type Report<'a, 'r> = &'r mut dyn FnMut(String, [Option<RawValue<'a>>; 2]);

/// Calls `report` for each difference.
pub fn compare<'a>(
    old: RawValue<'a>,
    new: RawValue<'a>,
    same_schema: bool,
    report: Report<'a, '_>,
) {
    let deadline = Instant::now() + ALIGN_TIME;
    Comparison { steps: Vec::new(), same_schema, deadline, report }.values(old, new);
}

struct Comparison<'a, 'r> {
    steps: Vec<Segment<'a>>,
    same_schema: bool,
    deadline: Instant,
    report: Report<'a, 'r>,
}

impl<'a> Comparison<'a, '_> {
    fn found(&mut self, old: Option<RawValue<'a>>, new: Option<RawValue<'a>>) {
        (self.report)(path(&self.steps), [old, new]);
    }

    fn part(&mut self, step: Segment<'a>, old: Option<RawValue<'a>>, new: Option<RawValue<'a>>) {
        self.steps.push(step);
        match (old, new) {
            (Some(old), Some(new)) => self.values(old, new),
            (None, None) => {}
            _ => self.found(old, new),
        }
        self.steps.pop();
    }

    fn values(&mut self, old: RawValue<'a>, new: RawValue<'a>) {
        if self.same_schema && old.bytes() == new.bytes() {
            return;
        }
        match (old.shape(), new.shape()) {
            (Shape::None, Shape::None) => {}
            (Shape::Scalar(old), Shape::Scalar(new)) if old == new => {}
            (Shape::Struct(old), Shape::Struct(new)) => self.fields(old, new),
            (Shape::Variant { id, fields: old, .. }, Shape::Variant { id: kept, name, fields })
                if id == kept =>
            {
                if let (Some(old), Some(new)) = (old.only(), fields.only())
                    && old.id == new.id
                {
                    return self.part(Segment::Name(name), Some(old.value), Some(new.value));
                }
                self.steps.push(Segment::Name(name));
                self.fields(old, fields);
                self.steps.pop();
            }
            (Shape::Map(old), Shape::Map(new)) => {
                let entry = |(key, value)| (key, Segment::Entry(key), value);
                self.by_key(old.map(entry), new.map(entry));
            }
            (Shape::List(old), Shape::List(new)) if are_keyed(&old) && are_keyed(&new) => {
                if !self.by_key(records(old), records(new)) {
                    self.found(None, None);
                }
            }
            (Shape::Set(old), Shape::Set(new)) if are_keyed(&old) && are_keyed(&new) => {
                self.by_key(records(old), records(new));
            }
            (Shape::List(old), Shape::List(new)) => self.lists(old, new),
            (Shape::Set(old), Shape::Set(new)) => self.sets(&old, &new),
            _ => self.found(Some(old), Some(new)),
        }
    }

    fn fields(&mut self, old: Fields<'a>, new: Fields<'a>) {
        let (mut old, mut new) = (old.peekable(), new.peekable());
        while let Some(id) = old.peek().into_iter().chain(new.peek()).map(|field| field.id).min() {
            let [old, new] = [&mut old, &mut new].map(|side| side.next_if(|field| field.id == id));
            let name = new.or(old).map_or("", |field| field.name);
            self.part(Segment::Name(name), old.map(|old| old.value), new.map(|new| new.value));
        }
    }

    /// Compares the entries that have the same key, and says whether those keep their order.
    fn by_key(
        &mut self,
        old: impl Iterator<Item = Keyed<'a>>,
        new: impl Iterator<Item = Keyed<'a>>,
    ) -> bool {
        let old =
            old.enumerate().map(|(index, (key, step, value))| (tokens(key), (index, step, value)));
        let mut old: HashMap<_, _> = old.collect();
        let (mut last, mut is_in_order) = (0, true);
        for (key, step, value) in new {
            let before = old.remove(&tokens(key));
            if let Some((index, ..)) = before {
                is_in_order &= std::mem::replace(&mut last, index) <= index;
            }
            self.part(step, before.map(|(_, _, value)| value), Some(value));
        }
        let mut removed: Vec<_> = old.into_values().collect();
        removed.sort_unstable_by_key(|(index, ..)| *index);
        removed.into_iter().for_each(|(_, step, value)| self.part(step, Some(value), None));
        is_in_order
    }

    fn sets(&mut self, old: &Items<'a>, new: &Items<'a>) {
        let only_in = |one: &Items<'a>, other: &Items<'a>| {
            let other: HashSet<_> = other.clone().map(tokens).collect();
            one.clone().filter(move |element| !other.contains(&tokens(*element)))
        };
        only_in(old, new).for_each(|element| self.found(Some(element), None));
        only_in(new, old).for_each(|element| self.found(None, Some(element)));
    }

    /// Compares two lists. A removed element has its old index, and any other its new one.
    fn lists(&mut self, old: Items<'a>, new: Items<'a>) {
        // In a grid, a run of equal tiles would make one changed tile look like a shift.
        if old.clone().count() == new.clone().count() {
            for (index, (old, new)) in old.zip(new).enumerate() {
                self.part(Segment::Index(index), Some(old), Some(new));
            }
            return;
        }
        let [before, after] = [&old, &new].map(|items| items.clone().map(hash).collect::<Vec<_>>());
        let deadline = Some(self.deadline);
        let (mut old, mut new) = (old.enumerate(), new.enumerate());
        for edit in
            similar::capture_diff_slices_deadline(Algorithm::Myers, &before, &after, deadline)
        {
            let (_, from, to) = edit.as_tag_tuple();
            for at in 0..from.len().max(to.len()) {
                let old = if at < from.len() { old.next() } else { None };
                let new = if at < to.len() { new.next() } else { None };
                let index = new.or(old).map_or(0, |(index, _)| index);
                self.part(Segment::Index(index), old.map(|old| old.1), new.map(|new| new.1));
            }
        }
    }
}

/// A key, the step that it names, and its value.
type Keyed<'a> = (RawValue<'a>, Segment<'a>, RawValue<'a>);

fn are_keyed(items: &Items<'_>) -> bool {
    items.clone().all(|item| item.key().is_some())
}

fn records(items: Items<'_>) -> impl Iterator<Item = Keyed<'_>> {
    items.filter_map(|item| item.key().map(|key| (key.value, Segment::Record(key), item)))
}

/// A piece of a value's meaning, which no name or encoding changes.
#[derive(PartialEq, Eq, Hash)]
enum Token<'a> {
    Scalar(Scalar<'a>),
    None,
    Id(i64),
    Open,
    Close,
}

fn tokens(value: RawValue<'_>) -> Vec<Token<'_>> {
    let mut tokens = Vec::with_capacity(1);
    visit(value, &mut |token| tokens.push(token));
    tokens
}

/// Hashes a value to align it. Aligned elements are compared, so a collision hides nothing.
fn hash(value: RawValue<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    visit(value, &mut |token| token.hash(&mut hasher));
    hasher.finish()
}

fn visit<'a>(value: RawValue<'a>, put: &mut dyn FnMut(Token<'a>)) {
    let shape = value.shape();
    put(match shape {
        Shape::Scalar(scalar) => Token::Scalar(scalar),
        Shape::None => Token::None,
        Shape::Variant { id, .. } => Token::Id(id.into()),
        _ => Token::Open,
    });
    match shape {
        Shape::Scalar(_) | Shape::None => return,
        Shape::List(items) | Shape::Set(items) => items.for_each(|item| visit(item, put)),
        Shape::Map(entries) => entries.flat_map(<[_; 2]>::from).for_each(|each| visit(each, put)),
        Shape::Struct(fields) | Shape::Variant { fields, .. } => fields.for_each(|field| {
            put(Token::Id(field.id.into()));
            visit(field.value, put);
        }),
    }
    put(Token::Close);
}
