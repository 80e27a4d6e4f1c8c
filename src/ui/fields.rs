//! The form: a control for each field that the tool has read.

use std::mem::discriminant;

use leptos::html;
use leptos::prelude::*;

use super::column_picker::MultiSelectControl;
use super::field_binding::{FieldBinding, FieldLabel, TextBox};
use super::file_input::FileInput;
use super::history::Urgency;
use super::keyed_list::{KeyedItem, KeyedList, ListItems};
use super::matrix::MatrixGrid;
use super::reactive::{create_effect, create_memo};
use super::select::SelectControl;
use super::state::AppState;
use crate::form::{Control, FieldGroup, FieldState, SelectOption, Slider};
use crate::link::Link;
use crate::number_parser;

const MATRIX_CELL_COUNT: usize = 4;

/// Six digits are easy to read out in class.
const SEED_UPPER_BOUND: u32 = 1_000_000;

#[component]
pub fn InputForm() -> AnyView {
    let state = expect_context::<AppState>();
    let list_items: ListItems<FieldGroup> = Box::new(move || {
        let link = state.link.read();
        let to_item = |group: &FieldGroup| KeyedItem {
            key: group.title.clone(),
            value: apply_typed_texts(group.clone(), &link),
        };
        state.form_state.read().groups.iter().map(to_item).collect()
    });
    let render = |group: RwSignal<FieldGroup>| view! { <FormGroup group /> }.into_any();
    view! { <KeyedList list_items render /> }.into_any()
}

/// The worker's form lags behind the typing, which `link` has at once.
fn apply_typed_texts(mut group: FieldGroup, link: &Link) -> FieldGroup {
    for field in &mut group.fields {
        if field.control != Control::File
            && let Some(text) = link.get(&field.name)
            && text != field.text
        {
            field.text = text.to_owned();
        }
    }
    group
}

#[component]
fn FormGroup(group: RwSignal<FieldGroup>) -> AnyView {
    let initial = group.get_untracked();
    let is_matrix =
        initial.fields.len() == MATRIX_CELL_COUNT && initial.fields.iter().all(|field| field.control == Control::Cell);
    let mut content = view! { <FieldList group /> }.into_any();
    if is_matrix {
        content = view! { <MatrixGrid group cells=content /> }.into_any();
    }
    if !initial.is_collapsed {
        return view! { <fieldset><legend>{initial.title}</legend>{content}</fieldset> }.into_any();
    }
    // A collapsed group never hides an error, or an input that has just left its default.
    let details = NodeRef::<html::Details>::new();
    let changed_count = create_memo(move || group.read().fields.iter().filter(|field| !field.is_default).count());
    let has_error = create_memo(move || group.read().fields.iter().any(|field| field.error.is_some()));
    let should_open = move || {
        let has_changes = changed_count.get() > 0;
        has_error.get() || has_changes
    };
    create_effect(move || {
        if let Some(details) = details.get()
            && should_open()
        {
            details.set_open(true);
        }
    });
    let is_open = untrack(should_open);
    view! { <details node_ref=details open=is_open><summary>{initial.title}</summary>{content}</details> }.into_any()
}

#[component]
fn FieldList(group: RwSignal<FieldGroup>) -> AnyView {
    let to_item = |field: &FieldState| KeyedItem {
        key: format!("{} {:?}", field.name, discriminant(&field.control)),
        value: field.clone(),
    };
    let list_items: ListItems<FieldState> = Box::new(move || group.read().fields.iter().map(to_item).collect());
    let render = |state: RwSignal<FieldState>| view! { <FormField state /> }.into_any();
    view! { <KeyedList list_items render /> }.into_any()
}

