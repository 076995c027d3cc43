//! `digitwalk check`, run on the solutions of `tests/solutions`.

#[cfg(unix)]
mod cleanup;

use std::{
    fs,
    num::NonZeroUsize,
    path::Path,
    process::Command,
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use digitwalk::{
    checker::{CaseSpec, CheckError, CheckOptions, Outcome, Solution, check_solution},
    engine::Control,
    grid::{Grid, Rules},
};
use serde_json::{Value, json};

use crate::{
    solutions::get_solution_path,
    support::{
        program::{ProgramOutput, build_command, run_command, run_program, run_program_in},
        reference_solver,
    },
};

/// Long enough that a loaded machine causes no timeout.
const DEFAULT_FLAGS: &str = "--seed 1 --time-limit 60";

fn build_check_command(directory: &Path, flags: &str, variant: &str) -> Command {
    let mut command = build_command(directory, &format!("check {flags} --"));
    command.arg(get_solution_path());
    command.args(variant.split_whitespace());
    command
}

fn run_check_in(directory: &Path, flags: &str, variant: &str) -> ProgramOutput {
    run_command(&mut build_check_command(directory, flags, variant), "")
}

fn run_check(flags: &str, variant: &str) -> ProgramOutput {
    run_check_in(tempfile::tempdir().unwrap().path(), flags, variant)
}

/// Returns the JSON report, and the text of the counterexample if there is one.
fn run_json_check(flags: &str, variant: &str) -> (Value, Option<String>) {
    let directory = tempfile::tempdir().unwrap();
    let output = run_check_in(directory.path(), &format!("--json {flags}"), variant);
    let report: Value = serde_json::from_str(&output.stdout).expect(&output.stderr);
    let is_accepted = report["verdict"] == "accepted";
    assert_eq!(output.status, i32::from(!is_accepted), "{variant}");
    let read_file = |name| fs::read_to_string(directory.path().join(name)).unwrap();
    let counterexample = report["file"].as_str().map(read_file);
    (report, counterexample)
}

fn get_side(input: &str) -> usize {
    input.lines().count() - 1
}

/// Checks the verdict, the diagnosis, the size, and that the saved grid reproduces the failure.
fn assert_wrong_answer(rule_flags: &str, variant: &str, diagnosis: Option<&str>, max_side: usize) {
    let (report, input) = run_json_check(&format!("{DEFAULT_FLAGS} {rule_flags}"), variant);
    assert_eq!(report["verdict"], "wrong-answer", "{variant}");
    assert_eq!(report["diagnosis"].as_str(), diagnosis, "{variant}");
    let input = input.unwrap();
    assert!(get_side(&input) <= max_side, "{variant}: {input}");

    let directory = tempfile::tempdir().unwrap();
    let mut solution = Command::new(get_solution_path());
    solution.current_dir(directory.path());
    let output = run_command(solution.args(variant.split_whitespace()), &input);
    assert_eq!(
        output.stdout.trim(),
        report["actual"].to_string(),
        "{variant}"
    );
    assert_ne!(report["actual"], report["expected"], "{variant}");
    if rule_flags.is_empty() && max_side <= 10 {
        let grid: Grid = input.parse().unwrap();
        let answer = reference_solver::answer(&grid, Rules::default());
        assert_eq!(report["expected"], answer, "{variant}");
    }
}

#[test]
fn correct_solutions_are_accepted() {
    for (flags, variant) in [
        ("", ""),
        ("", "depth=6"),
        ("--max-size 25", "search"),
        ("--max-size 1", "padded"),
        ("--max-size 120", ""),
        ("--max-size 10 --moves king --stay", "diagonal stay"),
        ("--max-size 10 --from-zero", "from-zero"),
    ] {
        let (mut report, _) = run_json_check(&format!("{DEFAULT_FLAGS} {flags}"), variant);
        assert!(report["test_count"].take().as_u64().unwrap() >= 3);
        let expected = json!({
            "verdict": "accepted", "test_count": null, "seed": "1", "file": null,
            "expected": null, "actual": null, "diagnosis": null,
            "output": null, "random_tests_passed": null,
        });
        assert_eq!(report, expected, "{flags} {variant}");
    }
}

#[test]
fn modeled_mistakes_are_shrunk_and_diagnosed() {
    for (variant, diagnosis, max_side) in [
        ("from-zero", "from-zero", 1),
        ("minus-one", "off-by-one", 1),
        ("diagonal", "diagonal-moves", 4),
        ("stay", "standing-still", 4),
        ("search exclude-recent=99", "no-revisit", 6),
        ("search exclude-recent=2", "no-revisit", 6),
        ("zero-border", "zero-border", 3),
        ("inclusive-bound", "zero-border", 3),
        ("torus", "wrap-around", 4),
        ("flat-index", "wrap-around", 5),
        ("omit-move=0", "missing-direction", 4),
        ("omit-move=3", "missing-direction", 4),
        ("skip-last-row", "ignored-border", 1),
        ("exclusive-bound", "unreachable-border", 4),
    ] {
        assert_wrong_answer("", variant, Some(diagnosis), max_side);
    }
}

#[test]
fn depth_limits_are_diagnosed_on_deep_grids() {
    for (variant, max_side) in [("depth=3", 22), ("depth=4", 40), ("depth=5", 50)] {
        assert_wrong_answer("", variant, Some("depth-limit"), max_side);
    }
}

#[test]
fn models_are_relative_to_the_rule_flags() {
    for (flags, variant, diagnosis) in [
        ("--moves king", "", "no-diagonal-moves"),
        ("--stay", "", "no-standing-still"),
        ("--from-zero", "", "from-one"),
        ("--moves king", "diagonal omit-move=5", "missing-direction"),
    ] {
        let flags = format!("{flags} --max-size 10");
        assert_wrong_answer(&flags, variant, Some(diagnosis), 6);
    }
}

#[test]
fn mistakes_without_a_model_get_no_diagnosis() {
    for (variant, max_side) in [
        ("search memo-by-cell", 6),
        ("search first-start-only", 6),
        ("start-skips-last-row", 1),
        ("start-skips-last-cell", 1),
        ("one-diagonal", 6),
        ("diagonal stay", 4),
        ("table-length=128 guard-table", 8),
        ("array-side=49", 50),
        ("zero-for-ten", 3),
        // These print what `from-zero` and `skip-last-row` do on the first grid.
        ("constant=0", 1),
        ("constant=1", 1),
    ] {
        assert_wrong_answer("", variant, None, max_side);
    }
}

#[test]
fn the_report_explains_the_disputed_number() {
    let stdout = run_check(DEFAULT_FLAGS, "zero-border").stdout;
    let lines: Vec<_> = stdout.lines().collect();
    assert_eq!(
        lines[0],
        "Wrong answer on a 3×3 grid, saved as counterexample.in: the solution prints 11, and the answer is 10."
    );
    assert_eq!(
        lines[4],
        "The solution takes 10 as spelled, but the grid has no 0."
    );
    assert!(lines[5].ends_with(
        " outputs match a robot that can step outside the grid onto zeros. Check the bounds test."
    ));
    assert_eq!(
        lines[6..],
        ["Explore it: digitwalk counterexample.in --number 10"]
    );

    let stdout = run_check(&format!("{DEFAULT_FLAGS} --stay"), "").stdout;
    assert!(stdout.contains("takes 11 as missing, but this walk spells it:\n  1  start on"));
    assert!(stdout.ends_with("--number 11 --stay\n"), "{stdout}");
}

#[test]
fn a_seed_gives_the_same_report_with_any_thread_count() {
    let run_with_flags = |flags| run_check(&format!("--time-limit 60 {flags}"), "torus").stdout;
    let expected = run_with_flags("--seed 5 --threads 1");
    assert_eq!(run_with_flags("--seed 5 --threads 7"), expected);
    assert_ne!(run_with_flags("--seed 6 --threads 1"), expected);
}

#[test]
fn crashes_are_shrunk_and_show_the_end_of_standard_error() {
    let (report, input) = run_json_check(DEFAULT_FLAGS, "table-length=100");
    assert_eq!(report["verdict"], "runtime-error");
    assert!(report["diagnosis"].is_null() && report["actual"].is_null());
    assert_eq!(get_side(&input.unwrap()), 6);

    // No test is 13×13 or all zeros, so both result from shrinking.
    let stdout = run_check(DEFAULT_FLAGS, "abort-from=13").stdout;
    assert!(
        stdout.starts_with("Runtime error on a 13×13 grid"),
        "{stdout}"
    );
    assert_eq!(stdout.matches(&" 0".repeat(13)).count(), 13);
    assert!(stdout.contains("  earlier line\n  \\u{1b}[31mlast line\n"));
    #[cfg(unix)]
    assert!(stdout.contains("is terminated by signal 6 (SIGABRT)"));
}

#[test]
fn malformed_output_is_escaped_and_bounded() {
    let stdout = run_check(DEFAULT_FLAGS, "label").stdout;
    assert!(stdout.contains(r#"prints "\u{1b}[1mAnswer: 1", and the answer is 1"#));
    let stdout = run_check(DEFAULT_FLAGS, "byte-order-mark").stdout;
    assert!(stdout.contains(r#"prints "\u{feff}1", and"#), "{stdout}");
    let stdout = run_check(DEFAULT_FLAGS, "flood-stdout").stdout;
    assert!(stdout.contains("prints more than 64 KiB"), "{stdout}");
    assert!(!stdout.contains('\x1b'));
}

#[test]
fn a_cap_of_10_or_100_gets_its_likely_cause_and_no_diagnosis() {
    for (variant, cap, cause) in [
        ("zero-is-outside", 10, "step onto a 0"),
        ("depth=2", 100, "two zeros"),
    ] {
        assert_wrong_answer("", variant, None, 6);
        let stdout = run_check(DEFAULT_FLAGS, variant).stdout;
        let (_, advice) = stdout
            .split_once(&format!("the answer or {cap}, whichever is smaller"))
            .unwrap();
        assert!(advice.find(cause).unwrap() < advice.find("depth limit").unwrap());
    }
}

#[test]
fn a_solution_that_never_ends_exceeds_the_time_limit() {
    let (report, input) = run_json_check("--seed 1 --time-limit 0.1", "flood-stderr");
    assert_eq!(report["verdict"], "time-limit");
    assert_eq!(get_side(&input.unwrap()), 1);
}

/// A correct solution without a process or a clock. It times out if the function says so of the
/// grid's side and the number of copies that run.
struct SimulatedSolution(fn(usize, usize) -> bool, AtomicUsize);

impl Solution for SimulatedSolution {
    fn run_once(
        &self,
        input: &str,
        _: Duration,
        _: &dyn Fn() -> bool,
    ) -> Result<Outcome, CheckError> {
        self.1.fetch_add(1, SeqCst);
        let answer = digitwalk::solve(&input.parse().unwrap(), Rules::default());
        std::thread::yield_now();
        let is_slow = self.0(get_side(input), self.1.fetch_sub(1, SeqCst));
        Ok(if is_slow {
            Outcome::Timeout
        } else {
            Outcome::Number(answer)
        })
    }
}

fn find_timeout_side(is_slow: fn(usize, usize) -> bool) -> Option<usize> {
    let options = CheckOptions {
        solution: &SimulatedSolution(is_slow, AtomicUsize::new(0)),
        time_limit: Duration::from_secs(1),
        spec: CaseSpec {
            rules: Rules::default(),
            max_side: 20,
            seed: 1,
            is_random_only: false,
        },
    };
    let result = check_solution(
        &options,
        &Control::new(NonZeroUsize::new(4)),
        &Mutex::default(),
    );
    result.unwrap().failure.map(|run| run.side())
}

#[test]
fn timeouts_are_shrunk() {
    assert_eq!(find_timeout_side(|side, _| side >= 9), Some(9));
}

#[test]
fn a_failure_counts_only_without_concurrent_runs() {
    static IS_FIRST_RUN: AtomicBool = AtomicBool::new(true);
    assert_eq!(
        find_timeout_side(|_, copies| IS_FIRST_RUN.swap(false, SeqCst) || copies > 1),
        None
    );
    let flags = format!("{DEFAULT_FLAGS} --max-size 6 --threads 8");
    assert_eq!(
        run_json_check(&flags, "shared-file").0["verdict"],
        "accepted"
    );
    assert_wrong_answer("--threads 8", "shared-file from-zero", Some("from-zero"), 1);
}

#[test]
fn a_dash_prints_the_counterexample() {
    let directory = tempfile::tempdir().unwrap();
    let output = run_check_in(directory.path(), "-o -", "minus-one");
    assert_eq!((output.status, get_side(&output.stdout)), (1, 1));
    assert!(output.stderr.contains("Wrong answer on a 1×1 grid: "));
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn inherited_process_settings_change_no_verdict() {
    use std::os::unix::process::CommandExt;

    let settings: [fn() -> bool; 2] = [
        // SAFETY: both calls are async-signal-safe, and have valid arguments.
        || unsafe { libc::signal(libc::SIGCHLD, libc::SIG_IGN) != libc::SIG_ERR },
        || unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) == 0 },
    ];
    for apply_setting in settings {
        let directory = tempfile::tempdir().unwrap();
        let mut command = build_check_command(
            directory.path(),
            "--max-size 3 --time-limit 20",
            "leave-child",
        );
        // SAFETY: as above.
        unsafe {
            command.pre_exec(move || {
                apply_setting()
                    .then_some(())
                    .ok_or_else(std::io::Error::last_os_error)
            })
        };
        let output = run_command(&mut command, "");
        assert!(output.stdout.starts_with("Accepted"), "{}", output.stderr);
    }
}

#[test]
fn the_counterexample_replaces_no_file() {
    let directory = tempfile::tempdir().unwrap();
    let read_file = |name| fs::read_to_string(directory.path().join(name)).unwrap();
    fs::write(directory.path().join("a.txt"), "other contents").unwrap();
    let output = run_check_in(directory.path(), "-o a.txt", "minus-one");
    assert!(output.stdout.contains("saved as a-2.txt"));
    assert_eq!(read_file("a.txt"), "other contents");
    assert_eq!(get_side(&read_file("a-2.txt")), 1);

    let output = run_check_in(directory.path(), "-o a.txt --seed 1", "silent");
    let repeated_output = run_check_in(directory.path(), "-o a.txt --seed 1", "silent");
    assert_eq!(output.stdout, repeated_output.stdout);

    let output = run_check_in(directory.path(), "-o absent/a.txt", "minus-one");
    assert!(output.stdout.starts_with("Wrong answer on a 1×1 grid: "));
    assert!(output.stderr.contains("cannot save absent/a.txt"));
}

#[test]
fn mistakes_in_input_and_output_are_named() {
    for (variant, diagnosis, output) in [
        ("label", json!("extra-output"), json!("\u{1b}[1mAnswer: 1")),
        ("silent", json!("no-output"), json!("")),
        ("depth=3 silent-from=1000", json!("depth-limit"), json!("")),
        ("case-count", json!("input-format"), json!(null)),
        ("label diagonal", json!(null), json!("\u{1b}[1mAnswer: 1")),
    ] {
        let (report, _) = run_json_check(DEFAULT_FLAGS, variant);
        assert_eq!(
            [&report["diagnosis"], &report["output"]],
            [&diagnosis, &output],
            "{variant}"
        );
    }
    for (variant, is_format_named) in [
        ("case-count", true),
        ("constant=1", true),
        ("label diagonal", false),
        ("minus-one", false),
    ] {
        let stdout = run_check(DEFAULT_FLAGS, variant).stdout;
        assert_eq!(
            stdout.contains("Check the input format"),
            is_format_named,
            "{stdout}"
        );
        assert!(!stdout.contains("this walk"), "{stdout}");
    }
}

#[test]
fn a_solution_that_fails_only_crafted_grids_is_told_so() {
    let stdout = run_check(DEFAULT_FLAGS, "depth=5").stdout;
    assert!(
        stdout.contains("passed all 14 random grids. --random-only"),
        "{stdout}"
    );
    let stdout = run_check(&format!("{DEFAULT_FLAGS} --random-only"), "depth=5").stdout;
    assert_eq!(stdout, "Accepted: all 15 tests passed, up to 50×50.\n");
    assert!(
        !run_check(DEFAULT_FLAGS, "diagonal")
            .stdout
            .contains("crafted")
    );
}

#[test]
fn counting_from_zero_and_a_full_table_are_found_in_two_runs() {
    let variant = "from-zero depth=4 silent-from=10000";
    let stdout = run_check(DEFAULT_FLAGS, variant).stdout;
    assert!(
        stdout.contains("counts from 0") && stdout.contains("--from-zero tests"),
        "{stdout}"
    );
    let (report, _) = run_json_check(&format!("{DEFAULT_FLAGS} --from-zero"), variant);
    assert_eq!(report["diagnosis"], "depth-limit");
}

#[test]
fn a_source_file_is_compiled_with_a_large_stack_and_takes_flags_after_it() {
    let directory = tempfile::tempdir().unwrap();
    let run_source = |source: &str| {
        fs::write(directory.path().join("my-solution.rs"), source).unwrap();
        run_program_in(
            directory.path(),
            "check my-solution.rs --max-size 1 --from-zero --random-only --seed 1",
            "",
        )
    };
    let output = run_source("fn main() { let x: u8 = \"\"; }");
    assert_eq!((output.status, &*output.stdout), (2, ""));
    for expected in [
        "rustc -O",
        "mismatched types",
        "my-solution.rs does not compile",
    ] {
        assert!(output.stderr.contains(expected), "{}", output.stderr);
    }
    let stack_bytes = if cfg!(target_os = "linux") {
        30_000_000
    } else {
        1
    };
    let output = run_source(&format!(
        r#"fn main() {{
            std::hint::black_box(&mut [0_u8; {stack_bytes}]);
            std::fs::write("litter", "").unwrap();
            println!("{{}}", u8::from(std::io::read_to_string(std::io::stdin()).unwrap().contains('0')));
        }}"#
    ));
    assert!(
        output.stdout.starts_with("Accepted"),
        "{}{}",
        output.stdout,
        output.stderr
    );
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
}

#[test]
fn bad_usage_exits_with_2_and_no_verdict() {
    for (arguments, message) in [
        ("check -- ./absent", "cannot start ./absent"),
        ("check absent.cpp", "absent.cpp: "),
        #[cfg(unix)]
        ("check -- sh absent.sh", "cannot start the solution: "),
        #[cfg(unix)]
        ("check -- env absent", "cannot start the solution: "),
        #[cfg(unix)]
        (
            "check /etc/passwd",
            "neither executable nor a source file (.c .cpp",
        ),
        ("check", "<SOLUTION>"),
        ("check --max-size 501 -- a", "1..=500"),
        ("check --time-limit 0 -- a", "more than 0 seconds"),
    ] {
        let output = run_program(arguments, "");
        assert_eq!((output.status, &*output.stdout), (2, ""), "{arguments}");
        assert!(output.stderr.contains(message), "{}", output.stderr);
    }
}
