//! Timers and memory probes inside the page. The app itself holds none.

use std::fmt;
use std::hint::black_box;
use std::time::Instant;

use serde_json::json;

use crate::driver::{Browser, BrowserKind};

/// Runs ahead of the app: notes when it first settles, and finds the memory of both wasm modules.
const INSTRUMENTATION_SCRIPT: &str = "
    new MutationObserver((_, observer) => {
        if (!document.querySelector('main[data-state=ready]')) return;
        observer.disconnect();
        window.firstResult = performance.now();
    }).observe(document, { attributes: true, subtree: true });
    const [instantiate, PlainBlob] = [WebAssembly.instantiate, Blob];
    WebAssembly.instantiate = async (...parameters) => window.page = await instantiate(...parameters);
    const inWorker = `;{ const Plain = WebAssembly.Instance, channel = new BroadcastChannel('memory');
        WebAssembly.Instance = function (...parameters) {
            const made = new Plain(...parameters);
            channel.onmessage = () => channel.postMessage(made.exports.memory.buffer.byteLength);
            return made;
        } }`;
    window.Blob = class extends PlainBlob {
        constructor(parts, options) { super(options?.type === 'text/javascript' ? [...parts, inWorker] : parts, options); }
    };
    // Storing the release for offline use would compete with what is being timed.
    navigator.serviceWorker && (navigator.serviceWorker.register = async () => {});";

/// WebDriver runs scripts of its own around each command, which would take the page's thread while it is timed.
const SCRIPT_DELAY_MS: u32 = 40;

pub fn start_browser() -> Browser {
    let browser = Browser::new(BrowserKind::Chromium);
    browser.devtools(
        "Page.addScriptToEvaluateOnNewDocument",
        json!({ "source": format!("{{{INSTRUMENTATION_SCRIPT}}}") }),
    );
    // Chromium is busy with its own start for some seconds.
    browser.open("");
    std::thread::sleep(std::time::Duration::from_secs(8));
    browser
}

/// Milliseconds from the next input event, or else from the script `script`, until the page settles.
pub fn time_action(browser: &Browser, script: &str, send_input: impl FnOnce()) -> f64 {
    time_until_state(browser, "ready", script, send_input)
}

/// The same, for a page that must settle in this `state`.
pub fn time_until_state(browser: &Browser, state: &str, script: &str, send_input: impl FnOnce()) -> f64 {
    let timed_script = if script.is_empty() {
        String::new()
    } else {
        format!("start = performance.now(); {script};")
    };
    browser.evaluate(&format!(
        "void (window.timer = new Promise(resolve => {{
            const main = document.querySelector('main'), run = main.dataset.run;
            let start;
            addEventListener('input', () => start = performance.now(), {{ capture: true, once: true }});
            new MutationObserver((_, observer) => {{
                if (main.dataset.run === run || main.dataset.state === 'busy') return;
                observer.disconnect();
                resolve(performance.now() - start);
            }}).observe(main, {{ attributes: true }});
            setTimeout(() => {{ {timed_script} }}, {SCRIPT_DELAY_MS});
        }}))"
    ));
    send_input();
    let elapsed = browser.evaluate("timer").as_f64().unwrap();
    assert_eq!(browser.state(), state, "{}", browser.text("[role=alert]"));
    elapsed
}

pub fn time_link(browser: &Browser, link: &str) -> f64 {
    time_action(
        browser,
        &format!("location.hash = {}", json!(format!("#/{link}"))),
        || {},
    )
}

/// The size of the worker's wasm memory, which never shrinks and so is its peak.
pub fn measure_worker_megabytes(browser: &Browser) -> f64 {
    let ask = "new Promise(resolve => Object.assign(new BroadcastChannel('memory'), { onmessage(event) { this.close(); resolve(event.data); } }).postMessage(0))";
    browser.evaluate(ask).as_f64().unwrap() / 1e6
}

pub fn compute_median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median of `measure` over the indices below `run_count`.
pub fn repeat_for_median(run_count: usize, measure: impl FnMut(usize) -> f64) -> f64 {
    compute_median((0..run_count).map(measure).collect())
}

/// The milliseconds that `call` takes in this process.
pub fn time_native<T>(call: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(call());
    1e3 * start.elapsed().as_secs_f64()
}

pub struct SliderTiming {
    results_per_second: f64,
    /// 0 if no task blocked the page for 50 ms.
    longest_task_ms: f64,
}

impl fmt::Display for SliderTiming {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.0}", self.results_per_second)?;
        if self.longest_task_ms > 0.0 {
            write!(formatter, " (a task of {:.0} ms)", self.longest_task_ms)?;
        }
        Ok(())
    }
}

/// Moves the slider of `input` once a frame.
pub fn drag_slider(browser: &Browser, input: &str) -> SliderTiming {
    let measured = browser.evaluate(&format!(
        "(async () => {{
            const slider = document.querySelector('[name={input}] + [type=range]'), first = slider.valueAsNumber;
            let [results, longest, frame] = [0, 0, 0];
            const tasks = new PerformanceObserver(list => list.getEntries().forEach(task => longest = Math.max(longest, task.duration)));
            tasks.observe({{ type: 'longtask' }});
            const drawn = new MutationObserver(() => results++);
            drawn.observe(document.querySelector('.methods'), {{ characterData: true, subtree: true }});
            const start = performance.now();
            while (performance.now() - start < 1500) {{
                slider.valueAsNumber = first + 4 * (frame++ % 3) - 4;
                slider.dispatchEvent(new Event('input', {{ bubbles: true }}));
                await new Promise(requestAnimationFrame);
            }}
            [drawn, tasks].forEach(observer => observer.disconnect());
            return [1000 * results / (performance.now() - start), longest];
        }})()"
    ));
    browser.wait_for_script("document.querySelector('main').dataset.state !== 'busy'");
    SliderTiming {
        results_per_second: measured[0].as_f64().unwrap(),
        longest_task_ms: measured[1].as_f64().unwrap(),
    }
}
