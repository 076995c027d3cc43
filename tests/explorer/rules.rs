//! Rules stay with the grid.

use std::fs;

use digitwalk::{
    grid::{Rule, Rules, file::Contents},
    storage::LoadOptions,
    tui::{LoadResult, StatusMessage, TerminalCommand},
};

use crate::{
    driver::Explorer,
    files::{open_text, read_file},
};

const PLAIN: &str = "1 2 3\n4 5 6\n";
const KING: &str = "1 2 3\n4 5 6\n# rules: king\n";
const TOGGLE_KING: &str = "?rules<Enter><Enter><Esc>";

#[test]
fn a_file_opens_under_its_own_rules() {
    let (mut explorer, path, _directory) = open_text(KING);
    explorer
        .assert_contains("king moves")
        .assert_lacks("unsaved");
    fs::write(&path, PLAIN).unwrap();
    explorer
        .press_keys("o")
        .enter_path(&path)
        .assert_contains("no diagonals");
}

#[test]
fn a_paste_without_a_line_keeps_the_present_rules() {
    let mut explorer = Explorer::open_sample();
    explorer.paste_text(KING).assert_contains("king moves");
    explorer
        .paste_text("789\n123")
        .assert_grid("789/123")
        .assert_contains("king moves");
}

#[test]
fn each_grid_of_a_list_has_its_own_rules() {
    let (mut explorer, ..) = open_text(&format!("{KING}# next\n{PLAIN}# rules: stay\n"));
    explorer.assert_contains("king moves").press_keys("<Tab>");
    explorer.assert_contains("no diagonals, may stay");
}

#[test]
fn a_flag_overrides_every_line_and_says_so() {
    let options = LoadOptions {
        rule_flags: Some(Rules::default().with_toggled(Rule::Stay)),
        ..LoadOptions::default()
    };
    let load_result = LoadResult::from_pipe(&Contents::from(KING.to_owned()), options).unwrap();
    let message = Some(StatusMessage::Info(load_result.warnings.join("\n")));
    let mut explorer = Explorer::open_with_flags(load_result, options.rule_flags);
    let flagged = "2×3   no diagonals, may stay";
    assert_eq!(
        explorer.assert_contains(flagged).app.status_message,
        message
    );
    explorer.press_keys(TOGGLE_KING).paste_text(KING);
    assert_eq!(
        explorer.assert_contains(flagged).app.status_message,
        message
    );

    let (_, path, _directory) = open_text(PLAIN);
    explorer
        .press_keys(TOGGLE_KING)
        .press_keys("o")
        .enter_path(&path);
    explorer
        .assert_contains(flagged)
        .assert_lacks("the flags override");
}

#[test]
fn a_change_of_rules_is_unsaved_only_with_a_file() {
    let (mut explorer, path, _directory) = open_text(PLAIN);
    explorer.press_keys(TOGGLE_KING).assert_contains("unsaved");
    explorer.press_keys("u").assert_lacks("unsaved");
    explorer.press_keys("U<C-s>").assert_lacks("unsaved");
    assert_eq!(read_file(&path), KING);
    let kept = explorer
        .press_keys("u")
        .assert_contains("unsaved")
        .app
        .flush_recovery_files()
        .unwrap();
    assert!(read_file(&kept[0]).ends_with("# rules: orthogonal\n"));

    assert!(
        Explorer::open_sample()
            .press_keys(TOGGLE_KING)
            .press_keys("q")
            .has_quit()
    );
}

#[test]
fn saving_and_copying_write_the_line() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("new.txt");
    let text = format!("2 3\n{KING}");
    let mut explorer = Explorer::open_sample();
    explorer
        .paste_text(KING)
        .press_keys("y<C-s>")
        .enter_path(&path);
    assert_eq!(read_file(&path), text);
    assert_eq!(
        explorer.app.terminal.commands.split_off(0),
        [TerminalCommand::Copy(text)]
    );
}

#[test]
fn home_and_end_go_to_the_ends_of_the_list() {
    let mut explorer = Explorer::open_sample();
    explorer
        .run_command("rules")
        .press_keys("<End><Enter><Home><Enter><Esc>");
    explorer.assert_contains("king moves");
    assert!(explorer.app.model().workspace.rules().from_zero);
}
