//! Moving the cursor, scrolling and zooming.

use crossterm::event::MouseEventKind;

use crate::{driver::Explorer, events::create_mouse_event};

#[test]
fn a_large_grid_scrolls_under_its_rulers() {
    let mut explorer = Explorer::open_random("300", 1);
    explorer
        .run_command("to the bottom edge")
        .press_keys("<End>")
        .assert_contains("row 300, column 300")
        .assert_contains("│300 ")
        .run_command("go to a cell")
        .press_keys("150 7<Enter>")
        .assert_contains("│150 ");
    explorer
        .send_event(create_mouse_event(MouseEventKind::ScrollDown, 5, 5))
        .assert_contains("row 153, column 7");
    explorer
        .run_command("go to a cell")
        .press_keys("0 1<Enter>")
        .assert_contains("rows run from 1 to 300");
}

#[test]
fn tab_visits_every_highlighted_cell_in_turn() {
    let mut explorer = Explorer::open_random("50", 1);
    let frontier = explorer.list_frontier_cells();
    for cell in frontier.iter().chain(&frontier[..1]) {
        explorer
            .press_keys("<Tab>")
            .assert_contains(&cell.to_string());
    }
    explorer
        .press_keys("<BackTab>")
        .assert_contains(&frontier[frontier.len() - 1].to_string());
}

#[test]
fn the_mouse_picks_cells_and_numbers_until_it_is_off() {
    let mut explorer = Explorer::open_sample();
    explorer
        .click_text("8  ")
        .assert_contains("row 2, column 4")
        .click_text("19 ✓")
        .assert_contains("Why 19 can be spelled");
    explorer
        .run_command("mouse on or off")
        .click_text("20 ✗")
        .assert_contains("Why 19");
}

#[test]
fn a_large_random_grid_opens_on_a_frontier_cell() {
    let explorer = Explorer::open_random("300", 1);
    assert_eq!(explorer.list_frontier_cells().len(), 19);
    assert!(explorer.has_grid_cell_with_style(explorer.theme.frontier));
}

/// Presses `z` until the panel shows the whole grid as pixels.
fn zoom_to_overview(explorer: &mut Explorer) {
    let is_reached = (0..4).any(|_| explorer.press_keys("z").screen_text().contains("All of "));
    assert!(
        is_reached,
        "no overview after 4 presses of z:\n{}",
        explorer.screen_text()
    );
}

#[test]
fn zooming_out_ends_in_the_whole_grid_and_then_starts_over() {
    for (size, title) in [
        ("50", "All of 50×50"),
        ("300", "All of 300×300"),
        ("2x900", "All of 2×900"),
    ] {
        let mut explorer = Explorer::open_random(size, 1);
        let old_screen = explorer.screen_text();
        zoom_to_overview(&mut explorer);
        explorer.assert_contains(title);
        assert!(
            explorer.get_text(explorer.app.layout.grid).contains('+'),
            "no cursor for {size}"
        );
        assert_eq!(explorer.press_keys("z").screen_text(), old_screen);
    }
}

#[test]
fn a_click_in_the_overview_moves_the_cursor_there() {
    let mut explorer = Explorer::open_random("300", 1);
    zoom_to_overview(&mut explorer);
    let positions = explorer.app.layout.grid.positions();
    let bottom_right = positions
        .filter(|&position| explorer.buffer[position].symbol() == "·")
        .last()
        .unwrap();
    let cursor = explorer
        .click_position(bottom_right.into())
        .assert_lacks("All of ")
        .app
        .model()
        .cursor();
    assert!(cursor.row > 270 && cursor.column > 270, "{cursor}");
    assert!(explorer.app.model().viewport.is_visible(cursor));
}

#[test]
fn a_click_on_a_frontier_pixel_goes_to_a_frontier_cell() {
    let mut explorer = Explorer::open_random("300", 1);
    zoom_to_overview(&mut explorer);
    let old_cursor = explorer.app.model().cursor();
    let is_pixel = |symbol: &str| "▘▝▖▗".contains(symbol);
    let pixel = explorer
        .app
        .layout
        .grid
        .positions()
        .find(|&position| is_pixel(explorer.buffer[position].symbol()))
        .unwrap();
    let cursor = explorer.click_position(pixel.into()).app.model().cursor();
    assert_ne!(cursor, old_cursor);
    assert!(explorer.list_frontier_cells().contains(&cursor));
}

#[test]
fn a_narrow_title_names_both_visible_ranges() {
    Explorer::open_random("50", 7).assert_contains(", cols ");
    Explorer::open_random("300", 1)
        .press_keys("p")
        .assert_contains("r 126–140, c 287–295");
}
