//! Text that lasts as long as the browser tab. Where `sessionStorage` is blocked, it lasts until a reload.

use std::collections::BTreeMap;

use leptos::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct TabStorage {
    items: StoredValue<BTreeMap<String, String>>,
}

impl TabStorage {
    pub fn get_item(self, key: &str) -> Option<String> {
        if let Some(text) = self.items.read_value().get(key) {
            return Some(text.clone());
        }
        window().session_storage().ok()??.get_item(key).ok()?
    }

    pub fn set_item(self, key: &str, text: String) {
        if let Ok(Some(storage)) = window().session_storage() {
            let _ = storage.set_item(key, &text);
        }
        self.items.write_value().insert(key.to_owned(), text);
    }
}
