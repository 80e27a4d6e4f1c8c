//! What only a large file reaches: a read in pieces, columns converted together, and results that come in stages.

use std::cell::Cell;
use std::fmt::Write;
use std::rc::Rc;
use std::sync::Arc;

use rand::RngExt;
use reprise::dataset::{self, ByteSource, Dataset, ProgressHandle, ReadError, ReadOptions};
use reprise::link::Link;
use reprise::protocol::{Request, Response};
use reprise::report::{Block, Number, Report};
use reprise::row;
use reprise::runtime::{InputFile, Scheduler};
use reprise::stats::pace::finish;
use reprise::stats::random::{SeededRng, create_seeded_rng};

use crate::support::*;

const SURVEY_LINK: &str = "rrt/survey?design=direct&answer=answer&yes_means=1";

/// Every fourth answer is a yes, and `x` is the row's index.
fn generate_survey(row_count: usize) -> String {
    let mut text = "answer,x\n".to_owned();
    for row in 0..row_count {
        writeln!(text, "{},{row}", u8::from(row % 4 == 0)).unwrap();
    }
    text
}

fn request_run(scheduler: &mut Scheduler, link: &str) {
    let link = Link::parse(link);
    scheduler.receive(Request::Run { id: 1, link });
}

/// A file of which only the first `received_size` bytes may be read.
struct ArrivingFile {
    bytes: Vec<u8>,
    received_size: Cell<u64>,
    awaited_end: Cell<u64>,
}

impl ByteSource for ArrivingFile {
    fn size(&self) -> u64 {
        self.bytes.size()
    }

    fn request_bytes(&self, end: u64) {
        self.awaited_end.set(end.min(self.size()));
    }

    fn is_pending(&self) -> bool {
        self.received_size.get() < self.awaited_end.get()
    }

    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        assert!(offset + buffer.len() as u64 <= self.received_size.get());
        self.bytes.read_exact_at(offset, buffer)
    }
}

#[test]
fn a_text_file_is_parsed_while_it_arrives() {
    let file = Rc::new(ArrivingFile {
        bytes: generate_survey(400_000).into_bytes(),
        received_size: Cell::new(0),
        awaited_end: Cell::new(0),
    });
    let mut scheduler = create_scheduler();
    scheduler.open(InputFile {
        name: "data".to_owned(),
        source: file.clone(),
        reader: dataset::read,
    });
    request_run(&mut scheduler, SURVEY_LINK);
    let mut early_fraction = 0.0;
    let report = loop {
        while scheduler.is_waiting_for_file() {
            file.received_size.update(|size| size + 100_000);
        }
        match scheduler.step().unwrap() {
            Response::Progress { progress, .. } if file.received_size.get() < file.size() => {
                early_fraction = progress.fraction;
            }
            Response::Done { report, .. } => break report.unwrap(),
            _ => {}
        }
    };
    assert!(early_fraction > 0.5, "{early_fraction}");
    assert_eq!(get_value(&report, "n_used"), Some(400_000.0));
    assert_eq!(get_value(&report, "estimate"), Some(0.25));
}

fn read_numbers(column_count: usize, format_cell: impl Fn(usize) -> String) -> Arc<Dataset> {
    let names: Vec<String> = (0..column_count).map(|index| format!("x{index}")).collect();
    let mut text = names.join(",");
    // More rows would be packed, and then need no memory for their numbers.
    for row in 0..999 {
        write!(text, "\n{}", vec![format_cell(row * row % 997); column_count].join(",")).unwrap();
    }
    read_text(text, ReadOptions::default())
}

fn read_text(text: String, options: ReadOptions) -> Arc<Dataset> {
    let reading = dataset::read(Rc::new(text.into_bytes()), options, ProgressHandle::default());
    finish(reading).dataset.unwrap()
}

