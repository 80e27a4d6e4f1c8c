//! A figure on a canvas, with its tooltip and its export buttons.

use std::sync::Arc;
use std::time::Duration;

use leptos::html::Canvas;
use leptos::prelude::*;
use plotters::style::RGBColor;
use web_sys::{KeyboardEvent, MouseEvent};

use super::chart_canvas::{TextMeasurer, export_png, export_svg, paint_figure};
use super::download::Downloader;
use super::element_observers::{observe_size, observe_visibility};
use super::reactive::{create_effect, create_memo, derive_signal};
use super::share::ExportButton;
use super::theme::Theme;
use super::timer::Timer;
use crate::plot::{CursorTargets, Palette, PlotLayout, Tooltip, TooltipLine};
use crate::report::{Figure, Scale};

/// Page Up and Page Down cross a figure in about this many steps.
const PAGE_STEP_COUNT: usize = 10;

/// The gap between the crosshair and the tooltip.
const TOOLTIP_OFFSET_PX: f64 = 10.0;

/// Named rows get their full spacing up to this height, and are then packed more tightly.
const MAX_SPACIOUS_HEIGHT_EM: usize = 24;

/// A figure outside the viewport is redrawn only after this pause in the changes, or when it scrolls into view.
const OFFSCREEN_REDRAW_DELAY: Duration = Duration::from_millis(250);

/// `figure`, whose changes are held back while `is_visible` is false.
fn defer_while_offscreen(figure: RwSignal<Arc<Figure>>, is_visible: Memo<bool>) -> RwSignal<Arc<Figure>> {
    let drawn_figure = RwSignal::new(figure.get_untracked());
    let update = move || {
        let figure = figure.get_untracked();
        if !Arc::ptr_eq(&figure, &drawn_figure.read_untracked()) {
            drawn_figure.set(figure);
        }
    };
    let timer = Timer::new();
    create_effect(move || {
        timer.cancel();
        figure.track();
        if is_visible.get() {
            update();
        } else {
            timer.start(OFFSCREEN_REDRAW_DELAY, update);
        }
    });
    drawn_figure
}

/// The cursor's index after `key`, or `None` if `key` does not move it. It starts in the middle.
fn move_cursor(key: &str, cursor: Option<usize>, target_count: usize) -> Option<usize> {
    let last_index = target_count.checked_sub(1)?;
    let index = cursor.unwrap_or(last_index / 2).min(last_index);
    let page_step = last_index / PAGE_STEP_COUNT + 1;
    match key {
        "ArrowLeft" => Some(index.saturating_sub(1)),
        "ArrowRight" => Some(last_index.min(index + 1)),
        "PageDown" => Some(index.saturating_sub(page_step)),
        "PageUp" => Some(last_index.min(index + page_step)),
        "Home" => Some(0),
        "End" => Some(last_index),
        _ => None,
    }
}

/// The CSS height of a figure of named rows. Other figures take theirs from the style sheet.
fn compute_height(figure: &Figure) -> Option<String> {
    let Scale::Rows(names) = &figure.y.scale else {
        return None;
    };
    let spacious_height = 8 + 3 * names.len();
    let packed_height = 6 + 3 * names.len() / 2;
    Some(format!(
        "{}em",
        spacious_height.min(MAX_SPACIOUS_HEIGHT_EM).max(packed_height)
    ))
}

#[component]
pub fn Chart(figure: RwSignal<Arc<Figure>>) -> AnyView {
    let measurer = expect_context::<TextMeasurer>();
    let downloader = expect_context::<Downloader>();
    let title = derive_signal(move || figure.read().title.clone());
    let render_export = move |format: &'static str, export: fn(&Figure, TextMeasurer, Downloader)| {
        let accessible_name = create_memo(move || format!("{format} of “{}”", title.get()));
        let on_export = move || export(&figure.get_untracked(), measurer, downloader);
        view! { <ExportButton label=RwSignal::new(format) accessible_name on_export /> }
    };
    let id = figure.read_untracked().id.clone();
    let caption_id = format!("caption-{id}");
    let plot = view! { <InteractivePlot figure title caption_id=caption_id.clone() /> };
    view! {
        <figure class="card chart" class:half-width=move || figure.read().is_half data-figure=id>
            <header>
                <h2>{title}</h2>
                {render_export("SVG", export_svg)}
                {render_export("PNG", export_png)}
            </header>
            {plot}
            <figcaption class="caption" id=caption_id>{move || figure.read().caption.clone()}</figcaption>
        </figure>
    }
    .into_any()
}

