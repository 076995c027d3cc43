//! The explorer: the interactive terminal interface.
//!
//! Data flows one way: event → action → state → task → result → state → frame. Each component owns
//! its state and returns effects, and [`App`] routes between them. Handling an event never blocks
//! or reads the clock, and rendering changes no state. `docs/code.md` has the map.

mod action;
mod analysis;
mod app;
mod candidate;
mod dialogs;
mod dispatch;
mod editor;
mod files;
mod input;
mod keymap;
mod layout;
mod optimizer_session;
mod render;
mod seeds;
mod status;
pub mod svg;
mod tasks;
pub mod terminal;
mod tutor;
mod typeahead;
mod views;
pub(crate) mod widgets;
mod workspace;

pub use action::{StatusMessage, TerminalCommand};
pub use app::{App, AppConfig, FRAME_DEADLINE};
pub use files::LoadResult;
pub use keymap::{Key, Scope, scope_bindings};
pub use tasks::TaskSpawner;
pub use widgets::Theme;
pub use workspace::Origin;
