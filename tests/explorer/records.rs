//! The record for the grid's size and rules, beside the answer.

use std::path::Path;

use digitwalk::{catalog::find_record, engine::optimize::compute_upper_bound, grid::Rules};

use crate::driver::Explorer;

#[test]
fn the_record_follows_the_size_and_the_rules() {
    let mut explorer = Explorer::open_random("5", 1);
    explorer.assert_contains("Best possible: 58");
    explorer
        .press_keys("-")
        .assert_contains("Best possible: 33");
    explorer
        .press_keys("u")
        .run_command("insert a row below")
        .assert_lacks("Best");
    explorer
        .press_keys("u")
        .run_command("rules")
        .press_keys("<Enter><Esc>")
        .assert_contains(": 99");
    explorer
        .run_command("rules")
        .press_keys("<Down><Enter><Esc>")
        .assert_contains(": 369");
}

#[test]
fn the_record_opens_by_key_or_click_and_undo_returns_to_the_work() {
    let mut explorer = Explorer::open_random("5", 1);
    let mine = explorer.press_keys("123").app.workspace.get_grid().clone();
    explorer
        .press_keys("Rb<Enter>")
        .assert_answer(58)
        .assert_contains("Press u to go back");
    assert_eq!(*explorer.press_keys("u").app.workspace.get_grid(), mine);
    explorer
        .click_text("Best possible")
        .assert_answer(58)
        .assert_contains("dense-5");
}

#[test]
fn reaching_the_record_is_shown_until_the_grid_changes() {
    let mut explorer = Explorer::open_random("2", 1);
    explorer.press_keys("123").assert_lacks("★");
    explorer
        .press_keys("4")
        .assert_contains("Best possible: 5  ★ equaled")
        .assert_contains("That was the last cell");
    explorer.press_keys("u").assert_lacks("★");
    // The record itself is nobody's achievement.
    explorer
        .press_keys("Rb<Enter><Right>")
        .assert_answer(5)
        .assert_lacks("★");
}

#[test]
fn the_record_fits_beside_the_longest_answer() {
    let mut examples = digitwalk::catalog::iter_examples();
    let answer = examples
        .find(|example| example.name == "stay-12x12")
        .unwrap()
        .answer;
    let mut explorer = Explorer::open_random("12", 1);
    explorer
        .run_command("rules")
        .press_keys("<Enter><Down><Enter><Esc>Rb<Enter>")
        .assert_contains("stay-12x12")
        .resize_terminal(120, 36)
        .assert_contains(&format!("Best known: {answer}, at most "));
}

#[test]
fn a_short_terminal_has_the_record_beside_the_answer() {
    let mut explorer = Explorer::open_random("2", 1);
    explorer.resize_terminal(60, 18).assert_contains("Best: 5");
    explorer.press_keys("1234").assert_contains("★ equaled");
}

#[test]
fn a_record_that_is_opened_as_a_file_is_not_reported_as_equaled() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/grids/dense-5.txt");
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("o")
        .enter_path(&file)
        .assert_answer(58)
        .assert_lacks("★");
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
fn an_unproved_record_fits_with_its_bound_and_a_reason_at_80_columns() {
    for side in ["7", "8", "9", "10"] {
        let (size, rules) = (side.parse().unwrap(), Rules::default());
        let expected = format!(
            "Best known: {}, at most {}",
            find_record(size, rules).unwrap().example.answer,
            compute_upper_bound(size, rules)
        );
        for seed in 1..=5 {
            let screen = Explorer::open_random(side, seed).get_screen();
            let line = screen
                .lines()
                .find(|line| line.contains("Smallest missing"))
                .unwrap();
            assert!(line.contains(&expected) && line.contains('.'), "{line}");
        }
    }
}

#[test]
fn the_reason_is_abbreviated_only_if_the_complete_record_then_fits() {
    let mut explorer = Explorer::open_random("8", 1);
    explorer
        .press_keys("Rb<Enter>")
        .assert_contains(" follows ")
        .assert_contains(", at most ");
    explorer
        .resize_terminal(120, 24)
        .assert_lacks(" follows ")
        .assert_contains(", at most ");
    explorer
        .resize_terminal(76, 24)
        .assert_lacks(" follows ")
        .assert_contains("Best: ");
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
