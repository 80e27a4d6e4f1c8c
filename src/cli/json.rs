//! A result as JSON.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::runner::LinkResult;
use crate::document::{Document, format_methods};
use crate::report::Number;

#[derive(Serialize)]
struct JsonResult<'a> {
    version: &'static str,
    link: &'a str,
    headline: &'a str,
    detail: &'a str,
    warnings: Vec<&'a str>,
    values: BTreeMap<String, Box<RawValue>>,
    methods: String,
}

pub fn render_json(document: &Document<'_>, result: &LinkResult) -> serde_json::Result<String> {
    let mut values = BTreeMap::new();
    for value in result.list_values() {
        values.insert(value.key, convert_number(value.number)?);
    }
    let url = document.build_url();
    let report = document.report;
    let json = serde_json::to_string_pretty(&JsonResult {
        version: env!("CARGO_PKG_VERSION"),
        link: &url,
        headline: &report.headline,
        detail: &report.detail,
        warnings: report
            .notes()
            .filter(|note| note.is_warning)
            .map(|note| note.text.as_str())
            .collect(),
        values,
        methods: format_methods(report, &url),
    })?;
    Ok(json + "\n")
}

/// The digits are written as they are, since JSON can hold 2.5e-400 and a double cannot. JSON has no infinity.
fn convert_number(number: Number) -> serde_json::Result<Box<RawValue>> {
    let text = number.to_full_precision_string();
    match text.as_str() {
        "" => to_raw_value(&()),
        "inf" | "-inf" => to_raw_value(&text),
        _ => RawValue::from_string(text),
    }
}
