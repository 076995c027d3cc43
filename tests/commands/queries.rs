//! The commands that only read: their output, flags and errors.

mod input_files;
mod output_flags;

use std::{collections::BTreeSet, fs, io::Read, path::Path};

use crate::support::{
    SAMPLE,
    program::{ProgramOutput, build_command, run_program, run_program_in, wait_with_timeout},
    random_grid,
    reference_solver::is_move,
};
use digitwalk::grid::{Cell, Grid, Moves, Rules};
use serde_json::{Value, json};

fn run_and_parse_json(arguments: &str, input: &str) -> Value {
    serde_json::from_str(&run_program(arguments, input).stdout).unwrap()
}

#[test]
fn solve_prints_only_the_answer() {
    let ProgramOutput {
        status,
        stdout,
        stderr,
    } = run_program("solve", SAMPLE);
    assert_eq!((status, &*stdout, &*stderr), (0, "17\n", ""));
    assert_eq!(
        run_program("solve - --moves king --stay", SAMPLE).stdout,
        "18\n"
    );
    assert_eq!(run_program("solve --from-zero", "123").stdout, "0\n");
    let value = run_and_parse_json("solve --json", "123\n456");
    assert_eq!(
        [&value["answer"], &value["rows"], &value["columns"]],
        [7, 2, 3]
    );
}

/// Enumerates every walk of at most `max_depth` cells, and returns the smallest number that none spells.
fn solve_by_enumeration(grid: &Grid, rules: Rules, max_depth: u32) -> u64 {
    let get_value = |cell: Cell| u64::from(grid[cell].unwrap().value());
    let cells = Vec::from_iter(grid.size().cells());
    let mut walks = Vec::from_iter(cells.iter().map(|&cell| (cell, get_value(cell), 1)));
    let mut spelled = BTreeSet::new();
    while let Some((from, number, length)) = walks.pop() {
        spelled.insert(number);
        if length < max_depth {
            let neighbors = cells.iter().filter(|&&to| is_move(rules, from, to));
            walks.extend(neighbors.map(|&to| (to, 10 * number + get_value(to), length + 1)));
        }
    }
    (u64::from(!rules.from_zero)..)
        .find(|number| !spelled.contains(number))
        .unwrap()
}

#[test]
fn max_depth_matches_an_enumeration_of_walks_under_every_rule_variant() {
    let sizes = ["1", "1x9", "3", "4", "6", "9", "12", "14"];
    let grids = Vec::from_iter(
        sizes
            .into_iter()
            .flat_map(|size| (1..=3).map(move |seed| random_grid(size, seed))),
    );
    let input = Vec::from_iter(grids.iter().map(Grid::to_string)).join("\n");
    for variant in 0..8 {
        let [king, stay, from_zero] = [1, 2, 4].map(|bit| variant & bit != 0);
        let rules = Rules {
            moves: if king { Moves::King } else { Moves::Orthogonal },
            stay,
            from_zero,
        };
        let flags = [
            if king { "--moves king" } else { "" },
            if stay { "--stay" } else { "" },
            if from_zero { "--from-zero" } else { "" },
        ]
        .join(" ");
        for max_depth in 1..=3 {
            let expected: String = grids
                .iter()
                .map(|grid| format!("{}\n", solve_by_enumeration(grid, rules, max_depth)))
                .collect();
            let arguments = format!("solve --max-depth {max_depth} {flags}");
            let output = run_program(&arguments, &input);
            assert_eq!(output.stdout, expected, "{arguments}: {}", output.stderr);
        }
    }
}

#[test]
fn max_depth_reproduces_the_published_solution_and_does_not_overflow() {
    let grid = include_str!("../../assets/grids/deep-50.txt");
    let cases: [(u64, u64); 6] = [
        (5, 100_000),
        (6, 100_024),
        (19, 100_024),
        (20, 100_024),
        // Truncation to 32 bits would give a depth of 1.
        ((1 << 32) + 1, 100_024),
        (9_999_999_999_999_999_999, 100_024),
    ];
    for (max_depth, expected) in cases {
        let value = run_and_parse_json(&format!("solve --json --max-depth {max_depth}"), grid);
        assert_eq!(
            [&value["answer"], &value["max_depth"]],
            [expected, max_depth]
        );
    }
    assert_eq!(
        run_and_parse_json("solve --json", SAMPLE).get("max_depth"),
        None
    );
}

