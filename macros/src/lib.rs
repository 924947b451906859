//! The `Save` derive. Games use it as `savewright::Save`, with the feature `derive`.

use proc_macro::TokenStream;

/// Lets a struct or an enum be stored in a save.
///
/// | `#[save(…)]` on | takes |
/// | --- | --- |
/// | a type | `root, version = 1`; `name = "Pet"`; `flags`; `tuple`; `transparent`; `wire = int`; `skip(T)`; `remote = Point`, alone or with `converted` or `serde` |
/// | a field | `id = 1`; `default = 5`; `range = 1..=99`; `max_len = 64`; `quantize(0.0..360.0, 8)`; `wire = fixed`; `key`; `merge = max`; `name = "hp"`; `as = u64`; `serde`; `list`; `skip` |
/// | a root's field | also `summary` and `split` |
/// | a variant | `id = 0`; `name = "Bow"`; `other` |
///
/// A root also takes `#[migration(3 -> 4 { drop Player.mana })]`.
/// docs/reference/derive.md is the manual.
///
/// A failed conversion of an `as` field is `Invalid`. To convert inside an option or a collection,
/// write `as` on a newtype's field. A default may name its type: `Mode::Hard`, `Status::A | Status::B`.
#[proc_macro_derive(Save, attributes(save, migration))]
pub fn derive_save(input: TokenStream) -> TokenStream {
    savewright_compiler::expand_derive(input.into(), &|name| std::env::var(name).ok()).into()
}
