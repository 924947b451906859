//! Which attributes suit a type. A derive cannot see through a name, so it has rustc assert this.

/// What may be written on a field of a type. The compiler's checks have the same rules.
#[derive(Clone, Copy, Debug)]
pub struct AllowedAttributes {
    /// A `range` of integers.
    pub int_range: bool,
    /// A `range` of floats.
    pub float_range: bool,
    /// `quantize`
    pub quantize: bool,
    /// `wire`
    pub wire: bool,
    /// `max_len`
    pub max_len: bool,
    /// `split`
    pub split: bool,
    /// Whether the type expression holds an option of an option, which no field may have.
    pub has_nested_option: bool,
    is_option: bool,
}

impl AllowedAttributes {
    /// For a struct, an enum, flags or a time.
    pub const NOTHING: Self = Self {
        int_range: false,
        float_range: false,
        quantize: false,
        wire: false,
        max_len: false,
        split: false,
        has_nested_option: false,
        is_option: false,
    };
    pub(super) const INT: Self = Self { int_range: true, wire: true, ..Self::NOTHING };
    pub(super) const FLOAT: Self = Self { float_range: true, quantize: true, ..Self::NOTHING };
    pub(super) const TEXT: Self = Self { max_len: true, ..Self::NOTHING };

    /// Narrows them for a newtype. A newtype decides how its value is stored, and a field can only
    /// constrain it.
    #[must_use]
    pub const fn in_newtype(self) -> Self {
        Self { quantize: false, wire: false, has_nested_option: false, ..self }
    }

    pub(super) const fn in_ref(self) -> Self {
        Self { int_range: false, float_range: false, ..self.in_newtype() }
    }

    pub(super) const fn in_option(self) -> Self {
        let has_nested_option = self.has_nested_option || self.is_option;
        Self { split: false, is_option: true, has_nested_option, ..self }
    }

    pub(super) const fn in_array(self) -> Self {
        Self { max_len: false, split: false, is_option: false, ..self }
    }

    pub(super) const fn in_list(self) -> Self {
        Self { max_len: true, ..self.in_array() }
    }

    pub(super) const fn in_map(self, key: Self) -> Self {
        Self { split: true, ..self.in_list().beside(key) }
    }

    /// Adds those of a map's key or a tuple's part, which only `wire` reaches.
    pub(super) const fn beside(self, part: Self) -> Self {
        let has_nested_option = self.has_nested_option || part.has_nested_option;
        Self { wire: self.wire || part.wire, has_nested_option, ..self }
    }
}
