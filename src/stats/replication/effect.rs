//! What a z statistic says about the true effect, in units of its standard error.

use rand::RngExt;
use rand_distr::StandardNormal;

use crate::stats::dist::normal_cdf;
use crate::stats::random::SeededRng;

/// How the true effect is inferred from the original result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EffectModel {
    /// The true effect equals the estimate. This ignores the estimate's uncertainty.
    PlugIn,
    /// A flat prior: the estimate is taken at face value, with its uncertainty.
    Predictive,
    /// The prior that van Zwet, Schwab and Senn (2021) fitted to the trials of the Cochrane database.
    Shrunk,
}

/// One zero-mean normal component of a prior.
struct PriorComponent {
    weight: f64,
    sd: f64,
}

const COCHRANE_PRIOR: [PriorComponent; 4] = [
    PriorComponent { weight: 0.32, sd: 0.61 },
    PriorComponent { weight: 0.31, sd: 1.42 },
    PriorComponent { weight: 0.30, sd: 2.16 },
    PriorComponent { weight: 0.07, sd: 5.64 },
];

#[derive(Debug, Clone, Copy, PartialEq)]
struct NormalComponent {
    weight: f64,
    mean: f64,
    variance: f64,
}

/// The posterior distribution of effect/SE: a mixture of normal distributions.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct EffectPosterior {
    components: Vec<NormalComponent>,
}

impl EffectPosterior {
    pub fn new(z: f64, model: EffectModel) -> Self {
        let create_component = |variance| NormalComponent {
            weight: 1.0,
            mean: z,
            variance,
        };
        let components = match model {
            EffectModel::PlugIn => vec![create_component(0.0)],
            EffectModel::Predictive => vec![create_component(1.0)],
            EffectModel::Shrunk => update_cochrane_prior(z),
        };
        Self { components }
    }

    /// P(Z′ > `threshold`) for the z statistic of a repeat: Σ w Φ((μ√c − threshold)/√(1 + cv)), with c = `size_ratio`.
    pub fn compute_repeat_tail(&self, threshold: f64, size_ratio: f64) -> f64 {
        let compute_term = |component: &NormalComponent| {
            let sd = (1.0 + size_ratio * component.variance).sqrt();
            component.weight * normal_cdf((component.mean * size_ratio.sqrt() - threshold) / sd)
        };
        self.components.iter().map(compute_term).sum()
    }

    /// Draws one value of effect/SE.
    pub fn sample_effect(&self, rng: &mut SeededRng) -> f64 {
        let mut remaining_weight: f64 = rng.random();
        let mut selected = self.components[0];
        for component in &self.components {
            selected = *component;
            remaining_weight -= component.weight;
            if remaining_weight < 0.0 {
                break;
            }
        }
        selected.mean + selected.variance.sqrt() * rng.sample::<f64, _>(StandardNormal)
    }
}

/// Each component is weighted by the N(0, 1 + σ²) density at `z`, and shrinks `z` by σ²/(1 + σ²).
fn update_cochrane_prior(z: f64) -> Vec<NormalComponent> {
    let ln_weights = COCHRANE_PRIOR.map(|prior| {
        let marginal_variance = 1.0 + prior.sd * prior.sd;
        prior.weight.ln() - 0.5 * (marginal_variance.ln() + z * z / marginal_variance)
    });
    let max_ln_weight = ln_weights.into_iter().fold(f64::NEG_INFINITY, f64::max);
    let weights = ln_weights.map(|ln_weight| (ln_weight - max_ln_weight).exp());
    let total_weight: f64 = weights.iter().sum();
    let update_component = |(prior, weight): (&PriorComponent, f64)| {
        let shrinkage = prior.sd * prior.sd / (1.0 + prior.sd * prior.sd);
        NormalComponent {
            weight: weight / total_weight,
            mean: shrinkage * z,
            variance: shrinkage,
        }
    };
    COCHRANE_PRIOR.iter().zip(weights).map(update_component).collect()
}
