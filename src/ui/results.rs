//! A report: its answer, and the blocks below.

use std::mem::discriminant;

use leptos::prelude::*;

use super::chart::Chart;
use super::classroom::{CountPlayer, Invitation};
use super::counters::CounterPanel;
use super::data_notice::DataNotice;
use super::die::{PrintableSlips, PrivateDie};
use super::glossary::RelatedTerms;
use super::keyed_list::{KeyedItem, KeyedList, ListItems};
use super::lesson::{LessonExercise, LessonNavigation};
use super::metrics::MetricList;
use super::reactive::{create_memo, derive_signal};
use super::share::MethodSections;
use super::state::{AppState, Status};
use super::table::TableCard;
use super::worker_client::WorkerClient;
use crate::report::{Action, Block, Classroom, FindingMarker, Note, TextSpan};

/// A region of the page that shows blocks.
#[derive(Clone, Copy)]
enum BlockRegion {
    /// The metrics and warnings that open a report. They stay above the form on a phone.
    Answer,
    /// The rest of the report.
    Body,
    /// The classroom blocks of the preview, which precede the results and stay usable beside an error.
    Controls,
    /// The rest of the preview.
    Preview,
}

#[derive(Clone, PartialEq)]
struct InvalidInput {
    label: String,
    /// An empty input is the next step, and not a mistake.
    is_empty: bool,
}

#[component]
pub fn AnswerSection() -> AnyView {
    let state = expect_context::<AppState>();
    view! {
        <section class="answer" aria-label="Answer">
            <RunActivity />
            <div class="result" inert=move || !state.is_valid.get()>
                <p class="headline" role="status" aria-busy=move || (state.status.get() == Status::Busy).to_string()>
                    <strong>{move || state.report.read().headline.clone()}</strong>
                    " "
                    {move || state.report.read().detail.clone()}
                </p>
                <BlockList region=BlockRegion::Answer />
            </div>
        </section>
    }
    .into_any()
}

#[component]
pub fn ResultsSection() -> AnyView {
    let state = expect_context::<AppState>();
    view! {
        <section class="results" aria-label="Results">
            <div class="controls blocks"><BlockList region=BlockRegion::Controls /></div>
            <div class="result blocks" inert=move || !state.is_valid.get()><BlockList region=BlockRegion::Body /></div>
            <div class="preview blocks"><BlockList region=BlockRegion::Preview /></div>
            <RelatedTerms />
            <MethodSections />
        </section>
    }
    .into_any()
}

/// Progress with its Stop button, or the reason why there is no current result.
#[component]
pub fn RunActivity() -> AnyView {
    let state = expect_context::<AppState>();
    let client = expect_context::<WorkerClient>();
    let has_progress = create_memo(move || state.progress.read().is_some());
    let render_progress = move || {
        let get_task = move || state.progress.read().as_ref().map(|progress| progress.task.clone());
        let get_fraction = move || state.progress.read().as_ref().map(|progress| progress.fraction);
        view! {
            <div class="progress-panel">
                <label for="progress">{get_task}</label>
                <progress id="progress" value=get_fraction></progress>
                <button type="button" name="stop" on:click=move |_| client.stop()>"Stop"</button>
            </div>
        }
    };
    let render_interruption = move |message: String| {
        view! {
            <p class="note warning">
                <span role="alert">{message}</span>
                <button type="button" name="again" on:click=move |_| client.request_run()>"Run again"</button>
            </p>
        }
    };
    let invalid_input = create_memo(move || {
        let form_state = state.form_state.read();
        let field = form_state.fields().find(|field| field.error.is_some())?;
        Some(InvalidInput {
            label: field.label.clone(),
            is_empty: field.text.trim().is_empty(),
        })
    });
    let requirement = create_memo(move || state.form_state.read().file_usage.as_ref()?.describe_requirement());
    let render_invalid = |InvalidInput { label, is_empty }| {
        let request = if is_empty {
            "To see the result, fill in: "
        } else {
            "To see the result, correct: "
        };
        view! { <p class="input-error" class:prompt=is_empty>{request}{label}</p> }
    };
    view! {
        {move || has_progress.get().then(render_progress)}
        {move || state.interruption_message.get().map(render_interruption)}
        {move || match requirement.get() {
            Some(message) => view! { <DataNotice message /> }.into_any(),
            None => invalid_input.get().map(render_invalid).into_any(),
        }}
    }
    .into_any()
}

#[component]
fn BlockList(region: BlockRegion) -> AnyView {
    let state = expect_context::<AppState>();
    let list_items: ListItems<Block> = Box::new(move || assign_keys(select_blocks(state, region)));
    view! { <KeyedList list_items render=render_block /> }.into_any()
}

fn render_block(block: RwSignal<Block>) -> AnyView {
    view! { <BlockView block /> }.into_any()
}

fn select_blocks(state: AppState, region: BlockRegion) -> Vec<Block> {
    let select_preview = |is_control: bool| {
        let form_state = state.form_state.read();
        form_state
            .preview
            .iter()
            .filter(|block| matches!(block, Block::Classroom(_)) == is_control)
            .cloned()
            .collect()
    };
    let is_answer = |block: &&Block| matches!(block, Block::Metrics(_) | Block::Note(Note { is_warning: true, .. }));
    match region {
        BlockRegion::Answer => state
            .report
            .read()
            .blocks
            .iter()
            .take_while(is_answer)
            .cloned()
            .collect(),
        BlockRegion::Body => state
            .report
            .read()
            .blocks
            .iter()
            .skip_while(is_answer)
            .cloned()
            .collect(),
        BlockRegion::Controls => select_preview(true),
        BlockRegion::Preview => select_preview(false),
    }
}

