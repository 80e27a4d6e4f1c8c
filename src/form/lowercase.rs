//! Lower case for any script.

/// A browser has the tables already, which would add 7 kB to the page after gzip.
pub(super) fn convert_to_lowercase(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    cfg_select! {
        all(feature = "browser", target_arch = "wasm32") => { js_sys::JsString::from(text).to_lower_case().into() }
        _ => { text.to_lowercase() }
    }
}
