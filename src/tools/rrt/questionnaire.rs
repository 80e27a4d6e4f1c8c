//! The wording of each design as respondents read it. Every randomiser has the probabilities of the design.

use super::randomisers::RANDOMISERS;
use crate::analysis::rrt::design::{ConfiguredDesign, DesignTemplate};
use crate::number_parser::format_significant;
use crate::tools::common::format::format_input;

/// A smaller error is rounding, as for 1/6 written to 15 digits in a link.
const PROBABILITY_TOLERANCE: f64 = 1e-9;
/// The largest range of random integers that an instruction uses.
const MAX_OUTCOME_COUNT: u32 = 1000;
/// Enough digits for a threshold to be within [`PROBABILITY_TOLERANCE`].
const THRESHOLD_DIGIT_COUNT: usize = 10;
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// The instructions for giving the answers that are coded yes and no.
#[derive(Clone, Copy)]
pub struct AnswerWording {
    pub yes: &'static str,
    pub no: &'static str,
}

const YES_OR_NO: AnswerWording = AnswerWording {
    yes: "answer “yes”",
    no: "answer “no”",
};
const SAME_OR_DIFFERENT: AnswerWording = AnswerWording {
    yes: "answer “same”",
    no: "answer “different”",
};

pub struct Questionnaire {
    /// What the respondent reads.
    pub lines: Vec<String>,
    /// The rate of the unrelated statement, with its assumption. Empty if the design has no such statement.
    pub remark: String,
}

/// An instruction of a randomised design, and the probability of receiving it.
struct Branch {
    probability: f64,
    instruction: String,
}

impl Branch {
    fn new(probability: f64, instruction: &str) -> Self {
        Self {
            probability,
            instruction: instruction.to_owned(),
        }
    }
}

/// A statement that is independent of the trait, and true with a known probability.
struct UnrelatedStatement {
    preparation: String,
    text: String,
    remark: String,
}

/// The number of `outcome_count` equally likely outcomes that has `probability`, if it is an integer.
fn count_outcomes(probability: f64, outcome_count: u32) -> Option<u32> {
    let total = f64::from(outcome_count);
    let count = (probability * total).round();
    ((count / total - probability).abs() < PROBABILITY_TOLERANCE).then_some(count as u32)
}

fn build_unrelated_statement(probability: f64) -> UnrelatedStatement {
    let rate = format!(
        "Statement A is true for {}% of people",
        format_input(100.0 * probability)
    );
    if let Some(month_count @ 1..12) = count_outcomes(probability, 12) {
        let months = match month_count {
            1 => "January".to_owned(),
            2 => "January or February".to_owned(),
            _ => format!("one of the months January to {}", MONTHS[month_count as usize - 1]),
        };
        return UnrelatedStatement {
            preparation: "Think of your mother or, if you do not know her birthday or have used it for another \
                          question, of another relative."
                .to_owned(),
            text: format!("That person's birthday is in {months}."),
            remark: format!("{rate} ({month_count} of 12 months), if all birth months are equally common."),
        };
    }
    if let Some(ending_count @ 1..100) = count_outcomes(probability, 100) {
        return UnrelatedStatement {
            preparation: "Think of a friend whose phone number you have not used for another question.".to_owned(),
            text: format!("The last two digits of that number, from 00 to 99, are below {ending_count:02}."),
            remark: format!("{rate} ({ending_count} of 100 endings), if all endings are equally common."),
        };
    }
    UnrelatedStatement {
        preparation: "For this statement, have a calculator draw a random number between 0 and 1, in private."
            .to_owned(),
        text: format!(
            "That number is below {}.",
            format_significant(probability, THRESHOLD_DIGIT_COUNT)
        ),
        remark: format!("{rate}."),
    }
}

/// The action of the simplest randomiser that has the probabilities of `branches`, and one line per branch.
fn format_branches(mut branches: Vec<Branch>) -> Vec<String> {
    branches.retain(|branch| branch.probability > PROBABILITY_TOLERANCE);
    if let [branch] = &branches[..] {
        return vec![branch.instruction.clone()];
    }
    let allocate_outcomes = |outcome_count: u32| -> Option<Vec<u32>> {
        branches
            .iter()
            .map(|branch| count_outcomes(branch.probability, outcome_count))
            .collect()
    };
    let format_lines = |action: String, counts: Vec<u32>, format_outcomes: &dyn Fn(u32, u32) -> String| {
        let mut lines = vec![action];
        let mut start = 0;
        for (branch, count) in branches.iter().zip(counts) {
            lines.push(format!(
                "On {}: {}",
                format_outcomes(start, start + count),
                branch.instruction
            ));
            start += count;
        }
        lines
    };
    for randomiser in &RANDOMISERS {
        if let Some(counts) = allocate_outcomes(randomiser.outcomes) {
            return format_lines(randomiser.action.to_owned(), counts, &|start, end| {
                randomiser.format_outcomes(start..end)
            });
        }
    }
    if let Some(counts) = (2..=MAX_OUTCOME_COUNT).find_map(allocate_outcomes) {
        let action = format!(
            "Draw a random whole number from 1 to {} in private.",
            counts.iter().sum::<u32>()
        );
        return format_lines(action, counts, &|start, end| {
            if start + 1 == end {
                end.to_string()
            } else {
                format!("{} to {end}", start + 1)
            }
        });
    }
    let mut lines = vec!["Have a calculator draw a random number between 0 and 1, in private.".to_owned()];
    let mut lower = 0.0;
    for branch in &branches {
        let upper = lower + branch.probability;
        lines.push(format!(
            "From {} to below {}: {}",
            format_significant(lower, THRESHOLD_DIGIT_COUNT),
            format_significant(upper, THRESHOLD_DIGIT_COUNT),
            branch.instruction
        ));
        lower = upper;
    }
    lines
}

