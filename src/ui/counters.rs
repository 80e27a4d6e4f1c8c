//! Large buttons and keyboard shortcuts for counting a show of hands, with Undo.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, Event, HtmlInputElement, KeyboardEvent};

use super::history::Urgency;
use super::state::AppState;
use super::worker_client::WorkerClient;
use crate::link::Link;
use crate::number_parser;
use crate::protocol::QuestionSchema;
use crate::report::CounterButton;
use crate::report::Number;

const UNDO_KEY: &str = "U";

/// The count `input` of `link`, which may be ahead of the report. Missing or invalid text counts as 0.
pub fn read_count(link: &Link, input: &str) -> u64 {
    link.get(input)
        .and_then(|text| number_parser::parse_count(text).ok())
        .unwrap_or(0)
}

/// One use of the counters. The vectors have one count for each counter.
struct CountChange {
    question: String,
    before: Vec<u64>,
    after: Vec<u64>,
}

impl CountChange {
    /// `counts` with this change reversed, or `None` if a count that it changed has since been edited another way.
    fn revert_counts(&self, mut counts: Vec<u64>) -> Option<Vec<u64>> {
        for (index, count) in counts.iter_mut().enumerate() {
            if self.before[index] == self.after[index] {
                continue;
            }
            if *count != self.after[index] {
                return None;
            }
            *count = self.before[index];
        }
        Some(counts)
    }
}

struct UndoStep {
    change_index: usize,
    counts: Vec<u64>,
}

#[derive(Clone, Copy)]
struct Tally {
    state: AppState,
    client: WorkerClient,
    inputs: StoredValue<Vec<String>>,
    schema: StoredValue<Option<QuestionSchema>>,
    changes: RwSignal<Vec<CountChange>>,
}

impl Tally {
    fn read_counts(self) -> Vec<u64> {
        let link = self.state.link.read();
        self.inputs
            .read_value()
            .iter()
            .map(|input| read_count(&link, input))
            .collect()
    }

    fn read_question(self) -> String {
        let link = self.state.link.read();
        self.schema
            .read_value()
            .as_ref()
            .map_or_default(|schema| schema.get_question(&link).to_owned())
    }

    fn write_counts(self, counts: Vec<u64>) {
        for (input, count) in self.inputs.get_value().iter().zip(counts) {
            let current_count = read_count(&self.state.link.read_untracked(), input);
            if current_count != count {
                self.client.set_input(input, count.to_string(), Urgency::WithResult);
            }
        }
    }

    fn apply_change(self, edit: impl FnOnce(&mut [u64])) {
        let before = untrack(|| self.read_counts());
        let mut after = before.clone();
        edit(&mut after);
        if after != before {
            let question = untrack(|| self.read_question());
            self.changes.write().push(CountChange {
                question,
                before,
                after: after.clone(),
            });
            self.write_counts(after);
        }
    }

    fn add(self, index: usize, step: i64) {
        self.apply_change(|counts| counts[index] = counts[index].saturating_add_signed(step));
    }

    fn clear(self) {
        self.apply_change(|counts| counts.fill(0));
    }

    /// The reversal of the current question's last change.
    fn find_undo_step(self) -> Option<UndoStep> {
        let question = self.read_question();
        let changes = self.changes.read();
        let change_index = changes.iter().rposition(|change| change.question == question)?;
        let counts = changes[change_index].revert_counts(self.read_counts())?;
        Some(UndoStep { change_index, counts })
    }

    fn undo(self) {
        if let Some(step) = untrack(|| self.find_undo_step()) {
            self.changes.write().remove(step.change_index);
            self.write_counts(step.counts);
        }
    }

    fn find_error(self) -> Option<String> {
        let form_state = self.state.form_state.read();
        let inputs = self.inputs.read_value();
        form_state
            .fields()
            .filter(|field| inputs.contains(&field.name))
            .find_map(|field| field.error.clone())
    }

    fn start_next_question(self) {
        let Some(schema) = self.schema.get_value() else { return };
        self.client
            .replace_link(schema.start_next_question(&self.state.link.get_untracked()));
        // The field shows the new text after the effects have run.
        request_animation_frame(move || select_input_text(&schema.text_input));
    }

