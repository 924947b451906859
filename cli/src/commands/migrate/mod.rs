//! `savewright migrate`
//!
//! Each save is read, checked and written here. Steps with no hooks run in the interpreter. A save
//! with a hook ahead of it goes through a small [`program`], which is built when the first one does.

mod inputs;
mod outputs;
mod program;
mod report;
mod worker;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, ptr, thread};

use indicatif::ProgressBar;
use savewright::__tools::{Migrator, SaveFile};
use savewright::{ErrorKind, Format};
use savewright_compiler::checked::Root;

use self::inputs::Input;
use self::outputs::write_new;
use self::report::Outcome;
use self::worker::Worker;
use crate::error::{Error, Result};
use crate::output;
use crate::saves::Saves;

/// As much as a main thread has, since a save may nest deeply.
const STACK: usize = 16 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// Saves, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The folder for the migrated saves
    #[arg(long, value_name = "DIR", required_unless_present = "check")]
    out: Option<PathBuf>,
    /// Migrate each save, but write none
    #[arg(long)]
    check: bool,
    /// List every file, not only the first few for each cause
    #[arg(long)]
    all: bool,
}

pub fn run(args: &Args, saves: &Saves<'_>) -> Result {
    let out = args.out.as_deref().filter(|_| !args.check);
    let games = Game::all(saves)?;
    let inputs = inputs::list(&args.paths, out)?;
    if let Some(out) = out {
        fs::create_dir_all(out).map_err(Error::at(out))?;
        for schema in games
            .iter()
            .filter(|game| game.root.is_draft)
            .map(|game| &game.root.timeline.current().schema)
        {
            let (version, root) = (schema.version, &schema.root);
            output::status(format_args!(
                "warning: version {version} of `{root}` is a draft, whose saves may stop loading; release it before players get these"
            ));
        }
    }
    // It draws on stderr, and only on a terminal.
    let progress = ProgressBar::new(inputs.len() as u64);
    let outcomes = Batch { saves, games, out, progress }.run(&inputs)?;
    let flushed = out.map_or(Ok(()), outputs::flush);
    output::data(report::groups(&outcomes, args.all))?;
    flushed?;

    let count = |is: fn(&Outcome) -> bool| outcomes.iter().filter(|each| is(&each.1)).count();
    let migrated = count(|each| matches!(each, Outcome::Done { was_current: false, .. }));
    let current = count(|each| matches!(each, Outcome::Done { was_current: true, .. }));
    let failed = count(|each| matches!(each, Outcome::Failed(_)));
    if migrated + current + failed == 0 {
        return Err(Error::Failed("there is no save in what was named".into()));
    }
    let place =
        out.map_or("nothing was written".into(), |out| format!("written to {}", out.display()));
    output::status(format_args!(
        "{migrated} migrated, {current} current already, {failed} failed; {place}"
    ));
    if failed == 0 { Ok(()) } else { Err(Error::Findings) }
}

/// One root, with what migrates its saves.
struct Game {
    dir: PathBuf,
    root: &'static Root,
    migrator: Migrator,
    program: OnceLock<Result<PathBuf>>,
}

impl Game {
    fn all(saves: &Saves<'_>) -> Result<Vec<Self>> {
        let projects = saves.projects()?.iter().zip(saves.context.project_dirs()?);
        let roots = projects
            .flat_map(|(project, dir)| project.roots.iter().map(move |root| (root, dir.clone())));
        let game = |(root, dir): (&'static Root, _)| Self {
            dir,
            root,
            migrator: Migrator::new(&root.timeline),
            program: OnceLock::new(),
        };
        Ok(roots.map(game).collect())
    }
}

/// What the threads share.
struct Batch<'a> {
    saves: &'a Saves<'a>,
    games: Vec<Game>,
    out: Option<&'a Path>,
    progress: ProgressBar,
}

