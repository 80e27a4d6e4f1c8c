//! Text layouts, summary rows and texts among numbers. The expected p-values are from SciPy's `linregress`.

use rand::RngExt;

use crate::support::*;

const MODEL_LINK: &str = "evidence/models?response=y&kept=&entering=x";
const CUTPOINT_LINK: &str = "classifier/cutpoint?class=status&positive=ill&score=rt";
const SIX_CASES: &str = "site,y,x\nA,3,5\nB,5,2\nC,4,6\nD,6,4\nE,2,3\nF,5,5\n";

fn read_fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("tests/fixtures/files/{name}")).unwrap()
}

#[track_caller]
fn assert_six_cases(link: &str, file: impl Into<Vec<u8>>) {
    let file = file.into();
    println!("{}", String::from_utf8_lossy(&file));
    run_link_with_file(link, file).assert_values(&[("n_used", "6"), ("p_value", "0.976925")]);
}

#[test]
fn summary_rows_and_notes_are_not_cases() {
    for name in [
        "total-then-note.csv",
        "total-then-note.xlsx",
        "mean-stdev.csv",
        "closing-row-all.csv",
        "last-case-named-sd.csv",
        "note-under-numbers.xlsx",
    ] {
        assert_six_cases(MODEL_LINK, read_fixture(name));
    }
    for summary in [
        ",25,25\n",
        "Alle,25,25\n",
        ",4.17,4.17\n,1.47,1.47\n",
        "Min,2,2\nMax,6,6\nMean,4.2,4.2\nSD,1.5,1.5\nN,6,6\n",
        ",,\nSummary statistics,,\n,25,25\n\nSD,1.47,1.47\nSource: a survey,,\n",
    ] {
        assert_six_cases(MODEL_LINK, format!("{SIX_CASES}{summary}"));
    }
    assert_six_cases(MODEL_LINK, SIX_CASES.replace("A,", "Total,25,25\nA,"));
    let subtotals = SIX_CASES.replace("D,", "Subtotal,12,13\nD,") + "Subtotal,13,12\nGrand total,25,25\n";
    assert_six_cases(MODEL_LINK, subtotals);
}

#[test]
fn an_unclear_last_row_is_a_question() {
    for last_row in ["Average,4,3\n", "Max,6,6\n"] {
        let file = format!("{SIX_CASES}{last_row}");
        run_link_with_file(MODEL_LINK, file.clone()).assert_field_error("last_row", "Row 8 may be a summary");
        run_link_with_file(&format!("{MODEL_LINK}&last_row=8"), file.clone()).assert_values(&[("n_used", "7")]);
        assert_six_cases(&format!("{MODEL_LINK}&last_row=7"), file);
    }
    run_link_with_file(&format!("{MODEL_LINK}&last_row=1"), SIX_CASES).assert_field_error("last_row", "No row of data");
}

#[test]
fn random_cases_stay_and_their_unlabelled_sum_does_not() {
    for_each_seed(60, |rng| {
        let row_count = choose_option(rng, &[12, 40, 1500]);
        let maximum = choose_option(rng, &[2, 7, 60]);
        let mut file = "y,x\n".to_owned();
        let mut y_sum = 0;
        let mut x_sum = 0;
        for _ in 0..row_count {
            let y: u32 = rng.random_range(1..=maximum);
            let x: u32 = rng.random_range(1..=maximum);
            file += &format!("{y},{x}\n");
            y_sum += y;
            x_sum += x;
        }
        for file in [format!("{file}{y_sum},{x_sum}\n"), file] {
            run_link_with_file(MODEL_LINK, file).assert_values(&[("n_used", &row_count.to_string())]);
        }
    });
}

#[test]
fn a_character_within_a_column_is_not_the_delimiter() {
    for name in ["user-agent.csv", "two-choices.csv", "pipes-in-a-cell.csv"] {
        assert_six_cases(MODEL_LINK, read_fixture(name));
    }
}

#[test]
fn spaces_and_quoted_lines_are_read() {
    assert_six_cases(MODEL_LINK, SIX_CASES.replace(',', " "));
    assert_six_cases(
        MODEL_LINK,
        SIX_CASES
            .replace(',', "   ")
            .replace('\n', " \r\n  ")
            .replace('A', "\"New  York\""),
    );
    let quoted_lines: String = SIX_CASES.lines().map(|line| format!("\"{line}\"\r\n")).collect();
    assert_six_cases(MODEL_LINK, quoted_lines.replace('A', "\"\"Lee, Ann\"\""));
    run_link_with_file(MODEL_LINK, SIX_CASES.replace("C,4", "C,").replace(',', " "))
        .assert_field_error("file", "Row 4 has 2 of the table's 3 cells");
    run_link_with_file(
        "rrt/survey?answer=Your answer&yes_means=Option 1",
        "Your answer\nOption 1\nOption 2\nOption 1\n",
    )
    .assert_values(&[("n_used", "3")]);
}

