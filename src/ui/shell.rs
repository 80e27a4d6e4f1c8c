//! What surrounds every page: the top bar, the menu and `<main>`.

use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;

use super::blocked_notice::BlockedNoticeDialog;
use super::document_buttons::SaveReportButton;
use super::fields::InputForm;
use super::glossary::GlossaryList;
use super::keyed_list::render_keyed;
use super::navigation::{RelatedToolTabs, ToolDirectory};
use super::qr_code::QrDialog;
use super::reactive::{create_effect, create_memo, watch_changes};
use super::results::{AnswerSection, ResultsSection, RunActivity};
use super::share::{CopyLinkButton, ExportButton};
use super::state::AppState;
use super::theme::Theme;
use crate::protocol::{PageLayout, ToolMetadata};

#[component]
pub fn Shell() -> AnyView {
    let state = expect_context::<AppState>();
    let main = NodeRef::<html::Main>::new();
    let focus_main = move || {
        if let Some(main) = main.get_untracked() {
            let _ = main.focus();
        }
    };
    watch_changes(
        move || drop(state.route.read()),
        move || {
            focus_main();
            window().scroll_to_with_x_and_y(0.0, 0.0);
        },
    );
    // A `:root:has(.presenting)` rule would restyle the whole page whenever a node is inserted.
    create_effect(move || {
        if let Some(root) = document().document_element() {
            let view_name = if state.is_presenting.get() {
                "present"
            } else {
                "default"
            };
            let _ = root.set_attribute("data-view", view_name);
        }
    });
    // The page is keyed by route, so that no open section or scroll position carries over.
    view! {
        <button type="button" class="skip-link" on:click=move |_| focus_main()>"Skip to the page"</button>
        <TopBar />
        <main
            node_ref=main
            tabindex="-1"
            data-state=move || state.status.get().name()
            data-run=state.finished_run_count
            data-page=state.route
            data-layout=move || state.tool.read().as_ref().map(|tool| tool.layout.name())
            class:stale=state.is_report_dimmed
            class:presenting=state.is_presenting
        >
            {render_keyed(Box::new(move || vec![state.route.get()]), Arc::new(|_| view! { <RoutedPage /> }.into_any()))}
        </main>
        <QrDialog />
        <BlockedNoticeDialog />
    }
    .into_any()
}

#[component]
fn RoutedPage() -> AnyView {
    let state = expect_context::<AppState>();
    let render_page = move || {
        if let Some(tool) = state.tool.get() {
            document().set_title(&format!("{} · Reprise", tool.question));
            return view! { <ToolPage tool /> }.into_any();
        }
        document().set_title("Reprise");
        if state.catalogue.read().is_empty() {
            return view! { <div class="article"><h1>"Reprise"</h1><RunActivity /></div> }.into_any();
        }
        view! { <NotFoundPage /> }.into_any()
    };
    render_page.into_any()
}

#[component]
fn ToolPage(tool: ToolMetadata) -> AnyView {
    let heading = view! { <h1>{tool.question}</h1> };
    if tool.layout == PageLayout::Glossary {
        return view! { <div class="article">{heading}<RunActivity /><GlossaryList /></div> }.into_any();
    }
    let is_landing = tool.layout == PageLayout::Landing;
    let header = if is_landing {
        view! { <div class="hero">{heading}<p>{tool.introduction}</p></div> }.into_any()
    } else {
        heading.into_any()
    };
    let examples = tool
        .examples
        .into_iter()
        .map(|example| view! { <a class="chip" href=example.link.to_string()>{example.label}</a> });
    view! {
        {header}
        <AnswerSection />
        <section class="inputs" aria-label="Inputs">
            <InputForm />
            <nav class="examples" aria-label="Examples">{examples.collect_view()}</nav>
        </section>
        <ResultsSection />
        {is_landing.then(|| view! { <ToolDirectory /> })}
    }
    .into_any()
}

#[component]
fn NotFoundPage() -> AnyView {
    let state = expect_context::<AppState>();
    view! {
        <div class="article">
            <h1>"There is no such page"</h1>
            <p role="alert">"Reprise has no page called “" {state.route} "”. The link may be mistyped or cut short."</p>
            <ToolDirectory />
        </div>
    }
    .into_any()
}

#[component]
fn TopBar() -> AnyView {
    let state = expect_context::<AppState>();
    let theme = expect_context::<Theme>();
    let menu = NodeRef::<html::Nav>::new();
    let close_menu = move || {
        if let Some(menu) = menu.get_untracked() {
            let _ = menu.hide_popover();
        }
    };
    watch_changes(move || drop(state.route.read()), close_menu);
    // The menu's links follow the inputs, so building them only on demand saves work at each change.
    let menu_route = RwSignal::new(None::<String>);
    let request_menu = move |_| menu_route.set(Some(state.route.get_untracked()));
    let is_menu_requested = create_memo(move || menu_route.read().as_ref() == Some(&*state.route.read()));
    let open_qr_dialog = move || state.qr_dialog_link.set(Some(state.build_explicit_link()));
    let toggle_presentation = move |_| state.is_presenting.set(!state.is_presenting.get_untracked());
    view! {
        <header class="top-bar">
            <a class="brand" href="#/">"Reprise"</a>
            <button type="button" class="text-button menu-button" popovertarget="menu" on:click=request_menu>
                "All tools"
            </button>
            <nav id="menu" popover="auto" aria-label="All tools" node_ref=menu on:click=move |_| close_menu()>
                {move || is_menu_requested.get().then(|| view! { <ToolDirectory /> })}
            </nav>
            <RelatedToolTabs />
            <div class="toolbar">
                <SaveReportButton />
                <CopyLinkButton />
                <ExportButton
                    label=RwSignal::new("QR")
                    accessible_name=create_memo(|| "QR code of this link".to_owned())
                    on_export=open_qr_dialog
                />
                <button type="button" class="text-button" name="present" on:click=toggle_presentation>
                    {move || if state.is_presenting.get() { "Leave" } else { "Present" }}
                </button>
                <button type="button" class="text-button" on:click=move |_| theme.toggle()>
                    {move || if theme.is_dark() { "Light" } else { "Dark" }}
                </button>
            </div>
        </header>
    }
    .into_any()
}
