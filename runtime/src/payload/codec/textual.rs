//! The types that are stored as their text: `char`, `u128`, `i128` and `json`.

use savewright_model::{Textual, Type};

use super::{Audit, Form, Registry, Sink, SortKey, Value};
use crate::Json;

/// The default has no text, so that it is left out as any zero is.
fn text<T: Default + PartialEq + ToString>(value: &T) -> String {
    if *value == T::default() { String::new() } else { value.to_string() }
}

macro_rules! textual {
    ($($ty:ty = $kind:ident),*) => {$(
        impl Value for $ty {
            fn describe(_: &mut Registry) -> Type {
                Type::Textual(Textual::$kind)
            }

            fn write(&self, tag: u64, out: &mut impl Sink, form: Form) {
                text(self).write(tag, out, form);
            }

            fn read(input: &mut &[u8], audit: &mut Audit, form: Form) -> Option<Self> {
                let stored = String::read(input, audit, form)?;
                Some(stored.parse().unwrap_or_default()).filter(|value| text(value) == stored)
            }

            fn is_zero(&self, _: Form) -> bool {
                *self == Self::default()
            }

            fn zero(_: Form) -> Option<Self> {
                Some(Self::default())
            }

            fn sort_key(&self, _: Form) -> SortKey<'_> {
                SortKey::Bytes(text(self).into_bytes().into())
            }
        }
    )*};
}

textual!(char = Char, u128 = U128, i128 = I128, Json = Json);
