//! The answer against the grid size, as lines of text, for the explorer and for `digitwalk stats`.
//!
//! Each size has a row. The answer axis is logarithmic, so the limits of depth-limited searches are
//! evenly spaced:
//!
//! ```text
//! digits                3    4    5    6
//!  10×10      ──█───    ┊    ┊    ┊    ┊
//!  50×50               ─┼█───┊    ┊    ┊
//! answer 1    10   100  1k   10k  100k 1M
//! ```

use ratatui::{
    style::Style,
    text::{Line, Span},
};

use super::theme::Theme;
use crate::engine::{DEPTHS, Number, SizeSample, SizeSeries};

pub const LEGEND: &str = "█ median  ─ range  ┊ limit of a search";

/// The labels of the powers of ten. A larger answer is drawn at the end of the axis.
const POWER_LABELS: [&str; 13] = [
    "1", "10", "100", "1k", "10k", "100k", "1M", "10M", "100M", "1G", "10G", "100G", "1T",
];

/// Builds the plot within `width` columns, if that leaves one column for each power of ten.
pub fn build_size_plot(series: &SizeSeries, width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let samples = series.samples();
    let label_widths = samples
        .iter()
        .map(|sample| sample.size.to_string().chars().count());
    let label_width = label_widths.fold("answer".len(), usize::max);
    let scale = LogScale::new(series, width.saturating_sub(label_width + 1));
    let build_line = |label: &str, style: Style, row: PlotRow| {
        let label = Span::styled(format!("{label:>label_width$} "), style);
        let spans = row
            .0
            .into_iter()
            .map(|(character, style)| Span::styled(String::from(character), style));
        Line::from_iter([label].into_iter().chain(spans))
    };

    let depth_row = build_depth_row(scale, theme);
    let mut lines = vec![build_line("digits", theme.faint, depth_row)];
    for sample in samples {
        let row = build_sample_row(sample, scale, theme);
        lines.push(build_line(&sample.size.to_string(), Style::new(), row));
    }
    let axis_row = build_axis_row(scale, theme);
    lines.push(build_line("answer", theme.faint, axis_row));
    lines
}

/// Puts each search depth above the largest answer that it gets right.
fn build_depth_row(scale: LogScale, theme: &Theme) -> PlotRow {
    let mut row = PlotRow::default();
    for depth in DEPTHS {
        row.write_text(
            scale.get_power_column(depth),
            &depth.to_string(),
            theme.strong,
        );
    }
    row
}

fn build_sample_row(sample: &SizeSample, scale: LogScale, theme: &Theme) -> PlotRow {
    let mut row = PlotRow::default();
    let depth_columns = DEPTHS.map(|depth| scale.get_power_column(depth));
    for column in depth_columns.clone() {
        row.write_text(column, "┊", theme.faint);
    }
    let Some(answers) = sample.distribution.min_median_max() else {
        return row;
    };
    let [min, median, max] = answers.map(|answer| scale.get_answer_column(answer));
    row.write_text(min, &"─".repeat(max - min + 1), theme.accent);
    for column in depth_columns {
        if (min..max).contains(&column) {
            row.write_text(column, "┼", theme.accent);
        } else if column == max {
            row.write_text(column, "┤", theme.accent);
        }
    }
    row.write_text(median, "█", theme.accent);
    row
}

/// Labels every power of ten, or every third if the labels would touch.
fn build_axis_row(scale: LogScale, theme: &Theme) -> PlotRow {
    let label_interval = if scale.columns_per_power > "100k".len() {
        1
    } else {
        3
    };
    let mut row = PlotRow::default();
    for power in (0..scale.power_count).step_by(label_interval) {
        row.write_text(
            scale.get_power_column(power),
            POWER_LABELS[power],
            theme.faint,
        );
    }
    row
}

#[derive(Clone, Copy)]
struct LogScale {
    power_count: usize,
    columns_per_power: usize,
}

impl LogScale {
    fn new(series: &SizeSeries, width: usize) -> Self {
        let ranges = series
            .samples()
            .iter()
            .filter_map(|sample| sample.distribution.min_median_max());
        let max_power = ranges.filter_map(|[_, _, max]| max.checked_ilog10()).max();
        let max_power = (max_power.unwrap_or(0) as usize).max(*DEPTHS.end());
        let power_count = (max_power + 1).min(POWER_LABELS.len());
        Self {
            power_count,
            columns_per_power: (width.saturating_sub(1) / power_count).max(1),
        }
    }

    const fn get_power_column(self, power: usize) -> usize {
        power * self.columns_per_power
    }

    /// Rounds up, so that an answer is right of a depth's line exactly if that depth gets it wrong.
    fn get_answer_column(self, answer: Number) -> usize {
        let column = (answer.max(1) as f64).log10() * self.columns_per_power as f64;
        (column.ceil() as usize).min(self.get_power_column(self.power_count))
    }
}

/// A line of styled characters that can be overwritten at any column.
#[derive(Default)]
struct PlotRow(Vec<(char, Style)>);

impl PlotRow {
    fn write_text(&mut self, start_column: usize, text: &str, style: Style) {
        for (column, character) in (start_column..).zip(text.chars()) {
            if self.0.len() <= column {
                self.0.resize(column + 1, (' ', Style::new()));
            }
            self.0[column] = (character, style);
        }
    }
}
