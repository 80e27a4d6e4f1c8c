//! Surveys and regressions, against an oracle, published results and their invariances.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::SliceRandom;
use reprise::analysis::columns::{BinaryColumn, CategoricalColumn, DatasetHandle};
use reprise::analysis::row_selection::{Exclusion, ExclusionReason, RowFilter};
use reprise::analysis::rrt::survey::tally::{AnswerColumns, AnswerSource, Grouping, tally_answers};
use reprise::dataset::Dataset;
use reprise::report::{Block, Cell};
use reprise::stats::random::SeededRng;
use reprise::stats::rrt::Answers;

use crate::support::*;

#[test]
fn results_match_the_oracle() {
    // The oracle's own searches and differences are accurate to about seven digits.
    assert_fixture_links("data", 2e-6);
}

#[test]
fn forced_response_counts_reproduce_the_nigeria_survey() {
    run_link("rrt/survey?design=forced&n=2435&yes=831").assert_values(&[
        ("estimate", "0.26191"),
        ("se", "0.01442"),
        ("ci_low", "0.2337"),
        ("ci_high", "0.2907"),
    ]);
}

#[test]
fn crosswise_counts_reproduce_the_published_group_estimates() {
    run_link("rrt/survey?design=crosswise&gamma=0.25&n=310&yes=198&n2=310&yes2=230").assert_values(&[
        ("estimate:Group 1", "0.22258"),
        ("se:Group 1", "0.05466"),
        ("ci_low:Group 1", "0.1155"),
        ("estimate:Group 2", "0.01613"),
        // 2 √(230 × 80 / 310² / 309) = 0.0497849, which RRreg prints to six places.
        ("se:Group 2", "0.049785"),
        ("ci_high:Group 2", "0.1211"),
    ]);
}

#[test]
fn lie_detector_counts_reproduce_the_minaret_survey() {
    run_link("rrt/survey?design=lie-detector&gamma1=2/12&gamma2=10/12&n=564&yes=373&n2=692&yes2=398").assert_values(&[
        ("estimate", "0.87070"),
        ("t", "0.63581"),
        ("se", "0.04112"),
        ("se_t", "0.01734"),
    ]);
}

#[test]
fn equal_devices_are_an_error_at_the_second_setting() {
    run_link("rrt/survey?design=lie-detector&gamma1=0.5&gamma2=0.5&n=9")
        .assert_field_error("gamma2", "different devices");
}

#[test]
fn answers_that_contradict_the_design_get_a_warning_and_no_interval() {
    let result = run_link("rrt/survey?design=warner&n=30&yes=2");
    result.assert_text_contains("contradict the design");
    assert!(result.report().methods.contains("no interval exists"));
}

#[test]
fn two_groups_report_fishers_p_value() {
    // Fisher's tea-tasting table.
    run_link("rrt/survey?design=direct&n=4&yes=3&n2=4&yes2=1").assert_values(&[("p_groups", "0.4857")]);
}

#[test]
fn the_methods_paragraph_does_not_round_a_p_value_to_one() {
    // SciPy's chi2_contingency gives p = 0.9999986 for these three groups.
    let result = run_link("rrt/survey?groups=3&n=1000000&yes=400000&n2=1000000&yes2=400001&n3=1000000&yes3=400000");
    let methods = &result.report().methods;
    assert!(methods.contains("p > 0.9999"), "{methods}");
}

const WARNER_LINK: &str = "rrt/survey?design=warner&gamma=0.7&answer=a";
const FILE_WITH_CODES: &str = "a\n1\n0\n1\n99\n0\n-99\n0\n";

#[test]
fn the_value_that_means_yes_is_never_guessed() {
    run_link_with_file(WARNER_LINK, "a\n1\n2\n1\n").assert_field_error("yes_means", "holds “1” and “2”");
    run_link_with_file("classifier/cutpoint?class=a&score=x", "a,x\n0,1\n1,2\n")
        .assert_field_error("positive", "Choose the positive class");
}

#[test]
fn a_suspected_missing_code_is_never_assumed_to_mean_no() {
    let link = format!("{WARNER_LINK}&yes_means=1");
    run_link_with_file(&link, FILE_WITH_CODES).assert_field_error("no_means", "“-99”, “0” and “99”");
    run_link_with_file(&link, "a\n1\n99\n1\n").assert_field_error("no_means", "“99”");
}

