//! The autosave's queue and ring, driven by the browser's event loop in place of a thread.

use std::cell::Cell;
use std::rc::{Rc, Weak};
use std::task::{Poll, Waker};
use std::time::Duration;
use std::{fmt, future};

use super::page::{OnHide, Timer};
use super::{Slot, Store};
use crate::payload::host;
use crate::store::autosave::{Job, Pending, RunningGame, Worker, common_methods, fold};
use crate::{AutosaveOptions, AutosaveOutcome, Error, Kept, Loaded, Playthrough, Root, Saved};

/// The game's own listener may run after ours, and hand over a last snapshot.
const HIDING_TIME: Duration = Duration::from_secs(1);

/// An [`Autosave`](crate::Autosave) that needs no thread. It starts to write what is waiting when
/// the page is hidden or left, and when it is dropped.
pub struct Autosave<T: Root + Send> {
    shared: Rc<Shared<T>>,
    _on_hide: OnHide,
}

struct Shared<T: Root + Send> {
    store: Store,
    worker: Worker<T>,
    timer: Cell<Option<Timer>>,
    hidden_at: Cell<Option<Duration>>,
    /// The flush that is waiting.
    waker: Cell<Option<Waker>>,
}

impl Store {
    /// Starts an autosave in this store.
    pub fn autosave<T: Root + Send>(&self, options: AutosaveOptions) -> Autosave<T> {
        let shared = Rc::new(Shared {
            store: self.clone(),
            worker: Worker::new(&self.inner, options),
            timer: Cell::new(None),
            hidden_at: Cell::new(None),
            waker: Cell::new(None),
        });
        let on_hide = OnHide::new(shared.callback(|shared| {
            shared.hidden_at.set(host::steady_time());
            shared.hurry();
        }));
        Autosave { shared, _on_hide: on_hide }
    }
}

impl<T: Root + Send> Slot<T> {
    /// Works as [`Slot::autosave`](crate::Slot::autosave).
    pub fn autosave(self, options: AutosaveOptions) -> Autosave<T> {
        let store = Store { inner: self.inner.store.clone(), ..self.store };
        let autosave = store.autosave(options);
        autosave.shared.worker.queue().game.take_over(self.inner);
        autosave
    }
}

impl<T: Root + Send> Autosave<T> {
    common_methods!(shared.worker);

    /// Works like [`save`](Self::save), but builds the value only when it is written.
    pub fn save_with(&mut self, build: impl FnOnce() -> T + Send + 'static) {
        self.hand_over(Pending::Value(Box::new(build)));
    }

    fn hand_over(&mut self, snapshot: Pending<T>) {
        self.shared.worker.push(snapshot);
        let hidden = self.shared.hidden_at.get().zip(host::steady_time());
        if hidden.is_some_and(|(then, now)| now < then + HIDING_TIME) {
            self.shared.hurry();
        } else {
            self.shared.advance();
        }
    }

    /// Works as [`Autosave::flush`](crate::Autosave::flush).
    pub async fn flush(&mut self, deadline: Duration) -> Result<(), Error> {
        self.shared.hurry();
        let is_late = Rc::new(Cell::new(false));
        let (late, wake) = (is_late.clone(), self.shared.callback(|shared| shared.wake_flush()));
        let _timer = Timer::new(deadline, move || {
            late.set(true);
            wake();
        });
        future::poll_fn(|context| {
            self.shared.waker.set(Some(context.waker().clone()));
            if self.is_busy() && !is_late.get() { Poll::Pending } else { Poll::Ready(()) }
        })
        .await;
        self.shared.worker.queue().verdict()
    }

    /// Works as [`Autosave::newest`](crate::Autosave::newest).
    pub async fn newest(&self) -> Result<Option<String>, Error> {
        let ring = self.shared.worker.queue().game.ring.clone();
        self.shared.store.transact(|store| store.newest_in::<T>(&ring)).await
    }

    /// Works as [`Autosave::load`](crate::Autosave::load).
    pub async fn load(&mut self) -> Result<Loaded<T>, Error> {
        self.after_flush(RunningGame::load).await
    }

