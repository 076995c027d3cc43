//! Moving through the candidates.

use std::time::Duration;

use crossterm::event::Event;
use digitwalk::grid::Cell;

use crate::{driver::Explorer, events::parse_keys};

#[test]
fn the_candidate_steps_by_one_and_by_missing_number() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("p")
        .assert_contains("Why 16 can be spelled")
        .press_keys("N")
        .assert_contains("Why 17 is missing");
    explorer
        .press_keys("NN")
        .assert_contains("Why 20 is missing")
        .press_keys("P")
        .assert_contains("Why 18")
        .press_keys("n")
        .assert_contains("Why 19 can");
    explorer
        .press_keys("<Esc>P")
        .assert_contains("No smaller number is missing")
        .assert_contains("Why 17");
    explorer
        .press_keys("/1<Enter>p")
        .assert_contains("Why 1 can");
    explorer
        .press_keys("/9999999999999999999<Enter>nN")
        .assert_contains("Why 9999999999999999999")
        .assert_contains("19 digits");
}

#[test]
fn keys_typed_ahead_of_their_results_all_count() {
    let mut explorer = Explorer::open_sample();
    parse_keys("NNNn")
        .into_iter()
        .for_each(|key| _ = explorer.send_event(Event::Key(key)));
    explorer.wait_until_idle().assert_contains("Why 23");
}

#[test]
fn the_candidate_follows_the_answer_until_it_is_moved() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("7")
        .assert_contains("Why 12")
        .press_keys("u/12<Enter>")
        .assert_contains("Why 12 can be spelled");
    explorer
        .press_keys("U")
        .assert_contains("Why 12 is missing")
        .press_keys("u<Esc>")
        .assert_contains("Why 17");
}

#[test]
fn the_highlight_follows_the_selected_picture() {
    let mut explorer = Explorer::open_sample();
    for (keys, text, cell_count) in [
        ("/115<Enter>", "can be on 1 cell", 1),
        ("[", "Next to those 4 cells: 0 1 4 5 6 9", 4),
        ("[", "There is a 1, so 11 can be spelled", 5),
        ("]]", "Why 115", 1),
    ] {
        explorer.press_keys(keys).assert_contains(text);
        assert_eq!(explorer.list_frontier_cells().len(), cell_count, "{keys}");
    }
}

#[test]
fn play_runs_from_one_to_the_answer_and_can_pause() {
    let mut explorer = Explorer::open_sample();
    let advance_tick = |explorer: &mut Explorer| {
        explorer
            .app
            .get_next_deadline(explorer.now)
            .map(|due| explorer.now = due)
            .is_some()
    };
    explorer.press_keys(" ").assert_contains("Why 1 can");
    assert!(advance_tick(&mut explorer));
    explorer
        .wait_until_idle()
        .assert_contains("Why 2 can")
        .press_keys(" ");
    assert!(!advance_tick(&mut explorer));
    explorer.press_keys(" ").assert_contains("Why 2 can");
    let tick_count = (0..100)
        .take_while(|_| advance_tick(explorer.wait_until_idle()))
        .count();
    assert_eq!(tick_count, 15);
    explorer.assert_contains("Why 17 is missing");
}

#[test]
fn play_has_a_speed_and_can_go_digit_by_digit() {
    let get_first_interval = |keys| {
        let mut explorer = Explorer::open_sample();
        let now = explorer.press_keys(keys).now;
        explorer.app.get_next_deadline(now).unwrap() - now
    };
    assert_eq!(get_first_interval("} ") * 4, get_first_interval("{ "));
    let interval = get_first_interval(" ");
    assert!(interval >= Duration::from_secs(1), "{interval:?}");

    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("p")
        .run_command("play digit by digit")
        .assert_contains("digit by digit")
        .assert_contains("There is a 6, so 16");
    for text in ["So 16 can be spelled", "No 7, so 17 is missing"] {
        explorer
            .advance_time(interval)
            .assert_contains(text)
            .assert_contains("Playing");
    }
    explorer.advance_time(interval).assert_lacks("Playing");
}

#[test]
fn a_pinned_candidate_is_released_by_the_answer_by_esc_and_by_a_new_grid() {
    for keys in ["n", "<Esc>", "r", "/17<Enter>", "Rb<Enter>"] {
        Explorer::open_sample()
            .press_keys("p")
            .assert_contains("Showing 16. Esc: back to 17")
            .press_keys(keys)
            .assert_lacks("Showing");
    }
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("np7")
        .assert_contains("Why 12 is missing");
    explorer
        .press_keys("p")
        .show_view("Edits")
        .press_keys("7")
        .assert_answer(2)
        .assert_contains("Showing 11. Esc: back to 2")
        .press_keys("<Esc>")
        .assert_contains("The grid has no 2.");
}

