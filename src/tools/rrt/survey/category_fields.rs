//! The fields of a survey whose answers are one of several categories.

use super::answers::read_optional_group;
use super::sampling_fields::read_sampling_design;
use crate::analysis::columns::{CategoricalColumn, Variable};
use crate::analysis::rrt::survey::categories::{CategoryData, CategoryParams, CategorySource};
use crate::dataset::normalize_category;
use crate::form::{Choice, Control, Form, FormError, FormResult, list};
use crate::number_parser::parse_real;
use crate::report::Number;
use crate::stats::Probability;
use crate::stats::rrt::{CategoryDesign, CategoryError};
use crate::tools::common::fields::read_confidence;
use crate::tools::common::format::{format_list, quote_text};
use crate::tools::data::{DataInput, Source, describe_cell};
use crate::tools::rrt::MAX_RESPONDENT_COUNT;

/// Each category takes a field, and no randomiser in use has more outcomes.
const MAX_CATEGORY_COUNT: usize = 30;
const DEFAULT_TYPED_NAMES: &str = "never, once, several times";
const DEFAULT_TYPED_COUNT: u64 = 100;
/// The probability with which the simulated example forces each answer.
const EXAMPLE_FORCED_PROBABILITY: &str = "1/12";

#[derive(Clone, Copy, PartialEq, Eq)]
enum CategoryRandomiser {
    Forced,
    Matrix,
}

const RANDOMISERS: [Choice<CategoryRandomiser>; 2] = [
    Choice::new("forced", "Forced response", CategoryRandomiser::Forced),
    Choice::new("matrix", "Any matrix of probabilities", CategoryRandomiser::Matrix),
];

/// Continues the "Design" group, and reads every later one.
pub fn read_category_params(form: &Form, data: &DataInput<'_>) -> FormResult<CategoryParams> {
    if data.source == Source::Typed {
        let names = read_names(form, &[], DEFAULT_TYPED_NAMES)?;
        let design = read_category_design(form, data, &names);
        form.begin_group("Answers");
        let read_count = |name: &String| {
            let label = format!("Answers {}", quote_text(name));
            form.count(&format!("count:{name}"), &label, 0..=MAX_RESPONDENT_COUNT)
                .read_with_default(DEFAULT_TYPED_COUNT)
        };
        let counts: Vec<_> = names.iter().map(read_count).collect();
        form.begin_collapsed_group("More options");
        return Ok(CategoryParams {
            confidence: read_confidence(form)?,
            design: design?,
            source: CategorySource::Counts(counts.into_iter().collect::<FormResult<_>>()?),
            names,
        });
    }
    let column = data
        .read_column("answer", "Answers", "answer")
        .and_then(|column| data.read_categorical("answer", column));
    let group = read_optional_group(data, "");
    let present_names = column
        .as_ref()
        .map_or_default(|column| collect_present_names(data, column));
    let names = if column.is_ok() {
        read_names(form, &present_names, "")
    } else {
        column.clone().map(|_| Vec::new())
    };
    let design = names.clone().and_then(|names| read_category_design(form, data, &names));
    let sampling = read_sampling_design(form, data);
    form.begin_collapsed_group("More options");
    let confidence = read_confidence(form);
    let row_filter = data.read_row_filter();
    let column = column?;
    let names = names?;
    let source = CategoryData {
        name_indices: match_names(form, data, &column, &names)?,
        column,
        group: group?,
        sampling: sampling?,
        row_filter: row_filter?,
    };
    Ok(CategoryParams {
        names,
        design: design?,
        source: CategorySource::Dataset(Box::new(source)),
        confidence: confidence?,
    })
}

/// The first row of each category of `column`, or `None` for a missing-value code.
fn find_first_rows(data: &DataInput<'_>, column: &CategoricalColumn) -> Vec<Option<usize>> {
    let mut first_rows = vec![None; column.categories().names.len()];
    for row in 0..data.row_count() {
        if let Some(index) = column.get_category(row) {
            first_rows[index].get_or_insert(row);
        }
    }
    first_rows
}

fn collect_present_names(data: &DataInput<'_>, column: &CategoricalColumn) -> Vec<String> {
    let names = column.categories().names.iter().zip(find_first_rows(data, column));
    names
        .filter(|(_, row)| row.is_some())
        .map(|(name, _)| name.clone())
        .collect()
}

/// Reads the names of the categories. An empty field stands for `present_names`.
fn read_names(form: &Form, present_names: &[String], default: &str) -> FormResult<Vec<String>> {
    let parse = |text: &str| Ok(list::split_names(text, present_names));
    let names = form
        .field("categories", "Categories", Control::TextInput, parse)
        .hint("In order, with commas between. Include any that nobody gave.")
        .read_optional_with_default(&present_names.join(", "), default)?
        .unwrap_or_else(|| present_names.to_vec());
    if !(2..=MAX_CATEGORY_COUNT).contains(&names.len()) {
        let message = format!(
            "There must be from 2 to {MAX_CATEGORY_COUNT} categories, not {}.",
            names.len()
        );
        return Err(form.set_error("categories", message));
    }
    for (index, name) in names.iter().enumerate() {
        if names[..index]
            .iter()
            .any(|other| normalize_category(other) == normalize_category(name))
        {
            return Err(form.set_error("categories", format!("{} is listed twice.", quote_text(name))));
        }
    }
    Ok(names)
}

