//! The text that `release` appends.

use savewright_model::{Release, Schema, StepId, Types};

use crate::print::{self, Printer};

/// Writes the start of a new history.
pub(crate) fn header(root: &str) -> String {
    format!(
        "// Every released version of `{root}`. Commit this file and never edit it:\n\
         // `savewright release` appends to it.\n"
    )
}

/// Writes one version, with a blank line before it. `comments` stood in its migration block.
pub(crate) fn entry(previous: Option<&Schema>, release: &Release, comments: &[String]) -> String {
    let (schema, nothing) = (&release.schema, Types::default());
    let printer = Printer::new(&schema.types);
    let earlier = previous.map_or(&nothing, |previous| &previous.types);
    let mut parts = vec![format!("version {}\n", schema.version)];
    if previous.is_none_or(|previous| previous.root != schema.root)
        || earlier.get(&schema.root) != schema.types.get(&schema.root)
    {
        parts.push(printer.root(schema));
    }
    let changed = schema.types.changed_since(earlier).filter(|(name, _)| *name != schema.root);
    parts.extend(changed.map(|(name, def)| printer.declaration(name, def)));
    if let Some(old) = previous.filter(|_| !release.rules.is_empty() || !comments.is_empty()) {
        let comments = comments.iter().map(|line| format!("// {line}"));
        let block = print::block(comments.chain(release.rules.iter().cloned()).collect());
        parts.push(format!("migration {} {block}\n", StepId::between(old, schema)));
    }
    parts.push(format!("fingerprint {}\n", release.fingerprint));
    format!("\n{}", parts.join("\n"))
}
