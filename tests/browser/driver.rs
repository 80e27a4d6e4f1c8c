//! A browser on the built app, which it reads as the page contract in docs/links.md describes.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use fantoccini::elements::Element;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use super::server::{StaticServer, get_dist_directory};

#[derive(Clone, Copy, PartialEq)]
pub enum BrowserKind {
    Chromium,
    Firefox,
    /// Safari's engine, as WebKitGTK. See [`has_webkit_driver`].
    WebKit,
}

pub struct Browser {
    runtime: Runtime,
    pub client: Client,
    /// The WebDriver server, then the X server if it needs one.
    processes: Vec<Child>,
    pub host: StaticServer,
    /// Holds downloads, and files to upload.
    pub temp_directory: TempDir,
}

fn build_capabilities(kind: BrowserKind, downloads: &Path) -> Value {
    if kind == BrowserKind::WebKit {
        return json!({});
    }
    if kind == BrowserKind::Firefox {
        let prefs = json!({ "browser.download.dir": downloads, "browser.download.folderList": 2, "intl.accept_languages": "de" });
        return json!({ "moz:firefoxOptions": { "args": ["-headless", "-width=1366", "-height=900"], "prefs": prefs } });
    }
    let mut args = vec![
        "--headless",
        "--window-size=1366,911",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
    ];
    args.extend([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--js-flags=--expose-gc",
    ]);
    args.push("--enable-precise-memory-info");
    // Chromium refuses to start as root with its sandbox on.
    if Command::new("id")
        .arg("-u")
        .output()
        .is_ok_and(|user| user.stdout == b"0\n")
    {
        args.push("--no-sandbox");
    }
    let prefs = json!({ "download.default_directory": downloads, "profile.default_content_setting_values.automatic_downloads": 1 });
    json!({ "goog:chromeOptions": { "args": args, "prefs": prefs }, "goog:loggingPrefs": { "browser": "SEVERE" } })
}

/// A command of Chromium's own protocol, which its driver passes on.
#[derive(Debug)]
struct DevTools(Value);

impl fantoccini::wd::WebDriverCompatibleCommand for DevTools {
    fn endpoint(&self, base: &url::Url, session: Option<&str>) -> Result<url::Url, url::ParseError> {
        base.join(&format!("session/{}/goog/cdp/execute", session.unwrap()))
    }

    fn method_and_body(&self, _: &url::Url) -> (http::Method, Option<String>) {
        (http::Method::POST, Some(self.0.to_string()))
    }
}

/// Takes the entries of Chromium's console log.
#[derive(Debug)]
struct ConsoleLog;

impl fantoccini::wd::WebDriverCompatibleCommand for ConsoleLog {
    fn endpoint(&self, base: &url::Url, session: Option<&str>) -> Result<url::Url, url::ParseError> {
        base.join(&format!("session/{}/se/log", session.unwrap()))
    }

    fn method_and_body(&self, _: &url::Url) -> (http::Method, Option<String>) {
        (http::Method::POST, Some(json!({ "type": "browser" }).to_string()))
    }
}

/// Polls until `probe` gives a value.
#[track_caller]
pub fn wait_until<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(
            start.elapsed() < Duration::from_secs(120),
            "timed out waiting for {what}"
        );
        std::thread::sleep(Duration::from_millis(15));
    }
}

struct DriverServer {
    processes: Vec<Child>,
    port: u16,
}

fn spawn_process(command: &mut Command) -> Child {
    let process = command.stderr(Stdio::null()).spawn();
    process.unwrap_or_else(|error| panic!("{command:?}: {error}. Run ./dev test, which installs it."))
}

/// A driver can exit at its start, as chromedriver does if a parallel test takes the port that it has picked.
fn start_driver(program: &str) -> DriverServer {
    const MAX_ATTEMPT_COUNT: usize = 3;
    (0..MAX_ATTEMPT_COUNT)
        .find_map(|_| try_start_driver(program))
        .unwrap_or_else(|| panic!("{program} exited {MAX_ATTEMPT_COUNT} times before it named its port"))
}

fn try_start_driver(program: &str) -> Option<DriverServer> {
    let mut driver = spawn_process(Command::new(program).arg("--port=0").stdout(Stdio::piped()));
    // Each driver picks a free port, and ends a line with it.
    let mut lines = BufReader::new(driver.stdout.take().unwrap())
        .lines()
        .map_while(Result::ok);
    let Some(line) = lines.find(|line| line.contains("successfully on port") || line.contains("Listening on")) else {
        driver.wait().unwrap();
        return None;
    };
    let port = line
        .trim_end_matches('.')
        .rsplit([' ', ':'])
        .next()
        .unwrap()
        .parse()
        .unwrap();
    std::thread::spawn(move || lines.count());
    Some(DriverServer {
        processes: vec![driver],
        port,
    })
}

