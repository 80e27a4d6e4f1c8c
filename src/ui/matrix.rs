//! Four fields as a labelled confusion matrix, which takes a paste from a spreadsheet.

use leptos::prelude::*;

use super::history::Urgency;
use super::worker_client::WorkerClient;
use crate::form::FieldGroup;
use crate::form::matrix::{self, Interpretation};

/// `cells` are the group's four fields: TN, FP, FN and TP.
#[component]
pub fn MatrixGrid(group: RwSignal<FieldGroup>, cells: AnyView) -> AnyView {
    let client = expect_context::<WorkerClient>();
    let error = RwSignal::new(None);
    // The interpretations of an ambiguous paste, until the user chooses one.
    let candidates = RwSignal::new(Vec::<Interpretation>::new());
    let clear_prompt = move || {
        error.set(None);
        candidates.set(Vec::new());
    };
    let fill_cells = move |cells: [String; 4]| {
        for (field, text) in group.get_untracked().fields.iter().zip(cells) {
            client.set_input(&field.name, text, Urgency::WithResult);
        }
        clear_prompt();
    };
    let handle_paste = move |event: web_sys::ClipboardEvent| {
        let text = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok());
        let Some(outcome) = text.and_then(|text| matrix::read(&text)) else {
            return;
        };
        event.prevent_default();
        clear_prompt();
        match outcome {
            Ok(interpretations) if interpretations.len() == 1 => fill_cells(interpretations[0].cells.clone()),
            Ok(interpretations) => candidates.set(interpretations),
            Err(message) => error.set(Some(message)),
        }
    };
    let render_candidate = move |Interpretation { description, cells }| {
        let [tn, fp, fn_, tp] = &cells;
        let summary = format!("TN {tn}, FP {fp}, FN {fn_}, TP {tp}");
        view! {
            <button type="button" on:click=move |_| fill_cells(cells.clone())>
                {description}" "<small>{summary}</small>
            </button>
        }
    };
    view! {
        <div class="matrix" on:paste=handle_paste on:input=move |_| clear_prompt()>
            <span class="column-label first">"Predicted negative"</span>
            <span class="column-label second">"Predicted positive"</span>
            <span class="row-label first">"Actually negative"</span>
            <span class="row-label second">"Actually positive"</span>
            {cells}
        </div>
        {move || match error.get() {
            Some(error) => view! { <p class="error" role="alert">{error}</p> }.into_any(),
            None if !candidates.read().is_empty() => view! {
                <div class="paste-choice" role="group" aria-label="How to read the pasted table">
                    <p class="error" role="alert">"The labels do not settle how to read the pasted table. Which is right?"</p>
                    {candidates.get().into_iter().map(render_candidate).collect_view()}
                </div>
            }.into_any(),
            None => view! { <p class="remark">"Type the counts, or paste a 2×2 table, with or without its labels."</p> }.into_any(),
        }}
    }
    .into_any()
}
