//! Converts between the game's map keys and the names of parts.

use savewright_model::{Field, Schema, Step, Type, TypeDef, Wire};

use crate::file::format::Name;
use crate::file::format::sections::{number_of, part_name};
use crate::file::interpret::adapt;
use crate::payload::json::quoted;
use crate::payload::path::Segment;
use crate::payload::transcoder::{NodeKind, RawValue, first_value};
use crate::payload::wire::put_delimited;
use crate::payload::{cache, migrate};
use crate::{Error, ErrorKind, Limits, Path, Root, Save};

/// Returns what a map holds as its key, in the payload of a lone `K`: the payload itself, unless
/// that is only a wrapper round a scalar.
fn unwrapped(payload: RawValue<'_>) -> Option<RawValue<'_>> {
    payload.unwrapped().filter(|inner| !inner.node.kind.is_repeated())
}

/// Returns the name of the part with this key.
pub(crate) fn name_of<K: Save>(schema: &Schema, id: u32, key: &K) -> Result<Name, Error> {
    let (transcoder, payload) = (cache::transcoder_for::<K>()?, key.encode()?);
    let name = match unwrapped(transcoder.value(&payload)) {
        Some(scalar) => part_name(scalar),
        None => rewire(schema, id, payload, false)?[..].into(),
    };
    Ok(Name::part(id, name))
}

/// Undoes [`name_of`].
pub(crate) fn key_of<K: Save>(schema: &Schema, name: &Name) -> Result<K, Error> {
    let mut payload = Vec::new();
    match unwrapped(cache::transcoder_for::<K>()?.value(&[])).map(|scalar| &scalar.node.kind) {
        Some(NodeKind::Number(number)) => {
            number.put_field(&mut payload, 1, number.raw_of_int(number_of(name)));
        }
        Some(_) => payload = first_field(&name.name),
        None => payload = rewire(schema, name.id, name.name.to_vec(), true)?,
    }
    K::decode(&payload)
}

/// Returns the path of a section or a part. It shows a part's key only if that is a number or a text.
pub(crate) fn path_of(schema: &Schema, name: &Name) -> Option<Path> {
    let section =
        schema.sections().iter().find(|field| name.is_payload() && field.id == name.id)?;
    let mut path = Path::default();
    path.push(Segment::name(&section.name));
    if let Type::Map(key, _) = schema.types.resolve(&section.ty)
        && name.is_part()
    {
        match schema.types.resolve(key) {
            Type::Int(_) => path.push(Segment::Key(number_of(name).to_string())),
            Type::String => path.push(Segment::Key(quoted(&String::from_utf8_lossy(&name.name)))),
            _ => {}
        }
    }
    Some(path)
}

/// Gives the error of a damaged part that part's path, and the way out.
pub(crate) fn in_entry<T: Root>(error: Error, name: &Name) -> Error {
    let path = path_of(&migrate::timeline_of::<T>().current().schema, name);
    let Some(path) = path.filter(|_| error.kind() == ErrorKind::Corrupt) else { return error };
    let message =
        format!("{}; replace or `remove` this entry, or load an earlier save", error.message());
    error.reworded(ErrorKind::Corrupt, message).at(path)
}

/// Encodes a key with another `@wire`. A section's `@wire` reaches the integers of a key that is a
/// tuple or an array. It goes from the encoding of a lone key to the section's, or `back`.
fn rewire(schema: &Schema, id: u32, key: Vec<u8>, back: bool) -> Result<Vec<u8>, Error> {
    let section = schema.sections().iter().find(|field| field.id == id);
    let outermost = section.map(|field| (&field.ty, &field.attributes));
    let layers = std::iter::successors(outermost, |(ty, _)| schema.types.wrapped(ty));
    let Some((Type::Map(ty, _), attributes)) = layers.last() else { return Ok(key) };
    if attributes.wire == Wire::default() {
        return Ok(key);
    }
    // As the key of a map, it gets the wrapper that it has in the section.
    let holder = |wire| {
        let mut field = Field::new(1, "map", Type::Map(ty.clone(), Box::new(Type::Bool)));
        field.attributes.wire = wire;
        let mut types = schema.types.clone();
        types.insert("", TypeDef::Struct(vec![field]));
        Schema { root: String::new(), version: schema.version, types: types.reachable_from("") }
    };
    let (lone, stored) = (Wire::default(), attributes.wire);
    let (from, to) = if back { (stored, lone) } else { (lone, stored) };
    let map = first_field(&first_field(&key));
    let adapted = adapt(&map, &holder(from), &holder(to), &Step::default(), &Limits::default())?;
    Ok(first_value(first_value(&adapted)).to_vec())
}

fn first_field(bytes: &[u8]) -> Vec<u8> {
    let mut message = Vec::new();
    put_delimited(&mut message, 1, bytes);
    message
}
