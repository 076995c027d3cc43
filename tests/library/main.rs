//! The library: the engine against a reference solver, and the text format.

mod embedding;
mod engine;
mod incremental;
mod layouts;
mod logs;
mod optima;
#[path = "../support/mod.rs"]
mod support;
mod text;
mod values;
