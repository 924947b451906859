//! Names each part by its map key, so that names sort as the payload's entries do.

use savewright_model::{Field, Schema, Type, TypeDef, Wire};

use crate::file::format::{Key, Name, corrupt};
use crate::payload::convert;
use crate::payload::path::Segment;
use crate::payload::transcoder::fault::invalid;
use crate::payload::transcoder::table::{Kind, Map, Slot, Style, Table};
use crate::payload::transcoder::{Transcoder, Value};
use crate::payload::wire::{Records, WireType, put_bytes, put_tag};
use crate::{Error, ErrorKind, Limits, Mend, Path, Root, Save};

/// Added to a number, it makes every `i64` and `u64` an unsigned one of nine bytes.
const BIAS: i128 = 1 << 63;
const NUMBER_LEN: usize = 9;

/// Which of a root's fields are `@split`.
pub(crate) struct Sections {
    split: Vec<u32>,
    /// Only if there are any.
    transcoder: Option<Transcoder>,
}

impl Sections {
    pub(crate) fn of(schema: &Schema) -> Self {
        let split = schema.sections().iter().filter(|field| field.attributes.split);
        let split: Vec<_> = split.map(|field| field.id).collect();
        Self { transcoder: (!split.is_empty()).then(|| Transcoder::of_root(schema)), split }
    }

    /// The sections and parts of a canonical payload, in its order.
    pub(crate) fn cut<'a>(&self, payload: &'a [u8]) -> Result<Vec<(Name, &'a [u8])>, Error> {
        let (mut entries, mut start, mut end) = (Vec::<(Name, _)>::new(), 0, 0);
        for record in Records::new(payload) {
            let record = record.map_err(corrupt)?;
            let part = self.split.contains(&record.id).then(|| self.part(record.id, record.raw));
            match (entries.last_mut(), part) {
                (Some(last), _) if last.0.id > record.id => {
                    return Err(corrupt("its sections are out of order"));
                }
                (Some(last), None) if last.0.id == record.id => {
                    last.1 = &payload[start..end + record.raw.len()];
                }
                (_, part) => {
                    let name = part.unwrap_or_else(|| Some(Key::section(record.id).into()));
                    entries.push((
                        name.ok_or_else(|| corrupt("a split section is no map"))?,
                        record.raw,
                    ));
                    start = end;
                }
            }
            end += record.raw.len();
        }
        Ok(entries)
    }

    /// The first split section that has more of these parts than its `@max_len` allows.
    pub(crate) fn overflow<'a>(
        &self,
        names: impl Iterator<Item = &'a Name> + Clone,
    ) -> Option<Overflow<'_>> {
        let table = &self.transcoder.as_ref()?.table;
        let Kind::Message(fields) = &table[table.root].kind else { return None };
        fields.slots.iter().filter(|slot| self.split.contains(&slot.id)).find_map(|slot| {
            let Kind::Map(Map { max_len, .. }) = table[slot.node].kind else { return None };
            let len = names.clone().filter(|name| name.id == slot.id).count() as u64;
            (len > max_len).then_some(Overflow { table, slot, len, max_len })
        })
    }

    fn part(&self, id: u32, record: &[u8]) -> Option<Name> {
        let root = self.transcoder.as_ref()?.value(record);
        let Kind::Message(fields) = &root.node.kind else { return None };
        let section = root.child(fields.slot(id)?.node, record);
        let Kind::Map(map) = &section.node.kind else { return None };
        Some(Name::part(id, rank(section.entries(map).next()?.0)))
    }
}

/// A split section with too many entries.
pub(crate) struct Overflow<'a> {
    table: &'a Table,
    slot: &'a Slot,
    len: u64,
    max_len: u64,
}

impl Overflow<'_> {
    /// Takes the excess out of `entries`, from among the last that are new. `None` if too few are.
    pub(crate) fn mend(
        &self,
        entries: &mut Vec<(Name, &[u8])>,
        is_new: impl Fn(&Name) -> bool,
    ) -> Option<Mend> {
        let is_spare = |name: &Name| name.id == self.slot.id && is_new(name);
        let spare = entries.iter().filter(|(name, _)| is_spare(name));
        let first = spare.rev().nth((self.len - self.max_len - 1) as usize)?.0.clone();
        let cut = entries.extract_if(.., |(name, _)| is_spare(name) && *name >= first);
        let records = cut.map(|(_, records)| records).collect::<Vec<_>>().concat();
        let original = Value::of_records(self.table, self.slot.node, &records).preview(usize::MAX);
        let error = self.error();
        let message = format!("{}; these new ones were left out", error.message());
        Some(Mend::new(error.path(), original, message))
    }

    pub(crate) fn error(&self) -> Error {
        let Self { len, max_len, .. } = self;
        let mut error = invalid(format!("it has {len} entries, and may have at most {max_len}"));
        error.path_mut().prepend(Segment::Name(self.slot.name.clone().into()));
        error
    }
}

