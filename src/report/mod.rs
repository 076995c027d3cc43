//! English text and JSON for the engine's results, shared by the commands and the explorer.

// Some crate-private items have callers only in the program.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

#[cfg(feature = "app")]
pub(crate) mod check;
mod explanation;
mod generation;
#[cfg(feature = "app")]
pub(crate) mod json;
pub(crate) mod proof;
pub(crate) mod record;
mod statistics;
#[cfg(feature = "app")]
pub(crate) mod worksheet;

pub use explanation::{format_cell_count, format_digit_article, format_walk};
pub use statistics::format_percent;
