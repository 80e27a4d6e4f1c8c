//! The dialog that reports a blocked copy, download or print, and offers the text for manual selection.

use leptos::prelude::*;

use super::reactive::create_effect;

#[derive(Clone)]
struct BlockedNotice {
    message: String,
    text: Option<String>,
}

#[derive(Clone, Copy, Default)]
pub struct BlockedNotices {
    current: RwSignal<Option<BlockedNotice>>,
}

impl BlockedNotices {
    /// Opens the dialog with `message` and, if there is one, `text` selected in a read-only field.
    pub fn show(self, message: &str, text: Option<String>) {
        self.current.set(Some(BlockedNotice {
            message: message.to_owned(),
            text,
        }));
    }
}

#[component]
pub fn BlockedNoticeDialog() -> AnyView {
    let notice = expect_context::<BlockedNotices>().current;
    let dialog = NodeRef::<leptos::html::Dialog>::new();
    // The field exists only while there is a notice, so that it is never mistaken for an input of the page.
    let render_notice = move |BlockedNotice { message, text }| {
        let field = NodeRef::<leptos::html::Textarea>::new();
        let has_text = text.is_some();
        create_effect(move || {
            if let Some(dialog) = dialog.get() {
                let _ = dialog.show_modal();
            }
            if let Some(field) = field.get() {
                // Leptos defers `prop:value`, which would then reset the selection.
                field.set_value(text.as_deref().unwrap_or_default());
                let _ = field.focus();
                field.select();
            }
        });
        let render_field = move || {
            view! { <textarea node_ref=field readonly rows="8" aria-label="Text to copy"></textarea> }
        };
        view! {
            <p role="alert">{message}</p>
            {has_text.then(render_field)}
            <button type="button" on:click=move |_| _ = dialog.get().map(|dialog| dialog.close())>"Close"</button>
        }
    };
    view! {
        <dialog node_ref=dialog class="blocked" aria-label="Blocked action" on:close=move |_| notice.set(None)>
            {move || notice.get().map(render_notice)}
        </dialog>
    }
    .into_any()
}
