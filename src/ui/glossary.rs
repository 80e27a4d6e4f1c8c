//! The embedded glossary, and the links that lead to it.

use leptos::prelude::*;

use super::embedded_docs::{GlossaryTerm, SearchText, TERMS};
use super::reactive::{create_effect, create_memo};
use super::state::AppState;
use crate::link::Link;
use crate::protocol::PageLayout;

/// The input that names the term to focus.
const TERM_INPUT: &str = "term";

/// `None` if the catalogue has no glossary.
fn build_term_href(state: AppState, term: &GlossaryTerm) -> Option<String> {
    let catalogue = state.catalogue.read_untracked();
    let glossary = catalogue.iter().find(|tool| tool.layout == PageLayout::Glossary)?;
    Some(Link::new(&glossary.route).with(TERM_INPUT, term.id).to_string())
}

/// A label, as a link to its first term if it has one.
#[component]
pub fn GlossaryLabel(label: String) -> AnyView {
    let text = SearchText::new(&label);
    let first_term = TERMS
        .iter()
        .filter_map(|term| Some((term.find_in(&text)?, term)))
        .min_by_key(|&(offset, _)| offset)
        .map(|(_, term)| term);
    match first_term.and_then(|term| build_term_href(expect_context(), term)) {
        Some(href) => view! { <a href=href>{label}</a> }.into_any(),
        None => label.into_any(),
    }
}

/// Links to the terms that occur in the page's fields, answer and metrics.
#[component]
pub fn RelatedTerms() -> AnyView {
    let state = expect_context::<AppState>();
    let term_indices = create_memo(move || {
        let page_text = collect_page_text(state);
        let text = SearchText::new(&page_text);
        (0..TERMS.len())
            .filter(|&index| TERMS[index].find_in(&text).is_some())
            .collect::<Vec<_>>()
    });
    let render_link = move |index: usize| {
        let term = &TERMS[index];
        view! { <a class="chip" href=build_term_href(state, term)>{term.title}</a> }
    };
    view! {
        <nav class="examples terms" aria-label="Terms on this page">
            {move || term_indices.get().into_iter().map(render_link).collect_view()}
        </nav>
    }
    .into_any()
}

fn collect_page_text(state: AppState) -> String {
    let report = state.report.read();
    let form_state = state.form_state.read();
    let mut lines = vec![report.headline.as_str(), report.detail.as_str()];
    lines.extend(form_state.fields().map(|field| field.label.as_str()));
    lines.extend(report.metrics().map(|metric| metric.label.as_str()));
    lines.join("\n")
}

#[component]
pub fn GlossaryList() -> AnyView {
    let entries = TERMS.iter().map(|term| view! { <GlossaryEntry term /> });
    view! { <dl class="glossary">{entries.collect_view()}</dl> }.into_any()
}

#[component]
fn GlossaryEntry(term: &'static GlossaryTerm) -> AnyView {
    let state = expect_context::<AppState>();
    let node = NodeRef::<leptos::html::Div>::new();
    let is_targeted = create_memo(move || state.link.read().get(TERM_INPUT) == Some(term.id));
    create_effect(move || {
        if let Some(node) = node.get()
            && is_targeted.get()
        {
            // The next frame follows the shell's own scroll to the top.
            request_animation_frame(move || _ = node.focus());
        }
    });
    view! {
        <div node_ref=node tabindex="-1" class:targeted=is_targeted>
            <dt>{term.title}</dt>
            <dd inner_html=term.html></dd>
        </div>
    }
    .into_any()
}
