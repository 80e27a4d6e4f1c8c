//! Fields that name columns, and the fields that a column's content makes necessary.

use super::content_fields::is_nondetect;
use super::input::DataInput;
use super::messages::{describe_cell, format_first_names};
use super::source::Source;
use crate::analysis::columns::{CategoricalColumn, ColumnHandle, NumericColumn, Predictor};
use crate::dataset::{Categories, ColumnType};
use crate::form::{Control, FormResult, SelectOption, list};
use crate::report::Number;
use crate::tools::common::format::{format_list, quote_text, truncate_text};

/// A longer drop-down list is slow to render.
const MAX_LISTED_COLUMN_COUNT: usize = 200;
/// How many columns of a wider file are listed. The others are found by searching.
const ABRIDGED_COLUMN_COUNT: usize = 30;

impl DataInput<'_> {
    /// Reads a required column. `default` applies only if the dataset has such a column.
    pub fn read_column(&self, field: &str, label: &str, default: &str) -> FormResult<ColumnHandle> {
        let has_default = self
            .loaded_dataset()
            .is_some_and(|dataset| dataset.column(default).is_some());
        let default = match self.columns() {
            [only_column] => &only_column.name,
            _ if has_default => default,
            _ => "",
        };
        let name = self.read_column_name(field, label, self.build_column_options(field), default)?;
        self.get_dataset()?;
        if name.is_empty() {
            return Err(self.form.set_error(field, "Choose a column."));
        }
        self.find_column(field, &name)
    }

    /// Reads a column that may be left out. `example_default` applies only to the simulated example.
    pub fn read_optional_column(
        &self,
        field: &str,
        label: &str,
        example_default: &str,
    ) -> FormResult<Option<ColumnHandle>> {
        let mut options = self.build_column_options(field);
        options.insert(0, SelectOption::new("", "None"));
        let name = self.read_column_name(field, label, options, self.get_example_default(example_default))?;
        if name.is_empty() {
            return Ok(None);
        }
        self.find_column(field, &name).map(Some)
    }

    /// Reads any number of columns, without duplicates. `example_default` applies only to the simulated example.
    pub fn read_columns(&self, field: &str, label: &str, example_default: &str) -> FormResult<Vec<ColumnHandle>> {
        let all_names = self.get_column_names();
        let control = Control::MultiSelect(all_names.iter().take(self.count_listed_columns()).cloned().collect());
        let names = self
            .form
            .field(field, label, control, |text| Ok(list::split_names(text, &all_names)))
            .selects_columns()
            .read_with_default(self.get_example_default(example_default))?;
        self.record_column_names(field, &names);
        let mut columns = Vec::new();
        for name in names {
            let column = self.find_column(field, &name)?;
            if !columns.contains(&column) {
                columns.push(column);
            }
        }
        Ok(columns)
    }

    /// Reads the numeric columns that [`Self::read_predictors`] is to treat as categorical.
    pub fn read_categorical_overrides(&self) -> FormResult<Vec<ColumnHandle>> {
        self.read_columns("categorical", "Numbers that stand for categories", "")
    }

    /// Checks that `column`, the value of `field`, holds numbers, and reads its missing codes.
    pub fn read_numeric(&self, field: &str, column: ColumnHandle) -> FormResult<NumericColumn> {
        let column = self.read_text_recoding(&column, false)?.unwrap_or(column);
        self.read_recoded_numeric(field, column)
    }

    fn read_recoded_numeric(&self, field: &str, column: ColumnHandle) -> FormResult<NumericColumn> {
        self.form.check(field, self.check_encoding(&column))?;
        self.form.check(field, check_numeric(&column))?;
        let missing_codes = self.read_missing_codes(&column)?;
        Ok(NumericColumn { column, missing_codes })
    }

    /// Checks that `column`, the value of `field`, has few enough categories, and reads its missing codes.
    pub fn read_categorical(&self, field: &str, column: ColumnHandle) -> FormResult<CategoricalColumn> {
        let categorical = self.check_categorical(field, &column)?;
        Ok(categorical.with_missing_codes(self.read_missing_codes(&column)?))
    }

    /// Reads each of `columns` as categorical if it holds text or is in `categorical_overrides`, and else as numeric.
    pub fn read_predictors(
        &self,
        field: &str,
        columns: Vec<ColumnHandle>,
        categorical_overrides: &[ColumnHandle],
    ) -> FormResult<Vec<Predictor>> {
        // Every column declares its fields before the first error is returned.
        let mut predictors = Vec::new();
        for column in columns {
            if categorical_overrides.contains(&column) {
                predictors.push(self.read_categorical(field, column).map(Predictor::Categorical));
            } else {
                predictors.push(self.read_predictor(field, column));
            }
        }
        predictors.into_iter().collect()
    }

    fn read_predictor(&self, field: &str, column: ColumnHandle) -> FormResult<Predictor> {
        self.form.check(field, self.check_encoding(&column))?;
        if self.read_is_labelled_category(&column)? {
            return self.read_categorical(field, column).map(Predictor::Categorical);
        }
        match self.read_text_recoding(&column, true)? {
            Some(recoded) if recoded.column_type() != ColumnType::Text => {
                self.read_recoded_numeric(field, recoded).map(Predictor::Numeric)
            }
            _ => self.read_categorical(field, column).map(Predictor::Categorical),
        }
    }

    /// Returns the message to show if `column` has amounts whose currency sign was probably decoded wrongly.
    fn check_encoding(&self, column: &ColumnHandle) -> Result<(), String> {
        let dialect = self.loaded_dataset().and_then(|dataset| dataset.dialect);
        let (Some(dialect), Some(row)) = (dialect, find_first_text_row(column)) else {
            return Ok(());
        };
        let text = column.text(row);
        let amount = text.trim_matches(|character: char| !character.is_ascii() || character == ' ');
        let is_amount = text.chars().filter(|character| !character.is_ascii()).count() == 1
            && amount.replace(',', "").parse::<f64>().is_ok();
        let is_ambiguous =
            dialect.encoding.is_single_byte() && self.form.raw_value("encoding").is_none_or(str::is_empty);
        if !is_amount || !(is_ambiguous || text.contains(char::REPLACEMENT_CHARACTER)) {
            return Ok(());
        }
        Err(format!(
            "{}, when the file is read as {}. If a sign is wrong, choose the encoding under “Reading the file”: \
             Western (windows-1252) has £ and €.",
            describe_cell(column, row),
            dialect.encoding.name()
        ))
    }

    pub(super) fn check_categorical(&self, field: &str, column: &ColumnHandle) -> FormResult<CategoricalColumn> {
        CategoricalColumn::new(self.read_na_recoding(column)?).ok_or_else(|| {
            let name = quote_text(&column.name);
            let limit = Categories::MAX_COUNT;
            let message = format!("{name} has more than {limit} different values, too many for categories.");
            self.form.set_error(field, message)
        })
    }

    /// Reads a drop-down list that accepts any text, so that the caller can word the error.
    pub(super) fn read_selected_text(
        &self,
        field: &str,
        label: &str,
        options: Vec<SelectOption>,
        default: &str,
    ) -> FormResult<String> {
        self.form
            .field(field, label, Control::Select(options), parse_trimmed_text)
            .read_with_default(default)
    }

    fn get_column_names(&self) -> Vec<String> {
        self.columns().iter().map(|column| column.name.clone()).collect()
    }

    fn count_listed_columns(&self) -> usize {
        match self.columns().len() {
            count @ ..=MAX_LISTED_COLUMN_COUNT => count,
            _ => ABRIDGED_COLUMN_COUNT,
        }
    }

    /// The first columns, and the one that `field` names.
    fn build_column_options(&self, field: &str) -> Vec<SelectOption> {
        let selected_name = self.form.raw_value(field).map(str::trim);
        let mut options = Vec::new();
        for (index, column) in self.columns().iter().enumerate() {
            if index >= self.count_listed_columns() && Some(column.name.as_str()) != selected_name {
                continue;
            }
            let label = match &column.metadata.label {
                Some(label) => format!("{}: {}", column.name, truncate_text(label)),
                None => column.name.clone(),
            };
            options.push(SelectOption::new(&column.name, label));
        }
        options
    }

    fn read_column_name(
        &self,
        field: &str,
        label: &str,
        options: Vec<SelectOption>,
        default: &str,
    ) -> FormResult<String> {
        let name = self
            .form
            .field(field, label, Control::Select(options), parse_trimmed_text)
            .selects_columns()
            .read_with_default(default)?;
        if !name.is_empty() {
            self.record_column_names(field, std::slice::from_ref(&name));
        }
        Ok(name)
    }

    /// Records that `field` uses the columns `names`, and offers to remove those that the dataset lacks.
    fn record_column_names(&self, field: &str, names: &[String]) {
        let mut known_names = Vec::new();
        let mut unknown_names = Vec::new();
        for name in names {
            let column = self.loaded_dataset().and_then(|dataset| dataset.column(name));
            let exact_name = column.map_or(name, |column| &column.name);
            self.form.update_file_usage(|usage| {
                if !usage.column_names.contains(exact_name) {
                    usage.column_names.push(exact_name.clone());
                }
            });
            match column {
                Some(_) => known_names.push(name.as_str()),
                None => unknown_names.push(name),
            }
        }
        if self.loaded_dataset().is_some() && !unknown_names.is_empty() {
            let label = format!("Remove {}", format_first_names(unknown_names));
            self.form
                .offer_correction(field, SelectOption::new(known_names.join(","), label));
        }
    }

    fn find_column(&self, field: &str, name: &str) -> FormResult<ColumnHandle> {
        let Some(column) = self.get_dataset()?.find_column(name) else {
            return Err(self.form.set_error(field, self.describe_unknown_column(name)));
        };
        if column.column_type() == ColumnType::Empty {
            let message = format!("{} has no values.", quote_text(&column.name));
            return Err(self.form.set_error(field, message));
        }
        Ok(column)
    }

    fn describe_unknown_column(&self, name: &str) -> String {
        let name = quote_text(name);
        if self.source == Source::Example {
            return format!("The example has no column {name}. Open the file that has it.");
        }
        let known_names = format_first_names(self.get_column_names());
        format!("The file has no column {name}. It has {known_names}.")
    }

    /// Asks whether the suspected codes of `column`, such as 99, are missing values. Returns those that are.
    fn read_missing_codes(&self, column: &ColumnHandle) -> FormResult<Vec<f64>> {
        let codes = column.suspected_codes();
        if codes.is_empty() {
            return Ok(Vec::new());
        }
        let code_texts: Vec<String> = codes.iter().map(|&code| Number::Real(code).to_string()).collect();
        let code_list = format_list(&code_texts);
        let name = quote_text(&column.name);
        let field = format!("codes:{}", column.name);
        let options = vec![
            SelectOption::new("missing", "Missing values"),
            SelectOption::new("real", "Real values"),
        ];
        let selection = self.read_selected_text(&field, &format!("{code_list} in {name}"), options, "")?;
        match selection.as_str() {
            "missing" => Ok(codes.to_vec()),
            "real" => Ok(Vec::new()),
            _ => {
                let message = format!(
                    "{name} holds {code_list}, far from its other values and often a code for missing. \
                     Say what is meant."
                );
                Err(self.form.set_error(&field, message))
            }
        }
    }
}

