//! The section on the design that needs the fewest respondents within a privacy budget.

use crate::analysis::rrt::compare::{
    BestDesignOutput, BestDesignParams, CompareOutput, PrivacyBudget, RoundedDesign, SAMPLE_SIZE_TOLERANCE_RATIO,
};
use crate::analysis::rrt::design::{ConfiguredDesign, DesignTemplate};
use crate::link::Link;
use crate::report::{Action, Metric, Number, Report, Row, Table};
use crate::row;
use crate::stats::Probability;
use crate::stats::rrt::{Design, Plan, Protection};
use crate::tools::common::format::format_input;
use crate::tools::rrt::randomisers::RANDOMISERS;
use crate::tools::rrt::test_link::create_test_link;

/// Without a `requested_epsilon`, the budget is the ε of design A, if that is finite.
pub fn create_best_design_params(comparison: &CompareOutput, requested_epsilon: Option<f64>) -> BestDesignParams {
    let reference = &comparison.designs[0];
    let epsilon = requested_epsilon.unwrap_or(reference.epsilon);
    BestDesignParams {
        plan: reference.plan,
        power: comparison.params.goal.power,
        protection: comparison.params.protection,
        budget: if epsilon.is_finite() {
            PrivacyBudget::Epsilon(epsilon)
        } else {
            PrivacyBudget::Default
        },
        outcome_counts: RANDOMISERS.iter().map(|randomiser| randomiser.outcomes).collect(),
    }
}

pub fn add_budget_heading(report: &mut Report, budget: PrivacyBudget) {
    report.add_heading(format!(
        "The best design for a budget of ε = {}",
        Number::Real(budget.epsilon())
    ));
    if budget == PrivacyBudget::Default {
        report.add_paragraph("Design A has ε = ∞, so the budget is ln 3. Set another under “Sweep and best design”.");
    }
}

/// `reference_size` is the sample size that design A needs.
pub fn add_best_design(report: &mut Report, output: &BestDesignOutput, reference_size: u64, link: &Link) {
    let ideal_metric =
        Metric::new("With no rounding", "n_best", Number::Count(output.ideal_size)).remark("for an ideal device");
    let Some(recommended) = &output.recommended else {
        report.add_metrics([ideal_metric]);
        report.add_paragraph(format!(
            "No die, coins or deck of 100 cards keeps within this budget with at most {} respondents. {}",
            Number::Count(Plan::MAX_SAMPLE_SIZE),
            format_ideal_design(output.ideal_design)
        ));
        return;
    };
    report.add_note(format_instructions(recommended), None);
    report.add_metrics([
        Metric::new(
            "Respondents needed",
            "n_rounded",
            Number::Count(recommended.required_size),
        )
        .remark(format!("design A needs {}", Number::Count(reference_size))),
        Metric::new("Its ε", "epsilon_rounded", Number::Real(recommended.epsilon)).remark("within the budget"),
        Metric::new(
            "Its P(yes | trait)",
            "a_rounded",
            recommended.design.yes_if_trait().into(),
        ),
        Metric::new(
            "Its P(yes | no trait)",
            "b_rounded",
            recommended.design.yes_if_not().into(),
        ),
        ideal_metric,
    ]);
    report.add_table(build_device_table(output, link));
}

fn format_ideal_design(design: Design) -> String {
    format!(
        "An ideal device has P(yes | trait) = {} and P(yes | no trait) = {}.",
        format_input(design.yes_if_trait().get()),
        format_input(design.yes_if_not().get())
    )
}

fn format_instructions(rounded: &RoundedDesign) -> String {
    RANDOMISERS[rounded.device_index].format_forced_instructions(rounded.allocation)
}

fn build_device_table(output: &BestDesignOutput, link: &Link) -> Table {
    let advice = match output.params.protection {
        Protection::BothAnswers => {
            "Set the budget under “Sweep and best design”. \
             If only a yes can harm, protecting that alone usually needs fewer people."
        }
        Protection::IncriminatingAnswer => "Only a yes is protected: a no may prove that a person lacks the trait.",
    };
    let caption = format!(
        "The marked device is the simplest whose n is within {:.0} of the smallest. {} {advice}",
        Number::Percentage(SAMPLE_SIZE_TOLERANCE_RATIO - 1.0),
        format_ideal_design(output.ideal_design)
    );
    let rows = output
        .rounded_designs
        .iter()
        .map(|rounded| build_device_row(rounded, link).marked(output.recommended == Some(*rounded)));
    let columns = ["Device", "ε", "n", "Power", "Instructions", "Test"];
    Table::new("devices", "The best that each device can do", &columns)
        .rows(rows)
        .caption(caption)
}

fn build_device_row(rounded: &RoundedDesign, link: &Link) -> Row {
    let allocation = rounded.allocation;
    let to_proportion = |count: u32| Probability::new_clamped(f64::from(count) / f64::from(allocation.outcomes));
    let configuration = ConfiguredDesign {
        template: DesignTemplate::Forced,
        settings: vec![
            to_proportion(allocation.forced_yes),
            to_proportion(allocation.forced_no),
        ],
        design: rounded.design,
    };
    let test_link = configuration
        .add_to_link(create_test_link(link))
        .with("n", rounded.required_size);
    row![
        RANDOMISERS[rounded.device_index].name,
        Number::Real(rounded.epsilon),
        Number::Count(rounded.required_size),
        Number::Probability(rounded.power),
        format_instructions(rounded),
        Action::new("Open", test_link)
    ]
}
