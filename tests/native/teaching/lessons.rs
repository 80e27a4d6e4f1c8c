//! The numbers and claims in the lessons.
//!
//! Expected values are from SciPy's `binom`, `binomtest`, `nct`, `ttest_ind_from_stats` and `fisher_exact`.

use reprise::report::Block;

use super::{assert_contains, get_paragraphs};
use crate::support::*;

#[test]
fn each_lesson_has_four_explanations_without_placeholders() {
    for lesson in ["survey", "evidence", "classifier"] {
        let result = run_link(&format!("lesson/{lesson}?step=all&answer=shown"));
        let blocks = &result.report().blocks;
        let is_explanation = |block: &&Block| matches!(block, Block::Paragraph(text) if text.starts_with("Explain") && !text.contains('{'));
        assert_eq!(blocks.iter().filter(is_explanation).count(), 4, "{blocks:?}");
    }
}

#[test]
fn the_survey_lesson_matches_scipy() {
    let text = get_paragraphs("lesson/survey?step=all&answer=shown");
    for expected in [
        "estimate is 0.30",
        "from 0.21 to 0.39",
        "it takes 89 people",
        "It takes 291.",
    ] {
        assert_contains(&text, expected);
    }
}

#[test]
fn the_claims_of_the_survey_lesson_hold() {
    run_link("rrt/plan?design=direct&pi0=0.1&pi1=0.2").assert_values(&[("n_stable", "89")]);
    run_link("rrt/test?design=forced&n=300&pi0=0.1&yes=83").assert_values(&[("reject_at_least", "83")]);
    assert!(run_link("rrt/test?design=forced&n=300&pi0=0.1&yes=100").get("p_value") < 1e-4);
}

#[test]
fn the_evidence_lesson_matches_scipy() {
    let text = get_paragraphs("lesson/evidence?step=all&answer=shown");
    // The bound of step 1 is 1 / (1 + 1 / (−e p ln p)) = 0.2893.
    for expected in [
        "At least 0.28.",
        "39.2%, against 4.9%",
        "weak evidence",
        "share is 97%",
        "p = 0.025,",
    ] {
        assert_contains(&text, expected);
    }
}

#[test]
fn the_claims_of_the_evidence_lesson_hold() {
    run_link("evidence/false-discoveries?r=1000&repeats=1").assert_values(&[("share_exact", "0.97")]);
    let means = run_link("evidence/means?mean1=100.3&sd1=15&n1=25000&mean2=100&sd2=15&n2=25000");
    assert!(means.get("bf01") > 3.0);
}

#[test]
fn the_classifier_lesson_matches_scipy() {
    let text = get_paragraphs("lesson/classifier?step=all&answer=shown");
    // ESS = 100 (2/10 + 180/190 − 1).
    for expected in ["Its ESS is 14.74.", "p = 0.0011."] {
        assert_contains(&text, expected);
    }
}

#[test]
fn the_claims_of_the_classifier_lesson_hold() {
    let bootstrap = run_link("classifier/bootstrap?tn=62&fp=38&fn=38&tp=62");
    assert!(bootstrap.get("exact_model_low") < bootstrap.get("exact_chance_high"));
    let seeds = run_link("classifier/seeds?tn=69&fp=31&fn=31&tp=69&replicates=1000&seeds=200");
    assert!((20.0..180.0).contains(&seeds.get("separated")));
    let cutpoint = run_link("classifier/cutpoint?source=example&class=status&positive=ill&score=noise");
    assert!(cutpoint.get("p_permutation") > 0.1);
}
