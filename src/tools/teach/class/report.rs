//! The report of `class`.

use super::figures::build_likelihood_figure;
use super::simulation::{add_simulation_section, format_input_percentage};
use crate::analysis::teach::class_survey::{ClassOutput, ClassQuestion, HandPosterior, LowPrecision};
use crate::link::Link;
use crate::report::{Action, Metric, Number, Report, Row, Table};
use crate::row;
use crate::stats::Level;
use crate::stats::rrt::Estimate;
use crate::tools::common::format::{format_count, format_qualified, quote_text};
use crate::tools::rrt::prevalence::{add_contradiction_warning, build_interval_metric, build_prevalence_metric};
use crate::tools::teach::instructions::build_class_questionnaire;
use crate::tools::teach::questions::{open_earlier_question, reword_last_question};

/// The words and the result key for one position of the hand.
#[derive(Clone, Copy)]
struct HandWording {
    label: &'static str,
    key: &'static str,
    /// Follows the prevalence, which is the prior.
    prior_phrase: &'static str,
}

const RAISED_HAND: HandWording = HandWording {
    label: "True yes, given a raised hand",
    key: "trait_if_yes",
    prior_phrase: "before the hand went up",
};
const LOWERED_HAND: HandWording = HandWording {
    label: "True yes, given a lowered hand",
    key: "trait_if_no",
    prior_phrase: "before the hand stayed down",
};

pub fn build_report(output: &ClassOutput, link: &Link) -> Report {
    let question = &output.params.current;
    let mut report = Report::new(&question.text, format_detail(output));
    report.add_metrics(build_key_metrics(output));
    // Ends the blocks above the counters, whose buttons would move if a warning appeared among those blocks.
    report.add_actions(None::<Action>);

    if question.hands.is_empty()
        && let Some(previous) = output.params.earlier.last()
    {
        add_rewording_note(&mut report, previous, link);
    }
    if let Some(counted) = &output.counted {
        add_contradiction_warning(&mut report, question.design.design, &counted.estimate);
        if let Some(low_precision) = counted.low_precision {
            report.add_warning(format_low_precision_warning(low_precision), None);
        }
        report.add_figure(build_likelihood_figure(counted));
        report.methods = format!(
            "Students answered “{}” by show of hands, under {}. {}",
            question.text,
            question.design.format_methods_text(),
            report.detail
        );
    }
    if !output.params.earlier.is_empty() {
        report.add_table(build_earlier_table(output, link));
    }
    add_simulation_section(&mut report, &output.simulation, link);
    report
}

fn format_detail(output: &ClassOutput) -> String {
    let hands = output.params.current.hands;
    if hands.is_empty() {
        let has_statements = build_class_questionnaire(&output.params.current.design).is_some();
        let task = if has_statements {
            "read the two statements"
        } else {
            "roll"
        };
        return format!("Let everyone scan the code and {task}. Then count the students, and the hands.");
    }
    let hand_count = format_count(hands.hand_count, "hand");
    let Some(counted) = &output.counted else {
        return format!("{hand_count} so far. Now count the students taking part, with or without a hand up.");
    };
    let counts = format!("{hand_count} of {}", Number::Count(hands.student_count));
    let Some(interval) = counted.estimate.interval else {
        return format!("A count of {counts} is unlikely under this design, whatever the share of true yeses.");
    };
    let prevalence = Number::Percentage(counted.estimate.prevalence.get());
    let lower = Number::Percentage(interval.lower).round_down();
    let upper = Number::Percentage(interval.upper).round_up();
    let is_on_boundary = prevalence.get() == 0.0 || prevalence.get() == 1.0;
    if is_on_boundary {
        return format!(
            "With {counts}, the best estimate is that {prevalence:.0} would truthfully say yes, \
             but anything from {lower:.0} to {upper:.0} fits (95% CI)."
        );
    }
    let approximate = format_qualified("about", format!("{prevalence:.0}"));
    format!(
        "With {counts}, {approximate} would truthfully say yes, and anything from {lower:.0} to {upper:.0} fits (95% CI)."
    )
}

