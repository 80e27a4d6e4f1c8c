//! `rrt/survey` with arms, items, a sampling design and small groups.
//!
//! The expected values for survey-synthetic.csv are from R's survey and RRreg packages.

use reprise::link::Link;
use reprise::report::Block;
use reprise::stats::dist::FisherF;

use crate::support::{RunResult, assert_close, assert_fixture_links, run_link, run_link_with_file};

const SYNTHETIC: &str = include_str!("../fixtures/survey-synthetic.csv");
const BY_ROW: &str = "design=custom&yes_if_trait=column:a&yes_if_not=column:b";
const ARMS: &str = "arm=arm&design:direct=direct&design:crosswise=crosswise&gamma:crosswise=0.25\
                    &design:forced=forced&forced_yes:forced=0.15&forced_no:forced=0.1";
const SAMPLING: &str = "weight=weight&stratum=stratum&cluster=psu";

fn run_survey(inputs: &str, file: &str) -> RunResult {
    run_link_with_file(&format!("rrt/survey?answer=answer&yes_means=1&{inputs}"), file)
}

#[track_caller]
fn assert_keys_close(result: &RunResult, expected_values: &[(&str, f64)], tolerance: f64) {
    for &(key, expected) in expected_values {
        assert_close(result.get(key), expected, tolerance);
    }
}

fn find_action(result: &RunResult, label: &str) -> Option<Link> {
    let mut actions = result.report().all_blocks().flat_map(|block| match block {
        Block::Actions(actions) => actions.as_slice(),
        _ => &[],
    });
    actions
        .find(|action| action.label.starts_with(label))
        .map(|action| action.link.clone())
}

#[test]
fn generated_surveys_match_the_oracle() {
    assert_fixture_links("survey-arms", 1e-8);
}

#[test]
fn a_complex_sample_matches_r() {
    let result = run_survey(&format!("{BY_ROW}&{SAMPLING}"), SYNTHETIC);
    let expected = [
        ("estimate", 0.2696658894041),
        ("se", 0.0467962785217),
        ("df", 20.0),
        ("deff", 1.812101000803),
    ];
    assert_keys_close(&result, &expected, 1e-9);
    result.assert_values(&[("ci_low", "0.172713"), ("ci_high", "0.373288")]);
    result.assert_text_contains("the exact test and the NPI reproducibility probability do not apply");
    assert_eq!(find_action(&result, "Test against"), None);
}

#[test]
fn a_row_filter_keeps_the_clusters_outside_its_domain() {
    let result = run_survey(&format!("{BY_ROW}&{SAMPLING}&only=domain&is=1"), SYNTHETIC);
    let expected = [
        ("estimate", 0.1498911837501),
        ("se", 0.09365243190055),
        ("df", 13.0),
        ("deff", 1.937336620152),
    ];
    assert_keys_close(&result, &expected, 1e-9);
}

#[test]
fn a_stratum_with_one_cluster_is_named() {
    let is_retained = |line: &&str| !line.starts_with("4,") || line.starts_with("4,1,");
    let lines: Vec<&str> = SYNTHETIC.lines().filter(is_retained).collect();
    let result = run_survey(&format!("{BY_ROW}&{SAMPLING}"), &lines.join("\n"));
    assert_keys_close(
        &result,
        &[("estimate", 0.2646554250136), ("se", 0.04973898042049), ("df", 16.0)],
        1e-9,
    );
    result.assert_text_contains("The stratum “4” has only one cluster");
}

#[test]
fn arms_of_a_complex_sample_match_r() {
    let result = run_survey(&format!("{ARMS}&{SAMPLING}"), SYNTHETIC);
    let expected = [
        ("estimate:forced", 0.263295694283),
        ("se:forced", 0.06397503142747),
        ("deff:forced", 1.228598783253),
        ("estimate:crosswise", 0.3072811409982),
        ("se:crosswise", 0.1111194833752),
        ("difference:forced", 0.0213904059423),
    ];
    assert_keys_close(&result, &expected, 1e-9);
    let margin = result.get("difference_high:forced") - result.get("difference:forced");
    assert_close(margin, 2.085_963_447 * 0.07641918600142, 1e-8);
    let distribution = FisherF {
        numerator_df: 2.0,
        denominator_df: 19.0,
    };
    assert_close(
        result.get("p_arms"),
        distribution.tails(0.5081374814222 * 19.0 / 40.0).upper.get(),
        1e-9,
    );
    run_survey(&format!("{BY_ROW}&arm=arm&{SAMPLING}"), SYNTHETIC).assert_same_values(&result, &[]);
}

