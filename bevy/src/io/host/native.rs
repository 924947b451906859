//! Runs jobs on a thread, and on a store whose calls block.
//!
//! The thread is no task of Bevy's pools: without their `multi_threaded` feature those run on the
//! main thread, and with it they are not waited for at an exit.

use std::pin::pin;
use std::task::{Context, Waker};
use std::thread;
use std::time::Duration;

use savewright::{Autosave, AutosaveOptions, Error, Root, Store};

/// Whether the game's thread may wait for a job.
pub(crate) const CAN_WAIT: bool = true;

/// An open store, with its autosave.
pub(crate) struct Connection<G: Root + Send> {
    pub(crate) autosave: Autosave<G>,
}

impl<G: Root + Send> Connection<G> {
    pub(crate) async fn open(store: &Store, options: AutosaveOptions) -> Result<Self, Error> {
        Ok(Self { autosave: store.autosave(options) })
    }

    pub(crate) async fn flush(&mut self, deadline: Duration) -> Result<(), Error> {
        self.autosave.flush(deadline)
    }

    pub(crate) async fn transact<T>(
        &self,
        mut action: impl FnMut() -> Result<T, Error>,
    ) -> Result<T, Error> {
        action()
    }
}

/// Runs `work` on a new thread, or on the game's own where none can start.
pub(crate) fn spawn<F: Future<Output = ()>>(work: impl Fn() -> F + Clone + Send + 'static) {
    // Nothing here is ever pending.
    let run = move || _ = pin!(work()).poll(&mut Context::from_waker(Waker::noop()));
    if thread::Builder::new().name("savewright bevy".into()).spawn(run.clone()).is_err() {
        run();
    }
}

/// Does nothing, since only a page in a browser is hidden.
pub(crate) struct OnHide;

impl OnHide {
    pub(crate) fn new(_: impl Fn() + 'static) -> Self {
        Self
    }
}
