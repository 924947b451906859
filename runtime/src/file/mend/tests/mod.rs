mod excerpts;

use super::*;

fn mend(path: &str, original: impl ToString) -> Mend {
    Mend::new(&Path::printed(path), original.to_string(), "x".repeat(1000))
}

#[test]
fn value_that_drifts_for_hours_does_not_push_a_rare_mend_out() {
    let mut mends = vec![mend("pets[3]", "{}")];
    for angle in 0..1000 {
        mends = joined(&mends, &[mend("facing", angle), mend("health", 101)]);
    }
    assert_eq!(mends[0], mend("pets[3]", "{}"));
    assert_eq!(
        mends[mends.len() - 3..],
        [998, 999]
            .map(|n| mend("facing", n))
            .into_iter()
            .chain([mend("health", 101)])
            .collect::<Vec<_>>()
    );
    assert!((250..270).contains(&mends.len()), "{}", mends.len());
}
