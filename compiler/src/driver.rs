//! The whole compiler, from the text of a project to what the emitter needs. It does no I/O.

use crate::ast::{Items, Migration};
use crate::checked::Checked;
use crate::diagnostic::{Code, Diagnostic};
use crate::evolution::{Histories, RootStatus, Today};
use crate::front::scanned::Scanned;
use crate::project::Project;
use crate::validate::{self, Validated};
use crate::{evolution, front, reuse};

/// What a run asks for beyond the usual checks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// A draft is an error, since the result is about to ship.
    pub released: bool,
}

/// All that a run found out.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The errors and warnings, in the order of their places.
    pub diagnostics: Vec<Diagnostic>,
    /// Today's sources as they are written.
    pub items: Items,
    /// What the sources mean, as far as they are valid.
    pub validated: Validated,
    /// Each root with its past, as far as that is known.
    pub statuses: Vec<RootStatus>,
    /// The result, if there is no error.
    pub checked: Option<Checked>,
    /// Which of the types are derived.
    pub(crate) scanned: Scanned,
}

/// Runs every check.
pub fn check(project: &Project, options: &Options) -> Outcome {
    let mut diagnostics = Vec::new();
    let (histories, today) = Histories::read_beside(project, &mut diagnostics, |found| {
        let mut items = Items::default();
        for file in &project.schemas {
            items.append(front::parse(&project.sources, project.sources.whole(*file), found));
        }
        read_sources(project, items, found)
    });
    check_roots(project, options, histories, today, diagnostics)
}

/// Does the rest of [`check`], for an editor that keeps the parsed schema files and the histories
/// from one edit to the next. `diagnostics` are what reading those gave.
#[cfg(feature = "derive")]
pub fn check_parsed(
    project: &Project,
    items: Items,
    histories: Histories,
    mut diagnostics: Vec<Diagnostic>,
) -> Outcome {
    let today = read_sources(project, items, &mut diagnostics);
    check_roots(project, &Options::default(), histories, today, diagnostics)
}

/// Holds today's sources against the histories.
fn check_roots(
    project: &Project,
    options: &Options,
    histories: Histories,
    (items, scanned, validated): (Items, Scanned, Validated),
    mut diagnostics: Vec<Diagnostic>,
) -> Outcome {
    // What a syntax error hides would look like a removed root or a missing rule.
    let mut statuses = Vec::new();
    if !items.has_unreadable_text && !items.has_unreadable_versions {
        let today = Today { project, items: &items, scanned: &scanned, validated: &validated };
        statuses = evolution::check(today, histories, &mut diagnostics);
    }
    diagnostics.extend(statuses.iter().flat_map(|status| reuse::uncopied_hooks(project, status)));
    diagnostics.extend(statuses.iter().filter(|_| options.released).filter_map(unreleased));

    evolution::generics::drop_repeats(&scanned, &mut diagnostics);
    for help in diagnostics.iter_mut().flat_map(|each| &mut each.helps) {
        if let Some(language) = &project.step_layout.0 {
            help.text = help.text.replace("a Rust hook", &format!("a {} hook", language.name()));
        }
        let edits =
            help.suggestions.iter().map(|each| front::edit(&project.sources, &scanned, each));
        help.edits = edits.collect::<Option<_>>().unwrap_or_default();
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    let checked = (!diagnostics.iter().any(Diagnostic::is_error)).then(|| Checked {
        types: validated.types.clone(),
        notes: validated.notes.clone(),
        roots: statuses.iter().filter_map(|status| status.root.clone()).collect(),
    });
    Outcome { diagnostics, items, validated, statuses, checked, scanned }
}

/// Adds the derived roots and the types that they reach to the schema files' items, and validates all.
fn read_sources(
    project: &Project,
    mut items: Items,
    found: &mut Vec<Diagnostic>,
) -> (Items, Scanned, Validated) {
    let mut scanned = project.scan(&items);
    #[cfg(feature = "derive")]
    scanned.refuse_in_schema_files(&mut items);
    found.append(&mut scanned.diagnostics);
    items.append(std::mem::take(&mut scanned.items));
    for (block, range) in &scanned.blocks {
        let errors_before = found.len();
        let rules = front::parse_rules(&project.sources, *range, found);
        items.has_unreadable_versions |= found.len() > errors_before;
        items.migrations.push(Migration { rules, ..block.clone() });
    }
    let validated = validate::validate(&items, found);
    (items, scanned, validated)
}

/// Refuses a draft. It may still change freely, so nothing would protect saves that are written with
/// it.
fn unreleased(status: &RootStatus) -> Option<Diagnostic> {
    let draft = &status.root.as_ref().filter(|root| root.is_draft)?.timeline.current().schema;
    let message = format!("version {} of `{}` is a draft", draft.version, draft.root);
    let error = status.error(Code::Unreleased, message).label("not in the history yet");
    let note = "a draft can change without any check, so saves written with it may stop loading";
    Some(error.note(note).help("run `savewright release`, and commit the history"))
}
