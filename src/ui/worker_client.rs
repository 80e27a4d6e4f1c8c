//! Binds the client's state machine to the browser: actions become its events, and its commands are executed here.

use std::rc::Rc;
use std::time::Duration;

use js_sys::Array;
use leptos::prelude::*;
use web_sys::File;

use super::download::{Downloader, create_blob};
use super::history::{BrowserHistory, HistoryEntry, Urgency};
use super::page_links;
use super::state::AppState;
use super::tab_storage::TabStorage;
use super::timer::Timer;
use super::view_state::ViewTracker;
use super::worker_connection::{ChosenFile, WorkerConnection};
use crate::form::{DATA_INPUT, FormState, PASTED_TEXT_ID, SOURCE_INPUT};
use crate::link::Link;
use crate::protocol::client::{ClientCommand, ClientEvent, ClientStateMachine, RunOutcome, WorkerFailure};
use crate::protocol::{FileSession, Request, RunId, ToolMetadata, WorkerBundle, WorkerMessage};
use crate::report::{Report, Table};

/// A worker that owes a response and sends nothing for this long has hung.
const WORKER_TIMEOUT: Duration = Duration::from_secs(60);

/// The content of a text area. It goes to the worker, but never into the URL.
struct PrivateText {
    route: String,
    input_name: String,
    text: String,
}

type TablesCallback = Box<dyn FnOnce(Vec<Table>)>;

#[derive(Default)]
struct ClientResources {
    connection: Option<Rc<WorkerConnection>>,
    /// Retained for a worker that has to be restarted.
    file: Option<ChosenFile>,
    /// The last file that was chosen. It becomes `file` once its format is identified.
    latest_file: Option<File>,
    private_text: Option<PrivateText>,
    export_chunks: Array,
    /// The action that waits for [`ClientCommand::DeliverCompleteTables`].
    complete_tables_callback: Option<TablesCallback>,
    /// What [`WorkerClient::run_after_render`] has scheduled.
    post_render_actions: Vec<Box<dyn FnOnce()>>,
}

#[derive(Clone, Copy)]
pub struct WorkerClient {
    state: AppState,
    history: BrowserHistory,
    storage: TabStorage,
    downloader: Downloader,
    worker_timer: Timer,
    machine: StoredValue<ClientStateMachine>,
    file_session: StoredValue<FileSession>,
    view_tracker: StoredValue<ViewTracker>,
    resources: StoredValue<ClientResources, LocalStorage>,
}

impl WorkerClient {
    pub fn new(state: AppState, history: BrowserHistory, storage: TabStorage, downloader: Downloader) -> Self {
        let view_tracker = StoredValue::new(ViewTracker::new(storage));
        window_event_listener(leptos::ev::pagehide, move |_| view_tracker.read_value().save_entry());
        Self {
            state,
            history,
            storage,
            downloader,
            worker_timer: Timer::new(),
            machine: StoredValue::new(ClientStateMachine::default()),
            file_session: StoredValue::new(FileSession::default()),
            view_tracker,
            resources: StoredValue::new_local(ClientResources::default()),
        }
    }

    /// Opens another history entry, and restores its view state.
    pub fn open_entry(self, entry: HistoryEntry) {
        // The page changes only after this call, so the previous view is saved while the worker computes.
        let previous_tracker = self.view_tracker.get_value();
        self.open_link(entry.link);
        previous_tracker.save_entry();
        self.view_tracker.write_value().load_entry(entry.id);
    }

    /// Replaces several inputs in one step, so that no run sees only some of them.
    pub fn replace_link(self, link: Link) {
        self.open_link(link.clone());
        self.history.replace_link(link, Urgency::Immediate);
    }

    pub fn set_input(self, name: &str, text: String, urgency: Urgency) {
        self.state.link.update(|link| link.set(name, text));
        let link = self.state.link.get_untracked();
        self.file_session.write_value().record_edit(name, &link);
        self.request_run();
        self.history.replace_link(link, urgency);
    }

    /// Makes `file` the data of every tool.
    pub fn open_file(self, file: File) {
        self.resources.write_value().latest_file = Some(file.clone());
        let route = self.state.route.get_untracked();
        wasm_bindgen_futures::spawn_local(async move {
            let file = ChosenFile::read_head(file).await;
            if self.resources.read_value().latest_file.as_ref() == Some(&file.file) {
                let bundle = file.select_bundle();
                self.dispatch(ClientEvent::FileIdentified { bundle });
                self.open_identified_file(file, &route);
            }
        });
    }

