//! The report of `replication/data`: the test, then RP, then RP against the repeat's size.

use super::figures::{build_histogram_figure, build_size_figure, build_size_table, to_simulated_probability};
use super::text::{
    describe_comparison, describe_extension, describe_rp_method, describe_sizes, get_alternative_name,
    get_estimate_name, get_interval_method, get_test_name,
};
use crate::analysis::replication::data::repeat::{DataReplicationOutput, RepeatRp, SizeCurve};
use crate::analysis::replication::data::tested_data::{PreparedTest, TestedData};
use crate::link::Link;
use crate::report::{Action, Metric, Number, Report};
use crate::stats::npi::TestDecision;
use crate::stats::{Alternative, Level};
use crate::tools::common::format::{
    create_interval_metric, format_bounds, format_count, format_equation, format_input, format_percent,
    format_qualified,
};
use crate::tools::common::replication_link::{ReplicationLink, ResultOrigin};
use crate::tools::data::{build_row_metrics, describe_exclusions};

const AGREEMENT_DEFINITION: &str =
    "A repeat agrees only if it rejects in the same direction, or if neither study rejects.";

pub fn build_report(output: &DataReplicationOutput) -> Report {
    let params = &output.params.test;
    let tested = &*output.tested;
    let detail = format!(
        "The data: {}. {}",
        describe_comparison(params, tested),
        describe_estimate(output)
    );
    let mut report = Report::new(write_headline(output), detail);
    report.add_metrics(build_main_metrics(output));
    if tested.unpaired_count > 0 {
        let rows = format_count(tested.unpaired_count, "row");
        report.add_warning(
            format!("Left out for lack of a partner in the other condition: {rows}."),
            None,
        );
    }
    if let RepeatRp::Bootstrap {
        histogram: Some(histogram),
        ..
    } = &output.repeat.rp
        && let PreparedTest::T(test) = &tested.test
    {
        report.add_figure(build_histogram_figure(
            histogram,
            test.compute_statistic().t,
            params.rule.alternative,
        ));
    }
    let curve_points = match &output.curve {
        SizeCurve::Done(points) => points.as_slice(),
        SizeCurve::Pending => std::slice::from_ref(&output.repeat),
    };
    if curve_points.iter().any(|point| point.rp != RepeatRp::TooSmallToReject) {
        report.add_figure(build_size_figure(output, curve_points));
    }
    add_notes(&mut report, output);
    report.add_collapsible("Details", |section| {
        section.add_metrics(build_detail_metrics(output));
        section.add_table(build_size_table(output, curve_points));
    });
    report.methods = write_methods(output);
    report
}

/// "is significant (p = 0.012)", with enough digits for p to differ from α.
fn describe_decision(output: &DataReplicationOutput) -> String {
    let result = output.tested.result;
    let alpha = output.params.test.rule.alpha;
    let p_text = Number::from(result.p_value).format_distinct(Number::from(alpha), 2);
    let negation = if result.decision == TestDecision::Retain {
        "not "
    } else {
        ""
    };
    format!(
        "is {negation}significant at α = {} ({})",
        format_input(alpha.get()),
        format_equation("p", p_text)
    )
}

fn describe_repeat(output: &DataReplicationOutput) -> String {
    let sizes = describe_sizes(&output.params.test, &output.repeat.sizes);
    let is_retained = output.tested.result.decision == TestDecision::Retain;
    let probability = match output.repeat.rp {
        RepeatRp::TooSmallToReject => {
            let direction = if is_retained { "" } else { " in this direction" };
            return format!(
                "A repeat with {sizes} is too small ever to reject{direction}, whatever its data, so no \
                 reproducibility probability is given."
            );
        }
        RepeatRp::Bounds(rp) => format_bounds(rp.bounds),
        RepeatRp::Bootstrap { probability, .. } => {
            format_qualified("about", format!("{:.2}", to_simulated_probability(probability)))
        }
    };
    let outcome = if is_retained {
        "again be non-significant"
    } else {
        "be significant in the same direction"
    };
    format!("A repeat with {sizes} would {outcome} with probability {probability}.")
}

fn write_headline(output: &DataReplicationOutput) -> String {
    format!(
        "{} {}. {}",
        get_test_name(&output.params.test),
        describe_decision(output),
        describe_repeat(output)
    )
}

