//! The difference of two means and Cohen's d, each with its confidence interval.

use super::{Sample, TwoMeans};
use crate::stats::dist::{NoncentralT, normal_inverse_sf};
use crate::stats::{Bounds, Level, LnProbability, solve};

/// Up to this |t|/√df, the quadrature of the noncentral t distribution resolves its integrand. For equal groups
/// it is a d of about 20.
const MAX_SCALED_STATISTIC: f64 = 10.0;
/// A limit of the noncentrality is sought within this many approximate margins of the statistic.
const BRACKET_MARGIN_COUNT: f64 = 10.0;

/// The size of the first mean minus the second.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MeanDifference {
    /// In the units of the data.
    pub difference: f64,
    /// The interval that inverts the test.
    pub interval: Bounds,
    /// The difference over the pooled standard deviation.
    pub cohens_d: f64,
    /// From the noncentral t distribution (Steiger and Fouladi 1997), which is approximate for Welch's test.
    /// `None` for a d so large that the limits cannot be computed accurately.
    pub cohens_d_interval: Option<Bounds>,
}

impl MeanDifference {
    /// `test` must be that of `first` against `second`.
    pub fn new(first: Sample, second: Sample, test: TwoMeans, confidence: Level) -> Self {
        let max_sd = first.sd.max(second.sd);
        let standard_error = max_sd * test.compute_scaled_standard_error();
        // A known standard deviation may belong to a group of one, which has no degrees of freedom.
        let compute_weight = |sample: Sample| sample.size as f64 - if test.df().is_some() { 1.0 } else { 0.0 };
        let compute_term = |sample: Sample| compute_weight(sample) * (sample.sd / max_sd).powi(2);
        let total_weight = compute_weight(first) + compute_weight(second);
        let pooled_sd = max_sd * ((compute_term(first) + compute_term(second)) / total_weight).sqrt();
        let difference = first.mean - second.mean;
        let margin = standard_error * test.critical_value(LnProbability::from_ln((-confidence.get()).ln_1p()));
        let noncentrality_interval = find_noncentrality_interval(test, confidence);
        Self {
            difference,
            interval: Bounds {
                lower: difference - margin,
                upper: difference + margin,
            },
            cohens_d: difference / pooled_sd,
            cohens_d_interval: noncentrality_interval
                .map(|interval| interval.map(|limit| limit * standard_error / pooled_sd)),
        }
    }
}

fn find_noncentrality_interval(test: TwoMeans, confidence: Level) -> Option<Bounds> {
    let t = test.statistic;
    let tail = confidence.tail_probability();
    let z = normal_inverse_sf(tail);
    let Some(df) = test.df() else {
        return Some(Bounds {
            lower: t - z,
            upper: t + z,
        });
    };
    if t.abs() > MAX_SCALED_STATISTIC * df.sqrt() {
        return None;
    }
    let radius = BRACKET_MARGIN_COUNT * z.max(1.0) * (1.0 + t * t / (2.0 * df)).sqrt();
    let find_lower_limit = |t: f64| {
        let compute_residual = |noncentrality| NoncentralT { df, noncentrality }.sf(t).get() - tail;
        solve::find_root(t - radius, t + radius, compute_residual).ok()
    };
    Some(Bounds {
        lower: find_lower_limit(t)?,
        upper: -find_lower_limit(-t)?,
    })
}