#[test]
fn values_that_mean_neither_yes_nor_no_count_as_missing() {
    for input in ["no_means=0", "missing=99,-99"] {
        run_link_with_file(&format!("{WARNER_LINK}&yes_means=1&{input}"), FILE_WITH_CODES).assert_values(&[
            ("estimate", "0.2500"),
            ("n_used", "5"),
            ("n_missing", "2"),
        ]);
    }
}

#[test]
fn spellings_of_one_answer_form_one_category() {
    run_link_with_file(&format!("{WARNER_LINK}&yes_means=yes"), "a\nYes\n no\nYES.\nNo\nno\n")
        .assert_values(&[("estimate", "0.2500")]);
    run_link_with_file(&format!("{WARNER_LINK}&yes_means=1"), "a\n1.0\n0\n1\n0.0\n0\n")
        .assert_values(&[("estimate", "0.2500")]);
}

/// CSV rows with the columns group and answer.
fn format_group_rows(group: &str, yes_count: usize, total_count: usize) -> String {
    format!("{group},1\n").repeat(yes_count) + &format!("{group},0\n").repeat(total_count - yes_count)
}

fn build_three_group_file() -> String {
    let groups = [
        format_group_rows("0", 5, 9),
        format_group_rows("1", 373, 564),
        format_group_rows("2", 398, 692),
    ];
    format!("c,a\n{}", groups.concat())
}

#[test]
fn a_two_group_design_uses_the_two_groups_that_the_user_selects() {
    let link = "rrt/survey?design=lie-detector&gamma1=2/12&gamma2=10/12&answer=a&yes_means=1&group=c";
    run_link_with_file(link, build_three_group_file()).assert_field_error("group1", "Choose one of");
    run_link_with_file(&format!("{link}&group1=1&group2=2"), build_three_group_file()).assert_values(&[
        ("estimate", "0.87070"),
        ("n_used", "1256"),
        ("n_missing", "0"),
    ]);
}

#[test]
fn the_row_filter_restricts_the_estimate() {
    let link = "rrt/survey?design=direct&answer=a&yes_means=1&only=c&is=0";
    run_link_with_file(link, build_three_group_file()).assert_values(&[("estimate", "0.5556")]);
}

fn create_small_dataset() -> DatasetHandle {
    let rows = [["x", "1"], ["x", "0"], ["y", "1"], ["z", "1"], ["", "0"], ["z", ""]];
    let dataset = Dataset::generated(["group", "answer"], rows.map(|row| row.map(str::to_owned)));
    DatasetHandle::new(Arc::new(dataset))
}

#[test]
fn column_handles_are_equal_only_for_one_column_of_one_dataset() {
    let dataset = create_small_dataset();
    assert_eq!(dataset.find_column("group"), dataset.find_column("group"));
    assert_ne!(dataset.find_column("group"), dataset.find_column("answer"));
    assert_ne!(
        dataset.find_column("group"),
        create_small_dataset().find_column("group")
    );
}

#[test]
fn each_excluded_row_counts_for_its_first_reason() {
    let dataset = create_small_dataset();
    let get_column = |name| CategoricalColumn::new(dataset.find_column(name).unwrap()).unwrap();
    let columns = AnswerColumns {
        answer: BinaryColumn::new(get_column("answer"), "1".to_owned(), |index| Some(index == 1)),
        grouping: Some(Grouping {
            column: get_column("group"),
            category_pair: Some([1, 0]),
        }),
    };
    let row_filter = RowFilter {
        dataset,
        conditions: Vec::new(),
    };
    let tally = tally_answers(&AnswerSource::Dataset { columns, row_filter }).unwrap();

    assert_eq!(tally.overall, Answers::new(2, 3).unwrap());
    assert_eq!(tally.groups[0].name, "y");
    let reasons = [
        ExclusionReason::MissingValue {
            column_name: "answer".to_owned(),
        },
        ExclusionReason::MissingValue {
            column_name: "group".to_owned(),
        },
        ExclusionReason::NeitherGroup,
    ];
    let expected = reasons.map(|reason| Exclusion { reason, row_count: 1 });
    assert_eq!(tally.rows.unwrap().exclusions(), expected);
}

