//! The tools that compare a classifier with chance.

pub mod bootstrap;
pub mod cutpoint;
mod measures;
mod sampling_text;
pub mod seeds;
pub mod setup;

pub use sampling_text::SOURCE;
