//! The Why view: the whole proof. It shows why the candidate is missing or spelled, from frontiers
//! and without a walk, and why nothing below the answer is missing.

mod cards;
mod chart;
mod count_table;
mod proof;
mod sections;
mod tiles;

use std::sync::Arc;

use ratatui::{layout::Rect, text::Line};

use self::sections::WhySections;
pub use self::{chart::ChartPlan, proof::Proof};
use super::View;
use crate::{
    engine::{MinFrontier, Number, count_digits},
    report::proof::format_depth_warning,
    tui::{
        action::{Action, CandidateCommand, CycleDirection},
        keymap,
        model::{Generation, Model, Zoom},
        tasks::{AsyncMemo, Scheduling},
        widgets::{Canvas, find_first_fitting},
    },
};

/// Up to this answer the chart takes about a millisecond, so the frame waits for it.
const MAX_IMMEDIATE_ANSWER: Number = 5000;
/// Up to this many cells, the same holds for the walk counts.
const MAX_IMMEDIATE_CELL_COUNT: usize = 100_000;

#[derive(Default)]
pub struct WhyView {
    walk_counts: AsyncMemo<(Generation, Number), Vec<u128>>,
    /// The key includes the width of the panel, which determines the ranges.
    min_frontiers: AsyncMemo<(Generation, u16), Vec<MinFrontier>>,
}

impl WhyView {
    fn request_walk_counts(&mut self, model: &Model) {
        let Some(candidate) = model.analysis.explanation() else {
            return self.walk_counts.clear_value();
        };
        let snapshot = model.analysis.snapshot();
        let is_immediate = snapshot.grid.size().cell_count() <= MAX_IMMEDIATE_CELL_COUNT;
        let key = (snapshot.generation, candidate.explanation.number);
        let (spawner, scheduling) = (&model.spawner, Scheduling::from_is_immediate(is_immediate));
        self.walk_counts.request_value(key, || {
            let (snapshot, candidate) = (Arc::clone(snapshot), Arc::clone(candidate));
            spawner.spawn_task("walk counts", scheduling, move |task| {
                (snapshot.board()).count_walks(&candidate.explanation, &task.control)
            })
        });
    }

    fn request_min_frontiers(&mut self, model: &Model, panel: Rect) {
        let Some(answer) = model.visible_answer() else {
            return self.min_frontiers.clear_value();
        };
        let snapshot = model.analysis.snapshot();
        let is_immediate = answer <= MAX_IMMEDIATE_ANSWER
            && snapshot.grid.size().cell_count() <= MAX_IMMEDIATE_CELL_COUNT;
        let width = measure_chart_width(panel);
        let (spawner, scheduling) = (&model.spawner, Scheduling::from_is_immediate(is_immediate));
        let key = (snapshot.generation, width);
        self.min_frontiers.request_value(key, || {
            let snapshot = Arc::clone(snapshot);
            spawner.spawn_task("min frontiers", scheduling, move |task| {
                let plan = ChartPlan::new(snapshot.rules.first_number()..answer, width);
                (snapshot.board()).find_min_frontiers(&plan.ranges, &task.control)
            })
        });
    }
}

impl View for WhyView {
    fn update_tasks(&mut self, model: &Model, panel: Rect) {
        self.request_walk_counts(model);
        self.request_min_frontiers(model, panel);
    }

    fn cancel_tasks(&mut self) {
        *self = Self::default();
    }

    fn render_panel(&self, canvas: &mut Canvas<'_, Action>, panel: Rect, model: &Model) {
        let Some(candidate) = model.analysis.explanation() else {
            let text = match model.candidate.get_number(&model.analysis) {
                Some(number) => format!("Following the walks for {number}…"),
                None if model.candidate.hides_answer => "The proof will appear here.".into(),
                None => "The explanation comes with the answer. Meanwhile you can edit, scroll, or check any number.".into(),
            };
            let inner = canvas.draw_panel(panel);
            return canvas.draw_paragraph(inner, &text, canvas.theme.faint);
        };
        let proof = Proof {
            puzzle: &model.document().puzzle(),
            explanation: &candidate.explanation,
            selected_index: model.candidate.get_focused_index(&candidate.explanation),
            walk_counts: self.walk_counts.value().map(Vec::as_slice),
            answer: model.visible_answer(),
            min_frontiers: self.min_frontiers.value().map(Vec::as_slice),
            cursor: Some(model.cursor()),
            max_card_scale: Zoom::find_largest_fitting(
                model.workspace.size(),
                model.viewport.panel,
            )
            .stride
            .height,
        };
        draw_proof(canvas, panel, &proof);
        draw_caption(canvas, panel, model, &proof);
    }
}

