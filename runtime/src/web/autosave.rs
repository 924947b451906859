//! The autosave's queue and ring, driven by the browser's event loop in place of a thread.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::task::{Poll, Waker};
use std::time::Duration;
use std::{fmt, future, mem};

use super::page::{OnHide, Timer};
use super::{Slot, Store, bindings};
use crate::payload::host;
use crate::store::autosave::course::Course;
use crate::store::autosave::job::{Job, fold};
use crate::store::autosave::queue::Queue;
use crate::store::autosave::writer::{Writer, may_pass};
use crate::{AutosaveOptions, AutosaveOutcome, Error, Kept, Loaded, Playthrough, Root, Saved};

/// The game's own listener may run after ours, and hand over a last snapshot.
const HIDING_MILLISECONDS: f64 = 1000.0;

/// An [`Autosave`](crate::Autosave) that needs no thread. It starts to write what is waiting when
/// the page is hidden or left, and when it is dropped.
pub struct Autosave<T: Root + Send> {
    shared: Rc<Shared<T>>,
    _on_hide: OnHide,
}

struct Shared<T> {
    store: Store,
    options: AutosaveOptions,
    queue: RefCell<Queue<T>>,
    writer: RefCell<Writer>,
    timer: Cell<Option<Timer>>,
    hidden_at: Cell<f64>,
    /// The flush that is waiting.
    waker: Cell<Option<Waker>>,
}

impl Store {
    /// Starts an autosave in this store.
    pub fn autosave<T: Root + Send>(&self, options: AutosaveOptions) -> Autosave<T> {
        let course = Course::new::<T>(&self.inner, &options);
        let shared = Rc::new(Shared {
            store: self.clone(),
            writer: RefCell::new(Writer::new(&course, &options)),
            queue: RefCell::new(Queue::new(options.clone(), course)),
            options,
            timer: Cell::new(None),
            hidden_at: Cell::new(f64::NEG_INFINITY),
            waker: Cell::new(None),
        });
        let on_hide = OnHide::new(shared.callback(|shared| {
            shared.hidden_at.set(bindings::steady_milliseconds());
            shared.hurry();
        }));
        Autosave { shared, _on_hide: on_hide }
    }
}

impl<T: Root + Send> Slot<T> {
    /// As [`Slot::autosave`](crate::Slot::autosave).
    pub fn autosave(self, options: AutosaveOptions) -> Autosave<T> {
        let store = Store { inner: self.inner.store.clone(), ..self.store };
        let autosave = store.autosave(options);
        autosave.shared.queue.borrow_mut().course.take_over(self.inner);
        autosave
    }
}

impl<T: Root + Send> Autosave<T> {
    /// Asks the next [`tick`](Self::tick) at which it is safe to take a snapshot.
    pub fn request(&mut self) {
        self.shared.queue.borrow_mut().is_requested = true;
    }

    /// Whether a request is waiting for its snapshot.
    pub fn wants_snapshot(&self) -> bool {
        self.shared.queue.borrow().wants_snapshot()
    }

    /// As [`Autosave::tick`](crate::Autosave::tick).
    pub fn tick(&mut self, is_safe: bool, snapshot: impl FnOnce() -> T) {
        if is_safe && self.wants_snapshot() {
            self.save(snapshot());
        } else if self.shared.queue.borrow().is_due() {
            self.shared.advance();
        }
    }

    /// As [`Autosave::save`](crate::Autosave::save).
    pub fn save(&mut self, snapshot: T) {
        self.save_with(|| snapshot);
    }

    /// Like [`save`](Self::save), but builds the value only when it is written.
    pub fn save_with(&mut self, build: impl FnOnce() -> T + Send + 'static) {
        self.shared.queue.borrow_mut().push(Box::new(build));
        if self.shared.queue.borrow().is_crowded() {
            let jobs = self.shared.queue.borrow_mut().take();
            let jobs = fold(jobs, &self.shared.store.inner);
            self.shared.queue.borrow_mut().put_back(jobs);
        }
        if bindings::steady_milliseconds() - self.shared.hidden_at.get() < HIDING_MILLISECONDS {
            self.shared.hurry();
        } else {
            self.shared.advance();
        }
    }

    /// As [`Autosave::flush`](crate::Autosave::flush).
    pub async fn flush(&mut self, deadline: Duration) -> Result<(), Error> {
        self.shared.hurry();
        let is_late = Rc::new(Cell::new(false));
        let (late, wake) = (is_late.clone(), self.shared.callback(|shared| shared.wake()));
        let _timer = Timer::new(deadline, move || {
            late.set(true);
            wake();
        });
        future::poll_fn(|context| {
            self.shared.waker.set(Some(context.waker().clone()));
            if self.is_busy() && !is_late.get() { Poll::Pending } else { Poll::Ready(()) }
        })
        .await;
        self.shared.queue.borrow().verdict()
    }

    /// Takes the outcomes of the writes that have ended since the last call, oldest first.
    #[must_use]
    pub fn outcomes(&mut self) -> Vec<AutosaveOutcome> {
        mem::take(&mut self.shared.queue.borrow_mut().outcomes)
    }

    /// Whether a snapshot is waiting or being written.
    pub fn is_busy(&self) -> bool {
        self.shared.queue.borrow().is_busy()
    }

    /// As [`Autosave::newest`](crate::Autosave::newest).
    pub async fn newest(&self) -> Result<Option<String>, Error> {
        let ring = self.shared.queue.borrow().course.ring.clone();
        self.shared.store.transact(|store| store.newest_in::<T>(&ring)).await
    }

    /// As [`Autosave::load`](crate::Autosave::load).
    pub async fn load(&mut self) -> Result<Loaded<T>, Error> {
        self.after_flush(Course::load).await
    }

