//! Draws at fractional pixel positions on plotters' SVG backend, which takes only integers.

use plotters::element::{DashedPathElement, Drawable};
use plotters::prelude::{Color, DrawingBackend, FontFamily, FontTransform, IntoFont, RGBAColor, SVGBackend};
use plotters_backend::BackendCoord;
use plotters_backend::text_anchor::{Pos, VPos};

use super::geometry::{Pixel, Rectangle};
use super::options::RenderOptions;
use super::surface::{FONT, LineStyle, Surface, TextStyle};

/// Backend units per CSS pixel.
const OVERSAMPLING: f64 = 16.0;
/// The backend divides every font size by this factor.
const FONT_FACTOR: f64 = 1.24;

struct SvgSurface<'a> {
    backend: SVGBackend<'a>,
    font_size: f64,
}

/// The SVG document of what `draw` draws, in the size that `options` give.
pub fn write_svg(options: RenderOptions<'_>, draw: impl FnOnce(&mut dyn Surface)) -> String {
    let backend_width = to_backend_length(options.width);
    let backend_height = to_backend_length(options.height);
    let mut svg = String::new();
    let mut surface = SvgSurface {
        backend: SVGBackend::with_string(&mut svg, (backend_width, backend_height)),
        font_size: options.font_size,
    };
    draw(&mut surface);
    _ = surface.backend.present();
    drop(surface);
    // The view box keeps the backend's units, and the document's size is in CSS pixels.
    let backend_size = format!(r#"width="{backend_width}" height="{backend_height}""#);
    let document_size = format!(
        r#"width="{}" height="{}" stroke-linejoin="round""#,
        options.width, options.height
    );
    svg.replacen(&backend_size, &document_size, 1)
}

fn to_backend_length(length: f64) -> u32 {
    (length * OVERSAMPLING) as u32
}

fn to_backend_coordinates(pixel: Pixel) -> BackendCoord {
    (
        (pixel.x * OVERSAMPLING).round() as i32,
        (pixel.y * OVERSAMPLING).round() as i32,
    )
}

impl Surface for SvgSurface<'_> {
    fn stroke_path(&mut self, points: &[Pixel], style: LineStyle) {
        let shape_style = style.colour.stroke_width(to_backend_length(style.width));
        let coordinates = points.iter().copied().map(to_backend_coordinates);
        let Some(dashes) = style.dashes else {
            _ = self.backend.draw_path(coordinates, &shape_style);
            return;
        };
        let length = to_backend_length(dashes.length);
        let path = DashedPathElement::new(coordinates.clone(), length, to_backend_length(dashes.gap), shape_style);
        // The parent size matters only for lengths given as percentages.
        _ = path.draw(coordinates, &mut self.backend, (0, 0));
    }

    fn fill_polygon(&mut self, points: &[Pixel], colour: RGBAColor) {
        let coordinates = points.iter().copied().map(to_backend_coordinates);
        _ = self.backend.fill_polygon(coordinates, &colour.filled());
    }

    fn fill_rectangle(&mut self, area: Rectangle, colour: RGBAColor) {
        let top_left = to_backend_coordinates(Pixel::new(area.left, area.top));
        let bottom_right = to_backend_coordinates(Pixel::new(area.right, area.bottom));
        _ = self.backend.draw_rect(top_left, bottom_right, &colour.filled(), true);
    }

    fn fill_circle(&mut self, centre: Pixel, radius: f64, colour: RGBAColor) {
        let centre = to_backend_coordinates(centre);
        _ = self
            .backend
            .draw_circle(centre, to_backend_length(radius), &colour.filled(), true);
    }

    fn draw_text(&mut self, text: &str, anchor: Pixel, style: TextStyle) {
        let mut font = (FontFamily::Name(FONT), self.font_size * OVERSAMPLING * FONT_FACTOR).into_font();
        if style.is_vertical {
            font = font.transform(FontTransform::Rotate270);
        }
        let font_style = font.color(&style.colour).pos(Pos::new(style.alignment, VPos::Center));
        _ = self
            .backend
            .draw_text(text, &font_style, to_backend_coordinates(anchor));
    }
}