#[test]
fn pooling_every_arm_matches_r() {
    let result = run_survey(&format!("{ARMS}&pool=all"), SYNTHETIC);
    let expected = [
        ("pooled", 0.2499238594122),
        ("pooled_low", 0.1968357554677),
        ("pooled_high", 0.3070784722158),
        ("p_homogeneity", 0.6092623812665),
        ("estimate:crosswise", 0.3219178082192),
    ];
    assert_keys_close(&result, &expected, 1e-5);
    let states_assumption = |block: &Block| matches!(block, Block::Paragraph(text) if text.contains("simple random"));
    assert!(result.report().all_blocks().any(states_assumption));
}

#[test]
fn typed_counts_can_be_arms() {
    // The partial-plagiarism item of Jann and Brandenberger, doi:10.7892/boris.51190.
    let link = "rrt/survey?design=by-arm&n=96&yes=7&n2=310&yes2=198&design:Group 1=direct&design:Group 2=crosswise";
    let result = run_link(link);
    result.assert_values(&[
        ("estimate:Group 1", "0.072917"),
        ("estimate:Group 2", "0.222581"),
        ("difference:Group 2", "0.149664"),
        ("difference_low:Group 2", "0.020882"),
        ("difference_high:Group 2", "0.270068"),
        ("p_arms", "0.014463"),
    ]);
    assert!(!result.keys().contains_key("pooled"));
    run_link(&format!("{link}&pool=all")).assert_values(&[("pooled", "0.114481"), ("p_homogeneity", "0.014463")]);
}

#[test]
fn groups_become_arms_by_one_link() {
    let link = find_action(&run_survey("group=arm", SYNTHETIC), "Set a design for each group").unwrap();
    let result = run_link_with_file(&link.to_string(), SYNTHETIC);
    result.assert_field_error("design:forced", "The arm “forced” has no design");
    result.assert_field_error("design:direct", "The arm “direct” has no design");
}

#[test]
fn an_arm_that_is_filtered_out_needs_no_design() {
    let result = run_survey("arm=arm&design:direct=direct&only=arm&is=direct", SYNTHETIC);
    assert_close(result.get("estimate:direct"), 0.2450331125828, 1e-9);
}

#[test]
fn equal_weights_give_the_unweighted_numbers() {
    let file = format!(
        "answer,group,w\n{}",
        "1,a,2.5\n0,a,2.5\n0,b,2.5\n,b,2.5\n1,b,2.5\n0,b,2.5\n".repeat(9)
    );
    let weighted = run_survey("group=group&weight=w", &file);
    weighted.assert_same_values(&run_survey("group=group", &file), &["df", "deff"]);
}

#[test]
fn wide_and_long_items_agree_and_are_not_pooled() {
    let wide = format!("theft,fraud\n{}", "1,0\n0,0\n1,1\n1,\n0,0\n".repeat(8));
    let rows = "theft,1\nfraud,0\ntheft,0\nfraud,0\ntheft,1\nfraud,1\ntheft,1\nfraud,\ntheft,0\nfraud,0\n";
    let result = run_link_with_file("rrt/survey?answer=theft,fraud&yes_means=1", wide);
    result.assert_values(&[("estimate:theft", "0.650000"), ("estimate:fraud", "0.125000")]);
    result.assert_same_values(
        &run_survey("item=item", &format!("item,answer\n{}", rows.repeat(8))),
        &[],
    );
    assert!(!result.keys().contains_key("estimate") && !result.keys().contains_key("pooled"));
}

#[test]
fn items_with_different_codes_are_an_error() {
    let result = run_link_with_file("rrt/survey?answer=p,q&yes_means=1", "p,q\n1,1\n0,2\n1,2\n");
    result.assert_field_error("answer", "Row 3 of “q” has “2”");
}

