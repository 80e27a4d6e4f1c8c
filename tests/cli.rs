//! The `reprise` command, run as a process.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// The example of Alghamdi et al., whose RP is 0.7340 to 0.8333 by the oracle.
const EXAMPLE_LINK: &str = "rrt/test?design=greenberg&gamma=0.7&pi_b=0.3&n=30&yes=25&pi0=0.7";

fn run_reprise(directory: &Path, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_reprise"))
        .current_dir(directory)
        .args(arguments)
        .output()
        .unwrap()
}

#[track_caller]
fn assert_success(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_failure(output: &Output, expected_text: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains(expected_text), "{message}");
}

fn run_for_json(directory: &Path, arguments: &[&str]) -> Value {
    let output = run_reprise(directory, &[&["run", "--json"], arguments].concat());
    serde_json::from_str(&assert_success(output)).unwrap()
}

fn create_directory_with(name: &str, contents: &str) -> TempDir {
    let directory = TempDir::new().unwrap();
    fs::write(directory.path().join(name), contents).unwrap();
    directory
}

#[test]
fn text_output_starts_with_the_answer() {
    let text = assert_success(run_reprise(Path::new("."), &["run", EXAMPLE_LINK]));
    assert!(text.starts_with("25 yes answers of 30 reject H₀."), "{text}");
    assert!(text.contains("0.7340 to 0.8333"), "{text}");
}

#[test]
fn a_whole_url_is_run_and_its_secrets_are_dropped() {
    let url = format!("https://user:secret@example.org/app/?token=secret#/{EXAMPLE_LINK}");
    let json = run_for_json(Path::new("."), &[&url]);
    assert_eq!(format!("{:.4}", json["values"]["rp_lower"].as_f64().unwrap()), "0.7340");
    assert!(
        json["link"]
            .as_str()
            .unwrap()
            .starts_with("https://example.org/app/#/rrt/test?")
    );
    assert!(!json.to_string().contains("secret"));
}

#[test]
fn pinned_links_give_their_numbers() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("fixtures/pinned.json")).unwrap();
    for case in cases {
        let link = case["link"].as_str().unwrap();
        let json = run_for_json(Path::new("."), &[link]);
        for (key, expected) in case["values"].as_object().unwrap() {
            let expected: f64 = expected.as_str().unwrap().parse().unwrap();
            let actual = json["values"][key]
                .as_f64()
                .unwrap_or_else(|| panic!("{link} has no {key}"));
            assert!(
                (actual - expected).abs() <= 1e-9 * expected.abs(),
                "{link}: {key} is {actual}, not {expected}"
            );
        }
    }
}

#[test]
fn an_unknown_input_is_an_error_that_names_the_nearest() {
    let output = run_reprise(Path::new("."), &["run", "classifier/bootstrap?TN=58"]);
    assert_failure(&output, "no input \"TN\". The nearest is \"tn\".");
    assert!(output.stdout.is_empty());
}

#[test]
fn an_input_of_another_design_is_not_unknown() {
    assert_success(run_reprise(
        Path::new("."),
        &["run", "rrt/test?design=direct&gamma=0.7"],
    ));
}

#[test]
fn an_invalid_value_or_route_is_an_error() {
    assert_failure(
        &run_reprise(Path::new("."), &["run", "rrt/test?n=abc"]),
        "n: This is not a number.",
    );
    assert_failure(&run_reprise(Path::new("."), &["run", "rrt/tset"]), "\"rrt/test\"");
}

#[test]
fn a_data_file_is_analysed_and_its_rows_stay_out_of_the_report() {
    let directory = create_directory_with(
        "data.csv",
        "id,<b>said</b>\nR77001,yes\nR77002,no\nR77003,no\nR77004,no\n",
    );
    let link = "rrt/survey?design=direct&answer=<b>said</b>&yes_means=yes";
    let json = run_for_json(
        directory.path(),
        &[link, "--file", "data.csv", "--report", "report.html"],
    );
    assert_eq!(json["values"]["estimate"], 0.25);
    let report = fs::read_to_string(directory.path().join("report.html")).unwrap();
    assert!(report.contains("&lt;b&gt;said&lt;/b&gt;") && !report.contains("<b>said"));
    assert!(!report.contains("R7700"));
}

#[test]
fn a_file_for_a_page_that_reads_none_is_an_error() {
    let directory = create_directory_with("data.csv", "a\n1\n");
    assert_failure(
        &run_reprise(directory.path(), &["run", EXAMPLE_LINK, "--file", "data.csv"]),
        "does not read --file",
    );
}

#[test]
fn a_text_file_is_checked() {
    let directory = create_directory_with("results.txt", "It worked, t(28) = 1.20, p = .01.");
    let json = run_for_json(directory.path(), &["evidence/results", "--text", "results.txt"]);
    assert_eq!(json["values"]["inconsistent"], 1);
}

