//! Everything that the page shows, as signals.

use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;

use super::reactive::{create_effect, create_memo, derive_signal, set_if_changed};
use super::timer::Timer;
use crate::form::{DATA_INPUT, FormState, PASTED_TEXT_ID, SOURCE_INPUT};
use crate::link::Link;
use crate::protocol::client::{RunOutcome, WorkerFailure};
use crate::protocol::{Progress, ToolMetadata};
use crate::report::{Report, Table, replace_table};

/// Dimming at each change would flicker, and double the cost of a frame.
const DIMMING_DELAY: Duration = Duration::from_millis(200);

/// The longest that the fields wait for the worker before they show a new link.
const MAX_LINK_DISPLAY_DELAY: Duration = Duration::from_millis(50);

/// The `data-state` of `<main>`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Busy,
    /// What is shown belongs to the current inputs.
    Ready,
    Invalid,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Busy => "busy",
            Self::Ready => "ready",
            Self::Invalid => "invalid",
        }
    }
}

#[derive(Clone, Copy)]
pub struct AppState {
    /// The single source of truth: the route and its inputs, as typed.
    pub link: RwSignal<Link>,
    /// Pending while the subscribers of `link` have yet to be told of its change.
    link_display_timer: Timer,
    pub route: Memo<String>,
    /// Empty until a worker is ready.
    pub catalogue: RwSignal<Vec<ToolMetadata>>,
    /// The pairs (route, HTML) of "How this is computed", for the tools of the latest worker.
    pub method_docs: RwSignal<Vec<(String, String)>>,
    /// The catalogue's entry for `route`.
    pub tool: Memo<Option<ToolMetadata>>,
    pub form_state: RwSignal<FormState>,
    pub report: RwSignal<Report>,
    pub status: RwSignal<Status>,
    /// False from when a run ends without a report until one has a report again. Result keys show only while true.
    pub is_valid: RwSignal<bool>,
    /// Whether the report belongs to earlier inputs.
    is_stale: RwSignal<bool>,
    /// `is_stale`, after [`DIMMING_DELAY`].
    pub is_report_dimmed: RwSignal<bool>,
    /// Whether `status` is invalid, or has been busy for [`DIMMING_DELAY`].
    pub is_export_dimmed: RwSignal<bool>,
    pub finished_run_count: RwSignal<u32>,
    pub progress: RwSignal<Option<Progress>>,
    /// Why the latest run did not finish.
    pub interruption_message: RwSignal<Option<String>>,
    pub is_presenting: RwSignal<bool>,
    /// The link whose QR code fills the screen.
    pub qr_dialog_link: RwSignal<Option<Link>>,
}

impl AppState {
    pub fn new() -> Self {
        let link = RwSignal::new(Link::default());
        let route = create_memo(move || link.read().route().to_owned());
        let catalogue = RwSignal::new(Vec::<ToolMetadata>::new());
        let tool = create_memo(move || {
            let route = route.get();
            catalogue.read().iter().find(|tool| tool.route == route).cloned()
        });
        let status = RwSignal::new(Status::Busy);
        let is_stale = RwSignal::new(false);
        let is_slow = create_delayed_signal(create_memo(move || status.get() != Status::Ready));
        Self {
            link,
            link_display_timer: Timer::new(),
            route,
            catalogue,
            method_docs: RwSignal::new(Vec::new()),
            tool,
            form_state: RwSignal::default(),
            report: RwSignal::default(),
            status,
            is_valid: RwSignal::new(true),
            is_stale,
            is_report_dimmed: create_delayed_signal(create_memo(move || is_stale.get())),
            is_export_dimmed: derive_signal(move || is_slow.get() || status.get() == Status::Invalid),
            finished_run_count: RwSignal::new(0),
            progress: RwSignal::default(),
            interruption_message: RwSignal::default(),
            is_presenting: RwSignal::new(false),
            qr_dialog_link: RwSignal::default(),
        }
    }

    /// Whether the result may be copied or saved.
    pub fn is_ready(self) -> bool {
        self.status.get() == Status::Ready
    }

    /// The open page's entry in `method_docs`.
    pub fn derive_method_html(self) -> Memo<Option<String>> {
        create_memo(move || {
            let docs = self.method_docs.read();
            let (_, html) = docs.iter().find(|(route, _)| *route == *self.route.read())?;
            Some(html.clone())
        })
    }

