//! Builds the [`Table`] of a type. It works off a list, so no schema can exhaust the stack.

use std::collections::HashMap;

use savewright_model::{
    Attributes, Enum, Field, Literal, MAX_TYPE_DEPTH, Quantize, Range, Type, TypeDef, Types, Wire,
    is_tuple,
};

use super::{
    FieldSpec, Map, Meaning, Message, NameId, Node, NodeId, NodeKind, Number, Sequence, Style,
    Table, Variant, Variants, defaults, memory_estimate,
};

/// Far above any real schema. A forged descriptor could otherwise ask for the square of its size.
const MAX_STEPS: usize = 500_000;

pub(crate) fn table(types: &Types, ty: &Type) -> Table {
    let mut compiler = Compiler {
        types,
        names: types.iter().map(|(name, _)| name.to_owned()).collect(),
        nodes: Vec::new(),
        named: HashMap::new(),
        waiting: Vec::new(),
        literals: Vec::new(),
        steps: 0,
    };
    let mut root = compiler.add(ty, Reach::default());
    while let Some((id, ty, reach)) = compiler.waiting.pop() {
        compiler.nodes[id] = compiler.build(id, ty, reach);
    }
    use NodeKind::{Duration, Enum, Message, Timestamp};
    if !matches!(compiler.nodes[root].kind, Message(_) | Enum(_) | Timestamp | Duration) {
        root = compiler.push(numbered(Style::Single, &[root]));
    }
    let mut table =
        Table { nodes: compiler.nodes, names: compiler.names, root, has_initials: false };
    defaults::fill_in(&mut table, &compiler.literals);
    memory_estimate::fill_in(&mut table);
    table
}

/// The attributes that reach a type from the fields and newtypes around it.
#[derive(Clone, Copy, Debug, Default)]
struct Reach {
    range: Option<Range>,
    max_len: Option<u64>,
    quantize: Option<Quantize>,
    wire: Wire,
}

impl Reach {
    /// Constraints add up; encodings are those of the innermost declaration.
    fn with(self, own: &Attributes) -> Self {
        Self {
            range: self.range.into_iter().chain(own.range).reduce(intersect),
            max_len: self.max_len.into_iter().chain(own.max_len).min(),
            quantize: own.quantize,
            wire: own.wire,
        }
    }

    fn wire_only(self) -> Self {
        Self { wire: self.wire, ..Self::default() }
    }
}

fn intersect(a: Range, b: Range) -> Range {
    if let (Range::Int { min, max }, Range::Int { min: low, max: high }) = (a, b) {
        return Range::Int { min: min.max(low), max: max.min(high) };
    }
    let min = a.f64_ends().0.max(b.f64_ends().0);
    match if a.f64_ends().1 <= b.f64_ends().1 { a } else { b } {
        Range::Float { max, inclusive, .. } => Range::Float { min, max, inclusive },
        Range::Int { max, .. } => Range::Float { min, max: max as f64, inclusive: true },
    }
}

