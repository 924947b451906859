//! The mod.

savewright::include_schema!();

/// A day's catch.
pub fn play(fishing: &mut Fishing) {
    fishing.fish += 1;
    fishing.kilos += 2;
}
