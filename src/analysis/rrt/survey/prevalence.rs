//! The prevalence under one design, overall and by group.

use super::homogeneity::{HomogeneityTest, compare_answer_counts};
use super::tally::{AnswerGroup, AnswerSource, AnswerTally, TallyError, tally_answers};
use crate::analysis::rrt::design::ConfiguredDesign;
use crate::stats::pace::Pace;
use crate::stats::rrt::{Answers, Contrast, Design, Estimate};
use crate::stats::{Bounds, Level};

#[derive(Debug, Clone, PartialEq)]
pub struct PrevalenceParams {
    pub design: ConfiguredDesign,
    pub answers: AnswerSource,
    pub confidence: Level,
}

#[derive(Debug, Clone)]
pub struct PrevalenceOutput {
    pub params: PrevalenceParams,
    pub tally: AnswerTally,
    pub estimate: Estimate,
    /// One for each group of `tally`.
    pub group_estimates: Vec<Estimate>,
    /// `None` with fewer than two groups.
    pub homogeneity: Option<HomogeneityTest>,
    /// The second group minus the first. `None` unless there are exactly two groups.
    pub difference: Option<PrevalenceDifference>,
}

/// One unconstrained estimate minus another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PrevalenceDifference {
    pub estimate: f64,
    /// Approximate, and clamped to [−1, 1].
    pub interval: Bounds,
}

impl PrevalenceDifference {
    pub fn new(estimate: f64, unconstrained_interval: Bounds) -> Self {
        let interval = unconstrained_interval.map(|bound| bound.clamp(-1.0, 1.0));
        Self { estimate, interval }
    }
}

/// # Errors
/// As [`tally_answers`].
pub async fn estimate_prevalence(params: PrevalenceParams, pace: &impl Pace) -> Result<PrevalenceOutput, TallyError> {
    let tally = tally_answers(&params.answers)?;
    let design = params.design.design;
    let estimate_from = |answers| Estimate::new(design, answers, params.confidence);
    let group_counts: Vec<Answers> = tally.groups.iter().map(|group| group.answers).collect();
    Ok(PrevalenceOutput {
        estimate: estimate_from(tally.overall),
        group_estimates: group_counts.iter().copied().map(estimate_from).collect(),
        homogeneity: compare_answer_counts(&group_counts, pace).await,
        difference: estimate_difference(design, &tally.groups, params.confidence),
        tally,
        params,
    })
}

fn estimate_difference(design: Design, groups: &[AnswerGroup], confidence: Level) -> Option<PrevalenceDifference> {
    let [first, second] = groups else {
        return None;
    };
    let answers = [first.answers, second.answers];
    let contrast = Contrast {
        constant: 0.0,
        weights: [-1.0 / design.slope(), 1.0 / design.slope()],
    };
    let estimate = contrast.evaluate(answers.map(Answers::share));
    Some(PrevalenceDifference::new(
        estimate,
        contrast.interval(answers, confidence),
    ))
}
