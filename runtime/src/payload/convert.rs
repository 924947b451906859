//! Between a typed value and its payload: the fast codec first, the transcoder where that fails.

use std::mem::ManuallyDrop;

use super::cache::transcoder_for;
use super::codec::{Audit, Form, Sink, Value, Writer, guess, marks};
#[cfg(feature = "file")]
use super::excerpt::Excerpt;
use super::transcoder::{Mode, Transcoder};
use crate::{Error, ErrorKind, Limits, Warning};

/// Where the warnings about refs to nothing go. `None` for a value that is not a whole save.
pub(crate) type Dangling<'a> = Option<&'a mut Vec<Warning>>;

/// Builds a transcoder, which a sound payload never needs.
pub(crate) type LazyTranscoder<'a> = &'a dyn Fn() -> Result<&'static Transcoder, Error>;

/// The longest payload that is searched for the place where memory ran out.
const MAX_SEARCHED: usize = 1 << 20;

/// Appends the canonical payload, or nothing on an error.
#[inline]
pub(crate) fn encode<T: Value>(
    value: &T,
    out: &mut Vec<u8>,
    limits: &Limits,
    mut dangling: Dangling<'_>,
) -> Result<(), Error> {
    encode_or(value, out, limits, dangling.is_some(), &mut |written, audit| {
        repair_written(written, audit, &transcoder_for::<T>, limits, dangling.take())
    })
}

/// Does what [`repair`] does for our own writer's bytes, and where it can reads only a part of them.
#[cold]
pub(crate) fn repair_written(
    written: &[u8],
    audit: &Audit,
    transcoder: LazyTranscoder<'_>,
    limits: &Limits,
    mut dangling: Dangling<'_>,
) -> Result<Vec<u8>, Error> {
    if audit.refusal().is_some() {
        return Err(unreadable(audit, limits));
    }
    #[cfg(feature = "file")]
    if let Some(excerpt) = Excerpt::of(written, audit, transcoder()?, limits, dangling.is_some())
        && let Some(payload) = excerpt.whole(&excerpt.bytes, dangling.as_deref_mut())
    {
        return Ok(payload);
    }
    repair(written, audit, transcoder, limits, Mode::Binary, dangling.take())
}

/// Works like [`encode`], for protobuf's own readers.
#[inline]
pub(crate) fn to_protobuf<T: Value>(
    value: &T,
    out: &mut Vec<u8>,
    limits: &Limits,
) -> Result<(), Error> {
    encode_or(value, out, limits, false, &mut |written, audit| match audit.refusal() {
        Some(_) => Err(unreadable(audit, limits)),
        None => repair(written, audit, &transcoder_for::<T>, limits, Mode::ToProtobuf, None),
    })
}

/// Gives the canonical form of what a writer has doubts about.
type Rewrite<'a> = &'a mut dyn FnMut(&[u8], &Audit) -> Result<Vec<u8>, Error>;

/// Appends what the fast writer gives, or else the `canonical` form of that.
#[inline]
pub(crate) fn encode_or<T: Value>(
    value: &T,
    out: &mut Vec<u8>,
    limits: &Limits,
    judges_refs: bool,
    canonical: Rewrite<'_>,
) -> Result<(), Error> {
    let start = out.len();
    let Some(mut audit) = write(value, out, limits, judges_refs) else { return Ok(()) };
    // The marks count from the start of the buffer.
    marks::shift(&mut audit.marks, start, -(start as isize));
    let payload = canonical(&out[start..], &audit);
    out.truncate(start);
    payload.map(|mut payload| if start == 0 { *out = payload } else { out.append(&mut payload) })
}

/// Appends what the fast writer gives, and returns its audit unless that is clean.
#[inline]
pub(crate) fn write<T: Value>(
    value: &T,
    out: &mut Vec<u8>,
    limits: &Limits,
    judges_refs: bool,
) -> Option<Audit> {
    let start = out.len();
    let is_guessed = guess::reserve(out, value);
    let mut writer = Writer::new(std::mem::take(out), limits);
    value.audit(writer.audit());
    value.write_body(&mut writer, Form::PLAIN);
    *out = writer.take_bytes();
    if is_guessed {
        guess::trim(out);
    }
    let audit = writer.audit();
    let fits = !audit.is_out_of_memory() && out.len() - start <= limits.file_size;
    (!fits || !audit.is_clean(judges_refs)).then(|| std::mem::take(audit))
}

/// Reads a payload from any writer.
#[inline]
pub(crate) fn decode<T: Value>(
    payload: &[u8],
    limits: &Limits,
    mut dangling: Dangling<'_>,
) -> Result<T, Error> {
    check_size(payload, limits)?;
    decode_or(payload, limits, dangling.is_some(), &mut |audit| {
        repair(payload, audit, &transcoder_for::<T>, limits, Mode::Binary, dangling.take())
    })
}

