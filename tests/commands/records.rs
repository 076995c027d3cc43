//! The grids of `assets/grids`, the `records` command and docs/records.md.

use std::{env, fmt::Write, fs};

use serde_json::{Value, json};

use crate::support::{
    program::{ProgramOutput, run_program, run_program_in},
    reference_solver,
};
use digitwalk::catalog::{RECORDS, all_examples, find_proved_optimum, find_record};
use digitwalk::engine::optimize::{UpperBound, compute_upper_bound};
use digitwalk::grid::{Rule, Rules, Size, examples::Example};

fn read_example_file(example: &Example) -> String {
    fs::read_to_string(format!("assets/grids/{}.txt", example.name)).unwrap()
}

#[test]
fn every_file_is_embedded_and_has_its_stated_answer() {
    assert_eq!(
        fs::read_dir("assets/grids").unwrap().count(),
        all_examples().count()
    );
    for example in all_examples() {
        let solved = run_program("solve", &read_example_file(example)).stdout;
        assert_eq!(solved, format!("{}\n", example.answer), "{}", example.name);
    }
}

/// Checking every number of the largest records would take minutes, so this checks about 1000 for each.
#[test]
fn reference_solver_agrees_on_every_record() {
    for record in RECORDS.iter().map(|record| record.example) {
        let (grid, rules) = (record.grid(), record.rules());
        let sample = (1..record.answer).step_by(record.answer as usize / 1000 + 1);
        for number in sample.chain([record.answer]) {
            assert_eq!(
                reference_solver::can_spell(&grid, rules, number),
                number < record.answer,
                "{}: {number}",
                record.name
            );
        }
    }
}

#[test]
fn every_record_has_the_command_that_made_it() {
    for record in RECORDS {
        let text = read_example_file(&record.example);
        assert!(text.contains("# digitwalk optimize "), "{text}");
    }
}

#[test]
fn a_proved_optimum_holds_from_zero_only_if_its_grid_has_a_zero() {
    let from_zero = Rules::default().with_toggled(Rule::FromZero);
    let find_optimum = |size: &str, rules| find_proved_optimum(size.parse().unwrap(), rules);
    assert_eq!(find_optimum("3", Rules::default()), Some(10));
    assert_eq!(find_optimum("3", from_zero), None);
    assert_eq!(find_optimum("4", from_zero), Some(33));
}

#[test]
fn record_applies_transposed_and_from_zero_but_not_under_other_moves() {
    for record in RECORDS {
        let (size, rules) = (record.example.grid().size(), record.example.rules());
        assert_eq!((record.size(), record.rules), (size, rules));
        let transposed = Size::new(size.columns(), size.rows()).unwrap();
        assert_eq!(find_record(transposed, rules), Some(record));
        assert_ne!(
            find_record(size, rules.with_toggled(Rule::King)),
            Some(record)
        );
        assert_ne!(
            find_record(size, rules.with_toggled(Rule::Stay)),
            Some(record)
        );

        let from_zero = Rules {
            from_zero: true,
            ..rules
        };
        assert_eq!(
            find_record(size, from_zero).is_some(),
            record.example.answer > 10
        );
    }
}

#[test]
fn optimize_compares_its_result_with_the_record() {
    let ProgramOutput { stderr, .. } = run_program("optimize --size 5 --time 0 --seed 1", "");
    assert!(
        stderr.ends_with("Record for 5×5: 58, proved.\n"),
        "{stderr}"
    );
    let ProgramOutput { stderr, .. } =
        run_program("optimize --size 2 --target 5 --time 60 --seed 1", "");
    assert!(stderr.contains("5 is proved optimal"), "{stderr}");
}

