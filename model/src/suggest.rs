//! "Did you mean", for schemas and for JSON saves.

/// Longer words are no slips of the finger, and comparing them takes quadratic time.
const LONGEST_WORD: usize = 200;

/// Returns the known name that `written` is most likely a slip for.
pub fn nearest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if written.len() > LONGEST_WORD {
        return None;
    }
    let allowed = (written.chars().count() / 3).max(1);
    known
        .into_iter()
        .filter(|name| *name != written && name.len().abs_diff(written.len()) <= allowed)
        .map(|name| (slips(written, name), name))
        .filter(|(slips, _)| *slips <= allowed && *slips < written.len())
        .min()
        .map(|(_, name)| name)
}

/// Counts the letters that were added, left out, changed or swapped, whatever their case.
pub fn slips(written: &str, name: &str) -> usize {
    let short = |word: &str| word.chars().take(LONGEST_WORD).collect::<String>().to_lowercase();
    strsim::osa_distance(&short(written), &short(name))
}
