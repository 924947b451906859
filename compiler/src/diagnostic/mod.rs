//! Errors and warnings as plain data, with their fixes and the sources that they point into.

use savewright_model::Version;

mod code;
mod edit;
mod help;
mod render;
mod source;

pub use code::Code;
pub use edit::Edit;
pub use help::{Help, StepSite, Suggestion, Syntax};
pub use render::{printable, render};
pub use savewright_model::nearest;
pub(crate) use source::show_path;
pub use source::{FileId, Position, Source, Sources, Span};

/// The result of a check that stops at its first error.
pub type Verdict<T = ()> = Result<T, Box<Diagnostic>>;

/// Whether a diagnostic stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    /// Returns `error` or `warning`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// An error or a warning about a source.
#[must_use]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The check that found it.
    pub code: Code,
    pub severity: Severity,
    /// One line that says what is wrong.
    pub message: String,
    pub span: Span,
    /// The words beside that place; may be empty.
    pub label: String,
    /// Other places that explain it, such as the earlier declaration, each with its words.
    pub related: Vec<(Span, String)>,
    /// Why it matters: what would happen to a player's save.
    pub notes: Vec<String>,
    /// The ways out, some of which are [fixes](Self::fixes).
    pub helps: Vec<Help>,
    /// The type that it is about.
    pub type_name: Option<String>,
    /// The ID of the member that it is about.
    pub id: Option<i64>,
    /// The version that it is about.
    pub version: Option<Version>,
}

impl Diagnostic {
    /// Makes a diagnostic that stops the build.
    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: Severity::Error,
            message: message.into(),
            span,
            label: String::new(),
            related: Vec::new(),
            notes: Vec::new(),
            helps: Vec::new(),
            type_name: None,
            id: None,
            version: None,
        }
    }

    /// Makes a diagnostic that lets the build go on.
    pub fn warning(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self::error(code, span, message).into_warning()
    }

    /// Makes it let the build go on.
    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// Sets the words beside the place.
    pub fn label(mut self, text: impl Into<String>) -> Self {
        self.label = text.into();
        self
    }

    /// Adds another place, in any file.
    pub fn related(mut self, span: Span, text: impl Into<String>) -> Self {
        self.related.push((span, text.into()));
        self
    }

    /// Adds a reason.
    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    /// Adds a way out.
    pub fn help(self, help: impl Into<Help>) -> Self {
        self.helps([help])
    }

    /// Adds any number of ways out.
    pub fn helps(mut self, helps: impl IntoIterator<Item: Into<Help>>) -> Self {
        self.helps.extend(helps.into_iter().map(Into::into));
        self
    }

    /// Adds a way out, unless there is one already.
    pub(crate) fn or_help(self, help: impl Into<Help>) -> Self {
        if self.helps.is_empty() { self.help(help) } else { self }
    }

    /// Offers the name in `known` that is nearest to the word `written` at its place, if one is near.
    pub(crate) fn did_you_mean<'a>(
        self,
        written: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let Some(name) = nearest(written, known) else { return self };
        let (within, old, new) = (self.span, written.into(), name.into());
        let replace = Suggestion::ReplaceWord { within, old, new };
        self.help(Help::fix(format!("did you mean `{name}`?"), replace))
    }

    /// Lists the helps that have edits, which a tool can apply.
    pub fn fixes(&self) -> impl Iterator<Item = &Help> {
        self.helps.iter().filter(|help| !help.edits.is_empty())
    }

    /// Gives the message with its notes and helps, for a tool that shows the place by itself.
    pub fn full_text(&self) -> String {
        let notes = self.notes.iter().map(|note| format!("\nnote: {note}"));
        let helps = self.helps.iter().map(|help| format!("\nhelp: {}", help.text));
        self.message.clone() + &notes.chain(helps).collect::<String>()
    }

    /// Names the type that it is about.
    pub fn in_type(mut self, name: impl Into<String>) -> Self {
        self.type_name = Some(name.into());
        self
    }

    /// Names the version that it is about.
    pub fn in_version(mut self, version: Version) -> Self {
        self.version = Some(version);
        self
    }

    /// Says whether it stops the build.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
