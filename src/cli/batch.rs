//! `reprise batch`.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use rayon::prelude::*;

use super::arguments::BatchArguments;
use super::error::CliError;
use super::output::print_diagnostic;
use super::progress::create_progress_bar;
use super::runner::{LinkRunner, LinkTarget, ResultValue, SharedFile};
use crate::dataset::{self, Column, Dataset, ProgressHandle, ReadOptions};
use crate::form::{Control, FormState};
use crate::link::Link;
use crate::runtime::escape_formula;
use crate::stats::pace::finish;

const ERROR_COLUMN: &str = "error";

struct CaseOutput {
    values: Vec<ResultValue>,
    /// For each input column, whether the page read it.
    is_column_read: Vec<bool>,
}

type CaseResult = Result<CaseOutput, CliError>;

pub fn run_batch(arguments: &BatchArguments) -> Result<(), CliError> {
    let target = LinkTarget::parse(&arguments.target.link)?;
    let file = arguments.target.file.as_deref().map(SharedFile::read).transpose()?;
    let cases = read_cases(&arguments.cases)?;
    for name in &arguments.id_columns {
        if cases.columns.iter().all(|column| column.name != *name) {
            return Err(CliError::MissingIdColumn { name: name.clone() });
        }
    }
    let is_input = |column: &&Column| !arguments.id_columns.contains(&column.name);
    let input_columns: Vec<&Column> = cases.columns.iter().filter(is_input).collect();
    let links: Vec<Link> = (0..cases.row_count())
        .map(|row| build_case_link(&target.link, &input_columns, row))
        .collect();
    let column_names: Vec<&str> = input_columns.iter().map(|column| column.name.as_str()).collect();
    let mut results = run_cases(&links, &column_names, file.as_ref());
    // A misspelt column makes every row fail in the same way.
    if let Some(index) = results
        .iter()
        .position(|result| matches!(result, Err(CliError::UnknownInput { .. })))
    {
        let result = results.swap_remove(index).map(drop);
        return result.map_err(|error| match &error {
            CliError::UnknownInput { name, .. } if column_names.contains(&name.as_str()) => {
                CliError::UnknownColumn(Box::new(error))
            }
            _ => error,
        });
    }
    check_columns_are_read(&input_columns, &results)?;
    write_results(&cases, &results).map_err(convert_csv_error)?;
    let mut failed_count = 0;
    for (row, result) in results.iter().enumerate() {
        if let Err(error) = result {
            print_diagnostic(&format!("row {}: {error}", cases.get_row_number(row)));
            failed_count += 1;
        }
    }
    if failed_count > 0 {
        return Err(CliError::FailedCases {
            failed_count,
            case_count: results.len(),
        });
    }
    Ok(())
}

fn read_cases(path: &Path) -> Result<Arc<Dataset>, CliError> {
    // Every row is a case, even a last one whose numbers are the sums of the others.
    let options = ReadOptions {
        header: Some(1),
        last_row: Some(u32::MAX),
        ..ReadOptions::default()
    };
    let result = finish(dataset::read(
        Rc::new(SharedFile::read(path)?),
        options,
        ProgressHandle::default(),
    ));
    result.dataset.map_err(|error| CliError::ReadFile {
        path: path.to_owned(),
        cause: error.to_string(),
    })
}

fn build_case_link(base_link: &Link, input_columns: &[&Column], row: usize) -> Link {
    let mut link = base_link.clone();
    for column in input_columns {
        let text = column.text(row);
        if !text.trim().is_empty() {
            link.set(&column.name, text.into_owned());
        }
    }
    link
}

/// An empty cell is a missing value, so the page's default must not replace it.
fn check_empty_cells(link: &Link, column_names: &[&str], form_state: &FormState) -> Result<(), CliError> {
    for field in form_state.fields() {
        let has_empty_cell = column_names.contains(&field.name.as_str()) && link.get(&field.name).is_none();
        if has_empty_cell && !field.text.is_empty() {
            return Err(CliError::EmptyCell {
                name: field.name.clone(),
            });
        }
    }
    Ok(())
}

