//! Infers from a pasted table's labels which axis holds the actual classes, and which class is positive.

use super::lowercase::convert_to_lowercase;
use super::matrix_parser::PastedAxis;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AxisRole {
    Actual,
    Predicted,
}

/// Keywords of equal precedence.
struct RoleKeywords {
    actual: &'static [&'static str],
    predicted: &'static [&'static str],
}

/// In order of precedence, so that "Predicted condition" is a prediction and "Reference test" is not.
const ROLE_KEYWORDS: [RoleKeywords; 2] = [
    RoleKeywords {
        actual: &[
            "actual",
            "actually",
            "reference",
            "ref",
            "truth",
            "true",
            "truly",
            "gold",
            "observed",
        ],
        predicted: &[
            "predicted",
            "prediction",
            "predictions",
            "predict",
            "pred",
            "classified",
            "forecast",
        ],
    },
    RoleKeywords {
        actual: &["condition", "disease", "diseased", "target"],
        predicted: &[
            "test",
            "tested",
            "screen",
            "screened",
            "screening",
            "classifier",
            "model",
        ],
    },
];
const POSITIVE_TOKENS: &[&str] = &[
    "1", "+", "pos", "positive", "yes", "true", "present", "disease", "diseased", "ill", "sick", "abnormal",
];
const NEGATIVE_TOKENS: &[&str] = &["0", "neg", "negative", "false", "absent", "healthy", "well", "normal"];
const NEGATION_TOKENS: &[&str] = &["-", "no", "not", "non", "without"];

/// Lower-case words and signs. Every kind of dash becomes "-".
fn tokenize(text: &str) -> Vec<String> {
    // By scikit-learn's convention, `y_test` holds the actual classes.
    let text = convert_to_lowercase(text).replace("y_test", "actual");
    let spaced = text.replace(['-', '−', '–', '—'], " - ").replace('+', " + ");
    let is_delimiter = |character: char| !character.is_alphanumeric() && !matches!(character, '+' | '-');
    spaced
        .split(is_delimiter)
        .filter(|token| !token.is_empty())
        .map(str::to_owned)
        .collect()
}

fn contains_any(tokens: &[String], keywords: &[&str]) -> bool {
    tokens.iter().any(|token| keywords.contains(&token.as_str()))
}

/// The multiset difference of the tokens of `label` and `other_label`.
fn subtract_tokens(label: &str, other_label: &str) -> Vec<String> {
    let mut tokens = tokenize(label);
    for other_token in tokenize(other_label) {
        if let Some(index) = tokens.iter().position(|token| *token == other_token) {
            tokens.remove(index);
        }
    }
    tokens
}

/// `None` if the axis names no role, or its title and its labels name different ones.
fn infer_role(axis: &PastedAxis) -> Option<AxisRole> {
    let title_role = match_role(&tokenize(&axis.title));
    let Some([first, second]) = &axis.labels else {
        return title_role;
    };
    // Only shared tokens name the axis: "True 0" and "True 1" do, "True" and "False" do not.
    let second_tokens = tokenize(second);
    let shared_tokens: Vec<String> = tokenize(first)
        .into_iter()
        .filter(|token| second_tokens.contains(token))
        .collect();
    match (title_role, match_role(&shared_tokens)) {
        (Some(title_role), Some(label_role)) if title_role != label_role => None,
        (title_role, label_role) => title_role.or(label_role),
    }
}

fn match_role(tokens: &[String]) -> Option<AxisRole> {
    for keywords in ROLE_KEYWORDS {
        match (
            contains_any(tokens, keywords.actual),
            contains_any(tokens, keywords.predicted),
        ) {
            (true, false) => return Some(AxisRole::Actual),
            (false, true) => return Some(AxisRole::Predicted),
            (true, true) => return None,
            (false, false) => {}
        }
    }
    None
}

/// The role of the rows. `None` if neither axis names a role, or both name the same one.
pub fn infer_row_role(rows: &PastedAxis, columns: &PastedAxis) -> Option<AxisRole> {
    match (infer_role(rows), infer_role(columns)) {
        (Some(row_role), column_role) if column_role != Some(row_role) => Some(row_role),
        (None, Some(AxisRole::Actual)) => Some(AxisRole::Predicted),
        (None, Some(AxisRole::Predicted)) => Some(AxisRole::Actual),
        _ => None,
    }
}

/// Whether `label` names the positive class and `other_label` the negative one.
fn is_positive_of_pair(label: &str, other_label: &str) -> bool {
    let label_tokens = subtract_tokens(label, other_label);
    let other_tokens = subtract_tokens(other_label, label);
    let is_other_negated = contains_any(&other_tokens, NEGATION_TOKENS);
    if label_tokens.is_empty() {
        // "Cancer" is positive beside "No cancer", but "Healthy" is not beside "Not healthy".
        return is_other_negated && !contains_any(&tokenize(label), NEGATIVE_TOKENS);
    }
    let is_negative = contains_any(&label_tokens, NEGATIVE_TOKENS) || contains_any(&label_tokens, NEGATION_TOKENS);
    let is_other_negative = is_other_negated != contains_any(&other_tokens, NEGATIVE_TOKENS);
    contains_any(&label_tokens, POSITIVE_TOKENS) && !is_negative && is_other_negative
}

/// The index of the positive class along `axis`, if its labels determine it.
pub fn find_positive_index(axis: &PastedAxis) -> Option<usize> {
    let labels = axis.labels.as_ref()?;
    (0..2).find(|&index| is_positive_of_pair(&labels[index], &labels[1 - index]))
}
