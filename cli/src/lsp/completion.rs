//! Completion. What is being typed does not parse yet, so the tokens before it say what is due.

use savewright_compiler::ast::{Body, Name};
use savewright_compiler::diagnostic::{Edit, Span};
use savewright_compiler::diff::members;
use savewright_compiler::edit;
use savewright_compiler::front::{ITEM_KEYWORDS, RULE_KEYWORDS};
use savewright_compiler::print::Printer;
use savewright_compiler::validate::{self, BUILT_IN, GENERIC};
use savewright_model::{Member, Place, Type, Types};
use serde_json::{Value, json};

use super::analysis::{self, Analysis, File};
use super::protocol::{self, Answer};
use super::steps::{self, DraftStep};

/// The protocol's numbers for kinds of items.
#[derive(Clone, Copy)]
enum Kind {
    Field = 5,
    Property = 10,
    Value = 12,
    Keyword = 14,
    EnumMember = 20,
    Struct = 22,
}

fn item(label: &str, kind: Kind, detail: &str) -> Value {
    json!({ "label": label, "kind": kind as u8, "detail": detail })
}

/// Lists what may stand at a position.
pub fn items(file: &File<'_>, params: &Value) -> Answer {
    let at = protocol::offset(file.source(), &params["position"])?;
    Ok(Cursor::new(file, at).filter(|_| file.is_schema()).map(|own| own.items()).into())
}

/// Gives the ID for a member that starts at an offset, if one can start there.
pub fn next_id(file: &File<'_>, at: usize) -> Option<i128> {
    Cursor::new(file, at).filter(|own| file.is_schema() && own.bracket() == "{")?.next_id()
}

fn id_item(id: i128) -> Value {
    let mut item = item(&id.to_string(), Kind::Value, "the next free ID");
    item["insertText"] = format!("{id} ").into();
    item
}

struct Cursor<'a> {
    file: &'a File<'a>,
    /// The word that is being typed, which may be empty.
    word: Span,
    /// The tokens of the current item before that word, with their offsets.
    tokens: Vec<(usize, &'a str)>,
    /// The indices of the brackets among those that are still open.
    open: Vec<usize>,
}

impl<'a> Cursor<'a> {
    /// Gives `None` inside a comment or a string.
    fn new(file: &'a File<'a>, at: usize) -> Option<Self> {
        let (text, items) = (file.source().text(), &file.analysis.outcome.items);
        let is_word = |own: char| own == '_' || own.is_alphanumeric();
        let end = text.len() - text[at..].trim_start_matches(is_word).len();
        let word = Span::new(file.id, text[..at].trim_end_matches(is_word).len()..end);
        // An earlier item may have left a bracket open.
        let names = items.declarations.iter().map(|own| &own.name).chain(&items.unreadable_types);
        let starts = names.map(|name| name.span).chain(items.migrations.iter().map(|own| own.head));
        let starts = starts.filter(|own| own.file == file.id && own.end <= word.start);
        let latest = starts.map(|own| own.start).max().unwrap_or_default();

        let (mut tokens, mut open) = (Vec::<(usize, &str)>::new(), Vec::new());
        for (start, token) in analysis::tokens(&text[..word.start]) {
            let is_last = start + token.len() == word.start;
            let is_comment = token.starts_with("//") || token.starts_with("/*");
            let is_closed = |end| token.len() > 1 && token.ends_with(end);
            if is_last
                && (is_comment && !is_closed("*/") || token.starts_with('"') && !is_closed("\""))
            {
                return None;
            }
            if start == latest {
                // A declaration's keyword stands before its name.
                let keyword = tokens.pop().filter(|_| token != "migration");
                (tokens, open) = (Vec::from_iter(keyword), Vec::new());
            }
            let is_arrow = token == ">" && tokens.last().is_some_and(|(_, last)| *last == "-");
            match token {
                _ if is_comment => continue,
                "{" | "(" | "[" | "<" => open.push(tokens.len()),
                "}" if open.len() <= 1 => {
                    (tokens, open) = Default::default();
                    continue;
                }
                "}" | ")" | "]" | ">" if !is_arrow => _ = open.pop(),
                _ => {}
            }
            tokens.push((start, token));
        }
        Some(Self { file, word, tokens, open })
    }

    fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |(_, token)| token)
    }

    /// Returns a token before the word. The last one is 1.
    fn back(&self, count: usize) -> &'a str {
        self.text(self.tokens.len().wrapping_sub(count))
    }

    /// Returns the innermost bracket that is open.
    fn bracket(&self) -> &'a str {
        self.open.last().map_or("", |index| self.text(*index))
    }

    fn items(&self) -> Vec<Value> {
        let analysis = self.file.analysis;
        // The `=` of the default that the word is in.
        let outer = self.open.iter().copied().find(|index| self.text(index.wrapping_sub(1)) == "=");
        let equals = outer.unwrap_or(self.tokens.len()).wrapping_sub(1);
        let is_in_attribute = self.open.iter().any(|index| self.text(index.wrapping_sub(2)) == "@");
        match (self.back(1), self.bracket()) {
            ("@", _) => attributes(),
            _ if is_in_attribute => Vec::new(),
            _ if self.text(0) == "migration" && !self.open.is_empty() => self.in_block(),
            ("=", "") => types(analysis),
            _ if self.text(equals) == "=" && self.open.first().is_some_and(|own| *own < equals) => {
                let mut words = (0..equals).rev().map(|index| self.text(index));
                let name = words.find(|word| *word != ">").unwrap_or_default();
                values(analysis.types(), &Type::builtin(name).unwrap_or(Type::Named(name.into())))
            }
            (":", _) | (_, "<" | "(") | ("[", _) => types(analysis),
            (_, "{") => Vec::from_iter(self.next_id().map(id_item)),
            (last, "") if !ITEM_KEYWORDS.contains(&last) => keywords(&ITEM_KEYWORDS),
            _ => Vec::new(),
        }
    }

    /// Checks the project with blanks in place of what is being typed, so that the rest parses.
    fn without(&self, span: Span) -> Analysis {
        self.file.analysis.after_edits(vec![Edit { span, text: " ".repeat(span.range().len()) }])
    }

    fn next_id(&self) -> Option<i128> {
        let (start, last) = *self.tokens.last()?;
        let is_line_start = self.file.source().text()[start..self.word.start].contains('\n');
        let is_id = last.starts_with(|first: char| first.is_ascii_digit()) && !is_line_start;
        if is_id {
            return None;
        }
        let line = self.file.source().text()[self.word.start..].split(['\n', '{', '}']).next()?;
        // The name and the type may be there already, and wait for their ID.
        let blank = if is_line_start {
            Span { end: self.word.start + line.len(), ..self.word }
        } else {
            self.word
        };
        let analysis = self.without(blank);
        let declaration =
            analysis.outcome.items.declarations.iter().find(|own| own.span.contains(self.word))?;
        let variant =
            declaration.body.members().iter().position(|own| own.span.contains(self.word));
        let variant = variant.filter(|_| matches!(declaration.body, Body::Enum(_)));
        // A history that cannot be read may have retired any ID.
        let histories = Vec::from_iter(analysis.histories());
        let is_known = histories.len() == analysis.project.histories.len();
        edit::next_id(&analysis.outcome, &histories, declaration, variant).filter(|_| is_known)
    }

    fn in_block(&self) -> Vec<Value> {
        let is_keyword = |index: &usize| {
            RULE_KEYWORDS.contains(&self.text(*index))
                && !matches!(self.text(index - 1), "." | ">" | "=")
        };
        let first = (self.open[0] + 1..self.tokens.len()).rfind(is_keyword);
        let is_due = |first: &usize| {
            first + 1 == self.tokens.len()
                || matches!(self.back(1), "." | ">" | "=")
                || self.open.len() > 1
        };
        let Some(first) = first.filter(is_due) else { return keywords(&RULE_KEYWORDS) };
        let rest = self.file.source().text()[self.word.start..].split(['\n', '}']).next();
        let end = self.word.start + rest.unwrap_or_default().len();
        let analysis = self.without(Span { start: self.tokens[first].0, end, ..self.word });
        let mut steps = steps::all(&analysis).into_iter();
        let step = steps.find(|step| step.blocks().any(|block| block.span.contains(self.word)));
        let words = Vec::from_iter(self.tokens[first..].iter().map(|(_, token)| *token));
        step.and_then(|step| in_rule(analysis.types(), step, &words)).unwrap_or_default()
    }
}

