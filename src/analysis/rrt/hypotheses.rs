//! The hypotheses of a test of a prevalence, and the power with which to distinguish them.

use crate::stats::rrt::{Design, ExactTest, Plan};
use crate::stats::{Alternative, Error, Level, Probability};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hypotheses {
    pub null_prevalence: Probability,
    /// The prevalence at which power is computed.
    pub alternative_prevalence: Probability,
    pub alternative: Alternative,
    pub alpha: Level,
}

impl Hypotheses {
    pub fn create_test(self, design: Design) -> ExactTest {
        ExactTest::new(design, self.null_prevalence, self.alpha, self.alternative)
    }

    /// Whether `alternative_prevalence` satisfies the alternative hypothesis.
    pub fn is_coherent(self) -> bool {
        match self.alternative {
            Alternative::Greater => self.alternative_prevalence > self.null_prevalence,
            Alternative::Less => self.alternative_prevalence < self.null_prevalence,
            Alternative::TwoSided => self.alternative_prevalence != self.null_prevalence,
        }
    }
}

/// Hypotheses, and the target power of their test.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PowerGoal {
    pub hypotheses: Hypotheses,
    pub power: Level,
}

impl PowerGoal {
    /// # Errors
    /// If `power` does not exceed the significance level.
    pub fn validate(self) -> Result<Self, Error> {
        if self.power <= self.hypotheses.alpha {
            return Err(Error::PowerBelowLevel {
                power: self.power.get(),
                alpha: self.hypotheses.alpha.get(),
            });
        }
        Ok(self)
    }

    /// # Errors
    /// As [`Self::validate`] and [`Plan::new`].
    pub fn create_plan(self, design: Design) -> Result<Plan, Error> {
        let hypotheses = self.validate()?.hypotheses;
        Plan::new(hypotheses.create_test(design), hypotheses.alternative_prevalence)
    }
}
