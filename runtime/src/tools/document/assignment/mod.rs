//! Sets one value of a save by its path, for `savewright edit --set`.
//!
//! It writes the save as JSON with the new value in its place, and reads that back. So a value is
//! spelled and checked just as in an edited file.

mod path;

use savewright_model::Textual;

use path::Segment;

use super::Document;
use crate::file::format::mods;
use crate::payload::json::{self, Reader};
use crate::payload::transcoder::{
    Map, Message, Node, NodeKind, RawValue, Sequence, Style, Table, Transcoder, invalid,
};
use crate::{Compression, Error, Limits, Options};

/// JSON, or why there is none.
type Json = Result<String, String>;

impl Document {
    /// Carries out an assignment such as `party[2].gold=500`. After an error the save is as it was.
    pub fn assign(&mut self, assignment: &str, limits: &Limits) -> Result<(), Error> {
        let (path, text) = path::parse(assignment).map_err(invalid)?;
        // The game may have a field `mods` too, which a leading dot always means.
        if let [first, name, path @ ..] = &path[..]
            && first.text == "mods"
            && !assignment.starts_with('.')
        {
            let name = unquoted(name.text).unwrap_or_else(|| name.text.into());
            if let Some(save) = self.body.attachments.to_mut().get_mut(&mods::attachment_of(&name))
            {
                let in_mod = |error| mods::in_mod(&name, error);
                let mut own = Self::of_mod(save, limits).map_err(in_mod)?;
                own.make(Assignment { path, text }, limits).map_err(in_mod)?;
                if own.is_edited {
                    *save =
                        own.write(&Options::new().limits(*limits).compression(Compression::None))?;
                    self.is_edited = true;
                }
                return Ok(());
            }
            let root = self.schema.types.get(&self.schema.root);
            if !root.is_some_and(|root| root.fields().any(|field| field.name == "mods")) {
                let known = mods::all(self.attachments()).map(|(name, _)| json::string(name));
                let known = known.reduce(|all, name| all + ", " + &name).unwrap_or("none".into());
                let name = json::string(&name);
                return Err(invalid(format!("the save has no mod {name}; its mods: {known}")));
            }
        }
        self.make(Assignment { path: &path, text }, limits)
    }

    fn make(&mut self, assignment: Assignment<'_>, limits: &Limits) -> Result<(), Error> {
        let transcoder = Transcoder::of_root(&self.schema);
        let old = transcoder.canonical(self.payload(), limits, None)?;
        let json = assignment.json(transcoder.value(&old)).map_err(invalid)?;
        // The line and the column are of a text that nobody has seen.
        let new = transcoder
            .from_json(&json, limits)
            .map_err(|error| Error::new(error.kind(), error.message()).at(error.path().clone()))?;
        self.is_edited |= new != old;
        self.body.payload = new;
        Ok(())
    }
}

/// The path that is left to walk, and the value for its end.
#[derive(Clone, Copy)]
struct Assignment<'a> {
    path: &'a [Segment<'a>],
    text: &'a str,
}

