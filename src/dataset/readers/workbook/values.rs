//! Converts the values of `calamine` to cells.

use calamine::{Data, ExcelDateTime};

use crate::dataset::cell::RawCell;

const SECONDS_PER_DAY: f64 = 86_400.0;

/// The seconds of a duration, or of a time with no date.
pub(super) fn get_seconds(value: &Data) -> Option<f64> {
    match value {
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            // Rounding to microseconds removes the error of storing a fraction of a day.
            Some((time.as_f64() * SECONDS_PER_DAY * 1e6).round() / 1e6)
        }
        Data::DurationIso(text) => parse_iso_duration(text),
        _ => None,
    }
}

/// Parses the seconds of a duration such as `PT01H02M03.5S` or `-P1DT2H`.
fn parse_iso_duration(text: &str) -> Option<f64> {
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let components = text.trim_prefix('-').strip_prefix('P')?;
    let (days, time) = components.split_once('T').unwrap_or((components, ""));
    let mut seconds = 0.0;
    if !days.is_empty() {
        seconds += days.strip_suffix('D')?.parse::<f64>().ok()? * SECONDS_PER_DAY;
    }
    for component in time.split_inclusive(['H', 'M', 'S']) {
        let unit_seconds = match component.chars().last()? {
            'H' => 3600.0,
            'M' => 60.0,
            'S' => 1.0,
            _ => return None,
        };
        seconds += component[..component.len() - 1].parse::<f64>().ok()? * unit_seconds;
    }
    Some(sign * seconds)
}

/// Whether a number format shows a fraction as a percentage. A quoted or escaped `%` is only a suffix.
pub(super) fn is_percentage_format(code: &str) -> bool {
    let code = code.replace("\\%", "");
    code.split('"').step_by(2).any(|unquoted| unquoted.contains('%'))
}

/// The fraction of a percentage that is stored as text, such as `9.08%`. `None` for the ambiguous `1,234%`.
pub(super) fn parse_typed_percentage(value: &Data) -> Option<f64> {
    let Data::String(text) = value else {
        return None;
    };
    let number = text.trim_end().strip_suffix('%')?.trim();
    if number.split_once(',').is_some_and(|(_, digits)| digits.len() == 3) {
        return None;
    }
    format!("{}e-2", number.replace(',', ".")).parse().ok()
}

/// `fraction` as in `12.5%`, with all its digits.
pub(super) fn format_percentage(fraction: f64) -> String {
    // Shifting the exponent in the text gives 7 for 0.07, which a product would not.
    let percentage: f64 = format!("{fraction}e2").parse().unwrap_or(fraction);
    let digits = percentage.to_string();
    // With three decimals, the point could separate thousands.
    let has_three_decimals = digits.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3);
    format!("{digits}{}%", if has_three_decimals { "0" } else { "" })
}

/// Replaces a date with its ISO 8601 text.
pub(super) fn format_date(value: Data) -> Data {
    match value {
        Data::DateTime(date_time) => Data::String(format_date_time(&date_time)),
        Data::DateTimeIso(text) => Data::String(text.trim_suffix("T00:00:00").replace('T', " ")),
        value => value,
    }
}

fn format_date_time(date_time: &ExcelDateTime) -> String {
    match date_time.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}

/// `value` has been through [`format_date`].
pub(super) fn to_cell(value: &Data) -> RawCell<'_> {
    match value {
        Data::Empty => RawCell::Missing,
        Data::Int(number) => RawCell::Number(*number as f64),
        Data::Float(number) => RawCell::Number(*number),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => RawCell::Text(text.as_bytes()),
        Data::Bool(true) => RawCell::Text(b"TRUE"),
        Data::Bool(false) => RawCell::Text(b"FALSE"),
        Data::Error(_) => RawCell::Text(b"#N/A"),
        Data::DateTime(_) => unreachable!("`format_date` replaces dates with strings"),
    }
}