#[test]
fn an_invalid_max_depth_is_a_usage_error() {
    for max_depth in ["0", "-1", "five", "100000000000000000000"] {
        let output = run_program(&format!("solve --max-depth={max_depth}"), SAMPLE);
        assert_eq!((output.status, &*output.stdout), (2, ""), "{max_depth}");
        assert!(
            output.stderr.contains("expected a positive integer"),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn rule_flags_may_precede_the_command() {
    for command in [
        "solve -",
        "explain",
        "missing --count 9",
        "hint",
        "stats 4 --seed 1 --samples 9",
    ] {
        let before = run_program(
            &format!("--moves king --threads 1 --stay {command}"),
            SAMPLE,
        );
        let after = run_program(&format!("{command} --moves king --stay"), SAMPLE);
        assert_eq!(
            (before.status, &before.stdout),
            (0, &after.stdout),
            "{command}"
        );
        assert_ne!(
            before.stdout,
            run_program(command, SAMPLE).stdout,
            "{command}"
        );
    }
    assert_eq!(run_program("--from-zero solve --stay", "123").stdout, "0\n");
    // A flag after the command name takes precedence.
    assert_eq!(
        run_program("--moves king solve --moves 4", SAMPLE).stdout,
        "17\n"
    );
    assert_eq!(
        run_program("--moves 4 solve --moves king", SAMPLE).stdout,
        "18\n"
    );
}

#[test]
fn json_fields_keep_their_order() {
    for (arguments, fields) in [
        ("solve --json", "answer rows columns seconds file grid"),
        ("explain --json", "number spelled steps headline"),
        ("hint --json", "answer edits"),
        (
            "stats 3 --json",
            "samples min median max seed wrong_at_depth histogram",
        ),
    ] {
        let line = run_program(arguments, SAMPLE).stdout;
        let offsets = fields
            .split(' ')
            .map(|field| line.find(&format!("\"{field}\":")).unwrap());
        assert!(offsets.is_sorted(), "{line}");
    }
}

#[test]
fn a_bad_file_is_reported_and_the_rest_are_solved() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("good"), SAMPLE).unwrap();
    fs::write(directory.path().join("bad"), "1 2 3\n4 x 6\n7 8 9\n").unwrap();
    let ProgramOutput {
        status,
        stdout,
        stderr,
    } = run_program_in(directory.path(), "solve good bad absent\u{7} good", "");
    assert_eq!((status, &*stdout), (1, "17\n17\n"));
    let lines: Vec<_> = stderr.lines().collect();
    assert_eq!(lines.len(), 2, "{stderr}");
    assert!(lines[0].starts_with("digitwalk: bad: line 2: \"x\" is not a digit from 0 to 9"));
    assert!(lines[1].starts_with("digitwalk: absent\\u{7}: "));
}

#[test]
fn errors_name_the_limit_and_usage_errors_exit_with_2() {
    let large = run_program("gen 161 --seed 1", "").stdout;
    for (arguments, input, status, expected_text) in [
        ("gen 1000000", "", 1, "4194304"),
        ("solve --moves king", &*large, 1, "25600"),
        ("optimize --size 500", "", 1, "16384"),
        ("", "", 1, "digitwalk solve"),
        ("gen many", "", 2, "8x14"),
        ("--stay completions bash", "", 2, "takes no rule flags"),
        ("--random 5 solve", "", 2, "before 'solve'"),
        ("--grid 1 solve", SAMPLE, 2, "before 'solve'"),
        ("--size 4 solve", SAMPLE, 2, "before 'solve'"),
        ("--number 5 explain", SAMPLE, 2, "before 'explain'"),
        ("--number 10000000000000000000", "", 2, "19 digits"),
        ("--random 5 --size 5", "", 2, "--size"),
        ("solve --grid 0", SAMPLE, 2, "counted from 1"),
        (
            "solve --grid 2",
            SAMPLE,
            1,
            "no grid 2: the last is grid 1\n",
        ),
        ("solve --size 1000000", SAMPLE, 1, "4194304"),
        ("optimize --size 4 --grid 1", SAMPLE, 1, "give -"),
        ("grid.txt solve", "", 2, "before 'solve'"),
    ] {
        let output = run_program(arguments, input);
        assert_eq!(
            (output.status, &*output.stdout),
            (status, ""),
            "{arguments}"
        );
        assert!(
            output.stderr.contains(expected_text),
            "{arguments}: {}",
            output.stderr
        );
    }
}

#[test]
fn a_mistyped_command_is_a_usage_error_with_a_suggestion() {
    for (arguments, name, suggestion) in [
        ("slove grid.txt", "slove", "solve"),
        ("slove", "slove", "solve"),
        ("slove --help", "slove", "solve"),
        ("optimze --size 4", "optimze", "optimize"),
        ("optimse --time 1", "optimse", "optimize"),
        ("--moves king stat 5", "stat", "stats"),
        ("GEN 5", "GEN", "gen"),
        ("hlep", "hlep", "help"),
        ("solve\u{7}", "solve\\u{7}", "solve"),
    ] {
        let ProgramOutput { status, stderr, .. } = run_program(arguments, "");
        let expected_text = format!("unknown command '{name}'; did you mean '{suggestion}'?");
        assert_eq!(status, 2, "{arguments}");
        assert!(stderr.contains(&expected_text), "{arguments}: {stderr}");
    }
}

#[test]
fn an_existing_file_or_a_dissimilar_name_is_passed_to_the_explorer() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("slove"), SAMPLE).unwrap();
    for name in ["slove", "./optimze", "solve.txt", "contest", "grid", "-"] {
        let stderr = run_program_in(directory.path(), name, "").stderr;
        assert!(
            stderr.contains("the explorer needs a terminal"),
            "{name}: {stderr}"
        );
    }
}

