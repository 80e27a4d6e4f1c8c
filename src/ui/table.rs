//! A table, with its pagination and its export.

use std::sync::Arc;

use leptos::prelude::*;

use super::document_buttons::CopyTableButton;
use super::hosted_copy::HostedCopy;
use super::metrics::NumberText;
use super::reactive::{create_memo, derive_signal};
use super::share::ExportButton;
use super::state::AppState;
use super::worker_client::WorkerClient;
use crate::report::{Cell, Number, Row, Table};

/// Longer text is prose, and may wrap.
const MAX_UNWRAPPED_BYTES: usize = 30;
/// A table this wide gets smaller type, so that it fits a laptop's screen.
const MIN_COMPACT_COLUMN_COUNT: usize = 8;

#[component]
pub fn TableCard(table: RwSignal<Arc<Table>>) -> AnyView {
    let state = expect_context::<AppState>();
    let client = expect_context::<WorkerClient>();
    let hosted_copy = expect_context::<HostedCopy>();
    let id = table.read_untracked().id.clone();
    let title = derive_signal(move || table.read().title.clone());
    let render_headers = move || {
        let table = table.read();
        let render_header = |index: usize| {
            let is_numeric = table.is_numeric_column(index);
            view! { <th scope="col" class:numeric=is_numeric>{table.columns[index].clone()}</th> }
        };
        (0..table.columns.len()).map(render_header).collect_view()
    };
    let render_rows = move || {
        let table = table.read();
        let has_keys = state.is_valid.get();
        let is_numeric: Arc<[bool]> = (0..table.columns.len())
            .map(|index| table.is_numeric_column(index))
            .collect();
        let render_row = |row: Row| view! { <TableRow row is_numeric=is_numeric.clone() has_keys /> };
        table.rows.iter().cloned().map(render_row).collect_view()
    };
    let is_compact = move || table.read().columns.len() >= MIN_COMPACT_COLUMN_COUNT;
    let is_paged = create_memo(move || table.read().row_count > table.read().rows.len() as u64);
    let label = if table.read_untracked().is_template {
        "Download as a template"
    } else {
        "CSV"
    };
    let accessible_name = create_memo(move || format!("{label}: {}", title.get()));
    let on_export = move || {
        client.export_table(
            table.get_untracked().id.clone(),
            untrack(|| hosted_copy.get_base_url()).unwrap_or_default(),
        )
    };
    view! {
        <section class="card table" data-table=id>
            <header>
                <h2>{title}</h2>
                <CopyTableButton table title />
                <ExportButton name="export_table" label=RwSignal::new(label) accessible_name on_export />
            </header>
            <div class="scroll-container" tabindex="0" role="group" aria-label=title>
                <table class:compact=is_compact>
                    <thead><tr>{render_headers}</tr></thead>
                    <tbody>{render_rows}</tbody>
                </table>
            </div>
            {move || is_paged.get().then(|| view! { <Pagination table /> })}
            <p class="caption">{move || table.read().caption.clone()}</p>
        </section>
    }
    .into_any()
}

/// `is_numeric` has one element for each column.
#[component]
fn TableRow(row: Row, is_numeric: Arc<[bool]>, has_keys: bool) -> AnyView {
    let mut cells = Vec::new();
    for (index, cell) in row.cells.into_iter().enumerate() {
        let is_right_aligned = is_numeric.get(index) == Some(&true);
        let is_long = matches!(&cell, Cell::Text(text) if text.len() > MAX_UNWRAPPED_BYTES);
        let content = match cell {
            Cell::Number(value) => view! { <NumberText value has_keys /> }.into_any(),
            Cell::Text(text) => text.into_any(),
            Cell::Link(action) => view! { <a href=action.link.to_string()>{action.label}</a> }.into_any(),
        };
        cells.push(view! { <td class:numeric=is_right_aligned class:wrapping=is_long>{content}</td> });
    }
    view! { <tr class:highlighted=row.is_marked>{cells}</tr> }.into_any()
}

#[derive(Clone, Copy)]
enum PageTarget {
    First,
    Previous,
    Next,
    Last,
}

impl PageTarget {
    /// The index of the target page's first row, or `None` if that page is already visible.
    fn find_start(self, table: &Table) -> Option<u64> {
        let page_size = table.rows.len() as u64;
        let last_start = table.row_count - page_size;
        let start = match self {
            Self::First => 0,
            Self::Previous => table.start.saturating_sub(page_size),
            Self::Next => table.start + page_size,
            Self::Last => last_start,
        };
        Some(start.min(last_start)).filter(|&start| start != table.start)
    }
}

#[component]
fn Pagination(table: RwSignal<Arc<Table>>) -> AnyView {
    let describe_range = move || {
        let table = table.read();
        let first_row = Number::Count(table.start + 1);
        let last_row = Number::Count(table.start + table.rows.len() as u64);
        format!("Rows {first_row} to {last_row} of {}", Number::Count(table.row_count))
    };
    view! {
        <div class="pagination">
            <span>{describe_range}</span>
            <PageButton table label="First" target=PageTarget::First />
            <PageButton table label="Previous" target=PageTarget::Previous />
            <PageButton table label="Next" target=PageTarget::Next />
            <PageButton table label="Last" target=PageTarget::Last />
        </div>
    }
    .into_any()
}

#[component]
fn PageButton(table: RwSignal<Arc<Table>>, label: &'static str, target: PageTarget) -> AnyView {
    let client = expect_context::<WorkerClient>();
    let is_disabled = move || target.find_start(&table.read()).is_none().to_string();
    let open_page = move |_| {
        let table = table.get_untracked();
        if let Some(start) = target.find_start(&table) {
            client.request_table_page(table.id.clone(), start);
        }
    };
    view! { <button type="button" class="text-button" aria-disabled=is_disabled on:click=open_page>{label}</button> }
        .into_any()
}
