//! The schema language's `timestamp`.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use savewright_model::Moment;

use super::ParseError;

/// A `timestamp`: a moment in UTC, in the years 1 to 9999. It prints as RFC 3339.
///
/// ```
/// let noon: savewright::Timestamp = "2030-01-01T13:00:00+01:00".parse()?;
/// assert_eq!(noon.to_string(), "2030-01-01T12:00:00Z");
/// # Ok::<(), savewright::ParseError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp(pub(crate) Moment);

impl Timestamp {
    /// 1970-01-01T00:00:00Z, which is the default.
    pub const UNIX_EPOCH: Self = Self(Moment { seconds: 0, nanos: 0 });
    /// The first moment of the year 1.
    pub const MIN: Self = Self(Moment::MIN);
    /// The last moment of the year 9999.
    pub const MAX: Self = Self(Moment::MAX);

    /// Makes the moment this long after the start of 1970. It gives `None` outside the years 1 to
    /// 9999, or for a billion nanoseconds or more.
    pub const fn new(seconds: i64, nanos: u32) -> Option<Self> {
        match Moment::new(seconds, nanos) {
            Some(moment) => Some(Self(moment)),
            None => None,
        }
    }

    /// Returns the system's time. On wasm32-unknown-unknown it needs the feature `web`, and is the
    /// start of 1970 without it.
    pub fn now() -> Self {
        crate::payload::host::now().into()
    }

    /// Returns the whole seconds since 1970, which are negative before it.
    pub const fn seconds(self) -> i64 {
        self.0.seconds
    }

    /// Nanoseconds after [`seconds`](Self::seconds).
    pub const fn nanos(self) -> u32 {
        self.0.nanos
    }

    /// Converts it to std's type. It gives `None` where the platform's cannot hold it: on Windows,
    /// before 1601.
    pub fn to_system_time(self) -> Option<SystemTime> {
        let whole = Duration::from_secs(self.seconds().unsigned_abs());
        let second = match self.seconds() {
            0.. => SystemTime::UNIX_EPOCH.checked_add(whole),
            _ => SystemTime::UNIX_EPOCH.checked_sub(whole),
        };
        second?.checked_add(Duration::new(0, self.nanos()))
    }
}

/// A time outside the years 1 to 9999 becomes the nearer end.
impl From<SystemTime> for Timestamp {
    fn from(time: SystemTime) -> Self {
        let (seconds, nanos) = since_1970(time);
        Self::new(seconds, nanos).unwrap_or(if seconds < 0 { Self::MIN } else { Self::MAX })
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Takes RFC 3339 with any offset. A time with no offset is refused, since it is ambiguous.
impl FromStr for Timestamp {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.parse().map(Self).map_err(ParseError)
    }
}

/// Splits a time into whole seconds since 1970, and the nanoseconds after them.
pub(crate) fn since_1970(time: SystemTime) -> (i64, u32) {
    let nanos = match time.duration_since(SystemTime::UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    };
    (nanos.div_euclid(1_000_000_000) as i64, nanos.rem_euclid(1_000_000_000) as u32)
}
