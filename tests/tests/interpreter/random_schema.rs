//! A schema that changes at random. Many edits are not valid, and the compiler sorts those out.

use fastrand::Rng;

/// A declaration, a variant, a field or a flag.
#[derive(Clone, Default)]
struct Node {
    /// A declaration's keyword, or else the member's ID.
    head: String,
    name: String,
    /// The type of a field or a newtype.
    ty: String,
    /// Its default and its attributes.
    tail: String,
    members: Vec<Node>,
}

#[derive(Clone)]
pub struct Draft {
    /// A declaration holds only those before it, and the root is the last.
    types: Vec<Node>,
    version: u32,
    rules: Vec<String>,
    /// No ID and no name is used twice.
    last_id: u32,
}

const FIRST: [(&str, &str, &str); 9] = [
    ("newtype", "Id", "u8"),
    ("flags", "Marks", ""),
    ("enum", "Mood", ""),
    ("struct", "Spot", ""),
    ("enum", "Tool", ""),
    ("newtype", "Held", "Tool"),
    ("struct", "Mob", ""),
    ("struct", "Bag", ""),
    ("save", "Game", ""),
];
const SCALARS: &str =
    "u8 u8 u8 i8 i8 u16 u16 f32 f32 f64 string string bytes bool uuid duration timestamp char i128";
const BOUNDS: [&str; 6] = [
    "@range(0..=9)",
    "@range(0..=99)",
    "@range(0.0..=10.1)",
    "@range(0.0..=4.5)",
    "@max_len(2)",
    "@max_len(1)",
];
const TAILS: [&str; 8] = [
    "= 3",
    "= 2.0",
    "= \"x\"",
    "= true",
    "@wire(fixed)",
    "@wire(int)",
    "@quantize(0.0..16.0, 4)",
    "",
];

const COLLECTIONS: [(&str, &str); 5] = [
    ("list<u16>", "= [300, 0, 300]"),
    ("set<i8>", "= [1, -1]"),
    ("map<string, u16>", "= {\"b\": 0, \"\": 700}"),
    ("map<u8, list<string>>", "= {0: [\"\"], 1: []}"),
    ("[list<u8>; 2]", "= [[], [4]]"),
];

fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

impl Draft {
    /// Starts with a root that holds a list of each other type, so that every edit matters.
    pub fn new(rng: &mut Rng) -> Self {
        let node = |(head, name, ty): (&str, &str, &str)| Node {
            head: head.into(),
            name: name.into(),
            ty: ty.into(),
            ..Node::default()
        };
        let mut draft =
            Self { types: FIRST.map(node).into(), version: 1, rules: Vec::new(), last_id: 0 };
        for (index, (keyword, name, _)) in FIRST.into_iter().enumerate().take(FIRST.len() - 1) {
            let section = draft.field(format!("list<{name}>"));
            draft.types[FIRST.len() - 1].members.push(section);
            for _ in 0..if matches!(keyword, "enum" | "flags") { 4 } else { 0 } {
                let case = draft.case();
                draft.types[index].members.push(case);
            }
            if keyword == "enum" && rng.bool() {
                draft.types[index].members.push(node(("", "Other @other", "")));
            }
        }
        let key =
            Node { tail: "@key".into(), ..draft.field(pick(rng, &["u8", "string", "Id"]).into()) };
        draft.types[6].members.push(key);
        draft
    }

    pub fn raise_version(&mut self) {
        self.version += 1;
        self.rules.clear();
    }

    pub fn text(&self) -> String {
        let version = self.version;
        let declaration = |node: &Node| match &*node.head {
            "newtype" => format!("newtype {} = {} {}\n", node.name, node.ty, node.tail),
            "save" => format!("save {} version {version} {}\n", node.name, body(node)),
            keyword => format!("{keyword} {} {} {}\n", node.name, node.tail, body(node)),
        };
        let types: String = self.types.iter().map(declaration).collect();
        match self.rules.join("\n    ") {
            rules if rules.is_empty() => types,
            rules => format!("{types}migration {} -> {version} {{\n    {rules}\n}}\n", version - 1),
        }
    }

    fn field(&mut self, ty: String) -> Node {
        self.last_id += 1;
        Node {
            head: self.last_id.to_string(),
            name: format!("f{}", self.last_id),
            ty,
            ..Node::default()
        }
    }

    /// Makes a unit variant or a flag.
    fn case(&mut self) -> Node {
        Node { name: format!("V{}", self.last_id + 1), ..self.field(String::new()) }
    }

