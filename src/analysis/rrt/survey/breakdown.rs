//! The prevalence by item, arm and group, with each row's own design and the sampling design.

use super::data::{ItemLayout, SurveyData};
use super::domain::{Domain, DomainDesigns, DomainEstimate, DomainEstimator, PooledPrevalence};
use super::groups::{GroupRows, split_by_category};
use super::homogeneity::HomogeneityTest;
use super::prevalence::PrevalenceDifference;
use super::row_designs::{DesignSource, RowDesignError, RowDesigns};
use super::sampling::InvalidSamplingCell;
use super::tally::AnswerGroup;
use crate::analysis::columns::{BinaryColumn, CategoricalColumn, Variable};
use crate::analysis::row_selection::RowSelection;
use crate::analysis::rrt::design::ConfiguredDesign;
use crate::stats::pace::Pace;
use crate::stats::rrt::Design;
use crate::stats::survey::ComplexSample;
use crate::stats::{Level, Probability};

#[derive(Debug, Clone, PartialEq)]
pub struct BreakdownParams {
    pub source: BreakdownSource,
    /// Whether direct questioning counts towards the pooled estimate.
    pub pools_direct_arm: bool,
    pub confidence: Level,
    pub null_prevalence: Probability,
}

#[derive(Debug, Clone, PartialEq)]
pub enum BreakdownSource {
    /// At least one arm.
    Counts(Vec<CountedArm>),
    Dataset {
        survey: Box<SurveyData>,
        group: Option<CategoricalColumn>,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct CountedArm {
    pub counts: AnswerGroup,
    pub design: ConfiguredDesign,
}

#[derive(Debug, Clone)]
pub struct BreakdownOutput {
    pub params: BreakdownParams,
    /// The items that have answers, at least one.
    pub items: Vec<ItemResult>,
    /// One for each column of answers.
    pub selections: Vec<RowSelection>,
    /// `None` for a simple random sample.
    pub sampling: Option<SamplingSummary>,
    /// The arms that pass the row filter but have no answer to any item.
    pub empty_arm_names: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct SamplingSummary {
    pub single_cluster_strata: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct ItemResult {
    /// `None` in a survey of one item.
    pub name: Option<String>,
    /// The arms that have answers, at least one.
    pub arms: Vec<ArmResult>,
    /// `None` unless there are two arms to pool.
    pub pool: Option<ArmPool>,
    /// Compares every arm, including direct questioning. `None` if `pool` has every arm.
    pub all_arms_test: Option<HomogeneityTest>,
}

#[derive(Debug, Clone)]
pub struct ArmPool {
    pub arm_count: usize,
    pub estimate: PooledPrevalence,
    pub homogeneity: Option<HomogeneityTest>,
}

#[derive(Debug, Clone)]
pub struct ArmResult {
    /// `None` in a survey without arms.
    pub name: Option<String>,
    pub design: DesignSource,
    pub estimate: DomainEstimate,
    /// Whether this is the item's first arm of direct questioning, from which the differences are taken.
    pub is_reference: bool,
    pub difference: Option<PrevalenceDifference>,
    pub groups: Vec<GroupResult>,
    pub group_test: Option<HomogeneityTest>,
    /// The second group minus the first, if there are exactly two.
    pub group_difference: Option<PrevalenceDifference>,
}

#[derive(Debug, Clone)]
pub struct GroupResult {
    pub name: String,
    pub estimate: DomainEstimate,
}

#[derive(Debug, Clone, PartialEq)]
pub enum BreakdownError {
    /// No row is left for the column of answers with this name.
    NoAnswers {
        column_name: String,
        rows: RowSelection,
    },
    Design(RowDesignError),
    Sampling(InvalidSamplingCell),
}

struct ArmDomains {
    name: Option<String>,
    design: DesignSource,
    overall: Domain,
    groups: Vec<GroupDomain>,
}

struct GroupDomain {
    name: String,
    domain: Domain,
}

/// The rows of one category, or all rows if there is no column to split by.
struct Partition {
    name: Option<String>,
    rows: Vec<u32>,
}

impl From<GroupRows> for Partition {
    fn from(group: GroupRows) -> Self {
        Self {
            name: Some(group.name),
            rows: group.rows,
        }
    }
}

/// # Errors
/// A [`BreakdownError`] if a column of answers has no usable row, or a design or a weight is invalid.
pub async fn estimate_breakdown(params: &BreakdownParams, pace: &impl Pace) -> Result<BreakdownOutput, BreakdownError> {
    let mut output = BreakdownOutput {
        params: params.clone(),
        items: Vec::new(),
        selections: Vec::new(),
        sampling: None,
        empty_arm_names: Vec::new(),
    };
    match &params.source {
        BreakdownSource::Counts(arms) => {
            let arms: Vec<ArmDomains> = arms.iter().map(build_counted_arm).collect();
            output.items.push(estimate_item(params, None, None, &arms, pace).await);
        }
        BreakdownSource::Dataset { survey, group } => add_items(&mut output, survey, group.as_ref(), pace).await?,
    }
    Ok(output)
}

async fn add_items(
    output: &mut BreakdownOutput,
    survey: &SurveyData,
    group: Option<&CategoricalColumn>,
    pace: &impl Pace,
) -> Result<(), BreakdownError> {
    let row_count = survey.row_filter.dataset.row_count();
    let sample = survey
        .sampling
        .build_sample(row_count)
        .map_err(BreakdownError::Sampling)?;
    let answer_columns = survey.items.answer_columns();
    for (column_index, answer) in answer_columns.iter().enumerate() {
        let rows = survey.select_rows(answer);
        check_responses(survey, answer, &rows)?;
        let indices = rows.indices().to_vec();
        let items = match &survey.items {
            ItemLayout::Single(_) => split_rows(indices, None),
            ItemLayout::Long { item, .. } => split_rows(indices, Some(item)),
            ItemLayout::Wide(_) => vec![Partition {
                name: Some(answer.column().name.clone()),
                rows: indices,
            }],
        };
        let item_count = items.len() * answer_columns.len();
        for (item_index, item) in items.into_iter().enumerate() {
            pace.yield_progress((column_index + item_index) as f64 / item_count as f64)
                .await;
            let arms = split_arms(survey, answer, group, item.rows);
            let result = estimate_item(&output.params, sample.as_ref(), item.name, &arms, pace).await;
            output.items.push(result);
        }
        output.selections.push(rows);
    }
    output.empty_arm_names = find_empty_arms(survey, &output.items);
    output.sampling = sample.map(|sample| {
        let rows: Vec<u32> = output
            .selections
            .iter()
            .flat_map(RowSelection::indices)
            .copied()
            .collect();
        SamplingSummary {
            single_cluster_strata: survey.sampling.find_single_cluster_strata(&sample, &rows),
        }
    });
    Ok(())
}

fn find_empty_arms(survey: &SurveyData, items: &[ItemResult]) -> Vec<String> {
    let RowDesigns::ByArm { column, .. } = &survey.designs else {
        return Vec::new();
    };
    let mut names = Vec::new();
    for (index, name) in column.categories().names.iter().enumerate() {
        let mut arms = items.iter().flat_map(|item| &item.arms);
        let has_answers = arms.any(|arm| arm.name.as_ref() == Some(name));
        if !has_answers
            && survey
                .row_filter
                .select_rows()
                .iter()
                .any(|row| column.get_category(row) == Some(index))
        {
            names.push(name.clone());
        }
    }
    names
}

fn check_responses(survey: &SurveyData, answer: &BinaryColumn, rows: &RowSelection) -> Result<(), BreakdownError> {
    if rows.row_count() == 0 {
        return Err(BreakdownError::NoAnswers {
            column_name: answer.column().name.clone(),
            rows: rows.clone(),
        });
    }
    survey
        .designs
        .visit_designs(rows, |_, _| {})
        .map_err(BreakdownError::Design)
}

fn split_rows(rows: Vec<u32>, column: Option<&CategoricalColumn>) -> Vec<Partition> {
    match column {
        Some(column) => split_by_category(&rows, column)
            .into_iter()
            .map(Partition::from)
            .collect(),
        None => vec![Partition { name: None, rows }],
    }
}

/// `rows` have passed [`check_responses`].
fn split_arms(
    survey: &SurveyData,
    answer: &BinaryColumn,
    group: Option<&CategoricalColumn>,
    rows: Vec<u32>,
) -> Vec<ArmDomains> {
    let mut arms = Vec::new();
    for arm in split_rows(rows, survey.designs.arm_column()) {
        let source = survey
            .designs
            .get_source(arm.rows[0] as usize)
            .expect("every arm has a design");
        let build_domain = |rows: Vec<u32>| {
            let designs = match source {
                DesignSource::Fixed(design) => DomainDesigns::Shared(design.design),
                DesignSource::Columns { .. } => {
                    let get_design =
                        |&row: &u32| source.get_design(row as usize, None).expect("every row has a design");
                    DomainDesigns::from_rows(rows.iter().map(get_design).collect())
                }
            };
            Domain::from_rows(rows, designs, answer)
        };
        let partitions = group.map_or_default(|column| split_by_category(&arm.rows, column));
        let build_group = |partition: GroupRows| GroupDomain {
            name: partition.name,
            domain: build_domain(partition.rows),
        };
        arms.push(ArmDomains {
            name: arm.name,
            design: source.clone(),
            groups: partitions.into_iter().map(build_group).collect(),
            overall: build_domain(arm.rows),
        });
    }
    arms
}

fn build_counted_arm(arm: &CountedArm) -> ArmDomains {
    ArmDomains {
        name: Some(arm.counts.name.clone()),
        design: DesignSource::Fixed(arm.design.clone()),
        overall: Domain::from_counts(arm.design.design, arm.counts.answers),
        groups: Vec::new(),
    }
}

async fn estimate_item(
    params: &BreakdownParams,
    sample: Option<&ComplexSample>,
    name: Option<String>,
    arms: &[ArmDomains],
    pace: &impl Pace,
) -> ItemResult {
    let estimator = DomainEstimator {
        sample,
        confidence: params.confidence,
        null_prevalence: params.null_prevalence,
    };
    let is_direct = |domain: &Domain| domain.shared_design() == Some(Design::DIRECT);
    let all_domains: Vec<&Domain> = arms.iter().map(|arm| &arm.overall).collect();
    let reference_index = all_domains.iter().position(|domain| is_direct(domain));
    let mut results = Vec::new();
    for (index, arm) in arms.iter().enumerate() {
        let mut result = estimate_arm(&estimator, arm, pace).await;
        if reference_index == Some(index) {
            result.is_reference = true;
        } else if let Some(reference_index) = reference_index {
            result.difference = estimator.estimate_difference(&arm.overall, all_domains[reference_index]);
        }
        results.push(result);
    }
    let mut pooled_domains = all_domains.clone();
    pooled_domains.retain(|domain| params.pools_direct_arm || !is_direct(domain));
    let mut pool = None;
    if pooled_domains.len() >= 2 {
        pool = Some(ArmPool {
            arm_count: pooled_domains.len(),
            estimate: estimator.pool_domains(&pooled_domains),
            homogeneity: estimator.test_homogeneity(&pooled_domains, pace).await,
        });
    }
    let mut all_arms_test = None;
    if pooled_domains.len() < all_domains.len() {
        all_arms_test = estimator.test_homogeneity(&all_domains, pace).await;
    }
    ItemResult {
        name,
        arms: results,
        pool,
        all_arms_test,
    }
}

/// Leaves the comparison with other arms unset.
async fn estimate_arm(estimator: &DomainEstimator<'_>, arm: &ArmDomains, pace: &impl Pace) -> ArmResult {
    let domains: Vec<&Domain> = arm.groups.iter().map(|group| &group.domain).collect();
    let estimate_group = |group: &GroupDomain| GroupResult {
        name: group.name.clone(),
        estimate: estimator.estimate_prevalence(&group.domain),
    };
    let group_difference = match domains.as_slice() {
        [first, second] => estimator.estimate_difference(second, first),
        _ => None,
    };
    ArmResult {
        name: arm.name.clone(),
        design: arm.design.clone(),
        estimate: estimator.estimate_prevalence(&arm.overall),
        is_reference: false,
        difference: None,
        groups: arm.groups.iter().map(estimate_group).collect(),
        group_test: estimator.test_homogeneity(&domains, pace).await,
        group_difference,
    }
}
