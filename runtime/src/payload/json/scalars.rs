//! Reads the JSON values that hold no other values.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use savewright_model::{Int, Moment, nearest};

use super::writer::{MAX_QUOTED, quoted};
use super::{Reader, decimal};
use crate::payload::transcoder::{NodeKind, invalid, overflow, put_time};
use crate::{Error, Uuid};

const BILLION: i128 = 1_000_000_000;

impl Reader<'_> {
    #[inline]
    pub(crate) fn boolean(&mut self) -> Result<bool, Error> {
        self.scalar("true or false", |word| word.parse().ok())
    }

    #[inline]
    pub(super) fn integer(&mut self, int: Int) -> Result<i128, Error> {
        let fitting = |word: &str| match decimal::integer(word)? {
            value if (int.lowest()..=int.highest()).contains(&value) => Some(Ok(value)),
            _ => Some(Err(overflow(format_args!("{word:.MAX_QUOTED$}"), int))),
        };
        self.scalar("a whole number", fitting)?
    }

    /// Reads straight into `F`, since rounding twice can miss the nearest `f32`.
    #[inline]
    pub(super) fn float<F>(&mut self) -> Result<F, Error>
    where
        F: std::str::FromStr + Into<f64> + Copy,
    {
        self.scalar("a number", |word| {
            let value: F = word.parse().ok()?;
            if value.into().is_infinite() && word.contains(|c: char| c.is_ascii_digit()) {
                let bits = 8 * size_of::<F>();
                return Some(Err(invalid(format!("{word:.MAX_QUOTED$} does not fit in f{bits}"))));
            }
            Some(Ok(value))
        })?
    }

    /// Reads base64 in either alphabet, padded or not.
    pub(crate) fn base64(&mut self) -> Result<Vec<u8>, Error> {
        let text = self.string()?;
        let text = text.trim_end_matches('=');
        STANDARD_NO_PAD
            .decode(text)
            .or_else(|_| STANDARD_NO_PAD.decode(text.replace('-', "+").replace('_', "/")))
            .map_err(|_| self.here(invalid("bytes are written in base64, and this is not base64")))
    }

    /// Appends the contents of a bytes, uuid, timestamp or duration record.
    pub(super) fn formatted(&mut self, kind: &NodeKind, out: &mut Vec<u8>) -> Result<(), Error> {
        match kind {
            NodeKind::Uuid => out.extend_from_slice(self.parsed::<Uuid>()?.as_bytes()),
            NodeKind::Timestamp => {
                let Moment { seconds, nanos } = self.parsed()?;
                put_time(out, seconds, nanos);
            }
            NodeKind::Duration => {
                let (nanos, _) =
                    self.scalar("a number of seconds", |word| decimal::scaled(word, 9))?;
                let seconds = i64::try_from(nanos / BILLION).ok().filter(|_| nanos >= 0);
                let outside =
                    || invalid(format!("a duration must lie in 0..={} seconds", i64::MAX));
                put_time(out, seconds.ok_or_else(outside)?, (nanos % BILLION) as u32);
            }
            _ => out.append(&mut self.base64()?),
        }
        Ok(())
    }

    /// Reads a string, as `T` reads it.
    pub(crate) fn parsed<T: std::str::FromStr<Err: std::fmt::Display>>(
        &mut self,
    ) -> Result<T, Error> {
        let text = self.string()?;
        text.parse().map_err(|why| self.here(invalid(format!("{}: {why}", quoted(&text)))))
    }
}

/// Makes the error for a name that is not among `known`. `what` reads like "field".
#[cold]
pub(crate) fn unknown_name<'a>(
    what: &str,
    written: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Error {
    const MAX_LISTED: usize = 8;
    let known = Vec::from_iter(known);
    let hint = match (nearest(written, known.iter().copied()), known.len()) {
        (Some(name), _) => format!("did you mean \"{name}\"?"),
        (None, 0) => "none is expected here".into(),
        (None, ..=MAX_LISTED) => format!("expected one of: {}", known.join(", ")),
        (None, _) => format!("expected one of: {}, …", known[..MAX_LISTED].join(", ")),
    };
    invalid(format!("there is no {what} {}; {hint}", quoted(written)))
}
