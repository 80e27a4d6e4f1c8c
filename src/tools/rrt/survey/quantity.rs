//! The fields and the report of a survey whose answers are scrambled quantities.

use super::answers::read_optional_group;
use super::quantity_groups::add_group_section;
use super::quantity_summary::{QuantitySummary, set_overflow_error};
use super::sampling_fields::{
    add_sampling_warnings, add_simple_sampling_note, describe_sampling_design, read_sampling_design, set_sampling_error,
};
use super::unrelated_quantity::run_unrelated_quantity;
use crate::analysis::rrt::survey::quantity::{QuantityError, QuantityOutput, QuantityParams, estimate_quantity};
use crate::form::{Choice, Form, FormError, FormResult};
use crate::report::{Metric, Number, Report};
use crate::runtime::RunContext;
use crate::stats::rrt::{Scrambling, ScramblingModel};
use crate::tools::common::fields::read_confidence;
use crate::tools::common::format::{format_count, format_input};
use crate::tools::data::{DataInput, Source, build_row_metrics, describe_exclusions};

/// Larger magnitudes are typing errors in any unit.
const MAX_SCRAMBLER_MEAN: f64 = 1e15;
/// The mean of the random numbers in the simulated example.
const EXAMPLE_SCRAMBLER_MEAN: &str = "10";

#[derive(Clone, Copy)]
enum ScramblingKind {
    Additive,
    Multiplicative,
    BarLev,
    Forced,
}

/// `None` is the design for two groups, which needs no known scrambler.
const SCRAMBLING_KINDS: [Choice<Option<ScramblingKind>>; 5] = [
    Choice::new("additive", "Additive", Some(ScramblingKind::Additive)),
    Choice::new(
        "multiplicative",
        "Multiplicative (Eichhorn–Hayre)",
        Some(ScramblingKind::Multiplicative),
    ),
    Choice::new("bar-lev", "Optional multiplier (Bar-Lev)", Some(ScramblingKind::BarLev)),
    Choice::new("forced", "Forced or unrelated number", Some(ScramblingKind::Forced)),
    Choice::new("unrelated-unknown", "Unrelated quantity, two groups", None),
];

/// A scrambling with the inputs that define it.
#[derive(Clone, Copy)]
struct ScramblingInput {
    model: ScramblingModel,
    scrambler_mean: f64,
    scrambling: Scrambling,
}

/// Continues the "Design" group, reads every later one, and builds the report.
pub async fn run_quantity_survey(form: &Form, context: &RunContext, data: &DataInput<'_>) -> FormResult<Report> {
    let kind = form
        .select("scrambling", "Scrambling", &SCRAMBLING_KINDS)
        .read_with_default("additive");
    let input = kind.transpose().map(|kind| read_scrambling(form, data, kind?));
    if data.source == Source::Typed {
        return Err(form.set_error(
            "source",
            "Scrambled quantities need a column of answers. Open or paste them as a file.",
        ));
    }
    let Some(input) = input else {
        return run_unrelated_quantity(form, data);
    };
    form.begin_group("Answers");
    let answer = data
        .read_column("answer", "Scrambled answers", "answer")
        .and_then(|column| data.read_numeric("answer", column));
    let group = read_optional_group(data, "");
    let sampling = read_sampling_design(form, data);
    form.begin_collapsed_group("More options");
    let confidence = read_confidence(form);
    let row_filter = data.read_row_filter();
    let input = input?;
    let params = QuantityParams {
        answer: answer?,
        scrambling: input.scrambling,
        group: group?,
        sampling: sampling?,
        row_filter: row_filter?,
        confidence: confidence?,
    };
    let pace = context.progress_scope("Comparing the groups", 0, 1);
    let output = estimate_quantity(params, &pace)
        .await
        .map_err(|error| set_quantity_error(form, &error))?;
    Ok(data.annotate_report(build_report(&output, input)))
}

fn set_quantity_error(form: &Form, error: &QuantityError) -> FormError {
    match error {
        QuantityError::NoAnswers(rows) => {
            form.set_error("answer", format!("No answers are left. {}", describe_exclusions(rows)))
        }
        QuantityError::Sampling(error) => set_sampling_error(form, error),
        QuantityError::Overflow => set_overflow_error(form),
    }
}

