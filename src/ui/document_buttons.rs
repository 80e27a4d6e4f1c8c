//! Buttons that take a result into a document: the saved report, and a formatted copy of a table.

use std::sync::Arc;

use js_sys::Array;
use leptos::prelude::*;

use super::blocked_notice::BlockedNotices;
use super::chart_canvas::TextMeasurer;
use super::clipboard::{PendingContent, start_clipboard_write};
use super::download::{Downloader, create_blob};
use super::hosted_copy::HostedCopy;
use super::reactive::create_memo;
use super::share::{CONFIRMATION_DURATION, ExportButton};
use super::state::AppState;
use super::worker_client::WorkerClient;
use crate::document::{Document, MAX_COMPLETE_ROW_COUNT, render_html, render_table_html, render_table_text};
use crate::report::Table;

#[component]
pub fn SaveReportButton() -> AnyView {
    let state = expect_context::<AppState>();
    let client = expect_context::<WorkerClient>();
    let hosted_copy = expect_context::<HostedCopy>();
    let downloader = expect_context::<Downloader>();
    let measurer = expect_context::<TextMeasurer>();
    let save_report = move |complete_tables: Vec<Table>| {
        let mut report = state.report.get();
        for table in complete_tables {
            report.replace_table(&Arc::new(table));
        }
        let document = Document {
            title: &state.tool.get().map_or_default(|tool| tool.question),
            form_state: &state.form_state.get(),
            report: &report,
            link: &state.build_explicit_link(),
            base_url: &hosted_copy.get_base_url().unwrap_or_default(),
        };
        let html = render_html(&document, &|text| measurer.measure_text(text));
        downloader.save_blob(
            &create_blob(&Array::of1(&html.into()), "text/html;charset=utf-8"),
            "report",
            "html",
        );
    };
    let on_export =
        move || client.request_complete_tables(MAX_COMPLETE_ROW_COUNT, move |tables| untrack(|| save_report(tables)));
    view! { <ExportButton name="save_report" label=RwSignal::new("Save report") on_export /> }.into_any()
}

#[component]
pub fn CopyTableButton(table: RwSignal<Arc<Table>>, title: RwSignal<String>) -> AnyView {
    let client = expect_context::<WorkerClient>();
    let hosted_copy = expect_context::<HostedCopy>();
    let notices = expect_context::<BlockedNotices>();
    let label = RwSignal::new("Copy");
    let copy_table = move || {
        let visible_table = table.get_untracked();
        let base_url = untrack(|| hosted_copy.get_base_url()).unwrap_or_default();
        let html = PendingContent::new("text/html");
        let plain_text = PendingContent::new("text/plain");
        let write = start_clipboard_write(&[&html, &plain_text]);
        client.request_complete_tables(MAX_COMPLETE_ROW_COUNT, move |tables| {
            let table = tables
                .iter()
                .find(|table| table.id == visible_table.id)
                .unwrap_or(&visible_table);
            let text = render_table_text(table);
            html.supply(&render_table_html(table, &base_url));
            plain_text.supply(&text);
            wasm_bindgen_futures::spawn_local(async move {
                if let Ok(write) = write
                    && write.await.is_ok()
                {
                    label.try_set("Copied ✓");
                    set_timeout(move || _ = label.try_set("Copy"), CONFIRMATION_DURATION);
                } else {
                    notices.show(
                        "The browser blocks copying here. Select this text and copy it.",
                        Some(text),
                    );
                }
            });
        });
    };
    let accessible_name = create_memo(move || format!("{}: {}", label.get(), title.read()));
    view! { <ExportButton name="copy_table" label accessible_name on_export=copy_table /> }.into_any()
}
