//! Reads `entities[id=7].loot["gold"]=500`.

/// One step of a path.
#[derive(Clone, Copy)]
pub(super) struct Segment<'a> {
    /// A name with no dot, or what stands between brackets.
    pub(super) text: &'a str,
    /// The path that leads to it.
    pub(super) before: &'a str,
}

/// Splits an assignment into its path and its value.
pub(super) fn parse(assignment: &str) -> Result<(Vec<Segment<'_>>, &str), &'static str> {
    let (mut segments, mut rest) = (Vec::new(), assignment);
    loop {
        let before = &assignment[..assignment.len() - rest.len()];
        let (text, after) = match rest.strip_prefix('[') {
            Some(inside) => {
                let end = closing_bracket(inside).ok_or("a `[` or a quote is not closed")?;
                (&inside[..end], inside[end + 1..].trim_start())
            }
            None => {
                let name = rest.strip_prefix('.').unwrap_or(rest);
                name.split_at(name.find(['.', '[', '=']).ok_or("write it as PATH=VALUE")?)
            }
        };
        if text.trim().is_empty() {
            return Err("a part of its path is empty");
        }
        segments.push(Segment { text: text.trim(), before });
        match after.strip_prefix('=') {
            Some(value) => return Ok((segments, value)),
            None => rest = after,
        }
    }
}

fn closing_bracket(text: &str) -> Option<usize> {
    let mut depth = 1;
    let closes = |(_, c, is_quoted): &(usize, char, bool)| {
        if !is_quoted {
            depth += i32::from(*c == '[') - i32::from(*c == ']');
        }
        depth == 0
    };
    characters(text).find(closes).map(|(index, ..)| index)
}

/// Says whether two pieces of JSON differ only in blanks.
pub(super) fn is_same_json(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|json| {
        let kept = characters(json).filter(|(_, c, is_quoted)| *is_quoted || !c.is_whitespace());
        kept.map(|(_, c, _)| c)
    });
    a.eq(b)
}

/// Gives each character with its offset, and says whether it is inside a string.
fn characters(text: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    text.char_indices().map(move |(index, c)| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = is_quoted && c == '\\' && !is_escaped;
        (index, c, is_quoted)
    })
}
