//! Names the value that a byte of a payload belongs to.

use super::value::{Shape, Value};
use crate::Path;
use crate::payload::path::Segment;

pub(crate) fn path_at(mut value: Value<'_>, offset: usize) -> Path {
    let address = value.bytes.as_ptr().addr().saturating_add(offset);
    let reaches = |bytes: &[u8]| !bytes.is_empty() && address < bytes.as_ptr_range().end.addr();
    let mut path = Path::default();
    loop {
        let step = match value.shape() {
            Shape::Struct(mut fields) => fields
                .find(|field| reaches(field.records))
                .map(|field| (name(field.name), field.value)),
            Shape::List(items) | Shape::Set(items) => items
                .enumerate()
                .find(|(_, item)| address < item.bytes.as_ptr_range().end.addr())
                .map(|(index, item)| (Segment::Index(index), item)),
            Shape::Map(mut entries) => entries
                .find(|(key, value)| reaches(key.bytes) || reaches(value.bytes))
                .map(|(key, value)| (Segment::Key(key.brief()), value)),
            Shape::Variant { name: variant, mut fields, .. } => match fields.only() {
                Some(only) => Some((name(variant), only.value)),
                None => {
                    path.push(name(variant));
                    let field = fields.find(|field| reaches(field.records));
                    field.map(|field| (name(field.name), field.value))
                }
            },
            Shape::Scalar(_) | Shape::None => None,
        };
        let Some((segment, inner)) = step else { return path };
        path.push(segment);
        // The byte is the tag or the length in front of this value.
        if address < inner.bytes.as_ptr().addr() {
            return path;
        }
        value = inner;
    }
}

pub(crate) fn name(name: &str) -> Segment {
    Segment::Name(name.to_owned().into())
}
