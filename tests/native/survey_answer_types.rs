//! Surveys whose answers are categories or scrambled quantities.

use rand::RngExt;

use crate::support::*;

const SYNTHETIC: &str = include_str!("../fixtures/survey-synthetic.csv");
const SAMPLING: &str = "weight=weight&stratum=stratum&cluster=psu";
const FORCED: &str = "forced:0=0.05&forced:1=0.05&forced:2=0.1&forced:3=0.1";
const MATRIX: &str = "randomiser=matrix&matrix:0=0.8 0.15 0.05&matrix:1=0,1; 0,7; 0,2&matrix:2=0.05,0.25,0.7";

/// The categories are named by their indices.
fn run_counts(design: &str, counts: &[u64]) -> RunResult {
    let names: Vec<String> = (0..counts.len()).map(|index| index.to_string()).collect();
    let mut link = format!(
        "rrt/survey?answer_type=categories&{design}&categories={}",
        names.join(",")
    );
    link.extend(
        counts
            .iter()
            .enumerate()
            .map(|(index, count)| format!("&count:{index}={count}")),
    );
    run_link(&link)
}

#[track_caller]
fn assert_category_values(result: &RunResult, key: &str, expected_values: &[f64]) {
    for (index, &expected) in expected_values.iter().enumerate() {
        assert_close(result.get(&format!("{key}:{index}")), expected, 1e-6);
    }
}

#[test]
fn moment_estimates_match_the_r_package_rrreg() {
    let forced = run_counts(FORCED, &[210, 105, 70, 45]);
    assert_category_values(
        &forced,
        "estimate",
        &[0.626245847, 0.277408638, 0.089700997, 0.006644518],
    );
    assert_category_values(&forced, "se", &[0.034476712, 0.029630651, 0.025462740, 0.021112588]);
    let matrix = run_counts(MATRIX, &[120, 100, 80]);
    assert_category_values(&matrix, "estimate", &[0.447688564, 0.284671533, 0.267639903]);
    assert_category_values(&matrix, "se", &[0.039655046, 0.055335772, 0.047405438]);
}

#[test]
fn boundary_estimates_match_a_general_optimiser() {
    let forced = run_counts(FORCED, &[110, 55, 27, 8]);
    assert_category_values(&forced, "estimate", &[0.665178572, 0.296875, 0.037946428, 0.0]);
    assert_category_values(&forced, "moment", &[0.714285714, 0.321428571, 0.05, -0.085714286]);
    assert_category_values(
        &forced,
        "moment_se",
        &[0.050380564, 0.045217940, 0.034605917, 0.019844540],
    );
    assert!(!forced.keys().contains_key("se:3"));
    let matrix = run_counts(MATRIX, &[150, 20, 30]);
    assert_category_values(&matrix, "estimate", &[0.873249212, 0.0, 0.126750788]);
}

#[test]
fn weighted_categories_match_the_r_package_survey() {
    let link = format!("rrt/survey?answer_type=categories&answer=category&{FORCED}&{SAMPLING}");
    let result = run_link_with_file(&link, SYNTHETIC);
    assert_category_values(
        &result,
        "estimate",
        &[0.512552696, 0.306663589, 0.176921756, 0.003861958],
    );
    assert_category_values(&result, "se", &[0.041997013, 0.031970231, 0.035711473, 0.020934381]);
}

#[test]
fn an_additive_quantity_matches_the_r_package_survey() {
    let link = format!("rrt/survey?answer_type=quantity&answer=additive&scrambler_mean=10&{SAMPLING}");
    run_link_with_file(&link, SYNTHETIC).assert_values(&[
        ("estimate", "18.84270754"),
        ("se", "0.81682490"),
        ("ci_low", "17.1388407"),
        ("ci_high", "20.5465744"),
    ]);
}

#[test]
fn each_answer_type_has_its_own_example() {
    let mut scheduler = create_scheduler();
    assert_eq!(run_link_in(&mut scheduler, "rrt/survey").get("n_used"), 878.0);
    assert_eq!(
        run_link_in(&mut scheduler, "rrt/survey?answer_type=categories").get("n_used"),
        600.0
    );
    assert_eq!(
        run_link_in(&mut scheduler, "rrt/survey?answer_type=quantity").get("n_used"),
        400.0
    );
}

