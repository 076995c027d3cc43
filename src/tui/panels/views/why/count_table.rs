//! The count of cells and of walks after each prefix, as a table with a column for each.
//!
//! ```text
//! After spelling         1     11    118   1180
//! the robot can be on  241 ›   88 ›   26 ›    0 cells
//! walks that spell it  241    104     35      0
//! ```

use std::ops::Range;

use ratatui::{layout::Rect, style::Style};

use super::proof::Proof;
use crate::tui::{
    action::{Action, CandidateCommand},
    widgets::{Canvas, get_sub_area},
};

/// One way to write the table. The three entries of an array are for its three rows.
struct TableFormat {
    labels: [&'static str; 3],
    units: [&'static str; 3],
    separator: &'static str,
    /// Whether a prefix is shortened to its last digit.
    abbreviates_prefixes: bool,
}

/// From the widest to the narrowest.
#[rustfmt::skip]
const FORMATS: [TableFormat; 4] = [
    TableFormat { labels: ["After spelling", "the robot can be on ", "walks that spell it"], units: ["", " cells", ""], separator: " › ", abbreviates_prefixes: false },
    TableFormat { labels: ["After", "cells ", "walks"], units: [""; 3], separator: " › ", abbreviates_prefixes: false },
    TableFormat { labels: ["After", "cells ", "walks"], units: [""; 3], separator: " ", abbreviates_prefixes: false },
    TableFormat { labels: ["digit", "cells ", "walks"], units: [""; 3], separator: " ", abbreviates_prefixes: true },
];

const MIN_COLUMN_WIDTH: usize = 2;

/// The prefix, the cell count and the walk count of one step.
type Column = [String; 3];

impl TableFormat {
    fn build_columns(&self, proof: &Proof<'_>, shows_walk_counts: bool) -> Vec<Column> {
        let steps = proof.explanation.steps.iter().enumerate();
        let columns = steps.map(|(index, step)| {
            let prefix = if self.abbreviates_prefixes {
                step.prefix % 10
            } else {
                step.prefix
            };
            let walk_count = shows_walk_counts.then(|| proof.format_walk_count(index));
            [
                prefix.to_string(),
                step.frontier_size.to_string(),
                walk_count.unwrap_or_default(),
            ]
        });
        columns.collect()
    }

    /// Splits `columns` into bands that fit in `width`. The last band, which has the verdict, is full.
    fn split_into_bands(&self, columns: &[Column], width: u16) -> Vec<Range<usize>> {
        let gap = self.separator.chars().count();
        let capacity =
            (usize::from(width) + gap).saturating_sub(self.labels[1].len() + self.units[1].len());
        let mut bands: Vec<Range<usize>> = Vec::new();
        let mut used_width = capacity;
        for (index, column) in columns.iter().enumerate().rev() {
            let stride = measure_column(column) + gap;
            match bands.last_mut() {
                Some(band) if used_width + stride <= capacity => band.start = index,
                _ => {
                    bands.push(index..index + 1);
                    used_width = 0;
                }
            }
            used_width += stride;
        }
        bands.reverse();
        bands
    }
}

fn measure_column(column: &Column) -> usize {
    let widths = column.iter().map(|text| text.chars().count());
    widths.fold(MIN_COLUMN_WIDTH, usize::max)
}

/// Draws the widest format that fits. If none does, draws the page of bands with the selected step.
pub(super) fn draw_count_table(
    canvas: &mut Canvas<'_, Action>,
    area: Rect,
    proof: &Proof<'_>,
    shows_walk_counts: bool,
) {
    let band_height = 2 + usize::from(shows_walk_counts);
    let plan_table = |format: &'static TableFormat| {
        let columns = format.build_columns(proof, shows_walk_counts);
        let bands = format.split_into_bands(&columns, area.width);
        (format, bands, columns)
    };
    let fitting = FORMATS
        .iter()
        .map(plan_table)
        .find(|(_, bands, _)| bands.len() == 1);
    let (format, bands, columns) = fitting.unwrap_or_else(|| plan_table(&FORMATS[3]));
    let page_length = (usize::from(area.height) / band_height).max(1);
    let mut pages = bands.chunks(page_length);
    let page = pages.find(|page| page.iter().any(|band| band.contains(&proof.selected_index)));

    for (band_index, band) in page.unwrap_or_default().iter().enumerate() {
        let offset = (0, band_index * band_height);
        let band_area = get_sub_area(area, offset, (area.width.into(), band_height));
        draw_band(canvas, band_area, format, &columns, band.clone(), proof);
    }
}

fn draw_band(
    canvas: &mut Canvas<'_, Action>,
    area: Rect,
    format: &TableFormat,
    columns: &[Column],
    band: Range<usize>,
    proof: &Proof<'_>,
) {
    let theme = canvas.theme;
    let mut x = format.labels[1].len();
    if band.start > 0 {
        canvas.draw_char(area, (x - 1, 0), '…', theme.key);
    }
    for index in band.clone() {
        if index > band.start {
            canvas.draw_text(area, (x, 1), format.separator, theme.faint);
            x += format.separator.chars().count();
        }
        let width = measure_column(&columns[index]);
        let styles = [
            theme.strong,
            proof.get_count_style(index, canvas),
            Style::new(),
        ];
        for (y, (text, style)) in columns[index].iter().zip(styles).enumerate() {
            canvas.draw_text(area, (x, y), &format!("{text:>width$}"), style);
        }
        let column_area = get_sub_area(area, (x, 0), (width, area.height.into()));
        canvas.add_hit_region(column_area, CandidateCommand::FocusPrefix(index));
        x += width;
    }
    if band.end < columns.len() {
        let last_column = usize::from(area.width).saturating_sub(1);
        canvas.draw_char(area, (x.min(last_column), 0), '…', theme.key);
    }
    for (y, (label, unit)) in format.labels.into_iter().zip(format.units).enumerate() {
        canvas.draw_text(area, (0, y), label.trim_end(), Style::new());
        let unit = if columns[band.end - 1][y] == "1" {
            unit.trim_end_matches('s')
        } else {
            unit
        };
        canvas.draw_text(area, (x, y), unit, Style::new());
    }
}
