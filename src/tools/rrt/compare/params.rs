//! The fields of `rrt/compare`.

use super::designs::{OwnedChoice, read_designs};
use super::labels::DESIGN_LETTERS;
use crate::analysis::rrt::compare::{CompareParams, ComparisonBasis, SweptParameter};
use crate::analysis::rrt::design::ConfiguredDesign;
use crate::form::{Choice, Form, FormResult};
use crate::stats::rrt::Protection;
use crate::tools::rrt::MAX_RESPONDENT_COUNT;
use crate::tools::rrt::hypotheses::read_power_goal;

const PROTECTION_CHOICES: [Choice<Protection>; 2] = [
    Choice::new("both", "Both answers", Protection::BothAnswers),
    Choice::new(
        "incriminating",
        "Only the incriminating one",
        Protection::IncriminatingAnswer,
    ),
];

pub struct ComparePageParams {
    pub comparison: CompareParams,
    /// `None` if no design has a parameter.
    pub swept_parameter: Option<SweptParameter>,
    /// The privacy budget ε, if the user set one.
    pub budget: Option<f64>,
}

pub fn read_params(form: &Form) -> FormResult<ComparePageParams> {
    form.begin_group("Designs");
    let protection = form
        .select("protect", "Protect", &PROTECTION_CHOICES)
        .read_with_default("both");
    let designs = read_designs(form, protection);
    let goal = read_power_goal(form);
    let basis = read_basis(form);

    form.begin_collapsed_group("Sweep and best design");
    let swept_parameter = match &designs {
        Ok(designs) => read_swept_parameter(form, designs),
        Err(error) => Err(*error),
    };
    let budget = form
        .real("budget", "Privacy budget, ε", 0.01..=20.0)
        .slider(0.2, 4.0, 0.05)
        .read_optional("as A");
    Ok(ComparePageParams {
        comparison: CompareParams {
            designs: designs?,
            goal: goal?,
            basis: basis?,
            protection: protection?,
        },
        swept_parameter: swept_parameter?,
        budget: budget?,
    })
}

fn read_basis(form: &Form) -> FormResult<ComparisonBasis> {
    let choices = [
        Choice::new("power", "At equal power", false),
        Choice::new("n", "At equal n", true),
    ];
    let has_equal_size = form.select("basis", "Compare", &choices).read_with_default("power")?;
    if !has_equal_size {
        return Ok(ComparisonBasis::EqualPower);
    }
    let n = form
        .count("n", "Sample size, n", 1..=MAX_RESPONDENT_COUNT)
        .log_slider(10, 100_000)
        .read_with_default(300)?;
    Ok(ComparisonBasis::EqualSize(n))
}

fn read_swept_parameter(form: &Form, designs: &[ConfiguredDesign]) -> FormResult<Option<SweptParameter>> {
    let mut owned_choices = Vec::new();
    for (design_index, design) in designs.iter().enumerate() {
        for (parameter_index, parameter) in design.template.parameters().iter().enumerate() {
            owned_choices.push(OwnedChoice {
                id: format!("{}{}", parameter.name, design_index + 1),
                label: format!("{} of design {}", parameter.symbol(), DESIGN_LETTERS[design_index]),
                value: SweptParameter {
                    design_index,
                    parameter_index,
                },
            });
        }
    }
    let choices: Vec<_> = owned_choices.iter().map(OwnedChoice::as_choice).collect();
    let Some(default) = choices.first() else {
        return Ok(None);
    };
    form.dependent_select("sweep", "Sweep", &choices)
        .read_with_default(default.id)
        .map(Some)
}
