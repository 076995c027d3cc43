//! `digitwalk suite`, verified with the solutions of `tests/solutions`.

use std::{collections::BTreeMap, fs, path::Path, process::Command};

use crate::{
    solutions::get_solution_path,
    support::program::{run_command, run_program_in},
};

fn read_files(output_directory: &Path) -> BTreeMap<String, String> {
    let read_entry = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        (name, fs::read_to_string(entry.path()).unwrap())
    };
    fs::read_dir(output_directory)
        .unwrap()
        .map(read_entry)
        .collect()
}

#[derive(Debug, PartialEq)]
struct JudgeTest {
    input: String,
    output: String,
}

impl JudgeTest {
    fn side(&self) -> usize {
        self.input.lines().count() - 1
    }

    fn is_failed_by(&self, variant: &str) -> bool {
        let mut command = Command::new(get_solution_path());
        run_command(command.args(variant.split_whitespace()), &self.input).stdout != self.output
    }
}

/// Runs `digitwalk suite` in a temporary directory, and returns its test cases in name order.
fn generate_tests(flags: &str) -> Vec<JudgeTest> {
    let output_directory = tempfile::tempdir().unwrap();
    let output = run_program_in(output_directory.path(), &format!("suite . {flags}"), "");
    assert_eq!(output.status, 0, "{}", output.stderr);
    let files = read_files(output_directory.path());
    let names = files.keys().filter_map(|name| name.strip_suffix(".in"));
    let create_test = |name: &str| JudgeTest {
        input: files[&format!("{name}.in")].clone(),
        output: files[&format!("{name}.out")].clone(),
    };
    names.map(create_test).collect()
}

#[test]
fn tests_are_sorted_by_size_and_pass_a_correct_solution() {
    let tests = generate_tests("");
    assert!((30..=60).contains(&tests.len()), "{}", tests.len());
    assert_eq!(tests[0].input, "1\n1\n");
    assert_eq!(tests[tests.len() - 1].side(), 50);
    assert!(tests.iter().map(JudgeTest::side).is_sorted());
    for test in tests {
        assert!(!test.is_failed_by(""), "{}", test.input);
    }
}

#[test]
fn each_mistake_fails_on_a_small_enough_grid() {
    let tests = generate_tests("");
    for (variant, max_side) in [
        ("search exclude-recent=99", 6),
        ("search exclude-recent=2", 6),
        ("from-zero", 1),
        ("diagonal", 4),
        ("stay", 4),
        ("flat-index", 5),
        ("zero-border", 3),
        ("omit-move=3", 4),
        ("depth=3", 22),
        ("depth=4", 40),
        ("depth=5", 50),
    ] {
        let failed_test = tests.iter().find(|test| test.is_failed_by(variant));
        assert!(failed_test.expect(variant).side() <= max_side, "{variant}");
    }
}

#[test]
fn flags_select_the_size_seed_and_rules() {
    let tests = generate_tests("--max-size 7 --moves king --from-zero");
    assert_eq!(tests.iter().map(JudgeTest::side).max(), Some(7));
    let is_failed_by = |variant| tests.iter().any(|test| test.is_failed_by(variant));
    assert!(!is_failed_by("diagonal from-zero"));
    assert!(is_failed_by("diagonal") && is_failed_by("from-zero"));
    assert_ne!(
        tests,
        generate_tests("--max-size 7 --moves king --from-zero --seed 2")
    );
}

#[test]
fn a_second_run_restores_the_same_bytes() {
    let parent = tempfile::tempdir().unwrap();
    let output_directory = parent.path().join("new/test");
    assert_eq!(
        run_program_in(parent.path(), "suite new/test", "").status,
        0
    );
    let first = read_files(&output_directory);
    for name in first.keys().skip(1) {
        fs::remove_file(output_directory.join(name)).unwrap();
    }
    assert_eq!(
        run_program_in(parent.path(), "suite new/test", "").status,
        0
    );
    assert_eq!(read_files(&output_directory), first);
}

#[test]
fn conflicting_file_prevents_all_writes() {
    let output_directory = tempfile::tempdir().unwrap();
    let existing_path = output_directory.path().join("02-one-cell.out");
    fs::write(&existing_path, "other contents").unwrap();
    let before = read_files(output_directory.path());

    let conflict = run_program_in(output_directory.path(), "suite .", "");
    assert_eq!(conflict.status, 1);
    assert!(conflict.stderr.contains("02-one-cell.out: file exists"));
    let file_as_directory = run_program_in(output_directory.path(), "suite 02-one-cell.out", "");
    assert!(file_as_directory.stderr.contains("not a directory"));
    assert_eq!(read_files(output_directory.path()), before);
}
