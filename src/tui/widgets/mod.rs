//! Drawing primitives, the theme, and the panels that belong to no single feature.

pub mod answer;
mod canvas;
pub mod footer;
pub mod header;
pub mod histogram;
pub mod line_chart;
pub mod pixel_map;
pub mod size_plot;
pub mod tabs;
mod text;
mod theme;

pub use canvas::{Canvas, HitRegions, get_sub_area, split_top};
pub use text::{count_digits, find_first_fitting, truncate_start, wrap_text};
pub use theme::Theme;
