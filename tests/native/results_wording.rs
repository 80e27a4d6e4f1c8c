//! Results paragraphs as journals print them and as PDFs garble them. The expected p-values are SciPy's.

use reprise::link::Link;
use reprise::report::Cell;

use crate::support::*;

/// A text, and for each expected finding the start of its verdict and its p-value, which is empty if it has none.
type Case<'a> = (&'a str, &'a [(&'a str, &'a str)]);

#[track_caller]
fn assert_findings(cases: &[Case<'_>]) {
    let mut failures = Vec::new();
    for (text, expected) in cases {
        let shown = run_link(&Link::new("evidence/results").with("text", *text).to_string());
        let rows = if shown.get("found") == 0.0 {
            Vec::new()
        } else {
            shown.rows("findings")
        };
        let is_match = rows.len() == expected.len()
            && rows.iter().zip(*expected).all(|(row, (expected_verdict, expected_p))| {
                let has_expected_p = match &row.cells[2] {
                    Cell::Number(p) => !expected_p.is_empty() && rounds_to(p.number.get(), expected_p),
                    _ => expected_p.is_empty(),
                };
                has_expected_p && matches!(&row.cells[3], Cell::Text(verdict) if verdict.starts_with(expected_verdict))
            });
        if !is_match {
            let actual: Vec<_> = rows.iter().map(|row| &row.cells[1..4]).collect();
            failures.push(format!("{text}: expected {expected:?}, got {actual:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn effect_sizes_do_not_separate_a_statistic_from_its_p_value() {
    assert_findings(&[
        ("t(28) = 1.20, r = .22, p = .01", &[("Inconsistent", "0.24019")]),
        ("U = 120, z = 1.20, r = .22, p = .02", &[("Inconsistent", "0.23014")]),
        (
            "z = 1.20, U = 120, r = .22, N = 30, p = .23",
            &[("Consistent", "0.23014")],
        ),
        ("z = 1.20, p = .23, r = .22, N = 30.", &[("Consistent", "0.23014")]),
        ("t(28) = 1.20; r = .22; p = .24", &[("Consistent", "0.24019")]),
        (
            "t(28) = 2.20, Cohen’s d = 0.80, 95% CI [0.05, 1.54], p = .036",
            &[("Consistent", "0.036225")],
        ),
        (
            "t(28) = 2.20, Hedges' g = 0.78, BF10 = 2.1, p = .36",
            &[("Inconsistent", "0.036225")],
        ),
        (
            "t(28) = 2.20, mean difference 14 ms (95% CI 1 to 27), p = .036",
            &[("Consistent", "0.036225")],
        ),
        ("t(28) = 2.20, r² = .15, p = .036", &[("Consistent", "0.036225")]),
        (
            "F(2, 57) = 5.10, MSE = 3.2, partial η² = .15, p = .009",
            &[("Consistent", "0.0091708")],
        ),
        ("F(2, 57) = 5.10, η²p = .15, p = .09", &[("Inconsistent", "0.0091708")]),
        (
            "χ²(2, N = 90) = 7.10, Cramér’s V = .28, p = .029",
            &[("Consistent", "0.028725")],
        ),
        (
            "β = .31, SE = .14, t(28) = 2.20, which was significant (p = .036)",
            &[("Consistent", "0.036225")],
        ),
        ("t(28) = 2.20, d = 0.80, ns", &[("Inconsistent", "0.036225")]),
        (
            "The effect held (p = .036, t(28) = 2.20).",
            &[("Consistent", "0.036225")],
        ),
        ("r = .30, p = .034, n = 50", &[("Consistent", "0.034286")]),
        (
            "F1(1, 28) = 4.84, p = .036; F2(1, 47) = 2.00, p = .16",
            &[("Consistent", "0.036225"), ("Consistent", "0.16389")],
        ),
        (
            "F-statistic: 4.84 on 1 and 28 DF,  p-value: 0.03623",
            &[("Consistent", "0.036225")],
        ),
    ]);
}

#[test]
fn a_p_value_of_another_clause_is_not_paired() {
    assert_findings(&[
        (
            "t(28) = 1.20, but errors fell (p = .01)",
            &[("No p was", "0.24019"), ("Taken as", "0.01")],
        ),
        (
            "Speed did not differ (t(28) = 1.20), and accuracy rose (d = 0.9, p = .01).",
            &[("No p was", "0.24019"), ("Taken as", "0.01")],
        ),
        (
            "t(28) = 1.20, whereas RT did, p = .01",
            &[("No p was", "0.24019"), ("Taken as", "0.01")],
        ),
        (
            "t(28) = 1.20; r = .45, p = .01",
            &[("No p was", "0.24019"), ("Taken as", "0.01")],
        ),
        (
            "t(28) = 1.20; U = 50, p = .01",
            &[("No p was", "0.24019"), ("Taken as", "0.01")],
        ),
        (
            "F(2, 57) = 5.10; t = 2.2, p = .03",
            &[("No p was", "0.0091708"), ("Taken as", "0.03")],
        ),
        (
            "t(28) = 2.20 and t(28) = 1.20, p = .036 and p = .24, respectively",
            &[
                ("No p was", "0.036225"),
                ("No p was", "0.24019"),
                ("Taken as", "0.036"),
                ("Taken as", "0.24"),
            ],
        ),
        (
            "Recall rose, t(28) = 2.20, p = .036, but speed did not, t(28) = 1.20, p = .24.",
            &[("Consistent", "0.036225"), ("Consistent", "0.24019")],
        ),
        (
            "t(28) = 1.20, p = .24, but errors fell (p = .01)",
            &[("Consistent", "0.24019"), ("Taken as", "0.01")],
        ),
    ]);
}

#[test]
fn one_sided_wording_applies_to_its_own_report() {
    assert_findings(&[
        (
            "t(18) = -1.86, p = .040, one-tailed",
            &[("Consistent, as a one-sided", "0.039654")],
        ),
        (
            "t(18) = 1.86, p = .040 (one-sided).",
            &[("Consistent, as a one-sided", "0.039654")],
        ),
        (
            "t(18) = 1.86, p = .040, d = 0.83, one-\ntailed.",
            &[("Consistent, as a one-sided", "0.039654")],
        ),
        (
            "t(18) = 1.86, one-tailed p = .040",
            &[("Consistent, as a one-sided", "0.039654")],
        ),
        (
            "t(18) = 1.86, p(1-tailed) = .040",
            &[("Consistent, as a one-sided", "0.039654")],
        ),
        (
            "A one-sided t test showed a gain, t(18) = 1.86, p < .05.",
            &[("Consistent, as a one-sided", "0.039654")],
        ),
        (
            "We used a one-tailed test. Scores rose, t(18) = 1.86, p = .040.",
            &[("Consistent, as a one-sided", "0.039654")],
        ),
        (
            "All tests were one-sided. We had 20 pupils. Scores rose, t(18) = 1.86, p = .040.",
            &[("Consistent, as a one-sided", "0.039654")],
        ),
        (
            "t(18) = 1.86, p = .040, and z = 1.80, p = .036, both one-tailed.",
            &[
                ("Consistent, as a one-sided", "0.039654"),
                ("Consistent, as a one-sided", "0.03593"),
            ],
        ),
        (
            "t = 1.86, df = 18, p-value = 0.03965\nalternative hypothesis: true mean is greater than 0",
            &[("Consistent, as a one-sided", "0.039654")],
        ),
        (
            "t(18) = −1.86, p = .96, one-tailed",
            &[("Consistent, as a one-sided", "0.96035")],
        ),
        (
            "F(1, 18) = 3.46, p = .040, one-tailed",
            &[("Consistent, as a one-sided", "0.039646")],
        ),
        ("t(18) = 1.86, p = .079, one-tailed", &[("Inconsistent", "0.039654")]),
        ("t(18) = 1.86, p = .010, one-tailed", &[("Inconsistent", "0.039654")]),
        ("t(18) = 1.86, ns, one-tailed", &[("Inconsistent", "0.039654")]),
        ("t(18) = 1.86, p = .040, two-tailed", &[("Inconsistent", "0.079307")]),
        (
            "t(18) = 1.86, p = .040, one-tailed, and t(28) = 2.20, p = .018.",
            &[("Consistent, as a one-sided", "0.039654"), ("Inconsistent", "0.036225")],
        ),
        (
            "t(28) = 2.20, p = .036; one-tailed t(18) = 1.86, p = .040",
            &[("Consistent", "0.036225"), ("Consistent, as a one-sided", "0.039654")],
        ),
        (
            "One-sided headache was more common in women, t(18) = 1.86, p = .040.",
            &[("Inconsistent", "0.079307")],
        ),
        (
            "We did not use one-tailed tests. Scores rose, t(18) = 1.86, p = .040.",
            &[("Inconsistent", "0.079307")],
        ),
    ]);
}

#[test]
fn an_adjusted_p_value_is_flagged_only_below_the_unadjusted_one() {
    assert_findings(&[
        ("t(28) = 2.20, pbonf = .109", &[("Taken as", "0.109")]),
        (
            "Tukey’s test found no difference, t(28) = 2.20, p = .09.",
            &[("Taken as", "0.09")],
        ),
        (
            "t(28) = 2.20, Bonferroni-corrected p = .002",
            &[("Inconsistent", "0.036225")],
        ),
        (
            "Adjusted for age, the groups did not differ, t(28) = 2.20, p = .36.",
            &[("Inconsistent", "0.036225")],
        ),
    ]);
}

#[test]
fn broken_numbers_get_no_verdict() {
    assert_findings(&[
        ("t(123) = 1 0.25, p = .806", &[("Unreadable", "")]),
        ("t(123) = 10. 25, p < .001", &[("Unreadable", "")]),
        ("t(123) = 10 .25, p < .001", &[("Unreadable", "")]),
        ("t(28) = 2.2O, p = .036", &[("Unreadable", "")]),
        ("t(28) = 2.20, p = .0 36", &[("Unreadable", "")]),
        ("t(28) = 2.20, p = 0. 036", &[("Unreadable", "")]),
        ("t(28) = 2.20, p = 036", &[("Unreadable", "")]),
        ("t(28) ¼ 2:20, p ¼ 0:036", &[("Unreadable", "")]),
        ("p = 3.2 × 10 5", &[("Unreadable", "")]),
        ("p = 3.2 10−5", &[("Unreadable", "")]),
        ("t(28) = 2.20, p = .036. 25 pupils left.", &[("Consistent", "0.036225")]),
        ("t(28) = 2.20, p = .036.¹² Others agree.", &[("Consistent", "0.036225")]),
        ("t(28) = 2.20, p = .036 95% CI [1, 27]", &[("Consistent", "0.036225")]),
    ]);
}

#[test]
fn other_quantities_are_not_read_as_tests() {
    assert_findings(&[
        ("r² = 0.45, p < 0.001", &[("Taken as", "0.001")]),
        ("r2 = 0.45, p < 0.001", &[("Taken as", "0.001")]),
        ("r12 = .45, p = .001", &[("Taken as", "0.001")]),
        ("t1 = 5 min", &[]),
        ("t1 = 5, t2 = 10, t30 = 12", &[]),
        ("p = 12 predictors", &[]),
        ("with n = 200 and p = 12, the lasso", &[]),
        ("at P = 2.5 kPa and z = 8 mm.", &[]),
        ("with probability p = 0.5", &[]),
        ("Significance was set at p < .05.", &[]),
        ("p < 5%", &[("Taken as", "0.05")]),
        ("t(28) = 2.20, p = 3.6%", &[("Consistent", "0.036225")]),
        ("t(28) = 1.20, p = 0", &[("Inconsistent", "0.24019")]),
        ("t(99) = 9.00, p = 0", &[("Consistent", "1.6568e-14")]),
    ]);
}
