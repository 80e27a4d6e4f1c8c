//! The choices for values beyond a detection limit, and the sentences that report them.

use crate::dataset::Substitution;
use crate::form::{Choice, Form};
use crate::tools::common::format::quote_text;

pub(super) const LIMITS_PREFIX: &str = "limits:";
pub(super) const SUBSTITUTIONS: [Choice<Substitution>; 3] = [
    Choice::new("sqrt2", "Lower limit ÷ √2, upper limit × √2", Substitution::RatioSqrt2),
    Choice::new("half", "Lower limit ÷ 2, upper limit × 2", Substitution::Ratio2),
    Choice::new("limit", "The limit itself", Substitution::Limit),
];

/// One sentence for each column in which censored values were replaced.
pub(super) fn describe_substitutions(form: &Form) -> Vec<String> {
    let mut sentences = Vec::new();
    for (field, answer) in form.link().inputs() {
        let choice = SUBSTITUTIONS.iter().find(|choice| choice.id == answer.trim());
        let Some((name, choice)) = field.strip_prefix(LIMITS_PREFIX).zip(choice) else {
            continue;
        };
        let replacement = match choice.value {
            Substitution::Limit => "that limit",
            Substitution::RatioSqrt2 => "the lower limit divided by √2, or the upper limit multiplied by √2",
            Substitution::Ratio2 => "half the lower limit, or twice the upper limit",
        };
        sentences.push(format!(
            "Values of {} beyond a detection limit were replaced by {replacement}.",
            quote_text(name)
        ));
    }
    sentences
}