    /// As [`Autosave::load_latest`](crate::Autosave::load_latest).
    pub async fn load_latest(&mut self) -> Result<Loaded<T>, Error> {
        self.after_flush(Course::load_latest).await
    }

    /// As [`Autosave::load_slot`](crate::Autosave::load_slot).
    pub async fn load_slot(&mut self, name: impl AsRef<str>) -> Result<Loaded<T>, Error> {
        self.after_flush(|course| course.load_slot(name.as_ref())).await
    }

    /// As [`Autosave::load_kept`](crate::Autosave::load_kept).
    pub async fn load_kept(&mut self, kept: &Kept) -> Result<Loaded<T>, Error> {
        self.after_flush(|course| course.load_kept(kept)).await
    }

    /// As [`Autosave::save_as`](crate::Autosave::save_as).
    pub async fn save_as(&mut self, name: impl AsRef<str>, value: &T) -> Result<Saved, Error> {
        let mut saved = self.after_flush(|course| course.save_as(name.as_ref(), value)).await?;
        self.shared.store.refusal.tell(&mut saved.warnings);
        Ok(saved)
    }

    /// As [`Autosave::new_game`](crate::Autosave::new_game).
    pub fn new_game(&mut self) {
        self.follow(Playthrough::new());
    }

    /// As [`Autosave::follow`](crate::Autosave::follow).
    pub fn follow(&mut self, playthrough: Playthrough) {
        self.shared.queue.borrow_mut().course.follow(playthrough);
    }

    /// What a slot should [follow](super::Slot::follow) to go on from the autosaves.
    pub fn playthrough(&self) -> Option<Playthrough> {
        self.shared.queue.borrow().course.playthrough()
    }

    /// Adds or replaces an attachment, from the next snapshot on.
    pub fn attach(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        let (name, bytes) = (name.into(), Some(bytes.into()));
        self.shared.queue.borrow_mut().course.changes.attachments.insert(name, bytes);
    }

    /// Removes an attachment, from the next snapshot on.
    pub fn detach(&mut self, name: impl Into<String>) {
        self.shared.queue.borrow_mut().course.changes.attachments.insert(name.into(), None);
    }

    async fn after_flush<R>(
        &mut self,
        mut call: impl FnMut(&mut Course) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let flushed = self.flush(self.shared.options.drop_deadline).await;
        let course = self.shared.queue.borrow().course.clone();
        course.check_flushed::<T>(flushed, true)?;
        let on_a_copy = || {
            let mut copy = course.clone();
            call(&mut copy).map(|result| (copy, result))
        };
        let (copy, result) = self.shared.store.mirror.transact(on_a_copy).await?;
        self.shared.queue.borrow_mut().course.merge(copy);
        Ok(result)
    }
}

impl<T: Root + Send> Shared<T> {
    fn callback(self: &Rc<Self>, call: fn(&Rc<Self>)) -> impl Fn() + use<T> {
        let weak = Rc::downgrade(self);
        move || Weak::upgrade(&weak).iter().for_each(call)
    }

    fn wake(&self) {
        self.waker.take().into_iter().for_each(Waker::wake);
    }

    fn hurry(self: &Rc<Self>) {
        self.queue.borrow_mut().hurry();
        self.advance();
    }

    /// Starts the write that is due, or a timer for the next.
    fn advance(self: &Rc<Self>) {
        let mut queue = self.queue.borrow_mut();
        let delay = queue.delay().filter(|delay| !delay.is_zero());
        self.timer.set(delay.map(|delay| Timer::new(delay, self.callback(Self::advance))));
        if let Some(jobs) = queue.start() {
            // It starts in a microtask, which runs even while the page is being left.
            wasm_bindgen_futures::spawn_local(self.clone().write(jobs));
        }
    }

    async fn write(self: Rc<Self>, jobs: Vec<Job<T>>) {
        let (mut jobs, mut failure) = (fold(jobs, &self.store.inner), None);
        while let Some(job) = jobs.first_mut() {
            let tick = self.writer.borrow_mut().accept(job);
            let on_a_copy = || {
                let mut copy = self.writer.borrow().clone();
                copy.write(job).map(|outcome| (copy, outcome))
            };
            let result = self.store.mirror.transact(on_a_copy).await.map(|(copy, outcome)| {
                self.writer.replace(copy);
                outcome
            });
            self.queue.borrow_mut().course.note_write(tick, self.writer.borrow().pending.clone());
            failure = result.as_ref().err().map(Error::duplicate);
            let mut outcome = result.unwrap_or_else(AutosaveOutcome::Failed);
            if let AutosaveOutcome::Saved(saved) = &mut outcome {
                self.store.refusal.tell(&mut saved.warnings);
            }
            match &self.options.listener {
                Some(listener) => listener(outcome),
                None => self.queue.borrow_mut().outcomes.push(outcome),
            }
            if failure.as_ref().is_some_and(may_pass) {
                break;
            }
            jobs.remove(0);
        }
        self.queue.borrow_mut().finish(failure, jobs);
        self.wake();
        self.advance();
    }
}

impl<T: Root + Send> Drop for Autosave<T> {
    fn drop(&mut self) {
        self.shared.hurry();
    }
}

/// Runs once the handle is gone and the last write has ended.
impl<T> Drop for Shared<T> {
    fn drop(&mut self) {
        for outcome in &self.queue.get_mut().outcomes {
            if let AutosaveOutcome::Failed(error) = outcome {
                host::log(&format!("an autosave failed: {error}"));
            }
        }
    }
}

impl<T: Root + Send> fmt::Debug for Autosave<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Autosave")
            .field("options", &self.shared.options)
            .field("is_busy", &self.is_busy())
            .finish_non_exhaustive()
    }
}
