//! Reads a written value as a value of a type.

use savewright_model::{Enum, Flag, Int, Literal, Moment, Textual, Type, TypeDef, Types};

use super::Verdict;
use crate::ast::{self, Value, ValueKind};
use crate::diagnostic::{Code, Diagnostic, Help, Suggestion};

fn invalid(value: &Value, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::InvalidDefault, value.span, message)
}

pub(super) fn read(types: &Types, declared: &Type, value: &Value) -> Verdict<Literal> {
    let ty = types.resolve(declared);
    let mismatch = |form: &str| -> Box<Diagnostic> {
        invalid(value, format!("this is not a value of `{declared}`"))
            .help(format!("write {form}"))
            .into()
    };
    let no_literal = |start: &str| -> Verdict<Literal> {
        let message = format!("a field of type `{declared}` takes no default");
        let help = Help::fix(format!("remove it; {start}"), Suggestion::RemoveDefault(value.span));
        Err(invalid(value, message).help(help).into())
    };
    let text = if let ValueKind::Text(bytes) = &value.value { Some(bytes) } else { None };
    let string = text.and_then(|bytes| str::from_utf8(bytes).ok());
    match (ty, &value.value) {
        (Type::Bool, ValueKind::Word(word)) if word == "true" || word == "false" => {
            Ok(Literal::Bool(word == "true"))
        }
        (Type::Bool, _) => Err(mismatch("`true` or `false`")),
        (Type::Int(int), _) => {
            let number = value.integer().ok_or_else(|| mismatch("a whole number"))?;
            within(*int, Some(number.value)).map(Literal::Int).map_err(|note| {
                let fault = invalid(value, format!("this number does not fit `{ty}`")).note(note);
                fault.help("choose a number inside, or a wider type").into()
            })
        }
        (Type::F32 | Type::F64, _) => {
            let number = float(value).ok_or_else(|| mismatch("a number"))?;
            let number = if *ty == Type::F32 { f64::from(number as f32) } else { number };
            if !number.is_finite() {
                return Err(invalid(value, format!("a default must be a finite `{ty}`")).into());
            }
            Ok(Literal::Float(number))
        }
        (Type::String, _) => {
            let string = string.ok_or_else(|| mismatch("UTF-8 text between quotes"))?;
            Ok(Literal::String(string.to_owned()))
        }
        (Type::Textual(Textual::Json), _) => no_literal("a `json` starts with no value"),
        (Type::Textual(Textual::Char), _) => string
            .and_then(|text| Textual::Char.stored(text).map(Literal::String))
            .ok_or_else(|| mismatch("one character between quotes")),
        (Type::Textual(kind), written) => {
            let digits = if let ValueKind::Number(digits) = written { &digits[..] } else { "" };
            let text = kind.stored(digits).map(Literal::String);
            text.ok_or_else(|| mismatch("a whole number that fits, in decimal digits"))
        }
        (Type::Bytes, _) => {
            text.cloned().map(Literal::Bytes).ok_or_else(|| mismatch(r#"bytes like `"ab\x00"`"#))
        }
        (Type::Uuid, _) => string
            .and_then(uuid)
            .ok_or_else(|| mismatch(r#"a uuid like `"67e55044-10b1-426f-9247-bb680e5fe0c8"`"#)),
        (Type::Timestamp, _) => {
            let string =
                string.ok_or_else(|| mismatch(r#"a time like `"2030-01-31T18:30:00Z"`"#))?;
            let Moment { seconds, nanos } = string.parse().map_err(|why| invalid(value, why))?;
            Ok(Literal::Time { seconds, nanos })
        }
        (Type::Duration, _) => {
            let time = duration(value).ok_or_else(|| mismatch("seconds, like `90` or `0.25`"))?;
            Ok(Literal::Time { seconds: time.0, nanos: time.1 })
        }
        (Type::Array(item, len), ValueKind::List(items)) if items.len() == *len as usize => {
            let items = items.iter().map(|each| read(types, item, each));
            items.collect::<Verdict<_>>().map(Literal::Array)
        }
        (Type::Array(_, len), _) => Err(mismatch(&format!("{len} values between `[` and `]`"))),
        (Type::Named(name), written) => match (types.get(name), written) {
            (Some(TypeDef::Enum(def)), ValueKind::Word(word)) => variant(name, def, word, value),
            (Some(TypeDef::Enum(_)), _) => Err(mismatch("the name of a unit variant")),
            (Some(TypeDef::Flags(flags)), ValueKind::List(items)) => bits(name, flags, items),
            (Some(TypeDef::Flags(flags)), ValueKind::Word(_)) => {
                bits(name, flags, std::slice::from_ref(value))
            }
            (Some(TypeDef::Flags(_)), _) => Err(mismatch("flags like `[A, B]`")),
            _ => no_literal(&format!("give the fields of `{name}` their defaults")),
        },
        (Type::Option(_), _) => no_literal("an option starts as none"),
        (Type::List(item) | Type::Set(item), ValueKind::List(written)) => {
            let items = written.iter().map(|each| element(types, item, each));
            let items = items.collect::<Verdict<Vec<_>>>()?;
            if let Type::List(_) = ty {
                return Ok(Literal::Array(items));
            }
            require_distinct(Literal::set(items.clone()).parts().len(), items.iter().zip(written))?;
            Ok(Literal::set(items))
        }
        (Type::List(_) | Type::Set(_), _) => Err(mismatch("its elements between `[` and `]`")),
        (Type::Map(keys, items), ValueKind::Map(written)) => {
            let entry = |(key, item): &(_, _)| {
                Ok((element(types, keys, key)?, element(types, items, item)?))
            };
            let entries = written.iter().map(entry).collect::<Verdict<Vec<_>>>()?;
            let map = Literal::map(entries.clone());
            let keys = entries.iter().zip(written).map(|(read, written)| (&read.0, &written.0));
            require_distinct(map.parts().len() / 2, keys).map(|()| map)
        }
        (Type::Map(..), _) => Err(mismatch("its entries like `{key: value}`")),
        (Type::Tuple(_) | Type::Ref(_), _) => no_literal("a `struct` can give its parts defaults"),
    }
}

/// Reads an element, a key or a value of a collection.
fn element(types: &Types, ty: &Type, value: &Value) -> Verdict<Literal> {
    let is_struct = |name: &String| matches!(types.get(name), Some(TypeDef::Struct(_)));
    match types.resolve(ty) {
        Type::Option(_) | Type::Tuple(_) => {}
        Type::Named(name) if is_struct(name) => {}
        _ => return read(types, ty, value),
    }
    let fault = invalid(value, format!("a `{ty}` cannot be written in a default"));
    Err(fault.help("leave the collection empty, and fill it in Rust").into())
}

/// Refuses the first key or element that repeats another, unless all of them are `distinct`.
fn require_distinct<'a>(
    distinct: usize,
    all: impl Iterator<Item = (&'a Literal, &'a Value)>,
) -> Verdict {
    let all = Vec::from_iter(all);
    let repeat = (0..all.len()).filter(|_| distinct < all.len()).find_map(|at| {
        let first = all[..at].iter().find(|earlier| earlier.0 == all[at].0)?;
        Some(invalid(all[at].1, "this is written twice").related(first.1.span, "first here"))
    });
    repeat.map_or(Ok(()), |fault| Err(fault.help("keep one of them").into()))
}

/// Returns the number if the type holds it, and else a note on what the type does hold.
pub(super) fn within(int: Int, number: Option<i128>) -> Result<i128, String> {
    let (name, lowest, highest) = (int.name(), int.lowest(), int.highest());
    let note = || format!("`{name}` holds the whole numbers from {lowest} to {highest}");
    number.filter(|number| (lowest..=highest).contains(number)).ok_or_else(note)
}

/// Reads any written number, `inf` and `nan` too.
pub(super) fn float(value: &Value) -> Option<f64> {
    match &value.value {
        ValueKind::Number(text) => text.parse().ok().or_else(|| Some(ast::integer(text)? as f64)),
        ValueKind::Word(word) => word.parse().ok(),
        _ => None,
    }
}

fn uuid(text: &str) -> Option<Literal> {
    let id: uuid::fmt::Hyphenated = text.parse().ok()?;
    Some(Literal::Bytes(id.as_uuid().as_bytes().into()))
}

/// Reads seconds digit by digit, since an `f64` cannot hold every nanosecond.
pub(crate) fn duration(value: &Value) -> Option<(i64, u32)> {
    let ValueKind::Number(text) = &value.value else { return None };
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let seconds = whole.parse::<u64>().ok()?.try_into().ok()?;
    let nanos = format!("{fraction:0<9}").parse().ok().filter(|_| fraction.len() <= 9)?;
    Some((seconds, nanos))
}

fn variant(name: &str, def: &Enum, word: &str, value: &Value) -> Verdict<Literal> {
    let fault = match def.variants.iter().find(|variant| variant.name == word) {
        Some(variant) if variant.fields.is_empty() => return Ok(Literal::Variant(variant.id)),
        None if def.other.as_deref() != Some(word) => {
            let names = def.variants.iter().map(|variant| variant.name.as_str());
            invalid(value, format!("`{name}` has no variant `{word}`")).did_you_mean(word, names)
        }
        _ => invalid(value, format!("`{name}.{word}` holds data, so it cannot be written here"))
            .help("name a unit variant"),
    };
    Err(fault.into())
}

fn bits(name: &str, flags: &[Flag], written: &[Value]) -> Verdict<Literal> {
    let bit = |value: &Value| -> Verdict<u64> {
        let word = value.word().unwrap_or_default();
        let flag = flags.iter().find(|flag| flag.name == word).ok_or_else(|| {
            let names = flags.iter().map(|flag| flag.name.as_str());
            invalid(value, format!("this is not a flag of `{name}`")).did_you_mean(word, names)
        })?;
        Ok(1 << flag.id)
    };
    written.iter().try_fold(0, |bits, each| Ok(bits | bit(each)?)).map(Literal::Flags)
}
