//! Runs links through the scheduler, and asserts on their results.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use rand::RngExt;
use reprise::dataset::Dataset;
use reprise::form::FormState;
use reprise::link::Link;
use reprise::plot::{self, Palette, RenderOptions};
use reprise::protocol::{Request, Response};
use reprise::report::{Figure, Number, Report, Row};
use reprise::runtime::{CompletedRun, InputFile, RunContext, Scheduler};
use reprise::stats::random::{self, SeededRng};
use reprise::stats::{Level, Probability};
use reprise::tools::CATALOGUE;
use serde_json::Value;

/// The relative difference allowed between two computations of the same value.
const SAME_VALUE_TOLERANCE: f64 = 1e-8;
/// Half a unit in the last place, with a margin for a value that is exactly half-way.
const HALF_UNIT: f64 = 0.500_000_1;
const MAX_LISTED_MISMATCH_COUNT: usize = 12;

/// A scheduler whose clock stands still, so that no time slice ends.
pub fn create_scheduler() -> Scheduler {
    Scheduler::new(CATALOGUE, RunContext::new(|| 0.0))
}

pub fn create_scheduler_with_file(bytes: impl Into<Vec<u8>>) -> Scheduler {
    let bytes = bytes.into();
    let mut scheduler = create_scheduler();
    scheduler.open(InputFile {
        name: "data".to_owned(),
        source: std::rc::Rc::new(bytes),
        reader: reprise::dataset::read,
    });
    scheduler
}

pub fn run_link(link: &str) -> RunResult {
    run_link_in(&mut create_scheduler(), link)
}

pub fn run_link_with_file(link: &str, file: impl Into<Vec<u8>>) -> RunResult {
    run_link_in(&mut create_scheduler_with_file(file), link)
}

pub fn run_link_in(scheduler: &mut Scheduler, link: &str) -> RunResult {
    let CompletedRun { form_state, report } = scheduler.run_to_completion(Link::parse(link));
    RunResult {
        link: link.to_owned(),
        form_state,
        report,
    }
}

/// The form and report of a completed run.
pub struct RunResult {
    link: String,
    pub form_state: FormState,
    pub report: Option<Report>,
}

impl RunResult {
    /// The error message of each invalid field, by name.
    fn errors(&self) -> BTreeMap<&str, &str> {
        self.form_state
            .errors()
            .map(|(field, message)| (field.name.as_str(), message))
            .collect()
    }

    #[track_caller]
    pub fn report(&self) -> &Report {
        let Some(report) = &self.report else {
            panic!("{} was rejected: {:?}", self.link, self.errors());
        };
        report
    }

    #[track_caller]
    pub fn keys(&self) -> BTreeMap<String, Number> {
        self.report()
            .keyed_numbers()
            .map(|(key, number)| (key.to_owned(), number))
            .collect()
    }

    #[track_caller]
    pub fn get(&self, key: &str) -> f64 {
        let Some(number) = self.keys().remove(key) else {
            panic!("{} has no key {key}", self.link);
        };
        number.get()
    }

    /// Every row of the table `table_id`, visible or not.
    #[track_caller]
    pub fn rows(&self, table_id: &str) -> Vec<Row> {
        let Some(table) = self.report().tables().find(|table| table.id == table_id) else {
            panic!("{} has no table {table_id}", self.link);
        };
        table.slice(0..table.row_count)
    }

    /// Asserts that the value of each key rounds to its expected text.
    #[track_caller]
    pub fn assert_values(&self, expected_values: &[(&str, &str)]) -> &Self {
        for (key, expected) in expected_values {
            let actual = self.get(key);
            assert!(
                rounds_to(actual, expected),
                "{}: {key} is {actual}, expected {expected}",
                self.link
            );
        }
        self
    }

    /// Asserts that the headline, the detail or a note contains `expected`.
    #[track_caller]
    pub fn assert_text_contains(&self, expected: &str) -> &Self {
        let report = self.report();
        let mut texts = vec![&report.headline, &report.detail];
        texts.extend(report.notes().map(|note| &note.text));
        assert!(
            texts.iter().any(|text| text.contains(expected)),
            "{}: no “{expected}” in {texts:#?}",
            self.link
        );
        self
    }

    /// Asserts that `other` has the same keys and, up to rounding error, the same values.
    #[track_caller]
    pub fn assert_same_values(&self, other: &Self, ignored_keys: &[&str]) {
        for key in self.keys().keys().chain(other.keys().keys()) {
            if ignored_keys.contains(&key.as_str()) {
                continue;
            }
            let actual = self.get(key);
            let expected = other.get(key);
            assert!(
                relative_error(actual, expected) < SAME_VALUE_TOLERANCE,
                "{key} is {actual}, expected {expected}"
            );
        }
    }

    /// Asserts that there is no report, and that the error of the field `name` contains `expected`.
    #[track_caller]
    pub fn assert_field_error(&self, name: &str, expected: &str) {
        let errors = self.errors();
        let has_error = errors.get(name).is_some_and(|message| message.contains(expected));
        assert!(has_error, "{}: no “{expected}” at {name} in {errors:?}", self.link);
        assert!(self.report.is_none(), "{} has both an error and a report", self.link);
    }
}

