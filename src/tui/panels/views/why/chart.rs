//! Why nothing below the answer is missing: a bar for each number or range of numbers, as high as
//! its smallest frontier. No bar is zero until the answer.
//!
//! ```text
//! 1 to 1179 can all be spelled   fewest cells left
//! █████████ ▄▄▄▄▄▄▄▄▄
//! █████████ █████████ █▇▆▇▇▇██▇ ▆▄▃▅▆▄▃▂▄    0
//! 1–9       10–99     100–999   1000–1179 1180
//! ```

use std::ops::Range;

use ratatui::{
    layout::{Offset, Rect},
    style::Style,
    text::Line,
};

use super::proof::Proof;
use crate::{
    engine::{Number, count_digits, find_round_bin_width, split_by_digit_count},
    report::proof::{format_range, format_spelled_range},
    tui::{
        action::{Action, CandidateCommand},
        widgets::{Canvas, find_first_fitting, get_sub_area, split_top},
    },
};

const MAX_BAR_STRIDE: usize = 6;
const MAX_BARS_PER_GROUP: usize = 100;
/// Up to this height the scale is linear. Above it, small frontiers need a logarithmic one.
const MAX_LINEAR_HEIGHT: usize = 16;
const EIGHTHS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// The numbers under one label, and the columns of their bars.
struct BarGroup {
    numbers: Range<Number>,
    x: usize,
    width: usize,
}

/// The ranges and positions of the bars, which depend only on the answer and the width.
#[derive(Default)]
pub struct ChartPlan {
    /// The numbers of each bar.
    pub ranges: Vec<Range<Number>>,
    /// The column of each bar.
    positions: Vec<usize>,
    bar_width: usize,
    groups: Vec<BarGroup>,
    /// The column after the last group and its gap.
    end: usize,
}

impl ChartPlan {
    /// Returns the most detailed plan for `numbers` that leaves room in `width` for the answer.
    pub fn new(numbers: Range<Number>, width: u16) -> Self {
        let answer_width = count_digits(numbers.end);
        let available = usize::from(width).saturating_sub(answer_width);
        let stride =
            (available / (numbers.end - numbers.start).max(1) as usize).min(MAX_BAR_STRIDE);
        if stride > answer_width {
            return Self::from_groups(numbers.map(|number| number..number + 1), 1, stride - 1);
        }
        let groups = split_by_digit_count(numbers);
        let build_plan =
            |bar_count, bar_width| Self::from_groups(groups.iter().cloned(), bar_count, bar_width);
        let fits_width = |bar_count, bar_width| build_plan(bar_count, bar_width).end <= available;
        // A plan is never narrower than one with fewer bars.
        let counts = Vec::from_iter(1..=MAX_BARS_PER_GROUP);
        let bar_count = counts.partition_point(|&count| fits_width(count, 1));
        let bar_width =
            (1..MAX_BAR_STRIDE).rfind(|&width| bar_count > 0 && fits_width(bar_count, width));
        bar_width.map_or_default(|width| build_plan(bar_count, width))
    }

    /// Divides each of `groups` into at most `max_bar_count` ranges of a round length.
    fn from_groups(
        groups: impl Iterator<Item = Range<Number>>,
        max_bar_count: usize,
        bar_width: usize,
    ) -> Self {
        let mut plan = Self {
            bar_width,
            ..Self::default()
        };
        for numbers in groups {
            let (x, last) = (plan.end, numbers.end - 1);
            let length = find_round_bin_width(&(numbers.start..=last), max_bar_count);
            for index in numbers.start / length..=last / length {
                let start = index * length;
                plan.ranges
                    .push(numbers.start.max(start)..numbers.end.min(start + length));
                plan.positions.push(plan.end);
                plan.end += bar_width;
            }
            let width = (plan.end - x).max(abbreviate_number(numbers.start).len());
            plan.end = x + width + 1;
            plan.groups.push(BarGroup { numbers, x, width });
        }
        plan
    }
}

/// Returns `10k` for 10000. A number that is not round is returned in full.
fn abbreviate_number(number: Number) -> String {
    let mut units = [(1_000_000_000, "G"), (1_000_000, "M"), (1000, "k")].into_iter();
    let unit = units.find(|&(factor, _)| number > 0 && number.is_multiple_of(factor));
    let (factor, suffix) = unit.unwrap_or((1, ""));
    format!("{}{suffix}", number / factor)
}