fn describe_estimate(output: &DataReplicationOutput) -> String {
    let params = &output.params.test;
    let estimate = output.tested.estimate;
    let confidence = format_percent(params.rule.confidence());
    let interval = match estimate.interval {
        Some(interval) => format!(
            "{confidence} CI {} to {}",
            Number::Real(interval.lower),
            Number::Real(interval.upper)
        ),
        None => format!("too few observations for a {confidence} CI"),
    };
    format!(
        "{}: {} ({interval}).",
        get_estimate_name(params),
        Number::Real(estimate.value)
    )
}

fn build_main_metrics(output: &DataReplicationOutput) -> [Option<Metric>; 4] {
    let params = &output.params.test;
    let tested = &output.tested;
    let interval = tested.estimate.interval.map(|interval| {
        let label = format!("{} CI", format_percent(params.rule.confidence()));
        Metric::new(label, "ci_low", Number::Real(interval.lower))
            .with_number("to", "ci_high", Number::Real(interval.upper))
            .remark(get_interval_method(params.kind))
    });
    let p_label = format!("p-value, {}", get_alternative_name(params.rule.alternative));
    let mut p_value = Metric::new(p_label, "p_value", tested.result.p_value.into());
    if let Some(statistic) = describe_statistic(tested) {
        p_value = p_value.remark(statistic);
    }
    [
        Some(Metric::new(
            get_estimate_name(params),
            "estimate",
            Number::Real(tested.estimate.value),
        )),
        interval,
        Some(p_value),
        build_rp_metric(output),
    ]
}

fn describe_statistic(tested: &TestedData) -> Option<String> {
    match &tested.test {
        PreparedTest::Binomial(_) | PreparedTest::Fisher(_) => None,
        PreparedTest::Rank(test) => {
            let symbol = if tested.sizes.len() == 1 { "W" } else { "U" };
            let method = if test.has_exact_p_value() {
                "exact"
            } else {
                "normal approximation"
            };
            Some(format!("{symbol} = {}, {method}", Number::Precise(test.statistic())))
        }
        PreparedTest::T(test) => {
            let statistic = test.compute_statistic();
            let df = (10.0 * statistic.df).round() / 10.0;
            Some(format!("t({}) = {}", Number::Precise(df), Number::Real(statistic.t)))
        }
    }
}

fn describe_monte_carlo_error(rp: &RepeatRp) -> Option<String> {
    let error = rp.compute_monte_carlo_error()?;
    Some(format!("Monte Carlo error ±{:.2}", Number::Real(error).round_up()))
}

fn build_rp_metric(output: &DataReplicationOutput) -> Option<Metric> {
    let label = "Reproducibility probability";
    let mut remarks = Vec::from_iter(describe_monte_carlo_error(&output.repeat.rp));
    let metric = match output.repeat.rp {
        RepeatRp::TooSmallToReject => return None,
        RepeatRp::Bootstrap { probability, .. } => {
            Metric::new(label, "rp_bootstrap", to_simulated_probability(probability))
        }
        RepeatRp::Bounds(rp) => {
            if rp.is_conservative {
                remarks.push("conservative lower bound".to_owned());
            } else if rp.replicate_count.is_none() {
                remarks.push("exact bounds".to_owned());
            }
            create_interval_metric(label, ["rp_lower", "rp_upper"], rp.bounds)
        }
    };
    remarks.extend(describe_extension(output).map(|_| "our own extension".to_owned()));
    Some(metric.remark(remarks.join("; ")))
}

fn build_detail_metrics(output: &DataReplicationOutput) -> Vec<Metric> {
    let mut metrics = output.tested.rows.as_ref().map_or_default(build_row_metrics);
    let statistic = match &output.tested.test {
        PreparedTest::Binomial(_) | PreparedTest::Fisher(_) => None,
        PreparedTest::Rank(test) => Some(Number::Precise(test.statistic())),
        PreparedTest::T(test) => Some(Number::Real(test.compute_statistic().t)),
    };
    metrics.extend(statistic.map(|statistic| Metric::new("Test statistic", "statistic", statistic)));
    metrics.push(Metric::new(
        "Total size of the repeat",
        "repeat_size",
        Number::Count(output.repeat.total_size()),
    ));
    if let Some(error) = output.repeat.rp.compute_monte_carlo_error() {
        let metric = Metric::new(
            "Monte Carlo error of RP",
            "rp_error",
            Number::Probability(error).round_up(),
        );
        metrics.push(metric.remark("margin of a 95% interval"));
    }
    metrics
}