/// A confusion matrix must not be completed from the page's example.
fn check_matrix_counts(link: &Link, form_state: &FormState) -> Result<(), CliError> {
    let counts = || form_state.fields().filter(|field| field.control == Control::Cell);
    let has_given_count = counts().any(|field| link.get(&field.name).is_some());
    match counts().find(|field| link.get(&field.name).is_none()) {
        Some(field) if has_given_count => Err(CliError::MissingCount {
            name: field.name.clone(),
        }),
        _ => Ok(()),
    }
}

/// A column that the page ignores would stand beside results that do not come from it.
fn check_columns_are_read(input_columns: &[&Column], results: &[CaseResult]) -> Result<(), CliError> {
    for (index, column) in input_columns.iter().enumerate() {
        let filled_rows = (0..results.len()).filter(|&row| !column.text(row).is_empty());
        let mut outputs = filled_rows.filter_map(|row| results[row].as_ref().ok()).peekable();
        if outputs.peek().is_some() && outputs.all(|output| !output.is_column_read[index]) {
            return Err(CliError::UnusedColumn {
                name: column.name.clone(),
            });
        }
    }
    Ok(())
}

fn run_cases(links: &[Link], column_names: &[&str], file: Option<&SharedFile>) -> Vec<CaseResult> {
    let progress_bar = create_progress_bar(links.len() as u64).with_message("Running the cases");
    let run_case = |runner: &mut LinkRunner, link: &Link| {
        let result = runner.run_link(link, drop);
        progress_bar.inc(1);
        let result = result?;
        check_empty_cells(link, column_names, &result.form_state)?;
        check_matrix_counts(link, &result.form_state)?;
        let is_read = |name: &&str| result.form_state.fields().any(|field| field.name == *name);
        Ok(CaseOutput {
            values: result.list_values(),
            is_column_read: column_names.iter().map(is_read).collect(),
        })
    };
    links
        .par_iter()
        .map_init(|| LinkRunner::new(file.cloned()), run_case)
        .collect()
}

/// The keys of all cases, in the order in which they first occur.
struct KeyColumns<'a> {
    keys: Vec<&'a str>,
    index_by_key: HashMap<&'a str, usize>,
}

impl<'a> KeyColumns<'a> {
    fn new(results: &'a [CaseResult]) -> Self {
        let mut keys = Vec::new();
        let mut index_by_key = HashMap::new();
        for value in results.iter().flatten().flat_map(|output| &output.values) {
            if !index_by_key.contains_key(value.key.as_str()) {
                index_by_key.insert(value.key.as_str(), keys.len());
                keys.push(value.key.as_str());
            }
        }
        Self { keys, index_by_key }
    }
}

fn write_results(cases: &Dataset, results: &[CaseResult]) -> csv::Result<()> {
    let key_columns = KeyColumns::new(results);
    let has_errors = results.iter().any(Result::is_err);
    let mut writer = csv::Writer::from_writer(io::stdout().lock());
    let mut header = Vec::new();
    for column in &cases.columns {
        let is_also_key = key_columns.index_by_key.contains_key(column.name.as_str());
        header.push(if is_also_key {
            format!("input:{}", column.name)
        } else {
            column.name.clone()
        });
    }
    header.extend(key_columns.keys.iter().map(|&key| key.to_owned()));
    if has_errors {
        header.push(ERROR_COLUMN.to_owned());
    }
    writer.write_record(header.iter().map(|name| escape_formula(name).into_owned()))?;

    for (row, result) in results.iter().enumerate() {
        let mut record: Vec<String> = cases
            .columns
            .iter()
            .map(|column| escape_formula(&column.text(row)).into_owned())
            .collect();
        record.resize(header.len(), String::new());
        match result {
            Ok(output) => {
                for value in &output.values {
                    let index = cases.columns.len() + key_columns.index_by_key[value.key.as_str()];
                    record[index] = value.number.to_full_precision_string();
                }
            }
            Err(error) => record[header.len() - 1] = escape_formula(&error.to_string()).into_owned(),
        }
        writer.write_record(record)?;
    }
    Ok(writer.flush()?)
}

/// Keeps the kind of an I/O error, by which a closed pipe is recognised.
fn convert_csv_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => cause.kind().into(),
        _ => error.into(),
    }
}
