//! Files as people save them give the result of a clean one, or a message that names the cause.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use rand::RngExt;
use reprise::dataset::{
    self, ByteSource, CellStore, ColumnMetadata, ColumnType, Dataset, DeclaredValue, Delimiter, ProgressHandle,
    ReadError, ReadOptions,
};
use reprise::report::Block;
use reprise::runtime::{InputFile, Scheduler};
use reprise::stats::pace;
use reprise::stats::random::SeededRng;
use rust_xlsxwriter::Workbook;

use crate::support::*;

const LINK: &str = "evidence/models?response=größe&kept=pay&entering=dose,ward";

/// Pay has thousands, a dose of 1.250 could be taken for them, and some cells are missing.
fn generate_rows(rng: &mut SeededRng) -> Vec<[String; 4]> {
    let rows = (0..rng.random_range(25..400)).map(|row| {
        let (pay, dose) = (rng.random_range(800.0..90_000.0), rng.random_range(0.5..3.0));
        let size = if row % 11 == 3 {
            String::new()
        } else {
            format!("{:.2}", dose + rng.random_range(0.0..9.0))
        };
        [
            choose_option(rng, &["Nord", "Süd", "West"]).to_owned(),
            format!("{pay:.1}"),
            size,
            format!("{dose:.3}"),
        ]
    });
    std::iter::once(["ward", "pay", "größe", "dose"].map(str::to_owned))
        .chain(rows)
        .collect()
}

fn join_rows(rows: &[[String; 4]], separator: &str, end: &str, cell: impl Fn(&str) -> String) -> String {
    rows.iter()
        .map(|row| row.each_ref().map(|text| cell(text)).join(separator) + end)
        .collect()
}

fn group_digits(text: &str, thousands: &str, decimal: &str) -> String {
    match text.split_once('.') {
        Some((whole, rest)) if whole.len() > 3 => {
            format!(
                "{}{thousands}{}{decimal}{rest}",
                &whole[..whole.len() - 3],
                &whole[whole.len() - 3..]
            )
        }
        _ => text.replace('.', decimal),
    }
}

fn write_workbook(rows: &[[String; 4]]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook
        .add_worksheet()
        .set_name("Read me")
        .unwrap()
        .write(0, 0, "Notes only")
        .unwrap();
    let sheet = workbook
        .add_worksheet()
        .set_name("Trial")
        .unwrap()
        .write(0, 1, "The 2024 trial")
        .unwrap();
    for (row, texts) in (2..).zip(rows) {
        for (column, text) in (1..).zip(texts) {
            match text.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number),
                Err(_) => sheet.write(row, column, text),
            }
            .unwrap();
        }
    }
    workbook
        .add_worksheet()
        .set_name("Pilot")
        .unwrap()
        .write_column(0, 0, ["p", "0.01"])
        .unwrap();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn the_dialect_changes_nothing() {
    for_each_seed(8, |rng| {
        let rows = generate_rows(rng);
        let clean = join_rows(&rows, ",", "\n", str::to_owned);
        let missing_marker = choose_option(rng, &["NA", ".", "#N/A", "NaN", "null", ".a", "n/a", "None"]);
        let german = join_rows(&rows, ";", "\r\n", |text| group_digits(text, ".", ","));
        let tabs = join_rows(&rows, "\t", "\r", |text| group_digits(text, "\u{a0}", ","));
        let files: Vec<Vec<u8>> = vec![
            german.chars().map(|c| c as u8).collect(),
            "\u{feff}"
                .encode_utf16()
                .chain(tabs.encode_utf16())
                .flat_map(u16::to_le_bytes)
                .collect(),
            format!("\u{feff}sep=;\r\n{german};;;\r\n").into(),
            join_rows(&rows, ",", ",\n", |text| {
                format!("\"{}\"", group_digits(text, ",", "."))
            })
            .into(),
            join_rows(&rows, " , ", "\n\n", |text| text.replace("ward", "WARD"))
                .replacen("Nord", "nord", 4)
                .into(),
            join_rows(&rows, ",", "\n", |text| {
                if text.is_empty() { missing_marker } else { text }.to_owned()
            })
            .into(),
            format!("The trial, as exported\nYear,2024\n\n{clean}Total,1,2,3\n\nSource: the clinic\n").into(),
            clean.replace('ö', "o\u{308}").replacen("Süd", "SU\u{308}D", 3).into(),
            write_workbook(&rows),
        ];
        let expected = run_link_with_file(LINK, clean);
        assert_eq!(
            expected.get("n_missing") as usize,
            rows.iter().filter(|row| row[2].is_empty()).count()
        );
        files
            .into_iter()
            .for_each(|file| run_link_with_file(LINK, file).assert_same_values(&expected, &[]));
    });
}

