//! `evidence/anova`: adaptive levels for a balanced one-way layout, under each calibration.

use super::SOURCE;
use super::significance::Significance;
use crate::analysis::evidence::anova::{AnovaCalibration, AnovaLevels, AnovaOutput, AnovaParams, compute_anova_levels};
use crate::form::{Form, FormResult};
use crate::report::{Axis, Cell, ColourRole, Figure, Metric, Number, Report, Row, Shape, Table};
use crate::row;
use crate::runtime::{Example, RunContext, Tool};
use crate::stats::evidence::Anova;
use crate::stats::{Error, Level};
use crate::tools::common::fields::create_alpha_field;
use crate::tools::common::forecast::build_typed_p_value_action;
use crate::tools::common::format::{format_input, format_list};
use crate::tools::common::p_value::MAX_PARAMETER_COUNT;

pub const TOOL: Tool = Tool {
    route: "evidence/anova",
    name: "ANOVA",
    question: "What level suits a comparison of several groups?",
    examples: &[
        Example::new("Two groups", "k=2&r=500"),
        Example::new("Five groups", "k=5&r=100"),
        Example::new("Ten groups", "k=10&r=50"),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

const LEADING_CALIBRATION: AnovaCalibration = AnovaCalibration::ReferenceExperiment;

async fn run(form: &Form, _context: &RunContext) -> FormResult<Report> {
    let params = read_params(form)?;
    let output = compute_anova_levels(&params).map_err(|error| match error {
        Error::PowerBelowLevel { .. } => form.set_error("power", error),
        _ => form.set_error("f", error),
    })?;
    Ok(build_report(&output))
}

fn read_params(form: &Form) -> FormResult<AnovaParams> {
    form.begin_group("Your study");
    let group_count = form
        .count("k", "Groups, k", 2..=MAX_PARAMETER_COUNT + 1)
        .slider(2.0, 20.0, 1.0)
        .read_with_default(2);
    let group_size = form
        .count("r", "Size of each, r", 2..=Anova::MAX_GROUP_SIZE)
        .log_slider(2, 10_000)
        .read_with_default(500);
    let p = form.p_value("p", "Observed p-value").read_optional("none");
    form.begin_group("Reference experiment");
    let effect_size = form
        .real("f", "Effect size, Cohen's f", 0.0001..=10.0)
        .slider(0.05, 1.0, 0.01)
        .hint("0.1 is small, 0.25 medium and 0.4 large.")
        .read_with_default(0.25);
    let power = form
        .level("power", "Power to detect it")
        .slider(0.5, 0.99, 0.01)
        .read_with_default(0.8);
    let alpha = create_alpha_field(form, "Base level, α").read_with_default(0.05);
    Ok(AnovaParams {
        group_count: group_count?,
        group_size: group_size?,
        p: p?,
        effect_size: effect_size?,
        power: power?,
        alpha: alpha?,
    })
}

fn get_calibration_name(calibration: AnovaCalibration) -> &'static str {
    match calibration {
        AnovaCalibration::ReferenceExperiment => "Reference experiment",
        AnovaCalibration::MinimalDesign => "Minimal design",
        AnovaCalibration::Simple => "Simple",
        AnovaCalibration::Pbic => "PBIC",
    }
}

fn get_calibration_key(calibration: AnovaCalibration) -> &'static str {
    match calibration {
        AnovaCalibration::ReferenceExperiment => "alpha_anchored",
        AnovaCalibration::MinimalDesign => "alpha_minimal",
        AnovaCalibration::Simple => "alpha_simple",
        AnovaCalibration::Pbic => "alpha_pbic",
    }
}

fn get_significance(output: &AnovaOutput, calibration: AnovaCalibration) -> Significance<'_> {
    Significance {
        p: output.params.p,
        level: output.levels.level(calibration),
        alpha: output.params.alpha,
    }
}

fn build_report(output: &AnovaOutput) -> Report {
    let detail = format!(
        "The adaptive level asks for the strength of evidence that α gives in a well-powered reference experiment: {}.",
        describe_reference(output)
    );
    let mut report = Report::new(write_headline(output), detail);
    let reference_size = Number::Count(output.levels.reference_size);
    report.add_metrics([
        build_level_metric(output, LEADING_CALIBRATION, "Adaptive level"),
        Some(Metric::new("Reference size, r₀", "r0", reference_size).remark("per group")),
    ]);
    get_significance(output, LEADING_CALIBRATION).add_warning(&mut report, "adaptive level");
    report.add_figure(build_group_size_figure(output).half());
    report.add_figure(build_group_count_figure(output).half());
    report.add_collapsible("Other calibrations", |section| add_other_calibrations(section, output));
    let params = &output.params;
    let sample_size = params.group_count.checked_mul(params.group_size);
    if let Some(action) = build_typed_p_value_action(params.p, params.group_count - 1, sample_size, params.alpha) {
        report.add_actions([action]);
    }
    report.methods = write_methods(output);
    report
}

fn build_level_metric(output: &AnovaOutput, calibration: AnovaCalibration, label: &str) -> Option<Metric> {
    get_significance(output, calibration).build_metric(label, get_calibration_key(calibration))
}

