//! The types that protobuf lacks, which a payload holds as strings.

/// A type that is stored as its text. Its default has the empty text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Textual {
    /// `char`
    Char,
    /// `u128`
    U128,
    /// `i128`
    I128,
    /// `json`: one JSON value of any shape, or by default none.
    Json,
}

impl Textual {
    /// Every such type.
    pub const ALL: [Self; 4] = [Self::Char, Self::U128, Self::I128, Self::Json];

    /// Returns its name in the schema language.
    pub const fn name(self) -> &'static str {
        ["char", "u128", "i128", "json"][self as usize]
    }

    /// Returns the type with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// Returns the text that is stored for a character or a number. `None` if `written` is not one.
    pub fn stored(self, written: &str) -> Option<String> {
        let text = match self {
            Self::Char => written.parse::<char>().ok()?.to_string(),
            Self::U128 => written.parse::<u128>().ok()?.to_string(),
            Self::I128 => written.parse::<i128>().ok()?.to_string(),
            Self::Json => return None,
        };
        Some(if text == self.shown("") { String::new() } else { text })
    }

    /// Undoes [`Self::stored`].
    pub fn shown(self, stored: &str) -> &str {
        match self {
            _ if !stored.is_empty() => stored,
            Self::Char => "\0",
            _ => "0",
        }
    }

    /// Returns the stored text of a value that differs for each number above 0, while there is one.
    pub fn numbered(self, number: u64) -> Option<String> {
        match self {
            Self::Char => {
                char::from_u32(u32::try_from(number).ok()?.checked_add(0xc0)?).map(Into::into)
            }
            _ => Some(number.to_string()),
        }
    }
}