/// Regresses the trait on the group, for two groups of 100.
fn run_group_regression(first_yes_count: usize, second_yes_count: usize) -> RunResult {
    let first_rows = format_group_rows("a", first_yes_count, 100);
    let second_rows = format_group_rows("b", second_yes_count, 100);
    let link = "rrt/survey?design=forced&answer=a&yes_means=1&covariates=g";
    run_link_with_file(link, format!("g,a\n{first_rows}{second_rows}"))
}

#[test]
fn a_regression_on_the_boundary_shows_no_coefficients() {
    // In each case some group's proportion of yes answers is outside the range that the design allows.
    for (first_yes_count, second_yes_count) in [(45, 10), (10, 45), (95, 45), (5, 8), (0, 0)] {
        let result = run_group_regression(first_yes_count, second_yes_count);
        result.assert_text_contains("lies on the boundary");
        assert!(result.keys().keys().all(|key| !key.starts_with("coef")));
    }
}

#[test]
fn a_binary_covariate_gives_the_closed_form_log_odds_ratio() {
    // The groups' moment estimates are 0.425 and 0.02.
    let compute_log_odds = |prevalence: f64| (prevalence / (1.0 - prevalence)).ln();
    let expected = compute_log_odds(0.02) - compute_log_odds(0.425);
    assert_close(run_group_regression(45, 18).get("coef:g"), expected, 1e-9);
}

struct SimulatedRow {
    u: f64,
    v: f64,
    response: f64,
    is_yes: bool,
}

fn simulate_row(rng: &mut SeededRng) -> SimulatedRow {
    let u: f64 = rng.random();
    let v: f64 = rng.random();
    SimulatedRow {
        u,
        v,
        response: u + 0.1 * v + rng.random::<f64>(),
        is_yes: rng.random_bool(0.3 + 0.3 * v),
    }
}

fn format_scaled_file(rows: &[SimulatedRow], scale: f64) -> String {
    let mut file = "u,v,y,a\n".to_owned();
    for row in rows {
        let u = row.u / scale;
        let v = (row.v + 1000.0) * scale;
        let response = row.response * scale;
        file += &format!("{u:e},{v:e},{response:e},{}\n", u8::from(row.is_yes));
    }
    file
}

#[test]
fn units_and_row_order_change_only_the_keys_that_have_units() {
    for_each_seed(12, |rng| {
        let row_count = rng.random_range(300..1500);
        let mut rows: Vec<SimulatedRow> = (0..row_count).map(|_| simulate_row(rng)).collect();
        let original_file = format_scaled_file(&rows, 1.0);
        rows.shuffle(rng);
        let scaled_file = format_scaled_file(&rows, choose_option(rng, &[1e-150, 1e-3, 1.609, 1e9, 1e150]));
        let assert_invariant = |link: &str, keys_with_units: &[&str]| {
            let expected = run_link_with_file(link, original_file.as_str());
            run_link_with_file(link, scaled_file.as_str()).assert_same_values(&expected, keys_with_units);
        };
        assert_invariant(
            "evidence/models?response=y&kept=u&entering=v",
            &["b", "alpha_simple_published"],
        );
        assert_invariant(
            "rrt/survey?answer=a&yes_means=1&covariates=v",
            &["coef:v", "coef_se:v", "or_low:v", "or_high:v"],
        );
        assert_invariant(
            "classifier/cutpoint?class=a&positive=1&score=v&permutations=99",
            &["cutpoint", "cutpoint_low", "cutpoint_high"],
        );
    });
}

/// Compares models of a file in which `sum` is `a` + `b`, and `k` is constant.
fn run_degenerate_model(query: &str) -> RunResult {
    let file =
        "a,b,c,sum,k,y\n1,2,7,3,5,1\n2,1,1,3,5,3\n3,5,2,8,5,2\n4,3,9,7,5,6\n5,9,4,14,5,4\n6,2,4,8,5,9\n7,7,1,14,5,5\n";
    run_link_with_file(&format!("evidence/models?{query}"), file)
}

#[test]
fn a_collinear_predictor_is_named_at_its_field() {
    run_degenerate_model("response=y&kept=a,c,b&entering=sum")
        .assert_field_error("entering", "“sum” is collinear with “a” and “b”:");
    run_degenerate_model("response=y&kept=k&entering=a").assert_field_error("kept", "“k” is constant");
}

#[test]
fn a_response_without_residual_variance_is_an_error_at_its_field() {
    run_degenerate_model("response=sum&kept=a&entering=b").assert_field_error("response", "exactly");
    run_degenerate_model("response=k&entering=b").assert_field_error("response", "same value");
}

