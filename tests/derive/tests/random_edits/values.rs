//! What a player has, by names alone, and its JSON in any version that can hold all of it.

use std::collections::BTreeMap;

use savewright::__tools::Choices;
use serde_json::{Value as Json, json};

use super::spelling::Spelling;
use super::types::{Declaration, Field, Game, IDLE, Record, Shape, Type, below};

pub enum Value {
    None,
    Number(u64),
    Text(String),
    List(Vec<Value>),
    Struct(Fields),
    Variant(String, Fields),
}

type Fields = BTreeMap<String, Value>;

/// A value of the root.
pub fn random(game: &Game, choices: &mut Choices) -> Value {
    of_type(game, &Type::Declared(0), choices)
}

fn of_type(game: &Game, ty: &Type, choices: &mut Choices) -> Value {
    let fields = |record: &Record, choices: &mut Choices| {
        record
            .fields
            .iter()
            .map(|each| (each.name.clone(), of_type(game, &each.ty, choices)))
            .collect()
    };
    match ty {
        // A zero is left out of a payload, where a new default could take its place.
        Type::Number(_) if choices.one_in(4) => Value::Number(0),
        Type::Number(bits) => Value::Number((1 << bits) - 1 - choices.up_to(9999)),
        Type::Text => Value::Text(choices.up_to(9999).to_string()),
        Type::Option(_) if choices.one_in(3) => Value::None,
        Type::Option(item) => of_type(game, item, choices),
        Type::List(item) => Value::List((0..2).map(|_| of_type(game, item, choices)).collect()),
        Type::Declared(index) => match &game.declarations[*index] {
            Declaration::Struct(record) => Value::Struct(fields(record, choices)),
            Declaration::Enum(variants) => {
                let variant = &variants[below(choices, variants.len())];
                Value::Variant(variant.name.clone(), fields(&variant.record, choices))
            }
        },
    }
}

/// `None` if the game has no place for a part of the value.
pub fn json(game: &Game, spelling: Spelling, root: &Value) -> Option<Json> {
    Writer { game, spelling }.value(&Type::Declared(0), root)
}

struct Writer<'a> {
    game: &'a Game,
    spelling: Spelling,
}

impl Writer<'_> {
    fn value(&self, ty: &Type, value: &Value) -> Option<Json> {
        match (ty, value) {
            (Type::Number(bits), Value::Number(number)) if number >> bits == 0 => {
                Some(json!(number))
            }
            (Type::Text, Value::Text(text)) => Some(json!(text)),
            (Type::Option(_), Value::None) => Some(Json::Null),
            (Type::Option(item), _) => self.value(item, value),
            (Type::List(item), Value::List(all)) => {
                all.iter().map(|each| self.value(item, each)).collect()
            }
            (Type::Declared(index), _) => match (&self.game.declarations[*index], value) {
                (Declaration::Struct(record), Value::Struct(fields)) => self.record(record, fields),
                (Declaration::Enum(_), Value::Variant(name, _)) if name == IDLE => {
                    Some(json!(name))
                }
                (Declaration::Enum(variants), Value::Variant(name, fields)) => {
                    let variant = variants.iter().find(|each| each.name == *name)?;
                    Some(json!({ name: self.record(&variant.record, fields)? }))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn record(&self, record: &Record, values: &Fields) -> Option<Json> {
        let has_place = |name: &String| record.fields.iter().any(|field| field.name == *name);
        values.keys().all(has_place).then_some(())?;
        let each = record.fields.iter().map(|field| {
            let initial = self.initial(field);
            Some((
                field.name.clone(),
                self.value(&field.ty, values.get(&field.name).unwrap_or(&initial))?,
            ))
        });
        match record.shape {
            Shape::Named => each.collect(),
            _ => each.map(|field| Some(field?.1)).collect(),
        }
    }

    /// What a new game has there.
    fn initial(&self, field: &Field) -> Value {
        match &field.ty {
            Type::Number(_) => Value::Number(field.initial.unwrap_or(0).into()),
            Type::Text => Value::Text(String::new()),
            Type::Option(_) => Value::None,
            Type::List(_) => Value::List(Vec::new()),
            Type::Declared(index) => match (&self.game.declarations[*index], self.spelling) {
                (Declaration::Struct(_), _) => Value::Struct(Fields::new()),
                (Declaration::Enum(_), Spelling::Rust) => {
                    Value::Variant(IDLE.into(), Fields::new())
                }
                (Declaration::Enum(variants), Spelling::Schema) => {
                    let lowest = variants.iter().min_by_key(|each| each.id).unwrap();
                    Value::Variant(lowest.name.clone(), Fields::new())
                }
            },
        }
    }
}
