//! The fields that give a survey's answers, and the wording of their tally.

use crate::analysis::columns::{BinaryColumn, CategoricalColumn};
use crate::analysis::rrt::survey::tally::{
    AnswerColumns, AnswerGroup, AnswerSource, AnswerTally, Grouping, TallyError,
};
use crate::form::{Form, FormError, FormResult};
use crate::report::{Metric, Number};
use crate::stats::rrt::Answers;
use crate::tools::data::{BinaryFields, DataInput, Source, build_row_metrics, describe_exclusions};
use crate::tools::rrt::MAX_RESPONDENT_COUNT;

/// Each group takes two fields, so more groups are easier to give in a file.
pub const MAX_TYPED_GROUP_COUNT: u64 = 8;

pub const ANSWER_FIELDS: BinaryFields = BinaryFields {
    column_field: "answer",
    true_field: "yes_means",
    true_label: "Value that means yes",
    false_field: "no_means",
    false_label: "Value that means no",
};

/// How many groups a design takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GroupRequirement {
    Any,
    ExactlyTwo,
}

/// An [`AnswerSource`] without its row filter, whose fields come last in the form.
pub enum AnswerInput {
    Counts(Vec<AnswerGroup>),
    Columns(AnswerColumns),
}

pub fn read_answer_column(data: &DataInput<'_>) -> FormResult<BinaryColumn> {
    let column = data.read_column(ANSWER_FIELDS.column_field, "Answers", "answer");
    data.read_binary(column, &ANSWER_FIELDS, data.get_example_default("yes"))
}

/// Reads the "Answers" group of a design that needs exactly two groups.
pub fn read_two_group_input(form: &Form, data: &DataInput<'_>) -> FormResult<AnswerInput> {
    form.begin_group("Answers");
    if data.source == Source::Typed {
        return read_typed_groups(form, GroupRequirement::ExactlyTwo).map(AnswerInput::Counts);
    }
    let answer = read_answer_column(data);
    let grouping = read_paired_grouping(form, data);
    Ok(AnswerInput::Columns(AnswerColumns {
        answer: answer?,
        grouping: Some(grouping?),
    }))
}

/// Ends the form with the row filter, if there is a dataset, and combines it with `input`.
pub fn read_answer_source(data: &DataInput<'_>, input: FormResult<AnswerInput>) -> FormResult<AnswerSource> {
    match input {
        Ok(AnswerInput::Counts(groups)) => Ok(AnswerSource::Counts(groups)),
        Ok(AnswerInput::Columns(columns)) => Ok(AnswerSource::Dataset {
            columns,
            row_filter: data.read_row_filter()?,
        }),
        Err(error) => {
            if data.source != Source::Typed {
                data.read_row_filter()?;
            }
            Err(error)
        }
    }
}

pub fn read_typed_groups(form: &Form, requirement: GroupRequirement) -> FormResult<Vec<AnswerGroup>> {
    let group_count = match requirement {
        GroupRequirement::Any => read_group_count(form),
        GroupRequirement::ExactlyTwo => Ok(2),
    };
    // An invalid count still leaves the first group's fields in the form.
    let declared_count = group_count.unwrap_or(1);
    let groups: Vec<_> = (1..=declared_count)
        .map(|number| read_typed_group(form, number, declared_count))
        .collect();
    group_count?;
    groups.into_iter().collect()
}

fn read_group_count(form: &Form) -> FormResult<u64> {
    let default = if form.raw_value("n2").is_some() { 2 } else { 1 };
    form.count("groups", "Groups", 1..=MAX_TYPED_GROUP_COUNT)
        .slider(1.0, MAX_TYPED_GROUP_COUNT as f64, 1.0)
        .read_with_default(default)
}

/// Reads the counts of the group `number`, which starts at 1.
fn read_typed_group(form: &Form, number: u64, group_count: u64) -> FormResult<AnswerGroup> {
    let name_suffix = if number == 1 { String::new() } else { number.to_string() };
    let label_suffix = if group_count == 1 {
        String::new()
    } else {
        format!(" in group {number}")
    };
    let total_count = form
        .count(
            &format!("n{name_suffix}"),
            &format!("Answers{label_suffix}"),
            1..=MAX_RESPONDENT_COUNT,
        )
        .log_slider(10, 10_000)
        .read_with_default(300);
    let max_yes_count = total_count.unwrap_or(MAX_RESPONDENT_COUNT);
    let yes_field = format!("yes{name_suffix}");
    let yes_count = form
        .count(&yes_field, &format!("Yes answers{label_suffix}"), 0..=max_yes_count)
        .slider(0.0, max_yes_count as f64, 1.0)
        .read_with_default(max_yes_count * 2 / 5);
    Ok(AnswerGroup {
        name: format!("Group {number}"),
        answers: form.check(&yes_field, Answers::new(yes_count?, total_count?))?,
    })
}

/// `example_default` applies only to the simulated example.
pub fn read_optional_group(data: &DataInput<'_>, example_default: &str) -> FormResult<Option<CategoricalColumn>> {
    let column = data.read_optional_column("group", "By group", example_default)?;
    column.map(|column| data.read_categorical("group", column)).transpose()
}

fn read_paired_grouping(form: &Form, data: &DataInput<'_>) -> FormResult<Grouping> {
    let column = data.read_column("group", "Groups", "")?;
    let column = data.read_categorical("group", column)?;
    let category_pair = Some(read_category_pair(form, data, &column)?);
    Ok(Grouping { column, category_pair })
}

fn read_category_pair(form: &Form, data: &DataInput<'_>, column: &CategoricalColumn) -> FormResult<[usize; 2]> {
    let categories = column.categories();
    // With more than two categories, only the user knows which had which device.
    let get_default = |index: usize| {
        if categories.names.len() == 2 {
            categories.names[index].as_str()
        } else {
            ""
        }
    };
    let first = data.read_category("group1", "Group 1, with γ₁", categories, get_default(0));
    let other_index = if first == Ok(1) { 0 } else { 1 };
    let second = data.read_category("group2", "Group 2, with γ₂", categories, get_default(other_index));
    if first? == second? {
        return Err(form.set_error("group2", "Choose two different groups."));
    }
    Ok([first?, second?])
}

pub fn set_tally_error(form: &Form, error: &TallyError) -> FormError {
    match error {
        TallyError::NoAnswers(rows) => {
            form.set_error("answer", format!("No answers are left. {}", describe_exclusions(rows)))
        }
        TallyError::EmptyGroup(rows) => {
            let message = format!("One of the two groups has no answers. {}", describe_exclusions(rows));
            form.set_error("group", message)
        }
    }
}

/// The number of answers used and, for a dataset, the number missing.
pub fn build_tally_metrics(tally: &AnswerTally) -> Vec<Metric> {
    match &tally.rows {
        Some(rows) => build_row_metrics(rows),
        None => vec![Metric::new("Answers", "n_used", Number::Count(tally.overall.total()))],
    }
}
