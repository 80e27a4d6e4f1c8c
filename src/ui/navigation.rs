//! The links to other tools: the tabs and the directory.

use leptos::prelude::*;

use super::page_links::PageLinks;
use super::state::AppState;
use crate::protocol::ToolMetadata;

/// The listed tools whose routes have the same first segment as the open tool's.
#[component]
pub fn RelatedToolTabs() -> AnyView {
    let state = expect_context::<AppState>();
    let page_links = PageLinks::from_context();
    let render_tabs = move || {
        let open_tool = state.tool.get()?;
        let mut tools = list_family_members(state, &open_tool.family?);
        tools.retain(|tool| tool.route.split('/').next() == open_tool.route.split('/').next());
        let render_tab = |tool: ToolMetadata| {
            let current = (tool.route == open_tool.route).then_some("page");
            view! { <a href=page_links.derive_href(tool.shared_inputs) aria-current=current>{tool.name}</a> }
        };
        Some(tools.into_iter().map(render_tab).collect_view())
    };
    view! { <nav class="tabs" aria-label="Related tools">{render_tabs}</nav> }.into_any()
}

/// Every listed tool by family. The featured tools come first, with their questions.
#[component]
pub fn ToolDirectory() -> AnyView {
    let state = expect_context::<AppState>();
    let page_links = PageLinks::from_context();
    let render_tool = move |tool: ToolMetadata| {
        view! {
            <li class:featured=tool.is_featured>
                <a href=page_links.derive_href(tool.shared_inputs)>
                    <span class="name">{tool.name}</span>
                    <span class="question">{tool.question}</span>
                </a>
            </li>
        }
    };
    let render_family = move |family: String| {
        let (mut tools, other_tools): (Vec<_>, Vec<_>) = list_family_members(state, &family)
            .into_iter()
            .partition(|tool| tool.is_featured);
        tools.extend(other_tools);
        view! { <div><h2>{family}</h2><ul>{tools.into_iter().map(render_tool).collect_view()}</ul></div> }
    };
    let render_families = move || list_families(state).into_iter().map(render_family).collect_view();
    view! { <div class="directory">{render_families}</div> }.into_any()
}

/// In the order of their first tools.
fn list_families(state: AppState) -> Vec<String> {
    let mut families = Vec::new();
    for tool in state.catalogue.read().iter() {
        if let Some(family) = &tool.family
            && !families.contains(family)
        {
            families.push(family.clone());
        }
    }
    families
}

fn list_family_members(state: AppState, family: &str) -> Vec<ToolMetadata> {
    state
        .catalogue
        .read()
        .iter()
        .filter(|tool| tool.family.as_deref() == Some(family))
        .cloned()
        .collect()
}
