//! One attempt at one value. Wherever no value fits (the keys are used up, or a ref has no target)
//! a step gives `None`, and the nearest option or collection around it goes without.

mod echo;
mod fill;
mod steer;

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Enum, Field, Flag, Type, TypeDef, Types};

use super::scalar::{self, Rules};
use super::tour::{Aim, Tour};
use super::{Choices, Sampler};
use crate::Unknown;
use crate::file::interpret::AnyValue;
use crate::payload::wire::put_delimited;
pub(super) use echo::Echo;
use echo::Memory;

/// Only a type with no finite value gets this deep.
const HOPELESS_DEPTH: usize = 200;
/// Only arrays of arrays, or structs that double at every level, need this many values.
const HOPELESS_SIZE: usize = 1 << 20;
/// About how many innermost elements nested collections hold between them.
const WIDTH: u64 = 48;
const KEY_TRIES: u64 = 64;

pub(super) struct Draw<'a, 'c> {
    sampler: &'c Sampler<'a>,
    types: &'a Types,
    choices: &'c mut Choices,
    /// What golden saves have yet to show. With none, the choices alone decide.
    tour: Option<&'c mut Tour<'a>>,
    may_dangle: bool,
    /// The innermost field, with the name of its declaration.
    field: Option<(&'a str, &'a Field)>,
    /// Every `@key` so far, with the name of its struct.
    keys: Vec<(&'a str, AnyValue)>,
    /// The types that are being drawn, outermost first.
    open: Vec<&'a Type>,
    drawn: usize,
    width: u64,
    /// How many more values a random sample may spend on reaching a `@max_len`.
    filler: usize,
    /// Inside a key or a set, values should differ, so no field keeps its default.
    compared: bool,
    echo: Echo,
    memory: Memory<'a>,
}

/// How far a draw had come: its keys, and the goals that it had met.
#[derive(Clone, Copy)]
struct Mark(usize, usize);

impl<'a, 'c> Draw<'a, 'c> {
    /// Draws a value of the root.
    pub fn root(
        sampler: &'c Sampler<'a>,
        choices: &'c mut Choices,
        tour: Option<&'c mut Tour<'a>>,
        echo: Echo,
        may_dangle: bool,
    ) -> Option<AnyValue> {
        let mut draw = Self {
            sampler,
            types: &sampler.schema.types,
            choices,
            tour,
            may_dangle,
            field: None,
            keys: Vec::new(),
            open: Vec::new(),
            drawn: 0,
            width: WIDTH,
            filler: if sampler.reaches_max_len { fill::BUDGET } else { 0 },
            compared: false,
            echo,
            memory: Memory::default(),
        };
        let start = draw.mark();
        let fields = draw.fields(&sampler.schema.root, sampler.schema.sections());
        if fields.is_none() {
            draw.go_back(start);
        }
        fields.map(AnyValue::Record)
    }

    fn mark(&self) -> Mark {
        Mark(self.keys.len(), self.tour.as_ref().map_or(0, |tour| tour.progress()))
    }

    /// Forgets a value that was drawn and then not used.
    fn go_back(&mut self, Mark(keys, progress): Mark) {
        if keys < self.keys.len() {
            self.keys.truncate(keys);
            self.memory.keep_within(keys);
        }
        if let Some(tour) = &mut self.tour {
            tour.go_back(progress);
        }
    }

    fn value(&mut self, ty: &'a Type, rules: &Rules) -> Option<AnyValue> {
        if self.open.len() > HOPELESS_DEPTH || self.drawn > HOPELESS_SIZE {
            return None;
        }
        self.drawn += 1;
        let before = self.mark();
        self.open.push(ty);
        let held = self.echo_or_draw(ty, rules);
        self.open.pop();
        if held.is_none() {
            self.go_back(before);
        }
        held
    }

