//! Types that are, on the wire, what they wrap: newtypes, refs and boxes.

/// The methods of a [`Value`](super::Value) impl for a wrapper, all but `describe` and `audit`.
/// Each calls the wrapper's `audit` once for the value.
#[doc(hidden)]
#[macro_export]
macro_rules! __forward_methods {
    (
        inner: $inner:ty,
        form: |$outer:pat_param| $form:expr,
        get: |$this:ident| $get:expr,
        wrap: $wrap:expr
        $(, effort: $effort:expr)? $(,)?
    ) => {
        #[inline]
        fn wire_type($outer: $crate::__private::Form) -> $crate::__private::WireType {
            <$inner as $crate::__private::Value>::wire_type($form)
        }

        #[inline]
        fn is_collection($outer: $crate::__private::Form) -> bool {
            <$inner as $crate::__private::Value>::is_collection($form)
        }

        #[inline]
        fn write_body(
            &self,
            out: &mut impl $crate::__private::Sink,
            $outer: $crate::__private::Form,
        ) {
            let $this = self;
            <$inner as $crate::__private::Value>::audit($get, out.audit());
            <$inner as $crate::__private::Value>::write_body($get, out, $form);
        }

        #[inline]
        fn read_body(
            input: &mut &[u8],
            audit: &mut $crate::__private::Audit,
            $outer: $crate::__private::Form,
        ) -> ::core::option::Option<Self> {
            let inner = <$inner as $crate::__private::Value>::read_body(input, audit, $form)?;
            $crate::__private::Value::audit(&inner, audit);
            ::core::option::Option::Some($wrap(inner))
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn write(
            &self,
            tag: u64,
            out: &mut impl $crate::__private::Sink,
            $outer: $crate::__private::Form,
        ) {
            let $this = self;
            $crate::__private::Value::audit(self, out.audit());
            <$inner as $crate::__private::Value>::write($get, tag, out, $form);
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read(
            input: &mut &[u8],
            audit: &mut $crate::__private::Audit,
            $outer: $crate::__private::Form,
        ) -> ::core::option::Option<Self> {
            let inner = <$inner as $crate::__private::Value>::read(input, audit, $form)?;
            audit.wrapper($wrap(inner))
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn write_field(
            &self,
            id: u32,
            out: &mut impl $crate::__private::Sink,
            $outer: $crate::__private::Form,
        ) {
            let $this = self;
            $crate::__private::Value::audit(self, out.audit());
            <$inner as $crate::__private::Value>::write_field($get, id, out, $form);
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_field(
            id: u32,
            input: &mut &[u8],
            audit: &mut $crate::__private::Audit,
            $outer: $crate::__private::Form,
        ) -> ::core::option::Option<Self> {
            let inner = <$inner as $crate::__private::Value>::read_field(id, input, audit, $form)?;
            audit.wrapper($wrap(inner))
        }

        #[inline]
        fn is_zero(&self, $outer: $crate::__private::Form) -> bool {
            let $this = self;
            <$inner as $crate::__private::Value>::is_zero($get, $form)
        }

        #[inline]
        fn zero($outer: $crate::__private::Form) -> ::core::option::Option<Self> {
            <$inner as $crate::__private::Value>::zero($form).map($wrap)
        }

        #[inline]
        fn audit_zero(&self, audit: &mut $crate::__private::Audit) {
            let $this = self;
            $crate::__private::Value::audit(self, audit);
            <$inner as $crate::__private::Value>::audit_zero($get, audit);
        }

        #[inline]
        fn is_within(
            &self,
            range: $crate::__private::Range,
            $outer: $crate::__private::Form,
        ) -> bool {
            let $this = self;
            <$inner as $crate::__private::Value>::is_within($get, range, $form)
        }

        #[inline]
        fn len_guess(&self, effort: $crate::__private::Effort) -> ::core::primitive::usize {
            let $this = self;
            $(let effort = $effort(effort);)?
            <$inner as $crate::__private::Value>::len_guess($get, effort)
        }

        #[inline]
        fn length(&self) -> ::core::primitive::usize {
            let $this = self;
            <$inner as $crate::__private::Value>::length($get)
        }

        #[inline]
        fn sort_key(&self, $outer: $crate::__private::Form) -> $crate::__private::SortKey<'_> {
            let $this = self;
            <$inner as $crate::__private::Value>::sort_key($get, $form)
        }
    };
}
