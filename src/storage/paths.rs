//! Path resolution and the state directory.

use std::{
    env,
    fs::{self, DirBuilder},
    io, iter,
    path::{self, Path, PathBuf},
};

use crate::escape::escape_control_characters;

/// The limit at which Linux reports a symbolic link loop.
const MAX_SYMLINK_DEPTH: usize = 40;

/// Returns `path` for a message, with its control characters escaped.
pub fn format_path(path: &Path) -> String {
    escape_control_characters(&path.to_string_lossy())
}

/// Returns the user's directory for recovery files, after creating it with mode 0700.
pub fn get_state_directory() -> PathBuf {
    let base_directory = dirs::state_dir().or_else(dirs::data_local_dir);
    let directory = base_directory
        .unwrap_or_else(env::temp_dir)
        .join("digitwalk");
    // The error is ignored here: the first write into `directory` fails too, and reports it.
    let _ = create_private_directory(&directory);
    directory
}

/// Creates `directory` and its ancestors with mode 0700. If `directory` exists, it loses its group
/// and other permissions.
pub(super) fn create_private_directory(directory: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    builder.recursive(true);
    cfg_select! {
        unix => {
            use std::os::unix::fs::{DirBuilderExt, PermissionsExt};

            builder.mode(0o700).create(directory)?;
            let mode = fs::metadata(directory)?.permissions().mode();
            if mode & 0o077 != 0 {
                // `set_permissions` fails on a file system without modes, which can still hold recovery files.
                let _ = fs::set_permissions(directory, fs::Permissions::from_mode(mode & !0o077));
            }
            Ok(())
        }
        _ => { builder.create(directory) }
    }
}

/// Returns the absolute path without symbolic links. Creating the file does not change the result.
pub fn canonicalize_path(path: &Path) -> PathBuf {
    if let Ok(canonical_path) = fs::canonicalize(path) {
        return canonical_path;
    }
    let target = follow_symlinks(path).last().unwrap_or_default();
    let target = path::absolute(&target).unwrap_or(target);
    for ancestor in target.ancestors().skip(1) {
        if let Ok(directory) = fs::canonicalize(ancestor)
            && let Ok(suffix) = target.strip_prefix(ancestor)
        {
            return directory.join(suffix);
        }
    }
    target
}

/// Whether `path` is a pipe, a device or an open file descriptor such as `/dev/stdout`.
///
/// A descriptor counts even if it refers to a regular file: a rename would detach it from that file.
pub fn is_stream_path(path: &Path) -> bool {
    let Ok(metadata) = fs::metadata(path) else {
        return false;
    };
    if metadata.is_file() {
        follow_symlinks(path).any(|link| is_descriptor_path(&link))
    } else {
        !metadata.is_dir()
    }
}

fn is_descriptor_path(path: &Path) -> bool {
    let directory = canonicalize_path(get_parent_directory(path));
    directory == Path::new("/dev/fd") || directory.starts_with("/proc") && directory.ends_with("fd")
}

/// Yields `path` and then each target of its chain of symbolic links. The last may not exist.
pub(super) fn follow_symlinks(path: &Path) -> impl Iterator<Item = PathBuf> {
    let read_target = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    iter::successors(Some(path.to_owned()), read_target).take(MAX_SYMLINK_DEPTH)
}

/// Returns `.` for a bare file name.
pub(super) fn get_parent_directory(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if parent != Path::new("") => parent,
        _ => Path::new("."),
    }
}
