//! Parses only the items of a schema file that an edit can have changed.
//!
//! The parser keeps nothing from one item to the next. So it can start at the end of any item, and
//! once it reaches the end of an old item behind the edit, the rest is what it was.

use savewright_compiler::ast::{
    Attribute, Body, Declaration, Items, MemberDecl, Migration, Path, RuleKind, TypeExpr, TypeKind,
    Value, ValueKind,
};
use savewright_compiler::diagnostic::{Diagnostic, FileId, Sources, Span};
use savewright_compiler::front;

use super::editor::difference;

/// What the parser makes of a whole file.
#[derive(Clone, Debug, Default)]
pub struct Parsed {
    text: String,
    pub items: Items,
    pub errors: Vec<Diagnostic>,
}

impl Parsed {
    /// Parses the file's present text.
    pub fn updated(self, sources: &Sources, file: FileId) -> Self {
        if self.text == sources[file].text() {
            return self;
        }
        let (
            Self { text: old, items: Items { mut declarations, mut migrations, .. }, errors },
            new,
        ) = (self, sources[file].text());
        let (edit, [old_end, _]) = difference(&old, new);
        let spans =
            declarations.iter().map(|own| own.span).chain(migrations.iter().map(|own| own.span));
        let mut ends = Vec::from_iter(spans.map(|span| span.end));
        ends.sort_unstable();

        // What had an error is parsed again. Where an item ends can depend on the next one, and on
        // how its line is indented.
        let faults = || errors.iter().map(|error| error.span.start);
        let sound = ends.partition_point(|end| *end < faults().fold(edit, usize::min));
        let start = sound.checked_sub(2).map_or(0, |index| ends[index]);
        let line_end = old[old_end..].find('\n').map_or(old.len(), |len| old_end + len);
        let settled = faults().fold(line_end, usize::max);

        let (mut errors, mut resumed, mut is_readable) = (Vec::new(), None, start == 0);
        let range = Span::new(file, start..new.len());
        let mut items = front::parse_until(sources, range, &mut errors, &mut |end| {
            let was = (end + old.len()).saturating_sub(new.len());
            resumed = (was > settled && ends.binary_search(&was).is_ok()).then_some(was);
            is_readable = true;
            resumed.is_some()
        });
        // A conflict marker, say, hides the items before it too.
        if !is_readable {
            return Self::default().updated(sources, file);
        }

        let (rest, shift) =
            (resumed.unwrap_or(usize::MAX), Shift(new.len().wrapping_sub(old.len())));
        let index = |all: &[Declaration], at| all.partition_point(|own| own.span.end <= at);
        let (first, last) = (index(&declarations, start), index(&declarations, rest));
        declarations[last..].iter_mut().for_each(|own| shift.declaration(own));
        declarations.splice(first..last, items.declarations);
        let index = |all: &[Migration], at| all.partition_point(|own| own.span.end <= at);
        let (first, last) = (index(&migrations, start), index(&migrations, rest));
        migrations[last..].iter_mut().for_each(|own| shift.migration(own));
        migrations.splice(first..last, items.migrations);
        (items.declarations, items.migrations) = (declarations, migrations);
        Self { text: new.into(), items, errors }
    }
}

/// Moves every span of an item by a number of bytes, which wraps around where the text has shrunk.
/// The patterns name each part, so that a new one cannot be forgotten.
#[derive(Clone, Copy)]
struct Shift(usize);

