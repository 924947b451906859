//! Finds the `@key`s in a payload.

use crate::payload::transcoder::{Field, NameId, NodeKind, RawValue};

impl<'a> RawValue<'a> {
    /// Returns its `@key` field, if it is a struct that has one.
    pub fn key(self) -> Option<Field<'a>> {
        let value = self.bare();
        let NodeKind::Message(message) = &value.node.kind else { return None };
        let key = message.key()?;
        value.fields().find(|field| field.id == key.id)
    }

    /// Visits the `@key` of each record in it, down to this many messages deep.
    pub(crate) fn each_key(self, depth: usize, visit: &mut dyn FnMut(NameId, RawValue<'_>)) {
        let value = self.bare();
        // The limit counts messages, and a list is none.
        let depth = depth.checked_sub(usize::from(!value.node.kind.is_repeated()));
        let Some(depth) = depth.filter(|_| value.node.refers_to.is_none()) else { return };
        let message = match &value.node.kind {
            NodeKind::Sequence(list)
                if !matches!(value.table[list.item].kind, NodeKind::Number(_)) =>
            {
                return value.items(list.item).for_each(|item| item.each_key(depth, visit));
            }
            NodeKind::Map(map) => {
                let parts = value.entries(map).flat_map(<[_; 2]>::from);
                return parts.for_each(|part| part.each_key(depth, visit));
            }
            _ => value.known_variant().map_or(value, |(_, body)| body),
        };
        for (spec, field) in message.node.kind.fields().iter().zip(message.fields()) {
            match spec.key_of {
                Some(owner) => visit(owner, field.value),
                None => field.value.each_key(depth, visit),
            }
        }
    }
}
