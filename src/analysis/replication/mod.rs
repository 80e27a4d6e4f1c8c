//! The analyses of whether an ordinary result holds in a repeat.

pub mod agreement_curve;
pub mod data;
pub mod outcome;
pub mod printed;
pub mod result;
pub mod summary;
