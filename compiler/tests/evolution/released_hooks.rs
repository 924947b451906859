//! Which edits of a released step's file count as other code.

use savewright_compiler::evolution::ReleasedHooks;

fn is_same(before: &str, after: &str) -> bool {
    let [before, after] = [before, after].map(|body| format!("fn hook() {{ {body} }}"));
    for text in [&before, &after] {
        syn::parse_file(text).expect(text);
    }
    ReleasedHooks::read(&before).has_code_of(&ReleasedHooks::read(&after))
}

#[test]
fn what_rustfmt_changes_is_the_same_code() {
    for (before, after) in [
        ("old.map(|x| { x + 1 })", "old.map(|x| x + 1)"),
        ("let f = |x| if x { 1 } else { 2 };", "let f = |x| {\nif x { 1 } else { 2 }\n};"),
        ("vec!(f(1), |x| { x })", "vec![\nf(\n1,\n),\n|x| x,\n]"),
        (
            "match x { | 0 => { a } 1 => return b, _ => {}, }",
            "match x { 0 => a, 1 => { return b; } _ => {} }",
        ),
        ("if a { return b }", "if a { return b; }"),
        ("((a + b)) * c", "(a + b) * c"),
        ("use b::{y, x}; use ::c::{z}; use a::{self};", "use ::c::z; use a; use b::{x, y};"),
        ("/// Why.\nlet a = \"x\r\ny\";", "/* Because. */ let a = \"x\ny\";"),
    ] {
        assert!(is_same(before, after), "{before}");
    }
}

#[test]
fn a_change_that_only_looks_like_layout_is_other_code() {
    for (before, after) in [
        ("use old::scale; use new::offset;", "use new::scale; use old::offset;"),
        ("use m::{a as b, c as d};", "use m::{a as d, c as b};"),
        ("#[cfg(unix)] use a::f; use b::g;", "use a::f; #[cfg(unix)] use b::g;"),
        ("\"a\n// one\nb\"", "\"a\n// two\nb\""),
        ("\"a\n b\"", "\"a\nb\""),
        ("vec![a, -b]", "vec![a - b]"),
        ("let f = || { a(); b() };", "let f = || a(); b();"),
        ("(a + b) * c", "a + b * c"),
    ] {
        assert!(!is_same(before, after), "{before}");
    }
}
