//! A save changes only what it must, and unsaved work is never dropped silently.

use std::{fs, path::Path, time::Duration};

use digitwalk::{
    grid::{Moves, RandomGridSpec, Rules, file::Contents, text},
    storage::LoadOptions,
    storage::RecoveryStore,
    tui::{LoadResult, TerminalCommand},
};

use crate::{
    driver::Explorer,
    files::{open_text, read_file},
    support::list_recovery_files,
};

const PYTHON: &str = "grid = [[1, 2, 3],\n        [4, 5, 6],\n        [7, 8, 9]]\nanswer = 1\n";

fn read_backup(path: &Path) -> String {
    read_file(&path.with_added_extension("1.bak"))
}

#[test]
fn a_save_leaves_the_scores_of_a_program_unchanged() {
    let (mut explorer, path, _directory) = open_text(PYTHON);
    explorer
        .press_keys("9<C-s>")
        .assert_contains("may be out of date");
    assert_eq!(read_file(&path), PYTHON.replacen('1', "9", 1));
}

#[test]
fn an_empty_cell_in_a_program_needs_confirmation_and_a_backup() {
    let (mut explorer, path, _directory) = open_text(PYTHON);
    explorer
        .press_keys("<Del><C-s>")
        .assert_contains("empty cell");
    assert_eq!(read_file(&path), PYTHON);
    explorer.press_keys("y").assert_contains("grid.txt.1.bak");
    assert_eq!(read_backup(&path), PYTHON);
}

#[test]
fn changed_rules_are_not_written_into_a_program() {
    let (mut explorer, path, _directory) = open_text(PYTHON);
    explorer
        .press_keys("9")
        .run_command("rules")
        .press_keys("<Enter><Esc><C-s>")
        .assert_contains("rules")
        .press_keys("y");
    assert_eq!(read_file(&path), PYTHON.replacen('1', "9", 1));
}

#[test]
fn rule_flags_add_no_line_to_a_bare_submission() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("submission.txt");
    let grid = RandomGridSpec::new("8x14".parse().unwrap(), 1).generate_grid();
    let submission = text::write(&grid, text::Format::Bare);
    fs::write(&path, &submission).unwrap();
    let rule_flags = Some(Rules {
        moves: Moves::King,
        ..Rules::default()
    });
    let options = LoadOptions {
        rule_flags,
        ..LoadOptions::default()
    };
    let result = LoadResult::from_file(&path, options).unwrap();
    Explorer::open_with_flags(result, rule_flags)
        .press_keys("12<C-s>")
        .assert_contains("Saved");
    assert_eq!(read_file(&path), format!("12{}", &submission[2..]));
}

#[test]
fn a_recovered_and_resized_grid_backs_up_the_program_that_it_replaces() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("main.cpp");
    let program = "int a[3][3] = {{1,2,3},{4,5,6},{7,8,9}};\nint main() { return 0; }\n";
    fs::write(&path, program).unwrap();
    let start =
        || Explorer::open_sample_with_store(RecoveryStore::new(directory.path().join("state")));
    start()
        .press_keys("o")
        .enter_path(&path)
        .press_keys("+")
        .app
        .flush_recovery_files()
        .unwrap();

    let mut explorer = start();
    explorer.resize_terminal(200, 30).press_keys("<C-r>y<C-s>");
    explorer
        .assert_contains("already exists")
        .assert_contains("cannot be kept")
        .press_keys("y");
    assert_eq!(read_backup(&path), program);
}

#[test]
fn a_piped_grid_is_unsaved_work() {
    let contents = Contents::from("123\n456\n789\n".to_owned());
    let result = LoadResult::from_pipe(&contents, LoadOptions::default()).unwrap();
    assert!(
        !Explorer::open_document(result)
            .press_keys("q")
            .assert_contains("piped (3×3)")
            .has_quit()
    );
}

#[test]
fn a_grid_with_a_chosen_answer_is_unsaved_work() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("R<Tab><Tab><Tab>12<Enter>")
        .assert_answer(12);
    assert!(
        !explorer
            .press_keys("q")
            .assert_contains("chosen answer (4×4)")
            .has_quit()
    );
}

#[test]
fn keep_and_quit_stays_open_if_the_recovery_file_cannot_be_written() {
    let directory = tempfile::tempdir().unwrap();
    let state_directory = directory.path().join("state");
    fs::write(&state_directory, "not a directory").unwrap();
    let mut explorer =
        Explorer::open_sample_with_store(RecoveryStore::new(state_directory.clone()));
    explorer
        .press_keys("7qk")
        .assert_contains("cannot keep unsaved work");
    assert_eq!(explorer.app.terminal.commands.split_off(0), []);

    fs::remove_file(&state_directory).unwrap();
    assert_eq!(
        explorer.press_keys("qk").app.terminal.commands.split_off(0),
        [TerminalCommand::KeepAndQuit]
    );
    assert_eq!(list_recovery_files(&state_directory).len(), 1);
}

