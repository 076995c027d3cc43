//! `digitwalk optimize`, run as a program: what it writes, and what it keeps.

use std::fs;

use crate::support::{
    SAMPLE,
    program::{
        ProgramOutput, build_command, run_command, run_program, run_program_in, wait_with_timeout,
    },
};

const KING_RECORD: &str = include_str!("../../assets/grids/king-8x14.txt");

#[test]
fn a_missed_target_fails_but_writes_the_best_grid() {
    let directory = tempfile::tempdir().unwrap();
    let run = |flags: &str| {
        run_program_in(
            directory.path(),
            &format!("optimize --time 0 {flags}"),
            SAMPLE,
        )
    };
    let (reached, missed) = (run("--target 17"), run("--target 18"));
    assert_eq!((reached.status, missed.status), (0, 1));
    assert_eq!(
        run_program_in(directory.path(), "solve", &missed.stdout).stdout,
        "17\n"
    );
    assert!(missed.stderr.ends_with("the target 18 was not reached\n"));
    assert_eq!(run("--target 18 -o best").status, 1);
    assert_eq!(
        run_program_in(directory.path(), "solve best", "").stdout,
        "17\n"
    );
    assert_eq!(run("").status, 0);
}

#[test]
fn optimize_keeps_the_best_grid_on_disk() {
    let directory = tempfile::tempdir().unwrap();
    let run = |arguments| run_program_in(directory.path(), arguments, "");
    let answer = || run("solve best").stdout.trim().parse::<u64>().unwrap();
    assert_eq!(
        run("optimize --size 8 --target 100 --time 60 --bare -o best").stdout,
        ""
    );
    let record = answer();
    assert!(record >= 100);

    let short = run("optimize --size 8 --seed 1 --target 999 --time 0 -o best");
    assert!(
        short.stderr.contains("not reached") && short.stderr.contains("keeps its better grid"),
        "{}",
        short.stderr
    );
    assert_eq!((short.status, answer()), (1, record));

    run("optimize best --target 150 --time 60 -o best");
    assert!(answer() >= record.max(150));
    assert!(
        !fs::read_to_string(directory.path().join("best"))
            .unwrap()
            .contains(' '),
        "bare rows stay bare"
    );
    let record = answer();
    run("optimize --size 3 --time 0 -o best");
    assert_eq!(
        run("solve best.2.bak").stdout,
        format!("{record}\n"),
        "a grid of another size is backed up"
    );
}

#[test]
fn a_record_under_other_rules_is_backed_up_once() {
    let directory = tempfile::tempdir().unwrap();
    let path = |name| directory.path().join(name);
    let record = KING_RECORD;
    for _ in 0..2 {
        fs::write(path("best"), record).unwrap();
        let output = run_program_in(
            directory.path(),
            "optimize best --moves orthogonal --target 300 --time 60 -o best",
            "",
        );
        assert!(
            output.stderr.contains("is now in best.1.bak"),
            "{}",
            output.stderr
        );
        assert_ne!(fs::read_to_string(path("best")).unwrap(), record);
        assert_eq!(fs::read_to_string(path("best.1.bak")).unwrap(), record);
        assert!(!path("best.2.bak").exists());
    }
}

#[test]
fn of_several_runs_on_one_file_the_best_wins() {
    let directory = tempfile::tempdir().unwrap();
    let spawn_run = |seed| {
        let arguments = format!("optimize --size 8 --seed {seed} --time 0 --threads 1 -o best");
        build_command(directory.path(), &arguments).spawn().unwrap()
    };
    let runs: Vec<_> = (0..12).map(spawn_run).collect();
    for run in runs {
        assert!(wait_with_timeout(run).status.success());
    }
    let answers = (0..12)
        .map(|seed| digitwalk::solve(&crate::support::random_grid("8", seed), Default::default()));
    let best = answers.max().unwrap();
    assert_eq!(
        run_program_in(directory.path(), "solve best", "").stdout,
        format!("{best}\n")
    );
}

#[test]
fn optimize_writes_the_rules_line_except_with_bare() {
    let get_stdout =
        |flags| run_program(&format!("optimize --size 4 --target 1 {flags}"), "").stdout;
    assert!(get_stdout("--moves king --from-zero").ends_with("\n# rules: king from-zero\n"));
    assert!(!get_stdout("--moves king --bare").contains('#'));
    assert!(!get_stdout("").contains('#'));
}

/// Optimizes a random 4×4 grid into a file that holds `old`. Returns what the file and its backup hold.
fn optimize_over_file(old: &str, flags: &str) -> (String, Option<String>) {
    let directory = tempfile::tempdir().unwrap();
    let read = |name| fs::read_to_string(directory.path().join(name));
    fs::write(directory.path().join("best"), old).unwrap();
    let arguments = format!("optimize --size 4 --target 12 --time 60 --seed 1 -o best {flags}");
    let output = run_program_in(directory.path(), &arguments, "");
    assert_eq!(output.status, 0, "{}", output.stderr);
    (read("best").unwrap(), read("best.1.bak").ok())
}

