//! The picture of `digitwalk explain --svg`, rendered with the explorer's own panels.

use ratatui::{
    buffer::Buffer,
    layout::{Constraint::Length, Layout, Margin, Rect, Size as ScreenSize},
    text::Line,
};

use super::render_buffer;
use crate::{
    engine::{Board, Canceled, Control, Number},
    grid::{Cell, Size},
    report::proof::format_depth_warning,
    storage::Puzzle,
    tui::{
        model::{CandidateExplanation, Selection, Viewport, Zoom},
        panels::{
            CellHighlights, ChartPlan, Proof, answer, draw_proof, footer, header, render_grid,
            views,
        },
        widgets::{Canvas, Theme, find_first_fitting},
    },
};

/// A grid side up to this length is shown whole. A longer one is cropped to `CROPPED_SIDE_LENGTH`,
/// which is still legible on a slide.
pub(super) const MAX_WHOLE_SIDE_LENGTH: usize = 60;
const CROPPED_SIDE_LENGTH: usize = 36;
/// The longest grid sides that are drawn with boxes, and with gaps.
const MAX_BOXED_SIDE_LENGTH: usize = 6;
const MAX_SPACED_SIDE_LENGTH: usize = 19;
/// Together these fit the statement of the puzzle on one line.
const MIN_GRID_WIDTH: u16 = 40;
const PROOF_WIDTH: u16 = 87;
/// Fits every section of the proof, with the cards of a grid of up to 10×10.
const MIN_PANEL_HEIGHT: u16 = 30;

/// Renders the answer, the grid and the explanation of `number` as an SVG document.
///
/// # Errors
/// If `control` is canceled.
pub fn render_explanation(
    puzzle: &Puzzle,
    title: &str,
    board: &Board,
    [answer, number]: [Number; 2],
    includes_walk: bool,
    control: &Control,
) -> Result<String, Canceled> {
    let candidate = CandidateExplanation {
        explanation: board.explain(number),
        walk: includes_walk
            .then(|| board.walk(number))
            .flatten()
            .unwrap_or_default(),
    };
    let (explanation, size) = (&candidate.explanation, puzzle.grid.size());
    let grid_panel = measure_grid_panel(size);
    let heights = [1, 2, 2, grid_panel.height.max(MIN_PANEL_HEIGHT), 1];
    let page = Rect::new(0, 0, grid_panel.width + PROOF_WIDTH, heights.iter().sum());
    let [
        header_area,
        statement_area,
        answer_area,
        panels,
        legend_area,
    ] = page.layout(&Layout::vertical(heights.map(Length)));
    let [grid_area, proof_area] = panels.layout(&Layout::horizontal(
        [grid_panel.width, PROOF_WIDTH].map(Length),
    ));

    let (mut buffer, theme) = (Buffer::empty(page), Theme::new(true));
    let canvas = &mut Canvas::new(&mut buffer, &theme);
    canvas.is_interactive = false;
    header::render_titled_header(canvas, header_area, title, puzzle);
    header::render_puzzle_statement(canvas, statement_area, puzzle.rules);
    let detail = if number == answer {
        explanation.headline()
    } else {
        format!("Showing {number}.")
    };
    let answer_line =
        answer::build_answer_line(answer, vec![detail.into()], page.width - 2, &theme);
    canvas.draw_lines(answer_area.inner(Margin::new(1, 0)), &[answer_line]);

    let selected_index = explanation.find_last_nonempty_step();
    let mut viewport = Viewport::new(size, grid_area);
    viewport.reveal_step(&candidate, selected_index, Cell::default());
    let highlights = CellHighlights::from_explanation(&candidate, selected_index);
    let entries = render_grid(
        canvas,
        grid_area,
        &puzzle.grid,
        &viewport,
        Selection::default(),
        &highlights,
    );
    let mut legend = Line::default();
    footer::append_legend(&mut legend, entries, page.width - 2);
    canvas.draw_lines(legend_area.inner(Margin::new(1, 0)), &[legend]);

    let plan = ChartPlan::new(
        puzzle.rules.first_number()..answer,
        views::measure_chart_width(proof_area),
    );
    let proof = Proof {
        puzzle,
        explanation,
        selected_index,
        walk_counts: Some(&board.count_walks(explanation, control)?),
        answer: Some(answer),
        min_frontiers: Some(&board.find_min_frontiers(&plan.ranges, control)?),
        cursor: None,
        max_card_scale: viewport.zoom().stride.height,
    };
    draw_proof(canvas, proof_area, &proof);
    let no_walk =
        (includes_walk && !explanation.is_spelled()).then_some("There is no walk to show.");
    let notes = [
        Some(&*explanation.format_comparison(answer)),
        no_walk,
        format_depth_warning(answer, puzzle.rules),
    ]
    .into_iter()
    .flatten()
    .map(String::from)
    .collect::<Vec<_>>();
    let captions = (1..=notes.len())
        .rev()
        .map(|count| notes[notes.len() - count..].join(" "));
    let caption = find_first_fitting(captions, PROOF_WIDTH - 4);
    canvas.draw_footer(
        proof_area,
        Line::styled(caption.unwrap_or_default(), theme.strong),
    );
    Ok(render_buffer(&buffer))
}

/// Returns the size of a panel for the visible part of the grid.
pub(super) fn measure_grid_panel(grid_size: Size) -> ScreenSize {
    let [row_count, column_count] = [grid_size.rows(), grid_size.columns()].map(|length| {
        if length <= MAX_WHOLE_SIDE_LENGTH {
            length
        } else {
            CROPPED_SIDE_LENGTH
        }
    });
    let zoom = match row_count.max(column_count) {
        ..=MAX_BOXED_SIDE_LENGTH => Zoom::BOXED,
        length if length <= MAX_SPACED_SIDE_LENGTH => Zoom::SPACED,
        _ => Zoom::COMPACT,
    };
    let measure_panel = |row_count| {
        zoom.measure_panel(
            Size::new(row_count, column_count).expect("a part of a grid has a valid size"),
        )
    };
    // The width includes the row numbers, whose length depends on the uncropped row count.
    let width = measure_panel(grid_size.rows()).width;
    ScreenSize::new(width.max(MIN_GRID_WIDTH), measure_panel(row_count).height)
}
