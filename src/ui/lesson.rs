//! A lesson's step buttons, and the part of a step that is printed.

use leptos::prelude::*;

use super::download::Downloader;
use super::hosted_copy::{HostedCopy, HostedCopyForm};
use super::qr_code::QrImage;
use super::reactive::create_memo;
use crate::link::Link;
use crate::report::StepNavigation;

/// Each button is one element for the whole lesson, so keyboard focus stays on it when the step changes.
#[component]
pub fn LessonNavigation(navigation: RwSignal<StepNavigation>) -> AnyView {
    let downloader = expect_context::<Downloader>();
    let render_print_button =
        move || view! { <button type="button" on:click=move |_| downloader.print_page()>"Print"</button> };
    let is_handout = create_memo(move || navigation.read().is_handout);
    view! {
        <p class="actions steps">
            <a
                class="button"
                role="link"
                tabindex="0"
                hidden=is_handout
                href=move || navigation.read().previous.as_ref().map(Link::to_string)
                aria-disabled=move || navigation.read().previous.is_none().to_string()
            >
                "Previous step"
            </a>
            <a class="button" href=move || navigation.read().toggle_answer.link.to_string()>
                {move || navigation.read().toggle_answer.label.clone()}
            </a>
            <a class="button" href=move || navigation.read().next.link.to_string()>
                {move || navigation.read().next.label.clone()}
            </a>
            {move || is_handout.get().then(render_print_button)}
        </p>
        {move || is_handout.get().then(|| view! { <div class="screen-only"><HostedCopyForm /></div> })}
    }
    .into_any()
}

/// On screen, the task and a button to its tool. On paper, also space for a prediction, the URL and its QR code.
#[component]
pub fn LessonExercise(task: String, link: Link) -> AnyView {
    let href = link.to_string();
    let url = expect_context::<HostedCopy>().derive_url(link);
    view! {
        <section class="exercise">
            <p class="prediction print-only">"Your prediction:"</p>
            <p class="note">
                <span>"Try: " {task} <span class="screen-only">" Back returns here."</span></span>
                <a class="button" href=href>"Open the tool"</a>
            </p>
            <p class="url print-only">{url}</p>
            <div class="print-only">{move || view! { <QrImage url=url.get() /> }}</div>
        </section>
    }
    .into_any()
}
