//! Newtypes and refs, which are stored as what they wrap.

use std::fmt;
use std::marker::PhantomData;

use super::{__private as vw, View};
use crate::payload::codec as sw;
use crate::payload::codec::Value;
use crate::view;
use crate::{Error, Keyed};

/// The items of a [`View`] impl, for a wrapper of the view `inner` in the field `member`. `wrap` makes
/// the wrapper, and `own` its owned type.
#[doc(hidden)]
#[macro_export]
macro_rules! __wrapper_view {
    (
        $member:tt: $inner:ty => $owned:ty,
        form: $form:expr, bounds: $bounds:expr, wrap: $wrap:expr, own: $own:expr $(,)?
    ) => {
        type Owned = $owned;

        fn own(&self, memory: &mut usize) -> Result<$owned, Error> {
            view::View::own(&self.$member, memory).map($own)
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read(value: &'a [u8], site: vw::Site<'a>) -> Result<Self, Error> {
            let inner = <$inner as view::View<'a>>::read(value, site.with_form($form))?;
            view::View::within(inner, $bounds).map($wrap)
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_field(records: vw::Records<'a>, site: vw::Site<'a>) -> Result<Self, Error> {
            let inner = <$inner as view::View<'a>>::read_field(records, site.with_form($form))?;
            view::View::within(inner, $bounds).map($wrap)
        }

        #[inline]
        fn may_be_absent(_: sw::Form) -> bool {
            <$inner as view::View<'a>>::may_be_absent($form)
        }

        #[inline]
        fn within(self, bounds: vw::Bounds) -> Result<Self, Error> {
            view::View::within(self.$member, bounds).map($wrap)
        }

        fn is_canonical(value: &'a [u8], site: vw::Site<'a>) -> bool {
            <$inner as view::View<'a>>::is_canonical(value, site.with_form($form))
        }

        fn take_canonical(
            fields: &mut vw::Canonical<'a>,
            id: u32,
            site: vw::Site<'a>,
            omits_zero: bool,
        ) -> bool {
            <$inner as view::View<'a>>::take_canonical(
                fields,
                id,
                site.with_form($form),
                omits_zero,
            )
        }
    };
}

/// The view of a `ref<T>`, whose key has the view `K`. Nothing says that its target exists.
pub struct Ref<T, K> {
    /// The target's `@key`.
    pub key: K,
    target: PhantomData<fn() -> T>,
}

impl<'a, T: Keyed<Key: Value>, K: View<'a, Owned = T::Key>> Ref<T, K> {
    /// Copies it.
    pub fn to_owned(&self) -> Result<crate::Ref<T>, Error> {
        self.own(&mut 0)
    }
}

impl<'a, T: Keyed<Key: Value>, K: View<'a, Owned = T::Key>> View<'a> for Ref<T, K> {
    __wrapper_view! {
        key: K => crate::Ref<T>,
        form: T::KEY_FORM,
        bounds: vw::Bounds::NONE,
        wrap: |key| Self { key, target: PhantomData },
        own: crate::Ref::new,
    }
}

// The derives would ask these traits of `T`.

impl<T, K: Clone> Clone for Ref<T, K> {
    fn clone(&self) -> Self {
        Self { key: self.key.clone(), target: PhantomData }
    }
}

impl<T, K: Copy> Copy for Ref<T, K> {}

impl<T, K: fmt::Debug> fmt::Debug for Ref<T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Ref").field(&self.key).finish()
    }
}
