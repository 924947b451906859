//! Everything that is stored as one varint or one fixed-width number.
//!
//! A *raw* number is the one on the wire: a zigzag code, a float's bits, a step, a variant's ID.

use savewright_model::{Flag, Int, Quantize, Range, Wire};

use super::{Variants, invalid};
use crate::Error;
use crate::payload::codec::{stepless, take_number};
use crate::payload::wire::{WireType, put_tag, put_varint, unzigzag, zigzag};

pub(crate) struct Number {
    pub(crate) meaning: Meaning,
    pub(crate) wire: WireType,
    pub(crate) range: Option<Range>,
    /// The type's own default.
    pub(crate) default: u64,
    /// Every raw number below this one is valid, which spares most of them the full check.
    valid_below: u64,
}

pub(crate) enum Meaning {
    Bool,
    Int { int: Int, is_zigzag: bool },
    F32,
    F64,
    Quantized { steps: Quantize, is_f32: bool },
    Flags { name: String, flags: Vec<Flag> },
    Enum(Variants),
}

impl Number {
    pub(crate) fn new(meaning: Meaning, wire: Wire, range: Option<Range>) -> Self {
        let wire = match meaning {
            Meaning::Int { int, .. } if wire == Wire::Fixed && int.bits() == 64 => {
                WireType::Fixed64
            }
            Meaning::Int { .. } if wire == Wire::Fixed => WireType::Fixed32,
            Meaning::F32 => WireType::Fixed32,
            Meaning::F64 => WireType::Fixed64,
            _ => WireType::Varint,
        };
        let default = match &meaning {
            Meaning::Quantized { steps, .. } => steps.step_of(0.0).unwrap_or(stepless(0.0)),
            Meaning::Enum(variants) => i64::from(variants.default_id) as u64,
            _ => 0,
        };
        let valid_below = match &meaning {
            _ if range.is_some() => 0,
            Meaning::Bool => 2,
            Meaning::Int { int, is_zigzag: true } => (int.highest() * 2) as u64,
            Meaning::Int { int, .. } => int.highest() as u64,
            Meaning::F32 | Meaning::F64 => u64::MAX,
            Meaning::Quantized { steps, .. } => steps.last_step(),
            Meaning::Flags { .. } | Meaning::Enum(_) => 0,
        };
        Self { meaning, wire, range, default, valid_below }
    }

    /// Takes a raw number off the front.
    #[inline]
    pub(crate) fn take(&self, bytes: &mut &[u8]) -> Option<u64> {
        take_number(bytes, self.wire)
    }

