//! Light or dark: the system's choice, unless the user has made one here.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::reactive::{create_effect, create_memo};
use crate::plot::Palette;

const STORAGE_KEY: &str = "reprise-theme";

#[derive(Clone, Copy)]
pub struct Theme {
    is_system_dark: Memo<bool>,
    is_printing: Memo<bool>,
    is_chosen_dark: RwSignal<Option<bool>>,
}

/// Follows a media query.
fn observe_media_query(query: &str) -> Memo<bool> {
    let list = window().match_media(query).ok().flatten();
    let is_matching = RwSignal::new(list.as_ref().is_some_and(web_sys::MediaQueryList::matches));
    if let Some(list) = list {
        let observed_list = list.clone();
        list.set_onchange(Some(
            Closure::<dyn Fn()>::new(move || is_matching.set(observed_list.matches()))
                .into_js_value()
                .unchecked_ref(),
        ));
    }
    create_memo(move || is_matching.get())
}

/// `None` where the browser denies storage, as in a sandboxed frame.
pub fn get_local_storage() -> Option<web_sys::Storage> {
    window().local_storage().ok().flatten()
}

impl Theme {
    pub fn new() -> Self {
        let stored = get_local_storage().and_then(|storage| storage.get_item(STORAGE_KEY).ok().flatten());
        let theme = Self {
            is_system_dark: observe_media_query("(prefers-color-scheme: dark)"),
            is_printing: observe_media_query("print"),
            is_chosen_dark: RwSignal::new(stored.map(|name| name == "dark")),
        };
        create_effect(move || {
            if let Some(root) = document().document_element() {
                let _ = root.set_attribute("data-theme", theme.name());
            }
        });
        theme
    }

    pub fn is_dark(self) -> bool {
        !self.is_printing.get() && self.is_chosen_dark.get().unwrap_or(self.is_system_dark.get())
    }

    fn name(self) -> &'static str {
        if self.is_dark() { "dark" } else { "light" }
    }

    pub fn palette(self) -> &'static Palette {
        if self.is_dark() {
            &Palette::DARK
        } else {
            &Palette::LIGHT
        }
    }

    /// Switches. Switching back to the system's theme follows the system again.
    pub fn toggle(self) {
        let chosen = Some(!self.is_dark()).filter(|&is_dark| is_dark != self.is_system_dark.get());
        self.is_chosen_dark.set(chosen);
        if let Some(storage) = get_local_storage() {
            let _ = match chosen {
                Some(_) => storage.set_item(STORAGE_KEY, self.name()),
                None => storage.remove_item(STORAGE_KEY),
            };
        }
    }
}
