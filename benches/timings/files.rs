//! The data pages, from choosing a file or pasting a text to the drawn result.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use rand::RngExt;
use rand_distr::StandardNormal;
use reprise::report::Number;
use reprise::stats::random::create_seeded_rng;
use serde_json::json;

use crate::baselines::Baselines;
use crate::driver::Browser;
use crate::instruments::{compute_median, measure_worker_megabytes, repeat_for_median, time_action, time_link};

const RUN_COUNT: usize = 3;
/// In each round, Python and the page take turns, because a shared machine's speed drifts.
const COMPARED_ROUND_COUNT: usize = 7;
/// How long a user takes over the file dialog, while the text reader warms up.
const DIALOG_DURATION: Duration = Duration::from_secs(1);
const SURVEY_LINK: &str = "rrt/survey?answer=answer&yes_means=1";

/// A job of `baselines.py`, and the link that does the same with its file.
struct ComparedCase {
    job: &'static str,
    file_name: &'static str,
    link: &'static str,
}

const COMPARED_CASES: [ComparedCase; 5] = [
    ComparedCase {
        job: "nested models, 1,000,000 rows of CSV",
        file_name: "numbers.csv",
        link: "evidence/models?response=y&kept=a,b,c,d&entering=e",
    },
    ComparedCase {
        job: "survey export, 10,000 rows by 800 columns",
        file_name: "export.csv",
        link: SURVEY_LINK,
    },
    ComparedCase {
        job: "SPSS, 10,000 rows by 200 columns",
        file_name: "export.sav",
        link: SURVEY_LINK,
    },
    ComparedCase {
        job: "Stata, 10,000 rows by 200 columns",
        file_name: "export.dta",
        link: SURVEY_LINK,
    },
    ComparedCase {
        job: "xlsx, 10,000 rows by 20 columns",
        file_name: "export.xlsx",
        link: SURVEY_LINK,
    },
];

/// A link that is timed on [`generate_mixed_file`] with 1,000 rows and with `max_row_count`.
struct GeneratedCase {
    name: &'static str,
    link: &'static str,
    max_row_count: u64,
}

const GENERATED_CASES: [GeneratedCase; 6] = [
    GeneratedCase {
        name: "rrt/survey, regression",
        link: "rrt/survey?answer=said&yes_means=yes&group=site&covariates=score,site",
        max_row_count: 1_000_000,
    },
    GeneratedCase {
        name: "rrt/survey, weighted arms",
        link: "rrt/survey?answer=said&yes_means=yes&arm=site&design:north=direct&design:south=warner&weight=p",
        max_row_count: 1_000_000,
    },
    GeneratedCase {
        name: "classifier/cutpoint",
        link: "classifier/cutpoint?class=said&positive=yes&score=score",
        max_row_count: 1_000_000,
    },
    GeneratedCase {
        name: "evidence/results",
        link: "evidence/results?column=p",
        max_row_count: 1_000_000,
    },
    GeneratedCase {
        name: "replication/data, Welch",
        link: "replication/data?test=welch&outcome=score&group=site",
        max_row_count: 100_000,
    },
    GeneratedCase {
        name: "replication/data, Mann-Whitney",
        link: "replication/data?test=mann-whitney&outcome=score&group=site",
        max_row_count: 100_000,
    },
];

fn generate_mixed_file(row_count: u64) -> String {
    let mut rng = create_seeded_rng(row_count, &[]);
    let mut text = "site,said,score,p\n".to_owned();
    for index in 0..row_count {
        let site = if index % 2 == 0 { "north" } else { "south" };
        let score = 50.0 + 10.0 * rng.sample::<f64, _>(StandardNormal);
        let answer = if rng.random_bool((score / 120.0).clamp(0.2, 0.8)) {
            "yes"
        } else {
            "no"
        };
        writeln!(text, "{site},{answer},{score:.4},{:.6}", rng.random::<f64>()).unwrap();
    }
    text
}

fn time_upload(browser: &Browser, path: &Path) -> f64 {
    time_action(browser, "", || {
        browser.send_keys("input[type=file]", path.to_str().unwrap())
    })
}