    fn value_of_kind(&mut self, ty: &'a Type, rules: &Rules) -> Option<AnyValue> {
        let aim = self.take_aim(ty, rules);
        let of_text = |text: String| match ty {
            Type::String => AnyValue::Text(text),
            _ => AnyValue::Bytes(text.into_bytes()),
        };
        if matches!(ty, Type::String | Type::Bytes)
            && let Some(text) = self.full_text(rules)
        {
            return Some(of_text(text));
        }
        let choices = &mut *self.choices;
        let field_name = self.field.map_or("", |(_, field)| &field.name);
        Some(match ty {
            Type::Bool => {
                AnyValue::Bool(aim.map_or_else(|| choices.one_in(2), |aim| aim != Aim::Low))
            }
            Type::Int(int) => AnyValue::Int(scalar::int(choices, *int, rules, aim)?),
            Type::F32 | Type::F64 => scalar::float(choices, *ty == Type::F32, rules, aim)?,
            Type::String | Type::Bytes => match aim {
                Some(aim) => of_text(scalar::label(choices, field_name, rules, aim)),
                None if *ty == Type::String => AnyValue::Text(scalar::string(choices, rules)),
                None => AnyValue::Bytes(scalar::bytes(choices, rules)),
            },
            Type::Textual(kind) => AnyValue::Text(scalar::textual(choices, *kind, aim)),
            Type::Uuid => scalar::uuid(choices, aim),
            Type::Timestamp => scalar::timestamp(choices, aim),
            Type::Duration => scalar::duration(choices, aim),
            Type::Option(item) => {
                let content = if self.is_some(item) { self.value(item, rules) } else { None };
                AnyValue::Option(content.map(Box::new))
            }
            Type::List(item) => AnyValue::List(self.list(ty, item, rules)),
            Type::Set(item) => self.set(ty, item, rules),
            Type::Map(key, value) => self.map(ty, key, value, rules),
            Type::Array(item, len) => {
                let items = (0..*len).map(|_| self.value(item, &rules.for_elements()));
                AnyValue::List(items.collect::<Option<_>>()?)
            }
            Type::Tuple(items) => {
                let parts = (1..).zip(items);
                let parts = parts.map(|(id, ty)| Some((id, self.value(ty, &rules.wire_only())?)));
                AnyValue::Record(parts.collect::<Option<_>>()?)
            }
            Type::Ref(name) => self.reference(name)?,
            Type::Named(name) => match self.types.get(name)? {
                TypeDef::Struct(fields) => AnyValue::Record(self.fields(name, fields)?),
                TypeDef::Enum(def) => self.variant(ty, name, def)?,
                TypeDef::Flags(flags) => self.flags(flags, aim),
                TypeDef::Newtype(inner) => {
                    let held = self.value(&inner.ty, &rules.under(&inner.attributes))?;
                    fit_for_rust(self.types, name, held)
                }
            },
        })
    }

    fn compared_value(&mut self, ty: &'a Type, rules: &Rules) -> Option<AnyValue> {
        let outer = std::mem::replace(&mut self.compared, true);
        let held = self.value(ty, rules);
        self.compared = outer;
        held
    }

    fn several(
        &mut self,
        ty: &'a Type,
        rules: &Rules,
        mut element: impl FnMut(&mut Self, &Rules) -> Option<AnyValue>,
    ) -> Vec<AnyValue> {
        let (width, least) = (self.width, self.least_count(ty, rules));
        self.width = (width / least.max(1) as u64).max(1);
        let mut items = Vec::new();
        for tries in 0..rules.max_len.unwrap_or(u64::MAX) {
            let is_extra = tries >= least as u64;
            // A hook may treat a second element differently from the first.
            let is_second = tries == 1 && self.tour.is_some();
            if is_extra && !is_second && !self.is_worth_a_visit(ty) {
                break;
            }
            let before = self.mark();
            match element(self, &rules.for_elements()) {
                Some(item) => items.push(item),
                None => self.go_back(before),
            }
            if is_extra && self.mark().1 == before.1 {
                break;
            }
        }
        let filler = |draw: &mut Self| element(draw, &rules.for_elements());
        if self.tour.is_some() {
            self.fill_for_tour(&mut items, least as u64, filler);
        } else {
            self.fill_by_chance(&mut items, rules, filler);
        }
        self.width = width;
        items
    }

    fn list(&mut self, ty: &'a Type, item: &'a Type, rules: &Rules) -> Vec<AnyValue> {
        // An odd one second gives equal elements both apart and side by side.
        let has_odd_one = self.echo == Echo::Always && self.repeats_in(rules) > 2;
        let mut count = 0;
        self.several(ty, rules, |draw, rules| {
            count += 1;
            draw.afresh_if(has_odd_one && count == 2, |draw| draw.value(item, rules))
        })
    }

    fn set(&mut self, ty: &'a Type, item: &'a Type, rules: &Rules) -> AnyValue {
        let mut items = BTreeSet::new();
        self.several(ty, rules, |draw, rules| {
            let item =
                draw.afresh_if(!items.is_empty(), |draw| draw.compared_value(item, rules))?;
            items.insert(item.clone()).then_some(item)
        });
        AnyValue::Set(items)
    }

    fn map(&mut self, ty: &'a Type, key: &'a Type, value: &'a Type, rules: &Rules) -> AnyValue {
        let mut entries = BTreeMap::new();
        self.several(ty, rules, |draw, rules| {
            let key = draw.afresh_if(!entries.is_empty(), |draw| {
                draw.compared_value(key, &rules.wire_only())
            })?;
            let value = (!entries.contains_key(&key)).then(|| draw.value(value, rules))??;
            entries.insert(key.clone(), value);
            Some(key)
        });
        AnyValue::Map(entries)
    }

