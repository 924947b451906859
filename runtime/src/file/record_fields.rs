//! The fields of the struct in which an engine's plugin saves each entity, one for each component.

use std::mem;

use savewright_model::{Field, Release, Schema, Type, TypeDef};

use crate::file::interpret::AnyValue;
use crate::file::mend;
use crate::payload::cache::transcoder_for;
use crate::payload::codec::Registry;
use crate::payload::migrate::timeline_of;
use crate::{Limits, Root, Save};

/// The fields of `R`. Those of a struct that it always has count as its own.
pub struct RecordFields<R> {
    leaves: Vec<Leaf>,
    /// A record with nothing but defaults, if that is valid.
    blank: Option<AnyValue>,
    // These two spare its users the bound `R: Save`.
    take_apart: fn(&R) -> Option<AnyValue>,
    build: fn(&AnyValue) -> Option<R>,
}

struct Leaf {
    /// The fields that lead to it, and itself.
    path: Vec<Field>,
    /// The version that added it.
    since: u32,
    /// A value that sets it, if it is optional or a `bool`.
    set: Option<AnyValue>,
}

impl Leaf {
    fn of<'r>(&self, record: &'r mut AnyValue) -> Option<&'r mut AnyValue> {
        self.path.iter().try_fold(record, |outer, field| outer.field_mut(field.id))
    }
}

impl<R> RecordFields<R> {
    /// Lists the fields of `R`. There are none unless `R` is a struct of the root `G`.
    pub fn of<G: Root>() -> Self
    where
        R: Save,
    {
        let (releases, mut paths) = (timeline_of::<G>().releases(), Vec::new());
        let name = Registry::of::<R>().map(|(_, ty)| ty).unwrap_or(Type::Bool);
        let schema = &timeline_of::<G>().current().schema;
        add_paths(schema, &name, &[], &mut paths);
        let leaf = |path: Vec<Field>| Leaf {
            since: since(releases, &name, &path),
            set: set_value(schema, &path),
            path,
        };
        let blank = R::decode(&[]).ok().as_ref().and_then(take_apart);
        Self { leaves: paths.into_iter().map(leaf).collect(), blank, take_apart, build }
    }

    /// Returns the last version that added a field.
    pub fn last_addition(&self) -> u32 {
        self.leaves.iter().map(|leaf| leaf.since).max().unwrap_or(1)
    }

    /// Takes from `other` the fields that came after `version`, unless a migration has set them.
    pub fn fill_added(&self, record: &mut R, version: u32, other: &R) -> Option<()> {
        let (mut own, mut other) = ((self.take_apart)(record)?, (self.take_apart)(other)?);
        let mut blank = self.blank.clone()?;
        for leaf in self.leaves.iter().filter(|leaf| leaf.since > version) {
            if leaf.of(&mut own) == leaf.of(&mut blank) {
                mem::swap(leaf.of(&mut own)?, leaf.of(&mut other)?);
            }
        }
        *record = (self.build)(&own)?;
        Some(())
    }

    /// Returns the names of the optional and `bool` fields that stay set when `clear` runs.
    pub fn left_by(&self, clear: impl Fn(&mut R)) -> Vec<String> {
        let name_if_left = |leaf: &Leaf| {
            let mut parts = self.blank.clone()?;
            *leaf.of(&mut parts)? = leaf.set.clone()?;
            let mut record = (self.build)(&parts)?;
            let mut before = (self.take_apart)(&record)?;
            clear(&mut record);
            let is_left = leaf.of(&mut (self.take_apart)(&record)?) == leaf.of(&mut before);
            is_left.then(|| Vec::from_iter(leaf.path.iter().map(|own| &*own.name)).join("."))
        };
        self.leaves.iter().filter_map(name_if_left).collect()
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

fn take_apart<R: Save>(record: &R) -> Option<AnyValue> {
    let (mut out, limits) = (Vec::new(), Limits::default());
    mend::encode_or_mend(record, &mut out, &limits, None, Some(&mut Vec::new())).ok()?;
    AnyValue::read(transcoder_for::<R>().ok()?.value(&out), &mut { usize::MAX })
}

fn build<R: Save>(parts: &AnyValue) -> Option<R> {
    R::decode(&parts.to_payload(transcoder_for::<R>().ok()?).ok()?).ok()
}

fn set_value(Schema { types, .. }: &Schema, path: &[Field]) -> Option<AnyValue> {
    let ty = &path.last()?.ty;
    match types.resolve(ty) {
        Type::Option(item) => {
            Some(AnyValue::Option(Some(AnyValue::of_literal(types, item, None).into())))
        }
        _ => (*ty == Type::Bool).then_some(AnyValue::Bool(true)),
    }
}
