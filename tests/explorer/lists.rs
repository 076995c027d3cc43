//! Texts that hold several grids.

use std::{fs, num::NonZeroUsize};

use crossterm::event::{Event, KeyCode, MouseButton, MouseEventKind};
use digitwalk::{
    grid::{Grid, RandomGridSpec, file::Contents},
    storage::LoadOptions,
    storage::RecoveryStore,
    tui::LoadResult,
};

use crate::{
    driver::Explorer,
    events::create_mouse_event,
    files::{open_text, read_file},
};

/// Their answers are 2, 7 and 4.
const LOG: &str = "# first\n1 1 1\n1 1 1\n# second\n1 2 3\n4 5 6\n# third\n1 2 3\n3 2 1\n";

fn open_piped(text: &str, options: LoadOptions) -> anyhow::Result<Explorer> {
    LoadResult::from_pipe(&Contents::from(text.to_owned()), options).map(Explorer::open_document)
}

fn open_log() -> Explorer {
    open_piped(LOG, LoadOptions::default()).unwrap()
}

fn generate_log(size: &str, count: u64) -> String {
    let grid = |seed| RandomGridSpec::new(size.parse().unwrap(), seed).generate_grid();
    let entry = |seed| format!("# a grid\n{}", grid(seed));
    (0..count).map(entry).collect()
}

/// The lines of the list on screen, each with single spaces.
fn get_list_rows(explorer: &Explorer) -> Vec<String> {
    let screen = explorer.screen_text();
    let cells = screen.lines().filter_map(|line| line.rsplit('│').nth(1));
    let words = |cell: &str| cell.split_whitespace().collect::<Vec<_>>().join(" ");
    cells.filter(|cell| cell.contains('×')).map(words).collect()
}

#[test]
fn a_log_opens_as_a_list_in_either_order() {
    let mut explorer = open_log();
    explorer
        .assert_contains("piped, grid 1 of 3")
        .assert_contains("in file order");
    assert_eq!(
        get_list_rows(&explorer),
        ["▸ 1 2×3 2", "2 2×3 7", "3 2×3 4"]
    );
    explorer
        .run_command("sort the grids")
        .assert_contains("best first");
    assert_eq!(
        get_list_rows(&explorer),
        ["▸ 2 2×3 7", "3 2×3 4", "1 2×3 2"]
    );
    explorer.assert_contains("grid 2 of 3");
    explorer.press_keys("<Tab>").assert_contains("grid 3 of 3");
    explorer
        .run_command("sort the grids")
        .assert_contains("in file order")
        .assert_contains("grid 3 of 3");
}

#[test]
fn moving_in_the_list_shows_each_grid() {
    let mut explorer = open_log();
    explorer
        .press_keys("<Tab>")
        .assert_grid("123/456")
        .assert_contains("number: 7");
    explorer.press_keys("<Tab>").assert_grid("123/321");
    explorer
        .press_keys("<BackTab><BackTab>")
        .assert_grid("111/111");
    explorer
        .press_keys("<BackTab>")
        .assert_contains("grid 3 of 3");
    explorer
        .click_text("2        2×3")
        .assert_contains("grid 2 of 3");
    // The arrows move the cursor in this view too.
    explorer
        .press_keys("<Down>")
        .assert_contains("grid 2 of 3")
        .assert_contains("row 2, column 1");
    explorer.press_keys("<Enter>").assert_lacks("in file order");
    explorer.press_keys("<Tab>").assert_contains("grid 2 of 3");
}

#[test]
fn browsing_is_one_undo_step() {
    let mut explorer = open_log();
    explorer.press_keys("<Tab><Tab><Tab><Tab>9<Tab><Tab>");
    explorer
        .press_keys("u")
        .assert_grid("923/456")
        .press_keys("u")
        .assert_grid("123/456");
    explorer.press_keys("u").assert_contains("grid 1 of 3");
    explorer.press_keys("u").assert_contains("Nothing to undo");
    explorer
        .press_keys("UUU")
        .assert_contains("grid 1 of 3")
        .press_keys("<Tab>")
        .assert_grid("923/456");
}

