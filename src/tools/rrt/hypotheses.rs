//! The fields and sentences that every test of a prevalence shares.

use super::designs::is_design_input;
use crate::analysis::rrt::hypotheses::{Hypotheses, PowerGoal};
use crate::form::{Choice, Form, FormResult};
use crate::link::Link;
use crate::number_parser::{format_significant, parse_real};
use crate::report::Number;
use crate::stats::rrt::{Plan, RejectionRegion};
use crate::stats::{Alternative, Error, Level, Probability};
use crate::tools::common::errors::explain_error;
use crate::tools::common::fields::create_alpha_field;
use crate::tools::common::format::format_input;

const ALTERNATIVES: [Choice<Alternative>; 3] = [
    Choice::new("greater", "Prevalence is above π₀", Alternative::Greater),
    Choice::new("less", "Prevalence is below π₀", Alternative::Less),
    Choice::new("two-sided", "Prevalence differs from π₀", Alternative::TwoSided),
];

/// The default π₀ of the pages that plan a survey.
const DEFAULT_PLANNING_NULL: f64 = 0.1;
/// The default distance from π₀ to π₁.
const DEFAULT_DIFFERENCE: f64 = 0.2;
/// The default π₁ covers at most 1/1.5 of the distance from π₀ to 0 or 1, so that it stays inside the range.
const BOUNDARY_DISTANCE_DIVISOR: f64 = 1.5;
/// Above this π₀ there is little room on the upper side, so a two-sided test's default π₁ lies below it.
const MAX_NULL_FOR_UPPER_DEFAULT: f64 = 0.9;

/// The fields of [`Hypotheses`] on which the default of π₁ depends.
struct NullFields {
    null_prevalence: FormResult<Probability>,
    alternative: FormResult<Alternative>,
}

impl NullFields {
    fn read(form: &Form, default_null: f64) -> Self {
        let null_prevalence = form
            .probability("pi0", "Prevalence under H₀, π₀")
            .read_with_default(default_null);
        let alternative = form
            .select("alternative", "Alternative, H₁", &ALTERNATIVES)
            .read_with_default("greater");
        Self {
            null_prevalence,
            alternative,
        }
    }

    fn read_alternative_prevalence(&self, form: &Form, label: &str) -> FormResult<Probability> {
        let default = format_default_alternative_prevalence(
            self.null_prevalence.unwrap_or(Probability::HALF),
            self.alternative.unwrap_or(Alternative::Greater),
        );
        form.probability("pi1", label).read_with_default(default)
    }

    /// Reads α, the last field of the hypotheses.
    fn read_remaining(self, form: &Form, alternative_prevalence: FormResult<Probability>) -> FormResult<Hypotheses> {
        let alpha = create_alpha_field(form, "Significance level, α").read_with_default(0.05);
        Ok(Hypotheses {
            null_prevalence: self.null_prevalence?,
            alternative_prevalence: alternative_prevalence?,
            alternative: self.alternative?,
            alpha: alpha?,
        })
    }
}

/// A prevalence that satisfies `alternative`, as the text of an input.
fn format_default_alternative_prevalence(null_prevalence: Probability, alternative: Alternative) -> String {
    let null = null_prevalence.get();
    let is_below_null = match alternative {
        Alternative::Greater => false,
        Alternative::Less => true,
        Alternative::TwoSided => null > MAX_NULL_FOR_UPPER_DEFAULT,
    };
    let prevalence = if is_below_null {
        null - (null / BOUNDARY_DISTANCE_DIVISOR).min(DEFAULT_DIFFERENCE)
    } else {
        null + ((1.0 - null) / BOUNDARY_DISTANCE_DIVISOR).min(DEFAULT_DIFFERENCE)
    };
    format_significant(prevalence, 6)
}

pub fn read_hypotheses(form: &Form, default_null: f64) -> FormResult<Hypotheses> {
    form.begin_group("Hypotheses");
    let null_fields = NullFields::read(form, default_null);
    let alternative_prevalence = null_fields.read_alternative_prevalence(form, "Prevalence under H₁, π₁");
    null_fields.read_remaining(form, alternative_prevalence)
}