    /// Makes a type expression for the declaration at `index`.
    fn any_type(&self, rng: &mut Rng, index: usize, depth: u32) -> String {
        let kind = rng.u32(if depth == 0 { 0..9 } else { 0..18 });
        let mut inner = || self.any_type(rng, index, depth - 1);
        match kind {
            0..4 if index > 0 => self.types[rng.usize(..index)].name.clone(),
            4 if index >= 6 => format!("ref<{}>{}", self.types[6].name, pick(rng, &["", "?", "?"])),
            0..9 => pick(rng, &Vec::from_iter(SCALARS.split(' '))).into(),
            9 | 10 => format!("{}?", inner()),
            11 => format!("list<{}>", inner()),
            12 | 13 => format!("set<{}>", inner()),
            14 | 15 => format!("map<{}, {}>", inner(), inner()),
            16 => format!("[{}; 2]", inner()),
            _ => format!("({}, {})", inner(), inner()),
        }
    }

    /// Adds a field to a struct or a variant.
    pub fn add_field(&mut self, rng: &mut Rng) -> Option<()> {
        let index = pick(rng, &[3, 4, 4, 6, 7, 7, 8, 8]);
        let tail = if rng.u32(..3) == 0 { pick(rng, &BOUNDS) } else { pick(rng, &TAILS) };
        let (ty, tail) = match rng.u32(..8) {
            0 => pick(rng, &COLLECTIONS.map(|(ty, default)| (ty.to_owned(), default))),
            _ => (self.any_type(rng, index, 2), tail),
        };
        let field =
            Node { tail: if rng.bool() { tail.into() } else { String::new() }, ..self.field(ty) };
        let fill = match field.ty.trim_end_matches('?') {
            "u8" | "i8" | "u16" => Some("7"),
            "string" => Some("\"filled\""),
            "f32" => Some("5.0"),
            "[u8; 2]" => Some("[1, 2]"),
            "list<u16>" => Some("[]"),
            "map<string, u16>" => Some("{\"f\": 1}"),
            _ => None,
        };
        let has_past = self.version > 1;
        let (path, record) = self.record(rng, index)?;
        let rule =
            fill.filter(|_| has_past).map(|value| format!("fill {path}.{} = {value}", field.name));
        record.members.push(field);
        self.rules.extend(rule);
        Some(())
    }

    /// Picks the struct at `index`, or one of the variants of the enum there.
    fn record(&mut self, rng: &mut Rng, index: usize) -> Option<(String, &mut Node)> {
        let node = &mut self.types[index];
        if node.head != "enum" {
            return Some((node.name.clone(), node));
        }
        let at = rng.choice(0..node.members.len())?;
        Some((format!("{}.{}", node.name, node.members[at].name), &mut node.members[at]))
    }

    /// Makes one edit of any kind, with its rule. `None` if it found nothing to edit.
    pub fn edit(&mut self, rng: &mut Rng) -> Option<()> {
        let rule = match rng.u32(..26) {
            0..3 => return self.add_field(rng),
            3..10 => self.edit_field(rng)?,
            10..13 => self.move_field(rng)?,
            13..17 => self.edit_case(rng)?,
            17..21 => self.edit_type(rng)?,
            _ => self.reshape_field(rng)?,
        };
        self.rules.extend((!rule.is_empty()).then_some(rule));
        Some(())
    }

    fn edit_field(&mut self, rng: &mut Rng) -> Option<String> {
        let index = pick(rng, &[3, 4, 6, 7, 8]);
        let other_type = self.any_type(rng, index, 1);
        let (owner, record) = self.record(rng, index)?;
        let at = rng.choice(0..record.members.len())?;
        let field = &mut record.members[at];
        let path = format!("{owner}.{}", field.name);
        let mut rule = String::new();
        match rng.u32(..12) {
            0 | 1 => field.ty = widened(&field.ty),
            2 => field.ty = field.ty.replacen('>', "?>", 1) + pick(rng, &["", "?"]),
            3 => field.tail = pick(rng, &TAILS).into(),
            4..8 => (field.tail, rule) = (pick(rng, &BOUNDS).into(), format!("clamp {path}")),
            8 => (field.ty, rule) = (other_type, format!("convert {path}")),
            9 => {
                field.name.push('x');
                rule = format!("rename {path} -> {}", field.name);
            }
            _ => {
                record.members.remove(at);
                rule = format!("{} {path}", pick(rng, &["drop", "custom", "custom"]));
            }
        }
        Some(rule)
    }

    /// Gives a field a type that `adapt` or `clamp` may reach.
    fn reshape_field(&mut self, rng: &mut Rng) -> Option<String> {
        let index = pick(rng, &[3, 4, 6, 7, 8]);
        let (owner, record) = self.record(rng, index)?;
        let field = rng.choice(record.members.iter_mut())?;
        let keyword = reshape(field, rng);
        Some(format!("{keyword} {owner}.{}", field.name))
    }

