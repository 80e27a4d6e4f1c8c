//! A seeded walk through every page's controls. After each step the page must equal a fresh load of its own link,
//! show no internal name, and have logged no console error. docs/testing.md lists the environment variables.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use rand::RngExt;
use rand::seq::SliceRandom;
use reprise::stats::random::{self, SeededRng};
use serde_json::{Value, json};

use crate::driver::{Browser, BrowserKind, wait_until};

/// A run that takes longer is stopped and its inputs are abandoned, which bounds the test's duration.
const RUN_TIMEOUT: Duration = Duration::from_secs(4);

/// What must be equal for equal links. An invalid page keeps its last report, inert, so that is left out.
const SNAPSHOT_SCRIPT: &str = "(() => {
    const main = document.querySelector('main');
    const select = (selector, read) => [...main.querySelectorAll(selector)].map(read);
    const isReady = main.dataset.state === 'ready';
    return {
        state: main.dataset.state,
        keys: select('[data-key]', element => `${element.dataset.key}=${element.dataset.value}`),
        fields: select(':is(input, select, textarea)[name]', element => `${element.name}=${element.value}`),
        errors: select('[role=alert]', element => element.textContent),
        headline: isReady ? select('.headline', element => element.textContent) : [],
        methods: isReady ? select('.methods', element => element.textContent) : [],
    };
})()";

/// The texts that hold an identifier, a placeholder or a value that was never computed. The method pages are exempt.
const INTERNAL_NAMES_SCRIPT: &str = r"(() => {
    const pattern = /\b(undefined|NaN|[a-z0-9]+_[a-z0-9_]+|[a-z]+:[a-z]+|pi[01]|xi0|tau0|(design|gamma|match|mean|sd)\d)\b|\{\w*\}|\[object/;
    const walker = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) {
        const parent = walker.currentNode.parentElement;
        const text = walker.currentNode.data.replace(/https?:\S+/g, '');
        if (parent.closest('.prose, math') && !parent.closest('.methods')) continue;
        if (pattern.test(text)) texts.push(text);
    }
    return texts;
})()";

/// Changes the control at quantile `controlDraw` to the value at quantile `valueDraw`, and describes the change.
const CHANGE_SCRIPT: &str = "(controlDraw, valueDraw) => {
    const choose = (items, draw) => items[Math.floor(draw * items.length)];
    const listValues = field => {
        if (field.options) return [...field.options].map(option => option.value);
        const number = Number(field.value);
        const neighbours = Number.isInteger(number) ? [number + 1, number * 2] : [number / 2, number * 0.9];
        return [...(Number.isNaN(number) ? ['0.2', '0.25'] : neighbours).map(String), '0', '1', ''];
    };
    const listNewValues = field => listValues(field).filter(value => value !== field.value);
    const fields = [...document.querySelectorAll('.inputs :is(select, input[type=text])[name]')].filter(field => listNewValues(field).length);
    // A choice is listed twice, since it changes which other fields exist.
    const field = choose([...fields, ...fields.filter(field => field.options)], controlDraw);
    if (!field) return null;
    const value = choose(listNewValues(field), valueDraw);
    const setValue = text => {
        const control = document.querySelector(`.inputs [name='${field.name}']`);
        if (!control || control.value === text) return null;
        control.value = text;
        control.dispatchEvent(new Event(control.options ? 'change' : 'input', { bubbles: true }));
        return `set ${field.name} to '${text}'`;
    };
    const previousValue = field.value;
    window.revertChange = () => setValue(previousValue);
    return setValue(value);
}";

/// Clicks the link at quantile `draw` among those that match `selector`, and describes it.
const FOLLOW_SCRIPT: &str = "(selector, draw) => {
    const links = [...document.querySelectorAll(selector)].filter(link => link.hash !== location.hash && !link.closest('[inert]'));
    const link = links[Math.floor(draw * links.length)];
    const description = link && `follow '${link.textContent}' to ${link.hash}`;
    link?.click();
    return description ?? null;
}";

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Change,
    Example,
    /// Follows a link, then goes Back.
    Link(&'static str),
    /// Changes an input and, if the run shows progress, presses Stop and then Run again.
    Stop,
    Reload,
}

