//! Lists whose elements outlive an update, so that focus and canvases survive it.

use std::sync::Arc;

use leptos::prelude::*;

use super::reactive::set_if_changed;

pub struct KeyedItem<T> {
    pub key: String,
    pub value: T,
}

pub type ListItems<T> = Box<dyn Fn() -> Vec<KeyedItem<T>> + Send>;

/// One view for each item, which lives as long as its key is listed. An update wakes only the views of changed items.
#[component]
pub fn KeyedList<T>(list_items: ListItems<T>, render: fn(RwSignal<T>) -> AnyView) -> AnyView
where
    T: PartialEq + Send + Sync + 'static,
{
    let signals = StoredValue::new(Vec::<KeyedItem<ArcRwSignal<T>>>::new());
    let find_signal = move |key: &str| {
        let signals = signals.read_value();
        Some(signals.iter().find(|signal| signal.key == key)?.value.clone())
    };
    let update_signals = move || {
        let mut keys = Vec::new();
        let mut updated_signals = Vec::new();
        for KeyedItem { key, value } in list_items() {
            let signal = match find_signal(&key) {
                Some(signal) => {
                    set_if_changed(&signal, value);
                    signal
                }
                None => ArcRwSignal::new(value),
            };
            keys.push(key.clone());
            updated_signals.push(KeyedItem { key, value: signal });
        }
        signals.set_value(updated_signals);
        keys
    };
    let render_item = move |key: String| render(find_signal(&key).expect("the key has just been listed").into());
    render_keyed(Box::new(update_signals), Arc::new(render_item))
}

/// One view for each key. It is not generic, so that all lists share Leptos's code for reordering them.
pub fn render_keyed(
    list_keys: Box<dyn Fn() -> Vec<String> + Send>,
    render: Arc<dyn Fn(String) -> AnyView + Send + Sync>,
) -> AnyView {
    view! { <For each=list_keys key=String::clone children=move |key| render(key) /> }.into_any()
}
