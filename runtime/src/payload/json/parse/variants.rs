//! The values that JSON spells with a schema's names: variants and flags.

use savewright_model::{Flag, Int, MAX_FIELD_ID};

use super::serde::is_named;
use super::{Parser, UnknownNames, repeated};
use crate::Error;
use crate::payload::json::scalars::unknown_name;
use crate::payload::path::Segment;
use crate::payload::transcoder::{Variant, Variants, invalid, record_id};
use crate::payload::wire::put_delimited;

/// What a variant's name turned out to be.
enum Named<'v> {
    Known { variant: &'v Variant, has_body: bool },
    Other { id: i32, data: Vec<u8> },
}

impl Parser<'_, '_> {
    pub(super) fn flags(&mut self, flags: &[Flag]) -> Result<u64, Error> {
        let mut bits = 0;
        let mut add = |written: &str| {
            let names = flags.iter().map(|flag| &*flag.name);
            let bit = match flags.iter().find(|flag| flag.name == written) {
                Some(flag) => 1_u64.wrapping_shl(flag.id),
                None if self.unknown == UnknownNames::Skip => 0,
                None => return Err(unknown_name("flag", written, names)),
            };
            (bits & bit == 0).then(|| bits |= bit).ok_or_else(repeated)
        };
        if self.reader.peek() == b'"' {
            // `bitflags!` has serde write "WET | LIT".
            self.reader
                .string()?
                .split(['|', ' '])
                .filter(|name| !name.is_empty())
                .try_for_each(add)?;
        } else {
            self.reader.begin_list()?;
            while self.reader.next_item()? {
                add(&self.reader.string()?)?;
            }
        }
        Ok(bits)
    }

    /// Reads a variant of an enum that is stored as a message.
    pub(super) fn variant(&mut self, variants: &Variants) -> Result<(), Error> {
        match self.variant_name(variants)? {
            Named::Known { variant, has_body: true } => {
                self.field(variant.body, record_id(variant.id))
                    .map_err(|error| error.under(Segment::name(&variant.name)))?;
                return self.end_variant();
            }
            Named::Known { variant, .. } => self.fresh_variant(variant)?,
            Named::Other { id, data } if (1..=MAX_FIELD_ID).contains(&record_id(id)) => {
                put_delimited(&mut self.out, record_id(id), &data);
            }
            Named::Other { .. } => {
                return Err(invalid(format!("a variant's ID must lie in 0..{MAX_FIELD_ID}")));
            }
        }
        Ok(())
    }

    /// Writes a variant whose fields have their defaults.
    pub(super) fn fresh_variant(&mut self, variant: &Variant) -> Result<(), Error> {
        if self.table.has_initials && !variant.is_unit {
            return self.fresh(variant.body, record_id(variant.id));
        }
        put_delimited(&mut self.out, record_id(variant.id), &[]);
        Ok(())
    }

    /// Reads a variant of an enum under `@wire(int)`.
    pub(super) fn int_variant(&mut self, variants: &Variants) -> Result<i32, Error> {
        match self.variant_name(variants)? {
            Named::Known { variant, .. } => Ok(variant.id),
            Named::Other { id, data } if data.is_empty() => Ok(id),
            Named::Other { .. } => Err(invalid("a variant under @wire(int) holds no data")),
        }
    }

    /// Reads all of a variant but a body that has fields.
    fn variant_name<'v>(&mut self, variants: &'v Variants) -> Result<Named<'v>, Error> {
        let is_object = self.reader.peek() == b'{';
        let written = match self.reader.peek() {
            b'"' => Some(self.reader.string()?),
            b'{' => self.reader.begin_object().and_then(|()| self.reader.next_key())?,
            // serde_repr writes a number, which is the ID.
            b'-' | b'0'..=b'9' => {
                let id = self.reader.integer(Int::I32)? as i32;
                let unknown = || invalid(format!("`{}` has no variant {id}", variants.name));
                let variant = variants.get(id).ok_or_else(unknown)?;
                return Ok(Named::Known { variant, has_body: false });
            }
            _ => return Err(self.reader.expected(&format!("a variant of `{}`", variants.name))),
        };
        let written = written.ok_or_else(one_variant)?;
        let named = variants.all.iter().find(|variant| is_named(&written, &variant.name));
        // As a map's key, that number has quotes.
        let named = match named.or_else(|| variants.get(written.parse().ok()?)) {
            Some(variant) if !is_object || !variant.is_unit => {
                return Ok(Named::Known { variant, has_body: is_object });
            }
            Some(variant) => {
                self.contents(variant.body)
                    .map_err(|error| error.under(Segment::name(&written)))?;
                Named::Known { variant, has_body: false }
            }
            None if variants.other.as_deref() == Some(&written) => {
                if !is_object {
                    return Err(invalid(format!("write it as {{\"{written}\": {{\"id\": 7}}}}")));
                }
                self.other(variants).map_err(|error| error.under(Segment::name(&written)))?
            }
            None => {
                let listed = variants.all.iter().map(|variant| variant.name.as_str());
                let known = listed.chain(variants.other.as_deref());
                return Err(unknown_name("variant", &written, known));
            }
        };
        self.end_variant().map(|()| named)
    }

    fn end_variant(&mut self) -> Result<(), Error> {
        if self.reader.next_member()? { Err(one_variant()) } else { Ok(()) }
    }

    fn other<'v>(&mut self, variants: &Variants) -> Result<Named<'v>, Error> {
        let (mut id, mut data) = (None, None);
        self.reader.begin_object()?;
        while let Some(key) = self.reader.next_key()? {
            match &*key {
                "id" if id.is_none() => id = Some(self.reader.integer(Int::I32)? as i32),
                "data" if data.is_none() => data = Some(self.reader.base64()?),
                "id" | "data" => return Err(repeated()),
                _ => return Err(unknown_name("field", &key, ["id", "data"])),
            }
        }
        let id = id.ok_or_else(|| invalid("\"id\" is missing"))?;
        match variants.get(id) {
            Some(known) => {
                Err(invalid(format!("{id} is the ID of \"{}\"; write that", known.name)))
            }
            None => Ok(Named::Other { id, data: data.unwrap_or_default() }),
        }
    }
}

#[cold]
fn one_variant() -> Error {
    invalid("a variant is an object with exactly one name")
}
