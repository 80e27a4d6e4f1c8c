//! Draws on a canvas. Setting a style costs a string conversion and a parse, so an unchanged one is not set again.

use std::f64::consts::{FRAC_PI_2, TAU};

use js_sys::Array;
use plotters::style::{RGBAColor, RGBColor};
use plotters_backend::text_anchor::HPos;
use web_sys::CanvasRenderingContext2d;

use crate::plot::{DashPattern, FONT, LineStyle, Pixel, Rectangle, Surface, TextStyle};

/// Each style is `None` until it has been set.
pub struct CanvasSurface {
    context: CanvasRenderingContext2d,
    fill_colour: Option<RGBAColor>,
    stroke_colour: Option<RGBColor>,
    dashes: Option<Option<DashPattern>>,
    text_alignment: Option<&'static str>,
}

impl CanvasSurface {
    pub fn new(context: CanvasRenderingContext2d, font_size: f64) -> Self {
        let font = format!("{font_size}px {FONT}");
        // Setting it, even unchanged, makes the browser restyle the page.
        if context.font() != font {
            context.set_font(&font);
        }
        context.set_text_baseline("middle");
        context.set_line_join("round");
        Self {
            context,
            fill_colour: None,
            stroke_colour: None,
            dashes: None,
            text_alignment: None,
        }
    }

    fn set_fill_colour(&mut self, colour: RGBAColor) {
        if self.fill_colour.replace(colour) != Some(colour) {
            self.context.set_fill_style_str(&format_colour(colour));
        }
    }

    fn trace_path(&self, points: &[Pixel]) {
        self.context.begin_path();
        // On an empty path, the first `lineTo` only moves.
        for point in points {
            self.context.line_to(point.x, point.y);
        }
    }
}

fn format_colour(RGBAColor(red, green, blue, opacity): RGBAColor) -> String {
    let alpha = (opacity * f64::from(u8::MAX)).round() as u8;
    format!("#{:08x}", u32::from_be_bytes([red, green, blue, alpha]))
}

impl Surface for CanvasSurface {
    fn stroke_path(&mut self, points: &[Pixel], style: LineStyle) {
        if self.stroke_colour.replace(style.colour) != Some(style.colour) {
            self.context.set_stroke_style_str(&format_colour(style.colour.into()));
        }
        if self.dashes.replace(style.dashes) != Some(style.dashes) {
            let to_segments = |dashes: DashPattern| Array::of2(&dashes.length.into(), &dashes.gap.into());
            _ = self.context.set_line_dash(&style.dashes.map_or_default(to_segments));
        }
        self.context.set_line_width(style.width);
        self.trace_path(points);
        self.context.stroke();
    }

    fn fill_polygon(&mut self, points: &[Pixel], colour: RGBAColor) {
        self.set_fill_colour(colour);
        self.trace_path(points);
        self.context.fill();
    }

    fn fill_rectangle(&mut self, area: Rectangle, colour: RGBAColor) {
        self.set_fill_colour(colour);
        self.context
            .fill_rect(area.left, area.top, area.right - area.left, area.bottom - area.top);
    }

    fn fill_circle(&mut self, centre: Pixel, radius: f64, colour: RGBAColor) {
        self.set_fill_colour(colour);
        self.context.begin_path();
        _ = self.context.arc(centre.x, centre.y, radius, 0.0, TAU);
        self.context.fill();
    }

    fn draw_text(&mut self, text: &str, anchor: Pixel, style: TextStyle) {
        self.set_fill_colour(style.colour.into());
        let alignment = match style.alignment {
            HPos::Left => "left",
            HPos::Center => "center",
            HPos::Right => "right",
        };
        if self.text_alignment.replace(alignment) != Some(alignment) {
            self.context.set_text_align(alignment);
        }
        if !style.is_vertical {
            _ = self.context.fill_text(text, anchor.x, anchor.y);
            return;
        }
        self.context.save();
        _ = self.context.translate(anchor.x, anchor.y);
        _ = self.context.rotate(-FRAC_PI_2);
        _ = self.context.fill_text(text, 0.0, 0.0);
        self.context.restore();
    }
}
