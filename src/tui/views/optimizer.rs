//! The Optimizer view: the progress of the latest run.

use std::time::Duration;

use ratatui::{
    layout::{Constraint::Fill, Layout, Rect},
    style::Style,
    text::Line,
};

use super::{View, ViewContext, ViewId};
use crate::{
    engine::{Number, optimize::MAX_GOAL},
    tui::{
        optimizer_session::ProgressHistory,
        widgets::{
            Canvas, count_digits,
            line_chart::{AxisBounds, LineChart},
            split_top, wrap_text,
        },
    },
};

pub const OPTIMIZER_VIEW: ViewId = ViewId { name: "Optimizer" };

const MIN_SIDE_BY_SIDE_WIDTH: u16 = 80;
const METHOD_DESCRIPTION: &str = "It picks a goal above the answer, and anneals many grids to miss as few numbers \
    below it as they can. Each grid with a larger answer is shown at once.";

#[derive(Default)]
pub struct OptimizerView {
    has_run: bool,
}

impl View for OptimizerView {
    fn get_id(&self) -> ViewId {
        OPTIMIZER_VIEW
    }

    fn observe_state(&mut self, context: ViewContext<'_>) {
        self.has_run = context
            .optimizer
            .has_run_on(context.workspace.get_document().id);
    }

    fn get_unavailable_reason(&self) -> Option<&'static str> {
        (!self.has_run).then_some("the optimizer has not run on this grid")
    }

    fn render_panel(&self, canvas: &mut Canvas<'_>, context: ViewContext<'_>) {
        let (inner, theme) = (canvas.draw_panel(context.area), canvas.theme);
        let (state, placeholder) = if context.optimizer.is_running() {
            (
                "running   O: stop",
                "Looking for a grid with a larger answer…",
            )
        } else {
            ("stopped", "Stopped before it changed anything.")
        };
        let history = context.optimizer.get_history();
        let is_optimal = history.is_some_and(|history| history.get_latest_sample().is_optimal);
        canvas.draw_caption(
            context.area,
            if is_optimal { "proved optimal" } else { state },
        );
        let Some(history) = history else {
            let mut lines = wrap_text(placeholder, inner.width, theme.strong);
            lines.push(Line::default());
            lines.extend(wrap_text(METHOD_DESCRIPTION, inner.width, Style::new()));
            return canvas.draw_lines(inner, &lines);
        };

        let mut lines = wrap_text(&format_result(history), inner.width, theme.strong);
        lines.extend(wrap_text(
            &format_state(history, context),
            inner.width,
            Style::new(),
        ));
        if is_optimal {
            lines.push(Line::default());
            lines.extend(wrap_text(&format_proof(history), inner.width, Style::new()));
            return canvas.draw_lines(inner, &lines);
        }
        let (text_area, charts_area) = split_top(inner, lines.len().max(2) + 1);
        canvas.draw_lines(text_area, &lines);
        let layout = if charts_area.width >= MIN_SIDE_BY_SIDE_WIDTH {
            Layout::horizontal([Fill(1); 2]).spacing(3)
        } else {
            Layout::vertical([Fill(1); 2]).spacing(u16::from(charts_area.height > 16))
        };
        let [answer_area, missing_area] = charts_area.layout(&layout);
        draw_answer_chart(canvas, answer_area, history);
        draw_missing_chart(canvas, missing_area, history);
    }
}

fn format_result(history: &ProgressHistory) -> String {
    let (initial_answer, latest) = (history.get_initial_answer(), history.get_latest_sample());
    let duration = match latest.elapsed.as_secs() {
        0 => "under a second".to_owned(),
        _ => format_duration(latest.elapsed),
    };
    if latest.best_answer > initial_answer {
        format!(
            "From {initial_answer} to {} in {duration}.",
            latest.best_answer
        )
    } else {
        format!("Nothing better than {initial_answer} in {duration}.")
    }
}

fn format_state(history: &ProgressHistory, context: ViewContext<'_>) -> String {
    let latest = history.get_latest_sample();
    if context.optimizer.is_running() && !latest.is_optimal {
        format!(
            "Trying for {}: {} missing at best.",
            latest.goal, latest.missing_count
        )
    } else if context.optimizer.is_outdated(context.workspace) {
        "The grid has changed since.".to_owned()
    } else if latest.is_optimal {
        "Proved optimal: no grid of this size has a larger answer.".to_owned()
    } else if latest.best_answer >= MAX_GOAL {
        format!("It searches no further than {MAX_GOAL}.")
    } else if latest.best_answer > history.get_initial_answer() {
        "The whole run is one undo step.".to_owned()
    } else {
        String::new()
    }
}

fn format_proof(history: &ProgressHistory) -> String {
    format!(
        "With the size and rules of this run, every grid misses {} or a smaller number. The proof counts \
        the cells and edges that those numbers need and, if there are enough, searches all grids.",
        history.get_latest_sample().best_answer
    )
}

/// Draws the best answer over the whole run, as a step function.
fn draw_answer_chart(canvas: &mut Canvas<'_>, area: Rect, history: &ProgressHistory) {
    let (initial_answer, latest) = (history.get_initial_answer(), history.get_latest_sample());
    let mut points = Vec::new();
    let mut previous_answer = initial_answer;
    for sample in history.improvements.iter().chain([&latest]) {
        let time = sample.elapsed.as_secs_f64();
        points.extend([
            (time, previous_answer as f64),
            (time, sample.best_answer as f64),
        ]);
        previous_answer = sample.best_answer;
    }
    let chart = LineChart {
        title: "The best answer",
        points: &points,
        x_bounds: get_time_bounds(Duration::ZERO, latest.elapsed),
        y_bounds: get_value_bounds(initial_answer, latest.best_answer, history),
        style: canvas.theme.accent,
    };
    chart.render(canvas, area);
}

/// Draws the recent count of missing numbers, which can fall while the best answer stays the same.
fn draw_missing_chart(canvas: &mut Canvas<'_>, area: Rect, history: &ProgressHistory) {
    let samples = &history.recent_samples;
    let points: Vec<_> = samples
        .iter()
        .map(|sample| (sample.elapsed.as_secs_f64(), sample.missing_count as f64))
        .collect();
    let max_count = samples.iter().map(|sample| sample.missing_count).max();
    let chart = LineChart {
        title: "Missing below the goal",
        points: &points,
        x_bounds: get_time_bounds(samples[0].elapsed, history.get_latest_sample().elapsed),
        y_bounds: get_value_bounds(0, max_count.unwrap_or(0) as Number, history),
        style: canvas.theme.missing.not_bold(),
    };
    chart.render(canvas, area);
}

fn get_time_bounds(start: Duration, end: Duration) -> AxisBounds {
    [start, end].map(|time| (time.as_secs_f64(), format_duration(time)))
}

/// Pads the labels to the width of the best answer, so that the two charts align.
fn get_value_bounds(min: Number, max: Number, history: &ProgressHistory) -> AxisBounds {
    let width = count_digits(history.get_latest_sample().best_answer);
    [min, max.max(min + 1)].map(|value| (value as f64, format!("{value:>width$}")))
}

/// Returns `7s` or `12m05s`.
fn format_duration(duration: Duration) -> String {
    match duration.as_secs() {
        seconds @ ..60 => format!("{seconds}s"),
        seconds => format!("{}m{:02}s", seconds / 60, seconds % 60),
    }
}
