//! Builds declarations and migration blocks from pest's pairs.

use super::{Pair, Reader, Rule, tokens};
use crate::ast::{self, Body, Declaration, Items, MemberDecl, Migration, Path, RuleKind};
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
        let (span, parts) = (self.span(&pair), Parts::of(pair));
        let body = if parts.find(Rule::kw_enum).is_some() {
            Body::Enum(self.members(&parts))
        } else if parts.find(Rule::kw_flags).is_some() {
            Body::Flags(self.members(&parts))
        } else if let Some(ty) = parts.find(Rule::ty) {
            Body::Newtype(self.ty(ty))
        } else {
            Body::Struct(self.members(&parts))
        };
        let name = self.name(&parts.nth(Rule::name, 0));
        let mut declaration = Declaration {
            docs: tokens::docs(&self.text[self.gap_start..name.span.start]),
            name,
            version: parts.find(Rule::version).map(|token| self.name(&token)),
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
            let is_wire_int = attribute.name.value == "wire"
                && attribute.arguments.iter().any(|each| each.word() == Some("int"));
            if gap.contains('\n')
                && self.indent(attribute.span.start) <= self.indent(declaration.name.span.start)
            {
                if attribute.name.value == "derive" {
                    declaration.attributes.truncate(index);
                    declaration.span.end = end;
                    return;
                } else if next == "enum" && is_wire_int {
                    self.diagnostics.push(ambiguous_wire(attribute.span, &declaration.name.value));
                }
            }
            end = attribute.span.end;
        }
    }

    /// Counts the blanks at the start of the line that holds `offset`.
    fn indent(&self, offset: usize) -> usize {
        let line = self.text[..offset].rsplit('\n').next().unwrap_or_default();
        line.len() - line.trim_start().len()
    }

    /// Builds the fields or the variants among the parts, each with the doc comment before it.
    fn members(&mut self, parts: &Parts<'_>) -> Vec<MemberDecl> {
        let others =
            parts.0.iter().filter(|part| !matches!(part.as_rule(), Rule::separator | Rule::comma));
        let mut members = Vec::new();
        for (before, part) in others.clone().zip(others.skip(1)) {
            if matches!(part.as_rule(), Rule::field | Rule::tuple_field | Rule::variant) {
                let gap = self.span(before).end..self.start + part.as_span().start();
                let docs = tokens::docs(&self.text[gap]);
                members.push(MemberDecl { docs, ..self.member(part.clone(), members.len() + 1) });
            }
        }
        if parts.find(Rule::tuple_field).is_some() {
            ast::number_by_position(members.iter_mut().collect());
        }
        members
    }

    fn member(&mut self, pair: Pair<'_>, position: usize) -> MemberDecl {
        let (span, parts) = (self.span(&pair), Parts::of(pair));
        let id = parts.find(Rule::id).map(|id| self.number(&id));
        let ty = parts.find(Rule::ty).map(|ty| self.ty(ty));
        let name = match (parts.find(Rule::name), &ty) {
            (None, Some(ty)) => ast::Name { value: position.to_string(), span: ty.span },
            _ => self.name(&parts.nth(Rule::name, 0)),
        };
        let mut member = MemberDecl::new(id, name, span);
        match ty {
            Some(ty) => member.ty = ty,
            None => member.fields = self.members(&parts),
        }
        member.default = parts.find(Rule::value).map(|value| self.value(value));
        MemberDecl { attributes: self.attributes(&parts), ..member }
    }

    fn migration(&mut self, pair: Pair<'_>) -> Migration {
        let (span, parts) = (self.span(&pair), Parts::of(pair));
        let to = self.name(&parts.nth(Rule::version, 1));
        Migration {
            root: parts.find(Rule::name).map(|name| self.name(&name)),
            from: self.name(&parts.nth(Rule::version, 0)),
            rules: parts.all(Rule::migration_rule).map(|rule| self.rule(rule)).collect(),
            head: span.to(to.span),
            to,
            span,
        }
    }

    pub(super) fn rule(&mut self, pair: Pair<'_>) -> ast::Rule {
        let (span, parts) = (self.span(&pair), Parts::of(pair));
        let target = || self.path(parts.nth(Rule::path, 1));
        let kind = match parts.first().as_str() {
            "rename" => RuleKind::Rename(target()),
            "move" => RuleKind::Move(target()),
            "replace" => RuleKind::Replace(target()),
            "drop" => RuleKind::Drop,
            "custom" => RuleKind::Custom,
            "convert" => RuleKind::Convert,
            "prune" => RuleKind::Prune,
            "adapt" => RuleKind::Adapt,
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