#[test]
fn a_respondent_with_no_answers_counts_as_missing_but_padding_does_not() {
    for file in ["a,b\n,\n1,2\n,\n\n0,2\n,3\n,\n,\n", "a\n1\n\n\n0\n\n"] {
        run_link_with_file("rrt/survey?answer=a&yes_means=1", file)
            .assert_values(&[("n_used", "2"), ("n_missing", "2")]);
    }
}

#[test]
fn a_workbook_offers_its_sheets() {
    let mut scheduler = create_scheduler_with_file(write_workbook(&generate_rows(
        &mut reprise::stats::random::create_seeded_rng(1, &[]),
    )));
    assert_eq!(
        run_link_in(&mut scheduler, LINK).form_state.link("").get("sheet"),
        Some("Trial")
    );
    run_link_in(&mut scheduler, "evidence/results?sheet=Pilot").assert_values(&[("p:1", "0.01000")]);
    run_link_in(&mut scheduler, "evidence/results?sheet=Gone").assert_field_error("sheet", "no sheet “Gone”");
}

#[test]
fn a_decimal_comma_is_not_taken_for_thousands() {
    for file in [
        "study;p\nA;0,035",
        "p\n0,035\n0,2\n",
        "0,035\n0,2",
        "Results\np\n0,035\n",
        "Year,2024\n\nstudy,p\nA,0.035\nB,0.5",
    ] {
        run_link_with_file("evidence/results", file)
            .assert_values(&[("p:1", "0.035000"), ("posterior_bound:1", "0.241820")]);
    }
}

#[test]
fn ambiguous_input_is_an_error_until_an_option_resolves_it() {
    let (link, file) = (
        "classifier/cutpoint?class=c&positive=b&score=x",
        "c;x\na;950\na;980\nb;1.200\nb;1.300\n",
    );
    run_link_with_file(link, file).assert_field_error("score", "Row 4 of “x” has “1.200”, where the mark could be");
    run_link_with_file(&format!("{link}&decimal=comma"), file).assert_values(&[("cutpoint", "1090.0")]);
    run_link_with_file(&format!("{link}&decimal=point"), file).assert_values(&[("cutpoint", "475.65")]);

    let file = "c,x\na,1\na,2\nb,3\nb,4\na,-999\n";
    run_link_with_file(link, file).assert_field_error("codes:x", "“x” holds −999");
    for answer in ["codes:x=missing", "missing=-999"] {
        run_link_with_file(&format!("{link}&{answer}"), file).assert_values(&[("n_used", "4"), ("n_missing", "1")]);
    }
    run_link_with_file(&format!("{link}&codes:x=real"), file).assert_values(&[("n_used", "5")]);

    let file = "land,2019,2020\nA,1,2\nB,2,4\nC,3,5\n";
    run_link_with_file("evidence/models?response=2020&entering=2019", file)
        .assert_field_error("header", "Row 1 holds numbers");
    run_link_with_file("evidence/models?response=2020&entering=2019&header=1", file).assert_values(&[("f", "27.00")]);
}