fn describe_conservative_bound(output: &DataReplicationOutput) -> Option<&'static str> {
    let is_conservative = matches!(output.repeat.rp, RepeatRp::Bounds(rp) if rp.is_conservative);
    is_conservative.then_some(
        "The lower bound is conservative: orderings that allow a rejection in either direction count against it twice.",
    )
}

fn add_notes(report: &mut Report, output: &DataReplicationOutput) {
    if output.repeat.rp != RepeatRp::TooSmallToReject {
        let mut sentences = vec![describe_rp_method(output)];
        sentences.extend(describe_conservative_bound(output).map(str::to_owned));
        report.add_note(sentences.join(" "), None);
    }
    report.add_note(
        "RP takes the data at face value, which suits a planned analysis. A result that was selected for its \
         significance repeats less often.",
        build_forecast_link(output).map(|link| Action::new("See the forecast after shrinkage", link)),
    );
}

/// The forecast page is two-sided, so a one-sided test carries the two-sided level with the same critical value.
fn build_forecast_link(output: &DataReplicationOutput) -> Option<Link> {
    let rule = output.params.test.rule;
    let tested = &output.tested;
    // A two-sided forecast would treat an extreme result in the untested direction as significant.
    let is_two_sided_significant = tested.result.two_sided_p_value.get() <= 2.0 * rule.tail_level();
    if is_two_sided_significant && tested.result.decision == TestDecision::Retain {
        return None;
    }
    let builder = ReplicationLink {
        n: Some(tested.sizes.iter().sum()),
        alpha: Some(Level::new_clamped(2.0 * rule.tail_level())),
        origin: Some(ResultOrigin::Planned),
    };
    let link = if let PreparedTest::T(test) = &tested.test {
        let statistic = test.compute_statistic();
        builder.build_from_t(statistic.t, statistic.df)
    } else {
        builder.build_from_p(tested.result.two_sided_p_value)
    }?;
    if output.params.size_ratio == 1.0 {
        return Some(link);
    }
    Some(link.with("size_ratio", output.params.size_ratio))
}

fn write_methods(output: &DataReplicationOutput) -> String {
    let params = &output.params.test;
    let tested = &output.tested;
    let mut qualifiers = vec![get_alternative_name(params.rule.alternative).to_owned()];
    qualifiers.extend(describe_statistic(tested));
    let mut sentences = vec![
        format!("The data were {}.", describe_comparison(params, tested)),
        format!(
            "{} ({}) {}.",
            get_test_name(params),
            qualifiers.join("; "),
            describe_decision(output)
        ),
        describe_estimate(output),
    ];
    if params.rule.alternative == Alternative::TwoSided && params.kind.accepts_counts() {
        sentences.push("The p-value is twice the smaller tail.".to_owned());
    }
    if matches!(&tested.test, PreparedTest::Rank(test) if test.has_ties_across_sides()) {
        let zeros = if tested.sizes.len() == 1 {
            ", and zero differences kept their ranks (Pratt 1959)"
        } else {
            ""
        };
        sentences.push(format!("Ties took midranks{zeros}."));
    }
    if let Some(rows) = tested.rows.as_ref().filter(|rows| !rows.exclusions().is_empty()) {
        sentences.push(describe_exclusions(rows));
    }
    if tested.unpaired_count > 0 {
        sentences.push(format!(
            "Left out for lack of a partner: {}.",
            format_count(tested.unpaired_count, "row")
        ));
    }
    sentences.push(describe_repeat(output));
    if output.repeat.rp != RepeatRp::TooSmallToReject {
        sentences.push(format!(
            "This is the reproducibility probability (RP). {AGREEMENT_DEFINITION}"
        ));
        sentences.push(describe_rp_method(output));
    }
    sentences.extend(describe_monte_carlo_error(&output.repeat.rp).map(|error| format!("{error} (95%).")));
    sentences.extend(describe_conservative_bound(output).map(str::to_owned));
    sentences.join(" ")
}
