//! `f32` and `f64`, exact or quantised.

use savewright_model::{Range, Type};

use super::integer::take_number;
use super::{Audit, Form, Registry, Sink, Value, packed};
use crate::payload::wire;
use crate::payload::wire::WireType;

/// Returns what is written for a value outside the quantised range: the complement of its bits. No
/// range has that many steps, so the transcoder refuses it, and a mend can still tell what it was.
#[cold]
pub(crate) fn stepless(value: f64) -> u64 {
    !if value.is_nan() { f64::NAN.abs() } else { value }.to_bits()
}

macro_rules! floats {
    ($($ty:ident = $variant:ident, $wire_type:ident, $holds:ident;)*) => {$(
        impl Value for $ty {
            const IS_NUMBER: bool = true;

            fn describe(_: &mut Registry) -> Type {
                Type::$variant
            }

            #[inline]
            fn wire_type(form: Form) -> WireType {
                if form.quantize.is_some() { WireType::Varint } else { WireType::$wire_type }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write(&self, tag: u64, out: &mut impl Sink, form: Form) {
                let number = match form.quantize {
                    Some(quantize) => {
                        let step = quantize.step_of((*self).into());
                        out.audit().expect(step.is_some());
                        step.unwrap_or_else(|| stepless((*self).into()))
                    }
                    None => self.to_bits().into(),
                };
                out.number(tag, number, Self::wire_type(form));
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read(input: &mut &[u8], _: &mut Audit, form: Form) -> Option<Self> {
                let number = take_number(input, Self::wire_type(form))?;
                match form.quantize {
                    Some(quantize) => quantize.value_of(number).map(|value| value as Self),
                    None => Some(Self::from_bits(number as _)),
                }
            }

            #[inline]
            fn is_zero(&self, form: Form) -> bool {
                match form.quantize {
                    Some(quantize) => quantize.step_of((*self).into()) == Some(0),
                    None => self.to_bits() == 0,
                }
            }

            #[inline]
            fn zero(form: Form) -> Option<Self> {
                let lowest = form.quantize.map_or(0.0, |quantize| quantize.min as Self);
                Self::is_zero(&0.0, form).then_some(lowest)
            }

            #[inline]
            fn write_packed(items: &[Self], tag: u64, out: &mut impl Sink, form: Form) {
                if form.quantize.is_some() {
                    return packed::write_each(items, tag, out, form);
                }
                if let Some(out) = out.bytes() {
                    wire::put_tagged_varint(out, tag, size_of_val(items) as u64);
                    out.extend(items.iter().flat_map(|item| item.to_le_bytes()));
                }
            }

            #[inline]
            fn read_packed(body: &[u8], audit: &mut Audit, form: Form) -> Option<Vec<Self>> {
                if form.quantize.is_some() {
                    return packed::read_each(body, audit, form);
                }
                let (items, []) = body.as_chunks() else { return None };
                audit.allocate::<Self>(items.len())?;
                Some(items.iter().map(|&bytes| Self::from_le_bytes(bytes)).collect())
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write_array<const N: usize>(
                items: &[Self; N],
                tag: u64,
                out: &mut impl Sink,
                form: Form,
            ) {
                if form.quantize.is_some() || N > 16 {
                    return Self::write_packed(items, tag, out, form);
                }
                if let Some(out) = out.bytes() {
                    wire::put_tagged_short(out, tag, items.map(Self::to_le_bytes).as_flattened());
                }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_array<const N: usize>(
                body: &[u8],
                audit: &mut Audit,
                form: Form,
            ) -> Option<[Self; N]> {
                if form.quantize.is_some() {
                    return packed::read_each_of_array(body, audit, form);
                }
                let (items, []) = body.as_chunks() else { return None };
                let items: &[_; N] = items.try_into().ok()?;
                Some(std::array::from_fn(|index| Self::from_le_bytes(items[index])))
            }

            #[inline]
            fn is_within(&self, range: Range, form: Form) -> bool {
                let Some(quantize) = form.quantize else { return range.$holds(*self) };
                let stored = quantize.step_of((*self).into()).and_then(|step| quantize.value_of(step));
                stored.is_some_and(|value| range.$holds(value as Self))
            }
        }
    )*};
}

floats! {
    f32 = F32, Fixed32, holds_f32;
    f64 = F64, Fixed64, holds_f64;
}
