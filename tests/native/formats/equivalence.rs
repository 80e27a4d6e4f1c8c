//! The same table gives the same results in every format that a test can write.

use std::io::{Cursor, Write};

use rand::RngExt;
use reprise::stats::random::SeededRng;

use crate::support::*;

const NAMES: [&str; 3] = ["y", "x", "ward"];
const WARDS: [&str; 3] = ["Nord", "Süd", "West"];
const LINKS: [&str; 2] = [
    "evidence/models?response=y&kept=ward&entering=x&categorical=ward",
    "classifier/cutpoint?class=ward&positive=Süd&negative=West&score=x",
];

struct TableRow {
    y: Option<f64>,
    x: f64,
    /// SPSS stores this index, with [`WARDS`] as its value labels.
    ward_index: usize,
}

fn generate_rows(rng: &mut SeededRng) -> Vec<TableRow> {
    let rows = (0..rng.random_range(30..700)).map(|_| TableRow {
        y: rng.random_bool(0.9).then(|| rng.random_range(-50.0..50.0)),
        x: f64::from(rng.random_range(0..400)) / 4.0,
        ward_index: rng.random_range(0..WARDS.len()),
    });
    rows.collect()
}

fn write_csv(rows: &[TableRow]) -> Vec<u8> {
    let mut text = NAMES.join(",");
    for row in rows {
        let y = row.y.map(|y| y.to_string()).unwrap_or_default();
        text += &format!("\n{y},{},{}", row.x, WARDS[row.ward_index]);
    }
    text.into_bytes()
}

fn write_xlsx(rows: &[TableRow]) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, NAMES).unwrap();
    for (index, row) in (1..).zip(rows) {
        sheet.write_row(index, 0, [row.y, Some(row.x)]).unwrap();
        sheet.write(index, 2, WARDS[row.ward_index]).unwrap();
    }
    workbook.save_to_buffer().unwrap()
}

fn write_ods(rows: &[TableRow]) -> Vec<u8> {
    let format_text = |text: &str| format!(r#"<table:table-cell office:string-value="{text}"/>"#);
    let format_number = |number: f64| format!(r#"<table:table-cell office:value="{number}"/>"#);
    let format_row = |cells: [String; 3]| format!("<table:table-row>{}</table:table-row>", cells.concat());
    let mut table = format_row(NAMES.map(format_text));
    for row in rows {
        let y = row.y.map_or("<table:table-cell/>".to_owned(), format_number);
        table += &format_row([y, format_number(row.x), format_text(WARDS[row.ward_index])]);
    }
    let content = format!(r#"<table:table table:name="Data">{table}</table:table>"#);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ] {
        archive
            .start_file(path, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[cfg(feature = "labelled-files")]
fn write_spss(rows: &[TableRow], compression: ambers::Compression) -> Vec<u8> {
    use std::sync::Arc;

    use arrow::array::{ArrayRef, Float64Array, RecordBatch};

    let build_array = |get_value: fn(&TableRow) -> Option<f64>| -> ArrayRef {
        Arc::new(rows.iter().map(get_value).collect::<Float64Array>())
    };
    let arrays = [
        build_array(|row| row.y),
        build_array(|row| Some(row.x)),
        build_array(|row| Some(row.ward_index as f64)),
    ];
    let batch = RecordBatch::try_from_iter(NAMES.into_iter().zip(arrays)).unwrap();
    let mut metadata = ambers::SpssMetadata::from_arrow_schema(&batch.schema());
    let labels = metadata.variable_value_labels.entry("ward".to_owned()).or_default();
    for (index, ward) in WARDS.into_iter().enumerate() {
        labels.insert(ambers::Value::Numeric(index as f64), ward.to_owned());
    }
    let mut output = Cursor::new(Vec::new());
    ambers::write_sav_to_writer(&mut output, &batch, &metadata, compression, None).unwrap();
    output.into_inner()
}

#[cfg(feature = "labelled-files")]
fn write_stata(rows: &[TableRow]) -> dta::stata::dta::dta_error::Result<Vec<u8>> {
    use dta::stata::dta::{byte_order, dta_writer, header, release, schema, value, variable, variable_type};
    use dta::stata::missing_value::MissingValue;
    use dta::stata::stata_double::StataDouble;

    let header = header::Header::builder(release::Release::V118, byte_order::ByteOrder::LittleEndian).build();
    let variables = NAMES.map(|name| match name {
        "ward" => variable::Variable::builder(variable_type::VariableType::FixedString(8), name).format("%8s"),
        _ => variable::Variable::builder(variable_type::VariableType::Double, name).format("%10.0g"),
    });
    let schema = schema::Schema::builder().variables(variables.into()).build()?;
    let header_writer = dta_writer::DtaWriter::new().from_writer(Cursor::new(Vec::new()));
    let mut record_writer = header_writer
        .write_header(header)?
        .write_schema(schema)?
        .into_record_writer()?;
    let to_value = |number: Option<f64>| {
        value::Value::Double(number.map_or(StataDouble::Missing(MissingValue::A), StataDouble::Present))
    };
    for row in rows {
        let ward = value::Value::string(WARDS[row.ward_index]);
        record_writer.write_record(&[to_value(row.y), to_value(Some(row.x)), ward])?;
    }
    let label_writer = record_writer.into_long_string_writer()?.into_value_label_writer()?;
    Ok(label_writer.finish()?.into_inner())
}

#[test]
fn every_format_gives_the_results_of_csv() {
    for_each_seed(6, |rng| {
        let rows = generate_rows(rng);
        let files = [
            write_xlsx(&rows),
            write_ods(&rows),
            #[cfg(feature = "labelled-files")]
            write_spss(&rows, ambers::Compression::None),
            #[cfg(feature = "labelled-files")]
            write_spss(&rows, ambers::Compression::Bytecode),
            #[cfg(feature = "labelled-files")]
            write_spss(&rows, ambers::Compression::Zlib),
            #[cfg(feature = "labelled-files")]
            write_stata(&rows).unwrap(),
        ];
        for link in LINKS {
            let expected = run_link_with_file(link, write_csv(&rows));
            for file in &files {
                run_link_with_file(link, file.clone()).assert_same_values(&expected, &[]);
            }
        }
    });
}
