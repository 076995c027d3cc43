//! Every exit path restores the terminal and preserves unsaved work.

use std::{fs, thread};

use digitwalk::{
    grid::{Rules, examples::SAMPLE},
    tui::terminal::ascii::CharacterSet,
    tui::{LoadResult, Origin},
};
use rustix::process::Signal;

use crate::{ANSWER, ANSWER_LABEL, EDITED_ANSWER, Pty, UNSAVED_LABEL, start_with_edit};

#[test]
fn quitting_after_undoing_all_edits_leaves_no_recovery_file() {
    let mut pty = start_with_edit();
    pty.send_keys("r")
        .wait_for_text("seed ")
        .send_keys("u")
        .wait_for_text("sample")
        .send_keys("u")
        .wait_for_text(ANSWER);
    pty.send_keys("n")
        .wait_for_text("Why 18 is missing")
        .send_keys("q");
    assert_eq!(pty.wait_for_exit(), 0);
    assert!(pty.list_recovery_files().is_empty());
}

#[test]
fn ctrl_c_quits() {
    assert_eq!(
        Pty::spawn_shell("exec digitwalk")
            .wait_for_text(ANSWER)
            .send_keys("\x03")
            .wait_for_exit(),
        0
    );
}

#[test]
fn a_signal_restores_the_terminal_and_the_next_start_recovers_the_edits() {
    for signal in [Signal::TERM, Signal::INT, Signal::HUP] {
        let mut pty = start_with_edit();
        assert_eq!(pty.send_signal(signal).wait_for_exit(), 1);
        let mut next = Pty::spawn_shell_in(pty.into_home_directory(), "exec digitwalk");
        next.wait_for_text("Ctrl-R")
            .send_keys("\x12")
            .wait_for_text("Recover them?")
            .send_keys("y")
            .wait_for_text(EDITED_ANSWER);
    }
}

#[test]
fn closing_the_terminal_ends_the_program_even_if_it_gets_no_signal() {
    // The shell is the session leader and ignores SIGHUP, so the explorer receives none.
    let mut pty = Pty::spawn_shell("trap '' HUP; digitwalk; true");
    pty.wait_for_text(ANSWER)
        .send_keys("7")
        .wait_for_text(UNSAVED_LABEL)
        .close_terminal();
    assert_eq!(pty.list_recovery_files().len(), 1);
}

#[test]
fn a_partial_write_leaves_the_old_file() {
    let mut pty = Pty::spawn_shell(
        "digitwalk gen 50 --seed 1 > grid; cp grid copy; ulimit -f 1; exec digitwalk grid",
    );
    pty.wait_for_text(ANSWER_LABEL)
        .send_keys("0\x13")
        .wait_for_text("cannot save")
        .wait_for_text(UNSAVED_LABEL);
    assert_eq!(
        fs::read(pty.home_directory().join("grid")).unwrap(),
        fs::read(pty.home_directory().join("copy")).unwrap()
    );
}

/// The test re-executes itself on a terminal as the explorer, with a thread that panics on SIGUSR1.
#[test]
fn a_panic_on_another_thread_restores_the_terminal_and_keeps_the_edits() {
    if std::env::var_os("IS_EXPLORER").is_some() {
        thread::spawn(|| {
            signal_hook::iterator::Signals::new([signal_hook::consts::SIGUSR1])
                .unwrap()
                .wait()
                .next();
            panic!("injected panic");
        });
        let error = digitwalk::tui::terminal::run_explorer(
            LoadResult::new(SAMPLE.grid(), Rules::default(), Origin::File),
            None,
            None,
            CharacterSet::Unicode,
            |_| {},
        )
        .unwrap_err();
        std::process::exit(if error.to_string().contains("injected panic") {
            7
        } else {
            1
        });
    }
    let test_binary = std::env::current_exe().unwrap();
    let mut pty = Pty::spawn_shell(&format!(
        "IS_EXPLORER=1 exec '{}' a_panic_on_another_thread",
        test_binary.display()
    ));
    assert_eq!(
        pty.wait_for_text(ANSWER)
            .send_keys("7")
            .wait_for_text(UNSAVED_LABEL)
            .send_signal(Signal::USR1)
            .wait_for_exit(),
        7
    );
    assert_eq!(pty.list_recovery_files().len(), 1);
}
