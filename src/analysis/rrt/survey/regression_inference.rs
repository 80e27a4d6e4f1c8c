//! Intervals and p-values for the slopes of the regression of the hidden trait.

use super::regression::{CoefficientErrors, TraitRegressionOutput};
use crate::analysis::design_matrix::TermCoding;
use crate::analysis::stage::StagePace;
use crate::stats::pace::Pace;
use crate::stats::regression::Observations;
use crate::stats::rrt::{Coefficient, LogisticFit, ProfileFailure};
use crate::stats::{Bounds, Level, LnProbability};

/// Each interval takes several fits, so that more slopes than this would take minutes…
const MAX_PROFILED_SLOPE_COUNT: usize = 60;
/// …as would a larger product of the row count and the squared slope count.
const MAX_PROFILE_WORK: f64 = 1e9;

/// The profile-likelihood intervals of a regression, on the scale of log odds.
#[derive(Debug, Clone, PartialEq)]
pub enum ProfileIntervals {
    /// One for each slope. A limit may be infinite.
    Complete(Vec<Bounds>),
    /// The interval of the only slope that diverges.
    Diverging {
        column: usize,
        interval: Bounds,
    },
    Failed(ProfileFailure),
    TooLarge,
    /// The rows are weighted or dependent, or there is no maximum to start from.
    NotApplicable,
    Pending,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SlopeIntervalMethod {
    Profile,
    Wald,
    Sandwich {
        degrees_of_freedom: u64,
    },
    /// A complex sample has too few clusters for the number of coefficients.
    Unavailable,
}

#[derive(Debug, Clone, PartialEq)]
pub struct RegressionInference {
    pub confidence: Level,
    pub method: SlopeIntervalMethod,
    /// The intercept, then one for each slope. Empty if the fit has no coefficients.
    pub coefficients: Vec<CoefficientSummary>,
}

/// A coefficient on the scale of log odds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CoefficientSummary {
    pub estimate: f64,
    /// `None` for [`SlopeIntervalMethod::Unavailable`].
    pub uncertainty: Option<CoefficientUncertainty>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CoefficientUncertainty {
    pub standard_error: f64,
    pub interval: Bounds,
    /// Of the Wald test.
    pub p_value: LnProbability,
}

/// Profiles every slope, if the sampling design and the size of the model allow it.
pub async fn profile_slopes(output: &TraitRegressionOutput, confidence: Level, pace: &impl Pace) -> ProfileIntervals {
    if output.errors != CoefficientErrors::ModelBased {
        return ProfileIntervals::NotApplicable;
    }
    let table = &output.table;
    let slope_count = table.column_count() - 1;
    let work = table.row_count() as f64 * (slope_count * slope_count) as f64;
    let is_too_large = slope_count > MAX_PROFILED_SLOPE_COUNT || work > MAX_PROFILE_WORK;
    let maximum = &output.maximum;
    match &maximum.fit {
        LogisticFit::Fitted { .. } if is_too_large => ProfileIntervals::TooLarge,
        LogisticFit::Fitted { .. } => {
            let mut intervals = Vec::new();
            for column in 0..slope_count {
                let stage = StagePace::new(pace, column, slope_count);
                match maximum
                    .find_profile_interval(table, &output.answers, column, confidence, &stage)
                    .await
                {
                    Ok(interval) => intervals.push(interval),
                    Err(failure) => return ProfileIntervals::Failed(failure),
                }
            }
            ProfileIntervals::Complete(intervals)
        }
        // Along a numeric covariate the boundary is a step, whose profile has many local maxima.
        LogisticFit::OnBoundary(columns) if !is_too_large && is_single_indicator(output, columns) => {
            let column = columns[0];
            match maximum
                .find_profile_interval(table, &output.answers, column, confidence, pace)
                .await
            {
                Ok(interval) => ProfileIntervals::Diverging { column, interval },
                Err(_) => ProfileIntervals::NotApplicable,
            }
        }
        LogisticFit::OnBoundary(_) | LogisticFit::NotConverged => ProfileIntervals::NotApplicable,
    }
}

fn is_single_indicator(output: &TraitRegressionOutput, columns: &[usize]) -> bool {
    let &[column] = columns else {
        return false;
    };
    let term_index = column.checked_sub(output.table.item_term_count());
    term_index.is_none_or(|index| matches!(output.table.matrix.terms[index].coding, TermCoding::Indicator(_)))
}

pub fn summarise_coefficients(
    output: &TraitRegressionOutput,
    profile: &ProfileIntervals,
    confidence: Level,
) -> RegressionInference {
    let mut coefficients: &[Coefficient] = match &output.maximum.fit {
        LogisticFit::Fitted { coefficients, .. } => coefficients,
        LogisticFit::OnBoundary(_) | LogisticFit::NotConverged => &[],
    };
    let method = match (&output.errors, profile) {
        (CoefficientErrors::ModelBased, ProfileIntervals::Complete(_)) => SlopeIntervalMethod::Profile,
        (CoefficientErrors::ModelBased, _) => SlopeIntervalMethod::Wald,
        (CoefficientErrors::Unavailable, _) => SlopeIntervalMethod::Unavailable,
        (CoefficientErrors::Sandwich(sandwich), _) => {
            coefficients = &sandwich.coefficients;
            SlopeIntervalMethod::Sandwich {
                degrees_of_freedom: sandwich.degrees_of_freedom,
            }
        }
    };
    let mut summaries = Vec::new();
    for (index, coefficient) in coefficients.iter().enumerate() {
        let mut uncertainty = compute_wald_uncertainty(*coefficient, method, confidence);
        if let (Some(uncertainty), ProfileIntervals::Complete(intervals)) = (&mut uncertainty, profile)
            && index > 0
        {
            uncertainty.interval = intervals[index - 1];
        }
        summaries.push(CoefficientSummary {
            estimate: coefficient.estimate,
            uncertainty,
        });
    }
    RegressionInference {
        confidence,
        method,
        coefficients: summaries,
    }
}

fn compute_wald_uncertainty(
    coefficient: Coefficient,
    method: SlopeIntervalMethod,
    confidence: Level,
) -> Option<CoefficientUncertainty> {
    let standard_error = coefficient.standard_error;
    match method {
        SlopeIntervalMethod::Profile | SlopeIntervalMethod::Wald => Some(CoefficientUncertainty {
            standard_error,
            interval: coefficient.wald_interval(confidence),
            p_value: coefficient.wald_p_value(),
        }),
        // Clusters with identical scores give a variance of 0, or one that rounding makes negative.
        SlopeIntervalMethod::Sandwich { degrees_of_freedom } if standard_error > 0.0 => Some(CoefficientUncertainty {
            standard_error,
            interval: coefficient.compute_t_interval(degrees_of_freedom, confidence),
            p_value: coefficient.compute_t_p_value(degrees_of_freedom),
        }),
        SlopeIntervalMethod::Sandwich { .. } | SlopeIntervalMethod::Unavailable => None,
    }
}
