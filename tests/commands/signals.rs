//! Commands on a terminal: progress, signals, and the files that an interrupted command leaves.
#![cfg(unix)]

use std::{
    fs,
    io::Read,
    os::unix::process::ExitStatusExt,
    path::PathBuf,
    process::{Command, Stdio},
};

use crate::{pty::Pty, support::program::wait_with_timeout};
use digitwalk::{
    grid::{Grid, Moves},
    storage::{Puzzle, RecoveryData, RecoveryStore},
};
use rustix::process::{Pid, Signal, kill_process};

const OPTIMIZE: &str = "digitwalk optimize --size 7 --time 600 --threads 1";

fn read_home_file(pty: &Pty, name: &str) -> String {
    fs::read_to_string(pty.home_directory().join(name)).unwrap()
}

#[test]
fn an_interrupted_search_reports_its_progress_and_reraises_the_signal() {
    let mut pty = Pty::spawn_shell(
        "trap : INT; echo 1 | digitwalk missing --below 9000000000000000000 > /dev/null; echo status $?",
    );
    pty.wait_for_text("is listed")
        .send_keys("\x03")
        .wait_for_text("interrupted: every missing number below")
        .wait_for_text("status 130")
        .wait_for_exit();
}

#[test]
fn an_interrupted_command_does_not_write_its_output_file() {
    let mut pty = Pty::spawn_shell(
        "echo notes > result; exec digitwalk stats 1,200 --samples 100000 --threads 1 -o result",
    );
    pty.wait_for_text("solved at 200")
        .send_signal(Signal::INT)
        .wait_for_text("result was not written")
        .wait_for_exit();
    assert_eq!(read_home_file(&pty, "result"), "notes\n");
}

#[test]
fn solve_labels_its_lines_only_for_several_files_on_a_terminal() {
    let mut pty = Pty::spawn_shell(
        r"printf '1 3\n1 2 3\n' > a; printf '2\n1 2\n4 4\n2\n1 1\n1 1\n' > b; digitwalk solve a b; digitwalk solve b; digitwalk solve a b | cat; echo end",
    );
    pty.wait_for_text("end").wait_for_exit();
    let screen = pty.screen_text();
    let lines: Vec<_> = screen.trim().lines().map(str::trim).collect();
    assert_eq!(
        lines.join("|"),
        "a: 4|b, grid 1: 3|b, grid 2: 2|3|2|4|3|2|end"
    );
}

#[test]
fn the_explorer_takes_a_grid_and_a_size() {
    let log = "printf '1111111111111111\\n1234367801549111\\n' > log";
    // A piped grid is unsaved work, so quitting needs a confirmation.
    for (explore, keys) in [("digitwalk log", "q"), ("cat log | digitwalk", "qy")] {
        let mut pty = Pty::spawn_shell(&format!("{log}; {explore} --size 4 --grid 2"));
        pty.wait_for_text("Smallest missing number: 17")
            .send_keys(keys);
        assert_eq!(pty.wait_for_exit(), 0);
    }
    let mut pty = Pty::spawn_shell("digitwalk --size 4");
    assert_eq!(pty.wait_for_text("describe a FILE").wait_for_exit(), 1);
}

#[test]
fn the_explorer_warns_on_standard_error_when_a_flag_overrides_the_rules_line() {
    let mut pty = Pty::spawn_shell(r"printf '123\n# rules: king\n' > a; digitwalk a --stay 2> err");
    pty.wait_for_text("Smallest missing number")
        .send_keys("q")
        .wait_for_exit();
    assert!(read_home_file(&pty, "err").contains("rules"));
}

#[test]
fn interrupted_stats_reports_its_progress() {
    let mut pty = Pty::spawn_shell(
        "trap : INT; digitwalk stats 50 --samples 999999999 --threads 1; echo status $?",
    );
    pty.wait_for_text("grids solved")
        .send_keys("\x03")
        .wait_for_text("interrupted: ")
        .wait_for_text("status 130")
        .wait_for_exit();
}

#[test]
fn ctrl_c_keeps_the_optimizers_grid_and_stops_a_loop() {
    // Bash continues a loop unless the command was terminated by the signal.
    let mut pty = Pty::spawn_shell(&format!(
        "exec bash -c 'for i in 1 2; do {OPTIMIZE} -o best; touch continued; done'"
    ));
    pty.wait_for_text("best answer")
        .send_keys("\x03")
        .wait_for_exit();
    assert!(pty.screen_text().contains("(from "));
    assert!(read_home_file(&pty, "best").starts_with("7\n"));
    assert!(!pty.home_directory().join("continued").exists());
}

#[test]
fn any_signal_prints_the_optimizers_grid() {
    for signal in [Signal::HUP, Signal::TERM, Signal::INT] {
        let mut pty = Pty::spawn_shell(&format!("exec {OPTIMIZE} > out"));
        assert_ne!(
            pty.wait_for_text("best answer")
                .send_signal(signal)
                .wait_for_exit(),
            0
        );
        assert_eq!(
            read_home_file(&pty, "out")
                .parse::<Grid>()
                .unwrap()
                .size()
                .rows(),
            7
        );
        assert!(pty.list_recovery_files().is_empty());
    }
}

