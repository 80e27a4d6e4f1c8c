//! Searching the columns by name and label, and the control for a list of names.

use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;

use super::field_binding::{FieldBinding, FieldLabel, TextBox};
use super::reactive::create_memo;
use super::state::AppState;
use crate::form::{ColumnDescription, Control, list, search_columns};
use crate::report::Number;

/// With more options than this, buttons are no quicker than typing.
const MAX_TOGGLE_COUNT: usize = 100;
/// Up to this many unlabelled columns can be scanned by eye.
const MAX_UNSEARCHED_COLUMN_COUNT: usize = 20;
const MAX_VISIBLE_MATCH_COUNT: usize = 30;

/// The dataset's columns if `field` selects among them, and otherwise none.
fn derive_columns(field: FieldBinding) -> Memo<Arc<Vec<ColumnDescription>>> {
    let state = expect_context::<AppState>();
    create_memo(move || {
        if field.state.read().selects_columns {
            state.form_state.read().columns.clone()
        } else {
            Arc::default()
        }
    })
}

/// A search box, if the dataset is wide or labelled. `selected_names` are shown as pressed.
#[component]
pub fn ColumnSearch(field: FieldBinding, selected_names: Memo<Vec<String>>, on_select: Callback<String>) -> AnyView {
    let columns = derive_columns(field);
    let is_searchable = create_memo(move || {
        let columns = columns.read();
        columns.len() > MAX_UNSEARCHED_COLUMN_COUNT || columns.iter().any(|column| !column.label.is_empty())
    });
    let render_search = move || view! { <SearchBox field columns selected_names on_select /> };
    (move || is_searchable.get().then(render_search)).into_any()
}

#[component]
fn SearchBox(
    field: FieldBinding,
    columns: Memo<Arc<Vec<ColumnDescription>>>,
    selected_names: Memo<Vec<String>>,
    on_select: Callback<String>,
) -> AnyView {
    let input = NodeRef::<html::Input>::new();
    let query = RwSignal::new(String::new());
    let matches = create_memo(move || search_columns(&columns.read(), &query.read()));
    let is_multiple = matches!(field.state.read_untracked().control, Control::MultiSelect(_));
    let close_matches = move || {
        query.set(String::new());
        if let Some(input) = input.get_untracked() {
            let _ = input.focus();
        }
    };
    let handle_keydown = move |event: web_sys::KeyboardEvent| {
        let first_match = matches.read_untracked().first().cloned();
        if event.key() == "Enter"
            && let Some(column) = first_match
        {
            on_select.run(column.name);
            close_matches();
        }
    };
    let render_match = move |column: ColumnDescription| {
        let pressed_name = column.name.clone();
        let clicked_name = column.name.clone();
        let is_pressed = move || selected_names.read().contains(&pressed_name).to_string();
        let handle_click = move |_| {
            on_select.run(clicked_name.clone());
            if !is_multiple {
                close_matches();
            }
        };
        view! {
            <button type="button" aria-pressed=is_pressed on:click=handle_click>
                <b>{column.name}</b>" "<span>{column.label}</span>
            </button>
        }
    };
    let render_matches = move || {
        let visible_matches: Vec<_> = matches.read().iter().take(MAX_VISIBLE_MATCH_COUNT).cloned().collect();
        visible_matches.into_iter().map(render_match).collect_view()
    };
    let get_summary = move || describe_matches(&query.read(), matches.read().len());
    view! {
        <div
            class="column-search"
            on:keydown=move |event| {
                if event.key() == "Escape" {
                    close_matches();
                }
            }
        >
            <input
                type="search"
                node_ref=input
                data-search=field.name()
                autocomplete="off"
                spellcheck="false"
                aria-label=move || format!("{}: search the columns by name or label", field.state.read().label)
                placeholder=move || format!("Search {} columns", Number::Count(columns.read().len() as u64))
                prop:value=query
                on:input=move |event| query.set(event_target_value(&event))
                on:keydown=handle_keydown
            />
            <p class="hint" aria-live="polite">{get_summary}</p>
            <div class="matches">{render_matches}</div>
        </div>
    }
    .into_any()
}

fn describe_matches(query: &str, match_count: usize) -> String {
    let count = Number::Count(match_count as u64);
    match match_count {
        _ if query.trim().is_empty() => String::new(),
        0 => "No name or label matches.".to_owned(),
        1 => "1 match. Enter selects it.".to_owned(),
        2..=MAX_VISIBLE_MATCH_COUNT => format!("{count} matches. Enter selects the first."),
        _ => format!("The first {MAX_VISIBLE_MATCH_COUNT} of {count} matches."),
    }
}

/// A text box for a list of names, and a button for each name that toggles it.
#[component]
pub fn MultiSelectControl(field: FieldBinding) -> AnyView {
    let columns = derive_columns(field);
    let names = create_memo(move || match &field.state.read().control {
        Control::MultiSelect(names) if columns.read().is_empty() => names.clone(),
        _ => columns.read().iter().map(|column| column.name.clone()).collect(),
    });
    let selected_names = create_memo(move || list::split_names(&field.text.read(), &names.read()));
    // Of a longer list, only the selected names have buttons. The others are found by searching.
    let toggle_names = create_memo(move || {
        if names.read().len() <= MAX_TOGGLE_COUNT {
            names.get()
        } else {
            selected_names.get()
        }
    });
    let toggle = Callback::new(move |name: String| {
        let text = list::toggle_name(&field.text.get_untracked(), &name, &names.read_untracked());
        field.set_text(text);
    });
    let render_toggle = move |name: String| {
        let label = name.clone();
        let pressed_name = name.clone();
        let is_pressed = move || selected_names.read().contains(&pressed_name).to_string();
        let handle_click = move |_| toggle.run(name.clone());
        view! { <button type="button" class="chip" aria-pressed=is_pressed on:click=handle_click>{label}</button> }
    };
    view! {
        <FieldLabel field />
        <TextBox field input_mode="text" />
        <div class="toggles" role="group" aria-label=move || format!("{}: choices", field.state.read().label)>
            {move || toggle_names.get().into_iter().map(render_toggle).collect_view()}
        </div>
        <ColumnSearch field selected_names on_select=toggle />
    }
    .into_any()
}
