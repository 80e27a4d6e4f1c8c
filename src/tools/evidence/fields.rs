//! Form fields that the evidence tools share.

use crate::form::{Field, Form, FormResult};
use crate::link::Link;
use crate::stats::Level;
use crate::tools::common::p_value::MAX_PARAMETER_COUNT;

/// The largest ξ₀ that its field accepts.
pub const MAX_XI0: f64 = 100.0;

pub fn read_prior(form: &Form) -> FormResult<Level> {
    form.level("prior", "Prior probability of H₀").read_with_default(0.5)
}

pub fn read_parameter_count(form: &Form) -> FormResult<u64> {
    form.count("q", "Parameters tested, q", 1..=MAX_PARAMETER_COUNT)
        .slider(1.0, 20.0, 1.0)
        .read_with_default(1)
}

pub fn create_pbic_constant_field(form: &Form) -> Field<'_, f64> {
    form.real("c", "PBIC constant, C", 0.0..=1e6).slider(0.0, 10.0, 0.1)
}

pub fn read_xi0(form: &Form) -> FormResult<f64> {
    form.real("xi0", "Null shape of p, ξ₀", 1.0..=MAX_XI0)
        .slider(1.0, 2.0, 0.01)
        .hint("Keep 1 unless the test is conservative. More makes the case against H₀ look stronger.")
        .read_with_default(1)
}

/// Returns `target` with each input of `names` that the current link gives, as it was typed. Defaults are not copied.
pub fn copy_inputs(form: &Form, names: &[&str], mut target: Link) -> Link {
    for name in names {
        if let Some(text) = form.raw_value(name)
            && !text.trim().is_empty()
        {
            target = target.with(name, text);
        }
    }
    target
}