#[component]
fn InteractivePlot(figure: RwSignal<Arc<Figure>>, title: RwSignal<String>, caption_id: String) -> AnyView {
    let theme = expect_context::<Theme>();
    let measurer = expect_context::<TextMeasurer>();
    let canvas = NodeRef::<Canvas>::new();
    let size = observe_size(canvas);
    let drawn_figure = defer_while_offscreen(figure, observe_visibility(canvas));
    let layout = RwSignal::new(None::<PlotLayout>);
    let cursor = RwSignal::new(None::<usize>);
    create_effect(move || {
        if let Some(size) = size.get()
            && let Some(canvas) = canvas.get()
        {
            layout.set(paint_figure(
                &canvas,
                &drawn_figure.get(),
                size,
                theme.palette(),
                measurer,
            ));
        }
    });
    let tooltip = create_memo(move || {
        let index = cursor.get()?;
        CursorTargets::new(&drawn_figure.read(), layout.read().as_ref()?).at(index)
    });
    let find_nearest_target = move |event: &MouseEvent| {
        let point = (f64::from(event.offset_x()), f64::from(event.offset_y()));
        CursorTargets::new(&drawn_figure.read(), layout.read().as_ref()?).nearest(point)
    };
    let count_targets = move || {
        layout
            .read()
            .as_ref()
            .map_or(0, |layout| CursorTargets::new(&drawn_figure.read(), layout).count())
    };
    let handle_key = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            cursor.set(None);
        } else if let Some(index) = move_cursor(&event.key(), cursor.get_untracked(), count_targets()) {
            event.prevent_default();
            cursor.set(Some(index));
        }
    };
    let render_tooltip = move || {
        let tooltip = tooltip.get()?;
        let canvas_width = size.get().map_or(0.0, |size| size.width);
        Some(view! { <ChartTooltip tooltip canvas_width palette=theme.palette() /> })
    };
    view! {
        <div class="plot" style:height=move || compute_height(&figure.read())>
            <canvas
                node_ref=canvas
                role="img"
                tabindex="0"
                aria-label=move || format!("{}. Arrow keys read out values.", title.get())
                aria-describedby=caption_id
                on:pointermove=move |event| cursor.set(find_nearest_target(&event))
                on:pointerleave=move |event| {
                    if event.pointer_type() == "mouse" {
                        cursor.set(None);
                    }
                }
                on:blur=move |_| cursor.set(None)
                on:click=move |event| cursor.set(find_nearest_target(&event))
                on:keydown=handle_key
            ></canvas>
            <div aria-live="polite">{render_tooltip}</div>
        </div>
    }
    .into_any()
}

#[component]
fn ChartTooltip(tooltip: Tooltip, canvas_width: f64, palette: &'static Palette) -> AnyView {
    let render_line = |line: TooltipLine| {
        let RGBColor(red, green, blue) = palette.colour(line.colour_role);
        view! { <li><i style:background=format!("rgb({red} {green} {blue})")></i>{line.label}" "<b>{line.value}</b></li> }
    };
    let x = tooltip.pixel;
    // The tooltip opens towards the middle of the canvas.
    let mut left = "auto".to_owned();
    let mut right = "auto".to_owned();
    if x > canvas_width / 2.0 {
        right = format!("{}px", canvas_width - x + TOOLTIP_OFFSET_PX);
    } else {
        left = format!("{}px", x + TOOLTIP_OFFSET_PX);
    }
    view! {
        <div class="crosshair" style:left=format!("{x}px")></div>
        <div class="tooltip" style:left=left style:right=right>
            <p>{tooltip.title}</p>
            <ul>{tooltip.lines.into_iter().map(render_line).collect_view()}</ul>
        </div>
    }
    .into_any()
}
