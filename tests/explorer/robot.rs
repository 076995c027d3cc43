//! Driving the robot after `w`.

use digitwalk::grid::{Cell, Moves, Rules, examples::SAMPLE};
use proptest::{prelude::*, sample::select};

use crate::{
    driver::Explorer,
    support::{any_grid, any_rules, create_seeded_config, reference_solver},
};

fn get_walk(explorer: &Explorer) -> Vec<Cell> {
    let app = &explorer.app;
    app.model()
        .candidate
        .get_walk(&app.model().analysis)
        .to_vec()
}

#[test]
fn each_step_extends_the_number_and_backspace_shortens_it() {
    let mut explorer = Explorer::open_sample();
    explorer.press_keys("w").assert_contains("Robot: 1 ");
    assert_eq!(explorer.list_frontier_cells().len(), 5);
    explorer
        .press_keys("<Right>j7")
        .assert_contains("Why 1267 can be spelled");
    explorer
        .press_keys("<Backspace>")
        .assert_contains("Robot: 126 ");
    explorer
        .assert_grid("1234/3678/0154/9111")
        .assert_answer(17);
    explorer
        .press_keys("<Esc>")
        .assert_contains("Why 17 is missing")
        .assert_lacks("Robot:");
}

#[test]
fn an_illegal_step_says_why_and_changes_nothing() {
    let mut explorer = Explorer::open_sample();
    explorer.press_keys("<Down><Del><Up>w");
    for (keys, reason) in [
        ("<Up>", "off the grid"),
        ("<Down>", "empty cell"),
        ("<PageDown>", "diagonally"),
        ("<Enter>", "Standing still"),
        ("1", "Standing still"),
        ("9", "No 9 is next to the robot"),
    ] {
        explorer.press_keys(keys).assert_contains(reason);
        assert_eq!(get_walk(&explorer), [Cell::new(0, 0)], "{keys}");
    }
    explorer
        .press_keys("<Del>0<Right>")
        .assert_contains("cannot start with 0");
    let keys = format!("<Del>1{}", "1".repeat(19));
    explorer
        .press_keys(&keys)
        .assert_contains("at most 19 digits");
    assert_eq!(get_walk(&explorer).len(), 19);
}

#[test]
fn king_moves_and_staying_follow_the_rules() {
    let rules = Rules {
        moves: Moves::King,
        stay: true,
        ..Rules::default()
    };
    let mut explorer = Explorer::open_grid(SAMPLE.grid(), rules);
    explorer
        .press_keys("w<PageDown><Enter><PageUp><End><Home>")
        .assert_contains("Robot: 166361 ");
}

#[test]
fn a_click_steps_to_an_adjacent_cell_only() {
    let mut explorer = Explorer::open_sample();
    explorer.press_keys("w");
    for (cell, text) in [
        (Cell::new(3, 3), "more than one step"),
        (Cell::new(1, 0), "Robot: 13 "),
    ] {
        let visible_cells: Vec<_> = explorer.app.model().viewport.visible_cells().collect();
        let (_, area) = visible_cells
            .iter()
            .find(|(other, _)| *other == cell)
            .unwrap();
        explorer
            .click_position((area.x + 1, area.y))
            .assert_contains(text);
    }
}

#[test]
fn the_walk_of_a_spelled_number_can_be_continued() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("/126<Enter>w<Right>")
        .assert_contains("Robot: 1267 ");
    explorer
        .press_keys("[[<Left>")
        .assert_contains("Robot: 121 ");
}

proptest! {
    #![proptest_config(create_seeded_config(40))]

    #[test]
    fn the_walk_is_legal_and_the_frontier_holds_every_other_robot(
        grid in any_grid(5),
        rules in any_rules(),
        keys in prop::collection::vec(
            select(vec!["h", "j", "k", "l", "<Home>", "<End>", "<PageUp>", "<PageDown>", "<Enter>", "<Backspace>", "1", "2"]),
            0..15,
        ),
    ) {
        let mut explorer = Explorer::open_grid(grid.clone(), rules);
        explorer.press_keys("w").press_keys(&keys.concat());
        let walk = get_walk(&explorer);
        for &[from, to] in walk.array_windows() {
            prop_assert!(reference_solver::is_move(rules, from, to));
        }
        let digits: String = walk.iter().map(|&cell| grid[cell].unwrap().to_char()).collect();
        if let Ok(number) = digits.parse() {
            prop_assert_eq!(explorer.candidate(), Some(number));
            let expected = reference_solver::compute_frontier(&grid, rules, number, None);
            prop_assert_eq!(explorer.list_frontier_cells().len(), expected.len());
        }
    }
}
