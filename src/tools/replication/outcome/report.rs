//! The report of `replication/outcome`.

use super::figure::build_estimates_figure;
use crate::analysis::replication::outcome::{OutcomeOutput, ReplicationVerdict};
use crate::report::{Action, Metric, Number, Report, Table};
use crate::row;
use crate::stats::LnProbability;
use crate::stats::evidence::reported::ReportedScale;
use crate::stats::replication::StudyEstimate;
use crate::tools::common::format::{format_coverage, format_equation, format_input};
use crate::tools::common::replication_link::ReplicationLink;
use crate::tools::evidence::sentences::describe_bayes_factor;

/// The fewest significant digits of a p-value in a sentence.
const MIN_P_DIGIT_COUNT: usize = 2;

pub fn build_report(output: &OutcomeOutput) -> Report {
    let mut report = Report::new(get_headline(output.verdict), write_detail(output));
    let threshold = format!("one-sided, against {}", format_input(output.params.alpha.get() / 2.0));
    report.add_metrics([
        Metric::new("Two-trials p", "p_two_trials", output.two_trials_p.into()).remark(&threshold),
        Metric::new("Sceptical p", "p_sceptical", output.sceptical_p.into()).remark(&threshold),
        Metric::new("Estimates differ, p", "p_q", output.q_test_p.into()).remark("Q test, two-sided"),
        Metric::new("Replication BF₀₁", "bf01", Number::LnReal(output.bayes_factor.ln_01))
            .remark(describe_bayes_factor(output.bayes_factor)),
    ]);
    report.add_figure(build_estimates_figure(output));
    report.add_table(build_criteria_table(output));
    report.add_metrics(build_secondary_metrics(output));
    report.add_note(
        "An original that was published because it was significant tends to overstate its effect. The Q test and the \
         Bayes factor take its estimate at face value, so they can count against a real but smaller effect.",
        None,
    );
    let original = output.params.studies.original;
    let link_inputs = ReplicationLink {
        alpha: Some(output.params.alpha),
        ..ReplicationLink::default()
    };
    let forecast_link = link_inputs.build_from_estimate(original.estimate, original.standard_error);
    report.add_actions([forecast_link.map(|link| Action::new("Forecast a repeat from the original alone", link))]);
    report.methods = write_methods(output);
    report
}

fn get_headline(verdict: ReplicationVerdict) -> &'static str {
    match verdict {
        ReplicationVerdict::Replicated => "It replicated: both studies are significant, in the same direction.",
        ReplicationVerdict::ReplicationNotSignificant => {
            "It did not replicate: the original is significant, and the replication is not."
        }
        ReplicationVerdict::Reversed => {
            "It did not replicate: the replication is significant in the opposite direction."
        }
        ReplicationVerdict::OnlyReplicationSignificant => {
            "Only the replication is significant, so the original had no finding to confirm."
        }
        ReplicationVerdict::NeitherSignificant => "Neither study is significant, so there is no finding to confirm.",
    }
}

/// "p = 0.012", with enough digits to differ from `threshold`.
fn format_p_value(p: LnProbability, threshold: f64) -> String {
    let text = Number::from(p).format_distinct(Number::Probability(threshold), MIN_P_DIGIT_COUNT);
    format_equation("p", text)
}

/// An estimate or a limit on the scale of the inputs.
fn to_input_scale(output: &OutcomeOutput, value: f64) -> Number {
    match output.params.scale {
        ReportedScale::Difference => Number::Real(value),
        ReportedScale::Ratio => Number::LnReal(value),
    }
}

fn write_detail(output: &OutcomeOutput) -> String {
    let alpha = output.params.alpha.get();
    let studies = output.params.studies;
    let describe_study = |study: StudyEstimate| {
        format!(
            "{:.3} ({})",
            to_input_scale(output, study.estimate),
            format_p_value(study.compute_p_value(), alpha)
        )
    };
    let comparison = match (output.verdict, output.is_within_prediction_interval) {
        (ReplicationVerdict::ReplicationNotSignificant, true) => {
            "Yet the two do not differ significantly, so this does not show that the effect is absent."
        }
        (ReplicationVerdict::NeitherSignificant, true) => "That does not show that the effect is absent.",
        (_, true) => "The two do not differ significantly.",
        (_, false) => "The two differ by more than chance explains.",
    };
    format!(
        "The estimate was {}, and then {}, tested two-sided at {}. {comparison}",
        describe_study(studies.original),
        describe_study(studies.replication),
        format_input(alpha),
    )
}

