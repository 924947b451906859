//! Converts between the game's map keys and the names of parts.

use savewright_model::{Field, Schema, Step, Type, TypeDef, Wire};

use crate::file::format::Name;
use crate::file::format::sections::{number_of, part_name};
use crate::file::interpret::adapt;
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
        None => rewire(schema, id, payload, |plain, stored| (plain, stored))?,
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
        None => {
            payload = rewire(schema, name.id, name.name.clone(), |plain, stored| (stored, plain))?
        }
    }
    K::decode(&payload)
}

/// Returns a part's key as a path prints it, if it is a number or a text.
pub(crate) fn key_text(schema: &Schema, section: &Field, name: &Name) -> Option<String> {
    let Type::Map(key, _) = schema.types.resolve(&section.ty) else { return None };
    match schema.types.resolve(key) {
        Type::Int(_) => Some(number_of(name).to_string()),
        Type::String => Some(crate::payload::json::quoted(&String::from_utf8_lossy(&name.name))),
        _ => None,
    }
}

/// Gives the error of a damaged part that part's path, and the way out.
pub(crate) fn in_entry<T: Root>(error: Error, name: &Name) -> Error {
    let schema = &migrate::timeline_of::<T>().current().schema;
    let section = schema.sections().iter().find(|field| field.id == name.id);
    let Some(section) = section.filter(|_| error.kind() == ErrorKind::Corrupt) else {
        return error;
    };
    let mut path = Path::default();
    path.push(Segment::name(&section.name));
    key_text(schema, section, name).into_iter().for_each(|key| path.push(Segment::Key(key)));
    let message =
        format!("{}; replace or `remove` this entry, or load an earlier save", error.message());
    error.reworded(ErrorKind::Corrupt, message).at(path)
}

/// Encodes a key with another `@wire`. A section's `@wire` reaches the integers of a key that is a
/// tuple or an array. `direction` picks from and to, among the encoding of a lone key and the
/// section's.
fn rewire(
    schema: &Schema,
    id: u32,
    key: Vec<u8>,
    direction: fn(Wire, Wire) -> (Wire, Wire),
) -> Result<Vec<u8>, Error> {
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
    let (from, to) = direction(Wire::default(), attributes.wire);
    let map = first_field(&first_field(&key));
    let adapted = adapt(&map, &holder(from), &holder(to), &Step::default(), &Limits::default())?;
    Ok(first_value(first_value(&adapted)).to_vec())
}

fn first_field(bytes: &[u8]) -> Vec<u8> {
    let mut message = Vec::new();
    put_delimited(&mut message, 1, bytes);
    message
}
