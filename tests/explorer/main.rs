//! The explorer, tested by keys in and screen out.

mod charts;
mod driver;
mod editing;
mod events;
mod files;
mod generating;
mod input_fuzz;
mod keys;
mod lists;
mod model;
mod navigation;
mod records;
mod robot;
mod rules;
mod saving;
mod selecting;
mod stepping;
#[path = "../support/mod.rs"]
mod support;
mod tutorial;
mod views;
mod walks;
mod why_chart;
mod why_counts;
mod why_tiles;
