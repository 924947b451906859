//! serde_repr wrote a variant's discriminant, which the JSON reader takes for its ID.

use super::Draft;
use crate::diagnostic::{Code, Diagnostic};

/// Finds the variants of a first version whose two numbers differ. Files that serde wrote are of that
/// version.
pub(super) fn check(draft: &Draft<'_>) -> Vec<Diagnostic> {
    let held = draft.schema.types.iter().filter(|_| draft.old.is_none());
    let variants =
        held.filter_map(|(name, _)| draft.declared.get(name)).flat_map(|own| own.body.members());
    let errors = variants.filter_map(|variant| {
        let (id, number) = (variant.id.as_ref()?, *draft.rust.discriminants.get(&variant.span)?);
        let message =
            format!("serde writes `{}` as {number}, and its ID is {}", variant.name, id.value);
        let wire = if number < 0 { ", and `#[save(wire = int)]` on the enum" } else { "" };
        let error = Diagnostic::error(Code::IdInvalid, id.span, message)
            .note("a number in a file that serde wrote loads as the variant with that ID")
            .help(format!("write `id = {number}`{wire}"));
        (id.value != number).then_some(error)
    });
    errors.collect()
}