    fn fields(&mut self, owner: &'a str, fields: &'a [Field]) -> Option<Vec<(u32, AnyValue)>> {
        let outer = self.field;
        let drawn = self.sampler.survey.keys_first(fields).into_iter().map(|field| {
            self.field = Some((owner, field));
            let rules = Rules::default().under(&field.attributes);
            let held = match field.attributes.key {
                true => self.afresh_if(true, |draw| draw.new_key(owner, &field.ty, &rules))?,
                false if self.keeps_default(field) => {
                    AnyValue::of_literal(self.types, &field.ty, field.default.as_ref())
                }
                false => self.value(&field.ty, &rules)?,
            };
            Some((field.id, held))
        });
        let drawn = drawn.collect();
        self.field = outer;
        drawn
    }

    fn keeps_default(&mut self, field: &'a Field) -> bool {
        field.default.is_some()
            && self.tour.is_none()
            && !self.compared
            && self.echo == Echo::Never
            && !self.sampler.survey.has_refs(&field.ty)
            && self.choices.up_to(3) == 0
    }

    fn new_key(&mut self, owner: &'a str, ty: &'a Type, rules: &Rules) -> Option<AnyValue> {
        let before = self.mark();
        for attempt in 0..KEY_TRIES {
            let key = match attempt {
                0 => self.compared_value(ty, rules),
                _ => self.with_spare_choices(attempt + KEY_TRIES * before.0 as u64, |draw| {
                    draw.compared_value(ty, rules)
                }),
            };
            let key = (owner, key?);
            if !self.keys.contains(&key) {
                self.keys.push(key.clone());
                return Some(key.1);
            }
            self.go_back(before);
        }
        None
    }

    /// Draws from choices of its own: a record that has run out, or a tour, would offer the same
    /// value for ever.
    fn with_spare_choices<T>(&mut self, seed: u64, draw: impl FnOnce(&mut Self) -> T) -> T {
        let own = (std::mem::replace(self.choices, Choices::seeded(seed)), self.tour.take());
        let drawn = draw(self);
        (*self.choices, self.tour) = own;
        drawn
    }

    fn reference(&mut self, target: &str) -> Option<AnyValue> {
        let keys: Vec<_> = self.keys.iter().filter(|(owner, _)| *owner == target).collect();
        if !keys.is_empty() {
            return Some(self.choices.pick(&keys).1.clone());
        }
        // A load would clear an optional ref that dangles, and the sample would not come back.
        let mut around = self.open.iter().rev().skip(1);
        let holder = around.find(|ty| self.types.wrapped(ty).is_none());
        if !self.may_dangle || matches!(holder, Some(Type::Option(_))) {
            return None;
        }
        let key = self.types.key_of(target)?;
        let before = self.mark();
        let held = self.compared_value(&key.ty, &Rules::default().under(&key.attributes));
        self.go_back(before);
        held
    }

    fn variant(&mut self, ty: &'a Type, name: &'a str, def: &'a Enum) -> Option<AnyValue> {
        Some(match self.choose_variant(ty, name, def) {
            Some(own) => AnyValue::Variant(own.id, self.fields(name, &own.fields)?),
            None => AnyValue::Unknown(self.unknown_variant(def)?),
        })
    }

    /// Draws a variant that the schema does not list. Its ID lies far from those that a later
    /// version is likely to give a meaning.
    fn unknown_variant(&mut self, def: &Enum) -> Option<Unknown> {
        let start = if def.as_int && self.choices.one_in(2) { i32::MIN } else { 70_000 };
        let id = (start..i32::MAX).find(|id| def.variant(*id).is_none())?;
        let mut data = Vec::new();
        if self.choices.one_in(2) {
            put_delimited(&mut data, 1, &scalar::bytes(self.choices, &Rules::default()));
        }
        Some(Unknown::new(id, if def.as_int { &[] } else { &data }))
    }

    fn flags(&mut self, flags: &[Flag], aim: Option<Aim>) -> AnyValue {
        let set = flags.iter().filter(|_| match aim {
            Some(Aim::Low) => false,
            Some(Aim::High) => true,
            Some(Aim::Usual) | None => self.choices.one_in(2),
        });
        AnyValue::Int(set.fold(0, |bits, flag| bits | 1 << flag.id))
    }
}

/// Mends a newtype's value that the schema allows and the Rust type behind it does not.
fn fit_for_rust(types: &Types, name: &str, held: AnyValue) -> AnyValue {
    match held {
        AnyValue::Int(0) if types.is_nonzero(name) => AnyValue::Int(1),
        AnyValue::Text(text) if text.is_empty() && types.is_nonzero(name) => {
            AnyValue::Text("1".into())
        }
        AnyValue::List(mut pairs) if types.ordered_map_key(name).is_some() => {
            let mut keys = BTreeSet::new();
            pairs.retain(
                |pair| matches!(pair, AnyValue::Record(own) if keys.insert(own[0].clone())),
            );
            AnyValue::List(pairs)
        }
        held => held,
    }
}