#[test]
fn separators_after_a_digit_are_as_in_a_file() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("9 2, 8<Enter>5555<Enter>7")
        .assert_grid("9284/5555/7154/9111")
        .assert_lacks("Playing");
    explorer.press_keys("  ").assert_contains("Playing");
}

#[test]
fn the_critical_numbers_form_a_cycle_with_the_answer() {
    const NEXT_CRITICAL: &str = "next number that one edit can lose";
    let mut explorer = Explorer::open_sample();
    explorer
        .show_view("Edits")
        .assert_contains("Some edit can lose: 2 ");
    explorer
        .run_command(NEXT_CRITICAL)
        .assert_contains("Changing row 1, column 2 can lose 2.");
    assert_eq!(explorer.app.model().cursor(), Cell::new(0, 1));
    for _ in 1..12 {
        explorer.run_command(NEXT_CRITICAL);
    }
    explorer
        .assert_contains("Why 16")
        .run_command(NEXT_CRITICAL)
        .assert_contains("Why 17");
}

#[test]
fn a_walk_is_drawn_with_its_directions() {
    let get_grid_text = |keys| {
        let mut explorer = Explorer::open_sample();
        explorer.press_keys(keys);
        explorer.get_text(explorer.app.layout.grid)
    };
    for (keys, expected_texts) in [
        ("jjj/1267<Enter>", ["1 → 2", "↓", "6 → 7"]),
        ("jjj/7621<Enter>", ["1 ← 2", "↑", "6 ← 7"]),
        ("jjj/1212<Enter>", ["1 ↔ 2", "1→2←1→2", "r4 c1"]),
    ] {
        let text = get_grid_text(keys);
        for expected in expected_texts {
            assert!(text.contains(expected), "no {expected:?} in\n{text}");
        }
    }
    assert!(!get_grid_text("/1267<Enter><Esc>").contains(['→', '↓']));
}

#[test]
fn number_entry_narrows_the_frontier_with_each_digit() {
    let mut explorer = Explorer::open_random("50", 7);
    let old_grid = explorer
        .press_keys("/")
        .app
        .model()
        .workspace
        .grid()
        .clone();
    for (keys, number, cell_count) in [
        ("1", 1, 241),
        ("1", 11, 88),
        ("8", 118, 26),
        ("<Backspace>", 11, 88),
        ("<Backspace>", 1, 241),
    ] {
        explorer
            .press_keys(keys)
            .assert_contains(&format!("Check a number: {number} "))
            .assert_contains(&format!("Why {number} can be spelled"));
        assert_eq!(explorer.list_frontier_cells().len(), cell_count, "{number}");
        assert!(explorer.app.dialog.is_none());
    }
    assert_eq!(*explorer.app.model().workspace.grid(), old_grid);
}

#[test]
fn number_entry_is_kept_by_enter_and_canceled_by_esc() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("/36<Enter>")
        .assert_lacks("Check a number:")
        .assert_contains("Why 36")
        .assert_contains("Showing 36")
        .assert_lacks("No 1 is next to a 7");
    explorer.press_keys("/45<Esc>").assert_contains("Why 36");
    explorer
        .press_keys("/")
        .paste_text("x")
        .assert_contains("\n ✗ ")
        .assert_grid("1234/3678/0154/9111")
        .paste_text("154")
        .assert_contains("Why 154");
    explorer
        .press_keys(&format!("/{}", "1".repeat(20)))
        .assert_contains("at most 19 digits");
    assert_eq!(explorer.candidate(), Some(1_111_111_111_111_111_111));
}

#[test]
fn space_starts_playback_one_second_after_a_digit() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("7")
        .advance_time(Duration::from_millis(999))
        .press_keys(" ")
        .assert_lacks("Playing");
    explorer
        .press_keys("7")
        .advance_time(Duration::from_secs(1))
        .press_keys(" ")
        .assert_contains("Playing");
}

#[test]
fn opening_a_dialog_pauses_playback() {
    let mut explorer = Explorer::open_sample();
    assert!(
        explorer
            .press_keys(" ")
            .app
            .model()
            .candidate
            .playback
            .is_running()
    );
    let candidate = explorer.candidate();
    explorer
        .press_keys("?")
        .advance_time(Duration::from_secs(5));
    assert_eq!(explorer.press_keys("<Esc>").candidate(), candidate);
}

#[test]
fn a_paste_extends_the_number_with_its_leading_zeros() {
    let mut explorer = Explorer::open_sample();
    assert_eq!(
        explorer.press_keys("/1").paste_text("05").candidate(),
        Some(105)
    );
}
