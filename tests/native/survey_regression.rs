//! The regression of the hidden trait under row designs, weights, clusters and several items.

use rand::RngExt;
use rand_distr::StandardNormal;
use reprise::stats::Level;
use reprise::stats::pace::{Unpaced, finish};
use reprise::stats::random::{SeededRng, create_seeded_rng};
use reprise::stats::rrt::{Design, LogisticFit, LogisticMaximum, WeightedAnswer};
use reprise::stats::survey::{ComplexSample, SampledUnit};

use crate::support::*;

const SYNTHETIC: &str = include_str!("../fixtures/survey-synthetic.csv");
const BY_ROW: &str = "rrt/survey?design=custom&yes_if_trait=column:a&yes_if_not=column:b&answer=answer&yes_means=1";
const FORCED: &str = "rrt/survey?design=custom&yes_if_trait=0.9&yes_if_not=0.15&answer=answer&yes_means=1";
const CONFIDENCE: Level = Level::NINETY_FIVE_PERCENT;

#[test]
fn generated_surveys_match_the_oracle() {
    assert_fixture_links("survey-regression", 1e-6);
}

#[test]
fn a_weighted_regression_matches_the_r_package_survey() {
    let link = format!("{BY_ROW}&covariates=x,female&weight=weight&stratum=stratum&cluster=psu");
    let result = run_link_with_file(&link, SYNTHETIC);
    result.assert_values(&[
        ("coef:(Intercept)", "-0.88516"),
        ("coef:x", "0.69050"),
        ("coef:female", "-0.37904"),
        ("coef_se:(Intercept)", "0.26823"),
        ("coef_se:x", "0.16039"),
        ("coef_se:female", "0.44323"),
        ("coef_df", "18"),
    ]);
    assert!(!result.keys().contains_key("log_likelihood"));
}

#[test]
fn an_unweighted_regression_matches_the_r_package_rrreg() {
    let lines: Vec<&str> = SYNTHETIC.lines().collect();
    let forced_lines = lines.iter().filter(|line| line.contains(",forced,"));
    let file: String = lines[..1]
        .iter()
        .chain(forced_lines)
        .map(|line| format!("{line}\n"))
        .collect();
    let result = run_link_with_file(&format!("{FORCED}&covariates=x,female"), file);
    for (key, expected) in [
        ("coef:x", 0.520_503_69),
        ("coef:female", -0.843_630_4),
        ("coef_se:x", 0.354_892_17),
        ("coef_se:female", 0.683_72),
        ("log_likelihood", -74.597_153_24),
    ] {
        assert!(
            (result.get(key) - expected).abs() < 1e-4,
            "{key} is {}",
            result.get(key)
        );
    }
}

/// Group `a` has 30 yes answers of 80, and group `b` has `yes_count` of 40.
fn build_two_group_file(yes_count: usize) -> String {
    let mut file = "answer,g,w\n".to_owned();
    file.extend((0..80).map(|row| format!("{},a,2\n", u8::from(row < 30))));
    file.extend((0..40).map(|row| format!("{},b,2\n", u8::from(row < yes_count))));
    file
}

#[test]
fn a_diverging_slope_has_only_its_finite_profile_limit() {
    let result = run_link_with_file(&format!("{FORCED}&covariates=g"), build_two_group_file(5));
    assert_close(result.get("or_high:g").ln(), -0.840_724, 1e-5);
    assert!(!result.keys().contains_key("coef:g"));
    let action = result
        .report()
        .notes()
        .find_map(|note| note.action.as_ref().filter(|_| note.text.contains("boundary")));
    assert_eq!(action.unwrap().link.get("group"), Some("g"));
    let reversed = run_link_with_file(&format!("{FORCED}&covariates=g&reference:g=b"), build_two_group_file(5));
    assert_close(reversed.get("or_low:g").ln(), 0.840_724, 1e-5);
}

#[test]
fn the_export_labels_odds_ratios_and_an_absent_limit() {
    // 8 of 40 is consistent with a prevalence of 0, so the profile levels off above the critical value.
    let mut scheduler = create_scheduler_with_file(build_two_group_file(8));
    run_link_in(&mut scheduler, &format!("{FORCED}&covariates=g"));
    let csv = export_table(&mut scheduler, "coefficients");
    assert!(csv.contains("Odds ratio, 95% CI lower"), "{csv}");
    assert!(
        csv.contains("no lower limit") && !csv.contains("no upper limit"),
        "{csv}"
    );
}

#[test]
fn equal_weights_give_the_unweighted_results() {
    let link = format!("{FORCED}&covariates=g");
    let weighted = run_link_with_file(&format!("{link}&weight=w"), build_two_group_file(20));
    for (key, expected) in run_link_with_file(&link, build_two_group_file(20)).keys() {
        assert_close(weighted.get(&key), expected.get(), 1e-12);
    }
}

#[test]
fn long_and_wide_items_give_the_same_regression() {
    let mut rng = create_seeded_rng(1, &[]);
    let mut wide_file = "first,second,x\n".to_owned();
    let mut long_file = "answer,item,person,x\n".to_owned();
    for person in 0..301 {
        let x: f64 = rng.random();
        let first = u8::from(rng.random_bool(0.3 + 0.3 * x));
        let second = u8::from(rng.random_bool(0.4 + 0.3 * x));
        let second_text = if person % 7 == 0 {
            String::new()
        } else {
            second.to_string()
        };
        wide_file += &format!("{first},{second_text},{x}\n");
        long_file += &format!("{first},first,{person},{x}\n{second_text},second,{person},{x}\n");
    }
    let link = format!("{FORCED}&covariates=x");
    let wide = run_link_with_file(&link.replace("answer=answer", "answer=first,second"), wide_file);
    let long = run_link_with_file(&format!("{link}&item=item&cluster=person"), long_file.clone());
    for key in ["coef:x", "coef_se:x", "or_low:x", "coef_df"] {
        assert_close(long.get(key), wide.get(key), 1e-7);
    }
    assert_close(long.get("coef:item"), wide.get("coef:(Item)=second"), 1e-7);
    run_link_with_file(&format!("{link}&item=item"), long_file).assert_field_error("cluster", "identifies the person");
}

