//! The report of `evidence/models`.

use super::coefficients::{build_coefficients_table, describe_coefficient};
use super::figures::{LabelledEvidence, build_levels_figure};
use crate::analysis::columns::{Predictor, Variable};
use crate::analysis::evidence::forecast_input::{ForecastInput, ForecastStatistic};
use crate::analysis::evidence::models::{AdditionEvidence, ModelComparisonOutput};
use crate::form::Form;
use crate::report::{Action, Metric, Number, Report, Row, Table};
use crate::row;
use crate::stats::evidence::Addition;
use crate::stats::evidence::reported::Test;
use crate::stats::{Error, Level, LnProbability};
use crate::tools::common::forecast::build_forecast_action;
use crate::tools::common::format::{format_equation, format_input, format_list, quote_text};
use crate::tools::data::build_row_metrics;
use crate::tools::evidence::SOURCE;
use crate::tools::evidence::metrics::{build_bayes_factor_metric, build_p_value_metric, build_posterior_metric};
use crate::tools::evidence::sentences::{BAYES_FACTOR_NOTE, describe_bayes_factor, describe_posterior};
use crate::tools::evidence::significance::Significance;

/// A sentence counts the predictors if there are more than this.
const MAX_NAMED_PREDICTOR_COUNT: usize = 4;
const ROWS_PER_TABLE_PAGE: u64 = 25;

/// `None` if several columns enter.
fn build_addition_forecast_action(addition: &Addition, alpha: Level) -> Option<Action> {
    let distribution = addition.null_distribution();
    let test = Test::F {
        numerator_df: distribution.numerator_df,
        denominator_df: distribution.denominator_df,
    };
    let input = ForecastStatistic::from_test(test, addition.f).map(|statistic| ForecastInput { statistic, alpha });
    build_forecast_action(input, Some(addition.row_count))
}

pub fn build_report(output: &ModelComparisonOutput<'_>, form: &Form) -> Report {
    let params = &output.models.params;
    let joint = &output.joint;
    let pbic_significance = Significance {
        p: Some(joint.p_value),
        level: &joint.pbic_level,
        alpha: output.alpha,
    };
    let verdict = pbic_significance.describe().expect("the p-value is given");
    let headline = format!(
        "For adding {} to {}, {verdict}.",
        format_predictors(&params.entering),
        format_predictors(&params.kept)
    );
    let detail = format!(
        "The approximate Bayes factor {}. {}",
        describe_bayes_factor(joint.bayes_factor),
        describe_posterior(
            "of the smaller model",
            "approximately",
            joint.bayes_factor,
            output.prior
        )
    );
    let mut report = Report::new(headline, detail);
    report.add_metrics([
        Some(
            build_p_value_metric(
                form,
                "p-value, F test",
                joint.p_value,
                joint.addition.pbic(),
                &["prior"],
            )
            .with_extra_link(build_addition_forecast_action(&joint.addition, output.alpha)),
        ),
        pbic_significance.build_metric("Adaptive level, PBIC", "alpha_pbic"),
        Some(build_bayes_factor_metric(
            "Bayes factor BF₀₁, approx.",
            "bf01",
            joint.bayes_factor,
        )),
        Some(build_posterior_metric(
            "P(H₀ | data)",
            "posterior",
            joint.bayes_factor,
            output.prior,
        )),
    ]);
    pbic_significance.add_warning(&mut report, "PBIC level");
    let rows = label_additions(output);
    report.add_figure(build_levels_figure(&rows, output.alpha));
    report.add_metrics(build_fit_metrics(joint));
    report.add_metrics(build_row_metrics(&output.models.rows));
    report.add_table(build_additions_table(&rows, output.alpha));
    if let Some(table) = build_coefficients_table(&rows, &output.models.terms, output.alpha, ROWS_PER_TABLE_PAGE) {
        report.add_table(table);
    }
    report.add_note(BAYES_FACTOR_NOTE, None);
    report.add_collapsible("Other calibrations", |section| {
        add_other_calibrations(section, output, &rows)
    });
    report.methods = format!("{} {}", format_methods(output, &verdict), report.detail);
    report
}

fn format_predictors(predictors: &[Predictor]) -> String {
    if predictors.is_empty() {
        return "the intercept".to_owned();
    }
    if predictors.len() > MAX_NAMED_PREDICTOR_COUNT {
        return format!("{} columns", predictors.len());
    }
    let names: Vec<String> = predictors
        .iter()
        .map(|predictor| quote_text(&predictor.column().name))
        .collect();
    format_list(&names)
}

fn format_f_statistic(addition: &Addition) -> String {
    let residual_df = addition.row_count - addition.coefficient_count;
    format!("F({}, {residual_df}) = {}", addition.q, Number::Real(addition.f))
}

