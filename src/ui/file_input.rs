//! Opens a file that is selected, dropped anywhere on the page, or pasted.

use js_sys::Array;
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DataTransfer, Element, File, HtmlInputElement, HtmlTextAreaElement};

use super::field_binding::FieldBinding;
use super::reactive::{create_memo, watch_changes};
use super::state::AppState;
use super::worker_client::WorkerClient;

fn get_first_file(transfer: &DataTransfer) -> Option<File> {
    transfer.files()?.get(0)
}

fn is_inside(element: &Element, selector: &str) -> bool {
    matches!(element.closest(selector), Ok(Some(_)))
}

fn append_text(client: WorkerClient, text_area: &HtmlTextAreaElement, text: &str) {
    let mut content = client.get_private_text().unwrap_or_default();
    if !content.is_empty() {
        content.push_str("\n\n");
    }
    content.push_str(text);
    text_area.set_value(&content);
    client.set_private_text(&text_area.name(), text_area.value());
}

/// Opens pasted cells or a pasted file, or appends prose to the page's text area.
///
/// Outside the file box, a paste never replaces an open file. It then sets `is_paste_ignored`.
fn handle_paste(client: WorkerClient, state: AppState, is_paste_ignored: RwSignal<bool>, event: &ClipboardEvent) {
    let Some(target) = event.target().and_then(|target| target.dyn_into::<Element>().ok()) else {
        return;
    };
    let Some(transfer) = event.clipboard_data() else { return };
    let is_in_file_box = is_inside(&target, ".drop-zone");
    if !is_in_file_box
        && is_inside(
            &target,
            "input[type=text], input[type=search], input[type=url], textarea",
        )
    {
        return;
    }
    // Spreadsheets put an image of the cells on the clipboard too.
    let file = get_first_file(&transfer).filter(|file| !file.type_().starts_with("image/"));
    let text = transfer.get_data("text/plain").unwrap_or_default();
    if file.is_none() && text.trim().is_empty() {
        return;
    }
    event.prevent_default();
    let is_file_in_use = client.has_file() && state.form_state.read_untracked().file_usage.is_some();
    if !is_in_file_box
        && file.is_none()
        && !is_file_in_use
        && let Ok(Some(text_area)) = document().query_selector("textarea")
    {
        append_text(client, text_area.unchecked_ref(), &text);
        return;
    }
    let is_table = file.is_some() || text.trim().contains(['\n', '\r']);
    let is_ignored = !is_table || (client.has_file() && !is_in_file_box);
    is_paste_ignored.set(is_ignored);
    if is_ignored {
        return;
    }
    let create_file = || File::new_with_str_sequence(&Array::of1(&text.into()), "pasted cells").ok();
    if let Some(file) = file.or_else(create_file) {
        client.open_file(file);
    }
}

#[component]
pub fn FileInput(field: FieldBinding) -> AnyView {
    let client = field.client;
    let state = expect_context::<AppState>();
    let is_hovered = RwSignal::new(false);
    let is_paste_ignored = RwSignal::new(false);
    watch_changes(
        move || state.finished_run_count.track(),
        move || is_paste_ignored.set(false),
    );
    let has_files = |event: &web_sys::DragEvent| {
        event
            .data_transfer()
            .is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0))
    };
    let listeners = [
        window_event_listener(ev::dragover, move |event| {
            if has_files(&event) {
                event.prevent_default();
                is_hovered.set(true);
            }
        }),
        window_event_listener(ev::dragleave, move |_| is_hovered.set(false)),
        window_event_listener(ev::drop, move |event| {
            is_hovered.set(false);
            if let Some(file) = event.data_transfer().as_ref().and_then(get_first_file) {
                event.prevent_default();
                client.open_file(file);
            }
        }),
        window_event_listener(ev::paste, move |event| {
            handle_paste(client, state, is_paste_ignored, &event)
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    let handle_change = move |event: web_sys::Event| {
        let input: HtmlInputElement = event_target(&event);
        if let Some(file) = input.files().and_then(|files| files.get(0)) {
            client.open_file(file);
        }
        // Choosing the same file again, after correcting it, must count as a change.
        input.set_value("");
    };
    let name = create_memo(move || field.state.read().text.clone());
    view! {
        <div class="drop-zone" class:hovered=is_hovered>
            <label class="button">
                "Open a file"
                <input
                    type="file"
                    class="file-overlay"
                    accept=".csv,.tsv,.tab,.txt,.dat,.xlsx,.xlsm,.xls,.ods,.sav,.zsav,.dta,.por,.sas7bdat,.xpt,.rds,.rda,.rdata"
                    aria-describedby=field.description_id()
                    on:change=handle_change
                />
            </label>
            <input type="text" aria-label="Paste cells here" placeholder="or drop, or paste cells" autocomplete="off" />
            <p class="hint">
                {move || match name.get() {
                    name if name.is_empty() => "CSV, Excel, ods, SPSS or Stata. It never leaves this browser.".to_owned(),
                    name => format!("File: {name}"),
                }}
            </p>
            <p class="hint ignored-paste" aria-live="polite">
                {move || is_paste_ignored.get().then_some("Nothing changed. To use other data, paste two or more rows into this box.")}
            </p>
        </div>
    }
    .into_any()
}
