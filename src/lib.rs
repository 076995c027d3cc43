//! Finds the smallest number that no walk over a grid of digits spells.
//!
//! A walk starts on any cell, moves between adjacent cells, and may revisit them. It *spells* the
//! number that its digits form. A number that no walk spells is *missing*, and the smallest missing
//! number is the grid's *answer*.
//!
//! ```
//! use digitwalk::{Solver, grid::{Cell, Digit, Grid, Rules}};
//!
//! let grid = Grid::from_rows([[1, 2, 3, 4], [3, 6, 7, 8], [0, 1, 5, 4], [9, 1, 1, 1]])?;
//! let mut solver = Solver::new(grid, Rules::default())?;
//! assert_eq!(solver.answer(), 17);
//! assert_eq!(solver.explain(17).headline(), "No 1 is next to a 7.");
//!
//! solver.set_cell(Cell::new(3, 1), Digit::new(7));
//! assert_eq!(solver.answer(), 18);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`solve`] returns only the answer. [`engine::Board`] and [`engine::Control`] add cancellation and progress.
//!
//! | Module | Contents |
//! |---|---|
//! | [`grid`] | Grids, geometry, rules, random generation, and the text format in [`grid::text`] |
//! | [`engine`] | Cancelable searches, explanations, single-cell edits, and [`engine::optimize`] |
//! | [`catalog`] | The best known grid for each size and rules |

pub mod catalog;
pub mod engine;
mod escape;
pub mod grid;
mod report;

// These make up the `digitwalk` program. They are public only for its tests and benchmarks.
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod checker;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod storage;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod tui;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod tutorial;

#[cfg(feature = "app")]
mod signals;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;

pub use engine::Solver;
use engine::{Board, Control, Number};
use grid::{Grid, Rules};

/// Returns the smallest number that no walk over `grid` spells. It uses every core; to limit the
/// threads, read the progress or cancel, use [`Board::answer`].
///
/// ```
/// use digitwalk::grid::{Grid, Rules};
///
/// let grid: Grid = "1234\n3678\n0154\n9111".parse()?;
/// assert_eq!(digitwalk::solve(&grid, Rules::default()), 17);
/// # Ok::<(), digitwalk::grid::text::ParseError>(())
/// ```
///
/// # Panics
/// If `grid` has more cells than `rules` allow: [`Rules::MAX_KING_CELLS`] with king moves.
/// [`Rules::admit`] does the same check and returns an error.
#[track_caller]
pub fn solve(grid: &Grid, rules: Rules) -> Number {
    Board::new(grid, rules)
        .answer(&Control::default())
        .expect("the control is not shared, so it cannot be canceled")
}
