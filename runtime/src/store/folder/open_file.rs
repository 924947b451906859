//! A file of a store that is open for reading.

use std::borrow::Cow;
use std::io;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock, Weak};

use super::Folder;
use crate::Error;
use crate::file::format::{LayerId, Source};
use crate::payload::host;
use crate::store::storage::{MemoryFile, ReadFile};

/// Most headers fit in this many bytes.
const START_LEN: u64 = 256;

type Handle = RwLock<Box<dyn ReadFile>>;

/// The files that stay open between calls, by name. Any store of the process may need to replace one.
static HELD: Mutex<Vec<(String, Weak<Handle>)>> = Mutex::new(Vec::new());

#[derive(Clone)]
pub(crate) struct OpenFile {
    handle: Arc<Handle>,
    name: String,
    /// Where its layers are, if it is a delta.
    folder: Folder,
    is_held: bool,
    /// The first bytes, which several checks ask for. Reading them once speeds up a listing.
    start: OnceLock<Vec<u8>>,
}

impl OpenFile {
    pub(crate) fn new(file: Box<dyn ReadFile>, name: &str, folder: Folder) -> Self {
        let handle = Arc::new(RwLock::new(file));
        Self { handle, name: name.into(), folder, is_held: false, start: OnceLock::new() }
    }

    /// Marks a file that will stay open, with its layers, while the store goes on changing.
    pub(crate) fn held(self) -> Self {
        let mut held = host::lock(&HELD);
        held.retain(|(_, handle)| handle.strong_count() > 0);
        held.push((self.name.clone(), Arc::downgrade(&self.handle)));
        Self { is_held: true, ..self }
    }

    fn read(&self, offset: u64, len: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; len];
        self.handle.read().unwrap_or_else(PoisonError::into_inner).read_at(offset, &mut bytes)?;
        Ok(bytes)
    }
}

/// Moves each held file of this name into memory, for a file system that cannot replace or remove
/// an open one. Returns whether there was any.
pub(super) fn let_go(name: &str) -> io::Result<bool> {
    let named: Vec<_> = host::lock(&HELD).extract_if(.., |held| held.0 == name).collect();
    let handles: Vec<_> = named.iter().filter_map(|(_, handle)| handle.upgrade()).collect();
    for handle in &handles {
        let mut file = handle.write().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = vec![0; usize::try_from(file.size()).map_err(io::Error::other)?];
        file.read_at(0, &mut bytes)?;
        *file = Box::new(MemoryFile(bytes.into()));
    }
    Ok(!handles.is_empty())
}

impl Source for OpenFile {
    fn size(&self) -> u64 {
        self.handle.read().unwrap_or_else(PoisonError::into_inner).size()
    }

    fn read_at(&self, offset: u64, len: usize) -> io::Result<Cow<'_, [u8]>> {
        if offset > 0 || len as u64 > START_LEN {
            return self.read(offset, len).map(Cow::Owned);
        }
        if self.start.get().is_none() {
            let _ = self.start.set(self.read(0, self.size().min(START_LEN) as usize)?);
        }
        let start = self.start.get().and_then(|start| start.get(..len));
        start.map(Cow::Borrowed).ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
    }

    fn layer(&self, id: LayerId) -> Result<Box<dyn Source>, Error> {
        let beside = self.folder.open(&id.file_beside(&self.name))?;
        let layer = beside.map_or_else(|| self.folder.find_layer(id), Ok)?;
        Ok(Box::new(if self.is_held { layer.held() } else { layer }))
    }
}
