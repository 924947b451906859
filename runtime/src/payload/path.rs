//! The place of a value inside a save.

use std::borrow::Cow;
use std::fmt;

/// Where a value lies in a save. It prints as `entities[412].loot["gold"]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(pub(super) Vec<Segment>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Segment {
    /// A field or a variant.
    Name(Cow<'static, str>),
    /// A position in a list, set or array.
    Index(usize),
    /// A map key, already escaped for printing; text keeps its quotes.
    Key(String),
}

impl Segment {
    pub(crate) fn name(name: &str) -> Self {
        Self::Name(name.to_owned().into())
    }
}

impl Path {
    /// Says whether this is the save as a whole.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(crate) fn push(&mut self, segment: Segment) {
        self.0.push(segment);
    }

    #[inline]
    pub(crate) fn pop(&mut self) {
        self.0.pop();
    }

    /// Changes the position with which it ends.
    #[inline]
    pub(crate) fn move_to(&mut self, position: usize) {
        if let Some(Segment::Index(last)) = self.0.last_mut() {
            *last = position;
        }
    }

    pub(crate) fn prepend(&mut self, segment: Segment) {
        self.0.insert(0, segment);
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, segment)| match segment {
            Segment::Name(name) if position == 0 => f.write_str(name),
            Segment::Name(name) => write!(f, ".{name}"),
            Segment::Index(index) => write!(f, "[{index}]"),
            Segment::Key(key) => write!(f, "[{key}]"),
        })
    }
}
