//! The choices that a user can make about how a file is read.

use encoding_rs::Encoding;

use super::sheet_options::SheetOptions;

/// Overrides for what is otherwise inferred from the file. `None` means infer.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct ReadOptions {
    pub sheet: Option<String>,
    pub sheet_options: SheetOptions,
    pub encoding: Option<&'static Encoding>,
    pub delimiter: Option<Delimiter>,
    /// The row number of the column names, from 1. With 0 there is no header.
    pub header: Option<u32>,
    /// The row number of the last row of data. It turns off the detection of trailing notes and summary rows.
    pub last_row: Option<u32>,
    pub decimal: Option<DecimalSeparator>,
    /// Further texts that mean missing.
    pub missing: Vec<String>,
    /// Texts that are values although they usually mean missing, such as `NA` for North America.
    pub not_missing: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecimalSeparator {
    Point,
    Comma,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delimiter {
    Tab,
    Semicolon,
    Pipe,
    Comma,
    /// One or more spaces.
    Space,
}

impl Delimiter {
    pub(super) fn to_byte(self) -> u8 {
        match self {
            Self::Tab => b'\t',
            Self::Semicolon => b';',
            Self::Pipe => b'|',
            Self::Comma => b',',
            Self::Space => b' ',
        }
    }
}

/// How a text file was decoded and split, whether detected or given in [`ReadOptions`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dialect {
    pub encoding: &'static Encoding,
    /// `None` for a file of one column.
    pub delimiter: Option<Delimiter>,
}
