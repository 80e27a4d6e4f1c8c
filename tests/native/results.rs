//! Finding and checking reports in pasted text.

use reprise::link::Link;
use reprise::report::Cell;

use crate::support::*;

fn check_text(text: &str) -> RunResult {
    run_link(&Link::new("evidence/results").with("text", text).to_string())
}

fn get_verdict(text: &str) -> String {
    let Cell::Text(verdict) = check_text(text).rows("findings").remove(0).cells.remove(3) else {
        panic!()
    };
    verdict
}

#[test]
fn a_report_reads_the_same_however_it_was_typeset() {
    let spellings: [(&str, &[&str]); 4] = [
        (
            "0.03623",
            &[
                "t(28) = 2.20, p = .036",
                "t(28)=2.20;p=0.036",
                "t (28) = −2,20; p = 0,036",
                "*t*(28) = 2.20, *p* = .036",
                "𝑡(28) = – 2.20,\n𝑝 = .036",
                "t(28)\u{a0}¼\u{a0}2.20, P ¼ 0·036",
                "t[28] = 2.20, d = 0.8, 95% CI [0.1, 1.5], p < .05",
                "t₂₈ = 2.20, p = 3.6 × 10⁻²",
                "t = 2.20, df = 28, p-value = 0.036",
                "t(df = 28) = 2.20 (p = .036)",
                "$t_{28} = 2.20$, $p = 3.6e-2$",
            ],
        ),
        (
            "0.03623",
            &[
                "F(1, 28) = 4.84, p = .036",
                "F(1,28) = 4.84, ηp2 = .15, p = .036",
                "F(1; 28) = 4,84, p = ,036",
                "F1,28 = 4.84, η² p = .15, P = 0.036",
            ],
        ),
        (
            "0.04550",
            &[
                "χ²(1, N = 1,200) = 4.0, p = .046",
                "χ2 (1) = 4.00, p = .046",
                "X-squared = 4, df = 1, p-value = 0.0455",
                "Chi-square(1) = 4.0, p < .05",
                "𝜒2(1, n = 80) = 4.00, p = .046",
                "Z = 2.00, p = .046",
            ],
        ),
        ("0.03429", &["r(48) = .30, p = .034", "r = −0.30, n = 50, p = 0.034"]),
    ];
    for (p, texts) in spellings {
        for text in texts {
            check_text(&format!("As expected ({text}). Next.")).assert_values(&[
                ("found", "1"),
                ("p:1", p),
                ("inconsistent", "0"),
                ("impossible", "0"),
            ]);
        }
    }
}

#[test]
fn powers_of_ten_keep_their_size() {
    for text in [
        "p = 3.2 × 10−12",
        "P = 3,2 x 10^-12",
        "p=3.2E-12",
        "p = 3.2×10⁻¹²",
        "p = 3.2*10^(-12)",
    ] {
        check_text(text).assert_values(&[("p:1", "3.200e-12"), ("posterior_bound:1", "2.3023e-10")]);
    }
    assert_eq!(
        check_text("p < 10−400").keys()["p:1"].to_full_precision_string(),
        "1.000000000e-400"
    );
    assert_eq!(
        run_link_with_file("evidence/results", "p\n3e-400\n<.001\n0.2\n").keys()["p:1"].to_full_precision_string(),
        "3.000000000e-400"
    );
    run_link_with_file("evidence/results", "p\n0.1\nsmall\n0.2\n")
        .assert_field_error("column", "Row 3 of “p” has “small”");
}

#[test]
fn each_kind_of_inconsistency_has_its_own_verdict() {
    assert_eq!(
        get_verdict("t(30) = 2.0, p < .05"),
        "Rounding decides: within rounding, p runs from 0.0491 to 0.0606"
    );
    for (text, start) in [
        ("t(30) = 2.00, p < .05", "Inconsistent unless one-sided"),
        ("F(2, 116) = 2.41, p = .03", "Inconsistent, and on the other side"),
        ("F(2, 116) = 6.41, p = .03", "Inconsistent: "),
        ("t(30) = 3.00, ns", "Inconsistent, and on the other side"),
        ("t(30) = 1.00, n.s.", "Consistent"),
        ("F(1, 30) < 1, p > .30", "Consistent"),
        ("t(99) = 9.00, p = .000", "Consistent"),
        ("t(30) = 2.00. Elsewhere p = .9", "No p was reported"),
        ("t(99) = 9.00, p < .000", "Impossible"),
        ("p = 1.3", "Impossible"),
        ("r(20) = 1.2, p < .01", "Impossible"),
        ("F(1, 20) = −3.1, p = .09", "Impossible"),
        ("t(0) = 2.1, p = .04", "Impossible"),
    ] {
        assert!(get_verdict(text).starts_with(start), "{text}: {}", get_verdict(text));
    }
}

#[test]
fn scanner_ignores_non_statistics() {
    check_text("See p. 12, step = 3, at t = 5 s, peak (x = 4, y = −20, z = 8), ηp² = .12, r = .4, pH = 7.")
        .assert_values(&[("found", "0")]);
}

