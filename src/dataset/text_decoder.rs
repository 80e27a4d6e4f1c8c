//! Streams a text file as UTF-8.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8};

use super::error::ReadError;
use super::source::{ByteSource, read_range, read_range_into, wait_for_bytes};

/// A chunk stays in the CPU cache from its copy to its parse. The first must hold the dialect's sample.
const CHUNK_BYTES: usize = 1 << 19;
/// The encoding detector is too slow for more.
const DETECTION_BYTES: usize = 1 << 18;

pub(super) struct TextDecoder<'a> {
    source: &'a dyn ByteSource,
    offset: u64,
    /// The bytes of the last chunk. A new buffer for each would first be filled with zeros.
    buffer: Vec<u8>,
    /// `None` while every byte so far is ASCII, which all detectable encodings share.
    decoder: Option<Decoder>,
}

impl<'a> TextDecoder<'a> {
    /// `encoding` overrides detection, but not a byte-order mark.
    pub fn new(source: &'a dyn ByteSource, encoding: Option<&'static Encoding>) -> Self {
        Self {
            source,
            offset: 0,
            buffer: Vec::new(),
            decoder: encoding.map(Encoding::new_decoder),
        }
    }

    pub fn encoding(&self) -> &'static Encoding {
        self.decoder.as_ref().map_or(UTF_8, Decoder::encoding)
    }

    pub fn is_finished(&self) -> bool {
        self.offset == self.source.size()
    }

    pub fn fraction_read(&self) -> f64 {
        self.offset as f64 / self.source.size().max(1) as f64
    }

    /// Returns the next chunk as UTF-8.
    pub async fn read_chunk(&mut self) -> Result<Cow<'_, [u8]>, ReadError> {
        wait_for_bytes(self.source, self.offset + (CHUNK_BYTES + DETECTION_BYTES) as u64).await;
        read_range_into(self.source, self.offset, CHUNK_BYTES, &mut self.buffer)?;
        let bytes = self.buffer.as_slice();
        if self.decoder.is_none() && !is_ascii(bytes) {
            // The sample extends past the chunk, in case the first non-ASCII byte is near its end.
            let sample = read_range(self.source, self.offset, CHUNK_BYTES + DETECTION_BYTES)?;
            self.decoder = Some(detect_encoding(&sample).new_decoder());
        }
        self.offset += bytes.len() as u64;
        let is_last = self.is_finished();
        let Some(decoder) = &mut self.decoder else {
            return Ok(Cow::Borrowed(bytes));
        };
        let capacity = decoder
            .max_utf8_buffer_length(bytes.len())
            .expect("a chunk is far smaller than usize::MAX");
        let mut text = String::with_capacity(capacity);
        // With this capacity the decoder consumes all of `bytes`.
        _ = decoder.decode_to_string(bytes, &mut text, is_last);
        Ok(Cow::Owned(text.into_bytes()))
    }
}

// Inlined, this loop would have the browser optimize its large caller.
#[inline(never)]
fn is_ascii(bytes: &[u8]) -> bool {
    encoding_rs::mem::is_ascii(bytes)
}

/// Runs the detector from the word in which `sample` stops being valid UTF-8.
fn detect_encoding(sample: &[u8]) -> &'static Encoding {
    let valid_length = Encoding::utf8_valid_up_to(sample);
    let start = sample[..valid_length]
        .iter()
        .rposition(u8::is_ascii_whitespace)
        .unwrap_or(0);
    let end = sample.len().min(valid_length + DETECTION_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample[start..end], false);
    detector.guess(None, Utf8Detection::Allow)
}
