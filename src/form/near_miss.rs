//! Finds the input that a misspelt name was meant to be.

use super::state::{Control, FormState};
use crate::link::Link;

/// Shorter names differ by one letter without being misspelt, as `tn` and `tp` do.
const MIN_MISSPELT_LENGTH: usize = 4;

/// An input of a link that the page ignores, though it nearly names a field.
#[derive(Debug, PartialEq, Eq)]
pub struct NearMiss {
    pub given_name: String,
    pub field_name: String,
}

/// The one of `candidates` with the smallest edit distance from `name`, whatever their case.
pub fn find_nearest_name<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    candidates
        .into_iter()
        .min_by_key(|candidate| compute_edit_distance(name, candidate))
}

fn compute_edit_distance(a: &str, b: &str) -> usize {
    strsim::osa_distance(&a.to_ascii_lowercase(), &b.to_ascii_lowercase())
}

fn is_near_miss(given_name: &str, field_name: &str) -> bool {
    if given_name.eq_ignore_ascii_case(field_name) {
        return true;
    }
    // `gamma1` and `gamma` are distinct inputs, and so are those that end in the name of a column or an arm.
    let remove_digits = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    given_name.len().min(field_name.len()) >= MIN_MISSPELT_LENGTH
        && !given_name.contains(':')
        && remove_digits(given_name) != remove_digits(field_name)
        && compute_edit_distance(given_name, field_name) == 1
}

impl FormState {
    pub fn find_near_misses(&self, link: &Link) -> Vec<NearMiss> {
        let mut near_misses = Vec::new();
        for (name, _) in link.inputs() {
            if self.fields().any(|field| field.name == name) {
                continue;
            }
            let mut inputs = self.fields().filter(|field| field.control != Control::Remark);
            if let Some(field) = inputs.find(|field| is_near_miss(name, &field.name)) {
                near_misses.push(NearMiss {
                    given_name: name.to_owned(),
                    field_name: field.name.clone(),
                });
            }
        }
        near_misses
    }
}

#[cfg(test)]
mod tests {
    use super::is_near_miss;

    #[test]
    fn another_case_or_one_edit_is_a_near_miss() {
        assert!(is_near_miss("TN", "tn"));
        assert!(is_near_miss("aplha", "alpha"));
    }

    #[test]
    fn a_numbered_or_short_sibling_is_not() {
        assert!(!is_near_miss("gamma1", "gamma"));
        assert!(!is_near_miss("fn", "tn"));
    }
}
