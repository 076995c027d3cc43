//! What each view looks like, and that it draws at any size.

use crossterm::event::Event;
use digitwalk::tui::Theme;
use insta::assert_snapshot;
use ratatui::style::{Color, Modifier};

use crate::{driver::Explorer, events::parse_keys};

/// Each view and dialog, and the keys that open it.
const VIEWS: &[(&str, &str)] = &[
    ("why", ""),
    ("walk", "/1267<Enter>w"),
    ("edited", "7205"),
    ("edits", "v"),
    ("statistics", "?Statistics:<Enter>"),
    ("critical_number", "?one edit can lose<Enter>"),
    ("number_entry", "/111"),
    ("help", "?"),
    ("help_search", ":row"),
    ("rules", "?rules<Enter>"),
    ("examples", "Rb"),
    ("new_grid", "R"),
    ("form_error", "?go to a cell<Enter>x<Enter>"),
    ("quit", "7q"),
];

#[test]
fn each_view_at_80_by_24() {
    for (name, keys) in VIEWS {
        assert_snapshot!(
            *name,
            Explorer::open_sample().press_keys(keys).screen_text()
        );
    }
}

#[test]
fn a_large_terminal_and_a_small_one() {
    assert_snapshot!(
        "large",
        Explorer::open_sample()
            .resize_terminal(160, 48)
            .screen_text()
    );
    assert_snapshot!(
        "large_grid",
        Explorer::open_random("50", 1)
            .resize_terminal(160, 48)
            .screen_text()
    );
    assert_snapshot!(
        "small",
        Explorer::open_sample()
            .resize_terminal(44, 20)
            .screen_text()
    );
    Explorer::open_sample()
        .resize_terminal(30, 1)
        .assert_contains("Smallest missing number: 17");
}

#[test]
fn an_eight_digit_answer_fits_80_by_24() {
    assert_snapshot!(
        "eight_digits",
        Explorer::open_random("1000", 1).screen_text()
    );
}

#[test]
fn all_of_50_by_50_fits_a_large_terminal() {
    let mut explorer = Explorer::open_random("50", 1);
    let viewport = &explorer.resize_terminal(160, 61).app.model().viewport;
    assert_eq!(
        (
            viewport.count_visible_rows(),
            viewport.count_visible_columns()
        ),
        (50, 50)
    );
}

#[test]
fn a_view_that_is_too_costly_says_so() {
    Explorer::open_random("1x1100000", 1)
        .show_view("Edits")
        .assert_contains("too long")
        .show_view("Statistics")
        .assert_contains("too long")
        .run_command("one edit can lose")
        .assert_contains("too large");
}

#[test]
fn every_view_draws_at_every_size() {
    let widths = (0..14).chain([20, 37, 62, 63, 67, 80, 100, 500]);
    let sizes: Vec<_> = widths
        .flat_map(|width| {
            (0..15)
                .chain([24, 33, 40, 150])
                .map(move |height| (width, height))
        })
        .collect();
    for keys in VIEWS
        .iter()
        .map(|(_, keys)| *keys)
        .chain(["OO", "/1111111111111111111<Enter>wz"])
    {
        for mut explorer in [Explorer::open_sample(), Explorer::open_random("9x70", 1)] {
            explorer.press_keys(keys);
            for &(width, height) in &sizes {
                explorer.resize_terminal(width, height);
                if width >= 37 && height >= 1 && explorer.app.dialog.is_none() {
                    explorer.assert_contains("Smallest missing number: ");
                }
            }
        }
    }
}

#[test]
fn the_grid_and_the_proof_in_their_styles() {
    assert_snapshot!("styled", Explorer::open_sample().styled_screen_text());
    assert_snapshot!(
        "styled_50",
        Explorer::open_random("50", 7)
            .press_keys("<Tab><Tab>")
            .styled_screen_text()
    );
}

#[test]
fn without_color_the_highlights_still_differ() {
    let mut explorer = Explorer::open_sample();
    explorer.theme = Theme::new(false);
    explorer.press_keys("lll").assert_contains("[4]");
    assert!(
        explorer
            .buffer
            .content
            .iter()
            .all(|cell| cell.fg == Color::Reset && cell.bg == Color::Reset)
    );
    let look = |row: &str| explorer.buffer[explorer.find_text(row)].modifier;
    assert!(
        look("1   2   3  [4]").contains(Modifier::REVERSED),
        "the frontier"
    );
    assert_eq!(look("6   7   8"), Modifier::UNDERLINED, "one step away");
    assert_eq!(look("7   8"), Modifier::empty(), "the rest");
}

