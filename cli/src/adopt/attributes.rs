//! Reads attributes as tokens, since serde's and ours are not all valid `Meta`.

use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Attribute;

/// One item of the list in `#[name(…)]`.
pub struct Argument {
    /// Its first word, or the last one of a path.
    pub key: String,
    /// The whole of that path.
    pub path: String,
    /// The string after its `=`. Of `(serialize = …, deserialize = …)` it is the second.
    pub text: Option<String>,
    pub last: Span,
    /// The condition of the `cfg_attr` around it.
    pub condition: Option<String>,
}

/// The arguments of all attributes with one name, in `cfg_attr` too.
pub struct Arguments(Vec<Argument>);

impl Arguments {
    pub fn of(attributes: &[Attribute], name: &str) -> Self {
        let mut this = Self(Vec::new());
        for attribute in attributes {
            this.add(&Vec::from_iter(attribute.meta.to_token_stream()), name, None);
        }
        this
    }

    fn add(&mut self, meta: &[TokenTree], name: &str, condition: Option<&str>) {
        let [TokenTree::Ident(own), TokenTree::Group(list)] = meta else { return };
        let items = split(list.stream());
        if let Some((first, inner)) = items.split_first().filter(|_| own == "cfg_attr") {
            let own = print(TokenStream::from_iter(first.clone()));
            let both = condition.map_or(own.clone(), |outer| format!("all({outer}, {own})"));
            inner.iter().for_each(|meta| self.add(meta, name, Some(&both)));
        } else if own == name {
            self.0.extend(items.iter().filter_map(|item| argument(item, condition)));
        }
    }

    /// Finds the last argument that has one of these keys.
    pub fn find(&self, keys: &[&str]) -> Option<&Argument> {
        self.0.iter().rfind(|each| keys.contains(&&*each.key))
    }

    pub fn has(&self, key: &str) -> bool {
        self.find(&[key]).is_some()
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.iter().rev().filter(|each| each.key == key).find_map(|each| each.text.as_deref())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Argument> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Says whether one of the attributes has this name.
pub fn has(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|each| each.path().is_ident(name))
}

/// Returns the number in `#[save(id = …)]`.
pub fn written_id(attributes: &[Attribute]) -> Option<i128> {
    Arguments::of(attributes, "save").text("id")?.replace('_', "").parse().ok()
}

fn argument(item: &[TokenTree], condition: Option<&str>) -> Option<Argument> {
    let is_in_path = |token: &&TokenTree| matches!(token, TokenTree::Ident(_)) || is(token, ':');
    let path = Vec::from_iter(item.iter().take_while(is_in_path));
    let (key, path) = (path.last()?.to_string(), path.iter().map(|own| own.to_string()).collect());
    let text = match item {
        [_, TokenTree::Group(sides)] => {
            let sides = split(sides.stream());
            let mut sides = sides.iter().filter_map(|side| argument(side, None));
            sides.find(|side| side.key == "deserialize").and_then(|side| side.text)
        }
        [_, equals, value @ ..] if is(equals, '=') => {
            let value = TokenStream::from_iter(value.to_vec());
            Some(match syn::parse2(value.clone()) {
                Ok(syn::Lit::Str(text)) => text.value(),
                Ok(syn::Lit::Int(number)) => number.base10_digits().into(),
                _ => print(value),
            })
        }
        _ => None,
    };
    let (last, condition) = (item.last()?.span(), condition.map(Into::into));
    Some(Argument { key, path, text, last, condition })
}

fn split(list: TokenStream) -> Vec<Vec<TokenTree>> {
    Vec::from_iter(list).split(|token| is(token, ',')).map(<[_]>::to_vec).collect()
}

/// Says whether the token is this punctuation mark.
pub fn is(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(own) if own.as_char() == mark)
}

/// Prints a type or a condition with the blanks that a person would write.
pub fn print(tokens: impl ToTokens) -> String {
    let (mut out, mut is_joined) = (String::new(), false);
    for token in tokens.into_token_stream() {
        let follows_word = out.ends_with(|last: char| last.is_alphanumeric() || last == '_');
        let is_alone = matches!(&token, TokenTree::Punct(own) if own.spacing() == Spacing::Alone);
        out += &match &token {
            TokenTree::Group(group) => match (group.delimiter(), print(group.stream())) {
                (Delimiter::Parenthesis, inside) => format!("({inside})"),
                (Delimiter::Bracket, inside) => format!("[{inside}]"),
                (Delimiter::Brace, inside) => format!("{{ {inside} }}"),
                (Delimiter::None, inside) => inside,
            },
            TokenTree::Punct(own) => match own.as_char() {
                ',' | ';' => format!("{own} "),
                '=' | '+' | '*' if is_alone && !is_joined => format!(" {own} "),
                ':' if is_alone && !is_joined => ": ".into(),
                _ => own.to_string(),
            },
            word => format!("{}{word}", if follows_word { " " } else { "" }),
        };
        is_joined = matches!(token, TokenTree::Punct(_)) && !is_alone;
    }
    out.trim_end().into()
}

/// Writes an attribute, under a condition if there is one.
pub fn attribute(inside: &str, condition: Option<&str>) -> String {
    match condition {
        Some(condition) => format!("#[cfg_attr({condition}, {inside})]"),
        None => format!("#[{inside}]"),
    }
}
