//! A large schema with a long history, in the schema language and as a .proto.

use std::fmt::Write;

/// Types of ten fields. They form a tree in which each holds up to four others.
pub struct Tree {
    /// For each type, how many fields later versions have added.
    added: Vec<usize>,
    /// The types whose field 5 is a `u64` by now.
    widened: Vec<usize>,
    version: usize,
}

/// What a version does to one type.
#[derive(Clone, Copy)]
pub enum Change {
    AddField,
    WidenField,
}

const SCALARS: [(&str, &str); 5] = [
    ("u32", "uint32"),
    ("string", "string"),
    ("f32", "float"),
    ("bool", "bool"),
    ("i64", "sint64"),
];

impl Tree {
    pub fn new(types: usize) -> Self {
        Self { added: vec![0; types], widened: Vec::new(), version: 1 }
    }

    /// Makes the next version, by changing one type anywhere in the tree.
    pub fn change(&mut self, change: Change) {
        let index = self.version * 7919 % self.added.len();
        match change {
            Change::AddField => self.added[index] += 1,
            Change::WidenField => self.widened.push(index),
        }
        self.version += 1;
    }

    /// Each field's type, in both languages.
    fn fields(&self, index: usize) -> impl Iterator<Item = (usize, String, String)> {
        (1..=10 + self.added[index]).map(move |id| {
            let (child, (ours, proto)) = (4 * index + id, SCALARS[id % 5]);
            match id {
                1..=4 if child < self.added.len() => {
                    (id, format!("list<T{child}>"), format!("repeated T{child}"))
                }
                5 if self.widened.contains(&index) => (id, "u64".into(), "uint64".into()),
                _ => (id, ours.into(), proto.into()),
            }
        })
    }

    pub fn schema(&self) -> String {
        let mut text = String::new();
        for index in 0..self.added.len() {
            let head = if index == 0 {
                format!("save T0 version {}", self.version)
            } else {
                format!("struct T{index}")
            };
            writeln!(text, "{head} {{").unwrap();
            self.fields(index)
                .for_each(|(id, ty, _)| writeln!(text, "    {id} field_{id}: {ty}").unwrap());
            text += "}\n\n";
        }
        text
    }

    pub fn proto(&self) -> String {
        let mut text = String::from("syntax = \"proto3\";\npackage game;\n\n");
        for index in 0..self.added.len() {
            writeln!(text, "message T{index} {{").unwrap();
            self.fields(index)
                .for_each(|(id, _, ty)| writeln!(text, "  {ty} field_{id} = {id};").unwrap());
            text += "}\n\n";
        }
        text
    }
}
