//! Runs table.txt, whose head describes its format.

use super::Team;
use crate::applying::assert_each_fix_works;

#[test]
fn each_change_gets_the_verdict_of_its_row_and_fixes_that_work() {
    let (mut failures, mut fixes) = (Vec::new(), 0);
    for case in include_str!("table.txt").split("\n== ").skip(1) {
        let mut steps = case.split("\n-- ");
        let (name, mut team) = (steps.next().unwrap(), Team::default());
        for step in steps {
            let (verdict, schema) = step.split_once('\n').unwrap();
            let mut draft = team.clone();
            let codes = draft.edit(schema).codes();
            fixes += assert_each_fix_works(&draft.project);
            let is_accepted =
                codes.split(' ').all(|code| code.is_empty() || code == "hook-missing");
            match verdict.trim() {
                "release" if is_accepted => team = draft.release().clone(),
                "ok" if is_accepted => _ = draft.release(),
                expected if expected == codes => {}
                expected => {
                    failures.push(format!("{name}: not {expected}\n{schema}\n{}", draft.rendered()))
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(fixes > 100, "{fixes}");
}