    /// The link to this page with every input explicit.
    pub fn build_explicit_link(self) -> Link {
        let link = self.form_state.read().link(&self.route.get());
        // Only the UI thread knows whether the text was pasted or is the example.
        if link.get(SOURCE_INPUT) == Some(PASTED_TEXT_ID) && self.link.read().get(DATA_INPUT) == Some(PASTED_TEXT_ID) {
            return link.with(DATA_INPUT, PASTED_TEXT_ID);
        }
        link
    }

    /// Sets `link`, whose route is the current one. The page shows it with the worker's form, which saves a frame.
    pub fn set_link_with_next_form(self, link: Link) {
        *self.link.write_untracked() = link;
        if !self.link_display_timer.is_pending() {
            self.link_display_timer
                .start(MAX_LINK_DISPLAY_DELAY, move || self.link.notify());
        }
    }

    pub fn show_busy(self) {
        self.status.set(Status::Busy);
        self.is_stale.set(true);
        set_if_changed(&self.progress, None);
        set_if_changed(&self.interruption_message, None);
    }

    pub fn show_form(self, form_state: FormState, is_running: bool) {
        if self.link_display_timer.cancel() {
            self.link.notify();
        }
        // While a file loads, the fields after it have not been declared yet, and the visible ones must stay.
        let is_partial = is_running && form_state.groups.len() < self.form_state.read_untracked().groups.len();
        if is_partial || *self.form_state.read_untracked() == form_state {
            return;
        }
        // A report must not stay, even dimmed, beside the preview of other data.
        if self.form_state.read_untracked().get_file_status() != form_state.get_file_status() {
            self.report.set(Report::default());
        }
        self.form_state.set(form_state);
    }

    pub fn show_report(self, report: Report, is_latest: bool) {
        self.report.set(report);
        self.is_stale.set(!is_latest);
        set_if_changed(&self.is_valid, true);
    }

    pub fn show_table_page(self, table: Table) {
        let table = Arc::new(table);
        self.report.maybe_update(|report| report.replace_table(&table));
        self.form_state
            .maybe_update(|form_state| replace_table(&mut form_state.preview, &table));
    }

    /// Returns the status to publish once the outcome has been drawn.
    pub fn show_outcome(self, outcome: RunOutcome) -> Status {
        set_if_changed(&self.progress, None);
        if let Some(message) = describe_interruption(outcome) {
            self.interruption_message.set(Some(message));
        }
        if matches!(outcome, RunOutcome::Completed | RunOutcome::StoppedWithPartialReport) {
            return Status::Ready;
        }
        if matches!(outcome, RunOutcome::Failed(_)) {
            self.is_stale.set(true);
        }
        self.is_valid.set(false);
        Status::Invalid
    }

    pub fn publish_status(self, status: Status) {
        self.status.set(status);
        self.finished_run_count.update(|count| *count += 1);
    }
}

/// True once `condition` has held for [`DIMMING_DELAY`].
fn create_delayed_signal(condition: Memo<bool>) -> RwSignal<bool> {
    let delayed = RwSignal::new(false);
    let timer = Timer::new();
    create_effect(move || {
        timer.cancel();
        set_if_changed(&delayed, false);
        if condition.get() {
            timer.start(DIMMING_DELAY, move || delayed.set(true));
        }
    });
    delayed
}

fn describe_interruption(outcome: RunOutcome) -> Option<String> {
    match outcome {
        RunOutcome::Completed | RunOutcome::InvalidInput => None,
        RunOutcome::StoppedWithPartialReport => Some("Stopped early. The results below are those so far.".to_owned()),
        RunOutcome::StoppedWithoutReport => Some("Stopped before there was a result.".to_owned()),
        RunOutcome::Failed(failure) => Some(format!("{} Your inputs are kept.", describe_failure(failure))),
    }
}

fn describe_failure(failure: WorkerFailure) -> &'static str {
    match failure {
        WorkerFailure::LoadError => "Part of Reprise could not be loaded. Check the connection.",
        WorkerFailure::Crash => "The computation failed, perhaps for lack of memory.",
        WorkerFailure::Timeout => "The computation stopped responding.",
        WorkerFailure::UndecodableResponse => "The worker's reply could not be read. Reload the page.",
        WorkerFailure::ProtocolMismatch => "This page and its worker come from different releases. Reload the page.",
    }
}
