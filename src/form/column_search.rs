//! Finds columns by name and label.

use serde::{Deserialize, Serialize};

use super::lowercase::convert_to_lowercase;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColumnDescription {
    pub name: String,
    /// The variable label, or an empty text.
    pub label: String,
}

/// The columns whose name and label together contain every word of `query`, in any case. An empty `query` has none.
///
/// An equal name comes first, then the names that start with `query`, then the rest in file order.
pub fn search_columns(columns: &[ColumnDescription], query: &str) -> Vec<ColumnDescription> {
    let query = convert_to_lowercase(query.trim());
    if query.is_empty() {
        return Vec::new();
    }
    let mut equal_matches = Vec::new();
    let mut prefix_matches = Vec::new();
    let mut other_matches = Vec::new();
    for column in columns {
        let name = convert_to_lowercase(&column.name);
        let label = convert_to_lowercase(&column.label);
        let contains_word = |word: &str| name.contains(word) || label.contains(word);
        if name == query {
            equal_matches.push(column.clone());
        } else if name.starts_with(&query) {
            prefix_matches.push(column.clone());
        } else if query.split_whitespace().all(contains_word) {
            other_matches.push(column.clone());
        }
    }
    equal_matches.append(&mut prefix_matches);
    equal_matches.append(&mut other_matches);
    equal_matches
}
