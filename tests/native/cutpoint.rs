//! `classifier/cutpoint` on a file. The search and the permutation test are tested in `stats::novometric`.

use crate::support::run_link_with_file;

/// TP 30, FN 10, FP 6 and TN 54.
fn create_predictions_csv() -> String {
    let rows = [
        "ill,ill\n".repeat(30),
        "ill,well\n".repeat(10),
        "well,ill\n".repeat(6),
        "well,well\n".repeat(54),
    ];
    format!("truth,guess\n{}", rows.concat())
}

#[test]
fn predicted_classes_are_tabulated_without_a_search() {
    run_link_with_file(
        "classifier/cutpoint?class=truth&positive=ill&score=guess",
        create_predictions_csv(),
    )
    .assert_values(&[("ess", "65.0")]);
}

#[test]
fn swapping_class_and_prediction_transposes_the_table() {
    run_link_with_file(
        "classifier/cutpoint?class=guess&positive=ill&score=truth",
        create_predictions_csv(),
    )
    .assert_values(&[("ess", "67.7")]);
}

#[test]
fn constant_score_is_a_field_error() {
    run_link_with_file(
        "classifier/cutpoint?class=truth&positive=ill&score=marker",
        "truth,marker\nill,3\nwell,3\nwell,3\n",
    )
    .assert_field_error("score", "nowhere to cut");
}
