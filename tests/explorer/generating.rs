//! New grids: the `R` dialog, `r`, `+` and `-`.

use crossterm::event::{Event, KeyCode};

use crate::{
    driver::Explorer,
    support::{random_grid, reference_solver},
};

const ROWS: &str = "1234/3678/0154/9111";

#[test]
fn the_form_gives_the_grid_that_gen_gives() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("R8x14<Tab>x<Enter>")
        .assert_contains("whole number")
        .press_keys("<C-u>42<Enter>")
        .assert_contains("seed 42");
    assert_eq!(
        *explorer.app.model().workspace.grid(),
        random_grid("8x14", 42)
    );
    explorer
        .press_keys("R1x3<Tab><Tab>7<Enter>r")
        .assert_grid("777");
}

#[test]
fn the_form_finds_a_grid_with_a_chosen_answer_or_says_why_not() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("R20<Up>21<Enter>")
        .assert_contains("21 is never the answer");
    explorer
        .press_keys("<C-u>345<Enter>")
        .assert_contains("Smallest missing number: 345")
        .assert_contains("chosen answer");
    explorer
        .press_keys("u")
        .assert_contains("Smallest missing number: 17");
    explorer
        .press_keys("R9<Tab><Tab>012<Tab>12<Enter>")
        .assert_contains("without the digit 3");
}

#[test]
fn a_search_for_an_answer_ends_with_its_form() {
    let mut explorer = Explorer::open_sample();
    // This answer is below the upper bound for 20×20, but far above what a search reaches.
    explorer
        .press_keys("R20<Up>19987")
        .send_event(Event::Key(KeyCode::Enter.into()))
        .assert_contains("Searching")
        .wait_until(|explorer| explorer.screen_text().contains("Smaller numbers left: "));
    explorer
        .send_event(Event::Key(KeyCode::Esc.into()))
        .wait_until_idle()
        .assert_lacks("Searching")
        .assert_grid(ROWS);
}

#[test]
fn an_old_answer_is_never_shown_for_a_new_grid() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("R700<Tab>1")
        .send_event(Event::Key(KeyCode::Enter.into()))
        .assert_lacks("number: 17")
        .assert_lacks("Why 17");
    explorer
        .send_event(Event::Key(KeyCode::Char('u').into()))
        .wait_until_idle()
        .assert_contains("Smallest missing number: 17");
}

#[test]
fn the_session_seed_determines_every_random_grid() {
    let [first, second] = [(); 2].map(|()| {
        Explorer::open_sample()
            .press_keys("r+")
            .app
            .model()
            .workspace
            .grid()
            .clone()
    });
    assert_eq!(first, second);
}

#[test]
fn each_preset_size_is_one_key_in_the_dialog() {
    for (key, size) in [
        ("t", "4×4"),
        ("s", "10×10"),
        ("m", "20×20"),
        ("l", "50×50"),
        ("h", "300×300"),
    ] {
        let mut explorer = Explorer::open_random("3", 1);
        explorer
            .press_keys("R")
            .assert_contains(&format!("{key}  {size}"))
            .press_keys(key)
            .assert_lacks("New grid")
            .assert_contains("seed ");
        assert_eq!(explorer.app.model().workspace.size().to_string(), size);
    }
}

#[test]
fn a_preset_size_uses_the_seed_field_and_accepts_a_click() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("R<Tab>7")
        .click_text("50×50")
        .assert_answer(1180);
    assert_eq!(*explorer.app.model().workspace.grid(), random_grid("50", 7));
}

#[test]
fn the_dialog_opens_an_empty_grid_and_the_examples() {
    let mut explorer = Explorer::open_sample();
    explorer.press_keys("R2x3e").assert_grid("___/___");
    explorer
        .press_keys("Rb")
        .assert_contains("Examples and records")
        .click_text("deep-50")
        .assert_answer(100_024);
}

#[test]
fn the_answers_of_the_last_random_grids_are_listed_in_order() {
    let mut explorer = Explorer::open_sample();
    let mut expected = String::from("Answers:");
    for keys in ["Rs", "r", "r", "r"] {
        let workspace = &explorer.press_keys(keys).app.model().workspace;
        expected += &format!(
            " {}",
            reference_solver::answer(workspace.grid(), workspace.rules())
        );
        // A single answer is not a list yet.
        if keys == "r" {
            explorer.assert_contains(&format!("{expected}  "));
        }
    }
    // Answers of different sizes are not comparable.
    explorer.press_keys("Rt").assert_lacks(&expected);
}

#[test]
fn growing_after_shrinking_restores_the_removed_cells() {
    Explorer::open_sample()
        .press_keys("--")
        .assert_grid("12/36")
        .press_keys("+")
        .assert_grid("123/367/015")
        .press_keys("+")
        .assert_grid(ROWS)
        .assert_answer(17);
    Explorer::open_sample()
        .press_keys("-7+")
        .assert_grid("7234/3678/0154/9111");
}

#[test]
fn growing_an_empty_grid_adds_empty_cells() {
    Explorer::open_sample()
        .press_keys("<C-n>2<Enter>+")
        .assert_grid("___/___/___")
        .press_keys("1+")
        .assert_grid("1___/____/____/____");
    Explorer::open_sample()
        .press_keys("--<C-n>2<Enter>+")
        .assert_grid("___/___/___");
}

#[test]
fn the_seed_is_shown_only_while_it_describes_the_grid() {
    for keys in ["<Del>", "+", "-", "?transpose<Enter>"] {
        Explorer::open_random("5", 42)
            .assert_contains("seed 42")
            .press_keys(keys)
            .assert_lacks("seed")
            .press_keys("u")
            .assert_contains("seed 42");
    }
    Explorer::open_random("5", 42)
        .press_keys("?rules<Enter><Enter><Esc>")
        .assert_contains("seed 42");
}

#[test]
fn resizing_back_restores_the_origin_label() {
    Explorer::open_sample()
        .press_keys("-+")
        .assert_lacks("resized")
        .press_keys("u")
        .assert_contains("sample, resized");
    let mut explorer = Explorer::open_random("10", 7);
    explorer.press_keys("-").assert_lacks("seed 7");
    explorer.press_keys("+").assert_contains("seed 7");
    explorer.press_keys("+-").assert_contains("seed 7");
    explorer.press_keys("<Del>-+").assert_lacks("seed 7");
}

#[test]
fn a_random_grid_that_lacks_a_digit_suggests_a_larger_size() {
    Explorer::open_sample()
        .press_keys("r")
        .assert_contains("No 1 in this grid. Press R for a larger size.");
}
