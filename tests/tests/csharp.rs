//! Rust and C# play in turns in one folder, on .NET and on Mono. .ci/jobs/csharp runs these.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use savewright::sync::Synced;
use savewright::{AutosaveOptions, KeptKind, Store};
use savewright_tests::{Ran, Server, pets_v3, pets_v4, repository};

const RUNTIMES: [(&str, &str); 2] = [("dotnet", "bin/Debug"), ("mono", "bin/mono/Debug")];

/// A build of version 3 that adds one gold for each save.
fn saver((runtime, folder): (&str, &str), dir: &Path, way: &str, count: u32) -> Command {
    let mut command = Command::new(runtime);
    command.arg(repository().join("csharp/tests").join(folder).join("net10.0/Tests.dll"));
    command.arg("--saver").arg(dir).arg(way).arg(count.to_string());
    command
}

fn ring() -> AutosaveOptions {
    AutosaveOptions::new().name("Auto").use_thread(false).min_interval(Duration::ZERO)
}

#[test]
#[ignore = "needs the C# tests, built for .NET and Mono"]
fn an_older_build_in_csharp_goes_on_with_a_slot_and_loses_nothing() {
    let (dir, server) = (tempfile::tempdir().unwrap(), Server::default());
    let store = Store::open(dir.path()).unwrap();
    let mut slot = store.slot("slot").unwrap();
    let pet = pets_v4::Pet { id: 1, name: "Rex".into(), tricks: vec!["sit".into()] };
    let mut game = pets_v4::Game { gems: 7, pets: vec![pet], ..Default::default() };
    slot.attach_mod("pets", &game);
    let first = slot.save(&game).unwrap().header;
    let other_device = Store::in_memory();
    for runtime in RUNTIMES {
        Ran::of(&mut saver(runtime, dir.path(), "slot", 4)).exited(0);
        game.gold += 4;
        let loaded = slot.load().unwrap();
        assert!(loaded.value == game && loaded.warnings.is_empty(), "{loaded:?}");
        assert_eq!(loaded.attachments.len(), 1);
        assert_eq!(loaded.header.playthrough, first.playthrough);

        // Sync sees that these saves follow the last one, and rotation that they were played on.
        assert!(matches!(slot.sync(&server).unwrap(), Synced::Uploaded));
        let copy = other_device.slot::<pets_v4::Game>("slot").unwrap();
        assert!(matches!(copy.sync(&server).unwrap(), Synced::Downloaded));
        slot.save(&game).unwrap();
        assert!(slot.kept().unwrap().iter().map(|kept| kept.kind()).eq([KeptKind::Backup; 2]));
    }
}

#[test]
#[ignore = "needs the C# tests, built for .NET and Mono"]
fn both_languages_write_one_ring() {
    let (dir, server) = (tempfile::tempdir().unwrap(), Server::default());
    let store = Store::open(dir.path()).unwrap();
    let (mut autosave, mut gold) = (store.autosave::<pets_v3::Game>(ring()), 0);
    for runtime in RUNTIMES {
        Ran::of(&mut saver(runtime, dir.path(), "autosave", 4)).exited(0);
        let mut game = autosave.load_latest().unwrap().value;
        assert_eq!(game.gold, gold + 4);
        let synced = store.sync::<pets_v3::Game>(&server).unwrap();
        assert!(matches!(&synced[..], [one] if matches!(one.result, Ok(Synced::Uploaded))));
        gold += 5;
        game.gold = gold;
        autosave.save(game);
    }
    let listed = store.list::<pets_v3::Game>().unwrap();
    assert!(listed.iter().map(|info| info.header.as_ref().unwrap().generation).eq([10, 9, 8]));
    assert!(store.list_superseded::<pets_v3::Game>().unwrap().is_empty());
}

#[test]
#[ignore = "needs the C# tests, built for .NET and Mono"]
fn csharp_waits_for_the_lock_that_rust_takes() {
    for runtime in RUNTIMES {
        let dir = tempfile::tempdir().unwrap();
        let mut command = saver(runtime, dir.path(), "slot", 1_000_000);
        let mut saver = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(saver.stdout.take().unwrap()).lines();
        lines.next().unwrap().unwrap();
        let mut slot = Store::open(dir.path()).unwrap().slot::<pets_v3::Game>("slot").unwrap();

        let lock = File::open(dir.path().join(".savewright-lock")).unwrap();
        lock.lock().unwrap();
        let before = slot.load().unwrap().value.gold;
        thread::sleep(Duration::from_millis(300));
        let after = slot.load().unwrap().value.gold;
        drop(lock);
        let goes_on = lines.any(|line| line.unwrap().parse::<u32>().unwrap() > after);
        saver.kill().and_then(|()| saver.wait()).unwrap();
        assert!(before == after && goes_on, "{before}, and then {after}");
    }
}

#[test]
#[ignore = "needs the C# tests, built for .NET and Mono"]
fn csharp_that_is_killed_while_saving_loses_nothing() {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::open(dir.path()).unwrap();
    for kill in 0..20 {
        let way = ["slot", "autosave"][kill % 2];
        let mut command = saver(RUNTIMES[kill / 2 % 2], dir.path(), way, 1_000_000);
        let mut saver = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(saver.stdout.take().unwrap()).lines();
        let mut saved = lines.map(|line| line.unwrap().parse::<u32>().unwrap());
        saved.nth(4).expect("it saves after the last kill");
        let start = Instant::now();
        let next = saved.next().expect("it goes on saving");
        thread::sleep(start.elapsed().mul_f64(kill as f64 / 20.0));
        saver.kill().and_then(|()| saver.wait()).unwrap();
        let acknowledged = saved.last().unwrap_or(next);

        let loaded = match way {
            "slot" => store.slot::<pets_v3::Game>("slot").unwrap().load().unwrap(),
            _ => store.autosave(ring()).load().unwrap(),
        };
        assert!([acknowledged, acknowledged + 1].contains(&loaded.value.gold), "{loaded:?}");
        assert!(loaded.warnings.is_empty(), "{loaded:?}");
    }
}