    /// `route` is that of the page on which `file` was chosen.
    fn open_identified_file(self, file: ChosenFile, route: &str) {
        let link = self
            .file_session
            .write_value()
            .open_file(self.state.link.get_untracked(), &self.state.form_state.read_untracked());
        self.state
            .form_state
            .update(|form_state| form_state.reset_file(&file.file.name()));
        self.resources.write_value().file = Some(file);
        self.dispatch(ClientEvent::FileOpened);
        self.state.report.set(Report::default());
        if link.route() != route {
            return self.request_run();
        }
        self.state.link.set(link.clone());
        self.request_run();
        self.history.replace_link(link, Urgency::WithResult);
    }

    pub fn has_file(self) -> bool {
        self.resources.read_value().file.is_some()
    }

    /// Applies the inputs to the open file, although they were made from other data.
    pub fn accept_open_file(self) {
        let link = self.file_session.write_value().accept_open_file(
            &self.state.link.read_untracked(),
            &self.state.form_state.read_untracked(),
        );
        self.store_link(link);
        self.request_run();
    }

    /// Sets the content of the text area `input_name`, and makes it the tool's data.
    pub fn set_private_text(self, input_name: &str, text: String) {
        self.resources.write_value().private_text = Some(PrivateText {
            route: self.state.route.get_untracked(),
            input_name: input_name.to_owned(),
            text,
        });
        self.set_input(SOURCE_INPUT, input_name.to_owned(), Urgency::WithResult);
    }

    pub fn get_private_text(self) -> Option<String> {
        Some(self.resources.read_value().private_text.as_ref()?.text.clone())
    }

    /// Runs the current inputs.
    pub fn request_run(self) {
        self.view_tracker.write_value().reset();
        let bundle = WorkerBundle::from_route(self.state.link.read_untracked().route());
        self.dispatch(ClientEvent::RunRequested { bundle });
    }

    pub fn stop(self) {
        self.dispatch(ClientEvent::StopRequested);
    }

    pub fn request_table_page(self, table: String, start: u64) {
        self.view_tracker
            .write_value()
            .table_starts
            .insert(table.clone(), start);
        self.dispatch(ClientEvent::TablePageRequested { table, start });
    }

    pub fn export_table(self, table: String, base_url: String) {
        self.dispatch(ClientEvent::ExportRequested { table, base_url });
    }

    /// Calls `callback` with every row of the tables that have at most `max_row_count`, unless the inputs change first.
    pub fn request_complete_tables(self, max_row_count: u64, callback: impl FnOnce(Vec<Table>) + 'static) {
        self.resources.write_value().complete_tables_callback = Some(Box::new(callback));
        self.dispatch(ClientEvent::CompleteTablesRequested { max_row_count });
    }

    fn open_link(self, link: Link) {
        if link.route() == self.state.link.read_untracked().route() {
            self.state.set_link_with_next_form(link);
        } else {
            page_links::save_inputs(self.state, self.storage, &self.file_session.read_value());
            self.dispatch(ClientEvent::RouteChanged);
            self.state.form_state.set(FormState::default());
            self.state.report.set(Report::default());
            self.state.link.set(link);
        }
        self.file_session.write_value().unbind_link();
        self.request_run();
    }

    /// Makes `link` the state and the URL, without running it.
    fn store_link(self, link: Link) {
        self.state.link.set(link.clone());
        self.history.replace_link(link, Urgency::Immediate);
    }

    fn dispatch(self, event: ClientEvent) {
        let is_response = matches!(event, ClientEvent::ResponseReceived(_));
        let commands = self.machine.write_value().handle_event(event);
        for command in commands {
            self.execute(command);
        }
        // After a response, the connection runs these.
        if !is_response && !self.resources.read_value().post_render_actions.is_empty() {
            set_timeout(move || self.run_post_render_actions(), Duration::ZERO);
        }
    }