fn build_two_statements(probability: f64, statement: &str, instructions: Vec<String>) -> Questionnaire {
    let unrelated = build_unrelated_statement(probability);
    let mut lines = vec![
        unrelated.preparation,
        format!("Statement A: {}", unrelated.text),
        format!("Statement B: {statement}"),
    ];
    lines.extend(instructions);
    Questionnaire {
        lines,
        remark: unrelated.remark,
    }
}

/// The crosswise or triangular wording, which needs no device. `None` for other designs.
pub fn build_joint_questionnaire(
    design: &ConfiguredDesign,
    statement: &str,
    answers: AnswerWording,
) -> Option<Questionnaire> {
    let AnswerWording { yes, no } = answers;
    let instruction = match design.template {
        DesignTemplate::Crosswise => {
            format!("If A and B are the same (both true or both false), {yes}. If they are different, {no}.")
        }
        DesignTemplate::Triangular => format!("If at least one of A and B is true, {yes}. If both are false, {no}."),
        _ => return None,
    };
    Some(build_two_statements(
        design.settings[0].get(),
        statement,
        vec![instruction],
    ))
}

/// The wording of `design` for the sensitive `statement`.
pub fn build_questionnaire(design: &ConfiguredDesign, statement: &str) -> Questionnaire {
    let answers = if design.template == DesignTemplate::Crosswise {
        SAME_OR_DIFFERENT
    } else {
        YES_OR_NO
    };
    if let Some(questionnaire) = build_joint_questionnaire(design, statement, answers) {
        return questionnaire;
    }
    if design.template == DesignTemplate::Greenberg {
        let gamma = design.settings[0].get();
        let instructions = format_branches(vec![
            Branch::new(gamma, "Answer “yes” if B is true, and “no” if it is false."),
            Branch::new(1.0 - gamma, "Answer “yes” if A is true, and “no” if it is false."),
        ]);
        return build_two_statements(design.settings[1].get(), statement, instructions);
    }
    let mut lines = vec![format!("Statement: {statement}")];
    lines.extend(format_single_statement_instructions(design));
    Questionnaire {
        lines,
        remark: String::new(),
    }
}

fn format_single_statement_instructions(design: &ConfiguredDesign) -> Vec<String> {
    const TRUTHFUL: &str = "Answer “yes” if the statement is true, and “no” if it is false.";
    const OPPOSITE: &str = "Answer “yes” if the statement is false, and “no” if it is true.";
    let yes_if_trait = design.design.yes_if_trait().get();
    let yes_if_not = design.design.yes_if_not().get();
    match design.template {
        DesignTemplate::Warner => format_branches(vec![
            Branch::new(yes_if_trait, TRUTHFUL),
            Branch::new(yes_if_not, OPPOSITE),
        ]),
        DesignTemplate::Kuk => {
            let card_counts = [10, 12, 100].into_iter().chain(2..=MAX_OUTCOME_COUNT);
            let mut decks = card_counts.filter_map(|card_count| {
                let first = count_outcomes(yes_if_trait, card_count)?;
                let second = count_outcomes(yes_if_not, card_count)?;
                Some(format!("Each deck has {card_count} cards, red or black. Red cards: {first} in deck 1, and {second} in deck 2."))
            });
            let description = decks.next().unwrap_or_else(|| {
                format!(
                    "A card is red with probability {} in deck 1 and {} in deck 2, and otherwise black.",
                    format_significant(yes_if_trait, THRESHOLD_DIGIT_COUNT),
                    format_significant(yes_if_not, THRESHOLD_DIGIT_COUNT)
                )
            });
            vec![
                description,
                "In private, shuffle both decks and draw one card from each.".to_owned(),
                "Name only one colour: that from deck 1 if the statement is true, and that from deck 2 if it is false."
                    .to_owned(),
            ]
        }
        // Mangat's design and direct questioning are forced response with one and with no forced answer.
        _ => {
            let informative = if yes_if_trait > yes_if_not { TRUTHFUL } else { OPPOSITE };
            format_branches(vec![
                Branch::new(yes_if_trait.min(yes_if_not), "Answer “yes”, whatever is true."),
                Branch::new((yes_if_trait - yes_if_not).abs(), informative),
                Branch::new(1.0 - yes_if_trait.max(yes_if_not), "Answer “no”, whatever is true."),
            ])
        }
    }
}
