//! The Why view: the whole proof. It shows why the candidate is missing or spelled, from frontiers
//! and without a walk, and why nothing below the answer is missing.

mod cards;
mod chart;
mod count_table;
mod proof;
mod sections;
mod tiles;

use std::sync::Arc;

use ratatui::text::Line;

use self::sections::WhySections;
pub use self::{chart::ChartPlan, proof::Proof};
use super::{View, ViewContext, ViewId};
use crate::{
    engine::{MinFrontier, Number},
    report::proof::format_depth_warning,
    tui::{
        action::{Action, CycleDirection},
        candidate::CandidateCommand,
        keymap,
        tasks::{AsyncMemo, Scheduling, TaskSpawner},
        widgets::{Canvas, find_first_fitting},
        workspace::Generation,
    },
};

pub const WHY_VIEW: ViewId = ViewId { name: "Why" };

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
    fn request_walk_counts(&mut self, context: ViewContext<'_>, spawner: &TaskSpawner) {
        let Some(candidate) = context.analysis.explanation() else {
            return self.walk_counts.clear_value();
        };
        let snapshot = context.analysis.snapshot();
        let is_immediate = snapshot.grid.size().cell_count() <= MAX_IMMEDIATE_CELL_COUNT;
        let key = (snapshot.generation, candidate.explanation.number);
        self.walk_counts.request_value(key, || {
            let (snapshot, candidate) = (Arc::clone(snapshot), Arc::clone(candidate));
            spawner.spawn_task(Scheduling::from_is_immediate(is_immediate), move |task| {
                (snapshot.board()).count_walks(&candidate.explanation, &task.control)
            })
        });
    }

    fn request_min_frontiers(&mut self, context: ViewContext<'_>, spawner: &TaskSpawner) {
        let Some(answer) = get_visible_answer(context) else {
            return self.min_frontiers.clear_value();
        };
        let snapshot = context.analysis.snapshot();
        let is_immediate = answer <= MAX_IMMEDIATE_ANSWER
            && snapshot.grid.size().cell_count() <= MAX_IMMEDIATE_CELL_COUNT;
        let width = WhySections::get_content_area(context.area).width;
        self.min_frontiers
            .request_value((snapshot.generation, width), || {
                let snapshot = Arc::clone(snapshot);
                spawner.spawn_task(Scheduling::from_is_immediate(is_immediate), move |task| {
                    let plan = ChartPlan::new(snapshot.rules.first_number()..answer, width);
                    (snapshot.board()).find_min_frontiers(&plan.ranges, &task.control)
                })
            });
    }
}

impl View for WhyView {
    fn id(&self) -> ViewId {
        WHY_VIEW
    }

    fn update_tasks(&mut self, context: ViewContext<'_>, spawner: &TaskSpawner) {
        self.request_walk_counts(context, spawner);
        self.request_min_frontiers(context, spawner);
    }

    fn cancel_tasks(&mut self) {
        *self = Self::default();
    }

    fn render_panel(&self, canvas: &mut Canvas<'_>, context: ViewContext<'_>) {
        let Some(candidate) = context.analysis.explanation() else {
            let text = match context.candidate.get_number(context.analysis) {
                Some(number) => format!("Following the walks for {number}…"),
                None if context.candidate.hides_answer => "The proof will appear here.".into(),
                None => "The explanation comes with the answer. Meanwhile you can edit, scroll, or check any number.".into(),
            };
            let inner = canvas.draw_panel(context.area);
            return canvas.draw_paragraph(inner, &text, canvas.theme.faint);
        };
        let proof = Proof {
            puzzle: &context.workspace.document().puzzle(),
            explanation: &candidate.explanation,
            selected_index: context.candidate.get_focused_index(&candidate.explanation),
            walk_counts: self.walk_counts.value().map(Vec::as_slice),
            answer: get_visible_answer(context),
            min_frontiers: self.min_frontiers.value().map(Vec::as_slice),
            cursor: Some(context.cursor),
            max_card_scale: context.grid_scale,
        };
        proof.render(canvas, context.area);
        draw_caption(canvas, context, &proof);
    }
}

fn get_visible_answer(context: ViewContext<'_>) -> Option<Number> {
    let answer = context.analysis.answer();
    answer.filter(|_| !context.candidate.hides_answer)
}

/// Draws the most notable fact that fits on the bottom border, or else the keys of the view.
fn draw_caption(canvas: &mut Canvas<'_>, context: ViewContext<'_>, proof: &Proof<'_>) {
    let warning =
        (proof.answer).and_then(|answer| format_depth_warning(answer, proof.puzzle.rules));
    let number = proof.explanation.number;
    let dependency = context.candidate.find_critical_cell(context.analysis);
    let dependency = dependency.map(|cell| format!("Changing {cell} can lose {number}."));
    let step_prefix = Action::Candidate(CandidateCommand::StepPrefix(CycleDirection::Next));
    let keys = format!(
        "{}: fewer or more digits",
        keymap::format_keys_for(&step_prefix)
    );
    let keys = (proof.explanation.find_last_nonempty_step() > 0).then_some(keys);
    let captions = [
        (warning.map(String::from), canvas.theme.activity),
        (dependency, canvas.theme.faint),
        (keys, canvas.theme.faint),
    ];
    let lines = captions.map(|(text, style)| Some(Line::styled(text?, style)));
    let line = find_first_fitting(
        lines.into_iter().flatten(),
        context.area.width.saturating_sub(4),
    );
    canvas.draw_footer(context.area, line.unwrap_or_default());
}
