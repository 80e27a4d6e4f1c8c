//! The standard measures of a classifier, with confidence intervals from all its cases.

use std::ops::RangeInclusive;

use super::Confusion;
use crate::stats::dist::{Discrete, Hypergeometric, PmfRatio, clopper_pearson, normal_inverse_sf};
use crate::stats::{Bounds, Level, solve};

/// The limits of an odds ratio are sought within e^±80, far beyond those of any table of a billion cases.
const MAX_LN_ODDS_RATIO: f64 = 80.0;
/// The same for a risk ratio, whose score statistic squares the ratio.
const MIN_LN_RISK_RATIO: f64 = -40.0;
const MAX_LN_RISK_RATIO: f64 = 30.0;
/// The search for a risk ratio's limit ends just below the estimate, where the variance can vanish.
const LN_RISK_RATIO_MARGIN: f64 = 1e-12;
/// Counts rarer than this, relative to the mode, are negligible beside any tail probability of an interval.
const TRUNCATION_THRESHOLD: f64 = 1e-30;

/// An estimate with its confidence interval. Either may be infinite.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct IntervalEstimate {
    /// The observed value.
    pub value: f64,
    /// Its confidence interval.
    pub interval: Bounds,
}

/// The measures of accuracy of a confusion matrix. A measure is `None` where it is 0/0.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ClassifierMetrics {
    /// ESS in percent, with Newcombe's hybrid score interval.
    pub ess: IntervalEstimate,
    /// The mean of sensitivity and specificity, as a fraction.
    pub mean_pac: IntervalEstimate,
    /// TP / (TP + FN), with the Clopper–Pearson interval.
    pub sensitivity: Option<IntervalEstimate>,
    /// TN / (TN + FP), with the Clopper–Pearson interval.
    pub specificity: Option<IntervalEstimate>,
    /// TP / (TP + FP), with the Clopper–Pearson interval.
    pub positive_predictive_value: Option<IntervalEstimate>,
    /// TN / (TN + FN), with the Clopper–Pearson interval.
    pub negative_predictive_value: Option<IntervalEstimate>,
    /// TP × TN / (FP × FN), with the exact conditional interval.
    pub odds_ratio: Option<IntervalEstimate>,
    /// The risk of being positive after a positive prediction, over that after a negative one, with Koopman's interval.
    pub risk_ratio: Option<IntervalEstimate>,
    /// Sensitivity / (1 − specificity), with Koopman's interval.
    pub positive_likelihood_ratio: Option<IntervalEstimate>,
    /// (1 − sensitivity) / specificity, with Koopman's interval.
    pub negative_likelihood_ratio: Option<IntervalEstimate>,
}

impl ClassifierMetrics {
    /// Computes every measure of `table`, with intervals at the level `confidence`.
    pub fn new(table: Confusion, confidence: Level) -> Self {
        let Confusion { tn, fp, fn_, tp } = table;
        let z = normal_inverse_sf(confidence.tail_probability());
        let ess = estimate_ess(table, z);
        let to_mean_pac = |ess: f64| (0.5 + ess / 200.0).clamp(0.0, 1.0);
        Self {
            ess,
            mean_pac: IntervalEstimate {
                value: to_mean_pac(ess.value),
                interval: ess.interval.map(to_mean_pac),
            },
            sensitivity: estimate_proportion(tp, fn_, confidence),
            specificity: estimate_proportion(tn, fp, confidence),
            positive_predictive_value: estimate_proportion(tp, fp, confidence),
            negative_predictive_value: estimate_proportion(tn, fn_, confidence),
            odds_ratio: estimate_odds_ratio(table, confidence),
            risk_ratio: estimate_risk_ratio(RiskGroup::new(tp, fp), RiskGroup::new(fn_, tn), z),
            positive_likelihood_ratio: estimate_risk_ratio(RiskGroup::new(tp, fn_), RiskGroup::new(fp, tn), z),
            negative_likelihood_ratio: estimate_risk_ratio(RiskGroup::new(fn_, tp), RiskGroup::new(tn, fp), z),
        }
    }

    /// Replaces the predictive values by those of a population with this `prevalence`, which is taken as known.
    ///
    /// # Formula
    /// The posterior odds are the prior odds times a likelihood ratio, so the ratio's limits give the interval.
    #[must_use]
    pub fn at_prevalence(self, prevalence: Level) -> Self {
        let odds = prevalence.get() / (1.0 - prevalence.get());
        let transform = |ratio: IntervalEstimate, to_probability: &dyn Fn(f64) -> f64| IntervalEstimate {
            value: to_probability(ratio.value),
            interval: Bounds::between(
                to_probability(ratio.interval.lower),
                to_probability(ratio.interval.upper),
            ),
        };
        let to_positive_value = |ratio: f64| (1.0 + (odds * ratio).recip()).recip();
        let to_negative_value = |ratio: f64| (1.0 + odds * ratio).recip();
        Self {
            positive_predictive_value: self
                .positive_likelihood_ratio
                .map(|ratio| transform(ratio, &to_positive_value)),
            negative_predictive_value: self
                .negative_likelihood_ratio
                .map(|ratio| transform(ratio, &to_negative_value)),
            ..self
        }
    }
}

