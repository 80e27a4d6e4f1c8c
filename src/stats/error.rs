//! The error type of the library.

use super::Alternative;

/// Why a quantity does not exist for the given arguments.
///
/// Each variant holds the offending values, and its message names them. A field called `parameter` is the name of the
/// argument or expression at fault.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message defines its fields")]
pub enum Error {
    /// A probability is outside [0, 1], or NaN.
    #[error("probability {value} is not in [0, 1]")]
    InvalidProbability { value: f64 },
    /// A level is outside (0, 1), or NaN.
    #[error("level {value} is not in (0, 1)")]
    InvalidLevel { value: f64 },
    /// A count that must be positive is 0.
    #[error("{parameter} is 0, but must be at least 1")]
    ZeroCount { parameter: &'static str },
    /// A count is larger than the total that contains it.
    #[error("{parameter} = {count} exceeds the total of {total}")]
    CountExceedsTotal {
        parameter: &'static str,
        count: u64,
        total: u64,
    },
    /// A sample is too small for the method.
    #[error("{parameter} = {count} is below the minimum of {minimum}")]
    TooFewObservations {
        parameter: &'static str,
        count: u64,
        minimum: u64,
    },
    /// An exact computation would take too much time or memory.
    #[error("{parameter} = {size} exceeds the limit of {limit} for the exact computation")]
    SizeLimitExceeded {
        parameter: &'static str,
        size: u64,
        limit: u64,
    },
    /// A function has the same sign at both ends of the search interval.
    #[error("no root is bracketed: f({low}) = {value_at_low} and f({high}) = {value_at_high}")]
    RootNotBracketed {
        low: f64,
        high: f64,
        value_at_low: f64,
        value_at_high: f64,
    },
    /// A root search met NaN, or reached its iteration limit.
    #[error("the root search did not converge on [{low}, {high}] after {iteration_count} iterations")]
    RootNotConverged { low: f64, high: f64, iteration_count: u32 },

    /// The answers of a randomised-response design are independent of the trait.
    #[error("yes_if_trait = {yes_if_trait} equals yes_if_not = {yes_if_not}, so the prevalence is not identifiable")]
    UninformativeDesign { yes_if_trait: f64, yes_if_not: f64 },
    /// A forced-response design has no truthful answers.
    #[error("forced_yes = {forced_yes} and forced_no = {forced_no} must sum to less than 1")]
    EveryAnswerForced { forced_yes: f64, forced_no: f64 },
    /// The two groups of a two-parameter design have the same randomisation probability.
    #[error("both groups have gamma = {gamma}, so the second parameter is not identifiable")]
    IdenticalGroupProbabilities { gamma: f64 },
    /// The null and the alternative prevalence give the same distribution of answers.
    #[error("the alternative prevalence equals the null prevalence, {prevalence}")]
    EqualHypotheses { prevalence: f64 },
    /// The prevalence at which power is requested belongs to the null hypothesis.
    #[error(
        "prevalence {prevalence} is not in the alternative {alternative:?} to the null prevalence {null_prevalence}"
    )]
    PrevalenceNotInAlternative {
        prevalence: f64,
        null_prevalence: f64,
        alternative: Alternative,
    },
    /// A target power is not above the significance level.
    #[error("power = {power} must exceed alpha = {alpha}")]
    PowerBelowLevel { power: f64, alpha: f64 },
    /// A plan needs more respondents than the search covers. `required` is approximate.
    #[error("the required sample size of about {required} exceeds the limit of {limit}")]
    TooManyRespondents { required: u64, limit: u64 },

    /// Neither sample has a positive standard deviation.
    #[error("the larger standard deviation is {max_sd}, but must be positive")]
    NoVariance { max_sd: f64 },
    /// A test statistic is too large to square.
    #[error("the test statistic {statistic:e} overflows: the standard error is negligible beside the difference")]
    StatisticOverflow { statistic: f64 },
    /// The tail approximation of an adaptive level is undefined.
    #[error("the penalised cutoff χ² + ln b + C = {cutoff} must be positive")]
    NonPositivePenalisedCutoff { cutoff: f64 },
    /// The formula for an adaptive level gives 1 or more.
    #[error("the adaptive level exp({ln_level}) is not below 1")]
    LevelReachesOne { ln_level: f64 },
    /// No supported group size reaches the target power.
    #[error(
        "effect size f = {effect_size} does not reach the target power with {max_group_size} observations per group"
    )]
    EffectTooSmall { effect_size: f64, max_group_size: u64 },

    /// An actual class has no cases.
    #[error("both actual classes need a case, but there are {negative_count} negatives and {positive_count} positives")]
    EmptyClass { negative_count: u64, positive_count: u64 },
    /// A bootstrap resample cannot hold both classes.
    #[error("fraction = {fraction} gives a resample size of {size}, below the minimum of 2")]
    ResampleTooSmall { fraction: f64, size: u64 },
    /// A score has one distinct value.
    #[error("every score equals {score}, so no cutpoint exists")]
    ConstantScore { score: f64 },

    /// `column` is a linear combination of the columns `on`, or is constant if there are none.
    #[error("column {column} is a linear combination of the intercept and the columns {on:?}")]
    Collinear { column: usize, on: Vec<usize> },
    /// The values of a predictor are too close together.
    #[error("the range of column {column} is so small that its coefficient would overflow")]
    ColumnRangeTooSmall { column: usize },
    /// The response has zero variance.
    #[error("the response is constant over all {row_count} rows")]
    ConstantResponse { row_count: usize },
    /// The residual sum of squares is zero.
    #[error("the {predictor_count} predictors fit the response exactly, so the residual variance is 0")]
    PerfectFit { predictor_count: usize },
}