#[test]
fn explain_gives_the_frontiers() {
    let steps = json!([
        { "prefix": "1", "cells": 5, "next_digits": [0, 1, 2, 3, 4, 5, 6, 9] },
        { "prefix": "17", "cells": 0, "next_digits": [] },
    ]);
    assert_eq!(
        run_and_parse_json("explain --json --number 1754", SAMPLE)["steps"],
        steps
    );
    assert!(
        run_program("explain", SAMPLE)
            .stdout
            .starts_with("Why 17 is missing\n\nNo 1 is next to a 7.\n")
    );
}

#[test]
fn missing_lists_in_order() {
    assert_eq!(
        run_program("missing --count 3", SAMPLE).stdout,
        "17\n18\n20\n"
    );
    assert_eq!(run_program("missing --below 20", SAMPLE).stdout, "17\n18\n");
    assert_eq!(run_program("missing --count 0", SAMPLE).stdout, "");
}

#[test]
fn missing_applies_and_reports_the_default_count_only_without_a_limit() {
    for (arguments, expected_count, expects_notice) in [
        ("missing", 10, true),
        ("missing --from 500", 10, true),
        ("missing --count 10", 10, false),
        ("missing --below 30", 28, false),
        ("missing --from 9999999999999999997", 3, false),
    ] {
        let output = run_program(arguments, "1");
        let has_notice = output.stderr.contains("default count of 10");
        assert_eq!(
            (output.status, output.stdout.lines().count(), has_notice),
            (0, expected_count, expects_notice),
            "{arguments}"
        );
    }
}

