//! Valid schemas from a seed, with every kind of type, default and attribute.

use savewright::__tools::Choices;
use savewright_model::{
    Attributes, Enum, Field, Flag, Int, Literal, MAX_FIELD_ID, Newtype, Quantize, Range, Schema,
    Textual, Type, TypeDef, Types, Variant, Wire, is_valid_field_id,
};

const FIELD_NAMES: [&str; 12] = [
    "name",
    "type",
    "self",
    "value",
    "Option",
    "version",
    "größe",
    "hp_2",
    "_x",
    "message",
    "len",
    "camelCase",
];
const VARIANT_NAMES: [&str; 6] = ["None", "Some", "Self", "FIRE_BALL", "idle", "Default"];

/// Its root is `Game<seed>`, and no two seeds share a name, so many schemas fit into one project.
pub fn random_schema(seed: u64) -> Schema {
    let mut maker =
        Maker { choices: Choices::seeded(seed), types: Types::default(), names: Vec::new() };
    for index in 0..4 + maker.choices.up_to(4) {
        let name = format!("S{seed}T{index}");
        let def = maker.declaration(&name);
        maker.types.insert(&name, def);
        maker.names.push(name);
    }
    let root = format!("Game{seed}");
    let sections = maker.fields(None, 5, 9);
    maker.types.insert(&root, TypeDef::Struct(sections));
    Schema { types: maker.types.reachable_from(&root), root, version: 1.into() }
}

struct Maker {
    choices: Choices,
    types: Types,
    /// The finished declarations. A new one may use these, and itself.
    names: Vec<String>,
}

impl Maker {
    fn declaration(&mut self, name: &str) -> TypeDef {
        match self.choices.up_to(7) {
            0 | 1 => TypeDef::Struct(self.members(name, 0)),
            2 => {
                let mut fields = self.fields(Some(name), 1, 4);
                let plain = [Type::Int(Int::U32), Type::Int(Int::I64), Type::String, Type::Uuid];
                let key = self.choices.up_to(fields.len() as u64 - 1) as usize;
                fields[key] = Field::new(fields[key].id, "id", self.choices.pick(&plain).clone());
                fields[key].attributes.key = true;
                TypeDef::Struct(fields)
            }
            3 | 4 => TypeDef::Enum(self.enumeration(name, false)),
            5 => TypeDef::Enum(self.enumeration(name, true)),
            6 => {
                let bits =
                    [0, 1, 7, 32, 63].into_iter().filter(|bit| *bit == 7 || self.choices.one_in(2));
                TypeDef::Flags(bits.map(|id| Flag { id, name: format!("Bit{id}") }).collect())
            }
            _ => {
                let ty = self.ty(2);
                TypeDef::Newtype(Newtype { attributes: self.attributes(&ty), ty })
            }
        }
    }

    fn enumeration(&mut self, name: &str, as_int: bool) -> Enum {
        let mut id =
            *self.choices.pick(if as_int { &[0, 0, 3, -2, i32::MIN] } else { &[0, 0, 0, 2, 15] });
        let count = 1 + self.choices.up_to(4) as usize;
        let variants = VARIANT_NAMES[..count].iter().enumerate().map(|(index, variant)| {
            // The first variant is the default, so it must not hold its own enum.
            let fields = match as_int || self.choices.one_in(3) {
                true => Vec::new(),
                false if index == 0 => self.fields(None, 1, 2),
                false => self.members(name, 1),
            };
            let variant = Variant { id, name: (*variant).into(), fields };
            id += self.choices.pick(&[1, 1, 2, 130]);
            variant
        });
        let variants = variants.collect();
        Enum { variants, other: self.choices.one_in(3).then(|| "Other".into()), as_int }
    }

    /// Fields with names, or those of a tuple.
    fn members(&mut self, owner: &str, least: u64) -> Vec<Field> {
        let mut fields = self.fields(Some(owner), least, 4);
        if self.choices.one_in(4) {
            for (id, field) in (1..).zip(&mut fields) {
                (field.id, field.name) = (id, id.to_string());
            }
        }
        fields
    }

    fn fields(&mut self, owner: Option<&str>, least: u64, most: u64) -> Vec<Field> {
        let count = least + self.choices.up_to(most - least);
        let first_name = self.choices.up_to(FIELD_NAMES.len() as u64) as usize;
        let names = FIELD_NAMES.iter().cycle().skip(first_name).take(count as usize);
        let mut id = 0;
        let fields = names.map(|name| {
            id += self.choices.pick(&[1, 1, 1, 2, 14, 2040]);
            id += if is_valid_field_id(id) { 0 } else { 1000 };
            self.field(id, name, owner)
        });
        let mut fields: Vec<_> = fields.collect();
        if let Some(last) = fields.last_mut().filter(|_| self.choices.one_in(8)) {
            last.id = MAX_FIELD_ID;
        }
        fields
    }

