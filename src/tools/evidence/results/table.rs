//! The table of findings. Its rows are built on demand, since a column may hold a million p-values.

use crate::analysis::evidence::forecast_input::ForecastInput;
use crate::analysis::evidence::results::finding::{Caveat, Finding, FindingOrigin};
use crate::analysis::evidence::results::{Findings, ResultsOutput, ResultsParams};
use crate::number_parser::format_significant;
use crate::report::{Action, Cell, Number, Row, Table};
use crate::row;
use crate::stats::evidence::reported::{Consistency, QualifiedPValue, Relation};
use crate::stats::{Level, LnProbability};
use crate::tools::common::forecast::build_forecast_link;
use crate::tools::common::p_value::build_calibration_link;

const COLUMNS: [&str; 11] = [
    "Finding",
    "As reported",
    "p",
    "Check",
    "Minimum P(H₀)",
    "n",
    "Adaptive level",
    "At that level",
    "Repeat agrees",
    "Evidence",
    "Replication",
];
/// Enough to show all findings of a paper at once.
const LONG_PAGE_ROW_COUNT: u64 = 200;
/// For a long list of bare p-values, which nobody reads row by row.
const SHORT_PAGE_ROW_COUNT: u64 = 25;
/// The digits that survive taking a logarithm and its exponential.
const REPORTED_P_DIGITS: usize = 13;
/// The bound −e p ln p is constant from p = 1/e upward.
const LN_P_OF_CONSTANT_BOUND: f64 = -1.0;

pub fn build_findings_table(output: &ResultsOutput) -> Table {
    let counts = output.counts;
    let is_long_list = counts.checked == 0 && counts.found > LONG_PAGE_ROW_COUNT;
    let page_row_count = if is_long_list {
        SHORT_PAGE_ROW_COUNT
    } else {
        LONG_PAGE_ROW_COUNT
    };
    let findings = output.findings.clone();
    let params = output.params.clone();
    let mut table = Table::new("findings", "Each finding", &COLUMNS)
        .paged(counts.found, page_row_count, 0, move |indices| {
            indices
                .map(|index| build_finding_row(&findings, index, &params))
                .collect()
        })
        .caption(
            "“Minimum P(H₀)” is the lower bound on P(H₀ | data). t, z and r are taken as two-sided and p as \
             unadjusted, unless the text says otherwise. The adaptive level is PBIC's for a balanced design with \
             independent groups, so it is approximate. “Repeat agrees” is the probability, after shrinkage for a \
             published result, that a repeat of the same size is significant in the same direction (sig.) or, after a \
             non-significant result, is non-significant too (n.s.). It needs an exact result with one degree of freedom \
             for the effect, which a bare p is taken to be.",
        );
    table.has_data_rows = matches!(*output.findings, Findings::Column(_));
    table
}

fn build_finding_row(findings: &Findings, index: u64, params: &ResultsParams) -> Row {
    let finding = &findings.get_finding(index as usize);
    let number = index + 1;
    let adaptive_level = finding.compute_adaptive_level(params.alpha);
    let forecast_input = finding.to_forecast_input(params.alpha);
    let forecast_link = forecast_input.and_then(|input| build_forecast_link(input, finding.sample_size.map(u64::from)));
    row![
        Number::Count(number),
        describe_origin(&finding.origin, findings),
        build_p_value_cell(finding, number),
        describe_verdict(finding),
        build_posterior_cell(finding, number, params.prior),
        finding.sample_size.map(|size| Number::Count(size.into())),
        adaptive_level.map(|level| Cell::keyed(&format!("alpha_adaptive:{number}"), level.into())),
        describe_adaptive_decision(finding, adaptive_level, params.alpha),
        forecast_input.map(|input| build_agreement_cell(input, number)),
        build_calibration_action(finding, params.prior),
        forecast_link.map(|link| Action::new("Forecast", link)),
    ]
    .marked(finding.is_flagged())
}

/// The prefix names the event, because just above α the probability jumps to that of another one.
fn build_agreement_cell(input: ForecastInput, number: u64) -> Cell {
    let event = if input.is_significant() { "sig." } else { "n.s." };
    Cell::keyed(&format!("rp_shrunk:{number}"), input.predict_shrunk_agreement().into()).with_prefix(event)
}

fn describe_origin(origin: &FindingOrigin, findings: &Findings) -> String {
    match (origin, findings) {
        (FindingOrigin::Cell { row_number }, _) => format!("Row {row_number}"),
        (FindingOrigin::Text(origin), Findings::Text { text, .. }) => text[origin.span.clone()]
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
        (FindingOrigin::Text(_), Findings::Column(_)) => String::new(),
    }
}

fn format_relation(relation: Relation) -> &'static str {
    match relation {
        Relation::Below => "<",
        Relation::Equal => "",
        Relation::Above => ">",
    }
}

