//! A brute-force solver for square grids, with parameters that can make it wrong.

use std::{collections::HashSet, ops::Range};

use strum::VariantArray;

use crate::{
    engine::Number,
    grid::{Digit, Grid, Rules},
};

/// The walk count is exponential in the length, so a solve gives up after visiting this many cells.
const VISIT_LIMIT: usize = 10_000_000;
/// Bounds the table of spelled numbers to 10 MB.
const MAX_WALK_LENGTH: u32 = 7;

/// A move, in rows down and columns to the right.
pub type Offset = (isize, isize);
/// A row and a column, which may be outside the grid.
type Position = (isize, isize);

/// The sets of sides that one wrong comparison, or one wrong index base, affects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Sides {
    Top,
    Bottom,
    Left,
    Right,
    TopAndLeft,
    BottomAndRight,
    All,
}

/// Where a move across the edge of the grid arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Wrap {
    /// At the other end of the same row.
    Row,
    /// At the other end of the same column.
    Column,
    RowAndColumn,
    /// At the adjacent index of a row-major array.
    FlatIndex,
    /// Index -1 is the last, as in Python, and index N is out of bounds.
    NegativeIndex,
    /// The same, in a solution that lets leading zeros take a walk to a negative index before its first digit.
    NegativeIndexAfterZeros,
}

/// Which cells of its own walk the robot may enter again.
#[derive(Clone, Copy)]
pub enum RevisitPolicy {
    Always,
    NotPrevious,
    Never,
}

/// A rectangle of positions.
#[derive(Clone)]
pub struct Bounds {
    rows: Range<isize>,
    columns: Range<isize>,
}

impl Bounds {
    /// Moves `sides` outward by `distance`, or inward if it is negative.
    pub fn expand_sides(&mut self, sides: Sides, distance: isize) {
        use Sides::{All, Bottom, BottomAndRight, Left, Right, Top, TopAndLeft};
        if matches!(sides, Top | TopAndLeft | All) {
            self.rows.start -= distance;
        }
        if matches!(sides, Left | TopAndLeft | All) {
            self.columns.start -= distance;
        }
        if matches!(sides, Bottom | BottomAndRight | All) {
            self.rows.end += distance;
        }
        if matches!(sides, Right | BottomAndRight | All) {
            self.columns.end += distance;
        }
    }

    fn contains(&self, (row, column): Position) -> bool {
        self.rows.contains(&row) && self.columns.contains(&column)
    }
}

pub struct ModelSolver<'a> {
    pub offsets: Vec<Offset>,
    pub revisit_policy: RevisitPolicy,
    /// Where a walk may start.
    pub start_bounds: Bounds,
    /// Where a move may end.
    pub move_bounds: Bounds,
    wrap: Option<Wrap>,
    first_number: Number,
    digits: &'a [Option<Digit>],
    side: isize,
}

/// The state of the enumeration of all walks of one length.
struct Enumeration {
    walk_length: usize,
    walk: Vec<Position>,
    is_spelled: Vec<bool>,
    visit_count: usize,
}

impl<'a> ModelSolver<'a> {
    /// Creates a solver that is correct under `rules`.
    pub fn new(grid: &'a Grid, rules: Rules) -> Self {
        let side = grid.size().rows().cast_signed();
        let bounds = Bounds {
            rows: 0..side,
            columns: 0..side,
        };
        Self {
            offsets: rules.move_offsets().collect(),
            revisit_policy: RevisitPolicy::Always,
            start_bounds: bounds.clone(),
            move_bounds: bounds,
            wrap: None,
            first_number: rules.first_number(),
            digits: grid.digits(),
            side,
        }
    }

    pub fn set_wrap(&mut self, wrap: Wrap) {
        self.wrap = Some(wrap);
        if wrap.allows_negative_index() {
            self.move_bounds.expand_sides(Sides::TopAndLeft, self.side);
        }
    }

