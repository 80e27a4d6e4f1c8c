//! The claims in the source's text, each beside the figures that bear on it.

use std::f64::consts::LN_2;

use super::cars::{HORSEPOWER, SPEED, VOLUME};
use crate::link::Link;
use crate::report::{Row, Table};
use crate::stats::dist::normal_inverse_sf;
use crate::stats::evidence::{
    AdaptiveBayesFactor, BayesFactor, Penalty, TwoProportions, find_max_p_value, robust_lower_bound,
};
use crate::stats::{Level, LnProbability};
use crate::tools::common::format::format_list;
use crate::tools::papers::tables::{build_claim_row, build_claims_table, build_show_action, format_three_digits};

const KILOMETRES_PER_MILE: f64 = 1.609_344;
const METRES_PER_SECOND_PER_MPH: f64 = 0.447_04;

pub fn check_claims() -> Table {
    build_claims_table(vec![
        check_bound_is_valid(),
        check_bound_is_universal(),
        check_approximations_are_bounds(),
        check_level_reflects_design(),
        check_strictest_predictor(),
        check_total_is_sufficient(),
    ])
}

fn compute_bound_at_five_percent() -> f64 {
    robust_lower_bound(Level::FIVE_PERCENT.into(), 1.0).ln_01.exp()
}

/// P(RLB ≤ `alpha`) when the null p is Beta(`true_xi`, 1) and the bound assumes `assumed_xi`.
fn compute_false_positive_rate(alpha: f64, assumed_xi: f64, true_xi: f64) -> f64 {
    let compute_bound = |p| LnProbability::from_ln(robust_lower_bound(p, assumed_xi).ln_01);
    find_max_p_value(Level::new_clamped(alpha), compute_bound).map_or(1.0, |p| (true_xi * p.ln()).exp())
}

fn check_bound_is_valid() -> Row {
    let mut max_ratio = 0.0_f64;
    let mut case_count = 0;
    for xi in [1.0, 1.1, 1.3, 2.0, 5.0] {
        for percent in 1..100 {
            let alpha = f64::from(percent) / 100.0;
            max_ratio = max_ratio.max(compute_false_positive_rate(alpha, xi, xi) / alpha);
            case_count += 1;
        }
    }
    let finding = format!(
        "When p really is Beta(ξ₀, 1), P(RLB ≤ α) is at most {} α over {case_count} cases. If p is uniform but \
         ξ₀ = 2 is assumed, P(RLB ≤ 0.005) is {}.",
        format_three_digits(max_ratio),
        format_three_digits(compute_false_positive_rate(0.005, 2.0, 1.0)),
    );
    build_claim_row(
        "The bound with ξ₀ is itself a valid p-value.",
        max_ratio <= 1.0,
        finding,
        None,
    )
}

fn check_bound_is_universal() -> Row {
    let bound = compute_bound_at_five_percent();
    let point_factor = (-normal_inverse_sf(0.025).powi(2) / 2.0).exp();
    build_claim_row(
        "Every Bayes factor is above the bound.",
        point_factor >= bound,
        format!(
            "At p = 0.05 the bound is {}, but a point alternative reaches {}.",
            format_three_digits(bound),
            format_three_digits(point_factor)
        ),
        build_show_action(bound, Link::parse("evidence/p-value?p=0.05")),
    )
}

fn evaluate_published_factor(penalty: Penalty, p: f64) -> BayesFactor {
    AdaptiveBayesFactor::new(penalty, 1.0).evaluate_published(LnProbability::from_ln(p.ln()))
}

fn check_approximations_are_bounds() -> Row {
    let bound = compute_bound_at_five_percent();
    let small_sample_factor = evaluate_published_factor(Penalty::of_size(9, 10.0).with_constant(0.0), 0.05)
        .ln_01
        .exp();
    let large_p_factor = evaluate_published_factor(Penalty::of_size(1, 100.0).with_constant(LN_2), 0.999);
    let large_p_posterior = large_p_factor.posterior(Level::HALF).get();
    build_claim_row(
        "Eqs. 10 to 12 are lower bounds on the Bayes factor.",
        small_sample_factor >= bound && large_p_posterior >= 0.5,
        format!(
            "At p = 0.05, n = 10 and q = 9, eq. 11 gives {}, below the bound of {}. At p = 0.999 and n = 100 it \
             gives P(H₀) = {}.",
            format_three_digits(small_sample_factor),
            format_three_digits(bound),
            format_three_digits(large_p_posterior),
        ),
        build_show_action(bound, Link::parse("evidence/p-value?p=0.05&n=10&q=9")),
    )
}

fn check_level_reflects_design() -> Row {
    let levels = [1.0, KILOMETRES_PER_MILE, METRES_PER_SECOND_PER_MPH].map(|unit| SPEED.compute_simple_level(unit));
    build_claim_row(
        "The level for a predictor reflects the design.",
        levels.iter().all(|&level| level == levels[0]),
        format!(
            "It reflects units too: speed in mph, km/h and m/s gives {}.",
            format_list(&levels.map(format_three_digits))
        ),
        None,
    )
}

fn check_strictest_predictor() -> Row {
    let speed = SPEED.compute_unit_free_level();
    let horsepower = HORSEPOWER.compute_unit_free_level();
    let volume = VOLUME.compute_unit_free_level();
    let levels = format_list(&[speed, horsepower, volume].map(format_three_digits));
    build_claim_row(
        "Engine power gets the strictest level, being most correlated with weight.",
        horsepower < speed.min(volume),
        format!("Free of units, sp, hp and vol get {levels}: correlation loosens the level."),
        None,
    )
}

fn check_total_is_sufficient() -> Row {
    let compute_factor = |first_count: u64, second_count: u64| {
        let table = TwoProportions::new([first_count, second_count], [25, 25]).expect("no count exceeds 25");
        table.bayes_factor(1.0, 1.0).ln_01.exp()
    };
    let extreme_factor = compute_factor(25, 0);
    let balanced_factor = compute_factor(13, 12);
    build_claim_row(
        "The total of successes suffices for the Bayes factor of two proportions.",
        extreme_factor == balanced_factor,
        format!(
            "In groups of 25, the exact BF₀₁ is {} for 25 against 0, and {} for 13 against 12.",
            format_three_digits(extreme_factor),
            format_three_digits(balanced_factor),
        ),
        build_show_action(
            balanced_factor,
            Link::parse("evidence/proportions?s1=13&n1=25&s2=12&n2=25&alternative=two-sided"),
        ),
    )
}
