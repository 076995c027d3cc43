//! The effect of each single-cell edit on the answer.
//!
//! An edit can remove only the numbers whose every walk visits the edited cell, and can add only
//! walks through that cell. A cell is *critical* if a number below the answer depends on it.

use std::{
    collections::BTreeMap,
    ops::{ControlFlow, Range},
};

use super::{
    EditRanker, ScoredEdit, Solver, critical_cells::find_critical_cells,
    local_subgrid::find_first_missing_after,
};
use crate::{
    engine::{Board, Canceled, CellSet, Control, Number, parallel},
    grid::{Axis, Cell, Digit, Grid, Region},
};

/// The length of the ranges in which numbers are analyzed, which bounds memory use.
const CHUNK_LENGTH: Number = 1 << 20;
/// Numbers are batched, since on a small grid analyzing one number is faster than dispatching a task.
const NUMBERS_PER_TASK: usize = 16;

/// Single-cell sensitivity analysis: which numbers depend on which cells, and which edits raise
/// the answer.
///
/// ```
/// use digitwalk::{Solver, engine::{Control, WhatIf}, grid::{Cell, Rules, examples::SAMPLE}};
///
/// let control = Control::default();
/// let what_if = WhatIf::new(&Solver::new(SAMPLE.grid(), Rules::default())?, &control)?;
/// assert_eq!(what_if.find_min_dependent_number(Cell::new(1, 2)), Some(7));
/// assert!(what_if.best_edits(1, &control)?[0].answer > 17);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct WhatIf {
    ranker: EditRanker,
    /// For each cell, the numbers below the last known missing number whose every walk visits it,
    /// in ascending order.
    dependent_numbers: BTreeMap<Cell, Vec<Number>>,
    critical_cells: CellSet,
    critical_numbers: Vec<(Number, Cell)>,
}

impl WhatIf {
    /// Analyzes the grid of `solver`. The progress of `control` is the number being analyzed.
    ///
    /// # Errors
    /// If `control` is canceled.
    pub fn new(solver: &Solver, control: &Control) -> Result<Self, Canceled> {
        let board = solver.board();
        let partitions = [Axis::Row, Axis::Column].map(|axis| bisect_grid(board, axis));
        let mut what_if = Self {
            dependent_numbers: BTreeMap::new(),
            critical_cells: CellSet::new_empty(board.size()),
            critical_numbers: Vec::new(),
            ranker: EditRanker::new(solver, &control.create_child())?,
        };
        what_if.compute_dependencies(board, &partitions, control)?;

        let answer = what_if.answer();
        for (&cell, numbers) in &what_if.dependent_numbers {
            what_if.critical_cells.set_member(cell, numbers[0] < answer);
            let below_answer = numbers.iter().filter(|&&number| number < answer);
            what_if
                .critical_numbers
                .extend(below_answer.map(|&number| (number, cell)));
        }
        what_if.critical_numbers.sort_unstable();
        what_if
            .critical_numbers
            .dedup_by_key(|&mut (number, _)| number);
        Ok(what_if)
    }

    /// Fills `dependent_numbers`. A number that every board of one of `partitions` spells is proven
    /// independent. Each unproven number is tested individually.
    fn compute_dependencies(
        &mut self,
        board: &Board,
        partitions: &[Partition],
        control: &Control,
    ) -> Result<(), Canceled> {
        let missing_numbers = &self.ranker.solver.missing_numbers;
        let max_number = missing_numbers[missing_numbers.len() - 1];
        for start in (board.rules.first_number()..max_number).step_by(CHUNK_LENGTH as usize) {
            let range = start..max_number.min(start + CHUNK_LENGTH);
            let unproven_numbers = find_unproven_numbers(partitions, range, control)?;
            let find_cells = |(): &mut (), numbers: &[Number]| {
                let mut dependencies = Vec::with_capacity(4 * numbers.len());
                for &number in numbers {
                    let cells = find_critical_cells(board, number);
                    dependencies.extend(cells.into_iter().map(|cell| (number, cell)));
                }
                Ok((dependencies, numbers[numbers.len() - 1]))
            };
            let tasks = unproven_numbers.chunks(NUMBERS_PER_TASK);
            parallel::map_parallel_ordered(
                control,
                tasks,
                find_cells,
                |(dependencies, last_number)| {
                    for (number, cell) in dependencies {
                        self.dependent_numbers.entry(cell).or_default().push(number);
                    }
                    control.set_progress(last_number);
                    ControlFlow::Continue(())
                },
            )?;
        }
        Ok(())
    }

    /// Returns the answer of the unedited grid.
    pub fn answer(&self) -> Number {
        self.ranker.answer()
    }

