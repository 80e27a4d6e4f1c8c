//! Detects the totals and means that stand within a table, above or below their groups.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Range;

use super::case_profile::CaseProfile;
use super::cell_value::{CellValue, classify_cell};
use super::row_statistics::{ColumnNumbers, Statistic};
use super::summary_labels::{LABEL_COLUMN_COUNT, parse_group_label, parse_label, read_label};
use super::trailing_rows::{MAX_SUMMARY_ROW_COUNT, MIN_CLEAR_SUM_RATIO};
use crate::dataset::batches::filter_in_batches;
use crate::dataset::cell_store::CellStore;

/// More rows than this with a label such as "Total" are a category, unless the first of them agree with their groups.
const MAX_UNSAMPLED_COUNT: usize = 2000;
const SAMPLED_CANDIDATE_COUNT: usize = 100;
/// A longer table was not laid out by hand. Unless an end has a candidate, only its first column is searched for totals.
const MAX_HAND_MADE_ROW_COUNT: usize = 20_000;
/// A spreadsheet that summarizes each group puts a summary within this many rows of one end of the table.
const END_ROW_COUNT: usize = 30;
/// A label with more words, such as "Mean arterial pressure", needs numbers that agree with it.
const MAX_SUFFICIENT_WORD_COUNT: usize = 2;
/// If this many labelled rows agree with their groups for each that does not, the incomplete others are summaries too.
const MIN_MAJORITY_RATIO: usize = 10;
const MIN_UNLABELLED_GROUP_SIZE: usize = 4;

/// What makes a row a candidate. Each kind divides the table into groups of its own.
#[derive(Clone, Copy, PartialEq)]
enum CandidateKind {
    Labelled(Statistic),
    /// The first cell is empty.
    Unlabelled,
}

#[derive(Clone, Copy)]
struct GroupCandidate {
    row: usize,
    /// The column of the label, or 0 if there is none.
    column: usize,
}

/// How strongly one row appears to summarize a group.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum GroupEvidence {
    Against,
    /// Its numbers agree as easily as a case's would: a sum of 0, or a mean with no more decimals than the data.
    Neutral,
    /// Only some of its sums agree, or a case could have such numbers.
    Weak,
    Strong,
}

/// Compares the numbers of `row` with `statistic` of `group`. Some columns, such as a group's number, may differ.
fn compare_with_group(store: &CellStore, row: usize, statistic: Statistic, group: &Range<usize>) -> GroupEvidence {
    let mut cell_count = 0;
    let mut match_count = 0;
    let mut precise_count = 0;
    let mut evidence = GroupEvidence::Against;
    for numbers in ColumnNumbers::collect(store, group.start.min(row)..group.end.max(row + 1), &[row]) {
        let Some((value, summary)) = numbers.get_value(row).zip(numbers.summarize(group.clone())) else {
            continue;
        };
        cell_count += 1;
        if !summary.matches(statistic, value) {
            continue;
        }
        match_count += 1;
        precise_count += usize::from(group.len() > 1 && summary.is_precise(value));
        evidence = evidence.max(match statistic {
            Statistic::Sum if value == 0.0 => GroupEvidence::Neutral,
            Statistic::Sum if summary.contains(value) => GroupEvidence::Weak,
            Statistic::Sum => GroupEvidence::Strong,
            _ if precise_count > 1 || summary.matches_distinctively(statistic, value) => GroupEvidence::Strong,
            _ => GroupEvidence::Neutral,
        });
    }
    if 2 * match_count < cell_count {
        return GroupEvidence::Against;
    }
    if statistic == Statistic::Sum && match_count < cell_count {
        return evidence.min(GroupEvidence::Weak);
    }
    evidence
}

/// The first rows and the last, each once.
pub fn iter_end_rows(store: &CellStore) -> impl Iterator<Item = usize> + use<> {
    let head_end = store.row_count().min(END_ROW_COUNT);
    let tail_start = store.row_count().saturating_sub(END_ROW_COUNT).max(head_end);
    (0..head_end).chain(tail_start..store.row_count())
}

/// Returns the indices of the summary rows, in ascending order. Those that `find_trailing_rows` will weigh are left.
pub fn find_group_summaries(store: &CellStore) -> Vec<usize> {
    let sums = CandidateKind::Labelled(Statistic::Sum);
    let mut search = SummarySearch {
        store,
        label_column_count: LABEL_COLUMN_COUNT,
        cases: OnceCell::new(),
    };
    let mut kinds = vec![
        sums,
        CandidateKind::Labelled(Statistic::Mean),
        CandidateKind::Unlabelled,
    ];
    if store.row_count() > MAX_HAND_MADE_ROW_COUNT {
        kinds.retain(|&kind| search.has_candidate_at_end(kind));
    }
    let mut rows: BTreeSet<usize> = kinds.iter().flat_map(|&kind| search.find_summaries(kind)).collect();
    if !kinds.contains(&sums) {
        search.label_column_count = 1;
        rows.extend(search.find_summaries(sums));
    }
    rows.into_iter().collect()
}

