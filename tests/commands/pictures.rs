//! Exported results: the frontier and the walk as JSON, and SVG output.

mod rendering;
mod screenshots;

use std::{collections::BTreeMap, fs};

use crate::support::{
    SAMPLE,
    program::{ProgramOutput, run_program_in},
    random_grid,
};
use roxmltree::{Document, Node};
use serde_json::{Value, json};

/// Screen text that several tests look for.
const ANSWER_LINE: &str = "Smallest missing number: 17";
const EXPLANATION_TITLE: &str = "Why 17 is missing";
/// The title of the grid panel, unless the grid is cropped.
const WHOLE_GRID_TITLE: &str = " Grid\n";

fn run_explain(grid: &str, flags: &str) -> ProgramOutput {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("grid"), grid).unwrap();
    let output = run_program_in(directory.path(), &format!("explain grid {flags}"), "");
    let file_count = fs::read_dir(&directory).unwrap().count();
    assert_eq!(file_count, 1, "explain created a file");
    output
}

fn get_explain_stdout(grid: &str, flags: &str) -> String {
    let output = run_explain(grid, flags);
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.stdout
}

fn get_explain_json(grid: &str, flags: &str) -> Value {
    serde_json::from_str(&get_explain_stdout(grid, &format!("--json {flags}"))).unwrap()
}

fn build_cells_json(cells: &[(u8, u8)]) -> Value {
    cells
        .iter()
        .map(|(row, column)| json!({"row": row, "column": column}))
        .collect()
}

fn find_elements<'a>(
    document: &'a Document<'a>,
    name: &'a str,
) -> impl Iterator<Item = Node<'a, 'a>> {
    document
        .descendants()
        .filter(move |node| node.has_tag_name(name))
}

fn get_integer_attribute(node: Node<'_, '_>, attribute: &str) -> usize {
    node.attribute(attribute).unwrap().parse().unwrap()
}

/// Returns the text of `svg`, with each character in the column where it is drawn.
pub fn extract_text(svg: &str) -> String {
    let document = Document::parse(svg).unwrap();
    let mut rows = BTreeMap::<usize, String>::new();
    for span in find_elements(&document, "tspan") {
        let row = rows
            .entry(get_integer_attribute(span.parent().unwrap(), "y"))
            .or_default();
        *row += &" ".repeat(get_integer_attribute(span, "x") / 10 - row.chars().count());
        *row += span.text().unwrap();
    }
    Vec::from_iter(rows.into_values()).join("\n")
}

/// Returns the characters of `svg` whose fill is `color`.
fn extract_text_with_color(svg: &str, color: &str) -> String {
    let document = Document::parse(svg).unwrap();
    let runs = find_elements(&document, "text").filter(|run| run.attribute("fill") == Some(color));
    runs.flat_map(|run| run.children())
        .filter_map(|span| span.text())
        .collect()
}

#[test]
fn json_has_the_last_frontier_that_is_not_empty() {
    let ones = build_cells_json(&[(1, 1), (3, 2), (4, 2), (4, 3), (4, 4)]);
    assert_eq!(get_explain_json(SAMPLE, "")["frontier"], ones);
    assert_eq!(
        get_explain_json(SAMPLE, "--number 16")["frontier"],
        build_cells_json(&[(2, 2)])
    );
    assert_eq!(get_explain_json("2\n2 2\n2 2\n", "")["frontier"], json!([]));
}

#[test]
fn json_has_a_walk_on_request() {
    let walk = build_cells_json(&[(1, 1), (1, 2), (1, 1), (1, 2)]);
    assert_eq!(
        get_explain_json(SAMPLE, "--number 1212 --walk")["walk"],
        walk
    );
    assert_eq!(
        get_explain_json(SAMPLE, "--walk").get("walk"),
        Some(&Value::Null)
    );
    assert_eq!(get_explain_json(SAMPLE, "--number 1212").get("walk"), None);
}

