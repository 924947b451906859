//! What stands inside `#[save(…)]`.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, Lit, Token, token};

use super::conditional::unconditional;
use super::{Locate, Reader, span_of};
use crate::ast::{self, Attribute, Name, Number, Spanned, Value, ValueKind};
use crate::diagnostic::{Code, Diagnostic, Help, Span, Suggestion};
use crate::front::is_name;

/// The attributes that the schema language has too, whose checks say where each may stand.
const SHARED: [&str; 9] =
    ["range", "max_len", "quantize", "wire", "key", "summary", "split", "merge", "other"];

/// The attributes that only the derive has, with where each belongs.
const OWN: [(&str, &str); 14] = [
    ("id", "a field or a variant"),
    ("name", "a type, a named field or a variant"),
    ("default", "a field of a struct or of a variant"),
    ("as", "a field"),
    ("list", "a field"),
    ("skip", "a field, or with the names of parameters on a generic type"),
    ("serde", "a field, or a struct beside `remote`"),
    ("remote", "a type"),
    ("converted", "a type, beside `remote`"),
    ("transparent", "a struct with one stored field"),
    ("root", "a struct with named fields"),
    ("version", "a struct with named fields, beside `root`"),
    ("flags", "a struct of `bool`s or a `bitflags!` type"),
    ("tuple", "a tuple struct"),
];

/// One argument as it is written: `key`, `key = value` or `key(values)`.
struct Written {
    key: Ident,
    values: Vec<Expr>,
    ty: Option<syn::Type>,
    last: TokenStream,
}

impl Parse for Written {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let key = Ident::parse_any(input)?;
        let mut this = Self { last: key.to_token_stream(), key, values: Vec::new(), ty: None };
        let has_equals = input.parse::<Option<Token![=]>>()?.is_some();
        if has_equals && this.key == "remote" && input.peek(syn::LitStr) {
            let message = "write the type itself, with no quotes";
            return Err(input.error(message));
        } else if has_equals && (this.key == "as" || this.key == "remote") {
            this.ty = Some(input.parse()?);
            this.last = this.ty.to_token_stream();
        } else if has_equals || input.peek(token::Paren) {
            let value =
                if this.key == "default" { default_value(input)? } else { input.parse()? };
            this.last = value.to_token_stream();
            this.values = match value {
                Expr::Paren(inner) => vec![*inner.expr],
                Expr::Tuple(tuple) if this.key != "default" => tuple.elems.into_iter().collect(),
                value => vec![value],
            };
        }
        Ok(this)
    }
}

/// Parses an expression, or else keeps one pair of brackets as it is: a map is no Rust.
fn default_value(input: ParseStream<'_>) -> syn::Result<Expr> {
    let is_bracketed = input.peek(token::Brace) || input.peek(token::Bracket);
    if is_bracketed && input.fork().parse::<Expr>().is_err() {
        return Ok(Expr::Verbatim(input.parse::<TokenTree>()?.into()));
    }
    input.parse()
}

/// Reads `{key: value, …}`, or a list that holds such maps.
fn bracketed(tokens: TokenStream, span: Span, locate: Locate<'_>) -> Result<ValueKind, Span> {
    let Some(TokenTree::Group(group)) = tokens.into_iter().next() else { return Err(span) };
    if group.delimiter() == Delimiter::Bracket {
        let items = |input: ParseStream<'_>| input.parse_terminated(default_value, Token![,]);
        let items = items.parse2(group.stream()).map_err(|_| span)?;
        return items
            .iter()
            .map(|each| value(each, locate))
            .collect::<Result<_, _>>()
            .map(ValueKind::List);
    }
    let entry = |input: ParseStream<'_>| {
        Ok((default_value(input)?, input.parse::<Token![:]>()?, default_value(input)?))
    };
    let entries = |input: ParseStream<'_>| input.parse_terminated(entry, Token![,]);
    let entries = entries.parse2(group.stream()).map_err(|_| span)?;
    let read = entries.iter().map(|(key, _, item)| Ok((value(key, locate)?, value(item, locate)?)));
    read.collect::<Result<_, _>>().map(ValueKind::Map)
}

/// The arguments on one type or member. Each reader takes out those that it understands.
pub(super) struct Arguments(Vec<(Written, Span)>);

impl Arguments {
    pub fn read(attributes: &[syn::Attribute], reader: &mut Reader<'_>) -> Self {
        let mut all = Vec::new();
        for meta in unconditional(attributes).iter().filter(|meta| meta.path().is_ident("save")) {
            let parser = Punctuated::<Written, Token![,]>::parse_terminated;
            match meta.require_list().and_then(|list| list.parse_args_with(parser)) {
                Ok(list) => all.extend(list.into_iter().map(|each| {
                    let span = reader.span(&each.key).to(reader.span(&each.last));
                    (each, span)
                })),
                Err(error) => {
                    let help = "write it like `#[save(id = 1, default = 5, range = 1..=99)]`";
                    reader.refuse(Code::Syntax, reader.span(meta), error.to_string(), help);
                }
            }
        }
        Self(all)
    }