#[test]
fn row_names_from_r_are_a_column() {
    let file = String::from_utf8(read_fixture("r-row-names.tsv")).unwrap();
    for delimiter in ["\t", " ", ","] {
        for quote in ["\"", ""] {
            run_link_with_file(MODEL_LINK, file.replace('\t', delimiter).replace('"', quote))
                .assert_values(&[("n_used", "20"), ("p_value", "0.0462096")]);
        }
    }
    run_link_with_file(MODEL_LINK, "x,y\n1,2,5\n2,3,5\n3,1,5\n").assert_field_error("file", "needs quotes");
}

#[test]
fn a_qualtrics_export_has_labels_and_not_two_more_respondents() {
    let file = String::from_utf8(read_fixture("qualtrics.csv")).unwrap();
    let without_import_ids: Vec<&str> = file.lines().filter(|line| !line.contains("ImportId")).collect();
    for file in [without_import_ids.join("\n"), file] {
        let result = run_link_with_file("rrt/survey?design=direct&answer=Q1&yes_means=Yes", file);
        result.assert_values(&[("n_used", "40"), ("estimate", "0.350")]);
        assert!(format!("{:?}", result.form_state).contains("Q1: Did you cheat?"));
    }
}

#[test]
fn a_stray_nul_is_padding() {
    run_link_with_file(
        "evidence/models?response=yield&entering=rain",
        read_fixture("nul-in-text.csv"),
    )
    .assert_values(&[("n_used", "24")]);
    let utf16: Vec<u8> = SIX_CASES.encode_utf16().flat_map(u16::to_le_bytes).collect();
    run_link_with_file(MODEL_LINK, utf16.clone()).assert_field_error("encoding", "UTF-16");
    assert_six_cases(&format!("{MODEL_LINK}&encoding=utf-16le"), utf16);
}

#[test]
fn a_misread_currency_sign_offers_the_encoding() {
    let file = read_fixture("pounds-cp1252.csv");
    let link = "evidence/models?response=x&entering=price";
    run_link_with_file(link, file.clone()).assert_field_error("entering", "“Ł37.10”, when the file is read as");
    run_link_with_file(&format!("{link}&encoding=windows-1252"), file.clone()).assert_values(&[("n_used", "500")]);
    run_link_with_file(&format!("{link}&encoding=none"), file).assert_field_error("encoding", "WHATWG");
}

#[test]
fn a_list_of_options_does_not_set_the_decimal_mark() {
    let file = String::from_utf8(read_fixture("multi-select.csv")).unwrap();
    run_link_with_file(CUTPOINT_LINK, file.clone()).assert_values(&[("cutpoint", "2.1315")]);
    run_link_with_file(CUTPOINT_LINK, file.replace("2,3", "3,2")).assert_field_error("score", "decimals or thousands");
}

#[test]
fn a_dash_beside_plus_and_zeros_alone_are_answers() {
    run_link_with_file(
        "rrt/survey?design=direct&answer=answer&yes_means=%2B",
        read_fixture("plus-minus.csv"),
    )
    .assert_values(&[("n_used", "30"), ("estimate", "0.3333")]);
    let result = run_link_with_file("rrt/survey?design=direct&answer=a&yes_means=1", "a\n0\n0\n0\n");
    result.assert_values(&[("n_used", "3"), ("estimate", "0.0")]);
    assert!(format!("{:?}", result.form_state).contains("\"1 (0)\""));
}

#[test]
fn na_can_be_a_region() {
    let file = "y,x\n1,EU\n2,NA\n4,EU\n3,NA\n7,APAC\n5,APAC\n";
    run_link_with_file(MODEL_LINK, file).assert_field_error("na:x", "may be a region");
    for (answer, expected) in [("na:x=real", "6"), ("not_missing=NA", "6"), ("na:x=missing", "4")] {
        run_link_with_file(&format!("{MODEL_LINK}&{answer}"), file).assert_values(&[("n_used", expected)]);
    }
}

#[test]
fn durations_are_seconds_and_titres_are_not() {
    let file = "status,rt\nwell,58:10\nwell,59:30\nill,1:05:30\nill,1:10:00.5\n";
    run_link_with_file(CUTPOINT_LINK, file).assert_values(&[("cutpoint", "3750.0")]);
    run_link_with_file(CUTPOINT_LINK, "status,rt\nwell,1:10\nwell,1:20\nill,1:40\n")
        .assert_field_error("predicted_positive", "holds “1:10”");
}

