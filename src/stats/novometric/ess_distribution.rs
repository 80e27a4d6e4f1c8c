//! The exact distribution of ESS over resamples.
//!
//! Given the number of actual positives, TP and FP are independent binomials. For resamples of m cases, one value of
//! the CDF therefore costs O(m): there are O(√m) such strata, with O(√m) values of TP in each.

use super::Confusion;
use super::confusion::compute_ess;
use crate::stats::Probability;
use crate::stats::dist::{Binomial, Discrete, TruncatedPmf};
use crate::stats::pace::Pace;
use crate::stats::random::{self, SeededRng};

/// Tables less probable than this, relative to the most probable, cannot change a sum of doubles and are omitted.
const TRUNCATION_THRESHOLD: f64 = 1e-17;
/// Yielding reads a clock, which costs as much as a small stratum.
const STRATA_PER_YIELD: usize = 8;

/// The distribution of ESS in resamples that hold both actual classes.
///
/// ```
/// use reprise::stats::novometric::{Confusion, EssLaw};
/// use reprise::stats::pace::{Unpaced, finish};
/// let distribution = EssLaw::model(Confusion::new([62, 38, 38, 62])?, 100);
/// assert_eq!(finish(distribution.quantile(0.025, &Unpaced)), 175.0 / 39.0);
/// # Ok::<(), reprise::stats::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct EssLaw {
    size: u64,
    /// The probability that a case is an actual positive.
    prevalence: Probability,
    true_positive_rate: Probability,
    false_positive_rate: Probability,
}

/// A point of the CDF.
#[derive(Debug, Clone, Copy)]
pub(super) struct CdfPoint {
    pub ess: f64,
    pub cdf: f64,
    /// The number of tables whose ESS is at most `ess`.
    pub table_count: u64,
}

/// An attainable value of ESS with its probability.
#[derive(Debug, Clone, Copy)]
pub(super) struct EssMass {
    pub ess: f64,
    pub probability: f64,
}

/// The resamples with one number of actual positives.
struct Stratum {
    positive_count: f64,
    negative_count: f64,
    /// The probability of this stratum.
    weight: f64,
    true_positives: TruncatedPmf,
    false_positives: TruncatedPmf,
    /// P(FP ≥ count) for each count of `false_positives`, followed by 0.
    false_positive_tails: Vec<f64>,
}

impl Stratum {
    /// For each TP, the index of the first FP that brings ESS down to `ess`.
    fn find_boundaries(&self, ess: f64) -> impl Iterator<Item = usize> {
        let slope = self.negative_count / self.positive_count;
        let offset = self.true_positives.start as f64 * slope
            - self.false_positives.start as f64
            - ess / 100.0 * self.negative_count;
        let end = self.false_positives.masses.len() as i32;
        (0..self.true_positives.masses.len() as i32)
            .map(move |index| ((offset + f64::from(index) * slope).ceil() as i32).clamp(0, end) as usize)
    }

    /// This is the innermost loop of every quantile. Kept out of the async caller, its state stays in registers.
    #[inline(never)]
    fn add_to_cdf(&self, point: &mut CdfPoint) {
        let mut probability = 0.0;
        let mut table_count = 0;
        for (boundary, tp_probability) in self.find_boundaries(point.ess).zip(&self.true_positives.masses) {
            probability += tp_probability * self.false_positive_tails[boundary];
            table_count += self.false_positives.masses.len() - boundary;
        }
        point.cdf += self.weight * probability;
        point.table_count += table_count as u64;
    }

    /// Appends every table whose ESS is above `low` and at most `high`.
    fn append_tables(&self, low: f64, high: f64, tables: &mut Vec<EssMass>) {
        let index_ranges = self
            .find_boundaries(high)
            .zip(self.find_boundaries(low))
            .map(|(start, end)| start..end);
        for ((tp, tp_probability), indices) in self.true_positives.iter().zip(index_ranges) {
            tables.extend(indices.map(|index| {
                let fp = self.false_positives.start + index as u64;
                EssMass {
                    ess: compute_ess(tp as f64, fp as f64, self.positive_count, self.negative_count),
                    probability: self.weight * tp_probability * self.false_positives.masses[index],
                }
            }));
        }
    }
}

fn to_proportion(count: u64, total: u64) -> Probability {
    Probability::new_clamped(count as f64 / total as f64)
}

impl EssLaw {
    /// Resamples of `size` whole cases of `table`, drawn with replacement. A size below 2 is raised to 2.
    pub fn model(table: Confusion, size: u64) -> Self {
        Self {
            size: size.max(2),
            prevalence: to_proportion(table.positive_count(), table.total()),
            true_positive_rate: to_proportion(table.tp, table.positive_count()),
            false_positive_rate: to_proportion(table.fp, table.negative_count()),
        }
    }

    /// Resamples of `size` actual and `size` predicted labels, drawn independently from the margins of `table`.
    pub fn chance(table: Confusion, size: u64) -> Self {
        let predicted_positive_rate = to_proportion(table.tp + table.fp, table.total());
        Self {
            true_positive_rate: predicted_positive_rate,
            false_positive_rate: predicted_positive_rate,
            ..Self::model(table, size)
        }
    }

