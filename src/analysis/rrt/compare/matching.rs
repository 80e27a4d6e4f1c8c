//! Solving one parameter of a design for a given level of privacy.

use crate::analysis::rrt::design::ConfiguredDesign;
use crate::stats::rrt::{Design, Protection, find_matching_parameter};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PrivacyMeasure {
    Epsilon,
    Delta,
}

impl PrivacyMeasure {
    pub fn evaluate(self, design: Design, protection: Protection) -> f64 {
        match self {
            Self::Epsilon => protection.epsilon(design),
            Self::Delta => design.delta(),
        }
    }
}

/// `design` with the nearest value of one parameter at which `measure` equals `target`, if there is one.
pub fn match_privacy(
    design: &ConfiguredDesign,
    parameter_index: usize,
    measure: PrivacyMeasure,
    protection: Protection,
    target: f64,
) -> Option<ConfiguredDesign> {
    let solution = find_matching_parameter(design.settings[parameter_index], target, |value| {
        let candidate = design.with_setting(parameter_index, value).ok()?;
        Some(measure.evaluate(candidate.design, protection))
    })?;
    design.with_setting(parameter_index, solution).ok()
}
