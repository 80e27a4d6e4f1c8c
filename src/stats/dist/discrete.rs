//! The operations that every unimodal distribution on the integers shares.

use std::ops::RangeInclusive;

use crate::stats::LnProbability;

/// A tail sum stops at a term this small relative to its first term, well below the precision of a double.
const TAIL_TOLERANCE: f64 = 1e-19;

/// The ratio of two neighbouring probabilities, undivided so that either direction costs one division.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PmfRatio {
    /// Proportional to P(X = k + 1).
    pub numerator: f64,
    /// Proportional to P(X = k).
    pub denominator: f64,
}

/// A unimodal distribution on consecutive integers.
///
/// The provided methods sum outward from the mode, by the ratio of neighbouring probabilities.
pub trait Discrete {
    /// The values that have positive probability.
    fn support(&self) -> RangeInclusive<u64>;

    /// A most probable value.
    fn mode(&self) -> u64;

    /// ln P(X = k). The result is unspecified if `k` is outside the support.
    fn ln_pmf_unchecked(&self, k: u64) -> f64;

    /// P(X = k + 1) / P(X = k), for k and k + 1 in the support.
    fn pmf_ratio(&self, k: f64) -> PmfRatio;

    /// P(X = k).
    fn pmf(&self, k: u64) -> LnProbability {
        if self.support().contains(&k) {
            LnProbability::from_ln(self.ln_pmf_unchecked(k))
        } else {
            LnProbability::ZERO
        }
    }

    /// P(X ≥ k).
    fn at_least(&self, k: u64) -> LnProbability {
        let support = self.support();
        if k <= *support.start() {
            return LnProbability::ONE;
        }
        if k > *support.end() {
            return LnProbability::ZERO;
        }
        if k <= self.mode() {
            return self.cdf_exclusive(k).complement();
        }
        let ratios = (k..*support.end()).map(|j| compute_forward_ratio(self, j));
        sum_tail(self.pmf(k), ratios)
    }

    /// P(X < k).
    fn cdf_exclusive(&self, k: u64) -> LnProbability {
        let min = *self.support().start();
        if k <= min || k > self.mode() {
            return self.at_least(k).complement();
        }
        let ratios = (min..k - 1).rev().map(|j| compute_backward_ratio(self, j));
        sum_tail(self.pmf(k - 1), ratios)
    }

    /// P(X ≤ k).
    fn cdf(&self, k: u64) -> LnProbability {
        self.cdf_exclusive(k + 1)
    }

    /// The probabilities within `range` that are at least `relative_cutoff` times the largest of them.
    fn truncated_pmf_in(&self, range: RangeInclusive<u64>, relative_cutoff: f64) -> TruncatedPmf {
        let support = self.support();
        let min = *range.start().max(support.start());
        let max = *range.end().min(support.end());
        if min > max {
            return TruncatedPmf::default();
        }
        let mode = self.mode().clamp(min, max);
        let max_mass = self.pmf(mode).ln().exp();
        // Subnormal numbers are slow and inexact, so they are omitted whatever the cutoff.
        let min_mass = (max_mass * relative_cutoff).max(f64::MIN_POSITIVE);
        let apply_ratio = |mass: &mut f64, ratio: f64| {
            *mass *= ratio;
            Some(*mass).filter(|&mass| mass >= min_mass)
        };
        let backward_ratios = (min..mode).rev().map(|k| compute_backward_ratio(self, k));
        let forward_ratios = (mode..max).map(|k| compute_forward_ratio(self, k));

        let mut masses: Vec<f64> = backward_ratios.scan(max_mass, apply_ratio).collect();
        let start = mode - masses.len() as u64;
        masses.reverse();
        masses.push(max_mass);
        masses.extend(forward_ratios.scan(max_mass, apply_ratio));
        TruncatedPmf { start, masses }
    }

    /// The probabilities that are at least `relative_cutoff` times the largest. There are O(√variance) of them.
    fn truncated_pmf(&self, relative_cutoff: f64) -> TruncatedPmf {
        self.truncated_pmf_in(self.support(), relative_cutoff)
    }
}

/// P(X = k + 1) / P(X = k).
pub(crate) fn compute_forward_ratio(distribution: &(impl Discrete + ?Sized), k: u64) -> f64 {
    let PmfRatio { numerator, denominator } = distribution.pmf_ratio(k as f64);
    numerator / denominator
}

/// P(X = k) / P(X = k + 1).
pub(crate) fn compute_backward_ratio(distribution: &(impl Discrete + ?Sized), k: u64) -> f64 {
    let PmfRatio { numerator, denominator } = distribution.pmf_ratio(k as f64);
    denominator / numerator
}

/// Sums a decreasing sequence that starts at `first_term`. Each of `ratios` is a term divided by the previous one.
fn sum_tail(first_term: LnProbability, ratios: impl Iterator<Item = f64>) -> LnProbability {
    let mut relative_sum: f64 = 1.0;
    let mut relative_term = 1.0;
    for ratio in ratios {
        relative_term *= ratio;
        relative_sum += relative_term;
        if relative_term < TAIL_TOLERANCE {
            break;
        }
    }
    LnProbability::from_ln(first_term.ln() + relative_sum.ln())
}

/// The probabilities of consecutive integers, outside which a distribution is negligible.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TruncatedPmf {
    /// The first integer.
    pub start: u64,
    /// The probabilities of `start`, `start` + 1, and so on.
    pub masses: Vec<f64>,
}

impl TruncatedPmf {
    /// The integers whose probabilities are stored.
    pub fn range(&self) -> RangeInclusive<u64> {
        self.start..=(self.start + self.masses.len() as u64).saturating_sub(1)
    }

    /// The probability of `k`, or 0 outside [`Self::range`].
    pub fn get(&self, k: u64) -> f64 {
        let offset = k.checked_sub(self.start);
        let index = offset.and_then(|offset| usize::try_from(offset).ok());
        index.and_then(|index| self.masses.get(index)).copied().unwrap_or(0.0)
    }

    /// Each integer with its probability, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = (u64, f64)> + '_ {
        (self.start..).zip(self.masses.iter().copied())
    }
}

/// Asserts that the mode, the ratios and both tails of `distribution` agree with direct sums of its PMF.
#[cfg(test)]
pub(super) fn assert_consistent(distribution: &impl Discrete) {
    use crate::stats::testing::assert_close;

    let support = distribution.support();
    let compute_mass = |k: u64| distribution.pmf(k).ln().exp();
    let truncated = distribution.truncated_pmf(0.0);
    assert_close(support.clone().map(compute_mass).sum(), 1.0, 1e-12);
    for k in support.clone() {
        assert!(compute_mass(k) <= compute_mass(distribution.mode()) * (1.0 + 1e-12));
        assert_close(truncated.get(k), compute_mass(k), 1e-11);
        assert_close(distribution.cdf(k).get(), (0..=k).map(compute_mass).sum(), 1e-11);
        assert_close(
            distribution.at_least(k).get(),
            (k..=*support.end()).map(compute_mass).sum(),
            1e-11,
        );
    }
    assert_eq!(distribution.at_least(support.end() + 1), LnProbability::ZERO);
}
