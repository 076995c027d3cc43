//! End-to-end tests of the explorer on a pseudo-terminal.
#![cfg(unix)]

mod display;
mod input;
mod jobs;
#[path = "../support/pty.rs"]
mod pty;
mod records;
mod shutdown;
mod work;

use pty::{HELP_TITLE, Pty};

// Screen text that several tests wait for.
const ANSWER_LABEL: &str = "Smallest missing number";
const SAVED_MESSAGE: &str = "Saved";
const UNSAVED_LABEL: &str = "unsaved";
const ANSWER: &str = "Smallest missing number: 17";
/// The answer once the sample's first cell is 7.
const EDITED_ANSWER: &str = "Smallest missing number: 12";

fn format_answer(answer: u64) -> String {
    format!("{ANSWER_LABEL}: {answer}")
}

fn start_explorer() -> Pty {
    let mut pty = Pty::spawn_shell("exec digitwalk");
    pty.wait_for_text(ANSWER);
    pty
}

fn start_with_edit() -> Pty {
    let mut pty = start_explorer();
    pty.send_keys("7").wait_for_text(EDITED_ANSWER);
    pty
}
