//! Renames a type or a member in the file of a draft's step.
//!
//! A name that was left behind could come to mean another field, and the hook would then overwrite
//! that one. So each mention is either known from the tokens around it, or the rename is refused.

use std::collections::BTreeMap;
use std::ops::Range;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use savewright_compiler::diagnostic::{Edit, Source, Span};
use savewright_compiler::emit::names;
use savewright_compiler::evolution::locate_step_file;
use savewright_model::{Member, Place, Types};

use super::analysis::{self, Analysis};
use super::rename::Renaming;
use super::steps::{self, DraftStep};

/// Lists the edits in the step's file, if it has one.
pub fn edits(
    analysis: &Analysis,
    step: DraftStep<'_>,
    renaming: &Renaming<'_>,
) -> Result<Vec<Edit>, String> {
    let (project, place) = (&analysis.project, renaming.place);
    // Whether or not the plan has hooks now: a rule with an error hides its own.
    let locate = |status| locate_step_file(project, &analysis.outcome.statuses, status, step.id);
    let file = step.status.and_then(|status| project.step_files.get(&locate(status)));
    let Some(&file) = file.filter(|_| step.holds(analysis.types(), &place.type_name)) else {
        return Ok(Vec::new());
    };
    let source = &project.sources[file];
    if project.step_layout.0.is_some() {
        return captures_nothing(source, renaming).map(|()| Vec::new());
    }
    let stream = source.text().parse();
    let stream =
        stream.map_err(|_| format!("fix the syntax of {} before you rename", source.name()))?;
    let mut code = Code {
        tokens: Vec::new(),
        versions: [(step.id.from.module(), step.old), (step.id.to.module(), analysis.types())],
        parameters: BTreeMap::new(),
    };
    code.add(stream);
    let [old, new] = [renaming.old, renaming.new].map(|name| spelled(place.member, name));

    let (mut edits, mut function) = (Vec::new(), None);
    for at in 0..code.tokens.len() {
        code.follow_parameters(at, &mut function);
        if code.text(at) != old {
            continue;
        }
        let range = code.tokens[at].range.clone();
        let (range, text) = match code.meaning(at, place) {
            Some(Meaning::Other) => continue,
            Some(Meaning::Renamed) => (range, new.clone()),
            Some(Meaning::Shorthand(start)) => (start..start, format!("{new}: ")),
            None => {
                let (name, line) = (source.name(), source.position(range.start).line);
                return Err(format!(
                    "only rustc knows whether `{old}` in {name}:{line} is this {}; \
                     rename it by hand, and a quick fix then writes the rule",
                    renaming.noun()
                ));
            }
        };
        edits.push(Edit { span: Span::new(file, range), text });
    }
    Ok(edits)
}

/// Hooks in another language are not edited, since its compiler points at a name that is gone. It
/// would accept one that an earlier rename left behind, and that this one gives to something else.
fn captures_nothing(source: &Source, renaming: &Renaming<'_>) -> Result<(), String> {
    // The language may spell a name in another case.
    let letters = |name: &str| name.replace('_', "").to_lowercase();
    let new = letters(renaming.new);
    let tokens = Vec::from_iter(analysis::tokens(source.text()));
    let taken = tokens.windows(3).find_map(|near| {
        let [(_, before), (at, word), (_, after)] = *near else { return None };
        // `old` is the parameter that holds a released value, whose names never change.
        let is_old = [" old.", "(old."].iter().any(|own| source.text()[..at].ends_with(own));
        let is_member = before == "." || ["{", "(", ","].contains(&before) && "=:".contains(after);
        (is_member && !is_old && letters(word) == new).then_some((at, word))
    });
    let Some((at, word)) = taken.filter(|_| letters(renaming.old) != new) else { return Ok(()) };
    Err(format!(
        "`{word}` in {}:{} could come to mean this {}; fix that line first, \
         or rename it by hand, and a quick fix then writes the rule",
        source.name(),
        source.position(at).line,
        renaming.noun()
    ))
}