#[test]
fn gen_reports_a_seed_that_repeats_it() {
    let first = run_program("gen 3x5", "");
    assert_eq!(
        run_program(&format!("gen 3x5 --{}", first.stderr), "").stdout,
        first.stdout
    );
    assert_eq!(
        run_program("gen 2x3 --digits 7 --bare", "").stdout,
        "777\n777\n"
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child = build_command(Path::new("."), "gen 1000 --seed 1")
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 4])
        .unwrap();
    let output = wait_with_timeout(child);
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn hint_and_stats_print_their_fields() {
    assert_eq!(
        run_and_parse_json("hint --json --count 1", "1 2 0")["edits"],
        json!([{ "row": 1, "column": 3, "digit": 3, "answer": 4 }])
    );
    assert_eq!(
        run_and_parse_json("hint --json", "1 2 3"),
        json!({ "answer": 4, "edits": [] })
    );
    let stats = run_and_parse_json("stats 5 --digits 1 --samples 7 --json", "");
    assert_eq!(
        [
            &stats["samples"],
            &stats["min"],
            &stats["median"],
            &stats["max"]
        ],
        [7, 2, 2, 2]
    );
}

#[test]
fn stats_gives_each_size_a_line_with_the_seeds_of_its_extremes() {
    let stdout = run_program("stats 20,3x9,10 --samples 50 --seed 4 --json", "").stdout;
    assert_eq!(stdout.lines().count(), 3);
    for (line, size) in stdout.lines().zip(["20x20", "3x9", "10x10"]) {
        let stats: Value = serde_json::from_str(line).unwrap();
        assert_eq!(format!("{}x{}", stats["rows"], stats["columns"]), size);
        assert_eq!(stats["seed"], "4");
        let single_size_command = format!("stats {size} --samples 50 --seed 4");
        assert_eq!(
            stats,
            run_and_parse_json(&format!("{single_size_command} --json"), "")
        );
        for (answer, seed) in [("min", "min_seed"), ("max", "max_seed")] {
            let seed = stats[seed].as_str().unwrap();
            let grid = run_program(&format!("gen {size} --seed {seed}"), "").stdout;
            assert_eq!(
                run_and_parse_json("solve --json", &grid)["answer"],
                stats[answer]
            );
            let expected_text = format!("{answer} from seed {seed}");
            assert!(
                run_program(&single_size_command, "")
                    .stdout
                    .contains(&expected_text)
            );
        }
    }
}

#[test]
fn stats_plots_several_sizes_and_says_where_five_digits_fail() {
    let stats = |sizes| run_program(&format!("stats {sizes} --samples 20 --seed 1"), "");
    insta::assert_snapshot!(stats("10,50,100,200").stdout);
    let get_summary = |sizes| stats(sizes).stdout.replace('\n', " ");
    assert!(get_summary("20,10").contains("enough for all 20 grids of 20×20"));
    assert!(
        get_summary("200,201")
            .contains("  A five-digit search failed on 100% of 20 grids of 200×200.")
    );

    let rejected = stats("10,5000");
    assert_eq!((rejected.status, &*rejected.stdout), (1, ""));
    assert_eq!(stats("10,,20").status, 2);
}

#[test]
fn every_help_has_an_example() {
    for name in [
        "",
        "solve",
        "explain",
        "missing",
        "gen",
        "hint",
        "stats",
        "optimize",
        "convert",
        "suite",
        "completions",
    ] {
        assert!(
            run_program(&format!("{name} --help"), "")
                .stdout
                .contains("Example"),
            "{name}"
        );
    }
    assert!(
        run_program("completions bash", "")
            .stdout
            .contains("--from-zero")
    );
}

#[test]
fn a_usual_mistake_gets_the_next_step() {
    for (arguments, expected) in [
        ("optimize 8x14", "digitwalk optimize --size 8x14"),
        ("gen --size 5", "'digitwalk gen 50'"),
        ("explain grid.txt 18", "'--number 18'"),
    ] {
        let stderr = run_program(arguments, "").stderr;
        assert!(stderr.contains(expected), "{stderr}");
    }
}
