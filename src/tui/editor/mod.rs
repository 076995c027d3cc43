//! The grid editor: the cursor and viewport, edit commands, the clipboard, and the grid's rendering.

mod clipboard;
mod commands;
mod highlights;
mod overview;
mod render;
mod typing;
mod viewport;
mod walk;
mod zoom;

pub use clipboard::Clipboard;
pub use commands::{EditCommand, Editor, InsertSide};
pub use highlights::{CellHighlights, Highlight};
pub use render::render_grid;
pub use typing::TypingState;
pub use viewport::{Direction, Motion, Viewport};
pub use zoom::Zoom;