#[test]
fn no_key_moves_a_frame() {
    const KEYS: &str = "7pnN[]w?one edit can lose<Enter>v<Enter>vvv/12<Enter>zzzz<Tab>  \
        ?play digit by digit<Enter><Esc>ruUOO<Esc><Esc>?rules<Enter><Enter><Esc>?mouse<Enter>";
    let corners = |explorer: &Explorer| {
        let is_corner =
            |cell: &&ratatui::buffer::Cell| ["╭", "╮", "╰", "╯"].contains(&cell.symbol());
        let frames = explorer.app.layout;
        let panels = [frames.grid, frames.view]
            .into_iter()
            .filter(|panel| !panel.is_empty());
        let ends =
            panels.flat_map(|panel| [(panel.x, panel.y), (panel.right() - 1, panel.bottom() - 1)]);
        ends.filter(|&end| is_corner(&&explorer.buffer[end]))
            .collect::<Vec<_>>()
    };
    for (size, columns, rows) in [
        ("4", 80, 24),
        ("50", 80, 24),
        ("20", 120, 36),
        ("4", 160, 48),
        ("50", 160, 48),
    ] {
        let mut explorer = Explorer::open_random(size, 1);
        let at_first = corners(explorer.resize_terminal(columns, rows));
        assert!(at_first.len() >= 4);
        for key in parse_keys(KEYS) {
            // Both before the results come, and after.
            if explorer.send_event(Event::Key(key)).app.dialog.is_none() {
                assert_eq!(corners(&explorer), at_first, "{key:?}");
                assert_eq!(corners(explorer.wait_until_idle()), at_first, "{key:?}");
            }
        }
    }
}

#[test]
fn tabs_and_the_help_list_lead_to_every_view() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("vv")
        .assert_contains("17 beats")
        .click_text("Edits")
        .assert_contains("edits raise the answer");
    explorer
        .press_keys(":why<Enter>")
        .assert_contains("Why 17 is missing")
        .press_keys(":no such thing<Enter>")
        .assert_contains("╭ Help");
    explorer
        .press_keys("<Esc>:delete col<Enter>")
        .assert_grid("234/678/154/111");
}

#[test]
fn exactly_three_views_are_permanent() {
    let get_tab_names = |explorer: &Explorer| -> Vec<String> {
        let border = explorer.get_text(explorer.app.layout.view.rows().next().unwrap());
        let names = border.split(|symbol: char| !symbol.is_alphabetic());
        names
            .filter(|name| !name.is_empty())
            .map(String::from)
            .collect()
    };
    let mut explorer = Explorer::open_sample();
    assert_eq!(get_tab_names(&explorer), ["Why", "Edits", "Statistics"]);
    for text in ["edits raise the answer", "17 beats", "Why 17 is missing"] {
        explorer
            .assert_lacks(text)
            .press_keys("v")
            .assert_contains(text);
    }
    explorer.resize_terminal(120, 36).press_keys("OO");
    assert_eq!(get_tab_names(&explorer)[3..], ["Optimizer"]);
}

#[test]
fn arrows_and_digits_edit_the_grid_in_every_view() {
    for name in ["Why", "Edits", "Statistics"] {
        Explorer::open_sample()
            .show_view(name)
            .press_keys("<Down><Right>0")
            .assert_grid("1234/3078/0154/9111")
            .assert_contains("? help")
            .assert_contains("q quit");
    }
}

#[test]
fn a_short_panel_shows_the_selected_row() {
    Explorer::open_sample()
        .resize_terminal(60, 18)
        .press_keys("v")
        .assert_contains("▸ row 1, column 3");
}

#[test]
fn edits_counts_and_reaches_every_edit_that_helps() {
    let mut explorer = Explorer::open_random("20", 3);
    explorer
        .show_view("Edits")
        .assert_contains("82 edits raise the answer; 81 tie at 209.");
    let marked_cells = explorer.list_frontier_cells();
    let mut visited_cells =
        Vec::from_iter((0..82).map(|_| explorer.press_keys("<Tab>").app.model().cursor()));
    visited_cells.sort_unstable();
    visited_cells.dedup();
    assert_eq!(visited_cells, marked_cells);
}

#[test]
fn a_drop_in_the_answer_is_shown_beside_another_message() {
    Explorer::open_sample()
        .press_keys("<Down><Down><Down><End>7")
        .assert_contains("That was the last cell")
        .assert_contains("17 → 14");
}

#[test]
fn a_dialog_dims_the_screen_and_help_finds_synonyms() {
    for query in ["dfs", "depth"] {
        let mut explorer = Explorer::open_sample();
        explorer
            .press_keys(&format!("?{query}"))
            .assert_lacks("Nothing has those words");
        assert_eq!(
            explorer.buffer[explorer.find_text("Smallest")].modifier,
            Modifier::DIM
        );
    }
}

#[test]
fn a_panel_of_120_by_12_shows_the_grid_in_the_explorer_and_in_a_lesson() {
    let mut explorer = Explorer::open_sample();
    explorer
        .resize_terminal(120, 12)
        .assert_answer(17)
        .assert_contains("9  1  1  1");
    explorer.press_keys("t").assert_contains("9  1  1  1");
}

#[test]
fn the_footer_is_one_line_that_grows_with_the_window() {
    let mut explorer = Explorer::open_random("50", 7);
    explorer.assert_contains("q quit").assert_lacks("zoom out");
    explorer
        .resize_terminal(160, 48)
        .assert_contains("zoom out")
        .assert_contains("cols 1–50");
    assert_eq!(explorer.app.layout.key_hints.height, 1);
}