pub(super) fn draw_chart(canvas: &mut Canvas<'_, Action>, area: Rect, proof: &Proof<'_>) {
    let Some(answer) = proof.answer else { return };
    let (theme, numbers) = (canvas.theme, proof.puzzle.rules.first_number()..answer);
    let (heading_area, rest) = split_top(area, 1);
    let heading = format_spelled_range(&numbers);
    let free_width = area.width.saturating_sub(heading.len() as u16 + 2);
    canvas.draw_lines(heading_area, &[Line::styled(heading, theme.strong)]);
    let plan = ChartPlan::new(numbers, area.width);
    let (bars_area, labels_area) = split_top(rest, usize::from(rest.height).saturating_sub(1));
    if plan.ranges.is_empty() || bars_area.is_empty() {
        return;
    }
    let captions: &[&str] = if plan.ranges.iter().all(|range| range.end == range.start + 1) {
        &[
            "bars: cells left after each number",
            "bars: cells left",
            "cells left",
        ]
    } else {
        &[
            "bars: the fewest cells left in each range",
            "bars: fewest cells left",
            "bars: min cells left",
            "min cells left",
        ]
    };
    let caption = find_first_fitting(captions.iter().copied(), free_width).unwrap_or_default();
    canvas.draw_right_aligned(heading_area, caption, theme.faint);
    draw_bars(canvas, bars_area, &plan, proof);

    for BarGroup { numbers, x, width } in &plan.groups {
        let (start, short_start) = (numbers.start, abbreviate_number(numbers.start));
        let labels = [
            format_range(numbers),
            format!("{start}+"),
            format!("{short_start}+"),
            short_start,
        ];
        let label = find_first_fitting(labels, *width as u16).unwrap_or_default();
        let label = if numbers.end == start + 1 {
            format!("{label:^width$}")
        } else {
            label
        };
        canvas.draw_text(labels_area, (*x, 0), &label, theme.faint);
        let solved_count = proof.min_frontiers.unwrap_or_default().len();
        let mut solved_ranges = plan.ranges.iter().take(solved_count);
        let is_solved = solved_ranges.any(|range| range.end == numbers.end);
        if is_solved && plan.ranges.len() > plan.groups.len() {
            let group_area = get_sub_area(bars_area, (*x, 0), (*width, bars_area.height.into()));
            draw_group_minimum(canvas, group_area, numbers, proof);
        }
    }
    let text = answer.to_string();
    let answer_area = get_sub_area(rest, (plan.end, 0), (text.len(), rest.height.into()));
    let zero_offset = (text.len() / 2, usize::from(bars_area.height) - 1);
    canvas.draw_char(answer_area, zero_offset, '0', theme.missing);
    canvas.draw_text(labels_area, (plan.end, 0), &text, theme.missing);
    canvas.add_hit_region(answer_area, CandidateCommand::GoTo(answer));
}

fn draw_bars(canvas: &mut Canvas<'_, Action>, area: Rect, plan: &ChartPlan, proof: &Proof<'_>) {
    let (theme, height) = (canvas.theme, usize::from(area.height));
    let minima = proof.min_frontiers.unwrap_or_default();
    let sizes = minima.iter().map(|min| min.frontier_size);
    let max_size = sizes.max().unwrap_or(1);
    let scale = |size: usize| match max_size {
        ..=MAX_LINEAR_HEIGHT => size as f64,
        _ => (size as f64).ln_1p(),
    };
    for (index, (range, &x)) in plan.ranges.iter().zip(&plan.positions).enumerate() {
        let bar_area = get_sub_area(area, (x, 0), (plan.bar_width, height));
        let number = minima.get(index).map_or(range.start, |min| min.number);
        // The label below a bar is clickable too.
        let click_area = bar_area.union(bar_area + Offset::new(0, 1));
        canvas.add_hit_region(click_area, CandidateCommand::GoTo(number));
        let is_selected = range.contains(&proof.explanation.number);
        let mut draw_row = |row: usize, symbol: char, style: Style| {
            let text = symbol.to_string().repeat(plan.bar_width);
            let style = if is_selected { theme.activity } else { style };
            canvas.draw_text(bar_area, (0, height - 1 - row), &text, style);
        };
        match minima.get(index) {
            Some(min) => {
                let fraction = scale(min.frontier_size) / scale(max_size);
                let eighths = ((fraction * 8.0 * height as f64).round() as usize).max(1);
                for row in 0..eighths.div_ceil(8) {
                    draw_row(row, EIGHTHS[(eighths - 8 * row).min(8) - 1], theme.accent);
                }
            }
            // The range is beyond the work limit. The solver has shown that it is spelled.
            None if proof.min_frontiers.is_some() => draw_row(0, '✓', theme.spelled),
            None => draw_row(0, '·', theme.faint),
        }
    }
}

/// Gives the bars in `area` a scale: writes the smallest frontier size among `numbers` on their
/// lowest row if they fill it, or else just above them. It never hides the top of a bar.
fn draw_group_minimum(
    canvas: &mut Canvas<'_, Action>,
    area: Rect,
    numbers: &Range<Number>,
    proof: &Proof<'_>,
) {
    let minima = proof.min_frontiers.unwrap_or_default().iter();
    let sizes = minima
        .filter(|min| numbers.contains(&min.number))
        .map(|min| min.frontier_size);
    let sign = if canvas.theme.is_ascii { ">=" } else { "≥" };
    let text = format!("{sign}{}", sizes.min().unwrap_or(1));
    let width = text.chars().count();
    for y in (0..usize::from(area.height)).rev() {
        let text_area = get_sub_area(area, (0, y), (width, 1));
        let is_filled_with = |symbol| {
            text_area
                .positions()
                .all(|position| canvas.buffer[position].symbol() == symbol)
        };
        if is_filled_with(" ") {
            return canvas.draw_text(area, (0, y), &text, Style::new());
        } else if is_filled_with("█") {
            return canvas.draw_text(area, (0, y), &text, canvas.theme.accent.reversed());
        }
    }
}