    /// The number of cases in a resample.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The probability that a resample lacks an actual class, and so has no ESS.
    pub fn undefined_probability(&self) -> f64 {
        let positives = Binomial::new(self.size, self.prevalence);
        positives.pmf(0).saturating_add(positives.pmf(self.size)).get()
    }

    /// The expected number of actual positives in a resample, or 1 if that is more.
    pub fn expected_positive_count(&self) -> f64 {
        (self.size as f64 * self.prevalence.get()).max(1.0)
    }

    /// The expected number of actual negatives in a resample, or 1 if that is more.
    pub fn expected_negative_count(&self) -> f64 {
        (self.size as f64 * self.prevalence.complement().get()).max(1.0)
    }

    /// The mean of ESS.
    pub fn mean(&self) -> f64 {
        100.0 * (self.true_positive_rate.get() - self.false_positive_rate.get())
    }

    /// The standard deviation that ESS would have if each class had its expected size.
    pub fn approximate_standard_deviation(&self) -> f64 {
        let compute_variance = |rate: Probability, count: f64| rate.get() * rate.complement().get() / count;
        let variance = compute_variance(self.true_positive_rate, self.expected_positive_count())
            + compute_variance(self.false_positive_rate, self.expected_negative_count());
        100.0 * variance.sqrt()
    }

    /// Draws one resample, as TN, FP, FN and TP. It may lack an actual class.
    pub fn draw(&self, rng: &mut SeededRng) -> [u64; 4] {
        let positive_count = random::sample_binomial(rng, self.size, self.prevalence.get());
        let negative_count = self.size - positive_count;
        let tp = random::sample_binomial(rng, positive_count, self.true_positive_rate.get());
        let fp = random::sample_binomial(rng, negative_count, self.false_positive_rate.get());
        [negative_count - fp, fp, positive_count - tp, tp]
    }

    /// P(ESS ≤ value) for each of `values`.
    ///
    /// A value within rounding of an attainable one may fall on either side of it.
    pub async fn cdf(&self, values: &[f64], pace: &impl Pace) -> Vec<f64> {
        let points = self.compute_cdf_points(values, pace).await;
        points.iter().map(|point| point.cdf.min(1.0)).collect()
    }

    pub(super) async fn compute_cdf_points(&self, values: &[f64], pace: &impl Pace) -> Vec<CdfPoint> {
        let mut points: Vec<CdfPoint> = values
            .iter()
            .map(|&ess| CdfPoint {
                ess,
                cdf: 0.0,
                table_count: 0,
            })
            .collect();
        let add_stratum = |stratum: &Stratum| {
            for point in &mut points {
                stratum.add_to_cdf(point);
            }
        };
        self.for_each_stratum(pace, add_stratum).await;
        points
    }

    /// Lists the tables above `low` and up to `high`, in no order.
    pub(super) async fn list_tables(&self, low: CdfPoint, high: CdfPoint, pace: &impl Pace) -> Vec<EssMass> {
        let mut tables = Vec::with_capacity((high.table_count - low.table_count) as usize);
        self.for_each_stratum(pace, |stratum| stratum.append_tables(low.ess, high.ess, &mut tables))
            .await;
        tables
    }

    async fn for_each_stratum(&self, pace: &impl Pace, mut visit: impl FnMut(&Stratum)) {
        let strata =
            Binomial::new(self.size, self.prevalence).truncated_pmf_in(1..=self.size - 1, TRUNCATION_THRESHOLD);
        let total_probability: f64 = strata.masses.iter().sum();
        let max_probability = strata.masses.iter().copied().fold(0.0, f64::max);
        for (index, (positive_count, probability)) in strata.iter().enumerate() {
            if (index + 1).is_multiple_of(STRATA_PER_YIELD) {
                pace.yield_progress(index as f64 / strata.masses.len() as f64).await;
            }
            let threshold = TRUNCATION_THRESHOLD * max_probability / probability;
            visit(&self.create_stratum(positive_count, probability / total_probability, threshold));
        }
    }

    /// Omits the counts whose probability, relative to the mode's, is below `threshold`.
    fn create_stratum(&self, positive_count: u64, weight: f64, threshold: f64) -> Stratum {
        let negative_count = self.size - positive_count;
        let false_positives = Binomial::new(negative_count, self.false_positive_rate).truncated_pmf(threshold);
        let mut false_positive_tails = vec![0.0; false_positives.masses.len() + 1];
        for (index, probability) in false_positives.masses.iter().enumerate().rev() {
            false_positive_tails[index] = false_positive_tails[index + 1] + probability;
        }
        Stratum {
            positive_count: positive_count as f64,
            negative_count: negative_count as f64,
            weight,
            true_positives: Binomial::new(positive_count, self.true_positive_rate).truncated_pmf(threshold),
            false_positives,
            false_positive_tails,
        }
    }
}
