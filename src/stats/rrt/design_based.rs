//! The prevalence under a complex sample, or under designs that differ by row.
//!
//! The interval is that of Korn and Graubard (1998), applied to the share of yes answers. With several designs, it
//! uses the one design whose randomisation variances are the rows' averages.

use super::{Design, Estimate};
use crate::stats::dist::compute_beta_tails;
use crate::stats::solve::find_clamped_root;
use crate::stats::survey::{ComplexSample, DomainMean, compute_t_multiplier};
use crate::stats::{Bounds, Level, LnProbability, Probability};

/// A share this close to 0 or 1 differs from it by rounding error only.
const BOUNDARY_TOLERANCE: f64 = 1e-12;
/// A variance below this is rounding error.
const MIN_VARIANCE: f64 = 1e-24;
/// A limit is searched for between the logits ± this, where the inverse logit is still a normal double.
const MAX_LOGIT: f64 = 700.0;

/// One answer, and the design under which it was given.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DesignResponse {
    /// Whether the answer was yes.
    pub is_yes: bool,
    /// The respondent's design.
    pub design: Design,
}

impl DesignResponse {
    /// (z − b)/(a − b), whose expectation is 1 with the trait and 0 without it.
    pub fn transform(self) -> f64 {
        self.design.unconstrained_prevalence(f64::from(self.is_yes))
    }
}

/// The weighted mean of transformed answers, with approximate inference.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DesignBasedPrevalence {
    /// The unconstrained estimate, with its variance and design effect.
    pub mean: DomainMean,
    /// The two values of a transformed answer under the equivalent single design.
    value_range: Bounds,
    /// The position of the estimate in `value_range`, from 0 to 1.
    share: f64,
    /// The effective sample size, before the adjustment for degrees of freedom.
    effective_size: f64,
}

impl DesignBasedPrevalence {
    /// `get_response` takes an index into `rows`. Returns `None` if no row has a positive weight.
    pub fn new(sample: &ComplexSample, rows: &[u32], get_response: impl Fn(usize) -> DesignResponse) -> Option<Self> {
        let get_value = |position: usize| get_response(position).transform();
        // The true value y is 0 or 1, so E r(r − 1) = Var r + y² − y is the randomisation variance.
        let get_randomisation_variance = |position: usize| get_value(position) * (get_value(position) - 1.0);
        let mean = DomainMean::estimate(sample, rows, get_value)?.correct_for_finite_population(
            sample,
            rows,
            get_value,
            get_randomisation_variance,
        );
        let mut squared_share_sum = 0.0;
        let mut variance_if_trait = 0.0;
        let mut variance_if_not = 0.0;
        for (position, &row) in rows.iter().enumerate() {
            let response = get_response(position);
            let squared_share = (sample.get_weight(row as usize) / mean.weight_sum).powi(2);
            squared_share_sum += squared_share;
            variance_if_trait += squared_share * response.design.unit_variance(Probability::ONE);
            variance_if_not += squared_share * response.design.unit_variance(Probability::ZERO);
        }
        // The two values are the roots of x² − (1 + V₁ − V₀) x − V₀.
        let root_sum = 1.0 + (variance_if_trait - variance_if_not) / squared_share_sum;
        let width = (root_sum * root_sum + 4.0 * variance_if_not / squared_share_sum).sqrt();
        let value_range = Bounds::between((root_sum - width) / 2.0, (root_sum + width) / 2.0);
        let mut share = ((mean.estimate - value_range.lower) / width).clamp(0.0, 1.0);
        let is_on_boundary = share * (1.0 - share) < BOUNDARY_TOLERANCE;
        if is_on_boundary {
            share = share.round();
        }
        let row_count = mean.row_count as f64;
        let effective_size = if is_on_boundary || mean.variance < MIN_VARIANCE {
            squared_share_sum.recip()
        } else {
            share * (1.0 - share) * width * width / mean.variance * row_count / (row_count - 1.0)
        };
        Some(Self {
            mean,
            value_range,
            share,
            effective_size: effective_size.min(row_count),
        })
    }

    /// The interval before it is restricted to [0, 1]. `None` if there are no degrees of freedom.
    pub fn compute_unconstrained_interval(&self, confidence: Level) -> Option<Bounds> {
        let size = self.compute_adjusted_size(confidence)?;
        let shares = Bounds {
            lower: find_lower_limit(self.share, size, confidence),
            upper: 1.0 - find_lower_limit(1.0 - self.share, size, confidence),
        };
        Some(shares.map(|share| self.value_range.lower + self.value_range.width() * share))
    }

    /// The estimate within [0, 1]. It has no variance and no interval if there are no degrees of freedom.
    pub fn to_estimate(&self, confidence: Level) -> Estimate {
        let interval = self.compute_unconstrained_interval(confidence);
        Estimate::from_unconstrained(self.mean.estimate, interval.map(|_| self.mean.variance), interval)
    }