    fn field(&mut self, id: u32, name: &str, owner: Option<&str>) -> Field {
        if let Some(owner) = owner.filter(|_| self.choices.one_in(10)) {
            let own = Box::new(Type::Named(owner.into()));
            let holders = [
                Type::List(own.clone()),
                Type::Map(Type::String.into(), own.clone()),
                Type::Option(own),
            ];
            return Field::new(id, name, self.choices.pick(&holders).clone());
        }
        let mut field = Field::new(id, name, self.ty(3));
        field.attributes = self.attributes(&field.ty);
        if self.choices.one_in(2) {
            field.default = self
                .literal(&field.ty)
                .filter(|value| !self.types.is_own_default(&field.ty, value));
        }
        if let (Some(Literal::Int(_)), Some(_)) = (&field.default, field.attributes.range) {
            field.attributes.range = Some(Range::Int { min: 1, max: 99 });
        }
        field
    }

    fn ty(&mut self, depth: u32) -> Type {
        let inner = |maker: &mut Self| Box::new(maker.ty(depth - 1));
        match self.choices.up_to(if depth == 0 { 5 } else { 12 }) {
            0..=2 => self.scalar(),
            3..=5 if self.names.is_empty() => self.scalar(),
            3..=5 => {
                let name = self.choices.pick(&self.names).clone();
                let is_ref = self.types.key_of(&name).is_some() && self.choices.one_in(2);
                if is_ref { Type::Ref(name) } else { Type::Named(name) }
            }
            6 | 7 => match inner(self) {
                item if matches!(self.types.resolve(&item), Type::Option(_)) => *item,
                item => Type::Option(item),
            },
            8 => Type::List(inner(self)),
            9 => Type::Set(self.key(depth - 1).into()),
            10 => Type::Map(self.key(depth - 1).into(), inner(self)),
            11 => Type::Array(inner(self), 1 + self.choices.up_to(3) as u32),
            _ => Type::Tuple((0..2 + self.choices.up_to(1)).map(|_| *inner(self)).collect()),
        }
    }

    fn scalar(&mut self) -> Type {
        let others =
            ["bool", "f32", "f64", "string", "string", "bytes", "uuid", "timestamp", "duration"];
        match self.choices.one_in(2) {
            true if self.choices.one_in(6) => Type::Textual(*self.choices.pick(&Textual::ALL[..3])),
            true => Type::Int(*self.choices.pick(&Int::ALL)),
            false => Type::builtin(self.choices.pick::<&str>(&others)).unwrap(),
        }
    }

    fn key(&mut self, depth: u32) -> Type {
        loop {
            let ty = self.ty(depth.min(1));
            let mut reached = vec![ty.clone()];
            ty.names().for_each(|name| {
                let types = self.types.reachable_from(name);
                reached.extend(types.iter().flat_map(|(_, def)| def.held_types()).cloned());
            });
            if !reached.iter().any(|ty| holds(ty, |ty| matches!(ty, Type::F32 | Type::F64))) {
                return ty;
            }
        }
    }

    /// Every constraint allows zero, and the values of [`Self::literal`].
    fn attributes(&mut self, ty: &Type) -> Attributes {
        let mut attributes = Attributes::default();
        let inclusive = self.choices.one_in(2);
        match (ty.leaf(), self.choices.up_to(3)) {
            (Type::Int(int), 0) => {
                attributes.range = Some(Range::Int { min: int.lowest().max(-5), max: 100 })
            }
            (Type::F32 | Type::F64, 0) => {
                attributes.range = Some(Range::Float { min: -0.1, max: 1e3, inclusive })
            }
            (Type::F32 | Type::F64, 1 | 2) => {
                let (min, bits) =
                    (*self.choices.pick(&[0.0, -360.0]), *self.choices.pick(&[3, 8, 16]));
                attributes.quantize = Some(Quantize { min, max: 360.0, inclusive, bits });
            }
            _ => {}
        }
        match self.choices.up_to(3) {
            0 if holds(ty, |ty| matches!(ty, Type::Int(_))) => attributes.wire = Wire::Fixed,
            1 if holds(ty, |ty| matches!(ty, Type::Int(int) if int.is_signed())) => {
                attributes.wire = Wire::Int
            }
            _ => {}
        }
        let has_length =
            matches!(ty, Type::String | Type::Bytes | Type::List(_) | Type::Set(_) | Type::Map(..));
        attributes.max_len =
            (has_length && self.choices.one_in(4)).then(|| *self.choices.pick(&[6, 200]));
        attributes
    }

    fn literal(&mut self, ty: &Type) -> Option<Literal> {
        Some(match ty {
            Type::Bool => Literal::Bool(true),
            Type::Int(_) => Literal::Int(7),
            Type::F32 | Type::F64 => Literal::Float(90.0),
            Type::String => Literal::String("é\"\\\n".into()),
            Type::Textual(kind) => Literal::String(kind.numbered(7)?),
            Type::Bytes => Literal::Bytes(vec![0, 255]),
            Type::Uuid => Literal::Bytes((1..=16).collect()),
            Type::Timestamp | Type::Duration => Literal::Time { seconds: 86_400, nanos: 5 },
            Type::Array(item, len) => Literal::Array(vec![self.literal(item)?; *len as usize]),
            Type::Named(name) => match self.types.get(name)? {
                TypeDef::Enum(def) => {
                    Literal::Variant(def.variants.iter().rfind(|v| v.fields.is_empty())?.id)
                }
                TypeDef::Flags(_) => Literal::Flags(1 << 7),
                _ => return None,
            },
            _ => return None,
        })
    }
}

fn holds(ty: &Type, test: fn(&Type) -> bool) -> bool {
    test(ty) || ty.children().any(|child| holds(child, test))
}
