use savewright_compiler::diagnostic::Code;

use super::{Folder, SCHEMA, code_blocks, manual};

#[test]
fn every_code_is_listed_and_explained() {
    let anywhere = Folder::with(&[]);
    let list = anywhere.savewright("explain").exited(0).stdout;
    for (code, line) in Code::ALL.iter().zip(list.lines()) {
        let summary = line.strip_prefix(code.name()).unwrap().trim();
        let text = anywhere.savewright(&format!("explain {code}")).exited(0).said(summary).stdout;
        assert!(
            summary.ends_with('.') && text.lines().count() > 3 && !text.contains("```"),
            "{text}"
        );
    }
    assert_eq!(list.lines().count(), Code::ALL.len());
    anywhere.savewright("explain id-resued").exited(2).said("did you mean `id-reused`?");
}

#[test]
fn the_manual_has_the_same_page() {
    let page = Folder::with(&[]).savewright("explain --all").exited(0).stdout.replace('\r', "");
    assert!(
        page == manual("checks.md"),
        "run `savewright explain --all > docs/reference/checks.md`"
    );
}

/// The word after a fence's `saveschema` is `released`, the code that the example gives, or absent.
#[test]
fn each_example_does_what_the_page_says() {
    for section in (manual("checks.md") + "\n## " + &manual("changes.md")).split("\n## ") {
        let game = Folder::with(&[]);
        for (fence, schema) in code_blocks(section).filter(|(fence, _)| *fence != "text") {
            game.write(SCHEMA, schema);
            let expected: Vec<_> = fence.split_whitespace().skip(1).collect();
            if expected == ["released"] {
                game.savewright("release").exited(0);
                continue;
            }
            let found = game.savewright("lint --format json").json_lines();
            let codes: Vec<_> = found.iter().map(|each| each["code"].as_str().unwrap()).collect();
            assert_eq!(codes, expected, "{schema}");
        }
    }
}
