//! `evidence/alpha`: a significance level that decreases with the sample size.

use super::fields::{copy_inputs, create_pbic_constant_field, read_parameter_count};
use super::significance::Significance;
use super::{ADAPTIVE_LEVEL_SOURCE, SOURCE};
use crate::analysis::evidence::alpha::{AdaptiveLevelOutput, AdaptiveLevelParams, compute_adaptive_levels};
use crate::analysis::evidence::curves::MIN_PLOTTED_PROBABILITY;
use crate::form::{Form, FormResult};
use crate::report::{Action, Axis, ColourRole, Figure, Metric, Number, Report, Shape, Table};
use crate::row;
use crate::runtime::{Example, RunContext, Tool};
use crate::tools::common::errors::explain_error;
use crate::tools::common::fields::create_alpha_field;
use crate::tools::common::forecast::build_typed_p_value_action;
use crate::tools::common::format::{format_count, format_input};
use crate::tools::common::p_value::{MAX_SAMPLE_SIZE, build_calibration_link};

pub const TOOL: Tool = Tool {
    route: "evidence/alpha",
    name: "Adaptive α",
    question: "What significance level suits this sample size?",
    examples: &[
        Example::new("Pérez et al. (2022)", "n=1000&n0=10&p=0.02"),
        Example::new("A large trial", "n=20000&n0=128&p=0.002"),
        Example::new("Four parameters", "n=500&n0=40&q=4&p=0.001"),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

/// The two base levels that an action switches between.
const CONVENTIONAL_ALPHA: f64 = 0.05;
const STRICT_ALPHA: f64 = 0.005;

const ANCHORED_LABEL: &str = "From the reference size";
const PBIC_LABEL: &str = "PBIC";

async fn run(form: &Form, _context: &RunContext) -> FormResult<Report> {
    let params = read_params(form)?;
    let output = compute_adaptive_levels(&params).map_err(|error| {
        let cause = explain_error(&error);
        form.set_error("n", format!("{cause} Enter a size nearer to the reference size, n₀."))
    })?;
    Ok(build_report(&output, form))
}

pub fn read_params(form: &Form) -> FormResult<AdaptiveLevelParams> {
    form.begin_group("Your study");
    let sample_size = form
        .count("n", "Sample size, n", 1..=MAX_SAMPLE_SIZE)
        .log_slider(10, 1_000_000)
        .read_with_default(1000);
    let parameter_count = read_parameter_count(form);
    let p = form.p_value("p", "Observed p-value").read_optional("none");
    form.begin_group("Reference experiment");
    let reference_size = form
        .count("n0", "Its size, n₀", 1..=MAX_SAMPLE_SIZE)
        .log_slider(2, 10_000)
        .hint("A size at which you trust the base level, such as one planned for 80% power.")
        .read_with_default(10);
    let alpha = create_alpha_field(form, "Base level, α").read_with_default(CONVENTIONAL_ALPHA);
    form.begin_collapsed_group("More options");
    let pbic_constant = create_pbic_constant_field(form)
        .hint("Empty means q ln 2, its value for planning.")
        .read_optional("q ln 2");
    Ok(AdaptiveLevelParams {
        sample_size: sample_size?,
        parameter_count: parameter_count?,
        p: p?,
        reference_size: reference_size?,
        alpha: alpha?,
        pbic_constant: pbic_constant?,
    })
}

fn build_report(output: &AdaptiveLevelOutput, form: &Form) -> Report {
    let params = &output.params;
    let anchored = Significance {
        p: params.p,
        level: &Ok(output.anchored_level),
        alpha: params.alpha,
    };
    let pbic = Significance {
        level: &output.pbic_level,
        ..anchored
    };
    let sample_size = Number::Count(params.sample_size);
    let reference_size = Number::Count(params.reference_size);
    let verdict = anchored.describe();
    let headline = match &verdict {
        Some(verdict) => format!("At n = {sample_size}, {verdict}."),
        None => format!(
            "At n = {sample_size}, the adaptive level is {}.",
            Number::from(output.anchored_level)
        ),
    };
    let detail = format!(
        "The adaptive level asks for about the same strength of evidence as α = {} does at n = {reference_size}.",
        format_input(params.alpha.get())
    );
    let mut report = Report::new(headline, detail);
    report.add_metrics([
        anchored.build_metric("Adaptive level, from the reference", "alpha_adaptive"),
        pbic.build_metric("PBIC level, with no reference", "alpha_pbic"),
        Some(Metric::new("Base level, α", "", params.alpha.into()).remark(format!("at n₀ = {reference_size}"))),
    ]);
    anchored.add_warning(&mut report, "adaptive level");
    pbic.add_warning(&mut report, "PBIC level");
    report.add_figure(build_levels_figure(output));
    report.add_actions(build_actions(params, form));
    report.add_table(build_levels_table(output));
    report.methods = write_methods(output, verdict.as_deref());
    report
}

/// Both adaptive levels against the sample size.
pub fn build_levels_figure(output: &AdaptiveLevelOutput) -> Figure {
    let params = &output.params;
    let caption = "A result is significant if it lies below both a curve and the base level. A fixed level lets ever \
                   weaker evidence pass as n grows; these curves do not.";
    let size_axis = Axis::log("Sample size, n");
    let figure = Figure::new(
        "levels",
        "The level at each sample size",
        size_axis,
        Axis::log("Significance level"),
    )
    .mark(
        ANCHORED_LABEL,
        ColourRole::Result,
        Shape::Line(output.anchored_curve.clone()),
    )
    .mark(
        PBIC_LABEL,
        ColourRole::Series(1),
        Shape::Line(output.pbic_curve.clone()),
    )
    .dashed(
        "Base level",
        ColourRole::Guide,
        Shape::HorizontalLine(params.alpha.get()),
    )
    .caption(caption);
    let sample_size = params.sample_size as f64;
    match params.p {
        Some(p) => {
            let marker = Shape::Marker((sample_size, p.get().max(MIN_PLOTTED_PROBABILITY)));
            figure.mark("Your result", ColourRole::UserValue, marker)
        }
        None => figure.dashed("Your n", ColourRole::UserValue, Shape::VerticalLine(sample_size)),
    }
}

fn build_actions(params: &AdaptiveLevelParams, form: &Form) -> Vec<Action> {
    let other_alpha = if params.alpha.get() == STRICT_ALPHA {
        CONVENTIONAL_ALPHA
    } else {
        STRICT_ALPHA
    };
    let mut actions = vec![Action::new(
        format!("Use a base level of {other_alpha}"),
        form.link().with("alpha", other_alpha),
    )];
    if let Some(p) = params.p
        && let Some(link) = build_calibration_link(p, params.sample_size, params.parameter_count)
    {
        actions.push(Action::new(
            "How likely is H₀, given this p?",
            copy_inputs(form, &["c"], link),
        ));
    }
    actions.extend(build_typed_p_value_action(
        params.p,
        params.parameter_count,
        Some(params.sample_size),
        params.alpha,
    ));
    actions
}

fn build_levels_table(output: &AdaptiveLevelOutput) -> Table {
    let rows = output.rows.iter().map(|levels| {
        let anchored = levels.anchored.clone().ok().map(Number::from);
        let pbic = levels.pbic.clone().ok().map(Number::from);
        row![Number::Count(levels.sample_size), anchored, pbic].marked(levels.sample_size == output.params.sample_size)
    });
    Table::new(
        "levels",
        "Levels by sample size",
        &["Sample size, n", ANCHORED_LABEL, PBIC_LABEL],
    )
    .rows(rows)
    .caption("A cell is empty where the formula gives no level below 1.")
}

fn write_methods(output: &AdaptiveLevelOutput, verdict: Option<&str>) -> String {
    let params = &output.params;
    let mut methods = format!(
        "Significance was judged at the adaptive level of {ADAPTIVE_LEVEL_SOURCE}, as presented in {SOURCE}. Anchored \
         at α = {} for a reference experiment of size {}, the level for a test of {} at n = {} is {}.",
        format_input(params.alpha.get()),
        Number::Count(params.reference_size),
        format_count(params.parameter_count, "parameter"),
        Number::Count(params.sample_size),
        Number::from(output.anchored_level),
    );
    if let Some(verdict) = verdict {
        methods += &format!(" The observed {verdict}.");
    }
    methods
}
