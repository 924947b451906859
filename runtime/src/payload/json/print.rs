//! Canonical payload to JSON.

use std::fmt::Write;

use savewright_model::{Moment, Textual};

use super::writer::{MAX_EXACT, MAX_QUOTED, Writer, quoted};
use crate::payload::json::SPARE_ID;
use crate::payload::transcoder::{
    Map, Meaning, NodeId, NodeKind, Number, RawValue, Style, too_much_memory,
};
use crate::{Error, Limits, Uuid};

/// How many numbers share a line.
const ROW: usize = 16;

/// The text has grown past its room.
struct Full;

impl RawValue<'_> {
    /// Returns the value as JSON: pretty, with every field, in ID order.
    pub(crate) fn to_json(self, limits: &Limits) -> Result<String, Error> {
        let mut writer = Writer::default();
        self.write_json(limits, &mut writer).map(|()| writer.finish())
    }

    /// Writes it as the writer's next value.
    pub(crate) fn write_json(self, limits: &Limits, writer: &mut Writer) -> Result<(), Error> {
        writer.out.reserve(self.bytes.len().saturating_mul(4).min(limits.memory));
        Printer { writer, room: limits.memory }.value(self).map_err(|Full| too_much_memory(limits))
    }

    /// Returns the value as JSON on one line, cut short after `max_len` characters.
    pub fn preview(self, max_len: usize) -> String {
        let mut writer = Writer::default();
        writer.set_one_line(true);
        // Running out of room is what ends a long value.
        let _ = Printer { writer: &mut writer, room: max_len.saturating_mul(4) }.value(self);
        let mut text = writer.finish();
        if let Some((end, _)) = text.char_indices().nth(max_len) {
            text.replace_range(end.., "…");
        }
        text
    }

    /// Returns the value as a path or a message shows a key.
    pub fn brief(self) -> String {
        match &self.node.kind {
            NodeKind::Text { kind: None, .. } => quoted(&String::from_utf8_lossy(self.bytes)),
            NodeKind::Number(number @ Number { meaning: Meaning::Int { .. }, .. }) => {
                number.to_int(number.read(self.bytes)).to_string()
            }
            _ => self.preview(MAX_QUOTED),
        }
    }
}

struct Printer<'a> {
    writer: &'a mut Writer,
    room: usize,
}

