//! Box-drawing and block characters as SVG shapes. Font glyphs would leave gaps between cells.

use ratatui::symbols::{braille::BRAILLE, pixel::QUADRANTS};

use super::{
    CELL_HEIGHT, CELL_WIDTH,
    colors::{CellColors, Rgb},
};

/// A horizontal and a vertical distance in pixels.
type PixelPair = (usize, usize);

/// The borders that the explorer draws. Each path connects the edge midpoints of a 10×20 cell.
const BORDER_PATHS: [(char, &str); 9] = [
    ('─', "M0 10H10"),
    ('│', "M5 0V20"),
    ('└', "M10 10H5V0"),
    ('┤', "M5 0V20M5 10H0"),
    ('┼', "M0 10H10M5 0V20"),
    ('╭', "M10 10Q5 10 5 15V20"),
    ('╮', "M0 10Q5 10 5 15V20"),
    ('╰', "M10 10Q5 10 5 5V0"),
    ('╯', "M0 10Q5 10 5 5V0"),
];

/// Returns the shape of `symbol` in the cell whose top left is `origin`, or `None` for a text
/// glyph.
pub(super) fn format_shape(symbol: &str, origin: PixelPair, colors: CellColors) -> Option<String> {
    let character = symbol.parse().ok()?;
    format_block(character, origin, colors)
        .or_else(|| format_pixels(character, origin, colors.foreground))
        .or_else(|| format_border_line(character, origin, colors.foreground))
}

pub(super) fn format_rectangle(
    (x, y): PixelPair,
    (width, height): PixelPair,
    color: Rgb,
) -> String {
    format!(
        "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"{color}\" shape-rendering=\"crispEdges\"/>\n"
    )
}

fn format_block(character: char, (x, y): PixelPair, colors: CellColors) -> Option<String> {
    let (eighths, percent) = match character {
        '▁'..='█' => (character as usize - '▁' as usize + 1, 100),
        '▒' => (8, 50),
        _ => return None,
    };
    let height = CELL_HEIGHT * eighths / 8;
    let (origin, color) = ((x, y + CELL_HEIGHT - height), colors.blend_colors(percent));
    Some(format_rectangle(origin, (CELL_WIDTH, height), color))
}

/// Draws a quadrant block or a braille pattern. Both tables are indexed by a bit for each pixel, in
/// row-major order.
fn format_pixels(character: char, (x, y): PixelPair, foreground: Rgb) -> Option<String> {
    let find_mask = |table: &[char]| table.iter().position(|&symbol| symbol == character);
    let (mask, row_count, inset) = match find_mask(&QUADRANTS) {
        Some(mask @ 1..) => (mask, 2, 0),
        _ => (find_mask(&BRAILLE)?, 4, 1),
    };
    let (width, height) = (CELL_WIDTH / 2, CELL_HEIGHT / row_count);
    let format_pixel = |bit: usize| {
        let origin = (x + bit % 2 * width + inset, y + bit / 2 * height + inset);
        format_rectangle(origin, (width - 2 * inset, height - 2 * inset), foreground)
    };
    let set_bits = (0..2 * row_count).filter(|bit| mask >> bit & 1 == 1);
    Some(set_bits.map(format_pixel).collect())
}

fn format_border_line(character: char, (x, y): PixelPair, foreground: Rgb) -> Option<String> {
    let (_, path) = BORDER_PATHS.iter().find(|(key, _)| *key == character)?;
    // A stroke of odd width is sharp only along the middle of a pixel. Square ends overlap the next cell's.
    Some(format!(
        "<path transform=\"translate({x}.5 {y}.5)\" d=\"{path}\" stroke=\"{foreground}\" stroke-width=\"1\" stroke-linecap=\"square\"/>\n"
    ))
}
