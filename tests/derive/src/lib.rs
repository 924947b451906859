//! A game whose save uses all that only the derive has.

#[allow(missing_docs)]
pub mod game;

#[allow(missing_docs)]
pub mod shapes;

/// The types of schemas/.
pub mod schema {
    savewright::include_schema!();
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/reference/foreign-types.md")]
struct Manual;
