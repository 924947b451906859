//! Lays generated code out in lines. prettyplease does it better, but must parse the code first, and
//! in a build script the two took as long as all the rest.

use std::fmt::Write;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// Prints code with a line for each item, statement, field and arm.
pub fn pretty(code: TokenStream) -> String {
    let mut text = String::new();
    write(&mut text, code, 0, true);
    text + "\n"
}

/// What decides the blanks around a token.
#[derive(Clone, Copy, PartialEq)]
enum Token {
    Word,
    Literal,
    /// A word that a path may follow.
    Keyword,
    /// A mark, and whether the next one belongs to it.
    Mark(char, Spacing),
    /// The second half of `::`.
    Path,
    /// The second half of `->` or `=>`.
    Arrow,
    Brackets,
    Block,
}

/// Only a block breaks its lines.
fn write(text: &mut String, code: TokenStream, depth: usize, is_block: bool) {
    let (mut last, mut ends_line, mut angles, mut is_in_bars) = (None, false, 0_usize, false);
    for tree in code {
        let token = match &tree {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Token::Block,
            TokenTree::Group(_) => Token::Brackets,
            TokenTree::Punct(mark) => match (last, mark.as_char()) {
                (Some(Token::Mark(':', Spacing::Joint)), ':') => Token::Path,
                (Some(Token::Mark('-' | '=', Spacing::Joint)), '>') => Token::Arrow,
                (_, own) => Token::Mark(own, mark.spacing()),
            },
            TokenTree::Ident(_) => Token::Word,
            TokenTree::Literal(_) => Token::Literal,
        };
        if is_block && ends_line && !matches!(token, Token::Mark(',' | ';' | '.' | '=', _)) {
            new_line(text, depth);
        } else if last.is_some_and(|last| are_apart(last, token)) {
            text.push(' ');
        }
        ends_line = match token {
            Token::Mark(',', _) => angles == 0 && !is_in_bars,
            Token::Mark(';', _) | Token::Block => true,
            Token::Brackets => matches!(last, Some(Token::Mark('#', _))),
            _ => false,
        };
        match token {
            Token::Mark('<', _) => angles += 1,
            Token::Mark('>', _) => angles = angles.saturating_sub(1),
            Token::Mark('|', _) => is_in_bars = !is_in_bars,
            Token::Mark(';', _) | Token::Block => (angles, is_in_bars) = (0, false),
            _ => {}
        }
        let start = text.len();
        write_tree(text, tree, depth);
        let is_keyword = matches!(&text[start..], "as" | "for" | "impl" | "let" | "mut" | "use");
        last = Some(if is_keyword { Token::Keyword } else { token });
    }
}

fn write_tree(text: &mut String, tree: TokenTree, depth: usize) {
    let TokenTree::Group(group) = tree else {
        return write!(text, "{tree}").expect("a string takes all");
    };
    let (delimiter, inside) = (group.delimiter(), group.stream());
    // While the group shares its tokens, going through them would copy each.
    drop(group);
    let (open, close) = match delimiter {
        Delimiter::Parenthesis | Delimiter::None => ('(', ')'),
        Delimiter::Bracket => ('[', ']'),
        Delimiter::Brace => ('{', '}'),
    };
    text.push(open);
    if delimiter == Delimiter::Brace && !inside.is_empty() {
        new_line(text, depth + 1);
        write(text, inside, depth + 1, true);
        new_line(text, depth);
    } else {
        write(text, inside, depth, false);
    }
    text.push(close);
}

fn new_line(text: &mut String, depth: usize) {
    text.push('\n');
    text.push_str(&"    ".repeat(depth));
}

/// A blank is left out only where the two tokens cannot run together into another.
fn are_apart(first: Token, second: Token) -> bool {
    use Token::{Block, Brackets, Literal, Mark, Path, Word};
    !matches!(
        (first, second),
        (Mark(_, Spacing::Joint), _)
            | (_, Mark(',' | ';' | '?', _))
            | (Word, Mark('<', _))
            | (Word | Brackets | Block, Mark('.' | ':' | '>', _))
            | (Word, Mark('!', Spacing::Alone))
            | (Word | Mark('#' | '!' | '>', _), Brackets)
            | (Path | Mark('.' | '&' | '<', _), Word | Brackets)
            | (Mark('.', _), Literal)
            | (Path, Block | Mark('<' | '*', _))
            | (Mark('<' | '>' | '&', _), Mark(':' | '\'', Spacing::Joint))
            | (Mark('>', _), Mark('>', Spacing::Alone))
    )
}

#[cfg(test)]
mod tests {
    use quote::quote;

    use super::pretty;

    #[test]
    fn a_type_reads_as_a_person_would_write_it() {
        let code = quote! {
            #[derive(Clone)]
            pub struct Bag { pub items: ::std::Map<u8, Vec<[u8; 2]>>, pub gold: u32 }
            type Bags = Vec<Bag>;
        };
        let text = "#[derive(Clone)]\npub struct Bag {\n    pub items: ::std::Map<u8, Vec<[u8; 2]>>,\n    \
                    pub gold: u32\n}\ntype Bags = Vec<Bag>;\n";
        assert_eq!(pretty(code), text);
    }

    #[test]
    fn no_tokens_run_together() {
        let code = "fn f<'a>(a: &'a & &u8, b: ::c::D<::e::F<u8>>) -> <G as H>::I {
            let J { k } = a.0 .1 < -1 && 1 .max(2) != 3 << 4 || r#l(1. .. 2.) > !m;
            n.map(|o, p| o & &p | 1)?; q! { r \"s\" b 't' } if a {} else { &&b }
        }";
        let tidy = |code: &str| prettyplease::unparse(&syn::parse_file(code).unwrap());
        assert_eq!(tidy(&pretty(code.parse().unwrap())), tidy(code));
    }
}
