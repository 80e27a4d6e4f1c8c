//! The 2×2 table of actual against predicted classes.

use crate::stats::Error;
use crate::stats::evidence::TwoProportions;

/// A confusion matrix with at least one case in each actual class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Confusion {
    pub(super) tn: u64,
    pub(super) fp: u64,
    pub(super) fn_: u64,
    pub(super) tp: u64,
}

/// The conventional names for ranges of ESS.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Strength {
    /// ESS below 0.
    WorseThanChance,
    /// ESS from 0 to below 25.
    RelativelyWeak,
    /// ESS from 25 to below 50.
    Moderate,
    /// ESS from 50 to below 75.
    RelativelyStrong,
    /// ESS from 75 to below 90.
    Strong,
    /// ESS of 90 or more.
    VeryStrong,
}

impl Confusion {
    /// Creates a table from the counts TN, FP, FN and TP: actual classes in rows, negative first.
    ///
    /// # Errors
    ///
    /// [`Error::EmptyClass`] if TN + FP or FN + TP is 0.
    pub fn new([tn, fp, fn_, tp]: [u64; 4]) -> Result<Self, Error> {
        let negative_count = tn + fp;
        let positive_count = fn_ + tp;
        if negative_count == 0 || positive_count == 0 {
            return Err(Error::EmptyClass {
                negative_count,
                positive_count,
            });
        }
        Ok(Self { tn, fp, fn_, tp })
    }

    /// The counts TN, FP, FN and TP, in the order that [`Confusion::new`] takes.
    pub fn cells(self) -> [u64; 4] {
        [self.tn, self.fp, self.fn_, self.tp]
    }

    /// The number of actual negatives, TN + FP.
    pub fn negative_count(self) -> u64 {
        self.tn + self.fp
    }

    /// The number of actual positives, FN + TP.
    pub fn positive_count(self) -> u64 {
        self.fn_ + self.tp
    }

    /// The number of cases, N.
    pub fn total(self) -> u64 {
        self.negative_count() + self.positive_count()
    }

    /// Effect strength for sensitivity: 100 (sensitivity + specificity − 1).
    ///
    /// It is one division of exact integers, so tables with equal ESS give the very same double.
    pub fn ess(self) -> f64 {
        compute_ess(
            self.tp as f64,
            self.fp as f64,
            self.positive_count() as f64,
            self.negative_count() as f64,
        )
    }

    /// The true-positive rate, TP / (TP + FN).
    pub fn sensitivity(self) -> f64 {
        self.tp as f64 / self.positive_count() as f64
    }

    /// The true-negative rate, TN / (TN + FP).
    pub fn specificity(self) -> f64 {
        self.tn as f64 / self.negative_count() as f64
    }

    /// The conventional range that this ESS falls in.
    pub fn strength(self) -> Strength {
        match self.ess() {
            ..0.0 => Strength::WorseThanChance,
            ..25.0 => Strength::RelativelyWeak,
            ..50.0 => Strength::Moderate,
            ..75.0 => Strength::RelativelyStrong,
            ..90.0 => Strength::Strong,
            _ => Strength::VeryStrong,
        }
    }

    /// The rates of positive predictions in the two actual classes, for Fisher's test.
    pub fn as_proportions(self) -> TwoProportions {
        TwoProportions::new([self.tp, self.fp], [self.positive_count(), self.negative_count()])
            .expect("both classes have cases")
    }
}

/// The formula of [`Confusion::ess`], for counts that are already doubles.
#[inline]
pub(super) fn compute_ess(tp: f64, fp: f64, positive_count: f64, negative_count: f64) -> f64 {
    100.0 * (tp * negative_count - fp * positive_count) / (positive_count * negative_count)
}