#[test]
fn invalid_category_designs_name_their_cause() {
    let run_matrix = |second: &str| {
        run_counts(
            &format!("randomiser=matrix&matrix:0=0.8 0.2&matrix:1={second}"),
            &[5, 5],
        )
    };
    run_matrix("0.8 0.2").assert_field_error("matrix:1", "singular");
    run_matrix("0.3 0.6").assert_field_error("matrix:1", "sum to 0.9");
    run_matrix("0.3 0.3 0.4").assert_field_error("matrix:1", "Enter 2 probabilities");
    run_counts("forced:0=0.5&forced:1=0.5", &[5, 5]).assert_field_error("forced:1", "no truthful answers");
    run_counts(FORCED, &[0, 0, 0, 0]).assert_field_error("count:0", "above 0");
    let link = "rrt/survey?answer_type=categories&answer=category";
    run_link_with_file(link, SYNTHETIC).assert_field_error("forced:0", "Enter how often");
    run_link_with_file(&format!("{link}&{FORCED}&categories=0,1,2"), SYNTHETIC)
        .assert_field_error("categories", "not in this list");
}

#[test]
fn uninformative_scrambling_is_an_error() {
    let run_scrambling = |inputs: &str| run_link(&format!("rrt/survey?answer_type=quantity&{inputs}"));
    run_scrambling("scrambling=multiplicative&scrambler_mean=0").assert_field_error("scrambler_mean", "by 0");
    run_scrambling("scrambling=bar-lev&scrambler_mean=-1&p_truth=0.5").assert_field_error("scrambler_mean", "by 0");
    run_scrambling("scrambling=forced&p_truth=0").assert_field_error("p_truth", "above 0");
}

#[test]
fn skewed_answers_get_a_warning() {
    let file = format!("answer\n{}40\n", "1\n2\n3\n".repeat(10));
    run_link_with_file("rrt/survey?answer_type=quantity&scrambler_mean=0", file).assert_text_contains("too skewed");
}

#[test]
fn intervals_cover_a_category_and_a_scrambled_mean() {
    const RUN_COUNT: u64 = 400;
    let mut category_count = 0;
    let mut quantity_count = 0;
    for_each_seed(RUN_COUNT, |rng| {
        let mut counts = [0; 3];
        let mut file = "answer\n".to_owned();
        for _ in 0..200 {
            // The proportions 0.5, 0.3 and 0.2 give the answers the probabilities 0.44, 0.335 and 0.225.
            let uniform: f64 = rng.random();
            counts[usize::from(uniform > 0.44) + usize::from(uniform > 0.775)] += 1;
            let multiplier = if rng.random_bool(0.6) {
                1.0
            } else {
                rng.random_range(1.0..3.0)
            };
            file += &format!("{:.4}\n", rng.random_range(0.0..20.0) * multiplier);
        }
        let result = run_counts(MATRIX, &counts);
        category_count += u32::from((result.get("ci_low:1")..result.get("ci_high:1")).contains(&0.3));
        let link = "rrt/survey?answer_type=quantity&scrambling=bar-lev&p_truth=0.6&scrambler_mean=2";
        let result = run_link_with_file(link, file);
        quantity_count += u32::from((result.get("ci_low")..result.get("ci_high")).contains(&10.0));
    });
    for count in [category_count, quantity_count] {
        // Three standard errors of the simulation are 0.033.
        let coverage = f64::from(count) / RUN_COUNT as f64;
        assert!((coverage - 0.95).abs() < 0.033, "coverage {coverage}");
    }
}

#[test]
fn an_unrelated_quantity_of_unknown_mean_matches_the_r_package_rrreg() {
    let mut file = "answer,sample\n".to_owned();
    for (name, answers) in [("a", [3, 8, 1, 0, 5, 2, 9, 4]), ("b", [6, 7, 12, 5, 9, 11, 4, 8])] {
        file.extend(answers.map(|answer| format!("{answer},{name}\n")));
    }
    let link = "rrt/survey?answer_type=quantity&scrambling=unrelated-unknown&group=sample&group1=a&p_truth=0.8";
    run_link_with_file(&format!("{link}&p_truth2=0.3"), file.clone())
        .assert_values(&[("estimate", "2.500000000"), ("se", "1.636634177")]);
    run_link_with_file(&format!("{link}&p_truth2=0.8"), file).assert_field_error("p_truth2", "must differ");
}

