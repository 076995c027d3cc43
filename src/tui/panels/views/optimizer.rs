//! The Optimizer view: the record for the grid's size, and the progress of the latest run.

use std::time::Duration;

use ratatui::{
    layout::Rect,
    style::Style,
    symbols::Marker,
    text::Line,
    widgets::{Axis, Chart, Dataset, GraphType, Widget},
};

use super::View;
use crate::{
    engine::{Number, optimize::MAX_GOAL},
    tui::{
        action::{Action, EditCommand},
        model::{Model, ProgressHistory},
        widgets::Canvas,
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
            let area = canvas.flow_paragraph(&mut inner, &record.format_summary(), theme.activity);
            let action = Action::Edit(EditCommand::OpenExample(&record.example));
            canvas.add_hit_region(area, action);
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
        let is_optimal = history.is_some_and(|history| history.status.is_optimal);
        canvas.draw_caption(panel, if is_optimal { "proved optimal" } else { state });
        let Some(history) = history else {
            canvas.flow_paragraph(&mut inner, &format!("{placeholder}\n"), theme.strong);
            return canvas.draw_paragraph(inner, METHOD_DESCRIPTION, Style::new());
        };

        canvas.flow_paragraph(&mut inner, &format_result(history), theme.strong);
        canvas.flow_paragraph(&mut inner, &format_state(history, model), Style::new());
        if is_optimal {
            canvas.flow_paragraph(&mut inner, PROOF_DESCRIPTION, theme.faint);
        }
        let record_answer = record.map(|record| record.example.answer);
        draw_answer_chart(canvas, inner, history, record_answer);
    }
}

fn format_result(history: &ProgressHistory) -> String {
    let (initial_answer, best_answer) = (history.initial_answer(), history.status.best.answer);
    let duration = match history.elapsed.as_secs() {
        0 => "under a second".to_owned(),
        _ => format_duration(history.elapsed),
    };
    if best_answer > initial_answer {
        format!("From {initial_answer} to {best_answer} in {duration}.")
    } else {
        format!("Nothing better than {initial_answer} in {duration}.")
    }
}

fn format_state(history: &ProgressHistory, model: &Model) -> String {
    let status = &history.status;
    if model.optimizer.is_running() && !status.is_optimal {
        let (goal, missing_count) = (status.goal, status.missing_count);
        format!("Trying for {goal}: {missing_count} missing at best.")
    } else if model.optimizer.is_outdated(&model.workspace) {
        "The grid has changed since.".to_owned()
    } else if status.is_optimal {
        "Proved optimal: no grid of this size has a larger answer.".to_owned()
    } else if status.best.answer >= MAX_GOAL {
        format!("It searches no further than {MAX_GOAL}.")
    } else if status.best.answer > history.initial_answer() {
        "The whole run is one undo step.".to_owned()
    } else {
        String::new()
    }
}

/// Draws the best answer over the whole run, as a step function, below or across the `record`.
fn draw_answer_chart(
    canvas: &mut Canvas<'_, Action>,
    mut area: Rect,
    history: &ProgressHistory,
    record: Option<Number>,
) {
    let theme = canvas.theme;
    let title = match record {
        Some(_) => "\nThe best answer; the record is dashed",
        None => "\nThe best answer",
    };
    canvas.flow_paragraph(&mut area, title, theme.accent);

    let (initial_answer, best_answer) = (history.initial_answer(), history.status.best.answer);
    let duration = history.elapsed.max(Duration::from_millis(1));
    let create_point = |time: Duration, answer: Number| (time.as_secs_f64(), answer as f64);
    let mut points = Vec::new();
    let mut previous_answer = initial_answer;
    for &(time, answer) in history
        .improvements
        .iter()
        .chain([&(duration, best_answer)])
    {
        points.extend([previous_answer, answer].map(|answer| create_point(time, answer)));
        previous_answer = answer;
    }
    let times = [Duration::ZERO, duration];
    let record_line = record.map(|record| times.map(|time| create_point(time, record)));
    let answers = [
        initial_answer.min(record.unwrap_or(Number::MAX)),
        best_answer.max(initial_answer + 1).max(record.unwrap_or(0)),
    ];

    let build_dataset = |points, marker, style| {
        let dataset = Dataset::default().graph_type(GraphType::Line);
        dataset.data(points).marker(marker).style(style)
    };
    let build_axis = |bounds: [f64; 2], labels: [String; 2]| {
        let axis = Axis::default().bounds(bounds).style(theme.faint);
        axis.labels(labels.map(|label| Line::styled(label, theme.faint)))
    };
    let record_points = record_line.as_slice().as_flattened();
    let datasets = vec![
        build_dataset(record_points, Marker::Custom('╌'), theme.activity),
        build_dataset(&points, Marker::Quadrant, theme.accent),
    ];
    let x_axis = build_axis([0.0, duration.as_secs_f64()], times.map(format_duration));
    let y_labels = answers.map(|answer| answer.to_string());
    let y_axis = build_axis(answers.map(|answer| answer as f64), y_labels);
    let chart = Chart::new(datasets).x_axis(x_axis).y_axis(y_axis);
    chart.render(area, canvas.buffer);
}

/// Returns `40ms`, `7s` or `12m05s`.
fn format_duration(duration: Duration) -> String {
    match duration.as_secs() {
        0 => format!("{}ms", duration.as_millis()),
        seconds @ ..60 => format!("{seconds}s"),
        seconds => format!("{}m{:02}s", seconds / 60, seconds % 60),
    }
}
