//! Runs the latest request in time slices, and caches its tables for paging and export.

use std::collections::VecDeque;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use super::context::RunContext;
use super::csv_export::CsvExport;
use super::file_cache::InputFile;
use super::tool::Tool;
use crate::form::{Form, FormState, NearMiss};
use crate::link::Link;
use crate::protocol::{Request, Response, RunId};
use crate::report::{Action, Block, Report, Table};

/// The outcome of [`Scheduler::run_to_completion`].
pub struct CompletedRun {
    pub form_state: FormState,
    /// `None` if a field has an error.
    pub report: Option<Report>,
}

/// A tool's suspended computation, with the form that it reads.
struct ActiveRun {
    form: Rc<Form>,
    computation: Pin<Box<dyn Future<Output = Option<Report>>>>,
}

/// Receives requests, and returns one response for each call of [`Scheduler::step`].
pub struct Scheduler {
    tools: &'static [&'static Tool],
    context: Rc<RunContext>,
    run_id: RunId,
    active_run: Option<ActiveRun>,
    /// The tables of the latest report and preview, which can still compute their hidden rows.
    tables: Vec<Arc<Table>>,
    pending_responses: VecDeque<Response>,
    /// The tables of a finished run whose first page has yet to be computed.
    deferred_tables: Vec<Arc<Table>>,
    active_export: Option<CsvExport>,
}

impl Scheduler {
    pub fn new(tools: &'static [&'static Tool], context: RunContext) -> Self {
        Self {
            tools,
            context: Rc::new(context),
            run_id: 0,
            active_run: None,
            tables: Vec::new(),
            pending_responses: VecDeque::new(),
            deferred_tables: Vec::new(),
            active_export: None,
        }
    }

    /// Cancels the active run, and makes `file` the data of every later run.
    pub fn open(&mut self, file: InputFile) {
        self.active_run = None;
        self.tables.clear();
        self.deferred_tables.clear();
        self.context.reset();
        self.context.cache.clear();
        self.context.files.open(file);
    }

    /// Queues `request`. A new run replaces all earlier work.
    pub fn receive(&mut self, request: Request) {
        match request {
            Request::Run { id, link } => self.start_run(id, link),
            Request::Stop => {
                self.active_run = None;
                self.active_export = None;
            }
            Request::GetTablePage { table: table_id, start } => {
                if let Some(table) = self.find_table(&table_id) {
                    let table = table.with_page_start(start);
                    self.pending_responses
                        .push_back(Response::TablePage { id: self.run_id, table });
                }
            }
            Request::GetCompleteTables { max_row_count } => {
                let short_tables = self.tables.iter().filter(|table| table.row_count <= max_row_count);
                let tables = short_tables.map(|table| table.with_all_rows()).collect();
                self.pending_responses.push_back(Response::CompleteTables {
                    id: self.run_id,
                    tables,
                });
            }
            Request::Export {
                table: table_id,
                base_url,
            } => {
                self.active_export = self
                    .find_table(&table_id)
                    .cloned()
                    .map(|table| CsvExport::new(table, base_url));
            }
        }
    }

    /// Whether [`Scheduler::step`] has work to do.
    pub fn is_busy(&self) -> bool {
        let has_responses = !self.pending_responses.is_empty() || !self.deferred_tables.is_empty();
        has_responses || self.active_export.is_some() || self.active_run.is_some()
    }

    /// Whether [`Scheduler::step`] must not be called until more of the open file has arrived.
    pub fn is_waiting_for_file(&self) -> bool {
        self.context.files.is_pending()
    }

    /// Does one slice of work: a pending response first, then an export, then the run. Returns `None` when idle.
    pub fn step(&mut self) -> Option<Response> {
        // It precedes the pending responses, which may hold another page of the same table.
        if let Some(table) = self.deferred_tables.pop() {
            let table = table.with_page_start(0);
            return Some(Response::TablePage { id: self.run_id, table });
        }
        if let Some(response) = self.pending_responses.pop_front() {
            return Some(response);
        }
        if let Some(export) = self.active_export.take() {
            return Some(self.advance_export(export));
        }
        let run = self.active_run.take()?;
        Some(self.advance_run(run))
    }

    /// Does one step of the work that the last run left for idle time, and returns whether more remains.
    pub fn step_idle(&self) -> bool {
        self.context.run_idle_task()
    }

    /// Runs `link` to its end, for programs and tests.
    pub fn run_to_completion(&mut self, link: Link) -> CompletedRun {
        self.start_run(self.run_id + 1, link);
        loop {
            if let Some(Response::Done { form_state, report, .. }) = self.step() {
                return CompletedRun { form_state, report };
            }
        }
    }

    fn find_table(&self, table_id: &str) -> Option<&Arc<Table>> {
        self.tables.iter().find(|table| table.id == table_id)
    }

    fn start_run(&mut self, run_id: RunId, link: Link) {
        self.run_id = run_id;
        self.tables.clear();
        self.deferred_tables.clear();
        self.pending_responses.clear();
        self.active_export = None;
        self.context.reset();
        let tool = self.tools.iter().copied().find(|tool| tool.route == link.route());
        let form = Rc::new(Form::new(link.clone()));
        let context = Rc::clone(&self.context);
        self.active_run = Some(ActiveRun {
            form: Rc::clone(&form),
            computation: Box::pin(async move {
                let mut report = (tool?.run)(&form, &context).await.ok()?;
                warn_of_near_misses(&mut report, &link, &form.state());
                Some(report)
            }),
        });
    }

    fn advance_export(&mut self, mut export: CsvExport) -> Response {
        let text = export.write_next_chunk();
        let response = Response::ExportChunk {
            id: self.run_id,
            table: export.table_id().to_owned(),
            text,
            fraction: export.progress(),
        };
        if !export.is_complete() {
            self.active_export = Some(export);
        }
        response
    }

    fn advance_run(&mut self, mut run: ActiveRun) -> Response {
        self.context.resume();
        let poll = run.computation.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        let id = self.run_id;
        let form_state = run.form.state();
        if let Poll::Ready(report) = poll {
            let report = report.filter(|_| form_state.errors().next().is_none());
            self.cache_tables(&form_state, report.as_ref());
            self.deferred_tables = self.tables.clone();
            self.deferred_tables.retain(|table| table.has_placeholder_rows);
            return Response::Done { id, form_state, report };
        }
        self.active_run = Some(run);
        let progress = self.context.take_progress();
        let partial_report = self.context.take_partial_report();
        if partial_report.is_some() {
            self.cache_tables(&form_state, partial_report.as_ref());
        }
        Response::Progress {
            id,
            form_state,
            progress,
            partial_report,
        }
    }

    fn cache_tables(&mut self, form_state: &FormState, report: Option<&Report>) {
        let report_tables = report.into_iter().flat_map(Report::tables);
        let preview_tables = form_state.preview.iter().filter_map(Block::as_table);
        self.tables = report_tables.chain(preview_tables).cloned().collect();
    }
}

/// An unknown input is ignored. If it nearly names a field, the result is probably not the one that its author meant.
fn warn_of_near_misses(report: &mut Report, link: &Link, form_state: &FormState) {
    for NearMiss { given_name, field_name } in form_state.find_near_misses(link) {
        let text = link.get(&given_name).unwrap_or_default();
        let corrected_link = link.clone().without(&given_name).with(&field_name, text);
        report.prepend_warning(
            format!("This result ignores “{given_name}” in the link. The nearest input is “{field_name}”."),
            Some(Action::new(
                format!("Use it as {field_name}"),
                form_state.remove_private_inputs(corrected_link),
            )),
        );
    }
}