#[test]
fn a_backward_step_is_shown_in_text_and_in_svg() {
    let text = get_explain_stdout(SAMPLE, "--number 12123 --walk");
    let picture = extract_text(&get_explain_stdout(SAMPLE, "--number 12123 --walk --svg"));
    assert!(
        text.contains("1  left, back to") && text.contains("3  right to"),
        "{text}"
    );
    assert!(picture.contains("1→2←1→2→3"), "{picture}");
    assert!(get_explain_stdout(SAMPLE, "--walk").contains("There is no walk to show."));
}

#[test]
fn an_exported_svg_has_the_explanation_and_no_key_hints_or_cursor() {
    let svg = get_explain_stdout(SAMPLE, "--svg");
    let text = extract_text(&svg);
    for expected in [
        ANSWER_LINE,
        "No 1 is next to a 7.",
        EXPLANATION_TITLE,
        "A robot",
        "Those 5 cells and their neighbors: no 7",
        "1 to 16 can all be spelled",
    ] {
        assert!(text.contains(expected), "{text}");
    }
    let lowercase_text = text.to_lowercase();
    let words = Vec::from_iter(lowercase_text.split(|symbol: char| !symbol.is_alphabetic()));
    for unexpected in ["tab", "press", "quit", "search", "unsaved"] {
        assert!(!words.contains(&unexpected), "{unexpected:?} in\n{text}");
    }
    assert!(
        !lowercase_text.contains("row 1") && text.contains(WHOLE_GRID_TITLE),
        "{text}"
    );
    assert_eq!(svg, get_explain_stdout(SAMPLE, "--svg --threads 1"));
    assert_eq!(run_explain(SAMPLE, "--svg --json").status, 2);
}

#[test]
fn an_exported_svg_shows_the_whole_grid_or_crops_to_the_frontier() {
    for size in ["1", "8x14", "20", "50", "60", "2x60", "60x2"] {
        let text = extract_text(&get_explain_stdout(
            &random_grid(size, 1).to_string(),
            "--svg",
        ));
        assert!(
            text.contains("is missing") && text.contains(WHOLE_GRID_TITLE),
            "{text}"
        );
    }
    let mut rows = vec!["0".repeat(200); 200];
    rows[150].replace_range(170..171, "1");
    let svg = get_explain_stdout(&rows.join("\n"), "--svg --number 12");
    let text = extract_text(&svg);
    assert!(text.contains("rows 133–168, cols 153–188"), "{text}");
    assert!(!text.contains(WHOLE_GRID_TITLE), "{text}");
}

#[test]
fn an_exported_svg_crops_to_the_whole_of_the_longest_walk() {
    const NUMBER: &str = "1234567891234567891";
    let route = Vec::from_iter(NUMBER.chars().map(String::from)).join("→");
    for (side_length, row, column) in [(50, 1, 1), (200, 151, 101), (300, 300, 282)] {
        let mut rows = vec!["0".repeat(side_length); side_length];
        rows[row - 1].replace_range(column - 1..column + 18, NUMBER);
        let flags = format!("--svg --walk --number {NUMBER}");
        let text = extract_text(&get_explain_stdout(&rows.join("\n"), &flags));
        let row_label = row.to_string();
        let has_walk = |line: &str| {
            line.split_whitespace().next() == Some(&row_label) && line.contains(&route)
        };
        assert!(text.lines().any(has_walk), "{text}");
    }
}

/// Returns the sorted pairs of bytes that differ between two texts of equal length.
fn list_differences(left: &str, right: &str) -> Vec<(u8, u8)> {
    assert_eq!(left.len(), right.len());
    let mut pairs = Vec::from_iter(left.bytes().zip(right.bytes()).filter(|(a, b)| a != b));
    pairs.sort_unstable();
    pairs
}

