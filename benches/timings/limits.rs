//! Each limit on size, just below and just above, under a cap on time and on memory.

use crate::driver::Browser;
use crate::instruments::{measure_worker_megabytes, time_until_state};

const MAX_SECONDS: f64 = 60.0;
const FILE_LIMIT: usize = 250 << 20;

/// Lines of `width` distinct numbers, padded with spaces to `bytes` in all.
fn generate_csv(rows: usize, width: usize, bytes: usize) -> String {
    let line = |cell: &dyn Fn(usize) -> String| (0..width).map(cell).collect::<Vec<_>>().join(",") + "\n";
    let row = |row: usize| line(&|column| (1000 + (row * row + 7) * (column + 3) % 8999).to_string());
    let text = line(&|column| format!("c{column}")) + &(0..rows).map(row).collect::<String>();
    let padding = " ".repeat(bytes.saturating_sub(text.len()));
    text + &padding
}

fn report_outcome(browser: &Browser, name: &str, elapsed: f64, max_megabytes: f64) {
    let memory = measure_worker_megabytes(browser);
    let outcome = if browser.state() == "ready" {
        "result"
    } else {
        "refusal"
    };
    println!("| {name} | {outcome} | {elapsed:.0} | {memory:.0} | {max_megabytes:.0} |");
    assert!(
        elapsed < 1e3 * MAX_SECONDS && memory < max_megabytes,
        "{name} is past its cap"
    );
}

pub fn check_limits(browser: &Browser) {
    println!("\n| At a limit | Outcome | ms | Worker, MB | Cap, MB |\n|---|---|--:|--:|--:|");
    for (name, rows, width, bytes, state) in [
        ("250 MB in 1,000,000 rows of CSV", 1_000_000, 50, FILE_LIMIT, "ready"),
        ("One byte more", 1_000_000, 50, FILE_LIMIT + 1, "invalid"),
        ("One row more", 1_000_001, 20, 0, "invalid"),
        ("250 MB in 10,000 columns", 5200, 10_000, FILE_LIMIT, "ready"),
        ("One column more", 5200, 10_001, 0, "invalid"),
    ] {
        let text = generate_csv(rows, width, bytes);
        let path = browser.write_file("limit.csv", &text);
        browser.open("evidence/models?response=c0&entering=c1");
        let elapsed = time_until_state(browser, state, "", || {
            browser.send_keys("input[type=file]", path.to_str().unwrap())
        });
        report_outcome(browser, name, elapsed, 4e-6 * text.len() as f64 + 50.0);
    }
    for (name, length, state) in [
        ("2,000,000 characters", 2_000_000, "ready"),
        ("One more", 2_000_001, "invalid"),
    ] {
        browser.open("evidence/results");
        let paste = format!(
            "Object.assign(document.querySelector('textarea'), {{ value: ''.padEnd({length}, 'So t(30) = 2.1, p = .04. ') }})
                .dispatchEvent(new Event('input', {{ bubbles: true }}))"
        );
        report_outcome(browser, name, time_until_state(browser, state, &paste, || {}), 100.0);
    }
    for (link, last, max_megabytes) in [
        ("rrt/test?m=1e7&yes=5000000&alternative=two-sided&n=", 10_000_000, 100.0),
        (
            "evidence/proportions?s1=4000000&s2=4001000&n2=1e7&n1=",
            10_000_000,
            100.0,
        ),
        ("evidence/false-discoveries?repeats=100&experiments=", 100_000, 100.0),
        (
            "classifier/bootstrap?tn=250000&fp=250000&fn=200000&replicates=1e6&tp=",
            300_000,
            200.0,
        ),
        ("classifier/seeds?replicates=1e6&seeds=", 10_000, 200.0),
        ("classifier/seeds?tn=560&fp=440&fn=440&tp=561&seeds=", 10_000, 200.0),
        (
            "classifier/seeds?tn=560&fp=440&fn=440&tp=561&replicates=1000&seeds=",
            10_000,
            200.0,
        ),
        (
            "classifier/seeds?tn=69&fp=31&fn=31&tp=70&replicates=2&seeds=",
            10_000,
            200.0,
        ),
        ("classifier/cutpoint?score=noise&permutations=", 1_000_000, 100.0),
        ("class?n=10000&yes=4000&classes=", 100_000, 100.0),
    ] {
        for (value, state) in [(last, "ready"), (last + 1, "invalid")] {
            browser.open(link.split('?').next().unwrap());
            let elapsed = time_until_state(browser, state, &format!("location.hash = '#/{link}{value}'"), || {});
            report_outcome(browser, &format!("`{link}{value}`"), elapsed, max_megabytes);
        }
    }
}
