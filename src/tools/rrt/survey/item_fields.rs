//! The fields that locate the answers to one or several items.

use super::answers::{ANSWER_FIELDS, read_answer_column};
use crate::analysis::columns::{BinaryColumn, CategoricalColumn, ColumnHandle, Variable};
use crate::analysis::rrt::survey::data::ItemLayout;
use crate::dataset::{Column, normalize_name};
use crate::form::{Choice, Form, FormResult};
use crate::report::{Action, Report};
use crate::tools::common::format::quote_text;
use crate::tools::data::{DataInput, describe_cell};

const LAYOUT_FIELD: &str = "layout";
const ITEM_FIELD: &str = "item";
/// What the column of items is called in long form, without separators.
const ITEM_COLUMN_NAMES: [&str; 8] = [
    "item",
    "itemid",
    "itemname",
    "question",
    "questionid",
    "questionname",
    "topic",
    "variable",
];
const LONG: Choice<bool> = Choice::new("long", "In one column", false);
const WIDE: Choice<bool> = Choice::new("wide", "In one column for each item", true);

/// Reads the columns of answers, at least one.
pub fn read_answer_columns(form: &Form, data: &DataInput<'_>) -> FormResult<Vec<BinaryColumn>> {
    if !is_wide(form, data) {
        return read_answer_column(data).map(|answer| vec![answer]);
    }
    let field = ANSWER_FIELDS.column_field;
    let columns = data.read_columns(field, "Answers, one column for each item", "answer");
    // One pair of fields codes every column, so it offers the values of the column that has most.
    let reference = columns.clone().and_then(|columns| {
        data.get_dataset()?;
        let get_category_count = |column: &ColumnHandle| column.categories().map_or(usize::MAX, |all| all.names.len());
        let reference = columns.into_iter().rev().max_by_key(get_category_count);
        reference.ok_or_else(|| form.set_error(field, "Choose at least one column."))
    });
    let reference = data.read_binary(reference, &ANSWER_FIELDS, data.get_example_default("yes"))?;
    let coding = AnswerCoding::new(form, &reference);
    columns?
        .into_iter()
        .map(|column| form.check(field, coding.code_column(column)))
        .collect()
}

/// Reads the "Several items" group.
pub fn read_item_layout(
    form: &Form,
    data: &DataInput<'_>,
    answers: FormResult<Vec<BinaryColumn>>,
) -> FormResult<ItemLayout> {
    form.begin_collapsed_group("Several items");
    let default = if lists_several_columns(form, data) {
        WIDE.id
    } else {
        LONG.id
    };
    let is_wide = form
        .select(LAYOUT_FIELD, "The answers are", &[LONG, WIDE])
        .read_with_default(default)?;
    let mut item = None;
    if !is_wide && let Some(column) = data.read_optional_column(ITEM_FIELD, "Column that names the item", "")? {
        item = Some(data.read_categorical(ITEM_FIELD, column)?);
    }
    let mut answers = answers?;
    if answers.len() > 1 {
        return Ok(ItemLayout::Wide(answers));
    }
    let answer = answers.remove(0);
    Ok(match item {
        Some(item) => ItemLayout::Long { answer, item },
        None => ItemLayout::Single(answer),
    })
}

/// Warns if the file seems to hold several items in long form, and no input names their column.
pub fn warn_of_pooled_items(form: &Form, data: &DataInput<'_>, report: &mut Report) {
    let link = form.link();
    let used_names = form.list_linked_names();
    let names_items = |column: &&Column| {
        let name = normalize_name(&column.name).replace([' ', '_', '.'], "");
        ITEM_COLUMN_NAMES.contains(&name.as_str())
            && !used_names.contains(&column.name)
            && column.categories().is_some_and(|categories| categories.names.len() > 1)
    };
    let has_item_input = link.get(ITEM_FIELD).is_some_and(|name| !name.is_empty()) || is_wide(form, data);
    let Some(column) = data.columns().iter().find(names_items).filter(|_| !has_item_input) else {
        return;
    };
    let text = format!(
        "This result pools the rows of every value of {}. If those are different questions, it describes none of them.",
        quote_text(&column.name)
    );
    let action = Action::new(
        "Estimate each item separately",
        link.clone().with(ITEM_FIELD, &column.name),
    );
    report.prepend_warning(text, Some(action));
}

fn is_wide(form: &Form, data: &DataInput<'_>) -> bool {
    match form.raw_value(LAYOUT_FIELD) {
        Some(id) => id == WIDE.id,
        None => lists_several_columns(form, data),
    }
}

fn lists_several_columns(form: &Form, data: &DataInput<'_>) -> bool {
    let text = form.raw_value(ANSWER_FIELDS.column_field).unwrap_or_default();
    text.contains(',')
        && !data
            .get_dataset()
            .is_ok_and(|dataset| dataset.find_column(text).is_some())
}

/// The meaning of each value of one column of answers, to apply to the other columns.
struct AnswerCoding<'a> {
    reference: &'a BinaryColumn,
    labels: &'a [String],
    /// One for each of `labels`.
    values: Vec<Option<bool>>,
    other_values: OtherValues,
}

/// What a value means if the reference column does not have it.
#[derive(Clone, Copy)]
enum OtherValues {
    Unknown,
    Missing,
    No,
}

impl<'a> AnswerCoding<'a> {
    fn new(form: &Form, reference: &'a BinaryColumn) -> Self {
        let categories = reference.column().categories().expect("a binary column has categories");
        let get_value = |index: usize| {
            let row = (0..).find(|&row| categories.of(row) == Some(index));
            reference.get_value(row.expect("every category occurs in a row"))
        };
        let other_values = match form.link().get(ANSWER_FIELDS.false_field) {
            None => OtherValues::Unknown,
            Some("*") => OtherValues::No,
            Some(_) => OtherValues::Missing,
        };
        Self {
            reference,
            labels: &categories.labels,
            values: (0..categories.labels.len()).map(get_value).collect(),
            other_values,
        }
    }

    fn code_column(&self, column: ColumnHandle) -> Result<BinaryColumn, String> {
        let categorical = CategoricalColumn::new(column.clone()).expect("the reference has the most categories");
        let categories = categorical.categories();
        let mut values = Vec::new();
        for (index, label) in categories.labels.iter().enumerate() {
            let reference_index = self.labels.iter().position(|other| other == label);
            values.push(match (reference_index, self.other_values) {
                (Some(reference_index), _) => self.values[reference_index],
                (None, OtherValues::Missing) => None,
                (None, OtherValues::No) => Some(false),
                (None, OtherValues::Unknown) => {
                    let row = (0..).find(|&row| categories.of(row) == Some(index));
                    return Err(self.describe_unknown_value(&column, row.expect("every category occurs in a row")));
                }
            });
        }
        if values.iter().all(Option::is_none) {
            return Err(format!(
                "{} holds neither the value for yes nor the value for no.",
                quote_text(&column.name)
            ));
        }
        Ok(BinaryColumn::new(
            categorical,
            self.reference.true_name().to_owned(),
            |index| values[index],
        ))
    }

    fn describe_unknown_value(&self, column: &ColumnHandle, row: usize) -> String {
        format!(
            "{}, which {} does not have. Every item must use the same values for yes and no.",
            describe_cell(column, row),
            quote_text(&self.reference.column().name)
        )
    }
}
