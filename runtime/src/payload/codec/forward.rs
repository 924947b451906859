//! Types that are, on the wire, what they wrap: newtypes, refs and boxes.

/// The methods of a [`Value`](super::Value) impl for a wrapper, all but `describe` and `audit`.
/// Each calls the wrapper's `audit` once for the value. `codec` has the methods of what it wraps, and
/// `marker` is the wrapper's own.
#[doc(hidden)]
#[macro_export]
macro_rules! __forward_methods {
    (inner: $inner:ty, $($rest:tt)*) => {
        $crate::__forward_methods!(codec: [<$inner as sw::Value>], marker: (), $($rest)*);
    };
    (
        codec: [$($codec:tt)*], marker: $marker:ty,
        form: |$outer:pat_param| $form:expr, get: |$this:ident| $get:expr, wrap: $wrap:expr
        $(, effort: $effort:expr)? $(,)?
    ) => {
        $crate::__forward_methods!(@through [$($codec)*], $marker, |$outer| $form, |$this| $get, $wrap);

        #[inline]
        fn len_guess(&self, effort: sw::Effort) -> ::core::primitive::usize {
            let $this = self;
            $(let effort = $effort(effort);)?
            $($codec)*::len_guess($get, effort)
        }

        #[inline]
        fn sort_key(&self, $outer: sw::Form) -> sw::SortKey<'_> {
            let $this = self;
            $($codec)*::sort_key($get, $form)
        }
    };
    // With an `else`, `get` and `wrap` give a `Result`, whose error goes to that method of the audit.
    (
        @through [$($codec:tt)*], $marker:ty, |$outer:pat_param| $form:expr,
        |$this:ident| $get:expr, $wrap:expr $(, if $ok:ident else $refuse:ident)?
    ) => {
        #[inline]
        fn wire_type($outer: sw::Form) -> sw::WireType {
            $($codec)*::wire_type($form)
        }

        #[inline]
        fn is_collection($outer: sw::Form) -> bool {
            $($codec)*::is_collection($form)
        }

        #[inline]
        fn write_body(&self, out: &mut impl sw::Sink, $outer: sw::Form) {
            let $this = self;
            let inner = $get;
            $(let ::core::option::Option::Some(inner) = &out.audit().stored(inner, sw::Audit::$refuse) else { return };)?
            $($codec)*::audit(inner, out.audit());
            $($codec)*::write_body(inner, out, $form);
        }

        #[inline]
        fn read_body(
            input: &mut &[u8],
            audit: &mut sw::Audit,
            $outer: sw::Form,
        ) -> ::core::option::Option<Self> {
            let inner = $($codec)*::read_body(input, audit, $form)?;
            $($codec)*::audit(&inner, audit);
            let this = $wrap(inner);
            $(let this = this.map_err(|why| audit.$refuse(&why)).ok()?;)?
            ::core::option::Option::Some(this)
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn write(&self, tag: u64, out: &mut impl sw::Sink, $outer: sw::Form) {
            let $this = self;
            <Self as sw::Value<$marker>>::audit(self, out.audit());
            let inner = $get;
            $(let ::core::option::Option::Some(inner) = &out.audit().stored(inner, sw::Audit::$refuse) else { return };)?
            $($codec)*::write(inner, tag, out, $form);
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read(
            input: &mut &[u8],
            audit: &mut sw::Audit,
            $outer: sw::Form,
        ) -> ::core::option::Option<Self> {
            let inner = $($codec)*::read(input, audit, $form)?;
            let this = $wrap(inner);
            $(let this = this.map_err(|why| audit.$refuse(&why)).ok()?;)?
            audit.wrapper::<$marker, _>(this)
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn write_field(&self, id: u32, out: &mut impl sw::Sink, $outer: sw::Form) {
            let $this = self;
            <Self as sw::Value<$marker>>::audit(self, out.audit());
            let inner = $get;
            $(let ::core::option::Option::Some(inner) = &out.audit().stored(inner, sw::Audit::$refuse) else { return };)?
            $($codec)*::write_field(inner, id, out, $form);
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn read_field(
            id: u32,
            input: &mut &[u8],
            audit: &mut sw::Audit,
            $outer: sw::Form,
        ) -> ::core::option::Option<Self> {
            let inner = $($codec)*::read_field(id, input, audit, $form)?;
            let this = $wrap(inner);
            $(let this = this.map_err(|why| audit.$refuse(&why)).ok()?;)?
            audit.wrapper::<$marker, _>(this)
        }

        #[inline]
        fn is_zero(&self, $outer: sw::Form) -> bool {
            let $this = self;
            let inner = $get;
            $(let $ok(inner) = &inner else { return false };)?
            $($codec)*::is_zero(inner, $form)
        }

        #[inline]
        fn zero($outer: sw::Form) -> ::core::option::Option<Self> {
            let zero = $($codec)*::zero($form).map($wrap);
            $(let $ok(zero) = zero.transpose() else { return ::core::option::Option::None };)?
            zero
        }

        #[inline]
        fn audit_zero(&self, audit: &mut sw::Audit) {
            let $this = self;
            <Self as sw::Value<$marker>>::audit(self, audit);
            let inner = $get;
            $(let $ok(inner) = &inner.map_err(|why| audit.$refuse(&why)) else { return };)?
            $($codec)*::audit_zero(inner, audit);
        }

        #[inline]
        fn is_within(&self, range: sw::Range, $outer: sw::Form) -> bool {
            let $this = self;
            let inner = $get;
            $(let $ok(inner) = &inner else { return false };)?
            $($codec)*::is_within(inner, range, $form)
        }

        #[inline]
        fn length(&self) -> ::core::primitive::usize {
            let $this = self;
            let inner = $get;
            $(let $ok(inner) = &inner else { return 0 };)?
            $($codec)*::length(inner)
        }
    };
}
