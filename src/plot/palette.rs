//! Colours that stay apart under the common kinds of colour blindness, after Okabe and Ito.

use plotters::style::RGBColor;

use crate::report::ColourRole;

/// `background`, `text` and `muted` equal the card and text colours in `style/tokens.css`.
#[derive(Debug, PartialEq)]
pub struct Palette {
    pub background: RGBColor,
    pub text: RGBColor,
    pub muted: RGBColor,
    pub grid: RGBColor,
    null: RGBColor,
    alternative: RGBColor,
    result: RGBColor,
    series: [RGBColor; 4],
}

const fn unpack_rgb(rgb: u32) -> RGBColor {
    RGBColor((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

impl Palette {
    pub const LIGHT: Self = Self {
        background: unpack_rgb(0xff_ffff),
        text: unpack_rgb(0x1b_2129),
        muted: unpack_rgb(0x58_616d),
        grid: unpack_rgb(0xe8_eaed),
        null: unpack_rgb(0x1f_6fb5),
        alternative: unpack_rgb(0xc8_5200),
        result: unpack_rgb(0x00_7a66),
        series: [
            unpack_rgb(0x00_7a66),
            unpack_rgb(0x8a_4fb0),
            unpack_rgb(0xb0_8000),
            unpack_rgb(0x3a_a0d8),
        ],
    };

    pub const DARK: Self = Self {
        background: unpack_rgb(0x1a_1f26),
        text: unpack_rgb(0xe8_ebef),
        muted: unpack_rgb(0xa5_aeba),
        grid: unpack_rgb(0x2c_333d),
        null: unpack_rgb(0x62_b0f0),
        alternative: unpack_rgb(0xff_9a4d),
        result: unpack_rgb(0x3f_cfb0),
        series: [
            unpack_rgb(0x3f_cfb0),
            unpack_rgb(0xc7_9bf0),
            unpack_rgb(0xf0_d04a),
            unpack_rgb(0x6f_9bff),
        ],
    };

    pub fn colour(&self, role: ColourRole) -> RGBColor {
        match role {
            ColourRole::Null => self.null,
            ColourRole::Alternative => self.alternative,
            ColourRole::Result => self.result,
            ColourRole::UserValue => self.text,
            ColourRole::Guide => self.muted,
            ColourRole::Series(index) => self.series[usize::from(index) % self.series.len()],
        }
    }
}
