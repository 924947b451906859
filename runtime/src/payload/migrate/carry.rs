//! The calls with which a generated step walks down to its hooks, and keeps the path on the way.
//!
//! On an error the path stays where it was, for the driver to read.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use super::{Context, MigrationError};
use crate::payload::codec::{Sink, Value, Writer};
use crate::payload::convert;
use crate::payload::path::Segment;
use crate::{Error, Save, Unknown};

/// What a hook, or the walk down to one, returns.
pub type Result<T> = std::result::Result<T, MigrationError>;

#[inline]
fn within<T>(
    context: &mut Context,
    segment: Segment,
    carry: impl FnOnce(&mut Context) -> Result<T>,
) -> Result<T> {
    context.path.push(segment);
    let new = carry(context)?;
    context.path.pop();
    Ok(new)
}

/// Runs `carry` with the name of a field or a variant on the path.
#[inline]
pub fn named<T>(
    context: &mut Context,
    name: &'static str,
    carry: impl FnOnce(&mut Context) -> Result<T>,
) -> Result<T> {
    within(context, Segment::Name(name.into()), carry)
}

/// Runs `carry` for a hook. It restores the path after an error, since the hook may go on.
pub fn by_hand<T>(
    context: &mut Context,
    carry: impl FnOnce(&mut Context) -> Result<T>,
) -> Result<T> {
    let outer = context.path.clone();
    carry(context).map_err(|error| error.at(&std::mem::replace(&mut context.path, outer)))
}

/// Warns if a hook removed the value, in a place that can do without it.
#[inline]
pub fn or_removed<T>(new: Option<T>, noun: &str, context: &mut Context) -> Option<T> {
    if new.is_none() {
        context.warn(format!("this {noun} no longer exists, so the value was removed"));
    }
    new
}

/// Warns and gives the default if a hook removed the value, in a place that must have one.
#[inline]
pub fn or_default<T>(
    new: Option<T>,
    noun: &str,
    context: &mut Context,
    default: impl FnOnce() -> T,
) -> T {
    new.unwrap_or_else(|| {
        context.warn(format!("this {noun} no longer exists, so the default took its place"));
        default()
    })
}

/// Converts the elements of a list with no hook below it.
#[inline]
pub fn plain_list<Old, New>(mut old: Vec<Old>, mut carry: impl FnMut(Old) -> New) -> Vec<New> {
    // `collect` can reuse the old list's memory, but it is far more code, for each pair of types.
    if !cfg!(debug_assertions) {
        return old.into_iter().map(carry).collect();
    }
    // So are an iterator and `reverse`. With no hook, the order of the work cannot show.
    let mut backwards = Vec::with_capacity(old.len());
    while let Some(item) = old.pop() {
        backwards.push(carry(item));
    }
    drop(old);
    let mut new = Vec::with_capacity(backwards.len());
    while let Some(item) = backwards.pop() {
        new.push(item);
    }
    new
}

/// Converts the elements of a set with no hook below it.
pub fn plain_set<Old, New: Ord>(
    old: BTreeSet<Old>,
    carry: impl FnMut(Old) -> New,
) -> BTreeSet<New> {
    old.into_iter().map(carry).collect()
}

/// Converts the elements of a list. `None` leaves one out.
#[inline]
pub fn list<Old, New>(
    context: &mut Context,
    old: Vec<Old>,
    mut carry: impl FnMut(&mut Context, Old) -> Result<Option<New>>,
) -> Result<Vec<New>> {
    let (len, mut index, mut failure) = (old.len(), 0, None);
    context.path.push(Segment::Index(0));
    // The error stays outside the iterator, where each adapter would copy the element once more.
    let items = old.into_iter().filter_map(|item| {
        if failure.is_some() {
            return None;
        }
        context.path.move_to(index);
        index += 1;
        match carry(context, item) {
            Ok(new) => new,
            Err(error) => {
                failure = Some(error);
                None
            }
        }
    });
    // Then `collect` reuses the old list's memory. Otherwise it would grow the new one by doubling.
    let new = if const { size_of::<New>() <= size_of::<Old>() && align_of::<New>() == align_of::<Old>() }
    {
        items.collect()
    } else {
        let mut new = Vec::with_capacity(len);
        items.for_each(|item| new.push(item));
        new
    };
    if let Some(error) = failure {
        return Err(error);
    }
    context.path.pop();
    Ok(new)
}

