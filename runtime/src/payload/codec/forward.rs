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
        $crate::__forward_methods!(@through $inner, |$outer| $form, |$this| $get, $wrap);

        #[inline]
        fn len_guess(&self, effort: sw::Effort) -> ::core::primitive::usize {
            let $this = self;
            $(let effort = $effort(effort);)?
            <$inner as sw::Value>::len_guess($get, effort)
        }

        #[inline]
        fn sort_key(&self, $outer: sw::Form) -> sw::SortKey<'_> {
            let $this = self;
            <$inner as sw::Value>::sort_key($get, $form)
        }
    };
    // With a `fault`, `get` and `wrap` give a `Result`, and an error ends the write or the read.
    (
        @through $inner:ty, |$outer:pat_param| $form:expr, |$this:ident| $get:expr, $wrap:expr
        $(, if $ok:ident else $fault:expr)?
    ) => {
        #[inline]
        fn wire_type($outer: sw::Form) -> sw::WireType {
            <$inner as sw::Value>::wire_type($form)
        }

        #[inline]
        fn is_collection($outer: sw::Form) -> bool {
            <$inner as sw::Value>::is_collection($form)
        }

        #[inline]
        fn write_body(&self, out: &mut impl sw::Sink, $outer: sw::Form) {
            let $this = self;
            let inner = $get;
            $(let $ok(inner) = &inner else { return out.audit().refuse($fault) };)?
            <$inner as sw::Value>::audit(inner, out.audit());
            <$inner as sw::Value>::write_body(inner, out, $form);
        }

        #[inline]
        fn read_body(
            input: &mut &[u8],
            audit: &mut sw::Audit,
            $outer: sw::Form,
        ) -> ::core::option::Option<Self> {
            let inner = <$inner as sw::Value>::read_body(input, audit, $form)?;
            sw::Value::audit(&inner, audit);
            let this = $wrap(inner);
            $(let this = this.map_err(|_| audit.refuse($fault)).ok()?;)?
            ::core::option::Option::Some(this)
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn write(&self, tag: u64, out: &mut impl sw::Sink, $outer: sw::Form) {
            let $this = self;
            sw::Value::audit(self, out.audit());
            let inner = $get;
            $(let $ok(inner) = &inner else { return out.audit().refuse($fault) };)?
            <$inner as sw::Value>::write(inner, tag, out, $form);
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read(
            input: &mut &[u8],
            audit: &mut sw::Audit,
            $outer: sw::Form,
        ) -> ::core::option::Option<Self> {
            let inner = <$inner as sw::Value>::read(input, audit, $form)?;
            let this = $wrap(inner);
            $(let this = this.map_err(|_| audit.refuse($fault)).ok()?;)?
            audit.wrapper(this)
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn write_field(&self, id: u32, out: &mut impl sw::Sink, $outer: sw::Form) {
            let $this = self;
            sw::Value::audit(self, out.audit());
            let inner = $get;
            $(let $ok(inner) = &inner else { return out.audit().refuse($fault) };)?
            <$inner as sw::Value>::write_field(inner, id, out, $form);
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_field(
            id: u32,
            input: &mut &[u8],
            audit: &mut sw::Audit,
            $outer: sw::Form,
        ) -> ::core::option::Option<Self> {
            let inner = <$inner as sw::Value>::read_field(id, input, audit, $form)?;
            let this = $wrap(inner);
            $(let this = this.map_err(|_| audit.refuse($fault)).ok()?;)?
            audit.wrapper(this)
        }

        #[inline]
        fn is_zero(&self, $outer: sw::Form) -> bool {
            let $this = self;
            let inner = $get;
            $(let $ok(inner) = &inner else { return false };)?
            <$inner as sw::Value>::is_zero(inner, $form)
        }

        #[inline]
        fn zero($outer: sw::Form) -> ::core::option::Option<Self> {
            let zero = <$inner as sw::Value>::zero($form).map($wrap);
            $(let $ok(zero) = zero.transpose() else { return ::core::option::Option::None };)?
            zero
        }

        #[inline]
        fn audit_zero(&self, audit: &mut sw::Audit) {
            let $this = self;
            sw::Value::audit(self, audit);
            let inner = $get;
            $(let $ok(inner) = &inner else { return audit.refuse($fault) };)?
            <$inner as sw::Value>::audit_zero(inner, audit);
        }

        #[inline]
        fn is_within(&self, range: sw::Range, $outer: sw::Form) -> bool {
            let $this = self;
            let inner = $get;
            $(let $ok(inner) = &inner else { return false };)?
            <$inner as sw::Value>::is_within(inner, range, $form)
        }

        #[inline]
        fn length(&self) -> ::core::primitive::usize {
            let $this = self;
            let inner = $get;
            $(let $ok(inner) = &inner else { return 0 };)?
            <$inner as sw::Value>::length(inner)
        }
    };
}
