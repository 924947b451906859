//! Reads and writes the saves that a call names.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use savewright::__tools::{Document, SaveFile};
use savewright::{ErrorKind, Format, Header, Limits, Options};
use savewright_compiler::checked::Checked;
use savewright_compiler::driver;
use savewright_compiler::project::Project;
use savewright_model::Timeline;

use crate::error::{Error, Result};
use crate::workspace::Context;
use crate::{files, output};

/// A command's own arguments, with the flags of every command that reads a save.
#[derive(clap::Args)]
pub struct SaveArgs<A: clap::Args> {
    #[command(flatten)]
    own: A,
    /// The file whose bytes are the game's signing key
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
    /// Multiply the default limits on size and memory
    #[arg(long, value_name = "FACTOR", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=64))]
    limits: u8,
}

/// Opens saves. The project is read only when one needs it, and then once.
pub struct Saves<'a> {
    pub context: &'a Context,
    projects: OnceLock<Result<&'static [Checked]>>,
    pub limits: Limits,
    /// The options with the limits, and with no key.
    plain: Options,
    key: Option<Vec<u8>>,
}

impl<A: clap::Args> SaveArgs<A> {
    /// Runs a command with the key and the limits that these flags give.
    pub fn run(&self, context: &Context, command: fn(&A, &Saves<'_>) -> Result) -> Result {
        let mut limits = Limits::default();
        for limit in [&mut limits.file_size, &mut limits.memory] {
            *limit = limit.saturating_mul(self.limits.into());
        }
        let key = self.key_file.as_deref().map(|path| fs::read(path).map_err(Error::at(path)));
        let (key, plain) = (key.transpose()?, Options::new().limits(limits));
        command(&self.own, &Saves { context, projects: OnceLock::new(), limits, plain, key })
    }
}

impl Saves<'_> {
    /// Returns the options for this form of file. Only a binary save has a signature.
    pub fn options(&self, format: Format) -> Options {
        let options = self.plain.clone().format(format);
        match &self.key {
            Some(key) if format == Format::Binary => options.key(key),
            _ => options,
        }
    }

