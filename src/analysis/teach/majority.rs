//! The introductory example: a one-sided test, at the 5% level, that most people answer yes to a direct question.

use crate::analysis::rrt::adaptive::RuleDecision;
use crate::analysis::rrt::test_curves::RpCurve;
use crate::stats::rrt::{Design, ExactTest, Reproducibility};
use crate::stats::{Alternative, Level, Probability};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MajorityParams {
    /// At most [`Self::SAMPLE_SIZE`].
    pub yes_count: u64,
}

impl MajorityParams {
    pub const SAMPLE_SIZE: u64 = 100;
}

#[derive(Debug, Clone, PartialEq)]
pub struct MajorityOutput {
    pub params: MajorityParams,
    pub decision: RuleDecision,
    pub rp_curve: RpCurve,
}

pub fn analyse_majority(params: MajorityParams) -> MajorityOutput {
    let test = ExactTest::new(
        Design::DIRECT,
        Probability::HALF,
        Level::FIVE_PERCENT,
        Alternative::Greater,
    );
    let reproducibility = Reproducibility::of(test.region(MajorityParams::SAMPLE_SIZE));
    MajorityOutput {
        params,
        decision: RuleDecision::new(&reproducibility, params.yes_count),
        rp_curve: RpCurve::new(&reproducibility, Some(params.yes_count)),
    }
}