#[test]
fn idle_conversion_leaves_wide_files_alone_and_bounds_its_memory() {
    let count_converted = |dataset: Arc<Dataset>| {
        while dataset.convert_next_columns() {}
        dataset.columns.iter().filter(|column| column.is_converted()).count()
    };
    let format_long_cell = |value| format!("{value:03}.2500");
    assert_eq!(count_converted(read_numbers(20, format_long_cell)), 20);
    assert_eq!(count_converted(read_numbers(65, format_long_cell)), 0);
    // A cell takes 4 bytes in the store and 8 as a number, so 1.25 times the store holds 12 of the 20 columns.
    assert_eq!(count_converted(read_numbers(20, |value| format!("{value:03}"))), 12);
}

#[test]
fn a_run_leaves_idle_work_that_ends_and_that_the_next_run_drops() {
    let create_idle_scheduler = || {
        // The table of columns converts the first 12.
        let names: Vec<String> = (1..20).map(|index| format!("x{index}")).collect();
        let rows = ["0", "1"].map(|answer| format!("\n{answer}{}", ",0.123456789".repeat(names.len())));
        let mut scheduler =
            create_scheduler_with_file(format!("answer,{}{}", names.join(","), rows.concat().repeat(50)));
        run_link_in(&mut scheduler, SURVEY_LINK);
        scheduler
    };
    let scheduler = create_idle_scheduler();
    assert!(scheduler.step_idle() && !scheduler.step_idle());
    let mut scheduler = create_idle_scheduler();
    request_run(&mut scheduler, "rrt/test");
    assert!(!scheduler.step_idle());
}

fn get_value(report: &Report, key: &str) -> Option<f64> {
    let mut numbers = report.keyed_numbers();
    numbers.find(|(other, _)| *other == key).map(|(_, number)| number.get())
}

#[test]
fn columns_converted_together_hold_the_numbers_that_were_written() {
    const COLUMN_COUNT: usize = 6;
    for_each_seed(20, |rng| {
        // A column leaves its dictionary at the 257th distinct value, in a different row for each of these counts.
        let distinct_counts: [i32; COLUMN_COUNT] = [3, 256, 257, 400, 100_000, 1_000_000_000];
        let mut rows: Vec<Vec<f64>> = Vec::new();
        let mut text = "a,b,c,d,e,f\n".to_owned();
        for row in 0..2000 {
            let length = if row % 97 == 50 {
                rng.random_range(2..COLUMN_COUNT)
            } else {
                COLUMN_COUNT
            };
            let draw_value = |&count: &i32| f64::from(rng.random_range(0..count) - count / 2) / 100.0;
            let values: Vec<f64> = distinct_counts[..length].iter().map(draw_value).collect();
            let cells: Vec<String> = values.iter().map(f64::to_string).collect();
            writeln!(text, "{}", cells.join(",")).unwrap();
            rows.push(values);
        }
        let options = ReadOptions {
            last_row: Some(u32::MAX),
            ..ReadOptions::default()
        };
        let dataset = read_text(text, options);
        let is_chosen: [bool; COLUMN_COUNT] = std::array::from_fn(|_| rng.random_bool(0.6));
        dataset.convert_columns(|index| is_chosen[index]);
        for (index, column) in dataset.columns.iter().enumerate() {
            assert_eq!(column.is_converted(), is_chosen[index]);
            for (row, values) in rows.iter().enumerate() {
                let actual = Some(column.number(row)).filter(|number| !number.is_nan());
                assert_eq!(actual, values.get(index).copied(), "row {row}, column {index}");
            }
        }
    });
}

#[test]
fn the_table_of_columns_follows_the_result() {
    let mut scheduler = create_scheduler_with_file(generate_survey(200_000));
    let result = run_link_in(&mut scheduler, SURVEY_LINK);
    result.assert_values(&[("n_used", "200000")]);
    let placeholder = result.form_state.preview.iter().find_map(Block::as_table).unwrap();
    assert_eq!(placeholder.rows[1], row!["x", "…", "…", "…", "…"]);

    let Some(Response::TablePage { table, .. }) = scheduler.step() else {
        panic!("expected the table of columns");
    };
    assert_eq!(table.rows[1].cells[..3], row!["x", "numbers", Number::Count(0)].cells);
    assert!(!scheduler.is_busy());

    let next_result = run_link_in(&mut scheduler, SURVEY_LINK);
    let next_table = next_result.form_state.preview.iter().find_map(Block::as_table).unwrap();
    assert_eq!(next_table.rows, table.rows);
}

