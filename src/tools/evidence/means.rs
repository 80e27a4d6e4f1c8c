//! `evidence/means`: two means from summary statistics, by p-value and by Bayes factor.

use super::fields::read_prior;
use super::figures::{add_bound_curve, build_posterior_axes};
use super::metrics::{
    EFFECT_HEADING, build_bayes_factor_metric, build_interval_metric, build_p_value_metric, build_posterior_metric,
};
use super::sentences::{BAYES_FACTOR_NOTE, describe_bayes_factor, describe_bound, describe_posterior};
use super::significance::Significance;
use super::{BOUND_SOURCE, SOURCE};
use crate::analysis::evidence::curves::compute_posterior_point;
use crate::analysis::evidence::means::{MeansOutput, MeansParams, compare_means};
use crate::form::{Choice, Form, FormError, FormResult};
use crate::report::{ColourRole, Figure, Metric, Number, Report, Shape, Table};
use crate::row;
use crate::runtime::{Example, RunContext, Tool};
use crate::stats::Error;
use crate::stats::evidence::{BayesFactor, Sample, TwoMeans, Variances};
use crate::tools::common::fields::{create_alpha_field, read_confidence};
use crate::tools::common::forecast::{build_agreement_metrics, build_forecast_action};
use crate::tools::common::format::{format_equation, format_input, format_percent};
use crate::tools::common::p_value::MAX_SAMPLE_SIZE;

pub const TOOL: Tool = Tool {
    route: "evidence/means",
    name: "Two means",
    question: "Do two means really differ?",
    examples: &[
        Example::new("Just significant", "mean1=10.6&sd1=1&n1=25&mean2=10&sd2=1&n2=25"),
        Example::new(
            "Tiny effect, huge study",
            "mean1=100.3&sd1=15&n1=25000&mean2=100&sd2=15&n2=25000",
        ),
        Example::new(
            "Unequal spread",
            "mean1=54&sd1=4&n1=12&mean2=49&sd2=11&n2=60&variances=unequal",
        ),
    ],
    run: |form, context| Box::pin(run(form, context)),
};

const VARIANCE_CHOICES: [Choice<Variances>; 3] = [
    Choice::new("equal", "Equal (Student)", Variances::Equal),
    Choice::new("unequal", "Unequal (Welch)", Variances::Unequal),
    Choice::new("known", "Known (z test)", Variances::Known),
];

/// The largest magnitude of a mean or a standard deviation. Its square is still finite.
const MAX_MAGNITUDE: f64 = 1e100;

const BIC_LABEL: &str = "Adjusted for sample size";
const LINEAR_MODEL_LABEL: &str = "Linear-model approximation";

async fn run(form: &Form, _context: &RunContext) -> FormResult<Report> {
    let params = read_params(form)?;
    let output = compare_means(&params).map_err(|error| set_analysis_error(form, &params, error))?;
    Ok(build_report(&output, form))
}

pub fn read_params(form: &Form) -> FormResult<MeansParams> {
    let first = read_sample(form, 1, 10.6);
    let second = read_sample(form, 2, 10.0);
    form.begin_group("Assumptions");
    let variances = form
        .select("variances", "Variances", &VARIANCE_CHOICES)
        .read_with_default("equal");
    let prior_precision = form
        .real("tau0", "Prior precision, τ₀", 1e-12..=1e12)
        .ratio_slider(0.01, 100.0)
        .hint("Under H₁, the difference is expected to be about 1/√τ₀ standard deviations.")
        .read_with_default(1);
    let prior = read_prior(form);
    form.begin_collapsed_group("More options");
    let alpha = create_alpha_field(form, "Base level, α").read_with_default(0.05);
    let confidence = read_confidence(form);
    Ok(MeansParams {
        first: first?,
        second: second?,
        variances: variances?,
        prior_precision: prior_precision?,
        prior: prior?,
        alpha: alpha?,
        confidence: confidence?,
    })
}

fn read_sample(form: &Form, group_number: u8, default_mean: f64) -> FormResult<Sample> {
    form.begin_group(&format!("Group {group_number}"));
    let mean = form
        .real(&format!("mean{group_number}"), "Mean", -MAX_MAGNITUDE..=MAX_MAGNITUDE)
        .read_with_default(default_mean);
    let sd = form
        .real(&format!("sd{group_number}"), "Standard deviation", 0.0..=MAX_MAGNITUDE)
        .read_with_default(1);
    let size = form
        .count(&format!("n{group_number}"), "Size", 1..=MAX_SAMPLE_SIZE)
        .log_slider(2, 100_000)
        .read_with_default(25);
    Ok(Sample {
        mean: mean?,
        sd: sd?,
        size: size?,
    })
}

