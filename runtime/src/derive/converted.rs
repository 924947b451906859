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
        $crate::__forward_methods!(
            @through $inner,
            |_| $form,
            |this| $crate::__converted_methods!(@get $inner, this.$field),
            |inner: $inner| ::core::convert::TryFrom::try_from(inner).map($wrap),
            if Ok else $fault
        );

        fn sort_key(&self, _: sw::Form) -> sw::SortKey<'_> {
            match $crate::__converted_methods!(@get $inner, self.$field) {
                Ok(inner) => sw::Value::sort_key(&inner, $form).into_owned(),
                Err(_) => sw::SortKey::Number(0),
            }
        }
    };
    (@get $inner:ty, $value:expr) => {
        <$inner as ::core::convert::TryFrom<_>>::try_from(::core::clone::Clone::clone(&$value))
    };
}
