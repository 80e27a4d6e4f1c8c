//! Links as QR codes.

use std::fmt::Write;

use leptos::prelude::*;
use qrcodegen::{QrCode, QrCodeEcc};

use super::hosted_copy::{HostedCopy, HostedCopyForm};
use super::reactive::create_effect;
use super::state::AppState;

/// The white border that scanners need, in modules.
const QUIET_ZONE: i32 = 4;

/// The least error correction gives the largest modules, and a screen has no smudges to correct.
#[component]
pub fn QrImage(url: String) -> AnyView {
    if url.starts_with('#') {
        return view! { <p class="no-qr-code">"A QR code needs the address of a hosted copy."</p> }.into_any();
    }
    let Ok(code) = QrCode::encode_text(&url, QrCodeEcc::Low) else {
        return view! { <p role="alert">"This link is too long for a QR code. Use Copy link instead."</p> }.into_any();
    };
    let size = code.size();
    let mut path = String::new();
    for y in 0..size {
        for x in 0..size {
            if code.get_module(x, y) {
                let _ = write!(path, "M{} {}h1v1h-1z", x + QUIET_ZONE, y + QUIET_ZONE);
            }
        }
    }
    let side = size + 2 * QUIET_ZONE;
    view! {
        <svg class="qr-code" viewBox=format!("0 0 {side} {side}") role="img" aria-label="QR code of the link" shape-rendering="crispEdges">
            <rect width=side height=side fill="#fff" />
            <path d=path fill="#000" />
        </svg>
    }
    .into_any()
}

/// Fills the screen with the code of [`AppState::qr_dialog_link`], while there is one.
#[component]
pub fn QrDialog() -> AnyView {
    let link = expect_context::<AppState>().qr_dialog_link;
    let hosted_copy = expect_context::<HostedCopy>();
    let dialog = NodeRef::<leptos::html::Dialog>::new();
    create_effect(move || {
        let Some(dialog) = dialog.get() else { return };
        if link.read().is_some() {
            let _ = dialog.show_modal();
        } else {
            dialog.close();
        }
    });
    let render_code = move || {
        let url = hosted_copy.build_url(&link.get()?);
        let image = view! { <QrImage url=url.clone() /> };
        Some(view! { {image} <p>{url}</p> })
    };
    view! {
        <dialog node_ref=dialog aria-label="QR code" on:close=move |_| link.set(None) on:click=move |_| link.set(None)>
            {render_code}
            {move || link.read().is_some().then(|| view! { <HostedCopyForm /> })}
            <button type="button">"Close"</button>
        </dialog>
    }
    .into_any()
}
