//! Every tool under generated links and files, valid and invalid. `REPRISE_LINKS=2000` makes a longer run.

use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use rand::RngExt;
use reprise::form::{Control, FieldRange, FieldState, FormState};
use reprise::link::Link;
use reprise::protocol::{Request, Response};
use reprise::report::{Block, Number, Report};
use reprise::runtime::{RunContext, Scheduler, Tool};
use reprise::stats::random::{self, SeededRng};
use reprise::tools::CATALOGUE;

use crate::support::*;

const DEFAULT_LINK_COUNT: u64 = 40;
/// A run that still yields after this many time slices is long but responsive, and is cancelled.
const MAX_SLICE_COUNT: u32 = 12;
/// A longer slice is logged, because it would block the worker.
const SLOW_SLICE_DURATION: Duration = Duration::from_secs(1);
/// The number of successive edits to each starting link.
const MUTATION_COUNT: u32 = 6;
/// `papers` has two inputs and is slow, so it gets only this many seeds.
const PAPERS_SEED_COUNT: u64 = 3;
/// A message of at most this many bytes cannot name a cause.
const MAX_UNINFORMATIVE_MESSAGE_LENGTH: usize = 10;
/// Guards against a range test that passes because it finds no fields.
const MIN_BOUNDED_FIELD_COUNT: usize = 61;

const INVALID_INPUTS: &[&str] = &[
    "",
    " ",
    "abc",
    "-1",
    "nan",
    "inf",
    "1e999",
    "1/0",
    "1,2,3",
    "<b>",
    "１",
    "99999999999999999999",
];
const BOUNDARY_INPUTS: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "0.5",
    "1e-300",
    "1e-12",
    "0.001",
    "0.05",
    "0.2",
    "0.8",
    "0.999",
    "0.999999999999",
    "0.9999999999999999",
    "7",
    "41",
    "1000",
    "123456",
];

/// The state of a run when it completed or was cancelled.
struct RunSnapshot {
    form_state: FormState,
    report: Option<Report>,
    is_complete: bool,
}

fn read_link_count() -> u64 {
    std::env::var("REPRISE_LINKS").map_or(DEFAULT_LINK_COUNT, |count| count.parse().unwrap())
}

/// Runs `link` on the real clock, for at most [`MAX_SLICE_COUNT`] time slices.
fn run_with_slice_limit(link: &Link) -> RunSnapshot {
    let start = Instant::now();
    let context = RunContext::new(move || 1e3 * start.elapsed().as_secs_f64());
    let mut scheduler = Scheduler::new(CATALOGUE, context);
    scheduler.receive(Request::Run {
        id: 1,
        link: link.clone(),
    });
    let mut snapshot = RunSnapshot {
        form_state: FormState::default(),
        report: None,
        is_complete: false,
    };
    for _ in 0..MAX_SLICE_COUNT {
        let slice_start = Instant::now();
        let response = scheduler.step();
        if slice_start.elapsed() >= SLOW_SLICE_DURATION {
            println!("{:?} without yielding: {link}", slice_start.elapsed());
        }
        match response {
            Some(Response::Done { form_state, report, .. }) => {
                return RunSnapshot {
                    form_state,
                    report,
                    is_complete: true,
                };
            }
            Some(Response::Progress {
                form_state,
                partial_report,
                ..
            }) => {
                snapshot.form_state = form_state;
                snapshot.report = partial_report.or(snapshot.report);
            }
            _ => panic!("expected Done or Progress, got {response:?}"),
        }
    }
    snapshot
}

/// The limits of `field`, if it is numeric and accepts both of them.
fn get_closed_range(field: &FieldState) -> Option<RangeInclusive<f64>> {
    match field.range? {
        FieldRange::Count { min, max } => Some(min as f64..=max as f64),
        FieldRange::Real { min, max } => Some(min..=max),
        FieldRange::Probability => Some(0.0..=1.0),
        FieldRange::Level | FieldRange::PValue => None,
    }
}

fn generate_input(rng: &mut SeededRng, field: &FieldState) -> String {
    if rng.random_bool(0.05) {
        return choose_option(rng, INVALID_INPUTS).to_owned();
    }
    if let Control::Select(options) = &field.control
        && !options.is_empty()
    {
        return choose_option(rng, options).value;
    }
    if let Control::MultiSelect(names) = &field.control {
        let selected_names: Vec<String> = names.iter().filter(|_| rng.random_bool(0.4)).cloned().collect();
        return selected_names.join(",");
    }
    if let Some(range) = get_closed_range(field)
        && rng.random_bool(0.5)
    {
        let min = *range.start();
        let max = *range.end();
        // The power favours small values, since most ranges span many orders of magnitude.
        let interior = (min + (max - min) * rng.random::<f64>().powi(6)).round();
        return format!("{:e}", choose_option(rng, &[min, max, interior, interior]));
    }
    if let Control::Number(Some(slider)) = field.control
        && rng.random_bool(0.5)
    {
        return slider.text((rng.random::<f64>() * slider.positions()).round());
    }
    choose_option(rng, BOUNDARY_INPUTS).to_owned()
}

