//! The fields that select rows.

use super::category_fields::find_category;
use super::input::DataInput;
use super::messages::format_first_names;
use super::source::read_file_options;
use crate::analysis::columns::{CategoricalColumn, Variable};
use crate::analysis::row_selection::{RowCondition, RowFilter};
use crate::form::{Control, FormResult, SelectOption, list};
use crate::tools::common::format::quote_text;

/// More conditions than this are easier to apply in the file.
const MAX_CONDITION_COUNT: usize = 10;

impl DataInput<'_> {
    /// Ends the form with the row filter and the options for reading the file.
    ///
    /// Call it before the first `?`, for every source but [`super::Source::Typed`].
    pub fn read_row_filter(&self) -> FormResult<RowFilter> {
        self.form.begin_collapsed_group("Rows to use");
        let conditions = self.read_row_conditions();
        if self.loaded.as_ref().is_some_and(|loaded| loaded.has_pending_options) {
            self.form.begin_collapsed_group("Reading the file");
            self.form.set_file_scope(true);
            let options = read_file_options(self.form);
            self.form.set_file_scope(false);
            options?;
        }
        Ok(RowFilter {
            dataset: self.get_dataset()?.clone(),
            conditions: conditions?,
        })
    }

    /// Reads `only` and `is`, `only2` and `is2`, and so on, up to one unused pair after the last used one.
    fn read_row_conditions(&self) -> FormResult<Vec<RowCondition>> {
        let is_used = |&number: &usize| {
            let text = self.form.raw_value(&format_input_name("only", number));
            text.is_some_and(|text| !text.trim().is_empty())
        };
        let last_used_number = (1..=MAX_CONDITION_COUNT).rfind(is_used).unwrap_or(0);
        // Every condition declares its fields before the first error is returned.
        let conditions: Vec<_> = (1..=MAX_CONDITION_COUNT.min(last_used_number + 1))
            .map(|number| self.read_row_condition(number))
            .collect();
        conditions.into_iter().filter_map(Result::transpose).collect()
    }

    /// Reads the condition `number`, which starts at 1.
    fn read_row_condition(&self, number: usize) -> FormResult<Option<RowCondition>> {
        let column_field = format_input_name("only", number);
        let label = if number == 1 { "Only where" } else { "And where" };
        let Some(column) = self.read_optional_column(&column_field, label, "")? else {
            return Ok(None);
        };
        let column = self.check_categorical(&column_field, &column)?;
        let category_indices = self.read_category_indices(&format_input_name("is", number), &column)?;
        let names = &column.categories().names;
        let values: Vec<String> = category_indices
            .iter()
            .map(|&index| quote_text(&names[index]))
            .collect();
        let phrase = format!("{} is {}", quote_text(&column.column().name), values.join(" or "));
        self.filter_phrases.borrow_mut().insert(number, phrase);
        Ok(Some(RowCondition {
            column,
            category_indices,
        }))
    }

    /// Reads a list of categories, each given by its name or as a cell spells it, such as `$1,200`.
    fn read_category_indices(&self, field: &str, column: &CategoricalColumn) -> FormResult<Vec<usize>> {
        let categories = column.categories();
        let cell_texts = list_first_cell_texts(column);
        let spellings = [categories.names.as_slice(), &cell_texts].concat();
        let control = Control::MultiSelect(categories.names.clone());
        let names = self
            .form
            .field(field, "is one of", control, |text| {
                Ok(list::split_names(text, &spellings))
            })
            .read_with_default("")?;
        if names.is_empty() {
            return Err(self.form.set_error(field, "Choose at least one value."));
        }
        let mut indices = Vec::new();
        let mut known_names = Vec::new();
        let mut unknown_names = Vec::new();
        for name in &names {
            let index = find_category(categories, name).or_else(|| cell_texts.iter().position(|text| text == name));
            match index {
                Some(index) => {
                    indices.push(index);
                    known_names.push(name.as_str());
                }
                None => unknown_names.push(name),
            }
        }
        if unknown_names.is_empty() {
            return Ok(indices);
        }
        let unknown_list = format_first_names(unknown_names);
        let correction = SelectOption::new(known_names.join(","), format!("Remove {unknown_list}"));
        self.form.offer_correction(field, correction);
        Err(self.form.set_error(field, format!("No row has {unknown_list}.")))
    }
}

/// The first condition's inputs have no suffix.
fn format_input_name(base_name: &str, number: usize) -> String {
    if number == 1 {
        return base_name.to_owned();
    }
    format!("{base_name}{number}")
}

/// The text of the first cell of each category, by category index.
fn list_first_cell_texts(column: &CategoricalColumn) -> Vec<String> {
    let categories = column.categories();
    let mut texts = vec![None; categories.names.len()];
    let mut remaining_count = categories.counts.iter().filter(|&&count| count > 0).count();
    let mut row = 0;
    while remaining_count > 0 {
        if let Some(index) = categories.of(row)
            && texts[index].is_none()
        {
            texts[index] = Some(column.column().text(row).into_owned());
            remaining_count -= 1;
        }
        row += 1;
    }
    texts.into_iter().map(Option::unwrap_or_default).collect()
}