fn estimate_proportion(success_count: u64, failure_count: u64, confidence: Level) -> Option<IntervalEstimate> {
    let trial_count = success_count + failure_count;
    if trial_count == 0 {
        return None;
    }
    Some(IntervalEstimate {
        value: success_count as f64 / trial_count as f64,
        interval: clopper_pearson(success_count, failure_count, confidence),
    })
}

/// Newcombe (1998), method 10.
fn estimate_ess(table: Confusion, z: f64) -> IntervalEstimate {
    let sensitivity_margins = compute_wilson_margins(table.tp, table.positive_count(), z);
    let specificity_margins = compute_wilson_margins(table.tn, table.negative_count(), z);
    let value = table.ess();
    let interval = Bounds {
        lower: value - 100.0 * sensitivity_margins.below.hypot(specificity_margins.below),
        upper: value + 100.0 * sensitivity_margins.above.hypot(specificity_margins.above),
    };
    IntervalEstimate { value, interval }
}

/// The distances from an observed proportion to the ends of its Wilson interval.
struct WilsonMargins {
    below: f64,
    above: f64,
}

fn compute_wilson_margins(success_count: u64, trial_count: u64, z: f64) -> WilsonMargins {
    let x = success_count as f64;
    let n = trial_count as f64;
    let centre_shift = (x + z * z / 2.0) / (n + z * z) - x / n;
    let half_width = z * (x * (n - x) / n + z * z / 4.0).sqrt() / (n + z * z);
    WilsonMargins {
        below: half_width - centre_shift,
        above: half_width + centre_shift,
    }
}

/// Fisher's noncentral hypergeometric distribution, up to a constant factor.
struct NoncentralHypergeometric {
    central: Hypergeometric,
    odds_ratio: f64,
}

impl Discrete for NoncentralHypergeometric {
    fn support(&self) -> RangeInclusive<u64> {
        self.central.support()
    }

    fn mode(&self) -> u64 {
        let support = self.support();
        solve::find_partition_point(*support.start()..*support.end(), |k| {
            let PmfRatio { numerator, denominator } = self.pmf_ratio(k as f64);
            numerator < denominator
        })
    }

    /// Only `truncated_pmf` is called, which evaluates this at the mode alone. The mode's mass is taken as 1.
    fn ln_pmf_unchecked(&self, _: u64) -> f64 {
        0.0
    }

    fn pmf_ratio(&self, k: f64) -> PmfRatio {
        let PmfRatio { numerator, denominator } = self.central.pmf_ratio(k);
        PmfRatio {
            numerator: numerator * self.odds_ratio,
            denominator,
        }
    }
}

fn estimate_odds_ratio(table: Confusion, confidence: Level) -> Option<IntervalEstimate> {
    let Confusion { tn, fp, fn_, tp } = table;
    let value = (tp * tn) as f64 / (fp * fn_) as f64;
    if value.is_nan() {
        return None;
    }
    let interval = Bounds {
        lower: find_odds_ratio_lower_limit([[tp, fn_], [fp, tn]], confidence),
        upper: find_odds_ratio_lower_limit([[fn_, tp], [tn, fp]], confidence).recip(),
    };
    Some(IntervalEstimate { value, interval })
}

/// The odds ratio under which the first cell is at least its observed count with the interval's tail probability.
fn find_odds_ratio_lower_limit(cells: [[u64; 2]; 2], confidence: Level) -> f64 {
    let observed_count = cells[0][0];
    if observed_count == 0 || cells[1][1] == 0 {
        return 0.0;
    }
    let compute_ln_tail_ratio = |ln_odds_ratio: f64| {
        let distribution = NoncentralHypergeometric {
            central: Hypergeometric::of_table(cells),
            odds_ratio: ln_odds_ratio.exp(),
        };
        let pmf = distribution.truncated_pmf(TRUNCATION_THRESHOLD);
        let tail_mass: f64 = pmf
            .iter()
            .filter(|&(k, _)| k >= observed_count)
            .map(|(_, mass)| mass)
            .sum();
        let total_mass: f64 = pmf.masses.iter().sum();
        (tail_mass / total_mass / confidence.tail_probability()).ln()
    };
    solve::find_clamped_root(-MAX_LN_ODDS_RATIO, MAX_LN_ODDS_RATIO, compute_ln_tail_ratio)
        .expect("the total mass is at least 1, so the tail ratio is never NaN")
        .exp()
}

/// A row or a column of the table, and one of its two cells.
#[derive(Clone, Copy)]
struct RiskGroup {
    event_count: f64,
    size: f64,
}

impl RiskGroup {
    fn new(event_count: u64, non_event_count: u64) -> Self {
        Self {
            event_count: event_count as f64,
            size: (event_count + non_event_count) as f64,
        }
    }

    fn risk(self) -> f64 {
        self.event_count / self.size
    }
}

