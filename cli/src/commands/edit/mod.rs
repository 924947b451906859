//! `savewright edit`

mod editor;

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use savewright::__tools::{Document, SaveFile, json_string, mod_of};
use savewright::{Format, Header, Options};

use self::editor::Editor;
use crate::error::{Error, Result};
use crate::inspect::{Data, diff, mods};
use crate::output;
use crate::saves::Saves;

/// An editor that ends sooner has probably left a window open.
const SHORTEST_VISIT: Duration = Duration::from_secs(2);
/// How many changes are listed, and how many characters of each value.
const LISTED: usize = 20;
const PREVIEW: usize = 60;

#[derive(clap::Args)]
pub struct Args {
    /// A binary or JSON save
    file: PathBuf,
    /// Set a value with no editor, as in player.gold=500; repeat it for several
    #[arg(long = "set", value_name = "PATH=VALUE")]
    assignments: Vec<String>,
}

pub fn run(args: &Args, saves: &Saves<'_>) -> Result {
    let edit = Edit::start(&args.file, saves)?;
    if args.assignments.is_empty() {
        return edit.in_editor(&Editor::find()?);
    }
    let mut edited = edit.document.clone();
    for assignment in &args.assignments {
        let result = edited.assign(assignment, &saves.limits);
        result.map_err(|error| Error::Failed(format!("--set {assignment}: {error}")))?;
    }
    edit.write(edited)
}

/// A save as it was when the edit began.
struct Edit<'a> {
    saves: &'a Saves<'a>,
    file: SaveFile,
    document: Document,
    /// Those that keep its form.
    options: Options,
}

impl<'a> Edit<'a> {
    /// Reads the save, and refuses now what could not be written back later.
    fn start(path: &Path, saves: &'a Saves<'a>) -> Result<Self> {
        let metadata = fs::metadata(path).map_err(Error::at(path))?;
        if !metadata.is_file() {
            return Err(Error::at(path)("it is not a file"));
        }
        if metadata.permissions().readonly() {
            return Err(Error::at(path)("the file is read-only"));
        }
        let (file, binary) = (saves.file(path)?, saves.options(Format::Binary));
        let document = Document::read(&file, &binary, |header| saves.timeline(header))
            .and_then(|document| saves.check_can_sign(&file).map(|()| document))
            .map_err(Error::in_file(path))?;
        let options = match file.compression(&binary) {
            Some(compression) => binary.compression(compression),
            None => saves.options(Format::Json),
        };
        Ok(Self { saves, file, document, options })
    }

    /// Lets the user edit a copy as JSON, which stays on disk until the save has their changes.
    fn in_editor(&self, editor: &Editor) -> Result {
        let (path, shown) = (&self.file.path, self.json(&self.document)?);
        let copy = tempfile::Builder::new().prefix("savewright-").suffix(".json").tempfile();
        let (_, copy) = copy.map_err(Error::at(&std::env::temp_dir()))?.keep()?;
        fs::write(&copy, &shown).map_err(Error::at(&copy))?;
        output::status(format_args!("editing {} as {}", path.display(), copy.display()));
        let started = Instant::now();
        let result = self.visit(editor, &copy);
        let is_untouched = fs::read(&copy).is_ok_and(|now| now == shown);
        let key = if self.saves.has_key() { " --key-file KEY" } else { "" };
        let apply = format!("savewright convert{key} {} {}", quoted(&copy), quoted(path));
        match result {
            Ok(()) if is_untouched && started.elapsed() < SHORTEST_VISIT => {
                output::status(format_args!(
                    "note: the editor ended at once; next time make it wait, as `code --wait` does. If its window is still open, save there, and run:\n  {apply}"
                ));
                Ok(())
            }
            Err(error) if !is_untouched && copy.exists() => Err(Error::Failed(format!(
                "{}\nThe save was not changed, and your edits are kept. To write them once they are right, run:\n  {apply}",
                error.message()
            ))),
            result => {
                // A copy that stays behind does no harm.
                let _ = fs::remove_file(&copy);
                result
            }
        }
    }

