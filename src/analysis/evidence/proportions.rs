//! The comparison of two proportions, by Fisher's exact test and by the exact Bayes factor.

use std::cmp::Ordering;

use super::curves::{compute_bound_curve, compute_min_plotted_p, compute_posterior_curve, compute_posterior_point};
use super::forecast_input::ForecastInput;
use super::xi0::Xi0Estimates;
use crate::analysis::grid::{downsample_range, merge_sorted_unique};
use crate::stats::dist::Discrete;
use crate::stats::evidence::{
    AdaptiveBayesFactor, BayesFactor, FisherPValueDistribution, Pbic, TwoProportions, robust_lower_bound,
};
use crate::stats::novometric::{ClassifierMetrics, Confusion, IntervalEstimate};
use crate::stats::replication::Agreement;
use crate::stats::{Alternative, Error, Level, LnProbability};

/// At ξ₀ = 1, eq. 10 coincides with eq. 11, so its curve is drawn at this value instead.
const ILLUSTRATIVE_XI0: f64 = 1.2;

/// The exact curve includes tables this many times less probable than the axis limit, so that it reaches the edge.
const TAIL_MARGIN_FACTOR: f64 = 100.0;

/// The truncation threshold of the tail opposite to a one-sided H₁, where p is close to 1.
const OPPOSITE_TAIL_THRESHOLD: f64 = 0.01;

