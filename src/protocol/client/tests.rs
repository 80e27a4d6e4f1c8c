use super::ClientCommand::*;
use super::ClientEvent::*;
use super::*;

const TABLE_ID: &str = "rows";

fn request_run(client: &mut ClientStateMachine) -> Vec<ClientCommand> {
    client.handle_event(RunRequested {
        bundle: WorkerBundle::Core,
    })
}

fn receive_ready(client: &mut ClientStateMachine) -> Vec<ClientCommand> {
    client.handle_event(ResponseReceived(Response::Ready {
        protocol_hash: PROTOCOL_HASH.to_owned(),
        catalogue: Vec::new(),
    }))
}

fn receive_progress(client: &mut ClientStateMachine, id: RunId, partial_report: Option<Report>) -> Vec<ClientCommand> {
    client.handle_event(ResponseReceived(Response::Progress {
        id,
        form_state: FormState::default(),
        progress: Progress::default(),
        partial_report,
    }))
}

fn receive_done(client: &mut ClientStateMachine, id: RunId) -> Vec<ClientCommand> {
    client.handle_event(ResponseReceived(Response::Done {
        id,
        form_state: FormState::default(),
        report: Some(Report::default()),
    }))
}

fn receive_chunk(client: &mut ClientStateMachine, fraction: f64) -> Vec<ClientCommand> {
    client.handle_event(ResponseReceived(Response::ExportChunk {
        id: 1,
        table: TABLE_ID.to_owned(),
        text: "a".to_owned(),
        fraction,
    }))
}

/// A client whose worker has been sent run 1.
fn create_running_client() -> ClientStateMachine {
    let mut client = ClientStateMachine::default();
    request_run(&mut client);
    assert_has_command(&receive_ready(&mut client), SendRun(1));
    client
}

fn create_exporting_client() -> ClientStateMachine {
    let mut client = create_running_client();
    receive_done(&mut client, 1);
    let table = TABLE_ID.to_owned();
    let commands = client.handle_event(ExportRequested {
        table: table.clone(),
        base_url: String::new(),
    });
    assert_eq!(
        commands,
        [
            BeginExport,
            SendRequest(Request::Export {
                table,
                base_url: String::new()
            })
        ]
    );
    client
}

#[track_caller]
fn assert_has_command(commands: &[ClientCommand], expected: ClientCommand) {
    assert!(commands.contains(&expected), "{expected:?} is not in {commands:?}");
}

#[test]
fn run_waits_until_the_worker_is_ready() {
    let mut client = ClientStateMachine::default();
    assert_eq!(request_run(&mut client), [ShowBusy, SpawnWorker(WorkerBundle::Core)]);
    assert_eq!(request_run(&mut client), [ShowBusy]);
    assert_eq!(
        receive_ready(&mut client),
        [SetCatalogue(Vec::new()), SendRun(2), RestartTimeout]
    );
}

#[test]
fn only_the_latest_queued_run_is_sent() {
    let mut client = create_running_client();
    assert_eq!(request_run(&mut client), [ShowBusy]);
    assert_eq!(request_run(&mut client), [ShowBusy]);
    assert_has_command(&receive_progress(&mut client, 1, None), SendRun(3));
}

#[test]
fn superseded_report_is_shown_as_stale_and_does_not_finish_the_run() {
    let mut client = create_running_client();
    request_run(&mut client);
    let commands = receive_done(&mut client, 1);
    assert_has_command(
        &commands,
        ShowReport {
            report: Report::default(),
            is_latest: false,
        },
    );
    assert!(!commands.contains(&FinishRun(RunOutcome::Completed)));
    assert_has_command(&receive_done(&mut client, 2), FinishRun(RunOutcome::Completed));
}

#[test]
fn report_of_the_previous_route_is_discarded() {
    let mut client = create_running_client();
    client.handle_event(RouteChanged);
    request_run(&mut client);
    assert_eq!(
        receive_done(&mut client, 1),
        [CancelTimeout, SendRun(2), RestartTimeout]
    );
}

#[test]
fn run_without_a_report_is_invalid() {
    let response = Response::Done {
        id: 1,
        form_state: FormState::default(),
        report: None,
    };
    let commands = create_running_client().handle_event(ResponseReceived(response));
    assert_has_command(&commands, FinishRun(RunOutcome::InvalidInput));
}

#[test]
fn stop_keeps_a_partial_report_and_cancels_the_timeout() {
    let mut client = create_running_client();
    receive_progress(&mut client, 1, Some(Report::default()));
    assert_eq!(
        client.handle_event(StopRequested),
        [
            SendRequest(Request::Stop),
            CancelTimeout,
            FinishRun(RunOutcome::StoppedWithPartialReport)
        ]
    );
}

#[test]
fn responses_after_stop_are_discarded() {
    let mut client = create_running_client();
    assert_eq!(
        client.handle_event(StopRequested),
        [SendRequest(Request::Stop), FinishRun(RunOutcome::StoppedWithoutReport)]
    );
    assert_eq!(receive_done(&mut client, 1), [CancelTimeout]);
}