/// Converts the elements of a set. Those that become equal merge.
pub fn set<Old, New: Ord>(
    context: &mut Context,
    old: BTreeSet<Old>,
    carry: impl FnMut(&mut Context, Old) -> Result<Option<New>>,
) -> Result<BTreeSet<New>> {
    list(context, Vec::from_iter(old), carry).map(BTreeSet::from_iter)
}

/// Adds an element of a list to the set that the list becomes.
pub fn add_to_set<T: Ord>(set: &mut BTreeSet<T>, item: Option<T>, context: &mut Context) {
    if item.is_some_and(|item| !set.insert(item)) {
        context.warn_of_change(format_args!("the list is now a set, so this repeat was removed"));
    }
}

/// Converts the elements of an array.
pub fn array<Old, New, const N: usize>(
    context: &mut Context,
    old: [Old; N],
    mut carry: impl FnMut(&mut Context, Old) -> Result<New>,
) -> Result<[New; N]> {
    let new = list(context, old.into(), |context, item| carry(context, item).map(Some))?;
    Ok(new.try_into().unwrap_or_else(|_| unreachable!("no element was left out")))
}

/// Converts the entries of a map. `None` leaves one out, and keys that become equal are an error.
pub fn map<OldKey: Debug, Old, Key: Ord + Debug, New>(
    context: &mut Context,
    old: BTreeMap<OldKey, Old>,
    mut carry: impl FnMut(&mut Context, OldKey, Old) -> Result<Option<(Key, New)>>,
) -> Result<BTreeMap<Key, New>> {
    let mut new = BTreeMap::new();
    for (key, value) in old {
        within(context, Segment::Key(format!("{key:?}")), |context| {
            let Some((key, value)) = carry(context, key, value)? else { return Ok(()) };
            if new.contains_key(&key) {
                return Err(repeated_key(&key));
            }
            new.insert(key, value);
            Ok(())
        })?;
    }
    Ok(new)
}

/// Makes the error for a map's key that an earlier entry has become too.
#[cold]
pub(crate) fn repeated_key(key: &dyn Debug) -> MigrationError {
    MigrationError::new(format!(
        "this key and an earlier one both become `{key:?}`; give each its own, or merge the entries \
         in a `convert` hook on the map's field"
    ))
}

/// Reads an `@other` variant whose ID the new version may know. No rule asks for this change, so
/// data that does not fit must not fail the load.
pub fn reread<New: Value + Default>(
    context: &mut Context,
    unknown: Unknown,
    other: fn(Unknown) -> New,
) -> New {
    let id = unknown.id();
    let read = |unknown| other(unknown).encode().and_then(|bytes| New::decode(&bytes));
    read(unknown).unwrap_or_else(|error| {
        warn_of_reset(context, id, &error);
        read(Unknown::new(id, &[])).unwrap_or_default()
    })
}

/// Warns that the data of an unknown variant did not fit the variant that now has its ID.
pub(crate) fn warn_of_reset(context: &mut Context, id: i32, error: &Error) {
    let cause = error.message();
    context.warn(format!("the unknown variant {id} does not fit, and was reset: {cause}"));
}

/// Notes that the step may have left a ref with no target.
pub fn unsettle(context: &mut Context) {
    context.refs_are_sound = false;
}

/// Checks a step's result against its version's constraints. `sections` writes those that the
/// hooks could reach, and with `links` all that hold keys or refs.
pub fn check<New: Value>(
    context: &mut Context,
    new: New,
    links: bool,
    sections: impl FnOnce(&New, &mut Writer),
) -> Result<New> {
    let mut writer = Writer::new(Vec::new(), &context.limits);
    new.audit(writer.audit());
    sections(&new, &mut writer);
    let (size, audit) = (writer.take_bytes().len(), writer.audit());
    context.extent.raise(audit.memory(&context.limits) as u64, size as u64);
    let is_flawless = audit.is_clean(links);
    if links {
        context.refs_are_sound = is_flawless;
    }
    if audit.is_out_of_memory() || !(is_flawless || audit.is_clean(false)) {
        convert::encode(&new, &mut Vec::new(), &context.limits, None)
            .map_err(|error| MigrationError::of_result(&error))?;
    }
    Ok(new)
}
