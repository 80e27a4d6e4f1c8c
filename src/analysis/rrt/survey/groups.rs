//! The groups of a survey, and the comparison of their means. Each group is a domain of the whole sample.

use super::homogeneity::{HomogeneityMethod, HomogeneityTest};
use crate::analysis::columns::CategoricalColumn;
use crate::stats::survey::{
    ComplexSample, DomainDifferences, DomainMean, DomainValues, WelchAnova, compute_t_interval,
};
use crate::stats::{Bounds, Level};

/// The rows of one category. There is at least one.
pub(super) struct GroupRows {
    pub name: String,
    pub rows: Vec<u32>,
}

/// The analysis of a group that has answers.
#[derive(Debug, Clone, PartialEq)]
pub struct GroupOutput<T> {
    pub name: String,
    pub output: T,
}

/// The names of the `groups` whose output satisfies `predicate`.
pub fn find_group_names<T>(groups: &[GroupOutput<T>], predicate: impl Fn(&T) -> bool) -> Vec<&str> {
    let matching_groups = groups.iter().filter(|group| predicate(&group.output));
    matching_groups.map(|group| group.name.as_str()).collect()
}

pub struct MeanComparison {
    pub test: HomogeneityTest,
    /// The second group minus the first, if there are exactly two.
    pub difference: Option<GroupContrast>,
}

#[derive(Clone, Copy)]
pub struct GroupContrast {
    pub estimate: f64,
    pub interval: Bounds,
}

impl GroupContrast {
    fn new(estimate: f64, variance: f64, degrees_of_freedom: f64, confidence: Level) -> Self {
        Self {
            estimate,
            interval: compute_t_interval(estimate, variance.sqrt(), degrees_of_freedom, confidence),
        }
    }
}

/// Returns the non-empty categories of `column`, and drops the rows that have none.
pub(super) fn split_by_category(rows: &[u32], column: &CategoricalColumn) -> Vec<GroupRows> {
    let names = &column.categories().names;
    // WebAssembly memory never shrinks, so a vector that grows would leave its earlier buffers unused.
    let mut row_counts = vec![0; names.len()];
    for index in rows.iter().filter_map(|&row| column.get_category(row as usize)) {
        row_counts[index] += 1;
    }
    let create_group = |(name, row_count): (&String, usize)| GroupRows {
        name: name.clone(),
        rows: Vec::with_capacity(row_count),
    };
    let mut groups: Vec<GroupRows> = names.iter().zip(row_counts).map(create_group).collect();
    for &row in rows {
        if let Some(index) = column.get_category(row as usize) {
            groups[index].rows.push(row);
        }
    }
    groups.retain(|group| !group.rows.is_empty());
    groups
}

/// Compares the `means` of a simple random sample's groups.
pub(super) fn compare_independent_means(means: &[DomainMean], confidence: Level) -> Option<MeanComparison> {
    let anova = WelchAnova::new(means)?;
    let difference = match means {
        [first, second] => Some(GroupContrast::new(
            second.estimate - first.estimate,
            first.variance + second.variance,
            anova.distribution.denominator_df,
            confidence,
        )),
        _ => None,
    };
    let test = HomogeneityTest {
        method: HomogeneityMethod::Welch,
        p_value: anova.p_value(),
        degrees_of_freedom: means.len() as u64 - 1,
    };
    Some(MeanComparison { test, difference })
}

pub(super) fn compare_domain_means(
    sample: &ComplexSample,
    groups: &[DomainValues<'_>],
    confidence: Level,
) -> Option<MeanComparison> {
    let differences = DomainDifferences::estimate(sample, groups)?;
    let test = HomogeneityTest {
        method: HomogeneityMethod::AdjustedWald,
        p_value: differences.compute_p_value()?,
        degrees_of_freedom: groups.len() as u64 - 1,
    };
    let difference = (groups.len() == 2).then(|| {
        GroupContrast::new(
            differences.estimates[0],
            differences.covariance[(0, 0)],
            differences.degrees_of_freedom as f64,
            confidence,
        )
    });
    Some(MeanComparison { test, difference })
}
