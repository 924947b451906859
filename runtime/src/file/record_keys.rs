//! Finds the `@key`s in a payload.

use crate::payload::transcoder::table::{NameId, NodeKind};
use crate::payload::transcoder::{Field, RawValue};

impl<'a> RawValue<'a> {
    /// Returns its `@key` field, if it is a struct that has one.
    pub fn key(self) -> Option<Field<'a>> {
        let value = self.bare();
        let NodeKind::Message(message) = &value.node.kind else { return None };
        let key = message.key()?;
        value.fields(&message.fields).find(|field| field.id == key.id)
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
            NodeKind::Message(_) => value,
            _ => {
                let Some((variants, id, bytes)) = value.variant() else { return };
                let Some(variant) = variants.get(id) else { return };
                value.child(variant.body, bytes)
            }
        };
        let NodeKind::Message(body) = &message.node.kind else { return };
        for (spec, field) in body.fields.iter().zip(message.fields(&body.fields)) {
            match spec.key_of {
                Some(owner) => visit(owner, field.value),
                None => field.value.each_key(depth, visit),
            }
        }
    }
}
