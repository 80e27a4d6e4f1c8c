//! Connects the scheduler to a web worker's messages.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{ArrayBuffer, Date, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageChannel, MessageEvent};

use super::context::RunContext;
use super::file_cache::InputFile;
use super::method_docs::{MethodDoc, attach_method_docs};
use super::scheduler::Scheduler;
use super::streamed_file::StreamedFile;
use super::tool::Tool;
use super::warm_up::warm_up;
use crate::dataset::Reader;
use crate::protocol::{self, PROTOCOL_HASH, Response, RunId, ToolMetadata, WorkerMessage};

/// `web/boot.js` names a thread with this prefix and a route to have it run [`warm_up`] and end.
const WARM_UP_PREFIX: &str = "warm-up:";

/// Each update of the progress bar costs the page a frame, which slows the work on a device with two cores.
const PROGRESS_INTERVAL_MS: f64 = 150.0;

struct WorkerLoop {
    reader: Option<Reader>,
    file: RefCell<Option<Rc<StreamedFile>>>,
    scheduler: RefCell<Scheduler>,
    scope: DedicatedWorkerGlobalScope,
    /// Resumes work after the queued messages, with none of a timer's delay.
    wakeup_channel: MessageChannel,
    is_wakeup_scheduled: Cell<bool>,
    /// The run and the time in milliseconds of the last progress that was posted.
    last_progress: Cell<Option<(RunId, f64)>>,
}

impl WorkerLoop {
    fn post_response(&self, response: &Response) {
        self.scope
            .post_message(&Uint8Array::from(&protocol::encode(response)[..]))
            .unwrap_throw();
    }

    /// Whether to post `response`. A run's first progress acknowledges it, and so is always posted.
    fn admit_response(&self, response: &Response) -> bool {
        let Response::Progress { id, partial_report, .. } = response else {
            return true;
        };
        let now_ms = Date::now();
        let is_recent =
            |(last_id, last_ms): (RunId, f64)| last_id == *id && (now_ms - last_ms).abs() < PROGRESS_INTERVAL_MS;
        if partial_report.is_none() && self.last_progress.get().is_some_and(is_recent) {
            return false;
        }
        self.last_progress.set(Some((*id, now_ms)));
        true
    }

    fn run_step(&self) {
        let mut scheduler = self.scheduler.borrow_mut();
        // The file's next chunk resumes the work.
        if scheduler.is_waiting_for_file() {
            return;
        }
        if let Some(response) = scheduler.step()
            && self.admit_response(&response)
        {
            self.post_response(&response);
        }
        if scheduler.is_busy() || scheduler.step_idle() {
            self.schedule_step();
        }
    }

    fn schedule_step(&self) {
        if !self.is_wakeup_scheduled.replace(true) {
            self.wakeup_channel.port2().post_message(&JsValue::NULL).unwrap_throw();
        }
    }

    /// An `ArrayBuffer` is the next chunk of the file. Anything else is an encoded [`WorkerMessage`].
    fn handle_message(&self, event: &MessageEvent) {
        let data = event.data();
        let bytes = Uint8Array::new(&data);
        if data.is_instance_of::<ArrayBuffer>() {
            self.update_file(|file| file.append(bytes));
            return;
        }
        match protocol::decode(&bytes.to_vec()) {
            Some(WorkerMessage::Request(request)) => {
                self.scheduler.borrow_mut().receive(request);
                self.run_step();
            }
            Some(WorkerMessage::FileStart { name, size }) => self.open_file(name, size),
            Some(WorkerMessage::FileEnd) => self.update_file(StreamedFile::finish),
            None => {}
        }
    }

    fn open_file(&self, name: String, size: u64) {
        let Some(reader) = self.reader else { return };
        let source = Rc::new(StreamedFile::new(size));
        self.file.replace(Some(source.clone()));
        self.scheduler.borrow_mut().open(InputFile { name, source, reader });
    }

    fn update_file(&self, update: impl FnOnce(&StreamedFile)) {
        if let Some(file) = &*self.file.borrow() {
            update(file);
            // The chunks that are already queued come first, so that a step has many to parse.
            self.schedule_step();
        }
    }
}

/// Serves the UI thread until it terminates the worker. A panic reaches it as the worker's `error` event.
pub fn serve(
    tools: &'static [&'static Tool],
    mut catalogue: Vec<ToolMetadata>,
    method_docs: &[MethodDoc],
    reader: Option<Reader>,
) {
    console_error_panic_hook::set_once();
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let scheduler = Scheduler::new(tools, RunContext::new(Date::now));
    if let Some(reader) = reader
        && let Some(route) = scope.name().strip_prefix(WARM_UP_PREFIX)
    {
        warm_up(scheduler, route, reader);
        scope.close();
        return;
    }
    attach_method_docs(&mut catalogue, method_docs);
    let worker_loop = Rc::new(WorkerLoop {
        reader,
        file: RefCell::default(),
        scheduler: RefCell::new(scheduler),
        scope,
        wakeup_channel: MessageChannel::new().unwrap_throw(),
        is_wakeup_scheduled: Cell::new(false),
        last_progress: Cell::new(None),
    });
    let create_listener = |handler: fn(&WorkerLoop, &MessageEvent)| {
        let worker_loop = worker_loop.clone();
        Closure::<dyn Fn(MessageEvent)>::new(move |event| handler(&worker_loop, &event)).into_js_value()
    };
    let on_wakeup = create_listener(|worker_loop, _| {
        worker_loop.is_wakeup_scheduled.set(false);
        worker_loop.run_step();
    });
    worker_loop
        .wakeup_channel
        .port1()
        .set_onmessage(Some(on_wakeup.unchecked_ref()));
    worker_loop
        .scope
        .set_onmessage(Some(create_listener(WorkerLoop::handle_message).unchecked_ref()));
    worker_loop.post_response(&Response::Ready {
        protocol_hash: PROTOCOL_HASH.to_owned(),
        catalogue,
    });
}