    /// Takes `key`, which must have one value that `read` understands.
    fn one<T>(
        &mut self,
        (key, example): (&str, &str),
        reader: &mut Reader<'_>,
        read: impl FnOnce(Written, &Reader<'_>) -> Option<T>,
    ) -> Option<T> {
        let mut found = self.0.extract_if(.., |(each, _)| each.key == key);
        let (written, span) = found.next()?;
        for (_, again) in found {
            let fault = invalid(again, format!("`{key}` is given twice"));
            reader.diagnostics.push(fault.related(span, "first here"));
        }
        let value = if written.values.len() < 2 { read(written, reader) } else { None };
        if value.is_none() {
            let message = format!("`{key}` has the wrong arguments");
            let help = format!("write it like `{example}`");
            reader.refuse(Code::InvalidAttribute, span, message, help);
        }
        value
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.iter().any(|(each, _)| each.key == key)
    }

    pub fn flag(&mut self, key: &str, reader: &mut Reader<'_>) -> Option<Span> {
        self.one((key, key), reader, |each, reader| {
            each.values.is_empty().then(|| reader.span(&each.key))
        })
    }

    pub fn number(&mut self, key: &str, reader: &mut Reader<'_>) -> Option<Number> {
        self.one((key, &format!("{key} = 1")), reader, |each, reader| {
            value(each.values.first()?, reader.locate).ok()?.integer()
        })
    }

    pub fn version(&mut self, reader: &mut Reader<'_>) -> Option<ast::VersionText> {
        self.one(("version", "version = 1"), reader, |each, reader| {
            let Spanned { value, span } = value(each.values.first()?, reader.locate).ok()?;
            if let ValueKind::Number(value) = value { Some(Spanned { value, span }) } else { None }
        })
    }

    /// Returns the name in the schema: the argument `name`, or else the one in Rust.
    pub fn name(&mut self, ident: &Ident, reader: &mut Reader<'_>) -> Name {
        let given = self.one(("name", "name = \"hit_points\""), reader, |each, reader| {
            let Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) = each.values.first()? else {
                return None;
            };
            is_name(&text.value()).then(|| reader.spanned(text.value(), text))
        });
        given.unwrap_or_else(|| reader.spanned(ident.unraw().to_string(), ident))
    }

    pub fn stored_as(&mut self, reader: &mut Reader<'_>) -> Option<syn::Type> {
        self.one(("as", "as = u64"), reader, |each, _| each.ty)
    }

    pub fn remote(&mut self, reader: &mut Reader<'_>) -> Option<syn::Type> {
        self.one(("remote", "remote = euclid::Angle<f32>"), reader, |each, _| {
            each.ty.filter(|ty| matches!(ty, syn::Type::Path(_) | syn::Type::Group(_)))
        })
    }

    /// Takes `skip(T, U)`.
    pub fn skipped_parameters(&mut self) -> Vec<Ident> {
        let name = |value: &Expr| match value {
            Expr::Path(path) => path.path.get_ident().cloned(),
            _ => None,
        };
        let lists =
            self.0.extract_if(.., |(each, _)| each.key == "skip" && !each.values.is_empty());
        lists.flat_map(|(each, _)| each.values).filter_map(|value| name(&value)).collect()
    }

    /// Takes `serde`, and gives the type that it stores a value as.
    pub fn serde(&mut self, reader: &mut Reader<'_>) -> Option<syn::Type> {
        self.one(("serde", "serde"), reader, |each, _| {
            let json = syn::parse_quote_spanned!(each.key.span()=> ::savewright::Json);
            each.values.is_empty().then_some(json)
        })
    }

    /// Takes a `default` that is Rust, with or without a value.
    pub fn computed_default(&mut self, reader: &mut Reader<'_>) -> Option<Expr> {
        match self.bare_default() {
            true => Some(syn::parse_quote!(::core::default::Default::default())),
            false => self.default(reader),
        }
    }

    /// Takes a `default` that has no value.
    pub fn bare_default(&mut self) -> bool {
        let is_bare = |(each, _): &(Written, Span)| each.key == "default" && each.values.is_empty();
        self.0.iter().position(is_bare).map(|at| self.0.remove(at)).is_some()
    }

    pub fn default(&mut self, reader: &mut Reader<'_>) -> Option<Expr> {
        self.one(("default", "default = 5"), reader, |mut each, _| each.values.pop())
    }

