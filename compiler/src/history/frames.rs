//! Cuts a history into its versions, each from a `version` line to a `fingerprint` line.

use savewright_model::{Fingerprint, Version};

use crate::diagnostic::{Code, Diagnostic, FileId, Sources, Span, Verdict};

const MERGE_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
const RESTORE: &str =
    "restore the file from version control; only `savewright release` writes to it";
const RESOLVE: &str = "if two branches each released a version, run `savewright resolve --keep \
                       BRANCH` with the one that players have";

/// The text of one version.
pub(super) struct Frame {
    pub(super) version: Version,
    /// The `version` line.
    pub(super) head: Span,
    /// What lies between the previous frame and the head. Only comments belong there.
    pub(super) lead: Span,
    pub(super) body: Span,
    pub(super) fingerprint: Fingerprint,
    /// The `fingerprint` line.
    pub(super) foot: Span,
}

/// Makes a `history-edited` error that a checkout of the file mends.
pub(super) fn edited(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    let error = Diagnostic::error(Code::HistoryEdited, span, message)
        .note("players' saves are read by what the history says, so it must stay as released");
    error.help(RESTORE).into()
}

/// Returns the frames, numbered from 1, and what follows the last one.
pub(super) fn split(sources: &Sources, file: FileId) -> Verdict<(Vec<Frame>, Span)> {
    let is_merge_marker = |line: &str| MERGE_MARKERS.iter().any(|marker| line.starts_with(marker));
    if let Some((_, span)) = lines(sources, file).find(|(line, _)| is_merge_marker(line)) {
        let error = Diagnostic::error(Code::HistoryEdited, span, "the history has merge markers")
            .note(
                "each side's fingerprints cover its own past, so the two cannot be joined by hand",
            );
        return Err(error.help(RESOLVE).into());
    }
    let mut frames: Vec<Frame> = Vec::new();
    let mut open = None;
    let rest =
        |frames: &[Frame], end| Span::new(file, frames.last().map_or(0, |last| last.foot.end)..end);
    for (line, span) in lines(sources, file) {
        let version = frames.last().map_or(Version::FIRST, |last| last.version.next());
        if let Some(number) = argument(line, "version").and_then(|word| word.parse().ok()) {
            require_closed(open)?;
            check_number(&frames, version, number, span)?;
            open = Some((version, span));
        } else if let Some(fingerprint) = argument(line, "fingerprint").and_then(fingerprint) {
            let Some((_, head)) = open.take() else {
                return Err(edited(span, "a fingerprint has no version"));
            };
            let (lead, body) = (rest(&frames, head.start), Span::new(file, head.end..span.start));
            frames.push(Frame { version, head, lead, body, fingerprint, foot: span });
        }
    }
    require_closed(open)?;
    let tail = rest(&frames, sources.whole(file).end);
    Ok((frames, tail))
}

fn check_number(frames: &[Frame], expected: Version, number: Version, span: Span) -> Verdict {
    if let Some(first) = frames.iter().find(|frame| frame.version == number) {
        let message = format!("version {number} was released twice");
        let error = Diagnostic::error(Code::HistoryEdited, span, message)
            .related(first.head, "first released here")
            .note("a save names its version by number, so one number can have only one meaning");
        return Err(error.help(RESOLVE).in_version(number).into());
    }
    if number != expected {
        let message = format!("the history lacks version {expected}");
        return Err(edited(span, message).in_version(expected).into());
    }
    Ok(())
}

/// Refuses a version that has its `version` line, and no `fingerprint` line yet.
fn require_closed(open: Option<(Version, Span)>) -> Verdict {
    let Some((version, head)) = open else { return Ok(()) };
    let error = edited(head, format!("version {version} is cut short"));
    Err(error.label("no `fingerprint` line ends it").in_version(version).into())
}

fn lines(sources: &Sources, file: FileId) -> impl Iterator<Item = (&str, Span)> {
    sources[file].text().split('\n').scan(0, move |start, line| {
        let span = Span::new(file, *start..*start + line.len());
        *start = span.end + 1;
        Some((line, span))
    })
}

/// Returns the second word of a line that holds only `keyword`, that word and perhaps a comment.
fn argument<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let rest = line.trim_start().strip_prefix(keyword)?.strip_prefix([' ', '\t'])?;
    let rest = rest.split_once("//").map_or(rest, |(word, _)| word).trim();
    let before_block = rest.strip_suffix("*/").and_then(|rest| rest.split_once("/*"));
    Some(before_block.map_or(rest, |(word, _)| word.trim_end()))
}

fn fingerprint(word: &str) -> Option<Fingerprint> {
    word.parse().ok().filter(|_| word.len() == 16)
}
