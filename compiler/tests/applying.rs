//! Tests fixes by applying them. The tests of the derive include this file too.

use savewright_compiler::diagnostic::{Code, Diagnostic, render};
use savewright_compiler::project::Project;
use savewright_compiler::{driver, edit};

/// Applies each fix on its own. It must remove the diagnostic that offered it, and bring neither a
/// syntax error nor a refused rule. Gives the number of fixes.
#[track_caller]
pub fn assert_each_fix_works(project: &Project) -> usize {
    let check = |project: &Project| driver::check(project, &driver::Options::default()).diagnostics;
    let before = check(project);
    let offers = before.iter().flat_map(|each| each.fixes().map(move |fix| (each, fix)));
    let offers: Vec<_> = offers.collect();
    for &(offerer, fix) in &offers {
        let (mut fixed, mut story) = (project.clone(), render(offerer, &project.sources, false));
        for write in edit::apply(project, fix.edits.clone()) {
            fixed.put(&write.path, &write.bytes);
            let text = fixed.sources[fix.edits[0].span.file].text();
            story += &format!("\n\nafter \"{}\":\n{text}", fix.text);
            let is_rust = write.path.extension().is_some_and(|own| own == "rs");
            assert!(!is_rust || syn::parse_file(text).is_ok(), "{story}");
        }
        let after = check(&fixed);
        story.extend(after.iter().map(|each| format!("\n{}", render(each, &fixed.sources, false))));
        let counts = |is_counted: &dyn Fn(&&Diagnostic) -> bool| {
            [&before, &after].map(|all| all.iter().filter(is_counted).count())
        };
        let [was, is] =
            counts(&|each| (each.code, &each.message) == (offerer.code, &offerer.message));
        assert!(is < was, "the diagnostic stays: {story}");
        let [was, is] = counts(&|each| each.code == Code::Syntax);
        assert!(is <= was, "it does not parse: {story}");
        // A new rule may contradict one that a person wrote, and only they can choose.
        let [was, is] = counts(&|each| {
            each.code == Code::MigrationInvalid && !each.message.starts_with("two rules")
        });
        let adds_rule = fix.text.contains("migration");
        assert!(is <= was || !adds_rule, "its rule is refused: {story}");
    }
    offers.len()
}
