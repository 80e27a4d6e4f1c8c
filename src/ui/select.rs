//! A drop-down list.

use leptos::html;
use leptos::prelude::*;
use web_sys::{HtmlOptionElement, HtmlSelectElement};

use super::column_picker::ColumnSearch;
use super::field_binding::{FieldBinding, FieldLabel};
use super::reactive::{create_effect, create_memo};
use crate::form::{Control, SelectOption};

#[component]
pub fn SelectControl(field: FieldBinding) -> AnyView {
    let select = NodeRef::<html::Select>::new();
    let options = create_memo(move || list_visible_options(&field.state.read().control, &field.text.read()));
    let mut shown_options = None;
    create_effect(move || {
        let Some(select) = select.get() else { return };
        let options = options.get();
        if shown_options.as_ref() != Some(&options) {
            replace_options(&select, &options);
            shown_options = Some(options);
        }
        select.set_value(&field.text.read());
    });
    let selected_names = create_memo(move || vec![field.text.get()]);
    let on_select = Callback::new(move |name: String| field.set_text(name));
    view! {
        <FieldLabel field />
        <select
            node_ref=select
            id=field.input_id()
            name=field.name()
            aria-invalid=move || field.aria_invalid()
            aria-describedby=field.description_id()
            on:change=move |event| field.set_text(event_target_value(&event))
        ></select>
        <ColumnSearch field selected_names on_select />
    }
    .into_any()
}

fn list_visible_options(control: &Control, text: &str) -> Vec<SelectOption> {
    let Control::Select(options) = control else {
        return Vec::new();
    };
    let mut visible_options = options.clone();
    // A value that is not an option stays visible: an invalid one, or a column past the listed ones.
    if !options.iter().any(|option| option.value == text) {
        let label = if text.is_empty() { "Choose…" } else { text };
        visible_options.insert(0, SelectOption::new(text, label));
    }
    visible_options
}

/// A wide file's form has thousands of options, and a view for each would take several times as long.
fn replace_options(select: &HtmlSelectElement, options: &[SelectOption]) {
    let fragment = document().create_document_fragment();
    for option in options {
        if let Ok(element) = HtmlOptionElement::new_with_text_and_value(&option.label, &option.value) {
            _ = fragment.append_child(&element);
        }
    }
    select.replace_children_with_node_1(&fragment);
}