impl Printer<'_> {
    /// Most values are numbers, which are spared the call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, value: RawValue<'_>) -> Result<(), Full> {
        match &value.node.kind {
            _ if self.writer.out.len() > self.room => Err(Full),
            NodeKind::Number(number) => self.number(value, number),
            _ => self.any_value(value.bare()),
        }
    }

    fn any_value(&mut self, value: RawValue<'_>) -> Result<(), Full> {
        match &value.node.kind {
            NodeKind::Number(_) => self.value(value)?,
            NodeKind::Text { kind, .. } => {
                match (kind, str::from_utf8(value.bytes).unwrap_or_default()) {
                    (None, text) => self.writer.string(text),
                    (Some(kind), text) => self.writer.textual(*kind, text),
                }
            }
            NodeKind::Bytes { .. } => self.writer.base64(value.bytes),
            NodeKind::Uuid | NodeKind::Timestamp | NodeKind::Duration => self.formatted(value),
            NodeKind::Option(_) | NodeKind::Unusable => self.writer.word("null"),
            NodeKind::Sequence(sequence) => self.sequence(value, sequence.item)?,
            NodeKind::Map(map) => self.map(value, map)?,
            NodeKind::Message(message) if message.style == Style::Struct => {
                self.writer.begin_object();
                for field in value.fields() {
                    if field.id == SPARE_ID {
                        self.spare_members(field.value);
                    } else if !(field.value.bytes.is_empty() && is_json(&field.value.node.kind)) {
                        self.writer.name(field.name);
                        self.value(field.value)?;
                    }
                }
                self.writer.end_object();
            }
            NodeKind::Message(tuple) => {
                let values = value.fields().map(|field| field.value);
                match &tuple.positions {
                    None => self.list(values)?,
                    Some(positions) => {
                        let values: Vec<_> = values.collect();
                        self.list(positions.iter().map(|index| values[*index]))?
                    }
                }
            }
            NodeKind::Enum(_) => self.variant(value)?,
        }
        Ok(())
    }

    #[cold]
    fn spare_members(&mut self, spare: RawValue<'_>) {
        let NodeKind::Sequence(list) = &spare.node.kind else { return };
        let mut texts = spare.items(list.item).map(|text| String::from_utf8_lossy(text.bytes));
        while let Some((name, text)) = texts.next().zip(texts.next()) {
            self.writer.key(&name).word(&text);
        }
    }

    fn list<'v>(&mut self, items: impl Iterator<Item = RawValue<'v>>) -> Result<(), Full> {
        self.writer.begin_list();
        for item in items {
            self.writer.item();
            self.value(item)?;
        }
        self.writer.end_list();
        Ok(())
    }

    /// Numbers stand side by side: a short list on one line, a long one in rows.
    fn sequence(&mut self, value: RawValue<'_>, item: NodeId) -> Result<(), Full> {
        let items = value.items(item);
        if !matches!(value.table[item].kind, NodeKind::Number(_)) {
            return self.list(items);
        }
        let outer = self.writer.is_one_line;
        let is_short = outer || value.bytes.len() <= ROW || items.clone().nth(ROW).is_none();
        self.writer.begin_list();
        for (index, item) in items.enumerate() {
            self.writer.set_one_line(is_short || index % ROW != 0);
            self.writer.item();
            self.writer.set_one_line(true);
            self.value(item)?;
        }
        self.writer.set_one_line(is_short);
        self.writer.end_list();
        self.writer.set_one_line(outer);
        Ok(())
    }

    fn map(&mut self, value: RawValue<'_>, map: &Map) -> Result<(), Full> {
        let entries = value.entries(map);
        if !is_name(&value.table[map.key].kind) {
            self.writer.begin_list();
            for (key, value) in entries {
                self.writer.item();
                self.list([key, value].into_iter())?;
            }
            self.writer.end_list();
            return Ok(());
        }
        self.writer.begin_object();
        for (key, value) in entries {
            if let NodeKind::Number(number @ Number { meaning: Meaning::Int { .. }, .. }) =
                &key.node.kind
            {
                self.writer.name(itoa::Buffer::new().format(number.to_int(number.read(key.bytes))));
            } else {
                self.writer.item();
                self.value(key)?;
                self.writer.word(": ");
            }
            self.value(value)?;
        }
        self.writer.end_object();
        Ok(())
    }

    fn variant(&mut self, value: RawValue<'_>) -> Result<(), Full> {
        let Some((variants, id, bytes)) = value.variant() else {
            self.writer.word("null");
            return Ok(());
        };
        match variants.get(id) {
            Some(variant) if variant.is_unit => self.writer.string(&variant.name),
            Some(variant) => {
                self.writer.begin_object();
                self.writer.name(&variant.name);
                self.value(value.child(variant.body, bytes))?;
                self.writer.end_object();
            }
            None => {
                let outer = self.writer.set_one_line(true);
                self.writer.begin_object();
                self.writer.name(variants.other.as_deref().unwrap_or_default());
                self.writer.begin_object();
                self.writer.key("id").integer(id);
                self.writer.key("data").base64(bytes);
                self.writer.end_object();
                self.writer.end_object();
                self.writer.set_one_line(outer);
            }
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn number(&mut self, value: RawValue<'_>, number: &Number) -> Result<(), Full> {
        let raw = number.read(value.bytes);
        match &number.meaning {
            Meaning::Int { .. } => self.writer.integer(number.to_int(raw)),
            Meaning::F32 => self.float(f32::from_bits(raw as u32)),
            Meaning::Enum(_) => self.variant(value)?,
            _ => self.rare_number(number, raw),
        }
        Ok(())
    }

    fn rare_number(&mut self, number: &Number, raw: u64) {
        match &number.meaning {
            Meaning::Bool => self.writer.word(if raw == 0 { "false" } else { "true" }),
            Meaning::Quantized { steps, is_f32 } => {
                // Steps that an `f32` cannot tell apart need the digits of an `f64` to come back.
                let far = steps.min.abs().max(steps.max.abs()).max(f32::MIN_POSITIVE.into());
                let rounding = far * f64::from(f32::EPSILON);
                match number.to_float(raw).unwrap_or(f64::NAN) {
                    exact if *is_f32 && steps.step_size() > 4.0 * rounding => {
                        self.float(exact as f32)
                    }
                    exact => self.float(exact),
                }
            }
            Meaning::Flags { flags, .. } => {
                let outer = self.writer.set_one_line(true);
                self.writer.begin_list();
                for flag in flags.iter().filter(|flag| raw.wrapping_shr(flag.id) & 1 == 1) {
                    self.writer.item();
                    self.writer.string(&flag.name);
                }
                self.writer.end_list();
                self.writer.set_one_line(outer);
            }
            _ => self.float(f64::from_bits(raw)),
        }
    }

    #[inline]
    fn float<F: zmij::Float + Into<f64> + Copy>(&mut self, value: F) {
        match value.into().is_finite() {
            true => self.writer.word(zmij::Buffer::new().format_finite(value)),
            false => self.writer.string(zmij::Buffer::new().format(value)),
        }
    }

    #[inline(never)]
    fn formatted(&mut self, value: RawValue<'_>) {
        let out = &mut self.writer.out;
        // Writing to a `String` cannot fail.
        let _ = match value.node.kind {
            NodeKind::Uuid => {
                write!(out, "\"{}\"", Uuid::from_bytes(value.bytes.try_into().unwrap_or_default()))
            }
            NodeKind::Timestamp => {
                let (seconds, nanos) = value.time();
                write!(out, "\"{}\"", Moment::new(seconds, nanos).unwrap_or_default())
            }
            _ => {
                let (seconds, nanos) = value.time();
                let quote = if i128::from(seconds) > MAX_EXACT { "\"" } else { "" };
                let exact = format!("{seconds}.{nanos:09}");
                write!(out, "{quote}{}{quote}", exact.trim_end_matches('0').trim_end_matches('.'))
            }
        };
    }
}

fn is_json(kind: &NodeKind) -> bool {
    matches!(kind, NodeKind::Text { kind: Some(Textual::Json), .. })
}

/// Says whether every key of this kind can be the key of a JSON object.
fn is_name(kind: &NodeKind) -> bool {
    match kind {
        NodeKind::Text { .. } | NodeKind::Uuid => !is_json(kind),
        NodeKind::Number(Number { meaning: Meaning::Int { .. }, .. }) => true,
        NodeKind::Enum(variants)
        | NodeKind::Number(Number { meaning: Meaning::Enum(variants), .. }) => {
            variants.other.is_none() && variants.all.iter().all(|variant| variant.is_unit)
        }
        _ => false,
    }
}
