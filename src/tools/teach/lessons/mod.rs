//! Guided lessons. Every number in an explanation comes from an analysis of the step's own link.

pub mod classifier;
pub mod evidence;
mod page;
pub mod replication;
mod step;
pub mod survey;
