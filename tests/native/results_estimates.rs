//! Estimates, and Wald, Q and H statistics, in pasted text.

use rand::RngExt;
use reprise::analysis::evidence::results::scanner::{PastedResult, PastedResultError, parse_single_result};
use reprise::link::Link;
use reprise::report::Cell;
use reprise::stats::Alternative;
use reprise::stats::evidence::TwoProportions;

use crate::support::*;

fn check_text(text: &str) -> RunResult {
    run_link(&Link::new("evidence/results").with("text", text).to_string())
}

/// Asserts that each of `texts` has exactly one finding, whose verdict starts with `expected`.
fn assert_verdicts(expected: &str, texts: &[&str]) {
    let mut mismatches = Vec::new();
    for text in texts {
        let result = check_text(text);
        let rows = if result.get("found") > 0.0 {
            result.rows("findings")
        } else {
            Vec::new()
        };
        let verdicts: Vec<&Cell> = rows.iter().map(|row| &row.cells[3]).collect();
        if !matches!(&verdicts[..], [Cell::Text(verdict)] if verdict.starts_with(expected)) {
            mismatches.push(format!("{text}: {verdicts:?}"));
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

#[test]
fn correct_reports_are_consistent_in_each_house_style() {
    assert_verdicts(
        "Consistent",
        &[
            "b = 0.50, SE = 0.20, p = .012",
            "B = −0.50 (SE = 0.20), p = .012",
            "b = 0,50, SE = 0,20, p = 0,012",
            "b = 0.50, SE = 0.20, 95% CI [0.11, 0.89], p = .012",
            "b = 0.50, SE = 0.20, β = .31, p = .012",
            "β = 0.50, SE = 0.20, p < .05",
            "OR 1.8, 95% CI 1.1 to 2.9, p = 0.02",
            "OR = 1.80, 95% CI [1.10, 2.90], p = .018",
            "(aOR 1.80; 95%CI: 1.10-2.90; P=0.018)",
            "(hazard ratio for death, 0.75; 95% confidence interval [CI], 0.60 to 0.94; P=0.01)",
            "(hazard ratio [HR] 0·75, 95% CI 0·60–0·94; p=0·012)",
            "(HR 0·75 [95% CI 0·60–0·94]; p=0·012)",
            "RR 0.75 (0.60–0.94), p = 0.012",
            "(difference, −2.1 percentage points; 95% CI, −3.8 to −0.4; P = .02)",
            "mean difference −2.1 mm Hg (95% CI −3.8–−0.4), p = 0.015",
            "MD 2.1, 90% CI 0.7 to 3.5, p = 0.014",
            "OR 1.2, 95% CI 0.8 to 1.8, ns",
            "Wald = 6.25, p = .012",
            "Wald(2) = 6.25, p = .044",
            "B = 0.50, SE = 0.20, Wald = 6.25, df = 1, p = .012",
            "Q(5) = 12.30, p = .031",
            "Q = 12.30, df = 5, I² = 59%, p = .031",
            "H(2) = 7.20, p = .027",
            "H(2, N = 60) = 1.20, ns",
        ],
    );
}

#[test]
fn a_wrong_p_is_inconsistent() {
    assert_verdicts(
        "Inconsistent",
        &[
            "b = 0.10, SE = 0.20, p = .012",
            "OR 1.20, 95% CI 0.80 to 1.80, p = 0.003",
            "HR 0.50 (95% CI 0.35–0.71), p = 0.40",
            "difference 0.5, 95% CI −1.5 to 2.5, p = .01",
            "Wald(1) = 2.10, p = .012",
            "Q(5) = 8.30, p = .031",
            "H(2) = 3.20, p = .027",
        ],
    );
    assert_verdicts("Impossible: the interval", &["OR 3.8, 95% CI 1.1 to 2.9, p = 0.02"]);
}

#[test]
fn a_p_that_may_belong_to_another_test_is_not_flagged() {
    assert_verdicts(
        "Taken as reported",
        &[
            "β = .10, SE = 0.90, p = .002",
            "b = 0.59, 95% CI [1.10, 2.90], p = .018",
            "Wald = 6.25, p = .18",
            "(hazard ratio, 1.02; 95% CI, 0.89 to 1.17; P<0.001 for noninferiority)",
            "OR 1.80, 95% CI 1.40 to 2.31, I² = 10%, p = 0.45",
            "OR 1.80, 95% CI 1.40 to 2.31, Bonferroni-adjusted p = 0.45",
            "HR 72.4 (95% CI 70.1 to 74.7), p = 0.45",
        ],
    );
}

#[test]
fn an_estimate_beside_a_statistic_stays_in_its_finding() {
    for text in [
        "b = 0.44, SE = 0.20, t(28) = 2.20, p = .036",
        "t(28) = 2.20, p = .036, d = 0.80, 95% CI [0.05, 1.54]",
        "t(28) = 2.20, b = 0.44, SE = 0.20, p = .036",
        "t(28) = 2.20, p = .036 (mean difference = 0.44, 95% CI [0.03, 0.85])",
    ] {
        check_text(text).assert_values(&[("found", "1"), ("p:1", "0.03623")]);
    }
}

#[test]
fn fishers_p_beside_a_wald_interval_is_never_flagged() {
    for_each_seed(2000, |rng| {
        let sizes: [u64; 2] = [rng.random_range(8..150), rng.random_range(8..150)];
        let successes = sizes.map(|size| rng.random_range(1..size));
        let p = TwoProportions::new(successes, sizes)
            .unwrap()
            .fisher_p(Alternative::TwoSided)
            .get();
        let cells = [
            successes[0],
            sizes[0] - successes[0],
            successes[1],
            sizes[1] - successes[1],
        ]
        .map(|count| count as f64);
        let ratio = cells[0] * cells[3] / (cells[1] * cells[2]);
        let factor = (1.96 * cells.iter().map(|count| count.recip()).sum::<f64>().sqrt()).exp();
        let text = format!(
            "OR {ratio:.3}, 95% CI {:.3} to {:.3}, p = {p:.3}",
            ratio / factor,
            ratio * factor
        );
        let result = check_text(&text);
        assert_eq!(result.get("inconsistent") + result.get("impossible"), 0.0, "{text}");
    });
}

#[test]
fn an_exact_result_with_one_df_has_a_forecast() {
    // The Cochrane prior gives 0.4495 at p = 0.01.
    let result = check_text("First, p = .01. Next, F(2, 40) = 5.2, p = .01. Last, p < .05.");
    result.assert_values(&[("rp_shrunk:1", "0.4495")]);
    assert!(!result.keys().contains_key("rp_shrunk:2") && !result.keys().contains_key("rp_shrunk:3"));
    for text in [
        "t(28) = 2.4",
        "r(48) = .30",
        "F(1, 9) = 7.1",
        "Q(1) = 4.4",
        "OR 1.8, 95% CI 1.1 to 2.9",
        "t(18) = 1.86, p = .04, one-tailed",
    ] {
        let result = check_text(text);
        let Cell::Link(action) = result.rows("findings").remove(0).cells.remove(10) else {
            panic!("{text} has no forecast link")
        };
        assert_close(
            result.get("rp_shrunk:1"),
            run_link(&action.link.to_string()).get("rp_shrunk"),
            1e-8,
        );
    }
}

#[test]
fn a_single_result_is_parsed_or_refused_with_its_cause() {
    assert!(matches!(
        parse_single_result("t(28) = 2.4, p = .023"),
        Ok(PastedResult::Statistic { value: 2.4, .. })
    ));
    assert!(matches!(
        parse_single_result("OR 1.8, 95% CI 1.1 to 2.9"),
        Ok(PastedResult::Interval {
            low: 1.1,
            high: 2.9,
            ..
        })
    ));
    for (text, expected) in [
        ("p < .05", PastedResultError::BoundOnly),
        ("no result", PastedResultError::NotFound),
        ("p = .01 and p = .02", PastedResultError::SeveralResults { count: 2 }),
        ("OR 3.8, 95% CI 1.1 to 2.9", PastedResultError::IntervalExcludesEstimate),
    ] {
        assert_eq!(parse_single_result(text), Err(expected), "{text}");
    }
}

#[test]
fn any_sequence_of_estimate_fragments_gives_a_report() {
    let fragments = [
        "OR 1.8",
        "b = 0",
        "β = −2e400",
        ", SE = 0",
        ", SE = .2",
        " (95% CI ",
        "0 to 0",
        "1.1–2.9",
        ")",
        ", p = .03",
        ", ns",
        "Q(0) = 3",
        "Wald = 4",
        " ",
        ". É",
        "t(9) = 2",
    ];
    for_each_seed(300, |rng| {
        let text: String = (0..40).map(|_| choose_option(rng, &fragments)).collect();
        let result = check_text(&text);
        assert!(result.get("checked") <= result.get("found"), "{text}");
    });
}