#[component]
fn FormField(state: RwSignal<FieldState>) -> AnyView {
    let field = FieldBinding::from_context(state);
    let control = state.read_untracked().control.clone();
    let content = match control {
        Control::Remark => return view! { <p class="remark">{move || state.read().label.clone()}</p> }.into_any(),
        Control::Number(_) => view! { <NumberControl field /> }.into_any(),
        Control::Cell => view! { <FieldLabel field /><TextBox field input_mode="numeric" /> }.into_any(),
        Control::Seed => view! { <SeedControl field /> }.into_any(),
        Control::Select(_) => view! { <SelectControl field /> }.into_any(),
        Control::TextInput => view! { <FieldLabel field /><TextBox field input_mode="text" /> }.into_any(),
        Control::TextArea => view! { <TextAreaControl field /> }.into_any(),
        Control::MultiSelect(_) => view! { <MultiSelectControl field /> }.into_any(),
        Control::File => view! { <FileInput field /> }.into_any(),
    };
    let class = match control {
        Control::Number(_) => "field number",
        Control::Cell => "field cell",
        Control::Seed => "field seed",
        Control::Select(_) => "field select",
        _ => "field",
    };
    let is_presenting = expect_context::<AppState>().is_presenting;
    let is_stacked = move || match &state.read().control {
        Control::Select(options) => is_presenting.get() || options.iter().any(is_long_option),
        _ => false,
    };
    let error = create_memo(move || state.read().error.clone());
    let render_correction = move |correction: SelectOption| {
        let handle_click = move |_| field.set_text(correction.value.clone());
        view! { <button type="button" class="chip correction" on:click=handle_click>{correction.label}</button> }
    };
    view! {
        <div class=class class:stacked=is_stacked>
            {content}
            <div class="field-description" id=field.description_id()>
                <p class="hint">{move || state.read().hint.clone()}</p>
                {move || error.get().map(|error| view! { <p class="error" role="alert">{error}</p> })}
                {move || state.read().correction.clone().map(render_correction)}
            </div>
        </div>
    }
    .into_any()
}

/// Whether `option` would be cut off in a list that stands beside its label.
fn is_long_option(option: &SelectOption) -> bool {
    const MAX_SHORT_LABEL_LENGTH: usize = 20;
    option.label.chars().count() > MAX_SHORT_LABEL_LENGTH
}

fn get_slider(state: &FieldState) -> Option<Slider> {
    match state.control {
        Control::Number(slider) => slider,
        _ => None,
    }
}

#[component]
fn NumberControl(field: FieldBinding) -> AnyView {
    let has_slider = get_slider(&field.state.read_untracked()).is_some();
    // A phone's decimal keypad has no minus sign, which fields without a slider may need.
    let input_mode = if has_slider { "decimal" } else { "text" };
    view! {
        <FieldLabel field />
        <TextBox field input_mode />
        {has_slider.then(|| view! { <RangeInput field /> })}
    }
    .into_any()
}

#[component]
fn RangeInput(field: FieldBinding) -> AnyView {
    let input = NodeRef::<html::Input>::new();
    create_effect(move || {
        let Some(input) = input.get() else { return };
        let Some(slider) = get_slider(&field.state.read()) else {
            return;
        };
        let text = field.text.get();
        let max_position = slider.positions().to_string();
        // Setting it lays the slider out again, even if it is unchanged.
        if input.max() != max_position {
            input.set_max(&max_position);
        }
        // Neighbouring positions can round to one value; the thumb must stay free to pass them.
        if slider.text(input.value_as_number()) == text {
            return;
        }
        let value =
            number_parser::parse_real(&text).or_else(|_| number_parser::parse_count(&text).map(|count| count as f64));
        if let Ok(value) = value {
            input.set_value_as_number(slider.position(value));
        } else if text.is_empty() {
            // The thumb returns to the middle, where a fresh page has it.
            input.set_value("");
        }
    });
    let handle_input = move |event: web_sys::Event| {
        let Some(slider) = get_slider(&field.state.read_untracked()) else {
            return;
        };
        let text = slider.text(event_target::<web_sys::HtmlInputElement>(&event).value_as_number());
        if text != field.text.get_untracked() {
            field.client.set_input(&field.name(), text, Urgency::Debounced);
        }
    };
    view! {
        <input
            type="range"
            node_ref=input
            min="0"
            aria-label=move || format!("{} (slider)", field.state.read().label)
            aria-valuetext=field.text
            on:input=handle_input
        />
    }
    .into_any()
}

#[component]
fn SeedControl(field: FieldBinding) -> AnyView {
    let generate_seed = move |_| {
        if let Ok(bits) = getrandom::u32() {
            field.set_text((bits % SEED_UPPER_BOUND).to_string());
        }
    };
    view! {
        <FieldLabel field />
        <button type="button" on:click=generate_seed>"New seed"</button>
        <TextBox field input_mode="numeric" />
    }
    .into_any()
}

#[component]
fn TextAreaControl(field: FieldBinding) -> AnyView {
    // The UI owns the text from the first keystroke, so that no response can overwrite it.
    let text = create_memo(move || {
        let default_text = field.text.get();
        field.client.get_private_text().unwrap_or(default_text)
    });
    view! {
        <FieldLabel field />
        <textarea
            id=field.input_id()
            name=field.name()
            rows="11"
            placeholder=move || field.state.read().placeholder.clone()
            spellcheck="false"
            aria-invalid=move || field.aria_invalid()
            aria-describedby=field.description_id()
            prop:value=text
            on:input=move |event| field.client.set_private_text(&field.name(), event_target_value(&event))
        ></textarea>
    }
    .into_any()
}
