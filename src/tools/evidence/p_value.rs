//! `evidence/p-value`: what a p-value says about H₀.

use super::fields::{copy_inputs, create_pbic_constant_field, read_parameter_count, read_prior, read_xi0};
use super::figures::build_posterior_axes;
use super::metrics::{build_bayes_factor_metric, build_posterior_metric};
use super::sentences::{BAYES_FACTOR_NOTE, describe_bayes_factor, describe_bound, describe_xi0};
use super::{BOUND_SOURCE, SOURCE};
use crate::analysis::evidence::p_value::{PValueOutput, PValueParams, RequiredPValue, calibrate_p_value};
use crate::form::{Form, FormResult};
use crate::link::Link;
use crate::report::{Action, Axis, ColourRole, Figure, Metric, Number, Report, Shape, Table};
use crate::row;
use crate::runtime::{Example, RunContext, Tool};
use crate::stats::Level;
use crate::tools::common::forecast::build_typed_p_value_action;
use crate::tools::common::format::{format_at_least, format_equation, format_input, format_qualified};
use crate::tools::common::p_value::{MAX_SAMPLE_SIZE, build_posterior_bound_metric};

pub const TOOL: Tool = Tool {
    route: "evidence/p-value",
    name: "p-value calibration",
    question: "How likely is H₀, given this p-value?",
    examples: &[
        Example::new("p = 0.05", "p=0.05&n=100"),
        Example::new("p = 0.005", "p=0.005&n=100"),
        Example::new("A huge study", "p=0.01&n=1000000"),
        Example::new("A long shot", "p=0.01&n=100&prior=0.9"),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

const DEFAULT_P: &str = "0.05";

async fn run(form: &Form, _context: &RunContext) -> FormResult<Report> {
    let params = read_params(form)?;
    Ok(build_report(&calibrate_p_value(&params), form))
}

pub fn read_params(form: &Form) -> FormResult<PValueParams> {
    form.begin_group("Your result");
    let p = form.p_value("p", "p-value").read_with_default(DEFAULT_P);
    let sample_size = form
        .count("n", "Sample size, n", 2..=MAX_SAMPLE_SIZE)
        .log_slider(10, 10_000_000)
        .read_optional_with_default("unknown", 100);
    let parameter_count = read_parameter_count(form);
    form.begin_group("Your beliefs");
    let prior = read_prior(form);
    let target_posterior = form
        .level("target", "P(H₀ | data) to aim for")
        .ratio_slider(0.001, 0.5)
        .read_with_default(0.05);
    form.begin_collapsed_group("More options");
    let xi0 = read_xi0(form);
    let pbic_constant = create_pbic_constant_field(form).read_with_default(0);
    Ok(PValueParams {
        p: p?,
        sample_size: sample_size?,
        parameter_count: parameter_count?,
        pbic_constant: pbic_constant?,
        xi0: xi0?,
        prior: prior?,
        target_posterior: target_posterior?,
    })
}

fn build_report(output: &PValueOutput, form: &Form) -> Report {
    let params = &output.params;
    let posterior_bound = Number::from(output.bound.posterior(params.prior));
    let headline = format!(
        "After {}, H₀ still has a probability {}.",
        format_p_equation(params),
        format_at_least(posterior_bound, 2).replace("at least", "of at least")
    );
    let mut report = Report::new(headline, write_detail(output));
    report.methods = write_methods(output);
    report.add_metrics(build_metrics(output));
    report.add_figure(build_bound_figure(output).half());
    report.add_figure(build_sample_size_figure(output).half());
    report.add_note(BAYES_FACTOR_NOTE, None);
    add_required_p_section(&mut report, output);
    report.add_table(build_calibration_table(output));
    let forecast_action = build_typed_p_value_action(
        Some(params.p),
        params.parameter_count,
        params.sample_size,
        Level::FIVE_PERCENT,
    );
    report.add_actions([build_adaptive_level_action(params, form), forecast_action]);
    report
}

fn format_p_equation(params: &PValueParams) -> String {
    format_equation("p", Number::from(params.p).format_significant(4))
}

fn write_detail(output: &PValueOutput) -> String {
    let prior = output.params.prior;
    let opening = format!("That starts from {} before the data.", format_input(prior.get()));
    let Some(adaptive) = output.adaptive else {
        return format!(
            "{opening} The bound holds for any sample size. Enter the sample size, n, for an estimate that allows for \
             it."
        );
    };
    let posterior = Number::from(adaptive.factor.posterior(prior));
    format!(
        "{opening} Allowing for the sample size of {}, it is {}.",
        Number::Count(adaptive.sample_size),
        format_qualified("approximately", format!("{posterior:.2}"))
    )
}

fn write_methods(output: &PValueOutput) -> String {
    let params = &output.params;
    let mut methods = format!(
        "The p-value ({}) was calibrated with the lower bound −e p ln p on the Bayes factor, of {BOUND_SOURCE}{}: \
         BF₀₁ ≥ {}, so P(H₀ | data) is {} for a prior probability of {}.",
        format_p_equation(params),
        describe_xi0(params.xi0),
        Number::LnReal(output.bound.ln_01).round_down(),
        format_at_least(output.bound.posterior(params.prior).into(), 4),
        format_input(params.prior.get()),
    );
    if let Some(adaptive) = output.adaptive {
        methods += &format!(
            " The approximate Bayes factor of {SOURCE}, with n = {}, q = {} and C = {}, held at its peak and floored \
             at that bound, {} and puts P(H₀ | data) {}.",
            Number::Count(adaptive.sample_size),
            params.parameter_count,
            format_input(params.pbic_constant),
            describe_bayes_factor(adaptive.factor),
            format_qualified(
                "at approximately",
                Number::from(adaptive.factor.posterior(params.prior))
            ),
        );
    }
    methods
}

fn build_metrics(output: &PValueOutput) -> Vec<Metric> {
    let prior = output.params.prior;
    let bound = Number::LnReal(output.bound.ln_01).round_down();
    let mut metrics = vec![
        build_posterior_bound_metric(output.bound, prior),
        Metric::new("Bayes factor BF₀₁, lower bound", "rlb", bound).remark(describe_bound(output.bound)),
    ];
    if let Some(adaptive) = output.adaptive {
        let factor = adaptive.factor;
        metrics.extend([
            build_posterior_metric("P(H₀ | data) at this n, approx.", "posterior_adaptive", factor, prior),
            build_bayes_factor_metric("BF₀₁ at this n, approx.", "bf_adaptive", factor),
        ]);
    }
    metrics
}

/// The lower bound on P(H₀ | data) against p, for several ξ₀.
pub fn build_bound_figure(output: &PValueOutput) -> Figure {
    let mut figure = build_posterior_axes("The lower bound at each p", output.params.p);
    figure.y = Axis::linear("Lower bound on P(H₀ | data)").starting_at(0.0);
    figure = figure.mark(
        "ξ₀ = 1",
        ColourRole::Null,
        Shape::Line(output.uniform_curve.points.clone()),
    );
    for (index, curve) in (0..).zip(&output.published_curves) {
        let line = Shape::Line(curve.points.clone());
        figure = figure.dashed(curve.xi0.to_string(), ColourRole::Series(index), line);
    }
    if let Some(curve) = &output.custom_curve {
        let line = Shape::Line(curve.points.clone());
        figure = figure.mark(format_input(curve.xi0), ColourRole::UserValue, line);
    }
    let caption = "The bound gives H₁ its best case among Beta distributions of p, whatever the sample size. The \
                   dashed curves are for conservative tests, such as Fisher's.";
    figure
        .mark("Your p", ColourRole::UserValue, Shape::Marker(output.observed_point))
        .caption(caption)
}

/// P(H₀ | data) against the sample size, at the observed p-value.
pub fn build_sample_size_figure(output: &PValueOutput) -> Figure {
    let prior = output.params.prior;
    let curve = Shape::Line(output.sample_size_curve.clone());
    let bound = Shape::HorizontalLine(output.bound.posterior(prior).get());
    let marker = output
        .adaptive
        .map(|adaptive| Shape::Marker((adaptive.sample_size as f64, adaptive.factor.posterior(prior).get())));
    let caption = "Lindley's paradox: in a large enough study, this same p-value is evidence for H₀, since a real \
                   effect would have given a far smaller one.";
    Figure::new(
        "lindley",
        "The same p in larger studies",
        Axis::log("Sample size, n"),
        Axis::unit("P(H₀ | data)"),
    )
    .mark("Adjusted for sample size", ColourRole::Result, curve)
    .dashed("Lower bound", ColourRole::Null, bound)
    .mark("Your n", ColourRole::UserValue, marker)
    .caption(caption)
}

fn add_required_p_section(report: &mut Report, output: &PValueOutput) {
    let target = format_input(output.params.target_posterior.get());
    report.add_heading(format!("Which p would bring P(H₀ | data) down to {target}?"));
    let mut metrics = vec![build_required_p_metric(
        "By the lower bound",
        "p_needed_bound",
        output.required_p_by_bound,
        "necessary, but not sufficient",
    )];
    if let Some(adaptive) = output.adaptive {
        metrics.push(build_required_p_metric(
            "At this n, approximately",
            "p_needed_adaptive",
            adaptive.required_p,
            "the more realistic aim",
        ));
    }
    report.add_metrics(metrics);
}

fn build_required_p_metric(label: &str, key: &str, required_p: RequiredPValue, remark: &str) -> Metric {
    let metric = Metric::labelled(label);
    match required_p {
        RequiredPValue::AtMost(p) => metric
            .with_number("p ≤", key, Number::from(p).round_down())
            .remark(remark),
        RequiredPValue::Any => metric.remark("any p: the prior is low enough already"),
    }
}

fn build_calibration_table(output: &PValueOutput) -> Table {
    let prior = output.params.prior;
    let mut columns = vec!["p-value", "BF₀₁ at least", "BF₁₀ at most", "P(H₀ | data) at least"];
    let mut caption = "BF₀₁ below 1 favours H₁; BF₁₀ is its reciprocal.".to_owned();
    if output.adaptive.is_some() {
        columns.extend([
            "BF₀₁ adjusted for n",
            "The same, at ξ₀ = 1",
            "P(H₀ | data) adjusted for n",
        ]);
        caption += " The adjusted values are approximate.";
    }
    let rows = output.rows.iter().map(|calibrated| {
        let mut row = row![
            Number::from(calibrated.p),
            Number::LnReal(calibrated.bound.ln_01).round_down(),
            Number::LnReal(-calibrated.bound.ln_01).round_up(),
            Number::from(calibrated.bound.posterior(prior)).round_down()
        ];
        if let Some(factors) = calibrated.adaptive {
            row.cells.push(Number::LnReal(factors.at_xi0.ln_01).into());
            row.cells.push(Number::LnReal(factors.uniform.ln_01).into());
            row.cells.push(Number::from(factors.at_xi0.posterior(prior)).into());
        }
        row.marked(calibrated.p == output.params.p)
    });
    Table::new("calibration", "Familiar p-values as evidence", &columns)
        .rows(rows)
        .caption(caption)
}

/// The link to `evidence/alpha`, which needs a sample size.
fn build_adaptive_level_action(params: &PValueParams, form: &Form) -> Option<Action> {
    let link = Link::new("evidence/alpha")
        .with("n", params.sample_size?)
        .with("q", params.parameter_count)
        .with("p", form.raw_value("p").unwrap_or(DEFAULT_P));
    let label = "Does this p survive a level that adapts to n?";
    Some(Action::new(label, copy_inputs(form, &["c"], link)))
}
