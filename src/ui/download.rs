//! Downloads and printing.

use std::time::Duration;

use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};

use super::blocked_notice::BlockedNotices;
use crate::document::build_file_stem;

/// Laying out a larger text in a `<textarea>` freezes the page for seconds.
const MAX_SELECTABLE_BYTES: f64 = 2_000_000.0;

/// The browser may still be reading a blob after the click on its link returns.
const BLOB_URL_LIFETIME: Duration = Duration::from_secs(60);

/// How long `print_page` waits for the `beforeprint` event.
const PRINT_TIMEOUT: Duration = Duration::from_secs(1);

pub fn create_blob(parts: &Array, media_type: &str) -> Blob {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    Blob::new_with_blob_sequence_and_options(parts, &options).expect("text and blobs make a blob")
}

#[derive(Clone, Copy)]
pub struct Downloader {
    notices: BlockedNotices,
    /// Part of each file's name, so that two pages' files differ.
    route: Memo<String>,
}

impl Downloader {
    pub fn new(notices: BlockedNotices, route: Memo<String>) -> Self {
        Self { notices, route }
    }

    pub fn save_blob(self, blob: &Blob, name: &str, extension: &str) {
        let Ok(url) = Url::create_object_url_with_blob(blob) else {
            return;
        };
        let Ok(anchor) = document().create_element("a") else {
            return;
        };
        let anchor: HtmlAnchorElement = anchor.unchecked_into();
        anchor.set_href(&url);
        anchor.set_download(&format!(
            "{}.{extension}",
            build_file_stem(&self.route.read_untracked(), name)
        ));
        anchor.click();
        set_timeout(move || drop(Url::revoke_object_url(&url)), BLOB_URL_LIFETIME);
        if may_be_sandboxed() {
            wasm_bindgen_futures::spawn_local(self.offer_text(blob.clone(), anchor.download()));
        }
    }

    async fn offer_text(self, blob: Blob, file_name: String) {
        let cause = format!("If {file_name} was not saved, the site that shows Reprise blocks downloads.");
        if blob.type_() == "image/png" {
            let message = format!("{cause} Press SVG to get the figure as text, or open Reprise in its own tab.");
            return self.notices.show(&message, None);
        }
        if blob.size() > MAX_SELECTABLE_BYTES {
            let message = format!("{cause} The file is too large to show as text. Open Reprise in its own tab.");
            return self.notices.show(&message, None);
        }
        let text = JsFuture::from(blob.text()).await.ok().and_then(|text| text.as_string());
        self.notices
            .show(&format!("{cause} Copy this text into a file of that name."), text);
    }

    /// Opens the print dialog, or reports that a sandbox blocks it.
    pub fn print_page(self) {
        let has_started = ArcRwSignal::new(false);
        let listener = window_event_listener_untyped("beforeprint", {
            let has_started = has_started.clone();
            move |_| has_started.set(true)
        });
        let _ = window().print();
        let report_if_blocked = move || {
            listener.remove();
            if may_be_sandboxed() && !has_started.get_untracked() {
                self.notices.show(
                    "The site that shows Reprise blocks printing. Open Reprise in its own tab.",
                    None,
                );
            }
        };
        set_timeout(report_if_blocked, PRINT_TIMEOUT);
    }
}

/// A page cannot read its own sandbox flags, and a blocked download raises no error. So every frame counts.
fn may_be_sandboxed() -> bool {
    let is_framed = window().top().ok().flatten().is_some_and(|top| top != window());
    let is_file = window().location().protocol().is_ok_and(|protocol| protocol == "file:");
    is_framed || (window().origin() == "null" && !is_file)
}
