//! RFC 3339, which both a default in a schema and a value in JSON use for a `timestamp`.

use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, FixedOffset, SecondsFormat};

/// A moment in UTC, as the time since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moment {
    /// Whole seconds, negative before 1970.
    pub seconds: i64,
    /// Nanoseconds after them.
    pub nanos: u32,
}

impl Moment {
    /// The first moment of the year 1.
    pub const MIN: Self = Self { seconds: -62_135_596_800, nanos: 0 };
    /// The last moment of the year 9999.
    pub const MAX: Self = Self { seconds: 253_402_300_799, nanos: 999_999_999 };

    /// Makes the moment, if protobuf's `Timestamp` allows it.
    pub const fn new(seconds: i64, nanos: u32) -> Option<Self> {
        let valid = Self::MIN.seconds <= seconds && seconds <= Self::MAX.seconds;
        if valid && nanos <= Self::MAX.nanos { Some(Self { seconds, nanos }) } else { None }
    }
}

/// It prints in UTC, with 0, 3, 6 or 9 decimals.
impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = DateTime::from_timestamp(self.seconds, self.nanos).unwrap_or_default();
        f.write_str(&time.to_rfc3339_opts(SecondsFormat::AutoSi, true))
    }
}

impl FromStr for Moment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // The library would take `30-01-31` for a day of the year 30.
        let has_year = text.bytes().take_while(u8::is_ascii_digit).count() == 4;
        let parse = |text: &str| text.parse::<DateTime<FixedOffset>>().ok().filter(|_| has_year);
        let decimals = text.split_once('.').map_or("", |(_, rest)| rest);
        if decimals.bytes().take_while(u8::is_ascii_digit).count() > 9 {
            return Err("a timestamp has at most nine decimals");
        }
        let Some(time) = parse(text) else {
            return Err(match parse(&format!("{text}Z")) {
                Some(_) => "the time has no zone: add `Z` for UTC, or an offset such as `+01:00`",
                None => "a timestamp is a real day and time, written like 2030-01-31T18:30:00Z",
            });
        };
        // A leap second has a billion nanoseconds or more, and counts as the next second.
        let nanos = time.timestamp_subsec_nanos();
        Self::new(time.timestamp() + i64::from(nanos / 1_000_000_000), nanos % 1_000_000_000)
            .ok_or("a timestamp must lie in the years 1 to 9999")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_moments_match_unix_time() {
        for (text, seconds) in [
            ("0001-01-01T00:00:00Z", -62_135_596_800),
            ("1970-01-01T00:00:00Z", 0),
            ("2000-02-29T12:00:00Z", 951_825_600),
            ("2038-01-19T03:14:07Z", i64::from(i32::MAX)),
            ("9999-12-31T23:59:59Z", 253_402_300_799),
        ] {
            assert_eq!(text.parse(), Ok(Moment { seconds, nanos: 0 }));
            assert_eq!(Moment { seconds, nanos: 0 }.to_string(), text);
        }
    }

    #[test]
    fn every_usual_spelling_is_the_same_moment() {
        for text in ["2017-01-01 00:00:00z", "2017-01-01T05:30:00+0530", "2016-12-31T23:59:60Z"] {
            assert_eq!(text.parse::<Moment>().unwrap().to_string(), "2017-01-01T00:00:00Z");
        }
    }

    #[test]
    fn days_across_all_years_round_trip() {
        for seconds in (Moment::MIN.seconds..Moment::MAX.seconds).step_by(86_400 * 61 + 7) {
            let moment = Moment { seconds, nanos: 120_000 };
            assert_eq!(moment.to_string().parse(), Ok(moment));
        }
    }

    #[test]
    fn impossible_and_ambiguous_times_are_refused() {
        for text in [
            "1900-02-29T00:00:00Z",
            "2030-01-01T00:00:00",
            "2030-13-01T00:00:00Z",
            "30-01-31T00:00:00Z",
            "  30-01-31T00:00:00Z",
            "2030-01-31T00:00:00.0123456789Z",
            "0000-12-31T00:00:00Z",
            "é",
        ] {
            assert!(text.parse::<Moment>().is_err(), "{text}");
        }
    }
}
