//! The names of the compared designs, and the phrases that several sections share.

use crate::analysis::rrt::compare::{CompareOutput, CompareParams, ComparisonBasis, SweptParameter};
use crate::analysis::rrt::design::ConfiguredDesign;
use crate::report::Number;
use crate::stats::rrt::Protection;
use crate::tools::common::format::format_input;

pub const DESIGN_LETTERS: [&str; 4] = ["A", "B", "C", "D"];

/// "A: Warner".
pub fn format_design_name(output: &CompareOutput, index: usize) -> String {
    format!(
        "{}: {}",
        DESIGN_LETTERS[index],
        output.designs[index].configuration.template.short_name()
    )
}

/// "at equal power (0.8)".
pub fn format_basis(params: &CompareParams) -> String {
    match params.basis {
        ComparisonBasis::EqualPower => format!("at equal power ({})", format_input(params.goal.power.get())),
        ComparisonBasis::EqualSize(n) => format!("at equal n ({})", Number::Count(n)),
    }
}

/// "γ of B".
pub fn format_swept_parameter(designs: &[ConfiguredDesign], swept: SweptParameter) -> String {
    let parameter = &designs[swept.design_index].template.parameters()[swept.parameter_index];
    format!("{} of {}", parameter.symbol(), DESIGN_LETTERS[swept.design_index])
}

pub fn get_epsilon_title(protection: Protection) -> &'static str {
    match protection {
        Protection::BothAnswers => "Privacy loss, ε",
        Protection::IncriminatingAnswer => "ε of the incriminating answer",
    }
}
