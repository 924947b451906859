//! `@key`s, which must be unique, and refs, which should name one.

use std::ops::Range;

use super::{Mode, Source, Walk};
use crate::Error;
use crate::payload::transcoder::{FieldSpec, NameId, Node, NodeKind, RawValue, invalid};
use crate::payload::wire::{Records, put_delimited};

/// A key or a ref. Sorted, each key stands directly before the refs to it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mention {
    target: NameId,
    key: Key,
    role: Role,
    /// Its place in the walk.
    order: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Number(u64),
    Bytes(Box<[u8]>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Key,
    Ref,
    /// In a value that a later one replaced.
    Forgotten,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Fine,
    /// The key that the first repeat repeats.
    FirstUse,
    Repeat,
    Dangling,
}

/// Returns a verdict on each mention, unless all are fine.
pub(super) fn judge(mut mentions: Vec<Mention>) -> Option<Vec<Verdict>> {
    let mut verdicts = vec![Verdict::Fine; mentions.len()];
    mentions.retain(|mention| mention.role != Role::Forgotten);
    mentions.sort_unstable();
    let mut first_repeat = None;
    for equal in mentions.chunk_by(|a, b| (a.target, &a.key) == (b.target, &b.key)) {
        if equal[0].role == Role::Ref {
            equal.iter().for_each(|mention| verdicts[mention.order] = Verdict::Dangling);
        }
        for repeat in equal[1..].iter().take_while(|mention| mention.role == Role::Key) {
            verdicts[repeat.order] = Verdict::Repeat;
            first_repeat = first_repeat.into_iter().chain([(repeat.order, equal[0].order)]).min();
        }
    }
    if let Some((_, first_use)) = first_repeat {
        // The walk will fail, and its one note is to be this one.
        verdicts.iter_mut().filter(|v| **v == Verdict::Dangling).for_each(|v| *v = Verdict::Fine);
        verdicts[first_use] = Verdict::FirstUse;
    }
    verdicts.iter().any(|verdict| *verdict != Verdict::Fine).then_some(verdicts)
}

impl<'a> Walk<'a> {
    /// Writes a `@key` field or a map's key. A salvage leaves the error for a repeated key in
    /// `repeat`, since the rest of the record has mentions to count.
    pub(super) fn key(
        &mut self,
        spec: &FieldSpec,
        source: Source<'a>,
        repeat: &mut Option<Error>,
    ) -> Result<(), Error> {
        let (node, start) = (&self.table[spec.node], self.out.len());
        let outer = std::mem::replace(&mut self.in_key, true);
        let result = self.field(node, spec.id, source, spec.omits_zero);
        self.in_key = outer;
        result?;
        let Some(owner) = spec.key_of else { return Ok(()) };
        let key = Key::of(self.written(node, start));
        match self.mention(owner, key, Role::Key) {
            Verdict::FirstUse if self.mode != Mode::Salvage => self.note(|_| invalid("")),
            Verdict::Repeat => {
                let (owner, key) = (&self.table.names[owner], self.written(node, start).brief());
                let error = invalid(format!("another `{owner}` has the @key {key}"));
                if self.mode != Mode::Salvage {
                    return Err(error);
                }
                *repeat = Some(error);
            }
            _ => {}
        }
        Ok(())
    }

    /// Adds the place of the other record to the error for a repeated key.
    pub(super) fn name_first_use(&self, error: Error) -> Error {
        match self.notes.first() {
            Some(first)
                if self.mode != Mode::Salvage && self.verdicts.contains(&Verdict::FirstUse) =>
            {
                invalid(format!("{}, at {}", error.message(), first.path()))
                    .at(error.path().clone())
            }
            _ => error,
        }
    }

    /// Notes the ref whose record was written from `start` on. Says whether it dangles.
    pub(super) fn mention_ref(&mut self, target: NameId, node: &'a Node, start: usize) -> bool {
        let value_len = self.written(node, start).bytes.len();
        self.mention_packed_ref(target, node, self.out.len() - value_len)
    }

    /// Notes the ref whose value was written from `start` on. Says whether it dangles.
    pub(super) fn mention_packed_ref(&mut self, target: NameId, node: &Node, start: usize) -> bool {
        let value = RawValue { table: self.table, node, bytes: &self.out[start..] };
        if !self.follows_refs || self.may_dangle.is_some_and(|may_dangle| !may_dangle(value)) {
            return false;
        }
        let key = Key::of(value);
        let dangles = self.mention(target, key, Role::Ref) == Verdict::Dangling;
        if dangles {
            self.note(|walk| {
                let key = RawValue { table: walk.table, node, bytes: &walk.out[start..] }.brief();
                invalid(format!("no `{}` has the @key {key}", walk.table.names[target]))
            });
        }
        dangles
    }

    fn mention(&mut self, target: NameId, key: Key, role: Role) -> Verdict {
        if self.in_ref {
            return Verdict::Fine;
        }
        let order = self.mentioned;
        self.mentioned += 1;
        if self.verdicts.is_empty() {
            self.mentions.push(Mention { target, key, role, order });
        }
        self.verdicts.get(order).copied().unwrap_or(Verdict::Fine)
    }

    pub(super) fn forget(&mut self, mentions: Range<usize>) {
        for mention in self.mentions.get_mut(mentions).unwrap_or_default() {
            mention.role = Role::Forgotten;
        }
    }
}

impl Key {
    fn of(value: RawValue<'_>) -> Self {
        match &value.node.kind {
            NodeKind::Number(number) => Self::Number(number.read(value.bytes)),
            // Without the tags, which differ between a key and a ref to it.
            kind if kind.is_repeated() => {
                let mut bytes = Vec::new();
                Records::new(value.bytes)
                    .flatten()
                    .for_each(|own| put_delimited(&mut bytes, 1, own.value));
                Self::Bytes(bytes.into())
            }
            _ => Self::Bytes(value.bytes.into()),
        }
    }
}
