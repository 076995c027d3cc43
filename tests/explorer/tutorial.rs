//! The tutorial, played by keys.

use std::time::Duration;

use crossterm::event::Event;
use digitwalk::{storage::RecoveryStore, tutorial::Tutorial};

use crate::{
    driver::Explorer,
    events::parse_keys,
    files::{open_text, read_file},
    support::list_recovery_files,
};

/// For each built-in lesson: the keys of a wrong attempt, its feedback, and the keys of a solution.
const PLAYS: [(&str, &str, &str); 12] = [
    (
        "<Enter>ll",
        "That spells 123",
        "<Enter><Right><Down><Right>",
    ),
    ("jjl<Enter>", "no 2 is next to this cell", "<Enter>lh"),
    (
        "l<Enter>",
        "row 1, column 2 after 1: it does not hold a 1",
        "<Enter>jjl<Enter>j<Enter>l l ",
    ),
    (
        "<Enter>",
        "no cell that is left after 1 is",
        "jjl<Enter>j<Enter>l<Enter>l<Enter>",
    ),
    (
        "/22<Enter>",
        "22 is missing, but a smaller number",
        "/14<Enter>",
    ),
    (
        "/171<Enter>",
        "171 contains the pair 17, which cannot be spelled",
        "/236<Enter>",
    ),
    ("9", "12 is now missing. No 1 is next to a 2.", "jjjl7"),
    (
        "<Tab>j8",
        "The same number is still missing",
        "<Tab><Tab>j9",
    ),
    (
        "/11<Enter>",
        "row 4, column 2 after 11, but not after 51",
        "/751<Enter>",
    ),
    (
        "/1371<Enter>",
        "after 137, but not after 1371",
        "/13737<Enter>",
    ),
    ("/100023<Enter>", "100023 can be spelled", "/100024<Enter>"),
    (
        "123",
        "The answer is 4, and the goal is at least 20",
        "4218139220726115",
    ),
];

fn open_lesson(index: usize) -> Explorer {
    let mut explorer = Explorer::open_sample();
    explorer.press_keys("t").press_keys(&">".repeat(index));
    explorer
}