/// The CSV text of a table in the latest report of `scheduler`.
pub fn export_table(scheduler: &mut Scheduler, table_id: &str) -> String {
    scheduler.receive(Request::Export {
        base_url: "https://example.org/".to_owned(),
        table: table_id.to_owned(),
    });
    let mut csv = String::new();
    while let Some(response) = scheduler.step() {
        let Response::ExportChunk { text, .. } = response else {
            panic!("expected an ExportChunk, got {response:?}");
        };
        csv.push_str(&text);
    }
    csv
}

/// Renders `figure` at a typical size, with an average character width in place of font metrics.
pub fn render_figure(figure: &Figure) -> String {
    let measure = |text: &str| 0.55 * text.chars().count() as f64;
    plot::render_svg(
        figure,
        RenderOptions {
            width: 640.0,
            height: 400.0,
            font_size: 13.0,
            palette: &Palette::LIGHT,
            has_title: true,
            measure: &measure,
        },
    )
}

/// A number in scientific notation, which may be outside the range of doubles.
struct DecimalText<'a> {
    mantissa: &'a str,
    exponent: i64,
}

impl<'a> DecimalText<'a> {
    fn parse(text: &'a str) -> Self {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        Self {
            mantissa,
            exponent: exponent.parse().unwrap(),
        }
    }

    fn relative_error(&self, expected: &Self) -> f64 {
        let scale = 10_f64.powf((self.exponent - expected.exponent) as f64);
        relative_error(
            self.mantissa.parse::<f64>().unwrap() * scale,
            expected.mantissa.parse().unwrap(),
        )
    }
}

/// Whether `actual` is within half a unit of the last digit of `expected_text`.
pub fn rounds_to(actual: f64, expected_text: &str) -> bool {
    let decimal = DecimalText::parse(expected_text);
    let decimal_count = decimal.mantissa.split_once('.').map_or(0, |(_, digits)| digits.len());
    let unit = 10_f64.powi(decimal.exponent as i32 - decimal_count as i32);
    let expected: f64 = expected_text.parse().unwrap();
    actual == expected || (actual - expected).abs() <= HALF_UNIT * unit
}

pub fn relative_error(actual: f64, expected: f64) -> f64 {
    if actual == expected {
        0.0
    } else {
        ((actual - expected) / expected).abs()
    }
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        relative_error(actual, expected) <= tolerance,
        "actual {actual} differs from expected {expected} by more than the relative tolerance {tolerance:e}"
    );
}

pub fn load_fixture(name: &str) -> Value {
    let path = format!("{}/tests/fixtures/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

pub fn as_items(list: &Value) -> &[Value] {
    list.as_array()
        .filter(|items| !items.is_empty())
        .expect("the fixture value must be a non-empty array")
}

/// A fixture's number, whether it is stored as one or as text.
pub fn as_number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| as_text(value).parse().unwrap())
}

pub fn as_text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Asserts the expected keys of every link in the fixture `name`, and prints the largest relative error.
pub fn assert_fixture_links(name: &str, tolerance: f64) {
    let mut max_error = 0.0_f64;
    let mut mismatches = Vec::new();
    for case in as_items(&load_fixture(name)) {
        let link = as_text(&case["link"]);
        let keys = match case["file"].as_str() {
            Some(file) => run_link_with_file(link, file).keys(),
            None => run_link(link).keys(),
        };
        for (key, expected) in case["values"].as_object().unwrap() {
            let actual = keys.get(key).map(|number| number.to_full_precision_string());
            // A null in the fixture means that the key must be absent.
            let error = match (&actual, expected.as_str()) {
                (Some(actual), Some(expected)) => {
                    DecimalText::parse(actual).relative_error(&DecimalText::parse(expected))
                }
                (None, None) => 0.0,
                _ => f64::INFINITY,
            };
            max_error = max_error.max(error);
            if error > tolerance || error.is_nan() {
                mismatches.push(format!("{link}: {key} is {actual:?}, expected {expected}"));
            }
        }
    }
    let mismatch_count = mismatches.len();
    mismatches.truncate(MAX_LISTED_MISMATCH_COUNT);
    assert!(
        mismatch_count == 0,
        "{mismatch_count} wrong values:\n{}",
        mismatches.join("\n")
    );
    println!("{name}: largest relative error {max_error:.1e}");
}

pub fn to_probability(value: f64) -> Probability {
    Probability::new(value).unwrap()
}

pub fn to_level(value: f64) -> Level {
    Level::new(value).unwrap()
}

/// Runs `check_property` with a generator for each seed in `0..seed_count`, and prints the seed that fails.
pub fn for_each_seed(seed_count: u64, mut check_property: impl FnMut(&mut SeededRng)) {
    for seed in 0..seed_count {
        let mut rng = random::create_seeded_rng(seed, &[]);
        if let Err(payload) = catch_unwind(AssertUnwindSafe(|| check_property(&mut rng))) {
            eprintln!("the property failed for seed {seed}");
            resume_unwind(payload);
        }
    }
}

pub fn choose_option<T: Clone>(rng: &mut SeededRng, options: &[T]) -> T {
    options[rng.random_range(0..options.len())].clone()
}

pub fn list_row_numbers(dataset: &Dataset) -> Vec<u32> {
    (0..dataset.row_count())
        .map(|row| dataset.get_row_number(row))
        .collect()
}
