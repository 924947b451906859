//! What the fuzz targets share: compiled games, seeds, and the checks that hold for any input.

#[path = "../../tests/src/agree.rs"]
pub mod agree;
#[path = "../../tests/src/reseal.rs"]
pub mod reseal;
pub mod saves;
pub mod seeds;

macro_rules! fixtures {
    ($($name:ident)*) => {$(
        pub mod $name {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".rs"));
        }
    )*};
}

fixtures!(evolved kinds realm_v3 viewed);

/// Nothing that is shown to a person may carry an escape code.
#[track_caller]
pub fn assert_inert(shown: &dyn std::fmt::Display) {
    let shown = shown.to_string();
    assert!(!shown.contains(|c: char| c.is_control() && c != '\n' && c != '\t'), "{shown:?}");
}