#[test]
fn a_reference_without_complete_rows_is_an_error() {
    let file = build_two_group_file(20) + ",c,2\n";
    run_link_with_file(&format!("{FORCED}&covariates=g&reference:g=c"), file)
        .assert_field_error("reference:g", "No complete row");
}

struct SimulatedSurvey {
    /// The covariates, then a response column.
    columns: Vec<Vec<f64>>,
    answers: Vec<WeightedAnswer>,
}

/// Each of `slope_count` normal covariates has the slope 0.5. Each drawn row occurs `copy_count` times in a row.
fn simulate_survey(rng: &mut SeededRng, row_count: usize, slope_count: usize, copy_count: usize) -> SimulatedSurvey {
    let design = Design::new(to_probability(0.9), to_probability(0.15)).unwrap();
    let mut columns = vec![Vec::new(); slope_count + 1];
    let mut answers = Vec::new();
    for _ in 0..row_count {
        let mut values: Vec<f64> = (0..slope_count).map(|_| rng.sample(StandardNormal)).collect();
        let prevalence = 1.0 / (1.0 + (-0.5 * values.iter().sum::<f64>()).exp());
        let is_yes = rng.random_bool(design.yes_probability(to_probability(prevalence)).get());
        values.push(f64::from(is_yes));
        for (column, value) in columns.iter_mut().zip(values) {
            column.extend(std::iter::repeat_n(value, copy_count));
        }
        answers.extend(std::iter::repeat_n(
            WeightedAnswer::new(design, is_yes, 1.0),
            copy_count,
        ));
    }
    SimulatedSurvey { columns, answers }
}

fn find_maximum(survey: &SimulatedSurvey) -> LogisticMaximum {
    finish(LogisticMaximum::find(&survey.columns[..], &survey.answers, &Unpaced)).unwrap()
}

#[test]
fn a_large_table_gives_the_fit_of_the_small_table_that_it_repeats() {
    // Only the large table takes the subsample's start and the chord method. With 16 copies of each row, the root
    // deviance is 4 times as large, so that z = 4 there gives the interval of z = 1.
    let small = simulate_survey(&mut create_seeded_rng(1, &[]), 2001, 6, 1);
    let large = simulate_survey(&mut create_seeded_rng(1, &[]), 2001, 6, 16);
    let small_maximum = find_maximum(&small);
    let large_maximum = find_maximum(&large);
    let get_slope = |maximum: &LogisticMaximum| match &maximum.fit {
        LogisticFit::Fitted { coefficients, .. } => coefficients[6],
        fit => panic!("expected coefficients, got {fit:?}"),
    };
    let expected = get_slope(&small_maximum);
    assert_close(get_slope(&large_maximum).estimate, expected.estimate, 1e-9);
    assert_close(
        get_slope(&large_maximum).standard_error,
        expected.standard_error / 4.0,
        1e-6,
    );
    let profile = |maximum: &LogisticMaximum, survey: &SimulatedSurvey, level: f64| {
        finish(maximum.find_profile_interval(&survey.columns[..], &survey.answers, 5, to_level(level), &Unpaced))
            .unwrap()
    };
    let expected = profile(&small_maximum, &small, 0.682_689_492_137_086);
    let actual = profile(&large_maximum, &large, 0.999_936_657_516_334);
    assert_close(actual.lower, expected.lower, 1e-6);
    assert_close(actual.upper, expected.upper, 1e-6);
}

#[test]
fn profile_and_sandwich_intervals_cover_the_slope() {
    const RUN_COUNT: u64 = 400;
    const CLUSTER_COUNT: u32 = 400;
    let rows: Vec<u32> = (0..2 * CLUSTER_COUNT).collect();
    let create_unit = |row: &u32| {
        Some(SampledUnit {
            cluster: Some(row / 2),
            ..SampledUnit::SIMPLE
        })
    };
    let sample = ComplexSample::new(rows.iter().map(create_unit)).unwrap();
    let mut profile_count = 0;
    let mut sandwich_count = 0;
    for_each_seed(RUN_COUNT, |rng| {
        let survey = simulate_survey(rng, 400, 1, 1);
        let maximum = find_maximum(&survey);
        let interval =
            finish(maximum.find_profile_interval(&survey.columns[..], &survey.answers, 0, CONFIDENCE, &Unpaced));
        profile_count += u32::from(interval.is_ok_and(|interval| interval.contains(0.5)));

        // The two rows of a cluster are identical, so model-based intervals would cover only 83%.
        let survey = simulate_survey(rng, CLUSTER_COUNT as usize, 1, 2);
        let coefficients =
            find_maximum(&survey).estimate_sandwich_coefficients(&survey.columns[..], &survey.answers, &sample, &rows);
        let interval = coefficients.unwrap()[1].compute_t_interval(u64::from(CLUSTER_COUNT) - 2, CONFIDENCE);
        sandwich_count += u32::from(interval.contains(0.5));
    });
    for count in [profile_count, sandwich_count] {
        // Three standard errors of the simulation are 0.033.
        let coverage = f64::from(count) / RUN_COUNT as f64;
        assert!((coverage - 0.95).abs() < 0.033, "coverage {coverage}");
    }
}