    /// Opens the editor until the copy is sound or the user gives up, and then writes the save.
    fn visit(&self, editor: &Editor, copy: &Path) -> Result {
        loop {
            editor.open(copy)?;
            match self.read_back(copy) {
                Ok(edited) => return self.write(edited),
                Err(error) if !io::stdin().is_terminal() => return Err(error),
                Err(error) => output::status(format_args!("error: {}", error.message())),
            }
            output::status("Open the editor again? [Y/n]");
            let mut answer = String::new();
            if io::stdin().read_line(&mut answer)? == 0 || answer.trim().starts_with(['n', 'N']) {
                return Err(Error::Failed("the edit is not finished".into()));
            }
        }
    }

    fn read_back(&self, copy: &Path) -> Result<Document> {
        let (json, options) = (self.saves.file(copy)?, self.saves.options(Format::Json));
        let kind =
            |header: &Header| (header.root.clone(), header.schema_version(), header.fingerprint);
        let (own, edited) =
            (&self.document.header, json.header(&options).map_err(Error::at(copy))?);
        if kind(&edited) != kind(own) {
            let why = r#"its "root", "version" and "fingerprint" must stay as they were"#;
            return Err(Error::at(copy)(why));
        }
        Document::read_for(&json, Some(&self.file), &options, |header| self.saves.timeline(header))
            .map_err(Error::in_file(copy))
    }

    fn write(&self, edited: Document) -> Result {
        let path = &self.file.path;
        if self.json(&edited)? == self.json(&self.document)? {
            output::status("nothing changed");
            return Ok(());
        }
        // An edit may have left a ref to nothing, which the game would clear.
        let warnings = edited.verify(&self.options).map_err(Error::at(path))?;
        let changes = self.changes(&edited)?;
        if self.saves.bytes(path)? != self.file.bytes {
            let why = "the file has changed since it was opened, and the edit would undo that; is the game running?";
            return Err(Error::at(path)(why));
        }
        self.saves.write(path, Some(&self.file), edited, &self.options)?;
        changes.iter().for_each(output::status);
        for warning in warnings {
            output::status(format_args!("warning: {}: {warning}", path.display()));
        }
        Ok(())
    }

    /// Describes the first changes, so that a slip shows.
    fn changes(&self, edited: &Document) -> Result<Vec<String>> {
        let data = |document| Data::of(document, &self.file.path, &self.saves.limits);
        let (old, new, mut lines, mut count) = (data(&self.document)?, data(edited)?, vec![], 0);
        let mut report = |path: &str, sides: [Option<String>; 2]| {
            count += 1;
            if count <= LISTED {
                lines.push(match sides {
                    [Some(old), Some(new)] => format!("changed {path}: {old} -> {new}"),
                    [None, Some(new)] => format!("added {path}: {new}"),
                    [Some(old), None] => format!("removed {path}: {old}"),
                    [None, None] => format!("reordered {path}"),
                });
            }
        };
        diff::compare(old.root(), new.root(), true, &mut |path, sides| {
            report(&path, sides.map(|side| side.map(|value| value.preview(PREVIEW))));
        });
        let (old, new) = (self.document.attachments(), edited.attachments());
        let names: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        for name in names.into_iter().filter(|name| old.get(*name) != new.get(*name)) {
            let (sides, limits) = ([old, new].map(|side| side.get(name)), &self.saves.limits);
            if !mod_of(name)
                .is_some_and(|own| mods::compare(own, sides, limits, PREVIEW, &mut report))
            {
                let sizes = sides.map(|side| Some(format!("{} bytes", side?.len())));
                report(&format!("attachment {}", json_string(name)), sizes);
            }
        }
        lines.extend((count > LISTED).then(|| format!("and {} more", count - LISTED)));
        Ok(lines)
    }

    fn json(&self, document: &Document) -> Result<Vec<u8>> {
        let json = document.clone().into_bytes(&self.saves.options(Format::Json));
        json.map_err(Error::at(&self.file.path))
    }
}

/// Spells a path for a command that the user may paste. Players choose the names of their files.
fn quoted(path: &Path) -> String {
    let text = Path::new(".").join(path).display().to_string();
    if cfg!(windows) { format!("\"{text}\"") } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
