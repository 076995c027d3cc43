//! Opening, saving and recovering: no work is lost.

use std::{fs, path::PathBuf};

use digitwalk::storage::RecoveryStore;
use tempfile::TempDir;

use crate::{
    driver::Explorer,
    support::{SAMPLE, list_recovery_files},
};

/// An explorer that has opened a file with this text.
pub fn open_text(text: &str) -> (Explorer, PathBuf, TempDir) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("grid.txt");
    fs::write(&path, text).unwrap();
    let mut explorer = Explorer::open_sample();
    explorer
        .resize_terminal(200, 30)
        .press_keys("o")
        .enter_path(&path);
    (explorer, path, directory)
}

pub fn read_file(path: &PathBuf) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn saving_keeps_the_layout_and_clears_the_mark() {
    let (mut explorer, path, _directory) = open_text("Title\n1,2,3\n4,5,6 # low\n");
    explorer
        .press_keys("9")
        .assert_contains("unsaved")
        .press_keys("<C-s>")
        .assert_lacks("unsaved");
    assert_eq!(read_file(&path), "Title\n9,2,3\n4,5,6 # low\n");
    explorer
        .press_keys("u")
        .assert_contains("unsaved")
        .press_keys("U")
        .assert_lacks("unsaved")
        .press_keys("uu")
        .assert_contains("sample");
}

#[test]
fn saving_asks_before_it_loses_anything() {
    let (mut explorer, path, directory) = open_text("123 # top\n456\n789\n");
    explorer
        .run_command("delete the row")
        .press_keys("<C-s>")
        .assert_contains("The layout and notes")
        .press_keys("n");
    assert_eq!(read_file(&path), "123 # top\n456\n789\n");
    explorer.press_keys("<C-s>y").assert_lacks("unsaved");
    assert_eq!(read_file(&path), "2 3\n4 5 6\n7 8 9\n");

    fs::write(&path, "theirs").unwrap();
    explorer
        .press_keys("0<C-s>")
        .assert_contains("changed on disk")
        .press_keys("<Esc>")
        .assert_contains("unsaved");
    assert_eq!(read_file(&path), "theirs");

    let other = directory.path().join("other");
    fs::write(&other, "other").unwrap();
    explorer
        .press_keys("S")
        .enter_path(&other)
        .assert_contains("already exists")
        .press_keys("y")
        .assert_lacks("unsaved");
    assert_eq!(read_file(&other), "2 3\n0 5 6\n7 8 9\n");
}

#[test]
fn a_failure_is_shown_and_the_grid_stays() {
    let (mut explorer, _, directory) = open_text("1 2 3\n4 x 6\n7 8 9\n");
    explorer
        .assert_contains("grid.txt: line 2")
        .assert_contains("Smallest missing number: 17");
    explorer
        .press_keys("7qs")
        .enter_path(&directory.path().join("no/such/directory"))
        .assert_contains("cannot save")
        .assert_contains("unsaved");
    assert!(!explorer.has_quit());
}

#[test]
fn save_and_quit_saves_the_grid_that_was_edited() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("new.txt");
    assert!(
        Explorer::open_sample()
            .press_keys("7rqs")
            .enter_path(&path)
            .has_quit()
    );
    assert_eq!(read_file(&path), SAMPLE.replacen('1', "7", 1));
}

#[test]
fn tab_completes_a_path() {
    let (mut explorer, _, directory) = open_text("123");
    fs::write(directory.path().join("grim.txt"), "456").unwrap();
    explorer
        .press_keys("o")
        .paste_text(directory.path().join("g").to_str().unwrap());
    explorer
        .press_keys("<Tab>")
        .assert_contains("grid.txt  grim.txt")
        .press_keys("m<Tab><Enter>")
        .assert_grid("456");
}

#[cfg(unix)]
#[test]
fn saving_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (mut explorer, path, directory) = open_text("123");
    let link = directory.path().join("link");
    symlink("grid.txt", &link).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    explorer
        .press_keys("o")
        .enter_path(&link)
        .press_keys("9<C-s>");
    assert!(link.is_symlink());
    assert_eq!(
        (
            read_file(&path),
            path.metadata().unwrap().permissions().mode() & 0o777
        ),
        ("923".into(), 0o640)
    );
    assert_eq!(
        fs::read_dir(directory.path()).unwrap().count(),
        2,
        "no draft is left"
    );
}

