//! Form fields that several tools share.

use crate::form::{Control, Field, Form, FormResult};
use crate::stats::Level;

/// The significance level, which most pages ask for.
pub fn create_alpha_field<'a>(form: &'a Form, label: &str) -> Field<'a, Level> {
    form.level("alpha", label).ratio_slider(0.001, 0.2)
}

pub fn read_confidence(form: &Form) -> FormResult<Level> {
    form.level("confidence", "Confidence level")
        .slider(0.5, 0.995, 0.005)
        .read_with_default(0.95)
}

/// A seed, with a button that draws a new one.
pub fn read_seed(form: &Form, name: &str, label: &str, default: u64) -> FormResult<u64> {
    form.count(name, label, 0..=u32::MAX.into())
        .control(Control::Seed)
        .read_with_default(default)
}
