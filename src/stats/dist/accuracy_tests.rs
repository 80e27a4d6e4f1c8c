//! The numerical routines against mpmath, over the whole range that the pages accept.

use std::collections::BTreeMap;

use super::*;
use crate::stats::LnProbability;
use crate::stats::testing::{to_level, to_probability};

const FIXTURE_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/accuracy.json");
const ROUTINE_COUNT: usize = 12;
const MAX_RELATIVE_ERROR: f64 = 1e-9;
/// Beyond this |ln|, a result is not a double, and the error is measured relative to the logarithm itself.
const MAX_LN_OF_DOUBLE: f64 = 700.0;

#[derive(Default)]
struct WorstCase {
    error: f64,
    arguments: Vec<f64>,
}

/// The logarithm of the result of `routine`.
fn compute_ln_result(routine: &str, arguments: &[f64]) -> f64 {
    let create_fisher = |numerator_df, denominator_df| FisherF {
        numerator_df,
        denominator_df,
    };
    match (routine, arguments) {
        ("binomial mass", &[n, p, k]) => Binomial::new(n as u64, to_probability(p)).pmf(k as u64).ln(),
        ("binomial tail", &[n, p, k]) => Binomial::new(n as u64, to_probability(p)).at_least(k as u64).ln(),
        ("hypergeometric tail", &[successes, failures, draws, k]) => {
            let distribution = Hypergeometric::new(successes as u64, failures as u64, draws as u64).unwrap();
            distribution.at_least(k as u64).ln()
        }
        ("Clopper-Pearson limit", &[successes, failures, confidence]) => {
            let interval = clopper_pearson(successes as u64, failures as u64, to_level(confidence));
            interval.lower.ln()
        }
        ("chi-squared tail", &[df, x]) => ChiSquared { df }.tails(x).upper.ln(),
        ("chi-squared quantile", &[df, ln_tail]) => ChiSquared { df }.inverse_sf(LnProbability::from_ln(ln_tail)).ln(),
        ("F tail", &[df1, df2, f]) => create_fisher(df1, df2).tails(f).upper.ln(),
        ("F quantile", &[df1, df2, ln_tail]) => {
            create_fisher(df1, df2).inverse_sf(LnProbability::from_ln(ln_tail)).ln()
        }
        ("noncentral F tail", &[df1, df2, f, noncentrality]) => {
            create_fisher(df1, df2).noncentral_tails(f, noncentrality).upper.ln()
        }
        ("t tail", &[df, t]) => student_t_two_sided_p_value(t, df).ln(),
        ("normal tail", &[z]) => normal_cdf(z).ln(),
        ("normal quantile", &[tail]) => normal_inverse_sf(tail).ln(),
        _ => panic!("no routine {routine:?} takes the arguments {arguments:?}"),
    }
}

#[test]
fn every_routine_has_nine_correct_digits() {
    let fixture = std::fs::read_to_string(FIXTURE_PATH).unwrap();
    let cases: Vec<(String, Vec<f64>, String)> = serde_json::from_str(&fixture).unwrap();
    let mut worst_cases = BTreeMap::<String, WorstCase>::new();
    for (routine, arguments, expected_text) in cases {
        let actual = compute_ln_result(&routine, &arguments);
        let expected: f64 = expected_text.parse().unwrap();
        // An absolute error in the logarithm is a relative error in the result.
        let error = (actual - expected).abs() / (expected.abs() / MAX_LN_OF_DOUBLE).max(1.0);
        assert!(
            error < MAX_RELATIVE_ERROR,
            "{routine} at {arguments:?} has error {error:e}"
        );
        let worst_case = worst_cases.entry(routine).or_default();
        if error >= worst_case.error {
            *worst_case = WorstCase { error, arguments };
        }
    }
    for (routine, worst_case) in &worst_cases {
        println!("{routine}: {:.0e} at {:?}", worst_case.error, worst_case.arguments);
    }
    assert_eq!(worst_cases.len(), ROUTINE_COUNT);
}
