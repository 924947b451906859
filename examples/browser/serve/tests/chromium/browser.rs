//! Headless Chromium with a new profile, on the page, through WebDriver.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::{env, thread};

use serde_json::{Value, json};
use serve::Site;

static SITE: LazyLock<Site> = LazyLock::new(|| Site::bind().unwrap());

/// Whatever its other flags, Chromium looks up its maker's hosts when it starts.
const NO_OTHER_HOSTS: &str = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";

/// Defines `press(id)` and `logged(count)`, which give the log's next line.
const PRELUDE: &str = "
    const log = document.getElementById('log');
    const logged = (count) => new Promise((resolve) => {
        const look = () => log.children[count] && resolve(log.children[count].textContent);
        new MutationObserver(look).observe(log, { childList: true });
        look();
    });
    const press = (id) => {
        const line = logged(log.children.length);
        document.getElementById(id).click();
        return line;
    };";

pub struct Browser {
    pub origin: String,
    driver: Child,
    url: String,
}

impl Browser {
    /// With an empty tab.
    pub fn start() -> Self {
        // It picks a port that is free for IPv6, and gives up if that is taken for IPv4.
        let (driver, port) = (0..5).find_map(|_| start_driver()).expect("chromedriver starts");
        let url = format!("http://127.0.0.1:{port}/session");
        let mut browser = Self { origin: SITE.serve(0).unwrap(), driver, url };

        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
            --disable-background-networking --disable-component-update --disable-dev-shm-usage";
        let more = env::var("CHROMIUM_FLAGS").unwrap_or_default();
        let flags = flags.split_whitespace().chain([NO_OTHER_HOSTS]);
        let flags: Vec<_> = flags.chain(more.split_whitespace()).collect();
        let wanted =
            json!({ "goog:chromeOptions": { "args": flags }, "timeouts": { "script": 90_000 } });
        let session = browser.post("", json!({ "capabilities": { "alwaysMatch": wanted } }));
        browser.url += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    pub fn on_page() -> Self {
        let browser = Self::start();
        browser.visit();
        browser
    }

    pub fn visit(&self) {
        self.visit_at("/");
    }

    pub fn visit_at(&self, path: &str) {
        self.post("/url", json!({ "url": format!("{}{path}", self.origin) }));
        assert_eq!(self.run("return logged(0)"), "ready");
    }

    pub fn reload(&self) {
        self.post("/refresh", json!({}));
        assert_eq!(self.run("return logged(0)"), "ready");
    }

    /// Runs the body of an async function.
    pub fn run(&self, script: &str) -> Value {
        let script = format!("{PRELUDE} return (async () => {{ {script} }})()");
        self.post("/execute/sync", json!({ "script": script, "args": [] }))
    }

    /// Presses each button in turn, and returns the last one's line.
    pub fn press(&self, buttons: &str) -> String {
        let lines = buttons.split(' ').map(|button| self.run(&format!("return press('{button}')")));
        lines.fold(Value::Null, |_, line| line).as_str().unwrap().into()
    }

    pub fn choose_slot(&self, name: &str) {
        self.run(&format!("document.getElementById('slot').value = {}", json!(name)));
    }

    pub fn tab(&self) -> Value {
        self.send(minreq::get(format!("{}/window", self.url)))
    }

    /// Opens an empty tab, and switches to it.
    pub fn new_tab(&self) -> Value {
        let tab = self.post("/window/new", json!({ "type": "tab" }))["handle"].take();
        self.switch_to(&tab);
        tab
    }

    pub fn switch_to(&self, tab: &Value) {
        self.post("/window", json!({ "handle": tab }));
    }

    pub fn close_tab(&self) {
        self.send(minreq::delete(format!("{}/window", self.url)));
    }

    pub fn devtools(&self, command: &str, parameters: Value) {
        self.post("/goog/cdp/execute", json!({ "cmd": command, "params": parameters }));
    }

    fn post(&self, path: &str, body: Value) -> Value {
        self.send(minreq::post(format!("{}{path}", self.url)).with_body(body.to_string()))
    }

    fn send(&self, request: minreq::Request) -> Value {
        let response = request.with_timeout(120).send().unwrap();
        let value = serde_json::from_slice::<Value>(response.as_bytes()).unwrap()["value"].take();
        assert_eq!(response.status_code, 200, "{}", value["message"]);
        value
    }
}

fn start_driver() -> Option<(Child, String)> {
    let mut driver = Command::new("chromedriver");
    let mut driver = driver.arg("--port=0").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(driver.stdout.take()?).lines().map_while(Result::ok);
    let port = |line: String| Some(line.split_once("successfully on port ")?.1.replace('.', ""));
    let Some(port) = lines.find_map(port) else {
        driver.wait().unwrap();
        return None;
    };
    thread::spawn(|| lines.count());
    Some((driver, port))
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = minreq::delete(&self.url).with_timeout(30).send();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
