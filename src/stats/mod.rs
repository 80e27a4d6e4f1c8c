//! The statistical library. It has no dependency on forms, reports or the browser.
//!
//! Counts are `u64`, logarithms are natural, and equation numbers refer to each module's source.

mod alternative;
pub mod dist;
pub(crate) mod elementwise;
mod error;
pub mod evidence;
pub(crate) mod extremes;
mod householder;
pub mod novometric;
pub mod npi;
pub mod outliers;
pub mod pace;
mod probability;
pub mod random;
pub mod regression;
pub mod replication;
pub mod rrt;
mod solve;
pub mod survey;
#[cfg(test)]
pub(crate) mod testing;

pub use alternative::Alternative;
pub use error::Error;
pub use probability::{Bounds, Level, LnProbability, Probability};
