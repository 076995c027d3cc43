//! The sentences that the Why view and `digitwalk explain` share, and the whole proof as text.

use std::{fmt::Write, ops::Range};

use super::format_cell_count;
use crate::{
    engine::{Explanation, MinFrontier, Number},
    grid::{Cell, Grid, Moves, Rules},
};

/// The largest answer on which the contest's published solution, a search of five digits, is right.
const MAX_PUBLISHED_ANSWER: Number = 100_000;
const TILES_PER_ROW: usize = 11;
const MAX_TILE_COUNT: usize = 10 * TILES_PER_ROW;

/// Returns `10–99` for `10..100`, and `7` for `7..8`.
pub fn format_range(numbers: &Range<Number>) -> String {
    match (numbers.start, numbers.end - 1) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}–{last}"),
    }
}

/// States that `numbers`, which are all those below the answer, are spelled.
pub fn format_spelled_range(numbers: &Range<Number>) -> String {
    let first = numbers.start;
    match numbers.end - first {
        0 => format!("Nothing is smaller: counting starts at {first}"),
        1 => format!("{first} can be spelled"),
        _ => format!("{first} to {} can all be spelled", numbers.end - 1),
    }
}

/// Returns a sentence if the contest's published solution is wrong on a grid with this `answer`.
pub fn format_depth_warning(answer: Number, rules: Rules) -> Option<&'static str> {
    let is_contest_puzzle = rules.moves == Moves::Orthogonal && !rules.stay;
    (is_contest_puzzle && answer > MAX_PUBLISHED_ANSWER)
        .then_some("The published five-digit search is wrong here.")
}

/// Returns the cells of the last nonempty frontier among their neighbors, and any repeated frontier.
pub fn format_tiles(explanation: &Explanation, grid: &Grid) -> String {
    let step = &explanation.steps[explanation.find_last_nonempty_step()];
    let cells = Vec::from_iter(step.frontier.iter().take(MAX_TILE_COUNT));
    let mut text = match (cells.len(), step.frontier_size) {
        (0, _) => return String::new(),
        (1, _) => format!("\nThe cell after {}, among its neighbors:\n", step.prefix),
        (shown, count) if shown == count => {
            format!(
                "\nThe {count} cells after {}, among their neighbors:\n",
                step.prefix
            )
        }
        (shown, count) => {
            format!(
                "\nThe first {shown} of the {count} cells after {}, among their neighbors:\n",
                step.prefix
            )
        }
    };
    for row in cells.chunks(TILES_PER_ROW) {
        let mut lines = [(); 3].map(|()| String::new());
        for &cell in row {
            for (line, part) in lines
                .iter_mut()
                .zip(draw_tile(cell, grid, explanation.rules))
            {
                line.extend(part);
            }
        }
        for line in [String::new()].iter().chain(&lines) {
            let _ = writeln!(text, "{}", line.trim_end());
        }
    }
    if let Some([earlier, later]) = explanation.find_equal_frontiers() {
        let _ = writeln!(
            text,
            "\n{earlier} and {later} leave the same cells, so the same digits can follow both."
        );
    }
    text
}

/// Returns three lines, of which the middle one is like `6[8]1  `.
fn draw_tile(cell: Cell, grid: &Grid, rules: Rules) -> [[char; 7]; 3] {
    let mut tile = [[' '; 7]; 3];
    (tile[1][1], tile[1][3]) = ('[', ']');
    for neighbor in rules.neighbor_cells(grid.size(), cell).chain([cell]) {
        let (row, column) = (
            neighbor.row + 1 - cell.row,
            neighbor.column + 1 - cell.column,
        );
        tile[row][2 * column] = grid[neighbor].map_or(' ', |digit| digit.to_char());
    }
    tile
}

/// Returns a table of the smallest frontier in each of `ranges`. `minima` may end before `ranges`.
pub fn format_min_frontiers(ranges: &[Range<Number>], minima: &[MinFrontier]) -> String {
    let (Some(first), Some(last)) = (ranges.first(), ranges.last()) else {
        return String::new();
    };
    let labels = Vec::from_iter(ranges.iter().map(format_range));
    let width = labels
        .iter()
        .map(|label| label.chars().count())
        .fold("Numbers".len(), usize::max)
        + 3;
    let heading = format_spelled_range(&(first.start..last.end));
    let mut text = format!("\n{heading}:\n\n{:width$}fewest cells left\n", "Numbers");
    for (index, label) in labels.iter().enumerate() {
        let minimum =
            minima
                .get(index)
                .map_or("at least 1; too many numbers to count".into(), |min| {
                    format!(
                        "{}, after {}",
                        format_cell_count(min.frontier_size),
                        min.number
                    )
                });
        let _ = writeln!(text, "{label:width$}{minimum}");
    }
    text
}
