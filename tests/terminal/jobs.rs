//! Ctrl-Z, `fg`, `bg` and `kill %1`.

use crate::{ANSWER, ANSWER_LABEL, EDITED_ANSWER, Pty, start_with_edit};

/// Runs a script with job control in bash, whose `kill` also continues a stopped job.
fn spawn_bash(script: &str) -> Pty {
    Pty::spawn_shell(&format!("exec bash -c 'set -m; {script}'"))
}

#[test]
fn ctrl_z_suspends_and_fg_repaints() {
    let mut pty = Pty::spawn_shell("set -m; digitwalk; echo stopped; read line; fg");
    pty.wait_for_text(ANSWER)
        .send_keys("\x1a")
        .wait_for_text("stopped")
        .assert_restored();
    pty.send_keys("\n")
        .wait_for_text(ANSWER)
        .send_keys("n")
        .wait_for_text("Why 18")
        .send_keys("q");
    assert_eq!(pty.wait_for_exit(), 0);
}

#[test]
fn ctrl_z_without_a_parent_shell_does_not_stop_the_process() {
    let mut pty = start_with_edit();
    pty.send_keys("\x1au").wait_for_text(ANSWER).send_keys("q");
    assert_eq!(pty.wait_for_exit(), 0);
}

/// The event loop writes recovery files, so one shows that the loop has run.
fn wait_for_recovery_file(pty: &mut Pty) -> &mut Pty {
    pty.wait_until("a recovery file", |pty| {
        !pty.list_recovery_files().is_empty()
    })
}

#[test]
fn kill_ends_a_stopped_or_background_job_and_keeps_the_edits() {
    for command in ["true", "bg"] {
        let mut pty = spawn_bash(&format!(
            "digitwalk; {command}; echo ready; read line; kill %1; read line"
        ));
        pty.wait_for_text(ANSWER)
            .send_keys("7")
            .wait_for_text(EDITED_ANSWER);
        pty.send_keys("\x1a").wait_for_text("ready");
        if command == "bg" {
            wait_for_recovery_file(&mut pty);
        }
        pty.send_keys("\n")
            .wait_for_text("ended by SIGTERM")
            .send_keys("\n");
        assert_eq!(pty.wait_for_exit(), 0);
        assert_eq!(pty.list_recovery_files().len(), 1);
    }
}

#[test]
fn a_background_job_leaves_the_terminal_to_the_shell_until_fg() {
    // A piped grid is unsaved work, so it gets a recovery file.
    let mut pty = spawn_bash("echo 123 | digitwalk & read line; echo got $line; read line; fg");
    wait_for_recovery_file(&mut pty)
        .send_keys("7\n")
        .wait_for_text("got 7")
        .assert_restored();
    pty.send_keys("\n")
        .wait_for_text(ANSWER_LABEL)
        .send_keys("qy");
    assert_eq!(pty.wait_for_exit(), 0);
}