#[test]
fn the_edits_of_two_runs_are_both_recovered() {
    let directory = tempfile::tempdir().unwrap();
    let start = || Explorer::open_sample_with_store(RecoveryStore::new(directory.path().into()));
    let (mut first, mut second) = (start(), start());
    first
        .run_command("rules")
        .press_keys("<Enter><Esc>7")
        .app
        .flush_recovery_files()
        .unwrap();
    second.press_keys("8").app.flush_recovery_files().unwrap();

    let mut third = start();
    let mut recover = || {
        let workspace = &third
            .press_keys("<C-r><Down>y")
            .assert_contains("unsaved")
            .app
            .model()
            .workspace;
        format!(
            "{} {}",
            workspace.grid().digits()[0].unwrap(),
            workspace.rules()
        )
    };
    let mut recovered = [recover(), recover()];
    recovered.sort();
    assert_eq!(recovered, ["7 king moves", "8 orthogonal moves"]);
    start().assert_lacks("An earlier run");
    third.app.flush_recovery_files().unwrap();
    start()
        .assert_contains("An earlier run")
        .press_keys("<C-r>dd");
    start().assert_lacks("An earlier run");
}

/// Every later release must go on options this.
#[test]
fn a_recovery_file_of_format_1_opens() {
    let directory = tempfile::tempdir().unwrap();
    let text = "# {\"format\":1,\"king\":false,\"stay\":true,\"from_zero\":true,\"file\":\"mine.txt\"}\n1 3\n4 5 6\n";
    fs::write(directory.path().join("unsaved-a.txt"), text).unwrap();
    let mut explorer =
        Explorer::open_sample_with_store(RecoveryStore::new(directory.path().into()));
    explorer
        .resize_terminal(120, 30)
        .press_keys("<C-r>y")
        .assert_grid("456")
        .assert_contains("mine.txt")
        .assert_contains("may stay, from 0");
}

#[test]
fn a_recovery_file_that_cannot_be_written_is_tried_again() {
    let directory = tempfile::tempdir().unwrap();
    let state = directory.path().join("state");
    fs::write(&state, "in the way").unwrap();
    let pause = std::time::Duration::from_secs(2);
    let mut explorer = Explorer::open_sample_with_store(RecoveryStore::new(state.clone()));
    explorer
        .press_keys("7")
        .advance_time(pause)
        .assert_contains("cannot keep unsaved work");
    fs::remove_file(&state).unwrap();
    explorer.advance_time(pause);
    assert_eq!(list_recovery_files(&state).len(), 1);
}

#[test]
fn a_recovered_grid_stays_through_undo_and_the_saving_of_another() {
    let directory = tempfile::tempdir().unwrap();
    let start =
        || Explorer::open_sample_with_store(RecoveryStore::new(directory.path().join("state")));
    start()
        .press_keys("7")
        .paste_text("123\n456")
        .app
        .flush_recovery_files()
        .unwrap();

    let mut explorer = start();
    explorer
        .press_keys("<C-r>yu<C-r><Down>y<C-s>")
        .enter_path(&directory.path().join("saved"));
    assert!(
        !explorer
            .assert_contains("Saved")
            .press_keys("q")
            .assert_contains("recovered")
            .has_quit()
    );
    assert_eq!(explorer.app.flush_recovery_files().unwrap().len(), 1);
}

#[test]
fn an_optimized_grid_outlives_its_undo() {
    let mut explorer = Explorer::open_random("8", 1);
    explorer.press_keys("O");
    explorer.wait_for_text("unsaved");
    let optimized = explorer
        .press_keys("O")
        .app
        .model()
        .workspace
        .grid()
        .clone();
    explorer
        .press_keys("ur<C-r>")
        .assert_contains("optimized (8×8)")
        .press_keys("y");
    assert_eq!(*explorer.app.model().workspace.grid(), optimized);
}

#[test]
fn a_later_session_lists_and_opens_recent_files_newest_first() {
    let directory = tempfile::tempdir().unwrap();
    let start_session =
        || Explorer::open_sample_with_store(RecoveryStore::new(directory.path().join("state")));
    start_session()
        .press_keys("?recent")
        .assert_lacks("Recent files");
    for (name, text) in [("older.txt", "12\n34\n"), ("newer.txt", "56\n78\n")] {
        let path = directory.path().join(name);
        fs::write(&path, text).unwrap();
        start_session()
            .press_keys("o")
            .enter_path(&path)
            .assert_contains(name);
    }
    start_session()
        .press_keys("?recent")
        .assert_contains("Recent files")
        .assert_contains("older.txt")
        .press_keys("<Enter>")
        .assert_grid("56/78");

    fs::remove_file(directory.path().join("newer.txt")).unwrap();
    start_session()
        .press_keys("?recent")
        .assert_contains("older.txt")
        .assert_lacks("newer.txt");
}

#[test]
fn a_picture_without_an_extension_is_saved_as_svg() {
    let directory = tempfile::tempdir().unwrap();
    for name in ["pic", "other.svg"] {
        Explorer::open_sample()
            .run_command("SVG picture")
            .enter_path(&directory.path().join(name));
    }
    for name in ["pic.svg", "other.svg"] {
        assert!(read_file(&directory.path().join(name)).contains("<svg"));
    }
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 2);
}