    /// Moves a field into a struct that its own struct holds, or out of one.
    fn move_field(&mut self, rng: &mut Rng) -> Option<String> {
        let (outer, inner) = pick(rng, &[(8, 7), (8, 3), (7, 3), (6, 3)]);
        let inner_name = self.types[inner].name.clone();
        let holds = |field: &&Node| field.ty.trim_end_matches('?') == inner_name;
        let Some(holder) =
            self.types[outer].members.iter().find(holds).map(|field| field.name.clone())
        else {
            let holder = self.field(inner_name + pick(rng, &["", "", "?"]));
            self.types[outer].members.push(holder);
            return Some(String::new());
        };
        let paths = [
            (outer, self.types[outer].name.clone()),
            (inner, format!("{}.{holder}", self.types[outer].name)),
        ];
        let ((from, source), (to, target)) = (pick(rng, &paths), pick(rng, &paths));
        let at = rng.choice(0..self.types[from].members.len())?;
        let old = self.types[from].members.remove(at);
        let new = Node {
            tail: old.tail,
            ..self.field(if rng.bool() { widened(&old.ty) } else { old.ty })
        };
        let rule = format!("move {source}.{} -> {target}.{}", old.name, new.name);
        self.types[to].members.push(new);
        Some(rule)
    }

    /// Adds or removes a variant or a flag.
    fn edit_case(&mut self, rng: &mut Rng) -> Option<String> {
        let new = self.case();
        let Node { name, members, .. } = &mut self.types[pick(rng, &[1, 2, 4])];
        if rng.u32(..4) == 0 {
            members.insert(0, new);
            return Some(String::new());
        }
        let old = members.remove(rng.choice(0..members.len())?).name.replace(" @other", "");
        Some(match rng.u32(..5) {
            0 => format!("drop {name}.{old}"),
            1 | 2 => format!("replace {name}.{old} -> {}", rng.choice(members.iter())?.name),
            _ => format!("convert {name}.{old}"),
        })
    }

    fn edit_type(&mut self, rng: &mut Rng) -> Option<String> {
        let index = rng.usize(..self.types.len());
        let node = &mut self.types[index];
        let name = node.name.clone();
        Some(match (rng.u32(..8), &*node.head) {
            (0, _) => {
                self.types.iter_mut().for_each(|node| rename(node, &name));
                format!("rename {name} -> {name}X")
            }
            (1, "newtype") => {
                node.ty = pick(rng, &["string", "i8", "set<u8>"]).into();
                format!("convert {name}")
            }
            (2, "newtype") => {
                node.tail = pick(rng, &BOUNDS).into();
                format!("clamp {name}")
            }
            (3, "newtype") => {
                node.ty = widened(&node.ty);
                String::new()
            }
            (1 | 2, "enum") => {
                node.tail = if node.tail.is_empty() { "@wire(int)".into() } else { String::new() };
                String::new()
            }
            (3, "struct" | "enum" | "flags") => {
                node.members.pop()?;
                format!("convert {name}")
            }
            (6, "newtype") => format!("{} {name}", reshape(node, rng)),
            (4 | 7, "newtype") | (7, _) => format!("prune {name}"),
            _ => format!("custom {name}"),
        })
    }
}

fn body(node: &Node) -> String {
    let member = |member: &Node| match member {
        Node { head, name, ty, tail, .. } if !ty.is_empty() => {
            format!("{head} {name}: {ty} {tail}")
        }
        Node { head, name, members, .. } if members.is_empty() => format!("{head} {name}"),
        Node { head, name, .. } => format!("{head} {name} {}", body(member)),
    };
    format!("{{\n{}\n}}", node.members.iter().map(member).collect::<Vec<_>>().join("\n"))
}

fn widened(ty: &str) -> String {
    ty.replace("u16", "i32").replace("u8", "u16").replace("i8", "i64").replace("f32", "f64")
}

/// Changes the type of a field or a newtype, and gives the keyword of its rule.
fn reshape(node: &mut Node, rng: &mut Rng) -> &'static str {
    let old = &node.ty;
    let narrowed =
        old.replace("u8", "i8").replace("u16", "u8").replace("i32", "u8").replace("f64", "f32");
    if narrowed != *old && rng.u32(..3) == 0 {
        node.ty = narrowed;
        return "clamp";
    }
    let new = [
        old.replacen('?', "", 1),
        old.replacen("; 2]", "; 3]", 1),
        old.replacen('[', "list<", 1).replacen("; 2]", ">", 1),
        old.replacen("set<", "list<", 1),
        old.replacen("list<", "set<", 1),
        format!("list<{}>", old.trim_end_matches('?')),
    ];
    let new = pick(rng, &Vec::from_iter(new.into_iter().filter(|new| new != old)));
    node.ty = if rng.u32(..4) == 0 { widened(&new) } else { new };
    "adapt"
}

fn rename(node: &mut Node, name: &str) {
    node.name = node.name.replace(name, &format!("{name}X"));
    node.ty = node.ty.replace(name, &format!("{name}X"));
    node.members.iter_mut().for_each(|member| rename(member, name));
}
