//! The pages on whether an ordinary result holds in a repeat.

pub mod data;
pub mod outcome;
pub mod result;