fn find_first_text_row(column: &ColumnHandle) -> Option<usize> {
    match column.column_type() {
        ColumnType::Empty | ColumnType::Numbers => None,
        ColumnType::MostlyNumbers { row } => Some(row),
        ColumnType::Text => (0..).find(|&row| column.number(row).is_infinite()),
    }
}

/// Returns the message to show unless every value of `column` is an unambiguous number.
fn check_numeric(column: &ColumnHandle) -> Result<(), String> {
    if let Some(row) = find_first_text_row(column) {
        let cell = describe_cell(column, row);
        if is_nondetect(&column.text(row)) {
            return Err(format!(
                "{cell}. Write a value beyond a detection limit with that limit, as in <0.01, in a column of numbers. \
                 Leaving such rows out would bias the result."
            ));
        }
        if column.column_type() == ColumnType::Text {
            return Err(format!(
                "{} holds text, and this needs numbers. {cell}.",
                quote_text(&column.name)
            ));
        }
        let first_number_row =
            (0..column.row_count()).find(|&row| column.number(row).is_finite() && column.number(row) != 0.0);
        let has_letter = column.text(row).contains(char::is_alphabetic);
        if !has_letter && first_number_row.is_some_and(|row| column.text(row).ends_with('%')) {
            return Err(format!(
                "{cell} among percentages. Write every value of the column with a percent sign, or none."
            ));
        }
        return Err(format!(
            "{cell}, which is not a number like the rest. Correct it, or list it as a missing code under \
             “Reading the file”."
        ));
    }
    if let Some(row) = column.ambiguous_row() {
        return Err(format!(
            "{}, where the mark could be for decimals or thousands. Choose the decimal mark under \
             “Reading the file”.",
            describe_cell(column, row)
        ));
    }
    Ok(())
}

fn parse_trimmed_text(text: &str) -> Result<String, String> {
    Ok(text.trim().to_owned())
}
