//! The picture of `digitwalk explain --svg`, rendered with the explorer's own panels.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint::Length, Layout, Margin, Rect, Size as ScreenSize},
};

use super::render_buffer;
use crate::{
    engine::{Board, Number},
    grid::{Cell, Size},
    tui::{
        analysis::{CandidateExplanation, ExplanationKey, WalkSource},
        editor::{self, CellHighlights, Motion, Viewport, Zoom},
        views::Proof,
        widgets::{Canvas, Theme, answer, footer, header},
        workspace::Puzzle,
    },
};

/// Without a walk, a grid side up to this length is shown whole. A longer one is cropped to
/// `CROPPED_SIDE_LENGTH`, which is still legible on a slide.
pub(super) const MAX_WHOLE_SIDE_LENGTH: usize = 60;
const CROPPED_SIDE_LENGTH: usize = 36;
/// The arrows of a walk need gaps between cells, so fewer cells fit. A longer side is cropped to the
/// walk and `WALK_MARGIN` cells at each end.
const MAX_WHOLE_WALK_SIDE_LENGTH: usize = 19;
const WALK_MARGIN: usize = 2;
/// This many columns include two column labels, and fit a title that names both visible ranges.
const MIN_WALK_SIDE_LENGTH: usize = 11;
/// The longest grid sides that are drawn with boxes, and with gaps.
const MAX_BOXED_SIDE_LENGTH: usize = 6;
const MAX_SPACED_SIDE_LENGTH: usize = 14;
/// Together these fit the statement of the puzzle on one line.
const MIN_GRID_WIDTH: u16 = 40;
const MIN_PROOF_WIDTH: u16 = 78;
const MIN_PANEL_HEIGHT: u16 = 26;
/// The width of one picture of the frontier sequence, with its border and its arrow.
const CARD_WIDTH: u16 = 20;
const MAX_CARDS_PER_ROW: u16 = 5;
/// Fits two rows of pictures, with their full titles, above the steps of a walk.
const MIN_LONG_WALK_HEIGHT: u16 = 40;

/// Renders the answer, the grid and the explanation of `number` as an SVG document.
pub fn render_explanation(
    puzzle: &Puzzle,
    board: &Board,
    answer: Number,
    number: Number,
    includes_walk: bool,
) -> String {
    let candidate = CandidateExplanation::new(
        board,
        ExplanationKey {
            number,
            walk_source: if includes_walk {
                WalkSource::Solver
            } else {
                WalkSource::None
            },
        },
    );
    let explanation = &candidate.explanation;
    let step_index = explanation.find_last_nonempty_step();
    let size = puzzle.grid.size();
    let layout = ExportLayout::new(size, &candidate);
    let mut viewport = Viewport::new(size);
    viewport.needs_cell_gaps = !candidate.walk.is_empty();
    viewport.set_geometry(size, layout.grid);
    let first_frontier_cell = explanation.steps[step_index].frontier.iter().next();
    let walk_center = find_bounding_box(&candidate.walk).map(|[first, last]| {
        Cell::new(
            first.row.midpoint(last.row),
            first.column.midpoint(last.column),
        )
    });
    if let Some(cell) = walk_center.or(first_frontier_cell) {
        viewport.apply_motion(Motion::CenterOn(cell));
    }

    let mut buffer = Buffer::empty(layout.page);
    let theme = Theme::new(true);
    let canvas = &mut Canvas::new(&mut buffer, &theme);
    canvas.is_interactive = false;
    header::render_export_header(canvas, layout.header, puzzle);
    header::render_puzzle_statement(canvas, layout.statement, puzzle.rules);
    let detail = if number == answer {
        explanation.headline()
    } else {
        format!("Showing {number}.")
    };
    let answer_area = layout.answer.inner(Margin::new(1, 0));
    canvas.draw_lines(
        answer_area,
        &[answer::build_answer_line(
            answer,
            vec![detail.into()],
            answer_area.width,
            &theme,
        )],
    );
    let highlights = CellHighlights::from_explanation(&candidate, step_index, None);
    let legend = editor::render_grid(canvas, layout.grid, puzzle, &viewport, &highlights);
    footer::render_legend(canvas, layout.legend, legend);
    let mut conclusion = explanation.format_comparison(answer);
    if includes_walk && !explanation.is_spelled() {
        conclusion += " There is no walk to show.";
    }
    let proof = Proof {
        puzzle,
        candidate: &candidate,
        selected_index: step_index,
        cursor: None,
        conclusion,
    };
    proof.render(canvas, layout.proof);
    render_buffer(&buffer)
}