fn add_other_calibrations(section: &mut Report, output: &AnovaOutput) {
    section.add_paragraph(
        "The answer above uses the reference experiment, because it alone equals α at a design that you choose. The \
         minimal design equals α at two per group. The simple and PBIC (prior-based Bayesian information criterion) \
         calibrations have no reference.",
    );
    let mut calibrations = AnovaCalibration::ALL.to_vec();
    calibrations.retain(|&calibration| calibration != LEADING_CALIBRATION);
    section.add_metrics(
        calibrations
            .iter()
            .map(|&calibration| build_level_metric(output, calibration, get_calibration_name(calibration))),
    );
    for calibration in calibrations {
        let level_name = format!("level by the “{}” calibration", get_calibration_name(calibration));
        get_significance(output, calibration).add_warning(section, &level_name);
    }
    section.add_table(build_group_size_table(output));
    section.add_table(build_group_count_table(output));
}

fn write_headline(output: &AnovaOutput) -> String {
    let group_count = output.params.group_count;
    let group_size = Number::Count(output.params.group_size);
    let significance = get_significance(output, LEADING_CALIBRATION);
    if let Some(verdict) = significance.describe() {
        return format!("With {group_count} groups of {group_size}, {verdict}.");
    }
    match significance.level {
        Ok(level) => format!(
            "With {group_count} groups of {group_size}, the adaptive level is {}.",
            Number::from(*level)
        ),
        Err(_) => format!("Groups of {group_size} are too far below the reference size for it to set a level."),
    }
}

fn describe_reference(output: &AnovaOutput) -> String {
    format!(
        "{} per group detect f = {} with power {} at α = {}",
        Number::Count(output.levels.reference_size),
        format_input(output.params.effect_size),
        format_input(output.params.power.get()),
        format_input(output.params.alpha.get())
    )
}

/// The level against the group size.
fn build_group_size_figure(output: &AnovaOutput) -> Figure {
    let title = format!("Levels for {} groups", output.params.group_count);
    let axes = Figure::new(
        "by-size",
        title,
        Axis::log("Group size, r"),
        Axis::log("Significance level"),
    );
    let figure = axes.mark(
        "Adaptive level",
        ColourRole::Result,
        Shape::Line(output.curves.by_group_size.clone()),
    );
    add_reference_lines(figure, output.params.alpha, output.params.group_size)
        .caption("In large groups the level falls as r grows, so that a result on the boundary keeps about the same Bayes factor.")
}

/// The level against the number of groups.
fn build_group_count_figure(output: &AnovaOutput) -> Figure {
    let title = format!("Levels for groups of {}", Number::Count(output.params.group_size));
    let axes = Figure::new(
        "by-count",
        title,
        Axis::counts("Groups, k"),
        Axis::log("Significance level"),
    );
    let figure = axes.mark(
        "Adaptive level",
        ColourRole::Result,
        Shape::Line(output.curves.by_group_count.clone()),
    );
    add_reference_lines(figure, output.params.alpha, output.params.group_count)
        .caption("Each further group adds a parameter, and also changes the reference size r₀.")
}

fn add_reference_lines(figure: Figure, alpha: Level, selected_x: u64) -> Figure {
    figure
        .dashed("Base level", ColourRole::Guide, Shape::HorizontalLine(alpha.get()))
        .mark("Yours", ColourRole::UserValue, Shape::VerticalLine(selected_x as f64))
}

fn build_group_size_table(output: &AnovaOutput) -> Table {
    let rows = output.rows_by_group_size.iter().map(|levels| {
        let row = row![Number::Count(levels.group_size)];
        append_level_cells(row, levels).marked(levels.group_size == output.params.group_size)
    });
    let title = format!("By group size, for {} groups", output.params.group_count);
    let caption = "A cell is empty where the formula gives no level below 1. The last column is for comparison only: \
                   it depends on how the groups are coded.";
    Table::new("by-size", title, &list_columns(&["r"]))
        .rows(rows)
        .caption(caption)
}

fn build_group_count_table(output: &AnovaOutput) -> Table {
    let rows = output.rows_by_group_count.iter().map(|levels| {
        let row = row![Number::Count(levels.group_count), Number::Count(levels.reference_size)];
        append_level_cells(row, levels).marked(levels.group_count == output.params.group_count)
    });
    let title = format!(
        "By number of groups, for r = {}",
        Number::Count(output.params.group_size)
    );
    Table::new("by-count", title, &list_columns(&["k", "r₀"])).rows(rows)
}

/// `leading_columns`, followed by the headers of [`append_level_cells`].
fn list_columns(leading_columns: &[&'static str]) -> Vec<&'static str> {
    let mut columns = leading_columns.to_vec();
    columns.extend(AnovaCalibration::ALL.map(get_calibration_name));
    columns.push("PBIC as published");
    columns
}

fn append_level_cells(mut row: Row, levels: &AnovaLevels) -> Row {
    let calibrated_levels = AnovaCalibration::ALL.map(|calibration| levels.level(calibration));
    for level in calibrated_levels.into_iter().chain([&levels.published_pbic]) {
        row.cells.push(Cell::from(level.clone().ok().map(Number::from)));
    }
    row
}

fn write_methods(output: &AnovaOutput) -> String {
    let mut level_texts = Vec::new();
    for calibration in AnovaCalibration::ALL {
        if let Ok(level) = output.levels.level(calibration) {
            level_texts.push(format!(
                "{} ({})",
                Number::from(*level),
                get_calibration_name(calibration)
            ));
        }
    }
    let mut methods = format!(
        "For a one-way analysis of variance with {} groups of {}, we used the adaptive significance level for linear \
         models of {SOURCE}. In the reference experiment, {}. By calibration, the level is {}.",
        output.params.group_count,
        Number::Count(output.params.group_size),
        describe_reference(output),
        format_list(&level_texts),
    );
    if let Some(verdict) = get_significance(output, LEADING_CALIBRATION).describe() {
        methods += &format!(" Under the reference calibration, the observed {verdict}.");
    }
    methods
}