struct Compiler<'a> {
    types: &'a Types,
    names: Vec<String>,
    nodes: Vec<Node>,
    /// Named types that have a node, with the constraints that reach them spelled out.
    named: HashMap<(&'a Type, Option<String>, Option<u64>), NodeId>,
    waiting: Vec<(NodeId, &'a Type, Reach)>,
    /// Declared defaults, by message and field. They are encoded once every node exists.
    literals: Vec<(NodeId, usize, &'a Literal)>,
    steps: usize,
}

impl<'a> Compiler<'a> {
    fn push(&mut self, kind: NodeKind) -> NodeId {
        self.nodes.push(node(kind, None));
        self.nodes.len() - 1
    }

    fn add(&mut self, ty: &'a Type, reach: Reach) -> NodeId {
        self.steps += 1;
        let next = self.nodes.len();
        if matches!(ty, Type::Named(_) | Type::Ref(_)) {
            let key = (ty, reach.range.map(|range| range.to_string()), reach.max_len);
            let id = *self.named.entry(key).or_insert(next);
            if id != next {
                return id;
            }
        }
        self.waiting.push((next, ty, reach));
        self.push(NodeKind::Unusable)
    }

    /// Adds the node for a place that holds exactly one record.
    fn add_single(&mut self, ty: &'a Type, reach: Reach) -> NodeId {
        let id = self.add(ty, reach);
        match self.types.resolve(ty) {
            Type::Option(_) | Type::List(_) | Type::Set(_) | Type::Map(..) | Type::Array(..) => {
                self.push(numbered(Style::Single, &[id]))
            }
            _ => id,
        }
    }

    fn name_id(&self, name: &str) -> Option<NameId> {
        self.names.binary_search_by(|known| known.as_str().cmp(name)).ok()
    }

    fn build(&mut self, id: NodeId, mut ty: &'a Type, mut reach: Reach) -> Node {
        let mut refers_to = None;
        for _ in 0..=MAX_TYPE_DEPTH {
            let Some((inner, attributes)) = self.types.wrapped(ty) else { break };
            if let Type::Ref(name) = ty {
                // A ref to nothing never blocks a save, so the key's own constraints stay behind.
                reach = Reach { quantize: attributes.quantize, wire: attributes.wire, ..reach };
                refers_to = refers_to.or(self.name_id(name));
            } else {
                reach = reach.with(attributes);
            }
            ty = inner;
        }
        let kind =
            if self.steps > MAX_STEPS { NodeKind::Unusable } else { self.kind(id, ty, reach) };
        node(kind, refers_to)
    }

    fn kind(&mut self, id: NodeId, ty: &'a Type, reach: Reach) -> NodeKind {
        let max_len = reach.max_len.unwrap_or(u64::MAX);
        let inside = Reach { max_len: None, ..reach };
        let number = |meaning| NodeKind::Number(Number::new(meaning, reach.wire, reach.range));
        match ty {
            Type::Bool => number(Meaning::Bool),
            Type::Int(int) => {
                let is_zigzag = int.is_signed() && reach.wire == Wire::Plain;
                number(Meaning::Int { int: *int, is_zigzag })
            }
            Type::F32 | Type::F64 => number(match reach.quantize {
                Some(steps) => Meaning::Quantized { steps, is_f32: *ty == Type::F32 },
                None if *ty == Type::F32 => Meaning::F32,
                None => Meaning::F64,
            }),
            Type::String => NodeKind::Text { max_len, kind: None },
            Type::Textual(kind) => NodeKind::Text { max_len, kind: Some(*kind) },
            Type::Bytes => NodeKind::Bytes { max_len },
            Type::Uuid => NodeKind::Uuid,
            Type::Timestamp => NodeKind::Timestamp,
            Type::Duration => NodeKind::Duration,
            Type::Option(item) => NodeKind::Option(self.add_single(item, reach)),
            Type::List(item) | Type::Set(item) | Type::Array(item, _) => {
                NodeKind::Sequence(Sequence {
                    item: self.add_single(item, inside),
                    is_set: matches!(ty, Type::Set(_)),
                    len: if let Type::Array(_, len) = ty { Some(*len as usize) } else { None },
                    max_len,
                })
            }
            Type::Map(key, value) => {
                let key = self.add_single(key, reach.wire_only());
                let value = self.add_single(value, inside);
                let entry = self.push(numbered(Style::Entry, &[key, value]));
                NodeKind::Map(Map { entry, key, value, max_len })
            }
            Type::Tuple(items) => {
                let items: Vec<_> =
                    items.iter().map(|ty| self.add(ty, reach.wire_only())).collect();
                numbered(Style::Tuple, &items)
            }
            Type::Named(name) => match self.types.get(name) {
                Some(TypeDef::Struct(fields)) => self.fields(id, fields, Some(name)),
                Some(TypeDef::Enum(def)) if def.as_int => {
                    number(Meaning::Enum(self.variants(name, def)))
                }
                Some(TypeDef::Enum(def)) => NodeKind::Enum(self.variants(name, def)),
                Some(TypeDef::Flags(flags)) => {
                    self.steps += flags.len();
                    number(Meaning::Flags { name: name.clone(), flags: flags.clone() })
                }
                Some(TypeDef::Newtype(_)) | None => NodeKind::Unusable,
            },
            Type::Ref(_) => NodeKind::Unusable,
        }
    }

    /// Builds the message of a struct or a variant. `owner` is the struct's name, and `None` for a
    /// variant.
    fn fields(&mut self, id: NodeId, fields: &'a [Field], owner: Option<&str>) -> NodeKind {
        let style = match fields.len() {
            1 if is_tuple(fields) && owner.is_none() => Style::Single,
            _ if is_tuple(fields) => Style::Tuple,
            _ => Style::Struct,
        };
        let specs = fields.iter().enumerate().map(|(index, field)| {
            // Names are copied, so long ones count.
            self.steps +=
                (field.name.len() + field.attributes.oneof.as_ref().map_or(0, String::len)) / 64;
            self.literals.extend(field.default.as_ref().map(|literal| (id, index, literal)));
            let node = self.add(&field.ty, Reach::default().with(&field.attributes));
            let key_of = owner.filter(|_| field.attributes.key).and_then(|name| self.name_id(name));
            FieldSpec {
                id: field.id,
                name: field.name.clone(),
                node,
                key_of,
                merge: field.attributes.merge,
                oneof: field.attributes.oneof.clone(),
                ..FieldSpec::default()
            }
        });
        NodeKind::Message(Message { style, fields: specs.collect(), positions: positions(fields) })
    }

    fn variants(&mut self, name: &str, def: &'a Enum) -> Variants {
        let all = def.variants.iter().map(|variant| {
            self.steps += 1 + variant.name.len() / 64;
            let body = self.push(NodeKind::Unusable);
            self.nodes[body].kind = self.fields(body, &variant.fields, None);
            let is_unit = variant.fields.is_empty();
            Variant { id: variant.id, name: variant.name.clone(), body, is_unit }
        });
        let default_id = def.default_variant().map_or(0, |variant| variant.id);
        Variants { name: name.into(), all: all.collect(), other: def.other.clone(), default_id }
    }
}

fn node(kind: NodeKind, refers_to: Option<NameId>) -> Node {
    Node { kind, refers_to, estimate: memory_estimate::Estimate::default() }
}

fn positions(fields: &[Field]) -> Option<Box<[usize]>> {
    (!fields.is_sorted_by_key(Field::position)).then(|| {
        let mut indices: Box<[_]> = (0..fields.len()).collect();
        indices.sort_by_key(|index| fields[*index].position());
        indices
    })
}

fn numbered(style: Style, nodes: &[NodeId]) -> NodeKind {
    let spec = |(id, &node)| FieldSpec { id, name: format!("{id}"), node, ..Default::default() };
    let specs = (1..).zip(nodes).map(spec);
    NodeKind::Message(Message { style, fields: specs.collect(), positions: None })
}
