//! The explorer: the interactive terminal interface.
//!
//! Data flows one way: event → action → state → task → result → state → frame. Handling an event
//! never blocks or reads the clock, and rendering changes no state. `docs/code.md` has the layers.

mod action;
mod app;
mod dialogs;
mod files;
mod keymap;
mod model;
mod panels;
pub mod svg;
mod tasks;
pub mod terminal;
mod tutor;
pub(crate) mod widgets;

pub use action::TerminalCommand;
pub use app::{App, AppConfig, FRAME_DEADLINE};
pub use files::LoadResult;
pub use keymap::{Key, Scope, scope_bindings};
pub use model::{Model, Origin};
pub use panels::StatusMessage;
pub use tasks::TaskSpawner;
pub use widgets::Theme;
