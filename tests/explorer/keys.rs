//! Key events with modifiers, unbound keys, and the `?` list.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use crate::driver::Explorer;

const ROWS: &str = "1234/3678/0154/9111";

#[test]
fn a_key_release_does_nothing() {
    let release = KeyEvent::new_with_kind(
        KeyCode::Char('7'),
        KeyModifiers::NONE,
        KeyEventKind::Release,
    );
    Explorer::open_sample()
        .send_event(Event::Key(release))
        .assert_grid(ROWS);
}

#[test]
fn a_key_that_came_with_esc_never_edits_or_confirms() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("<A-->")
        .assert_grid(ROWS)
        .assert_contains("only Esc counted");
    explorer
        .press_keys("<A-7>")
        .run_command("resize")
        .press_keys("2<A-Enter>")
        .assert_grid(ROWS)
        .assert_lacks("Resize");
    explorer
        .run_command("resize")
        .press_keys("<A-d><Esc>")
        .run_command("resize")
        .press_keys("<A-->")
        .assert_grid(ROWS);
    explorer
        .press_keys("<Esc>")
        .show_view("Edits")
        .press_keys("<A-n>")
        .assert_contains("Why 18");
}

#[test]
fn full_width_keys_work_and_unbound_keys_show_a_message() {
    let mut explorer = Explorer::open_sample();
    explorer.press_keys("７").assert_grid("7234/3678/0154/9111");
    explorer
        .press_keys("／３６<Enter>")
        .assert_contains("Why 36")
        .press_keys("？")
        .assert_contains("Help");
    explorer
        .press_keys("<Esc>ж")
        .assert_contains("ж does nothing")
        .assert_contains("Latin");
    explorer
        .press_keys("j")
        .run_command("delete the row")
        .assert_contains("Deleted row 2. Press u to undo.");
}

#[test]
fn a_key_with_a_modifier_never_acts_as_the_plain_key() {
    let alt_control = KeyModifiers::ALT | KeyModifiers::CONTROL;
    for (code, modifiers) in [
        (KeyCode::Char('7'), KeyModifiers::SUPER),
        (KeyCode::Char('7'), KeyModifiers::CONTROL),
        (KeyCode::Char('r'), KeyModifiers::META),
        (KeyCode::Delete, KeyModifiers::CONTROL),
        (KeyCode::Char('r'), alt_control),
    ] {
        // Windows reports AltGr as Ctrl+Alt, with the character that it produces.
        if !(cfg!(windows) && modifiers == alt_control) {
            Explorer::open_sample()
                .send_event(Event::Key(KeyEvent::new(code, modifiers)))
                .wait_until_idle()
                .assert_grid(ROWS);
        }
    }
}

#[test]
fn typing_a_word_leaves_the_grid_unchanged() {
    for word in [
        "help",
        "help<Enter>",
        "exit",
        "edit",
        "delete",
        "abcdefghijklmnp",
        "ACDEFGHIJKLMTWXZ",
    ] {
        let mut explorer = Explorer::open_sample();
        explorer
            .press_keys(word)
            .assert_grid(ROWS)
            .assert_lacks("unsaved");
        assert!(!explorer.has_quit(), "{word}");
    }
    Explorer::open_sample()
        .press_keys("e")
        .assert_contains("Press ? to search");
}

#[test]
fn the_help_list_finds_actions_by_synonym() {
    for (query, description) in [
        ("check", "check a number"),
        ("spell", "check a number"),
        ("test", "check a number"),
        ("blank", "empty the cell"),
        ("blank", "new empty grid"),
    ] {
        let mut explorer = Explorer::open_sample();
        explorer.press_keys(&format!("?{query}"));
        // The footer has some of these texts too.
        let list = explorer.get_text(explorer.app.layout.grid.union(explorer.app.layout.view));
        assert!(
            list.contains(description) && !list.contains("move the cursor"),
            "{query}:\n{list}"
        );
    }
    Explorer::open_sample()
        .run_command("test")
        .press_keys("36")
        .assert_contains("Why 36")
        .assert_grid(ROWS);
}

#[test]
fn the_question_mark_and_the_colon_open_the_same_list() {
    let [first, second] = ["?", ":"].map(|key| {
        Explorer::open_sample()
            .press_keys(key)
            .assert_contains("Start here")
            .screen_text()
    });
    assert_eq!(first, second);
}
