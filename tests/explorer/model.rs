//! Random sessions, checked against a model of which grids must be on disk and which file is whose.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use digitwalk::{grid::get_cell_char, storage::RecoveryStore};
use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::{driver::Explorer, support::list_recovery_files};

/// Returns the cells of a file's grid, without its notes and its size line.
fn read_cells(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap_or_default();
    let rows = text
        .lines()
        .filter(|line| !line.starts_with('#') && line.split(' ').count() > 2);
    rows.flat_map(str::chars)
        .filter(|&cell| cell.is_ascii_digit() || cell == '_')
        .collect()
}

fn read_recovery_cells(state_directory: &Path) -> Vec<String> {
    list_recovery_files(state_directory)
        .iter()
        .map(|path| read_cells(path))
        .collect()
}

/// An explorer and its model. A document's id is the number of the step that opened it.
struct ModelSession {
    explorer: Explorer,
    /// The document of each undoable step, ending with the active one.
    undo_ids: Vec<usize>,
    redo_ids: Vec<usize>,
    paths: HashMap<usize, PathBuf>,
    /// The states that need no recovery file: generated, opened or saved at some time.
    reproducible_states: HashSet<(usize, String)>,
    /// The cells of each document that must be on disk.
    unsaved_cells: HashMap<usize, String>,
}

impl ModelSession {
    fn new(state_directory: &Path) -> Self {
        let mut explorer =
            Explorer::open_sample_with_store(RecoveryStore::new(state_directory.into()));
        explorer.resize_terminal(160, 24);
        let mut session = Self {
            explorer,
            undo_ids: vec![0],
            redo_ids: Vec::new(),
            paths: HashMap::new(),
            reproducible_states: HashSet::new(),
            unsaved_cells: HashMap::new(),
        };
        session.mark_reproducible();
        session
    }

    fn cells(&self) -> String {
        let digits = self.explorer.app.model().workspace.grid().digits();
        digits.iter().map(|&digit| get_cell_char(digit)).collect()
    }

    fn active_id(&self) -> usize {
        *self.undo_ids.last().unwrap()
    }

    fn header(&self) -> String {
        self.explorer
            .screen_text()
            .lines()
            .next()
            .unwrap()
            .to_owned()
    }

    fn push_step(&mut self, id: usize) {
        self.undo_ids.push(id);
        self.redo_ids.clear();
    }

    fn mark_reproducible(&mut self) {
        self.reproducible_states
            .insert((self.active_id(), self.cells()));
        self.unsaved_cells.remove(&self.active_id());
    }

    fn mark_unsaved(&mut self) {
        assert!(self.header().contains("unsaved"), "{}", self.header());
        self.unsaved_cells.insert(self.active_id(), self.cells());
    }

    fn apply_edit(&mut self, keys: &str) {
        let old_cells = self.cells();
        self.explorer.press_keys(keys);
        if self.cells() != old_cells {
            self.push_step(self.active_id());
            self.mark_unsaved();
        }
    }

    fn undo_or_redo(&mut self, key: &str) {
        let old_id = self.active_id();
        match key {
            "u" if self.undo_ids.len() > 1 => self.redo_ids.extend(self.undo_ids.pop()),
            "U" if !self.redo_ids.is_empty() => self.undo_ids.extend(self.redo_ids.pop()),
            _ => return,
        }
        self.explorer.press_keys(key);
        if self.active_id() == old_id {
            self.unsaved_cells.remove(&old_id);
            if !self.reproducible_states.contains(&(old_id, self.cells())) {
                self.mark_unsaved();
            }
        }
    }

    /// Saves to the document's own file, or else to `other_path`. Returns the file that was written.
    fn save_document(&mut self, key: &str, other_path: &Path, reply: &str) -> Option<PathBuf> {
        let own_path = self.paths.get(&self.active_id()).cloned();
        let other_existed = other_path.exists();
        self.explorer.press_keys(key);
        let path = own_path.clone().filter(|_| key != "S").unwrap_or_else(|| {
            self.explorer.press_keys("<C-u>").enter_path(other_path);
            other_path.into()
        });
        let screen = self.explorer.screen_text();
        if self.explorer.app.dialog.is_some() {
            self.explorer.press_keys(reply);
            if reply != "y" {
                return None;
            }
        } else {
            let is_own_file = own_path.as_ref() == Some(&path);
            assert!(
                is_own_file || !other_existed,
                "replaced another file without a question\n{screen}"
            );
        }
        assert_eq!(read_cells(&path), self.cells(), "{screen}");
        self.paths.retain(|_, other| *other != path);
        self.paths.insert(self.active_id(), path.clone());
        self.mark_reproducible();
        Some(path)
    }
}

