//! Front ends: each turns one kind of source into the [syntax tree](crate::ast).

mod dsl;
mod fixes;
pub(crate) mod imports;
#[cfg(feature = "derive")]
pub(crate) mod rust;
pub(crate) mod scanned;

pub(crate) use dsl::comment_lines;
pub use dsl::{
    ITEM_KEYWORDS, RULE_KEYWORDS, first_token, format, is_name, parse, parse_rules, parse_until,
};
pub(crate) use fixes::edit;
#[cfg(feature = "derive")]
pub use rust::manifest::normalized;
#[cfg(feature = "derive")]
pub use rust::scan::lookup::{Lookup, Meaning, Origin, Site};