/// Works like [`decode`], for what protobuf's own code may have written.
#[inline]
pub(crate) fn from_protobuf<T: Value>(payload: &[u8], limits: &Limits) -> Result<T, Error> {
    check_size(payload, limits)?;
    decode_or(payload, limits, false, &mut |audit| {
        repair(payload, audit, &transcoder_for::<T>, limits, Mode::FromProtobuf, None)
    })
}

/// Reads `payload`, or else the `canonical` form. It holds the one call of the reader, which is
/// therefore inlined and builds the value in place.
fn decode_or<T: Value>(
    payload: &[u8],
    limits: &Limits,
    judges_refs: bool,
    canonical: &mut dyn FnMut(&Audit) -> Result<Vec<u8>, Error>,
) -> Result<T, Error> {
    let mut repaired = None;
    loop {
        let mut audit = Audit::new(limits);
        if let Some(value) = read(repaired.as_deref().unwrap_or(payload), &mut audit)
            && audit.is_whole()
            && (repaired.is_some() || audit.is_clean(judges_refs))
        {
            return Ok(value);
        }
        if repaired.is_some() {
            return Err(unreadable(&audit, limits));
        }
        repaired = Some(canonical(&audit)?);
    }
}

/// Reads JSON. A text that has every field in order, as ours does, needs no canonical form.
pub(crate) fn from_json<T: Value>(text: &str, limits: &Limits) -> Result<T, Error> {
    let transcoder = transcoder_for::<T>()?;
    let mut parsed = transcoder.parse_json(text, limits)?;
    if parsed.len() > limits.file_size {
        parsed = transcoder.from_json(text, limits)?;
        check_size(&parsed, limits)?;
    }
    decode_or(&parsed, limits, false, &mut |audit| {
        check_memory(&parsed, audit, limits)?;
        let canonical = transcoder.from_json(text, limits)?;
        check_size(&canonical, limits).map(|()| canonical)
    })
}

/// Runs the generated reader, whose result counts only if the audit agrees.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read<T: Value>(mut input: &[u8], audit: &mut Audit) -> Option<T> {
    let value = ManuallyDrop::new(T::read_body(&mut input, audit, Form::PLAIN)?);
    value.audit(audit);
    audit.left_over(input);
    Some(ManuallyDrop::into_inner(value))
}

#[inline]
pub(crate) fn check_size(payload: &[u8], limits: &Limits) -> Result<(), Error> {
    #[cold]
    fn too_long(len: usize, limit: usize) -> Error {
        let message = format!(
            "the payload has {len} bytes and the limit is {limit}; raise `Limits::file_size`"
        );
        Error::new(ErrorKind::Limit, message)
    }
    if payload.len() > limits.file_size {
        Err(too_long(payload.len(), limits.file_size))
    } else {
        Ok(())
    }
}

/// Refuses a long payload that took too much memory, since finding the place would take seconds.
fn check_memory(payload: &[u8], audit: &Audit, limits: &Limits) -> Result<(), Error> {
    let is_hopeless = audit.is_out_of_memory() && payload.len() > MAX_SEARCHED;
    if is_hopeless { Err(unreadable(audit, limits)) } else { Ok(()) }
}

/// Returns the canonical form of bytes that the fast codec has doubts about.
#[cold]
pub(crate) fn repair(
    payload: &[u8],
    audit: &Audit,
    transcoder: LazyTranscoder<'_>,
    limits: &Limits,
    mode: Mode,
    dangling: Dangling<'_>,
) -> Result<Vec<u8>, Error> {
    check_size(payload, limits)?;
    check_memory(payload, audit, limits)?;
    // The transcoder goes first, because its errors have a path. But it only estimates memory.
    let canonical = transcoder()?.rewrite(&[payload], limits, mode, dangling);
    let canonical = canonical.map_err(|failure| failure.error)?;
    if audit.is_out_of_memory() { Err(unreadable(audit, limits)) } else { Ok(canonical) }
}

/// Says why a payload that fits the schema does not fit the Rust type.
pub(crate) fn unreadable(audit: &Audit, limits: &Limits) -> Error {
    if audit.is_out_of_memory() {
        let limit = limits.memory;
        let message = format!("the value takes more than {limit} bytes; raise `Limits::memory`");
        Error::new(ErrorKind::Limit, message)
    } else {
        let message = "a value fits the schema but not its Rust type on this platform";
        Error::new(ErrorKind::Invalid, audit.refusal().unwrap_or(message))
    }
}
