//! Design-based inference for samples with weights, strata and clusters.
//!
//! Variances are by Taylor linearisation, with clusters treated as drawn with replacement within strata
//! (Korn and Graubard 1999, *Analysis of Health Surveys*, chapter 2).

mod comparison;
mod mean;
mod sample;
mod welch;

pub use comparison::{DomainDifferences, DomainUnion, DomainValues};
pub use mean::{DomainMean, compute_t_interval, compute_t_multiplier};
pub use sample::{ComplexSample, InvalidPopulation, InvalidWeight, SampledUnit};
pub use welch::WelchAnova;
