//! Checks a published p-value against its own test statistic, allowing for how both were rounded.

mod check;
mod estimate;
mod number;
mod p_value;
mod statistic;

pub use check::{Consistency, ConsistencyCheck, PValueRange, Sidedness, Tail};
pub use estimate::{EstimateCheck, ReportedEstimate, ReportedScale, ReportedUncertainty};
pub use number::{Relation, RoundedNumber};
pub use p_value::{QualifiedPValue, ReportedPValue};
pub use statistic::{ReportedStatistic, Test};