fn get_feedback(explorer: &Explorer) -> String {
    let text = explorer.get_text(explorer.app.layout.feedback);
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn every_lesson_rejects_a_wrong_attempt_and_accepts_a_solution() {
    let lessons = Tutorial::load_builtin().lessons;
    assert_eq!(lessons.len(), PLAYS.len());
    let mut explorer = open_lesson(0);
    for (index, (lesson, (wrong_keys, reason, solution))) in lessons.iter().zip(PLAYS).enumerate() {
        let title = format!("Lesson {} of 12: {}", index + 1, lesson.title);
        explorer.assert_contains(&title);
        let statement = explorer.get_text(explorer.app.layout.statement);
        let words: Vec<_> = statement.split_whitespace().collect();
        assert_eq!(
            words.join(" "),
            format!("{} ▶ {}", lesson.text, lesson.task)
        );

        let feedback = get_feedback(explorer.press_keys(wrong_keys));
        assert!(
            feedback.contains(reason) && !feedback.contains('✓'),
            "{title}: {feedback}"
        );
        assert_eq!(lesson.hints.len(), 2);
        for hint in &lesson.hints {
            let feedback = get_feedback(explorer.press_keys("H"));
            assert!(feedback.starts_with(&format!("Hint: {hint}")), "{feedback}");
        }
        let feedback = get_feedback(explorer.press_keys("X").press_keys(solution));
        assert!(
            feedback.starts_with(&format!("✓ {}", lesson.success)),
            "{title}: {feedback}"
        );
        explorer.press_keys(">");
    }
    explorer.assert_contains("This is the last lesson");
}

#[test]
fn any_valid_solution_passes() {
    for (index, keys) in [
        (1, "121"),
        (5, "/345<Enter>"),
        (6, "ll1"),
        (8, "/15151<Enter>"),
        (9, "/1373737<Enter>"),
    ] {
        let mut explorer = open_lesson(index);
        let feedback = get_feedback(explorer.press_keys(keys));
        assert!(feedback.starts_with('✓'), "{keys}: {feedback}");
    }
}

#[test]
fn a_second_edit_fails_a_lesson_that_allows_one() {
    let feedback = get_feedback(open_lesson(6).press_keys("jjjll5<Left><Left>7"));
    assert!(feedback.contains("You changed 2 cells"), "{feedback}");
}

#[test]
fn no_key_reveals_a_hidden_answer() {
    let mut explorer = open_lesson(4);
    for keys in [
        "",
        "n",
        "N",
        " ",
        "v",
        "w",
        "<Esc>",
        "O",
        "/<Backspace><Esc>",
        "?Edits:<Enter>",
    ] {
        explorer
            .press_keys(keys)
            .advance_time(Duration::from_secs(30));
        explorer
            .assert_contains("The proof will appear here")
            .assert_lacks("14");
    }
    explorer
        .press_keys("/14")
        .assert_lacks("Why 14")
        .assert_lacks("✓");
    explorer.press_keys("<Enter>").assert_answer(14);
}

#[test]
fn no_key_reveals_the_digit_that_the_large_grid_lacks() {
    let mut explorer = open_lesson(7);
    for keys in ["", "n", "N", "<Esc>", "/9", "X", "<Tab>j8"] {
        explorer.press_keys(keys).assert_lacks("no 9");
        explorer
            .assert_lacks("Why 1379")
            .assert_lacks("number: 1379");
    }
}

#[test]
fn holding_a_key_solves_no_lesson() {
    let keys = [
        "n", "p", "N", "r", "+", "O", " ", "]", "<Enter>", "<Tab>", "<Right>", "0", "1", "7", "9",
    ];
    for index in 0..PLAYS.len() {
        let mut explorer = open_lesson(index);
        for key in keys {
            for (start, end) in [("X", ""), ("X/", "<Enter>")] {
                for event in parse_keys(&[start, &key.repeat(30), end, "<Esc>"].concat()) {
                    explorer.send_event_without_drawing(Event::Key(event));
                }
                let feedback = get_feedback(explorer.wait_until_idle());
                assert!(
                    !feedback.contains('✓'),
                    "{start}{key} solves lesson {}",
                    index + 1
                );
            }
        }
    }
}

#[test]
fn the_help_of_the_program_is_off_until_a_lesson_is_solved() {
    for index in [6, 7, 11] {
        let mut explorer = open_lesson(index);
        let expected = explorer.app.model().workspace.grid().clone();
        for keys in ["v", "?Edits:<Enter>", "O", "r", "R", "+", "?example<Enter>"] {
            explorer
                .press_keys(keys)
                .assert_contains("off until the lesson is solved");
        }
        assert_eq!(
            explorer.press_keys("<Enter>").app.model().workspace.grid(),
            &expected
        );
    }
    open_lesson(6).press_keys("jjjl7v").assert_contains("raise");
}

#[test]
fn the_large_lessons_show_every_cell_to_check_at_80_by_24() {
    for (index, text) in [
        (7, "end on 11 cells"),
        (9, "end on 11 cells"),
        (10, "end on 6 cells"),
    ] {
        open_lesson(index).assert_contains(text);
    }
}

#[test]
fn a_number_can_be_pasted_but_a_paste_cannot_edit_the_grid() {
    let mut explorer = open_lesson(5);
    explorer.paste_text("99").assert_grid("1234/3678/0154/9111");
    let feedback = get_feedback(
        explorer
            .press_keys("/")
            .paste_text("236")
            .press_keys("<Enter>"),
    );
    assert!(feedback.starts_with('✓'), "{feedback}");
}

#[test]
fn an_edited_grid_is_kept_until_the_lesson_is_reset() {
    let mut explorer = open_lesson(11);
    explorer
        .press_keys("12")
        .press_keys("<")
        .press_keys(">")
        .assert_grid("12__/____/____/____");
    explorer.press_keys("X").assert_grid("____/____/____/____");
}

#[test]
fn back_and_skip_change_the_lesson() {
    let mut explorer = open_lesson(2);
    explorer.press_keys("<").assert_contains("Lesson 2 of");
    explorer
        .press_keys("<")
        .press_keys("<")
        .assert_contains("This is the first lesson");
}

#[test]
fn the_tutorial_is_offered_on_the_first_screen_and_first_in_the_help() {
    Explorer::open_sample()
        .click_text("tutorial")
        .assert_contains("Lesson 1 of");
    Explorer::open_sample()
        .press_keys("?<Enter>")
        .assert_contains("Lesson 1 of");
}

#[test]
fn a_lesson_touches_no_file_and_leaving_restores_the_grid_and_its_history() {
    let (mut explorer, path, _directory) = open_text("12\n34\n");
    explorer.press_keys("9t>>>>>>5").assert_lacks("unsaved");
    for keys in ["<C-s>", "S", "o", "<C-r>"] {
        explorer
            .press_keys(keys)
            .assert_contains("Lessons use no files");
    }
    explorer
        .press_keys("q")
        .assert_lacks("is still")
        .assert_grid("92/34")
        .assert_contains("unsaved");
    assert_eq!(read_file(&path), "12\n34\n");
    assert!(explorer.press_keys("uq").assert_grid("12/34").has_quit());
}

#[test]
fn only_the_users_own_edits_are_recovered_and_asked_about() {
    let state = tempfile::tempdir().unwrap();
    let mut explorer = Explorer::open_sample_with_store(RecoveryStore::new(state.path().into()));
    explorer
        .press_keys("8t>>>>>>55")
        .advance_time(Duration::from_secs(5));
    let [path] = &list_recovery_files(state.path())[..] else {
        panic!("expected one recovery file");
    };
    assert!(read_file(path).contains("8 2 3 4"));
    explorer
        .press_keys("<C-c>")
        .assert_contains("unsaved edits in: sample (4×4).");
}

#[test]
fn the_next_run_resumes_at_the_first_unsolved_lesson() {
    let state = tempfile::tempdir().unwrap();
    let open_explorer =
        || Explorer::open_sample_with_store(RecoveryStore::new(state.path().into()));
    let mut explorer = open_explorer();
    explorer
        .press_keys("t1267qt")
        .assert_contains("Lesson 2 of");
    explorer.press_keys("121").app.close_session();
    open_explorer()
        .press_keys("t")
        .assert_contains("Lesson 3 of");
}
