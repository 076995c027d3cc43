//! Editing cells, undo, and what the screen reports about an edit.

use digitwalk::tui::TerminalCommand;

use crate::{
    driver::Explorer,
    support::{SAMPLE, random_grid},
};

const ROWS: &str = "1234/3678/0154/9111";

#[test]
fn typing_sets_cells_in_reading_order_and_redraws_the_answer() {
    let mut explorer = Explorer::open_sample();
    explorer
        .assert_contains("Smallest missing number: 17")
        .assert_lacks("unsaved");
    explorer
        .press_keys("7")
        .assert_answer(12)
        .assert_contains("17 → 12: every walk for 12 used that cell")
        .assert_contains("No 1 is next to a 2.")
        .assert_contains("unsaved");
    explorer
        .press_keys("ll00")
        .assert_grid("7230/0678/0154/9111")
        .assert_contains("row 2, column 2");
}

#[test]
fn undo_and_redo_cover_every_kind_of_change() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("5")
        .run_command("insert a row below")
        .run_command("delete the column")
        .assert_grid("534/___/378/054/911")
        .run_command("resize")
        .press_keys("2x5<Enter>")
        .assert_grid("534__/_____");
    explorer
        .run_command("rules")
        .press_keys("<Enter><Esc>")
        .assert_contains("king moves")
        .press_keys("r")
        .assert_contains("seed ");
    let last = explorer.app.model().workspace.grid().clone();
    explorer
        .press_keys("uuuuuu")
        .assert_grid(ROWS)
        .assert_lacks("unsaved")
        .assert_contains("no diagonals")
        .assert_contains("row 1, column 1");
    explorer
        .press_keys("u")
        .assert_contains("Nothing to undo")
        .press_keys("UUUUUU")
        .assert_contains("king moves");
    assert_eq!(explorer.app.model().workspace.grid(), &last);
}

#[test]
fn a_change_past_a_limit_is_refused() {
    let mut explorer = Explorer::open_sample();
    explorer
        .run_command("resize")
        .press_keys("3000<Enter>")
        .assert_contains("4194304")
        .press_keys("<Esc>")
        .assert_grid(ROWS);
    for _ in 0..4 {
        explorer.run_command("delete the row");
    }
    explorer
        .assert_grid("9111")
        .assert_contains("at least one row");
    Explorer::open_random("161", 1)
        .run_command("rules")
        .press_keys("<Enter>")
        .assert_contains("25600")
        .assert_contains("no diagonals");
}

#[test]
fn a_cursor_wrap_and_a_replaced_grid_show_a_message() {
    let mut explorer = Explorer::open_sample();
    explorer.press_keys("r").assert_lacks("go back");
    explorer
        .press_keys("123456789012345")
        .assert_lacks("last cell")
        .press_keys("6")
        .assert_contains("last cell");
    explorer
        .press_keys("r")
        .assert_contains("Press u to go back");
}

#[test]
fn quitting_asks_only_about_unsaved_edits() {
    assert!(Explorer::open_sample().press_keys("rq").has_quit());
    assert!(Explorer::open_sample().press_keys("7uq").has_quit());
    assert!(
        !Explorer::open_sample()
            .press_keys("7q")
            .assert_contains("unsaved edits")
            .press_keys("n")
            .has_quit()
    );
    assert!(
        Explorer::open_sample()
            .press_keys("7rq")
            .assert_contains("unsaved edits in: sample")
            .press_keys("y")
            .has_quit()
    );
    assert_eq!(
        Explorer::open_sample()
            .press_keys("7<C-c><C-c>")
            .app
            .terminal
            .commands
            .split_off(0),
        [TerminalCommand::KeepAndQuit]
    );
}

#[test]
fn a_paste_is_one_step_and_runs_no_commands() {
    let mut explorer = Explorer::open_sample();
    explorer
        .paste_text("quit drum\r12 \r")
        .assert_grid("12")
        .press_keys("u")
        .assert_grid(ROWS);
    explorer
        .paste_text("rrq")
        .assert_contains("cannot use the paste: no grid: no line is a row of digits")
        .assert_grid(ROWS);
    assert_eq!(
        explorer.press_keys("y").app.terminal.commands.split_off(0),
        [TerminalCommand::Copy(SAMPLE.into())]
    );
}

#[test]
fn a_best_edit_is_applied_with_one_key() {
    let mut explorer = Explorer::open_random("20", 1);
    let sensitivity = explorer
        .show_view("Edits")
        .app
        .model()
        .analysis
        .sensitivity()
        .unwrap();
    let edit = sensitivity.best_edits(1, &Default::default()).unwrap()[0];
    explorer
        .press_keys("<Enter>")
        .assert_contains(&format!("Smallest missing number: {}", edit.answer));
    assert_eq!(
        explorer.app.model().workspace.grid()[edit.cell],
        Some(edit.digit)
    );
}