#[test]
fn crash_or_timeout_terminates_the_worker_until_the_next_run() {
    for failure in [WorkerFailure::Crash, WorkerFailure::Timeout] {
        let mut client = create_running_client();
        assert_eq!(
            client.handle_event(WorkerFailed(failure)),
            [TerminateWorker, CancelTimeout, FinishRun(RunOutcome::Failed(failure))]
        );
        assert_eq!(request_run(&mut client), [ShowBusy, SpawnWorker(WorkerBundle::Core)]);
        assert_has_command(&receive_ready(&mut client), SendRun(2));
    }
}

#[test]
fn crash_with_newer_inputs_restarts_the_worker() {
    let mut client = create_running_client();
    request_run(&mut client);
    assert_eq!(
        client.handle_event(WorkerFailed(WorkerFailure::Crash)),
        [TerminateWorker, CancelTimeout, SpawnWorker(WorkerBundle::Core)]
    );
}

#[test]
fn worker_with_another_protocol_hash_is_rejected() {
    let mut client = ClientStateMachine::default();
    request_run(&mut client);
    let response = Response::Ready {
        protocol_hash: "other".to_owned(),
        catalogue: Vec::new(),
    };
    assert_eq!(
        client.handle_event(ResponseReceived(response)),
        [
            TerminateWorker,
            CancelTimeout,
            FinishRun(RunOutcome::Failed(WorkerFailure::ProtocolMismatch))
        ]
    );
}

#[test]
fn bundle_is_upgraded_and_never_downgraded() {
    let mut client = create_running_client();
    let bundle = WorkerBundle::Full;
    assert_eq!(
        client.handle_event(RunRequested { bundle }),
        [ShowBusy, TerminateWorker, CancelTimeout, SpawnWorker(bundle)]
    );
    receive_ready(&mut client);
    receive_done(&mut client, 2);
    assert_eq!(request_run(&mut client), [ShowBusy, SendRun(3), RestartTimeout]);
}

#[test]
fn first_file_is_sent_to_a_new_worker_ahead_of_its_run() {
    let mut client = create_running_client();
    assert_eq!(client.handle_event(FileOpened), []);
    assert_has_command(&request_run(&mut client), SpawnWorker(WorkerBundle::Full));
    assert_eq!(
        receive_ready(&mut client),
        [SendFile, SetCatalogue(Vec::new()), SendRun(2), RestartTimeout]
    );
}

#[test]
fn text_file_keeps_the_worker_of_a_data_page() {
    let mut client = create_running_client();
    let bundle = WorkerBundle::Full;
    client.handle_event(RunRequested { bundle });
    receive_ready(&mut client);
    assert_eq!(client.handle_event(FileIdentified { bundle }), []);
    assert_eq!(client.handle_event(FileOpened), [SendFile]);
}

#[test]
fn labelled_file_replaces_the_worker_once() {
    let mut client = create_running_client();
    let bundle = WorkerBundle::Labelled;
    assert_has_command(&client.handle_event(FileIdentified { bundle }), TerminateWorker);
    assert_eq!(client.handle_event(FileOpened), []);
    assert_has_command(&request_run(&mut client), SpawnWorker(bundle));
    assert_has_command(&receive_ready(&mut client), SendFile);

    let bundle = WorkerBundle::Workbooks;
    assert_eq!(client.handle_event(FileIdentified { bundle }), []);
    assert_eq!(client.handle_event(FileOpened), [SendFile]);
}

#[test]
fn second_file_replaces_an_unacknowledged_run() {
    let mut client = ClientStateMachine::default();
    client.handle_event(FileOpened);
    request_run(&mut client);
    receive_ready(&mut client);
    assert_eq!(client.handle_event(FileOpened), [SendFile]);
    assert_eq!(request_run(&mut client), [ShowBusy, SendRun(2), RestartTimeout]);
}

#[test]
fn export_is_saved_after_its_last_chunk() {
    let mut client = create_exporting_client();
    let save_command = SaveExport {
        table: TABLE_ID.to_owned(),
    };
    assert!(!receive_chunk(&mut client, 0.5).contains(&save_command));
    assert_eq!(
        receive_chunk(&mut client, 1.0),
        [AppendExportChunk("a".to_owned()), ShowProgress(None), save_command]
    );
}

#[test]
fn stop_during_an_export_cancels_only_the_export() {
    let mut client = create_exporting_client();
    assert_eq!(
        client.handle_event(StopRequested),
        [SendRequest(Request::Stop), ShowProgress(None)]
    );
    assert_eq!(receive_chunk(&mut client, 1.0), []);
}

#[test]
fn new_inputs_cancel_an_export() {
    let mut client = create_exporting_client();
    request_run(&mut client);
    assert_eq!(receive_chunk(&mut client, 1.0), []);
}
