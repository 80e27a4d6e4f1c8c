//! Taking a result elsewhere: its link, its methods paragraph and how it is computed.

use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::blocked_notice::BlockedNotices;
use super::hosted_copy::HostedCopy;
use super::reactive::create_memo;
use super::state::AppState;
use crate::document::format_methods;

/// How long a copy button confirms that it has copied.
pub const CONFIRMATION_DURATION: Duration = Duration::from_secs(2);

/// A button that acts only on a current result. It stays focusable meanwhile, so that typing steals no focus.
#[component]
pub fn ExportButton(
    #[prop(optional)] name: Option<&'static str>,
    label: RwSignal<&'static str>,
    /// Replaces `label` for assistive technology.
    #[prop(optional)]
    accessible_name: Option<Memo<String>>,
    on_export: impl Fn() + 'static,
) -> AnyView {
    let state = expect_context::<AppState>();
    view! {
        <button
            type="button"
            name=name
            class="text-button export"
            class:disabled=state.is_export_dimmed
            aria-label=move || accessible_name.map(|name| name.get())
            aria-disabled=move || state.is_export_dimmed.get().to_string()
            on:click=move |_| {
                if state.is_ready() {
                    on_export();
                }
            }
        >
            {label}
        </button>
    }
    .into_any()
}

/// A button that copies the result of `get_text`, unless that is `None`.
#[component]
fn CopyButton(name: &'static str, get_text: impl Fn() -> Option<String> + 'static) -> AnyView {
    let notices = expect_context::<BlockedNotices>();
    let label = RwSignal::new(name);
    let copy = move || {
        let Some(text) = get_text() else { return };
        let clipboard = window().navigator().clipboard();
        wasm_bindgen_futures::spawn_local(async move {
            // Pages served without HTTPS have no clipboard, and an embedding page can deny access to it.
            if clipboard.is_undefined() || JsFuture::from(clipboard.write_text(&text)).await.is_err() {
                notices.show(
                    "The browser blocks copying here. Select this text and copy it.",
                    Some(text),
                );
                return;
            }
            label.try_set("Copied ✓");
            set_timeout(move || _ = label.try_set(name), CONFIRMATION_DURATION);
        });
    };
    view! { <ExportButton label on_export=copy /> }.into_any()
}

#[component]
pub fn CopyLinkButton() -> AnyView {
    let state = expect_context::<AppState>();
    let hosted_copy = expect_context::<HostedCopy>();
    let get_text = move || {
        let link = state.build_explicit_link();
        if hosted_copy.get_base_url().is_none() {
            // A file has no URL to share. The QR dialog says so, and asks for the URL of a hosted copy.
            state.qr_dialog_link.set(Some(link));
            return None;
        }
        Some(hosted_copy.build_url(&link))
    };
    view! { <CopyButton name="Copy link" get_text /> }.into_any()
}

/// The collapsed sections under a result.
#[component]
pub fn MethodSections() -> AnyView {
    let state = expect_context::<AppState>();
    let hosted_copy = expect_context::<HostedCopy>();
    let method_html = state.derive_method_html();
    let has_methods = create_memo(move || !state.report.read().methods.is_empty());
    let render_hint = || {
        view! { <p class="hint">"Readers cannot open this link. Press QR to enter the address of a hosted copy."</p> }
    };
    let methods = move || {
        format_methods(
            &state.report.read(),
            &hosted_copy.build_url(&state.build_explicit_link()),
        )
    };
    view! {
        {move || {
            method_html.get().map(|html| {
                view! {
                    <details class="disclosure">
                        <summary>"How this is computed"</summary>
                        <div class="prose" inner_html=html></div>
                    </details>
                }
            })
        }}
        <details class="disclosure" hidden=move || !has_methods.get()>
            <summary>"Methods paragraph for a paper"</summary>
            <div class="prose">
                <p class="methods">{methods}</p>
                {move || (!hosted_copy.is_shareable()).then(render_hint)}
                <CopyButton name="Copy paragraph" get_text=move || Some(methods()) />
            </div>
        </details>
    }
    .into_any()
}
