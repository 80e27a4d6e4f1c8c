//! The size and style of a figure in a file or a document, which do not depend on the screen.

use super::options::RenderOptions;
use super::palette::Palette;
use crate::report::{Figure, Scale};

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 440.0;
const FONT_SIZE: f64 = 14.0;
/// What the title, the legend and the x axis need beside named rows.
const FRAME_HEIGHT_EM: f64 = 10.0;
const ROW_HEIGHT_EM: f64 = 1.8;
/// A PNG's pixels per CSS pixel. At 300 dpi, the figure is then 18.3 cm wide.
pub const PNG_PIXEL_RATIO: f64 = 3.0;
/// The signature and the `IHDR` chunk, which has a fixed size and must come first.
const PNG_HEADER_BYTES: usize = 33;
/// A `pHYs` chunk: its length, its type, 11,811 pixels a metre (300 dpi) on each axis, the unit, and its CRC-32.
const PNG_RESOLUTION_CHUNK: &[u8] = b"\0\0\0\x09pHYs\0\0\x2e\x23\0\0\x2e\x23\x01\x78\xa5\x3f\x76";

/// The options for exporting `figure`, with its title.
pub fn create_export_options<'a>(figure: &Figure, measure: &'a dyn Fn(&str) -> f64) -> RenderOptions<'a> {
    let height = match &figure.y.scale {
        Scale::Rows(names) => (FONT_SIZE * (FRAME_HEIGHT_EM + ROW_HEIGHT_EM * names.len() as f64)).round(),
        _ => HEIGHT,
    };
    RenderOptions {
        width: WIDTH,
        height,
        font_size: FONT_SIZE,
        palette: &Palette::LIGHT,
        has_title: true,
        measure,
    }
}

/// The width of `text` in ems, where no font is available to measure it. It errs on the wide side.
pub fn estimate_text_width(text: &str) -> f64 {
    const CHARACTER_WIDTH_EM: f64 = 0.56;
    CHARACTER_WIDTH_EM * text.chars().count() as f64
}

/// Declares a resolution of 300 dpi in `png`, which a canvas encodes with none.
pub fn insert_png_resolution(png: &[u8]) -> Vec<u8> {
    let (header, chunks) = png.split_at(PNG_HEADER_BYTES.min(png.len()));
    [header, PNG_RESOLUTION_CHUNK, chunks].concat()
}
