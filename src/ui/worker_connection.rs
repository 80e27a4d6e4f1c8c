//! One web worker, from its start to its termination.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{Array, ArrayBuffer, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, MessageEvent, ReadableStreamDefaultReader, ReadableStreamReadResult, Worker};

use crate::file_format::{FileFormat, MAX_FILE_BYTES, SIGNATURE_BYTES};
use crate::protocol::client::{ClientEvent, WorkerFailure};
use crate::protocol::{self, WorkerBundle, WorkerMessage};

#[wasm_bindgen]
extern "C" {
    /// Defined in `web/boot.js`.
    #[wasm_bindgen(js_name = spawnWorker)]
    fn spawn_worker(binary_name: &str) -> Promise;
}

/// A whole small file, and enough of a large one for the worker to parse while the page draws.
const HEAD_BYTES: i32 = 2 << 20;

pub struct ChosenFile {
    pub file: File,
    /// The leading bytes. It is empty if they cannot be read, which the worker then reports.
    head: ArrayBuffer,
}

impl ChosenFile {
    pub async fn read_head(file: File) -> Self {
        let head = match file.slice_with_i32_and_i32(0, HEAD_BYTES) {
            Ok(blob) => JsFuture::from(blob.array_buffer()).await,
            Err(error) => Err(error),
        };
        let head = head.map_or_else(|_| ArrayBuffer::new(0), JsCast::unchecked_into);
        Self { file, head }
    }

    pub fn select_bundle(&self) -> WorkerBundle {
        let signature = Uint8Array::new(&self.head).subarray(0, SIGNATURE_BYTES as u32);
        WorkerBundle::from_format(FileFormat::from_signature(&signature.to_vec()))
    }
}

#[derive(Default)]
pub struct WorkerConnection {
    /// `None` while the worker's files load.
    worker: RefCell<Option<Worker>>,
    is_closed: Cell<bool>,
    /// The number of files sent. A stream ends when a later file replaces its own.
    file_count: Cell<u64>,
}

impl WorkerConnection {
    /// Starts a worker. Its responses and failures go to `on_event` until [`Self::close`] is called.
    ///
    /// `on_rendered` is called after each response, once the effects that it triggered have run.
    pub fn open(
        bundle: WorkerBundle,
        on_event: impl Fn(ClientEvent) + Copy + 'static,
        on_rendered: impl Fn() + 'static,
    ) -> Rc<Self> {
        let connection = Rc::new(Self::default());
        wasm_bindgen_futures::spawn_local(connection.clone().attach_worker(bundle, on_event, on_rendered));
        connection
    }

    async fn attach_worker(
        self: Rc<Self>,
        bundle: WorkerBundle,
        on_event: impl Fn(ClientEvent) + Copy + 'static,
        on_rendered: impl Fn() + 'static,
    ) {
        let Ok(worker) = JsFuture::from(spawn_worker(bundle.binary_name())).await else {
            if !self.is_closed.get() {
                on_event(ClientEvent::WorkerFailed(WorkerFailure::LoadError));
            }
            return;
        };
        let worker: Worker = worker.unchecked_into();
        if self.is_closed.get() {
            worker.terminate();
            return;
        }
        let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |message| on_event(decode_message(&message)));
        let on_error = Closure::<dyn Fn()>::new(move || on_event(ClientEvent::WorkerFailed(WorkerFailure::Crash)));
        worker.set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
        // Effects are microtasks, and a browser runs all of those between two listeners of one event.
        let second_listener = Closure::<dyn Fn()>::new(on_rendered).into_js_value();
        _ = worker.add_event_listener_with_callback("message", second_listener.unchecked_ref());
        worker.set_onerror(Some(on_error.into_js_value().unchecked_ref()));
        self.worker.replace(Some(worker));
    }

    pub fn send_message(&self, message: &WorkerMessage) {
        self.post_message(&Uint8Array::from(protocol::encode(message).as_slice()), &Array::new());
    }

    /// Reads `file` on this thread, so that the worker can parse meanwhile. On a `file:` URL, WebKit's workers cannot read.
    pub fn send_file(self: &Rc<Self>, ChosenFile { file, head }: &ChosenFile) {
        self.file_count.update(|count| count + 1);
        self.send_message(&WorkerMessage::FileStart {
            name: file.name(),
            size: file.size() as u64,
        });
        self.post_message(head, &Array::new());
        match file.slice_with_i32(head.byte_length() as i32) {
            Ok(rest) if rest.size() > 0.0 && file.size() as u64 <= MAX_FILE_BYTES => {
                wasm_bindgen_futures::spawn_local(self.clone().stream_file(rest, self.file_count.get()));
            }
            _ => self.send_message(&WorkerMessage::FileEnd),
        }
    }

    async fn stream_file(self: Rc<Self>, rest: Blob, file_number: u64) {
        let reader: ReadableStreamDefaultReader = rest.stream().get_reader().unchecked_into();
        loop {
            let chunk = read_chunk(&reader).await;
            if self.is_closed.get() || self.file_count.get() != file_number {
                _ = JsFuture::from(reader.cancel()).await;
                return;
            }
            match chunk {
                Some(buffer) => self.post_message(&buffer, &Array::of1(&buffer)),
                None => return self.send_message(&WorkerMessage::FileEnd),
            }
        }
    }

    fn post_message(&self, message: &JsValue, transferred_objects: &Array) {
        if let Some(worker) = &*self.worker.borrow() {
            let _ = worker.post_message_with_transfer(message, transferred_objects);
        }
    }

    pub fn close(&self) {
        self.is_closed.set(true);
        if let Some(worker) = self.worker.take() {
            worker.set_onmessage(None);
            worker.set_onerror(None);
            worker.terminate();
        }
    }
}

/// `None` at the end of the file, or after a read error, which the worker reports on finding bytes missing.
async fn read_chunk(reader: &ReadableStreamDefaultReader) -> Option<ArrayBuffer> {
    let result: ReadableStreamReadResult = JsFuture::from(reader.read()).await.ok()?.unchecked_into();
    let bytes: Uint8Array = result.get_value().dyn_into().ok()?;
    // A chunk may be a view of part of its buffer.
    let is_whole_buffer = bytes.length() == bytes.buffer().byte_length();
    let owned_bytes = if is_whole_buffer {
        bytes
    } else {
        Uint8Array::new(&bytes)
    };
    Some(owned_bytes.buffer())
}

fn decode_message(message: &MessageEvent) -> ClientEvent {
    match protocol::decode(&Uint8Array::new(&message.data()).to_vec()) {
        Some(response) => ClientEvent::ResponseReceived(response),
        None => ClientEvent::WorkerFailed(WorkerFailure::UndecodableResponse),
    }
}