#[test]
fn a_failed_load_names_the_row_and_keeps_the_inputs() {
    let link = "evidence/models?response=y&entering=x";
    for (file, field, expected) in [
        (&b""[..], "file", "is empty"),
        (b"x,y\n", "file", "no rows of data"),
        (
            b"x,y\r\n1,2\r\n\r\n3,4,5\r\n6,7\r\n",
            "file",
            "Row 4 has “5” in column 3",
        ),
        (b"x,y\n1,2\n3,\"4\n5,6\n7,8\n", "file", "Row 3, column 2 opens a quote"),
        (b"\xd0\xcf\x11\xe0\0\0", "file", "not a readable workbook"),
        (b"PK\x03\x04 torn", "file", "not a readable workbook"),
        (
            b"x,y\r1,2\r2,about 3\r3,5\r4,4\r",
            "response",
            "Row 3 of “y” has “about 3”",
        ),
        (b"x,y\n1,2\n2,inf\n3,5\n4,4\n", "response", "Row 3 of “y” has “inf”"),
        (b"x,y\n1,2%\n2,3\n3,5\n4,4\n", "response", "Row 2 of “y” has “2%”"),
        (
            b"x,x,y\n1,2,3\n",
            "entering",
            "no column “x”. It has “x (A)”, “x (B)” and “y”",
        ),
    ] {
        let result = run_link_with_file(link, file);
        result.assert_field_error(field, expected);
        assert_eq!(result.form_state.link("").get("entering"), Some("x"));
    }
    run_link_with_file(link, "x,y,note\n1,2,\"two\nlines\"\n2,4,\"a \"\"b\"\"\"\n3,5,")
        .assert_values(&[("n_used", "3")]);
}

const SURVEY_LINK: &str = "rrt/survey?design=direct&answer=a&yes_means=1";

/// Reports any `size`, and counts the reads of `bytes`.
struct CountingSource {
    bytes: Vec<u8>,
    size: u64,
    read_count: Cell<usize>,
}

impl ByteSource for CountingSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_exact_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), ReadError> {
        self.read_count.update(|count| count + 1);
        self.bytes.read_exact_at(offset, buffer)
    }
}

fn create_scheduler_with_source(source: Rc<dyn ByteSource>) -> Scheduler {
    let mut scheduler = create_scheduler();
    scheduler.open(InputFile {
        name: "data".to_owned(),
        source,
        reader: dataset::read,
    });
    scheduler
}

fn read_dataset(bytes: impl Into<Vec<u8>>, options: ReadOptions) -> Arc<Dataset> {
    let bytes: Vec<u8> = bytes.into();
    pace::finish(dataset::read(Rc::new(bytes), options, ProgressHandle::default()))
        .dataset
        .unwrap()
}

#[test]
fn the_row_limit_is_exact() {
    let generate_csv = |row_count: usize| format!("a\n0\n{}", "1\n".repeat(row_count - 1));
    run_link_with_file(SURVEY_LINK, generate_csv(1_000_000)).assert_values(&[("n_used", "1000000")]);
    run_link_with_file(SURVEY_LINK, generate_csv(1_000_001))
        .assert_field_error("file", "more rows than the limit of 1,000,000");
}

#[test]
fn the_column_limit_is_exact() {
    let generate_csv = |column_count: usize| {
        let names: String = (1..column_count).map(|index| format!(",c{index}")).collect();
        format!("a{names}\n1{}\n", ",0".repeat(column_count - 1))
    };
    run_link_with_file(SURVEY_LINK, generate_csv(10_000)).assert_values(&[("n_used", "1")]);
    run_link_with_file(SURVEY_LINK, generate_csv(10_001))
        .assert_field_error("file", "more columns than the limit of 10,000");
}

