//! The UI's side of the protocol, as a pure state machine from events to commands.
//!
//! At most one run is unacknowledged. Of the inputs that arrive meanwhile, only the latest are run.

mod events;
#[cfg(test)]
mod tests;

pub use events::{ClientCommand, ClientEvent, RunOutcome, WorkerFailure};

use super::bundle::WorkerBundle;
use super::messages::{PROTOCOL_HASH, Progress, Request, Response, RunId};
use super::metadata::ToolMetadata;
use crate::form::FormState;
use crate::report::Report;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
enum WorkerState {
    #[default]
    Absent,
    Starting,
    Ready,
}

#[derive(Debug, Default)]
pub struct ClientStateMachine {
    worker_state: WorkerState,
    /// Changes only when it lacks a tool or reader, so that returning to a core tool restarts no worker.
    bundle: WorkerBundle,
    has_file: bool,
    /// The run for the current inputs.
    latest_run_id: RunId,
    sent_run_id: RunId,
    acknowledged_run_id: RunId,
    /// Earlier runs belong to another route or file, or were stopped.
    min_accepted_run_id: RunId,
    /// Whether the visible report, partial or complete, belongs to the current inputs.
    has_current_report: bool,
    is_exporting: bool,
    /// The commands for the event that is being handled.
    commands: Vec<ClientCommand>,
}

impl ClientStateMachine {
    pub fn latest_run_id(&self) -> RunId {
        self.latest_run_id
    }

    /// Returns the commands for `event`, to be executed in order.
    pub fn handle_event(&mut self, event: ClientEvent) -> Vec<ClientCommand> {
        match event {
            ClientEvent::RunRequested { bundle } => self.request_run(bundle),
            ClientEvent::RouteChanged => self.reject_existing_runs(),
            ClientEvent::FileIdentified { bundle } => self.require_bundle(bundle),
            ClientEvent::FileOpened => self.open_file(),
            ClientEvent::StopRequested => self.stop(),
            ClientEvent::TablePageRequested { table, start } => {
                self.send_request(Request::GetTablePage { table, start })
            }
            ClientEvent::ExportRequested { table, base_url } => self.begin_export(table, base_url),
            ClientEvent::CompleteTablesRequested { max_row_count } => {
                self.send_request(Request::GetCompleteTables { max_row_count })
            }
            ClientEvent::ResponseReceived(response) => self.handle_response(response),
            ClientEvent::WorkerFailed(failure) => self.handle_failure(failure),
        }
        std::mem::take(&mut self.commands)
    }

    fn request_run(&mut self, bundle: WorkerBundle) {
        self.latest_run_id += 1;
        self.is_exporting = false;
        self.has_current_report = false;
        self.commands.push(ClientCommand::ShowBusy);
        let required_bundle = if self.has_file { WorkerBundle::Full } else { bundle };
        self.require_bundle(required_bundle);
        self.send_latest_run();
    }

    fn require_bundle(&mut self, bundle: WorkerBundle) {
        if !self.bundle.includes(bundle) {
            self.bundle = bundle;
            self.terminate_worker();
        }
    }

    fn reject_existing_runs(&mut self) {
        self.min_accepted_run_id = self.latest_run_id + 1;
    }

    fn open_file(&mut self) {
        if self.worker_state == WorkerState::Ready && self.bundle >= WorkerBundle::Full {
            self.commands.push(ClientCommand::SendFile);
            // On receiving a file the worker drops its run, and never acknowledges it.
            self.acknowledged_run_id = self.sent_run_id;
        }
        self.has_file = true;
        self.reject_existing_runs();
    }

    fn stop(&mut self) {
        self.send_request(Request::Stop);
        if self.is_exporting {
            self.is_exporting = false;
            self.commands.push(ClientCommand::ShowProgress(None));
            return;
        }
        // A worker that has acknowledged its run owes no further response once it is stopped.
        if self.acknowledged_run_id == self.sent_run_id {
            self.commands.push(ClientCommand::CancelTimeout);
        }
        if self.has_current_report {
            self.interrupt_run(RunOutcome::StoppedWithPartialReport);
        } else {
            self.interrupt_run(RunOutcome::StoppedWithoutReport);
        }
    }

    fn begin_export(&mut self, table: String, base_url: String) {
        if !self.is_exporting {
            self.is_exporting = true;
            self.commands.push(ClientCommand::BeginExport);
            self.send_request(Request::Export { table, base_url });
        }
    }

    fn send_request(&mut self, request: Request) {
        if self.worker_state == WorkerState::Ready {
            self.commands.push(ClientCommand::SendRequest(request));
        }
    }

