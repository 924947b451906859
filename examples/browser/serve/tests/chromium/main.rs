//! The page in a real browser. .ci/jobs/browser installs what these need.

mod bevy;
mod browser;

use browser::Browser;
use serde_json::json;

fn loaded(gold: u32) -> String {
    format!("loaded version 4: \"\", {gold} gold")
}

#[track_caller]
fn starts(line: String, start: &str) -> String {
    assert!(line.starts_with(start), "{line}");
    line
}

/// Runs a script that has `blobs`, the database's table of file contents, and `done(request)`.
fn on_blobs(browser: &Browser, script: &str) -> serde_json::Value {
    browser.run(&format!(
        "const done = (request) => new Promise((ok) => request.onsuccess = () => ok(request.result));
        const database = await done(indexedDB.open('savewright/RPG example'));
        const blobs = database.transaction('blobs', 'readwrite').objectStore('blobs');
        database.close();
        {script}"
    ))
}

#[test]
#[ignore = "needs Chromium"]
fn page_saves_reloads_and_loads_and_migrates_version_1() {
    let browser = Browser::on_page();
    starts(browser.press("load"), "NotFound");
    let first = starts(browser.press("save"), "saved generation 1 at 20");
    browser.press("delete");
    browser.reload();
    let second = starts(browser.press("save"), "saved generation 1 at 20");
    let id = |line: &str| line.split_once(" as ").unwrap().1[..36].to_owned();
    assert_ne!(id(&first), id(&second), "IDs repeat");
    starts(browser.press("earn earn save"), "saved");
    browser.reload();
    assert_eq!(browser.press("load"), loaded(2));

    browser.choose_slot("../Old é");
    assert_eq!(browser.press("import"), "imported");
    starts(browser.press("import"), "AlreadyExists");
    for version in [1, 4] {
        browser.reload();
        browser.choose_slot("../Old é");
        let migrated = format!("loaded version {version}: \"Thornwood\", 120 gold");
        assert_eq!(browser.press("load"), migrated);
        starts(browser.press("save"), "saved");
    }
    starts(browser.press("list"), "[\"../Old é\", ");
}

#[test]
#[ignore = "needs Chromium"]
fn ok_follows_one_strict_commit_and_an_abort_changes_nothing() {
    let browser = Browser::on_page();
    browser.run(
        "window.seen = [];
        const commit = IDBTransaction.prototype.commit;
        IDBTransaction.prototype.commit = function () {
            this.addEventListener('complete', () => seen.push(this.durability));
            window.aborting ? queueMicrotask(() => this.abort()) : commit.call(this);
        };",
    );
    assert_eq!(browser.run("await press('save'); return [...seen]"), json!(["strict"]));
    browser.run("window.aborting = true");
    starts(browser.press("earn save"), "Io: cannot write the store");
    starts(browser.press("flush"), "Io: cannot write the store");
    browser.run("window.aborting = false");
    assert_eq!(browser.press("list"), "[\"quick\"]");
    starts(browser.press("save"), "saved generation 2");
    starts(browser.press("flush"), "flushed");
    assert_eq!(browser.press("continue"), loaded(1));
}

#[test]
#[ignore = "needs Chromium"]
fn full_quota_is_a_clear_error_and_loses_nothing() {
    let browser = Browser::start();
    let quota = json!({ "origin": browser.origin, "quotaSize": 500_000 });
    browser.devtools("Storage.overrideQuotaForOrigin", quota);
    browser.visit();
    starts(browser.press("earn save"), "saved");
    browser.run("document.getElementById('screenshot').checked = true");
    let error = starts(browser.press("earn save"), "Io");
    assert!(error.contains("storage quota for this site is full"), "{error}");
    assert_eq!(browser.press("load"), loaded(1));
    browser.run("document.getElementById('screenshot').checked = false");
    starts(browser.press("earn earn save"), "saved");
    browser.reload();
    assert_eq!(browser.press("load"), loaded(3));
}