#[test]
fn optimize_stops_at_a_proof_and_says_so() {
    let ProgramOutput { stdout, stderr, .. } =
        run_program("optimize --size 5 --time 600 --seed 1 --json", "");
    assert!(stdout.contains(r#""answer":58,"#) && stdout.contains(r#""optimal":true"#));
    let expected = "58 is proved optimal: it is the best possible for 5×5.\n";
    assert!(stderr.ends_with(expected), "{stderr}");
}

#[test]
fn gen_refuses_a_number_above_the_optimum_and_reaches_the_optimum() {
    for (size, optimum) in [("5x5", 58), ("3x4", 18), ("4x5", 46)] {
        let run_gen = |answer| {
            run_program(
                &format!("gen {size} --answer {answer} --seed 1 --time 600"),
                "",
            )
        };
        let expected = format!(
            "a {} grid reaches at most {optimum}",
            size.replace('x', "×")
        );
        let stderr = run_gen(optimum + 1).stderr;
        assert!(stderr.contains(&expected), "{stderr}");
        let answer = run_program(&format!("solve --size {size}"), &run_gen(optimum).stdout).stdout;
        assert_eq!(answer, format!("{optimum}\n"));
    }
}

#[test]
fn every_square_up_to_12_has_a_record_under_each_rule_set() {
    let king = Rules::default().with_toggled(Rule::King);
    for rules in [Rules::default(), king] {
        for rules in [rules, rules.with_toggled(Rule::Stay)] {
            for side in 2..=12 {
                let size = Size::new(side, side).unwrap();
                assert!(find_record(size, rules).is_some(), "{size} with {rules}");
            }
        }
    }
}

#[test]
fn no_record_exceeds_its_bound_and_one_that_reaches_it_is_marked_proved() {
    for record in RECORDS {
        let answer = UpperBound::Number(record.example.answer);
        let bound = compute_upper_bound(record.size(), record.rules);
        assert!(
            answer < bound || (answer == bound && record.is_proved),
            "{}: answer {answer}, bound {bound}",
            record.example.name
        );
    }
}

#[test]
fn the_docs_have_the_current_table() {
    const PATH: &str = "docs/records.md";
    const MARKER: &str = "INSTA_UPDATE=always cargo test. -->\n";
    let groups = RECORDS.chunk_by(|first, second| first.rules == second.rules);
    let columns = Vec::from_iter(groups.map(|group| group[0].rules));
    let mut expected = String::from("\n| Size |");
    for rules in &columns {
        write!(expected, " With {rules} |").unwrap();
    }
    write!(expected, "\n|---|{}", "--:|".repeat(columns.len())).unwrap();
    let mut sizes = Vec::from_iter(RECORDS.iter().map(|record| record.size()));
    sizes.sort_by_key(|size| size.cell_count());
    sizes.dedup();
    for size in sizes {
        write!(expected, "\n| {size} |").unwrap();
        for &rules in &columns {
            if let Some(record) = find_record(size, rules) {
                let emphasis = if record.is_proved { "**" } else { "" };
                write!(expected, " {emphasis}{}{emphasis}", record.example.answer).unwrap();
                expected.extend(record.published.map(|it| format!(" ({})", it.answer)));
            }
            expected += " |";
        }
    }
    expected += "\n";
    let page = fs::read_to_string(PATH).unwrap().replace('\r', "");
    let (introduction, actual) = page.split_once(MARKER).unwrap();
    for published in RECORDS.iter().filter_map(|record| record.published) {
        let source = published.source;
        assert!(
            introduction.contains(&format!("| {source} |")),
            "{source} has no citation"
        );
    }
    if env::var_os("INSTA_UPDATE").is_some_and(|mode| mode == "always") {
        return fs::write(PATH, [introduction, MARKER, &expected].concat()).unwrap();
    }
    assert_eq!(actual, expected, "INSTA_UPDATE=always rewrites {PATH}");
}

fn run_json(arguments: &str) -> Vec<Value> {
    let output = run_program(arguments, "");
    assert_eq!(output.status, 0, "{}", output.stderr);
    let parse_line = |line| serde_json::from_str(line).unwrap();
    output.stdout.lines().map(parse_line).collect()
}

fn compute_default_bound(size: &str) -> UpperBound {
    compute_upper_bound(size.parse().unwrap(), Rules::default())
}

#[test]
fn the_table_has_every_record_within_80_columns() {
    let table = run_program("records", "").stdout;
    assert!(
        table.lines().all(|line| line.chars().count() <= 80),
        "{table}"
    );
    assert_eq!(table.matches('×').count(), RECORDS.len());
    let words = Vec::from_iter(table.split_whitespace()).join(" ");
    for expected in [
        "4×4 33 proved optimal 5×5",
        &format!(
            "{} With orthogonal moves, may stay:",
            compute_default_bound("50")
        ),
        "10110 YiTanJang, Baekjoon 18789",
    ] {
        assert!(words.contains(expected), "{expected} is not in\n{table}");
    }
}

#[test]
fn rule_flags_filter_the_table() {
    assert_eq!(run_json("records --json").len(), RECORDS.len());
    let reports = run_json("--moves king records --json");
    let has_king_rules = |report: &Value| report["moves"] == "king" && report["stay"] == false;
    assert!(reports.iter().all(has_king_rules));
    assert!(reports.iter().any(|report| report["published"] == 10110));

    let table = run_program("records --stay", "").stdout;
    assert!(
        table.starts_with("With orthogonal moves, may stay:"),
        "{table}"
    );
    assert_eq!(table.matches("With ").count(), 1);
}

#[test]
fn a_record_pipes_into_solve_and_optimize_with_its_rules() {
    let grid = run_program("records 4 --moves king --stay", "");
    assert_eq!(grid.stderr, "");
    let solved = run_program("solve", &grid.stdout);
    assert_eq!((&*solved.stdout, &*solved.stderr), ("59\n", ""));
    let summary = run_program("optimize --time 0 --seed 1", &grid.stdout).stderr;
    assert!(summary.contains("answer 59 (from 59)"), "{summary}");
}

#[test]
fn a_record_is_transposed_to_the_requested_size() {
    let directory = tempfile::tempdir().unwrap();
    let arguments = "records 14x8 --moves king --bare -o grid.txt";
    assert_eq!(run_program_in(directory.path(), arguments, "").stdout, "");
    let text = fs::read_to_string(directory.path().join("grid.txt")).unwrap();
    assert_eq!(Vec::from_iter(text.lines().map(str::len)), [8; 14]);
    let answer = &run_json("records 8x14 --moves king --json")[0]["answer"];
    assert_eq!(
        run_program("solve --moves king", &text).stdout,
        format!("{answer}\n")
    );
}

#[test]
fn json_describes_a_size_with_or_without_a_record() {
    assert_eq!(
        run_json("records 4 --moves king --stay --json"),
        [json!({
            "rows": 4, "columns": 4, "moves": "king", "stay": true, "from_zero": false,
            "answer": 59, "upper_bound": 59, "published": 59
        })]
    );
    assert_eq!(
        run_json("records 2x3 --json"),
        [json!({
            "rows": 2, "columns": 3, "moves": "orthogonal", "stay": false, "from_zero": false,
            "answer": null, "upper_bound": 7, "published": null
        })]
    );
    assert_eq!(
        run_json("records 3 --from-zero --json"),
        [json!({
            "rows": 3, "columns": 3, "moves": "orthogonal", "stay": false, "from_zero": true,
            "answer": null, "upper_bound": 9, "published": null
        })]
    );
    assert!(run_json("records 160 --moves king --json")[0]["upper_bound"].is_f64());
}

#[test]
fn a_size_without_a_record_fails_with_its_upper_bound() {
    let output = run_program("records 2x3", "");
    assert_eq!((output.status, &*output.stdout), (1, ""));
    let expected =
        "no record for 2×3 with orthogonal moves; the answer of such a grid is at most 7\n";
    assert!(output.stderr.contains(expected), "{}", output.stderr);
}

#[test]
fn invalid_arguments_are_rejected() {
    for (arguments, expected_status) in [
        ("records 0", 2),
        ("records --bare", 2),
        ("records 4 --bare --json", 2),
        ("records 200 --moves king --json", 1),
    ] {
        let output = run_program(arguments, "");
        assert_eq!(
            (output.status, &*output.stdout),
            (expected_status, ""),
            "{arguments}"
        );
    }
}
