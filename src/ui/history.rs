//! The URL and the browser's history.

use std::time::Duration;

use js_sys::{Date, Math, Reflect};
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::reactive::create_effect;
use super::timer::Timer;
use crate::link::Link;

/// Safari throws past 100 writes in 30 seconds. A token bucket of this size and refill interval stays under that.
const MAX_WRITE_BURST: f64 = 60.0;
const WRITE_REFILL_INTERVAL_MS: f64 = 1000.0;

/// Longer than the gap between two events of a dragged slider.
const DEBOUNCE_DELAY_MS: f64 = 300.0;

/// A reload that began before a write still loads the previous URL, so the stored link outlives the write by this.
const STORED_LINK_LIFETIME: Duration = Duration::from_secs(2);

const PENDING_URL_STORAGE_KEY: &str = "reprise-unwritten-link";

/// The input that opens a link in the presentation view. Only the URL holds it; no tool receives it.
const VIEW_INPUT: &str = "view";
const PRESENTATION_VIEW: &str = "present";

pub struct HistoryEntry {
    /// Stored in `history.state`, so it is the same after Back, Forward or a reload.
    pub id: String,
    pub link: Link,
}

/// When a changed link is written to the URL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Urgency {
    /// As soon as the rate limit allows.
    Immediate,
    /// With [`BrowserHistory::write_with_result`]. A write occupies the browser for as long as a small result takes.
    WithResult,
    /// Once the inputs stop changing, as after a slider is dragged.
    Debounced,
}

struct PendingWrite {
    link: Link,
    urgency: Urgency,
    /// The link in the URL when the write was scheduled. Another one means that the entry has been left.
    replaced_link: Link,
}

#[derive(Default)]
struct HistoryState {
    entry_id: String,
    /// Whether `entry_id` is new, and waits to be written.
    is_entry_id_pending: bool,
    /// The view that links are written with.
    is_presenting: bool,
    pending_write: Option<PendingWrite>,
    /// When the token bucket will be full again.
    refill_time_ms: f64,
}

#[derive(Clone, Copy)]
pub struct BrowserHistory {
    state: StoredValue<HistoryState>,
    write_timer: Timer,
    stored_link_timer: Timer,
    is_presenting: RwSignal<bool>,
}

impl BrowserHistory {
    /// `is_presenting` and the URL are kept in agreement.
    pub fn new(is_presenting: RwSignal<bool>) -> Self {
        Self {
            state: StoredValue::new(HistoryState::default()),
            write_timer: Timer::new(),
            stored_link_timer: Timer::new(),
            is_presenting,
        }
    }

    /// Calls `on_entry` with the current entry, and with each that Back, Forward or a click leads to.
    pub fn subscribe(self, on_entry: impl Fn(HistoryEntry) + 'static) {
        if let Ok(history) = window().history() {
            // The browser would restore the scroll position before the report has arrived.
            let _ = Reflect::set(&history, &"scrollRestoration".into(), &"manual".into());
        }
        if let Some(link) = take_stored_link() {
            self.state.write_value().entry_id = read_entry_id().unwrap_or_else(generate_entry_id);
            self.state.write_value().is_presenting = requests_presentation(&link);
            self.replace_link(link, Urgency::Immediate);
        }
        self.enter_entry(true, &on_entry);
        // It comes a task sooner than `hashchange`, so the worker starts while the browser records the navigation.
        window_event_listener(ev::popstate, move |_| {
            self.take_pending_link();
            take_stored_link();
            self.enter_entry(false, &on_entry);
        });
        create_effect(move || {
            let is_presenting = self.is_presenting.get();
            if self.state.read_value().is_presenting != is_presenting {
                self.state.write_value().is_presenting = is_presenting;
                self.replace_link(self.take_pending_link().unwrap_or_else(read_link), Urgency::Immediate);
            }
        });
        // A click may leave this entry, which must hold the latest inputs by then.
        window_event_listener(ev::click, move |_| self.flush());
    }

    /// Writes `link` to the URL of the current entry.
    pub fn replace_link(self, link: Link, urgency: Urgency) {
        let link = if self.state.read_value().is_presenting {
            link.with(VIEW_INPUT, PRESENTATION_VIEW)
        } else {
            link.without(VIEW_INPUT)
        };
        let wait_ms = self.state.read_value().refill_time_ms - Date::now() - WRITE_REFILL_INTERVAL_MS * MAX_WRITE_BURST;
        let delay = Duration::from_millis(wait_ms.max(DEBOUNCE_DELAY_MS) as u64);
        self.write_timer.start(delay, move || self.flush());
        self.state.write_value().pending_write = Some(PendingWrite {
            link: link.clone(),
            urgency,
            replaced_link: read_link(),
        });
        if urgency == Urgency::Debounced {
            return;
        }
        if wait_ms > 0.0 || urgency == Urgency::WithResult {
            self.stored_link_timer.cancel();
            store_link(&link);
        } else {
            self.flush();
        }
    }