impl Batch<'_> {
    /// Migrates the files on every core, and returns their outcomes in order.
    fn run<'i>(&self, inputs: &'i [Input]) -> Result<Vec<(&'i Path, Outcome)>> {
        let (next, outcomes) =
            (AtomicUsize::new(0), Vec::from_iter(inputs.iter().map(|_| OnceLock::new())));
        let work = || {
            let mut workers = Vec::from_iter(self.games.iter().map(|_| None));
            let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for index in indexes.take_while(|index| *index < inputs.len()) {
                let outcome = self.migrate(&inputs[index], &mut workers);
                outcomes[index].get_or_init(|| {
                    outcome.unwrap_or_else(|error| Outcome::Failed(error.message().into()))
                });
                self.progress.inc(1);
            }
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        thread::scope(|scope| {
            let start =
                |_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work).map(drop);
            (0..cores).try_for_each(start)
        })?;
        self.progress.finish_and_clear();
        let paths = inputs.iter().map(|input| input.path.as_path());
        Ok(paths.zip(outcomes.into_iter().filter_map(OnceLock::into_inner)).collect())
    }

    /// Migrates one file. `workers` has a place for each game. No error names the file, so that
    /// those of one cause read alike.
    fn migrate(&self, input: &Input, workers: &mut [Option<Worker>]) -> Result<Outcome> {
        let Input { path, place, is_named } = input;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !is_named && SaveFile::is_beside_a_save(&name) {
            return Ok(Outcome::Skipped("a store's kept file, layer or bookkeeping"));
        }
        // Whatever has a save's name must be one, or damage would pass for another kind of file.
        let may_be_other = !is_named && !name.to_lowercase().ends_with(".sav");
        if !fs::metadata(path)?.is_file() {
            return Err(Error::Failed("it is not a regular file".into()));
        }
        let file = self.saves.file(path).map_err(|error| {
            Error::Failed(error.message().replacen(&format!("{}: ", path.display()), "", 1))
        })?;
        if file.is_tombstone() {
            return Ok(Outcome::Skipped("the marker of a deleted save"));
        }
        let options = self.saves.options(Format::Binary);
        let header = match file.header(&options) {
            Err(error)
                if may_be_other
                    && (error.kind() == ErrorKind::NotASave || file.bytes.is_empty()) =>
            {
                return Ok(Outcome::Skipped("not a save"));
            }
            header => header?,
        };
        let timeline = self.saves.timeline_or(&header, "cannot migrate it")?;
        let mut games = self.games.iter().zip(workers);
        let (game, worker) = games
            .find(|(game, _)| ptr::eq(&game.root.timeline, timeline))
            .expect("every root is a game");

        let mut warnings = Vec::new();
        let mut resave = |save: &[u8]| self.running(game, worker)?.resave(save, &mut warnings);
        let migrated = game.migrator.migrate(&file, &options, &mut resave)?;
        warnings.extend(migrated.warnings.iter().map(ToString::to_string));
        let was_current = matches!(migrated.value, Cow::Borrowed(_));
        if let Some(out) = self.out {
            if !was_current {
                self.saves.check_can_sign(&file)?;
            }
            write_new(&out.join(place), &migrated.value, path)?;
            // A slot with a long name has that name in a file of its own.
            let slot_name = path.with_extension("name");
            if let Ok(bytes) = fs::read(&slot_name) {
                write_new(&out.join(place).with_extension("name"), &bytes, &slot_name)?;
            }
        }
        Ok(Outcome::Done { was_current, warnings })
    }

    /// Returns this thread's worker for the game. The first call builds its program.
    fn running<'w>(&self, game: &Game, worker: &'w mut Option<Worker>) -> Result<&'w mut Worker> {
        if let Some(running) = worker.take().and_then(|mut own| own.is_running().then_some(own)) {
            return Ok(worker.insert(running));
        }
        let build = || {
            let name = &game.root.timeline.current().schema.root;
            output::status(format_args!(
                "building the hooks of `{name}`, which takes a while the first time"
            ));
            program::build(&game.dir, game.root)
        };
        let program = game.program.get_or_init(|| self.progress.suspend(build)).clone()?;
        Ok(worker.insert(Worker::start(&program, &self.saves.limits)?))
    }
}
