//! `string` and `uuid`.

use savewright_model::Type;

use super::{Audit, Effort, Form, Registry, Sink, SortKey, Value, field};
use crate::Uuid;
use crate::payload::wire;

impl Value for String {
    const IS_TEXT: bool = true;
    const ORDERED: bool = true;

    fn describe(_: &mut Registry) -> Type {
        Type::String
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, tag: u64, out: &mut impl Sink, _: Form) {
        out.audit().allocate::<u8>(self.len());
        if let Some(out) = out.bytes() {
            wire::put_tagged_bytes(out, tag, self.as_bytes());
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(input: &mut &[u8], audit: &mut Audit, _: Form) -> Option<Self> {
        let bytes = field::delimited(input)?;
        audit.allocate::<u8>(bytes.len())?;
        wire::to_text(bytes).map(String::from)
    }

    #[inline]
    fn is_zero(&self, _: Form) -> bool {
        self.is_empty()
    }

    #[inline]
    fn zero(_: Form) -> Option<Self> {
        Some(Self::new())
    }

    #[inline]
    fn len_guess(&self, _: Effort) -> usize {
        self.len() + 2
    }

    #[inline]
    fn length(&self) -> usize {
        self.len()
    }

    #[inline]
    fn sort_key(&self, _: Form) -> SortKey<'_> {
        SortKey::Bytes(self.as_bytes().into())
    }
}

macro_rules! uuid_value {
    ($ty:ty) => {
        impl Value for $ty {
            const ORDERED: bool = true;

            fn describe(_: &mut Registry) -> Type {
                Type::Uuid
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write(&self, tag: u64, out: &mut impl Sink, _: Form) {
                if let Some(out) = out.bytes() {
                    wire::put_tagged_bytes(out, tag, self.as_bytes());
                }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read(input: &mut &[u8], _: &mut Audit, _: Form) -> Option<Self> {
                field::delimited(input)?.try_into().ok().map(Self::from_bytes)
            }

            #[inline]
            fn sort_key(&self, _: Form) -> SortKey<'_> {
                SortKey::Bytes(self.as_bytes().into())
            }
        }
    };
}

uuid_value!(Uuid);
#[cfg(feature = "uuid")]
uuid_value!(uuid::Uuid);
