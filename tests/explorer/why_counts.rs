//! The counts of cells and of walks in the Why view, and its pictures, against the reference solver.

use std::collections::BTreeSet;

use digitwalk::grid::{Cell, Rules};
use proptest::{prelude::*, sample::select};
use ratatui::layout::{Margin, Position, Rect};

use crate::{
    driver::Explorer,
    support::{any_grid, any_rules, create_seeded_config, random_grid, reference_solver},
};

const TERMINAL_SIZES: [(u16, u16); 3] = [(80, 24), (120, 36), (160, 48)];

/// Returns the area of each picture with its border, in reading order.
fn find_cards(explorer: &Explorer) -> Vec<Rect> {
    let panel = explorer.app.layout.view.inner(Margin::new(1, 1));
    let has_symbol = |x, y, symbols: &str| symbols.contains(explorer.buffer[(x, y)].symbol());
    let find_card = |Position { x, y }| {
        let right = (x..panel.right()).find(|&x| has_symbol(x, y, "╮"))?;
        let bottom = (y..panel.bottom()).find(|&y| has_symbol(x, y, "╰"))?;
        Some(Rect::new(x, y, right - x + 1, bottom - y + 1))
    };
    let corners = panel
        .positions()
        .filter(|corner| has_symbol(corner.x, corner.y, "╭"));
    corners.filter_map(find_card).collect()
}

/// Parses a label such as `5 cells`, `241`, `no cell` or `none`.
fn parse_count(label: &str) -> usize {
    let digits: String = label.chars().filter(char::is_ascii_digit).collect();
    if label.contains("no") {
        0
    } else {
        digits.parse().expect(label)
    }
}

/// Returns the numbers of the rows of the count table that start with one of `labels`.
fn parse_table_rows(explorer: &Explorer, labels: [&str; 2]) -> Vec<usize> {
    let text = explorer.get_text(explorer.app.layout.view.inner(Margin::new(1, 1)));
    let rows = text.lines().filter(|line| {
        labels
            .iter()
            .any(|label| line.trim_start().starts_with(label))
    });
    let words = rows.flat_map(str::split_whitespace);
    words.filter_map(|word| word.parse().ok()).collect()
}

/// Returns the counts of cells, from the table or else from the borders of the pictures.
fn parse_counts(explorer: &Explorer) -> Vec<usize> {
    let counts = parse_table_rows(explorer, ["the robot can be on", "cells "]);
    if !counts.is_empty() {
        return counts;
    }
    let get_label = |card: Rect| explorer.get_text(card.rows().next_back().unwrap());
    let cards = find_cards(explorer).into_iter();
    cards.map(|card| parse_count(&get_label(card))).collect()
}

/// Returns the counts of walks, from the table or else from under the pictures.
fn parse_walk_counts(explorer: &Explorer) -> Vec<usize> {
    let counts = parse_table_rows(explorer, ["walks that spell it", "walks "]);
    if !counts.is_empty() {
        return counts;
    }
    let get_label = |card: Rect| {
        explorer.get_text(Rect {
            y: card.bottom(),
            height: 1,
            ..card
        })
    };
    let cards = find_cards(explorer).into_iter();
    cards.map(|card| parse_count(&get_label(card))).collect()
}

/// Returns the frontier of each prefix of `number`, up to the first empty one.
fn compute_frontiers(explorer: &Explorer, number: u64) -> Vec<BTreeSet<Cell>> {
    let (workspace, digits) = (&explorer.app.model().workspace, number.to_string());
    let mut frontiers = Vec::new();
    for length in 1..=digits.len() {
        let prefix = digits[..length].parse().unwrap();
        frontiers.push(reference_solver::compute_frontier(
            workspace.grid(),
            workspace.rules(),
            prefix,
            None,
        ));
        if frontiers[length - 1].is_empty() {
            break;
        }
    }
    frontiers
}

fn compute_counts(explorer: &Explorer, number: u64) -> Vec<usize> {
    compute_frontiers(explorer, number)
        .iter()
        .map(BTreeSet::len)
        .collect()
}

#[track_caller]
fn assert_counts_at_every_size(explorer: &mut Explorer, expected: &[usize]) {
    for (columns, rows) in TERMINAL_SIZES {
        explorer.resize_terminal(columns, rows);
        assert_eq!(
            parse_counts(explorer),
            expected,
            "\n{}",
            explorer.screen_text()
        );
    }
}

#[test]
fn the_sample_shows_every_count() {
    assert_counts_at_every_size(&mut Explorer::open_sample(), &[5, 0]);
}

#[test]
fn a_spelled_number_shows_counts_of_distinct_cells() {
    assert_counts_at_every_size(
        Explorer::open_sample().press_keys("/1115<Enter>"),
        &[5, 4, 4, 1],
    );
}

#[test]
fn a_random_50_by_50_grid_shows_every_count() {
    assert_counts_at_every_size(&mut Explorer::open_random("50", 7), &[241, 88, 26, 0]);
}

#[test]
fn deep_50_shows_every_count() {
    let mut explorer = Explorer::open_sample();
    explorer.press_keys("Rb").click_text("deep-50");
    let expected = compute_counts(&explorer, 100_024);
    assert_eq!(expected.len(), 6);
    assert_counts_at_every_size(&mut explorer, &expected);
}

