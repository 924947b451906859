//! `(A, B)`: a message with the fields 1 to n.

use savewright_model::Type;

use super::{Audit, Form, Markers, Registry, Sink, Value, field};

/// Returns the form of the next element, a `T`.
#[inline]
fn next<M, T: Value<M>>(form: &mut Form) -> Form {
    std::mem::replace(form, form.after(T::BYTE_VECS))
}

macro_rules! tuples {
    ([$($ty:ident $index:tt)+]) => {
        impl<M: Markers, $($ty: Value<M::$ty>),+> Value<M> for ($($ty,)+) {
            const BYTE_VECS: u32 = 0 $(+ $ty::BYTE_VECS)+;

            fn describe(registry: &mut Registry) -> Type {
                Type::Tuple(vec![$($ty::describe(registry)),+])
            }

            #[inline]
            fn write_body(&self, out: &mut impl Sink, mut form: Form) {
                $(field::write($index + 1, &self.$index, next::<_, $ty>(&mut form), out);)+
            }

            #[inline]
            fn read_body(input: &mut &[u8], audit: &mut Audit, mut form: Form) -> Option<Self> {
                Some(($(field::read($index + 1, next::<_, $ty>(&mut form), input, audit)?,)+))
            }
        }
    };
    ([$($done:tt)+] $ty:ident $index:tt $($rest:tt)*) => {
        tuples!([$($done)+]);
        tuples!([$($done)+ $ty $index] $($rest)*);
    };
}

tuples!([A 0 B 1] C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
