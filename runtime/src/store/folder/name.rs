//! Turns any text into a file name that every platform takes, and back.

use std::fmt::Write;

use twox_hash::XxHash64;

use crate::file::format::LayerId;

/// Leaves room for a suffix within the 143 bytes that some encrypted home folders allow.
const MAX_PREFIX_LEN: usize = 100;
const HASH_LEN: usize = 32;

/// What the names of one slot's files start with. It holds no dot, and no two differ only by case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Prefix(String);

impl Prefix {
    pub(crate) fn of(name: &str) -> Self {
        // So a slot whose name file was lost can still be reached, under its prefix.
        if is_hashed(name) {
            return Self(name.into());
        }
        let mut prefix = escape(name);
        if prefix.len() > MAX_PREFIX_LEN {
            prefix.truncate(MAX_PREFIX_LEN - HASH_LEN - 1);
            let [high, low] = [0, 1].map(|seed| XxHash64::oneshot(seed, name.as_bytes()));
            prefix = format!("{}~{high:016x}{low:016x}", prefix.to_ascii_lowercase());
        }
        Self(prefix)
    }

    /// Returns the prefix that a file's name starts with, and the slot's name as far as the prefix
    /// tells it.
    pub(crate) fn of_file(file: &str) -> Option<(Self, String)> {
        let prefix = file.split_once('.')?.0;
        let name = if is_hashed(prefix) { prefix.into() } else { unescape(prefix)? };
        Some((Self::of(&name), name)).filter(|(own, _)| own.0 == prefix)
    }

    /// Returns the name that the store gives a file which a remote lists, perhaps in another case.
    pub(crate) fn unfolded(listed: &str) -> String {
        let lower = listed.to_ascii_lowercase();
        if lower.split_once('.').is_some_and(|(prefix, _)| is_hashed(prefix)) {
            return lower;
        }
        let marks = [false].into_iter().chain(lower.chars().map(|c| c == '+'));
        let restore =
            |(c, is_marked): (char, _)| if is_marked { c.to_ascii_uppercase() } else { c };
        let is_folded = listed == lower || listed == listed.to_ascii_uppercase();
        if is_folded { lower.chars().zip(marks).map(restore).collect() } else { listed.into() }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn current_file(&self) -> String {
        self.file("sav")
    }

    pub(crate) fn layer_file(&self, id: LayerId) -> String {
        id.file_beside(&self.0)
    }

    /// Names the copy of this device's last save, where a platform syncs the folder.
    pub(crate) fn own_file(&self) -> String {
        self.file("own")
    }

    /// Names the file with the revision that the slot and the remote last shared, and its tag.
    pub(crate) fn sync_record_file(&self) -> String {
        self.file("synced")
    }

    /// Names the file that records the slot's deletion.
    pub(crate) fn tombstone_file(&self) -> String {
        self.file("deleted")
    }

    /// Names the file that holds a name too long for its prefix.
    pub(crate) fn name_file(&self) -> Option<String> {
        is_hashed(&self.0).then(|| self.file("name"))
    }

    pub(crate) fn file(&self, suffix: &str) -> String {
        format!("{}.{suffix}", self.0)
    }

    pub(crate) fn owns(&self, file: &str) -> bool {
        file.strip_prefix(&self.0).is_some_and(|rest| rest.starts_with('.'))
    }
}

fn is_plain(byte: u8) -> bool {
    byte.is_ascii_lowercase() || byte.is_ascii_digit() || b" _-()".contains(&byte)
}

fn escape(name: &str) -> String {
    if name.is_empty() {
        return "%".into();
    }
    let mut prefix = String::new();
    for (index, byte) in name.bytes().enumerate() {
        let is_edge = index == 0 || index == name.len() - 1;
        let is_unsafe = byte == b' ' && is_edge || index == 0 && is_device(name);
        if byte.is_ascii_uppercase() {
            prefix.extend(['+', byte.into()]);
        } else if is_plain(byte) && !is_unsafe {
            prefix.push(byte.into());
        } else {
            let _ = write!(prefix, "%{byte:02x}");
        }
    }
    prefix
}

fn unescape(prefix: &str) -> Option<String> {
    if prefix == "%" {
        return Some(String::new());
    }
    let mut bytes = prefix.bytes();
    let mut name = Vec::new();
    while let Some(byte) = bytes.next() {
        let mut digit = || char::from(bytes.next()?).to_digit(16);
        match byte {
            b'%' => name.push((digit()? << 4 | digit()?) as u8),
            b'+' => {}
            _ => name.push(byte),
        }
    }
    String::from_utf8(name).ok()
}

/// Says whether Windows reserves this name, with any extension. A capital letter already gets a mark.
pub(crate) fn is_device(name: &str) -> bool {
    let numbered = name.strip_suffix(|c: char| c.is_ascii_digit());
    ["con", "prn", "aux", "nul"].contains(&name) || matches!(numbered, Some("com" | "lpt"))
}

fn is_hashed(prefix: &str) -> bool {
    prefix.len() == MAX_PREFIX_LEN
        && prefix.split_once('~').is_some_and(|(start, hash)| {
            start.bytes().all(|byte| is_plain(byte) || b"+%".contains(&byte))
                && hash.len() == HASH_LEN
                && hash.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
        })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn file_names_never_change() {
        for (name, file) in [
            ("quick", "quick.sav"),
            ("Chapter 1", "+Chapter 1.sav"),
            ("con", "%63on.sav"),
            ("CON", "+C+O+N.sav"),
            ("lpt1", "%6cpt1.sav"),
            ("../x", "%2e%2e%2fx.sav"),
            ("a:b ", "a%3ab%20.sav"),
            ("é", "%c3%a9.sav"),
            ("", "%.sav"),
        ] {
            assert_eq!(Prefix::of(name).current_file(), file);
            assert_eq!(Prefix::of_file(file).unwrap().1, name);
        }
    }

    #[test]
    fn names_that_the_store_would_not_write_are_not_slots() {
        for file in ["Quick.sav", "+a.sav", "%61.sav", "%f.sav", "con.sav", ".sav", "a"] {
            assert_eq!(Prefix::of_file(file), None, "{file}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn different_names_differ_on_a_disk_that_ignores_case(
            prefix in "(?s).{0,40}",
            ends in ["[aA+%. é]{0,3}", "[aA+%. é]{0,3}"],
        ) {
            let names = ends.map(|end| format!("{prefix}{end}"));
            let [a, b] = names.each_ref().map(|name| Prefix::of(name).current_file());
            prop_assert_eq!(a.eq_ignore_ascii_case(&b), names[0] == names[1]);
            prop_assert!(a.len() <= MAX_PREFIX_LEN + 4 && a.matches('.').count() == 1);
            prop_assert!(a.bytes().all(|c| (32..127).contains(&c) && !br#"<>:"/\|?*"#.contains(&c)));
            let (prefix, name) = Prefix::of_file(&a).unwrap();
            prop_assert!(name == names[0] || prefix.name_file().is_some());
        }
    }
}