/// Lists what may follow the first words of a rule.
fn in_rule(today: &Types, step: DraftStep<'_>, words: &[&str]) -> Option<Vec<Value>> {
    let mut sides = words[1..].split(|word| matches!(*word, ">" | "="));
    let names = |side: &[&str]| {
        let words = side.iter().filter(|word| !matches!(**word, "." | "-"));
        Vec::from_iter(words.map(|word| Name { value: (*word).into(), span: Span::default() }))
    };
    let (left, right) = (names(sides.next()?), sides.next().map(names));
    let end = |types, path: &[Name]| {
        steps::walk(types, &path.first()?.value, &path[1..]).into_iter().nth(path.len() - 1)
    };
    let types = if words[0] == "fill" { today } else { step.old };
    let Some(right) = right else {
        return Some(if left.is_empty() {
            declared(types)
        } else {
            children(types, &end(types, &left)?)
        });
    };
    let subject = end(types, &left)?;
    Some(match words[0] {
        "fill" => values(today, members::held(today, &subject)?),
        _ if !right.is_empty() => children(today, &end(today, &right)?),
        "move" => vec![item(step.step.new_name(&left[0].value), Kind::Struct, "")],
        _ if subject.member == Member::Whole => declared(today),
        _ => children(today, &step.forward(&subject).owner()),
    })
}

fn keywords(all: &[&str]) -> Vec<Value> {
    all.iter().map(|word| item(word, Kind::Keyword, "")).collect()
}

fn attributes() -> Vec<Value> {
    let each = validate::known_attributes().into_iter().map(|(name, examples, places)| {
        item(name, Kind::Property, &format!("@{name}{}, on {places}", examples[0]))
    });
    each.collect()
}

fn declared(types: &Types) -> Vec<Value> {
    types.iter().map(|(name, def)| item(name, Kind::Struct, def.keyword())).collect()
}

fn types(analysis: &Analysis) -> Vec<Value> {
    let mut all = declared(analysis.types());
    let unreadable = analysis.outcome.items.unreadable_types.iter();
    let unreadable = unreadable.filter(|name| analysis.types().get(&name.value).is_none());
    all.extend(unreadable.map(|name| item(&name.value, Kind::Struct, "")));
    all.extend(BUILT_IN.split(' ').map(|name| item(name, Kind::Keyword, "built in")));
    all.extend(GENERIC.map(|(name, form)| item(name, Kind::Keyword, form)));
    all
}

fn children(types: &Types, place: &Place) -> Vec<Value> {
    let each = steps::children(types, place).into_iter().map(|(_, entry)| match entry.field {
        Some(field) => item(entry.name, Kind::Field, &Printer::new(types).field_type(field)),
        None => item(entry.name, Kind::EnumMember, ""),
    });
    each.collect()
}

/// Lists the words that are values of a type, or of its elements.
fn values(types: &Types, ty: &Type) -> Vec<Value> {
    match types.range_target(ty) {
        Type::Bool => keywords(&["true", "false"]),
        Type::Named(name) => {
            let all = steps::children(types, &Place::new(name, Member::Whole)).into_iter();
            let units = all.filter(|(_, own)| {
                matches!(own.member, Member::Variant(_) | Member::Flag(_)) && own.fields.is_empty()
            });
            units.map(|(_, own)| item(own.name, Kind::EnumMember, name)).collect()
        }
        _ => Vec::new(),
    }
}