/// Returns the top left and bottom right corners of `walk`, or `None` if it is empty.
fn find_bounding_box(walk: &[Cell]) -> Option<[Cell; 2]> {
    let rows = || walk.iter().map(|cell| cell.row);
    let columns = || walk.iter().map(|cell| cell.column);
    Some([
        Cell::new(rows().min()?, columns().min()?),
        Cell::new(rows().max()?, columns().max()?),
    ])
}

/// The area of each part. A terminal's panels must fit its size; here the page fits the panels.
struct ExportLayout {
    page: Rect,
    header: Rect,
    statement: Rect,
    answer: Rect,
    grid: Rect,
    proof: Rect,
    legend: Rect,
}

impl ExportLayout {
    fn new(grid_size: Size, candidate: &CandidateExplanation) -> Self {
        let grid_panel = measure_grid_panel(grid_size, &candidate.walk);
        let card_count = candidate.explanation.steps.len() as u16;
        let proof_width = MIN_PROOF_WIDTH.max(CARD_WIDTH * card_count.min(MAX_CARDS_PER_ROW));
        // The list of a walk's steps takes at most half of its panel.
        let walk_height = 2 * (candidate.walk.len() as u16 + 4);
        let min_height = if candidate.walk.len() > MAX_CARDS_PER_ROW.into() {
            MIN_LONG_WALK_HEIGHT
        } else {
            MIN_PANEL_HEIGHT
        };
        let panel_height = grid_panel.height.max(walk_height).max(min_height);

        let heights = [1, 1, 1, 1, 1, panel_height, 1];
        let page = Rect::new(0, 0, grid_panel.width + proof_width, heights.iter().sum());
        let [header, statement, _, answer, _, panels, legend] =
            page.layout(&Layout::vertical(heights.map(Length)));
        let [grid, proof] = panels.layout(&Layout::horizontal(
            [grid_panel.width, proof_width].map(Length),
        ));
        Self {
            page,
            header,
            statement,
            answer,
            grid,
            proof,
            legend,
        }
    }
}

/// Returns the size of a panel for the visible part of the grid.
pub(super) fn measure_grid_panel(grid_size: Size, walk: &[Cell]) -> ScreenSize {
    let bounding_box = find_bounding_box(walk);
    let walk_row_count = bounding_box.map(|[first, last]| last.row - first.row + 1);
    let walk_column_count = bounding_box.map(|[first, last]| last.column - first.column + 1);
    let row_count = get_visible_length(grid_size.rows(), walk_row_count);
    let column_count = get_visible_length(grid_size.columns(), walk_column_count);
    let zoom = match row_count.max(column_count) {
        ..=MAX_BOXED_SIDE_LENGTH => Zoom::Boxed,
        length if !walk.is_empty() || length <= MAX_SPACED_SIDE_LENGTH => Zoom::Spaced,
        _ => Zoom::Compact,
    };
    let measure_panel = |row_count, column_count| {
        let size = Size::new(row_count, column_count).expect("a part of a grid has a valid size");
        zoom.get_required_size(size)
    };
    // The width includes the row numbers, whose length depends on the uncropped row count.
    let width = measure_panel(grid_size.rows(), column_count).width;
    let height = measure_panel(row_count, column_count).height;
    ScreenSize::new(width.max(MIN_GRID_WIDTH), height)
}

/// Returns how many of the `side_length` cells on one axis to show. A walk spans `walk_extent` of them.
fn get_visible_length(side_length: usize, walk_extent: Option<usize>) -> usize {
    match walk_extent {
        Some(_) if side_length <= MAX_WHOLE_WALK_SIDE_LENGTH => side_length,
        Some(extent) => (extent + 2 * WALK_MARGIN).clamp(MIN_WALK_SIDE_LENGTH, side_length),
        None if side_length <= MAX_WHOLE_SIDE_LENGTH => side_length,
        None => CROPPED_SIDE_LENGTH,
    }
}
