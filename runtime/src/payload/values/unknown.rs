//! What the `@other` variant of an open enum holds.

/// A variant that this build does not know. It is written back as it was read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Unknown {
    id: i32,
    data: Box<[u8]>,
}

impl Unknown {
    /// Makes a variant with this ID and these encoded fields. Under `@wire(int)` there are none.
    #[inline]
    pub fn new(id: i32, data: &[u8]) -> Self {
        Self { id, data: data.into() }
    }

    /// Returns the variant's ID.
    #[inline]
    pub fn id(&self) -> i32 {
        self.id
    }

    /// Returns the variant's fields, as a protobuf message.
    #[inline]
    pub fn data(&self) -> &[u8] {
        &self.data
    }
}
