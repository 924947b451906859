//! `Box<T>`, which a schema does not see.

use savewright_model::Type;

use super::{Audit, Effort, Registry, Value};
use crate::payload::codec as sw;

impl<M, T: Value<M>> Value<M> for Box<T> {
    const BYTE_VECS: u32 = T::BYTE_VECS;
    const ORDERED: bool = T::ORDERED;

    fn describe(registry: &mut Registry) -> Type {
        T::describe(registry)
    }

    #[inline]
    fn audit(&self, audit: &mut Audit) {
        audit.allocate::<T>(1);
    }

    crate::__forward_methods! {
        codec: [<T as Value<M>>], marker: M,
        form: |form| form, get: |this| &**this, wrap: Box::new, effort: Effort::less
    }
}
