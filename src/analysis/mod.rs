//! Whole analyses, from typed parameters to a typed output. They know nothing of forms or sentences.

pub mod columns;
pub mod design_matrix;
pub mod evidence;
pub mod grid;
pub mod replication;
pub mod row_selection;
pub mod rrt;
pub mod stage;
pub mod teach;

pub mod classifier;
