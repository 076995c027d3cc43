//! Key sequences that must not lose unsaved work or modify the wrong file.

use std::fs;

use rustix::process::Signal;

use crate::{
    ANSWER, ANSWER_LABEL, EDITED_ANSWER, Pty, SAVED_MESSAGE, UNSAVED_LABEL, start_explorer,
    start_with_edit,
};

fn open_grid_file() -> Pty {
    let mut pty = Pty::spawn_shell("echo 123 >a.txt; echo 456 >b.txt; exec digitwalk a.txt");
    pty.wait_for_text(ANSWER_LABEL);
    pty
}

fn read_home_file(pty: &Pty, name: &str) -> String {
    fs::read_to_string(pty.home_directory().join(name))
        .unwrap()
        .trim()
        .into()
}

fn is_row_visible(pty: &Pty, row: &str) -> bool {
    pty.screen_text()
        .replace([' ', '[', ']', '│', '┃'], "")
        .contains(row)
}

#[test]
fn saving_one_file_does_not_forget_the_edits_to_another() {
    let mut pty = open_grid_file();
    pty.send_keys("9ob.txt")
        .wait_for_text("b.txt")
        .send_keys("\r")
        .wait_until("the grid", |pty| is_row_visible(pty, "456"));
    pty.send_keys("\x13")
        .wait_for_text(SAVED_MESSAGE)
        .send_keys("q")
        .wait_for_text("a.txt");
    assert_eq!(pty.send_keys("s").wait_for_exit(), 0);
    assert_eq!(read_home_file(&pty, "a.txt"), "923");
}

#[test]
fn a_random_grid_replaces_a_file_only_after_confirmation() {
    let mut pty = open_grid_file();
    pty.send_keys("r")
        .wait_for_text("seed")
        .send_keys("\x13\x15a.txt\r")
        .wait_for_text("already exists");
    assert_eq!(read_home_file(&pty, "a.txt"), "123");
}

#[test]
fn undo_does_not_change_where_a_grid_is_saved() {
    let mut pty = open_grid_file();
    pty.run_listed_action("insert a row below")
        .wait_for_text("2×3")
        .send_keys("S\x15c.txt\r")
        .wait_for_text(SAVED_MESSAGE)
        .send_keys("u9")
        .wait_for_text(UNSAVED_LABEL);
    pty.send_keys("\x13")
        .wait_until("the save", |pty| read_home_file(pty, "c.txt").contains('9'));
    assert_eq!(read_home_file(&pty, "a.txt"), "123");
}

#[test]
fn work_survives_a_kill_and_then_an_undo_of_its_recovery() {
    let mut pty = start_with_edit();
    pty.wait_until("a recovery file", |pty| {
        pty.list_recovery_files()
            .iter()
            .any(|path| path.extension().is_some())
    });
    pty.send_signal(Signal::KILL).close_terminal();
    let mut next = Pty::spawn_shell_in(pty.into_home_directory(), "exec digitwalk");
    next.wait_for_text("Ctrl-R")
        .send_keys("\x12")
        .wait_for_text("Recover")
        .send_keys("y")
        .wait_for_text(EDITED_ANSWER);
    next.send_keys("u").wait_for_text(ANSWER).close_terminal();
    assert_eq!(next.list_recovery_files().len(), 1);
}

#[test]
fn a_grid_from_a_pipe_has_no_file() {
    let mut pty = Pty::spawn_shell("exec bash -c 'exec digitwalk <(echo 123)'");
    pty.wait_for_text(ANSWER_LABEL)
        .send_keys("9\x13\x15c.txt\r")
        .wait_for_text(SAVED_MESSAGE);
    assert!(
        read_home_file(&pty, "c.txt")
            .replace(' ', "")
            .ends_with("923")
    );
}

#[test]
fn the_recovery_file_of_a_running_session_is_not_offered() {
    let mut first = start_with_edit();
    first.wait_until("a recovery file", |pty| {
        pty.list_recovery_files()
            .iter()
            .any(|path| path.extension().is_some())
    });
    let mut second = Pty::spawn_shell(&format!(
        "HOME='{}' exec digitwalk",
        first.home_directory().display()
    ));
    second
        .wait_for_text(ANSWER)
        .send_keys("\x12")
        .wait_for_text("No other grid");
}

