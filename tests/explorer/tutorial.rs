//! The tutorial, played by keys.

use std::time::Duration;

use digitwalk::{storage::RecoveryStore, tutorial::Tutorial};

use crate::{
    driver::Explorer,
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
        "no robot that spelled 1 is one",
        "jjl<Enter>j<Enter>l<Enter>l<Enter>",
    ),
    (
        "/22",
        "22 is missing, but it is not the first",
        "nnnnnnnnnnnnn",
    ),
    ("/171", "pair 17 cannot be spelled", "/236"),
    ("9", "With that change, 12 is missing", "jjjl7"),
    ("Rs", "the goal is at least 1000", "R<C-u>50<Tab>7<Enter>"),
    ("/15", "row 3, column 3 after 15, but not after 11", "/111"),
    ("+", "The grid must stay 6×6", "v<Enter>"),
    ("n", "100001 can be spelled", "/100024"),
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
        explorer
            .press_keys("H")
            .assert_contains(&format!("Hint: {}", &lesson.hint[..30]));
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
        (5, "/345"),
        (6, "ll1"),
        (8, "/1111"),
        (9, "jlllll8"),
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
            .assert_contains("Why 1 can be spelled")
            .assert_lacks("14");
    }
    explorer.press_keys("/14").assert_answer(14);
}

#[test]
fn a_number_can_be_pasted_but_a_paste_cannot_edit_the_grid() {
    let mut explorer = open_lesson(5);
    explorer.paste_text("99").assert_grid("1234/3678/0154/9111");
    let feedback = get_feedback(explorer.press_keys("/").paste_text("236"));
    assert!(feedback.starts_with('✓'), "{feedback}");
}

#[test]
fn holding_n_stops_at_the_answer() {
    let mut explorer = open_lesson(10);
    explorer
        .press_keys(&"n".repeat(30))
        .assert_contains("Why 100024 is missing");
    assert!(get_feedback(&explorer).starts_with('✓'));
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
