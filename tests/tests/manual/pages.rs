//! What holds for every page.

use std::fs;
use std::path::{Path, PathBuf};

use savewright_tests::repository;

use super::markdown::{Block, Page};

/// The folders whose Rust is compiled by `cargo test` or by a job in .ci/.
const COMPILED: [&str; 4] = ["tests", "examples", "bevy", "cloud"];

/// The files under `dir` with this extension, from the top of the repository.
fn files(dir: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(repository().join(dir)).into_iter().flatten();
    let paths = entries.map(|entry| dir.join(entry.unwrap().file_name()));
    let each = paths.filter(|path| !path.ends_with("target")).map(|path| match path.extension() {
        Some(found) if found == extension => vec![path],
        _ => files(&path, extension),
    });
    each.flatten().collect()
}

fn pages() -> Vec<Page> {
    files(Path::new("docs"), "md")
        .into_iter()
        .chain(["README.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(PathBuf::from))
        .map(Page::read)
        .collect()
}

/// Whole lines without their indentation, so that an excerpt is a substring of its source.
fn unindented(code: &str) -> String {
    code.lines().fold("\n".into(), |all, line| all + line.trim() + "\n")
}

fn sources() -> Vec<String> {
    let names = COMPILED.iter().flat_map(|dir| files(Path::new(dir), "rs"));
    names.map(|name| unindented(&fs::read_to_string(repository().join(name)).unwrap())).collect()
}

fn untested<'a>(page: &'a Page, sources: &[String]) -> Vec<&'a str> {
    let as_doctests = format!("/{}\")]\n", page.name.display()).replace('\\', "/");
    let has_doctests = sources.iter().any(|source| source.contains(&as_doctests));
    let is_tested = |block: &&Block| {
        let excerpt = unindented(&block.text);
        super::guide::follows(page) && block.fence.len() > 1
            || has_doctests && !block.fence.iter().any(|word| word == "ignore")
            || sources.iter().any(|source| source.contains(&excerpt))
    };
    // With no language, a block could be Rust.
    let rust = page.blocks.iter().filter(|block| {
        block.fence.first().is_none_or(|language| ["rust", "rs", ""].contains(&&**language))
    });
    rust.filter(|block| !is_tested(block)).map(|block| &*block.text).collect()
}

fn dead_links(page: &Page) -> Vec<&str> {
    let is_alive = |link: &&String| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = match file {
            "" => page.name.clone(),
            _ => page.name.parent().unwrap().join(file),
        };
        // The book holds docs/ and nothing else.
        let book = repository().join("docs").canonicalize().unwrap();
        let is_reached = |found: PathBuf| !page.name.starts_with("docs") || found.starts_with(book);
        repository().join(&target).canonicalize().is_ok_and(is_reached)
            && (anchor.is_empty() || Page::read(target).anchors.iter().any(|each| each == anchor))
    };
    let local = page.links.iter().filter(|link| !link.contains("://"));
    local.filter(|link| !is_alive(link)).map(String::as_str).collect()
}

fn assert_none(what: &str, faults: impl Fn(&Page) -> Vec<&str>) {
    let mut report = Vec::new();
    for page in pages() {
        report.extend(faults(&page).iter().map(|each| format!("{}: {each}", page.name.display())));
    }
    assert!(report.is_empty(), "{what}:\n{}", report.join("\n"));
}

#[test]
fn every_rust_example_is_a_doctest_or_an_excerpt_of_compiled_code() {
    let sources = sources();
    assert_none("put these into tests/tests/manual/", |page| untested(page, &sources));
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    assert_none("these links are dead", dead_links);
}

#[test]
fn the_summary_lists_every_page() {
    let listed = Page::read("docs/SUMMARY.md").links;
    let is_listed =
        |name: &PathBuf| listed.iter().any(|link| Path::new("docs").join(link) == *name);
    let mut missing = files(Path::new("docs"), "md");
    missing.retain(|name| !is_listed(name));
    assert_eq!(missing, [Path::new("docs/SUMMARY.md")]);
}

#[test]
fn a_faulty_page_is_noticed() {
    let text = "[a](encoding.md#json) [b](encoding.md#nowhere) [c](nowhere.md) [d](../README.md)\n\
                ```rust\nlet a = 1;\n```\n```rust,ignore\nlet b\n```\n```\nlet c = 3;\n```";
    let page = Page { name: "docs/faulty.md".into(), ..Page::parse(text) };
    assert_eq!(dead_links(&page), ["encoding.md#nowhere", "nowhere.md", "../README.md"]);
    let sources = [unindented("    let a = 1;\n    let b = 2;")];
    assert_eq!(untested(&page, &sources), ["let b\n", "let c = 3;\n"]);
}
