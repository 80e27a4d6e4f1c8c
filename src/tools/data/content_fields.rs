//! Questions about texts in a column: detection limits, codes for missing, and `NA` as a region.

use super::input::DataInput;
use super::messages::{describe_cell, format_first_names};
use super::substitutions::{LIMITS_PREFIX, SUBSTITUTIONS};
use crate::analysis::columns::ColumnHandle;
use crate::dataset::{ColumnType, Recoding, Substitution, TextProfile, normalize_name};
use crate::form::{FormResult, SelectOption};
use crate::tools::common::format::quote_text;

const CATEGORIES_ID: &str = "categories";
/// With fewer distinct numbers, a column of mostly text is a set of categories, such as "control", 10 and 20.
const MIN_DISTINCT_NUMBER_COUNT: usize = 3;
/// Normalized texts for a value below an unstated limit. Leaving such rows out would bias the result.
const NONDETECT_TEXTS: [&str; 8] = ["nd", "n.d", "bdl", "blq", "bql", "lod", "not detected", "undetectable"];
/// Normalized names and codes beside which `NA` may be North America or Namibia.
const REGION_NAMES: [&str; 16] = [
    "eu", "emea", "apac", "latam", "europe", "asia", "africa", "oceania", "af", "oc", "sa", "za", "us", "gb", "uk",
    "bw",
];

