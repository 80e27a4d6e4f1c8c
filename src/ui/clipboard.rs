//! Writes formatted content to the clipboard.

use js_sys::{Array, Function, Object, Promise, Reflect};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::download::create_blob;

#[wasm_bindgen]
extern "C" {
    type ClipboardItem;

    #[wasm_bindgen(constructor, catch)]
    fn new(contents_by_type: &Object) -> Result<ClipboardItem, JsValue>;
}

/// One format of the clipboard's content, which is supplied later.
///
/// Safari accepts a write only during the click, so the write starts with a promise for the content.
pub struct PendingContent {
    media_type: &'static str,
    promise: Promise,
    resolve: Function,
}

impl PendingContent {
    pub fn new(media_type: &'static str) -> Self {
        let mut resolver = None;
        let promise = Promise::new(&mut |resolve, _| resolver = Some(resolve));
        Self {
            media_type,
            promise,
            resolve: resolver.expect("a promise calls its executor at once"),
        }
    }

    pub fn supply(&self, text: &str) {
        let _ = self
            .resolve
            .call1(&JsValue::NULL, &create_blob(&Array::of1(&text.into()), self.media_type));
    }
}

/// Starts a write of `contents`. It fails on a page without HTTPS, and where an embedding page denies it.
pub fn start_clipboard_write(contents: &[&PendingContent]) -> Result<JsFuture, JsValue> {
    let contents_by_type = Object::new();
    for content in contents {
        Reflect::set(&contents_by_type, &content.media_type.into(), &content.promise)?;
    }
    let item = ClipboardItem::new(&contents_by_type)?;
    let clipboard = window().navigator().clipboard();
    if clipboard.is_undefined() {
        return Err(JsValue::UNDEFINED);
    }
    Ok(JsFuture::from(clipboard.write(&Array::of1(&item))))
}