fn run_random_session(seed: u64) {
    let mut rng = StdRng::seed_from_u64(seed);
    let directory = tempfile::tempdir().unwrap();
    let state_directory = directory.path().join("state");
    let paths = ["a.txt", "b.txt", "c.txt"].map(|name| directory.path().join(name));
    fs::write(&paths[0], "1 2 3\n4 5 6\n7 8 9\n").unwrap();
    let mut session = ModelSession::new(&state_directory);
    // The unsaved grids of sessions that have ended.
    let mut recoverable_cells: Vec<String> = Vec::new();
    for step in 1..50 {
        let old_contents = paths.each_ref().map(fs::read).map(Result::ok);
        let path = &paths[rng.random_range(0..3)];
        let reply = ["y", "y", "n", "<Esc>"][rng.random_range(0..4)];
        let has_unsaved_work = !session.unsaved_cells.is_empty();
        let mut written_path = None;
        match rng.random_range(0..18) {
            0..3 => session.apply_edit(&rng.random_range(0..10).to_string()),
            3 => session.apply_edit("?insert a row below<Enter>"),
            4 => {
                session.explorer.press_keys("r");
                session.push_step(step);
                session.mark_reproducible();
            }
            5 if path.exists() => {
                session.explorer.press_keys("o<C-u>").enter_path(path);
                session.push_step(step);
                session.mark_reproducible();
                session.paths.insert(step, path.clone());
            }
            6 => {
                session
                    .explorer
                    .paste_text(&format!("{step:03}\n123\n456\n"));
                session.push_step(step);
                session.mark_unsaved();
            }
            7 | 8 => written_path = session.save_document("<C-s>", path, reply),
            9 => written_path = session.save_document("S", path, reply),
            10 | 11 => session.undo_or_redo("u"),
            12 => session.undo_or_redo("U"),
            13 => {
                // Dropping the explorer simulates a kill.
                recoverable_cells.extend(session.unsaved_cells.into_values());
                drop(session.explorer);
                session = ModelSession::new(&state_directory);
                if !recoverable_cells.is_empty() && reply == "y" {
                    session.explorer.press_keys("<C-r>y");
                    session.push_step(step);
                    session.mark_unsaved();
                    recoverable_cells.retain(|cells| *cells != session.cells());
                    let header = session.header();
                    let own_path = paths
                        .iter()
                        .find(|path| header.contains(path.to_str().unwrap()));
                    session
                        .paths
                        .extend(own_path.map(|path| (step, path.clone())));
                }
            }
            14 if has_unsaved_work => assert!(!session.explorer.press_keys("qn").has_quit()),
            15 if has_unsaved_work => {
                if reply == "y" {
                    assert!(session.explorer.press_keys("qy").has_quit());
                    session.explorer.app.close_session();
                } else {
                    session
                        .explorer
                        .press_keys("qk")
                        .app
                        .flush_recovery_files()
                        .unwrap();
                    recoverable_cells.extend(session.unsaved_cells.into_values());
                }
                drop(session.explorer);
                session = ModelSession::new(&state_directory);
            }
            16 if session.undo_ids.len() == 1
                && session.redo_ids.is_empty()
                && !recoverable_cells.is_empty() =>
            {
                let old_count = read_recovery_cells(&state_directory).len();
                session.explorer.press_keys("<C-r>d<Esc>");
                let remaining_cells = read_recovery_cells(&state_directory);
                assert_eq!(
                    remaining_cells.len(),
                    old_count - 1,
                    "a discard deletes one file"
                );
                recoverable_cells.retain(|cells| remaining_cells.contains(cells));
            }
            17 => session.apply_edit("?insert a column to the right<Enter>"),
            _ => {}
        }
        session.explorer.advance_time(Duration::from_secs(2));
        let mut cells_on_disk = read_recovery_cells(&state_directory);
        cells_on_disk.extend(paths.iter().map(|path| read_cells(path)));
        for cells in session.unsaved_cells.values().chain(&recoverable_cells) {
            assert!(
                cells_on_disk.contains(cells),
                "seed {seed}, step {step} lost {cells}"
            );
        }
        for (path, old_contents) in paths.iter().zip(old_contents) {
            let is_unchanged = fs::read(path).ok() == old_contents;
            assert!(
                is_unchanged || written_path.as_ref() == Some(path),
                "seed {seed}, step {step} changed {path:?}"
            );
        }
    }
}

#[test]
fn no_sequence_of_actions_loses_work() {
    for seed in 0..20 {
        run_random_session(seed);
    }
}
