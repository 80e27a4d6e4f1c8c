//! The sentences and rounding that `classifier/bootstrap` and `classifier/seeds` share.

use super::measures::{MAX_DECIMALS, MIN_DECIMALS, format_cells, round_ess};
use super::setup::with_cells;
use crate::analysis::classifier::sampling::{OverlapVerdict, SamplingParams, SeedOutcome, TableOrigin};
use crate::link::Link;
use crate::report::{Action, Number, Report};
use crate::stats::novometric::NovobootEmulator;
use crate::tools::common::format::{format_count, format_input};

pub const SOURCE: &str = "Rhodes, “Assessing reproducibility of novometric bootstrap confidence interval analysis \
                          using multiple seed numbers” (Optimal Data Analysis, 2020)";

/// Resamples that lack a class get a warning from this probability: one in the largest number of replicates.
const MIN_UNDEFINED_PROBABILITY_FOR_WARNING: f64 = 1e-6;

/// The two limits that the overlap rule compares, as displayed.
#[derive(Clone, Copy)]
pub struct RoundedLimits {
    pub model_lower: Number,
    pub chance_upper: Number,
}

impl RoundedLimits {
    /// Rounds to two decimals, or as many more as the limits need to differ.
    pub fn new(model_lower: f64, chance_upper: f64) -> Self {
        let round_both = |decimals| Self {
            model_lower: Number::Decimals(model_lower, decimals),
            chance_upper: Number::Decimals(chance_upper, decimals),
        };
        (MIN_DECIMALS..=MAX_DECIMALS)
            .map(round_both)
            .find(|limits| limits.model_lower.to_string() != limits.chance_upper.to_string())
            .unwrap_or_else(|| round_both(MIN_DECIMALS))
    }

    /// As [`Self::new`], with [`Number::Undefined`] for a missing limit.
    pub fn from_outcome(outcome: &SeedOutcome) -> Self {
        if let Some(model_lower) = outcome.model_lower
            && let Some(chance_upper) = outcome.chance_upper
        {
            return Self::new(model_lower, chance_upper);
        }
        Self {
            model_lower: outcome.model_lower.map_or(Number::Undefined, Number::Fixed),
            chance_upper: outcome.chance_upper.map_or(Number::Undefined, Number::Fixed),
        }
    }
}

pub fn format_verdict(verdict: OverlapVerdict) -> &'static str {
    match verdict {
        OverlapVerdict::Separate => "Separate",
        OverlapVerdict::Overlap => "Overlap",
        OverlapVerdict::NoInterval => "No interval",
    }
}

/// A link to `route` with the inputs of `link`, except those named in `excluded_inputs`.
pub fn build_sibling_link(link: &Link, route: &str, excluded_inputs: &[&str]) -> Link {
    link.inputs()
        .filter(|(name, _)| !excluded_inputs.contains(name))
        .fold(Link::new(route), |sibling, (name, text)| sibling.with(name, text))
}

/// Why the limits and tests of a table that came from a search are not valid. `None` for a prespecified rule.
fn describe_search_bias(origin: TableOrigin) -> Option<&'static str> {
    match origin {
        TableOrigin::Prespecified => None,
        TableOrigin::Search => Some(
            "The cut-point was chosen on these same cases, so the ESS is optimistic, and the limits and intervals do \
             not allow for the search.",
        ),
        TableOrigin::LeaveOneOut => Some(
            "Each case was classified by a search on the others, so the predictions are not independent, as the \
             limits and intervals assume.",
        ),
    }
}

/// Warns of a searched or reversed table, of resamples without an ESS, and of NOVOboot's subsample. `link` is the
/// page's own.
pub fn add_sampling_warnings(report: &mut Report, sampling: &SamplingParams, link: &Link) {
    let table = sampling.config.table();
    if let Some(bias) = describe_search_bias(sampling.origin) {
        report.add_warning(
            format!("{bias} The cut-point page has a test that repeats the search."),
            None,
        );
    }
    if table.ess() < 0.0 {
        let [tn, fp, fn_, tp] = table.cells();
        let swapped_link = with_cells(link.clone(), [fp, tn, tp, fn_]);
        report.add_warning(
            "This classifier is worse than chance. The overlap rule looks one way only, so check that the labels are \
             not reversed.",
            Some(Action::new("Swap the predictions", swapped_link)),
        );
    }
    let undefined_probability = sampling.config.model_distribution().undefined_probability();
    if undefined_probability >= MIN_UNDEFINED_PROBABILITY_FOR_WARNING {
        let percentage = Number::Percentage(undefined_probability);
        let scope = if sampling.is_replay() {
            "With the standard bootstrap, "
        } else {
            ""
        };
        let text = format!(
            "{scope}{percentage} of resamples lack one of the actual classes and have no ESS. The limits describe the \
             other resamples."
        );
        report.add_warning(text, None);
    }
    // At a fraction of 1, NOVOboot's subsample is the whole table.
    if sampling.is_replay() && sampling.config.resample_size() < table.total() {
        let standard_link = link.clone().with("sampler", "standard");
        report.add_warning(
            "NOVOboot resamples the model from one random part of the data and ignores the rest, so its lower limit \
             swings with the seed.",
            Some(Action::new("Use the standard bootstrap", standard_link)),
        );
    }
}

pub fn add_replay_size_warning(report: &mut Report) {
    let limit = Number::Count(NovobootEmulator::MAX_DRAW_COUNT);
    let text = format!(
        "This size is above the limit for a replay: the resample size times the replicates may be at most {limit}."
    );
    report.add_warning(text, None);
}

/// The start of a methods paragraph. `has_result` is false until some limit or seed has been computed.
pub fn describe_comparison(sampling: &SamplingParams, has_result: bool) -> String {
    let table = sampling.config.table();
    let verb = if has_result {
        "was compared"
    } else {
        "has not yet been compared"
    };
    let comparison = format!(
        "The classifier ({}; ESS {}%) {verb} with chance by the novometric bootstrap ({SOURCE}), with resamples of {} \
         of the {} cases and a confidence level of {}.",
        format_cells(table.cells()),
        round_ess(table),
        Number::Count(sampling.config.resample_size()),
        Number::Count(table.total()),
        format_input(sampling.confidence.get()),
    );
    match describe_search_bias(sampling.origin) {
        Some(bias) => format!("{comparison} {bias}"),
        None => comparison,
    }
}

/// For example, "25,000 replicates, drawn from the whole table".
pub fn describe_sampler(sampling: &SamplingParams) -> String {
    let replicates = format_count(sampling.config.replicate_count(), "replicate");
    if sampling.is_replay() {
        format!("{replicates}, replaying NOVOboot's procedure")
    } else {
        format!("{replicates}, drawn from the whole table")
    }
}