#[test]
fn escape_and_a_key_neither_confirm_a_form_nor_replace_the_grid() {
    for keys in ["\x1b\r", "\x1br"] {
        let mut pty = open_grid_file();
        pty.send_keys("ob.txt")
            .wait_for_text("b.txt")
            .send_keys(keys)
            .send_keys("\x1b[27u");
        pty.wait_until("the form to close", |pty| {
            !pty.screen_text().contains("b.txt")
        });
        pty.send_keys("9\x13").wait_for_text(SAVED_MESSAGE);
        assert_eq!(read_home_file(&pty, "a.txt"), "923");
    }
}

#[test]
fn a_full_width_digit_is_typed_and_a_cyrillic_letter_is_reported() {
    start_explorer()
        .send_keys("７")
        .wait_for_text(EDITED_ANSWER)
        .send_keys("ж")
        .wait_for_text("ж");
}

#[test]
fn a_dropped_path_opens() {
    for path in [r"my\ grid", "'my grid' ", "\"my grid\""] {
        let mut pty = Pty::spawn_shell("echo 987 >'my grid'; exec digitwalk");
        pty.wait_for_text(ANSWER)
            .send_keys(&format!("o\x1b[200~{path}\x1b[201~\r"))
            .wait_until("the grid", |pty| is_row_visible(pty, "987"));
    }
}

#[test]
fn the_terminal_cursor_is_on_the_current_cell() {
    let mut pty = open_grid_file();
    for digit in ["1", "2", "3"] {
        pty.wait_until(digit, |pty| {
            let (row, column) = pty.terminal().cursor_position();
            pty.terminal()
                .cell(row, column)
                .is_some_and(|cell| cell.contents() == digit)
        });
        pty.send_keys("l");
    }
}

#[test]
fn an_ignored_interrupt_stays_ignored() {
    let mut pty = Pty::spawn_shell("trap '' INT; exec digitwalk");
    pty.wait_for_text(ANSWER)
        .send_signal(Signal::INT)
        .send_keys("7")
        .wait_for_text(EDITED_ANSWER);
    assert_eq!(pty.send_keys("uq").wait_for_exit(), 0);
}

#[test]
fn a_log_is_browsed_and_never_saved_over() {
    let mut pty = Pty::spawn_shell(
        r"printf '# a\n1 3\n1 2 3\n# b\n1 3\n4 5 6\n' >log.txt; exec digitwalk log.txt",
    );
    pty.wait_for_text("log.txt, grid 1 of 2");
    let before = read_home_file(&pty, "log.txt");
    pty.send_keys("\t").wait_for_text("log.txt, grid 2 of 2");
    pty.send_keys("9\x13log.txt\r")
        .wait_for_text("it holds 2 grids");
    assert_eq!(read_home_file(&pty, "log.txt"), before);
}

#[test]
fn keep_and_quit_exits_with_status_0() {
    let mut pty = start_with_edit();
    assert_eq!(
        pty.send_keys("q")
            .wait_for_text("keep")
            .send_keys("k")
            .wait_for_exit(),
        0
    );
    assert_eq!(pty.list_recovery_files().len(), 1);
}

#[test]
fn unsaved_grids_hold_no_file_descriptors() {
    let mut pty = Pty::spawn_shell("ulimit -n 32; exec digitwalk");
    pty.wait_for_text(ANSWER);
    for _ in 0..40 {
        // Both digits go into the first cell, so one of them changes it.
        pty.send_keys("1h2hr").wait_for_text("seed");
    }
    pty.wait_until("40 recovery files", |pty| {
        pty.list_recovery_files().len() == 40
    });
    pty.send_keys("Sgrid.txt")
        .wait_for_text("grid.txt")
        .send_keys("\r")
        .wait_for_text(SAVED_MESSAGE);
}

#[test]
fn the_tutor_command_stores_progress_and_ends_in_the_explorer() {
    let mut pty = Pty::spawn_shell("digitwalk tutor && digitwalk tutor --list && read line");
    pty.wait_for_text("Lesson 1 of 12");
    for (key, text) in [
        ("1", "1 so far"),
        ("2", "12 so far"),
        ("6", "126 so far"),
        ("7", "✓"),
    ] {
        pty.send_keys(key).wait_for_text(text);
    }
    pty.send_keys("q")
        .wait_for_text("Smallest missing number: 17");
    pty.send_keys("q")
        .wait_for_text("1. Walk the robot (solved)");
}

#[test]
fn the_tutor_command_opens_a_chosen_lesson() {
    Pty::spawn_shell("digitwalk tutor --lesson 9").wait_for_text("Lesson 9 of 12");
}
