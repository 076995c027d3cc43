//! How the commands read their input: several grids, sizes and rules lines.

use crate::support::{
    SAMPLE,
    program::{ProgramOutput, run_program},
};
use serde_json::{Value, json};

/// Three grids, whose answers are 7, 17 and 2.
fn create_log() -> String {
    format!("first try\n2 3\n1 2 3\n4 5 6\n\nsecond try\n{SAMPLE}\nthird try\n2\n1 1\n1 1\n")
}

/// The sample's rows on one line.
const FLATTENED_SAMPLE: &str = "1234367801549111\n";
const GRID_READING_COMMANDS: [&str; 5] = [
    "solve",
    "explain",
    "missing --count 3",
    "hint",
    "optimize - --target 1 --seed 1",
];

#[test]
fn solve_answers_each_grid_of_a_file() {
    let ProgramOutput {
        status,
        stdout,
        stderr,
    } = run_program("solve", &create_log());
    assert_eq!((status, &*stdout, &*stderr), (0, "7\n17\n2\n", ""));
    let get_number_and_answer = |line: &str| {
        let value: Value = serde_json::from_str(line).unwrap();
        json!([value["grid"], value["answer"]])
    };
    let lines: Value = run_program("solve --json", &create_log())
        .stdout
        .lines()
        .map(get_number_and_answer)
        .collect();
    assert_eq!(lines, json!([[1, 7], [2, 17], [3, 2]]));
    assert_eq!(
        get_number_and_answer(&run_program("solve --json --grid 3", &create_log()).stdout),
        json!([3, 2])
    );
}

#[test]
fn a_long_log_is_answered_in_order_on_any_number_of_threads() {
    let (mut log, mut answers) = (String::new(), String::new());
    for seed in 0..500 {
        let grid = crate::support::random_grid(if seed % 50 == 0 { "60" } else { "8x14" }, seed);
        log += &format!("{grid}\n");
        answers += &format!("{}\n", digitwalk::solve(&grid, Default::default()));
    }
    for threads in [1, 2, 7] {
        assert_eq!(
            run_program(&format!("solve --threads {threads}"), &log).stdout,
            answers
        );
    }
}

#[test]
fn a_file_with_one_bad_grid_prints_nothing() {
    let large = run_program("gen 161 --seed 1", "").stdout;
    for (last, expected_text) in [
        ("3\n1 2 3\n4 x 6\n7 8 9\n", "\"x\" is not a digit"),
        (&large, "standard input: grid 4: "),
    ] {
        let input = format!("{}\nlast try\n{last}", create_log());
        let ProgramOutput {
            status,
            stdout,
            stderr,
        } = run_program("solve --moves king", &input);
        assert_eq!((status, &*stdout), (1, ""));
        assert!(stderr.contains(expected_text), "{stderr}");
    }
}

#[test]
fn every_command_selects_a_grid_or_reports_the_grid_count() {
    for command in GRID_READING_COMMANDS {
        let selected = run_program(&format!("{command} --grid 2"), &create_log());
        assert_eq!(
            (selected.status, selected.stdout.replace("Grid 2\n\n", "")),
            (0, run_program(command, SAMPLE).stdout)
        );
        let out_of_range = run_program(&format!("{command} --grid 4"), &create_log());
        assert_eq!((out_of_range.status, &*out_of_range.stdout), (1, ""));
        assert!(
            out_of_range.stderr.contains("the last is grid 3"),
            "{}",
            out_of_range.stderr
        );
    }
    for command in &GRID_READING_COMMANDS[1..] {
        let ProgramOutput {
            status,
            stdout,
            stderr,
        } = run_program(command, &create_log());
        assert_eq!((status, &*stdout), (1, ""));
        assert!(
            stderr.contains("3 grids") && stderr.contains("--grid"),
            "{stderr}"
        );
    }
}

#[test]
fn every_command_takes_the_size_of_a_flattened_grid() {
    for command in GRID_READING_COMMANDS {
        let sized = run_program(&format!("{command} --size 4"), FLATTENED_SAMPLE);
        assert_eq!(
            (sized.status, sized.stdout),
            (0, run_program(command, SAMPLE).stdout)
        );
    }
    assert_eq!(
        run_program("optimize --size 4 --target 1 --seed 1", FLATTENED_SAMPLE).stdout,
        run_program("gen 4 --seed 1", "").stdout,
        "without a FILE, the start is random"
    );
}

#[test]
fn every_command_honors_the_rules_line_unless_a_flag_is_given() {
    let input_with_rules = format!("{SAMPLE}\n# rules: king stay\n");
    for command in GRID_READING_COMMANDS {
        let run_with_flags =
            |flags: &str, input: &str| run_program(&format!("{command} {flags}"), input);
        for flags in ["", "--moves king --stay"] {
            let honored = run_with_flags(flags, &input_with_rules);
            assert_eq!(
                honored.stdout,
                run_with_flags("--moves king --stay", SAMPLE).stdout
            );
            assert!(!honored.stderr.contains("rules"), "{}", honored.stderr);
        }
        for flags in ["--moves orthogonal", "--from-zero"] {
            let overridden = run_with_flags(flags, &input_with_rules);
            assert_eq!(overridden.stdout, run_with_flags(flags, SAMPLE).stdout);
            assert!(overridden.stderr.contains("rules"), "{}", overridden.stderr);
        }
    }
}

#[test]
fn an_override_is_reported_once_for_a_file() {
    let ProgramOutput { stdout, stderr, .. } = run_program(
        "solve --moves orthogonal",
        &format!("{SAMPLE}# rules: king\n").repeat(3),
    );
    assert_eq!(stdout, "17\n17\n17\n");
    assert_eq!(stderr.lines().count(), 1, "{stderr}");
    assert!(stderr.starts_with("standard input: "), "{stderr}");
}

#[test]
fn convert_prints_grids_that_read_back() {
    assert_eq!(
        run_program(
            "convert --format json",
            "2 3\n1 _ 3\n4 5 6\n# rules: king\n"
        )
        .stdout,
        "[[1,null,3],[4,5,6]]\n"
    );
    for format in ["contest", "bare", "tsv", "json"] {
        let converted = run_program(&format!("convert --format {format}"), &create_log());
        assert_eq!(
            run_program("solve", &converted.stdout).stdout,
            "7\n17\n2\n",
            "{format}"
        );
    }
}

#[test]
fn convert_reports_an_omitted_rules_line() {
    let expected = "the output omits the rules line (king moves, may stay); give the rule flags when you read it back\n";
    let input = "2\n1 2\n3 4\n\n2\n5 6\n7 8\n# rules: king stay\n";
    for format in ["contest", "bare", "tsv", "json"] {
        let converted = run_program(&format!("convert --format {format} --grid 2"), input);
        assert_eq!((converted.status, &*converted.stderr), (0, expected));
    }
    assert_eq!(run_program("convert", input).stderr, expected);
    assert_eq!(run_program("convert --grid 1", input).stderr, "");
}

#[test]
fn an_inferred_size_is_reported_on_standard_error() {
    let expected = "standard input: read 1 grid of 2×3; --size confirms or corrects this\n";
    assert_eq!(run_program("solve", "123\n456\n").stderr, expected);
    assert_eq!(run_program("solve --size 2x3", "123\n456\n").stderr, "");
}

#[test]
fn a_compressed_file_is_named() {
    assert!(
        run_program("solve", "PK\u{3}\u{4}123")
            .stderr
            .contains("compressed (zip")
    );
}
