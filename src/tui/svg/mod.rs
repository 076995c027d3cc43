//! Renders a screen buffer as SVG, with dark text on a white background.
//!
//! The layout does not depend on the viewer's font: each character is centered in its column, and
//! borders and blocks are drawn as shapes.

mod colors;
mod export;
mod shapes;
mod worksheet;

use ratatui::{
    buffer::{Buffer, Cell},
    style::Modifier,
    text::Span,
};

use self::colors::{CellColors, DEFAULT_BACKGROUND};
pub use self::export::render_explanation;
pub(crate) use self::worksheet::render_worksheet;

/// The size of a terminal cell, in pixels.
const CELL_WIDTH: usize = 10;
const CELL_HEIGHT: usize = 20;
/// The offsets of the text baseline and the underline from the top of a cell.
const BASELINE_OFFSET: usize = 15;
const UNDERLINE_OFFSET: usize = 17;
const MARGIN: usize = 10;
const FONTS: &str = "'DejaVu Sans Mono', Menlo, Consolas, monospace";

/// A character and its horizontal extent in pixels.
struct Glyph<'a> {
    cell: &'a Cell,
    left: usize,
    width: usize,
}

/// SVG elements in paint order. Backgrounds come first, so that none covers a descender.
#[derive(Default)]
struct SvgLayers {
    backgrounds: String,
    shapes: String,
    text: String,
}

/// Renders `buffer` as a standalone SVG document.
pub fn render_buffer(buffer: &Buffer) -> String {
    let mut layers = SvgLayers::default();
    let columns = usize::from(buffer.area.width);
    for (index, row) in buffer.content.chunks(columns.max(1)).enumerate() {
        let glyphs = split_into_glyphs(row);
        for run in glyphs.chunk_by(|a, b| a.cell.style() == b.cell.style()) {
            layers.add_run(run, index * CELL_HEIGHT);
        }
    }

    let SvgLayers {
        backgrounds,
        shapes,
        text,
    } = layers;
    let width = columns * CELL_WIDTH + 2 * MARGIN;
    let height = usize::from(buffer.area.height) * CELL_HEIGHT + 2 * MARGIN;
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<rect width="{width}" height="{height}" fill="{DEFAULT_BACKGROUND}"/>
<g transform="translate({MARGIN} {MARGIN})">
{backgrounds}<g fill="none">
{shapes}</g>
<g font-family="{FONTS}" font-size="16" text-anchor="middle">
{text}</g>
</g>
</svg>
"#
    )
}

/// A wide character also covers the next cell.
fn split_into_glyphs(row: &[Cell]) -> Vec<Glyph<'_>> {
    let mut glyphs = Vec::new();
    let mut column = 0;
    while let Some(cell) = row.get(column) {
        let columns = Span::raw(cell.symbol()).width().max(1);
        glyphs.push(Glyph {
            cell,
            left: column * CELL_WIDTH,
            width: columns * CELL_WIDTH,
        });
        column += columns;
    }
    glyphs
}

impl SvgLayers {
    /// Adds a non-empty `run` of glyphs with the same style.
    fn add_run(&mut self, run: &[Glyph<'_>], top: usize) {
        let (left, modifier) = (run[0].left, run[0].cell.modifier);
        let width = run.iter().map(|glyph| glyph.width).sum();
        let colors = CellColors::from_cell(run[0].cell);
        let (foreground, background) = (colors.foreground, colors.background);
        if background != DEFAULT_BACKGROUND {
            self.backgrounds +=
                &shapes::format_rectangle((left, top), (width, CELL_HEIGHT), background);
        }
        if modifier.contains(Modifier::UNDERLINED) {
            self.backgrounds +=
                &shapes::format_rectangle((left, top + UNDERLINE_OFFSET), (width, 1), foreground);
        }

        let mut spans = String::new();
        let mut follows_visible = false;
        for glyph in run {
            let symbol = glyph.cell.symbol();
            if let Some(shape) = shapes::format_shape(symbol, (glyph.left, top), colors) {
                self.shapes += &shape;
                continue;
            }
            // One space is kept after each word, so that the text can be searched and copied.
            let is_visible = symbol != " ";
            if is_visible || follows_visible {
                let center_x = glyph.left + glyph.width / 2;
                spans += &format!(r#"<tspan x="{center_x}">{}</tspan>"#, escape_xml(symbol));
            }
            follows_visible = is_visible;
        }
        if !spans.is_empty() {
            let (y, is_bold) = (top + BASELINE_OFFSET, modifier.contains(Modifier::BOLD));
            let font = if is_bold {
                r#" font-weight="bold""#
            } else {
                ""
            };
            self.text += &format!(
                "<text y=\"{y}\" fill=\"{foreground}\"{font} xml:space=\"preserve\">{spans}</text>\n"
            );
        }
    }
}

/// Also replaces the characters that XML cannot represent, which a file name may contain.
fn escape_xml(symbol: &str) -> String {
    let is_forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    htmlize::escape_text(symbol.replace(is_forbidden, "\u{fffd}")).into_owned()
}
