//! The distinct values of a column.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::column_values::{ColumnValues, TEXT_SENTINEL};
use super::metadata::ValueLabel;
use super::text::{format_category_key, normalize_category, normalize_name};

/// The category index of a missing row.
const NO_CATEGORY: u8 = u8::MAX;

/// The distinct values of a column: numbers in ascending order, then texts in alphabetical order.
#[derive(Debug)]
pub struct Categories {
    /// The comparison keys, as [`normalize_category`] gives them.
    pub labels: Vec<String>,
    /// Each category's value label or, if it has none, the category as first written.
    pub names: Vec<String>,
    pub counts: Vec<usize>,
    category_by_row: Vec<u8>,
}

struct Category {
    value: f64,
    key: String,
    name: String,
    /// Its index in order of first occurrence.
    unsorted_index: u8,
}

impl Categories {
    pub const MAX_COUNT: usize = 100;

    /// The index of the category of `row`, or `None` if it is missing.
    #[inline]
    pub fn of(&self, row: usize) -> Option<usize> {
        match self.category_by_row[row] {
            NO_CATEGORY => None,
            category => Some(category.into()),
        }
    }

    /// The index of the category whose value, or else whose value label, is `text`.
    pub fn find_index(&self, text: &str) -> Option<usize> {
        let key = normalize_category(text);
        let index = self.labels.iter().position(|other| *other == key);
        index.or_else(|| self.names.iter().position(|name| normalize_category(name) == key))
    }

    /// Returns `None` if there are more than [`Self::MAX_COUNT`]. `get_text` takes a row index.
    pub(super) fn collect<'a>(
        values: &ColumnValues,
        value_labels: &[ValueLabel],
        get_text: impl Fn(usize) -> Cow<'a, str>,
    ) -> Option<Self> {
        let mut categories = Vec::new();
        let mut index_by_key = HashMap::new();
        let mut index_by_entry = Vec::new();
        for (entry, value) in values.entries.iter().enumerate() {
            if value.is_nan() {
                index_by_entry.push(NO_CATEGORY);
                continue;
            }
            let text = get_text(values.index.get_first_row(entry));
            let key = if value == TEXT_SENTINEL {
                normalize_name(&text)
            } else {
                format_category_key(value)
            };
            let index = *index_by_key.entry(key).or_insert_with_key(|key| {
                let unsorted_index = categories.len() as u8;
                // A link selects a category by its name, which must therefore normalize to its key. `$500` does not.
                let is_selectable = value == TEXT_SENTINEL || normalize_category(&text) == *key;
                let name = if is_selectable { text.into_owned() } else { key.clone() };
                categories.push(Category {
                    value,
                    key: key.clone(),
                    name,
                    unsorted_index,
                });
                unsorted_index
            });
            if categories.len() > Self::MAX_COUNT {
                return None;
            }
            index_by_entry.push(index);
        }
        apply_value_labels(&mut categories, value_labels);
        Some(Self::from_unsorted(categories, &index_by_entry, values))
    }

    fn from_unsorted(mut categories: Vec<Category>, index_by_entry: &[u8], values: &ColumnValues) -> Self {
        categories.sort_by(|left, right| {
            left.value
                .total_cmp(&right.value)
                .then_with(|| left.key.cmp(&right.key))
        });
        let mut sorted_indices = [NO_CATEGORY; NO_CATEGORY as usize + 1];
        for (index, category) in categories.iter().enumerate() {
            sorted_indices[usize::from(category.unsorted_index)] = index as u8;
        }
        let mut counts = vec![0; categories.len()];
        let mut category_by_row = Vec::with_capacity(values.index.row_count());
        for row in 0..values.index.row_count() {
            let category = sorted_indices[usize::from(index_by_entry[values.index.get_entry(row)])];
            if category != NO_CATEGORY {
                counts[usize::from(category)] += 1;
            }
            category_by_row.push(category);
        }
        Self {
            labels: categories.iter().map(|category| category.key.clone()).collect(),
            names: categories.into_iter().map(|category| category.name).collect(),
            counts,
            category_by_row,
        }
    }
}

/// Names each category by its label. A label that could also select another value is followed by its code.
fn apply_value_labels(categories: &mut [Category], value_labels: &[ValueLabel]) {
    let code_keys: Vec<String> = value_labels.iter().map(|entry| entry.value.to_key()).collect();
    let label_keys: Vec<String> = value_labels
        .iter()
        .map(|entry| normalize_category(&entry.label))
        .collect();
    let category_keys: Vec<String> = categories.iter().map(|category| category.key.clone()).collect();
    for category in categories {
        let Some(index) = code_keys.iter().position(|key| *key == category.key) else {
            continue;
        };
        let label = value_labels[index].label.trim();
        let label_key = &label_keys[index];
        if label.is_empty() {
            continue;
        }
        let is_shared = label_keys.iter().filter(|key| *key == label_key).count() > 1;
        let is_other_code =
            *label_key != category.key && (code_keys.contains(label_key) || category_keys.contains(label_key));
        category.name = if is_shared || is_other_code {
            format!("{label} (code {})", category.name)
        } else {
            label.to_owned()
        };
    }
}
