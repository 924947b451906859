//! Builds types, attributes and values from pest's pairs.

use super::items::Parts;
use super::{Pair, Reader, Rule};
use crate::ast::{self, Attribute, Number, Spanned, TypeExpr, TypeKind, Value, ValueKind};
use crate::diagnostic::{Code, Diagnostic};

impl Reader<'_> {
    pub(super) fn number(&self, token: &Pair<'_>) -> Number {
        let value = ast::integer(&token.as_str().replace('_', "")).unwrap_or_default();
        Spanned { value, span: self.span(token) }
    }

    pub(super) fn ty(&self, pair: Pair<'_>) -> TypeExpr {
        let start = self.span(&pair);
        let ends = pair.clone().into_inner().rev();
        let last = ends.into_iter().find(|part| part.as_rule() != Rule::question);
        let span = last.map_or(start, |last| start.to(self.span(&last)));
        let parts = Parts::of(pair);
        let mut inner: Vec<_> = parts.all(Rule::ty).map(|ty| self.ty(ty)).collect();
        let value = match (parts.find(Rule::name), parts.find(Rule::length)) {
            (Some(name), _) if inner.is_empty() => TypeKind::Named(name.as_str().to_owned()),
            (Some(name), _) => TypeKind::Generic(self.name(&name), inner),
            (_, Some(len)) => TypeKind::Array(Box::new(inner.remove(0)), self.number(&len)),
            (None, None) => TypeKind::Tuple(inner),
        };
        // Two are an error already, and thousands would make a tree too deep to drop.
        parts.all(Rule::question).take(2).fold(Spanned { value, span }, |ty, mark| Spanned {
            value: TypeKind::Option(Box::new(ty)),
            span: span.to(self.span(&mark)),
        })
    }

    pub(super) fn attributes(&mut self, parts: &Parts<'_>) -> Vec<Attribute> {
        parts.all(Rule::attribute).map(|pair| self.attribute(pair)).collect()
    }

    fn attribute(&mut self, pair: Pair<'_>) -> Attribute {
        let span = self.span(&pair);
        let name = self.name(&Parts::of(pair.clone()).nth(Rule::name, 0));
        let arguments = pair.into_inner().filter_map(|part| match part.as_rule() {
            Rule::range => Some(self.range(part)),
            Rule::value => Some(self.value(part)),
            _ => None,
        });
        Attribute { name, arguments: arguments.collect(), span, at: "@" }
    }

    fn range(&mut self, pair: Pair<'_>) -> Value {
        let (span, parts) = (self.span(&pair), Parts::of(pair));
        let mut ends = parts.all(Rule::value).map(|end| Box::new(self.value(end)));
        let start = if parts.first().as_rule() == Rule::value { ends.next() } else { None };
        let inclusive = parts.nth(Rule::dots, 0).as_str() == "..=";
        Spanned { value: ValueKind::Range { start, end: ends.next(), inclusive }, span }
    }

    pub(super) fn value(&mut self, pair: Pair<'_>) -> Value {
        let (span, parts) = (self.span(&pair), Parts::of(pair));
        let first = parts.first();
        let value = match first.as_rule() {
            Rule::number => ValueKind::Number(first.as_str().replace(['_', '+'], "")),
            Rule::name => ValueKind::Word(first.as_str().to_owned()),
            Rule::text => ValueKind::Text(self.unescaped(first)),
            Rule::open_map => {
                let mut values = parts.all(Rule::value).map(|part| self.value(part));
                ValueKind::Map(std::iter::from_fn(|| values.next().zip(values.next())).collect())
            }
            _ => ValueKind::List(parts.all(Rule::value).map(|item| self.value(item)).collect()),
        };
        Spanned { value, span }
    }

    fn unescaped(&mut self, token: &Pair<'_>) -> Vec<u8> {
        let mut rest = &token.as_str()[1..token.as_str().len() - 1];
        let mut bytes = Vec::new();
        while let Some((plain, escaped)) = rest.split_once('\\') {
            bytes.extend(plain.as_bytes());
            let Some(after) = unescape(escaped, &mut bytes) else {
                let at = token.as_span().end() - escaped.len() - 2;
                let len = 1 + escaped.chars().next().map_or(0, char::len_utf8);
                let span = self.span_at(at..at + len);
                self.diagnostics.push(
                    Diagnostic::error(Code::Syntax, span, "this is not an escape")
                        .help(r#"the escapes are \\ \" \' \n \r \t \0 \x7f and \u{1f600}"#),
                );
                return bytes;
            };
            rest = after;
        }
        bytes.extend(rest.as_bytes());
        bytes
    }
}

/// Appends what the text after a backslash stands for, and gives the text after that.
fn unescape<'a>(escaped: &'a str, bytes: &mut Vec<u8>) -> Option<&'a str> {
    let hex = |digits: &str| u32::from_str_radix(digits, 16).ok().filter(|_| !digits.contains('+'));
    let (kind, mut rest) = escaped.split_at_checked(1)?;
    match kind {
        "n" => bytes.push(b'\n'),
        "r" => bytes.push(b'\r'),
        "t" => bytes.push(b'\t'),
        "0" => bytes.push(0),
        "\\" | "\"" | "'" => bytes.extend(kind.as_bytes()),
        "x" => {
            let digits;
            (digits, rest) = rest.split_at_checked(2)?;
            bytes.push(u8::try_from(hex(digits)?).ok()?);
        }
        "u" => {
            let digits;
            (digits, rest) = rest.strip_prefix('{')?.split_once('}')?;
            bytes.extend(char::from_u32(hex(digits)?)?.to_string().as_bytes());
        }
        _ => return None,
    }
    Some(rest)
}