#[test]
fn worksheets_of_one_size_differ_only_in_their_cells() {
    // The size, and the number of times that the SVG draws the grid without and with `--number`.
    for (size, blank_count, prefix_count) in
        [("4", 5, 4), ("10", 5, 4), ("8x14", 1, 1), ("60", 1, 1)]
    {
        let random = random_grid(size, 1);
        let mut spelling_text = random.to_string();
        let first_row_offset = spelling_text.find('\n').unwrap() + 1;
        spelling_text.replace_range(first_row_offset..first_row_offset + 5, "1 2 3");
        // Without a 1, the answer is 1 and the first frontier of 123 is empty.
        let (size_line, cells) = spelling_text.split_at(first_row_offset);
        let replace_digit = |symbol: char| match symbol {
            '1' => '7',
            '0' | '2'..='8' => '9',
            '9' => '0',
            _ => symbol,
        };
        let missing_text =
            size_line.to_owned() + &String::from_iter(cells.chars().map(replace_digit));
        let grids = [&spelling_text, &missing_text];
        let verdicts = grids.map(|grid| get_explain_json(grid, "--number 123")["spelled"].clone());
        assert_eq!(verdicts, [true, false]);

        for (flags, grid_count) in [
            ("--svg", blank_count),
            ("--svg --number 123", prefix_count),
            ("--svg --number 123 --walk", prefix_count),
            ("", 1),
            ("--number 123 --walk", 1),
        ] {
            let [left, right] =
                grids.map(|grid| get_explain_stdout(grid, &format!("--hide-answer {flags}")));
            let mut expected = list_differences(&spelling_text, &missing_text).repeat(grid_count);
            expected.sort_unstable();
            assert!(
                list_differences(&left, &right) == expected,
                "{size} {flags}"
            );
        }
    }
}

#[test]
fn a_worksheet_states_its_rules_and_its_question() {
    let cases: [(&str, &[&str]); 4] = [
        (
            "",
            &[
                "left or right",
                "may not stand still",
                "Counting from 1, what",
                "Answer: _",
            ],
        ),
        (
            "--moves king --stay --from-zero",
            &["diagonally", "may stand still", "Counting from 0, what"],
        ),
        ("--number 17", &["Can the robot spell 17? Show why"]),
        (
            "--number 17 --walk",
            &["Can the robot spell 17? Draw a walk"],
        ),
    ];
    for (flags, expected_phrases) in cases {
        let text = get_explain_stdout(SAMPLE, &format!("--hide-answer {flags}"));
        let svg = get_explain_stdout(SAMPLE, &format!("--hide-answer --svg {flags}"));
        for output in [text, extract_text(&svg)] {
            let unwrapped = Vec::from_iter(output.split_whitespace()).join(" ");
            for expected in expected_phrases {
                assert!(unwrapped.contains(expected), "no {expected:?} in\n{output}");
            }
        }
    }
}

#[test]
fn a_worksheet_rejects_json_and_a_grid_that_the_svg_cannot_hold() {
    assert_eq!(run_explain(SAMPLE, "--hide-answer --json").status, 2);
    for size in ["61x3", "3x61"] {
        let grid = random_grid(size, 1).to_string();
        let output = run_explain(&grid, "--hide-answer --svg");
        assert_eq!((output.status, &*output.stdout), (1, ""));
        assert!(
            output.stderr.contains("at most 60 rows and 60 columns"),
            "{}",
            output.stderr
        );
        assert_eq!(run_explain(&grid, "--hide-answer").status, 0);
    }
}

#[test]
fn the_text_and_the_svg_of_explain_give_both_halves_of_the_proof() {
    let grid = random_grid("50", 7).to_string();
    let text = get_explain_stdout(&grid, "");
    let picture = extract_text(&get_explain_stdout(&grid, "--svg"));
    let cases = [
        (
            text,
            [
                "11 88 cells 104",
                "118 26 cells 35",
                "The 26 cells after 118",
                "1 cell, after 1159",
            ],
        ),
        (
            picture,
            [
                "241 › 88 › 26 › 0 cells",
                "walks that spell it 241 104 35 0",
                "Those 26 cells",
                "fewest cells left",
            ],
        ),
    ];
    for (output, expected_phrases) in cases {
        let words = Vec::from_iter(output.split_whitespace()).join(" ");
        for expected in expected_phrases
            .into_iter()
            .chain(["1 to 1179 can all be spelled"])
        {
            assert!(words.contains(expected), "no {expected:?} in\n{output}");
        }
    }
}
