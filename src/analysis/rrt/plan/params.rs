//! The parameters and errors of a plan.

use crate::analysis::rrt::hypotheses::PowerGoal;
use crate::stats::rrt::Design;
use crate::stats::{Error, Level, Probability};

/// A quotient that exceeds an integer by less than this floating-point error is not rounded up.
const INVITATION_TOLERANCE: f64 = 1e-9;
/// The estimator's mean is rounded to 14 decimals, so that floating-point error does not turn 0 into 10⁻¹⁷.
const MEAN_ROUNDING_SCALE: f64 = 1e14;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WidthTarget {
    pub width: Level,
    pub confidence: Level,
}

/// The criterion that determines the sample size.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Aim {
    Power,
    /// A target for the lower AUMRP under H₁.
    Reproducibility(Level),
    Width(WidthTarget),
}

impl Aim {
    pub fn aumrp_target(self) -> Option<Level> {
        match self {
            Self::Reproducibility(target) => Some(target),
            Self::Power | Self::Width(_) => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PlanParams {
    pub design: Design,
    pub goal: PowerGoal,
    pub aim: Aim,
    /// The proportion of invited people who do not respond, below 1.
    pub nonresponse: f64,
    /// The proportion of respondents who give the safe answer.
    pub cheating: Probability,
    /// A sample size to evaluate besides the planned one.
    pub affordable_size: Option<u64>,
}

/// The number of invitations that yields `n` responses.
pub(super) fn count_invitations(n: u64, nonresponse: f64) -> u64 {
    (n as f64 / (1.0 - nonresponse) - INVITATION_TOLERANCE).ceil() as u64
}

impl PlanParams {
    pub fn has_cheating(&self) -> bool {
        self.cheating > Probability::ZERO
    }

    /// The number of invitations that yields `n` responses, if it exceeds `n`.
    pub(super) fn count_invitations(&self, n: u64) -> Option<u64> {
        let invitation_count = count_invitations(n, self.nonresponse);
        if invitation_count > n {
            Some(invitation_count)
        } else {
            None
        }
    }

    /// The expectation of the unbiased estimator at π₁, given `cheating`.
    pub(super) fn compute_estimate_mean(&self) -> f64 {
        let prevalence = self.goal.hypotheses.alternative_prevalence;
        let yes_probability = self.design.yes_probability_with_cheating(prevalence, self.cheating);
        let mean = self.design.unconstrained_prevalence(yes_probability.get());
        (mean * MEAN_ROUNDING_SCALE).round() / MEAN_ROUNDING_SCALE
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum PlanError {
    /// The hypotheses and the target power admit no test plan.
    Hypotheses(Error),
    /// No sample size meets the aim, even with full compliance.
    Aim(Error),
}
