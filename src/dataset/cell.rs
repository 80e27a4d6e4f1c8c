//! What a reader emits for one cell.

use std::borrow::Cow;

use super::short_decimal::ShortDecimal;
use super::text::{normalize_unicode, trim_field};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RawCell<'a> {
    Missing,
    Number(f64),
    /// Untrimmed UTF-8. It is held as bytes because validating it again would slow every conversion.
    Text(&'a [u8]),
    /// A text that the store has packed. No reader emits it.
    Decimal(ShortDecimal),
}

impl<'a> RawCell<'a> {
    /// Whether the cell is missing or only whitespace.
    pub(super) fn is_blank(self) -> bool {
        match self {
            Self::Missing => true,
            Self::Number(_) | Self::Decimal(_) => false,
            Self::Text(text) => trim_field(text).is_empty(),
        }
    }

    /// The cell as it is displayed.
    pub(super) fn to_text(self) -> Cow<'a, str> {
        match self {
            Self::Missing => Cow::Borrowed(""),
            // `Debug`, unlike `Display`, uses an exponent for extreme values.
            Self::Number(number) => Cow::Owned(format!("{number:?}").trim_suffix(".0").to_owned()),
            Self::Decimal(decimal) => Cow::Owned(decimal.to_string()),
            Self::Text(text) => normalize_unicode(String::from_utf8_lossy(trim_field(text))),
        }
    }
}