#[test]
fn the_estimates_that_precede_the_standard_errors_are_the_final_ones() {
    let mut rng = create_seeded_rng(1, &[]);
    let mut text = "answer,x\n".to_owned();
    for _ in 0..50_000 {
        let x: f64 = rng.random_range(10.0..20.0);
        writeln!(text, "{},{x:.3}", u8::from(rng.random_bool(x / 30.0))).unwrap();
    }
    let mut scheduler = create_scheduler_with_file(text);
    request_run(
        &mut scheduler,
        "rrt/survey?design=forced&answer=answer&yes_means=1&covariates=x",
    );
    let mut reports = Vec::new();
    while let Some(response) = scheduler.step() {
        if let Response::Progress {
            partial_report: Some(report),
            ..
        }
        | Response::Done {
            report: Some(report), ..
        } = response
        {
            reports.push(report);
        }
    }
    let [first, .., last] = &reports[..] else {
        panic!("expected several reports, got {}", reports.len());
    };
    assert_eq!(get_value(first, "coef_se:x"), None);
    assert!(get_value(last, "coef_se:x").is_some());
    for key in ["coef:x", "coef:(Intercept)"] {
        assert_close(get_value(first, key).unwrap(), get_value(last, key).unwrap(), 1e-6);
    }
}

#[test]
fn a_long_column_of_distinct_sentences_has_no_notes() {
    let mut text = "result\n".to_owned();
    for row in 0..200_000 {
        writeln!(text, "{row} of the samples: no effect").unwrap();
    }
    let options = ReadOptions {
        header: Some(1),
        delimiter: Some(dataset::Delimiter::Semicolon),
        ..ReadOptions::default()
    };
    assert_eq!(read_text(text, options).row_count(), 200_000);
}

/// A number in one of the forms that the store packs, or now and then in a form that it does not.
fn draw_measurement(rng: &mut SeededRng, has_fixed_format: bool, has_other_cells: bool) -> String {
    let value: f64 = rng.random_range(-300.0..300.0);
    if has_other_cells && rng.random_bool(0.01) {
        return choose_option(rng, &["007", "1e3", "0.123456789", " 4.5", "99999999"]).to_owned();
    }
    if rng.random_bool(0.002) {
        return choose_option(rng, &["", "NA"]).to_owned();
    }
    if has_fixed_format {
        return format!("{value:.2}");
    }
    let decimal_count = rng.random_range(0..=4_u32) as usize;
    format!("{value:.decimal_count$}").replacen("-0.", "-.", 1)
}

#[test]
fn a_long_column_of_measurements_keeps_each_text_and_number() {
    for_each_seed(30, |rng| {
        let has_fixed_format = rng.random_bool(0.5);
        let has_other_cells = rng.random_bool(0.3);
        let separator = choose_option(rng, &[".", ","]);
        let mut rows: Vec<Vec<String>> = Vec::new();
        let mut text = "Title\nx;note;y;z\n".to_owned();
        for row in 0..2500 {
            let mut cells: Vec<String> = (0..4)
                .map(|_| draw_measurement(rng, has_fixed_format, has_other_cells).replace('.', separator))
                .collect();
            // A cell of more than 255 bytes takes another path into the store.
            cells[1] = "word ".repeat(choose_option(rng, &[0, 1, 1, 60])) + "end";
            if row % 97 == 50 {
                cells.pop();
            }
            writeln!(text, "{}", cells.join(";")).unwrap();
            rows.push(cells);
            if row == 1500 {
                text += "A note within the table\n";
            }
        }
        let dataset = read_text(text, ReadOptions::default());
        assert_eq!(dataset.row_count(), rows.len());
        let all_rows: Vec<u32> = (0..rows.len() as u32).collect();
        for (index, column) in dataset.columns.iter().enumerate() {
            let texts: Vec<&str> = rows
                .iter()
                .map(|cells| cells.get(index).map_or("", |cell| cell.trim()))
                .collect();
            assert!(
                (0..rows.len()).all(|row| column.text(row) == texts[row]),
                "column {index}"
            );
            if column.name == "note" {
                continue;
            }
            let expected: Vec<Option<f64>> = texts.iter().map(|text| text.replace(',', ".").parse().ok()).collect();
            let mut gathered = vec![0.0; rows.len()];
            column.gather(&all_rows, &mut gathered);
            for (row, &expected) in expected.iter().enumerate() {
                for actual in [column.number(row), gathered[row]] {
                    assert_eq!(
                        Some(actual).filter(|number| !number.is_nan()),
                        expected,
                        "row {row}, column {index}"
                    );
                }
            }
            let numbers = || expected.iter().flatten().copied();
            assert_eq!(column.missing_count(), rows.len() - numbers().count());
            assert_eq!(
                column.range(),
                numbers().fold(0.0, f64::min)..=numbers().fold(0.0, f64::max)
            );
        }
    });
}