#[test]
fn an_edited_grid_stays_on_its_line() {
    let mut explorer = open_log();
    explorer.press_keys("9<Tab><Tab>");
    assert_eq!(get_list_rows(&explorer)[0], "1 2×3 2 unsaved");
    explorer
        .run_command("go to a grid")
        .press_keys("1<Enter>")
        .assert_grid("911/111");
    explorer
        .press_keys("<BackTab>q")
        .assert_contains("piped, grid 1 of 3 (2×3)");
    explorer
        .press_keys("n<C-r>d<Esc>")
        .run_command("go to a grid")
        .press_keys("1<Enter>")
        .assert_grid("111/111");
    let kept = explorer
        .press_keys("8<Tab>")
        .app
        .flush_recovery_files()
        .unwrap();
    assert!(
        kept.iter()
            .any(|path| read_file(path).contains("1 8 1\n1 1 1\n"))
    );
}

#[test]
fn a_log_is_never_saved_over() {
    let (mut explorer, path, directory) = open_text(LOG);
    explorer.assert_contains("grid.txt, grid 1 of 3");
    explorer.press_keys("9<C-s>").assert_contains("Save as");
    explorer
        .enter_path(&path)
        .assert_contains("it holds 3 grids");
    let own = directory.path().join("own.txt");
    explorer
        .press_keys("<C-s>")
        .enter_path(&own)
        .assert_lacks("unsaved");
    explorer
        .press_keys("<Tab><BackTab>")
        .assert_grid("911/111")
        .assert_contains("own.txt");

    // Nor is a grid's own file, once it has become a log.
    fs::write(&own, LOG).unwrap();
    explorer
        .press_keys("8<C-s>")
        .assert_contains("it holds 3 grids");
    assert_eq!([read_file(&path), read_file(&own)], [LOG, LOG]);
}

#[test]
fn a_chosen_grid_opens_without_the_list() {
    let choosing = |number| LoadOptions {
        grid_number: NonZeroUsize::new(number),
        ..LoadOptions::default()
    };
    let mut explorer = open_piped(LOG, choosing(2)).unwrap();
    explorer
        .assert_contains("grid 2 of 3")
        .assert_lacks("in file order");
    // The list applies only while one of its grids is open.
    explorer
        .press_keys("r")
        .assert_contains("seed")
        .assert_lacks("Grids");
    explorer
        .press_keys("u")
        .show_view("Grids")
        .assert_contains("in file order");
    explorer.press_keys("<Tab>").assert_grid("123/321");
    let error = open_piped(LOG, choosing(4)).err().unwrap();
    assert_eq!(error.to_string(), "there is no grid 4: the last is grid 3");
}

#[test]
fn one_grid_has_no_list() {
    let mut explorer = Explorer::open_sample();
    explorer
        .show_view("Grids")
        .assert_contains("there is only one grid");
    explorer.assert_lacks("Grids");
    explorer.paste_text(LOG).assert_contains("in file order");
    explorer.assert_contains("Grids");
    explorer
        .paste_text("123\n456")
        .assert_lacks("in file order");
}

#[test]
fn every_grid_of_a_paste_is_in_one_recovery_file() {
    let log = generate_log("3x4", 40);
    let mut explorer = Explorer::open_sample();
    explorer
        .paste_text(&log)
        .assert_contains("pasted, grid 1 of 40");
    assert!(
        !explorer
            .press_keys("<Tab>q")
            .assert_contains("pasted (40 grids)")
            .has_quit()
    );
    let paths = explorer.app.flush_recovery_files().unwrap();
    assert_eq!(paths.len(), 1);
    assert_eq!(parse_grids(&read_file(&paths[0])), parse_grids(&log));

    let store = RecoveryStore::new(paths[0].parent().unwrap().into());
    let mut next = Explorer::open_sample_with_store(store);
    next.press_keys("<C-r>")
        .assert_contains("(40 grids)")
        .press_keys("y<BackTab>")
        .assert_contains("grid 40 of 40");
}

