//! The wrappers that a schema does not see.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::num::{Saturating, Wrapping};

use savewright_model::Type;

use crate::derive::{AllowedAttributes, DefaultKind, Depth, Frozen, Stored, Thawed};
use crate::payload::codec::{self as sw, Registry, Value};

macro_rules! wrappers {
    ($($name:ident<T $(: $bound:ident)?>, |$this:ident| $get:expr, $wrap:expr;)*) => {$(
        impl<M, T: Value<M> $(+ $bound)?> Value<M> for $name<T> {
            const BYTE_VECS: u32 = T::BYTE_VECS;

            fn describe(registry: &mut Registry) -> Type {
                T::describe(registry)
            }

            crate::__converted_methods! {
                codec: [<T as Value<M>>], marker: M, form: |form| form,
                get: |$this| $get, wrap: |inner| Ok::<_, &str>($wrap(inner)), else fail
            }
        }

        impl<M, T: Stored<M> $(+ $bound)?> Stored<M> for $name<T> {
            stored_as!(T, M, $wrap);
        }
    )*};
}

wrappers! {
    Wrapping<T>, |this| Ok::<_, &str>(&this.0), Wrapping;
    Saturating<T>, |this| Ok::<_, &str>(&this.0), Saturating;
    Reverse<T>, |this| Ok::<_, &str>(&this.0), Reverse;
    Cell<T: Copy>, |this| Ok::<_, &str>(this.get()), Cell::new;
    RefCell<T>, |this| this.try_borrow().map_err(|_| BORROWED), RefCell::new;
}

const BORROWED: &str = "a `RefCell` is borrowed mutably; end that borrow before you save";

impl<M, T: Stored<M>> Stored<M> for Box<T> {
    stored_as!(T, M, Box::new);
}