#[test]
fn one_late_cell_of_a_long_column_decides_its_separator() {
    let read_column = |late_cell: &str, options: ReadOptions| {
        let mut text = "x,y\n".to_owned();
        for row in 0..3000 {
            let cell = format!("{}.{:03}", 1 + row % 7, row % 1000);
            // The first row has an integer, so a later one is of no new kind.
            let cell = match row {
                0 => "5",
                2000 => late_cell,
                _ => &cell,
            };
            writeln!(text, "{cell},a").unwrap();
        }
        read_text(text, options)
    };
    let get_second_number = |dataset: Arc<Dataset>| {
        let column = &dataset.columns[0];
        column.ambiguous_row().is_none().then(|| column.number(1))
    };
    assert_eq!(get_second_number(read_column("7", ReadOptions::default())), Some(2.001));
    assert_eq!(get_second_number(read_column("978", ReadOptions::default())), None);
    assert_eq!(
        get_second_number(read_column("\"2,5\"", ReadOptions::default())),
        Some(2001.0)
    );
    let missing_options = ReadOptions {
        missing: vec!["7".to_owned()],
        ..ReadOptions::default()
    };
    assert!(read_column("7", missing_options).columns[0].is_missing(2000));
}

#[test]
fn the_checksum_of_a_long_file_covers_its_last_cell_and_ignores_the_reading_options() {
    let text = generate_survey(3000);
    let get_checksum = |text: String, options| read_text(text, options).fingerprint().checksum;
    let checksum = get_checksum(text.clone(), ReadOptions::default());
    assert_ne!(
        get_checksum(text.replace(",2999", ",2998"), ReadOptions::default()),
        checksum
    );
    assert_eq!(get_checksum(text.replace(',', ";"), ReadOptions::default()), checksum);
    let options = ReadOptions {
        last_row: Some(2000),
        ..ReadOptions::default()
    };
    assert_eq!(get_checksum(text, options), checksum);
}

#[test]
fn a_long_file_of_measurements_alone_keeps_its_rows_and_its_identity() {
    let format_row = |row: usize| format!("{}.5,{}.25", row % 701, row % 503);
    let create_file = |gap_row: usize| {
        let lines = (0..3000).map(|row| match row {
            2000 => "A note\n".to_owned() + &format_row(row),
            _ if row == gap_row => format_row(row) + ",",
            _ if row % 500 == 499 => format!("NA,{}.25", row % 503),
            _ => format_row(row),
        });
        format!("x,y\n{}\n", lines.collect::<Vec<_>>().join("\n"))
    };
    let dataset = read_text(create_file(1500), ReadOptions::default());
    assert_eq!(dataset.row_count(), 3000);
    for row in 0..3000 {
        let expected = if row % 500 == 499 {
            "NA".to_owned()
        } else {
            format!("{}.5", row % 701)
        };
        assert_eq!(dataset.columns[0].text(row), expected);
        assert_eq!(dataset.columns[1].number(row), (row % 503) as f64 + 0.25);
        assert_eq!(dataset.get_row_number(row), row as u32 + 2 + u32::from(row >= 2000));
    }
    let other = read_text(create_file(1501), ReadOptions::default());
    assert_ne!(dataset.fingerprint(), other.fingerprint());
}