/// Spells a name as generated code does.
fn spelled(member: Member, name: &str) -> String {
    let spell = match member {
        Member::Whole => names::type_name,
        Member::Flag(_) => names::flag,
        _ => names::ident,
    };
    spell(name).to_string()
}

/// What a token with the old name stands for.
enum Meaning {
    Renamed,
    /// The renamed field and a variable at once, as in `Player { hp }`, from this offset on.
    Shorthand(usize),
    Other,
}

/// A place in the step's old version (0) or in its new one (1).
type Versioned = (usize, Place);

struct Token {
    text: String,
    range: Range<usize>,
    /// The index of the bracket that it stands in.
    inside: Option<usize>,
}

struct Code<'a> {
    tokens: Vec<Token>,
    /// The module and the types of the old version, and of the new one.
    versions: [(String, &'a Types); 2],
    /// The parameters of the current function that are of those types, and that nothing can shadow yet.
    parameters: BTreeMap<String, Versioned>,
}

impl Code<'_> {
    fn add(&mut self, stream: TokenStream) {
        // What is left of each open group, and its closing bracket. Recursion could fill the stack.
        let (mut groups, mut is_joined) = (vec![(stream.into_iter(), None, None)], false);
        while let Some((rest, inside, _)) = groups.last_mut() {
            let (inside, next) = (*inside, rest.next());
            let token = |text: &str, span: proc_macro2::Span| Token {
                text: text.into(),
                range: span.byte_range(),
                inside,
            };
            match &next {
                None => self.tokens.extend(groups.pop().and_then(|(.., close)| close)),
                Some(TokenTree::Group(group)) => {
                    let (open, close) = match group.delimiter() {
                        Delimiter::Brace => ("{", "}"),
                        Delimiter::Bracket => ("[", "]"),
                        _ => ("(", ")"),
                    };
                    let close = token(close, group.span_close());
                    groups.push((group.stream().into_iter(), Some(self.tokens.len()), Some(close)));
                    self.tokens.push(token(open, group.span_open()));
                }
                Some(tree) => {
                    let text = tree.to_string();
                    let is_pair = |last: &&mut Token| {
                        is_joined
                            && matches!((&*last.text, &*text), (":", ":") | (".", ".") | ("-", ">"))
                    };
                    match self.tokens.last_mut().filter(is_pair) {
                        Some(last) => last.text += &text,
                        None => self.tokens.push(token(&text, tree.span())),
                    }
                }
            }
            is_joined =
                matches!(next, Some(TokenTree::Punct(mark)) if mark.spacing() == Spacing::Joint);
        }
    }

    fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.text)
    }

    fn before(&self, at: usize) -> &str {
        self.text(at.wrapping_sub(1))
    }

    /// Finds the first of the words up to `end` that have `joint` between them.
    fn start(&self, mut end: usize, joint: &str) -> usize {
        while end >= 2 && self.before(end) == joint {
            end -= 2;
        }
        end
    }

    /// Follows the names at every other token of a range, from a place on.
    fn follow(&self, (side, place): Versioned, names: Range<usize>) -> Option<Versioned> {
        let place = names.step_by(2).try_fold(place, |place, at| {
            let mut children = steps::children(self.versions[side].1, &place).into_iter();
            Some(children.find(|(_, own)| is_spelled(own.member, own.name, self.text(at)))?.0)
        });
        Some((side, place?))
    }

    /// Resolves a path such as `v2::Weapon::Bow`, given its last word.
    fn path(&self, end: usize) -> Option<Versioned> {
        let side = |at| self.versions.iter().position(|(module, _)| module == self.text(at));
        let (at, side) =
            (self.start(end, "::")..end).step_by(2).find_map(|at| Some((at, side(at)?)))?;
        let mut names = self.versions[side].1.iter().map(|(name, _)| name);
        let name = names.find(|name| is_spelled(Member::Whole, name, self.text(at + 2)))?;
        self.follow((side, Place::new(name, Member::Whole)), at + 4..end + 1)
    }

    /// Takes the next token into account. `function` is the `fn` whose parameters are known.
    fn follow_parameters(&mut self, at: usize, function: &mut Option<usize>) {
        let is_beside = |own: usize| {
            function.is_some_and(|at| self.tokens[at].inside == self.tokens[own].inside)
        };
        if self.text(at) == "fn" || self.text(at) == "}" && is_beside(at) {
            *function = (self.text(at) == "fn").then_some(at);
            return self.parameters.clear();
        }
        if self.before(at) == "." || self.text(at + 1) == "." {
            return;
        }
        let name = self.text(at).to_owned();
        let is_parameter = self.text(at + 1) == ":"
            && self.tokens[at].inside.is_some_and(|open| self.text(open) == "(" && is_beside(open));
        // Any other bare use could be a pattern that binds the name anew.
        self.parameters.remove(&name);
        if is_parameter {
            let end =
                (at..).find(|&end| matches!(self.text(end + 1), "," | ")" | "")).unwrap_or(at);
            let is_plain =
                (at + 2..self.start(end, "::")).all(|own| matches!(self.text(own), "&" | "mut"));
            self.parameters.extend(self.path(end).filter(|_| is_plain).map(|ty| (name, ty)));
        }
    }

    /// Says whether the token names `place` of the new version. `None` if only rustc can tell.
    fn meaning(&self, at: usize, place: &Place) -> Option<Meaning> {
        let judge = |(side, own): Versioned| {
            if side == 1 && own == *place { Meaning::Renamed } else { Meaning::Other }
        };
        let (before, after) = (self.before(at), self.text(at + 1));
        match place.member {
            Member::Field(_) if before == "." && !matches!(after, "(" | "::") => {
                let start = self.start(at, ".");
                if self.text(start) == "self" && start + 2 == at {
                    return Some(Meaning::Other);
                }
                self.follow(self.parameters.get(self.text(start))?.clone(), start + 2..at + 1)
                    .map(judge)
            }
            Member::Field(_) | Member::VariantField(..) => self.in_braces(at, place),
            _ if before == "::" => match self.text(self.start(at, "::")) {
                "std" | "core" | "savewright" => Some(Meaning::Other),
                _ => self.path(at).map(judge),
            },
            _ => (!self.imports_new_names()).then_some(Meaning::Other),
        }
    }

    /// Does so for a name that may be a field in a struct's literal or pattern.
    fn in_braces(&self, at: usize, place: &Place) -> Option<Meaning> {
        let start = (0..=at).rfind(|own| !matches!(self.before(*own), "ref" | "mut"))?;
        let (open, after) = (self.tokens[at].inside.unwrap_or_default(), self.text(at + 1));
        let (name, is_field) = (self.before(open), matches!(self.before(start), "{" | "," | "]"));
        let is_local = |name| {
            (0..self.tokens.len()).any(|own| self.before(own) == "struct" && self.text(own) == name)
        };
        if self.text(open) != "{" || !is_field || !matches!(after, ":" | "," | "}") || open == 0 {
            return Some(Meaning::Other);
        }
        match self.path(open - 1) {
            // The body of a function that returns the type.
            _ if self.before(self.start(open - 1, "::")) == "->" => Some(Meaning::Other),
            Some((1, owner)) if owner == place.owner() && after == ":" => Some(Meaning::Renamed),
            Some((1, owner)) if owner == place.owner() => {
                Some(Meaning::Shorthand(self.tokens[start].range.start))
            }
            None if name.starts_with(char::is_uppercase) && !is_local(name) => None,
            _ => Some(Meaning::Other),
        }
    }

    /// Says whether a `use` may bring in a type or a variant of the new version by its bare name.
    fn imports_new_names(&self) -> bool {
        (0..self.tokens.len()).filter(|at| self.text(*at) == "use").any(|start| {
            let mut rest = (start..self.tokens.len()).take_while(|at| self.text(*at) != ";");
            rest.any(|at| {
                self.text(at) == self.versions[1].0 && matches!(self.text(at + 1), "::" | "as")
            })
        })
    }
}

/// Says whether Rust's `word` stands for a name of the schema.
fn is_spelled(member: Member, name: &str, word: &str) -> bool {
    !savewright_model::is_position(name) && word.contains(name) && spelled(member, name) == word
}
