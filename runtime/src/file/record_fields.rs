//! The fields of the struct in which an engine's plugin saves each entity, one for each component.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use savewright_model::{Field, Member, Schema, Timeline, Type, TypeDef, Version};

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
    timeline: &'static Timeline,
    record: PhantomData<fn() -> R>,
}

struct Leaf {
    /// The fields that lead to it, and itself.
    path: Vec<Field>,
    /// The versions whose records do not have it.
    lacking: Vec<Version>,
}

impl<R: Save> RecordFields<R> {
    /// Lists the fields of `R`. There are none unless `R` is a struct of the root `G`.
    pub fn of<G: Root>() -> Self {
        let (timeline, mut paths) = (timeline_of::<G>(), Vec::new());
        let name = Registry::of::<R>().map(|(_, ty)| ty).unwrap_or(Type::Bool);
        add_paths(&timeline.current().schema, &name, &[], &mut paths);
        let leaf = |path: Vec<Field>| Leaf { lacking: lacking(timeline, &name, &path), path };
        Self { leaves: paths.into_iter().map(leaf).collect(), timeline, record: PhantomData }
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
        let (mut own, other, blank) =
            (bytes(record)?, bytes(other)?, bytes(&R::decode(&[]).ok()?)?);
        for Leaf { path, .. } in self.added_after(version) {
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
