//! Builds declarations and migration blocks from pest's pairs.

use super::{Pair, Reader, Rule, tokens};
use crate::ast::{
    self, Attribute, Body, Declaration, Field, Items, Migration, Path, RuleKind, Spanned, Variant,
};
use crate::diagnostic::{Code, Diagnostic, Help, Span, Suggestion};

/// The children of a pair.
pub(super) struct Parts<'a>(Vec<Pair<'a>>);

impl<'a> Parts<'a> {
    pub(super) fn of(pair: Pair<'a>) -> Self {
        Self(pair.into_inner().collect())
    }

    pub(super) fn all(&self, rule: Rule) -> impl Iterator<Item = Pair<'a>> {
        self.0.iter().filter(move |part| part.as_rule() == rule).cloned()
    }

    pub(super) fn find(&self, rule: Rule) -> Option<Pair<'a>> {
        self.all(rule).next()
    }

    /// Returns a part that the grammar guarantees.
    pub(super) fn nth(&self, rule: Rule, index: usize) -> Pair<'a> {
        self.all(rule).nth(index).expect("the grammar demands this part")
    }

    pub(super) fn first(&self) -> &Pair<'a> {
        &self.0[0]
    }
}

impl Reader<'_> {
    /// Adds an item, and gives the offset after it.
    pub(super) fn item(&mut self, pair: Pair<'_>, items: &mut Items) -> usize {
        let (mut end, errors) = (self.span(&pair).end, self.diagnostics.len());
        match pair.as_rule() {
            Rule::declaration => {
                let declaration = self.declaration(pair);
                end = declaration.span.end;
                if self.diagnostics.len() > errors {
                    items.unreadable_types.push(declaration.name.clone());
                }
                items.declarations.push(declaration);
            }
            Rule::migration => items.migrations.push(self.migration(pair)),
            _ => return end,
        }
        self.gap_start = end;
        end
    }

    fn declaration(&mut self, pair: Pair<'_>) -> Declaration {
        let span = self.span(&pair);
        let parts = Parts::of(pair);
        let body = if parts.find(Rule::kw_enum).is_some() {
            Body::Enum(self.variants(&parts))
        } else if parts.find(Rule::kw_flags).is_some() {
            Body::Flags(self.variants(&parts))
        } else if let Some(ty) = parts.find(Rule::ty) {
            Body::Newtype(self.ty(ty))
        } else {
            Body::Struct(self.fields(&parts))
        };
        let name = self.name(&parts.nth(Rule::name, 0));
        let mut declaration = Declaration {
            docs: tokens::docs(&self.text[self.gap_start..name.span.start]),
            name,
            version: parts.find(Rule::version).map(|token| self.number(&token)),
            attributes: self.attributes(&parts),
            body,
            syntax: &super::fixes::SYNTAX,
            span,
        };
        self.leave_next_attributes(&mut declaration);
        declaration
    }

    /// Gives the next declaration the attributes that the layout shows to be its own. Nothing closes
    /// a newtype, so the grammar gives it those too.
    fn leave_next_attributes(&mut self, declaration: &mut Declaration) {
        let Body::Newtype(ty) = &declaration.body else { return };
        let next =
            tokens::tokens(&self.text[declaration.span.end..]).next().map(|token| token.text);
        let Some(next @ ("save" | "struct" | "enum" | "flags" | "newtype")) = next else { return };
        let mut end = ty.span.end;
        for (index, attribute) in declaration.attributes.iter().enumerate() {
            let Some(gap) = self.text.get(end..attribute.span.start) else { continue };
            let is_on_own_line = gap.contains('\n');
            let is_derive = attribute.name.value == "derive";
            let is_outdented =
                || self.indent(attribute.span.start) <= self.indent(declaration.name.span.start);
            if is_on_own_line && is_derive && is_outdented() {
                declaration.attributes.truncate(index);
                declaration.span.end = end;
                return;
            }
            if is_on_own_line && next == "enum" && self.is_wire_int(attribute) && is_outdented() {
                self.diagnostics.push(ambiguous_wire(attribute.span, &declaration.name.value));
            }
            end = attribute.span.end;
        }
    }

    fn is_wire_int(&self, attribute: &Attribute) -> bool {
        let is_int = |argument: &ast::Value| &self.text[argument.span.range()] == "int";
        attribute.name.value == "wire" && attribute.arguments.iter().any(is_int)
    }

    /// Counts the blanks at the start of the line that holds `offset`.
    fn indent(&self, offset: usize) -> usize {
        let line = self.text[..offset].rsplit('\n').next().unwrap_or_default();
        line.len() - line.trim_start().len()
    }

    /// Calls `build` with each part of that rule, and the doc comment before it.
    fn members<T>(
        &mut self,
        parts: &Parts<'_>,
        rule: Rule,
        mut build: impl FnMut(&mut Self, Pair<'_>, Vec<String>) -> T,
    ) -> Vec<T> {
        let is_separator =
            |part: &&Pair<'_>| matches!(part.as_rule(), Rule::separator | Rule::comma);
        let others = || parts.0.iter().filter(|part| !is_separator(part));
        let pairs = others().zip(others().skip(1)).filter(|(_, part)| part.as_rule() == rule);
        let members = pairs.map(|(before, part)| {
            let gap = self.span(before).end..self.start + part.as_span().start();
            let docs = tokens::docs(&self.text[gap]);
            build(self, part.clone(), docs)
        });
        members.collect()
    }

    fn fields(&mut self, parts: &Parts<'_>) -> Vec<Field> {
        let rule = if parts.find(Rule::field).is_some() { Rule::field } else { Rule::tuple_field };
        let mut position = 0;
        let mut fields = self.members(parts, rule, |reader, pair, docs| {
            position += 1;
            reader.field(pair, docs, position)
        });
        ast::number_by_position(fields.iter_mut().collect());
        fields
    }

    fn field(&mut self, pair: Pair<'_>, docs: Vec<String>, position: i128) -> Field {
        let span = self.span(&pair);
        let parts = Parts::of(pair);
        let ty = self.ty(parts.nth(Rule::ty, 0));
        let id = parts.find(Rule::id).map(|id| self.number(&id));
        let name = match parts.find(Rule::name) {
            Some(name) => self.name(&name),
            None => Spanned { value: position.to_string(), span: ty.span },
        };
        let default = parts.find(Rule::value).map(|value| self.value(value));
        let attributes = self.attributes(&parts);
        Field { docs, id, is_positional: false, name, ty, default, attributes, span }
    }

    fn variants(&mut self, parts: &Parts<'_>) -> Vec<Variant> {
        self.members(parts, Rule::variant, |reader, pair, docs| {
            let span = reader.span(&pair);
            let parts = Parts::of(pair);
            Variant {
                docs,
                id: parts.find(Rule::id).map(|id| reader.number(&id)),
                name: reader.name(&parts.nth(Rule::name, 0)),
                fields: reader.fields(&parts),
                attributes: reader.attributes(&parts),
                span,
            }
        })
    }

    fn migration(&mut self, pair: Pair<'_>) -> Migration {
        let span = self.span(&pair);
        let parts = Parts::of(pair);
        let to = self.number(&parts.nth(Rule::version, 1));
        Migration {
            root: parts.find(Rule::name).map(|name| self.name(&name)),
            from: self.number(&parts.nth(Rule::version, 0)),
            rules: parts.all(Rule::migration_rule).map(|rule| self.rule(rule)).collect(),
            head: span.to(to.span),
            to,
            span,
        }
    }

    pub(super) fn rule(&mut self, pair: Pair<'_>) -> ast::Rule {
        let span = self.span(&pair);
        let parts = Parts::of(pair);
        let target = || self.path(parts.nth(Rule::path, 1));
        let kind = match parts.first().as_str() {
            "rename" => RuleKind::Rename(target()),
            "move" => RuleKind::Move(target()),
            "replace" => RuleKind::Replace(target()),
            "drop" => RuleKind::Drop,
            "custom" => RuleKind::Custom,
            "convert" => RuleKind::Convert,
            "clamp" => RuleKind::Clamp,
            _ => RuleKind::Fill(self.value(parts.nth(Rule::value, 0))),
        };
        ast::Rule { kind, subject: self.path(parts.nth(Rule::path, 0)), span }
    }

    fn path(&self, pair: Pair<'_>) -> Path {
        let span = self.span(&pair);
        let segments = pair.into_inner().filter(|part| part.as_rule() != Rule::dot);
        Path { segments: segments.map(|segment| self.name(&segment)).collect(), span }
    }
}

fn ambiguous_wire(span: Span, newtype: &str) -> Diagnostic {
    let message = format!("this attribute could be meant for `{newtype}` or for the enum after it");
    let close = Suggestion::Replace(Span { start: span.end, ..span }, ";".into());
    Diagnostic::error(Code::Syntax, span, message)
        .in_type(newtype)
        .help(Help::fix(format!("for `{newtype}`, put a `;` after the attribute"), close))
        .help("for the enum, write it after the enum's name")
}
