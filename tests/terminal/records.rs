//! The comparison with the records that `solve` prints only to a terminal.

use std::fs;

use crate::Pty;

/// Returns the terminal after `script` has succeeded.
fn run_script(script: &str) -> Pty {
    let mut pty = Pty::spawn_shell(&format!("{script} && echo finished"));
    pty.wait_for_text("finished");
    pty
}

fn assert_screen_lines(pty: &Pty, expected: &[&str]) {
    let screen = pty.screen_text();
    let lines = screen.lines().map(str::trim);
    let actual = Vec::from_iter(lines.filter(|line| !["", "finished"].contains(line)));
    assert_eq!(actual, expected);
}

#[test]
fn solve_reports_a_record_on_standard_error() {
    let pty = run_script("digitwalk records 4 | digitwalk solve >answer.txt");
    assert_screen_lines(&pty, &["33 is the best possible."]);
    let answer_path = pty.home_directory().join("answer.txt");
    assert_eq!(fs::read_to_string(answer_path).unwrap(), "33\n");
}

#[test]
fn solve_reports_nothing_below_the_record_or_with_a_depth_limit() {
    let pty = run_script(
        "printf '2\\n1 1\\n1 1\\n' | digitwalk solve \
         && digitwalk records 3 | digitwalk solve --max-depth 1",
    );
    assert_screen_lines(&pty, &["2", "10"]);
}

#[test]
fn solve_reports_each_record_once_for_a_log() {
    let pty = run_script(
        "{ digitwalk gen 4 --seed 1; yes \"$(digitwalk records 4)\" | head -n 10000; \
         digitwalk records 5; } >log.txt && digitwalk solve log.txt >/dev/null",
    );
    assert_screen_lines(
        &pty,
        &[
            "log.txt, grid 2: 33 is the best possible.",
            "log.txt, grid 2002: 58 is the best possible.",
        ],
    );
}

#[test]
fn a_bare_8x14_grid_gets_the_flag_for_baekjoon() {
    let solve = "digitwalk gen 8x14 --seed 1 --bare | digitwalk solve";
    assert!(run_script(solve).screen_text().contains("add --moves king"));
    let screen = run_script(&format!("{solve} --moves orthogonal")).screen_text();
    assert!(!screen.contains("king"));
}
