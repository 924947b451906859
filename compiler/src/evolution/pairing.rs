//! Says which history belongs to which `save`. The contents decide, not the file's name.

use savewright_model::{Schema, Version};

use super::{Histories, RootStatus, Today};
use crate::ast::Items;
use crate::diagnostic::{Code, Diagnostic};
use crate::history::{self, History};
use crate::project::Project;
use crate::validate::{RootDeclaration, Validated};

/// Takes the history of each root out of `histories`, and leaves those that belong to none.
pub(super) fn pair(
    Today { project, items, validated, .. }: Today<'_>,
    histories: &mut Histories,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<RootStatus> {
    let (free, is_any_unreadable) = (&mut histories.sound, histories.is_any_unreadable);
    let mut pairs: Vec<_> = validated.roots.iter().map(|root| (root, None)).collect();
    let mut pair_where = |is_own: &dyn Fn(&RootDeclaration, &History) -> bool| {
        for (root, history) in pairs.iter_mut().filter(|(_, history)| history.is_none()) {
            *history = free.iter().position(|each| is_own(root, each)).map(|at| free.remove(at));
        }
    };
    pair_where(&|root, history| is_renamed(items, &history.last().root, &root.name));
    pair_where(&|root, history| root.name == history.last().root);
    // What is left may be a root that was renamed without a rule, which its plan will say.
    let is_declared = |history: &History| has_bad_version(items, validated, &history.last().root);
    pair_where(&|root, history| {
        let sections = history.last().types.get(&history.last().root);
        !is_declared(history) && validated.types.get(&root.name) == sections
    });
    pair_where(&|root, history| {
        let is_only = validated.roots.len() == 1 && project.histories.len() == 1;
        !is_declared(history) && (root.version > Version::FIRST || is_only) && !is_any_unreadable
    });
    let orphans = free.iter().filter(|each| !is_declared(each));
    diagnostics.extend(orphans.map(|each| gone(project, each)));

    // A root with no history may well own the one that cannot be read.
    pairs.retain(|(_, history)| history.is_some() || !is_any_unreadable);
    let statuses = pairs.into_iter().map(|(root, history)| RootStatus {
        declared: root.clone(),
        history,
        root: None,
        blocks: Vec::new(),
        spent_blocks: Vec::new(),
        stray_blocks: Vec::new(),
        is_one_of_several: validated.roots.len() > 1,
        draft: None,
        plans: Default::default(),
        step_files: Default::default(),
        due_version: None,
    });
    let statuses: Vec<_> = statuses.collect();
    let first_drafts = statuses.iter().filter(|status| status.history.is_none());
    diagnostics.extend(first_drafts.filter_map(|each| identity_taken(project, each, &statuses)));
    statuses
}

/// Says whether there is a `save` of that name, which validation left out of the roots.
fn has_bad_version(items: &Items, validated: &Validated, name: &str) -> bool {
    validated.roots.iter().all(|root| root.name != name)
        && items.declarations.iter().any(|each| each.version.is_some() && each.name.value == name)
}

fn is_renamed(items: &Items, old: &str, new: &str) -> bool {
    let own = items.migrations.iter().filter(|block| {
        block.root.as_ref().is_none_or(|root| root.value == old || root.value == new)
    });
    own.flat_map(|block| &block.rules).any(|rule| rule.renamed_type() == Some((old, new.into())))
}

fn gone(project: &Project, history: &History) -> Diagnostic {
    let Schema { root: name, version, .. } = history.last();
    let file = project.sources[history.file].name();
    let rename =
        format!("migration NewName {version} -> {} {{ rename {name} -> NewName }}", version.next());
    Diagnostic::error(Code::TypeChanged, history.last_head(), format!("the root `{name}` is gone"))
        .label("last released here")
        .note(format!("no `{name}` file that players have would load"))
        .help(format!("if it has another name: `{rename}`"))
        .help(format!("if the game no longer reads these files, delete {file}"))
        .in_type(name)
        .in_version(*version)
}

/// Refuses a new root whose name would share a history file with another. A root's first name marks
/// its files, whatever it is called later.
fn identity_taken(
    project: &Project,
    status: &RootStatus,
    all: &[RootStatus],
) -> Option<Diagnostic> {
    let name = &status.declared.name;
    let rival = all.iter().find(|other| {
        let comes_first = other.history.is_some() || other.declared.name < *name;
        let mut files = other.history.iter().map(|history| project.sources[history.file].path());
        files.any(|file| file.as_os_str().eq_ignore_ascii_case(history::path(name)))
            || comes_first && history::file_stem(other.identity()) == history::file_stem(name)
    })?;
    let (stem, other) = (history::file_stem(name), &rival.declared.name);
    let message = format!("the roots `{name}` and `{other}` would share {stem}.history");
    let error = Diagnostic::error(Code::NameDuplicate, status.declared.version_span, message)
        .note("a root's history and saves keep the name that it had in version 1")
        .help(format!("give `{name}` another name"));
    Some(error.in_type(name))
}
