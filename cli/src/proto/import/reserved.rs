//! Takes reserved names out of a .proto text. They mean nothing to a schema, and the parser refuses
//! some that protoc takes, such as `"_old"`.

use savewright_compiler::front::first_token;

const QUOTES: &[u8] = b"\"'";

/// Returns the text with one harmless name in each statement like `reserved "a", "b"`. The
/// statement stays to hold its comments, and so does every line.
pub fn without_names(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(token) = first_token(rest, QUOTES) {
        let names = if token == "reserved" { names_len(&rest[token.len()..]) } else { 0 };
        let (taken, after) = rest.split_at(token.len() + names);
        if names == 0 {
            out.push_str(taken);
        } else {
            out.push_str("reserved \"no__such__name\"");
            out.extend(taken.matches('\n'));
        }
        rest = after;
    }
    out
}

/// Returns the length of the strings that stand before the next `;`, or 0 if anything else does.
fn names_len(text: &str) -> usize {
    let (mut len, mut has_name) = (0, false);
    while let Some(token) = first_token(&text[len..], QUOTES) {
        let is_gap = token.trim().is_empty() || token.starts_with("//") || token.starts_with("/*");
        match token {
            ";" if has_name => return len,
            _ if token.starts_with(['"', '\'']) => has_name = true,
            _ if is_gap || token == "," => {}
            _ => break,
        }
        len += token.len();
    }
    0
}