const CURVE_TABLE_COUNT: u64 = 50;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ProportionsParams {
    pub table: TwoProportions,
    pub alternative: Alternative,
    /// The shapes of the Beta(a, b) prior on each rate.
    pub beta_a: f64,
    pub beta_b: f64,
    pub prior: Level,
    pub xi0: f64,
    pub alpha: Level,
    pub confidence: Level,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Xi0Status {
    Pending,
    /// There are more than [`FisherPValueDistribution::MAX_TRIAL_COUNT`] trials.
    ExceedsSizeLimit,
    Complete(Xi0Estimates),
}

/// Points (p, P(H₀ | data)).
#[derive(Debug, Clone, PartialEq)]
pub struct ProportionsCurves {
    pub bound: Vec<(f64, f64)>,
    /// From the exact factors of tables with the observed margins.
    pub exact: Vec<(f64, f64)>,
    /// The approximation of eq. 11.
    pub uniform: Vec<(f64, f64)>,
    /// The approximation of eq. 10, at `conservative_xi0`.
    pub conservative: Vec<(f64, f64)>,
    pub conservative_xi0: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ProportionsOutput {
    pub params: ProportionsParams,
    pub first_rate: f64,
    pub second_rate: f64,
    /// Whether the observed rates differ in the direction that a one-sided H₁ excludes.
    pub is_direction_opposed: bool,
    pub p: LnProbability,
    /// The first rate minus the second, with Newcombe's hybrid score interval.
    pub difference: IntervalEstimate,
    /// The sample odds ratio, with the exact conditional interval. `None` if it is 0/0.
    pub odds_ratio: Option<IntervalEstimate>,
    /// `None` for a one-sided test that has no two-sided equivalent.
    pub forecast_input: Option<ForecastInput>,
    pub agreement: Option<Agreement>,
    pub pbic: Pbic,
    pub adaptive_level: Result<LnProbability, Error>,
    pub exact_factor: BayesFactor,
    /// The approximation of eq. 10.
    pub adaptive_factor: BayesFactor,
    /// The robust lower bound on BF₀₁.
    pub bound: BayesFactor,
    pub curves: ProportionsCurves,
    /// [`super::xi0`] computes the estimates, which take much longer than the rest.
    pub xi0_status: Xi0Status,
}

pub fn compare_proportions(params: &ProportionsParams) -> ProportionsOutput {
    let successes = params.table.successes();
    let sizes = params.table.sizes();
    let rate_order = (successes[0] * sizes[1]).cmp(&(successes[1] * sizes[0]));
    let is_direction_opposed = match params.alternative {
        Alternative::TwoSided => false,
        Alternative::Greater => rate_order == Ordering::Less,
        Alternative::Less => rate_order == Ordering::Greater,
    };
    let xi0_status = if sizes[0] + sizes[1] > FisherPValueDistribution::MAX_TRIAL_COUNT {
        Xi0Status::ExceedsSizeLimit
    } else {
        Xi0Status::Pending
    };
    let p = params.table.fisher_p(params.alternative);
    let pbic = params.table.pbic();
    let measures = compute_effect_measures(params);
    let forecast_input = ForecastInput::from_p_value(p, params.alternative, params.alpha);
    ProportionsOutput {
        params: *params,
        first_rate: successes[0] as f64 / sizes[0] as f64,
        second_rate: successes[1] as f64 / sizes[1] as f64,
        is_direction_opposed,
        p,
        difference: IntervalEstimate {
            value: measures.ess.value / 100.0,
            interval: measures.ess.interval.map(|percent| (percent / 100.0).clamp(-1.0, 1.0)),
        },
        odds_ratio: measures.odds_ratio,
        forecast_input,
        agreement: forecast_input.map(ForecastInput::predict_agreement),
        pbic,
        adaptive_level: pbic.penalty().adaptive_level(params.alpha),
        exact_factor: compute_exact_factor(params, params.table),
        adaptive_factor: AdaptiveBayesFactor::new(pbic.bic_penalty(), params.xi0).evaluate(p),
        bound: robust_lower_bound(p, params.xi0),
        curves: compute_curves(params, p),
        xi0_status,
    }
}

/// With group 1 as the positive class and a success as a positive prediction, ESS is the difference in per cent.
fn compute_effect_measures(params: &ProportionsParams) -> ClassifierMetrics {
    let successes = params.table.successes();
    let sizes = params.table.sizes();
    let table = Confusion::new([
        sizes[1] - successes[1],
        successes[1],
        sizes[0] - successes[0],
        successes[0],
    ])
    .expect("TwoProportions has no empty group");
    ClassifierMetrics::new(table, params.confidence)
}

fn compute_exact_factor(params: &ProportionsParams, table: TwoProportions) -> BayesFactor {
    table.bayes_factor_against(params.alternative, params.beta_a, params.beta_b)
}

fn compute_curves(params: &ProportionsParams, observed_p: LnProbability) -> ProportionsCurves {
    let compute_approximate_curve = |xi0| {
        let factor = AdaptiveBayesFactor::new(params.table.pbic().bic_penalty(), xi0);
        compute_posterior_curve(observed_p, params.prior, |p| factor.evaluate(p))
    };
    let mut exact = Vec::new();
    for table in list_curve_tables(params, observed_p) {
        let p = table.fisher_p(params.alternative);
        exact.push(compute_posterior_point(
            p,
            compute_exact_factor(params, table),
            params.prior,
        ));
    }
    exact.sort_by(|a, b| a.0.total_cmp(&b.0));
    let conservative_xi0 = if params.xi0 > 1.0 { params.xi0 } else { ILLUSTRATIVE_XI0 };
    ProportionsCurves {
        bound: compute_bound_curve(observed_p, params.xi0, params.prior),
        exact,
        uniform: compute_approximate_curve(1.0),
        conservative: compute_approximate_curve(conservative_xi0),
        conservative_xi0,
    }
}

/// Tables with the observed margins, whose p-values span the axis that shows `observed_p`.
fn list_curve_tables(params: &ProportionsParams, observed_p: LnProbability) -> Vec<TwoProportions> {
    let distribution = params.table.null_distribution();
    let observed_count = params.table.successes()[0];
    let tail_threshold = compute_min_plotted_p(observed_p) / TAIL_MARGIN_FACTOR;
    let plotted_counts = distribution.truncated_pmf(tail_threshold).range();
    let lower_extreme = plotted_counts.start().saturating_sub(1);
    let upper_extreme = plotted_counts.end() + 1;
    let compute_central_counts = || distribution.truncated_pmf(OPPOSITE_TAIL_THRESHOLD).range();
    let count_range = match params.alternative {
        Alternative::Greater => *compute_central_counts().start()..=upper_extreme,
        Alternative::Less => lower_extreme..=*compute_central_counts().end(),
        Alternative::TwoSided if observed_count >= distribution.mode() => distribution.mode()..=upper_extreme,
        Alternative::TwoSided => lower_extreme..=distribution.mode(),
    };
    let counts: Vec<u64> = downsample_range(&count_range, CURVE_TABLE_COUNT).collect();
    let mut tables: Vec<_> = merge_sorted_unique(&counts, &[observed_count])
        .into_iter()
        .map(|count| params.table.with_first(count))
        .collect();
    tables.dedup();
    tables
}