#[test]
fn figures_are_valid_svg_and_tables_have_every_row() {
    let directory = TempDir::new().unwrap();
    assert_success(run_reprise(
        directory.path(),
        &["run", EXAMPLE_LINK, "--figures", "out", "--tables", "out"],
    ));
    let figure = fs::read_to_string(directory.path().join("out/reprise-rrt-test-mrp.svg")).unwrap();
    assert!(roxmltree::Document::parse(&figure).is_ok());
    let table = fs::read_to_string(directory.path().join("out/reprise-rrt-test-rp.csv")).unwrap();
    assert_eq!(table.lines().count(), 1 + 31);
}

fn read_column(csv: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let index = reader
        .headers()
        .unwrap()
        .iter()
        .position(|header| header == name)
        .unwrap();
    reader
        .records()
        .map(|record| record.unwrap()[index].to_owned())
        .collect()
}

#[test]
fn a_batch_keeps_every_row_in_order() {
    // The last row is the sum of the others, and is a case all the same.
    let cases = "\u{feff}tn;fp;fn;tp\r\n8;2;2;8\r\n6;4;4;6\r\n7;3;3;7\r\n9;1;1;9\r\n30;10;10;30\r\n";
    let directory = create_directory_with("cases.csv", cases);
    let csv = assert_success(run_reprise(
        directory.path(),
        &["batch", "classifier/bootstrap", "cases.csv"],
    ));
    assert_eq!(read_column(&csv, "tn"), ["8", "6", "7", "9", "30"]);
    assert_eq!(read_column(&csv, "ess"), ["60", "20", "40", "80", "50"]);
}

#[test]
fn a_failed_case_is_reported_and_the_others_are_printed() {
    let directory = create_directory_with("cases.csv", "study,yes\n=A1,25\nB,31\n");
    let output = run_reprise(directory.path(), &["batch", EXAMPLE_LINK, "cases.csv", "--id", "study"]);
    assert_failure(&output, "row 3: yes:");
    let csv = String::from_utf8(output.stdout).unwrap();
    assert_eq!(read_column(&csv, "study"), ["'=A1", "B"]);
    let bounds = read_column(&csv, "rp_lower");
    assert!(bounds[0].starts_with("0.73") && bounds[1].is_empty(), "{bounds:?}");
}

#[test]
fn an_empty_cell_takes_the_value_of_the_link_but_not_a_default() {
    let directory = create_directory_with("cases.csv", "tn,fp,fn,tp,prevalence\n8,2,2,8,0.1\n8,2,,6,\n");
    let output = run_reprise(directory.path(), &["batch", "classifier/bootstrap", "cases.csv"]);
    assert_failure(&output, "row 3: fn: the cell is empty");
    let output = run_reprise(directory.path(), &["batch", "classifier/bootstrap?fn=4", "cases.csv"]);
    assert_eq!(read_column(&assert_success(output), "ess"), ["60", "40"]);
}

#[test]
fn a_saved_plan_prints_the_address_of_its_analysis_and_no_column_of_links() {
    let directory = create_directory_with("plan.html", "");
    assert_success(run_reprise(
        directory.path(),
        &["run", "https://example.org/#/rrt/plan", "--report", "plan.html"],
    ));
    let html = std::fs::read_to_string(directory.path().join("plan.html")).unwrap();
    assert!(html.contains(">https://example.org/#/rrt/test?"));
    assert!(!html.contains(">Open<"));
}

#[test]
fn a_misspelt_column_stops_a_batch() {
    let directory = create_directory_with("cases.csv", "yess\n25\n");
    assert_failure(
        &run_reprise(directory.path(), &["batch", EXAMPLE_LINK, "cases.csv"]),
        "The nearest is \"yes\".",
    );
}

#[test]
fn a_column_that_no_case_reads_stops_a_batch() {
    let directory = create_directory_with("cases.csv", "s1,n1,s2,n2\n3,20,15,20\n10,20,10,20\n");
    let run_batch = |link| run_reprise(directory.path(), &["batch", link, "cases.csv"]);
    assert_failure(
        &run_batch("replication/data?test=fisher"),
        "no case reads the column \"s1\"",
    );
    assert_success(run_batch("replication/data?test=fisher&source=counts"));
}

#[test]
fn a_batch_takes_no_count_of_a_matrix_from_the_example() {
    let directory = create_directory_with("cases.csv", "tn,fp,fn\n30,10,12\n");
    let output = run_reprise(directory.path(), &["batch", "classifier/bootstrap", "cases.csv"]);
    assert_failure(&output, "tp: neither the link nor a column");
}

#[test]
fn no_means_is_known_although_the_file_does_not_need_it() {
    let directory = create_directory_with("answers.csv", "a\nYes\nNo\nNo\n");
    let link = "rrt/survey?answer=a&yes_means=Yes&no_means=No";
    assert_success(run_reprise(directory.path(), &["run", link, "--file", "answers.csv"]));
}

#[test]
fn an_invalid_choice_lists_the_valid_ones() {
    let output = run_reprise(Path::new("."), &["run", "rrt/test?design=forcd"]);
    assert_failure(&output, "forced");
}
