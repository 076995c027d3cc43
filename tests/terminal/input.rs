//! Keys, escape sequences, pastes and the mouse.

use std::fs;

use crate::{ANSWER, ANSWER_LABEL, EDITED_ANSWER, HELP_TITLE, Pty, format_answer, start_explorer};

/// Opens the file `grid`, which holds these rows.
fn open_grid_file(rows: &str) -> Pty {
    let mut pty = Pty::spawn_shell(&format!("printf '{rows}' > grid; exec digitwalk grid"));
    pty.wait_for_text(ANSWER_LABEL);
    pty
}

/// Saves with Ctrl-S, and waits for the file to hold these digits.
#[track_caller]
fn assert_saved_digits(pty: &mut Pty, digits: &str) {
    pty.send_keys("\x13").wait_until(digits, |pty| {
        let text = fs::read_to_string(pty.home_directory().join("grid")).unwrap();
        let saved: String = text.chars().filter(char::is_ascii_digit).collect();
        // The size may come first.
        saved.ends_with(digits)
    });
}

#[test]
fn no_part_of_a_sequence_is_typed() {
    let mut pty = open_grid_file(r"123\n456\n");
    for sequence in [
        "\x1b\x1b[D",
        "\x1b\x1b[<35;10;5M",
        "\x1b[MC77",
        "\x1b[I",
        "\x1b[[D",
        "\x1b[23$",
        "\x1b[?62;4c",
        "\x1b]11;rgb:12/34/56\x07",
        "\x1bP1$r0m\x1b\\",
    ] {
        pty.send_keys(sequence);
    }
    assert_saved_digits(pty.send_keys("9"), "923456");
}

/// The decoder's tests cover a tail that arrives after the timeout, with a simulated clock.
#[test]
fn esc_acts_alone() {
    let mut pty = open_grid_file(r"123\n456\n");
    let has_help = |pty: &mut Pty| pty.screen_text().contains(HELP_TITLE);
    pty.send_keys("?").wait_until("the help to open", has_help);
    pty.send_keys("\x1b")
        .wait_until("the help to close", |pty| !has_help(pty));
    assert_saved_digits(pty.send_keys("9"), "923456");
}

#[test]
fn the_keypad_is_reset_and_works_in_application_mode_too() {
    let mut pty = Pty::spawn_shell(r"printf '\033='; exec digitwalk");
    assert!(!pty.wait_for_text(ANSWER).terminal().application_keypad());
    pty.send_keys("\x1bOw").wait_for_text(EDITED_ANSWER);
    pty.send_keys("\x1bOo\x1bOq\x1bOp\x1bOM")
        .wait_for_text("Why 10 ");
}

#[test]
fn an_unbracketed_paste_is_not_run_as_keys() {
    let mut pty = start_explorer();
    pty.send_keys("Sample 1\r1 2 3\r")
        .wait_for_text(&format_answer(4));
    assert!(!pty.home_directory().join("ample 1").exists());
}

#[test]
fn a_large_unbracketed_paste_arrives_whole() {
    let mut pty = start_explorer();
    let rows = format!("{}\r", "1".repeat(300)).repeat(300);
    pty.send_keys(&rows).wait_for_text("300×300");
}

#[test]
fn a_scripted_burst_stays_keys() {
    start_explorer().send_keys("/16\r").wait_for_text("Why 16 ");
}

#[test]
fn the_mouse_reports_buttons_and_drags_but_not_movement() {
    let mode = start_explorer().terminal().mouse_protocol_mode();
    assert_eq!(mode, vt100::MouseProtocolMode::ButtonMotion);
}

#[test]
fn a_piped_grid_opens_and_keys_still_work() {
    let mut pty = Pty::spawn_shell("echo 123 | digitwalk");
    pty.wait_for_text(&format_answer(4))
        .send_keys("p")
        .wait_for_text("Why 3 can be spelled")
        .send_keys("q")
        .wait_for_text("piped (1×3)")
        .send_keys("y");
    assert_eq!(pty.wait_for_exit(), 0);
}

#[test]
fn pastes_clicks_and_resizes_arrive() {
    let mut pty = Pty::spawn_shell("NO_COLOR=1 exec digitwalk");
    pty.wait_for_text(ANSWER)
        .send_keys("\x1b[200~quit\r1 2 3\r\x1b[201~")
        .wait_for_text(&format_answer(4));
    pty.send_keys("\x1b[<0;999;999M\x1b[<0;1;1M")
        .resize_terminal(160, 48)
        .wait_until("the key hints on row 48", |pty| {
            let last_row = pty.terminal().rows(0, 160).last();
            last_row.is_some_and(|text| text.contains("q quit"))
        });
}

#[test]
fn the_number_flag_sets_the_initial_candidate() {
    let mut pty = Pty::spawn_shell("echo 1 2 3 > grid; exec digitwalk grid --number 232");
    pty.wait_for_text("Why 232 can be spelled")
        .send_keys("n")
        .wait_for_text("Why 233 is missing");
}

#[test]
fn the_number_flag_explains_the_first_of_several_grids() {
    Pty::spawn_shell(r"printf '2\n1 2\n3 4\n2\n1 1\n1 1\n' > log; exec digitwalk log --number 124")
        .wait_for_text("Why 124 can be spelled");
}
