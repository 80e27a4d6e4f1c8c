//! Randomised response with several categories (van den Hout and van der Heijden 2002).

use nalgebra::{DMatrix, DVector};

use super::Design;
use crate::stats::Probability;

/// Probabilities typed to three decimals, such as 0.333, may miss a sum of 1 by this much.
const SUM_TOLERANCE: f64 = 0.005;
/// An inverse with a larger entry amplifies sampling error so much that the matrix is singular in effect.
const MAX_INVERSE_ENTRY: f64 = 1e8;
/// A proportion closer to 0 than this differs from it by rounding error only.
const ROUNDING_TOLERANCE: f64 = 1e-12;
/// EM has converged once the gain in log-likelihood that remains for each answer is below this.
const EM_TOLERANCE: f64 = 1e-12;
/// Where the likelihood is flat, this gain is accepted at the iteration limit.
const FINAL_EM_TOLERANCE: f64 = 1e-8;
/// The iteration limit times the number of entries of the matrix.
const MAX_EM_WORK: usize = 10_000_000;
/// EM approaches 0 without reaching it, so a smaller estimate that is still shrinking is 0.
const MIN_EM_PROPORTION: f64 = 1e-7;

/// Why the proportions of the categories cannot be estimated.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message defines its fields")]
pub enum CategoryError {
    /// No answer is truthful.
    #[error("the forced probabilities have sum = {sum}, which must be below 1")]
    EveryAnswerForced { sum: f64 },
    /// A column of the matrix is not a distribution.
    #[error("the answer probabilities of category {category} have sum = {sum}, which must be 1")]
    InvalidSum { category: usize, sum: f64 },
    /// The matrix is singular.
    #[error("the answer probabilities of category {category} are a linear combination of those of earlier ones")]
    Singular { category: usize },
    /// The EM algorithm reached its iteration limit.
    #[error("the EM algorithm did not converge after {iteration_count} iterations")]
    NotConverged { iteration_count: usize },
}

/// The matrix M, whose entry (j, k) is P(answer j | true category k).
#[derive(Debug, Clone, PartialEq)]
pub struct CategoryDesign {
    matrix: DMatrix<f64>,
    inverse: DMatrix<f64>,
    /// The probability that each answer is forced. `None` for a general matrix.
    forced: Option<DVector<f64>>,
}

impl CategoryDesign {
    /// Forced response: M = tI + f1′, where f holds `probabilities` and t = 1 − Σf.
    ///
    /// # Errors
    /// [`CategoryError::EveryAnswerForced`] unless t is positive.
    pub fn from_forced(probabilities: &[Probability]) -> Result<Self, CategoryError> {
        let size = probabilities.len();
        let forced = DVector::from_fn(size, |answer, _| probabilities[answer].get());
        let truthful = 1.0 - forced.sum();
        if truthful < MAX_INVERSE_ENTRY.recip() {
            return Err(CategoryError::EveryAnswerForced { sum: forced.sum() });
        }
        Ok(Self {
            matrix: DMatrix::from_fn(size, size, |answer, truth| {
                forced[answer] + truthful * f64::from(answer == truth)
            }),
            inverse: DMatrix::from_fn(size, size, |truth, answer| {
                (f64::from(answer == truth) - forced[truth]) / truthful
            }),
            forced: Some(forced),
        })
    }

    /// `distributions` holds, for each true category, the probability of each answer. Each is rescaled to sum to 1.
    ///
    /// # Errors
    /// [`CategoryError::InvalidSum`] or [`CategoryError::Singular`] for the first category at fault.
    ///
    /// # Panics
    /// If a distribution has fewer entries than there are categories.
    pub fn from_distributions(distributions: &[Vec<Probability>]) -> Result<Self, CategoryError> {
        let size = distributions.len();
        let mut matrix = DMatrix::from_fn(size, size, |answer, truth| distributions[truth][answer].get());
        for (category, mut column) in matrix.column_iter_mut().enumerate() {
            let sum = column.sum();
            if (sum - 1.0).abs() > SUM_TOLERANCE {
                return Err(CategoryError::InvalidSum { category, sum });
            }
            column /= sum;
        }
        let qr = matrix.clone().qr();
        let r = qr.r();
        if let Some(category) = (0..size).find(|&index| r[(index, index)].abs() < MAX_INVERSE_ENTRY.recip()) {
            return Err(CategoryError::Singular { category });
        }
        Ok(Self {
            inverse: qr.try_inverse().expect("the diagonal of R has no zero"),
            matrix,
            forced: None,
        })
    }

