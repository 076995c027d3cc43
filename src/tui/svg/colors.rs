//! Converts terminal colors and attributes to RGB.

use std::{array, fmt, mem};

use anstyle::{Ansi256Color, RgbColor};
use anstyle_lossy::{palette::VGA, xterm_to_rgb};
use ratatui::{
    buffer::Cell,
    style::{Color, Modifier},
};

pub(super) const DEFAULT_BACKGROUND: Rgb = Rgb([0xff; 3]);
const DEFAULT_FOREGROUND: Rgb = Rgb([0x1c; 3]);
/// With the default colors, dim text has a contrast ratio of 4.5:1.
const DIM_OPACITY_PERCENT: u16 = 62;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Rgb([u8; 3]);

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

#[derive(Clone, Copy)]
pub(super) struct CellColors {
    pub foreground: Rgb,
    pub background: Rgb,
}

impl CellColors {
    pub fn from_cell(cell: &Cell) -> Self {
        let mut colors = Self {
            foreground: convert_to_rgb(cell.fg).unwrap_or(DEFAULT_FOREGROUND),
            background: convert_to_rgb(cell.bg).unwrap_or(DEFAULT_BACKGROUND),
        };
        if cell.modifier.contains(Modifier::DIM) {
            colors.foreground = colors.blend_colors(DIM_OPACITY_PERCENT);
        }
        if cell.modifier.contains(Modifier::REVERSED) {
            mem::swap(&mut colors.foreground, &mut colors.background);
        }
        colors
    }

    /// Returns the foreground at an opacity of `percent` over the background.
    pub fn blend_colors(self, percent: u16) -> Rgb {
        Rgb(array::from_fn(|channel| {
            let (foreground, background) = (self.foreground.0[channel], self.background.0[channel]);
            ((u16::from(foreground) * percent + u16::from(background) * (100 - percent)) / 100)
                as u8
        }))
    }
}

/// Returns `None` for the terminal's default color. The theme has only colors of the 256-color palette.
fn convert_to_rgb(color: Color) -> Option<Rgb> {
    let Color::Indexed(index) = color else {
        return None;
    };
    let RgbColor(red, green, blue) = xterm_to_rgb(Ansi256Color(index), VGA);
    Some(Rgb([red, green, blue]))
}