#[test]
fn an_external_change_is_reloaded_as_one_undo_step() {
    let (mut explorer, path, _directory) = open_text("123\n456\n789\n");
    fs::write(&path, "987\n654\n321\n").unwrap();
    explorer
        .wait_for_text("Reloaded")
        .assert_grid("987/654/321")
        .assert_lacks("unsaved");
    explorer
        .press_keys("u")
        .assert_grid("123/456/789")
        .assert_contains("unsaved");
    explorer.press_keys("U0<C-s>").assert_contains("Saved");
    assert_eq!(read_file(&path), "087\n654\n321\n");
}

#[test]
fn an_external_change_never_replaces_unsaved_edits() {
    let (mut explorer, path, _directory) = open_text("123\n456\n789\n");
    explorer.press_keys("0");
    fs::write(&path, "987\n654\n321\n").unwrap();
    explorer
        .wait_for_text("was not reloaded")
        .assert_grid("023/456/789");
    explorer.press_keys("u").assert_grid("987/654/321");
    fs::write(&path, "no grid").unwrap();
    explorer
        .wait_for_text("was not reloaded")
        .assert_grid("987/654/321");
}

#[test]
fn a_file_with_the_same_length_and_modification_time_is_reloaded() {
    let (mut explorer, path, _directory) = open_text("123\n456\n789\n");
    // The first change shows that the watcher is running.
    for rows in ["111/222/333", "444/555/666"] {
        let modified = fs::metadata(&path).unwrap().modified().unwrap();
        fs::write(&path, rows.replace('/', "\n") + "\n").unwrap();
        let file = fs::File::options().write(true).open(&path).unwrap();
        file.set_modified(modified).unwrap();
        explorer
            .press_keys("<Esc>")
            .wait_for_text("Reloaded")
            .assert_grid(rows);
    }
}

#[test]
fn a_paste_reports_an_inferred_size() {
    let mut explorer = Explorer::open_sample();
    explorer
        .paste_text("1234\n5678\n")
        .assert_contains("2×4; --size");
    explorer
        .paste_text("123\n456\n789\n")
        .assert_lacks("--size");
}

#[test]
fn a_copied_selection_is_tab_separated_and_pastes_back() {
    let mut explorer = Explorer::open_sample();
    explorer.press_keys("<Del><S-Right><S-Down>y");
    let copied = "\t2\n3\t6\n";
    assert_eq!(
        explorer.app.terminal.commands.split_off(0),
        [TerminalCommand::Copy(copied.into())]
    );
    explorer
        .press_keys("<Esc>l<S-Right>")
        .paste_text(copied)
        .assert_grid("_234/36_2/0136/9111");
    explorer
        .press_keys("<Esc><Home>")
        .paste_text("5\t\t5\n")
        .assert_grid("_234/5_52/0136/9111");
}

#[test]
fn undo_memory_is_bounded_and_the_newest_steps_remain() {
    let mut explorer = Explorer::open_sample();
    explorer.press_keys("<C-n>2048<Enter><C-a>");
    for digit in ["1", "2"].into_iter().cycle().take(50) {
        explorer.press_keys(digit);
    }
    // 160 MiB holds 39 fills of 4 MiB with their entries.
    assert_eq!(explorer.undo_all(), 39);
}

#[test]
fn unsaved_grids_beyond_the_memory_limit_move_to_recovery_files() {
    let directory = tempfile::tempdir().unwrap();
    let mut explorer =
        Explorer::open_sample_with_store(RecoveryStore::new(directory.path().into()));
    for _ in 0..26 {
        explorer.press_keys("<C-n>2048<Enter>7");
    }
    explorer
        .advance_time(Duration::from_secs(2))
        .assert_contains("moved to recovery files");
    assert_eq!(explorer.app.model().workspace.unsaved_work().count(), 25);
    assert!(explorer.press_keys("qy").has_quit());
    explorer.app.close_session();
    assert_eq!(list_recovery_files(directory.path()).len(), 1);
}

#[test]
fn a_grid_whose_file_is_removed_becomes_unsaved_work() {
    let (mut explorer, path, _directory) = open_text("123\n456\n789\n");
    fs::remove_file(&path).unwrap();
    assert!(
        !explorer
            .wait_for_text("unsaved")
            .press_keys("qn")
            .has_quit()
    );
    fs::write(&path, "987\n654\n321\n").unwrap();
    explorer.wait_for_text("Reloaded").assert_lacks("unsaved");
}

#[test]
fn the_quit_question_abbreviates_a_long_list() {
    Explorer::open_sample()
        .press_keys(&"1h2r".repeat(7))
        .press_keys("q")
        .assert_contains("3 more");
}