/// A block's key is its id if it has one, and otherwise its index among the blocks of its kind.
fn assign_keys(blocks: Vec<Block>) -> Vec<KeyedItem<Block>> {
    let mut previous_kinds = Vec::new();
    let mut next_key = |kind: &'static str| {
        let index = previous_kinds.iter().filter(|&&other| other == kind).count();
        previous_kinds.push(kind);
        format!("{kind} {index}")
    };
    let mut items = Vec::new();
    for block in blocks {
        let key = match &block {
            Block::Figure(figure) => format!("figure {}", figure.id),
            Block::Table(table) => format!("table {}", table.id),
            Block::Classroom(Classroom::Exercise { .. }) => next_key("exercise"),
            Block::Classroom(control) => format!("{:?}", discriminant(control)),
            Block::Collapsible(section) => format!("section {}", section.title),
            Block::Actions(_) => next_key("actions"),
            Block::Metrics(_) => next_key("metrics"),
            _ => next_key("text"),
        };
        items.push(KeyedItem { key, value: block });
    }
    items
}

/// Figures, tables and step buttons are updated in place. Other blocks are rendered again when they change.
#[component]
fn BlockView(block: RwSignal<Block>) -> AnyView {
    // A key determines the block's variant, so the fallbacks to `initial` only satisfy the type checker.
    match block.get_untracked() {
        Block::Figure(initial) => {
            let figure = derive_signal(move || match block.get() {
                Block::Figure(figure) => figure,
                _ => initial.clone(),
            });
            view! { <Chart figure /> }.into_any()
        }
        Block::Table(initial) => {
            let table = derive_signal(move || match block.get() {
                Block::Table(table) => table,
                _ => initial.clone(),
            });
            view! { <TableCard table /> }.into_any()
        }
        Block::Classroom(Classroom::Navigation(initial)) => {
            let navigation = derive_signal(move || match block.get() {
                Block::Classroom(Classroom::Navigation(navigation)) => navigation,
                _ => initial.clone(),
            });
            view! { <LessonNavigation navigation /> }.into_any()
        }
        Block::Collapsible(initial) => {
            let list_items: ListItems<Block> = Box::new(move || match block.get() {
                Block::Collapsible(section) => assign_keys(section.blocks),
                _ => Vec::new(),
            });
            view! {
                <details class="collapsible">
                    <summary>{initial.title}</summary>
                    <div class="blocks"><KeyedList list_items render=render_block /></div>
                </details>
            }
            .into_any()
        }
        _ => {
            let is_valid = expect_context::<AppState>().is_valid;
            let render = move || {
                let block = block.get();
                let has_keys = matches!(block, Block::Metrics(_)) && is_valid.get();
                view! { <StaticBlock block has_keys /> }
            };
            render.into_any()
        }
    }
}

#[component]
fn StaticBlock(block: Block, has_keys: bool) -> AnyView {
    let render_action = |action: Action| view! { <a class="button" href=action.link.to_string()>{action.label}</a> };
    match block {
        Block::Heading(text) => view! { <h2>{text}</h2> }.into_any(),
        Block::Paragraph(text) => view! { <p class="paragraph">{text}</p> }.into_any(),
        Block::Metrics(metrics) => view! { <MetricList metrics has_keys /> }.into_any(),
        Block::Note(note) => view! {
            <p class="note" class:warning=note.is_warning><span>{note.text}</span>{note.action.map(render_action)}</p>
        }
        .into_any(),
        Block::Actions(actions) => {
            view! { <p class="actions">{actions.into_iter().map(render_action).collect_view()}</p> }.into_any()
        }
        Block::AnnotatedText(spans) => view! {
            <section class="card annotated">
                <header><h2>"Your text, with what was found"</h2></header>
                <p class="annotated-text" tabindex="0">
                    {spans.into_iter().map(|span| view! { <AnnotatedSpan span /> }).collect_view()}
                </p>
            </section>
        }
        .into_any(),
        Block::Classroom(Classroom::Code(action)) => view! { <Invitation action /> }.into_any(),
        Block::Classroom(Classroom::Counters(counters)) => view! { <CounterPanel counters /> }.into_any(),
        Block::Classroom(Classroom::Player { input, steps }) => view! { <CountPlayer input steps /> }.into_any(),
        Block::Classroom(Classroom::Die(outcomes)) => view! { <PrivateDie outcomes /> }.into_any(),
        Block::Classroom(Classroom::Slips {
            question,
            lines,
            remark,
            needs_die,
        }) => view! { <PrintableSlips question lines remark needs_die /> }.into_any(),
        Block::Classroom(Classroom::Exercise { task, link }) => view! { <LessonExercise task link /> }.into_any(),
        Block::Figure(_) | Block::Table(_) | Block::Collapsible(_) | Block::Classroom(Classroom::Navigation(_)) => {
            ().into_any()
        }
    }
}

#[component]
fn AnnotatedSpan(span: TextSpan) -> AnyView {
    let Some(FindingMarker { number, is_flagged }) = span.finding else {
        return span.text.into_any();
    };
    view! { <mark class:flagged=is_flagged>{span.text}<sup>{number}{is_flagged.then_some(" ⚑")}</sup></mark> }
        .into_any()
}