/// The index in `names` of each category of `column`.
fn match_names(
    form: &Form,
    data: &DataInput<'_>,
    column: &CategoricalColumn,
    names: &[String],
) -> FormResult<Vec<Option<usize>>> {
    let categories = column.categories();
    let mut name_indices = Vec::new();
    for (category_index, first_row) in find_first_rows(data, column).into_iter().enumerate() {
        let name_index = names.iter().position(|name| {
            *name == categories.names[category_index] || normalize_category(name) == categories.labels[category_index]
        });
        if let (Some(row), None) = (first_row, name_index) {
            let message = format!(
                "{}, which is not in this list. Add it, or list it as a missing code under “Reading the file”.",
                describe_cell(column.column(), row)
            );
            return Err(form.set_error("categories", message));
        }
        name_indices.push(name_index);
    }
    Ok(name_indices)
}

fn read_category_design(form: &Form, data: &DataInput<'_>, names: &[String]) -> FormResult<CategoryDesign> {
    let randomiser = form
        .select("randomiser", "Design", &RANDOMISERS)
        .read_with_default("forced")?;
    // Every category declares its field before the first error is returned.
    let result = match randomiser {
        CategoryRandomiser::Forced => {
            // Only the user knows the randomiser behind a file.
            let default = if data.source == Source::File {
                ""
            } else {
                EXAMPLE_FORCED_PROBABILITY
            };
            let fields: Vec<_> = names
                .iter()
                .map(|name| read_forced_probability(form, name, default))
                .collect();
            CategoryDesign::from_forced(&fields.into_iter().collect::<FormResult<Vec<_>>>()?)
        }
        CategoryRandomiser::Matrix => {
            let quoted_names: Vec<String> = names.iter().map(|name| quote_text(name)).collect();
            let remark = format!(
                "For each true category, give the probabilities of answering {}, with spaces between.",
                format_list(&quoted_names)
            );
            form.add_remark("matrix_order", remark);
            let fields: Vec<_> = names
                .iter()
                .map(|name| read_distribution(form, name, names.len()))
                .collect();
            CategoryDesign::from_distributions(&fields.into_iter().collect::<FormResult<Vec<_>>>()?)
        }
    };
    result.map_err(|error| set_category_error(form, names, error))
}

fn read_forced_probability(form: &Form, name: &str, default: &str) -> FormResult<Probability> {
    let field = format!("forced:{name}");
    form.probability(&field, &format!("Probability of a forced {}", quote_text(name)))
        .read_optional_with_default("", default)?
        .ok_or_else(|| {
            form.set_error(
                &field,
                "Enter how often the randomiser forces this answer, such as 1/12 or 0.",
            )
        })
}

fn read_distribution(form: &Form, name: &str, category_count: usize) -> FormResult<Vec<Probability>> {
    let label = format!("If the truth is {}", quote_text(name));
    let parse = |text: &str| parse_distribution(text, category_count);
    form.field(&format!("matrix:{name}"), &label, Control::TextInput, parse)
        .read_with_default("")
}

/// Commas separate the entries only if spaces and semicolons do not, so that a decimal comma stays one.
fn parse_distribution(text: &str, category_count: usize) -> Result<Vec<Probability>, String> {
    let mut entries: Vec<&str> = text
        .split(|character: char| character.is_whitespace() || character == ';')
        .map(|entry| entry.trim_end_matches(','))
        .filter(|entry| !entry.is_empty())
        .collect();
    if let [entry] = entries[..] {
        entries = entry.split(',').collect();
    }
    if entries.len() != category_count {
        return Err(format!(
            "Enter {category_count} probabilities, one for each answer. This has {}.",
            entries.len()
        ));
    }
    let parse_entry = |entry: &str| {
        let probability = parse_real(entry).ok().and_then(|value| Probability::new(value).ok());
        probability.ok_or_else(|| format!("{} is not a probability from 0 to 1.", quote_text(entry)))
    };
    entries.into_iter().map(parse_entry).collect()
}

pub fn set_category_error(form: &Form, names: &[String], error: CategoryError) -> FormError {
    match error {
        CategoryError::EveryAnswerForced { sum } => {
            let message = format!(
                "The forced probabilities sum to {}, which leaves no truthful answers. They must sum to less than 1.",
                Number::Real(sum)
            );
            form.set_error(&format!("forced:{}", names[names.len() - 1]), message)
        }
        CategoryError::InvalidSum { category, sum } => {
            let name = &names[category];
            let message = format!(
                "The probabilities for {} sum to {}, and must sum to 1.",
                quote_text(name),
                Number::Real(sum)
            );
            form.set_error(&format!("matrix:{name}"), message)
        }
        CategoryError::Singular { category } => {
            let name = &names[category];
            let message = format!(
                "The matrix is singular: the probabilities for {} follow from those above it, so the answers cannot \
                 tell these categories apart.",
                quote_text(name)
            );
            form.set_error(&format!("matrix:{name}"), message)
        }
        CategoryError::NotConverged { .. } => form.set_error(
            "randomiser",
            "The estimates did not converge, because this matrix barely tells the categories apart.",
        ),
    }
}