fn build_key_metrics(output: &ClassOutput) -> Vec<Option<Metric>> {
    let build_placeholder = |label: &str| Some(Metric::labelled(label).remark("once there is a count"));
    let mut metrics = match &output.counted {
        None => vec![
            build_placeholder("Prevalence estimate"),
            build_placeholder("Exact 95% interval"),
        ],
        Some(counted) => vec![
            Some(build_prevalence_metric(&counted.estimate)),
            build_interval_metric(&counted.estimate, Level::NINETY_FIVE_PERCENT),
        ],
    };
    // The more revealing answer comes first, since the presentation view shows three metrics.
    metrics.extend(
        output
            .lowered_posterior
            .map(|posterior| build_posterior_metric(posterior, LOWERED_HAND)),
    );
    metrics.push(build_posterior_metric(output.raised_posterior, RAISED_HAND));
    metrics
}

fn build_posterior_metric(posterior: HandPosterior, wording: HandWording) -> Option<Metric> {
    let HandWording {
        label,
        key,
        prior_phrase,
    } = wording;
    let metric = match posterior {
        HandPosterior::Undefined => return None,
        HandPosterior::Assumed { prevalence, posterior } => {
            let label = format!("{label}, if the share is {}", format_input_percentage(prevalence));
            Metric::new(label, key, posterior.into()).remark("assumed until there is a count")
        }
        HandPosterior::Estimated { prevalence, posterior } => {
            let prior = Number::Percentage(prevalence.get());
            Metric::labelled(label)
                .with_number("", key, posterior.into())
                .remark(format!("{prior:.0} {prior_phrase}"))
        }
        HandPosterior::AtMost { prevalence, posterior } => {
            let limit = Number::Percentage(prevalence.get()).round_up();
            Metric::labelled(label)
                .with_number("at most", key, Number::from(posterior).round_up())
                .remark(format!("if the share is at most {limit:.0}"))
        }
        HandPosterior::AtLeast { prevalence, posterior } => {
            let limit = Number::Percentage(prevalence.get()).round_down();
            Metric::labelled(label)
                .with_number("at least", key, Number::from(posterior).round_down())
                .remark(format!("if the share is at least {limit:.0}"))
        }
    };
    Some(metric)
}

fn format_low_precision_warning(low_precision: LowPrecision) -> String {
    let width_clause = low_precision
        .excessive_width
        .map_or_default(|width| format!(": the interval spans about {:.0} points", 100.0 * width));
    let size = Number::Real(low_precision.recommended_size);
    format!(
        "This class is too small to tell much{width_clause}. \
         To get within 10 points either way takes about {size} students."
    )
}

/// Offers to move the count of `previous` to the current text, in case the edit only corrected the wording.
fn add_rewording_note(report: &mut Report, previous: &ClassQuestion, link: &Link) {
    let text = format!(
        "The count of {} stays with {}. Did you only correct its wording?",
        format_count(previous.hands.hand_count, "hand"),
        quote_text(&previous.text)
    );
    report.add_note(
        text,
        Some(Action::new("Use that count here", reword_last_question(link))),
    );
}

fn build_earlier_table(output: &ClassOutput, link: &Link) -> Table {
    let mut rows = Vec::new();
    for (index, question) in output.params.earlier.iter().enumerate() {
        let question_link = open_earlier_question(link, index);
        rows.push(build_earlier_row(
            question,
            output.earlier_estimates[index],
            question_link,
        ));
    }
    let columns = [
        "Question",
        "Design",
        "Hands up",
        "Students",
        "Estimate",
        "95% lower",
        "95% upper",
    ];
    Table::new("questions", "Earlier questions", &columns)
        .rows(rows)
        .caption("Choose a question to return to it. The current question keeps its count.")
}

fn build_earlier_row(question: &ClassQuestion, estimate: Option<Estimate>, link: Link) -> Row {
    let interval = estimate.and_then(|estimate| estimate.interval);
    row![
        Action::new(&question.text, link),
        question.design.template.short_name(),
        Number::Count(question.hands.hand_count),
        question
            .hands
            .to_answers()
            .map(|answers| Number::Count(answers.total())),
        estimate.map(|estimate| Number::from(estimate.prevalence)),
        interval.map(|interval| Number::Probability(interval.lower).round_down()),
        interval.map(|interval| Number::Probability(interval.upper).round_up()),
    ]
}
