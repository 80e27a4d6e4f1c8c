//! The answers of one item, arm or group, and the inference that their designs and sampling allow.

use super::homogeneity::{HomogeneityMethod, HomogeneityTest, compare_answer_counts};
use super::prevalence::PrevalenceDifference;
use crate::analysis::columns::BinaryColumn;
use crate::stats::pace::Pace;
use crate::stats::rrt::{
    Answers, Design, DesignBasedPrevalence, DesignResponse, Estimate, PrevalenceLikelihood, compute_sandwich_interval,
};
use crate::stats::survey::{
    ComplexSample, DomainDifferences, DomainMean, DomainUnion, DomainValues, compute_t_interval,
};
use crate::stats::{Bounds, Level, LnProbability, Probability};

/// A non-empty set of answers.
pub struct Domain {
    pub answers: Answers,
    designs: DomainDesigns,
    /// Empty for typed counts.
    rows: Vec<u32>,
    /// One for each of `rows`.
    is_yes: Vec<bool>,
}

pub enum DomainDesigns {
    Shared(Design),
    /// One for each row. At least two differ.
    ByRow(Vec<Design>),
}

impl DomainDesigns {
    /// # Panics
    /// If `designs` is empty.
    pub fn from_rows(designs: Vec<Design>) -> Self {
        if designs.iter().all(|design| *design == designs[0]) {
            Self::Shared(designs[0])
        } else {
            Self::ByRow(designs)
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DomainEstimate {
    pub answers: Answers,
    pub estimate: Estimate,
    pub inference: DomainInference,
    /// `None` if there are no degrees of freedom.
    pub unconstrained_interval: Option<Bounds>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DomainInference {
    /// The count of yes answers is binomial: one design, and a simple random sample.
    Exact(Design),
    DesignBased {
        mean: DomainMean,
        /// Two-sided, at [`DomainEstimator::null_prevalence`]. `None` if there are no degrees of freedom.
        p_value: Option<LnProbability>,
    },
}

/// The maximum-likelihood estimate of a prevalence that several domains share.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PooledPrevalence {
    pub prevalence: Probability,
    /// `None` only for a complex sample; see [`compute_sandwich_interval`].
    pub interval: Option<Bounds>,
}

impl Domain {
    pub fn from_counts(design: Design, answers: Answers) -> Self {
        Self {
            answers,
            designs: DomainDesigns::Shared(design),
            rows: Vec::new(),
            is_yes: Vec::new(),
        }
    }

    /// # Panics
    /// If `rows` is empty.
    pub fn from_rows(rows: Vec<u32>, designs: DomainDesigns, answer: &BinaryColumn) -> Self {
        let is_yes: Vec<bool> = rows
            .iter()
            .map(|&row| answer.get_value(row as usize) == Some(true))
            .collect();
        let yes_count = is_yes.iter().filter(|&&is_yes| is_yes).count();
        Self {
            answers: Answers::new(yes_count as u64, rows.len() as u64).expect("rows is not empty"),
            designs,
            rows,
            is_yes,
        }
    }

    /// `None` if the design differs by row.
    pub fn shared_design(&self) -> Option<Design> {
        match self.designs {
            DomainDesigns::Shared(design) => Some(design),
            DomainDesigns::ByRow(_) => None,
        }
    }

    /// `position` is an index into `rows`.
    fn get_response(&self, position: usize) -> DesignResponse {
        let design = match &self.designs {
            DomainDesigns::Shared(design) => *design,
            DomainDesigns::ByRow(designs) => designs[position],
        };
        DesignResponse {
            is_yes: self.is_yes[position],
            design,
        }
    }

    fn transform_answers(&self) -> Vec<f64> {
        (0..self.rows.len())
            .map(|position| self.get_response(position).transform())
            .collect()
    }
}

pub struct DomainEstimator<'a> {
    /// `None` for a simple random sample. Otherwise every row of every domain has a positive weight in it.
    pub sample: Option<&'a ComplexSample>,
    pub confidence: Level,
    pub null_prevalence: Probability,
}

impl DomainEstimator<'_> {
    pub fn estimate_prevalence(&self, domain: &Domain) -> DomainEstimate {
        let answers = domain.answers;
        let get_response = |position| domain.get_response(position);
        let prevalence = match (self.sample, domain.shared_design()) {
            (None, Some(design)) => {
                return DomainEstimate {
                    answers,
                    estimate: Estimate::new(design, answers, self.confidence),
                    inference: DomainInference::Exact(design),
                    unconstrained_interval: Some(answers.compute_unconstrained_interval(design, self.confidence)),
                };
            }
            (None, None) => {
                let rows: Vec<u32> = (0..domain.rows.len() as u32).collect();
                DesignBasedPrevalence::new(&ComplexSample::simple(rows.len()), &rows, get_response)
            }
            (Some(sample), _) => DesignBasedPrevalence::new(sample, &domain.rows, get_response),
        };
        let prevalence = prevalence.expect("a domain has a row of positive weight");
        DomainEstimate {
            answers,
            estimate: prevalence.to_estimate(self.confidence),
            inference: DomainInference::DesignBased {
                mean: prevalence.mean,
                p_value: prevalence.compute_p_value(self.null_prevalence, self.confidence),
            },
            unconstrained_interval: prevalence.compute_unconstrained_interval(self.confidence),
        }
    }

    /// `domain` minus `reference`. Returns `None` if no variance can be estimated.
    pub fn estimate_difference(&self, domain: &Domain, reference: &Domain) -> Option<PrevalenceDifference> {
        let Some(sample) = self.sample else {
            return recover_difference(&self.estimate_prevalence(domain), &self.estimate_prevalence(reference));
        };
        let differences = compare_means(sample, &[reference, domain])?;
        let estimate = differences.estimates[0];
        let standard_error = differences.covariance[(0, 0)].sqrt();
        if standard_error <= f64::EPSILON.sqrt() {
            return None;
        }
        let degrees_of_freedom = differences.degrees_of_freedom as f64;
        let interval = compute_t_interval(estimate, standard_error, degrees_of_freedom, self.confidence);
        Some(PrevalenceDifference::new(estimate, interval))
    }

    /// Returns `None` for fewer than two `domains`, or if a complex sample has too few clusters for the test.
    pub async fn test_homogeneity(&self, domains: &[&Domain], pace: &impl Pace) -> Option<HomogeneityTest> {
        let [first, _, ..] = domains else {
            return None;
        };
        let create_test = |method, p_value| HomogeneityTest {
            method,
            p_value,
            degrees_of_freedom: domains.len() as u64 - 1,
        };
        if let Some(sample) = self.sample {
            let p_value = compare_means(sample, domains)?.compute_p_value()?;
            return Some(create_test(HomogeneityMethod::AdjustedWald, p_value));
        }
        if first.shared_design().is_some()
            && domains
                .iter()
                .all(|domain| domain.shared_design() == first.shared_design())
        {
            let counts: Vec<Answers> = domains.iter().map(|domain| domain.answers).collect();
            return compare_answer_counts(&counts, pace).await;
        }
        let p_value = PrevalenceLikelihood::test_homogeneity(&self.build_likelihoods(domains));
        Some(create_test(HomogeneityMethod::LikelihoodRatio, p_value))
    }

    /// `domains` is not empty.
    pub fn pool_domains(&self, domains: &[&Domain]) -> PooledPrevalence {
        let likelihood = PrevalenceLikelihood::combine(&self.build_likelihoods(domains));
        let prevalence = likelihood.estimate_prevalence();
        let interval = match self.sample {
            None => Some(likelihood.compute_interval(self.confidence)),
            Some(sample) => {
                let union = DomainUnion::new(domains.iter().map(|domain| domain.rows.as_slice()));
                let get_response = |position: usize| {
                    let (domain_index, domain_position) = union.locate_row(position);
                    domains[domain_index].get_response(domain_position)
                };
                compute_sandwich_interval(sample, &union.rows, get_response, prevalence, self.confidence)
            }
        };
        PooledPrevalence { prevalence, interval }
    }

    fn build_likelihoods(&self, domains: &[&Domain]) -> Vec<PrevalenceLikelihood> {
        domains.iter().map(|domain| self.build_likelihood(domain)).collect()
    }

    fn build_likelihood(&self, domain: &Domain) -> PrevalenceLikelihood {
        let mut likelihood = PrevalenceLikelihood::default();
        if let (None, Some(design)) = (self.sample, domain.shared_design()) {
            likelihood.add_answers(design, domain.answers);
            return likelihood;
        }
        for (position, &row) in domain.rows.iter().enumerate() {
            likelihood.add_response(
                domain.get_response(position),
                self.sample.map_or(1.0, |sample| sample.get_weight(row as usize)),
            );
        }
        likelihood
    }
}

fn compare_means(sample: &ComplexSample, domains: &[&Domain]) -> Option<DomainDifferences> {
    let values: Vec<Vec<f64>> = domains.iter().map(|domain| domain.transform_answers()).collect();
    let mut domain_values = Vec::new();
    for (domain, values) in domains.iter().zip(&values) {
        domain_values.push(DomainValues {
            rows: &domain.rows,
            values,
        });
    }
    DomainDifferences::estimate(sample, &domain_values)
}

/// The MOVER interval for independent estimates (Zou, Huang and Zhang 2009).
fn recover_difference(domain: &DomainEstimate, reference: &DomainEstimate) -> Option<PrevalenceDifference> {
    let compute_margins = |part: &DomainEstimate| {
        let interval = part.unconstrained_interval?;
        Some(interval.map(|limit| limit - part.estimate.unconstrained))
    };
    let margins = compute_margins(domain)?;
    let reference_margins = compute_margins(reference)?;
    let estimate = domain.estimate.unconstrained - reference.estimate.unconstrained;
    let interval = Bounds {
        lower: estimate - margins.lower.hypot(reference_margins.upper),
        upper: estimate + margins.upper.hypot(reference_margins.lower),
    };
    Some(PrevalenceDifference::new(estimate, interval))
}