#[test]
#[ignore = "needs Chromium"]
fn two_tabs_never_mix_their_writes() {
    let browser = Browser::on_page();
    let tabs = [browser.tab(), browser.new_tab()];
    browser.visit();
    starts(browser.press("earn save"), "saved");
    browser.switch_to(&tabs[0]);
    starts(browser.press("save"), "Stale");
    assert_eq!(browser.press("load"), loaded(1));

    // On one signal, both tabs save into slots of their own as fast as they can.
    for (index, tab) in tabs.iter().enumerate() {
        browser.switch_to(tab);
        browser.run(&format!(
            "window.signal = new BroadcastChannel('go');
            window.race = new Promise((go) => signal.onmessage = go).then(async () => {{
                const lines = [];
                for (let n = 0; n < 12; n++) {{
                    document.getElementById('slot').value = `tab {index} slot ${{n % 3}}`;
                    await press('earn');
                    lines.push(await press('save'));
                }}
                return lines.filter((line) => !line.startsWith('saved'));
            }});"
        ));
    }
    browser.run("new BroadcastChannel('go').postMessage(0)");
    for tab in &tabs {
        browser.switch_to(tab);
        assert_eq!(browser.run("return race"), json!([]));
    }
    browser.reload();
    for (index, slot) in [0, 1].into_iter().flat_map(|index| [0, 1, 2].map(|slot| (index, slot))) {
        browser.choose_slot(&format!("tab {index} slot {slot}"));
        assert_eq!(browser.press("load"), loaded(11 + slot));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn autosave_flushes_when_the_page_is_hidden_reloaded_or_closed() {
    let browser = Browser::on_page();
    let first = browser.tab();
    // After a write, the next one waits for a minute.
    assert_eq!(browser.press("earn flush earn earn list"), "[\"Autosave 1\"]");
    browser.reload();
    assert_eq!(browser.press("continue"), loaded(3));

    browser.press("earn flush earn");
    browser.new_tab();
    browser.visit();
    assert_eq!(browser.press("continue"), loaded(5));

    browser.press("earn flush earn");
    browser.close_tab();
    browser.switch_to(&first);
    assert_eq!(browser.press("continue"), loaded(7));
    assert_eq!(on_blobs(&browser, "return done(blobs.count())"), 3);
}

#[test]
#[ignore = "needs Chromium"]
fn lost_file_falls_back_and_saving_goes_on_after_site_data_is_cleared() {
    let browser = Browser::on_page();
    browser.press("save earn flush");
    let before = on_blobs(&browser, "return done(blobs.getAllKeys())");
    browser.press("save");
    let newest = format!("(await done(blobs.getAllKeys())).find((key) => !{before}.includes(key))");
    on_blobs(&browser, &format!("await done(blobs.delete({newest}))"));
    browser.reload();
    starts(browser.press("load"), &format!("{}; ", loaded(0)));

    let all = json!({ "origin": browser.origin, "storageTypes": "indexeddb" });
    browser.devtools("Storage.clearDataForOrigin", all);
    starts(browser.press("earn earn save"), "saved");
    browser.reload();
    assert_eq!(browser.press("load"), loaded(2));
}

#[test]
#[ignore = "needs Chromium"]
fn closed_connection_is_opened_again() {
    let browser = Browser::on_page();
    browser.run(
        "const transaction = IDBDatabase.prototype.transaction;
        IDBDatabase.prototype.transaction = function (...given) {
            if (window.closings-- > 0) this.close();
            return transaction.apply(this, given);
        };",
    );
    browser.run("window.closings = 1");
    starts(browser.press("save"), "saved generation 1");
    browser.run("window.closings = 1");
    starts(browser.press("earn flush"), "flushed");
    browser.run("window.closings = Infinity");
    assert!(starts(browser.press("save"), "Io").ends_with("reload the page"));
    browser.reload();
    assert_eq!(browser.press("continue"), loaded(1));
}

#[test]
#[ignore = "needs Chromium"]
fn refusal_of_persistent_storage_is_told_once() {
    let browser = Browser::start();
    for is_granted in [false, true] {
        let source = format!("StorageManager.prototype.persist = async () => {is_granted}");
        browser.devtools("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source }));
        browser.visit();
        let lines = [(); 3].map(|()| starts(browser.press("save"), "saved"));
        let told = lines.iter().filter(|line| line.contains("has not granted persistent storage"));
        assert_eq!(told.count(), usize::from(!is_granted), "{lines:?}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn new_game_does_not_erase_the_old_one() {
    let browser = Browser::on_page();
    browser.press("earn earn earn earn earn earn earn earn flush new");
    browser.press("earn flush earn flush earn flush earn flush");
    browser.reload();
    assert_eq!(browser.press("continue"), loaded(4));
    assert_eq!(browser.press("earlier"), loaded(8));
}

#[test]
#[ignore = "needs Chromium"]
fn unreadable_file_falls_back() {
    let browser = Browser::on_page();
    let first = browser.tab();
    browser.new_tab();
    browser.visit();
    browser.press("save earn flush");
    let before = on_blobs(&browser, "return done(blobs.getAllKeys())");
    browser.press("save");
    browser.switch_to(&first);
    browser.run(&format!(
        "const get = IDBObjectStore.prototype.get;
        IDBObjectStore.prototype.get = function (key) {{
            if ({before}.includes(key)) return get.call(this, key);
            const request = new EventTarget();
            request.error = new DOMException('the file is gone', 'NotReadableError');
            setTimeout(() => request.dispatchEvent(new Event('error')));
            return request;
        }};"
    ));
    starts(browser.press("load"), &format!("{}; ", loaded(0)));
}

#[test]
#[ignore = "needs Chromium"]
fn firefox_is_left_to_commit_by_itself() {
    let browser = Browser::on_page();
    browser.run(
        "Object.defineProperty(navigator, 'userAgent', { value: 'Gecko/20100101 Firefox/140.0' });
        window.commits = 0;
        IDBTransaction.prototype.commit = () => { window.commits++; };",
    );
    starts(browser.press("earn save"), "saved");
    assert_eq!(browser.run("return window.commits"), 0);
    browser.reload();
    assert_eq!(browser.press("load"), loaded(1));
}