    fn send_latest_run(&mut self) {
        if self.worker_state == WorkerState::Absent {
            self.worker_state = WorkerState::Starting;
            self.commands.push(ClientCommand::SpawnWorker(self.bundle));
            return;
        }
        let can_send = self.worker_state == WorkerState::Ready && self.acknowledged_run_id == self.sent_run_id;
        let is_queued = self.sent_run_id < self.latest_run_id && self.min_accepted_run_id <= self.latest_run_id;
        if can_send && is_queued {
            self.sent_run_id = self.latest_run_id;
            self.commands.push(ClientCommand::SendRun(self.sent_run_id));
            self.commands.push(ClientCommand::RestartTimeout);
        }
    }

    fn terminate_worker(&mut self) {
        if self.worker_state != WorkerState::Absent {
            self.commands.push(ClientCommand::TerminateWorker);
            self.commands.push(ClientCommand::CancelTimeout);
        }
        self.worker_state = WorkerState::Absent;
        self.acknowledged_run_id = self.sent_run_id;
    }

    /// Terminates the worker. Another starts at once if newer inputs are queued, and otherwise with the next run.
    fn handle_failure(&mut self, failure: WorkerFailure) {
        let has_newer_inputs = self.worker_state == WorkerState::Ready && self.sent_run_id < self.latest_run_id;
        self.terminate_worker();
        if has_newer_inputs {
            self.send_latest_run();
        } else {
            self.has_current_report = false;
            self.interrupt_run(RunOutcome::Failed(failure));
        }
    }

    fn interrupt_run(&mut self, outcome: RunOutcome) {
        self.reject_existing_runs();
        self.is_exporting = false;
        self.commands.push(ClientCommand::FinishRun(outcome));
    }

    fn handle_response(&mut self, response: Response) {
        match response {
            Response::Ready {
                protocol_hash,
                catalogue,
            } => self.handle_ready(&protocol_hash, catalogue),
            Response::Progress {
                id,
                form_state,
                progress,
                partial_report,
            } => {
                let is_accepted = id >= self.min_accepted_run_id;
                self.acknowledge_run(id, is_accepted);
                if is_accepted {
                    self.show_run(id, form_state, partial_report, true);
                    if id == self.latest_run_id {
                        self.commands.push(ClientCommand::ShowProgress(Some(progress)));
                    }
                }
            }
            Response::Done { id, form_state, report } => {
                self.acknowledge_run(id, false);
                if id >= self.min_accepted_run_id {
                    let outcome = if report.is_some() {
                        RunOutcome::Completed
                    } else {
                        RunOutcome::InvalidInput
                    };
                    self.show_run(id, form_state, report, false);
                    if id == self.latest_run_id {
                        self.commands.push(ClientCommand::FinishRun(outcome));
                    }
                }
            }
            Response::TablePage { id, table } => {
                if id == self.latest_run_id {
                    self.commands.push(ClientCommand::ShowTablePage(table));
                }
            }
            Response::CompleteTables { id, tables } => {
                if id == self.latest_run_id {
                    self.commands.push(ClientCommand::DeliverCompleteTables(tables));
                }
            }
            Response::ExportChunk {
                id,
                table,
                text,
                fraction,
            } => {
                if id == self.latest_run_id && self.is_exporting {
                    self.handle_export_chunk(table, text, fraction);
                }
            }
        }
    }

    fn handle_ready(&mut self, protocol_hash: &str, catalogue: Vec<ToolMetadata>) {
        if protocol_hash != PROTOCOL_HASH {
            self.handle_failure(WorkerFailure::ProtocolMismatch);
            return;
        }
        self.worker_state = WorkerState::Ready;
        if self.has_file {
            self.commands.push(ClientCommand::SendFile);
        }
        self.commands.push(ClientCommand::SetCatalogue(catalogue));
        self.send_latest_run();
    }

    fn acknowledge_run(&mut self, id: RunId, expects_more_responses: bool) {
        self.acknowledged_run_id = self.acknowledged_run_id.max(id);
        if expects_more_responses || self.acknowledged_run_id < self.sent_run_id {
            self.commands.push(ClientCommand::RestartTimeout);
        } else {
            self.commands.push(ClientCommand::CancelTimeout);
        }
        self.send_latest_run();
    }

    /// A superseded run is shown too, so that the page follows a slider while it is dragged.
    fn show_run(&mut self, id: RunId, form_state: FormState, report: Option<Report>, is_running: bool) {
        let is_latest = id == self.latest_run_id;
        self.commands.push(ClientCommand::ShowForm {
            form_state,
            is_latest,
            is_running,
        });
        if let Some(report) = report {
            self.has_current_report = is_latest;
            self.commands.push(ClientCommand::ShowReport { report, is_latest });
        }
    }

    fn handle_export_chunk(&mut self, table: String, text: String, fraction: f64) {
        self.commands.push(ClientCommand::AppendExportChunk(text));
        if fraction < 1.0 {
            let task = "Writing the table".to_owned();
            self.commands
                .push(ClientCommand::ShowProgress(Some(Progress { task, fraction })));
        } else {
            self.is_exporting = false;
            self.commands.push(ClientCommand::ShowProgress(None));
            self.commands.push(ClientCommand::SaveExport { table });
        }
    }
}
