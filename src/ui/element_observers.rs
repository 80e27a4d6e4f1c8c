//! An element's size and visibility, as signals.

use js_sys::Array;
use leptos::html::Canvas;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{IntersectionObserver, IntersectionObserverEntry, ResizeObserver};

use super::chart_canvas::CanvasSize;
use super::reactive::{create_effect, create_memo};
use crate::number_parser::parse_plain_decimal;

/// Whether any part of `canvas` is in the viewport. It is true until the browser reports otherwise.
pub fn observe_visibility(canvas: NodeRef<Canvas>) -> Memo<bool> {
    let is_visible = RwSignal::new(true);
    create_effect(move || {
        let Some(canvas) = canvas.get() else { return };
        let callback = Closure::<dyn Fn(Array)>::new(move |entries: Array| {
            let latest_entry: IntersectionObserverEntry = entries.at(-1).unchecked_into();
            is_visible.set(latest_entry.is_intersecting());
        });
        let Ok(observer) = IntersectionObserver::new(callback.as_ref().unchecked_ref()) else {
            return;
        };
        observer.observe(&canvas);
        disconnect_on_cleanup(move || observer.disconnect(), callback);
    });
    create_memo(move || is_visible.get())
}

/// Keeps an observer's `callback` alive until the current owner is cleaned up, and then calls `disconnect`.
fn disconnect_on_cleanup(disconnect: impl Fn() + 'static, callback: impl Sized + 'static) {
    let stored = StoredValue::new_local((disconnect, callback));
    on_cleanup(move || stored.with_value(|(disconnect, _)| disconnect()));
}

/// `None` while the canvas is not laid out.
pub fn observe_size(canvas: NodeRef<Canvas>) -> Memo<Option<CanvasSize>> {
    let resized = Trigger::new();
    create_effect(move || {
        let Some(canvas) = canvas.get() else { return };
        let callback = Closure::<dyn Fn()>::new(move || resized.notify());
        let Ok(observer) = ResizeObserver::new(callback.as_ref().unchecked_ref()) else {
            return;
        };
        observer.observe(&canvas);
        disconnect_on_cleanup(move || observer.disconnect(), callback);
    });
    // Zooming changes the pixel ratio, which the observer does not report.
    let zoom_listener = window_event_listener(leptos::ev::resize, move |_| resized.notify());
    on_cleanup(move || zoom_listener.remove());
    create_memo(move || {
        resized.track();
        let canvas = canvas.get()?;
        let style = window().get_computed_style(&canvas).ok()??;
        let size = CanvasSize {
            font_size: parse_plain_decimal(style.get_property_value("font-size").ok()?.strip_suffix("px")?)?,
            width: f64::from(canvas.client_width()),
            height: f64::from(canvas.client_height()),
            pixel_ratio: window().device_pixel_ratio(),
        };
        Some(size).filter(|size| size.width > 0.0)
    })
}
