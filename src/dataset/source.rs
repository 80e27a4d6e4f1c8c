//! Ranged access to the bytes of a file.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use super::error::ReadError;

/// Each read of a browser's file is a call into JavaScript, so small reads are batched.
const STREAM_BUFFER_BYTES: usize = 1 << 18;

/// A file that is read in ranges, so that it need not fit in memory beside its cells.
pub trait ByteSource {
    fn size(&self) -> u64;

    /// Declares that the reader needs the bytes before the offset `end`.
    fn request_bytes(&self, _end: u64) {}

    /// Whether the requested bytes have yet to arrive. The source's owner resumes the reader when they do.
    fn is_pending(&self) -> bool {
        false
    }

    /// Fills `buffer` with the bytes from `offset` on. The caller keeps the range within [`Self::size`].
    ///
    /// # Errors
    /// [`ReadError::Unavailable`] if the file was changed or removed.
    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError>;
}

impl ByteSource for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        buffer.copy_from_slice(&self[offset as usize..][..buffer.len()]);
        Ok(())
    }
}

/// Completes once the bytes before the offset `end` can be read.
pub(super) async fn wait_for_bytes(source: &dyn ByteSource, end: u64) {
    source.request_bytes(end);
    while source.is_pending() {
        futures_lite::future::yield_now().await;
    }
}

/// Reads `max_length` bytes from `offset`, or fewer at the end of `source`.
pub(super) fn read_range(source: &dyn ByteSource, offset: u64, max_length: usize) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    read_range_into(source, offset, max_length, &mut bytes)?;
    Ok(bytes)
}

/// Like [`read_range`], but replaces the content of `buffer`.
pub(super) fn read_range_into(
    source: &dyn ByteSource,
    offset: u64,
    max_length: usize,
    buffer: &mut Vec<u8>,
) -> Result<(), ReadError> {
    let length = source.size().saturating_sub(offset).min(max_length as u64);
    buffer.resize(length as usize, 0);
    if length > 0 {
        source.read_exact_at(offset, buffer)?;
    }
    Ok(())
}

/// Adapts `source` to the libraries that take [`Read`] and [`Seek`].
pub(super) fn open_stream(source: &dyn ByteSource) -> BufReader<SourceCursor<'_>> {
    BufReader::with_capacity(STREAM_BUFFER_BYTES, SourceCursor { source, offset: 0 })
}

pub(super) struct SourceCursor<'a> {
    source: &'a dyn ByteSource,
    offset: u64,
}

impl Read for SourceCursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = read_range(self.source, self.offset, buffer.len()).map_err(io::Error::other)?;
        buffer[..bytes.len()].copy_from_slice(&bytes);
        self.offset += bytes.len() as u64;
        Ok(bytes.len())
    }
}

impl Seek for SourceCursor<'_> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let offset = match target {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(delta) => self.source.size().checked_add_signed(delta),
            SeekFrom::Current(delta) => self.offset.checked_add_signed(delta),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}
