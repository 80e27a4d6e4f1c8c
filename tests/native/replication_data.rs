//! `replication/data`: NPI reproducibility from counts and from columns.

use crate::support::{RunResult, assert_fixture_links, run_link, run_link_with_file};

/// Student's sleep data (1908): the extra hours of sleep of ten patients under two drugs.
const SLEEP_FIRST: [f64; 10] = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
const SLEEP_SECOND: [f64; 10] = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0];

fn run_counts(query: &str) -> RunResult {
    run_link(&format!("replication/data?source=counts&{query}"))
}

fn run_file(query: &str, file: &str) -> RunResult {
    run_link_with_file(&format!("replication/data?{query}"), file)
}

fn write_wide_sleep_file() -> String {
    let rows = SLEEP_FIRST.iter().zip(SLEEP_SECOND).map(|(a, b)| format!("{a},{b}\n"));
    format!("a,b\n{}", rows.collect::<String>())
}

#[test]
fn tests_and_exact_bounds_match_the_oracle() {
    assert_fixture_links("npi_exact", 1e-8);
}

#[test]
fn simulated_values_match_the_oracle_within_monte_carlo_error() {
    assert_fixture_links("npi_sampled", 0.025);
}

#[test]
fn counts_give_the_reference_bounds() {
    for (query, lower, upper) in [
        ("test=binomial&s1=15&n1=20&p0=0.5", "0.500000", "0.641787"),
        ("test=sign&positive=12&negative=8", "0.722981", "0.827446"),
        ("test=fisher&s1=15&n1=20&s2=6&n2=20", "0.564588", "0.744602"),
        ("test=fisher&s1=12&n1=20&s2=8&n2=20", "0.695580", "0.836320"),
        ("test=mcnemar&positive=12&negative=2&tied=36", "0.565875", "0.740406"),
    ] {
        run_counts(query).assert_values(&[("rp_lower", lower), ("rp_upper", upper)]);
    }
}

#[test]
fn sign_test_bounds_contain_the_published_bootstrap_values() {
    // BinHimd (2014), Table 4.1: the first value that is printed for each number of positive signs.
    for (positive, published) in [
        (3, 0.845),
        (4, 0.69),
        (5, 0.526),
        (6, 0.593),
        (7, 0.711),
        (9, 0.93),
        (10, 0.984),
    ] {
        let negative = 10 - positive;
        let result = run_counts(&format!(
            "test=sign&alternative=greater&alpha=0.377&positive={positive}&negative={negative}"
        ));
        assert!(
            (result.get("rp_lower")..=result.get("rp_upper")).contains(&published),
            "{positive} positive signs"
        );
    }
}

#[test]
fn a_p_value_equal_to_alpha_rejects() {
    run_counts("test=fisher&s1=3&n1=3&s2=0&n2=3&alternative=greater")
        .assert_values(&[("p_value", "0.050000"), ("rp_lower", "0.250000")])
        .assert_text_contains("is significant");
}

#[test]
fn ten_million_trials_give_the_normal_limit() {
    // z = 3.162, so RP tends to Φ((3.162 − 1.960) / √2) = 0.802.
    run_counts("test=binomial&s1=5005000&n1=10000000").assert_values(&[("rp_lower", "0.802"), ("rp_upper", "0.802")]);
}

#[test]
fn the_sleep_data_give_the_reference_bootstrap_value() {
    let result = run_file("test=paired-t&outcome=a&second=b", &write_wide_sleep_file());
    result.assert_values(&[("estimate", "1.58"), ("ci_low", "0.7001"), ("p_value", "0.002833")]);
    assert!((result.get("rp_bootstrap") - 0.869).abs() < 0.012);
}

#[test]
fn long_and_wide_forms_give_the_same_result() {
    let mut long_file = "patient,drug,sleep\n".to_owned();
    for index in 0..10 {
        long_file += &format!(
            "p{index},a,{}\np{},b,{}\n",
            SLEEP_FIRST[index],
            9 - index,
            SLEEP_SECOND[9 - index]
        );
    }
    for test in ["sign", "signed-rank", "paired-t", "mann-whitney", "student", "welch"] {
        let wide = run_file(
            &format!("test={test}&outcome=a&second=b&replicates=200"),
            &write_wide_sleep_file(),
        );
        let long = run_file(
            &format!("test={test}&outcome=sleep&group=drug&id=patient&replicates=200"),
            &long_file,
        );
        long.assert_same_values(&wide, &["n_used"]);
    }
}

#[test]
fn binary_columns_give_the_result_of_their_counts() {
    let file = format!(
        "a,b\n{}{}{}",
        "yes,no\n".repeat(12),
        "no,yes\n".repeat(2),
        "no,no\n".repeat(6)
    );
    for (columns, counts) in [
        ("test=binomial&outcome=a", "test=binomial&s1=12&n1=20"),
        ("test=fisher&outcome=a&second=b", "test=fisher&s1=12&n1=20&s2=2&n2=20"),
        ("test=fisher&outcome=a&group=b", "test=fisher&s1=12&n1=18&s2=0&n2=2"),
        (
            "test=mcnemar&outcome=a&second=b",
            "test=mcnemar&positive=12&negative=2&tied=6",
        ),
    ] {
        let actual = run_file(columns, &file);
        for (key, expected) in run_counts(counts).keys() {
            assert_eq!(actual.get(&key), expected.get(), "{columns}: {key}");
        }
    }
}

#[test]
fn equal_decimal_differences_are_tied() {
    let query = "test=signed-rank&outcome=a&second=b&alpha=0.3&replicates=200";
    let decimal = run_file(query, "a,b\n1.3,1.1\n2.3,2.5\n0.9,0.7\n5.4,5.1\n7.7,7.1\n");
    let integer = run_file(query, "a,b\n13,11\n23,25\n9,7\n54,51\n77,71\n");
    for key in ["statistic", "p_value", "rp_lower", "rp_upper"] {
        assert_eq!(decimal.get(key), integer.get(key), "{key}");
    }
}

#[test]
fn unusable_data_get_a_message_that_names_the_cause() {
    let file = "x,same,one,two,id\n1,5,a,a,1\n2,5,a,a,1\n3,5,a,b,2\n5,5,a,b,3\n";
    for (query, field, expected) in [
        ("test=paired-t&outcome=same", "outcome", "constant"),
        ("test=mann-whitney&outcome=same&group=two", "outcome", "constant"),
        ("test=welch&outcome=x&group=one", "group", "only one group"),
        ("test=welch&outcome=x", "group", "two groups"),
        ("test=sign&outcome=x&group=two&id=id", "id", "Row 3"),
    ] {
        run_file(query, file).assert_field_error(field, expected);
    }
    run_counts("test=welch").assert_field_error("source", "not counts");
    run_counts("test=binomial&s1=21&n1=20").assert_field_error("s1", "exceed");
}

#[test]
fn a_repeat_too_small_to_reject_has_no_rp() {
    for query in ["test=binomial&s1=5&n1=5", "test=fisher&size_ratio=0.1"] {
        let result = run_counts(query);
        result.assert_text_contains("too small ever to reject");
        assert!(!result.keys().contains_key("rp_lower"));
    }
}

#[test]
fn extensions_and_conservative_bounds_are_marked() {
    run_counts("test=mcnemar&positive=6&negative=5&tied=20")
        .assert_text_contains("own extension")
        .assert_text_contains("lower bound is conservative");
}