    /// Returns the raw number in a record's value. One that was left out is zero.
    #[inline]
    pub(crate) fn read(&self, mut value: &[u8]) -> u64 {
        self.take(&mut value).unwrap_or(0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn put(&self, out: &mut Vec<u8>, raw: u64) {
        match self.wire {
            WireType::Fixed32 => out.extend_from_slice(&(raw as u32).to_le_bytes()),
            WireType::Fixed64 => out.extend_from_slice(&raw.to_le_bytes()),
            _ => put_varint(out, raw),
        }
    }

    /// Appends a whole record that holds this number.
    #[inline]
    pub(crate) fn put_field(&self, out: &mut Vec<u8>, id: u32, raw: u64) {
        put_tag(out, id, self.wire);
        self.put(out, raw);
    }

    /// Returns the value of anything but a float. Sets and maps are sorted by it.
    #[inline]
    pub(crate) fn to_int(&self, raw: u64) -> i128 {
        match self.meaning {
            Meaning::Int { is_zigzag: true, .. } => unzigzag(raw).into(),
            Meaning::Int { int, .. } if !int.is_signed() => raw.into(),
            Meaning::Int { .. } if self.wire == WireType::Fixed32 => (raw as i32).into(),
            Meaning::Int { .. } | Meaning::Enum(_) => (raw as i64).into(),
            _ => raw.into(),
        }
    }

    /// Undoes [`Self::to_int`], for a value that the type holds.
    #[inline]
    pub(crate) fn raw_of_int(&self, value: i128) -> u64 {
        match self.meaning {
            Meaning::Int { is_zigzag: true, .. } => zigzag(value as i64),
            _ if self.wire == WireType::Fixed32 => (value as u32).into(),
            _ => value as u64,
        }
    }

    /// Returns the value of a float, and `None` for any other number.
    pub(crate) fn to_float(&self, raw: u64) -> Option<f64> {
        match self.meaning {
            Meaning::F32 => Some(f32::from_bits(raw as u32).into()),
            Meaning::F64 => Some(f64::from_bits(raw)),
            Meaning::Quantized { steps, .. } => steps.value_of(raw).or(Some(f64::from_bits(!raw))),
            _ => None,
        }
    }

    pub(crate) fn raw_of_float(&self, value: f64) -> u64 {
        match self.meaning {
            Meaning::F32 => (value as f32).to_bits().into(),
            Meaning::Quantized { steps, .. } => steps.step_of(value).unwrap_or(stepless(value)),
            _ => value.to_bits(),
        }
    }

    /// Returns the raw number in its canonical form, if it meets the type and the constraints.
    #[inline]
    pub(crate) fn check(&self, raw: u64) -> Result<u64, Error> {
        if raw < self.valid_below { Ok(raw) } else { self.check_fully(raw) }
    }

    /// Widens a negative `int32` or enum to 64 bits. Some writers give a negative `int32` or enum
    /// only its own 32 bits. protoc cuts any number down to those, but here one with more bits
    /// stays an error, since it would change its value.
    fn sign_extended(&self, raw: u64) -> u64 {
        let is_int32 = match self.meaning {
            Meaning::Int { int, is_zigzag } => int.is_signed() && !is_zigzag && int.bits() <= 32,
            Meaning::Enum(_) => true,
            _ => false,
        };
        match u32::try_from(raw) {
            Ok(low) if is_int32 && self.wire == WireType::Varint => i64::from(low as i32) as u64,
            _ => raw,
        }
    }

    fn check_fully(&self, raw: u64) -> Result<u64, Error> {
        let raw = self.sign_extended(raw);
        match &self.meaning {
            Meaning::Bool => return Ok(u64::from(raw != 0)),
            Meaning::Int { int, .. } => {
                let value = self.to_int(raw);
                if !(int.lowest()..=int.highest()).contains(&value) {
                    return Err(overflow(value, *int));
                }
                self.bound(value, Range::holds_int)?;
            }
            Meaning::F32 => self.bound(f32::from_bits(raw as u32), Range::holds_f32)?,
            Meaning::F64 => self.bound(f64::from_bits(raw), Range::holds_f64)?,
            Meaning::Quantized { steps, is_f32 } => match steps.value_of(raw) {
                Some(value) if *is_f32 => self.bound(value as f32, Range::holds_f32)?,
                Some(value) => self.bound(value, Range::holds_f64)?,
                None => return Err(invalid(format!("the value is outside @quantize({steps})"))),
            },
            Meaning::Flags { name, flags } => {
                let unknown = raw & !mask(flags);
                if unknown != 0 {
                    let id = unknown.trailing_zeros();
                    return Err(invalid(format!("`{name}` has no flag with the ID {id}")));
                }
            }
            Meaning::Enum(variants) => {
                let id = i32::try_from(raw as i64);
                if !id.is_ok_and(|id| variants.other.is_some() || variants.get(id).is_some()) {
                    return Err(unknown_variant(variants, raw as i64));
                }
            }
        }
        Ok(raw)
    }

    fn bound<T>(&self, value: T, holds: impl Fn(Range, T) -> bool) -> Result<(), Error>
    where
        T: Copy + std::fmt::Debug,
    {
        match self.range {
            Some(range) if !holds(range, value) => {
                Err(invalid(format!("{value:?} is outside @range({range})")))
            }
            _ => Ok(()),
        }
    }
}

/// Returns the bits that have a flag.
pub(crate) fn mask(flags: &[Flag]) -> u64 {
    flags.iter().fold(0, |mask, flag| mask | 1_u64.checked_shl(flag.id).unwrap_or(0))
}

#[cold]
pub(crate) fn overflow(value: impl std::fmt::Display, int: Int) -> Error {
    let (name, lowest, highest) = (int.name(), int.lowest(), int.highest());
    invalid(format!("{value} does not fit in {name}, which holds {lowest}..={highest}"))
}

#[cold]
pub(crate) fn unknown_variant(variants: &Variants, id: i64) -> Error {
    invalid(format!("`{}` has no variant with the ID {id}", variants.name))
}
