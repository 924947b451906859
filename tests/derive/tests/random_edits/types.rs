//! A game's types as its developer thinks of them. A tuple's field has a name here too, though no
//! source shows it.

use savewright::__tools::Choices;

/// The root comes first, and a declaration holds only later ones.
#[derive(Clone)]
pub struct Game {
    pub declarations: Vec<Declaration>,
    /// How many names were given out.
    names: u32,
    /// Whether all fields below the root have one type, so that no mix-up shows as a change of type.
    is_uniform: bool,
}

#[derive(Clone)]
pub enum Declaration {
    Struct(Record),
    /// Rust's `Default` is the variant named [`IDLE`], which has no fields.
    Enum(Vec<Variant>),
}

pub const IDLE: &str = "Idle";

#[derive(Clone)]
pub struct Variant {
    pub id: u32,
    pub name: String,
    pub record: Record,
}

#[derive(Clone)]
pub struct Record {
    pub shape: Shape,
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Named,
    Tuple,
    TupleWithIds,
}

#[derive(Clone)]
pub struct Field {
    pub id: u32,
    pub name: String,
    pub ty: Type,
    /// What a new game gives a number, if not zero.
    pub initial: Option<u8>,
    /// Whether Rust has that in `#[save(default = …)]`, and not only in `impl Default`.
    pub is_declared: bool,
}

#[derive(Clone)]
pub enum Type {
    /// Unsigned, with this many bits.
    Number(u32),
    Text,
    Option(Box<Type>),
    List(Box<Type>),
    Declared(usize),
}

pub const DECLARATIONS: usize = 4;

pub fn below(choices: &mut Choices, end: usize) -> usize {
    choices.up_to(end as u64 - 1) as usize
}

impl Game {
    pub fn random(choices: &mut Choices) -> Self {
        let mut game = Self { declarations: Vec::new(), names: 0, is_uniform: choices.one_in(2) };
        let mut root = Record { shape: Shape::Named, fields: Vec::new() };
        for index in 1..DECLARATIONS {
            let ty = Type::Declared(index);
            root.fields.push(Field { ty, initial: None, ..game.field(0, index as u32, choices) });
        }
        game.declarations.push(Declaration::Struct(root));
        for owner in 1..DECLARATIONS {
            let declaration = match choices.one_in(3) {
                false => Declaration::Struct(game.record(owner, choices)),
                true => {
                    let mut variants =
                        Vec::from_iter((0..3).map(|id| game.variant(owner, id, choices)));
                    let idle = &mut variants[below(choices, 3)];
                    (idle.name, idle.record.fields) = (IDLE.into(), Vec::new());
                    Declaration::Enum(variants)
                }
            };
            game.declarations.push(declaration);
        }
        game
    }

    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    pub fn variant(&mut self, owner: usize, id: u32, choices: &mut Choices) -> Variant {
        Variant { id, name: self.name(), record: self.record(owner, choices) }
    }

    fn record(&mut self, owner: usize, choices: &mut Choices) -> Record {
        let shape = *choices.pick(&[Shape::Named, Shape::Tuple, Shape::TupleWithIds]);
        let ids = 1..=2 + below(choices, 3) as u32;
        Record { shape, fields: ids.map(|id| self.field(owner, id, choices)).collect() }
    }

    pub fn field(&mut self, owner: usize, id: u32, choices: &mut Choices) -> Field {
        let is_alike = self.is_uniform && owner > 0;
        let ty = if is_alike { Type::Number(16) } else { Type::random(owner, choices) };
        let has_initial = matches!(ty, Type::Number(_)) && choices.one_in(2);
        let initial = has_initial.then(|| 1 + below(choices, 99) as u8);
        Field { id, name: self.name(), ty, initial, is_declared: choices.one_in(2) }
    }
}

impl Type {
    pub fn random(owner: usize, choices: &mut Choices) -> Self {
        let later = DECLARATIONS - owner - 1;
        let plain = match below(choices, 8) {
            0 => Self::Text,
            1 => Self::Number(32),
            2..=4 if later > 0 => Self::Declared(owner + 1 + below(choices, later)),
            _ => Self::Number(16),
        };
        match below(choices, 8) {
            0 => Self::Option(plain.into()),
            1 => Self::List(plain.into()),
            _ => plain,
        }
    }
}
