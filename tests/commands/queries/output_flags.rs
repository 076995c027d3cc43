//! `-o` and `--json`, which the commands share.

use std::{collections::BTreeMap, fs};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::run_and_parse_json;
use crate::support::{
    SAMPLE,
    program::{run_program, run_program_in},
};

fn create_directory(files: &[(&str, &str)]) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(directory.path().join(name), text).unwrap();
    }
    directory
}

/// Asserts that `directory` contains `expected_files` and no other file.
#[track_caller]
fn assert_files(directory: &TempDir, expected_files: &[(&str, &str)]) {
    let mut actual = BTreeMap::new();
    for entry in fs::read_dir(directory).unwrap().map(Result::unwrap) {
        // `tutor` creates the state directory here.
        if entry.path().is_dir() {
            continue;
        }
        let text = fs::read_to_string(entry.path()).unwrap();
        actual.insert(entry.file_name().into_string().unwrap(), text);
    }
    let expected = expected_files
        .iter()
        .map(|&(name, text)| (name.to_owned(), text.to_owned()));
    assert_eq!(actual, BTreeMap::from_iter(expected));
}

#[test]
fn the_output_file_receives_what_standard_output_would() {
    for command in [
        "solve",
        "explain --number 16 --walk",
        "explain --svg",
        "explain --hide-answer",
        "explain --json",
        "missing",
        "missing --json",
        "gen 3 --seed 1",
        "gen 3 --seed 1 --json",
        "hint",
        "hint --json",
        "stats 3,4 --seed 1 --samples 9",
        "stats 3 --seed 1 --samples 9 --json",
        "convert",
        "tutor --list",
        "tutor --list --json",
    ] {
        let expected_text = run_program(command, SAMPLE).stdout;
        assert_ne!(expected_text, "", "{command}");
        let directory = create_directory(&[]);
        let output = run_program_in(directory.path(), &format!("{command} -o result"), SAMPLE);
        assert_eq!((output.status, &*output.stdout), (0, ""), "{command}");
        assert_files(&directory, &[("result", &expected_text)]);
    }
}

#[test]
fn different_contents_are_backed_up_and_identical_contents_are_not() {
    let directory = create_directory(&[("result", "notes\n")]);
    for expected_stderr in ["what result held is now in result.1.bak\n", ""] {
        let output = run_program_in(directory.path(), "solve -o result", SAMPLE);
        assert_eq!(output.stderr, expected_stderr);
        assert_files(
            &directory,
            &[("result", "17\n"), ("result.1.bak", "notes\n")],
        );
    }
}

#[test]
fn the_input_file_is_read_and_backed_up_before_it_is_replaced() {
    let text = "# notes\n123\n456\n";
    let directory = create_directory(&[("grid", text)]);
    run_program_in(directory.path(), "convert grid --json -o grid", "");
    assert_files(
        &directory,
        &[("grid", "[[1,2,3],[4,5,6]]\n"), ("grid.1.bak", text)],
    );
}

#[test]
fn a_failed_command_changes_no_file() {
    let files = [("grid", SAMPLE), ("result", "notes\n")];
    let directory = create_directory(&files);
    for (arguments, expected_text) in [
        ("solve grid absent -o result", "result was not written"),
        ("solve grid absent -o new", "new was not written"),
        ("gen 1000000 -o result", "4194304"),
        (
            "missing grid --from 9000000000000000000 --count 14000000 -o result",
            "exceeds 256 MiB",
        ),
    ] {
        let output = run_program_in(directory.path(), arguments, "");
        assert_eq!((output.status, &*output.stdout), (1, ""), "{arguments}");
        assert!(output.stderr.contains(expected_text), "{}", output.stderr);
        assert_files(&directory, &files);
    }
}

#[test]
fn an_invalid_output_path_is_reported_before_the_computation() {
    for path in [".", "absent/result"] {
        let output = run_program(&format!("stats 3 -o {path}"), "");
        // The computation would print its seed first.
        let expected_prefix = format!("digitwalk: cannot write {path}: ");
        assert!(
            output.stderr.starts_with(&expected_prefix),
            "{}",
            output.stderr
        );
        assert_eq!(output.status, 1);
    }
}

#[cfg(unix)]
#[test]
fn a_stream_is_written_directly() {
    for path in ["-", "/dev/stdout"] {
        assert_eq!(
            run_program(&format!("solve -o {path}"), SAMPLE).stdout,
            "17\n"
        );
    }
    let output = run_program("solve -o /dev/stderr", SAMPLE);
    assert_eq!((&*output.stdout, &*output.stderr), ("", "17\n"));
}

#[test]
fn missing_and_tutor_print_one_json_object_for_each_item() {
    assert_eq!(
        run_program("missing --count 2 --json", SAMPLE).stdout,
        "{\"number\":17}\n{\"number\":18}\n"
    );
    assert_eq!(
        run_program("tutor --list --json", "").stdout.lines().next(),
        Some(r#"{"lesson":1,"title":"Walk the robot","solved":false}"#)
    );
}

#[test]
fn gen_prints_its_grid_rules_and_seed_as_json() {
    let command = "gen 2x3 --moves king --from-zero --seed 18446744073709551615";
    let cells = run_and_parse_json("convert --json", &run_program(command, "").stdout);
    assert_eq!(
        run_and_parse_json(&format!("{command} --json"), ""),
        json!({
            "rows": 2, "columns": 3, "moves": "king", "stay": false, "from_zero": true,
            "seed": "18446744073709551615", "cells": cells,
        })
    );
}

#[test]
fn optimize_prints_json_and_keeps_the_grid_in_the_output_file() {
    let directory = create_directory(&[]);
    for output_flag in ["", "-o best"] {
        let arguments = format!("optimize --target 5 --seed 1 --json {output_flag}");
        let stdout = run_program_in(directory.path(), &arguments, "11\n11").stdout;
        let report: Value = serde_json::from_str(&stdout).unwrap();
        assert_eq!(
            json!([report["initial_answer"], report["answer"], report["seed"]]),
            json!([2, 5, "1"])
        );
        assert_eq!(
            run_program("solve", &report["cells"].to_string()).stdout,
            "5\n"
        );
    }
    let saved_text = fs::read_to_string(directory.path().join("best")).unwrap();
    assert!(saved_text.starts_with("2\n"), "{saved_text}");
    assert_eq!(run_program("solve", &saved_text).stdout, "5\n");
}

#[test]
fn a_flag_that_would_be_ignored_is_a_usage_error() {
    for (arguments, expected_text) in [
        ("gen 3 --json --bare", "cannot be used with"),
        ("convert --json --format tsv", "cannot be used with"),
        ("tutor --json", "--list"),
        ("tutor -o result", "--list"),
    ] {
        let output = run_program(arguments, SAMPLE);
        assert_eq!(output.status, 2, "{arguments}");
        assert!(output.stderr.contains(expected_text), "{}", output.stderr);
    }
}
