//! Computations on a grid. The engine returns data: it does no I/O and formats no sentences.
//!
//! - [`Solver`] owns a grid, and keeps its answer up to date through edits.
//! - [`Board`] finds the answer, missing numbers and walks, and builds an [`Explanation`].
//! - [`WhatIf`] finds the effect of single-cell edits on the answer.
//! - [`optimize`] searches for grids with large answers.
//! - [`Control`] limits the threads of any of these, reports its progress and cancels it.
//!
//! A *frontier* is the set of cells on which a walk that spells a prefix can end: the state set of
//! an on-the-fly subset construction. `docs/algorithm.md` describes the search.

// Some crate-private items have callers only in the program.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

mod bitset_storage;
mod board;
mod cell_set;
mod control;
mod explanation;
mod frontier;
mod min_frontiers;
mod neighbor_partition;
mod number;
pub mod optimize;
mod padded_layout;
pub(crate) mod parallel;
mod reduction;
mod search;
mod sensitivity;
mod statistics;

pub use board::Board;
pub use cell_set::CellSet;
pub use control::{Canceled, Control};
pub use explanation::{Explanation, Step};
pub use number::{MAX_NUMBER, Number};
pub use reduction::DominatedNumber;
pub use sensitivity::{ScoredEdit, Solver, WhatIf};

// Public only for the integration tests and benchmarks.
#[doc(hidden)]
pub use {
    min_frontiers::{MinFrontier, split_by_digit_count},
    number::decimal_digits,
    sensitivity::EditRanker,
    statistics::{AnswerDistribution, Bin},
};

pub(crate) use number::{count_digits, parse_number};
pub(crate) use statistics::{DEPTHS, SizeSample, SizeSeries, find_round_bin_width};
