//! The fields of the struct in which an engine's plugin saves each entity, one for each component.

use std::collections::BTreeMap;
use std::mem;

use savewright_model::{Field, Member, Schema, Timeline, Type, TypeDef, Version};

use crate::file::interpret::AnyValue;
use crate::file::mend;
use crate::payload::cache::transcoder_for;
use crate::payload::codec::Registry;
use crate::payload::migrate::timeline_of;
use crate::{Limits, Root, Save};

/// The fields of `R`. Those of a struct that it always has count as its own.
pub struct RecordFields<R> {
    leaves: Vec<Leaf>,
    timeline: &'static Timeline,
    /// A record with nothing but defaults, if that is valid.
    blank: Option<AnyValue>,
    // These two spare its users the bound `R: Save`.
    take_apart: fn(&R) -> Option<AnyValue>,
    build: fn(&AnyValue) -> Option<R>,
}

struct Leaf {
    /// The fields that lead to it, and itself.
    path: Vec<Field>,
    /// The versions whose records do not have it.
    lacking: Vec<Version>,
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
        let (timeline, mut paths) = (timeline_of::<G>(), Vec::new());
        let name = Registry::of::<R>().map(|(_, ty)| ty).unwrap_or(Type::Bool);
        let schema = &timeline.current().schema;
        add_paths(schema, &name, &[], &mut paths);
        let leaf = |path: Vec<Field>| Leaf {
            lacking: lacking(timeline, &name, &path),
            set: set_value(schema, &path),
            path,
        };
        // Only JSON gives a list its written default, but a tuple is no object.
        let blank =
            R::from_json("{}").or_else(|_| R::decode(&[])).ok().as_ref().and_then(take_apart);
        Self { leaves: paths.into_iter().map(leaf).collect(), timeline, blank, take_apart, build }
    }

    /// Says whether a record that this version wrote lacks a field.
    pub fn is_old(&self, version: Version) -> bool {
        self.added_after(version).next().is_some()
    }

    fn added_after(&self, version: Version) -> impl Iterator<Item = &Leaf> {
        let all = self.timeline.releases().iter().map(|release| release.schema.version);
        let nearest = all.clone().rfind(|own| *own <= version).or(all.min());
        self.leaves
            .iter()
            .filter(move |leaf| nearest.is_some_and(|own| leaf.lacking.contains(&own)))
    }

    /// Takes from `other` the fields that came after `version`, unless a migration has set them.
    pub fn fill_added(&self, record: &mut R, version: Version, other: &R) -> Option<()> {
        let (mut own, mut other) = ((self.take_apart)(record)?, (self.take_apart)(other)?);
        let mut blank = self.blank.clone()?;
        for leaf in self.added_after(version) {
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

/// Lists the versions whose saves have a step ahead of them that adds a field. A field that a `move`
/// filled is as old as the value that it got.
fn lacking(timeline: &Timeline, record: &Type, path: &[Field]) -> Vec<Version> {
    let (current, ids) = (timeline.current().schema.version, path.iter().map(|field| field.id));
    // The record's type and the IDs on the way to the field, in each version that has it.
    let mut having = BTreeMap::from([(current, (record.clone(), Vec::from_iter(ids)))]);
    let mut lacking = Vec::new();
    for link in Vec::from_iter(timeline.steps()).into_iter().rev() {
        let Some((record, ids)) = having.get(&link.new.version) else {
            lacking.extend(lacking.contains(&link.new.version).then_some(link.old.version));
            continue;
        };
        let mut renames = link.step.renamed_types.iter();
        let old_name = renames.find(|(_, new)| *record == Type::Named(new.to_string()));
        let record = old_name.map_or(record.clone(), |(old, _)| Type::Named(old.clone()));
        let mut ty = &record;
        let old_id = |id: &u32| {
            let Type::Named(name) = ty else { return None };
            let field =
                link.old.types.field(name, link.step.old_member(name, Member::Field(*id))?)?;
            ty = &field.ty;
            Some(field.id)
        };
        let moves =
            link.rules.iter().filter_map(|rule| rule.strip_prefix("move ")?.rsplit('.').next());
        let is_moved = moves.into_iter().any(|to| path.iter().any(|field| field.name == to));
        match ids.iter().map(old_id).collect() {
            Some(ids) => _ = having.insert(link.old.version, (record, ids)),
            None if is_moved || fields_of(link.old, &record).is_none() => {}
            None => lacking.push(link.old.version),
        }
    }
    lacking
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
