//! What a field's attributes change about the encoding of its Rust type.

use savewright_model::{Quantize, Wire};

/// It is a constant in generated code, so the optimiser removes the branches on it.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    /// `@wire`
    pub wire: Wire,
    /// `@quantize`
    pub quantize: Option<&'static Quantize>,
    /// Rust has one type for `bytes` and `list<u8>`. Bit n is set if the nth `Vec<u8>` of the type
    /// expression is a list.
    pub u8_lists: u32,
}

impl Form {
    /// No attributes.
    pub const PLAIN: Self = Self { wire: Wire::Plain, quantize: None, u8_lists: 0 };

    /// Returns the form of what follows a part with this many `Vec<u8>`.
    #[inline]
    pub(crate) fn after(self, byte_vecs: u32) -> Self {
        Self { u8_lists: self.u8_lists.unbounded_shr(byte_vecs), ..self }
    }

    /// Says whether the next `Vec<u8>` is `bytes`.
    #[inline]
    pub(crate) fn has_bytes(self) -> bool {
        self.u8_lists & 1 == 0
    }
}