impl DataInput<'_> {
    /// Asks what the texts among the numbers of `column` mean, and returns the column recoded accordingly.
    ///
    /// Returns `None` if `allows_categories` and the answer is that every value is a category.
    pub(super) fn read_text_recoding(
        &self,
        column: &ColumnHandle,
        allows_categories: bool,
    ) -> FormResult<Option<ColumnHandle>> {
        if column.column_type() == ColumnType::Numbers {
            return Ok(Some(column.clone()));
        }
        let profile = column.collect_text_profile();
        let is_mostly_text = column.column_type() == ColumnType::Text;
        let min_number_count = MIN_DISTINCT_NUMBER_COUNT.max(profile.texts.len() + 1);
        if profile.has_free_text || (is_mostly_text && profile.distinct_number_count < min_number_count) {
            return Ok(Some(column.clone()));
        }
        let mut recoding = Recoding::default();
        if let Some(row) = profile.first_censored_row {
            recoding.substitution = self.read_substitution(column, &profile, row, allows_categories)?;
            if recoding.substitution.is_none() {
                return Ok(None);
            }
        }
        let are_codes = !profile.texts.is_empty() && profile.texts.iter().all(|text| could_mean_missing(text));
        if are_codes {
            let texts = format_first_names(&profile.texts);
            let name = quote_text(&column.name);
            let question = Question {
                field: format!("text:{}", column.name),
                label: format!("{texts} in {name}"),
                options: vec![SelectOption::new("missing", "Missing values")],
                message: format!("{name} holds {texts} among its numbers. Say whether that means missing."),
            };
            if self.read_answer(question.with_categories(allows_categories))? == CATEGORIES_ID {
                return Ok(None);
            }
            recoding.is_text_missing = true;
        }
        Ok(Some(column.recode(recoding)))
    }

    /// Returns `None` for categories. `row` holds a censored value.
    fn read_substitution(
        &self,
        column: &ColumnHandle,
        profile: &TextProfile,
        row: usize,
        allows_categories: bool,
    ) -> FormResult<Option<Substitution>> {
        let choices = SUBSTITUTIONS
            .iter()
            .filter(|choice| !profile.has_nonpositive_limit || choice.value == Substitution::Limit);
        let question = Question {
            field: format!("{LIMITS_PREFIX}{}", column.name),
            label: format!("Values beyond the detection limit in {}", quote_text(&column.name)),
            options: choices
                .map(|choice| SelectOption::new(choice.id, choice.label))
                .collect(),
            message: format!(
                "{}, a value beyond a detection limit. Choose the number that replaces such values. A ratio ranks \
                 them beyond the limit, which is all that sensitivity and the AUC depend on. Means and regression \
                 coefficients depend on the choice, so compare the results.",
                describe_cell(column, row)
            ),
        };
        let answer = self.read_answer(question.with_categories(allows_categories))?;
        Ok(SUBSTITUTIONS
            .iter()
            .find(|choice| choice.id == answer)
            .map(|choice| choice.value))
    }

    /// Asks whether the codes of `column` are categories, if each has a value label. Regions and rating scales both do.
    pub(super) fn read_is_labelled_category(&self, column: &ColumnHandle) -> FormResult<bool> {
        if column.metadata.value_labels.is_empty() || column.column_type() != ColumnType::Numbers {
            return Ok(false);
        }
        let Some(categories) = column.categories() else {
            return Ok(false);
        };
        // With two values, a slope and a category give the same fit.
        let is_labelled = categories
            .labels
            .iter()
            .zip(&categories.names)
            .all(|(key, name)| key != name);
        if categories.names.len() <= 2 || !is_labelled {
            return Ok(false);
        }
        let name = quote_text(&column.name);
        let answer = self.read_answer(Question {
            field: format!("labels:{}", column.name),
            label: format!("The codes of {name} are"),
            options: vec![
                SelectOption::new(CATEGORIES_ID, "Categories"),
                SelectOption::new("numbers", "Numbers, with one slope"),
            ],
            message: format!(
                "{name} has a label for each code: {}. Say whether the codes are categories or numbers.",
                format_first_names(&categories.names)
            ),
        })?;
        Ok(answer == CATEGORIES_ID)
    }

    /// Asks whether `NA` is missing, if the other categories of `column` are regions.
    pub(super) fn read_na_recoding(&self, column: &ColumnHandle) -> FormResult<ColumnHandle> {
        let has_region = column.categories().is_some_and(|categories| {
            categories
                .labels
                .iter()
                .any(|label| REGION_NAMES.contains(&label.as_str()))
        });
        if !has_region || !column.list_missing_texts().iter().any(|text| text == "NA") {
            return Ok(column.clone());
        }
        let name = quote_text(&column.name);
        let answer = self.read_answer(Question {
            field: format!("na:{}", column.name),
            label: format!("“NA” in {name}"),
            options: vec![
                SelectOption::new("real", "A region"),
                SelectOption::new("missing", "Missing values"),
            ],
            message: format!("{name} holds “NA”, which may be a region or a missing value. Say what is meant."),
        })?;
        Ok(column.recode(Recoding {
            keeps_na: answer == "real",
            ..Recoding::default()
        }))
    }

    /// Returns the value of one of the options.
    fn read_answer(&self, question: Question) -> FormResult<String> {
        let values: Vec<String> = question.options.iter().map(|option| option.value.clone()).collect();
        // Two fields may name the same column, whose question must be declared once.
        let answer = match self.form.link().get(&question.field) {
            Some(answer) => answer.trim().to_owned(),
            None => self.read_selected_text(&question.field, &question.label, question.options, "")?,
        };
        if !values.contains(&answer) {
            return Err(self.form.set_error(&question.field, question.message));
        }
        Ok(answer)
    }
}

/// A drop-down list with no default. `message` is its error until it is answered.
struct Question {
    field: String,
    label: String,
    options: Vec<SelectOption>,
    message: String,
}

impl Question {
    fn with_categories(mut self, allows_categories: bool) -> Self {
        if allows_categories {
            self.options
                .push(SelectOption::new(CATEGORIES_ID, "Categories, as are the numbers"));
        }
        self
    }
}

pub(super) fn is_nondetect(text: &str) -> bool {
    text.starts_with(['<', '>']) || NONDETECT_TEXTS.contains(&normalize_name(text).as_str())
}

/// A text with a digit, such as "about 3", or an infinity stands for a number.
fn could_mean_missing(text: &str) -> bool {
    !text.contains(|character: char| character.is_ascii_digit()) && text.parse::<f64>().is_err() && !is_nondetect(text)
}