struct SummarySearch<'a> {
    store: &'a CellStore,
    label_column_count: usize,
    /// It is computed only if a row has a label.
    cases: OnceCell<CaseProfile>,
}

impl SummarySearch<'_> {
    fn find_summaries(&self, kind: CandidateKind) -> Vec<usize> {
        let mut candidates = self.list_candidates(kind, MAX_UNSAMPLED_COUNT + 1);
        if candidates.len() > MAX_UNSAMPLED_COUNT {
            if self
                .select_summaries(kind, &candidates, SAMPLED_CANDIDATE_COUNT)
                .is_empty()
            {
                return Vec::new();
            }
            candidates = self.list_candidates(kind, usize::MAX);
        }
        self.select_summaries(kind, &candidates, candidates.len())
    }

    /// The rows of the summaries among the first `count` of `candidates`.
    fn select_summaries(&self, kind: CandidateKind, candidates: &[GroupCandidate], count: usize) -> Vec<usize> {
        if candidates
            .array_windows()
            .any(|[first, second]| self.are_adjacent_cases(*first, *second))
        {
            return Vec::new();
        }
        let mut summary_rows = Vec::new();
        let mut unmatched_rows = Vec::new();
        let mut evidence_by_block = Vec::new();
        let mut group_start = 0;
        for &candidate in &candidates[..count] {
            if candidate.row < group_start {
                continue;
            }
            let block = match kind {
                CandidateKind::Labelled(_) => self.extend_block(candidate, group_start),
                CandidateKind::Unlabelled => candidate.row..candidate.row + 1,
            };
            let next_index = candidates.partition_point(|candidate| candidate.row < block.end);
            let group_end = candidates
                .get(next_index)
                .map_or(self.store.row_count(), |next| next.row);
            let groups = [group_start..block.start, block.end..group_end];
            group_start = block.end;
            let evidence = self.weigh_candidate(kind, candidate, &groups, candidates);
            evidence_by_block.push(evidence);
            if self.is_left_for_trailing_rows(candidate, candidates) {
                continue;
            }
            if evidence != GroupEvidence::Against {
                summary_rows.extend(block);
            } else if kind != CandidateKind::Unlabelled && self.get_cases().is_set_apart(self.store, candidate.row) {
                unmatched_rows.extend(block);
            }
        }
        let count_blocks = |evidence| evidence_by_block.iter().filter(|&&other| other == evidence).count();
        let strong_count = count_blocks(GroupEvidence::Strong);
        let unsupported_count = count_blocks(GroupEvidence::Against) + count_blocks(GroupEvidence::Neutral);
        // The label is then a category, such as the rating "Average", and some of its rows agree by chance.
        if strong_count == 0 || strong_count + count_blocks(GroupEvidence::Weak) < unsupported_count {
            summary_rows.clear();
        } else if strong_count >= MIN_MAJORITY_RATIO * unsupported_count {
            summary_rows.extend(unmatched_rows);
        }
        summary_rows
    }

    /// [`GroupCandidate::column`], if `row` is a candidate.
    fn find_label_column(&self, kind: CandidateKind, row: usize) -> Option<usize> {
        match kind {
            CandidateKind::Labelled(statistic) => (0..self.label_column_count)
                .find(|&column| parse_group_label(self.store.get_cell(row, column)) == Some(statistic)),
            CandidateKind::Unlabelled => self.store.get_cell(row, 0).is_blank().then_some(0),
        }
    }

    fn has_candidate_at_end(&self, kind: CandidateKind) -> bool {
        iter_end_rows(self.store).any(|row| self.find_label_column(kind, row).is_some())
    }

    fn list_candidates(&self, kind: CandidateKind, max_count: usize) -> Vec<GroupCandidate> {
        let find_column = |row: usize| self.find_label_column(kind, row);
        // A packed cell is a number, so it need not be read.
        let packed_cells = self.store.get_packed_column(0).filter(|_| self.label_column_count == 1);
        let is_candidate =
            |row: usize| packed_cells.is_none_or(|cells| cells[row].is_none()) && find_column(row).is_some();
        filter_in_batches(0..self.store.row_count(), is_candidate)
            .filter_map(|row| find_column(row).map(|column| GroupCandidate { row, column }))
            .take(max_count)
            .collect()
    }

    /// Whether two complete rows in succession have the same label, which is then a category.
    fn are_adjacent_cases(&self, first: GroupCandidate, second: GroupCandidate) -> bool {
        let store = self.store;
        first.row + 1 == second.row
            && read_label(store, first.row, first.column) == read_label(store, second.row, second.column)
            && !self.get_cases().is_set_apart(store, first.row)
    }

    /// The row of `candidate` with the adjacent rows of other statistics, such as N and SD.
    fn extend_block(&self, candidate: GroupCandidate, group_start: usize) -> Range<usize> {
        let store = self.store;
        let get_statistic = |row: usize| parse_label(&read_label(store, row, candidate.column));
        let mut block = candidate.row..candidate.row + 1;
        while block.start > group_start
            && get_statistic(block.start - 1).is_some()
            && self.get_cases().is_set_apart(store, block.start - 1)
        {
            block.start -= 1;
        }
        let group = group_start..block.start;
        while block.end < store.row_count()
            && let Some(statistic) = get_statistic(block.end)
            && (self.get_cases().is_set_apart(store, block.end)
                || compare_with_group(store, block.end, statistic, &group) == GroupEvidence::Strong)
        {
            block.end += 1;
        }
        block
    }

    /// `groups` are the rows above `candidate` and those below it.
    fn weigh_candidate(
        &self,
        kind: CandidateKind,
        candidate: GroupCandidate,
        groups: &[Range<usize>; 2],
        candidates: &[GroupCandidate],
    ) -> GroupEvidence {
        let store = self.store;
        let compare = |statistic, group| compare_with_group(store, candidate.row, statistic, group);
        let [above, below] = groups;
        let compare_with_either_group = |statistic| match compare(statistic, above) {
            GroupEvidence::Strong => GroupEvidence::Strong,
            evidence => evidence.max(compare(statistic, below)),
        };
        match kind {
            CandidateKind::Labelled(Statistic::Sum) => match compare_with_either_group(Statistic::Sum) {
                GroupEvidence::Strong if !self.get_cases().is_unlike(store, candidate.row) => GroupEvidence::Weak,
                GroupEvidence::Weak if self.get_cases().is_exceeded(store, candidate.row, MIN_CLEAR_SUM_RATIO) => {
                    GroupEvidence::Strong
                }
                evidence => evidence,
            },
            CandidateKind::Labelled(_) if self.has_sufficient_label(candidate, candidates) => GroupEvidence::Strong,
            CandidateKind::Labelled(statistic) => compare_with_either_group(statistic),
            // With no label, a case that lacks its ID must not be taken for the sum of two rows.
            CandidateKind::Unlabelled if above.len() < MIN_UNLABELLED_GROUP_SIZE => GroupEvidence::Against,
            CandidateKind::Unlabelled => match compare(Statistic::Sum, above).max(compare(Statistic::Mean, above)) {
                GroupEvidence::Strong => GroupEvidence::Strong,
                _ => GroupEvidence::Against,
            },
        }
    }

    /// Whether `candidate` is a mean even if its numbers cannot be reproduced, as "Mean A" or "Geometric mean" may be.
    fn has_sufficient_label(&self, candidate: GroupCandidate, candidates: &[GroupCandidate]) -> bool {
        let store = self.store;
        let label = read_label(store, candidate.row, candidate.column);
        let values: Vec<CellValue> = store.iter_row(candidate.row).map(classify_cell).collect();
        let text_count = values.iter().filter(|&&value| value == CellValue::Text).count();
        // The test for a unique label takes time in proportion to the candidates.
        candidates.len() <= MAX_UNSAMPLED_COUNT
            && label.split(' ').count() <= MAX_SUFFICIENT_WORD_COUNT
            // Those words are also a rating and a kind of source.
            && !label.contains("average")
            && !label.contains("media")
            && text_count == 1
            && values.iter().any(|value| value.is_number())
            && self.has_unique_label(candidate, candidates)
            && self.get_cases().is_set_apart(store, candidate.row)
    }

    fn has_unique_label(&self, candidate: GroupCandidate, candidates: &[GroupCandidate]) -> bool {
        let read = |candidate: &GroupCandidate| read_label(self.store, candidate.row, candidate.column);
        let label = read(&candidate);
        candidates.iter().filter(|other| read(other) == label).count() == 1
    }

    /// The one "Total" or "Mean" near the end is weighed together with the rows around it.
    fn is_left_for_trailing_rows(&self, candidate: GroupCandidate, candidates: &[GroupCandidate]) -> bool {
        let label = read_label(self.store, candidate.row, candidate.column);
        candidate.row > 0
            && candidate.row + MAX_SUMMARY_ROW_COUNT >= self.store.row_count()
            && (label.is_empty() || parse_label(&label).is_some())
            && self.has_unique_label(candidate, candidates)
    }

    fn get_cases(&self) -> &CaseProfile {
        self.cases.get_or_init(|| CaseProfile::from_unlabelled_rows(self.store))
    }
}
