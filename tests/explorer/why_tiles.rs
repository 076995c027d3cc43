//! The tiles of the Why view, which show each frontier cell among its neighbors.

use digitwalk::grid::{Cell, Digit, Grid, Rules};
use proptest::prelude::*;
use ratatui::{layout::Position, style::Modifier};

use crate::{
    driver::Explorer,
    support::{any_grid, any_rules, create_seeded_config, reference_solver},
};

/// Returns the center of each tile, in reading order.
fn find_tiles(explorer: &Explorer) -> Vec<Position> {
    let (_, heading_row) = explorer.find_text("neighbors:");
    let is_center = |position: &Position| {
        let cell = &explorer.buffer[*position];
        let is_cursor = cell.modifier.contains(explorer.theme.cursor.add_modifier);
        position.y > heading_row && (is_cursor || Some(cell.bg) == explorer.theme.frontier.bg)
    };
    explorer
        .app
        .layout
        .view
        .positions()
        .filter(is_center)
        .collect()
}

/// Returns the nine characters of each tile.
fn parse_tiles(explorer: &Explorer) -> Vec<String> {
    let parse_tile = |Position { x, y }| {
        (0..9)
            .map(|index| explorer.buffer[(x + index % 3 - 1, y + index / 3 - 1)].symbol())
            .collect()
    };
    find_tiles(explorer).into_iter().map(parse_tile).collect()
}

/// Returns the nine characters of the tile of `cell`.
fn build_expected_tile(grid: &Grid, rules: Rules, cell: Cell) -> String {
    let around = (0..9).map(|index| {
        Cell::new(
            (cell.row + index / 3).wrapping_sub(1),
            (cell.column + index % 3).wrapping_sub(1),
        )
    });
    let is_shown =
        |to| grid.size().contains(to) && (to == cell || reference_solver::is_move(rules, cell, to));
    around
        .map(|to| {
            if is_shown(to) {
                grid[to].map_or(' ', Digit::to_char)
            } else {
                ' '
            }
        })
        .collect()
}

fn parse_next_digits(explorer: &Explorer) -> String {
    let text = explorer.get_text(explorer.app.layout.view);
    let (_, rest) = text.split_once("Next to th").expect(&text);
    rest.lines()
        .next()
        .and_then(|line| line.split([':', ',']).nth(1))
        .unwrap()
        .chars()
        .filter(char::is_ascii_digit)
        .collect()
}

proptest! {
    #![proptest_config(create_seeded_config(80))]

    #[test]
    fn the_tiles_and_next_digits_match_the_reference_solver(grid in any_grid(14), rules in any_rules()) {
        // The pictures of a taller grid leave no room for tiles.
        prop_assume!(grid.size().rows() <= 20);
        let answer = reference_solver::answer(&grid, rules);
        prop_assume!(answer >= 10);
        let prefix = answer / 10;
        let frontier = reference_solver::compute_frontier(&grid, rules, prefix, None);
        let mut explorer = Explorer::open_grid(grid.clone(), rules);
        explorer.resize_terminal(120, 12);

        let expected_digits: String = (0..10)
            .filter(|digit| reference_solver::can_spell(&grid, rules, prefix * 10 + digit))
            .map(|digit| digit.to_string())
            .collect();
        prop_assert_eq!(parse_next_digits(&explorer), expected_digits);

        let expected_tiles: Vec<_> = frontier.iter().map(|&cell| build_expected_tile(&grid, rules, cell)).collect();
        let tiles = parse_tiles(explorer.resize_terminal(160, 64));
        if tiles.len() < expected_tiles.len() {
            explorer.assert_contains(&format!("Cells 1–{} of {} ", tiles.len(), frontier.len()));
        }
        prop_assert_eq!(&tiles[..], &expected_tiles[..tiles.len()]);
    }
}

#[test]
fn tab_shows_the_tile_of_each_of_sixty_cells_beside_any_grid() {
    for (rows, columns) in [(4, 15), (20, 20), (50, 50), (53, 53), (300, 300)] {
        let get_digit = |index| if index < 60 { "1" } else { "2" };
        let text: String = (0..rows * columns).map(get_digit).collect();
        let grid: Grid = format!("{rows} {columns}\n{text}").parse().unwrap();
        let mut explorer = Explorer::open_grid(grid, Rules::default());
        explorer.resize_terminal(120, 36).press_keys("/13<Enter>");
        for _ in 0..60 {
            let tiles = find_tiles(explorer.press_keys("<Tab>"));
            let is_cursor =
                |&&tile: &&Position| explorer.buffer[tile].modifier.contains(Modifier::REVERSED);
            assert_eq!(
                tiles.iter().filter(is_cursor).count(),
                1,
                "\n{}",
                explorer.screen_text()
            );
        }
    }
}

#[test]
fn tab_and_a_click_go_to_a_cell_and_the_pages_follow() {
    let mut explorer = Explorer::open_random("50", 7);
    let tiles = find_tiles(explorer.resize_terminal(120, 36).press_keys("["));
    let cells = explorer.list_frontier_cells();
    explorer
        .assert_contains(&format!("Cells 1–{} of 88", tiles.len()))
        .click_position(tiles[2].into());
    assert_eq!(explorer.app.model().cursor(), cells[2]);
    explorer
        .press_keys("<BackTab><BackTab><BackTab>")
        .assert_contains("–88 of 88");
    assert_eq!(explorer.app.model().cursor(), cells[87]);
    assert_eq!(find_tiles(&explorer).len(), 87 % tiles.len() + 1);
}

#[test]
fn the_reference_case_shows_all_26_cells_at_80_by_24() {
    let mut explorer = Explorer::open_random("50", 7);
    explorer.assert_contains("Those 26 cells and their neighbors: no 0");
    let tiles = parse_tiles(&explorer);
    assert_eq!(tiles.len(), 26);
    assert!(!tiles.concat().contains('0'));
}
