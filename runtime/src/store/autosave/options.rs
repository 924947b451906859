//! What an autosave can be told.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::AutosaveOutcome;
use crate::payload::host;

/// Where and how often to autosave. The store's [`Options`](crate::Options) say how.
#[derive(Clone)]
#[must_use]
pub struct AutosaveOptions {
    pub(crate) name: String,
    pub(crate) slots: usize,
    pub(super) min_interval: Duration,
    pub(super) period: Option<Duration>,
    pub(crate) drop_deadline: Duration,
    pub(super) use_thread: bool,
    pub(super) ignores_other_loads: bool,
    pub(crate) listener: Option<Arc<dyn Fn(AutosaveOutcome) + Send + Sync>>,
    clock: Option<Arc<dyn Fn() -> Duration + Send + Sync>>,
}

impl Default for AutosaveOptions {
    fn default() -> Self {
        Self {
            name: crate::store::ring::DEFAULT_NAME.into(),
            slots: 3,
            min_interval: Duration::from_secs(10),
            period: None,
            drop_deadline: Duration::from_secs(30),
            use_thread: true,
            ignores_other_loads: false,
            listener: None,
            clock: None,
        }
    }
}

impl AutosaveOptions {
    /// Makes options for the slots `Autosave 1` to `Autosave 3`, written at most every 10 seconds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the slots with this text, a space and a number from 1.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets how many slots take turns. 0 counts as 1.
    pub fn slots(self, slots: usize) -> Self {
        Self { slots: slots.max(1), ..self }
    }

    /// Sets the least time from the start of one write to the start of the next. A flush ignores it.
    pub fn min_interval(self, min_interval: Duration) -> Self {
        Self { min_interval, ..self }
    }

    /// Makes a request whenever this long has passed without a snapshot.
    pub fn every(self, period: Duration) -> Self {
        Self { period: Some(period), ..self }
    }

    /// Sets how long dropping the autosave, or loading through it, waits for the last write. 30
    /// seconds by default.
    pub fn drop_deadline(self, drop_deadline: Duration) -> Self {
        Self { drop_deadline, ..self }
    }

    /// With `false`, writes happen inside `save`, `tick` and `flush`, as they do on a platform that
    /// has no threads.
    pub fn use_thread(self, use_thread: bool) -> Self {
        Self { use_thread, ..self }
    }

    /// Says that the game loads saves only to look at them, for a ghost or a New Game Plus. Otherwise
    /// a load or a new game through another handle is a sign that the next snapshot may be of another game.
    pub fn ignore_other_loads(self) -> Self {
        Self { ignores_other_loads: true, ..self }
    }

    /// Sends each outcome here, on the thread that wrote, in place of keeping it for
    /// [`outcomes`](super::Autosave::outcomes). This also hears of the write that a drop makes.
    pub fn on_outcome(self, listener: impl Fn(AutosaveOutcome) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Measures intervals by this time, from any start, in place of the system's steady clock.
    pub fn clock(self, clock: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        Self { clock: Some(Arc::new(clock)), ..self }
    }

    /// Reads the clock, or gives `None` on a platform that has none.
    pub(crate) fn now(&self) -> Option<Duration> {
        self.clock.as_ref().map_or_else(host::steady_time, |clock| Some(clock()))
    }
}

impl fmt::Debug for AutosaveOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AutosaveOptions")
            .field("name", &self.name)
            .field("slots", &self.slots)
            .field("min_interval", &self.min_interval)
            .field("every", &self.period)
            .field("drop_deadline", &self.drop_deadline)
            .field("use_thread", &self.use_thread)
            .finish_non_exhaustive()
    }
}