/// Asserts that every probability is in [0, 1], and that no number or text is NaN.
fn assert_valid_report(report: &Report) {
    for keyed in report.numbers() {
        let value = keyed.number.get();
        match keyed.number {
            Number::Undefined => {}
            Number::Probability(_) | Number::LnProbability(_) => assert!((0.0..=1.0).contains(&value), "{keyed:?}"),
            _ => assert!(!value.is_nan(), "{keyed:?}"),
        }
    }
    let mut text = format!("{} {} {}", report.headline, report.detail, report.methods);
    for block in &report.blocks {
        match block {
            Block::Figure(figure) => text += &format!(" {} {}", render_figure(figure), figure.caption),
            _ => text += &format!(" {block:?}"),
        }
    }
    if let Some(offset) = text.find("NaN") {
        let context_start = text.floor_char_boundary(offset.saturating_sub(120));
        panic!("the report has NaN after: {}", &text[context_start..offset]);
    }
}

fn assert_report_or_error(form_state: &FormState, report: Option<&Report>) {
    let has_error = form_state
        .errors()
        .any(|(_, message)| message.len() > MAX_UNINFORMATIVE_MESSAGE_LENGTH);
    assert_ne!(
        report.is_some(),
        has_error,
        "a run must give either a report or an error"
    );
}

/// Edits one input of `link` at a time, and returns the number of reports. After a panic, `link` is the failing link.
fn check_mutations(rng: &mut SeededRng, link: &mut Link) -> u64 {
    let mut report_count = 0;
    let mut last_valid_link = link.clone();
    for _ in 0..MUTATION_COUNT {
        let snapshot = run_with_slice_limit(link);
        if let Some(report) = &snapshot.report {
            assert_valid_report(report);
            report_count += 1;
        }
        if snapshot.is_complete {
            assert_report_or_error(&snapshot.form_state, snapshot.report.as_ref());
        }
        if snapshot.form_state.errors().next().is_none() {
            last_valid_link = link.clone();
        }
        let fields: Vec<&FieldState> = snapshot
            .form_state
            .fields()
            .filter(|field| field.control != Control::Remark)
            .collect();
        if !fields.is_empty() {
            let field = choose_option(rng, &fields);
            *link = last_valid_link.clone().with(&field.name, generate_input(rng, field));
        }
    }
    report_count
}

fn list_starting_links(tool: &Tool) -> Vec<Link> {
    let example_links = tool.metadata().examples.into_iter().map(|example| example.link);
    example_links.chain([Link::new(tool.route)]).collect()
}

#[test]
fn every_link_gives_a_valid_report_or_an_error() {
    let link_count = read_link_count();
    let mut failing_links = Vec::new();
    let mut report_count = 0;
    for tool in CATALOGUE {
        let starting_links = list_starting_links(tool);
        let stream_key = tool.route.bytes().map(u64::from).sum();
        let seed_count = if tool.route == "papers" {
            PAPERS_SEED_COUNT
        } else {
            link_count
        };
        for seed in 0..seed_count {
            let mut rng = random::create_seeded_rng(seed, &[stream_key]);
            let mut link = choose_option(&mut rng, &starting_links);
            match catch_unwind(AssertUnwindSafe(|| check_mutations(&mut rng, &mut link))) {
                Ok(count) => report_count += count,
                Err(_) => failing_links.push(link.to_string()),
            }
        }
    }
    assert!(failing_links.is_empty(), "{failing_links:#?}");
    assert!(
        report_count > 2 * link_count * CATALOGUE.len() as u64,
        "only {report_count} links gave a report"
    );
    println!("{report_count} links gave a report");
}

/// Whether `field` rejects `value` by citing its range. An error that involves another field does not count.
fn has_range_error(link: &Link, field: &FieldState, value: f64) -> bool {
    let range_text = field.range.unwrap().to_string();
    let snapshot = run_with_slice_limit(&link.clone().with(&field.name, format!("{value:e}")));
    let mut errors = snapshot.form_state.errors();
    errors.any(|(invalid_field, message)| invalid_field.name == field.name && message.contains(&range_text))
}

