//! A save preserves the file's identity and metadata, and a failed save leaves its contents intact.
#![cfg(unix)]

use std::{
    fs::{self, Permissions},
    os::unix::{
        fs::{MetadataExt, PermissionsExt, chown, symlink},
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::Command,
};

use digitwalk::{grid::file::Contents, storage::canonicalize_path};
use rustix::process::geteuid;
use tempfile::TempDir;

use crate::support::program::{ProgramOutput, run_command};

const OLD: &str = "a longer text than the new one\n";
const NEW: &str = "123\n";
const NOBODY: u32 = 65534;

fn create_old_file() -> (TempDir, PathBuf) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("grid");
    fs::write(&path, OLD).unwrap();
    (directory, path)
}

fn save_and_verify(path: &Path) {
    Contents::from(NEW.to_owned()).save(path).unwrap();
    assert_eq!(read_text(path), NEW);
}

fn read_text(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn count_files(directory: &Path) -> usize {
    fs::read_dir(directory).unwrap().count()
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

/// Runs `optimize -o grid` under a file size limit that makes the write fail.
fn optimize_with_file_size_limit(directory: &Path) -> ProgramOutput {
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" optimize --size 50 --time 0 -o grid";
    let mut command = Command::new("sh");
    command
        .args(["-c", script, env!("CARGO_BIN_EXE_digitwalk")])
        .current_dir(directory)
        .env("HOME", directory)
        .env_remove("XDG_STATE_HOME");
    run_command(&mut command, "")
}

#[test]
fn hard_links_are_kept() {
    let (directory, path) = create_old_file();
    let link = directory.path().join("link");
    fs::hard_link(&path, &link).unwrap();
    save_and_verify(&path);
    assert_eq!(read_text(&link), NEW);
    assert_eq!(count_files(directory.path()), 2, "the copy is removed");
}

#[test]
fn the_owner_and_the_permissions_are_kept() {
    let (_directory, path) = create_old_file();
    // Only root can change the owner of a file.
    if geteuid().is_root() {
        chown(&path, Some(NOBODY), Some(NOBODY)).unwrap();
    }
    set_mode(&path, 0o640);
    let identity = || {
        let file = path.metadata().unwrap();
        (file.uid(), file.gid(), file.mode())
    };
    let before = identity();
    save_and_verify(&path);
    assert_eq!(identity(), before);
}

#[test]
fn extended_attributes_are_kept() {
    let (_directory, path) = create_old_file();
    if let Err(error) = xattr::set(&path, "user.note", b"mine") {
        eprintln!("skipped: the temporary directory takes no extended attributes: {error}");
        return;
    }
    save_and_verify(&path);
    assert_eq!(xattr::get(&path, "user.note").unwrap().unwrap(), b"mine");
}

#[test]
fn a_writable_file_in_a_read_only_directory_is_saved() {
    let (directory, path) = create_old_file();
    let home = tempfile::tempdir().unwrap();
    set_mode(home.path(), 0o777);
    set_mode(&path, 0o666);
    set_mode(directory.path(), 0o555);
    // Root may write in any directory, so root runs the program as nobody, from a directory that this user can access.
    let program = home.path().join("digitwalk");
    let mut copy_command = Command::new("cp");
    copy_command
        .arg(env!("CARGO_BIN_EXE_digitwalk"))
        .arg(&program);
    assert_eq!(run_command(&mut copy_command, "").status, 0);
    let mut command = Command::new(program);
    if geteuid().is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    command
        .args(["optimize", "--size", "3", "--time", "0", "-o", "grid"])
        .current_dir(directory.path())
        .env("HOME", home.path())
        .env_remove("XDG_STATE_HOME");
    let ProgramOutput { status, stderr, .. } = run_command(&mut command, "");
    set_mode(directory.path(), 0o755);

    assert_eq!(status, 0, "{stderr}");
    assert!(read_text(&path).starts_with("3\n"));
    assert_eq!(count_files(directory.path()), 1);
    let backup_path = stderr
        .lines()
        .find_map(|line| line.strip_prefix("what grid held is now in "));
    assert_eq!(read_text(Path::new(backup_path.unwrap())), OLD);
}

#[test]
fn a_failed_overwrite_is_rolled_back() {
    let (directory, path) = create_old_file();
    fs::hard_link(&path, directory.path().join("link")).unwrap();
    let output = optimize_with_file_size_limit(directory.path());
    assert!(output.stderr.contains("cannot write grid"));
    assert_eq!(read_text(&path), OLD);
}

#[test]
fn a_dangling_symbolic_link_is_followed_and_has_a_stable_canonical_path() {
    let directory = tempfile::tempdir().unwrap();
    let (link, target) = (directory.path().join("link"), directory.path().join("grid"));
    symlink("grid", &link).unwrap();
    let canonical_path = canonicalize_path(&link);
    assert_eq!(canonicalize_path(&target), canonical_path);
    save_and_verify(&link);
    assert!(link.is_symlink());
    assert_eq!(target.canonicalize().unwrap(), canonical_path);
}

#[test]
fn a_failed_write_of_a_new_file_leaves_no_file() {
    let directory = tempfile::tempdir().unwrap();
    assert_eq!(optimize_with_file_size_limit(directory.path()).status, 1);
    assert_eq!(count_files(directory.path()), 0);
}

#[test]
fn a_save_removes_the_temporary_files_of_killed_saves_only() {
    let directory = tempfile::tempdir().unwrap();
    let paths = [
        "a1B2c3",
        "0123456789abcdeF",
        "Locked",
        "backup",
        "notes.txt",
    ]
    .map(|suffix| directory.path().join(format!(".digitwalk-{suffix}")));
    let files = paths.each_ref().map(|path| fs::File::create(path).unwrap());
    files[2].lock().unwrap();
    Contents::from("1\n".to_owned())
        .save(&directory.path().join("grid.txt"))
        .unwrap();
    assert_eq!(
        paths.map(|path| path.exists()),
        [false, false, true, true, true]
    );
}