/// WebKitGTK has no headless mode, so it runs under Xvfb. Its driver does not report a port of its own choice.
fn start_webkit_driver() -> DriverServer {
    let mut x_server = spawn_process(
        Command::new("Xvfb")
            .args(["-displayfd", "1", "-screen", "0", "1366x911x24", "-terminate"])
            .stdout(Stdio::piped()),
    );
    let mut display_number = String::new();
    BufReader::new(x_server.stdout.as_mut().unwrap())
        .read_line(&mut display_number)
        .unwrap();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let driver = spawn_process(
        Command::new("WebKitWebDriver")
            .arg(format!("--port={port}"))
            .env("DISPLAY", format!(":{}", display_number.trim()))
            .stdout(Stdio::null()),
    );
    wait_until("WebKitWebDriver", || TcpStream::connect(("127.0.0.1", port)).ok());
    DriverServer {
        processes: vec![driver, x_server],
        port,
    }
}

/// False, with a printed reason, only on a system that has neither WebKitWebDriver nor a package for it.
pub fn has_webkit_driver() -> bool {
    let is_installed = Command::new("WebKitWebDriver").arg("--help").output().is_ok();
    let package_query = Command::new("apt-cache").args(["show", "webkit2gtk-driver"]).output();
    if is_installed || package_query.is_ok_and(|output| output.status.success()) {
        return true;
    }
    // The test harness captures `eprintln!`, but not a direct write.
    writeln!(
        std::io::stderr(),
        "WebKit is skipped: this system has no webkit2gtk-driver package."
    )
    .ok();
    false
}

impl Browser {
    pub fn new(kind: BrowserKind) -> Self {
        let host = StaticServer::new();
        let directory = TempDir::new().unwrap();
        let DriverServer { processes, port } = match kind {
            BrowserKind::Chromium => start_driver("chromedriver"),
            BrowserKind::Firefox => start_driver("geckodriver"),
            BrowserKind::WebKit => start_webkit_driver(),
        };
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap();
        let mut capabilities = build_capabilities(kind, directory.path());
        capabilities["timeouts"] = json!({ "script": 600_000 });
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(capabilities.as_object().unwrap().clone());
        let client = runtime
            .block_on(builder.connect(&format!("http://127.0.0.1:{port}")))
            .unwrap();
        Self {
            runtime,
            client,
            processes,
            host,
            temp_directory: directory,
        }
    }

    /// Chromium, open on a link.
    pub fn from_link(link: &str) -> Self {
        let browser = Self::new(BrowserKind::Chromium);
        browser.open(link);
        browser
    }

    #[track_caller]
    pub fn block_on<T, E: std::fmt::Debug>(&self, command: impl Future<Output = Result<T, E>>) -> T {
        self.runtime.block_on(command).unwrap()
    }

