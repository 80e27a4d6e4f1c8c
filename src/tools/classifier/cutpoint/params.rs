//! The inputs of `classifier/cutpoint`.

use crate::analysis::classifier::cutpoint::{CutSelection, CutpointParams, CutpointSearchParams};
use crate::analysis::classifier::predictions::PredictedClassParams;
use crate::analysis::columns::{BinaryColumn, ColumnHandle};
use crate::dataset::{Column, ColumnType};
use crate::form::{Choice, Form, FormResult};
use crate::link::Link;
use crate::stats::novometric::{CutCriterion, Direction, EqualScoreSide};
use crate::tools::classifier::measures::read_prevalence;
use crate::tools::common::fields::read_seed;
use crate::tools::data::{BinaryFields, DataInput};

const DEFAULT_PERMUTATION_COUNT: u64 = 9999;
/// Above this row count the default has fewer permutations, so that the first result stays quick.
const LARGE_DATASET_ROW_COUNT: usize = 20_000;
const LARGE_DATASET_PERMUTATION_COUNT: u64 = 999;
/// Larger magnitudes are typing errors in any unit.
const MAX_CUT_MAGNITUDE: f64 = 1e15;
const MIN_REPLICATE_COUNT: u64 = 100;
const DEFAULT_REPLICATE_COUNT: u64 = 2000;
/// The default replicate count falls so that rows × replicates is at most this, which takes about a second.
const DEFAULT_DRAW_BUDGET: u64 = 50_000_000;

const CLASS_FIELDS: BinaryFields = BinaryFields {
    column_field: "class",
    true_field: "positive",
    true_label: "Positive class",
    false_field: "negative",
    false_label: "Negative class",
};
const PREDICTION_FIELDS: BinaryFields = BinaryFields {
    column_field: "score",
    true_field: "predicted_positive",
    true_label: "Positive prediction",
    false_field: "predicted_negative",
    false_label: "Negative prediction",
};
const DIRECTION_CHOICES: [Choice<Option<Direction>>; 3] = [
    Choice::new("either", "Whichever side is better", None),
    Choice::new("above", "High scores", Some(Direction::Above)),
    Choice::new("below", "Low scores", Some(Direction::Below)),
];
const CONTENT_CHOICES: [Choice<ScoreColumnContent>; 2] = [
    Choice::new("scores", "Scores to cut", ScoreColumnContent::Scores),
    Choice::new("classes", "Predicted classes", ScoreColumnContent::Predictions),
];

const SELECTION_CHOICES: [Choice<SelectionKind>; 4] = [
    Choice::new("ess", "Highest ESS (Youden's J)", SelectionKind::Ess),
    Choice::new(
        "sensitivity",
        "Highest sensitivity at a minimum specificity",
        SelectionKind::Sensitivity,
    ),
    Choice::new(
        "specificity",
        "Highest specificity at a minimum sensitivity",
        SelectionKind::Specificity,
    ),
    Choice::new("fixed", "Fixed in advance", SelectionKind::Fixed),
];
const EQUAL_SIDE_CHOICES: [Choice<EqualScoreSide>; 2] = [
    Choice::new("below", "With the lower scores", EqualScoreSide::Below),
    Choice::new("above", "With the higher scores", EqualScoreSide::Above),
];

#[derive(Clone, Copy, PartialEq)]
enum SelectionKind {
    Ess,
    Sensitivity,
    Specificity,
    Fixed,
}

