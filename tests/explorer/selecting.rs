//! Editing as in a spreadsheet: empty cells, selections, pastes and rearrangements.

use std::fs;

use crossterm::event::{MouseButton, MouseEventKind};
use digitwalk::{
    grid::{Cell, Region, examples::SAMPLE},
    storage::LoadOptions,
    tui::{LoadResult, TerminalCommand},
};

use crate::{driver::Explorer, events::create_mouse_event, support::random_grid};

const ROWS: &str = "1234/3678/0154/9111";

#[test]
fn a_new_grid_is_empty_and_its_answer_climbs() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("<C-n>2x3<Enter>")
        .assert_grid("___/___")
        .assert_answer(1)
        .assert_lacks("unsaved");
    explorer
        .press_keys("1")
        .assert_answer(2)
        .assert_contains("1 → 2: 1 can now be spelled")
        .press_keys("_2")
        .assert_grid("1_2/___")
        .assert_answer(3);
    explorer
        .press_keys("k<Del>")
        .assert_grid("__2/___")
        .assert_contains("3 → 1: that was the only 1");
}

#[test]
fn a_file_that_does_not_exist_starts_a_grid_of_a_chosen_size() {
    let directory = tempfile::tempdir().unwrap();
    let (first, second) = (
        directory.path().join("a.txt"),
        directory.path().join("b.txt"),
    );
    let mut explorer =
        Explorer::open_document(LoadResult::from_file(&first, LoadOptions::default()).unwrap());
    explorer
        .assert_contains("does not exist yet")
        .press_keys("1x3<Enter>12<C-s>");
    assert_eq!(fs::read_to_string(&first).unwrap(), "1 3\n1 2 _\n");
    explorer
        .press_keys("o")
        .enter_path(&second)
        .assert_contains("does not exist yet")
        .assert_grid("12_")
        .press_keys("2<Enter>7<C-s>");
    assert_eq!(fs::read_to_string(&second).unwrap(), "2\n7 _\n_ _\n");
}

#[test]
fn a_selection_is_filled_emptied_and_drawn_afresh_in_one_step_each() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("l<S-Right><S-Down>")
        .assert_contains("2×2 selected")
        .press_keys("7")
        .assert_grid("1774/3778/0154/9111");
    explorer
        .press_keys("<Del>")
        .assert_grid("1__4/3__8/0154/9111")
        .press_keys("r");
    let digits = explorer.app.model().workspace.grid().digits();
    assert!(digits.iter().all(Option::is_some));
    assert_eq!(digits[7..], SAMPLE.grid().digits()[7..]);
    explorer
        .press_keys("uuu")
        .assert_grid(ROWS)
        .press_keys("<S-Right>")
        .assert_contains("2×3 selected");
}

#[test]
fn keys_and_the_mouse_select_and_let_go() {
    let selected = |keys| {
        Explorer::open_sample()
            .press_keys(keys)
            .app
            .model()
            .selected_region()
            .map(|region| region.size.to_string())
    };
    assert_eq!(selected("Vj<End>").as_deref(), Some("2×4"));
    assert_eq!(selected("<C-a>").as_deref(), Some("4×4"));
    for keys in ["<S-Right>j", "Vj<Esc>", "VjV", "Vj+", "VjRb<Enter>"] {
        assert_eq!(selected(keys), None, "{keys}");
    }

    let mut explorer = Explorer::open_sample();
    let (x, y) = explorer.find_text("5   4");
    explorer.click_text("8  ").send_event(create_mouse_event(
        MouseEventKind::Drag(MouseButton::Left),
        x,
        y,
    ));
    explorer.press_keys("0").assert_grid("1234/3600/0100/9111");
}

#[test]
fn a_line_is_typed_and_a_grid_lands_at_the_selection() {
    let mut explorer = Explorer::open_sample();
    explorer
        .paste_text("7")
        .assert_grid("7234/3678/0154/9111")
        .paste_text("0, 0 _55\n")
        .assert_grid("700_/5578/0154/9111")
        .assert_contains("row 2, column 3");
    explorer
        .paste_text("00000000000")
        .assert_contains("do not fit")
        .press_keys("uu")
        .assert_grid(ROWS);
    explorer
        .press_keys("jjlV")
        .paste_text("888\n999\n777")
        .assert_grid("1234/3678/0888/9999")
        .assert_contains("Only 2×3");
    explorer
        .press_keys("<Esc>")
        .paste_text("3 1 2 3 4 5 6 7 8 9")
        .assert_grid("123/456/789");
}

#[test]
fn copied_cells_go_to_the_terminal_and_can_be_laid_down() {
    let mut explorer = Explorer::open_sample();
    assert_eq!(
        explorer
            .press_keys("Vly")
            .app
            .terminal
            .commands
            .split_off(0),
        [TerminalCommand::Copy("1\t2\n".into())]
    );
    explorer
        .press_keys("jy<Esc>jl<C-v>")
        .assert_grid("1234/3678/0112/9136");
}

#[test]
fn the_help_list_rearranges_the_grid() {
    for (search, rows) in [
        ("rotate clock", "41/52/63"),
        ("counterclock", "36/25/14"),
        ("flip left", "321/654"),
        ("flip top", "456/123"),
        ("transpose", "14/25/36"),
        ("swap<Enter>1 6", "623/451"),
    ] {
        let mut explorer = Explorer::open_sample();
        explorer
            .paste_text("123\n456")
            .press_keys(&format!(":{search}<Enter>"))
            .assert_grid(rows)
            .press_keys("u")
            .assert_grid("123/456");
    }
}

#[test]
fn growing_keeps_the_grid_and_is_no_work_to_be_saved() {
    let mut explorer = Explorer::open_sample();
    let grid = explorer
        .press_keys("+++")
        .assert_lacks("unsaved")
        .app
        .model()
        .workspace
        .grid()
        .clone();
    assert!(grid.size().cell_count() == 49 && grid.digits().iter().all(Option::is_some));
    explorer
        .press_keys("-----")
        .assert_grid("12/36")
        .press_keys("uuuuu");
    assert_eq!(*explorer.app.model().workspace.grid(), grid);
    assert!(explorer.press_keys("q").has_quit());
    Explorer::open_sample()
        .press_keys("7+-")
        .assert_contains("unsaved")
        .assert_contains("Deleted the last row");
}

#[test]
fn the_optimizer_changes_only_the_selection() {
    let mut explorer = Explorer::open_random("8", 1);
    explorer.press_keys("Vjjj<End>O");
    explorer.wait_for_text("unsaved");
    let rest = Region::between(Cell::new(4, 0), Cell::new(7, 7));
    let grid = explorer.press_keys("O").app.model().workspace.grid();
    assert_eq!(
        grid.window(rest.corner, rest.size),
        random_grid("8", 1).window(rest.corner, rest.size)
    );
}

#[test]
fn a_selection_is_rearranged_alone_and_outlasts_undo() {
    let mut explorer = Explorer::open_sample();
    explorer
        .press_keys("<S-Right><S-Down>:rotate clock<Enter>")
        .assert_grid("3134/6278/0154/9111");
    explorer.press_keys("u7").assert_grid("7734/7778/0154/9111");
    explorer
        .press_keys("u<S-Right>:rotate clock<Enter>")
        .assert_contains("only a square selection")
        .assert_grid("1234/3678/0154/9111");
}