fn build_criteria_table(output: &OutcomeOutput) -> Table {
    let format_answer = |is_met: bool| if is_met { "Yes" } else { "No" };
    let rows = [
        row![
            "Two-trials rule",
            format_answer(output.verdict == ReplicationVerdict::Replicated),
            "Are both studies significant, in the same direction?"
        ]
        .marked(true),
        row![
            "Sceptical p-value",
            format_answer(output.is_sceptical_p_significant),
            "Does the replication refute a sceptic whose prior just explains the original away?"
        ],
        row![
            "Prediction interval (Q test)",
            format_answer(output.is_within_prediction_interval),
            "Are the two estimates compatible with one effect, which may be zero?"
        ],
        row![
            "Replication Bayes factor",
            format_answer(output.bayes_factor.ln_01 < 0.0),
            "Does the original's effect predict the replication better than no effect does?"
        ],
    ];
    Table::new(
        "criteria",
        "Four criteria of success",
        &["Criterion", "Met", "What it asks"],
    )
    .rows(rows)
    .caption(
        "The verdict follows the two-trials rule, which is the usual standard and the event that the other pages \
         forecast. The sceptical p-value also penalises an effect that shrinks. An imprecise replication passes the \
         Q test easily, and a Bayes factor near 1 says little.",
    )
}

fn build_secondary_metrics(output: &OutcomeOutput) -> [Metric; 2] {
    let interval = output.prediction_interval;
    let label = format!("{} prediction interval", format_coverage(output.params.alpha));
    let variance_ratio = Number::Real(output.params.studies.compute_variance_ratio());
    [
        Metric::new(
            label,
            "prediction_low",
            to_input_scale(output, interval.lower).round_down(),
        )
        .with_number(
            "to",
            "prediction_high",
            to_input_scale(output, interval.upper).round_up(),
        )
        .remark("for the replication's estimate"),
        Metric::new("Variance ratio, c", "variance_ratio", variance_ratio)
            .remark("about the replication's relative size"),
    ]
}

fn write_methods(output: &OutcomeOutput) -> String {
    let studies = output.params.studies;
    let alpha = output.params.alpha.get();
    let describe_study = |study: StudyEstimate| {
        format!(
            "{}, SE {}",
            Number::Real(study.estimate),
            Number::Real(study.standard_error)
        )
    };
    let (scale, input_scale) = match output.params.scale {
        ReportedScale::Difference => ("", ""),
        ReportedScale::Ratio => (" on the log scale", " for the ratio"),
    };
    format!(
        "The original estimate ({}) and that of the replication ({}) were treated as normally distributed{scale}. The \
         two-trials rule at a one-sided level of {} was {} ({}). The one-sided sceptical p-value (Held 2020), with \
         the golden recalibration (Held, Micheloud and Pawel 2022), was {}. The replication's estimate lay {} the {} \
         prediction interval of {} to {}{input_scale} (Q test, {}). The replication Bayes factor (Verhagen and \
         Wagenmakers 2014) was BF₀₁ = {}, which {}.",
        describe_study(studies.original),
        describe_study(studies.replication),
        format_input(alpha / 2.0),
        if output.verdict == ReplicationVerdict::Replicated {
            "met"
        } else {
            "not met"
        },
        format_p_value(output.two_trials_p, alpha / 2.0),
        format_p_value(output.sceptical_p, alpha / 2.0),
        if output.is_within_prediction_interval {
            "inside"
        } else {
            "outside"
        },
        format_coverage(output.params.alpha),
        to_input_scale(output, output.prediction_interval.lower).round_down(),
        to_input_scale(output, output.prediction_interval.upper).round_up(),
        format_p_value(output.q_test_p, alpha),
        Number::LnReal(output.bayes_factor.ln_01),
        describe_bayes_factor(output.bayes_factor),
    )
}
