//! The structs of past versions. They are most of what a long history generates, and a build script
//! is not optimised, so it writes each as a table.

/// `write_body` and `read_body`, from how to inline the reader and each field's ID, name, form and
/// declared default.
#[doc(hidden)]
#[macro_export]
macro_rules! __frozen_methods {
    (#[$inline:meta] $($id:literal $member:tt: $form:expr $(=> $default:expr)?;)*) => {
        #[inline]
        fn write_body(&self, out: &mut impl sw::Sink, _: sw::Form) {
            $($crate::__frozen_methods!(write $id, &self.$member, $form, out $(, $default)?);)*
        }

        #[$inline]
        fn read_body(
            input: &mut &[u8],
            audit: &mut sw::Audit,
            _: sw::Form,
        ) -> ::core::option::Option<Self> {
            ::core::option::Option::Some(Self {
                // rustc takes longer over a `?`.
                $($member: match $crate::__frozen_methods!(read $id, $form, input, audit $(, $default)?) {
                    ::core::option::Option::Some(value) => value,
                    _ => return ::core::option::Option::None,
                },)*
            })
        }
    };
    (write $id:expr, $value:expr, $form:expr, $out:expr) => {
        sw::field::write::<(), _>($id, $value, $form, $out)
    };
    (write $id:expr, $value:expr, $form:expr, $out:expr, $default:expr) => {
        sw::field::write_or::<(), _>($id, $value, $form, $out, || $default)
    };
    (read $id:expr, $form:expr, $input:expr, $audit:expr) => {
        sw::field::read::<(), _>($id, $form, $input, $audit)
    };
    (read $id:expr, $form:expr, $input:expr, $audit:expr, $default:expr) => {
        sw::field::read_or::<(), _>($id, $form, $input, $audit, || $default)
    };
}