#[test]
fn invalid_cells_are_named_by_row() {
    let file = "answer,a,b,w,arm\n1,0.8,0.2,1,x\n0,0.5,0.5,-2,x\n1,1.5,0.2,3,y\n0,0.8,0.2,1,y\n";
    run_survey(BY_ROW, file).assert_field_error("yes_if_trait", "Row 3 of “a” has “0.5”, so P(yes | trait)");
    let arms = "arm=arm&design:x=direct&design:y=warner&gamma:y=column:a";
    run_survey(arms, file).assert_field_error("gamma:y", "Row 4 of “a” has “1.5”");
    run_survey("weight=w", file).assert_field_error("weight", "Row 3 of “w” has “-2”");
    run_survey("inclusion_probability=a", file).assert_field_error("inclusion_probability", "Row 4");
    run_survey("design=warner&gamma=column:p", file).assert_field_error("gamma", "no column “p”");
}

#[test]
fn one_cluster_gives_no_interval() {
    let result = run_survey("cluster=c", "answer,c\n1,7\n0,7\n0,7\n");
    result.assert_text_contains("no degrees of freedom");
    assert!(!result.keys().contains_key("se") && !result.keys().contains_key("ci_low"));
}

#[test]
fn small_groups_get_the_exact_test() {
    // The expected values are from R's fisher.test.
    let cases = [
        ("groups=3&n=8&yes=1&n2=9&yes2=5&n3=10&yes3=7", 0.05473145780051),
        (
            "groups=4&n=6&yes=0&n2=6&yes2=2&n3=6&yes3=4&n4=6&yes4=2",
            0.1431001358313,
        ),
        (
            "groups=5&n=15&yes=3&n2=20&yes2=9&n3=12&yes3=2&n4=18&yes4=11&n5=4&yes5=1",
            0.05710215071788,
        ),
    ];
    for (inputs, expected) in cases {
        let result = run_link(&format!("rrt/survey?{inputs}"));
        result.assert_text_contains("the exact Fisher–Freeman–Halton test");
        assert_close(result.get("p_groups"), expected, 1e-9);
    }
}

#[test]
fn too_many_tables_get_a_reproducible_simulation() {
    let link = "rrt/survey?groups=5&n=3&yes=3&n2=200&yes2=70&n3=200&yes3=80&n4=200&yes4=90&n5=200&yes5=85";
    let result = run_link(link);
    result.assert_text_contains("Monte Carlo");
    assert_eq!(result.get("p_groups"), run_link(link).get("p_groups"));
}

#[test]
#[cfg(feature = "labelled-files")]
fn a_declared_weight_variable_needs_a_decision() {
    // The header's weight index counts variables from 1. The third has the weights 1, 2 and 6 for yes, no and yes.
    const WEIGHT_INDEX_OFFSET: usize = 76;
    let mut bytes = include_bytes!("../fixtures/files/plain.sav").to_vec();
    bytes[WEIGHT_INDEX_OFFSET] = 3;
    let run_with_inputs = |inputs: &str| {
        run_link_with_file(
            &format!("rrt/survey?design=direct&answer=answer&yes_means=1{inputs}"),
            bytes.clone(),
        )
    };
    run_with_inputs("").assert_field_error("declared_weight", "The file is weighted by");
    assert_close(
        run_with_inputs("&declared_weight=sampling").get("estimate"),
        7.0 / 9.0,
        1e-12,
    );
    assert_close(
        run_with_inputs("&declared_weight=ignore").get("estimate"),
        2.0 / 3.0,
        1e-12,
    );
}

fn list_synthetic_rows() -> Vec<Vec<&'static str>> {
    SYNTHETIC
        .lines()
        .skip(1)
        .map(|line| line.split(',').collect())
        .collect()
}

/// R gives the sampling term alone, so the randomisation term is summed here.
#[test]
fn the_finite_population_correction_matches_r_and_keeps_the_randomisation_variance() {
    let mut weight_sum = 0.0;
    let mut randomisation_sum = 0.0;
    for row in list_synthetic_rows() {
        let Ok(answer) = row[10].parse::<f64>() else { continue };
        let get_number = |index: usize| row[index].parse::<f64>().unwrap();
        let cluster_count = [6.0, 8.0, 5.0, 5.0][get_number(0) as usize - 1];
        let value = (answer - get_number(6)) / (get_number(5) - get_number(6));
        weight_sum += get_number(3);
        randomisation_sum += cluster_count / get_number(2) * get_number(3).powi(2) * value * (value - 1.0);
    }
    let expected_variance = 0.04273910917616_f64.powi(2) + randomisation_sum / weight_sum.powi(2);
    let result = run_survey(&format!("{BY_ROW}&{SAMPLING}&fpc=population_psu_count"), SYNTHETIC);
    assert_close(result.get("se"), expected_variance.sqrt(), 1e-9);
}

