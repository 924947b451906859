//! A file of a store that is open for reading.

use std::borrow::Cow;
use std::io;
use std::sync::{Arc, Mutex, PoisonError, RwLock, Weak};

use super::folder::Folder;
use super::storage::ReadFile;
use crate::Error;
use crate::file::format::{LayerId, Source};
use crate::payload::host;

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
}

impl OpenFile {
    pub(crate) fn new(file: Box<dyn ReadFile>, name: &str, folder: Folder) -> Self {
        Self { handle: Arc::new(RwLock::new(file)), name: name.into(), folder, is_held: false }
    }

    /// For a file that will stay open, with its layers, while the store goes on changing.
    pub(crate) fn held(self) -> Self {
        let mut held = host::lock(&HELD);
        held.retain(|(_, handle)| handle.strong_count() > 0);
        held.push((self.name.clone(), Arc::downgrade(&self.handle)));
        Self { is_held: true, ..self }
    }
}

/// Moves each held file of this name into memory, for a file system that cannot replace or remove
/// an open one. Returns whether there was any.
pub(crate) fn let_go(name: &str) -> io::Result<bool> {
    let named: Vec<_> = host::lock(&HELD).extract_if(.., |held| held.0 == name).collect();
    let handles: Vec<_> = named.iter().filter_map(|(_, handle)| handle.upgrade()).collect();
    for handle in &handles {
        let mut file = handle.write().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = vec![0; usize::try_from(file.size()).map_err(io::Error::other)?];
        file.read_at(0, &mut bytes)?;
        *file = Box::new(super::storage::Snapshot(bytes.into()));
    }
    Ok(!handles.is_empty())
}

impl Source for OpenFile {
    fn size(&self) -> u64 {
        self.handle.read().unwrap_or_else(PoisonError::into_inner).size()
    }

    fn read_at(&self, offset: u64, len: usize) -> io::Result<Cow<'_, [u8]>> {
        let mut bytes = vec![0; len];
        self.handle.read().unwrap_or_else(PoisonError::into_inner).read_at(offset, &mut bytes)?;
        Ok(bytes.into())
    }

    fn layer(&self, id: LayerId) -> Result<Box<dyn Source>, Error> {
        let beside = self.folder.open(&id.file_beside(&self.name))?;
        let layer = beside.map_or_else(|| self.folder.find_layer(id), Ok)?;
        Ok(Box::new(if self.is_held { layer.held() } else { layer }))
    }
}
