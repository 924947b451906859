//! How values are spelled as text.

use std::time::{Duration, SystemTime};

use super::{Timestamp, Uuid};

#[test]
fn every_usual_spelling_reads_the_same() {
    let text = "67e55044-10b1-426f-9247-bb680e5fe0c8";
    for spelling in [text.into(), text.replace('-', ""), format!("{{{}}}", text.to_uppercase())] {
        assert_eq!(spelling.parse::<Uuid>().unwrap().to_string(), text);
    }
    assert!(text[1..].parse::<Uuid>().is_err());
    assert!(text.replace('6', "g").parse::<Uuid>().is_err());
}

#[test]
fn system_time_before_1970_keeps_its_fraction() {
    let time = SystemTime::UNIX_EPOCH - Duration::from_millis(250);
    assert_eq!(Timestamp::from(time).to_string(), "1969-12-31T23:59:59.750Z");
    assert_eq!(Timestamp::from(time).to_system_time(), Some(time));
}

#[test]
fn random_ids_do_not_repeat() {
    let ids: std::collections::BTreeSet<_> = (0..10_000).map(|_| Uuid::random()).collect();
    assert_eq!(ids.len(), 10_000);
}