/// Shows `error` at the field that caused it.
fn set_analysis_error(form: &Form, params: &MeansParams, error: Error) -> FormError {
    let Error::TooFewObservations { minimum, .. } = error else {
        return form.set_error("sd1", error);
    };
    let field_name = if params.first.size < minimum { "n1" } else { "n2" };
    form.set_error(
        field_name,
        "One observation has no standard deviation. Enter at least 2, or choose known variances.",
    )
}

fn is_welch_test(output: &MeansOutput) -> bool {
    output.params.variances == Variances::Unequal
}

fn get_factor_name(output: &MeansOutput) -> &'static str {
    if is_welch_test(output) {
        "Welch-based Bayes factor"
    } else {
        "exact Bayes factor"
    }
}

fn build_report(output: &MeansOutput, form: &Form) -> Report {
    let prior = output.params.prior;
    let factor = output.factors.normal_prior;
    let significance = Significance {
        p: Some(output.p),
        level: &output.adaptive_level,
        alpha: output.params.alpha,
    };
    let headline = format!(
        "The test gives {}, and the {} {}.",
        format_equation("p", Number::from(output.p)),
        get_factor_name(output),
        describe_bayes_factor(factor)
    );
    let mut report = Report::new(headline, describe_equality_posterior(output));
    let factor_metric = if is_welch_test(output) {
        build_bayes_factor_metric("Bayes factor BF₀₁, approx.", "bf01_welch", factor)
    } else {
        build_bayes_factor_metric("Bayes factor BF₀₁, exact", "bf01", factor)
    };
    let sample_size = output.params.first.size + output.params.second.size;
    report.add_metrics([
        Some(
            build_p_value_metric(form, "p-value, two-sided", output.p, output.pbic, &["prior"])
                .with_extra_link(build_forecast_action(Some(output.forecast_input), Some(sample_size))),
        ),
        significance.build_metric("Adaptive level, PBIC", "alpha_pbic"),
        Some(factor_metric),
        Some(build_posterior_metric("P(H₀ | data)", "posterior", factor, prior)),
    ]);
    significance.add_warning(&mut report, "adaptive level");
    report.add_figure(build_posterior_figure(output));
    report.add_heading(EFFECT_HEADING);
    report.add_metrics(build_effect_metrics(output));
    report.add_metrics(build_agreement_metrics(output.forecast_input, output.agreement));
    report.add_heading("The evidence in detail");
    report.add_note(BAYES_FACTOR_NOTE, None);
    report.add_metrics(build_secondary_metrics(output));
    report.add_table(build_factors_table(output));
    report.methods = write_methods(output, significance);
    report
}

fn describe_equality_posterior(output: &MeansOutput) -> String {
    let qualifier = if is_welch_test(output) { "approximately" } else { "" };
    describe_posterior(
        "that the means are equal",
        qualifier,
        output.factors.normal_prior,
        output.params.prior,
    )
}

/// "t(48) = 2.121", or "z = 2.121".
fn format_statistic(test: TwoMeans) -> String {
    let statistic = Number::Real(test.statistic);
    match test.df() {
        Some(df) => format!("t({:.5}) = {statistic}", Number::Real(df)),
        None => format!("z = {statistic}"),
    }
}

fn build_effect_metrics(output: &MeansOutput) -> [Option<Metric>; 4] {
    let effect = output.effect;
    let confidence = output.params.confidence;
    let difference = Metric::new("Difference", "difference", Number::Real(effect.difference));
    let cohens_d = Metric::new("Cohen's d", "cohens_d", Number::Real(effect.cohens_d));
    let d_method = if is_welch_test(output) {
        "of d, approximate"
    } else {
        "of d"
    };
    [
        Some(difference.remark("group 1 minus group 2")),
        Some(build_interval_metric("ci", effect.interval, confidence).remark("of the difference")),
        Some(cohens_d.remark("in pooled standard deviations")),
        effect
            .cohens_d_interval
            .map(|interval| build_interval_metric("cohens_d", interval, confidence).remark(d_method)),
    ]
}

