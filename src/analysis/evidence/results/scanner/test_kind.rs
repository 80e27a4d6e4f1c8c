//! Identifies the test that a matched statistic names, with its degrees of freedom.

use regex_lite::Captures;

use super::numbers::{get_group, may_have_thousands_separator, parse_grouped_number};
use super::patterns::SIZE;
use crate::stats::evidence::reported::Test;

pub struct IdentifiedTest {
    pub test: Test,
    /// The sample size, if the report states it.
    pub sample_size: Option<f64>,
}

/// Whether the digits after a statistic's name are an exponent or an index (r², t1, z2), not degrees of freedom.
pub fn has_index(captures: &Captures<'_>) -> bool {
    let name = &captures["name"];
    // F1(1, 23) and t2(47) are the analyses by participants and by items.
    let is_numbered_analysis = ["t", "F"].contains(&name) && captures.name("df").is_some();
    if captures.name("analysis").is_some() && !is_numbered_analysis {
        return true;
    }
    let subscript = get_group(captures, "subscript");
    match name {
        "t" => ["1", "2"].contains(&subscript) || subscript.starts_with('0'),
        "r" | "rs" | "rho" => subscript.len() == 1 || ["12", "13", "23"].contains(&subscript),
        _ => false,
    }
}

/// `following_text` is the text after the statistic in which its sizes may be stated.
pub fn identify_test(
    captures: &Captures<'_>,
    following_text: &str,
    has_decimal_commas: bool,
) -> Option<IdentifiedTest> {
    let name = &captures["name"];
    let df_text = get_group(
        captures,
        if captures.name("df").is_some() {
            "df"
        } else {
            "subscript"
        },
    );
    let mut degrees_of_freedom = Vec::new();
    let mut sample_size = None;
    for size in SIZE.captures_iter(df_text).chain(SIZE.captures_iter(following_text)) {
        let groups = ["value", "second", "numerator_df", "denominator_df"];
        let mut numbers = groups
            .into_iter()
            .filter_map(|group| parse_grouped_number(get_group(&size, group)));
        if get_group(&size, "name").eq_ignore_ascii_case("n") {
            sample_size = sample_size.or(numbers.next());
        } else {
            degrees_of_freedom.extend(numbers);
        }
    }
    let text_before_size = df_text.split(['N', 'n']).next().unwrap_or_default();
    if let Some(bracketed) = parse_degrees_of_freedom(text_before_size, name == "F", has_decimal_commas) {
        degrees_of_freedom = bracketed;
    }
    let test = match (name, &degrees_of_freedom[..]) {
        ("t", &[df]) => Test::T { df },
        ("F", &[numerator_df, denominator_df]) => Test::F {
            numerator_df,
            denominator_df,
        },
        ("r" | "rs" | "rho", &[df]) => Test::R { df },
        ("r" | "rs" | "rho", []) => Test::R { df: sample_size? - 2.0 },
        ("z" | "Z", []) => Test::Z,
        ("t" | "F" | "r" | "rs" | "rho" | "z" | "Z", _) => return None,
        (_, &[df]) => Test::ChiSquared { df },
        (_, &[df, size]) => {
            sample_size = Some(size);
            Test::ChiSquared { df }
        }
        _ => return None,
    };
    Some(IdentifiedTest { test, sample_size })
}

/// Parses the numbers in a statistic's brackets. If `is_pair`, a bare comma separates two of them: F(1,234).
fn parse_degrees_of_freedom(text: &str, is_pair: bool, has_decimal_commas: bool) -> Option<Vec<f64>> {
    let text = text.trim_matches([' ', ',', ';']).replace("df", "").replace('=', "");
    let parts: Vec<&str> = if text.contains([';', '/']) {
        text.split([';', '/']).collect()
    } else if text.contains(", ") {
        text.split(", ").collect()
    } else if is_pair {
        text.splitn(2, ',').collect()
    } else {
        vec![&text]
    };
    let parse_part = |part: &str| {
        let part = part.trim();
        let df = if may_have_thousands_separator(part) && !has_decimal_commas {
            parse_grouped_number(part)
        } else {
            parse_grouped_number(&part.replace(',', "."))
        };
        df.filter(|df| df.is_finite())
    };
    parts.into_iter().map(parse_part).collect()
}