fn read_scrambling(form: &Form, data: &DataInput<'_>, kind: ScramblingKind) -> FormResult<ScramblingInput> {
    // Only the user knows the randomiser behind a file.
    let scrambler_mean = form
        .real(
            "scrambler_mean",
            "Mean of the random number",
            -MAX_SCRAMBLER_MEAN..=MAX_SCRAMBLER_MEAN,
        )
        .read_optional_with_default("", data.get_example_default(EXAMPLE_SCRAMBLER_MEAN))
        .and_then(|mean| {
            mean.ok_or_else(|| form.set_error("scrambler_mean", "Enter the mean of the randomiser's numbers."))
        });
    let read_truth_probability = || {
        form.probability("p_truth", "Probability of reporting the true value")
            .read_optional_with_default("", data.get_example_default("0.5"))?
            .ok_or_else(|| form.set_error("p_truth", "Enter how often the randomiser asks for the true value."))
    };
    let model = match kind {
        ScramblingKind::Additive => ScramblingModel::Additive,
        ScramblingKind::Multiplicative => ScramblingModel::Multiplicative,
        ScramblingKind::BarLev => ScramblingModel::BarLev(read_truth_probability()?),
        ScramblingKind::Forced => ScramblingModel::Forced(read_truth_probability()?),
    };
    let scrambler_mean = scrambler_mean?;
    let Ok(scrambling) = Scrambling::new(model, scrambler_mean) else {
        if let ScramblingModel::Forced(_) = model {
            return Err(form.set_error("p_truth", "Nobody would report the true value. This must be above 0."));
        }
        let message = "With this mean, the true value is multiplied by 0 on average, so its mean cannot be estimated.";
        return Err(form.set_error("scrambler_mean", message));
    };
    Ok(ScramblingInput {
        model,
        scrambler_mean,
        scrambling,
    })
}

fn build_report(output: &QuantityOutput, input: ScramblingInput) -> Report {
    let mean = output.overall.mean;
    let mut summary = QuantitySummary::new(mean, output.overall.interval, output.params.confidence);
    if !output.is_simple_sample
        && mean.degrees_of_freedom > 0
        && let Some(effect) = mean.design_effect
    {
        summary
            .metrics
            .push(Metric::new("Design effect", "deff", Number::Real(effect)));
    }
    let answers_text = format_count(mean.row_count, "answer");
    let procedure = describe_procedure(input);
    let mut report = Report::new(
        summary.format_headline(),
        format!("That follows from {answers_text}. {procedure}."),
    );
    report.add_metrics(summary.metrics);
    add_warnings(&mut report, output);
    report.methods = format!(
        "{procedure} ({}). The mean of {answers_text}, each transformed to be unbiased for the true value, was \
         {}.",
        get_citation(input.model),
        summary.estimate_text
    );
    if !output.is_simple_sample {
        report.methods += &format!(
            " The analysis allows for {}.",
            describe_sampling_design(&output.params.sampling)
        );
    }
    if let Some(groups) = &output.groups {
        add_group_section(&mut report, groups, mean.row_count, output.params.confidence);
    }
    report.add_metrics(build_row_metrics(&output.rows));
    report
}

fn add_warnings(report: &mut Report, output: &QuantityOutput) {
    if let Some(skewness) = output.overall.excessive_skewness {
        let text = format!(
            "The answers are too skewed for their number (skewness {}), so the interval is likely to miss the true \
             mean more often than its level says.",
            Number::Fixed(skewness)
        );
        report.add_warning(text, None);
    } else if output.overall.interval.is_none() {
        report.add_warning(
            "These answers give no estimate of their variance, so there is no interval.",
            None,
        );
    }
    if output.is_simple_sample {
        add_simple_sampling_note(report);
    } else {
        add_sampling_warnings(
            report,
            &output.single_cluster_strata,
            output.overall.mean.degrees_of_freedom,
        );
    }
}

fn describe_procedure(input: ScramblingInput) -> String {
    let number = format!("a random number with mean {}", Number::Precise(input.scrambler_mean));
    match input.model {
        ScramblingModel::Additive => format!("Each respondent reported the true value plus {number}"),
        ScramblingModel::Multiplicative => format!("Each respondent reported the true value times {number}"),
        ScramblingModel::BarLev(truthful) => format!(
            "Each respondent reported the true value with probability {}, and otherwise its product with {number}",
            format_input(truthful.get())
        ),
        ScramblingModel::Forced(truthful) => format!(
            "Each respondent reported the true value with probability {}, and otherwise {number}",
            format_input(truthful.get())
        ),
    }
}

fn get_citation(model: ScramblingModel) -> &'static str {
    match model {
        ScramblingModel::Additive => "Pollock and Bek 1976",
        ScramblingModel::Multiplicative => "Eichhorn and Hayre 1983",
        ScramblingModel::BarLev(_) => "Bar-Lev, Bobovitch and Boukai 2004",
        ScramblingModel::Forced(_) => "Eriksson 1973",
    }
}