fn build_secondary_metrics(output: &MeansOutput) -> Vec<Metric> {
    let statistic = Number::Real(output.test.statistic);
    let mut metrics = vec![
        Metric::new("Test statistic", "statistic", statistic).remark(format_statistic(output.test)),
        Metric::new(
            "Effective sample size, nᵉ",
            "n_effective",
            Number::Real(output.pbic.effective_size),
        ),
        Metric::new("PBIC constant, C", "c", Number::Real(output.pbic.constant())),
    ];
    if let Some(factor) = output.equal_variance_factor {
        metrics.push(build_bayes_factor_metric(
            "Exact BF₀₁, were the variances equal",
            "bf01",
            factor,
        ));
    }
    metrics
}

/// P(H₀ | data) against p by each method, in a study of the same size.
pub fn build_posterior_figure(output: &MeansOutput) -> Figure {
    let curves = &output.curves;
    let factor_label = if is_welch_test(output) {
        "Welch-based factor"
    } else {
        "Exact factor"
    };
    let observed_point = compute_posterior_point(output.p, output.factors.normal_prior, output.params.prior);
    let caption = "The lower bound ignores the sample size, and covers only Beta distributions of p under H₁, so in a \
                   very small study the factor can dip under it. The two approximations need only p and the size, and \
                   no prior for the difference.";
    let axes = build_posterior_axes("What each p would mean in a study of this size", output.p);
    add_bound_curve(axes, &curves.bound, 1.0)
        .mark(
            factor_label,
            ColourRole::Result,
            Shape::Line(curves.normal_prior.clone()),
        )
        .dashed(BIC_LABEL, ColourRole::Series(1), Shape::Line(curves.bic.clone()))
        .dashed(
            LINEAR_MODEL_LABEL,
            ColourRole::Series(2),
            Shape::Line(curves.linear_model.clone()),
        )
        .mark("Your result", ColourRole::UserValue, Shape::Marker(observed_point))
        .caption(caption)
}

fn build_factors_table(output: &MeansOutput) -> Table {
    let prior = output.params.prior;
    let build_row = |method: &str, factor: BayesFactor| {
        row![
            method,
            Number::LnReal(factor.ln_01),
            describe_bayes_factor(factor),
            Number::from(factor.posterior(prior))
        ]
    };
    let rows = [
        row![
            "Lower bound",
            Number::LnReal(output.bound.ln_01).round_down(),
            describe_bound(output.bound),
            Number::from(output.bound.posterior(prior)).round_down()
        ],
        build_row(&format!("The {}", get_factor_name(output)), output.factors.normal_prior),
        build_row(BIC_LABEL, output.factors.bic),
        build_row(LINEAR_MODEL_LABEL, output.factors.linear_model),
    ];
    let columns = ["Method", "BF₀₁", "Reading", "P(H₀ | data)"];
    Table::new("factors", "The Bayes factor by four methods", &columns)
        .rows(rows)
        .caption(format!("The lower bound is −e p ln p, of {BOUND_SOURCE}."))
}

fn write_methods(output: &MeansOutput, significance: Significance) -> String {
    let factor = output.factors.normal_prior;
    let test_name = if output.params.variances == Variances::Unequal {
        "Welch's "
    } else {
        ""
    };
    let d_interval = output.effect.cohens_d_interval.map_or_default(|interval| {
        format!(
            ", CI {} to {}",
            Number::Real(interval.lower).round_down(),
            Number::Real(interval.upper).round_up()
        )
    });
    let mut methods = format!(
        "Two means were compared from summary statistics ({test_name}{}, two-sided {}). The difference was {} ({} CI {} to {}; \
         Cohen's d = {}{d_interval}). With a normal prior of precision τ₀ = {} \
         on the standardised difference, the {} was BF₀₁ = {}, which {}. {} The effective sample size ({}) and the \
         PBIC constant (C = {}) follow {SOURCE}.",
        format_statistic(output.test),
        format_equation("p", Number::from(output.p)),
        Number::Real(output.effect.difference),
        format_percent(output.params.confidence),
        Number::Real(output.effect.interval.lower).round_down(),
        Number::Real(output.effect.interval.upper).round_up(),
        Number::Real(output.effect.cohens_d),
        format_input(output.params.prior_precision),
        get_factor_name(output),
        Number::LnReal(factor.ln_01),
        describe_bayes_factor(factor),
        describe_equality_posterior(output),
        Number::Real(output.pbic.effective_size),
        Number::Real(output.pbic.constant()),
    );
    if let Some(verdict) = significance.describe() {
        methods += &format!(" Under the PBIC calibration, {verdict}.");
    }
    methods
}
