//! The binary file formats.

mod equivalence;
#[cfg(feature = "labelled-files")]
mod labelled;
mod workbooks;

use std::rc::Rc;
use std::sync::Arc;

use reprise::dataset::{self, Dataset, ProgressHandle, ReadError, ReadOptions};
use reprise::stats::pace;

use crate::support::*;

const MODELS_LINK: &str = "evidence/models?response=y&kept=&entering=x";

fn load_file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn read_bytes(bytes: Vec<u8>, options: ReadOptions) -> Result<Arc<Dataset>, ReadError> {
    pace::finish(dataset::read(Rc::new(bytes), options, ProgressHandle::default())).dataset
}

fn read_file(name: &str) -> Arc<Dataset> {
    read_bytes(load_file(name), ReadOptions::default()).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn list_texts(dataset: &Dataset, name: &str) -> Vec<String> {
    let column = dataset.column(name).unwrap();
    (0..dataset.row_count())
        .map(|row| column.text(row).into_owned())
        .collect()
}

/// The numbers of the rows that are not missing.
fn list_numbers(dataset: &Dataset, name: &str) -> Vec<f64> {
    let column = dataset.column(name).unwrap();
    let numbers = (0..dataset.row_count()).map(|row| column.number(row));
    numbers.filter(|number| !number.is_nan()).collect()
}

/// The values are those of tests/oracle/make_files.py.
fn assert_dates(dataset: &Dataset) {
    assert_eq!(list_texts(dataset, "date"), ["1955-03-01", "2024-02-29", "1999-12-31"]);
    assert_eq!(
        list_texts(dataset, "timestamp"),
        ["1955-03-01 00:01:01", "2024-02-29 01:00:00", "1999-12-31 23:59:59"]
    );
}

#[test]
fn unsupported_formats_are_named_with_an_export_step() {
    let sas = [&[0; 12][..], b"\xc2\xea\x81\x60\xb3\x14\x11\xcf\xbd\x92"].concat();
    for (bytes, expected) in [
        (&sas[..], "PROC EXPORT"),
        (b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!", "SAS file"),
        (b"RDX3\nX\n\0\0\0\x03", "R data file"),
        (b"\x1f\x8b\x08\0\0\0\0\0", "write.csv"),
        (b"\x1c\0\0\0\0\0\0\0ENCRYPTEDSAV\x15\0\0\0", "without a password"),
    ] {
        run_link_with_file(MODELS_LINK, bytes).assert_field_error("file", expected);
    }
}