impl Shift {
    fn spans<'a>(self, spans: impl IntoIterator<Item = &'a mut Span>) {
        for span in spans {
            (span.start, span.end) =
                (span.start.wrapping_add(self.0), span.end.wrapping_add(self.0));
        }
    }

    fn declaration(self, own: &mut Declaration) {
        let Declaration { docs: _, name, version, attributes, body, syntax: _, span } = own;
        self.spans(
            [span, &mut name.span].into_iter().chain(version.as_mut().map(|own| &mut own.span)),
        );
        self.attributes(attributes);
        match body {
            Body::Struct(all) | Body::Enum(all) | Body::Flags(all) => self.members(all),
            Body::Newtype(ty) => self.ty(ty),
        }
    }

    fn members(self, all: &mut [MemberDecl]) {
        for MemberDecl {
            docs: _,
            id,
            is_positional: _,
            name,
            ty,
            default,
            fields,
            attributes,
            span,
        } in all
        {
            self.spans(
                [span, &mut name.span].into_iter().chain(id.as_mut().map(|own| &mut own.span)),
            );
            self.ty(ty);
            default.iter_mut().for_each(|value| self.value(value));
            self.members(fields);
            self.attributes(attributes);
        }
    }

    fn ty(self, ty: &mut TypeExpr) {
        self.spans([&mut ty.span]);
        let (span, parts) = match &mut ty.value {
            TypeKind::Named(_) => return,
            TypeKind::Generic(name, parts) => (Some(&mut name.span), &mut parts[..]),
            TypeKind::Option(item) => (None, std::slice::from_mut(&mut **item)),
            TypeKind::Array(item, len) => (Some(&mut len.span), std::slice::from_mut(&mut **item)),
            TypeKind::Tuple(parts) => (None, &mut parts[..]),
        };
        self.spans(span);
        parts.iter_mut().for_each(|part| self.ty(part));
    }

    fn attributes(self, all: &mut [Attribute]) {
        for Attribute { name, arguments, span, at: _ } in all {
            self.spans([span, &mut name.span]);
            arguments.iter_mut().for_each(|value| self.value(value));
        }
    }

    fn value(self, value: &mut Value) {
        self.spans([&mut value.span]);
        match &mut value.value {
            ValueKind::Number(_) | ValueKind::Text(_) | ValueKind::Word(_) => {}
            ValueKind::List(items) => items.iter_mut().for_each(|item| self.value(item)),
            ValueKind::Map(entries) => {
                entries
                    .iter_mut()
                    .flat_map(|(key, item)| [key, item])
                    .for_each(|own| self.value(own));
            }
            ValueKind::Range { start, end, inclusive: _ } => {
                start.iter_mut().chain(end).for_each(|bound| self.value(bound));
            }
        }
    }

    fn migration(self, Migration { root, from, to, rules, head, span }: &mut Migration) {
        let names = root.iter_mut().chain([from, to]);
        self.spans(names.map(|name| &mut name.span).chain([head, span]));
        for rule in rules {
            self.spans([&mut rule.span]);
            self.path(&mut rule.subject);
            match &mut rule.kind {
                RuleKind::Rename(to) | RuleKind::Move(to) | RuleKind::Replace(to) => self.path(to),
                RuleKind::Fill(value) => self.value(value),
                RuleKind::Drop | RuleKind::Custom | RuleKind::Convert => {}
                RuleKind::Prune | RuleKind::Adapt | RuleKind::Clamp => {}
            }
        }
    }

    fn path(self, Path { segments, span }: &mut Path) {
        self.spans(segments.iter_mut().map(|name| &mut name.span).chain([span]));
    }
}

#[cfg(test)]
mod tests {
    use savewright_compiler::diagnostic::Source;

    use super::*;

    const SCHEMA: &str = "/// Zoë\nsave Game version 2 { 1 a: map<Id, [u8; 2]>? 2 m: Mode = On }\n\
        newtype Id = u32 @range(1..=9)\n@derive(Eq)\nstruct Cell(u8, (u8, u8));\n\
        newtype Name = string\n  @max_len(3)\n@wire(int) enum Mode { 0 On 1 Off }\n\
        migration Game 1 -> 2 { rename A.b -> c  fill Game.m = {\"k\": [On]}  drop A.d }\n\
        /* gap */ flags Perks { 0 Swim }\nenum Tool { 0 Axe { 1 edge: u8 } Other @other }\n";
    const TYPED: [&str; 16] = [
        "",
        "",
        "}",
        "{",
        "/*",
        "*/",
        "//",
        "\n",
        "  ",
        "é",
        "\"",
        "@derive(Eq) ",
        "struct X {}",
        "newtype N = u8\n",
        "\n<<<<<<< a\n",
        ";",
    ];

    #[test]
    fn any_run_of_edits_gives_what_a_whole_parse_gives() {
        let (mut seed, mut text, mut parsed) = (1_usize, String::new(), Parsed::default());
        let mut below = |limit: usize| {
            seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12_345) % (1 << 31);
            (seed >> 8) % limit
        };
        for round in 0..1500 {
            let start = below(text.len() + 1);
            let range = start..text.len().min(start + below(3) * below(12));
            if round % 4 == 0 {
                text = SCHEMA.into();
            } else if text.get(range.clone()).is_some() {
                text.replace_range(range, TYPED[below(TYPED.len())]);
            }
            let (mut sources, mut errors) = (Sources::default(), Vec::new());
            let file = sources.add(Source::new("game.saveschema", &text));
            let items = front::parse(&sources, sources.whole(file), &mut errors);
            parsed = parsed.updated(&sources, file);
            assert_eq!(parsed.errors, errors, "{text}");
            assert_eq!(format!("{:?}", parsed.items), format!("{items:?}"), "{text}");
        }
    }
}
