//! Compares the open data with those that a link was made from.

use super::source::LoadedDataset;
use crate::form::{DATA_INPUT, FileStatus, Form, PASTED_TEXT_ID, SOURCE_INPUT};

const MISMATCH_MESSAGE: &str = "These are not the data that the link was made from.";

/// The fingerprint in the link's `data`, if it has one.
pub(super) fn get_expected_fingerprint(form: &Form) -> Option<&str> {
    let text = form.raw_value(DATA_INPUT)?.trim();
    Some(text).filter(|text| !text.is_empty() && *text != PASTED_TEXT_ID)
}

/// Records the status of the file. If its fingerprint is not the link's, `loaded.dataset` becomes an error.
pub(super) fn verify_file(form: &Form, loaded: &mut LoadedDataset, has_file: bool) {
    let expected = get_expected_fingerprint(form);
    let actual = loaded.dataset.as_ref().ok().map(|dataset| dataset.fingerprint());
    let actual_text = actual.map(|fingerprint| fingerprint.to_string());
    let status = if !has_file {
        FileStatus::Absent
    } else if expected.is_some() && expected != actual_text.as_deref() {
        if actual.is_some() {
            loaded.dataset = Err(form.set_error("file", MISMATCH_MESSAGE));
        }
        FileStatus::Mismatch {
            row_count: actual.map(|fingerprint| fingerprint.row_count as u64),
        }
    } else {
        actual_text.map_or(FileStatus::Unread, |fingerprint| FileStatus::Loaded { fingerprint })
    };
    form.update_file_usage(|usage| {
        usage.status = status;
        usage.expected_row_count = expected.and_then(parse_row_count);
    });
}

/// Records an error if the link was made from a pasted text that is absent, so that no example replaces it.
pub(super) fn verify_pasted_text(form: &Form) {
    let requires_text =
        form.raw_value(DATA_INPUT) == Some(PASTED_TEXT_ID) && form.raw_value(SOURCE_INPUT) == Some(PASTED_TEXT_ID);
    if requires_text && form.raw_value(PASTED_TEXT_ID).is_none() {
        _ = form.set_error(
            SOURCE_INPUT,
            "This analysis was made from a pasted text, which a link never holds. Paste the text again.",
        );
    }
}

fn parse_row_count(fingerprint: &str) -> Option<u64> {
    fingerprint.rsplit_once('-')?.1.parse().ok()
}
