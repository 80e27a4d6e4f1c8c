//! The report of `rrt/test`.

use super::adaptive::add_evidence_section;
use super::text::{format_decision, format_detail, format_headline, format_methods};
use crate::analysis::rrt::adaptive::LevelRule;
use crate::analysis::rrt::exact_test::{CountTableRow, ExactTestOutput};
use crate::link::Link;
use crate::report::{Action, Metric, Number, Report, Row, Table};
use crate::row;
use crate::stats::Bounds;
use crate::stats::rrt::RejectionRegion;
use crate::tools::common::format::format_input;
use crate::tools::common::p_value::create_directional_p_value;
use crate::tools::rrt::figures::{build_count_figure, build_mrp_figure, build_rp_figure};
use crate::tools::rrt::hypotheses::format_region;
use crate::tools::rrt::prevalence::{add_contradiction_warning, add_privacy_metrics, build_estimate_metrics};

/// Odd, so that the row in focus is centred.
const COUNT_TABLE_PAGE_SIZE: u64 = 11;

pub fn build_report(output: &ExactTestOutput, link: &Link) -> Report {
    let mut report = Report::new(format_headline(output), format_detail(output));
    report.add_metrics(build_key_metrics(output));
    add_warnings(&mut report, output, link);
    report.add_figure(build_rp_figure(&output.rp_curve).half());
    report.add_figure(build_count_figure(output).half());

    if let Some(observed) = &output.observed {
        report.add_heading("How common is the trait?");
        report.add_metrics(build_estimate_metrics(&observed.estimate, output.params.confidence));
    }

    report.add_heading("What does one answer give away?");
    add_privacy_metrics(
        &mut report,
        output.params.design.design,
        output.hypotheses.null_prevalence,
    );

    add_evidence_section(&mut report, output, link);

    report.add_heading("Reproducibility at every count");
    report.add_metrics(build_model_metrics(output));
    report.add_table(build_count_table(output));

    report.add_heading("Reproducibility before the data are in");
    report.add_metrics(build_mrp_metrics(output));
    report.add_figure(build_mrp_figure(output));

    report.methods = format_methods(output);
    report
}

fn build_key_metrics(output: &ExactTestOutput) -> Vec<Metric> {
    let mut metrics = Vec::new();
    if let Some(observed) = &output.observed {
        let rp = build_bounds_metric("Reproducibility, RP", "rp", observed.decision.rp);
        metrics.push(rp.remark("nonparametric predictive bounds"));
        let sample_size = observed.answers.total();
        metrics.push(create_directional_p_value(
            "p-value",
            "p_value",
            observed.p_value,
            sample_size,
            output.hypotheses.alternative,
            output.hypotheses.alpha,
        ));
    }
    metrics.push(build_region_metric(output.region));

    let alpha = format_input(output.hypotheses.alpha.get());
    let size_remark = match output.params.level_rule {
        LevelRule::Fixed => format!("α = {alpha}"),
        LevelRule::Adaptive => format!("adaptive α = {alpha}"),
    };
    metrics.push(Metric::new("True size", "size", Number::Probability(output.size)).remark(size_remark));

    let power_remark = format!(
        "at π₁ = {}",
        format_input(output.hypotheses.alternative_prevalence.get())
    );
    metrics.push(Metric::new("Power", "power", output.power.into()).remark(power_remark));
    metrics
}

fn build_region_metric(region: RejectionRegion) -> Metric {
    let mut metric = Metric::labelled("Rejection region");
    if let Some(count) = region.lower_critical_value() {
        metric = metric.with_number("≤", "reject_at_most", Number::Count(count));
    }
    if let Some(count) = region.upper_critical_value() {
        let prefix = if region.lower_critical_value().is_some() {
            "or ≥"
        } else {
            "≥"
        };
        metric = metric.with_number(prefix, "reject_at_least", Number::Count(count));
    }
    metric.remark(if region.is_empty() { "empty" } else { "yes answers" })
}

fn build_model_metrics(output: &ExactTestOutput) -> Vec<Metric> {
    let variance = Metric::new(
        "Variance of the estimate under H₀",
        "",
        Number::Real(output.null_variance),
    );
    vec![
        Metric::new("P(yes) under H₀, P₀", "", output.under_null.yes_probability.into()),
        Metric::new(
            "P(yes) under H₁, P₁",
            "",
            output.under_alternative.yes_probability.into(),
        ),
        variance.with_number("= (1/n) ×", "", Number::Real(output.null_unit_variance)),
    ]
}