    /// Takes the attributes of the schema language, and refuses what is left.
    pub fn finish(self, reader: &mut Reader<'_>) -> Vec<Attribute> {
        let mut attributes = Vec::new();
        for (written, span) in self.0 {
            let name = reader.spanned(written.key.to_string(), &written.key);
            if SHARED.contains(&name.value.as_str()) {
                match written.values.iter().map(|each| argument(each, reader)).collect() {
                    Ok(arguments) => attributes.push(Attribute { name, arguments, span, at: "" }),
                    Err(at) => not_a_literal(Code::InvalidAttribute, at, reader),
                }
            } else if let Some((_, site)) = OWN.iter().find(|(key, _)| *key == name.value) {
                let fault = invalid(name.span, format!("`{name}` cannot stand here"));
                reader.diagnostics.push(fault.help(format!("it belongs on {site}")));
            } else {
                let known: Vec<_> = OWN.iter().map(|(key, _)| *key).chain(SHARED).collect();
                let fault = invalid(name.span, format!("there is no attribute `{name}`"))
                    .did_you_mean(&name.value, known.iter().copied())
                    .or_help(format!("the attributes are `{}`", known.join("`, `")));
                reader.diagnostics.push(fault);
            }
        }
        attributes
    }

    /// Refuses all that is left.
    pub fn expect_none(self, why: &str, reader: &mut Reader<'_>) {
        for (written, span) in self.0 {
            let message = format!("`{}` has no effect on {why}", written.key);
            let help = Help::fix("remove it", Suggestion::Remove(span));
            reader.refuse(Code::InvalidAttribute, span, message, help);
        }
    }
}

fn invalid(span: Span, message: String) -> Diagnostic {
    Diagnostic::error(Code::InvalidAttribute, span, message)
}

pub(super) fn not_a_literal(code: Code, span: Span, reader: &mut Reader<'_>) {
    let fault = Diagnostic::error(code, span, "this is not a literal")
        .note("the history records the value, so it cannot depend on code")
        .help("write a number, a string, a unit variant, or several of them between `[` and `]`");
    reader.diagnostics.push(fault);
}

/// Reads an attribute's argument. `merge = "max"` is as good as `merge = max`.
fn argument(expr: &Expr, reader: &Reader<'_>) -> Result<Value, Span> {
    let mut argument = value(expr, reader.locate)?;
    if let ValueKind::Text(text) = &argument.value {
        argument.value = ValueKind::Word(String::from_utf8_lossy(text).into());
    }
    Ok(argument)
}

/// Reads a literal, or returns the span of the part that is none.
pub(super) fn value(expr: &Expr, locate: Locate<'_>) -> Result<Value, Span> {
    let span = span_of(locate, expr);
    let kind = |expr: &Expr| value(expr, locate).map(|value| value.value);
    let end = |end: &Option<Box<Expr>>| end.as_ref().map(|end| value(end, locate).map(Box::new));
    let value = match expr {
        Expr::Group(inner) => kind(&inner.expr)?,
        Expr::Paren(inner) => kind(&inner.expr)?,
        Expr::Lit(literal) => match &literal.lit {
            Lit::Int(number) => ValueKind::Number(number.base10_digits().into()),
            Lit::Float(number) => ValueKind::Number(number.base10_digits().into()),
            Lit::Str(text) => ValueKind::Text(text.value().into()),
            Lit::Char(one) => ValueKind::Text(one.value().to_string().into()),
            Lit::ByteStr(bytes) => ValueKind::Text(bytes.value()),
            Lit::Bool(word) => ValueKind::Word(word.value.to_string()),
            _ => return Err(span),
        },
        Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) => match kind(expr)? {
            ValueKind::Number(text) => ValueKind::Number(format!("-{text}")),
            _ => return Err(span),
        },
        Expr::Path(path) => {
            ValueKind::Word(path.path.segments.last().ok_or(span)?.ident.unraw().to_string())
        }
        Expr::Array(array) => {
            let items = array.elems.iter().map(|each| value(each, locate));
            ValueKind::List(items.collect::<Result<_, _>>()?)
        }
        Expr::Verbatim(tokens) => bracketed(tokens.clone(), span, locate)?,
        Expr::Block(braces) if braces.block.stmts.is_empty() => ValueKind::Map(Vec::new()),
        Expr::Repeat(array) => match (value(&array.expr, locate)?, kind(&array.len)?) {
            (Spanned { value: ValueKind::List(_) | ValueKind::Map(_), span }, _) => {
                return Err(span);
            }
            (item, ValueKind::Number(len)) => {
                let len =
                    len.parse::<u32>().ok().filter(|len| *len <= savewright_model::MAX_ARRAY_LEN);
                ValueKind::List(vec![item; len.ok_or(span)? as usize])
            }
            _ => return Err(span),
        },
        Expr::Binary(syn::ExprBinary { left, op: syn::BinOp::BitOr(_), right, .. }) => {
            let flags = |side: Value| match side.value {
                ValueKind::List(flags) => flags,
                _ => vec![side],
            };
            ValueKind::List([flags(value(left, locate)?), flags(value(right, locate)?)].concat())
        }
        Expr::Range(range) => ValueKind::Range {
            start: end(&range.start).transpose()?,
            end: end(&range.end).transpose()?,
            inclusive: matches!(range.limits, syn::RangeLimits::Closed(_)),
        },
        _ => return Err(span),
    };
    Ok(Spanned { value, span })
}