    /// Turns an edit of the question's text into [`QuestionSchema::switch_question`].
    fn handle_input(self, event: &Event) {
        let Some(schema) = self.schema.get_value() else { return };
        let input = event
            .target()
            .and_then(|target| target.dyn_into::<HtmlInputElement>().ok());
        let Some(input) = input.filter(|input| input.name() == schema.text_input) else {
            return;
        };
        let link = self.state.link.get_untracked();
        let next_link = schema.switch_question(&link, &input.value());
        // The field's own handler sets the text, so an edit that moves no count needs nothing more.
        if schema.has_count(&link) || schema.has_count(&next_link) {
            self.client.replace_link(next_link);
        }
    }
}

fn select_input_text(name: &str) {
    if let Ok(Some(element)) = document().query_selector(&format!("input[name={name}]"))
        && let Ok(input) = element.dyn_into::<HtmlInputElement>()
    {
        let _ = input.focus();
        input.select();
    }
}

/// Listens until the current owner is cleaned up.
fn listen_to_question_input(tally: Tally) {
    let listener = Closure::<dyn Fn(Event)>::new(move |event: Event| tally.handle_input(&event));
    let listener = StoredValue::new_local(listener.into_js_value());
    // The capture phase precedes the field's own handler, so the link still has the previous question.
    let use_capture = true;
    let _ =
        window().add_event_listener_with_callback_and_bool("input", listener.read_value().unchecked_ref(), use_capture);
    on_cleanup(move || {
        let callback = listener.get_value();
        let _ = window().remove_event_listener_with_callback_and_bool("input", callback.unchecked_ref(), use_capture);
    });
}

fn is_shortcut(event: &KeyboardEvent) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let is_typing = target.is_some_and(|target| matches!(target.closest("[type=text], select"), Ok(Some(_))));
    !(is_typing || event.repeat() || event.ctrl_key() || event.meta_key() || event.alt_key())
}

#[component]
pub fn CounterPanel(counters: [CounterButton; 2]) -> AnyView {
    let state = expect_context::<AppState>();
    let tally = Tally {
        state,
        client: expect_context(),
        inputs: StoredValue::new(counters.iter().map(|counter| counter.input.clone()).collect()),
        schema: StoredValue::new(state.tool.get_untracked().and_then(|tool| tool.question_schema)),
        changes: RwSignal::new(Vec::new()),
    };
    listen_to_question_input(tally);
    let labels: Vec<String> = counters.into_iter().map(|counter| counter.label).collect();
    let shortcut_keys: Vec<String> = labels.iter().map(|label| label.chars().take(1).collect()).collect();
    let hint = format!("Keys: {} count, {UNDO_KEY} undoes", shortcut_keys.join(" and "));
    let has_shortcuts = RwSignal::new(true);
    let key_listener = window_event_listener(ev::keydown, move |event| {
        if !has_shortcuts.get_untracked() || !is_shortcut(&event) {
            return;
        }
        let key = event.key().to_ascii_uppercase();
        if key == UNDO_KEY {
            tally.undo();
        } else if let Some(index) = shortcut_keys.iter().position(|shortcut| *shortcut == key) {
            tally.add(index, 1);
        }
    });
    on_cleanup(move || key_listener.remove());
    let rows = labels
        .into_iter()
        .enumerate()
        .map(|(index, label)| view! { <CounterRow tally index label /> });
    let is_undo_disabled = move || tally.find_undo_step().is_none().to_string();
    view! {
        <section class="card half-width counters">
            {rows.collect_view()}
            <p class="actions">
                <button type="button" name="undo" aria-disabled=is_undo_disabled on:click=move |_| tally.undo()>
                    "Undo"
                </button>
                <button type="button" on:click=move |_| tally.clear()>"Start again"</button>
                <button type="button" on:click=move |_| tally.start_next_question()>"Next question"</button>
                <label class="hint">
                    <input type="checkbox" checked on:change=move |event| has_shortcuts.set(event_target_checked(&event)) />
                    {hint}
                </label>
            </p>
            <p class="error">{move || tally.find_error()}</p>
        </section>
    }
    .into_any()
}

#[component]
fn CounterRow(tally: Tally, index: usize, label: String) -> AnyView {
    let decrement_label = format!("{label}: one fewer");
    let increment_label = format!("{label}: one more");
    view! {
        <div class="counter" role="group" aria-label=label.clone()>
            <span>{label.clone()}</span>
            <button type="button" aria-label=decrement_label on:click=move |_| tally.add(index, -1)>"−"</button>
            <b>{move || Number::Count(tally.read_counts()[index]).to_string()}</b>
            <button type="button" class="primary" aria-label=increment_label on:click=move |_| tally.add(index, 1)>"+"</button>
        </div>
    }
    .into_any()
}
