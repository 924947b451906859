//! The fields of the struct in which an engine's plugin saves each entity, one for each component.

use std::marker::PhantomData;

use savewright_model::{Field, Release, Schema, Type, TypeDef};

use crate::file::mend;
use crate::payload::cache::transcoder_for;
use crate::payload::codec::Registry;
use crate::payload::migrate::timeline_of;
use crate::payload::transcoder::NodeKind;
use crate::payload::wire::{Records, put_delimited, records_with_id};
use crate::{Limits, Root, Save};

/// The fields of `R`. Those of a struct that it always has count as its own.
pub struct RecordFields<R> {
    leaves: Vec<Leaf>,
    record: PhantomData<fn() -> R>,
}

struct Leaf {
    /// The fields that lead to it, and itself.
    path: Vec<Field>,
    /// The version that added it.
    since: u32,
}

impl<R: Save> RecordFields<R> {
    /// Lists the fields of `R`. There are none unless `R` is a struct of the root `G`.
    pub fn of<G: Root>() -> Self {
        let (releases, mut paths) = (timeline_of::<G>().releases(), Vec::new());
        let name = Registry::of::<R>().map(|(_, ty)| ty).unwrap_or(Type::Bool);
        add_paths(&timeline_of::<G>().current().schema, &name, &[], &mut paths);
        let leaf = |path: Vec<Field>| Leaf { since: since(releases, &name, &path), path };
        Self { leaves: paths.into_iter().map(leaf).collect(), record: PhantomData }
    }

    /// Returns the last version that added a field.
    pub fn last_addition(&self) -> u32 {
        self.leaves.iter().map(|leaf| leaf.since).max().unwrap_or(1)
    }

    /// Takes from `other` the fields that came after `version`, unless a migration has set them.
    pub fn fill_added(&self, record: &mut R, version: u32, other: &R) -> Option<()> {
        // Only JSON gives a list its written default, but a tuple is no object.
        let blank = R::from_json("{}").or_else(|_| R::decode(&[])).ok()?;
        let (mut own, other, blank) = (bytes(record)?, bytes(other)?, bytes(&blank)?);
        for Leaf { path, .. } in self.leaves.iter().filter(|leaf| leaf.since > version) {
            if records_at(&own, path) == records_at(&blank, path) {
                own = replaced(&own, path, &records_at(&other, path));
            }
        }
        *record = R::decode(&own).ok()?;
        Some(())
    }

    /// Returns the names of the optional and `bool` fields that stay set when `clear` runs.
    pub fn left_by(&self, clear: impl Fn(&mut R)) -> Vec<String> {
        let is_left = |path: &&Vec<Field>| {
            let stays = || {
                let mut record = R::decode(&replaced(&[], path, &set_field::<R>(path)?)).ok()?;
                let before = records_at(&bytes(&record)?, path);
                clear(&mut record);
                Some(records_at(&bytes(&record)?, path) == before)
            };
            stays() == Some(true)
        };
        let name = |path: &Vec<Field>| Vec::from_iter(path.iter().map(|own| &*own.name)).join(".");
        self.leaves.iter().map(|leaf| &leaf.path).filter(is_left).map(name).collect()
    }
}

fn fields_of<'a>(schema: &'a Schema, ty: &Type) -> Option<&'a [Field]> {
    let Type::Named(name) = ty else { return None };
    let TypeDef::Struct(fields) = schema.types.get(name)? else { return None };
    Some(fields)
}

fn add_paths(schema: &Schema, ty: &Type, above: &[Field], paths: &mut Vec<Vec<Field>>) {
    for field in fields_of(schema, ty).unwrap_or_default() {
        let path = [above, std::slice::from_ref(field)].concat();
        match fields_of(schema, &field.ty) {
            Some(_) => add_paths(schema, &field.ty, &path, paths),
            None => paths.push(path),
        }
    }
}

/// Returns the version that added a field. A field that a `move` filled is as old as the value that
/// it got.
fn since(releases: &[Release], record: &Type, path: &[Field]) -> u32 {
    let mut record = record.clone();
    for (earlier, later) in releases.iter().zip(&releases[1..]).rev() {
        let rules = |verb| {
            let rules = later.rules.iter();
            rules.filter_map(move |rule| rule.strip_prefix(verb)?.split_once(" -> "))
        };
        let is_record = |name: &str| record == Type::Named(name.into());
        if let Some((old, _)) =
            rules("rename ").find(|(old, new)| !old.contains('.') && is_record(new))
        {
            record = Type::Named(old.into());
        }
        let is_on_path = |name: &str| path.iter().any(|field| field.name == name);
        let is_moved = rules("move ").any(|(_, to)| to.rsplit('.').next().is_some_and(is_on_path));
        let step = |ty, field: &Field| {
            Some(&fields_of(&earlier.schema, ty)?.iter().find(|old| old.id == field.id)?.ty)
        };
        if path.iter().try_fold(&record, step).is_none() {
            let is_added = !is_moved && fields_of(&earlier.schema, &record).is_some();
            return if is_added { later.schema.version.major } else { 1 };
        }
    }
    1
}

fn bytes<R: Save>(record: &R) -> Option<Vec<u8>> {
    let (mut out, mut mends) = (Vec::new(), Vec::new());
    mend::encode_or_mend(record, &mut out, &Limits::default(), None, Some(&mut mends)).ok()?;
    Some(out)
}

/// Returns a record that sets an optional or `bool` field.
fn set_field<R: Save>(path: &[Field]) -> Option<Vec<u8>> {
    let record = transcoder_for::<R>().ok()?.value(&[]);
    let value = path.iter().try_fold(record, |outer, field| outer.field(field.id))?;
    let (field, mut out) = (path.last()?, Vec::new());
    let item = match &value.node.kind {
        NodeKind::Option(item) => &value.table[*item].kind,
        kind if field.ty == Type::Bool => kind,
        _ => return None,
    };
    if let NodeKind::Number(number) = item {
        number.put_field(
            &mut out,
            field.id,
            if field.ty == Type::Bool { 1 } else { number.default },
        );
    } else {
        put_delimited(&mut out, field.id, &[]);
    }
    Some(out)
}

fn inside(message: &[u8], id: u32) -> &[u8] {
    Records::new(message).flatten().find(|record| record.id == id).map_or(&[], |own| own.value)
}

fn records_at(message: &[u8], path: &[Field]) -> Vec<u8> {
    let Some((leaf, above)) = path.split_last() else { return Vec::new() };
    let holder = above.iter().fold(message, |message, field| inside(message, field.id));
    records_with_id(holder, leaf.id)
}

fn replaced(message: &[u8], path: &[Field], records: &[u8]) -> Vec<u8> {
    let Some((field, below)) = path.split_first() else { return Vec::new() };
    let others = Records::new(message).flatten().filter(|record| record.id != field.id);
    let mut out: Vec<_> = others.flat_map(|record| record.raw).copied().collect();
    if below.is_empty() {
        out.extend_from_slice(records);
    } else {
        put_delimited(&mut out, field.id, &replaced(inside(message, field.id), below, records));
    }
    out
}
