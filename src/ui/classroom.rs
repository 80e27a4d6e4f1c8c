//! The lecturer's controls: the QR code for the class, and the player of simulations.

use js_sys::Date;
use leptos::prelude::*;

use super::counters::read_count;
use super::history::Urgency;
use super::hosted_copy::{HostedCopy, HostedCopyForm};
use super::qr_code::QrImage;
use super::state::AppState;
use super::worker_client::WorkerClient;
use crate::report::{Action, PlayerStep};

const ANIMATION_DURATION_MS: f64 = 2500.0;

#[component]
pub fn Invitation(action: Action) -> AnyView {
    let state = expect_context::<AppState>();
    let href = action.link.to_string();
    let url = expect_context::<HostedCopy>().derive_url(action.link.clone());
    let open_dialog = move |_| state.qr_dialog_link.set(Some(action.link.clone()));
    view! {
        <section class="card half-width invitation">
            <button type="button" aria-label="Fill the screen with the QR code" on:click=open_dialog>
                {move || view! { <QrImage url=url.get() /> }}
            </button>
            <a href=href>{action.label}</a>
            <HostedCopyForm />
        </section>
    }
    .into_any()
}

/// Raises a count to `end_count`. It ends early when the count is no longer the one that it set.
#[derive(Clone, Copy)]
struct CountAnimation {
    state: AppState,
    client: WorkerClient,
    input: StoredValue<String>,
    start_count: u64,
    end_count: u64,
    start_time_ms: f64,
}

impl CountAnimation {
    fn advance(self, previous_count: u64) {
        let Some(input) = self.input.try_get_value() else {
            return;
        };
        if read_count(&self.state.link.read_untracked(), &input) != previous_count {
            return;
        }
        // Quadratic easing, so that the first simulations can be seen one by one.
        let progress = ((Date::now() - self.start_time_ms) / ANIMATION_DURATION_MS)
            .min(1.0)
            .powi(2);
        let count = self.start_count + (progress * (self.end_count - self.start_count) as f64) as u64;
        let is_finished = count == self.end_count;
        if count != previous_count {
            let urgency = if is_finished {
                Urgency::WithResult
            } else {
                Urgency::Debounced
            };
            self.client.set_input(&input, count.to_string(), urgency);
        }
        if !is_finished {
            request_animation_frame(move || self.advance(count));
        }
    }
}

fn prefers_reduced_motion() -> bool {
    matches!(window().match_media("(prefers-reduced-motion: reduce)"), Ok(Some(query)) if query.matches())
}

/// Buttons that run the count `input` up to a target, or by one.
#[component]
pub fn CountPlayer(input: String, steps: Vec<PlayerStep>) -> AnyView {
    let state = expect_context::<AppState>();
    let client = expect_context::<WorkerClient>();
    let input = StoredValue::new(input);
    let play = move |target: Option<u64>| {
        let count = read_count(&state.link.read_untracked(), &input.read_value());
        let Some(end_count) = target.filter(|&target| target > 0 && !prefers_reduced_motion()) else {
            client.set_input(
                &input.get_value(),
                target.unwrap_or(count + 1).to_string(),
                Urgency::WithResult,
            );
            return;
        };
        let start_count = if count < end_count { count } else { 0 };
        let animation = CountAnimation {
            state,
            client,
            input,
            start_count,
            end_count,
            start_time_ms: Date::now(),
        };
        animation.advance(count);
    };
    let render_step = move |PlayerStep { label, target }| {
        view! { <button type="button" on:click=move |_| play(target)>{label}</button> }
    };
    view! { <p class="actions player">{steps.into_iter().map(render_step).collect_view()}</p> }.into_any()
}
