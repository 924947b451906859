//! Reads the parts of a descriptor. It allocates only for bytes that are really there.

use super::DescriptorError;
use crate::{
    Attributes, Enum, Field, Flag, Int, Literal, MAX_TYPE_DEPTH, Merge, Newtype, Quantize, Range,
    Textual, Type, TypeDef, Variant, Wire,
};

type Read<T> = Result<T, DescriptorError>;

pub(crate) struct Input<'a> {
    rest: &'a [u8],
    len: usize,
}

impl<'a> Input<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, len: bytes.len() }
    }

    pub(crate) fn finish(self) -> Read<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.fault("bytes follow the last type")) }
    }

    fn fault(&self, reason: &str) -> DescriptorError {
        DescriptorError::new(format!("{reason} at byte {}", self.len - self.rest.len()))
    }

    fn take(&mut self, len: usize) -> Read<&'a [u8]> {
        self.rest.split_off(..len).ok_or_else(|| self.fault("it is cut short"))
    }

    pub(crate) fn number<T: TryFrom<u128>>(&mut self) -> Read<T> {
        let mut number = 0;
        for shift in (0..128).step_by(7) {
            let byte = self.take(1)?[0];
            number |= u128::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return T::try_from(number).map_err(|_| self.fault("a number is too large"));
            }
        }
        Err(self.fault("a number does not end"))
    }

    pub(crate) fn signed<T: TryFrom<i128>>(&mut self) -> Read<T> {
        let zigzag: u128 = self.number()?;
        let number = (zigzag >> 1) as i128 ^ -((zigzag & 1) as i128);
        T::try_from(number).map_err(|_| self.fault("a number is too large"))
    }

    fn truth(&mut self) -> Read<bool> {
        Ok(self.number::<u8>()? != 0)
    }

    fn float(&mut self) -> Read<f64> {
        let mut bytes = [0; 8];
        bytes.copy_from_slice(self.take(8)?);
        Ok(f64::from_le_bytes(bytes))
    }

    fn bytes(&mut self) -> Read<Vec<u8>> {
        let len = self.number()?;
        Ok(self.take(len)?.to_vec())
    }

    pub(crate) fn text(&mut self) -> Read<String> {
        String::from_utf8(self.bytes()?).map_err(|_| self.fault("text is not UTF-8"))
    }

    pub(crate) fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        (0..self.number::<usize>()?).map(|_| read(self)).collect()
    }

    pub(crate) fn declaration(&mut self) -> Read<(String, TypeDef)> {
        let name = self.text()?;
        let def = match self.number::<u8>()? {
            0 => TypeDef::Struct(self.list(Self::field)?),
            1 => TypeDef::Enum(Enum {
                as_int: self.truth()?,
                other: Some(self.text()?).filter(|name| !name.is_empty()),
                variants: self.list(|input| {
                    let (id, name) = (input.signed()?, input.text()?);
                    Ok(Variant { id, name, fields: input.list(Self::field)? })
                })?,
            }),
            2 => TypeDef::Flags(
                self.list(|input| Ok(Flag { id: input.number()?, name: input.text()? }))?,
            ),
            3 => TypeDef::Newtype(Newtype { ty: self.ty(1)?, attributes: self.properties()?.0 }),
            _ => return Err(self.fault("an unknown kind of declaration")),
        };
        Ok((name, def))
    }

    fn field(&mut self) -> Read<Field> {
        let (id, name, ty) = (self.number()?, self.text()?, self.ty(1)?);
        let (attributes, default) = self.properties()?;
        Ok(Field { id, name, ty, default, attributes })
    }

    fn ty(&mut self, depth: usize) -> Read<Type> {
        if depth > MAX_TYPE_DEPTH {
            return Err(self.fault("a type nests too deeply"));
        }
        let inner = |input: &mut Self| input.ty(depth + 1).map(Box::new);
        Ok(match self.number::<usize>()? {
            code @ 0..8 => Type::Int(Int::ALL[code]),
            8 => Type::Bool,
            9 => Type::F32,
            10 => Type::F64,
            11 => Type::String,
            12 => Type::Bytes,
            13 => Type::Uuid,
            14 => Type::Timestamp,
            15 => Type::Duration,
            16 => Type::Option(inner(self)?),
            17 => Type::List(inner(self)?),
            18 => Type::Set(inner(self)?),
            19 => Type::Map(inner(self)?, inner(self)?),
            20 => {
                let len = self.number()?;
                Type::Array(inner(self)?, len)
            }
            21 => Type::Tuple(self.list(|input| input.ty(depth + 1))?),
            22 => Type::Ref(self.text()?),
            23 => Type::Named(self.text()?),
            code @ 24..28 => Type::Textual(Textual::ALL[code - 24]),
            _ => return Err(self.fault("an unknown kind of type")),
        })
    }

    fn properties(&mut self) -> Read<(Attributes, Option<Literal>)> {
        let (mut attributes, mut default) = (Attributes::default(), None);
        loop {
            match self.number::<u8>()? {
                0 => return Ok((attributes, default)),
                1 => default = Some(self.literal(1)?),
                2 => {
                    attributes.range = Some(Range::Int { min: self.signed()?, max: self.signed()? })
                }
                3 => {
                    let (min, max, inclusive) = (self.float()?, self.float()?, self.truth()?);
                    attributes.range = Some(Range::Float { min, max, inclusive });
                }
                4 => attributes.max_len = Some(self.number()?),
                5 => {
                    let (min, max, inclusive) = (self.float()?, self.float()?, self.truth()?);
                    attributes.quantize =
                        Some(Quantize { min, max, inclusive, bits: self.number()? });
                }
                6 => attributes.wire = Wire::Int,
                7 => attributes.wire = Wire::Fixed,
                8 => attributes.key = true,
                9 => attributes.summary = true,
                10 => attributes.split = true,
                11 => {
                    let rule = Merge::ALL.get(self.number::<usize>()?);
                    attributes.merge =
                        Some(*rule.ok_or_else(|| self.fault("an unknown merge rule"))?);
                }
                12 => attributes.oneof = Some(self.text()?),
                _ => return Err(self.fault("an unknown attribute")),
            }
        }
    }

    pub(crate) fn literal(&mut self, depth: usize) -> Read<Literal> {
        if depth > MAX_TYPE_DEPTH {
            return Err(self.fault("a default nests too deeply"));
        }
        Ok(match self.number::<u8>()? {
            0 => Literal::Bool(self.truth()?),
            1 => Literal::Int(self.signed()?),
            2 => Literal::Float(self.float()?),
            3 => Literal::String(self.text()?),
            4 => Literal::Bytes(self.bytes()?),
            5 => Literal::Time { seconds: self.signed()?, nanos: self.number()? },
            6 => Literal::Variant(self.signed()?),
            7 => Literal::Flags(self.number()?),
            8 => Literal::Array(self.list(|input| input.literal(depth + 1))?),
            9 => Literal::Map(
                self.list(|input| Ok((input.literal(depth + 1)?, input.literal(depth + 1)?)))?,
            ),
            _ => return Err(self.fault("an unknown kind of default")),
        })
    }
}