    /// Returns `None` if the search exceeds [`VISIT_LIMIT`] or [`MAX_WALK_LENGTH`].
    pub fn compute_answer(&self) -> Option<Number> {
        let starts = self.list_starts();
        let mut range_start = self.first_number as usize;
        for walk_length in 1..=MAX_WALK_LENGTH {
            let range_end = 10_usize.pow(walk_length);
            let mut enumeration = Enumeration {
                walk_length: walk_length as usize,
                walk: Vec::new(),
                is_spelled: vec![false; range_end],
                visit_count: 0,
            };
            for &start in &starts {
                self.extend_walk(&mut enumeration, start, 0);
                if enumeration.visit_count > VISIT_LIMIT {
                    return None;
                }
            }
            let missing = (range_start..range_end).find(|&number| !enumeration.is_spelled[number]);
            if let Some(number) = missing {
                return Some(number as Number);
            }
            range_start = range_end;
        }
        None
    }

    /// Returns the positions on which the first digit of a number can be.
    fn list_starts(&self) -> Vec<Position> {
        let Bounds { rows, columns } = self.start_bounds.clone();
        let mut starts: Vec<_> = rows
            .flat_map(|row| columns.clone().map(move |column| (row, column)))
            .collect();
        if self.wrap != Some(Wrap::NegativeIndexAfterZeros) {
            return starts;
        }
        let mut seen_starts: HashSet<_> = starts.iter().copied().collect();
        let mut stack = starts.clone();
        while let Some(position) = stack.pop() {
            if self.get_digit(position) != 0 {
                continue;
            }
            for &offset in &self.offsets {
                let target = self.apply_move(position, offset);
                if self.move_bounds.contains(target) && seen_starts.insert(target) {
                    starts.push(target);
                    stack.push(target);
                }
            }
        }
        starts
    }

    fn extend_walk(&self, enumeration: &mut Enumeration, position: Position, prefix: usize) {
        enumeration.visit_count += 1;
        let number = 10 * prefix + self.get_digit(position);
        if enumeration.walk.len() + 1 == enumeration.walk_length {
            enumeration.is_spelled[number] = true;
            return;
        }
        enumeration.walk.push(position);
        for &offset in &self.offsets {
            let target = self.apply_move(position, offset);
            if self.move_bounds.contains(target) && self.can_enter(target, &enumeration.walk) {
                self.extend_walk(enumeration, target, number);
            }
        }
        enumeration.walk.pop();
    }

    fn apply_move(&self, position: Position, (down, right): Offset) -> Position {
        let (row, column, side) = (position.0 + down, position.1 + right, self.side);
        match self.wrap {
            None | Some(Wrap::NegativeIndex | Wrap::NegativeIndexAfterZeros) => (row, column),
            Some(Wrap::Row) => (row, column.rem_euclid(side)),
            Some(Wrap::Column) => (row.rem_euclid(side), column),
            Some(Wrap::RowAndColumn) => (row.rem_euclid(side), column.rem_euclid(side)),
            Some(Wrap::FlatIndex) => (row + column.div_euclid(side), column.rem_euclid(side)),
        }
    }

    fn can_enter(&self, target: Position, walk: &[Position]) -> bool {
        match self.revisit_policy {
            RevisitPolicy::Always => true,
            RevisitPolicy::NotPrevious => walk.iter().nth_back(1) != Some(&target),
            RevisitPolicy::Never => !walk.contains(&target),
        }
    }

    /// Returns 0 for a position outside the grid.
    fn get_digit(&self, (mut row, mut column): Position) -> usize {
        if self.wrap.is_some_and(Wrap::allows_negative_index) {
            (row, column) = (row.rem_euclid(self.side), column.rem_euclid(self.side));
        }
        let indices = 0..self.side;
        if !indices.contains(&row) || !indices.contains(&column) {
            return 0;
        }
        self.digits[(row * self.side + column).cast_unsigned()].map_or(0, Digit::index)
    }
}
