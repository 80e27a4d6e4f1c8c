//! Sample size against privacy, as one parameter of one design varies.

use super::designs::CompareOutput;
use crate::analysis::stage::StagePace;
use crate::stats::Probability;
use crate::stats::pace::Pace;

/// The parameter goes from 0 to 1 in this many steps.
const STEP_COUNT: usize = 40;
/// A value is omitted if it needs more than this multiple of the largest sample size of the compared designs.
const MAX_SAMPLE_SIZE_RATIO: f64 = 8.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SweptParameter {
    pub design_index: usize,
    pub parameter_index: usize,
}

/// The privacy and the required sample size at one `value` of the swept parameter.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PrivacyCost {
    pub value: Probability,
    /// ε of the protected answers.
    pub epsilon: f64,
    pub delta: f64,
    pub required_size: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PrivacySweep {
    pub parameter: SweptParameter,
    pub costs: Vec<PrivacyCost>,
}

/// Evaluates each value of `parameter` that gives a valid design with a comparable sample size.
pub async fn sweep_privacy_cost(
    comparison: &CompareOutput,
    parameter: SweptParameter,
    pace: &impl Pace,
) -> PrivacySweep {
    let power = comparison.params.goal.power;
    let base = &comparison.designs[parameter.design_index];
    let largest_size = comparison
        .designs
        .iter()
        .map(|design| design.required_size)
        .max()
        .unwrap_or(0);
    let max_size = MAX_SAMPLE_SIZE_RATIO * largest_size as f64;
    let mut costs = Vec::new();
    for step in 0..=STEP_COUNT {
        let value = Probability::new_clamped(step as f64 / STEP_COUNT as f64);
        let configuration = base.configuration.with_setting(parameter.parameter_index, value);
        let Ok(plan) = configuration.and_then(|configuration| base.plan.with_design(configuration.design)) else {
            continue;
        };
        if plan.normal_size(power) > max_size {
            continue;
        }
        let Ok(sizes) = plan
            .exact_sizes(power, &StagePace::new(pace, step, STEP_COUNT + 1))
            .await
        else {
            continue;
        };
        let design = plan.test().design;
        costs.push(PrivacyCost {
            value,
            epsilon: comparison.params.protection.epsilon(design),
            delta: design.delta(),
            required_size: sizes.stable,
        });
    }
    PrivacySweep { parameter, costs }
}
