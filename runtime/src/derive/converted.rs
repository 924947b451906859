//! Values that are stored as another type: under `as`, under `serde`, or through a mirror.

use super::Thawed;
#[cfg(feature = "serde")]
use crate::Json;
use crate::payload::codec::{Audit, SortKey};

impl SortKey<'_> {
    /// Copies a key that was taken from a temporary.
    pub fn into_owned(self) -> SortKey<'static> {
        match self {
            Self::Number(number) => SortKey::Number(number),
            Self::Bytes(bytes) => SortKey::Bytes(bytes.into_owned().into()),
        }
    }
}

impl Audit {
    /// Notes a fault of a Rust value that no save may go without.
    #[cold]
    pub fn fail(&mut self, why: &str) {
        self.refuse(why);
        self.is_beyond_mending = true;
    }

    /// Passes on what a value was converted to for writing, and any fault to `refuse`.
    #[inline]
    pub fn stored<T>(
        &mut self,
        converted: Result<T, impl AsRef<str>>,
        refuse: fn(&mut Self, &str),
    ) -> Option<T> {
        self.has_converted = true;
        converted.map_err(|why| refuse(self, why.as_ref())).ok()
    }
}

/// Converts a value, or else gives `fault`.
#[inline]
pub fn convert<To: TryFrom<From>, From>(value: From, fault: &str) -> Thawed<To> {
    To::try_from(value).map_err(|_| fault.into())
}

/// Converts a copy of a value.
#[inline]
pub fn convert_clone<To: TryFrom<From>, From: Clone>(value: &From, fault: &str) -> Thawed<To> {
    convert(value.clone(), fault)
}

/// Writes the value at `place` through its serde impl.
#[cfg(feature = "serde")]
pub fn to_json<T>(value: &T, place: &str) -> Thawed<Json>
where
    T: serde::Serialize + serde::de::DeserializeOwned,
{
    Json::of(value).map_err(|error| format!("`{place}`: {}", error.message()).into())
}

/// Undoes [`to_json`]. A save that lacks the value gets `default`.
#[cfg(feature = "serde")]
pub fn from_json<T: serde::de::DeserializeOwned>(
    json: Json,
    place: &str,
    default: Option<fn() -> T>,
) -> Thawed<T> {
    match default {
        Some(default) if json == Json::default() => Ok(default()),
        _ => json.read().map_err(|error| format!("`{place}`: {}", error.message()).into()),
    }
}

/// Like [`forward_methods`](crate::__private::forward_methods), where `get` and `wrap` convert and
/// give a `Result`. Its error goes to the method `$refuse` of the audit.
#[doc(hidden)]
#[macro_export]
macro_rules! __converted_methods {
    (
        codec: [$($codec:tt)*], marker: $marker:ty, form: |$outer:pat_param| $form:expr,
        get: |$this:ident| $get:expr, wrap: $wrap:expr, else $refuse:ident
    ) => {
        $crate::__forward_methods!(
            @through [$($codec)*], $marker, |$outer| $form, |$this| $get, $wrap, if Ok else $refuse
        );

        fn sort_key(&self, $outer: sw::Form) -> sw::SortKey<'_> {
            let $this = self;
            match $get {
                Ok(inner) => $($codec)*::sort_key(&inner, $form).into_owned(),
                Err(_) => sw::SortKey::Number(0),
            }
        }
    };
}

/// Stands beside each use of `#[save(serde)]`.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __needs_serde {
    () => {};
}

/// Names the missing feature.
#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __needs_serde {
    () => {
        ::core::compile_error!("`#[save(serde)]` needs the feature `serde` of `savewright`");
    };
}