    #[track_caller]
    pub fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.block_on(
            self.client
                .issue_cmd(DevTools(json!({ "cmd": command, "params": parameters }))),
        )
    }

    /// The console errors since the last call, including violations of the content security policy.
    #[track_caller]
    pub fn take_console_errors(&self) -> Vec<String> {
        let entries = self.block_on(self.client.issue_cmd(ConsoleLog));
        entries
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry["message"].as_str().unwrap().to_owned())
            .collect()
    }

    /// The value of a JavaScript expression, awaited if it is a promise.
    #[track_caller]
    pub fn evaluate(&self, expression: &str) -> Value {
        self.block_on(self.client.execute(&format!("return {expression}"), Vec::new()))
    }

    #[track_caller]
    pub fn wait_for_script(&self, condition: &str) {
        wait_until(condition, || {
            (self.evaluate(&format!("Boolean({condition})")) == true).then_some(())
        });
    }

    #[track_caller]
    fn wait_for_run_after(&self, run: &Value) {
        self.wait_for_script(&format!(
            "document.querySelector('main:not([data-state=busy])')?.dataset.run > {run}"
        ));
    }

    /// Loads an address afresh.
    #[track_caller]
    pub fn load(&self, address: &str) {
        self.block_on(self.client.goto("about:blank"));
        self.block_on(self.client.goto(address));
        self.wait_for_run_after(&json!(0));
    }

    #[track_caller]
    pub fn open(&self, link: &str) {
        self.load(&format!("{}#/{link}", self.host.url()));
    }

    #[track_caller]
    pub fn reload(&self) {
        self.block_on(self.client.refresh());
        self.wait_for_run_after(&json!(0));
    }

    /// Does something that changes the inputs, and waits for the page to settle.
    #[track_caller]
    pub fn run_and_wait_for_result(&self, act: impl FnOnce()) {
        let run = self.evaluate("Number(document.querySelector('main').dataset.run)");
        act();
        self.wait_for_run_after(&run);
    }

    /// Follows a link within the open app.
    #[track_caller]
    pub fn navigate(&self, link: &str) {
        self.run_and_wait_for_result(|| _ = self.evaluate(&format!("location.hash = {}", json!(format!("#/{link}")))));
    }

    /// The element that a CSS selector names, or else the link or button with this text.
    #[track_caller]
    pub fn find(&self, target: &str) -> Element {
        if target.starts_with(|c: char| c.is_uppercase() || c.is_numeric()) {
            let path = format!("(//main//a|//button|//summary)[normalize-space()={}]", json!(target));
            return self.block_on(self.client.find(Locator::XPath(&path)));
        }
        self.block_on(self.client.find(Locator::Css(target)))
    }

    #[track_caller]
    pub fn click(&self, target: &str) {
        self.block_on(self.find(target).click());
    }

    /// Clicks something that changes the inputs or the page.
    #[track_caller]
    pub fn follow(&self, target: &str) {
        self.run_and_wait_for_result(|| self.click(target));
    }

    #[track_caller]
    pub fn send_keys(&self, target: &str, keys: &str) {
        self.block_on(self.find(target).send_keys(keys));
    }

    /// Types over a field's text, key by key.
    #[track_caller]
    pub fn fill(&self, name: &str, text: &str) {
        self.evaluate(&format!(
            "(field => {{ field.focus(); field.select(); }})(document.querySelector('[name={name}]'))"
        ));
        self.run_and_wait_for_result(|| self.send_keys(&format!("[name={name}]"), text));
    }

    #[track_caller]
    pub fn choose(&self, name: &str, value: &str) {
        self.run_and_wait_for_result(|| {
            self.block_on(self.find(&format!("select[name={name}]")).select_by_value(value))
        });
    }

    pub fn state(&self) -> Value {
        self.evaluate("document.querySelector('main').dataset.state")
    }

    pub fn field(&self, name: &str) -> Value {
        self.evaluate(&format!("document.querySelector('[name={name}]').value"))
    }

    pub fn text(&self, selector: &str) -> String {
        let texts = format!(
            "[...document.querySelectorAll({})].map(e => e.textContent).join('\\n')",
            json!(selector)
        );
        self.evaluate(&texts).as_str().unwrap().to_owned()
    }

    pub fn value(&self, key: &str) -> Option<f64> {
        self.evaluate(&format!(
            "document.querySelector('[data-key=\"{key}\"]')?.dataset.value"
        ))
        .as_str()?
        .parse()
        .ok()
    }

    /// Asserts that the page is ready and that each key is within half a unit of its last printed digit.
    #[track_caller]
    pub fn assert_values(&self, printed: &[(&str, &str)]) {
        assert_eq!(self.state(), "ready", "{}", self.text("[role=alert]"));
        for (key, printed) in printed {
            let decimals = printed.split_once('.').map_or(0, |(_, digits)| digits.len());
            assert_eq!(
                self.value(key).map(|value| format!("{value:.decimals$}")).as_deref(),
                Some(*printed),
                "{key}"
            );
        }
    }

    /// Clicks an export button, and returns the file that it saves.
    #[track_caller]
    pub fn download(&self, target: &str, name: &str) -> Vec<u8> {
        self.click(target);
        let path = self.temp_directory.path().join(name);
        let bytes = wait_until(name, || std::fs::read(&path).ok().filter(|bytes| !bytes.is_empty()));
        std::fs::remove_file(path).unwrap();
        bytes
    }

    /// The gzipped size of the page, and of the app's files that it has fetched.
    pub fn gzipped_bytes(&self) -> usize {
        let fetched = self.evaluate(
            "[location.pathname.endsWith('/') ? 'index.html' : 'reprise.html',
            ...performance.getEntriesByType('resource').map(entry => entry.name.split('/').slice(-2).join('/'))]",
        );
        let paths = fetched
            .as_array()
            .unwrap()
            .iter()
            .map(|name| get_dist_directory().join(name.as_str().unwrap()));
        paths
            .filter(|path| path.is_file())
            .map(|path| Command::new("gzip").arg("-c").arg(path).output().unwrap().stdout.len())
            .sum()
    }

    /// Chooses a file in the page's file field.
    #[track_caller]
    pub fn upload(&self, path: &Path) {
        let path = std::path::absolute(path).unwrap();
        self.run_and_wait_for_result(|| self.send_keys("input[type=file]", path.to_str().unwrap()));
    }

    /// Writes a file for the page to open.
    pub fn write_file(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.temp_directory.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        path
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.runtime.block_on(self.client.clone().close());
        for process in &mut self.processes {
            let _ = process.kill();
            let _ = process.wait();
        }
    }
}