    /// P(`answer` | `category`).
    pub fn get_probability(&self, answer: usize, category: usize) -> f64 {
        self.matrix[(answer, category)]
    }

    /// The entry of M⁻¹ whose mean over the answers estimates the proportion of `category` without bias.
    pub fn transform_answer(&self, category: usize, answer: usize) -> f64 {
        self.inverse[(category, answer)]
    }

    /// Under forced response, the design of the question "is it `category`?". `None` for a general matrix.
    pub fn get_binary_design(&self, category: usize) -> Option<Design> {
        let forced = self.forced.as_ref()?;
        let yes_if_trait = Probability::new_clamped(self.matrix[(category, category)]);
        Design::new(yes_if_trait, Probability::new_clamped(forced[category])).ok()
    }

    /// The maximum-likelihood proportions, given the share of each answer. `shares` sums to 1.
    ///
    /// Returns `None` if no moment estimate M⁻¹λ is negative, because those are then the maximum.
    ///
    /// # Errors
    /// [`CategoryError::NotConverged`] if the likelihood of a general matrix is too flat.
    pub fn fit_boundary(&self, shares: &[f64]) -> Result<Option<Vec<f64>>, CategoryError> {
        let shares = DVector::from_column_slice(shares);
        if (&self.inverse * &shares).min() >= -ROUNDING_TOLERANCE {
            return Ok(None);
        }
        let proportions = match &self.forced {
            Some(forced) => fit_forced_response(forced, &shares),
            None => self.run_em(&shares)?,
        };
        Ok(Some(proportions.as_slice().to_vec()))
    }

    /// π ← π ∘ G, where G = M′(λ / Mπ). The remaining gain in log-likelihood is at most max G − 1.
    fn run_em(&self, shares: &DVector<f64>) -> Result<DVector<f64>, CategoryError> {
        let size = shares.len();
        let iteration_count = MAX_EM_WORK / (size * size);
        let mut proportions = DVector::repeat(size, 1.0 / size as f64);
        let mut ratios = DVector::zeros(size);
        let mut gradient = DVector::zeros(size);
        for _ in 0..iteration_count {
            self.matrix.mul_to(&proportions, &mut ratios);
            ratios.zip_apply(shares, |ratio, share| *ratio = share / ratio.max(f64::MIN_POSITIVE));
            self.matrix.tr_mul_to(&ratios, &mut gradient);
            if gradient.max() - 1.0 < EM_TOLERANCE {
                break;
            }
            proportions.component_mul_assign(&gradient);
        }
        if gradient.max() - 1.0 > FINAL_EM_TOLERANCE {
            return Err(CategoryError::NotConverged { iteration_count });
        }
        for (proportion, &factor) in proportions.iter_mut().zip(&gradient) {
            if *proportion < MIN_EM_PROPORTION && factor < 1.0 {
                *proportion = 0.0;
            }
        }
        Ok(&proportions / proportions.sum())
    }
}

/// The closed form λⱼ = max(fⱼ, c × shareⱼ), with c such that Σλ = 1.
fn fit_forced_response(forced: &DVector<f64>, shares: &DVector<f64>) -> DVector<f64> {
    let mut free_indices: Vec<usize> = (0..shares.len()).collect();
    let truthful = 1.0 - forced.sum();
    loop {
        let free_share: f64 = free_indices.iter().map(|&index| shares[index]).sum();
        let free_forced: f64 = free_indices.iter().map(|&index| forced[index]).sum();
        let scale = (truthful + free_forced) / free_share;
        let previous_count = free_indices.len();
        free_indices.retain(|&index| scale * shares[index] >= forced[index]);
        if free_indices.len() == previous_count {
            return shares.zip_map(forced, |share, floor| (scale * share - floor).max(0.0) / truthful);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::testing::{assert_within, for_each_seed, to_probability};

    #[test]
    fn em_agrees_with_the_closed_form_of_forced_response() {
        for_each_seed(20, |rng| {
            let forced: Vec<Probability> = (0..4).map(|_| to_probability(rng.random_range(0.05..0.2))).collect();
            let design = CategoryDesign::from_forced(&forced).unwrap();
            let counts = DVector::from_fn(4, |_, _| f64::from(rng.random_range(1..100_u32)));
            let shares = &counts / counts.sum();
            let expected = fit_forced_response(design.forced.as_ref().unwrap(), &shares);
            for (actual, expected) in design.run_em(&shares).unwrap().iter().zip(&expected) {
                assert_within(*actual, *expected, 1e-6);
            }
        });
    }
}