#[test]
fn closing_the_terminal_leaves_the_optimizers_grid_to_be_recovered() {
    let mut pty = Pty::spawn_shell(&format!("exec {OPTIMIZE} --moves king"));
    pty.wait_for_text("best answer").close_terminal();
    let files = pty.list_recovery_files();
    assert_eq!(files.len(), 1);
    let Puzzle { grid, rules } = &RecoveryData::read(&files[0]).unwrap().puzzles[0];
    assert_eq!((grid.size().rows(), rules.moves), (7, Moves::King));
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let mut pty = Pty::spawn_shell(&format!("trap '' INT HUP; exec {OPTIMIZE}"));
    let get_elapsed_seconds = |pty: &Pty| {
        let text = pty.screen_text();
        let (before, _) = text.split_once(" s: best answer")?;
        before.rsplit('\n').next()?.parse::<f64>().ok()
    };
    let mut signal_time = None;
    pty.wait_until("the progress line", |pty| {
        signal_time = get_elapsed_seconds(pty);
        signal_time.is_some()
    });
    // A canceled run would clear its progress line instead of advancing it.
    pty.send_signal(Signal::INT)
        .send_signal(Signal::HUP)
        .wait_until("further progress", |pty| {
            get_elapsed_seconds(pty) > signal_time.map(|seconds| seconds + 0.5)
        });
    pty.send_signal(Signal::TERM)
        .wait_for_text("(from ")
        .wait_for_exit();
}

#[test]
fn sigterm_terminates_missing_on_a_full_pipe() {
    let mut child = Command::new(env!("CARGO_BIN_EXE_digitwalk"))
        .args([
            "missing",
            "assets/grids/sample.txt",
            "--from",
            "9000000000000",
            "--count",
            "999999999",
        ])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut pipe = child.stdout.take().unwrap();
    pipe.read_exact(&mut [0]).unwrap();
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(
        wait_with_timeout(child).status.signal(),
        Some(Signal::TERM.as_raw())
    );
}

/// Starts the optimizer, puts `text` in its file as another run would, and interrupts it.
fn interrupt_after_external_write(text: &str) -> Pty {
    // A single digit has its best answer from the start, so this run writes only then and at the end.
    // The empty cell keeps that answer below the upper bound, at which the run would stop.
    let mut pty = Pty::spawn_shell(
        r"printf '1 2\n1 .\n' | digitwalk optimize --time 600 --threads 1 -o best",
    );
    pty.wait_for_text("best answer");
    fs::write(pty.home_directory().join("best"), text).unwrap();
    pty.send_keys("\x03").wait_for_text("(from ");
    pty
}

#[test]
fn a_better_grid_that_another_run_wrote_meanwhile_stays() {
    let mut pty = interrupt_after_external_write("123\n");
    pty.wait_for_text("keeps its better grid, whose answer is 4");
    assert_eq!(read_home_file(&pty, "best"), "123\n");
}

#[test]
fn a_worse_grid_that_another_run_wrote_meanwhile_is_backed_up() {
    let pty = interrupt_after_external_write("1 2\n7 .\n");
    assert_eq!(read_home_file(&pty, "best"), "1 2\n1 .\n");
    assert_eq!(read_home_file(&pty, "best.1.bak"), "1 2\n7 .\n");
}

#[test]
fn sigkill_leaves_the_optimizers_best_grid_to_be_recovered() {
    let mut pty = Pty::spawn_shell(&format!("exec {OPTIMIZE} --seed 1"));
    let read_answer = |path: &PathBuf| {
        let Puzzle { grid, rules } = &RecoveryData::read(path).unwrap().puzzles[0];
        digitwalk::solve(grid, *rules)
    };
    pty.wait_until("an improved grid in a recovery file", |pty| {
        pty.list_recovery_files().first().map(read_answer) >= Some(50)
    });
    let files = pty.list_recovery_files();
    let state_directory = files[0].parent().unwrap();
    let store = RecoveryStore::new(state_directory.to_owned());
    assert!(store.list_recoverable_files().is_empty());

    pty.send_signal(Signal::KILL).close_terminal();
    assert_eq!(store.list_recoverable_files(), files);
    assert!(read_answer(&files[0]) >= 50);
    let mut paths = fs::read_dir(state_directory)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    assert!(!paths.any(|path| {
        path.extension()
            .is_some_and(|extension| extension == "lock")
    }));
}

#[test]
fn a_stream_receives_the_final_grid_once() {
    let optimize = "digitwalk optimize --size 6 --seed 1 --target 60 --time 60";
    for redirection in [
        "-o /dev/stdout > out",
        "-o /dev/fd/1 > out",
        "-o /dev/fd/3 3> out",
        "-o out > out",
        "-o /dev/stdout | cat > out",
        "-o fifo & cat fifo > out; wait",
    ] {
        let mut pty = Pty::spawn_shell(&format!("mkfifo fifo; {optimize} {redirection}"));
        assert_eq!(pty.wait_for_exit(), 0, "{redirection}");
        let grid: Grid = read_home_file(&pty, "out").parse().unwrap();
        let answer = digitwalk::solve(&grid, Default::default());
        assert!(answer >= 60, "{redirection}");
        assert!(
            pty.screen_text()
                .contains(&format!("answer {answer} (from"))
        );
        assert!(pty.list_recovery_files().is_empty());
    }
}