    /// The two-sided p-value, which is below 1 − `confidence` exactly when the interval excludes `null_prevalence`.
    ///
    /// `None` if there are no degrees of freedom.
    pub fn compute_p_value(&self, null_prevalence: Probability, confidence: Level) -> Option<LnProbability> {
        let size = self.compute_adjusted_size(confidence)?;
        let null_share = ((null_prevalence.get() - self.value_range.lower) / self.value_range.width()).clamp(0.0, 1.0);
        let upper_tail = compute_upper_tail(self.share, size, null_share, 1.0 - null_share);
        let lower_tail = compute_upper_tail(1.0 - self.share, size, 1.0 - null_share, null_share);
        Some(LnProbability::from_ln(upper_tail.ln().min(lower_tail.ln())).doubled())
    }

    fn compute_adjusted_size(&self, confidence: Level) -> Option<f64> {
        if self.mean.degrees_of_freedom == 0 {
            return None;
        }
        let simple_multiplier = compute_t_multiplier(self.mean.row_count - 1, confidence);
        let design_multiplier = compute_t_multiplier(self.mean.degrees_of_freedom, confidence);
        Some(self.effective_size * (simple_multiplier / design_multiplier).powi(2))
    }
}

/// P(X ≥ `share` × `size`) for a binomial with success probability `p` = 1 − `q`, extended to real counts.
fn compute_upper_tail(share: f64, size: f64, p: f64, q: f64) -> LnProbability {
    if share == 0.0 || q == 0.0 {
        return LnProbability::ONE;
    }
    if p == 0.0 {
        return LnProbability::ZERO;
    }
    compute_beta_tails(share * size, (1.0 - share) * size + 1.0, p, q).lower
}

/// Clopper and Pearson's lower limit, extended to real counts.
fn find_lower_limit(share: f64, size: f64, confidence: Level) -> f64 {
    if share == 0.0 {
        return 0.0;
    }
    let expit = |logit: f64| 1.0 / (1.0 + (-logit).exp());
    let compute_residual = |logit: f64| {
        compute_upper_tail(share, size, expit(logit), expit(-logit)).ln() - confidence.tail_probability().ln()
    };
    expit(find_clamped_root(-MAX_LOGIT, MAX_LOGIT, compute_residual).expect("the residual is finite and monotone"))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::rrt::Answers;
    use crate::stats::survey::SampledUnit;
    use crate::stats::testing::{assert_within, for_each_seed, to_probability};

    const CONFIDENCE: Level = Level::NINETY_FIVE_PERCENT;

    #[test]
    fn a_simple_random_sample_gets_the_exact_interval() {
        let rows: Vec<u32> = (0..40).collect();
        let forced = Design::forced(to_probability(0.15), to_probability(0.1)).unwrap();
        for design in [forced, Design::warner(to_probability(0.25)).unwrap(), Design::DIRECT] {
            for yes_count in [0, 1, 17, 40] {
                let create_response = |position: usize| DesignResponse {
                    is_yes: rows[position] < yes_count,
                    design,
                };
                let prevalence =
                    DesignBasedPrevalence::new(&ComplexSample::simple(40), &rows, create_response).unwrap();
                let actual = prevalence.compute_unconstrained_interval(CONFIDENCE).unwrap();
                let answers = Answers::new(yes_count.into(), 40).unwrap();
                let expected = answers.compute_unconstrained_interval(design, CONFIDENCE);
                assert_within(actual.lower, expected.lower, 1e-9);
                assert_within(actual.upper, expected.upper, 1e-9);
            }
        }
    }

    #[test]
    fn the_interval_covers_under_weights_clusters_and_mixed_designs() {
        const RUN_COUNT: u64 = 600;
        let designs = [
            Design::forced(to_probability(0.15), to_probability(0.1)).unwrap(),
            Design::warner(to_probability(0.15)).unwrap(),
        ];
        let rows: Vec<u32> = (0..300).collect();
        let mut covered_count = 0;
        for_each_seed(RUN_COUNT, |rng| {
            let mut units = Vec::new();
            let mut responses = Vec::new();
            for cluster in 0..30 {
                let cluster_prevalence = to_probability(rng.random_range(0.0..0.6));
                for index in 0..10 {
                    units.push(Some(SampledUnit {
                        weight: rng.random_range(0.3..3.0),
                        stratum: cluster % 3,
                        cluster: Some(cluster),
                    }));
                    let design = designs[index % 2];
                    let is_yes = rng.random_bool(design.yes_probability(cluster_prevalence).get());
                    responses.push(DesignResponse { is_yes, design });
                }
            }
            let sample = ComplexSample::new(units).unwrap();
            let prevalence = DesignBasedPrevalence::new(&sample, &rows, |position| responses[position]).unwrap();
            let is_covered = prevalence.to_estimate(CONFIDENCE).interval.unwrap().contains(0.3);
            let p_value = prevalence.compute_p_value(to_probability(0.3), CONFIDENCE).unwrap();
            assert_eq!(is_covered, p_value.get() >= 0.05);
            covered_count += u64::from(is_covered);
        });
        // Three standard errors of the simulation are 0.027.
        assert_within(covered_count as f64 / RUN_COUNT as f64, 0.955, 0.027);
    }
}