struct ResamplingSettings {
    permutation_count: u64,
    replicate_count: u64,
    seed: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum ScoreColumnContent {
    Scores,
    Predictions,
}

/// The analysis that the input `holds` selects.
pub enum ClassifierColumnParams {
    Scores(CutpointParams),
    Predictions(PredictedClassParams),
}

pub fn read_params(form: &Form, data: &DataInput) -> FormResult<ClassifierColumnParams> {
    form.begin_group("Columns");
    let class_column = data.read_column("class", "Actual class", "status");
    let class = data.read_binary(class_column.clone(), &CLASS_FIELDS, data.get_example_default("ill"));
    let score_column = data.read_column("score", "Score or prediction", "marker");
    let is_text = score_column
        .as_ref()
        .is_ok_and(|column| column.column_type() == ColumnType::Text);
    let shares_labels = match (&score_column, &class_column) {
        (Ok(score_column), Ok(class_column)) => has_only_class_labels(score_column, class_column),
        _ => false,
    };
    let default_content = if is_text || shares_labels { "classes" } else { "scores" };
    let content = form
        .select("holds", "Type of column", &CONTENT_CHOICES)
        .read_with_default(default_content);

    if content == Ok(ScoreColumnContent::Predictions) {
        return read_prediction_params(form, data, class, score_column, shares_labels)
            .map(ClassifierColumnParams::Predictions);
    }
    let params = read_cutpoint_params(form, data, class, score_column);
    content?;
    params.map(ClassifierColumnParams::Scores)
}

/// Whether `column` has at most two labels, all of which occur in `class_column`.
fn has_only_class_labels(column: &Column, class_column: &Column) -> bool {
    let Some(class_categories) = class_column.categories() else {
        return false;
    };
    column.categories().is_some_and(|categories| {
        categories.labels.len() <= 2
            && categories
                .labels
                .iter()
                .all(|label| class_categories.labels.contains(label))
    })
}

/// With `shares_labels`, the positive prediction defaults to the positive class.
fn read_prediction_params(
    form: &Form,
    data: &DataInput,
    class: FormResult<BinaryColumn>,
    column: FormResult<ColumnHandle>,
    shares_labels: bool,
) -> FormResult<PredictedClassParams> {
    let default_positive = match &class {
        Ok(class) if shares_labels => class.true_name(),
        _ => "",
    };
    let prediction = data.read_binary(column, &PREDICTION_FIELDS, default_positive);
    let prevalence = read_prevalence(form);
    let row_filter = data.read_row_filter();

    let class = class?;
    let prediction = prediction?;
    let rows = row_filter?.select_rows().drop_missing(&class).drop_missing(&prediction);
    Ok(PredictedClassParams {
        class,
        prediction,
        rows,
        prevalence: prevalence?,
    })
}

fn read_cutpoint_params(
    form: &Form,
    data: &DataInput,
    class: FormResult<BinaryColumn>,
    column: FormResult<ColumnHandle>,
) -> FormResult<CutpointParams> {
    let score = column.and_then(|column| data.read_numeric("score", column));
    let second_score = data
        .read_optional_column("score2", "Second marker", "")
        .and_then(|column| column.map(|column| data.read_numeric("score2", column)).transpose());
    form.begin_group("Cut-point");
    let direction = form
        .select("direction", "Predict positive", &DIRECTION_CHOICES)
        .read_with_default("either");
    let selection = read_selection(form);
    let prevalence = read_prevalence(form);
    // Nothing is resampled for a fixed cut, so those fields stay off the page.
    let resampling = match selection {
        Ok(CutSelection::Fixed { .. }) => read_resampling(&Form::new(Link::default()), data),
        _ => read_resampling(form, data),
    };
    let row_filter = data.read_row_filter();

    let class = class?;
    let score = score?;
    let second_score = second_score?;
    let resampling = resampling?;
    let mut rows = row_filter?.select_rows().drop_missing(&class).drop_missing(&score);
    if let Some(second_score) = &second_score {
        rows = rows.drop_missing(second_score);
    }
    Ok(CutpointParams {
        search: CutpointSearchParams {
            class,
            score,
            rows,
            direction: direction?,
            selection: selection?,
        },
        second_score,
        prevalence: prevalence?,
        permutation_count: resampling.permutation_count,
        replicate_count: resampling.replicate_count,
        seed: resampling.seed,
    })
}

/// A link that gives `cut` needs no `criterion`.
fn read_selection(form: &Form) -> FormResult<CutSelection> {
    let has_cut = form.raw_value("cut").is_some_and(|text| !text.trim().is_empty());
    let kind = form
        .select("criterion", "Choose by", &SELECTION_CHOICES)
        .read_with_default(if has_cut { "fixed" } else { "ess" })?;
    let read_minimum = |name: &str, label: &str| {
        form.probability(name, label)
            .slider(0.5, 1.0, 0.01)
            .read_with_default(0.9)
    };
    let criterion = match kind {
        SelectionKind::Ess => CutCriterion::Ess,
        SelectionKind::Sensitivity => {
            CutCriterion::SensitivityAtSpecificity(read_minimum("min_specificity", "Minimum specificity")?)
        }
        SelectionKind::Specificity => {
            CutCriterion::SpecificityAtSensitivity(read_minimum("min_sensitivity", "Minimum sensitivity")?)
        }
        SelectionKind::Fixed => return read_fixed_cut(form),
    };
    Ok(CutSelection::Search(criterion))
}

fn read_fixed_cut(form: &Form) -> FormResult<CutSelection> {
    let point = form
        .real("cut", "Cut-point", -MAX_CUT_MAGNITUDE..=MAX_CUT_MAGNITUDE)
        .read_optional("");
    let equal_side = form
        .select("equal", "An equal score goes", &EQUAL_SIDE_CHOICES)
        .read_with_default("below");
    Ok(CutSelection::Fixed {
        point: point?
            .ok_or_else(|| form.set_error("cut", "Enter the cut-point that was fixed before these data were seen."))?,
        equal_side: equal_side?,
    })
}

fn read_resampling(form: &Form, data: &DataInput) -> FormResult<ResamplingSettings> {
    form.begin_collapsed_group("Permutation test and bootstrap");
    let default_permutation_count = if data.row_count() > LARGE_DATASET_ROW_COUNT {
        LARGE_DATASET_PERMUTATION_COUNT
    } else {
        DEFAULT_PERMUTATION_COUNT
    };
    let permutation_count = form
        .count("permutations", "Permutations", 99..=1_000_000)
        .log_slider(100, 100_000)
        .read_with_default(default_permutation_count);
    let default_replicate_count =
        (DEFAULT_DRAW_BUDGET / data.row_count().max(1) as u64).clamp(MIN_REPLICATE_COUNT, DEFAULT_REPLICATE_COUNT);
    let replicate_count = form
        .count("replicates", "Bootstrap replicates", MIN_REPLICATE_COUNT..=100_000)
        .log_slider(MIN_REPLICATE_COUNT, 10_000)
        .read_with_default(default_replicate_count);
    let seed = read_seed(form, "seed", "Seed", 1);
    Ok(ResamplingSettings {
        permutation_count: permutation_count?,
        replicate_count: replicate_count?,
        seed: seed?,
    })
}