    /// Returns the cells that every walk for some number below the answer visits.
    pub const fn critical_cells(&self) -> &CellSet {
        &self.critical_cells
    }

    /// Returns the numbers below the answer that one edit can make missing, in ascending order,
    /// each with the first cell that it depends on.
    pub fn critical_numbers(&self) -> &[(Number, Cell)] {
        &self.critical_numbers
    }

    /// Returns the smallest number below the answer whose every walk visits `cell`.
    pub fn find_min_dependent_number(&self, cell: Cell) -> Option<Number> {
        let smallest = self.dependent_numbers.get(&cell)?[0];
        (smallest < self.answer()).then_some(smallest)
    }

    /// Returns the answer of the grid with `digit` written in `cell`.
    ///
    /// # Errors
    /// If `control` is canceled.
    ///
    /// # Panics
    /// If `cell` is outside the grid.
    pub fn compute_answer_after(
        &self,
        cell: Cell,
        digit: Digit,
        control: &Control,
    ) -> Result<Number, Canceled> {
        let dependent_numbers = self
            .dependent_numbers
            .get(&cell)
            .map_or(&[][..], Vec::as_slice);
        let solver = &self.ranker.solver;
        let mut numbers = [&solver.missing_numbers, dependent_numbers].concat();
        numbers.sort_unstable();
        match find_first_missing_after(cell, digit, &numbers, solver.board()) {
            Some(answer) => Ok(answer),
            None => self.ranker.solve_after_edit(cell, digit, control),
        }
    }

    /// Returns up to `max_count` edits that raise the answer, by descending answer and then in
    /// row-major order. The progress of `control` is the number of edits evaluated.
    ///
    /// # Errors
    /// If `control` is canceled.
    pub fn best_edits(
        &self,
        max_count: usize,
        control: &Control,
    ) -> Result<Vec<ScoredEdit>, Canceled> {
        self.ranker
            .rank_edits(max_count, &[], control, |cell, digit| {
                self.compute_answer_after(cell, digit, control)
            })
    }
}

/// Returns the numbers in `range` that some part of each of `partitions` misses, in ascending order.
fn find_unproven_numbers(
    partitions: &[Partition],
    range: Range<Number>,
    control: &Control,
) -> Result<Vec<Number>, Canceled> {
    let mut unproven_numbers: Option<Vec<Number>> = None;
    for partition in partitions {
        let mut missing = Vec::new();
        for part in partition {
            missing.extend(part.collect_missing(
                range.clone(),
                usize::MAX,
                &control.create_child(),
            )?);
        }
        // The stable sort merges the ascending runs in linear time.
        missing.sort();
        missing.dedup();
        if let Some(unproven_numbers) = &unproven_numbers {
            missing.retain(|number| unproven_numbers.binary_search(number).is_ok());
        }
        unproven_numbers = Some(missing);
    }
    Ok(unproven_numbers.unwrap_or_default())
}

/// Boards of disjoint parts of a grid. A number that two of them spell depends on no cell.
type Partition = Vec<Board>;

/// Splits the grid at the median position of its rarest digit. Splitting at the center could leave
/// a part with only filler digits, which would prove no number independent.
fn bisect_grid(board: &Board, axis: Axis) -> Partition {
    let grid = board.grid();
    let rarest_digit_cells = Digit::iter()
        .map(|digit| board.digit_cells(digit))
        .filter(|cells| !cells.is_empty())
        .min_by_key(|cells| cells.len());
    let mut coordinates: Vec<_> = rarest_digit_cells
        .into_iter()
        .flat_map(CellSet::iter)
        .map(|cell| cell.coordinate_on(axis))
        .collect();
    coordinates.sort_unstable();
    let median = coordinates.get(coordinates.len() / 2).copied().unwrap_or(0);

    let last_cell = grid.size().last_cell();
    let (first_end, second_start) = match axis {
        Axis::Row => (
            Cell::new(median.saturating_sub(1), last_cell.column),
            Cell::new(median, 0),
        ),
        Axis::Column => (
            Cell::new(last_cell.row, median.saturating_sub(1)),
            Cell::new(0, median),
        ),
    };
    let copy_part = |start, end| {
        let Region { corner, size } = Region::between(start, end);
        grid.window(corner, size)
    };
    // A grid cannot have zero cells, so one empty cell represents an empty first part.
    let first_part = if median == 0 {
        Grid::new_empty(Region::between(last_cell, last_cell).size)
    } else {
        copy_part(Cell::default(), first_end)
    };
    [first_part, copy_part(second_start, last_cell)]
        .map(|part| Board::new(&part, board.rules))
        .into()
}