fn rank(key: Value<'_>) -> Vec<u8> {
    match &key.node.kind {
        Kind::Number(number) => {
            let biased = number.to_int(number.read(key.bytes)) + BIAS;
            biased.to_be_bytes()[size_of::<i128>() - NUMBER_LEN..].to_vec()
        }
        _ => key.bytes.to_vec(),
    }
}

/// What a map holds as its key, in the payload of a lone `K`: the payload itself, unless that is
/// only a wrapper round a scalar.
fn unwrapped(payload: Value<'_>) -> Option<Value<'_>> {
    let Kind::Message(wrapper) = &payload.node.kind else { return None };
    let slot = wrapper.slots.first().filter(|_| wrapper.style == Style::Single)?;
    let is_scalar = !payload.table[slot.node].kind.is_repeated();
    is_scalar.then(|| Value::of_records(payload.table, slot.node, payload.bytes))
}

/// The name of the part with this key.
pub(crate) fn name_of<K: Save>(schema: &Schema, id: u32, key: &K) -> Result<Name, Error> {
    let (transcoder, payload) = (convert::transcoder_for::<K>()?, key.encode()?);
    let name = match unwrapped(transcoder.value(&payload)) {
        Some(scalar) => rank(scalar),
        None => rewire(schema, id, payload, |plain, stored| (plain, stored))?,
    };
    Ok(Name::part(id, name))
}

/// Undoes [`name_of`].
pub(crate) fn key_of<K: Save>(schema: &Schema, name: &Name) -> Result<K, Error> {
    let mut payload = Vec::new();
    match unwrapped(convert::transcoder_for::<K>()?.value(&[])).map(|scalar| &scalar.node.kind) {
        Some(Kind::Number(number)) => {
            put_tag(&mut payload, 1, number.wire);
            number.put(&mut payload, number.raw_of_int(number_of(name)));
        }
        Some(_) => payload = first_field(&name.name),
        None => {
            payload = rewire(schema, name.id, name.name.clone(), |plain, stored| (stored, plain))?
        }
    }
    K::decode(&payload)
}

fn number_of(name: &Name) -> i128 {
    name.name.iter().take(NUMBER_LEN).fold(0, |high, byte| high << 8 | i128::from(*byte)) - BIAS
}

/// A part's key as a path prints it, if it is a number or a text.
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
    let schema = &convert::timeline_of::<T>().current().schema;
    let section = schema.sections().iter().find(|field| field.id == name.id);
    let Some(section) = section.filter(|_| error.kind() == ErrorKind::Corrupt) else {
        return error;
    };
    let mut path = Path::default();
    path.push(Segment::Name(section.name.clone().into()));
    key_text(schema, section, name).into_iter().for_each(|key| path.push(Segment::Key(key)));
    let message =
        format!("{}; replace or `remove` this entry, or load an earlier save", error.message());
    error.reworded(ErrorKind::Corrupt, message).at(path)
}

/// A section's `@wire` reaches the integers of a key that is a tuple or an array. `direction` picks
/// from and to, among the encoding of a lone key and the section's.
fn rewire(
    schema: &Schema,
    id: u32,
    key: Vec<u8>,
    direction: fn(Wire, Wire) -> (Wire, Wire),
) -> Result<Vec<u8>, Error> {
    let section = schema.sections().iter().find(|field| field.id == id);
    let Some((Type::Map(ty, _), attributes)) = section.map(|field| {
        let layers = std::iter::successors(Some((&field.ty, &field.attributes)), |(ty, _)| {
            schema.types.wrapped(ty)
        });
        layers.last().unwrap_or((&field.ty, &field.attributes))
    }) else {
        return Ok(key);
    };
    if attributes.wire == Wire::default() {
        return Ok(key);
    }
    // As the key of a map, it gets the wrapper that it has in the section.
    let holder = |wire| {
        let mut field = Field::new(1, "map", Type::Map(ty.clone(), Box::new(Type::Bool)));
        field.attributes.wire = wire;
        let mut types = schema.types.clone();
        types.insert("", TypeDef::Struct(vec![field]));
        Transcoder::new(&types, &Type::Named(String::new()))
    };
    let (from, to) = direction(Wire::default(), attributes.wire);
    let adapted =
        holder(to).adapt(&holder(from), &first_field(&first_field(&key)), &Limits::default())?;
    let inside =
        |message| Records::new(message).flatten().next().map_or(&[][..], |record| record.value);
    Ok(inside(inside(&adapted)).to_vec())
}

fn first_field(bytes: &[u8]) -> Vec<u8> {
    let mut message = Vec::new();
    put_tag(&mut message, 1, WireType::Len);
    put_bytes(&mut message, bytes);
    message
}
