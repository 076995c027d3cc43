//! One file for each command.

pub mod check;
pub mod completions;
pub mod convert;
pub mod explain;
pub mod explore;
pub mod generate;
pub mod hint;
pub mod missing;
pub mod optimize;
pub mod records;
pub mod solve;
pub mod stats;
pub mod suite;
pub mod tutor;
