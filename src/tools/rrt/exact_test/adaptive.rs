//! The section of `rrt/test` on evidence: the posterior bound, and the fixed level beside the adaptive one.

use super::text::format_decision;
use crate::analysis::rrt::adaptive::{LevelRule, RegionRule, RuleEvaluation};
use crate::analysis::rrt::exact_test::{ExactTestOutput, ExactTestParams};
use crate::link::Link;
use crate::report::{Action, Number, Report, Row, Table};
use crate::row;
use crate::stats::Level;
use crate::tools::common::format::format_input;
use crate::tools::common::p_value::build_posterior_bound_metric;

pub fn add_evidence_section(report: &mut Report, output: &ExactTestOutput, link: &Link) {
    report.add_heading("How strong is the evidence?");
    if let Some(observed) = &output.observed {
        report.add_metrics([build_posterior_bound_metric(observed.bayes_factor_bound, Level::HALF)]);
    }
    report.add_table(build_rule_table(&output.rule_evaluations));
    report.add_actions([build_level_switch_action(&output.params, link)]);
}

fn build_rule_table(evaluations: &[RuleEvaluation]) -> Table {
    let columns = ["Rule", "Level", "Power", "Decision", "Lower RP", "Upper RP"];
    let caption = "A fixed level lets weaker evidence pass in larger surveys. \
                   The adaptive one falls as n grows, at a cost in power.";
    Table::new("levels", "A fixed level against one that adapts to n", &columns)
        .rows(evaluations.iter().map(build_rule_row))
        .caption(caption)
}

fn build_rule_row(evaluation: &RuleEvaluation) -> Row {
    let name = match evaluation.rule {
        RegionRule::ManualThreshold => "Threshold set by hand",
        RegionRule::Level {
            rule: LevelRule::Fixed, ..
        } => "Fixed",
        RegionRule::Level {
            rule: LevelRule::Adaptive,
            ..
        } => "Adaptive",
    };
    let alpha = match evaluation.rule {
        RegionRule::ManualThreshold => None,
        RegionRule::Level { alpha, .. } => Some(Number::from(alpha)),
    };
    let decision = evaluation.decision;
    row![
        name,
        alpha,
        Number::from(evaluation.power),
        decision.map(format_decision),
        decision.map(|decision| Number::Probability(decision.rp.lower)),
        decision.map(|decision| Number::Probability(decision.rp.upper)),
    ]
    .marked(evaluation.is_selected)
}

fn build_level_switch_action(params: &ExactTestParams, link: &Link) -> Action {
    let link = link.clone().without("threshold");
    match params.level_rule {
        LevelRule::Fixed => Action::new("Adopt the adaptive level", link.with("level", "adaptive")),
        LevelRule::Adaptive => {
            let label = format!("Go back to α = {}", format_input(params.hypotheses.alpha.get()));
            Action::new(label, link.with("level", "fixed"))
        }
    }
}
