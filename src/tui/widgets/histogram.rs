//! A histogram of answers, with labels and a pointer at one answer.

use ratatui::{
    layout::{
        Constraint::{Fill, Length},
        Layout, Rect,
    },
    widgets::{Bar, BarChart, Widget},
};

use super::canvas::Canvas;
use crate::engine::{AnswerDistribution, Bin, Number};

const MAX_BAR_COUNT: usize = 40;
const MAX_BAR_STRIDE: usize = 6;

pub fn render_histogram(
    canvas: &mut Canvas<'_, impl Sized>,
    area: Rect,
    distribution: &AnswerDistribution,
    answer: Number,
) {
    let width = usize::from(area.width);
    let bins = distribution.build_histogram((width / 2).min(MAX_BAR_COUNT));
    if bins.is_empty() || bins.len() > width || area.height < 3 {
        return;
    }
    let stride = (width / bins.len()).min(MAX_BAR_STRIDE);
    let [bars_area, labels_area, pointer_area] =
        area.layout(&Layout::vertical([Fill(1), Length(1), Length(1)]));
    draw_bars(canvas, bars_area, &bins, stride, answer);
    draw_labels(canvas, labels_area, &bins, stride);
    draw_pointer(canvas, pointer_area, &bins, stride, answer);
}

fn draw_bars(
    canvas: &mut Canvas<'_, impl Sized>,
    area: Rect,
    bins: &[Bin],
    stride: usize,
    answer: Number,
) {
    let theme = canvas.theme;
    let max_count = bins.iter().map(|bin| bin.count).max().unwrap_or(1);
    let height_in_eighths = 8 * usize::from(area.height);
    let build_bar = |bin: &Bin| {
        let style = if bin.answers.contains(&answer) {
            theme.activity
        } else if bin.is_tail {
            theme.faint
        } else {
            theme.accent
        };
        // Rounding up keeps a bin with one sample visible.
        let height = (bin.count * height_in_eighths).div_ceil(max_count);
        Bar::new(height as u64).text_value("").style(style)
    };
    let gap = u16::from(stride > 2);
    BarChart::new(bins.iter().map(build_bar).collect::<Vec<_>>())
        .max(height_in_eighths as u64)
        .bar_width(stride as u16 - gap)
        .bar_gap(gap)
        .render(area, canvas.buffer);
}

/// Labels the tails, and then as many other bins as fit, multiples of ten and five first.
fn draw_labels(canvas: &mut Canvas<'_, impl Sized>, area: Rect, bins: &[Bin], stride: usize) {
    let mut by_priority: Vec<_> = bins.iter().enumerate().collect();
    by_priority.sort_by_key(|(_, bin)| {
        let multiple = bin.answers.start / (bin.answers.end - bin.answers.start);
        (
            !bin.is_tail,
            !multiple.is_multiple_of(10),
            !multiple.is_multiple_of(5),
        )
    });

    let mut occupied_spans: Vec<(usize, usize)> = Vec::new();
    for (index, bin) in by_priority {
        let label = match (bin.is_tail, index) {
            (true, 0) => "<".into(),
            (true, _) => ">".into(),
            (false, _) => bin.answers.start.to_string(),
        };
        let (start, end) = (index * stride, index * stride + label.len());
        if occupied_spans
            .iter()
            .all(|&(other_start, other_end)| end < other_start || other_end < start)
        {
            canvas.draw_text(area, (start, 0), &label, canvas.theme.faint);
            occupied_spans.push((start, end));
        }
    }
}

fn draw_pointer(
    canvas: &mut Canvas<'_, impl Sized>,
    area: Rect,
    bins: &[Bin],
    stride: usize,
    answer: Number,
) {
    const POINTER_WIDTH: usize = "^ this grid".len();
    let available_width = usize::from(area.width);
    let bin_index = bins.iter().position(|bin| bin.answers.contains(&answer));
    let (column, text) = match bin_index.map(|index| index * stride) {
        Some(column) if column + POINTER_WIDTH <= available_width => (column, "▲ this grid"),
        Some(column) => ((column + 1).saturating_sub(POINTER_WIDTH), "this grid ▲"),
        None if answer < bins[0].answers.start => (0, "◀ this grid"),
        None => (available_width.saturating_sub(POINTER_WIDTH), "this grid ▶"),
    };
    canvas.draw_text(area, (column, 0), text, canvas.theme.activity);
}
