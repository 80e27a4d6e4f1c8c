//! The reproducibility probability (RP) of common tests, by nonparametric predictive inference (NPI).
//!
//! RP is the probability that a repeat rejects in the same direction as the original, or that both retain. All
//! C(n + m, n) orderings of m future among n observed values are equally likely (Coolen and BinHimd 2014). An ordering
//! counts towards the lower RP if it forces the decision, and towards the upper RP if it allows it. For a monotone
//! statistic, only its minimum and maximum over the ordering matter.

mod binomial;
mod bootstrap;
mod decision;
mod fisher;
mod hodges_lehmann;
mod rank_null;
mod rank_recurrence;
mod rank_sampling;
mod rank_test;
mod ranked_data;
mod t_test;
#[cfg(test)]
mod tests;
mod urn;

pub use binomial::{BinomialTest, SignCounts};
pub use bootstrap::{BootstrapRepeats, run_npi_bootstrap};
pub use decision::{DecisionRule, MonteCarloConfig, NpiBounds, PointEstimate, TestDecision, TestResult};
pub use fisher::FisherTest;
pub use rank_test::RankTest;
pub use t_test::{TStatistic, TTest};
pub use urn::SuccessCount;
