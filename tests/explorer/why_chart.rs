//! The chart of the Why view, which shows that nothing below the answer is missing.

use digitwalk::grid::Rules;
use proptest::prelude::*;
use ratatui::{layout::Position, style::Modifier};

use crate::{
    driver::Explorer,
    support::{any_grid, any_rules, create_seeded_config, random_grid, reference_solver},
};

const EIGHTHS: &str = "▁▂▃▄▅▆▇█";

/// Returns the foot and the height in eighths of a row of each column that has a bar.
fn find_bars(explorer: &Explorer) -> Vec<(Position, usize)> {
    let panel = explorer.app.layout.view;
    let count_eighths = |position: Position| {
        let index = EIGHTHS
            .chars()
            .position(|bar| explorer.buffer[position].symbol().starts_with(bar));
        // A label inside a bar is in reverse video.
        let cell = &explorer.buffer[position];
        let is_label =
            cell.modifier.contains(Modifier::REVERSED) && Some(cell.fg) == explorer.theme.accent.fg;
        index.map_or(8 * usize::from(is_label), |index| index + 1)
    };
    let bars = panel.columns().map(|column| {
        let foot = Position::new(column.x, panel.bottom() - 3);
        (foot, column.positions().map(count_eighths).sum())
    });
    bars.filter(|&(_, height)| height > 0).collect()
}

fn measure_frontier(explorer: &Explorer, number: u64) -> usize {
    let workspace = &explorer.app.model().workspace;
    reference_solver::compute_frontier(workspace.grid(), workspace.rules(), number, None).len()
}

#[test]
fn the_sample_has_a_bar_for_each_number_as_high_as_its_frontier() {
    let mut explorer = Explorer::open_sample();
    explorer.assert_contains("1 to 16 can all be spelled");
    let mut numbers = Vec::new();
    for (foot, height) in find_bars(&explorer) {
        let number = explorer.click_position(foot.into()).candidate().unwrap();
        // The largest frontier has 5 cells, and its bar has 2 rows.
        let expected = (16.0 * measure_frontier(&explorer, number) as f64 / 5.0).round();
        assert_eq!(height as f64, expected, "the bar of {number}");
        numbers.push(number);
    }
    numbers.dedup();
    assert_eq!(numbers, Vec::from_iter(1..=16));
}

#[test]
fn a_click_on_a_range_shows_its_number_with_the_fewest_cells() {
    let mut explorer = Explorer::open_random("50", 7);
    for minimum in ["≥236", "≥63", "≥8", "≥1 "] {
        explorer.assert_contains(minimum);
    }
    let (foot, _) = *find_bars(&explorer).last().unwrap();
    let expected = (1160..1180).min_by_key(|&number| measure_frontier(&explorer, number));
    assert_eq!(explorer.click_position(foot.into()).candidate(), expected);
    let zero = explorer.find_text("1000–1179 1180");
    explorer
        .click_position((zero.0 + 11, zero.1))
        .assert_contains("Why 1180 is missing");
}

#[test]
fn no_key_moves_a_panel_or_the_chart() {
    let mut explorer = Explorer::open_grid(random_grid("50", 7), Rules::default());
    let get_positions = |explorer: &Explorer| {
        (
            explorer.app.layout,
            explorer.find_text("can all be spelled").1,
        )
    };
    let expected = get_positions(&explorer);
    for keys in [
        "p",
        "[",
        "nn",
        "/1111111111111111117<Enter>",
        "<Esc>5",
        "r",
        "w",
        "w",
        "vvv",
    ] {
        assert_eq!(
            get_positions(explorer.press_keys(keys)),
            expected,
            "after {keys}"
        );
    }
}

proptest! {
    #![proptest_config(create_seeded_config(30))]

    #[test]
    fn bars_are_ordered_like_the_frontiers_of_their_numbers(grid in any_grid(14), rules in any_rules()) {
        let mut explorer = Explorer::open_grid(grid, rules);
        let mut bars = Vec::new();
        for (foot, height) in find_bars(explorer.resize_terminal(100, 36)) {
            let number = explorer.click_position(foot.into()).candidate().unwrap();
            bars.push((measure_frontier(&explorer, number), height));
        }
        bars.sort_unstable();
        prop_assert!(bars.iter().all(|&(frontier_size, _)| frontier_size > 0));
        prop_assert!(bars.is_sorted_by_key(|&(_, height)| height), "{:?}", bars);
    }
}
