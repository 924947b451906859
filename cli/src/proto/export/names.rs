//! Names that protoc accepts, whatever the schema's names are.

use std::collections::BTreeSet;

/// Returns the name in ASCII, starting with a letter.
pub fn ascii(name: &str) -> String {
    let spell = |c: char| match c.is_ascii() {
        true => c.to_string(),
        false => format!("u{:04x}", u32::from(c)),
    };
    let name: String = name.chars().map(spell).collect();
    match name.chars().next() {
        Some(first) if first.is_ascii_alphabetic() => name,
        Some('_') => format!("field{name}"),
        _ => format!("field_{name}"),
    }
}

/// Names that must differ in more than case and underscores. protoc asks that of fields, because
/// of their JSON names, and of enum values; generators for other languages ask it of types.
#[derive(Default)]
pub struct Scope(BTreeSet<String>);

impl Scope {
    /// Takes `wanted` if it is free, and else `wanted` with a number.
    pub fn claim(&mut self, wanted: &str) -> String {
        self.claim_with(wanted, "")
    }

    /// Does the same for a map field, beside which protoc declares a message `<Name>Entry`.
    pub fn claim_for_map(&mut self, wanted: &str) -> String {
        self.claim_with(wanted, "entry")
    }

    fn claim_with(&mut self, wanted: &str, companion: &str) -> String {
        let mut name = ascii(wanted);
        for number in 2.. {
            let folded = name.replace('_', "").to_ascii_lowercase();
            let needed = [format!("{folded}{companion}"), folded];
            if needed.iter().all(|each| !self.0.contains(each)) {
                self.0.extend(needed);
                break;
            }
            name = format!("{}_{number}", ascii(wanted));
        }
        name
    }
}