#[test]
fn brackets_reach_every_count_of_a_19_digit_candidate() {
    for mut explorer in [Explorer::open_sample(), Explorer::open_random("50", 7)] {
        let expected = compute_counts(&explorer, 1_111_111_111_111_111_117);
        assert_eq!(expected.len(), 19);
        explorer.press_keys("/1111111111111111117<Enter>");
        let mut pages = Vec::from_iter((0..18).map(|_| parse_counts(explorer.press_keys("]"))));
        pages.dedup();
        assert_eq!(pages.concat(), expected, "\n{}", explorer.screen_text());
    }
}

#[test]
fn a_random_50_by_50_grid_shows_the_walks_under_the_cells() {
    assert_eq!(
        parse_walk_counts(&Explorer::open_random("50", 7)),
        [241, 104, 35, 0]
    );
}

#[test]
fn two_prefixes_with_one_frontier_are_named() {
    Explorer::open_sample()
        .assert_lacks("same cells")
        .press_keys("/111<Enter>")
        .assert_contains("11, 111: same cells");
}

#[test]
fn the_five_digit_search_is_called_wrong_only_where_it_is() {
    let warning = "five-digit search is wrong";
    Explorer::open_random("50", 7)
        .assert_lacks(warning)
        .press_keys("Rbdeep<Enter>")
        .assert_contains(warning);
}

#[test]
fn an_edit_redraws_the_counts() {
    let mut explorer = Explorer::open_sample();
    assert_eq!(parse_counts(explorer.press_keys("/11<Enter>")), [5, 4]);
    assert_eq!(parse_counts(explorer.press_keys("l1")), [6, 6]);
}

#[test]
fn a_small_grid_grows_with_the_window_and_no_picture_is_larger() {
    let mut explorer = Explorer::open_sample();
    let [small, large] = [(80, 24), (160, 48)].map(|(columns, rows)| {
        let card = find_cards(explorer.resize_terminal(columns, rows))[0];
        let cell_areas = explorer
            .app
            .model()
            .viewport
            .visible_cells()
            .map(|(_, area)| area);
        let grid_area = cell_areas.reduce(Rect::union).unwrap();
        assert!(card.area() <= grid_area.area(), "{card} beside {grid_area}");
        grid_area.area()
    });
    assert!(large >= 4 * small, "{small} and {large} characters");
}

#[test]
fn braille_pictures_appear_only_where_they_keep_the_density() {
    for (size, expected_count) in [("50", 3), ("300", 0)] {
        let mut explorer = Explorer::open_random(size, 7);
        assert_eq!(find_cards(&explorer).len(), 0);
        assert_eq!(
            find_cards(explorer.resize_terminal(160, 48)).len(),
            expected_count
        );
    }
}

#[test]
fn brackets_select_every_prefix_and_the_grid_follows() {
    let mut explorer = Explorer::open_random("50", 7);
    let frontiers = compute_frontiers(&explorer, 1180);
    for (key, expected_index) in [("]", 0), ("]", 1), ("[", 0), ("[", 2)] {
        explorer.press_keys(key);
        for (cell, area) in explorer.app.model().viewport.visible_cells() {
            let is_highlighted = area
                .positions()
                .any(|position| Some(explorer.buffer[position].bg) == explorer.theme.frontier.bg);
            assert_eq!(
                is_highlighted,
                frontiers[expected_index].contains(&cell),
                "{cell} at step {expected_index}"
            );
        }
    }
}

#[test]
fn a_click_on_a_picture_selects_its_prefix() {
    Explorer::open_sample()
        .press_keys("/115<Enter>")
        .click_text("4 cells")
        .assert_contains("robot can be here after 11 ");
}

proptest! {
    #![proptest_config(create_seeded_config(80))]

    #[test]
    fn the_counts_match_the_reference_solver(
        grid in any_grid(30),
        rules in any_rules(),
        number in prop::option::of(prop_oneof![1..1000_u64, 1..100_000_u64]),
        (columns, rows) in select(&TERMINAL_SIZES),
    ) {
        let mut explorer = Explorer::open_grid(grid.clone(), rules);
        explorer.resize_terminal(columns, rows);
        if let Some(number) = number {
            explorer.press_keys(&format!("/{number}<Enter>"));
        }
        let number = number.or(explorer.candidate()).unwrap();
        let expected = compute_counts(&explorer, number);
        prop_assert_eq!(parse_counts(&explorer), &expected[..], "{}", explorer.screen_text());
        let prefixes = (1..=expected.len()).map(|length| number.to_string()[..length].parse().unwrap());
        let walk_counts = prefixes.map(|prefix| reference_solver::count_walks(&grid, rules, prefix) as usize);
        prop_assert_eq!(parse_walk_counts(&explorer), Vec::from_iter(walk_counts), "{}", explorer.screen_text());
    }

    #[test]
    fn a_picture_of_a_small_grid_shows_the_frontier_cells(seed in any::<u64>(), number in 1..1000_u64) {
        let grid = random_grid("5", seed);
        let mut explorer = Explorer::open_grid(grid.clone(), Rules::default());
        explorer.resize_terminal(120, 36).press_keys(&format!("/{number}<Enter>"));
        let parse_picture = |card: Rect| -> Vec<bool> {
            let text = explorer.get_text(card.inner(Margin::new(1, 1)));
            text.split_whitespace().map(|symbol| symbol != "·").collect()
        };
        let build_picture = |frontier: BTreeSet<Cell>| -> Vec<bool> {
            grid.size().cells().map(|cell| frontier.contains(&cell)).collect()
        };
        let actual: Vec<_> = find_cards(&explorer).into_iter().map(parse_picture).collect();
        let expected: Vec<_> = compute_frontiers(&explorer, number).into_iter().map(build_picture).collect();
        prop_assert_eq!(actual, expected, "{}", explorer.screen_text());
    }
}