#[test]
fn an_oversized_file_is_refused_without_a_read() {
    let source = Rc::new(CountingSource {
        bytes: Vec::new(),
        size: (250 << 20) + 1,
        read_count: Cell::new(0),
    });
    let mut scheduler = create_scheduler_with_source(source.clone());
    run_link_in(&mut scheduler, SURVEY_LINK).assert_field_error("file", "limit of 250 MB");
    assert_eq!(source.read_count.get(), 0);
}

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused() {
    // The directory at the end of a zip file states each part's size, 24 bytes into its entry.
    let mut bytes = write_workbook(&[]);
    let entry = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&(500_u32 << 20).to_le_bytes());
    run_link_with_file(SURVEY_LINK, bytes).assert_field_error("file", "unpacks to more than");
}

#[test]
fn a_file_is_read_once_for_every_column_and_page() {
    let bytes = b"c,x,y\na,1,2\na,2,4\nb,3,5\nb,5,5\n".to_vec();
    let source = Rc::new(CountingSource {
        size: bytes.len() as u64,
        bytes,
        read_count: Cell::new(0),
    });
    let mut scheduler = create_scheduler_with_source(source.clone());
    run_link_in(&mut scheduler, "evidence/models?response=y&entering=x").assert_values(&[("n_used", "4")]);
    let first_load_read_count = source.read_count.get();
    for link in [
        "evidence/models?response=x&entering=c",
        "classifier/cutpoint?class=c&positive=b&score=x",
    ] {
        run_link_in(&mut scheduler, link).assert_values(&[("n_used", "4")]);
    }
    assert_eq!(source.read_count.get(), first_load_read_count);
}

#[test]
fn a_chunk_boundary_may_fall_on_any_byte_of_a_record() {
    const CHUNK_BYTES: usize = 2 << 20;
    const FILLER_ROW_COUNT: usize = 2000;
    let prefix = format!(
        "x,note\r\n{}",
        format!("1,{}\r\n", "a".repeat(1000)).repeat(FILLER_ROW_COUNT)
    );
    let suffix = "\r\n\r\n2,\"Süd\n\"\"b\"\"\"\r\n3,c";
    for shift in 0..=suffix.len() {
        let padding = "a".repeat(CHUNK_BYTES - prefix.len() - "1,".len() - shift);
        let dataset = read_dataset(format!("{prefix}1,{padding}{suffix}"), ReadOptions::default());
        let row = FILLER_ROW_COUNT + 1;
        assert_eq!(
            list_row_numbers(&dataset)[row - 1..],
            [2002, 2004, 2005],
            "shift {shift}"
        );
        assert_eq!(dataset.columns[1].text(row - 1).len(), padding.len(), "shift {shift}");
        assert_eq!(dataset.columns[1].text(row), "Süd\n\"b\"", "shift {shift}");
        assert_eq!(dataset.columns[0].number(row + 1), 3.0, "shift {shift}");
    }
}

#[test]
fn options_override_the_detected_dialect() {
    let bytes = b"a;b,c\n\xa31;2,3\n";
    let detected = read_dataset(bytes, ReadOptions::default());
    assert_eq!(detected.dialect.unwrap().delimiter, Some(Delimiter::Semicolon));
    let options = ReadOptions {
        delimiter: Some(Delimiter::Comma),
        encoding: Some(encoding_rs::ISO_8859_2),
        ..ReadOptions::default()
    };
    assert_eq!(read_dataset(bytes, options).column("a;b").unwrap().text(0), "Ł1;2");
}

#[test]
fn the_fingerprint_depends_on_the_cells_and_not_on_the_dialect() {
    let get_fingerprint = |text: &str| read_dataset(text, ReadOptions::default()).fingerprint();
    let expected = get_fingerprint("x,y\n1,23\n4,5\n");
    assert_eq!(expected.row_count, 2);
    assert_eq!(get_fingerprint("\u{feff}\"x\";y\r\n1;23\r\n4;5"), expected);
    assert_ne!(get_fingerprint("x,y\n12,3\n4,5\n"), expected);
}

