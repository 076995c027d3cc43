//! Saving the screen of the explorer as SVG.

use super::{EXPLANATION_TITLE, extract_text};
use crate::support::SAMPLE;
use crossterm::event::{Event, KeyCode};
use digitwalk::{
    storage::LoadOptions,
    tui::{App, AppConfig, LoadResult, TaskSpawner},
};
use ratatui::layout::Rect;
use std::{
    fs,
    path::Path,
    sync::mpsc,
    time::{Duration, Instant},
};

const TASK_TIMEOUT: Duration = Duration::from_mins(1);

/// Opens `grid`, sends `keys` in one batch, and waits for the resulting tasks as the event loop
/// does.
fn run_explorer_with_keys(grid: &Path, keys: &str) -> App {
    let (wake_sender, wake_receiver) = mpsc::channel();
    let spawner = TaskSpawner::new(None, move || _ = wake_sender.send(()));
    let loaded = LoadResult::from_file(grid, LoadOptions::default()).unwrap();
    let config = AppConfig {
        rule_flags: None,
        spawner,
        recovery_store: digitwalk::storage::RecoveryStore::new(grid.with_file_name("state")),
        session_seed: 1,
    };
    let mut app = App::new(loaded, config);
    let now = Instant::now();
    let wait_until_idle = |app: &mut App| {
        while app.newest_foreground_start().is_some() {
            assert!(
                now.elapsed() < TASK_TIMEOUT,
                "the tasks did not finish within {TASK_TIMEOUT:?}"
            );
            let _ = wake_receiver.recv_timeout(Duration::from_millis(50));
            app.poll_tasks(now);
        }
    };
    app.set_screen_area(Rect::new(0, 0, 80, 24));
    wait_until_idle(&mut app);
    for key in keys.chars() {
        let code = if key == '\n' {
            KeyCode::Enter
        } else {
            KeyCode::Char(key)
        };
        app.handle_event(Event::Key(code.into()), now);
    }
    wait_until_idle(&mut app);
    app
}

#[test]
fn the_menu_saves_the_screen_and_loses_no_file() {
    let directory = tempfile::tempdir().unwrap();
    let [grid, file] = ["grid.txt", "screen.svg"].map(|name| directory.path().join(name));
    fs::write(&grid, SAMPLE).unwrap();
    let save = |path: &Path, following_keys: &str| {
        run_explorer_with_keys(
            &grid,
            &format!(":svg\n{}\n{following_keys}", path.display()),
        )
    };
    let read = |path| fs::read_to_string(path).unwrap();

    // A key that is typed ahead is not in the picture.
    let app = save(&file, "9");
    assert!(app.model().workspace.document().is_unsaved());
    assert_eq!(
        app.model()
            .workspace
            .document()
            .file
            .as_ref()
            .map(|file| file.source.path.as_path()),
        Some(grid.as_path())
    );
    let text = extract_text(&read(&file));
    assert!(
        text.contains(EXPLANATION_TITLE) && text.contains("q quit"),
        "{text}"
    );
    // The dialog shows the file name, and the header would show the save and the edit.
    for unexpected in ["screen.svg", "saving", "unsaved"] {
        assert!(!text.contains(unexpected), "{unexpected:?} in\n{text}");
    }
    assert!(save(&file, "").dialog.is_some());

    fs::write(&file, "notes").unwrap();
    save(&file, "n");
    assert_eq!(read(&file), "notes");
    save(&file, "y");
    assert!(extract_text(&read(&file)).contains(EXPLANATION_TITLE));

    save(&directory.path().join("pic"), "");
    assert!(directory.path().join("pic.svg").is_file());

    let get_error_message = |path| format!("{:?}", save(path, "").status_message);
    assert!(get_error_message(&grid).contains("it holds a grid"));
    assert!(get_error_message(directory.path()).contains("not a regular file"));
    assert_eq!(read(&grid), SAMPLE);
}
