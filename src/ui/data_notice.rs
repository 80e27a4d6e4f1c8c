//! The notice that replaces a result whose data are not open.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::reactive::create_memo;
use super::state::AppState;
use super::worker_client::WorkerClient;
use crate::form::FileStatus;

fn open_file_dialog() {
    if let Ok(Some(input)) = document().query_selector("input[type=file]") {
        input.unchecked_into::<HtmlElement>().click();
    }
}

#[component]
pub fn DataNotice(message: String) -> AnyView {
    let state = expect_context::<AppState>();
    let client = expect_context::<WorkerClient>();
    let is_mismatch = create_memo(move || {
        matches!(
            state.form_state.read().get_file_status(),
            Some(FileStatus::Mismatch { .. })
        )
    });
    let render_accept_button = move || {
        view! {
            <button type="button" name="use_open_file" on:click=move |_| client.accept_open_file()>
                "Use the open file"
            </button>
        }
    };
    view! {
        <p class="note warning data-notice">
            <span role="alert">{message}</span>
            <button type="button" on:click=move |_| open_file_dialog()>
                {move || if is_mismatch.get() { "Choose the original" } else { "Choose the file" }}
            </button>
            {move || is_mismatch.get().then(render_accept_button)}
        </p>
    }
    .into_any()
}
