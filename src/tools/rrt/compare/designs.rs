//! The fields of the compared designs, each of which may be solved to match the privacy of the first.

use super::labels::DESIGN_LETTERS;
use crate::analysis::rrt::compare::{PrivacyMeasure, match_privacy};
use crate::analysis::rrt::design::{ConfiguredDesign, DesignTemplate};
use crate::form::{Choice, Form, FormResult};
use crate::report::Number;
use crate::stats::rrt::{Design, Protection};
use crate::tools::common::format::format_input;
use crate::tools::rrt::designs::read_design_with_suffix;

const COUNT_CHOICES: [Choice<usize>; 3] = [
    Choice::new("2", "Two", 2),
    Choice::new("3", "Three", 3),
    Choice::new("4", "Four", 4),
];
const MEASURE_CHOICES: [Choice<PrivacyMeasure>; 2] = [
    Choice::new("epsilon", "ε", PrivacyMeasure::Epsilon),
    Choice::new("delta", "Δ", PrivacyMeasure::Delta),
];
const DEFAULT_TEMPLATES: [DesignTemplate; 4] = [
    DesignTemplate::Forced,
    DesignTemplate::Greenberg,
    DesignTemplate::Warner,
    DesignTemplate::Triangular,
];

/// A [`Choice`] whose texts are built at run time.
pub struct OwnedChoice<T> {
    pub id: String,
    pub label: String,
    pub value: T,
}

impl<T: Copy> OwnedChoice<T> {
    pub fn as_choice(&self) -> Choice<'_, T> {
        Choice::new(&self.id, &self.label, self.value)
    }
}

/// A request to solve one parameter, so that a privacy measure equals that of design A.
#[derive(Clone, Copy)]
struct MatchRequest {
    measure: PrivacyMeasure,
    measure_symbol: &'static str,
    parameter_index: usize,
}

pub fn read_designs(form: &Form, protection: FormResult<Protection>) -> FormResult<Vec<ConfiguredDesign>> {
    let design_count = form
        .select("designs", "How many", &COUNT_CHOICES)
        .read_with_default(2)?;
    let mut designs: Vec<FormResult<ConfiguredDesign>> = Vec::new();
    for index in 0..design_count {
        let suffix = (index + 1).to_string();
        form.begin_group(&format!("Design {}", DESIGN_LETTERS[index]));
        let mut design = read_design_with_suffix(form, DEFAULT_TEMPLATES[index], &suffix);
        if let Some(reference) = designs.first() {
            design = design.and_then(|design| match read_match_request(form, design.template, &suffix)? {
                Some(request) => apply_match(form, &design, request, reference.clone()?.design, protection?, &suffix),
                None => Ok(design),
            });
        }
        designs.push(design);
    }
    designs.into_iter().collect()
}

fn read_match_request(form: &Form, template: DesignTemplate, suffix: &str) -> FormResult<Option<MatchRequest>> {
    let mut owned_choices = Vec::new();
    for measure in MEASURE_CHOICES {
        for (parameter_index, parameter) in template.parameters().iter().enumerate() {
            owned_choices.push(OwnedChoice {
                id: format!("{}:{}", measure.id, parameter.name),
                label: format!("A's {}, by solving for {}", measure.label, parameter.symbol()),
                value: Some(MatchRequest {
                    measure: measure.value,
                    measure_symbol: measure.label,
                    parameter_index,
                }),
            });
        }
    }
    let mut choices = vec![Choice::new("none", "No, as typed", None)];
    choices.extend(owned_choices.iter().map(OwnedChoice::as_choice));
    form.dependent_select(&format!("match{suffix}"), "Match privacy", &choices)
        .read_with_default("none")
}

/// Solves `design` to match `reference`, and shows the solution in place of the parameter's field.
fn apply_match(
    form: &Form,
    design: &ConfiguredDesign,
    request: MatchRequest,
    reference: Design,
    protection: Protection,
    suffix: &str,
) -> FormResult<ConfiguredDesign> {
    let field_name = format!("match{suffix}");
    let symbol = request.measure_symbol;
    let parameter = &design.template.parameters()[request.parameter_index];
    let target = request.measure.evaluate(reference, protection);
    if target.is_infinite() {
        return Err(form.set_error(&field_name, format_infinite_target_error(request, reference)));
    }
    let Some(matched) = match_privacy(design, request.parameter_index, request.measure, protection, target) else {
        let message = format!(
            "No value of {} gives this design {symbol} = {}, as design A has. \
             Change a design, or choose another way to match.",
            parameter.symbol(),
            Number::Real(target)
        );
        return Err(form.set_error(&field_name, message));
    };
    // The typed value stays in the link: it selects among several solutions, and applies again without matching.
    let solution = format_input(matched.settings[request.parameter_index].get());
    let remark = format!("{} = {solution}, solved to match A's {symbol}.", parameter.label);
    form.replace_with_remark(&format!("{}{suffix}", parameter.name), remark);
    Ok(matched)
}

/// Two designs with an infinite measure can expose different answers, so they are not equally private.
fn format_infinite_target_error(request: MatchRequest, reference: Design) -> String {
    let has_finite_alternative =
        request.measure == PrivacyMeasure::Epsilon && reference.incriminating_epsilon().is_finite();
    let advice = if has_finite_alternative {
        "Protect only the incriminating answer"
    } else {
        "Change design A"
    };
    format!(
        "Design A has {} = ∞, which is no level of privacy to match. {advice}, or choose “No, as typed”.",
        request.measure_symbol
    )
}
