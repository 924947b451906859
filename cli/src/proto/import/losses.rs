//! What an import cannot keep, told once for each kind.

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
    /// Writes its warning, with the first places on lines of their own.
    pub fn warning(self, places: &[String]) -> String {
        let text = match self {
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
        };
        let mut lines: Vec<_> = places.iter().take(MOST_LISTED).cloned().collect();
        if let more @ 1.. = places.len() - lines.len() {
            lines.push(format!("and {more} more"));
        }
        format!("{text}\n  {}", lines.join("\n  "))
    }
}
