//! `digitwalk tutor` with a teacher's own lesson file.

use std::fs;

use crate::support::program::{ProgramOutput, run_program, run_program_in};

const TUTORIAL: &str = r#"title = "Class"

[[lesson]]
title = "Corners"
grid = """
# rules: king
12
34"""
text = "A king also steps diagonally."
task = "Spell 14."
hint = "Press PgDn."
success = "Right."
goal.walk = 14
"#;

fn list_lessons(contents: impl AsRef<[u8]>) -> ProgramOutput {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("class.toml"), contents).unwrap();
    run_program_in(directory.path(), "tutor class.toml --list", "")
}

#[test]
fn the_builtin_lessons_are_listed() {
    let output = run_program("tutor --list", "");
    assert!(
        output.stdout.starts_with(" 1. Walk the robot\n"),
        "{}",
        output.stdout
    );
    assert_eq!(output.stdout.lines().count(), 12);
}

#[test]
fn the_example_in_the_manual_is_valid() {
    let page = include_str!("../../docs/tutorial.md");
    let (_, rest) = page.split_once("```toml").unwrap();
    let output = list_lessons(rest.split_once("```").unwrap().0);
    assert_eq!((output.status, &*output.stderr), (0, ""));
}

#[test]
fn a_file_from_a_windows_editor_gives_the_same_lessons() {
    let text = format!("\u{feff}{}", TUTORIAL.replace('\n', "\r\n"));
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for contents in [text.into_bytes(), utf16] {
        assert_eq!(list_lessons(contents).stdout, " 1. Corners\n");
    }
}

#[test]
fn an_error_names_the_line_and_the_cause() {
    let duplicate = format!("goal.walk = 14\n{}", &TUTORIAL[16..]);
    for (old, new, expected) in [
        (
            "\"Corners\"",
            "Corners",
            "line 4: string values must be quoted",
        ),
        ("hint =", "hnit =", "line 11: unknown field `hnit`"),
        ("task = \"Spell 14.\"\n", "", "line 3: missing field `task`"),
        (
            "goal.walk = 14",
            "goal.grid = { min_answer = 5, max_edits = 1, allows_resize = true }",
            "line 3: `max_edits` cannot be combined",
        ),
        ("goal.walk", "goal.run", "line 13: unknown field `run`"),
        (
            "goal.walk = 14",
            "goal.walk = 14\ngoal.mark = 14",
            "line 3: this lesson has 2 goals",
        ),
        (
            "goal.walk = 14",
            "goal.grid.min_answer = 5",
            "line 3: the goal is already met: this grid's answer is 5",
        ),
        (
            "goal.walk = 14",
            "candidate = 5\ngoal.number.is_answer = true",
            "line 3: the goal is already met by",
        ),
        (
            "goal.walk = 14",
            "goal.grid.min_answer = 99",
            "line 3: no 2×2 grid has the answer 99 or more: the limit is 5",
        ),
        (
            "goal.walk = 14",
            "goal.number = {}",
            "line 3: `goal.number` has no condition",
        ),
        (
            "# rules: king\n",
            "",
            "line 3: the goal needs 14, which this grid cannot spell",
        ),
        ("34\"", "345\"", "line 5: in `grid`: "),
        (
            "Right.",
            &"x".repeat(131),
            "line 12: `success` has 131 characters",
        ),
        (
            "grid =",
            "example = \"sample\"\ngrid =",
            "line 3: a lesson needs exactly one",
        ),
        (
            "goal.walk = 14\n",
            &duplicate,
            "line 15: two lessons have the title `Corners`",
        ),
    ] {
        let output = list_lessons(TUTORIAL.replace(old, new));
        assert_eq!(output.status, 1, "{expected}");
        assert!(
            output.stderr.contains(&format!("class.toml: {expected}")),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn control_characters_are_escaped_in_text_and_in_errors() {
    let title = list_lessons(TUTORIAL.replace("Corners", r"a\u001b[2J")).stdout;
    let error = list_lessons(TUTORIAL.replace("hint =", r#""\u001b[2J" ="#)).stderr;
    for text in [title, error] {
        assert!(
            text.contains(r"\u{1b}[2J") && !text.contains('\x1b'),
            "{text:?}"
        );
    }
}

#[test]
fn a_lesson_file_of_format_1_opens_and_a_hint_is_optional() {
    let output = list_lessons(include_str!("lessons_format_1.toml"));
    assert_eq!((output.stdout.lines().count(), &*output.stderr), (12, ""));
    let without_hint = TUTORIAL.replace("hint = \"Press PgDn.\"\n", "");
    assert_eq!(list_lessons(without_hint).stdout, " 1. Corners\n");
}

#[test]
#[cfg(target_os = "linux")]
fn progress_of_format_1_is_read_and_reset_forgets_only_one_tutorial() {
    let home = tempfile::tempdir().unwrap();
    let state_directory = home.path().join(".local/state/digitwalk");
    fs::create_dir_all(&state_directory).unwrap();
    let progress = r#"{"Class":["Corners"],"digitwalk":["Equal frontiers","Larger grids"]}"#;
    fs::write(state_directory.join("tutorial-progress.json"), progress).unwrap();
    fs::write(home.path().join("class.toml"), TUTORIAL).unwrap();
    let run_tutor = |flags| run_program_in(home.path(), &format!("tutor {flags}"), "");
    assert!(
        run_tutor("--list")
            .stdout
            .contains("9. Equal frontiers (solved)")
    );
    assert_eq!(run_tutor("--reset").status, 0);
    assert!(!run_tutor("--list").stdout.contains("solved"));
    assert_eq!(
        run_tutor("class.toml --list").stdout,
        " 1. Corners (solved)\n"
    );
    assert!(
        run_tutor("--lesson 13")
            .stderr
            .contains("they run from 1 to 12")
    );
}

#[test]
fn a_class_set_has_the_seed_of_each_grid_and_names_it_on_the_worksheet_and_the_key() {
    for flags in ["", "--bare", "--moves king"] {
        let grids = run_program(&format!("gen 5 --seed 40 --count 3 {flags}"), "").stdout;
        let third = run_program(&format!("gen 5 --seed 42 {flags}"), "").stdout;
        assert!(
            grids.starts_with("# seed 40\n") && grids.ends_with(&format!("\n# seed 42\n{third}")),
            "{grids}"
        );
        assert_eq!(
            run_program("convert --grid 3", &grids).stdout,
            run_program("convert", &third).stdout
        );
    }
    let grids = run_program("gen 5 --count 23", "").stdout;
    for flags in ["", "--svg", "--hide-answer", "--hide-answer --svg"] {
        let output = run_program(&format!("explain --grid 23 {flags}"), &grids).stdout;
        let text = if flags.contains("svg") {
            crate::pictures::extract_text(&output)
        } else {
            output
        };
        assert!(text.lines().next().unwrap().contains("Grid 23"), "{text}");
        assert_eq!(text.contains("Name: _"), flags.contains("hide"));
        assert_eq!(text.contains("Each box"), flags == "--hide-answer --svg");
    }
}
