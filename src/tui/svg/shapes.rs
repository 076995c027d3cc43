//! Box-drawing and block characters as SVG shapes. Font glyphs would leave gaps between cells.

use ratatui::symbols::{braille::BRAILLE, pixel::QUADRANTS};

use super::{
    CELL_HEIGHT, CELL_WIDTH,
    colors::{CellColors, Rgb},
};

/// A horizontal and a vertical distance in pixels.
type PixelPair = (usize, usize);

/// Each path connects the edge midpoints of a 10×20 cell. The first character of a pair is the
/// light variant, and the second the heavy one.
const BORDER_PATHS: [(&str, &str); 15] = [
    ("─━", "M0 10H10"),
    ("│┃", "M5 0V20"),
    ("┌┏", "M10 10H5V20"),
    ("┐┓", "M0 10H5V20"),
    ("└┗", "M10 10H5V0"),
    ("┘┛", "M0 10H5V0"),
    ("├┣", "M5 0V20M5 10H10"),
    ("┤┫", "M5 0V20M5 10H0"),
    ("┬┳", "M0 10H10M5 10V20"),
    ("┴┻", "M0 10H10M5 10V0"),
    ("┼╋", "M0 10H10M5 0V20"),
    ("╭", "M10 10Q5 10 5 15V20"),
    ("╮", "M0 10Q5 10 5 15V20"),
    ("╰", "M10 10Q5 10 5 5V0"),
    ("╯", "M0 10Q5 10 5 5V0"),
];

/// Returns the shape of `symbol` in the cell whose top left is `origin`, or `None` for a text
/// glyph.
pub(super) fn format_shape(symbol: &str, origin: PixelPair, colors: CellColors) -> Option<String> {
    let character = symbol.parse().ok()?;
    format_block(character, origin, colors)
        .or_else(|| format_quadrants(character, origin, colors.foreground))
        .or_else(|| format_braille(character, origin, colors.foreground))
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
    let eighths_from = |first: char| character as usize - first as usize + 1;
    let (origin, size, percent) = match character {
        '▁'..='█' => {
            let height = CELL_HEIGHT * eighths_from('▁') / 8;
            ((x, y + CELL_HEIGHT - height), (CELL_WIDTH, height), 100)
        }
        // These grow narrower, from seven eighths to one.
        '▉'..='▏' => (
            (x, y),
            (CELL_WIDTH * (8 - eighths_from('▉')) / 8, CELL_HEIGHT),
            100,
        ),
        '░' => ((x, y), (CELL_WIDTH, CELL_HEIGHT), 25),
        '▒' => ((x, y), (CELL_WIDTH, CELL_HEIGHT), 50),
        '▓' => ((x, y), (CELL_WIDTH, CELL_HEIGHT), 75),
        _ => return None,
    };
    Some(format_rectangle(origin, size, colors.blend_colors(percent)))
}

fn format_quadrants(character: char, (x, y): PixelPair, foreground: Rgb) -> Option<String> {
    let mask = QUADRANTS
        .iter()
        .position(|&symbol| symbol == character)
        .filter(|&mask| mask > 0)?;
    let (width, height) = (CELL_WIDTH / 2, CELL_HEIGHT / 2);
    let format_quadrant = |bit: usize| {
        format_rectangle(
            (x + bit % 2 * width, y + bit / 2 * height),
            (width, height),
            foreground,
        )
    };
    Some(
        (0..4)
            .filter(|bit| mask >> bit & 1 == 1)
            .map(format_quadrant)
            .collect(),
    )
}

fn format_braille(character: char, (x, y): PixelPair, foreground: Rgb) -> Option<String> {
    // The table is indexed by a bit for each dot, in row-major order.
    let mask = BRAILLE.iter().position(|&symbol| symbol == character)?;
    let format_dot = |bit: usize| {
        format_rectangle(
            (x + 1 + bit % 2 * 5, y + 1 + bit / 2 * 5),
            (3, 3),
            foreground,
        )
    };
    Some(
        (0..8)
            .filter(|bit| mask >> bit & 1 == 1)
            .map(format_dot)
            .collect(),
    )
}

fn format_border_line(character: char, (x, y): PixelPair, foreground: Rgb) -> Option<String> {
    let (pair, path) = BORDER_PATHS
        .iter()
        .find(|(pair, _)| pair.contains(character))?;
    let width = if pair.starts_with(character) { 1 } else { 3 };
    // A stroke of odd width is sharp only along the middle of a pixel. Square ends overlap the next cell's.
    Some(format!(
        "<path transform=\"translate({x}.5 {y}.5)\" d=\"{path}\" stroke=\"{foreground}\" stroke-width=\"{width}\" stroke-linecap=\"square\"/>\n"
    ))
}