/// Reads the hypotheses and a target power, which must exceed α.
pub fn read_power_goal(form: &Form) -> FormResult<PowerGoal> {
    let hypotheses = read_hypotheses(form, DEFAULT_PLANNING_NULL);
    let power = read_target_power(form);
    let goal = PowerGoal {
        hypotheses: hypotheses?,
        power: power?,
    };
    form.check("power", goal.validate())
}

/// Reads π₁ as the expected prevalence, and the other fields in a collapsed group. The goal is not validated.
pub fn read_power_goal_for_interval(form: &Form) -> FormResult<PowerGoal> {
    // π₁ is displayed before the fields that its default depends on.
    let lookahead = NullFields::read(&form.scratch(), DEFAULT_PLANNING_NULL);
    let expected_prevalence = lookahead.read_alternative_prevalence(form, "Expected prevalence, π₁");
    form.begin_collapsed_group("If you also test a hypothesis");
    let hypotheses = NullFields::read(form, DEFAULT_PLANNING_NULL).read_remaining(form, expected_prevalence);
    let power = read_target_power(form);
    Ok(PowerGoal {
        hypotheses: hypotheses?,
        power: power?,
    })
}

pub fn read_target_power(form: &Form) -> FormResult<Level> {
    form.level("power", "Target power")
        .slider(0.5, 0.99, 0.01)
        .read_with_default(0.8)
}

/// Whether the input `name` has the same meaning on `rrt/test` as on the other pages.
pub fn is_test_input(name: &str) -> bool {
    is_design_input(name) || ["pi0", "pi1", "alpha", "alternative", "confidence"].contains(&name)
}

impl Hypotheses {
    /// Returns `link` with a π₁ that satisfies the alternative hypothesis.
    pub fn add_coherent_prevalence(self, link: Link) -> Link {
        let prevalence = format_default_alternative_prevalence(self.null_prevalence, self.alternative);
        link.with("pi1", prevalence)
    }

    /// The test as a noun phrase for a methods paragraph.
    pub fn format_methods_text(self) -> String {
        let sides = if self.alternative == Alternative::TwoSided {
            "two"
        } else {
            "one"
        };
        let sign = match self.alternative {
            Alternative::Greater => ">",
            Alternative::Less => "<",
            Alternative::TwoSided => "≠",
        };
        let null = format_input(self.null_prevalence.get());
        let alpha = format_input(self.alpha.get());
        format!("the exact {sides}-sided binomial test of H₀: π = {null} against H₁: π {sign} {null} at α = {alpha}")
    }
}

/// A phrase such as "23 or more", to precede "yes answers".
pub fn format_region(region: RejectionRegion) -> String {
    let lower = region.lower_critical_value().map(Number::Count);
    let upper = region.upper_critical_value().map(Number::Count);
    match (lower, upper) {
        (Some(lower), Some(upper)) => format!("{lower} or fewer, or {upper} or more,"),
        (Some(lower), None) => format!("{lower} or fewer"),
        (None, Some(upper)) => format!("{upper} or more"),
        (None, None) => "no number of".to_owned(),
    }
}

/// The message for a failed search for the sample size that reaches a target power.
pub fn format_plan_error(error: Error) -> String {
    format_plan_error_with_advice(error, "Aim for a larger difference, or a lower target.")
}

/// The message for a failed sample size search. `advice` is appended if the size exceeds the limit.
pub fn format_plan_error_with_advice(error: Error, advice: &str) -> String {
    let Error::TooManyRespondents { required, .. } = error else {
        return explain_error(&error);
    };
    let rounded = parse_real(&format_significant(required as f64, 3)).map_or(Number::Count(required), Number::Real);
    let limit = Number::Count(Plan::MAX_SAMPLE_SIZE);
    format!("This needs about {rounded} respondents, and the limit is {limit}. {advice}")
}