#[test]
fn a_text_among_numbers_is_a_question() {
    let file = read_fixture("mostly-not-asked.csv");
    run_link_with_file(MODEL_LINK, file.clone()).assert_field_error("text:x", "“Not asked” among its numbers");
    let expected = run_link_with_file(MODEL_LINK, String::from_utf8_lossy(&file).replace("Not asked", ""));
    run_link_with_file(&format!("{MODEL_LINK}&text:x=missing"), file.clone()).assert_same_values(&expected, &[]);
    run_link_with_file(&format!("{MODEL_LINK}&text:x=categories"), file).assert_values(&[("n_used", "200")]);
}

#[test]
fn values_beyond_a_detection_limit_are_replaced_as_chosen() {
    let file = "status,rt\nwell,<0.01\nwell,< 0.01\nill,0.03\nill,7\nill,12.5\nill,>50\n";
    run_link_with_file(CUTPOINT_LINK, file).assert_field_error("limits:rt", "Row 2 of “rt” has “<0.01”");
    // The cut-point is halfway between the replacement and 0.03.
    for (answer, cutpoint, wording) in [
        ("half", "0.017500", "half the lower limit"),
        ("sqrt2", "0.018536", "divided by √2"),
        ("limit", "0.020000", "by that limit"),
    ] {
        let result = run_link_with_file(&format!("{CUTPOINT_LINK}&limits:rt={answer}"), file);
        result.assert_values(&[("n_used", "6"), ("cutpoint", cutpoint)]);
        assert!(result.report().methods.contains(wording));
    }
    run_link_with_file(
        CUTPOINT_LINK,
        file.replace("< 0.01", "ND").replace("<0.01", "1").replace(">50", "9"),
    )
    .assert_field_error("score", "would bias");
}

#[test]
fn a_point_beside_three_digit_numbers_is_a_question() {
    let file = "x,y\n1.5,978\n2.5,1.194\n3.5,873\n4.5,1.320\n";
    run_link_with_file(MODEL_LINK, file).assert_field_error("response", "decimals or thousands");
}

#[test]
fn minus_one_is_a_possible_code_only_beside_positive_numbers() {
    let run_with = |values: [i32; 5]| {
        let rows = [4, 1, 5, 2, 8].iter().zip(values).map(|(x, y)| format!("{x},{y}\n"));
        run_link_with_file(MODEL_LINK, "x,y\n".to_owned() + &rows.collect::<String>())
    };
    run_with([2, -1, 5, 3, 1]).assert_field_error("codes:y", "code for missing");
    run_with([0, -1, 1, 1, -1]).assert_values(&[("n_used", "5")]);
    run_with([1, -1, 1, 1, -1]).assert_values(&[("n_used", "5")]);
}

#[test]
fn full_width_characters_are_their_ascii_forms() {
    assert_six_cases(MODEL_LINK, SIX_CASES.replace('5', "５") + "G,ＮＡ,1\n");
    assert_six_cases(
        &format!("{MODEL_LINK}&limits:x=half"),
        SIX_CASES.replace("B,5,2", "B,5,＜４"),
    );
    let link = "rrt/survey?design=direct&answer=answer&yes_means=yes";
    let result = run_link_with_file(link, "answer\nyes\nＹＥＳ\nｙｅｓ\nno\n");
    result.assert_values(&[("n_used", "4"), ("estimate", "0.75")]);
}

#[test]
fn one_cell_in_another_notation_is_not_read_as_a_large_number() {
    let create_file = |cell: &str| format!("y\tx\n11.833\t1.5\n{cell}\t2.5\n12.407\t0.5\n10.114\t4.5\n9.652\t3.5\n");
    run_link_with_file(MODEL_LINK, create_file("13,107")).assert_field_error("response", "decimal mark");
    run_link_with_file(MODEL_LINK, create_file("1:30")).assert_field_error("response", "1:30");
    run_link_with_file(MODEL_LINK, create_file("0:13")).assert_values(&[("n_used", "5")]);
}

#[test]
fn rows_with_another_delimiter_are_not_notes() {
    let result = run_link_with_file(MODEL_LINK, format!("{SIX_CASES}G;1;4\nH;7;7\n"));
    result.assert_field_error("file", "Row 8 has another delimiter");
    for row in ["G;1;4", "G\t1.5\t", "G|NA|4", "7 1.5 4", "1.5;4"] {
        run_link_with_file(MODEL_LINK, format!("{SIX_CASES}{row}\n")).assert_field_error("file", "Row 8 has another");
    }
    assert_six_cases(MODEL_LINK, format!("{SIX_CASES}Source;ONS;2024\n"));
    let notes = "Sites; regions; 2024\nWave 1; pilot; 2023\n";
    assert_six_cases(MODEL_LINK, format!("{SIX_CASES}{notes}"));
}

#[test]
fn a_predictor_of_percentages_with_a_plain_number_is_not_categories() {
    let file = "x,y\n10%,1\n20%,3\n45.5,2\n20%,6\n10%,4\n20%,5\n";
    run_link_with_file(MODEL_LINK, file).assert_field_error("entering", "Row 4 of “x” has “45.5” among percentages");
}
