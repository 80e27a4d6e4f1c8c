//! Whether a finished replication confirms the original study, by four criteria.

use crate::stats::evidence::BayesFactor;
use crate::stats::evidence::reported::ReportedScale;
use crate::stats::replication::StudyPair;
use crate::stats::{Bounds, Level, LnProbability};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OutcomeParams {
    /// On the log scale if `scale` is a ratio.
    pub studies: StudyPair,
    pub scale: ReportedScale,
    /// Two-sided. The one-sided criteria use half of it.
    pub alpha: Level,
}

/// The outcome by the two-trials rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReplicationVerdict {
    Replicated,
    ReplicationNotSignificant,
    /// Both studies are significant, in opposite directions.
    Reversed,
    OnlyReplicationSignificant,
    NeitherSignificant,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OutcomeOutput {
    pub params: OutcomeParams,
    pub verdict: ReplicationVerdict,
    /// One-sided.
    pub two_trials_p: LnProbability,
    /// One-sided.
    pub sceptical_p: LnProbability,
    pub is_sceptical_p_significant: bool,
    /// Two-sided, of Cochran's Q test.
    pub q_test_p: LnProbability,
    pub prediction_interval: Bounds,
    pub is_within_prediction_interval: bool,
    pub bayes_factor: BayesFactor,
}

pub fn assess_replication(params: &OutcomeParams) -> OutcomeOutput {
    let studies = params.studies;
    let alpha = LnProbability::from(params.alpha);
    let is_original_significant = studies.original.compute_p_value() <= alpha;
    let is_replication_significant = studies.replication.compute_p_value() <= alpha;
    let verdict = match (is_original_significant, is_replication_significant) {
        (true, true) if studies.has_opposite_signs() => ReplicationVerdict::Reversed,
        (true, true) => ReplicationVerdict::Replicated,
        (true, false) => ReplicationVerdict::ReplicationNotSignificant,
        (false, true) => ReplicationVerdict::OnlyReplicationSignificant,
        (false, false) => ReplicationVerdict::NeitherSignificant,
    };
    let sceptical_p = studies.compute_sceptical_p();
    let q_test_p = studies.compute_difference().compute_p_value();
    OutcomeOutput {
        params: *params,
        verdict,
        two_trials_p: studies.compute_two_trials_p(),
        sceptical_p,
        is_sceptical_p_significant: sceptical_p.doubled() <= alpha,
        q_test_p,
        prediction_interval: studies.compute_prediction_interval(params.alpha),
        is_within_prediction_interval: q_test_p > alpha,
        bayes_factor: studies.compute_bayes_factor(),
    }
}