/// Returns the width of the chart in `panel`, for its [`ChartPlan`].
pub fn measure_chart_width(panel: Rect) -> u16 {
    WhySections::get_content_area(panel).width
}

pub fn draw_proof(canvas: &mut Canvas<'_, Action>, panel: Rect, proof: &Proof<'_>) {
    canvas.draw_panel(panel);
    let (grid_size, has_braille) = (proof.puzzle.grid.size(), !canvas.theme.is_ascii);
    let sections = WhySections::new(panel, grid_size, proof.max_card_scale, has_braille);
    draw_title(canvas, sections.title, proof);
    let WhySections {
        counts,
        card_scale,
        shows_walk_counts,
        ..
    } = sections;
    if !cards::draw_digit_cards(canvas, counts, proof, card_scale, shows_walk_counts) {
        count_table::draw_count_table(canvas, counts, proof, shows_walk_counts);
    }
    cards::draw_braille_cards(canvas, sections.pictures, proof);
    tiles::draw_tiles(canvas, sections.tiles, proof);
    chart::draw_chart(canvas, sections.chart, proof);
}

/// Two prefixes with one frontier have the same continuations, which is worth a note.
fn draw_title(canvas: &mut Canvas<'_, Action>, area: Rect, proof: &Proof<'_>) {
    let title = Line::styled(proof.explanation.title(), canvas.theme.strong);
    let free_width = area.width.saturating_sub(title.width() as u16 + 2);
    canvas.draw_lines(
        area,
        &[title, "Where can the robot be after each digit?".into()],
    );
    let Some([earlier, later]) = proof.explanation.find_equal_frontiers() else {
        return;
    };
    let distance = (later.ilog10() - earlier.checked_ilog10().unwrap_or(0)) as usize;
    let notes = [
        format!("{earlier} and {later} leave the same cells"),
        format!("{earlier}, {later}: same cells"),
        format!("same cells {distance} digits apart"),
        "cells repeat".into(),
    ];
    let note = find_first_fitting(notes, free_width).unwrap_or_default();
    canvas.draw_right_aligned(area, &note, canvas.theme.accent);
}

/// Draws the most notable fact that fits on the bottom border, or else the keys of the view.
fn draw_caption(canvas: &mut Canvas<'_, Action>, panel: Rect, model: &Model, proof: &Proof<'_>) {
    let warning =
        (proof.answer).and_then(|answer| format_depth_warning(answer, proof.puzzle.rules));
    let number = proof.explanation.number;
    let dependency = model.candidate.find_critical_cell(&model.analysis);
    let dependency = dependency.map(|cell| format!("Changing {cell} can lose {number}."));
    let [fewer, more] = [CycleDirection::Previous, CycleDirection::Next].map(|direction| {
        keymap::format_key_for(&Action::Candidate(CandidateCommand::StepPrefix(direction)))
    });
    let (position, count) = (proof.selected_index + 1, count_digits(number));
    let keys = format!("After digit {position} of {count}. Press {fewer} or {more} for another.");
    let keys = (proof.explanation.find_last_nonempty_step() > 0).then_some(keys);
    let captions = [
        (warning.map(String::from), canvas.theme.activity),
        (dependency, canvas.theme.faint),
        (keys, canvas.theme.faint),
    ];
    let lines = captions.map(|(text, style)| Some(Line::styled(text?, style)));
    let line = find_first_fitting(lines.into_iter().flatten(), panel.width.saturating_sub(4));
    canvas.draw_footer(panel, line.unwrap_or_default());
}