const STEPS: [Step; 7] = [
    Step::Change,
    Step::Change,
    Step::Example,
    Step::Link("main a[href^='#/']:not(.chip, [href^='#/glossary'])"),
    Step::Link(".tabs a:not([aria-current])"),
    Step::Stop,
    Step::Reload,
];

struct Walk {
    browser: Browser,
    /// Loads each link afresh.
    reference: Browser,
    snapshots_by_url: HashMap<String, Value>,
    /// The steps on the current page so far.
    step_log: Vec<String>,
    failures: Vec<String>,
    stop_count: u32,
}

impl Walk {
    fn record_failure(&mut self, message: &str) {
        self.failures
            .push(format!("{message}\n    after: {}", self.step_log.join("\n           ")));
    }

    fn get_url(&self) -> String {
        self.browser.evaluate("location.href").as_str().unwrap().to_owned()
    }

    fn check_text_and_console(&mut self) {
        let texts = self.browser.evaluate(INTERNAL_NAMES_SCRIPT);
        if texts != json!([]) {
            self.record_failure(&format!("internal name in {texts}"));
        }
        for error in self.browser.take_console_errors() {
            self.record_failure(&format!("console error: {error}"));
        }
    }

    fn check_page(&mut self) {
        self.check_text_and_console();
        // The address lags behind an edit when its writes are rate-limited. A click forces the write.
        self.browser.evaluate("void dispatchEvent(new MouseEvent('click'))");
        let url = self.get_url();
        let actual = self.browser.evaluate(SNAPSHOT_SCRIPT);
        let expected = self.snapshots_by_url.entry(url.clone()).or_insert_with(|| {
            self.reference.load(&url);
            let snapshot = self.reference.evaluate(SNAPSHOT_SCRIPT);
            self.reference.evaluate("sessionStorage.clear()");
            snapshot
        });
        for (part, expected) in expected.as_object().unwrap().clone() {
            if actual[&part] != expected {
                self.record_failure(&format!(
                    "{part} is {}, but {expected} on a fresh load of {url}",
                    actual[&part]
                ));
            }
        }
    }

    /// Runs `script`, which returns a description of its action or null. Returns whether it acted.
    /// A run that shows progress is stopped after `timeout`.
    fn run_action(&mut self, script: &str, timeout: Duration) -> bool {
        let run = self
            .browser
            .evaluate("Number(document.querySelector('main').dataset.run)");
        let Value::String(description) = self.browser.evaluate(script) else {
            return false;
        };
        self.step_log.push(description);
        let start = Instant::now();
        wait_until("the run to end", || {
            let poll = format!(
                "(document.querySelector('main:not([data-state=busy])')?.dataset.run > {run})
                    || ({} && void document.querySelector('[name=stop]')?.click())",
                start.elapsed() >= timeout
            );
            (self.browser.evaluate(&poll) == true).then_some(())
        });
        true
    }

    fn is_stopped(&self) -> bool {
        self.browser.evaluate("document.querySelector('[name=again]') !== null") == true
    }

    /// Runs an action and checks its outcome. After a timeout the walk resumes from the link before the action.
    fn take_action(&mut self, script: &str, timeout: Duration) -> bool {
        let previous_url = self.get_url();
        if !self.run_action(script, timeout) {
            return false;
        }
        if self.is_stopped() {
            self.stop_count += 1;
            self.step_log.push("Stop".to_owned());
            self.check_text_and_console();
            if timeout < RUN_TIMEOUT {
                self.run_action(
                    "(document.querySelector('[name=again]').click(), 'Run again')",
                    RUN_TIMEOUT,
                );
            }
        }
        if self.is_stopped() {
            self.step_log.push(format!("timeout; load {previous_url}"));
            self.browser.load(&previous_url);
            return false;
        }
        self.check_page();
        true
    }

    /// Reverts a change that makes the page invalid, so that later steps have a report to act on.
    fn change_input(&mut self, script: &str, timeout: Duration) {
        if self.take_action(script, timeout) && self.browser.state() == "invalid" {
            self.take_action("revertChange()", RUN_TIMEOUT);
        }
    }

