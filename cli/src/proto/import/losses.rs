//! What an import cannot keep, told once for each kind.

use std::collections::BTreeMap;

/// How many places a warning lists.
const MOST_LISTED: usize = 5;

/// Something that protobuf can say, and a schema cannot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    Default,
    Required,
    Alias,
    Extensible,
    Duration,
    Reserved,
    Unreached,
}

impl Loss {
    fn text(self) -> &'static str {
        match self {
            Self::Default => {
                "a field with a default is none when absent, and its comment gives the default"
            }
            Self::Required => {
                "a required field became optional, but protobuf's readers refuse a payload in which it is none"
            }
            Self::Alias => "an enum keeps only the first name of each number",
            Self::Extensible => {
                "only the extensions in these files became fields, and a load drops any other"
            }
            Self::Duration => "a save with a negative Duration will not load",
            Self::Reserved => "a reserved ID is guarded only if a released version used it",
            Self::Unreached => "types that no root reaches were left out",
        }
    }
}

/// The places of each kind of loss.
#[derive(Default)]
pub struct Losses(BTreeMap<Loss, Vec<String>>);

impl Losses {
    pub fn add(&mut self, loss: Loss, place: String) {
        self.0.entry(loss).or_default().push(place);
    }

    /// One text for each kind, with its first places on lines of their own.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(loss, places)| {
            let mut lines: Vec<_> = places.iter().take(MOST_LISTED).cloned().collect();
            if let more @ 1.. = places.len() - lines.len() {
                lines.push(format!("and {more} more"));
            }
            format!("{}\n  {}", loss.text(), lines.join("\n  "))
        })
    }
}
