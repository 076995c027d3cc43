//! Sensitivity analysis: how edits change the answer, without a full search of each edited grid.
//!
//! An edit adds and removes only walks through the edited cells. A small subgrid around them decides
//! which missing numbers become spelled, and lists the only numbers that can become missing.

mod affected_strings;
mod critical_cells;
mod edit_ranking;
mod local_subgrid;
mod lost_numbers;
mod solver;
mod string_trie;
mod suffix_cache;
mod what_if;
mod work_budget;

pub use edit_ranking::{EditRanker, ScoredEdit};
pub use solver::Solver;
pub use what_if::WhatIf;
