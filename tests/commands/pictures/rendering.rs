//! The conversion of a screen buffer to SVG: shapes, text and styles.

use super::{
    extract_text, extract_text_with_color, find_elements, get_explain_stdout, get_integer_attribute,
};
use crate::support::random_grid;
use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::{Color, Style},
};
use roxmltree::Document;

/// Returns the x, y, width and height of each rectangle except the page's background.
fn extract_rectangles(svg: &str) -> Vec<[usize; 4]> {
    let document = Document::parse(svg).unwrap();
    let get_bounds =
        |node| ["x", "y", "width", "height"].map(|name| get_integer_attribute(node, name));
    find_elements(&document, "rect")
        .skip(1)
        .map(get_bounds)
        .collect()
}

#[test]
fn quadrant_blocks_become_rectangles() {
    // The quadrants in the order top left, top right, bottom left, bottom right.
    let cases = [
        ("▘", "#..."),
        ("▝", ".#.."),
        ("▖", "..#."),
        ("▗", "...#"),
        ("▀", "##.."),
        ("▄", "..##"),
        ("▌", "#.#."),
        ("▐", ".#.#"),
        ("▚", "#..#"),
        ("▞", ".##."),
        ("▛", "###."),
        ("▜", "##.#"),
        ("▙", "#.##"),
        ("▟", ".###"),
        ("█", "####"),
    ];
    for (symbol, expected) in cases {
        let svg = digitwalk::tui::svg::render_buffer(&Buffer::with_lines([symbol]));
        assert_eq!(extract_text(&svg), "", "{symbol}");
        let rectangles = extract_rectangles(&svg);
        let format_quadrant = |(x, y): (usize, usize)| {
            let is_covered = rectangles.iter().any(|&[left, top, width, height]| {
                left <= x && x + 5 <= left + width && top <= y && y + 10 <= top + height
            });
            if is_covered { '#' } else { '.' }
        };
        let actual = String::from_iter([(0, 0), (5, 0), (0, 10), (5, 10)].map(format_quadrant));
        assert_eq!(actual, expected, "{symbol}");
    }
}

#[test]
fn the_pictures_of_a_large_grid_are_rectangles_and_not_glyphs() {
    let svg = get_explain_stdout(&random_grid("50", 7).to_string(), "--svg");
    assert!(
        !svg.contains(|symbol| matches!(symbol, '\u{2580}'..='\u{259f}' | '\u{2801}'..='\u{28ff}'))
    );
    let is_dot = |&&[_, _, width, height]: &&[usize; 4]| width == height && width < 5;
    assert_eq!(
        extract_rectangles(&svg).iter().filter(is_dot).count(),
        241 + 88 + 26
    );
}

#[test]
fn text_is_escaped_and_keeps_its_columns() {
    let svg = digitwalk::tui::svg::render_buffer(&Buffer::with_lines(["<a&b>  \"", "語x\u{ffff}"]));
    assert_eq!(extract_text(&svg), "<a&b>  \"\n 語x\u{fffd} ");
}

#[test]
fn styles_become_colors_and_blocks_become_shapes() {
    let mut buffer = Buffer::empty(Rect::new(0, 0, 6, 1));
    let plain = Style::new();
    buffer.set_string(0, 0, "r", plain.reversed());
    buffer.set_string(1, 0, "d", plain.dim());
    buffer.set_string(2, 0, "u", plain.fg(Color::Indexed(32)).bold().underlined());
    buffer.set_string(3, 0, "█▄─", plain);
    let svg = digitwalk::tui::svg::render_buffer(&buffer);
    assert_eq!(extract_text(&svg), "rdu");
    assert_eq!(
        ["#ffffff", "#727272", "#0087d7"].map(|color| extract_text_with_color(&svg, color)),
        ["r", "d", "u"]
    );

    let document = Document::parse(&svg).unwrap();
    let weights: Vec<_> = find_elements(&document, "text")
        .map(|run| run.attribute("font-weight"))
        .collect();
    assert_eq!(weights, [None, None, Some("bold")]);
    assert_eq!(
        extract_rectangles(&svg),
        [
            [0, 0, 10, 20],
            [20, 17, 10, 1],
            [30, 0, 10, 20],
            [40, 10, 10, 10]
        ]
    );
    assert_eq!(find_elements(&document, "path").count(), 1);
}
