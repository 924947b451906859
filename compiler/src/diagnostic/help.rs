//! The ways out of a diagnostic. A check says what to change as a [`Suggestion`], and the front end
//! that read the source puts it into words and [edits](Edit).

use std::fmt;

use savewright_model::{StepId, Version};

use super::{Edit, Span};

/// One way out of a diagnostic. A help that has edits is a *fix*, which a tool can apply.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Help {
    /// The advice, which is also the title of a fix. It may have several lines.
    pub text: String,
    /// Whether following it throws away something that players saved.
    pub loses_data: bool,
    /// The edits that carry it out. They never overlap.
    pub edits: Vec<Edit>,
    /// What is to change. The driver turns these into `edits`.
    pub(crate) suggestions: Vec<Suggestion>,
}

impl Help {
    /// Makes a help that says what to change.
    pub(crate) fn fix(text: impl Into<String>, suggestion: Suggestion) -> Self {
        Self { suggestions: vec![suggestion], ..Self::from(text) }
    }

    /// Marks the help as one that throws saved data away.
    pub(crate) fn lossy(self) -> Self {
        Self { loses_data: true, ..self }
    }
}

impl<T: Into<String>> From<T> for Help {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// A change to a source, in no particular syntax. `shown` is what a help quotes beside the change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Suggestion {
    /// Write this text, such as another rule, in place of the span.
    Replace(Span, String),
    /// Replace the last `old` inside the span.
    ReplaceWord { within: Span, old: String, new: String },
    /// Remove a rule, a block or an attribute.
    Remove(Span),
    /// Remove a field, a variant or a flag.
    RemoveMember(Span),
    /// Replace a member's ID.
    SetId { number: Span, id: i128, shown: String },
    /// Give an ID to a member that has none.
    AddId { member: Span, id: i128 },
    /// Give a member an ID that was never used. The span is its ID, or the member if it has none.
    /// Only the histories know which are free, so this becomes one of the two above later.
    TakeFreeId { at: Span, shown: Option<String> },
    /// Replace the number of a root's version.
    SetVersion { number: Span, root: String, version: Version },
    /// Add rules to a step.
    AddRules(StepSite, Vec<String>),
    /// Give a field a default.
    SetDefault { field: Span, ty: Span, value: String, shown: String },
    /// Remove the default that has this value.
    RemoveDefault(Span),
    /// Make a type optional.
    MakeOptional { ty: Span, shown: String },
    /// Give a member an attribute, such as `skip`.
    AddAttribute { member: Span, attribute: String },
}

/// Where the rules of a step to a root's draft go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepSite {
    /// The number of the root's version.
    pub version: Span,
    pub step: StepId,
    /// The root's name, if the project has several.
    pub root: Option<String>,
    /// The step's block and the last rule in it, as far as they exist.
    pub block: Option<(Span, Option<Span>)>,
}

/// The words of one front end, for messages about the declarations that it read.
#[derive(Debug)]
pub struct Syntax {
    /// What stands before the name of an attribute.
    pub(crate) at: &'static str,
    /// What makes a type optional.
    pub(crate) option: &'static str,
    /// An example of an enum's first variant.
    pub(crate) first_variant: &'static str,
    /// How the help for a missing default starts.
    pub(crate) default_advice: &'static str,
    /// The help for two things with one name.
    pub(crate) rename_advice: &'static str,
    /// A further help for a member that has no ID.
    pub(crate) id_advice: Option<&'static str>,
    /// Gives the code that a help quotes for a suggestion.
    pub(crate) spell: fn(&Suggestion) -> String,
}

impl Syntax {
    /// Makes a fix whose text is `lead` and then the suggestion in this syntax.
    pub(crate) fn fix(&self, lead: &str, suggestion: Suggestion) -> Help {
        Help::fix(format!("{lead} `{}`", (self.spell)(&suggestion)), suggestion)
    }
}

impl fmt::Display for StepSite {
    /// Writes the head of the step's block, as the schema language has it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let root = self.root.as_ref().map_or(String::new(), |root| format!(" {root}"));
        write!(f, "migration{root} {}", self.step)
    }
}