    /// Works as [`Autosave::load_latest`](crate::Autosave::load_latest).
    pub async fn load_latest(&mut self) -> Result<Loaded<T>, Error> {
        self.after_flush(RunningGame::load_latest).await
    }

    /// Works as [`Autosave::load_slot`](crate::Autosave::load_slot).
    pub async fn load_slot(&mut self, name: impl AsRef<str>) -> Result<Loaded<T>, Error> {
        self.after_flush(|game| game.load_slot(name.as_ref())).await
    }

    /// Works as [`Autosave::load_kept`](crate::Autosave::load_kept).
    pub async fn load_kept(&mut self, kept: &Kept) -> Result<Loaded<T>, Error> {
        self.after_flush(|game| game.load_kept(kept)).await
    }

    /// Works as [`Autosave::save_as`](crate::Autosave::save_as).
    pub async fn save_as(&mut self, name: impl AsRef<str>, value: &T) -> Result<Saved, Error> {
        let mut saved = self.after_flush(|game| game.save_as(name.as_ref(), value)).await?;
        self.shared.store.refusal.tell(&mut saved.warnings);
        Ok(saved)
    }

    fn advance(&self) {
        self.shared.advance();
    }

    async fn after_flush<R>(
        &mut self,
        mut call: impl FnMut(&mut RunningGame) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let flushed = self.flush(self.shared.worker.options.drop_deadline).await;
        let game = self.shared.worker.queue().game.clone();
        game.check_flushed::<T>(flushed, true)?;
        let on_a_copy = || {
            let mut copy = game.clone();
            call(&mut copy).map(|result| (copy, result))
        };
        let (copy, result) = self.shared.store.mirror.transact(on_a_copy).await?;
        self.shared.worker.queue().game.merge(copy);
        Ok(result)
    }
}

impl<T: Root + Send> Shared<T> {
    fn callback(self: &Rc<Self>, call: fn(&Rc<Self>)) -> impl Fn() + use<T> {
        let weak = Rc::downgrade(self);
        move || Weak::upgrade(&weak).iter().for_each(call)
    }

    fn wake_flush(&self) {
        self.waker.take().into_iter().for_each(Waker::wake);
    }

    fn hurry(self: &Rc<Self>) {
        self.worker.queue().hurry();
        self.advance();
    }

    /// Starts the write that is due, or a timer for the next.
    fn advance(self: &Rc<Self>) {
        let mut queue = self.worker.queue();
        let delay = queue.delay().filter(|delay| !delay.is_zero());
        self.timer.set(delay.map(|delay| Timer::new(delay, self.callback(Self::advance))));
        if let Some(jobs) = queue.start() {
            // It starts in a microtask, which runs even while the page is being left.
            wasm_bindgen_futures::spawn_local(self.clone().write(jobs));
        }
    }

    async fn write(self: Rc<Self>, jobs: Vec<Job<T>>) {
        let mut jobs = fold(jobs, &self.store.inner);
        while let Some(job) = jobs.first_mut() {
            self.worker.writer().accept(job);
            let on_a_copy = || {
                let mut copy = self.worker.writer().clone();
                copy.write(job).map(|outcome| (copy, outcome))
            };
            let result = self.store.mirror.transact(on_a_copy).await.map(|(copy, mut outcome)| {
                *self.worker.writer() = copy;
                if let AutosaveOutcome::Saved(saved) = &mut outcome {
                    self.store.refusal.tell(&mut saved.warnings);
                }
                outcome
            });
            self.worker.finish_first(&mut jobs, result);
        }
        self.wake_flush();
        self.advance();
    }
}

impl<T: Root + Send> Drop for Autosave<T> {
    fn drop(&mut self) {
        self.shared.hurry();
    }
}

/// Runs once the handle is gone and the last write has ended.
impl<T: Root + Send> Drop for Shared<T> {
    fn drop(&mut self) {
        self.worker.report_unread(None);
    }
}

impl<T: Root + Send> fmt::Debug for Autosave<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Autosave")
            .field("options", &self.shared.worker.options)
            .field("is_busy", &self.is_busy())
            .finish_non_exhaustive()
    }
}
