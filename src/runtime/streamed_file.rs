//! A file whose bytes arrive from the UI thread in chunks, while a reader already parses the first ones.

use std::cell::{Cell, RefCell};

use js_sys::Uint8Array;

use crate::dataset::{ByteSource, ReadError};

/// A run starts only once this much has arrived, so that a small file never shows a progress bar.
const INITIAL_BYTES: u64 = 1 << 20;

struct Chunk {
    /// The offset in the file just after `bytes`.
    end: u64,
    bytes: Uint8Array,
}

/// The chunks stay outside WebAssembly memory, and serve each later read with other options.
pub struct StreamedFile {
    size: u64,
    chunks: RefCell<Vec<Chunk>>,
    awaited_end: Cell<u64>,
    has_ended: Cell<bool>,
}

impl StreamedFile {
    pub fn new(size: u64) -> Self {
        Self {
            size,
            chunks: RefCell::default(),
            awaited_end: Cell::new(INITIAL_BYTES),
            has_ended: Cell::new(false),
        }
    }

    pub fn append(&self, bytes: Uint8Array) {
        let end = self.get_received_size() + u64::from(bytes.length());
        self.chunks.borrow_mut().push(Chunk { end, bytes });
    }

    /// Records that no more bytes will arrive. Reading any that are missing is then an error.
    pub fn finish(&self) {
        self.has_ended.set(true);
    }

    fn get_received_size(&self) -> u64 {
        self.chunks.borrow().last().map_or(0, |chunk| chunk.end)
    }
}

impl ByteSource for StreamedFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn request_bytes(&self, end: u64) {
        self.awaited_end.set(end);
    }

    fn is_pending(&self) -> bool {
        !self.has_ended.get() && self.get_received_size() < self.awaited_end.get().min(self.size)
    }

    fn read_exact_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> Result<(), ReadError> {
        let chunks = self.chunks.borrow();
        let mut index = chunks.partition_point(|chunk| chunk.end <= offset);
        while !buffer.is_empty() {
            let chunk = chunks.get(index).ok_or(ReadError::Unavailable)?;
            let remaining_length = (chunk.end - offset) as u32;
            let start = chunk.bytes.length() - remaining_length;
            let length = remaining_length.min(buffer.len() as u32);
            let (filled, rest) = buffer.split_at_mut(length as usize);
            chunk.bytes.subarray(start, start + length).copy_to(filled);
            buffer = rest;
            offset += u64::from(length);
            index += 1;
        }
        Ok(())
    }
}