#[test]
fn save_and_quit_writes_all_the_grids_of_a_paste() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("log.txt");
    assert!(
        Explorer::open_sample()
            .paste_text(LOG)
            .press_keys("qs")
            .enter_path(&path)
            .has_quit()
    );
    assert_eq!(parse_grids(&read_file(&path)), parse_grids(LOG));
}

fn parse_grids(text: &str) -> Vec<Grid> {
    let parsed_grids = digitwalk::grid::text::read(text, None).unwrap();
    parsed_grids.into_iter().map(|parsed| parsed.grid).collect()
}

#[test]
fn a_long_list_is_shown_a_page_at_a_time() {
    let mut explorer = open_piped(&generate_log("3x4", 10_000), LoadOptions::default()).unwrap();
    let page = get_list_rows(&explorer).len();
    explorer.press_keys(&"<Tab>".repeat(page));
    assert!(get_list_rows(&explorer)[0].starts_with(&format!("▸ {} ", page + 1)));
    explorer
        .run_command("go to a grid")
        .press_keys("10000<Enter>")
        .assert_contains("grid 10000 of 10000");
    explorer.run_command("sort the grids");
    let grids = parse_grids(&generate_log("3x4", 10_000));
    let best = grids
        .iter()
        .map(|grid| digitwalk::solve(grid, Default::default()))
        .max();
    explorer.assert_answer(best.unwrap());
}

#[test]
fn keys_do_not_wait_for_the_answers() {
    let slow = generate_log("160", 20).replace("\n# a grid", "\n# rules: king\n# a grid");
    let mut explorer = Explorer::open_sample();
    explorer
        .send_event(Event::Paste(slow))
        .assert_contains("solved 0 of 20");
    explorer
        .send_event(Event::Key(KeyCode::Tab.into()))
        .assert_contains("grid 2 of 20");
}

#[test]
fn the_form_asks_for_a_size_that_settles_a_file() {
    let text = format!("{}\n{}\n", "1234567".repeat(16), "7654321".repeat(16));
    let (mut explorer, path, _directory) = open_text(&text);
    explorer
        .assert_contains("2×112; --size")
        .press_keys("o")
        .paste_text(path.to_str().unwrap());
    explorer
        .press_keys("<Down>8y<Enter>")
        .assert_contains("Size");
    explorer
        .press_keys("<C-u>8x14<Enter>")
        .assert_contains("grid 1 of 2   8×14");
    explorer
        .run_command("delete the row")
        .press_keys("S")
        .enter_path(&path)
        .assert_contains("it holds 2 grids");
    explorer.press_keys("o").paste_text(path.to_str().unwrap());
    explorer
        .press_keys("<Down>14x8<Enter>")
        .assert_contains("grid 1 of 2   14×8");
}

#[test]
fn a_file_that_needs_a_size_reopens_the_form() {
    let (mut explorer, _, _directory) = open_text("1 2 3 4 3 6 7 8 0 1 5 4 9 1 1 1\n");
    explorer
        .assert_contains("--size")
        .press_keys("4<Enter>")
        .assert_contains("grid.txt")
        .assert_answer(17);
}

#[test]
fn a_click_in_the_same_batch_as_an_undo_applies_to_the_restored_list() {
    let mut explorer = open_piped(&generate_log("3x4", 2), LoadOptions::default()).unwrap();
    explorer
        .resize_terminal(110, 30)
        .paste_text(&generate_log("3x4", 12));
    let (column, row) = explorer.find_text("12        3×4");
    let click = create_mouse_event(MouseEventKind::Down(MouseButton::Left), column, row);
    explorer.send_event_without_drawing(Event::Key(KeyCode::Char('u').into()));
    explorer.send_event(click).assert_contains("grid 1 of 2");
}