fn format_methods(output: &ModelComparisonOutput<'_>, verdict: &str) -> String {
    let params = &output.models.params;
    format!(
        "We compared linear models of {} with and without {}, keeping {}, on {} complete rows: {}, {}.{} Under the \
         PBIC calibration of α = {}, {verdict} ({SOURCE}, with a penalty that does not depend on units).",
        quote_text(&params.response.column.name),
        format_predictors(&params.entering),
        format_predictors(&params.kept),
        Number::Count(output.joint.addition.row_count),
        format_f_statistic(&output.joint.addition),
        format_equation("p", Number::from(output.joint.p_value)),
        describe_coefficient(output.models, output.alpha),
        format_input(output.alpha.get()),
    )
}

/// The joint addition, then the single ones.
fn label_additions<'a>(output: &'a ModelComparisonOutput<'_>) -> Vec<LabelledEvidence<'a>> {
    let entering = &output.models.params.entering;
    let joint_label = match entering.as_slice() {
        [predictor] => &predictor.column().name,
        _ => "All together",
    };
    let mut rows = vec![LabelledEvidence {
        label: joint_label,
        evidence: &output.joint,
    }];
    for (predictor, evidence) in entering.iter().zip(&output.singles) {
        rows.push(LabelledEvidence {
            label: &predictor.column().name,
            evidence,
        });
    }
    rows
}

fn build_fit_metrics(evidence: &AdditionEvidence) -> [Metric; 3] {
    let addition = &evidence.addition;
    let kept_r_squared = Number::Probability(addition.kept_r_squared);
    [
        Metric::new("Test statistic", "f", Number::Real(addition.f)).remark(format_f_statistic(addition)),
        Metric::new(
            "Effective sample size, nᵉ",
            "n_effective",
            Number::Real(addition.effective_size),
        ),
        Metric::new("Variance explained, R²", "r2_kept", kept_r_squared).with_number(
            "→",
            "r2",
            Number::Probability(addition.r_squared),
        ),
    ]
}

fn add_other_calibrations(section: &mut Report, output: &ModelComparisonOutput<'_>, rows: &[LabelledEvidence<'_>]) {
    section.add_paragraph(
        "The answer above uses PBIC, the prior-based Bayesian information criterion, because it allows for leverage \
         and has a matching Bayes factor. The simple level uses standardised predictors. The published level, of \
         Pérez et al. (2022), changes with the units of a predictor, so do not use it.",
    );
    let joint = &output.joint;
    let simple_significance = Significance {
        p: Some(joint.p_value),
        level: &joint.simple_level,
        alpha: output.alpha,
    };
    let determinant_ratio = Metric::new("Determinant ratio, b", "b", Number::LnReal(joint.addition.ln_b));
    section.add_metrics([
        simple_significance.build_metric("Adaptive level, simple", "alpha_simple"),
        convert_level(&joint.published_level)
            .map(|level| Metric::new("Published level", "alpha_simple_published", level)),
        Some(determinant_ratio.remark(format!(
            "{} if standardised",
            Number::LnReal(joint.addition.ln_b_unit_free)
        ))),
    ]);
    simple_significance.add_warning(section, "simple level");
    let build_row = |labelled: &LabelledEvidence<'_>| {
        let evidence = labelled.evidence;
        row![
            labelled.label,
            Number::LnReal(evidence.addition.ln_b),
            convert_level(&evidence.simple_level),
            convert_level(&evidence.published_level),
        ]
    };
    let headers = ["Entering", "Determinant ratio, b", "Simple level", "Published level"];
    let table = Table::new("calibrations", "Other levels for each column", &headers);
    section.add_table(table.in_pages(ROWS_PER_TABLE_PAGE, rows.iter().map(build_row).collect()));
}

fn convert_level(level: &Result<LnProbability, Error>) -> Option<Number> {
    level.as_ref().ok().map(|&level| Number::from(level))
}

fn build_additions_table(rows: &[LabelledEvidence<'_>], alpha: Level) -> Table {
    let headers = [
        "Entering",
        "q",
        "Coefficient",
        "F",
        "p",
        "PBIC level",
        "BF₀₁",
        "P(H₀ | data)",
        "Replication",
    ];
    Table::new("models", "Each column after the kept ones", &headers)
        .in_pages(
            ROWS_PER_TABLE_PAGE,
            rows.iter().map(|row| build_addition_row(row, alpha)).collect(),
        )
        .caption(
            "Only the coefficient changes with a column's units. A column of categories enters as q \
             indicators. A level is empty where its formula gives no probability.",
        )
}

fn build_addition_row(labelled: &LabelledEvidence<'_>, alpha: Level) -> Row {
    let evidence = labelled.evidence;
    let addition = &evidence.addition;
    row![
        labelled.label,
        Number::Count(addition.q),
        addition.slope.map(Number::Real),
        Number::Real(addition.f),
        Number::from(evidence.p_value),
        convert_level(&evidence.pbic_level),
        Number::LnReal(evidence.bayes_factor.ln_01),
        Number::from(evidence.posterior),
        build_addition_forecast_action(addition, alpha),
    ]
}