/// Opens `link` in a fresh page, and times its first file.
fn time_first_upload(browser: &Browser, link: &str, path: &Path, uses_dialog: bool) -> f64 {
    browser.open(link);
    if uses_dialog {
        browser.evaluate("Object.assign(document.querySelector('input[type=file]'), { onclick: () => false }).click()");
    }
    std::thread::sleep(DIALOG_DURATION);
    time_upload(browser, path)
}

/// Prints a row for the open file at `path`. `scripted` and `ratio` are the cells of a comparison.
fn print_file_row(browser: &Browser, name: &str, path: &Path, first_time: f64, scripted: &str, ratio: &str) {
    let memory = measure_worker_megabytes(browser);
    let later_time = time_upload(browser, path);
    let size = path.metadata().unwrap().len() as f64 / 1e6;
    println!("| {name} | {size:.2} | {first_time:.0} | {scripted} | {later_time:.0} | {memory:.0} | {ratio} |");
}

fn time_compared_case(browser: &Browser, baselines: &Baselines, case: &ComparedCase) {
    let path = baselines.get_data_file(case.file_name);
    let mut baseline_times = Vec::new();
    let mut scripted_times = Vec::new();
    let mut first_times = Vec::new();
    for _ in 0..COMPARED_ROUND_COUNT {
        baseline_times.push(baselines.repeat_file_job(case.file_name));
        scripted_times.push(time_first_upload(browser, case.link, &path, false));
        first_times.push(time_first_upload(browser, case.link, &path, true));
    }
    let [baseline_time, scripted_time, first_time] = [baseline_times, scripted_times, first_times].map(compute_median);
    let scripted = format!("{scripted_time:.0} ({:.2}×)", baseline_time / scripted_time);
    let ratio = format!("{:.2}× ({baseline_time:.0} ms)", baseline_time / first_time);
    print_file_row(browser, case.job, &path, first_time, &scripted, &ratio);
}

pub fn time_files(browser: &Browser, baselines: &Baselines) {
    println!(
        "\n| Job | File, MB | First file, ms | With no dialog, ms | A later file, ms | Worker, MB | First file against Python |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for case in &COMPARED_CASES {
        time_compared_case(browser, baselines, case);
    }
    for case in GENERATED_CASES {
        for row_count in [1000, case.max_row_count] {
            let path = browser.write_file("rows.csv", generate_mixed_file(row_count));
            let name = format!("{}, {} rows", case.name, Number::Count(row_count));
            let first_time = repeat_for_median(RUN_COUNT, |_| time_first_upload(browser, case.link, &path, true));
            print_file_row(browser, &name, &path, first_time, "", "");
        }
    }
    time_cutpoint_bootstrap(browser, baselines);
    time_pasted_text(browser);
}

/// Each new seed repeats the bootstrap and the permutation test on the open file.
fn time_cutpoint_bootstrap(browser: &Browser, baselines: &Baselines) {
    const JOB: &str = "cut-point bootstrap, 10,000 cases, 2,000 replicates";
    const LINK: &str = "classifier/cutpoint?class=status&positive=1&score=score";
    browser.open(LINK);
    time_upload(browser, &baselines.get_data_file("scores.csv"));
    let time = repeat_for_median(RUN_COUNT, |index| {
        time_link(browser, &format!("{LINK}&seed={}", index + 2))
    });
    let baseline_time = baselines.get_milliseconds(JOB);
    println!("\n| Job | With the file open, ms | Against NumPy |\n|---|--:|--:|");
    println!(
        "| {JOB} | {time:.0} | {:.1}× ({baseline_time:.0} ms) |",
        baseline_time / time
    );
}

fn time_pasted_text(browser: &Browser) {
    println!("\n| Pasted text | ms |\n|---|--:|");
    browser.open("evidence/results");
    for report_count in [30, 3000] {
        let time = repeat_for_median(RUN_COUNT, |run| {
            let mut text = String::new();
            for df in 20..20 + report_count {
                write!(
                    text,
                    "As predicted, the two groups differed in their mean scores, t({df}) = 2.{run}1, p = .03. "
                )
                .unwrap();
            }
            let script = format!(
                "Object.assign(document.querySelector('textarea'), {{ value: {} }}).dispatchEvent(new Event('input', {{ bubbles: true }}))",
                json!(text)
            );
            time_action(browser, &script, || {})
        });
        println!("| {report_count} reports | {time:.0} |");
    }
}