    /// Reads a file's bytes, or stdin's for `-`.
    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        let source: Box<dyn Read> = match path.to_str() {
            Some("-") => Box::new(io::stdin()),
            _ => Box::new(File::open(path).map_err(Error::at(path))?),
        };
        // One byte past the limit is enough to be refused.
        let mut bytes = Vec::new();
        let limit = self.limits.file_size as u64;
        source.take(limit + 1).read_to_end(&mut bytes).map_err(Error::at(path))?;
        if bytes.len() as u64 > limit {
            let message = format!("it is over {} MiB; if that is real, pass --limits", limit >> 20);
            return Err(Error::at(path)(message));
        }
        Ok(bytes)
    }

    pub fn file(&self, path: &Path) -> Result<SaveFile> {
        Ok(SaveFile { bytes: self.bytes(path)?, path: path.into() })
    }

    /// Reads a save of either form, and checks its checksums.
    pub fn read(&self, path: &Path) -> Result<Document> {
        let (file, options) = (self.file(path)?, self.options(Format::Binary));
        Document::read(&file, &options, |header| self.timeline(header))
            .map_err(Error::in_file(path))
    }

    /// Works like [`Self::read`], for a save that will replace `old`, and need not be signed yet.
    pub fn read_to_sign(&self, path: &Path, old: Option<&SaveFile>) -> Result<Document> {
        Document::read_for(&self.file(path)?, old, &self.plain, |header| self.timeline(header))
            .map_err(Error::in_file(path))
    }

    /// Returns the file that a save written to `path` would replace.
    pub fn replaced(&self, path: &Path) -> Result<Option<SaveFile>> {
        (path != Path::new("-") && path.is_file()).then(|| self.file(path)).transpose()
    }

    /// Writes a save to `path`, and keeps the `old` file from there beside it. `-` is stdout.
    pub fn write(
        &self,
        path: &Path,
        old: Option<&SaveFile>,
        document: Document,
        options: &Options,
    ) -> Result {
        let signs = self.has_key() && format_of(path) == Format::Binary;
        if let Some(old) = old {
            self.check_signature_stays(old, &document, signs).map_err(Error::at(path))?;
        }
        let drops_signature = document.is_signed && !signs;
        let bytes = document.into_bytes_over(old, options, |header| self.timeline(header));
        let bytes = bytes.map_err(Error::at(path))?;
        if drops_signature {
            output::status(
                "warning: the signature is dropped; --key-file signs a binary save again",
            );
        }
        match old {
            None if path == Path::new("-") => output::binary(bytes),
            // A device or a pipe cannot be replaced.
            None if path.exists() => fs::write(path, bytes).map_err(Error::at(path)),
            Some(old) if old.bytes == bytes => Ok(()),
            Some(old) if !old.bytes.is_empty() => {
                let kept = files::replace_keeping(path, &old.bytes, &bytes)?;
                output::status(format_args!("kept the earlier file as {}", kept.display()));
                Ok(())
            }
            _ => files::write(path, &bytes),
        }
    }

    /// Refuses a signed save if there is no key to sign it with again.
    pub fn check_can_sign(&self, file: &SaveFile) -> Result {
        let why = "the game signs this save, and would refuse an unsigned one; pass its key with --key-file";
        if file.is_signed() && !self.has_key() { Err(Error::Failed(why.into())) } else { Ok(()) }
    }

    /// Refuses to replace a signed save with one that has no signature, or another key's.
    fn check_signature_stays(
        &self,
        old: &SaveFile,
        new: &Document,
        signs: bool,
    ) -> std::result::Result<(), &'static str> {
        // Damage can hide a signature, and then the save that takes its place is the evidence.
        let may_be_signed = || {
            new.is_signed
                && format_of(&old.path) == Format::Binary
                && old.header(&self.plain).is_err()
        };
        if !old.is_signed() && !may_be_signed() {
            return Ok(());
        }
        match old.header(&self.options(Format::Binary)) {
            _ if !signs => Err(
                "the game signs this save, and would refuse an unsigned one; pass its key with --key-file, or write to another file",
            ),
            Err(error) if error.kind() == ErrorKind::Tampered => Err(
                "this save is not signed with the key in --key-file; see that the file holds just the key, with no line end, or write to another file",
            ),
            _ => Ok(()),
        }
    }

    /// Says whether the call names a game, or is made in a game's folder.
    pub fn has_game(&self) -> Result<bool> {
        Ok(self.context.is_explicit || !self.context.project_dirs()?.is_empty())
    }

    pub fn has_key(&self) -> bool {
        self.key.is_some()
    }

    /// Returns the history of the root that a JSON save names.
    pub fn timeline(&self, header: &Header) -> Result<Timeline> {
        let hint =
            "a JSON save holds no schema, so run this in the game's folder, or name it with -C";
        self.timeline_or(header, hint).cloned()
    }

    /// Returns the history of the root that a save names. `hint` starts the error if there is no
    /// sound game.
    pub fn timeline_or(&self, header: &Header, hint: &str) -> Result<&'static Timeline> {
        let projects =
            self.projects().map_err(|why| Error::Failed(format!("{hint}: {}", why.message())))?;
        let timelines = projects.iter().flat_map(|each| &each.roots).map(|root| &root.timeline);
        let named = timelines.clone().filter(|timeline| timeline.identity() == header.root);
        let fingerprint = |timeline: &Timeline| {
            Some(timeline.find(header.schema_version(), header.fingerprint)?.fingerprint.0)
        };
        let exact = named.clone().find(|timeline| fingerprint(timeline) == header.fingerprint);
        let root = &header.root;
        Err(match (exact, &named.collect::<Vec<_>>()[..]) {
            (Some(timeline), _) | (None, &[timeline]) => return Ok(timeline),
            (None, []) => {
                let roots = timelines.map(Timeline::identity).collect::<Vec<_>>().join(", ");
                Error::Failed(format!("this is a save of {root:.80?}; the roots here are: {roots}"))
            }
            _ => Error::WrongCall(format!("several crates have a root `{root}`; name one with -C")),
        })
    }

    /// Returns every project of the call, which must pass its checks.
    pub fn projects(&self) -> Result<&'static [Checked]> {
        let check = |project: &Project| {
            let dir = project.dir.display();
            let why = format!("the schemas in {dir} have errors, which `savewright lint` lists");
            driver::check(project, &driver::Options::default()).checked.ok_or(Error::Failed(why))
        };
        let check_all = || {
            let checked: Result<Vec<_>> = self.context.projects()?.iter().map(check).collect();
            // The runtime reads a save by a history that lasts as long as the process.
            Ok(&*checked?.leak())
        };
        self.projects.get_or_init(check_all).clone()
    }
}

/// Returns the form that a file's extension asks for.
pub fn format_of(path: &Path) -> Format {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if extension == "json" || extension == "jsonc" { Format::Json } else { Format::Binary }
}
