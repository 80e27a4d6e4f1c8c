//! Tests on randomised-response surveys, and how well they reproduce.
//!
//! Source: Alghamdi, Coolen and Coolen-Maturi, *Reproducibility of Statistical Tests Based on
//! Randomised Response Data*.

mod arm_sizes;
mod categories;
mod design;
mod design_based;
mod estimate;
mod exact_test;
mod groups;
mod logistic;
mod mrp;
mod npi;
mod plan;
mod pooled;
mod power_curve;
mod privacy_budget;
mod scrambling;
mod small_groups;
mod two_groups;
mod width;

pub use arm_sizes::{ArmComparison, ArmSizes, PlannedArm};
pub use categories::{CategoryDesign, CategoryError};
pub use design::{Design, TraitPosterior};
pub use design_based::{DesignBasedPrevalence, DesignResponse};
pub use estimate::{Answers, Estimate};
pub use exact_test::{ExactTest, RejectionRegion};
pub use groups::{Contrast, homogeneity_p};
pub use logistic::{Coefficient, LogisticFit, LogisticMaximum, ProfileFailure, WeightedAnswer};
pub use mrp::{Bound, Mrp};
pub use npi::Reproducibility;
pub use plan::{ExactSizes, Plan};
pub use pooled::{PrevalenceLikelihood, compute_sandwich_interval};
pub use power_curve::PowerCurve;
pub use privacy_budget::{OutcomeAllocation, Protection, find_matching_parameter};
pub use scrambling::{
    Scrambling, ScramblingModel, UninformativeScrambling, UnrelatedSample, estimate_from_unrelated_samples,
};
pub use small_groups::FreemanHaltonTest;
pub use two_groups::{TwoGroupFit, TwoGroupKind};
pub use width::IntervalPlan;
