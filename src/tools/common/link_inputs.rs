//! Limits and formats of the numbers that a link carries to another page.

use crate::number_parser;
use crate::report::Number;
use crate::stats::LnProbability;

/// The largest sample size that the evidence pages accept.
pub const MAX_SAMPLE_SIZE: u64 = 1_000_000_000;

/// Significant digits of a computed number in a link: more than any page shows.
pub const LINK_DIGIT_COUNT: usize = 12;

/// `p` as the text of an input, also where it is below the smallest double.
pub fn format_link_p_value(p: LnProbability) -> String {
    if p.get().is_normal() {
        number_parser::format_significant(p.get(), LINK_DIGIT_COUNT)
    } else {
        Number::from(p).to_full_precision_string()
    }
}
