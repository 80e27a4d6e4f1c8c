//! Rewrites the forms of delimited text that the CSV parser has no setting for.

use std::borrow::Cow;

use crate::dataset::options::Delimiter;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Unchanged,
    /// A run of spaces becomes one, and those at the ends of a line are dropped.
    CollapseSpaces,
    /// One level of quoting is removed.
    UnquoteLines,
}

/// A filter whose state carries over from one chunk to the next. In every mode, NUL becomes a space.
pub struct TextFilter {
    mode: Mode,
    is_in_quotes: bool,
    /// The last byte of input that was not a collapsed space.
    previous_byte: u8,
    has_pending_space: bool,
    pub nul_count: usize,
}

impl TextFilter {
    pub fn new(delimiter: Delimiter, has_quoted_lines: bool) -> Self {
        let mode = match delimiter {
            _ if has_quoted_lines => Mode::UnquoteLines,
            Delimiter::Space => Mode::CollapseSpaces,
            _ => Mode::Unchanged,
        };
        Self {
            mode,
            is_in_quotes: false,
            previous_byte: b'\n',
            has_pending_space: false,
            nul_count: 0,
        }
    }

    pub fn apply<'a>(&mut self, chunk: &'a [u8]) -> Cow<'a, [u8]> {
        if self.mode == Mode::Unchanged && memchr::memchr(0, chunk).is_none() {
            return Cow::Borrowed(chunk);
        }
        let mut output = Vec::with_capacity(chunk.len());
        for &byte in chunk {
            self.nul_count += usize::from(byte == 0);
            let byte = if byte == 0 { b' ' } else { byte };
            match self.mode {
                Mode::Unchanged => output.push(byte),
                Mode::CollapseSpaces => self.collapse_spaces(byte, &mut output),
                Mode::UnquoteLines => self.unquote_lines(byte, &mut output),
            }
        }
        Cow::Owned(output)
    }

    fn collapse_spaces(&mut self, byte: u8, output: &mut Vec<u8>) {
        if byte == b' ' && !self.is_in_quotes {
            self.has_pending_space = true;
            return;
        }
        let starts_line = matches!(self.previous_byte, b'\r' | b'\n');
        if self.has_pending_space && !starts_line && !matches!(byte, b'\r' | b'\n') {
            output.push(b' ');
        }
        if byte == b'"' {
            // A quote opens only at the start of a field, or as the second half of an escaped quote.
            let may_open = starts_line || self.has_pending_space || self.previous_byte == b'"';
            self.is_in_quotes = !self.is_in_quotes && may_open;
        }
        self.has_pending_space = false;
        self.previous_byte = byte;
        output.push(byte);
    }

    fn unquote_lines(&mut self, byte: u8, output: &mut Vec<u8>) {
        let is_escaped_quote = self.previous_byte == b'"' && !self.is_in_quotes;
        if byte != b'"' || is_escaped_quote {
            output.push(byte);
        }
        self.is_in_quotes ^= byte == b'"';
        self.previous_byte = byte;
    }
}