const LOW_ANSWER_GRID: &str = "4\n1 1 1 1\n1 1 1 1\n1 1 1 1\n1 1 1 1\n";

#[test]
fn a_worse_grid_under_the_same_rules_needs_no_backup() {
    let old = format!("{LOW_ANSWER_GRID}# rules: king\n");
    assert_eq!(optimize_over_file(&old, "--moves king").1, None);

    let (new, backup) =
        optimize_over_file(&format!("# Mine. The answer is 2\n{old}"), "--moves king");
    assert_eq!(backup, None);
    assert!(new.starts_with("# Mine. The answer is 2\n4\n"), "{new}");
    assert!(new.ends_with("\n# rules: king\n"), "{new}");
    assert!(
        run_program("solve", &new)
            .stdout
            .trim()
            .parse::<u64>()
            .unwrap()
            >= 12
    );
}

#[test]
fn whatever_else_optimize_replaces_is_backed_up() {
    let king = format!("{LOW_ANSWER_GRID}# rules: king\n");
    for (old, flags) in [
        (LOW_ANSWER_GRID.to_owned(), "--moves king"),
        (king.clone(), ""),
        (king.clone(), "--moves king --stay"),
        (king.repeat(2), "--moves king"),
        ("11\n11\n# rules: king\n".to_owned(), "--moves king"),
        (king.clone(), "--moves king --bare"),
        (king.replacen("1 1", "1 _", 1), "--moves king"),
        ("not a grid\n".to_owned(), ""),
        (format!("# Mine\n{king}"), "--moves king --bare"),
    ] {
        let (new, backup) = optimize_over_file(&old, flags);
        assert_ne!(new, old, "{flags}");
        assert_eq!(backup, Some(old), "{flags}");
    }
}

#[test]
fn a_better_flattened_grid_stays_in_its_file() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("best");
    let flat: String = KING_RECORD
        .lines()
        .filter(|line| !line.starts_with('#'))
        .collect();
    fs::write(&path, &flat).unwrap();
    let arguments = "optimize --size 8x14 --moves king --time 0 -o best";
    let ProgramOutput { stderr, .. } = run_program_in(directory.path(), arguments, "");
    let answer = run_program("solve", KING_RECORD).stdout;
    assert!(
        stderr.contains(&format!("whose answer is {answer}")),
        "{stderr}"
    );
    assert_eq!(fs::read_to_string(path).unwrap(), flat);
}

#[test]
fn only_the_cells_of_a_program_change() {
    let rows = "    [1, 1, 1, 1],\n".repeat(4);
    let old = format!("grid = [\n{rows}]\nanswer = 1\n");
    let (new, _) = optimize_over_file(&old, "--moves king");
    let mask_digits = |text: &str| text.replace(|symbol: char| symbol.is_ascii_digit(), "0");
    assert_ne!(new, old);
    assert_eq!(mask_digits(&new), mask_digits(&old));
    assert!(new.ends_with("]\nanswer = 1\n"), "{new}");
}

#[test]
fn a_bare_submission_gets_no_rules_line() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("best");
    fs::write(&path, "11111111111111\n".repeat(8)).unwrap();
    let arguments = "optimize best --moves king --target 20 --time 60 -o best";
    assert_eq!(run_program_in(directory.path(), arguments, "").status, 0);
    let new = fs::read_to_string(path).unwrap();
    assert_eq!(new.lines().map(str::len).collect::<Vec<_>>(), [14; 8]);
}

#[test]
fn runs_that_share_a_bare_file_make_at_most_one_backup_each() {
    let directory = tempfile::tempdir().unwrap();
    let spawn_run = |seed| {
        let arguments = format!(
            "optimize --size 8x14 --moves king --seed {seed} --time 1 --threads 1 --bare -o best"
        );
        build_command(directory.path(), &arguments).spawn().unwrap()
    };
    for child in [1, 2, 3].map(spawn_run) {
        let output = wait_with_timeout(child);
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{stderr}");
        assert!(stderr.matches(".bak").count() <= 1, "{stderr}");
    }
    assert!(!directory.path().join("best.4.bak").exists());
}

#[test]
fn the_summary_names_the_rules() {
    let stderr = run_program("optimize --time 0 --seed 1 --moves king --stay", SAMPLE).stderr;
    let summary = stderr.lines().next().unwrap();
    assert!(summary.starts_with("answer "), "{summary}");
    assert!(summary.ends_with("with king moves, may stay"), "{summary}");
}

#[test]
fn usage_errors_escape_control_characters() {
    let directory = tempfile::tempdir().unwrap();
    for prefix in [
        "hint a",
        "solve --size",
        "solve --moves",
        "completions",
        "a",
    ] {
        for argument in ["b\x1b]0;title\x07\r\u{9b}", "--b\x1b[2J\x07"] {
            let mut command = build_command(directory.path(), prefix);
            let ProgramOutput { status, stderr, .. } = run_command(command.arg(argument), "");
            assert_eq!(status, 2, "{stderr}");
            let is_raw = |symbol: char| symbol.is_control() && symbol != '\n';
            assert!(!stderr.contains(is_raw), "{stderr:?}");
        }
    }
}
