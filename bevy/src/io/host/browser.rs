//! Runs jobs in the page's event loop, and on IndexedDB. Bevy has one thread there.

use std::time::Duration;

use savewright::{AutosaveOptions, Error, Root, Store, web};
use send_wrapper::SendWrapper;

/// Whether the game's thread may wait for a job.
pub(crate) const CAN_WAIT: bool = false;

/// An open store, with its autosave.
pub(crate) struct Connection<G: Root + Send> {
    pub(crate) autosave: SendWrapper<web::Autosave<G>>,
    store: SendWrapper<web::Store>,
}

impl<G: Root + Send> Connection<G> {
    pub(crate) async fn open(store: &Store, options: AutosaveOptions) -> Result<Self, Error> {
        let store = SendWrapper::new(web::Store::of(store).await?);
        Ok(Self { autosave: SendWrapper::new(store.autosave(options)), store })
    }

    pub(crate) async fn flush(&mut self, deadline: Duration) -> Result<(), Error> {
        self.autosave.flush(deadline).await
    }

    /// Runs `action`, and runs it again if another tab has changed the store.
    pub(crate) async fn transact<T>(
        &self,
        mut action: impl FnMut() -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.store.transact(|_| action()).await
    }
}

pub(crate) fn spawn<F: Future<Output = ()> + 'static>(work: impl Fn() -> F) {
    wasm_bindgen_futures::spawn_local(work());
}

/// Calls back when the page is hidden or left, until it is dropped.
pub(crate) struct OnHide {
    _listener: SendWrapper<web::OnHide>,
}

impl OnHide {
    pub(crate) fn new(callback: impl Fn() + 'static) -> Self {
        Self { _listener: SendWrapper::new(web::OnHide::new(callback)) }
    }
}
