//! Counts a survey's yes answers, overall and by group.

use crate::analysis::columns::{BinaryColumn, CategoricalColumn, Variable};
use crate::analysis::row_selection::{ExclusionReason, RowFilter, RowSelection};
use crate::stats::rrt::Answers;

#[derive(Debug, Clone, PartialEq)]
pub enum AnswerSource {
    /// At least one group.
    Counts(Vec<AnswerGroup>),
    Dataset {
        columns: AnswerColumns,
        row_filter: RowFilter,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct AnswerGroup {
    pub name: String,
    pub answers: Answers,
}

#[derive(Debug, Clone, PartialEq)]
pub struct AnswerColumns {
    pub answer: BinaryColumn,
    pub grouping: Option<Grouping>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Grouping {
    pub column: CategoricalColumn,
    /// The indices of the only two categories to count, in order. `None` counts every row.
    pub category_pair: Option<[usize; 2]>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct AnswerTally {
    pub overall: Answers,
    /// The groups that have answers. Empty if the answers are not grouped.
    pub groups: Vec<AnswerGroup>,
    pub ungrouped: Option<UngroupedAnswers>,
    /// `None` for [`AnswerSource::Counts`].
    pub rows: Option<RowSelection>,
}

/// The answers whose group is missing. They count only overall.
#[derive(Debug, Clone, PartialEq)]
pub struct UngroupedAnswers {
    pub group_column_name: String,
    pub count: u64,
}

/// Each variant holds the rows that were left to count.
#[derive(Debug, Clone, PartialEq)]
pub enum TallyError {
    NoAnswers(RowSelection),
    /// A category of [`Grouping::category_pair`] has no answers.
    EmptyGroup(RowSelection),
}

#[derive(Clone, Copy, Default)]
struct AnswerCounter {
    yes_count: u64,
    total_count: u64,
}

impl AnswerCounter {
    fn add(&mut self, is_yes: bool) {
        self.yes_count += u64::from(is_yes);
        self.total_count += 1;
    }

    /// `None` if nothing was counted.
    fn to_answers(self) -> Option<Answers> {
        Answers::new(self.yes_count, self.total_count).ok()
    }
}

/// # Errors
/// A [`TallyError`] if the selected rows of a dataset leave nothing to analyse.
///
/// # Panics
/// If [`AnswerSource::Counts`] has no group.
pub fn tally_answers(source: &AnswerSource) -> Result<AnswerTally, TallyError> {
    match source {
        AnswerSource::Counts(groups) => Ok(tally_counts(groups)),
        AnswerSource::Dataset { columns, row_filter } => tally_rows(columns, select_rows(columns, row_filter)),
    }
}

fn tally_counts(groups: &[AnswerGroup]) -> AnswerTally {
    let counter = AnswerCounter {
        yes_count: groups.iter().map(|group| group.answers.yes()).sum(),
        total_count: groups.iter().map(|group| group.answers.total()).sum(),
    };
    AnswerTally {
        overall: counter.to_answers().expect("there is at least one group"),
        groups: if groups.len() > 1 { groups.to_vec() } else { Vec::new() },
        ungrouped: None,
        rows: None,
    }
}

fn select_rows(columns: &AnswerColumns, row_filter: &RowFilter) -> RowSelection {
    let mut rows = row_filter.select_rows().drop_missing(&columns.answer);
    if let Some(grouping) = &columns.grouping
        && let Some(pair) = grouping.category_pair
    {
        rows = rows.drop_missing(&grouping.column);
        rows.exclude(ExclusionReason::NeitherGroup, |row| {
            grouping
                .column
                .get_category(row)
                .is_none_or(|index| !pair.contains(&index))
        });
    }
    rows
}

fn tally_rows(columns: &AnswerColumns, rows: RowSelection) -> Result<AnswerTally, TallyError> {
    let grouping = columns.grouping.as_ref();
    let category_count = grouping.map_or(0, |grouping| grouping.column.categories().names.len());
    let mut overall_counter = AnswerCounter::default();
    let mut category_counters = vec![AnswerCounter::default(); category_count];
    let mut ungrouped_count = 0;
    for row in rows.iter() {
        let is_yes = columns.answer.get_value(row) == Some(true);
        overall_counter.add(is_yes);
        match grouping.and_then(|grouping| grouping.column.get_category(row)) {
            Some(index) => category_counters[index].add(is_yes),
            None => ungrouped_count += 1,
        }
    }
    let Some(overall) = overall_counter.to_answers() else {
        return Err(TallyError::NoAnswers(rows));
    };
    let mut groups = Vec::new();
    let mut ungrouped = None;
    if let Some(grouping) = grouping {
        groups = collect_groups(grouping, &category_counters);
        if grouping.category_pair.is_some() && groups.len() < 2 {
            return Err(TallyError::EmptyGroup(rows));
        }
        if ungrouped_count > 0 {
            ungrouped = Some(UngroupedAnswers {
                group_column_name: grouping.column.column().name.clone(),
                count: ungrouped_count,
            });
        }
    }
    Ok(AnswerTally {
        overall,
        groups,
        ungrouped,
        rows: Some(rows),
    })
}

fn collect_groups(grouping: &Grouping, category_counters: &[AnswerCounter]) -> Vec<AnswerGroup> {
    let category_indices = match grouping.category_pair {
        Some(pair) => pair.to_vec(),
        None => (0..category_counters.len()).collect(),
    };
    let mut groups = Vec::new();
    for index in category_indices {
        if let Some(answers) = category_counters[index].to_answers() {
            let name = grouping.column.categories().names[index].clone();
            groups.push(AnswerGroup { name, answers });
        }
    }
    groups
}
