//! Keeps a step's file from overflowing the stack. syn recurses, and a full stack ends the process.

use std::{panic, thread};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// How many tokens an expression and those around it may have together.
pub(super) const LIMIT: usize = 4000;

/// Enough for an unoptimised syn, even if each of those tokens opens a level.
const STACK: usize = 256 << 20;

/// Lets `read` parse a text, on a stack that has room. Returns `None` if the text is not made of
/// Rust's tokens, or is past the [`LIMIT`].
pub(super) fn with_room<T: Send>(
    text: &str,
    read: impl Fn(TokenStream) -> Option<T> + Sync,
) -> Option<T> {
    let work = || read(text.parse().ok().filter(is_shallow)?);
    thread::scope(|scope| {
        match thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work) {
            Ok(worker) => worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic)),
            Err(_) => work(),
        }
    })
}

/// Says whether a text is past the [`LIMIT`].
pub(super) fn is_too_deep(text: &str) -> bool {
    text.parse().is_ok_and(|tokens| !is_shallow(&tokens))
}

fn is_shallow(tokens: &TokenStream) -> bool {
    let mut waiting = vec![(tokens.clone(), 0)];
    while let Some((stream, outer)) = waiting.pop() {
        let tokens = Vec::from_iter(stream);
        for statement in tokens.chunk_by(|token, next| !ends_statement(token, next)) {
            // Generics and closures go on past a comma, but not past the arrow of a `match`.
            let mut open = 0;
            for element in statement.split(|token| is_mark(token, ",")) {
                let depth = outer + open + element.len();
                if depth > LIMIT {
                    return false;
                }
                for (at, token) in element.iter().enumerate() {
                    match token {
                        TokenTree::Group(group) => waiting.push((group.stream(), depth)),
                        _ if at > 0 && is_mark(&element[at - 1], "=") && is_mark(token, ">") => {
                            open = 0;
                        }
                        _ => open += usize::from(is_mark(token, "<|")),
                    }
                }
            }
        }
    }
    true
}

/// Says whether a statement, an item or an arm of a `match` ends between two tokens.
fn ends_statement(token: &TokenTree, next: &TokenTree) -> bool {
    let is_block = matches!(token, TokenTree::Group(own) if own.delimiter() == Delimiter::Brace);
    let starts_anew = || match next {
        TokenTree::Ident(word) => word != "else" && word != "as" && word != "in",
        TokenTree::Literal(_) => true,
        _ => is_mark(next, "#"),
    };
    is_mark(token, ";") || is_block && starts_anew()
}

fn is_mark(token: &TokenTree, marks: &str) -> bool {
    matches!(token, TokenTree::Punct(own) if marks.contains(own.as_char()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evolution::ReleasedHooks;
    use crate::evolution::step_source::StepSource;

    #[test]
    fn a_long_file_is_not_a_deep_one() {
        let many = |code: &str| code.repeat(LIMIT);
        for text in [
            many("/// A hook.\nfn f() -> Vec<u8> { g('\"') }"),
            format!("fn f() {{ match x {{ {} }} }}", many("1 | 2 => 3,")),
            format!("fn f() {{ match x {{ {} }} }}", many("1 => { 3 }")),
            format!("const A: &[(u8, u8)] = &[{}];", many("(1, 2),")),
        ] {
            assert!(!is_too_deep(&text));
        }
    }

    #[test]
    fn the_deepest_file_that_is_let_through_fits_the_stack() {
        for (open, close) in [("(", ")"), ("{", "}"), ("-", ""), ("return ", "")] {
            let text = |n| format!("const A: u8 = {}1{};", open.repeat(n), close.repeat(n));
            assert!(is_too_deep(&text(LIMIT)));
            assert!(StepSource::read(&text(LIMIT - 10)).is_some());
            assert!(!ReleasedHooks::read(&text(LIMIT - 10)).has_code_of(&ReleasedHooks::default()));
        }
    }
}
