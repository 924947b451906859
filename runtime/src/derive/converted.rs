//! `#[save(as = T)]`: a value that is stored as another type.

use crate::payload::codec::Audit;

/// Converts the value to the type that it is stored as. A failure ends the write with the error
/// `fault`.
#[inline]
pub fn store<T: TryFrom<V>, V: Clone>(
    value: &V,
    fault: &'static str,
    audit: &mut Audit,
) -> Option<T> {
    restore(value.clone(), fault, audit)
}

/// Converts a stored value back. A failure ends the read with the error `fault`.
#[inline]
pub fn restore<V: TryFrom<T>, T>(stored: T, fault: &'static str, audit: &mut Audit) -> Option<V> {
    V::try_from(stored).map_err(|_| audit.refuse(fault)).ok()
}

/// Like [`forward_methods`](crate::__private::forward_methods), for a newtype whose one field is
/// converted to and from `inner`.
#[doc(hidden)]
#[macro_export]
macro_rules! __converted_methods {
    (inner: $inner:ty, form: $form:expr, field: $field:tt, wrap: $wrap:expr, fault: $fault:expr) => {
        fn wire_type(_: sw::Form) -> sw::WireType {
            <$inner as sw::Value>::wire_type($form)
        }

        fn is_collection(_: sw::Form) -> bool {
            <$inner as sw::Value>::is_collection($form)
        }

        fn write_body(&self, out: &mut impl sw::Sink, _: sw::Form) {
            if let Some(inner) = sw::derive::store::<$inner, _>(&self.$field, $fault, out.audit()) {
                sw::Value::audit(&inner, out.audit());
                sw::Value::write_body(&inner, out, $form);
            }
        }

        fn read_body(input: &mut &[u8], audit: &mut sw::Audit, _: sw::Form) -> Option<Self> {
            let inner = <$inner as sw::Value>::read_body(input, audit, $form)?;
            sw::Value::audit(&inner, audit);
            sw::derive::restore(inner, $fault, audit).map($wrap)
        }

        fn write(&self, tag: u64, out: &mut impl sw::Sink, _: sw::Form) {
            sw::Value::audit(self, out.audit());
            if let Some(inner) = sw::derive::store::<$inner, _>(&self.$field, $fault, out.audit()) {
                sw::Value::write(&inner, tag, out, $form);
            }
        }

        fn read(input: &mut &[u8], audit: &mut sw::Audit, _: sw::Form) -> Option<Self> {
            let inner = <$inner as sw::Value>::read(input, audit, $form)?;
            let this = sw::derive::restore(inner, $fault, audit).map($wrap)?;
            audit.wrapper(this)
        }

        fn write_field(&self, id: u32, out: &mut impl sw::Sink, _: sw::Form) {
            sw::Value::audit(self, out.audit());
            if let Some(inner) = sw::derive::store::<$inner, _>(&self.$field, $fault, out.audit()) {
                sw::Value::write_field(&inner, id, out, $form);
            }
        }

        fn read_field(
            id: u32,
            input: &mut &[u8],
            audit: &mut sw::Audit,
            _: sw::Form,
        ) -> Option<Self> {
            let inner = <$inner as sw::Value>::read_field(id, input, audit, $form)?;
            let this = sw::derive::restore(inner, $fault, audit).map($wrap)?;
            audit.wrapper(this)
        }

        fn is_zero(&self, _: sw::Form) -> bool {
            $crate::__converted_methods!(@get $inner, self.$field)
                .is_some_and(|inner| sw::Value::is_zero(&inner, $form))
        }

        fn zero(_: sw::Form) -> Option<Self> {
            let inner = <$inner as sw::Value>::zero($form)?;
            ::core::convert::TryFrom::try_from(inner).ok().map($wrap)
        }

        fn audit_zero(&self, audit: &mut sw::Audit) {
            sw::Value::audit(self, audit);
            if let Some(inner) = sw::derive::store::<$inner, _>(&self.$field, $fault, audit) {
                sw::Value::audit_zero(&inner, audit);
            }
        }

        fn is_within(&self, range: sw::Range, _: sw::Form) -> bool {
            $crate::__converted_methods!(@get $inner, self.$field)
                .is_some_and(|inner| sw::Value::is_within(&inner, range, $form))
        }

        fn length(&self) -> usize {
            $crate::__converted_methods!(@get $inner, self.$field)
                .map_or(0, |inner| sw::Value::length(&inner))
        }

        fn sort_key(&self, _: sw::Form) -> sw::SortKey<'_> {
            match $crate::__converted_methods!(@get $inner, self.$field) {
                Some(inner) => sw::Value::sort_key(&inner, $form).into_owned(),
                None => sw::SortKey::Number(0),
            }
        }
    };
    (@get $inner:ty, $value:expr) => {
        <$inner as ::core::convert::TryFrom<_>>::try_from(::core::clone::Clone::clone(&$value)).ok()
    };
}