impl Assignment<'_> {
    /// Returns the value with the assignment made.
    fn json(self, value: RawValue<'_>) -> Json {
        let [segment, path @ ..] = self.path else {
            return literal(value.table, value.node, self.text);
        };
        let (rest, value, place) = (Self { path, ..self }, value.bare(), segment.before);
        match &value.node.kind {
            NodeKind::Message(message) => rest.in_message(*segment, value, message),
            NodeKind::Sequence(sequence) => rest.in_sequence(*segment, value, sequence),
            NodeKind::Map(map) => rest.in_map(*segment, value, map),
            NodeKind::Option(_) => Err(format!("`{place}` is null; first set it as a whole")),
            _ => rest.in_variant(*segment, value),
        }
    }

    /// Returns a part that the save does not have yet. Only the end of a path may add one, so that
    /// a slip in the middle is an error.
    fn added(self, table: &Table, node: &Node, missing: String) -> Json {
        if self.path.is_empty() { literal(table, node, self.text) } else { Err(missing) }
    }

    fn in_message(self, segment: Segment<'_>, value: RawValue<'_>, message: &Message) -> Json {
        let names = message.fields.iter().map(|field| field.name.as_str());
        let index = names.clone().position(|name| name == segment.text);
        let index = index.ok_or_else(|| unknown("field", segment, names.clone()))?;
        let parts = self.among(value.fields().map(|field| field.value), index)?;
        Ok(match (message.style, &message.positions) {
            (Style::Struct, _) => object(names.zip(parts)),
            (_, Some(positions)) => list(positions.iter().map(|index| parts[*index].clone())),
            (_, None) => list(parts),
        })
    }

    fn in_sequence(self, segment: Segment<'_>, value: RawValue<'_>, sequence: &Sequence) -> Json {
        let (Segment { text, before: place }, items) = (segment, value.items(sequence.item));
        if let Some((name, key)) = text.split_once('=') {
            let is_wanted = |item: RawValue<'_>| {
                item.key().is_some_and(|own| own.name == name.trim() && is(own.value, key.trim()))
            };
            let index = items.clone().position(is_wanted);
            let index = index.ok_or_else(|| format!("`{place}` has no record with `{text}`"))?;
            return self.among(items, index).map(list);
        }
        let len = items.clone().count();
        let missing = format!("`{place}` has no element [{text}]; its length is {len}");
        match text.parse() {
            Ok(index) if index < len => self.among(items, index).map(list),
            Ok(index) if index == len => {
                let new = self.added(value.table, &value.table[sequence.item], missing)?;
                Ok(list(items.map(whole).chain([new])))
            }
            _ => Err(missing),
        }
    }

    fn in_map(self, segment: Segment<'_>, value: RawValue<'_>, map: &Map) -> Json {
        let (table, entries) = (value.table, value.entries(map));
        let mut keys: Vec<_> = entries.clone().map(|(key, _)| whole(key)).collect();
        let values = entries.clone().map(|(_, value)| value);
        let values = match entries.clone().position(|(key, _)| is(key, segment.text)) {
            Some(index) => self.among(values, index)?,
            None => {
                keys.push(literal(table, &table[map.key], segment.text)?);
                let missing = format!("`{}` has no entry [{}]", segment.before, segment.text);
                values.map(whole).chain([self.added(table, &table[map.value], missing)?]).collect()
            }
        };
        // Errors name the entries of an object by key, and those of a list only by position.
        if value.preview(1).starts_with('{') {
            let names = keys.iter().map(|key| unquoted(key).unwrap_or_else(|| key.clone()));
            return Ok(object(names.zip(values)));
        }
        Ok(list(keys.into_iter().zip(values).map(<[_; 2]>::from).map(list)))
    }

    fn in_variant(self, segment: Segment<'_>, value: RawValue<'_>) -> Json {
        let Segment { text: name, before: place } = segment;
        let Some((variants, id, bytes)) = value.variant() else {
            return Err(format!("`{place}` has no parts; set it as a whole"));
        };
        let names = variants.all.iter().map(|variant| variant.name.as_str());
        let variant = variants.all.iter().find(|variant| variant.name == name);
        let variant = variant.ok_or_else(|| unknown("variant", segment, names))?;
        let body = if variant.id == id {
            self.json(value.child(variant.body, bytes))
        } else {
            let now = value.brief();
            let missing = format!("`{place}` is {now}; first set `{place}={name}`");
            self.added(value.table, &value.table[variant.body], missing)
        };
        Ok(object([(name, body?)]))
    }

    /// Returns each of the parts, with the assignment made in the one at `index`.
    fn among<'v>(
        self,
        parts: impl Iterator<Item = RawValue<'v>>,
        index: usize,
    ) -> Result<Vec<String>, String> {
        let json = |(at, part)| if at == index { self.json(part) } else { Ok(whole(part)) };
        parts.enumerate().map(json).collect()
    }
}

/// Returns the JSON for what a person wrote as a value of this type. A shell takes quotes away, so
/// text needs none.
fn literal<'t>(table: &'t Table, mut node: &'t Node, text: &str) -> Json {
    loop {
        node = match (&node.kind, node.kind.wrapped()) {
            (NodeKind::Option(_), _) if text == "null" => return Ok(text.into()),
            (NodeKind::Option(item), _) => &table[*item],
            (_, Some(field)) => &table[field.node],
            (_, None) => break,
        };
    }
    if let Some(inside) = unquoted(text) {
        return Ok(json::string(&inside));
    }
    let is_json = matches!(node.kind, NodeKind::Text { kind: Some(Textual::Json), .. });
    if !is_json
        && matches!(node.kind, NodeKind::Text { .. } | NodeKind::Bytes { .. } | NodeKind::Uuid)
    {
        return Ok(json::string(text));
    }
    let mut reader = Reader::new(text);
    match reader.verbatim().and_then(|json| reader.finish().map(|()| json)) {
        Ok(json) => Ok(json.into()),
        Err(error) if text.trim_start().starts_with(['{', '[']) => {
            Err(format!("the value is not JSON: {error}"))
        }
        Err(_) => Ok(json::string(text.trim())),
    }
}

/// Returns what the text spells, if all of it is one JSON string.
fn unquoted(text: &str) -> Option<String> {
    let mut reader = Reader::new(text);
    let inside = reader.string().ok()?;
    reader.finish().ok().map(|()| inside.into())
}

/// Says whether a path means this key.
fn is(key: RawValue<'_>, text: &str) -> bool {
    let is_spelled = |json: String| path::is_same_json(&json, &whole(key));
    key.brief() == text || literal(key.table, key.node, text).is_ok_and(is_spelled)
}

fn unknown<'a>(
    what: &str,
    Segment { text, before }: Segment<'_>,
    known: impl Iterator<Item = &'a str> + Clone,
) -> String {
    let place = if before.is_empty() { "the save".into() } else { format!("`{before}`") };
    let hint = match savewright_model::nearest(text, known.clone()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("it has: {}", Vec::from_iter(known).join(", ")),
    };
    format!("{place} has no {what} `{text}`; {hint}")
}

fn whole(value: RawValue<'_>) -> String {
    value.preview(usize::MAX)
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(","))
}

fn object(members: impl IntoIterator<Item = (impl AsRef<str>, String)>) -> String {
    let members = members.into_iter().map(|(name, json)| json::string(name.as_ref()) + ":" + &json);
    format!("{{{}}}", Vec::from_iter(members).join(","))
}
