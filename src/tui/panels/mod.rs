//! The parts of the screen. Each draws a part of the model, and changes nothing.

pub mod answer;
pub mod footer;
pub mod grid;
pub mod header;
mod layout;
pub mod lesson;
pub mod status;
pub mod strip;
pub mod views;

pub use self::{
    footer::StatusMessage,
    grid::{CellHighlights, render_grid},
    layout::ScreenLayout,
    views::{ChartPlan, Proof, ViewRegistry, draw_proof},
};