#[test]
fn a_run_of_the_optimizer_is_one_undo_step() {
    let mut explorer = Explorer::open_random("8", 1);
    explorer.press_keys("O").assert_contains("running");
    explorer.wait_until(|explorer| explorer.app.model().analysis.answer() >= Some(120));
    explorer
        .press_keys("O")
        .assert_contains("stopped")
        .assert_contains("unsaved")
        .assert_contains("one undo step")
        .press_keys("u")
        .assert_contains("The grid has changed since.")
        .assert_lacks("one undo step");
    assert_eq!(*explorer.app.model().workspace.grid(), random_grid("8", 1));
}

#[test]
fn an_idle_explorer_has_nothing_to_wake_for() {
    let mut explorer = Explorer::open_sample();
    let now = explorer
        .press_keys("7n")
        .show_view("Edits")
        .advance_time(std::time::Duration::from_secs(2))
        .now;
    assert_eq!(explorer.app.get_next_deadline(now), None);
}

#[test]
fn edits_anywhere_are_solved_incrementally_and_agree_with_a_full_solve() {
    let mut explorer = Explorer::open_random("120", 1);
    let mut answers = std::collections::BTreeSet::new();
    for keys in [
        "12345",
        "uuU",
        "?next number that one edit<Enter><Tab>0",
        "<Esc>?to the bottom edge<Enter>7",
        "u",
        "<Del>",
        "?Edits:<Enter><Enter>",
        "u",
    ] {
        let app = &explorer.press_keys(keys).app;
        let expected =
            digitwalk::solve(app.model().workspace.grid(), app.model().workspace.rules());
        assert!(
            app.model().analysis.solver().unwrap().is_incremental(),
            "after {keys}"
        );
        explorer.assert_answer(expected);
        answers.insert(expected);
    }
    assert!(answers.len() > 1, "no edit changed the answer");
    // A change of rules requires a full solve.
    assert!(
        !explorer
            .run_command("rules")
            .press_keys("<Down><Enter><Esc>")
            .app
            .model()
            .analysis
            .solver()
            .unwrap()
            .is_incremental()
    );
}

#[test]
fn canceling_a_quit_leaves_the_optimizer_running() {
    let mut explorer = Explorer::open_random("8", 1);
    explorer
        .press_keys("O")
        .wait_for_text("unsaved")
        .press_keys("qn");
    assert!(explorer.app.model().optimizer.is_running());
}

#[test]
fn undoing_a_resize_is_not_reported_as_a_repair() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("-u")
        .assert_contains("4 → 17: the size changed")
        .assert_lacks("can now be spelled");
}

#[test]
fn only_the_last_changed_cell_is_marked() {
    let mut explorer = Explorer::open_sample();
    explorer
        .assert_lacks("(")
        .press_keys("7")
        .assert_contains("(7) [2]")
        .assert_contains("Changed 1 to 7.");
    explorer.press_keys("0").assert_contains(" 7  (0) [3]");
    explorer.press_keys("r").assert_lacks("(");
    Explorer::open_random("50", 1)
        .press_keys("?go to a cell<Enter>1 1<Enter>0")
        .assert_contains(" 0[1]");
}

#[test]
fn backspace_after_digits_restores_each_cell() {
    let mut explorer = Explorer::open_sample();
    // The 2 leaves its cell unchanged, so it adds no undo step.
    explorer
        .press_keys("720")
        .assert_grid("7204/3678/0154/9111");
    for (rows, cursor) in [
        ("7234/3678/0154/9111", "row 1, column 3"),
        ("7234/3678/0154/9111", "row 1, column 2"),
        (ROWS, "row 1, column 1"),
    ] {
        explorer
            .press_keys("<Backspace>")
            .assert_grid(rows)
            .assert_contains(cursor);
    }
    explorer.assert_answer(17).assert_lacks("unsaved");
}

#[test]
fn backspace_after_a_motion_does_not_restore() {
    Explorer::open_sample()
        .press_keys("7jk<Backspace>")
        .assert_grid("7234/3678/0154/9111");
}

#[test]
fn a_digit_typed_after_the_preparation_gives_the_answer_of_a_full_solve() {
    let mut explorer = Explorer::open_random("120", 1);
    let initial_answer = explorer.app.model().analysis.answer().unwrap();
    // Emptying this cell loses a number, which only its own digit restores.
    explorer.press_keys("?next number that one edit<Enter>");
    let (cell, grid) = (
        explorer.app.model().cursor(),
        explorer.app.model().workspace.grid(),
    );
    let old_digit = grid[cell].unwrap().value();
    for digit in [(old_digit + 1) % 10, old_digit] {
        explorer.wait_until(|explorer| explorer.app.model().analysis.is_prepared());
        let workspace = &explorer
            .press_keys(&digit.to_string())
            .app
            .model()
            .workspace;
        let expected = digitwalk::solve(workspace.grid(), workspace.rules());
        assert_eq!(expected == initial_answer, digit == old_digit);
        explorer.assert_answer(expected).press_keys("<Left>");
    }
}