fn build_p_value_cell(finding: &Finding, number: u64) -> Option<Cell> {
    let p = finding.check.p?;
    let is_reported_with_estimate = finding.estimate().is_some() && finding.is_checked();
    let is_recomputed = finding.check.range.is_some() && !is_reported_with_estimate;
    let value = if is_recomputed {
        p.value.into()
    } else {
        restore_reported_p(p.value)
    };
    Some(Cell::keyed(&format!("p:{number}"), value).with_prefix(format_relation(p.relation)))
}

/// A reported p without the rounding error of its logarithm, so that 0.001 is exported as 0.001.
fn restore_reported_p(p: LnProbability) -> Number {
    match format_significant(p.get(), REPORTED_P_DIGITS).parse::<f64>() {
        Ok(value) if value.is_normal() => Number::Probability(value),
        _ => p.into(),
    }
}

fn build_posterior_cell(finding: &Finding, number: u64, prior: Level) -> Option<Cell> {
    let QualifiedPValue { relation, value } = finding.check.p?;
    let bound = Number::from(finding.compute_posterior_bound(prior)?);
    // After "<", the number shown is an upper limit.
    let bound = if relation == Relation::Below {
        bound.round_up()
    } else {
        bound.round_down()
    };
    let prefix = match relation {
        Relation::Above if value.ln() >= LN_P_OF_CONSTANT_BOUND => "",
        Relation::Below if value.ln() > LN_P_OF_CONSTANT_BOUND => "≤",
        _ => format_relation(relation),
    };
    Some(Cell::keyed(&format!("posterior_bound:{number}"), bound).with_prefix(prefix))
}

/// `None` unless the finding has an exact p and an adaptive level.
fn describe_adaptive_decision(
    finding: &Finding,
    adaptive_level: Option<LnProbability>,
    alpha: Level,
) -> Option<String> {
    let p = finding.check.p.filter(|p| p.relation == Relation::Equal)?;
    let is_significant = p.value <= adaptive_level? && p.value <= alpha.into();
    let decision = if is_significant {
        "Significant"
    } else {
        "Not significant"
    };
    Some(decision.to_owned())
}

fn build_calibration_action(finding: &Finding, prior: Level) -> Option<Action> {
    let p = finding.check.p?;
    let label = match p.relation {
        // "ns" and p > .05 give no value to calibrate.
        Relation::Above => return None,
        Relation::Below => "Calibrate the bound",
        Relation::Equal => "Calibrate",
    };
    let link = build_calibration_link(p.value, finding.sample_size.map(u64::from), finding.parameter_count())?;
    Some(Action::new(label, link.with("prior", prior.get())))
}

fn describe_verdict(finding: &Finding) -> String {
    let is_recomputed = finding.check.range.is_some();
    let range = finding.check.range.map_or_default(|range| {
        format!(
            "{} to {}",
            Number::from(range.min).round_down(),
            Number::from(range.max).round_up()
        )
    });
    let is_one_sided = finding.caveat == Some(Caveat::OneSided);
    let p_name = if is_one_sided {
        "the one-sided p"
    } else if finding.estimate().is_some() {
        "the Wald p"
    } else {
        "p"
    };
    match finding.check.verdict {
        Consistency::Unchecked => describe_unchecked(finding.caveat, is_recomputed).to_owned(),
        Consistency::Consistent if is_one_sided => "Consistent, as a one-sided test".to_owned(),
        Consistency::Consistent if finding.caveat == Some(Caveat::OtherMethod) => {
            format!("Consistent only with another test, such as t or an exact test: the Wald p is {range}")
        }
        Consistency::Consistent => "Consistent".to_owned(),
        Consistency::DependsOnRounding => format!("Rounding decides: within rounding, {p_name} runs from {range}"),
        Consistency::OneSided => format!("Inconsistent unless one-sided: the two-sided p is {range}"),
        Consistency::Inconsistent => format!("Inconsistent: within rounding, {p_name} runs from {range}"),
        Consistency::DecisionError => format!("Inconsistent, and on the other side of α: {p_name} runs from {range}"),
        Consistency::Impossible if finding.caveat == Some(Caveat::IntervalExcludesEstimate) => {
            "Impossible: the interval excludes its estimate".to_owned()
        }
        Consistency::Impossible if is_recomputed => "Impossible: no p-value can be as reported".to_owned(),
        Consistency::Impossible => "Impossible: a number lies outside its range".to_owned(),
    }
}

fn describe_unchecked(caveat: Option<Caveat>, is_recomputed: bool) -> &'static str {
    match caveat {
        Some(Caveat::Unreadable) => "Unreadable: a number is broken, so compare it with the original",
        Some(Caveat::Adjusted) => "Taken as reported: an adjusted p cannot be recomputed",
        Some(Caveat::PrintedAsZero) => "Too small to print: taken to be below this bound",
        Some(Caveat::OneSided) => "No p was reported; this one is one-sided",
        Some(Caveat::Ambiguous) => "Taken as reported: the numbers beside this p may belong to another scale or test",
        None if is_recomputed => "No p was reported",
        None | Some(Caveat::OtherMethod | Caveat::IntervalExcludesEstimate) => "Taken as reported",
    }
}
