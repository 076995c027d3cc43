//! Parses and completes paths that are typed, or dragged and dropped onto the terminal.

use std::{
    env, fs,
    path::{self, Path, PathBuf},
};

use anyhow::{Result, ensure};

/// Removes shell quoting from `text`, and expands a leading `~`.
pub(super) fn parse_path(text: &str) -> Result<PathBuf> {
    let text = remove_shell_quoting(text.trim());
    ensure!(!text.is_empty(), "give a file name");
    Ok(expand_tilde(&text))
}

/// Replaces a leading `~` component of `text` with the home directory.
fn expand_tilde(text: &str) -> PathBuf {
    match (Path::new(text).strip_prefix("~"), env::home_dir()) {
        (Ok(relative_path), Some(home_directory)) => home_directory.join(relative_path),
        _ => text.into(),
    }
}

/// A dropped file arrives as one shell word, such as `my\ grid.txt` or `'my grid.txt'`. Any other
/// text, such as `my grid.txt` or `Ann's and Bo's.txt`, is taken literally.
fn remove_shell_quoting(text: &str) -> String {
    if cfg!(windows) {
        return text.trim_matches('"').into();
    }
    let is_quoted = text.starts_with(['\'', '"']) || text.contains('\\');
    match shlex::split(text).as_deref() {
        Some([word]) if is_quoted => word.clone(),
        _ => text.into(),
    }
}

pub(super) struct PathCompletion {
    /// The typed text, extended to the longest common prefix of the matches.
    pub text: String,
    /// The matching names, if there are several.
    pub matches: Vec<String>,
}

/// Reads a directory, so it must run in a background task.
pub(super) fn complete_path(typed: &str) -> PathCompletion {
    let typed = if typed == "~" { "~/" } else { typed };
    let name_offset = typed.rfind(path::is_separator).map_or(0, |slash| slash + 1);
    let (directory, prefix) = typed.split_at(name_offset);
    let mut matches = list_matching_names(&Path::new(".").join(expand_tilde(directory)), prefix);
    matches.sort();

    // In a sorted list, the common prefix of the first and last names is common to all.
    let (Some(first), Some(last)) = (matches.first(), matches.last()) else {
        let text = typed.into();
        return PathCompletion { text, matches };
    };
    let pairs = first.chars().zip(last.chars());
    let common_prefix = pairs.take_while(|(a, b)| a == b).map(|(a, _)| a);
    let text = directory.chars().chain(common_prefix).collect();
    if matches.len() == 1 {
        matches.clear();
    }
    PathCompletion { text, matches }
}

/// Returns the names in `directory` that start with `prefix`. Subdirectories get a trailing slash.
fn list_matching_names(directory: &Path, prefix: &str) -> Vec<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        let Ok(name) = entry.file_name().into_string() else {
            continue;
        };
        let is_hidden = name.starts_with('.') && !prefix.starts_with('.');
        if name.starts_with(prefix) && !is_hidden && !name.contains(char::is_control) {
            let slash = if entry.path().is_dir() { "/" } else { "" };
            names.push(name + slash);
        }
    }
    names
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn dropped_and_typed_paths_both_open() {
        for (text, path) in [
            (r"/a/my\ grid\ \(1\).txt ", "/a/my grid (1).txt"),
            ("'/a/my grid.txt' ", "/a/my grid.txt"),
            (r"'/a/Ann'\''s.txt'", "/a/Ann's.txt"),
            ("\"/a/my grid.txt\"", "/a/my grid.txt"),
            ("my grid.txt", "my grid.txt"),
            ("Ann's and Bo's.txt", "Ann's and Bo's.txt"),
        ] {
            assert_eq!(super::parse_path(text).unwrap().to_str(), Some(path));
        }
    }
}