#[test]
fn each_range_accepts_its_limits_and_rejects_values_beyond_them() {
    // At least 1, and large enough to change a double of any magnitude.
    let compute_step = |limit: f64| (limit.abs() * 1e-12).max(1.0);
    let mut field_count = 0;
    for tool in CATALOGUE.iter().filter(|tool| tool.route != "papers") {
        let link = Link::new(tool.route);
        for field in run_with_slice_limit(&link).form_state.fields() {
            let Some(range) = get_closed_range(field) else {
                continue;
            };
            let min = *range.start();
            let max = *range.end();
            for value in [min - compute_step(min), min, max, max + compute_step(max)] {
                let is_rejected = has_range_error(&link, field, value);
                assert_eq!(
                    is_rejected,
                    !range.contains(&value),
                    "{link}: {} = {value}, range {range:?}",
                    field.name
                );
            }
            field_count += 1;
        }
    }
    assert!(
        field_count >= MIN_BOUNDED_FIELD_COUNT,
        "only {field_count} fields have a closed range"
    );
}

/// A few rows whose columns may be constant, collinear, mostly missing, or at the limits of doubles.
fn generate_degenerate_csv(rng: &mut SeededRng) -> String {
    const SCALES: &[f64] = &[1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 1e-250, 1e-320, 1e300, 1.7e308];
    const P_VALUES: &[&str] = &["0", "1", "0.05", "1e-400", "<.001", "1.2", "-0.1", "0.9999999999999999"];
    let x_scale = choose_option(rng, SCALES);
    let z_scale = choose_option(rng, SCALES);
    let y_scale = choose_option(rng, SCALES);
    let x_offset = choose_option(rng, &[0.0, 0.0, 1e15]);
    let noise_scale = choose_option(rng, &[1.0, 1.0, 1e-9, 0.0]);
    let missing_probability = choose_option(rng, &[0.0, 0.0, 0.2, 0.9]);
    let yes_probability = choose_option(rng, &[0.5, 0.5, 0.4, 0.02, 1.0]);
    let is_separated = rng.random_bool(0.2);
    let resolution = choose_option(rng, &[2.0, 1e6]);
    let row_count = choose_option(rng, &[1, 2, 3, 4, 6, 12, 12, 30, 80, 80]);
    let sample_uniform = |rng: &mut SeededRng| (rng.random_range(-1.0..1.0_f64) * resolution).round() / resolution;
    let format_answer = |is_yes| if is_yes { "yes" } else { "no" }.to_owned();

    let mut csv = "said,guess,site,x,z,y,p\n".to_owned();
    for _ in 0..row_count {
        let x = sample_uniform(rng);
        let z_noise = noise_scale * sample_uniform(rng);
        let y_noise = noise_scale * sample_uniform(rng);
        let is_yes = if is_separated {
            x > 0.0
        } else {
            rng.random_bool(yes_probability)
        };
        let mut cells = [
            format_answer(is_yes),
            format_answer(rng.random_bool(yes_probability)),
            choose_option(rng, &["a", "b"]).to_owned(),
            format!("{:e}", x_offset + x * x_scale),
            format!("{:e}", x.midpoint(z_noise) * z_scale),
            format!("{:e}", x.midpoint(y_noise) * y_scale),
            choose_option(rng, P_VALUES).to_owned(),
        ];
        for cell in &mut cells {
            if rng.random_bool(missing_probability) {
                cell.clear();
            }
        }
        csv += &cells.join(",");
        csv.push('\n');
    }
    csv
}

/// Runs `link` on `csv`, and returns whether it gave a report.
fn check_file(link: &str, csv: &str) -> bool {
    let result = run_link_with_file(link, csv);
    assert_report_or_error(&result.form_state, result.report.as_ref());
    if let Some(report) = &result.report {
        assert_valid_report(report);
    }
    result.report.is_some()
}

#[test]
fn every_file_gives_a_valid_report_or_an_error() {
    let file_count = 5 * read_link_count();
    let mut failures = Vec::new();
    for link in [
        "evidence/models?response=y&kept=x&entering=z,site",
        "evidence/models?response=y&entering=x",
        "rrt/survey?answer=said&yes_means=yes&group=site&covariates=x",
        "rrt/survey?answer=said&yes_means=yes&design=warner&covariates=x,z,site",
        "classifier/cutpoint?class=said&positive=yes&score=x",
        "evidence/results?column=p",
    ] {
        let mut report_count = 0;
        for seed in 0..file_count {
            let csv = generate_degenerate_csv(&mut random::create_seeded_rng(seed, &[]));
            match catch_unwind(|| check_file(link, &csv)) {
                Ok(has_report) => report_count += u64::from(has_report),
                Err(_) => failures.push(format!("{link}, seed {seed}\n{csv:.300}")),
            }
        }
        assert!(
            report_count > file_count / 10,
            "{link} gave only {report_count} reports"
        );
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
