//! Reads all of a project's histories.

use std::sync::Arc;
use std::{panic, thread};

use savewright_model::Version;

use crate::diagnostic::{Code, Diagnostic};
use crate::history::{self, History};
use crate::project::Project;

/// Less text than this is read in about the time that starting a thread takes.
const WORTH_A_THREAD: usize = 16 << 10;

/// As deep as a main thread's, so that the limits on nesting suffice here too.
const STACK: usize = 8 << 20;

/// What a project's history files hold.
#[derive(Clone, Default)]
pub struct Histories {
    /// The histories that are as `release` wrote them.
    pub sound: Vec<Arc<History>>,
    pub(super) is_any_unreadable: bool,
}

impl Histories {
    /// Reads the histories while `other` runs, whose diagnostics come first. Today's sources take
    /// about as long to read, and neither needs the other.
    pub fn read_beside<T>(
        project: &Project,
        diagnostics: &mut Vec<Diagnostic>,
        other: impl FnOnce(&mut Vec<Diagnostic>) -> T,
    ) -> (Self, T) {
        let len: usize =
            project.histories.iter().map(|file| project.sources[*file].text().len()).sum();
        thread::scope(|scope| {
            let spawn =
                || thread::Builder::new().stack_size(STACK).spawn_scoped(scope, || read(project));
            let worker = (len >= WORTH_A_THREAD).then(spawn).and_then(Result::ok);
            let result = other(diagnostics);
            let (sound, errors) = match worker {
                Some(worker) => worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic)),
                None => read(project),
            };
            let histories = Self { sound, is_any_unreadable: !errors.is_empty() };
            diagnostics.extend(errors);
            (histories, result)
        })
    }
}

fn read(project: &Project) -> (Vec<Arc<History>>, Vec<Diagnostic>) {
    let (mut sound, mut errors) = (Vec::<Arc<History>>::new(), Vec::new());
    for history in history::read_all(project) {
        match history {
            Ok(new) => match sound.iter().find(|first| first.identity() == new.identity()) {
                Some(first) => errors.push(copied(first, &new)),
                None => sound.push(new.into()),
            },
            Err(error) => errors.push(*error),
        }
    }
    (sound, errors)
}

fn copied(first: &History, second: &History) -> Diagnostic {
    let message = format!("`{}` has two histories", first.identity());
    Diagnostic::error(Code::HistoryEdited, second.head(Version::FIRST), message)
        .related(first.head(Version::FIRST), "the other one")
        .help("keep the one that `savewright release` wrote, and move the copy out of schemas/")
        .in_type(first.identity())
}
