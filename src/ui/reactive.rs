//! Memos and effects whose closures are boxed, so that Leptos's generic code is not repeated for each closure.
//!
//! For the same reason the UI passes a `Memo`, and never a `Signal`, which links the code of every kind of signal.

use leptos::prelude::*;

pub fn create_memo<T: PartialEq + Send + Sync + 'static>(compute: impl Fn() -> T + Send + Sync + 'static) -> Memo<T> {
    #[inline(never)]
    fn create_boxed<T: PartialEq + Send + Sync + 'static>(compute: Box<dyn Fn() -> T + Send + Sync>) -> Memo<T> {
        Memo::new(move |_| compute())
    }
    create_boxed(Box::new(compute))
}

/// A signal that follows `compute`, one microtask behind. It is for a value with many readers that seldom changes.
///
/// A memo would wake every effect that depends on it whenever one of its sources changes.
pub fn derive_signal<T: PartialEq + Send + Sync + 'static>(compute: impl Fn() -> T + 'static) -> RwSignal<T> {
    #[inline(never)]
    fn derive_boxed<T: PartialEq + Send + Sync + 'static>(compute: Box<dyn Fn() -> T>) -> RwSignal<T> {
        let signal = RwSignal::new(untrack(&compute));
        create_effect(move || set_if_changed(&signal, compute()));
        signal
    }
    derive_boxed(Box::new(compute))
}

pub fn set_if_changed<T: PartialEq>(signal: &impl Update<Value = T>, value: T) {
    signal.maybe_update(|current| {
        let has_changed = *current != value;
        if has_changed {
            *current = value;
        }
        has_changed
    });
}

/// Runs `effect` after the current task, and again whenever a signal that it has read changes.
pub fn create_effect(effect: impl FnMut() + 'static) {
    #[inline(never)]
    fn create_boxed(mut effect: Box<dyn FnMut()>) {
        Effect::new(move |_| effect());
    }
    create_boxed(Box::new(effect));
}

/// Calls `on_change` whenever a signal that `track` reads changes, but not at first.
pub fn watch_changes(track: impl Fn() + 'static, on_change: impl Fn() + 'static) {
    let mut has_run = false;
    create_effect(move || {
        track();
        if std::mem::replace(&mut has_run, true) {
            untrack(&on_change);
        }
    });
}
