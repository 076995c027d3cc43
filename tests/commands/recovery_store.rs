//! Recovery files: their formats, and which session owns each.

use std::{fs, path::Path};

use digitwalk::{
    grid::{Rule, Rules, file::Contents},
    storage::{Puzzle, RecoveryData, RecoveryStore},
};

fn build_data(grids: &[(&str, Rules)]) -> RecoveryData {
    let build_puzzle = |&(text, rules): &(&str, Rules)| Puzzle::new(text.parse().unwrap(), rules);
    RecoveryData {
        puzzles: grids.iter().map(build_puzzle).collect(),
        file: None,
        rules_from_flags: false,
    }
}

fn build_single_grid() -> RecoveryData {
    build_data(&[("2\n1 2\n3 4\n", Rules::default().with_toggled(Rule::King))])
}

fn read_text_as_recovery_file(text: &str) -> anyhow::Result<RecoveryData> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(file.path(), text).unwrap();
    RecoveryData::read(file.path())
}

fn count_files(directory: &Path) -> usize {
    fs::read_dir(directory).unwrap().count()
}

#[test]
fn a_grid_is_written_in_format_2() {
    let directory = tempfile::tempdir().unwrap();
    let store = RecoveryStore::new(directory.path().into());
    let mut data = build_single_grid();
    let path = store.write_file(None, &data).unwrap();
    let header = r#"{"format":2,"file":null}"#;
    let expected = format!("# {header}\n2\n1 2\n3 4\n# rules: king\n");
    assert_eq!(fs::read_to_string(&path).unwrap(), expected);

    data.file = Some("a.txt".into());
    data.rules_from_flags = true;
    assert_eq!(store.write_file(Some(&path), &data).unwrap(), path);
    let actual = RecoveryData::read(&path).unwrap();
    assert_eq!(actual.puzzles, data.puzzles);
    assert_eq!(actual.file, std::path::absolute("a.txt").ok());
    assert!(actual.rules_from_flags);
}

/// Existing recovery files may have their header keys in alphabetical order.
#[test]
fn format_1_with_sorted_keys_is_read() {
    let header = r#"{"file":"/a.txt","format":1,"from_zero":false,"king":true,"stay":false}"#;
    let data = read_text_as_recovery_file(&format!("# {header}\n2\n1 2\n3 4\n")).unwrap();
    assert_eq!(data.puzzles, build_single_grid().puzzles);
    assert_eq!(data.file, Some("/a.txt".into()));
}

#[test]
fn a_later_format_and_an_incomplete_header_are_errors() {
    let error = read_text_as_recovery_file("# {\"format\":3}\nanything").unwrap_err();
    assert!(error.to_string().contains("format 3"), "{error}");
    assert!(read_text_as_recovery_file("# {\"format\":1}\n1\n7\n").is_err());
}

#[test]
fn several_grids_keep_their_rules_in_an_ordinary_grid_file() {
    let directory = tempfile::tempdir().unwrap();
    let store = RecoveryStore::new(directory.path().into());
    let data = build_data(&[
        ("1\n7\n", Rules::default()),
        ("1 2\n3 4\n", Rules::default().with_toggled(Rule::Stay)),
        ("2\n_ _\n3 4\n", Rules::default()),
        ("1\n1\n", Rules::default().with_toggled(Rule::King)),
    ]);
    let path = store.write_file(None, &data).unwrap();
    assert_eq!(RecoveryData::read(&path).unwrap().puzzles, data.puzzles);
    assert_eq!(Contents::open(&path).unwrap().grids(None).unwrap().len(), 4);
}

#[test]
fn a_file_is_recoverable_after_its_session_ends_and_is_claimed_once() {
    let directory = tempfile::tempdir().unwrap();
    let [owner, first, second] = [(); 3].map(|()| RecoveryStore::new(directory.path().into()));
    let path = owner.write_file(None, &build_single_grid()).unwrap();
    assert!(owner.list_recoverable_files().is_empty());
    assert!(first.list_recoverable_files().is_empty());
    assert!(first.claim_file(&path).is_err());

    drop(owner);
    assert_eq!(first.list_recoverable_files(), [path.as_path()]);
    let claimed_path = first.claim_file(&path).unwrap();
    assert!(second.claim_file(&path).is_err());
    assert!(second.list_recoverable_files().is_empty());

    let released_path = first.release_file(&claimed_path).unwrap();
    assert_eq!(first.list_recoverable_files(), [released_path.as_path()]);
    assert_eq!(second.list_recoverable_files(), [released_path]);
}

#[test]
fn a_session_has_one_lock_file_and_only_while_it_is_in_use() {
    let parent = tempfile::tempdir().unwrap();
    let directory = parent.path().join("state");
    let store = RecoveryStore::new(directory.clone());
    assert!(store.list_recoverable_files().is_empty());
    assert!(!directory.exists());

    let paths = [(); 3].map(|()| store.write_file(None, &build_single_grid()).unwrap());
    assert_eq!(count_files(&directory), 4);
    for path in paths {
        store.delete_file(&path).unwrap();
    }
    drop(store);
    assert_eq!(count_files(&directory), 0);
}

#[test]
fn a_deleted_directory_is_created_and_locked_again() {
    let parent = tempfile::tempdir().unwrap();
    let directory = parent.path().join("state");
    let store = RecoveryStore::new(directory.clone());
    let path = store.write_file(None, &build_single_grid()).unwrap();
    fs::remove_dir_all(&directory).unwrap();
    store.write_file(Some(&path), &build_single_grid()).unwrap();
    assert!(
        RecoveryStore::new(directory)
            .list_recoverable_files()
            .is_empty()
    );
}

#[cfg(unix)]
#[test]
fn an_existing_directory_is_made_private() {
    use std::os::unix::fs::PermissionsExt;

    let directory = tempfile::tempdir().unwrap();
    fs::set_permissions(&directory, fs::Permissions::from_mode(0o755)).unwrap();
    let store = RecoveryStore::new(directory.path().into());
    store.write_file(None, &build_single_grid()).unwrap();
    let mode = fs::metadata(&directory).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o700);
}