#[test]
fn a_population_that_varies_in_its_stratum_is_named_by_row() {
    run_survey(&format!("{BY_ROW}&{SAMPLING}&fpc=weight"), SYNTHETIC).assert_field_error("fpc", "Row 2 of “weight”");
}

/// R's `svyciprop` gives an interval for P(yes), at (n − 1)/n of our effective size. That widens it by under 1%.
#[test]
fn the_intervals_of_arms_lie_just_inside_those_of_r() {
    let result = run_survey(&format!("{ARMS}&{SAMPLING}"), SYNTHETIC);
    for (arm, yes_if_trait, yes_if_not, answer_limits) in [
        ("forced", 0.9, 0.15, [0.2494481968188, 0.4559964283507]),
        ("crosswise", 0.25, 0.75, [0.7120064356755, 0.4722931846988]),
    ] {
        let [low, high] = answer_limits.map(|limit: f64| (limit - yes_if_not) / (yes_if_trait - yes_if_not));
        let tolerance = 0.005 * (high - low);
        let low_margin = result.get(&format!("ci_low:{arm}")) - low;
        let high_margin = high - result.get(&format!("ci_high:{arm}"));
        for margin in [low_margin, high_margin] {
            assert!((0.0..tolerance).contains(&margin), "{arm}: {margin}");
        }
    }
}

#[test]
fn an_arm_whose_answers_are_all_unusable_is_named() {
    let file = "arm,answer\n".to_owned() + &"x,1\nx,0\ny,yes\n".repeat(5);
    run_survey("no_means=0&arm=arm&design:x=direct&design:y=direct", &file)
        .assert_text_contains("The arm “y” is absent from these results");
}

#[test]
fn the_methods_deny_a_finite_population_correction_only_if_there_is_none() {
    let denies_correction = |inputs: &str| {
        let result = run_survey(&format!("{BY_ROW}&{SAMPLING}{inputs}"), SYNTHETIC);
        result.report().methods.to_lowercase().contains("no finite population")
    };
    assert!(denies_correction("") && !denies_correction("&fpc=population_psu_count"));
}

fn generate_long_file() -> String {
    let mut text = "id,Question,answer,age\n".to_owned();
    for id in 0..200 {
        for (item, divisor) in [("drugs", 3), ("theft", 2)] {
            text += &format!("{id},{item},{},{}\n", u8::from(id % divisor == 0), 20 + id * 7 % 41);
        }
    }
    text
}

#[test]
fn items_in_long_form_are_not_pooled_in_silence() {
    let file = generate_long_file();
    let find_warning = |inputs: &str| {
        let result = run_survey(&format!("design=direct{inputs}"), &file);
        result
            .report()
            .notes()
            .find(|note| note.text.contains("pools the rows"))
            .cloned()
    };
    let link = find_warning("").unwrap().action.unwrap().link;
    assert_keys_close(
        &run_link_with_file(&link.to_string(), file.as_str()),
        &[("estimate:drugs", 67.0 / 200.0), ("estimate:theft", 0.5)],
        1e-12,
    );
    assert!(find_warning("&cluster=id").is_some());
    for inputs in ["&item=Question", "&group=Question", "&covariates=age,Question"] {
        assert!(find_warning(inputs).is_none(), "{inputs}");
    }
}

#[test]
fn the_reference_item_of_a_regression_can_be_chosen() {
    let inputs = "design=direct&item=Question&cluster=id&covariates=age";
    let file = generate_long_file();
    let default_coefficient = run_survey(inputs, &file).get("coef:Question");
    let result = run_survey(&format!("{inputs}&reference:Question=theft"), &file);
    assert_close(result.get("coef:Question"), -default_coefficient, 1e-8);
    result.assert_text_contains("The regression on “age” and “Question” is below.");
}
