//! The record for the grid's size and rules, and the list of examples.

use crate::driver::Explorer;

#[test]
fn the_record_follows_the_size_and_the_rules() {
    let mut explorer = Explorer::open_random("5", 1);
    explorer
        .assert_lacks("Record")
        .show_view("Optimizer")
        .assert_contains("Record for 5×5: 58, proved")
        .press_keys("-")
        .assert_contains("Record for 4×4: 33, proved")
        .press_keys("u")
        .run_command("insert a row below")
        .assert_lacks("Record for")
        .press_keys("u")
        .run_command("rules")
        .press_keys("<Enter><Esc>")
        .assert_contains(": 99");
}

#[test]
fn the_bound_is_shown_only_within_twice_the_record() {
    Explorer::open_random("8", 1)
        .show_view("Optimizer")
        .assert_contains("at most 467");
    Explorer::open_random("50", 1)
        .show_view("Optimizer")
        .assert_contains("Record for 50×50: ")
        .assert_lacks("at most");
}

#[test]
fn the_record_opens_by_key_or_click_and_undo_returns_to_the_work() {
    let mut explorer = Explorer::open_random("5", 1);
    let edited_grid = explorer
        .press_keys("123")
        .app
        .model()
        .workspace
        .grid()
        .clone();
    explorer
        .press_keys("Rb<Enter>")
        .assert_answer(58)
        .assert_contains("Press u to go back");
    assert_eq!(
        *explorer.press_keys("u").app.model().workspace.grid(),
        edited_grid
    );
    explorer
        .show_view("Optimizer")
        .click_text("Record for")
        .assert_answer(58)
        .assert_contains("dense-5");
}

#[test]
fn reaching_the_record_is_announced_until_the_grid_changes() {
    for (columns, rows) in [(80, 24), (60, 18)] {
        Explorer::open_random("2", 1)
            .resize_terminal(columns, rows)
            .press_keys("123")
            .assert_lacks("★")
            .press_keys("4")
            .assert_contains("★ 5 is the best possible")
            .assert_contains("That was the last cell")
            .press_keys("<Right>")
            .assert_contains("★")
            .press_keys("u")
            .assert_lacks("★");
    }
}

#[test]
fn the_examples_list_is_searchable() {
    let mut explorer = Explorer::open_random("5", 1);
    explorer.press_keys("Rbsample<Enter>").assert_answer(17);
    explorer
        .press_keys("Rbstay 12x12<Enter>")
        .assert_contains("stay-12x12");
}

#[test]
fn the_examples_list_opens_on_the_nearest_size_with_the_same_rules() {
    Explorer::open_random("11", 1)
        .press_keys("Rb")
        .assert_contains("▸ dense-11 ");
    Explorer::open_random("6x7", 1)
        .run_command("rules")
        .press_keys("<Enter><Esc>Rb")
        .assert_contains("▸ king-6x6 ");
}

#[test]
fn a_size_is_found_with_a_typed_x() {
    Explorer::open_sample()
        .press_keys("Rb7x7")
        .assert_contains("dense-7 ")
        .assert_contains("dense-stay-7 ")
        .assert_lacks("dense-8");
}
