//! A student's private die, and the slips that stand in for it.

use std::collections::BTreeMap;

use leptos::prelude::*;

use super::download::Downloader;
use super::reactive::watch_changes;
use super::state::AppState;
use crate::report::Outcome;

const SLIPS_PER_PAGE: usize = 8;

/// Each survey's roll, in memory only. One roll shared by two questions would tie a student's answers together.
#[derive(Clone, Copy, Default)]
pub struct DieRolls {
    by_survey: StoredValue<BTreeMap<String, f64>>,
}

impl DieRolls {
    /// Uniform on [0, 1), and the same until the page is reloaded. `None` if the browser has no random source.
    fn get_or_roll(self, survey: &str) -> Option<f64> {
        if let Some(&roll) = self.by_survey.read_value().get(survey) {
            return Some(roll);
        }
        let mantissa = getrandom::u64().ok()? >> (u64::BITS - f64::MANTISSA_DIGITS);
        let roll = mantissa as f64 / (1_u64 << f64::MANTISSA_DIGITS) as f64;
        self.by_survey.write_value().insert(survey.to_owned(), roll);
        Some(roll)
    }

    fn has_roll(self, survey: &str) -> bool {
        self.by_survey.read_value().contains_key(survey)
    }
}

/// Inverts the cumulative distribution of `outcomes` at `roll`. The last outcome absorbs any rounding error.
fn select_outcome(outcomes: &[Outcome], roll: f64) -> Option<&Outcome> {
    let mut remainder = roll;
    for outcome in outcomes {
        remainder -= outcome.probability;
        if remainder < 0.0 {
            return Some(outcome);
        }
    }
    outcomes.last()
}

#[component]
pub fn PrivateDie(outcomes: Vec<Outcome>) -> AnyView {
    let state = expect_context::<AppState>();
    let rolls = expect_context::<DieRolls>();
    let is_visible = RwSignal::new(false);
    // Scanning another code changes the link without loading the page again.
    watch_changes(move || state.link.track(), move || is_visible.set(false));
    let blur_listener = window_event_listener(leptos::ev::blur, move |_| is_visible.set(false));
    on_cleanup(move || blur_listener.remove());
    let render_instruction = move || {
        if !is_visible.get() {
            return view! { <p class="hint">"Shield your screen. The roll is neither stored nor sent."</p> }.into_any();
        }
        let Some(roll) = rolls.get_or_roll(&state.report.read_untracked().headline) else {
            return view! { <p role="alert">"This browser has no source of randomness. Use a real die."</p> }
                .into_any();
        };
        let Some(Outcome { name, text, face, .. }) = select_outcome(&outcomes, roll).cloned() else {
            return ().into_any();
        };
        view! {
            <p data-instruction=name on:click=move |_| is_visible.set(false)>
                <small>{face.map_or("Your roll says:".to_owned(), |face| format!("You rolled a {face}."))}</small>
                {text}
            </p>
        }
        .into_any()
    };
    let label = move || {
        if is_visible.get() {
            "Hide it"
        } else if rolls.has_roll(&state.report.read().headline) {
            "Show my roll again"
        } else {
            "Roll in private"
        }
    };
    let toggle = move |_| is_visible.update(|is_visible| *is_visible = !*is_visible);
    view! {
        <section class="die">
            <button type="button" name="roll" class="primary" on:click=toggle>{label}</button>
            <div class="card" aria-live="polite">
                {render_instruction}
            </div>
            <p class="first-roll">"Keep your first roll, even if a reload gives you another. Choosing between rolls biases the result."</p>
        </section>
    }
    .into_any()
}

#[component]
pub fn PrintableSlips(question: String, lines: Vec<String>, remark: String, needs_die: bool) -> AnyView {
    let heading = if needs_die {
        "No phone? Use a real die"
    } else {
        "No phone? Use a slip"
    };
    let hint = if needs_die {
        "Keep your first roll, and show it to nobody. "
    } else {
        "Tell nobody whether A is true. "
    };
    let downloader = expect_context::<Downloader>();
    let render_slip = |_| {
        view! {
            <div class="slip">
                <b>{question.clone()}</b>
                {lines.iter().map(|line| view! { <p>{line.clone()}</p> }).collect_view()}
                <p class="hint">{hint} {remark.clone()}</p>
            </div>
        }
    };
    view! {
        <section class="slips">
            <h2>{heading}</h2>
            {(0..SLIPS_PER_PAGE).map(render_slip).collect_view()}
            <button type="button" class="print" on:click=move |_| downloader.print_page()>"Print a sheet of slips"</button>
        </section>
    }
    .into_any()
}
