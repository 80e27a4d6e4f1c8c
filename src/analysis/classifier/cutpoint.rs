//! The best cut-point on a score column, with its leave-one-out validation, permutation test and bootstrap.

use std::rc::Rc;
use std::sync::Arc;

use super::accuracy::TableAccuracy;
use super::cutpoint_bootstrap::CutpointBootstrap;
use super::roc::{CONFIDENCE_LEVEL, RocCurve, sample_cuts};
use super::sampling::StageResult;
use super::score_distribution::ScoreDistribution;
use crate::analysis::columns::{BinaryColumn, NumericColumn};
use crate::analysis::row_selection::RowSelection;
use crate::stats::novometric::{Confusion, Cut, CutCriterion, Direction, EqualScoreSide, PermutationTest, Scores};
use crate::stats::pace::Pace;
use crate::stats::{Error, Level};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CutSelection {
    Search(CutCriterion),
    Fixed { point: f64, equal_side: EqualScoreSide },
}

impl CutSelection {
    pub fn equal_side(self) -> EqualScoreSide {
        match self {
            Self::Search(_) => EqualScoreSide::Below,
            Self::Fixed { equal_side, .. } => equal_side,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum CutpointError {
    Scores(Error),
    /// No cut between two scores has the required sensitivity or specificity.
    Infeasible,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CutpointSearchParams {
    pub class: BinaryColumn,
    pub score: NumericColumn,
    /// Rows that have both a class and a score.
    pub rows: RowSelection,
    /// `None` searches both directions.
    pub direction: Option<Direction>,
    pub selection: CutSelection,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CutpointParams {
    pub search: CutpointSearchParams,
    /// A marker to compare with the score. Every row of `search` has a value of it.
    pub second_score: Option<NumericColumn>,
    /// For the predictive values. `None` takes that of the sample.
    pub prevalence: Option<Level>,
    pub permutation_count: u64,
    pub replicate_count: u64,
    pub seed: u64,
}

/// The results that do not depend on the parameters of the permutation test or the bootstrap.
pub struct CutpointSearch {
    pub scores: Arc<Scores>,
    pub best: Cut,
    pub best_index: usize,
    /// `best`, followed by the cuts that tie with it.
    pub tied_cuts: Arc<[Cut]>,
    /// `None` if a class has only one case, or if the cut was not chosen by its ESS.
    pub leave_one_out: Option<Confusion>,
    /// The points (cut-point, ESS) in the best cut's direction: ascending, downsampled, and including the best cut.
    pub ess_curve: Vec<(f64, f64)>,
    pub roc: RocCurve,
    pub distribution: Option<ScoreDistribution>,
}

pub struct CutpointOutput {
    pub params: CutpointParams,
    pub search: Rc<CutpointSearch>,
    pub accuracy: TableAccuracy,
    pub permutation_test: StageResult<PermutationTest>,
    /// `Done(None)` if there are too few cases for an out-of-bag estimate.
    pub bootstrap: StageResult<Option<CutpointBootstrap>>,
}

impl CutpointOutput {
    /// An output whose permutation test and bootstrap are pending.
    pub fn new(params: CutpointParams, search: Rc<CutpointSearch>) -> Self {
        Self {
            accuracy: TableAccuracy::new(search.best.table, CONFIDENCE_LEVEL, params.prevalence),
            params,
            search,
            permutation_test: StageResult::Pending,
            bootstrap: StageResult::Pending,
        }
    }

    pub fn get_bootstrap(&self) -> Option<&CutpointBootstrap> {
        self.bootstrap.get()?.as_ref()
    }

    /// Returns `None` if there are too few cases for an out-of-bag estimate.
    pub async fn compute_bootstrap(&self, criterion: CutCriterion, pace: &impl Pace) -> Option<CutpointBootstrap> {
        let cuts = self
            .search
            .scores
            .bootstrap_search(criterion, self.params.replicate_count, self.params.seed, pace)
            .await;
        CutpointBootstrap::summarise_cuts(&cuts, self.search.best.direction)
    }

    pub async fn compute_permutation_test(&self, pace: &impl Pace) -> PermutationTest {
        self.search
            .scores
            .run_permutation_test(self.params.permutation_count, self.params.seed, pace)
            .await
    }
}

/// Runs the search and the permutation test, with no cache or partial result.
pub async fn run_cutpoint_analysis(params: &CutpointParams, pace: &impl Pace) -> Result<CutpointOutput, CutpointError> {
    let search = search_cutpoints(&params.search, pace).await?;
    let mut output = CutpointOutput::new(params.clone(), search);
    output.permutation_test = StageResult::Done(output.compute_permutation_test(pace).await);
    Ok(output)
}

pub async fn search_cutpoints(
    params: &CutpointSearchParams,
    pace: &impl Pace,
) -> Result<Rc<CutpointSearch>, CutpointError> {
    let scores = sort_scores(params, &params.score).map_err(CutpointError::Scores)?;
    // Sorting is about half of the work.
    pace.yield_progress(0.5).await;
    let tied_cuts = match params.selection {
        CutSelection::Search(criterion) => scores.find_best_cuts(criterion),
        CutSelection::Fixed { point, equal_side } => vec![scores.apply_cut(point, equal_side)],
    };
    let best = *tied_cuts.first().ok_or(CutpointError::Infeasible)?;
    let maximises_ess = params.selection == CutSelection::Search(CutCriterion::Ess);
    Ok(Rc::new(CutpointSearch {
        best,
        best_index: scores.find_cut_index(best.point),
        tied_cuts: tied_cuts.into(),
        leave_one_out: maximises_ess.then(|| scores.leave_one_out()).flatten(),
        distribution: ScoreDistribution::new(&scores, best, params.selection.equal_side()),
        ess_curve: compute_ess_curve(&scores, best),
        roc: RocCurve::new(&scores, best),
        scores: Arc::new(scores),
    }))
}

/// Sorts `score` over the rows of `params`. Fails as [`Scores::new`] does.
pub(super) fn sort_scores(params: &CutpointSearchParams, score: &NumericColumn) -> Result<Scores, Error> {
    let negatives = collect_scores(params, score, false);
    let positives = collect_scores(params, score, true);
    Scores::new(negatives, positives, params.direction)
}

fn collect_scores(params: &CutpointSearchParams, score: &NumericColumn, is_positive_class: bool) -> Vec<f64> {
    params
        .rows
        .iter()
        .filter(|&row| params.class.get_value(row) == Some(is_positive_class))
        // Adding 0 turns −0 into 0, so that the two sort as one score.
        .map(|row| score.column.number(row) + 0.0)
        .collect()
}

fn compute_ess_curve(scores: &Scores, best: Cut) -> Vec<(f64, f64)> {
    let mut points: Vec<(f64, f64)> = sample_cuts(scores, best)
        .map(|cut| (cut.point, cut.table.ess()))
        .collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    points.dedup();
    points
}
