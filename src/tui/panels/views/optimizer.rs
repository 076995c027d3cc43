//! The Optimizer view: the record for the grid's size, and the progress of the latest run.

use std::time::Duration;

use ratatui::{layout::Rect, style::Style, text::Line};

use super::View;
use crate::{
    engine::{Number, optimize::MAX_GOAL},
    tui::{
        action::{Action, EditCommand},
        model::{Model, ProgressHistory},
        widgets::{Canvas, LineChart, split_top, wrap_text},
    },
};

const METHOD_DESCRIPTION: &str = "It picks a goal above the answer, and anneals many grids to miss as few numbers \
    below it as they can. Each grid with a larger answer is shown at once.";

const PROOF_DESCRIPTION: &str = "The proof counts the cells and edges that a larger answer needs and, if there \
    are enough, searches all grids.";

pub struct OptimizerView;

impl View for OptimizerView {
    fn render_panel(&self, canvas: &mut Canvas<'_, Action>, panel: Rect, model: &Model) {
        let (mut inner, theme) = (canvas.draw_panel(panel), canvas.theme);
        let has_run = model.optimizer.has_run_on(model.document().id);
        let record = model.document().find_record();
        if let Some(record) = record {
            let lines = wrap_text(&record.format_summary(), inner.width, theme.activity);
            let record_area;
            (record_area, inner) = split_top(inner, lines.len());
            canvas.draw_lines(record_area, &lines);
            canvas.add_hit_region(
                record_area,
                Action::Edit(EditCommand::OpenExample(&record.example)),
            );
        }
        let (state, placeholder) = match (model.optimizer.is_running(), has_run) {
            (true, _) => (
                "running   O: stop",
                "Looking for a grid with a larger answer…",
            ),
            (false, true) => ("stopped", "Stopped before it changed anything."),
            (false, false) => (
                "O: start",
                "The optimizer searches for a grid with a larger answer.",
            ),
        };
        let history = model.optimizer.history().filter(|_| has_run);
        let is_optimal = history.is_some_and(|history| history.latest_sample().is_optimal);
        canvas.draw_caption(panel, if is_optimal { "proved optimal" } else { state });
        let Some(history) = history else {
            let mut lines = wrap_text(placeholder, inner.width, theme.strong);
            lines.push(Line::default());
            lines.extend(wrap_text(METHOD_DESCRIPTION, inner.width, Style::new()));
            return canvas.draw_lines(inner, &lines);
        };

        let mut lines = wrap_text(&format_result(history), inner.width, theme.strong);
        lines.extend(wrap_text(
            &format_state(history, model),
            inner.width,
            Style::new(),
        ));
        if is_optimal {
            lines.extend(wrap_text(PROOF_DESCRIPTION, inner.width, theme.faint));
        }
        let (text_area, chart_area) = split_top(inner, lines.len().max(2) + 1);
        canvas.draw_lines(text_area, &lines);
        draw_answer_chart(
            canvas,
            chart_area,
            history,
            record.map(|record| record.example.answer),
        );
    }
}

fn format_result(history: &ProgressHistory) -> String {
    let (initial_answer, latest) = (history.initial_answer(), history.latest_sample());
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

fn format_state(history: &ProgressHistory, model: &Model) -> String {
    let latest = history.latest_sample();
    if model.optimizer.is_running() && !latest.is_optimal {
        format!(
            "Trying for {}: {} missing at best.",
            latest.goal, latest.missing_count
        )
    } else if model.optimizer.is_outdated(&model.workspace) {
        "The grid has changed since.".to_owned()
    } else if latest.is_optimal {
        "Proved optimal: no grid of this size has a larger answer.".to_owned()
    } else if latest.best_answer >= MAX_GOAL {
        format!("It searches no further than {MAX_GOAL}.")
    } else if latest.best_answer > history.initial_answer() {
        "The whole run is one undo step.".to_owned()
    } else {
        String::new()
    }
}

/// Draws the best answer over the whole run, as a step function, below or across the `record`.
fn draw_answer_chart(
    canvas: &mut Canvas<'_, Action>,
    area: Rect,
    history: &ProgressHistory,
    record: Option<Number>,
) {
    let (initial_answer, latest) = (history.initial_answer(), history.latest_sample());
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
    let max_answer = latest
        .best_answer
        .max(initial_answer + 1)
        .max(record.unwrap_or(0));
    let min_answer = initial_answer.min(record.unwrap_or(Number::MAX));
    let chart = LineChart {
        title: if record.is_some() {
            "The best answer; the record is dashed"
        } else {
            "The best answer"
        },
        points: &points,
        level: record.map(|record| record as f64),
        x_bounds: [Duration::ZERO, latest.elapsed.max(Duration::from_millis(1))]
            .map(|time| (time.as_secs_f64(), format_duration(time))),
        y_bounds: [min_answer, max_answer].map(|answer| (answer as f64, answer.to_string())),
        style: canvas.theme.accent,
    };
    chart.render(canvas, area);
}

/// Returns `40ms`, `7s` or `12m05s`.
fn format_duration(duration: Duration) -> String {
    match duration.as_secs() {
        0 => format!("{}ms", duration.as_millis()),
        seconds @ ..60 => format!("{seconds}s"),
        seconds => format!("{}m{:02}s", seconds / 60, seconds % 60),
    }
}