    /// Performs a pending write of [`Urgency::WithResult`]. Without this call, it is debounced.
    pub fn write_with_result(self) {
        let urgency = self
            .state
            .read_value()
            .pending_write
            .as_ref()
            .map(|write| write.urgency);
        if urgency == Some(Urgency::WithResult) {
            self.hasten_pending_write();
        }
    }

    /// Writes the id of a new entry without further delay. Call it when a result has been drawn.
    pub fn write_pending_entry_id(self) {
        let is_pending = self.state.read_value().is_entry_id_pending;
        if is_pending {
            self.hasten_pending_write();
        }
    }

    fn hasten_pending_write(self) {
        if let Some(link) = self.take_pending_link() {
            self.replace_link(link, Urgency::Immediate);
        }
    }

    /// Passes the current entry to `on_entry`, then writes its id and the view into it if they are missing or outdated.
    fn enter_entry(self, is_page_load: bool, on_entry: &dyn Fn(HistoryEntry)) {
        let link = read_link();
        let stored_id = read_entry_id();
        // The view persists across routes, and Back and Forward do not change it.
        if requests_presentation(&link) && (is_page_load || stored_id.is_none()) {
            self.state.write_value().is_presenting = true;
            self.is_presenting.set(true);
        }
        let is_view_outdated = requests_presentation(&link) != self.state.read_value().is_presenting;
        let is_new = stored_id.is_none();
        let id = stored_id.unwrap_or_else(generate_entry_id);
        self.state.write_value().entry_id = id.clone();
        self.state.write_value().is_entry_id_pending = is_new;
        on_entry(HistoryEntry {
            id,
            link: link.clone().without(VIEW_INPUT),
        });
        if is_view_outdated {
            self.replace_link(link, Urgency::Immediate);
        } else if is_new {
            // The write follows the result, which it would otherwise delay.
            self.replace_link(link, Urgency::Debounced);
        }
    }

    fn take_pending_link(self) -> Option<Link> {
        let pending_write = self.state.write_value().pending_write.take()?;
        // The URL changes before `popstate` is dispatched.
        (pending_write.replaced_link == read_link()).then_some(pending_write.link)
    }

    fn flush(self) {
        if let Some(link) = self.take_pending_link()
            && let Ok(history) = window().history()
        {
            self.stored_link_timer
                .start(STORED_LINK_LIFETIME, || _ = take_stored_link());
            let mut state = self.state.write_value();
            state.is_entry_id_pending = false;
            state.refill_time_ms = state.refill_time_ms.max(Date::now()) + WRITE_REFILL_INTERVAL_MS;
            // A URL that already means `link` keeps its spelling.
            let url = if read_link() == link {
                None
            } else {
                Some(link.to_string())
            };
            let _ = history.replace_state_with_url(&JsValue::from_str(&state.entry_id), "", url.as_deref());
        }
    }
}

fn read_link() -> Link {
    Link::parse(&window().location().hash().unwrap_or_default())
}

fn read_entry_id() -> Option<String> {
    window().history().ok()?.state().ok()?.as_string()
}

fn generate_entry_id() -> String {
    Math::random().to_string()
}

fn requests_presentation(link: &Link) -> bool {
    link.get(VIEW_INPUT) == Some(PRESENTATION_VIEW)
}

/// A reload can come before a delayed write. So `link` is stored, with the fragment that it replaces.
fn store_link(link: &Link) {
    if let Ok(fragment) = window().location().hash()
        && let Ok(Some(storage)) = window().session_storage()
    {
        let _ = storage.set_item(PENDING_URL_STORAGE_KEY, &format!("{fragment} {link}"));
    }
}

/// Removes the stored link, and returns it if it replaces the current fragment.
fn take_stored_link() -> Option<Link> {
    let storage = window().session_storage().ok()??;
    let stored = storage.get_item(PENDING_URL_STORAGE_KEY).ok()??;
    storage.remove_item(PENDING_URL_STORAGE_KEY).ok()?;
    let link_text = stored
        .strip_prefix(&window().location().hash().ok()?)?
        .strip_prefix(' ')?;
    Some(Link::parse(link_text))
}
