//! Cuts a history into its versions, each from a `version` line to a `fingerprint` line.

use savewright_model::{Fingerprint, Version};

use crate::diagnostic::{Code, Diagnostic, FileId, Sources, Span, Verdict};

const MERGE_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
/// The start of the line that `savewright retire` writes.
pub(super) const RETIRED: &str = "retired before";
const RESTORE: &str =
    "restore the file from version control; only `savewright release` writes to it";
const RESOLVE: &str = "if two branches each released a version, run `savewright resolve`";

/// The text of one version.
pub(super) struct Frame {
    pub(super) version: Version,
    /// The `version` line.
    pub(super) head: Span,
    /// The version that it follows, which is the one above it unless the head names another.
    pub(super) parent: Option<Version>,
    pub(super) body: Span,
    pub(super) fingerprint: Fingerprint,
    /// The `fingerprint` line.
    pub(super) foot: Span,
}

/// The parts of a history.
#[derive(Default)]
pub(super) struct Frames {
    pub(super) versions: Vec<Frame>,
    /// What lies between the other parts. Only comments belong there.
    pub(super) gaps: Vec<Span>,
    /// The highest number in a `retired before` line, and that line.
    pub(super) retired: Option<(Version, Span)>,
}

/// Makes a `history-edited` error that a checkout of the file mends.
pub(super) fn edited(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    let error = Diagnostic::error(Code::HistoryEdited, span, message)
        .note("players' saves are read by what the history says, so it must stay as released");
    error.help(RESTORE).into()
}

/// Finds the parts of a history, and checks that each version follows an earlier one.
pub(super) fn split(sources: &Sources, file: FileId) -> Verdict<Frames> {
    let is_merge_marker = |line: &str| MERGE_MARKERS.iter().any(|marker| line.starts_with(marker));
    if let Some((_, span)) = lines(sources, file).find(|(line, _)| is_merge_marker(line)) {
        let error = Diagnostic::error(Code::HistoryEdited, span, "the history has merge markers")
            .note(
                "each side's fingerprints cover its own past, so the two cannot be joined by hand",
            );
        return Err(error.help(RESOLVE).into());
    }
    let (mut frames, mut open, mut done) = (Frames::default(), None, 0);
    for (line, span) in lines(sources, file) {
        if let Some((version, parent)) = argument(line, "version").and_then(head) {
            require_closed(open)?;
            let parent = parent.or(frames.versions.last().map(|last| last.version));
            check_number(&frames.versions, version, parent, span)?;
            frames.gaps.push(Span::new(file, done..span.start));
            open = Some((version, parent, span));
        } else if let Some(fingerprint) = argument(line, "fingerprint").and_then(fingerprint) {
            let Some((version, parent, head)) = open.take() else {
                return Err(edited(span, "a fingerprint has no version"));
            };
            let body = Span::new(file, head.end..span.start);
            frames.versions.push(Frame { version, head, parent, body, fingerprint, foot: span });
            done = span.end;
        } else if let Some(first) = argument(line, RETIRED).and_then(|word| word.parse().ok())
            && open.is_none()
        {
            frames.gaps.push(Span::new(file, done..span.start));
            (frames.retired, done) = (frames.retired.max(Some((first, span))), span.end);
        }
    }
    require_closed(open)?;
    frames.gaps.push(Span::new(file, done..sources.whole(file).end));
    Ok(frames)
}

/// Reads `4` or `4.1 after 4`.
fn head(words: &str) -> Option<(Version, Option<Version>)> {
    match words.split_whitespace().collect::<Vec<_>>()[..] {
        [version] => Some((version.parse().ok()?, None)),
        [version, "after", parent] => Some((version.parse().ok()?, Some(parent.parse().ok()?))),
        _ => None,
    }
}

fn check_number(frames: &[Frame], number: Version, parent: Option<Version>, span: Span) -> Verdict {
    let find = |version| frames.iter().find(|frame| frame.version == version);
    let clash = |message| {
        Diagnostic::error(Code::HistoryEdited, span, message).help(RESOLVE).in_version(number)
    };
    if let Some(first) = find(number) {
        let error = clash(format!("version {number} was released twice"));
        return Err(error.related(first.head, "first released here").into());
    }
    let lacking = match parent {
        None if number == Version::FIRST => return Ok(()),
        None => Version::FIRST,
        Some(parent) if find(parent).is_none() => parent,
        Some(parent) if number.follows(parent) => return Ok(()),
        Some(parent) if number < parent => {
            return Err(clash(format!("version {number} cannot follow version {parent}")).into());
        }
        Some(parent) if number.major == parent.major => parent.next_hotfix(),
        Some(parent) => parent.next(),
    };
    Err(edited(span, format!("the history lacks version {lacking}")).in_version(lacking).into())
}

/// Refuses a version that has its `version` line, and no `fingerprint` line yet.
fn require_closed(open: Option<(Version, Option<Version>, Span)>) -> Verdict {
    let Some((version, _, head)) = open else { return Ok(()) };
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

/// Returns what follows `keyword` at the start of a line, without a comment.
fn argument<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let rest = line.trim_start().strip_prefix(keyword)?.strip_prefix([' ', '\t'])?;
    let rest = rest.split_once("//").map_or(rest, |(word, _)| word).trim();
    let before_block = rest.strip_suffix("*/").and_then(|rest| rest.split_once("/*"));
    Some(before_block.map_or(rest, |(word, _)| word.trim_end()))
}

fn fingerprint(word: &str) -> Option<Fingerprint> {
    word.parse().ok().filter(|_| word.len() == 16)
}
