//! The size, font and colours with which a figure is rendered.

use super::palette::Palette;
use crate::report::ROW_NAME_SEPARATOR;

/// No label that fits a figure is longer, so longer texts are cut before they are measured repeatedly.
const MAX_LABEL_CHARACTERS: usize = 80;
/// The share of a row name's width that its last part may take.
const MAX_LAST_PART_FRACTION: f64 = 0.6;

/// How a figure is rendered. Lengths are in CSS pixels.
#[derive(Clone, Copy)]
pub struct RenderOptions<'a> {
    pub width: f64,
    pub height: f64,
    /// Every stroke and margin scales with this.
    pub font_size: f64,
    pub palette: &'static Palette,
    /// Whether the title is drawn above the figure. On a page, the heading of its card shows it.
    pub has_title: bool,
    /// Returns the width of a text in the figures' font, as a multiple of the font size.
    pub measure: &'a dyn Fn(&str) -> f64,
}

impl RenderOptions<'_> {
    pub(super) fn measure_text(&self, text: &str) -> f64 {
        (self.measure)(text) * self.font_size
    }

    /// As [`Self::fit_text`], but a name such as "item · arm" keeps its last part, which tells it from its neighbours.
    pub(super) fn fit_row_name(&self, name: &str, max_width: f64) -> String {
        let Some(index) = name
            .rfind(ROW_NAME_SEPARATOR)
            .filter(|_| self.measure_text(name) > max_width)
        else {
            return self.fit_text(name, max_width);
        };
        let last_part = self.fit_text(&name[index..], MAX_LAST_PART_FRACTION * max_width);
        self.fit_text(&name[..index], max_width - self.measure_text(&last_part)) + &last_part
    }

    /// Returns `text`, cut and ended with an ellipsis if it is wider than `max_width`.
    pub(super) fn fit_text(&self, text: &str, max_width: f64) -> String {
        if self.measure_text(text) <= max_width {
            return text.to_owned();
        }
        let mut fitted: String = text.chars().take(MAX_LABEL_CHARACTERS).collect();
        while !fitted.is_empty() && self.measure_text(&fitted) + self.font_size > max_width {
            fitted.pop();
        }
        fitted.push('…');
        fitted
    }
}
