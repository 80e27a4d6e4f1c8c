//! The classification rule of a cut-point, in words.

use crate::analysis::classifier::cutpoint::CutpointOutput;
use crate::analysis::columns::Variable;
use crate::report::Number;
use crate::stats::novometric::{Direction, EqualScoreSide};
use crate::tools::common::format::quote_text;

/// For example, "“ill” when “marker” is above 2.5".
pub fn describe_rule(output: &CutpointOutput) -> String {
    let params = &output.params.search;
    let cut = output.search.best;
    let relation = match (cut.direction, params.selection.equal_side()) {
        (Direction::Above, EqualScoreSide::Below) => "above",
        (Direction::Above, EqualScoreSide::Above) => "at least",
        (Direction::Below, EqualScoreSide::Below) => "at most",
        (Direction::Below, EqualScoreSide::Above) => "below",
    };
    format!(
        "{} when {} is {relation} {}",
        quote_text(params.class.true_name()),
        quote_text(&params.score.column().name),
        Number::Precise(cut.point)
    )
}

pub fn describe_equal_score(output: &CutpointOutput) -> &'static str {
    let is_high_positive = output.search.best.direction == Direction::Above;
    if is_high_positive == (output.params.search.selection.equal_side() == EqualScoreSide::Above) {
        "A score equal to the cut-point counts as positive."
    } else {
        "A score equal to the cut-point counts as negative."
    }
}
