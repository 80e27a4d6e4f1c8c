//! The UI. It shows whatever form and report the worker sends, and names no particular tool.
//!
//! Components return `AnyView`: erasing their types keeps the wasm small and the compile time short.
//! A component's body is not reactive, so signals are read inside closures.

mod blocked_notice;
mod canvas_surface;
mod chart;
mod chart_canvas;
mod classroom;
mod clipboard;
mod column_picker;
mod counters;
mod data_notice;
mod die;
mod document_buttons;
mod download;
mod element_observers;
mod embedded_docs;
mod field_binding;
mod fields;
mod file_input;
mod glossary;
mod history;
mod hosted_copy;
mod keyed_list;
mod lesson;
mod matrix;
mod metrics;
mod navigation;
mod page_links;
mod qr_code;
mod reactive;
mod results;
mod select;
mod share;
mod shell;
mod state;
mod tab_storage;
mod table;
mod theme;
mod timer;
mod view_state;
mod worker_client;
mod worker_connection;

use leptos::prelude::*;

use self::blocked_notice::BlockedNotices;
use self::chart_canvas::TextMeasurer;
use self::die::DieRolls;
use self::download::Downloader;
use self::glossary::LabelLinkCache;
use self::history::BrowserHistory;
use self::hosted_copy::HostedCopy;
use self::shell::Shell;
use self::state::AppState;
use self::tab_storage::TabStorage;
use self::theme::Theme;
use self::worker_client::WorkerClient;

/// Replaces the loading screen with the app.
pub fn mount() {
    console_error_panic_hook::set_once();
    if let Some(loading_screen) = document().get_element_by_id("loading") {
        loading_screen.remove();
    }
    mount_to_body(App);
}

/// Provides the state and the browser services as context.
#[component]
fn App() -> AnyView {
    let state = AppState::new();
    let storage = TabStorage::default();
    let notices = BlockedNotices::default();
    let downloader = Downloader::new(notices, state.route);
    let history = BrowserHistory::new(state.is_presenting);
    let client = WorkerClient::new(state, history, storage, downloader);
    provide_context(state);
    provide_context(storage);
    provide_context(notices);
    provide_context(downloader);
    provide_context(client);
    provide_context(Theme::new());
    provide_context(HostedCopy::new());
    provide_context(TextMeasurer::new());
    provide_context(DieRolls::default());
    provide_context(LabelLinkCache::default());
    history.subscribe(move |entry| client.open_entry(entry));
    view! { <Shell /> }.into_any()
}
