//! The targets of the tabs and the menu: a page's last inputs, with those that it shares with the open page.

use leptos::prelude::*;

use super::reactive::create_memo;
use super::state::AppState;
use super::tab_storage::TabStorage;
use crate::form::{PASTED_TEXT_ID, SOURCE_INPUT};
use crate::link::Link;
use crate::protocol::{FileSession, GroupValues, SharedInputs};

fn get_storage_key(route: &str) -> String {
    format!("reprise-page:{route}")
}

/// Stores the open page's inputs, except those that belong to a file. Call it before another page opens.
pub fn save_inputs(state: AppState, storage: TabStorage, file_session: &FileSession) {
    let Some(tool) = state.tool.get_untracked() else {
        return;
    };
    let form_state = state.form_state.read_untracked();
    if !form_state.groups.is_empty() {
        let mut link = tool
            .shared_inputs
            .add_shared_defaults(&state.link.read_untracked(), &form_state);
        if link.get(SOURCE_INPUT) != Some(PASTED_TEXT_ID) {
            link = file_session.remove_file_inputs(&link, &form_state);
        }
        storage.set_item(&get_storage_key(&tool.route), link.to_string());
    }
}

#[derive(Clone, Copy)]
pub struct PageLinks {
    state: AppState,
    storage: TabStorage,
    /// A memo, so that an edit of an input that is not shared rebuilds no link.
    shared_values: Memo<Vec<GroupValues>>,
}

impl PageLinks {
    pub fn from_context() -> Self {
        let state = expect_context::<AppState>();
        let shared_values = create_memo(move || match &*state.tool.read() {
            Some(tool) => tool
                .shared_inputs
                .read_shared_values(&state.link.read(), &state.form_state.read()),
            None => Vec::new(),
        });
        Self {
            state,
            storage: expect_context(),
            shared_values,
        }
    }

    /// The `href` of a link to the page of `target`.
    pub fn derive_href(self, target: SharedInputs) -> Memo<String> {
        create_memo(move || {
            if self.state.route.get() == target.route {
                return self.state.link.read().to_string();
            }
            let previous_link = self
                .storage
                .get_item(&get_storage_key(&target.route))
                .map(|text| Link::parse(&text));
            target.build_link(&self.shared_values.read(), previous_link).to_string()
        })
    }
}