#[test]
fn the_adaptive_level_is_that_of_the_two_means_page() {
    let means = run_link("evidence/means?mean1=0.5&mean2=0&sd1=1&sd2=1&n1=32&n2=32");
    assert_close(
        check_text("t(62) = 2.00, p = .05").get("alpha_adaptive:1"),
        means.get("alpha_pbic"),
        1e-12,
    );
    assert!(!check_text("z = 2.00, p = .046").keys().contains_key("alpha_adaptive:1"));
}

#[test]
fn the_text_never_enters_the_link() {
    assert!(
        !check_text("A secret, p = .04")
            .form_state
            .link("evidence/results")
            .to_string()
            .contains("secret")
    );
    check_text(&"x".repeat(2_000_000)).assert_values(&[("found", "0")]);
    check_text(&"x".repeat(2_000_001)).assert_field_error("text", "limit of 2,000,000");
}

#[test]
fn the_headline_counts_only_compared_p_values_as_checked() {
    check_text("t(28) = 2.20, p = .036. Age, p = .41. Then t(28) = 1.20. And t(123) = 1 0.25, p = .806.")
        .assert_values(&[("found", "4"), ("checked", "1"), ("inconsistent", "0")])
        .assert_text_contains("Checked 1 of 4 results: none is inconsistent. 1 result is unreadable.");
    check_text("p = .41")
        .assert_values(&[("checked", "0")])
        .assert_text_contains("no p-value that could be checked");
}

#[test]
fn a_p_value_of_zero_in_a_file_is_significant() {
    for zero in ["0", "0.0", "0.000"] {
        let shown = run_link_with_file("evidence/results", format!("p\n{zero}\n0.2\n"));
        shown
            .assert_values(&[("p:1", "0.000500")])
            .assert_text_contains("Significant at 0.05: 1.");
        assert!(matches!(&shown.rows("findings")[0].cells[3], Cell::Text(text) if text.starts_with("Too small")));
    }
    run_link_with_file("evidence/results?alpha=0.0001", "p\n0\n0.2\n")
        .assert_text_contains("Significant at 0.0001: 1.");
}

#[test]
fn the_export_keeps_the_relation_of_a_bound() {
    let mut engine = create_scheduler_with_file("study,p\nA,ns\nB,<.001\nC,0.03\nD,0\n");
    run_link_in(&mut engine, "evidence/results");
    let csv = export_table(&mut engine, "findings");
    let p_values: Vec<&str> = csv
        .lines()
        .skip(1)
        .map(|line| line.split(',').nth(2).unwrap())
        .collect();
    assert_eq!(p_values, [">0.05", "<0.001", "0.03", "<0.0005"]);
}

#[test]
fn the_calibration_link_has_a_sample_size_only_if_the_report_does() {
    for (text, expected_n) in [
        ("z = 2.58, p = .010", ""),
        ("p = .03", ""),
        ("t(28) = 2.20, p = .036", "30"),
    ] {
        let Cell::Link(action) = check_text(text).rows("findings").remove(0).cells.remove(9) else {
            panic!("{text}")
        };
        assert_eq!(action.link.get("n"), Some(expected_n), "{text}");
    }
}

#[test]
fn the_example_is_shown_while_the_text_box_is_empty() {
    let shown = run_link("evidence/results");
    shown
        .assert_values(&[("found", "8"), ("checked", "7")])
        .assert_text_contains("Simulated example.");
    assert_eq!(
        shown
            .form_state
            .fields()
            .find(|entry| entry.name == "text")
            .unwrap()
            .text,
        ""
    );
    assert!(shown.report().methods.contains("simulated example") && shown.report().methods.contains("Vovk (1993"));
    assert!(!check_text("p = .03").report().methods.contains("simulated"));
}

#[test]
fn any_sequence_of_fragments_gives_a_report() {
    let fragments = [
        "t(28)",
        "F(1, 9)",
        "χ²(1)",
        "z",
        "r",
        "r²",
        "p",
        " = ",
        "<",
        "2.20",
        "0",
        ".04",
        "−",
        " ",
        ", ",
        ". ",
        "(",
        ")",
        "one-tailed",
        "two-sided",
        "ns",
        "η",
        "É",
        "n = 9",
        "%",
        "Tukey",
        " = 1.5, p = .9",
    ];
    for_each_seed(300, |generator| {
        let text: String = (0..60).map(|_| choose_option(generator, &fragments)).collect();
        let shown = check_text(&text);
        assert!(shown.get("inconsistent") <= shown.get("checked"), "{text}");
        assert!(shown.get("checked") <= shown.get("found"), "{text}");
    });
}

#[test]
fn the_posterior_bound_rounds_toward_its_relation() {
    // At p = 0.001, B = −e p ln p and B / (1 + B) = 0.018431.
    assert_eq!(check_text("p < .001").keys()["posterior_bound:1"].to_string(), "0.0185");
    assert_eq!(check_text("p = .001").keys()["posterior_bound:1"].to_string(), "0.0184");
}
