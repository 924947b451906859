//! One root with no game around it, for the program that runs hooks for `savewright migrate`.

use super::{Options, generate, names};
use crate::checked::{Checked, Root};

/// Returns the root's types and steps, and its own type as `Root`. A derived root
/// becomes its twin in the schema language, since its steps name only generated types.
pub fn source(root: &Root) -> String {
    let schema = &root.timeline.current().schema;
    let alone =
        Checked { types: schema.types.clone(), roots: vec![root.clone()], ..Checked::default() };
    let (code, name) = (generate(&alone, &Options::default()), names::type_name(&schema.root));
    format!("pub type Root = __save::{name};\n\npub mod __save {{\n{code}}}\n")
}
