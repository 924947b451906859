//! The protocol's URIs and positions, as paths and offsets.

use std::ops::Range;
use std::path::{Path, PathBuf};

use lsp_server::ErrorCode;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use savewright_compiler::diagnostic::{Position, Source};
use savewright_compiler::front::normalized;
use serde_json::{Value, json};

/// What a request gets.
pub type Answer<T = Value> = Result<T, Refusal>;

/// Why a request has no result. An editor shows the text.
pub struct Refusal(pub ErrorCode, pub String);

impl Refusal {
    /// Refuses a request that lacks this parameter, or has it in another form.
    pub fn needs(parameter: &str) -> Self {
        Self(ErrorCode::InvalidParams, format!("this needs a valid `{parameter}`"))
    }
}

impl From<String> for Refusal {
    fn from(why: String) -> Self {
        Self(ErrorCode::RequestFailed, why)
    }
}

/// Returns the path of a `file:` URI.
pub fn path(uri: &str) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
    let local = ["///", "//localhost/"].into_iter().find(|host| rest.starts_with(host));
    let rest = &rest[local.map_or(0, |host| host.len() - 1)..];
    let has_drive = cfg!(windows) && rest.as_bytes().get(2) == Some(&b':');
    Some(normalized(rest.get(has_drive.into()..)?.as_ref())).filter(|path| path.is_absolute())
}

/// Returns the URI of an absolute path.
pub fn uri(path: &Path) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let slashes = match path.as_bytes() {
        [b'/', b'/', ..] => "",
        [b'/', ..] => "//",
        _ => "///",
    };
    format!("file:{slashes}{}", utf8_percent_encode(&path, ESCAPED))
}

/// Returns the path of a `textDocument`, or `None` if it is no file.
pub fn document_path(document: &Value) -> Answer<Option<PathBuf>> {
    document["uri"].as_str().map(path).ok_or_else(|| Refusal::needs("textDocument.uri"))
}

/// Lists the paths in a list of workspace folders.
pub fn folders(list: &Value) -> impl Iterator<Item = PathBuf> {
    list.as_array().into_iter().flatten().filter_map(|folder| path(folder["uri"].as_str()?))
}

/// Finds a position in a source. One past the end of its line, or of the text, means that end.
pub fn offset(source: &Source, position: &Value) -> Answer<usize> {
    let number = |key| usize::try_from(position[key].as_u64()?).ok();
    let (line, units) =
        number("line").zip(number("character")).ok_or_else(|| Refusal::needs("position"))?;
    let text = source.text();
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let mut left = units;
    let before = text[start..].chars().take_while(|&own| {
        let rest = left.checked_sub(own.len_utf16()).filter(|_| own != '\n');
        rest.map(|rest| left = rest).is_some()
    });
    Ok(start + before.map(char::len_utf8).sum::<usize>())
}

/// Spells a range of a source, with columns in UTF-16.
pub fn range(source: &Source, range: Range<usize>) -> Value {
    let position = |offset| {
        let Position { line, column } = source.position(offset);
        let before = source.text().get(..offset).unwrap_or_default().chars().rev().take(column - 1);
        json!({ "line": line - 1, "character": before.map(char::len_utf16).sum::<usize>() })
    };
    json!({ "start": position(range.start), "end": position(range.end) })
}
