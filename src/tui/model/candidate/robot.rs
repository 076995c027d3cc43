//! The robot that the user drives after `w`. The candidate is the number that its walk spells, so the
//! frontier shows where every other robot with the same digits could be.

use anyhow::{Context, Result, bail, ensure};

use super::{CandidateState, check_digit_limit};
use crate::{
    engine::Number,
    grid::{Cell, Digit, Grid, Moves, Rules},
    tui::{action::RobotCommand, model::analysis::Analysis},
};

impl CandidateState {
    /// Returns the robot's cells so far. The walk is empty while the robot is off the grid.
    pub fn get_walk<'a>(&'a self, analysis: &'a Analysis) -> &'a [Cell] {
        match (&self.driven_walk, analysis.explanation()) {
            (Some(walk), _) => walk,
            (None, Some(candidate)) => &candidate.walk,
            (None, None) => &[],
        }
    }

    /// Drives on from the walk for the pinned number if it can have one, and otherwise from `cursor`.
    pub(super) fn toggle_walk(&mut self, cursor: Cell, analysis: &Analysis) {
        let may_be_spelled = |number| analysis.is_spelled(number) != Some(false);
        self.is_driving = !self.is_driving;
        if self.is_driving && !self.pinned_number.is_some_and(may_be_spelled) {
            let start_cell = analysis.snapshot().grid[cursor].map(|_| cursor);
            self.set_user_walk(Vec::from_iter(start_cell), analysis);
        }
    }

    /// Returns the new cursor, which is on the robot. On `Err`, which explains an illegal
    /// step, nothing has changed.
    pub(super) fn drive_robot(
        &mut self,
        command: RobotCommand,
        cursor: Cell,
        analysis: &Analysis,
    ) -> Result<Cell> {
        let snapshot = analysis.snapshot();
        let (grid, rules) = (&*snapshot.grid, snapshot.rules);
        let mut walk = self.get_walk(analysis).to_vec();
        // The robot is drawn at the selected picture, so it continues from there.
        walk.truncate(self.focused_index.map_or(usize::MAX, |index| index + 1));
        let position = walk.last().copied();
        let target = match command {
            RobotCommand::StepBy(row_offset, column_offset) => {
                let target = offset_cell(
                    position.unwrap_or(cursor),
                    (row_offset, column_offset),
                    grid,
                );
                if position.is_none() {
                    return Ok(target.unwrap_or(cursor));
                }
                Some(target.context("The robot cannot step off the grid.")?)
            }
            RobotCommand::StepToDigit(digit) => Some(match position {
                Some(position) => find_adjacent_digit(digit, position, grid, rules)?,
                None => find_digit_from(digit, cursor, grid)?,
            }),
            RobotCommand::StepTo(cell) => Some(cell),
            RobotCommand::Stay => position.or(Some(cursor)),
            RobotCommand::StepBack => {
                walk.pop();
                None
            }
            RobotCommand::Remove => {
                walk.clear();
                None
            }
        };
        if let Some(cell) = target {
            validate_step(&walk, cell, grid, rules)?;
            walk.push(cell);
        }
        let new_cursor = walk.last().copied().or(position).unwrap_or(cursor);
        self.set_user_walk(walk, analysis);
        Ok(new_cursor)
    }

    /// Makes the number that `walk` spells the candidate.
    pub fn set_user_walk(&mut self, walk: Vec<Cell>, analysis: &Analysis) {
        self.unpin_number();
        self.pinned_number = read_number(&walk, &analysis.snapshot().grid);
        self.driven_walk = Some(walk);
        self.is_driving = true;
    }
}

/// Returns `None` for an empty walk.
fn read_number(walk: &[Cell], grid: &Grid) -> Option<Number> {
    let digits = walk.iter().filter_map(|&cell| grid[cell]);
    let values = digits.map(|digit| Number::from(digit.value()));
    values.reduce(|number, value| number * 10 + value)
}

fn offset_cell(
    cell: Cell,
    (row_offset, column_offset): (isize, isize),
    grid: &Grid,
) -> Option<Cell> {
    let target = Cell::new(
        cell.row.checked_add_signed(row_offset)?,
        cell.column.checked_add_signed(column_offset)?,
    );
    (grid.size().clamp_cell(target) == target).then_some(target)
}

/// Prefers a move to another cell over staying.
fn find_adjacent_digit(digit: Digit, position: Cell, grid: &Grid, rules: Rules) -> Result<Cell> {
    let neighbors = rules.neighbor_cells(grid.size(), position);
    let mut cells = neighbors.filter(|&cell| cell != position).chain([position]);
    cells
        .find(|&cell| grid[cell] == Some(digit))
        .with_context(|| format!("No {digit} is next to the robot."))
}

/// Returns the first cell with `digit` in reading order from `start`, wrapping at the end.
fn find_digit_from(digit: Digit, start: Cell, grid: &Grid) -> Result<Cell> {
    let (size, digits) = (grid.size(), grid.digits());
    let start_index = size.cell_index(start);
    let mut indices = (start_index..digits.len()).chain(0..start_index);
    let index = indices.find(|&index| digits[index] == Some(digit));
    Ok(size.cell_at(index.with_context(|| format!("The grid has no {digit}."))?))
}

fn validate_step(walk: &[Cell], target: Cell, grid: &Grid, rules: Rules) -> Result<()> {
    ensure!(
        grid[target].is_some(),
        "The robot cannot stand on an empty cell."
    );
    let Some(&position) = walk.last() else {
        return Ok(());
    };
    let distances = (
        position.row.abs_diff(target.row),
        position.column.abs_diff(target.column),
    );
    match (distances, read_number(walk, grid)) {
        ((0, 0), _) if !rules.stay => {
            bail!("Standing still is no move: each digit needs a step to another cell.")
        }
        ((1, 1), _) if rules.moves == Moves::Orthogonal => {
            bail!("The robot cannot step diagonally: only up, down, left or right.")
        }
        ((2.., _) | (_, 2..), _) => {
            bail!("That is more than one step. Delete takes the robot off, to start elsewhere.")
        }
        (_, Some(0)) => {
            bail!("A longer number cannot start with 0. Backspace takes the robot off.")
        }
        (_, number) => check_digit_limit(number),
    }
}
