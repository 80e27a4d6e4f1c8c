//! The prevalence under a design that gives two groups different devices.

use super::tally::{AnswerSource, AnswerTally, TallyError, tally_answers};
use crate::stats::rrt::{TwoGroupFit, TwoGroupKind};
use crate::stats::{Bounds, Error, Level, Probability};

#[derive(Debug, Clone, PartialEq)]
pub struct TwoGroupSurveyParams {
    pub kind: TwoGroupKind,
    /// Each group's device setting, γ.
    pub gammas: [Probability; 2],
    /// Two groups of counts, or a grouping with a category pair.
    pub answers: AnswerSource,
    pub confidence: Level,
}

#[derive(Debug, Clone)]
pub struct TwoGroupSurveyOutput {
    pub params: TwoGroupSurveyParams,
    /// Has exactly two groups.
    pub tally: AnswerTally,
    pub fit: TwoGroupFit,
    /// The approximate interval of the prevalence, clamped to [0, 1]. `None` if it lies outside that range.
    pub interval: Option<Bounds>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum TwoGroupSurveyError {
    Tally(TallyError),
    Design(Error),
}

/// # Errors
/// The errors of [`tally_answers`] and [`TwoGroupKind::fit`].
///
/// # Panics
/// If `params.answers` does not define two groups.
pub fn fit_two_group_survey(params: TwoGroupSurveyParams) -> Result<TwoGroupSurveyOutput, TwoGroupSurveyError> {
    let tally = tally_answers(&params.answers).map_err(TwoGroupSurveyError::Tally)?;
    assert_eq!(tally.groups.len(), 2, "params.answers must define two groups");
    let answers = [tally.groups[0].answers, tally.groups[1].answers];
    let fit = params
        .kind
        .fit(params.gammas, answers)
        .map_err(TwoGroupSurveyError::Design)?;
    let bounds = fit.contrast.interval(answers, params.confidence);
    let interval = if bounds.upper > 0.0 && bounds.lower < 1.0 {
        Some(bounds.map(|bound| bound.clamp(0.0, 1.0)))
    } else {
        None
    };
    Ok(TwoGroupSurveyOutput {
        params,
        tally,
        fit,
        interval,
    })
}
