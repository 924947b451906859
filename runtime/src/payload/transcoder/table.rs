//! A schema in the form that is quick to walk: names resolved, newtypes and refs unwrapped, and
//! the messages that the encoding adds made explicit.

use super::memory_estimate::Estimate;
use super::number::Number;

/// A position in [`Table::nodes`].
pub(crate) type NodeId = usize;
/// A position in [`Table::names`].
pub(crate) type NameId = usize;

pub(crate) struct Table {
    pub(crate) nodes: Vec<Node>,
    /// The names of the schema's declarations.
    pub(crate) names: Vec<String>,
    /// The payload's node, which is always a message.
    pub(crate) root: NodeId,
    /// Whether any field has an [initial](FieldSpec::initial) value.
    pub(crate) has_initials: bool,
}

impl std::ops::Index<NodeId> for Table {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

/// A type, with the attributes that reach it.
pub(crate) struct Node {
    pub(crate) kind: NodeKind,
    /// For a `ref<T>`, the `T`. The kind is then that of its key.
    pub(crate) refers_to: Option<NameId>,
    pub(crate) estimate: Estimate,
}

pub(crate) enum NodeKind {
    Number(Number),
    Text {
        max_len: u64,
        /// `None` for a `string`.
        kind: Option<savewright_model::Textual>,
    },
    Bytes {
        max_len: u64,
    },
    Uuid,
    Timestamp,
    Duration,
    Option(NodeId),
    Sequence(Sequence),
    Map(Map),
    Message(Message),
    Enum(Variants),
    /// A name that does not resolve, or what lies past the size that a table may have.
    Unusable,
}

impl NodeKind {
    /// Says whether a value is any number of records, and not exactly one.
    #[inline]
    pub(crate) fn is_repeated(&self) -> bool {
        matches!(self, Self::Option(_) | Self::Sequence(_) | Self::Map(_))
    }

    /// Returns the fields of a message, in ID order. Any other kind has none.
    #[inline]
    pub(crate) fn fields(&self) -> &[FieldSpec] {
        if let Self::Message(message) = self { &message.fields } else { &[] }
    }

    /// Returns the one field of a message in the style [`Style::Single`].
    #[inline]
    pub(crate) fn wrapped(&self) -> Option<&FieldSpec> {
        match self {
            Self::Message(Message { style: Style::Single, fields, .. }) => fields.first(),
            _ => None,
        }
    }
}

/// A list, a set or an array.
pub(crate) struct Sequence {
    pub(crate) item: NodeId,
    pub(crate) is_set: bool,
    /// An array's length.
    pub(crate) len: Option<usize>,
    pub(crate) max_len: u64,
}

pub(crate) struct Map {
    /// A message in the style [`Style::Entry`].
    pub(crate) entry: NodeId,
    pub(crate) key: NodeId,
    pub(crate) value: NodeId,
    pub(crate) max_len: u64,
}

pub(crate) struct Message {
    pub(crate) style: Style,
    /// In ID order.
    pub(crate) fields: Vec<FieldSpec>,
    /// For a tuple whose fields do not stand in ID order, the index of the field at each position.
    pub(crate) positions: Option<Box<[usize]>>,
}

impl Message {
    pub(crate) fn field(&self, id: u32) -> Option<&FieldSpec> {
        Some(&self.fields[self.fields.binary_search_by_key(&id, |spec| spec.id).ok()?])
    }
}

/// What a message stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// Named fields.
    Struct,
    /// Numbered fields.
    Tuple,
    /// One field that paths and JSON pass straight through: a wrapper, or the body of `Bow(Quiver)`.
    Single,
    /// A map's key and value.
    Entry,
}

/// A field of a message.
#[derive(Default)]
pub(crate) struct FieldSpec {
    pub(crate) id: u32,
    pub(crate) name: String,
    pub(crate) node: NodeId,
    /// For a `@key`, the struct that it identifies.
    pub(crate) key_of: Option<NameId>,
    /// The declared default, as records. Empty if the default is the type's own, or is `initial`.
    pub(crate) default: Vec<u8>,
    /// The declared default of a list, a set or a map. A payload with no records holds an empty one.
    pub(crate) initial: Vec<u8>,
    /// Whether the default is zero or empty, so that such a value is left out.
    pub(crate) omits_zero: bool,
    pub(crate) merge: Option<savewright_model::Merge>,
    /// The name of its `@oneof`.
    pub(crate) oneof: Option<String>,
}

/// The variants of an enum, in either of its encodings.
pub(crate) struct Variants {
    pub(crate) name: String,
    /// In ID order.
    pub(crate) all: Vec<Variant>,
    /// The name of the `@other` variant.
    pub(crate) other: Option<String>,
    pub(crate) default_id: i32,
}

impl Variants {
    #[inline]
    pub(crate) fn get(&self, id: i32) -> Option<&Variant> {
        Some(&self.all[self.all.binary_search_by_key(&id, |variant| variant.id).ok()?])
    }
}

pub(crate) struct Variant {
    pub(crate) id: i32,
    pub(crate) name: String,
    /// The message of its fields.
    pub(crate) body: NodeId,
    pub(crate) is_unit: bool,
}

/// Returns the ID of the record that holds a variant.
#[inline]
pub(crate) fn record_id(variant_id: i32) -> u32 {
    (variant_id as u32).wrapping_add(1)
}

/// Undoes [`record_id`].
#[inline]
pub(crate) fn variant_id(record_id: u32) -> i32 {
    record_id.wrapping_sub(1) as i32
}