fn estimate_risk_ratio(numerator: RiskGroup, denominator: RiskGroup, z: f64) -> Option<IntervalEstimate> {
    let value = numerator.risk() / denominator.risk();
    if value.is_nan() {
        return None;
    }
    let interval = Bounds {
        lower: find_risk_ratio_lower_limit(numerator, denominator, z),
        upper: find_risk_ratio_lower_limit(denominator, numerator, z).recip(),
    };
    Some(IntervalEstimate { value, interval })
}

/// Koopman (1984): the ratio at which the score statistic equals `z`.
fn find_risk_ratio_lower_limit(numerator: RiskGroup, denominator: RiskGroup, z: f64) -> f64 {
    let RiskGroup {
        event_count: x1,
        size: n1,
    } = numerator;
    let RiskGroup {
        event_count: x2,
        size: n2,
    } = denominator;
    if x1 == 0.0 {
        return 0.0;
    }
    let compute_excess_score = |ln_ratio: f64| {
        let ratio = ln_ratio.exp();
        // The maximum-likelihood risk of the denominator's group under `ratio` is the smaller root of a quadratic.
        let linear_coefficient = ratio * (n1 + x2) + x1 + n2;
        let discriminant = linear_coefficient * linear_coefficient - 4.0 * ratio * (n1 + n2) * (x1 + x2);
        let p2 = 2.0 * (x1 + x2) / (linear_coefficient + discriminant.max(0.0).sqrt());
        let variance = ratio * p2 * (1.0 - ratio * p2) / n1 + ratio * ratio * p2 * (1.0 - p2) / n2;
        (x1 / n1 - ratio * x2 / n2) - z * variance.max(0.0).sqrt()
    };
    let ln_estimate = (numerator.risk() / denominator.risk()).ln();
    let search_end = ln_estimate.min(MAX_LN_RISK_RATIO) - LN_RISK_RATIO_MARGIN;
    solve::find_clamped_root(MIN_LN_RISK_RATIO, search_end, compute_excess_score)
        .expect("both groups have cases, so the score is never NaN")
        .exp()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::assert_within;

    fn compute_metrics(cells: [u64; 4]) -> ClassifierMetrics {
        ClassifierMetrics::new(Confusion::new(cells).unwrap(), Level::NINETY_FIVE_PERCENT)
    }

    #[test]
    fn ess_interval_matches_newcombe_example() {
        // Newcombe (1998): 56/70 − 48/80 has the interval 0.0524 to 0.3339.
        let interval = compute_metrics([32, 48, 14, 56]).ess.interval;
        assert_within(interval.lower, 5.24, 0.005);
        assert_within(interval.upper, 33.39, 0.005);
    }

    #[test]
    fn risk_ratio_interval_matches_koopman_example() {
        // Koopman (1984): 36/40 over 16/80 has the interval 2.94 to 7.15.
        let interval = compute_metrics([64, 4, 16, 36]).risk_ratio.unwrap().interval;
        assert_within(interval.lower, 2.94, 0.005);
        assert_within(interval.upper, 7.15, 0.005);
    }

    #[test]
    fn predictive_values_at_a_prevalence_follow_bayes_rule() {
        // Koopman's example again: a sensitivity of 36/40 and a false-positive rate of 16/80.
        let metrics = compute_metrics([64, 16, 4, 36]).at_prevalence(Level::FIVE_PERCENT);
        let positive = metrics.positive_predictive_value.unwrap();
        assert_within(positive.value, 0.05 * 0.9 / (0.05 * 0.9 + 0.95 * 0.2), 1e-12);
        assert_within(positive.interval.lower, 2.94 / (2.94 + 19.0), 0.0005);
        assert_within(positive.interval.upper, 7.15 / (7.15 + 19.0), 0.0005);
        let negative = metrics.negative_predictive_value.unwrap();
        assert_within(negative.value, 0.95 * 0.8 / (0.95 * 0.8 + 0.05 * 0.1), 1e-12);
    }

    #[test]
    fn every_small_table_has_intervals_that_contain_its_ratios() {
        const CELL_VALUE_COUNT: u64 = 5;
        for code in 0..CELL_VALUE_COUNT.pow(4) {
            let cells = [0, 1, 2, 3].map(|digit| code / CELL_VALUE_COUNT.pow(digit) % CELL_VALUE_COUNT);
            if Confusion::new(cells).is_err() {
                continue;
            }
            let metrics = compute_metrics(cells);
            let adjusted = metrics.at_prevalence(Level::FIVE_PERCENT);
            let estimates = [
                metrics.odds_ratio,
                metrics.risk_ratio,
                metrics.positive_likelihood_ratio,
                metrics.negative_likelihood_ratio,
                adjusted.positive_predictive_value,
                adjusted.negative_predictive_value,
            ];
            for IntervalEstimate { value, interval } in estimates.into_iter().flatten() {
                assert!(interval.width() > 0.0, "{cells:?}: {interval:?}");
                assert!(
                    interval.lower <= value && value <= interval.upper,
                    "{cells:?}: {value} is outside {interval:?}"
                );
            }
        }
    }
}
