//! What every control of the form is built from.

use leptos::prelude::*;

use super::history::Urgency;
use super::reactive::create_memo;
use super::worker_client::WorkerClient;
use crate::form::FieldState;

/// One field's state as the worker last reported it, but with its text as typed.
#[derive(Clone, Copy)]
pub struct FieldBinding {
    pub state: RwSignal<FieldState>,
    pub text: Memo<String>,
    pub client: WorkerClient,
}

impl FieldBinding {
    pub fn from_context(state: RwSignal<FieldState>) -> Self {
        let text = create_memo(move || state.read().text.clone());
        Self {
            state,
            text,
            client: expect_context(),
        }
    }

    pub fn name(self) -> String {
        self.state.read_untracked().name.clone()
    }

    pub fn input_id(self) -> String {
        format!("input-{}", self.name())
    }

    /// The id of the element with the hint and the error.
    pub fn description_id(self) -> String {
        format!("about-{}", self.name())
    }

    pub fn aria_invalid(self) -> String {
        self.state.read().error.is_some().to_string()
    }

    pub fn set_text(self, text: String) {
        self.client.set_input(&self.name(), text, Urgency::WithResult);
    }
}

#[component]
pub fn FieldLabel(field: FieldBinding) -> AnyView {
    view! { <label for=field.input_id()>{move || field.state.read().label.clone()}</label> }.into_any()
}

#[component]
pub fn TextBox(field: FieldBinding, input_mode: &'static str) -> AnyView {
    view! {
        <input
            type="text"
            id=field.input_id()
            name=field.name()
            inputmode=input_mode
            autocomplete="off"
            spellcheck="false"
            placeholder=move || field.state.read().placeholder.clone()
            aria-invalid=move || field.aria_invalid()
            aria-describedby=field.description_id()
            prop:value=field.text
            on:input=move |event| field.set_text(event_target_value(&event))
        />
    }
    .into_any()
}
