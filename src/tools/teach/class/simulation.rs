//! The section "Would another class agree?" of `class`.

use super::figures::build_simulation_figure;
use crate::analysis::teach::class_simulation::ClassSimulationOutput;
use crate::link::Link;
use crate::report::{Action, Block, Classroom, Metric, Number, PlayerStep, Report};
use crate::stats::Probability;
use crate::tools::common::format::{create_interval_metric, format_bounds, format_count, format_input, format_percent};
use crate::tools::rrt::designs::is_design_input;

/// Formats an input as a percentage without rounding it to a different value, such as "12.5%".
pub fn format_input_percentage(proportion: Probability) -> String {
    format!("{}%", format_input(100.0 * proportion.get()))
}

pub fn add_simulation_section(report: &mut Report, simulation: &ClassSimulationOutput, link: &Link) {
    let assumed = format_input_percentage(simulation.params.assumed_prevalence);
    report.add_heading("Would another class agree?");
    report.add_paragraph(format_agreement_criterion(simulation));
    report.blocks.push(build_player());
    report.add_figure(build_simulation_figure(
        simulation,
        format!("Other classes, if the share is {assumed}"),
    ));
    report.add_metrics(build_agreement_metrics(simulation, &assumed));
    if let Some(answers) = simulation.answers
        && let Some(rp) = simulation.rp
    {
        let text = format!(
            "These answer different questions. The simulation supposes that the share is exactly {assumed}, which \
             nobody knows, and uses only our decision. The NPI bounds suppose no share: from our {} alone, the next \
             class agrees with probability {}.",
            format_count(answers.total(), "answer"),
            format_bounds(rp),
        );
        let test_link = build_test_link(link).with("yes", answers.yes());
        report.add_note(text, Some(Action::new("Open the full test", test_link)));
    }
}

fn build_test_link(link: &Link) -> Link {
    let mut test_link = Link::new("rrt/test");
    for (name, text) in link.inputs() {
        if is_design_input(name) || ["n", "pi0", "alpha"].contains(&name) {
            test_link = test_link.with(name, text);
        }
    }
    test_link
}

fn format_agreement_criterion(simulation: &ClassSimulationOutput) -> String {
    let alpha = format_percent(simulation.params.alpha);
    let null = format_input_percentage(simulation.params.null_prevalence);
    let claim = format!("at the {alpha} level, that the share is above {null}");
    let size = Number::Count(simulation.region.n());
    let can_reject = !simulation.region.is_empty();
    if simulation.answers.is_none() {
        return if can_reject {
            format!("Until there is a count, these are classes of {size}, and to agree is to show, {claim}.")
        } else {
            format!("Until there is a count, these are classes of {size}. None of them can show, {claim}.")
        };
    }
    if !can_reject {
        format!("No class of {size} can show, {claim}, so every class agrees with ours.")
    } else if simulation.reference_rejects {
        format!("This class shows, {claim}. Another class of {size} agrees if it shows that too.")
    } else {
        format!("This class does not show, {claim}. Another class of {size} agrees if it does not either.")
    }
}

fn build_player() -> Block {
    let steps = [
        ("One more class", None),
        ("100 classes", Some(100)),
        ("10,000 classes", Some(10_000)),
        ("Clear", Some(0)),
    ];
    Block::Classroom(Classroom::Player {
        input: "classes".to_owned(),
        steps: steps
            .map(|(label, target)| PlayerStep {
                label: label.to_owned(),
                target,
            })
            .into(),
    })
}

/// `assumed` is the formatted assumed prevalence.
fn build_agreement_metrics(simulation: &ClassSimulationOutput, assumed: &str) -> Vec<Metric> {
    let mut metrics = Vec::new();
    if let Some(proportion) = simulation.agreeing_proportion() {
        let agreeing_count = Number::Count(simulation.agreeing_class_count);
        let class_count = Number::Count(simulation.params.class_count);
        let simulated = Metric::new(
            "Simulated classes that agree",
            "agree_simulated",
            Number::Probability(proportion),
        );
        metrics.push(simulated.remark(format!("{agreeing_count} of {class_count}")));
    }
    let exact = Metric::new(
        "In the long run",
        "agree_exact",
        simulation.agreement_probability.into(),
    );
    metrics.push(exact.remark(format!("if the share is {assumed}")));
    if let Some(rp) = simulation.rp {
        let bounds = create_interval_metric("Reproducibility, RP", ["rp_lower", "rp_upper"], rp);
        metrics.push(bounds.remark("NPI bounds, with no share assumed"));
    }
    metrics
}
