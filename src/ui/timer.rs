//! A timeout that is cheap to restart and to cancel, as each change of an input does to several.

use std::time::Duration;

use leptos::prelude::*;

struct PendingAction {
    /// On the clock of [`get_time_ms`].
    due_ms: f64,
    action: Box<dyn FnOnce()>,
}

#[derive(Default)]
struct TimerState {
    pending: Option<PendingAction>,
    /// Whether the browser has a timeout for this timer. It is never cleared, but renewed if it comes early.
    has_timeout: bool,
}

/// Runs at most one pending action, unless the timer's reactive owner has been disposed.
#[derive(Clone, Copy)]
pub struct Timer {
    state: StoredValue<TimerState, LocalStorage>,
}

impl Timer {
    pub fn new() -> Self {
        Self {
            state: StoredValue::new_local(TimerState::default()),
        }
    }

    /// Replaces the pending action. It runs after `delay`, but not before an earlier one would have.
    pub fn start(self, delay: Duration, action: impl FnOnce() + 'static) {
        self.set_pending(PendingAction {
            due_ms: get_time_ms() + 1e3 * delay.as_secs_f64(),
            action: Box::new(action),
        });
    }

    /// Returns whether an action was pending.
    pub fn cancel(self) -> bool {
        self.state.write_value().pending.take().is_some()
    }

    pub fn is_pending(self) -> bool {
        self.state.read_value().pending.is_some()
    }

    fn set_pending(self, pending: PendingAction) {
        let mut state = self.state.write_value();
        if !std::mem::replace(&mut state.has_timeout, true) {
            let delay = Duration::from_millis((pending.due_ms - get_time_ms()).ceil() as u64);
            set_timeout(move || self.handle_timeout(), delay);
        }
        state.pending = Some(pending);
    }

    fn handle_timeout(self) {
        let state = self
            .state
            .try_write_value()
            .map(|mut state| std::mem::take(&mut *state));
        match state.and_then(|state| state.pending) {
            Some(pending) if get_time_ms() < pending.due_ms => self.set_pending(pending),
            Some(pending) => (pending.action)(),
            None => {}
        }
    }
}

/// Unlike the date, this clock is never set back or forward.
fn get_time_ms() -> f64 {
    window().performance().map_or(0.0, |performance| performance.now())
}
