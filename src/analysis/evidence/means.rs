//! The comparison of two means from summary statistics, by p-value and by Bayes factor.

use super::curves::{compute_bound_curve, compute_posterior_point, generate_p_value_grid};
use super::forecast_input::{ForecastInput, ForecastStatistic};
use crate::stats::evidence::{
    AdaptiveBayesFactor, BayesFactor, MeanDifference, Pbic, Sample, TwoMeans, Variances, robust_lower_bound,
};
use crate::stats::replication::Agreement;
use crate::stats::{Error, Level, LnProbability};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MeansParams {
    pub first: Sample,
    pub second: Sample,
    pub variances: Variances,
    /// τ₀, the precision of the standardised difference under H₁.
    pub prior_precision: f64,
    pub prior: Level,
    pub alpha: Level,
    pub confidence: Level,
}

/// The Bayes factors of one test result.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MeansFactors {
    /// From the normal prior on the difference. It is exact, except for Welch's test.
    pub normal_prior: BayesFactor,
    /// The approximation of eq. 11.
    pub bic: BayesFactor,
    /// The approximation of eq. 12.
    pub linear_model: BayesFactor,
}

/// Points (p, P(H₀ | data)) for the lower bound, and for each of the [`MeansFactors`].
#[derive(Debug, Clone, PartialEq, Default)]
pub struct MeansCurves {
    pub bound: Vec<(f64, f64)>,
    pub normal_prior: Vec<(f64, f64)>,
    pub bic: Vec<(f64, f64)>,
    pub linear_model: Vec<(f64, f64)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct MeansOutput {
    pub params: MeansParams,
    pub test: TwoMeans,
    pub p: LnProbability,
    pub effect: MeanDifference,
    pub forecast_input: ForecastInput,
    pub agreement: Agreement,
    pub pbic: Pbic,
    pub adaptive_level: Result<LnProbability, Error>,
    pub factors: MeansFactors,
    /// The robust lower bound on BF₀₁.
    pub bound: BayesFactor,
    /// The exact factor under equal variances. Only Welch's test has this comparison.
    pub equal_variance_factor: Option<BayesFactor>,
    pub curves: MeansCurves,
}

/// # Errors
///
/// Those of [`TwoMeans::new`].
pub fn compare_means(params: &MeansParams) -> Result<MeansOutput, Error> {
    let samples = [params.first, params.second];
    let test = TwoMeans::new(samples, params.variances)?;
    let p = test.p_value();
    let equal_variance_test = match params.variances {
        Variances::Unequal => TwoMeans::new(samples, Variances::Equal).ok(),
        Variances::Equal | Variances::Known => None,
    };
    let statistic = match test.df() {
        Some(df) => ForecastStatistic::T { t: test.statistic, df },
        None => ForecastStatistic::Z(test.statistic),
    };
    let forecast_input = ForecastInput {
        statistic,
        alpha: params.alpha,
    };
    Ok(MeansOutput {
        params: *params,
        test,
        p,
        effect: MeanDifference::new(params.first, params.second, test, params.confidence),
        forecast_input,
        agreement: forecast_input.predict_agreement(),
        pbic: test.pbic(),
        adaptive_level: test.penalty().adaptive_level(params.alpha),
        factors: compute_factors(test, params.prior_precision),
        bound: robust_lower_bound(p, 1.0),
        equal_variance_factor: equal_variance_test.map(|test| test.bayes_factor(params.prior_precision)),
        curves: compute_curves(test, params),
    })
}

fn compute_factors(test: TwoMeans, prior_precision: f64) -> MeansFactors {
    let p = test.p_value();
    MeansFactors {
        normal_prior: test.bayes_factor(prior_precision),
        bic: AdaptiveBayesFactor::new(test.pbic().bic_penalty(), 1.0).evaluate(p),
        linear_model: AdaptiveBayesFactor::new(test.penalty(), 1.0).evaluate(p),
    }
}

fn compute_curves(test: TwoMeans, params: &MeansParams) -> MeansCurves {
    let observed_p = test.p_value();
    let mut curves = MeansCurves {
        bound: compute_bound_curve(observed_p, 1.0, params.prior),
        ..MeansCurves::default()
    };
    for p in generate_p_value_grid(observed_p) {
        let factors = compute_factors(test.with_statistic(test.critical_value(p)), params.prior_precision);
        let compute_point = |factor| compute_posterior_point(p, factor, params.prior);
        curves.normal_prior.push(compute_point(factors.normal_prior));
        curves.bic.push(compute_point(factors.bic));
        curves.linear_model.push(compute_point(factors.linear_model));
    }
    curves
}
