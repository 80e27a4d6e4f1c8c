//! What a history entry holds besides its link: the scroll position, the open sections and each table's page.

use std::collections::BTreeMap;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::tab_storage::TabStorage;
use crate::number_parser::parse_plain_decimal;

const SCROLL_KEY: &str = "scroll";
const SECTION_KEY: &str = "section";
const TABLE_KEY_PREFIX: &str = "table:";

#[derive(Clone, Default)]
struct ViewState {
    scroll_y: f64,
    /// The summary of each open `<details>`. They decide the page's height.
    open_sections: Vec<String>,
    /// The index of the first visible row, by table id, for the tables that the user has paged.
    table_starts: BTreeMap<String, u64>,
}

fn get_storage_key(entry_id: &str) -> String {
    format!("reprise-entry:{entry_id}")
}

fn select_elements(selector: &str) -> Vec<Element> {
    let Ok(nodes) = document().query_selector_all(selector) else {
        return Vec::new();
    };
    (0..nodes.length())
        .filter_map(|index| nodes.get(index)?.dyn_into().ok())
        .collect()
}

impl ViewState {
    fn read_from_page(table_starts: BTreeMap<String, u64>) -> Self {
        let summaries = select_elements("main details[open] > summary");
        let open_sections = summaries.iter().filter_map(|summary| summary.text_content()).collect();
        Self {
            scroll_y: window().scroll_y().unwrap_or_default(),
            open_sections,
            table_starts,
        }
    }

    /// Opens the sections and scrolls. Returns whether the page was tall enough for `scroll_y`.
    fn restore_scroll(&self) -> bool {
        for summary in select_elements("main details > summary") {
            if self.open_sections.contains(&summary.text_content().unwrap_or_default())
                && let Some(details) = summary.parent_element()
            {
                let _ = details.set_attribute("open", "");
            }
        }
        window().scroll_to_with_x_and_y(0.0, self.scroll_y);
        (window().scroll_y().unwrap_or_default() - self.scroll_y).abs() < 1.0
    }

    fn save(&self, storage: TabStorage, entry_id: &str) {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.append_pair(SCROLL_KEY, &self.scroll_y.to_string());
        for summary in &self.open_sections {
            query.append_pair(SECTION_KEY, summary);
        }
        for (table_id, start) in &self.table_starts {
            query.append_pair(&format!("{TABLE_KEY_PREFIX}{table_id}"), &start.to_string());
        }
        storage.set_item(&get_storage_key(entry_id), query.finish());
    }

    fn load(storage: TabStorage, entry_id: &str) -> Option<Self> {
        let query = storage.get_item(&get_storage_key(entry_id))?;
        let mut view_state = Self::default();
        for (key, value) in form_urlencoded::parse(query.as_bytes()) {
            if key == SCROLL_KEY {
                view_state.scroll_y = parse_plain_decimal(&value)?;
            } else if key == SECTION_KEY {
                view_state.open_sections.push(value.into_owned());
            } else {
                view_state
                    .table_starts
                    .insert(key.strip_prefix(TABLE_KEY_PREFIX)?.to_owned(), value.parse().ok()?);
            }
        }
        Some(view_state)
    }
}

/// Saves the view state of the open history entry, and restores that of a revisited one.
#[derive(Clone)]
pub struct ViewTracker {
    storage: TabStorage,
    entry_id: Option<String>,
    /// The first visible row of each table that has been paged since the last run, by table id.
    pub table_starts: BTreeMap<String, u64>,
    /// The view of a revisited entry, until its report is tall enough or complete.
    pending_view: Option<ViewState>,
}

impl ViewTracker {
    pub fn new(storage: TabStorage) -> Self {
        Self {
            storage,
            entry_id: None,
            table_starts: BTreeMap::new(),
            pending_view: None,
        }
    }

    pub fn is_restore_pending(&self) -> bool {
        self.pending_view.is_some()
    }

    pub fn save_entry(&self) {
        // While a restore is pending, the page does not yet show the entry's stored position.
        if let Some(entry_id) = &self.entry_id
            && !self.is_restore_pending()
        {
            ViewState::read_from_page(self.table_starts.clone()).save(self.storage, entry_id);
        }
    }

    pub fn load_entry(&mut self, entry_id: String) {
        self.pending_view = ViewState::load(self.storage, &entry_id);
        self.table_starts = self
            .pending_view
            .as_ref()
            .map_or_default(|view| view.table_starts.clone());
        self.entry_id = Some(entry_id);
    }

    /// Call it when the inputs change.
    pub fn reset(&mut self) {
        self.pending_view = None;
        self.table_starts.clear();
    }

    pub fn restore_scroll(&mut self, is_last_attempt: bool) {
        let Some(view) = &self.pending_view else { return };
        if view.restore_scroll() || is_last_attempt {
            self.pending_view = None;
        }
    }
}
