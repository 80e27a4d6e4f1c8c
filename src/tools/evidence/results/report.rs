//! The report of `evidence/results`.

use super::annotated_text::build_annotated_text;
use super::table::build_findings_table;
use crate::analysis::evidence::results::{FindingCounts, Findings, ResultsOutput, WEAK_EVIDENCE_POSTERIOR};
use crate::report::{ColourRole, Figure, Metric, Number, Report, Shape};
use crate::stats::Level;
use crate::tools::common::format::{format_count, format_input};
use crate::tools::data::build_row_metrics;
use crate::tools::evidence::BOUND_SOURCE;
use crate::tools::evidence::figures::{add_bound_curve, build_posterior_axes};

pub fn build_report(output: &ResultsOutput) -> Report {
    let counts = output.counts;
    let mut report = if counts.found == 0 {
        Report::new(
            "No test or p-value was found.",
            "Reports look like t(28) = 2.20, p = .036, or OR 1.8, 95% CI 1.1 to 2.9, or just p < .05.",
        )
    } else {
        Report::new(format_headline(counts), format_detail(counts, output.params.alpha))
    };
    report.add_metrics([
        Metric::new("Found", "found", Number::Count(counts.found)),
        Metric::new("Checked", "checked", Number::Count(counts.checked)).remark("against a statistic"),
        Metric::new("Inconsistent", "inconsistent", Number::Count(counts.inconsistent))
            .remark(format!("{} on the other side of α", counts.decision_errors)),
        Metric::new("Impossible", "impossible", Number::Count(counts.impossible)),
        Metric::new(
            "Decided by rounding",
            "rounding",
            Number::Count(counts.depends_on_rounding),
        ),
    ]);
    if let Findings::Text { text, findings } = &*output.findings {
        report.blocks.push(build_annotated_text(text, findings));
    }
    if counts.found > 0 {
        report.add_table(build_findings_table(output));
        report.add_figure(build_findings_figure(output));
    }
    if let Findings::Column(findings) = &*output.findings {
        report.add_metrics(build_row_metrics(&findings.rows));
    }
    report.methods = format_methods(counts, output.params.prior);
    report
}

fn format_count_with_verb(count: u64, singular: &str, plural: &str) -> String {
    let verb = if count == 1 { singular } else { plural };
    format!("{} {verb}", Number::Count(count))
}

fn format_headline(counts: FindingCounts) -> String {
    let found = format_count(counts.found, "result");
    let inconsistent = match counts.inconsistent {
        0 => "none is".to_owned(),
        count => format_count_with_verb(count, "is", "are"),
    };
    let mut headline = if counts.checked == 0 {
        format!("Found {found}, with no p-value that could be checked against a statistic.")
    } else if counts.checked == counts.found {
        format!("Checked {found}: {inconsistent} inconsistent.")
    } else {
        format!(
            "Checked {} of {found}: {inconsistent} inconsistent.",
            Number::Count(counts.checked)
        )
    };
    if counts.impossible > 0 {
        headline += &format!(
            " {} impossible.",
            format_count_with_verb(counts.impossible, "result is", "results are")
        );
    }
    if counts.unreadable > 0 {
        headline += &format!(
            " {} unreadable.",
            format_count_with_verb(counts.unreadable, "result is", "results are")
        );
    }
    headline
}

fn format_detail(counts: FindingCounts, alpha: Level) -> String {
    format!(
        "Significant at {}: {}. Of those with an exact p, {} H₀ a probability above {WEAK_EVIDENCE_POSTERIOR}.",
        format_input(alpha.get()),
        Number::Count(counts.significant),
        format_count_with_verb(counts.weak, "still leaves", "still leave"),
    )
}

fn format_methods(counts: FindingCounts, prior: Level) -> String {
    let consistency = if counts.checked == 0 {
        "No p-value could be checked against a statistic.".to_owned()
    } else {
        format!(
            "We checked {} against their statistics, allowing for rounding. Inconsistent: {}.",
            Number::Count(counts.checked),
            Number::Count(counts.inconsistent)
        )
    };
    format!(
        "We extracted {}. {consistency} Impossible: {}. Lower bounds on P(H₀ | data) use a prior of {} and the bound \
         −e p ln p of {BOUND_SOURCE}.",
        format_count(counts.found, "result"),
        Number::Count(counts.impossible),
        format_input(prior.get()),
    )
}

fn build_findings_figure(output: &ResultsOutput) -> Figure {
    let axes = build_posterior_axes("How much each p-value can show", output.min_plotted_p);
    add_bound_curve(axes, &output.bound_curve, 1.0)
        .mark(
            "Findings",
            ColourRole::UserValue,
            Shape::Dots(output.plotted_findings.clone()),
        )
        .caption(
            "Even read as generously as possible, a p-value leaves H₀ at least this probable. Those below a \
             millionth are drawn there, and of many findings an even sample is drawn.",
        )
}