    fn take_step(&mut self, step: Step, generator: &mut SeededRng) {
        let first_draw: f64 = generator.random();
        let second_draw: f64 = generator.random();
        let change = format!("({CHANGE_SCRIPT})({first_draw}, {second_draw})");
        let follow = |selector: &str| format!("({FOLLOW_SCRIPT})({}, {first_draw})", json!(selector));
        match step {
            Step::Change => self.change_input(&change, RUN_TIMEOUT),
            Step::Stop => self.change_input(&change, Duration::ZERO),
            Step::Example => _ = self.take_action(&follow(".inputs .examples a"), RUN_TIMEOUT),
            Step::Link(selector) => {
                let source_url = self.get_url();
                if self.take_action(&follow(selector), RUN_TIMEOUT) {
                    self.step_log.push("Back".to_owned());
                    self.browser
                        .run_and_wait_for_result(|| self.browser.block_on(self.browser.client.back()));
                    if self.get_url() != source_url {
                        self.record_failure(&format!("Back led to {}, not {source_url}", self.get_url()));
                    }
                    self.check_page();
                }
            }
            Step::Reload => {
                self.step_log.push("reload".to_owned());
                self.browser.reload();
                self.check_page();
            }
        }
    }

    fn visit_page(&mut self, page: &str, round_count: u64, generator: &mut SeededRng) {
        self.step_log = vec![format!("open #/{page}")];
        self.browser.open(page);
        self.browser.evaluate("sessionStorage.clear()");
        self.check_text_and_console();
        for _ in 0..round_count {
            let mut steps = STEPS;
            steps.shuffle(generator);
            for step in steps {
                self.take_step(step, generator);
                assert_eq!(
                    self.browser.evaluate("document.querySelector('main').dataset.page"),
                    page
                );
            }
        }
    }
}

fn read_number_variable(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| {
        text.parse().unwrap_or_else(|_| panic!("{name} ({text}) is not a u64"))
    })
}

#[test]
fn every_step_leaves_the_page_equal_to_a_fresh_load_of_its_link() {
    let seed = read_number_variable("REPRISE_WALK_SEED", 1);
    let round_count = read_number_variable("REPRISE_WALK_ROUNDS", 1);
    let page_prefix = std::env::var("REPRISE_WALK_PAGE").unwrap_or_default();
    let mut walk = Walk {
        browser: Browser::new(BrowserKind::Chromium),
        reference: Browser::new(BrowserKind::Chromium),
        snapshots_by_url: HashMap::new(),
        step_log: Vec::new(),
        failures: Vec::new(),
        stop_count: 0,
    };
    for (index, listing) in reprise::tools::list_tool_metadata().iter().enumerate() {
        if !listing.route.starts_with(&page_prefix) {
            continue;
        }
        let mut generator = random::create_seeded_rng(seed, &[index as u64]);
        let start = Instant::now();
        if catch_unwind(AssertUnwindSafe(|| {
            walk.visit_page(&listing.route, round_count, &mut generator)
        }))
        .is_err()
        {
            walk.record_failure("the driver panicked");
        }
        println!(
            "#/{}: {} steps in {:.1?}",
            listing.route,
            walk.step_log.len(),
            start.elapsed()
        );
    }
    assert!(
        !walk.step_log.is_empty(),
        "no page starts with REPRISE_WALK_PAGE ({page_prefix})"
    );
    println!("{} runs were stopped", walk.stop_count);
    assert!(
        walk.failures.is_empty(),
        "REPRISE_WALK_SEED={seed}\n{}",
        walk.failures.join("\n")
    );
}

#[test]
fn checks_detect_internal_names_console_errors_and_policy_violations() {
    let browser = Browser::from_link("rrt/test");
    assert_eq!(browser.evaluate(INTERNAL_NAMES_SCRIPT), json!([]));
    assert_eq!(browser.take_console_errors(), [""; 0]);
    browser.evaluate(
        "document.querySelector('h1').append('p = undefined', '“epsilon:gamma”', 'forced_yes', 'P(H₀): 0.3')",
    );
    assert_eq!(
        browser.evaluate(INTERNAL_NAMES_SCRIPT),
        json!(["p = undefined", "“epsilon:gamma”", "forced_yes"])
    );
    browser.evaluate("(console.error('example'), document.querySelector('h1').setAttribute('style', 'color: red'))");
    let errors = browser.take_console_errors().join("\n");
    assert!(
        errors.contains("example") && errors.contains("Content Security Policy"),
        "{errors}"
    );
}
