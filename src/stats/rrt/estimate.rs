//! Estimation of the prevalence from a count of yes answers.

use super::Design;
use crate::stats::dist::clopper_pearson;
use crate::stats::{Bounds, Error, Level, Probability};

/// The count of yes answers in a non-empty sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Answers {
    yes: u64,
    total: u64,
}

impl Answers {
    /// `yes` yes answers among `total` answers.
    ///
    /// # Errors
    /// [`Error::ZeroCount`] if `total` is 0, and [`Error::CountExceedsTotal`] if `yes` exceeds `total`.
    pub fn new(yes: u64, total: u64) -> Result<Self, Error> {
        if total == 0 {
            Err(Error::ZeroCount { parameter: "total" })
        } else if yes > total {
            Err(Error::CountExceedsTotal {
                parameter: "yes",
                count: yes,
                total,
            })
        } else {
            Ok(Self { yes, total })
        }
    }

    /// The count of yes answers.
    pub fn yes(self) -> u64 {
        self.yes
    }

    /// The count of no answers.
    pub fn no(self) -> u64 {
        self.total - self.yes
    }

    /// The sample size.
    pub fn total(self) -> u64 {
        self.total
    }

    /// The proportion of yes answers.
    pub fn share(self) -> f64 {
        self.yes as f64 / self.total as f64
    }

    /// The unbiased estimate of the variance of [`Self::share`]. `None` for a sample of one.
    pub fn share_variance(self) -> Option<f64> {
        if self.total == 1 {
            return None;
        }
        let proportion = self.share();
        Some(proportion * (1.0 - proportion) / (self.total - 1) as f64)
    }

    /// Clopper and Pearson's interval for P(yes), mapped to the prevalence. It can reach outside [0, 1].
    pub fn compute_unconstrained_interval(self, design: Design, confidence: Level) -> Bounds {
        clopper_pearson(self.yes, self.no(), confidence).map(|limit| design.unconstrained_prevalence(limit))
    }
}

/// An estimated prevalence.
///
/// ```
/// use reprise::stats::{Level, Probability, rrt::{Answers, Design, Estimate}};
/// let warner = Design::warner(Probability::new(0.7)?)?;
/// let estimate = Estimate::new(warner, Answers::new(6, 30)?, Level::NINETY_FIVE_PERCENT);
/// assert_eq!(estimate.prevalence.get(), 0.0);
/// assert_eq!(format!("{:.3}", estimate.interval.unwrap().upper), "0.214");
/// # Ok::<(), reprise::stats::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    /// The maximum-likelihood estimate.
    pub prevalence: Probability,
    /// The unbiased estimate, which can lie outside [0, 1].
    pub unconstrained: f64,
    /// The unbiased estimate of its variance, with divisor n − 1. `None` for a sample of one.
    pub variance: Option<f64>,
    /// Clopper and Pearson's interval for P(yes), mapped to the prevalence.
    /// `None` if it contains no possible prevalence: the answers then contradict the design.
    pub interval: Option<Bounds>,
}

impl Estimate {
    /// Estimates the prevalence, with an interval at the given confidence.
    pub fn new(design: Design, answers: Answers, confidence: Level) -> Self {
        let variance = answers
            .share_variance()
            .map(|variance| variance / design.slope().powi(2));
        let interval = answers.compute_unconstrained_interval(design, confidence);
        Self::from_unconstrained(
            design.unconstrained_prevalence(answers.share()),
            variance,
            Some(interval),
        )
    }

    /// Restricts an estimate and its interval to [0, 1].
    pub(super) fn from_unconstrained(unconstrained: f64, variance: Option<f64>, interval: Option<Bounds>) -> Self {
        let interval = interval.filter(|interval| interval.upper > 0.0 && interval.lower < 1.0);
        Self {
            prevalence: Probability::new_clamped(unconstrained),
            unconstrained,
            variance,
            interval: interval.map(|interval| interval.map(|limit| Probability::new_clamped(limit).get())),
        }
    }

    /// The square root of the variance.
    pub fn standard_error(&self) -> Option<f64> {
        self.variance.map(f64::sqrt)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::{assert_close, assert_within, to_probability};

    fn estimate_under_warner(yes_count: u64, total: u64) -> Estimate {
        let design = Design::warner(to_probability(0.7)).unwrap();
        Estimate::new(
            design,
            Answers::new(yes_count, total).unwrap(),
            Level::NINETY_FIVE_PERCENT,
        )
    }

    #[test]
    fn an_empty_sample_is_an_error() {
        assert_eq!(Answers::new(0, 0), Err(Error::ZeroCount { parameter: "total" }));
    }

    #[test]
    fn more_yes_answers_than_answers_is_an_error() {
        let expected = Error::CountExceedsTotal {
            parameter: "yes",
            count: 31,
            total: 30,
        };
        assert_eq!(Answers::new(31, 30), Err(expected));
    }

    #[test]
    fn a_negative_estimate_and_its_interval_are_clamped() {
        let estimate = estimate_under_warner(6, 30);
        assert_close(estimate.unconstrained, (0.2 - 0.3) / 0.4, 1e-12);
        assert_eq!(estimate.prevalence.get(), 0.0);
        let interval = estimate.interval.unwrap();
        assert_eq!(interval.lower, 0.0);
        assert_within(interval.upper, 0.214, 5e-4);
    }

    #[test]
    fn answers_that_contradict_the_design_have_no_interval() {
        assert_eq!(estimate_under_warner(2, 30).interval, None);
    }

    #[test]
    fn one_answer_has_no_variance() {
        assert_eq!(estimate_under_warner(1, 1).variance, None);
    }
}