#[test]
fn a_column_cannot_be_both_kept_and_entering() {
    run_degenerate_model("response=y&kept=a&entering=a").assert_field_error("entering", "both kept and entering");
}

#[test]
fn a_model_needs_more_rows_than_coefficients() {
    run_degenerate_model("response=y&entering=a&categorical=a").assert_field_error("entering", "too few");
}

#[test]
fn the_headline_and_methods_paragraph_label_the_simulated_example() {
    for link in [
        "rrt/survey?source=example",
        "rrt/survey?source=example&design=lie-detector&group=employed",
        "evidence/models?source=example",
        "evidence/results?source=example",
        "classifier/cutpoint?source=example&permutations=99",
        "classifier/cutpoint?source=example&score=verdict",
    ] {
        let result = run_link(link);
        assert!(result.report().headline.starts_with("Simulated example. "), "{link}");
        assert_eq!(
            result.report().methods.matches("a simulated example").count(),
            1,
            "{link}"
        );
    }
}

#[test]
fn typed_counts_are_not_labelled_as_simulated() {
    let result = run_link("rrt/survey?n=300&yes=100");
    assert!(!result.report().methods.contains("simulated"));
}

const MISTYPED_FILE: &str = include_str!("../fixtures/logistic-local-maximum.csv");
const MISTYPED_LINK: &str = "rrt/survey?answer=a&yes_means=1&covariates=x0";

#[test]
fn the_regression_finds_the_global_maximum_despite_a_mistyped_covariate() {
    run_link_with_file(MISTYPED_LINK, MISTYPED_FILE)
        .assert_values(&[("coef:x0", "0.0916"), ("log_likelihood", "-193.54")]);
    assert_fixture_links("logistic", 1e-7);
}

#[test]
fn a_large_file_with_repeated_outliers_reaches_the_same_maximum() {
    // Repeating every row multiplies the log-likelihood and leaves its maximiser unchanged.
    let (header, rows) = MISTYPED_FILE.split_once('\n').unwrap();
    run_link_with_file(MISTYPED_LINK, format!("{header}\n{}", rows.repeat(100)))
        .assert_values(&[("coef:x0", "0.0916"), ("log_likelihood", "-19354")])
        .assert_text_contains("This row and 99 other outliers");
}

#[test]
fn a_row_of_extreme_leverage_is_cited_by_its_spreadsheet_row_and_column() {
    // The row with a missing covariate is not in the model, but counts in the spreadsheet's numbering.
    let file = MISTYPED_FILE.replacen('\n', "\n1,\n", 1);
    let row_number = 1 + file.lines().position(|line| line.contains("1985")).unwrap();
    run_link_with_file(MISTYPED_LINK, file).assert_text_contains(&format!("Row {row_number} of “x0” has “1985"));
    let corrected = run_link_with_file(MISTYPED_LINK, MISTYPED_FILE.replace("1985", "41"));
    assert!(
        !corrected
            .report()
            .blocks
            .iter()
            .any(|block| matches!(block, Block::Note(_)))
    );
}

#[test]
fn links_to_the_test_carry_the_design_the_confidence_level_and_the_null() {
    let survey =
        run_link("rrt/survey?design=crosswise&gamma=0.2&n=310&yes=198&n2=310&yes2=230&confidence=0.8&pi0=0.15");
    let rows = survey.rows("groups");
    let Some(Cell::Link(action)) = rows[0].cells.last() else {
        panic!("the last cell is not a link: {rows:?}")
    };
    assert_eq!(action.link.get("pi0"), Some("0.15"));
    let test = run_link(&action.link.to_string());
    for key in ["estimate", "ci_low", "ci_high"] {
        assert_close(test.get(key), survey.get(&format!("{key}:Group 1")), 1e-12);
    }
}

#[test]
fn the_coefficient_of_two_categories_names_its_reference() {
    let file = "arm,y\nplacebo,1\nplacebo,3\ndrug,6\ndrug,8\n";
    let result = run_link_with_file("evidence/models?response=y&kept=&entering=arm", file);
    // The means are 2 and 7.
    result.assert_values(&[("coef:arm", "-5")]);
    let methods = &result.report().methods;
    assert!(methods.contains("for “placebo” against “drug”, was −5"), "{methods}");
}
