//! The lessons that the user has solved, kept in the state directory.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::Path,
};

use serde::{Deserialize, Serialize};

use super::state_file::{read_state_file, write_state_file};

const FILE_NAME: &str = "tutorial-progress.json";

/// The titles of the solved lessons, by the title of their tutorial.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct TutorialProgress(BTreeMap<String, BTreeSet<String>>);

impl TutorialProgress {
    /// A missing or unreadable file counts as no progress.
    pub fn read_from(state_directory: &Path) -> Self {
        read_state_file(state_directory, FILE_NAME)
    }

    pub fn is_solved(&self, tutorial_title: &str, lesson_title: &str) -> bool {
        let lesson_titles = self.0.get(tutorial_title);
        lesson_titles.is_some_and(|titles| titles.contains(lesson_title))
    }

    pub fn mark_solved(&mut self, tutorial_title: &str, lesson_title: &str) {
        let lesson_titles = self.0.entry(tutorial_title.into()).or_default();
        lesson_titles.insert(lesson_title.into());
    }

    /// Forgets the solved lessons of one tutorial.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn remove_tutorial(state_directory: &Path, tutorial_title: &str) -> io::Result<()> {
        let mut progress = Self::read_from(state_directory);
        progress.0.remove(tutorial_title);
        write_state_file(state_directory, FILE_NAME, &progress)
    }

    /// Adds this progress to the file, which another process may have extended.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn merge_into(mut self, state_directory: &Path) -> io::Result<()> {
        for (tutorial_title, lesson_titles) in Self::read_from(state_directory).0 {
            self.0
                .entry(tutorial_title)
                .or_default()
                .extend(lesson_titles);
        }
        write_state_file(state_directory, FILE_NAME, &self)
    }
}
