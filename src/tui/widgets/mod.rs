//! Drawing primitives, charts and the theme. They know no feature of the explorer.

mod canvas;
mod histogram;
mod pixel_map;
pub mod size_plot;
mod text;
mod theme;

pub use canvas::{Canvas, get_sub_area, split_top};
pub use histogram::render_histogram;
pub use pixel_map::PixelMap;
pub use text::{build_hint_line, find_first_fitting, truncate_start, wrap_text};
pub use theme::Theme;