fn build_mrp_metrics(output: &ExactTestOutput) -> Vec<Metric> {
    let z = format_input(output.params.mrp_threshold.get());
    vec![
        build_bounds_metric("AUMRP under H₀", "aumrp0", output.under_null.aumrp),
        build_bounds_metric("AUMRP under H₁", "aumrp1", output.under_alternative.aumrp),
        build_bounds_metric(&format!("MRP({z}) under H₀"), "mrp0", output.under_null.mrp),
        build_bounds_metric(&format!("MRP({z}) under H₁"), "mrp1", output.under_alternative.mrp),
    ]
}

/// A metric with the keys `<key_prefix>_lower` and `<key_prefix>_upper`.
///
/// Both bounds round to nearest, so that their digits match the paper's tables, whose cells link to this page.
fn build_bounds_metric(label: &str, key_prefix: &str, bounds: Bounds) -> Metric {
    let lower_key = format!("{key_prefix}_lower");
    let upper_key = format!("{key_prefix}_upper");
    let lower = Number::Probability(bounds.lower);
    let upper = Number::Probability(bounds.upper);
    Metric::new(label, &lower_key, lower).with_number("to", &upper_key, upper)
}

fn add_warnings(report: &mut Report, output: &ExactTestOutput, link: &Link) {
    if output.params.manual_threshold.is_some() {
        let action = Action::new("Use α instead", link.clone().without("threshold"));
        report.add_warning(format_threshold_warning(output), Some(action));
    }
    if output.repeat_region.is_empty() {
        report.add_warning(format_empty_region_warning(output), None);
    }
    if !output.hypotheses.is_coherent() {
        let text = "π₁ does not belong to the alternative, so “power” here is only the probability of rejecting at π₁.";
        let action = Action::new("Move π₁", output.hypotheses.add_coherent_prevalence(link.clone()));
        report.add_warning(text, Some(action));
    }
    if let Some(observed) = &output.observed {
        add_contradiction_warning(report, output.params.design.design, &observed.estimate);
    }
}

fn format_threshold_warning(output: &ExactTestOutput) -> String {
    let alpha = output.hypotheses.alpha.get();
    let relation = if output.size > alpha { "above" } else { "within" };
    let size_text = Number::Probability(output.size).format_distinct(Number::Probability(alpha), 4);
    let alpha_text = Number::Probability(alpha).format_distinct(Number::Probability(output.size), 4);
    let level_region = format_region(output.level_region);
    let mut text = format!(
        "The threshold is set by hand. The true size is {size_text}, {relation} α = {alpha_text}. \
         By α alone, {level_region} yes answers would reject H₀."
    );
    if output.repeat_region.n() != output.region.n() {
        text.push_str(" The repeat has another size, so its threshold comes from α.");
    }
    text
}

fn format_empty_region_warning(output: &ExactTestOutput) -> String {
    let summary = if output.region.is_empty() {
        "Neither survey can reject H₀"
    } else {
        "The repeat is too small ever to reject H₀"
    };
    format!(
        "{summary}: even the most extreme count is likelier under H₀ than α allows. \
         Its decision is fixed in advance, so RP says nothing about the trait."
    )
}

fn build_count_table(output: &ExactTestOutput) -> Table {
    let count_table = output.count_table;
    let observed_count = output.params.sample.yes_count();
    let focus_index = observed_count
        .or(output.region.upper_critical_value())
        .or(output.region.lower_critical_value())
        .unwrap_or(count_table.null_mode());
    let columns = [
        "Yes answers",
        "Decision",
        "Lower RP",
        "Upper RP",
        "Probability under H₀",
        "Probability under H₁",
    ];
    let caption = format!(
        "The repeat asks {}, and rejects H₀ at {} yes answers.",
        Number::Count(output.repeat_region.n()),
        format_region(output.repeat_region)
    );
    let build_rows = move |yes_counts| {
        let rows = count_table.compute_rows(yes_counts);
        rows.iter().map(|row| build_count_row(row, observed_count)).collect()
    };
    let row_count = output.region.n() + 1;
    Table::new("rp", "Lower and upper RP", &columns).caption(caption).paged(
        row_count,
        COUNT_TABLE_PAGE_SIZE,
        focus_index,
        build_rows,
    )
}

fn build_count_row(row: &CountTableRow, observed_count: Option<u64>) -> Row {
    row![
        Number::Count(row.yes_count),
        format_decision(row.decision),
        Number::Probability(row.decision.rp.lower),
        Number::Probability(row.decision.rp.upper),
        Number::from(row.null_probability),
        Number::from(row.alternative_probability),
    ]
    .marked(Some(row.yes_count) == observed_count)
}
