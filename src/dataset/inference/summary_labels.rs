//! The words that name a summary row.

use super::row_statistics::Statistic;
use crate::dataset::cell::RawCell;
use crate::dataset::cell_store::CellStore;
use crate::dataset::text::normalize_name;

/// A label stands in one of the first columns.
pub const LABEL_COLUMN_COUNT: usize = 3;
/// Words that end in one of these, such as "Subtotal" and "Gesamtergebnis", name a sum.
const SUM_SUFFIXES: [&str; 6] = ["total", "totals", "totaal", "totale", "summe", "ergebnis"];
/// Only ASCII letters match in either case.
const SUM_WORDS: [&str; 15] = [
    "sum",
    "gesamt",
    "somme",
    "somma",
    "soma",
    "suma",
    "summa",
    "Итог",
    "Итого",
    "Всего",
    "合計",
    "小計",
    "集計",
    "合计",
    "汇总",
];
const MEAN_WORDS: [&str; 14] = [
    "mean",
    "average",
    "avg",
    "mittelwert",
    "durchschnitt",
    "moyenne",
    "gemiddelde",
    "promedio",
    "media",
    "média",
    "medel",
    "Среднее",
    "平均",
    "平均值",
];

/// The statistic that a normalized `label` names.
pub fn parse_label(label: &str) -> Option<Statistic> {
    Some(match label {
        "total" | "totals" | "grand total" | "sum" | "summe" | "gesamt" | "totaal" | "totale" | "all" => Statistic::Sum,
        "mean" | "average" | "avg" | "m" | "mittelwert" | "moyenne" | "gemiddelde" | "overall" => Statistic::Mean,
        "sd" | "std" | "stdev" | "std dev" | "std. dev" | "st dev" | "std. deviation" | "standard deviation" => {
            Statistic::StandardDeviation
        }
        "se" | "sem" | "standard error" => Statistic::StandardError,
        "var" | "variance" => Statistic::Variance,
        "median" => Statistic::Median,
        "min" | "minimum" => Statistic::Minimum,
        "max" | "maximum" => Statistic::Maximum,
        "range" => Statistic::Range,
        "n" | "count" => Statistic::Count,
        _ => return None,
    })
}

pub fn read_label(store: &CellStore, row: usize, column: usize) -> String {
    normalize_name(store.get_cell(row, column).to_text().trim_end_matches(':'))
}

/// The sum or mean that the first or last word of `cell` names, as in "North total" and "Mean of A".
pub fn parse_group_label(cell: RawCell<'_>) -> Option<Statistic> {
    let RawCell::Text(text) = cell else {
        return None;
    };
    let text = text.trim_ascii().trim_suffix(b":");
    // This ends the search at once for a number.
    let may_be_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    if !may_be_letter(text.first()?) && !may_be_letter(text.last()?) {
        return None;
    }
    let mut words = text.split(|&byte| byte == b' ');
    let first_word = words.next()?;
    // As a last word it ends the answer "Not at all".
    if first_word.eq_ignore_ascii_case(b"all") {
        return Some(Statistic::Sum);
    }
    parse_word(first_word).or_else(|| parse_word(words.next_back()?))
}

fn parse_word(word: &[u8]) -> Option<Statistic> {
    let is_word = |other: &&str| word.eq_ignore_ascii_case(other.as_bytes());
    let is_suffix = |suffix: &&str| {
        let start = word.len().checked_sub(suffix.len());
        start.is_some_and(|start| word[start..].eq_ignore_ascii_case(suffix.as_bytes()))
    };
    if SUM_WORDS.iter().any(is_word) || SUM_SUFFIXES.iter().any(is_suffix) {
        return Some(Statistic::Sum);
    }
    MEAN_WORDS.iter().any(is_word).then_some(Statistic::Mean)
}