fn run_quantity_by_group(inputs: &str) -> RunResult {
    let link = format!("rrt/survey?answer_type=quantity&answer=additive&scrambler_mean=10&{inputs}");
    run_link_with_file(&link, SYNTHETIC)
}

#[test]
fn the_groups_of_a_quantity_match_welchs_tests_in_scipy() {
    run_quantity_by_group("group=female").assert_values(&[
        ("estimate:1", "18.2874396"),
        ("se:1", "0.7588597"),
        ("p_groups", "0.2467075"),
        ("difference_low", "-3.3296390"),
        ("difference_high", "0.8581834"),
    ]);
    run_quantity_by_group("group=arm").assert_values(&[("p_groups", "0.1659149")]);
}

#[test]
fn the_groups_of_a_quantity_in_a_complex_sample_match_the_oracle() {
    run_quantity_by_group(&format!("group=female&{SAMPLING}"))
        .assert_values(&[("difference", "-0.83295265"), ("p_groups", "0.2531584")]);
    run_quantity_by_group(&format!("group=arm&{SAMPLING}")).assert_values(&[("p_groups", "0.0967636")]);
}

#[test]
fn a_group_of_one_answer_is_listed_but_not_compared() {
    let link = "rrt/survey?answer_type=quantity&answer=hours&scrambler_mean=10&group=site";
    let result = run_link_with_file(link, "hours,site\n12,a\n15,a\n19,a\n14,b\n,c\n");
    result
        .assert_values(&[("estimate:b", "4")])
        .assert_text_contains("no standard error for the group “b”");
    assert_eq!(result.rows("groups").len(), 2);
    assert!(!result.keys().contains_key("p_groups"));
}

#[test]
fn each_group_has_its_own_proportions_of_the_categories() {
    let link = format!("rrt/survey?answer_type=categories&answer=category&{FORCED}&group=female");
    let result = run_link_with_file(&link, SYNTHETIC);
    // Of the 207 women, 91 answered 0 and 41 answered 2. An answer is truthful with probability 0.7.
    let moment_key = |category: u8| format!("moment:{category}/1");
    assert_close(result.get(&moment_key(0)), (91.0 / 207.0 - 0.05) / 0.7, 1e-12);
    assert_close(result.get(&moment_key(2)), (41.0 / 207.0 - 0.1) / 0.7, 1e-12);
    assert_eq!(result.rows("groups").len(), 8);
}

#[test]
fn answers_without_a_group_are_pointed_out() {
    let file = "answer,site\n3,a\n1,\n2,b\n0,b\n1,a\n";
    for inputs in [
        "answer_type=quantity&scrambler_mean=1",
        &format!("answer_type=categories&{FORCED}"),
    ] {
        let result = run_link_with_file(&format!("rrt/survey?{inputs}&answer=answer&group=site"), file);
        result.assert_values(&[("n_used", "5")]);
        let table = result.report().tables().find(|table| table.id == "groups").unwrap();
        assert!(
            table.caption.contains("Answers that have no group"),
            "{}",
            table.caption
        );
    }
}

#[test]
fn a_group_that_contradicts_the_design_is_named() {
    // The design forces 10% of the answers to be 3, and none of the 120 in group b is.
    let file = "answer,site\n".to_owned() + &"0,a\n1,a\n2,a\n3,a\n0,b\n1,b\n2,b\n".repeat(40);
    let link = format!("rrt/survey?answer_type=categories&answer=answer&{FORCED}&group=site");
    run_link_with_file(&link, file).assert_text_contains("the group “b” contradict the design");
}

#[test]
fn a_forced_answer_that_nobody_gave_contradicts_the_design() {
    run_counts(FORCED, &[40, 40, 40, 0]).assert_text_contains("no proportion from 0 to 1 fits them for “3”");
}
