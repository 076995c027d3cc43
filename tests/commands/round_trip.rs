//! Whatever a command writes as a grid reads back with the same answer, or the command warns.

use digitwalk::grid::{
    Moves, Rules,
    text::{self, Format},
};
use proptest::{prelude::*, sample::select};

use crate::support::{
    any_grid, any_rules, create_seeded_config,
    program::{run_program, run_program_in},
    reference_solver,
};

fn format_flags(rules: Rules) -> String {
    let flags = [
        (rules.moves == Moves::King, "--moves king"),
        (rules.stay, "--stay"),
        (rules.from_zero, "--from-zero"),
    ];
    flags
        .map(|(is_enabled, flag)| if is_enabled { flag } else { "" })
        .join(" ")
}

/// Runs `command`, and solves what it printed or wrote to the file `out`.
fn assert_round_trip(command: &str, input: &str, rules: Rules, expected: Option<u64>) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("out");
    if command.contains("-o out") {
        std::fs::write(&path, input).unwrap();
    }
    let output = run_program_in(directory.path(), command, input);
    assert_eq!(output.status, 0, "{command}: {}", output.stderr);
    let written = std::fs::read_to_string(path).unwrap_or(output.stdout);

    let size_flag = output.stderr.split_once("read this output back, give ");
    let size_flag = size_flag.map_or("", |(_, rest)| rest.lines().next().unwrap());
    let solve = |flags: &str| run_program(&format!("solve {size_flag} {flags}"), &written).stdout;
    let answer = solve(&format_flags(rules));
    assert!(
        answer
            .trim()
            .parse::<u64>()
            .is_ok_and(|answer| expected.is_none_or(|it| it == answer)),
        "{command}\n{written}"
    );
    assert!(
        output.stderr.contains("omits the rules line") || solve("") == answer,
        "{command}\n{written}"
    );
}

proptest! {
    #![proptest_config(create_seeded_config(60))]

    #[test]
    fn generated_grids_read_back(
        rules in any_rules(),
        (rows, columns, seed) in (1..9_usize, 1..17_usize, any::<u32>()),
        format in select(&["", "--bare", "--json"][..]),
    ) {
        let (size, flags) = (format!("{rows}x{columns}"), format_flags(rules));
        let answer = reference_solver::answer(&crate::support::random_grid(&size, seed.into()), rules);
        assert_round_trip(&format!("gen {size} --seed {seed} {flags} {format}"), "", rules, Some(answer));
        if format != "--json" {
            assert_round_trip(&format!("records 5 {flags} {format}"), "", rules, None);
        }
    }

    #[test]
    fn converted_and_optimized_grids_read_back(
        (grid, rules) in (any_grid(6), any_rules()),
        format in select(&["contest", "bare", "tsv", "json"][..]),
        output_flags in select(&["", "--bare", "--json", "-o out"][..]),
    ) {
        let answer = Some(reference_solver::answer(&grid, rules));
        let input = text::write_with_rules(&grid, rules, Format::Contest);
        assert_round_trip(&format!("convert --format {format}"), &input, rules, answer);
        if grid.digits().iter().any(Option::is_some) {
            let command = format!("optimize --time 0 {} {output_flags}", format_flags(rules));
            assert_round_trip(&command, &text::write(&grid, Format::Contest), rules, answer);
        }
    }
}

#[test]
fn json_escapes_a_file_name_once() {
    let directory = tempfile::tempdir().unwrap();
    let name = "a\u{9b}\u{202e}é.txt";
    std::fs::write(directory.path().join(name), "12").unwrap();
    let stdout = run_program_in(directory.path(), &format!("solve --json {name}"), "").stdout;
    assert!(!stdout.contains(['\u{9b}', '\u{202e}']));
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&stdout).unwrap()["file"],
        name
    );
}