    fn execute(self, command: ClientCommand) {
        match command {
            ClientCommand::SpawnWorker(bundle) => {
                let connection = WorkerConnection::open(
                    bundle,
                    move |event| self.dispatch(event),
                    move || self.run_post_render_actions(),
                );
                self.resources.write_value().connection = Some(connection);
            }
            ClientCommand::TerminateWorker => {
                if let Some(connection) = self.resources.write_value().connection.take() {
                    connection.close();
                }
            }
            ClientCommand::SendFile => {
                let resources = self.resources.read_value();
                if let Some(connection) = &resources.connection
                    && let Some(file) = &resources.file
                {
                    connection.send_file(file);
                }
            }
            ClientCommand::SendRun(id) => self.send_run(id),
            ClientCommand::SendRequest(request) => self.send_request(request),
            ClientCommand::RestartTimeout => {
                let on_timeout = move || self.dispatch(ClientEvent::WorkerFailed(WorkerFailure::Timeout));
                self.worker_timer.start(WORKER_TIMEOUT, on_timeout);
            }
            ClientCommand::CancelTimeout => _ = self.worker_timer.cancel(),
            ClientCommand::SetCatalogue(mut catalogue) => {
                let take_method_doc = |tool: &mut ToolMetadata| Some((tool.route.clone(), tool.method_html.take()?));
                self.state
                    .method_docs
                    .set(catalogue.iter_mut().filter_map(take_method_doc).collect());
                // The rest is the same from every worker, and setting it again would rebuild the page.
                if self.state.catalogue.read_untracked().is_empty() {
                    self.state.catalogue.set(catalogue);
                }
            }
            ClientCommand::ShowBusy => self.state.show_busy(),
            ClientCommand::ShowForm {
                form_state,
                is_latest,
                is_running,
            } => {
                if is_latest {
                    self.update_link(&form_state);
                }
                self.state.show_form(form_state, is_running);
            }
            ClientCommand::ShowReport { report, is_latest } => {
                self.state.show_report(report, is_latest);
                if is_latest {
                    self.schedule_scroll_restore(false);
                }
            }
            ClientCommand::ShowProgress(progress) => self.state.progress.set(progress),
            ClientCommand::ShowTablePage(table) => self.state.show_table_page(table),
            ClientCommand::DeliverCompleteTables(tables) => {
                let callback = self.resources.write_value().complete_tables_callback.take();
                if let Some(callback) = callback {
                    callback(tables);
                }
            }
            ClientCommand::FinishRun(outcome) => self.finish_run(outcome),
            ClientCommand::BeginExport => self.resources.read_value().export_chunks.set_length(0),
            ClientCommand::AppendExportChunk(text) => {
                let chunk = create_blob(&Array::of1(&text.into()), "");
                self.resources.read_value().export_chunks.push(&chunk);
            }
            ClientCommand::SaveExport { table } => {
                let chunks = std::mem::take(&mut self.resources.write_value().export_chunks);
                self.downloader
                    .save_blob(&create_blob(&chunks, "text/csv;charset=utf-8"), &table, "csv");
            }
        }
    }

    fn send_request(self, request: Request) {
        if let Some(connection) = &self.resources.read_value().connection {
            connection.send_message(&WorkerMessage::Request(request));
        }
    }

    fn send_run(self, id: RunId) {
        if let Some(example_link) = self.find_opening_example() {
            self.state.link.set(example_link);
        }
        let mut link = self
            .file_session
            .read_value()
            .build_run_link(&self.state.link.read_untracked());
        if let Some(private_text) = &self.resources.read_value().private_text
            && private_text.route == link.route()
        {
            link.set(&private_text.input_name, private_text.text.clone());
        }
        self.send_request(Request::Run { id, link });
    }

    fn find_opening_example(self) -> Option<Link> {
        self.state
            .tool
            .get_untracked()?
            .find_opening_example(&self.state.link.read_untracked())
    }

    /// Writes into the link what the latest run has determined: reset inputs, and the identity of its data.
    fn update_link(self, form_state: &FormState) {
        let mut link = self.state.link.get_untracked();
        form_state.apply_resets(&mut link);
        if let Some(private_text) = &self.resources.read_value().private_text
            && private_text.route == link.route()
            && link.get(SOURCE_INPUT) == Some(&private_text.input_name)
        {
            link.set(DATA_INPUT, PASTED_TEXT_ID.to_owned());
        }
        let link = self.file_session.write_value().record_form(&link, form_state);
        if link != *self.state.link.read_untracked() {
            self.store_link(link);
        }
    }

    fn finish_run(self, outcome: RunOutcome) {
        if matches!(outcome, RunOutcome::Completed | RunOutcome::InvalidInput) {
            // A finished run has every table on its default page.
            let table_starts = self.view_tracker.read_value().table_starts.clone();
            for (table, start) in table_starts {
                self.dispatch(ClientEvent::TablePageRequested { table, start });
            }
        }
        self.schedule_scroll_restore(true);
        let status = self.state.show_outcome(outcome);
        self.run_after_render(move || {
            self.history.write_with_result();
            self.state.publish_status(status);
        });
        set_timeout(move || self.history.write_pending_entry_id(), Duration::ZERO);
    }

    fn schedule_scroll_restore(self, is_last_attempt: bool) {
        if self.view_tracker.read_value().is_restore_pending() {
            self.run_after_render(move || self.view_tracker.write_value().restore_scroll(is_last_attempt));
        }
    }

    /// Runs `action` after the effects that draw the report, unless the inputs change first.
    fn run_after_render(self, action: impl FnOnce() + 'static) {
        let run_id = self.machine.read_value().latest_run_id();
        let run_if_latest = move || {
            if self.machine.read_value().latest_run_id() == run_id {
                action();
            }
        };
        self.resources
            .write_value()
            .post_render_actions
            .push(Box::new(run_if_latest));
    }

    fn run_post_render_actions(self) {
        let actions = std::mem::take(&mut self.resources.write_value().post_render_actions);
        for action in actions {
            action();
        }
    }
}