#[test]
fn a_typed_format_keeps_its_text_and_applies_its_declared_missing_values() {
    let mut store = CellStore::default();
    for (row_number, answer) in (1..).zip([1.234, 9.0, -95.0]) {
        store
            .push_row(
                row_number,
                [dataset::RawCell::Number(answer), dataset::RawCell::Text(b"NA")],
            )
            .unwrap();
    }
    let answer_metadata = ColumnMetadata {
        missing_values: vec![DeclaredValue::Number(9.0)],
        missing_ranges: vec![-99.0..=-90.0],
        ..ColumnMetadata::default()
    };
    let names = ["answer", "region"].map(str::to_owned);
    let metadata = vec![answer_metadata, ColumnMetadata::default()];
    let dataset = dataset::build_typed_dataset(store, &names, metadata, &ReadOptions::default()).unwrap();
    assert_eq!(dataset.columns[0].number(0), 1.234);
    assert_eq!(dataset.columns[0].missing_count(), 2);
    assert_eq!(dataset.columns[1].column_type(), ColumnType::Text);
}

#[test]
fn a_negative_number_with_a_label_is_a_suspected_code() {
    let mut store = CellStore::default();
    for (row_number, age) in (1..).zip([31.0, -8.0, 45.0, 27.0]) {
        store.push_row(row_number, [dataset::RawCell::Number(age)]).unwrap();
    }
    let metadata = ColumnMetadata {
        value_labels: vec![dataset::ValueLabel {
            value: DeclaredValue::Number(-8.0),
            label: "Refused".to_owned(),
        }],
        ..ColumnMetadata::default()
    };
    let dataset = dataset::build_typed_dataset(store, &["age".to_owned()], vec![metadata], &ReadOptions::default());
    assert_eq!(dataset.unwrap().columns[0].suspected_codes(), [-8.0]);
}

#[test]
fn a_filter_selects_a_currency_value_by_its_listed_name() {
    let file = "a,prize\n1,$500\n0,$500\n1,$20\n";
    let dataset = read_dataset(file, ReadOptions::default());
    let name = &dataset.columns[1].categories().unwrap().names[1];
    run_link_with_file(&format!("{SURVEY_LINK}&only=prize&is={name}"), file).assert_values(&[("n_used", "2")]);
}

#[test]
fn the_preview_describes_the_file_and_exports_text_as_text() {
    let mut scheduler = create_scheduler_with_file("Title\ng;a\n=1+1;yes\n\n@SUM(A1);no\n");
    let result = run_link_in(
        &mut scheduler,
        "rrt/survey?design=direct&answer=a&yes_means=yes&group=g",
    );
    let Block::Paragraph(summary) = &result.form_state.preview[1] else {
        panic!()
    };
    for expected in [
        "2 rows and 2 columns",
        "semicolons",
        "names are in row 2",
        "above the table: 1",
        "Empty rows left out: 1",
    ] {
        assert!(summary.contains(expected), "{summary}");
    }
    for table in ["groups", "data"] {
        let csv = export_table(&mut scheduler, table);
        assert!(csv.contains("\n'=1+1,") && csv.contains("\n'@SUM(A1),"), "{csv}");
    }
}

#[test]
fn each_template_gives_its_examples_result() {
    for page in [
        "rrt/survey",
        "evidence/models",
        "classifier/cutpoint",
        "evidence/results",
    ] {
        let mut scheduler = create_scheduler();
        let example = run_link_in(&mut scheduler, &format!("{page}?source=example"));
        example.assert_text_contains("Simulated example");
        let link = example.form_state.link(page).with("source", "file").to_string();
        run_link_with_file(&link, export_table(&mut scheduler, "template")).assert_same_values(&example, &[]);
        run_link(&link).assert_field_error("file", "Open the file");
    }
}

#[test]
fn a_workbook_with_names_and_unused_sheets_is_not_called_empty() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write_row(0, 0, ["x", "y"]).unwrap();
    workbook.add_worksheet();
    run_link_with_file("evidence/models?source=file", workbook.save_to_buffer().unwrap())
        .assert_field_error("file", "no rows of data");
}
