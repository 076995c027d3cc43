//! The sentences and JSON of `digitwalk check`. A solution's output is always escaped.

use std::{process::ExitStatus, time::Duration};

use serde::Serialize;

use super::{format_cell_count, format_walk};
use crate::{
    checker::{
        CaseSpec, CheckResult, Diagnosis, Mistake, OUTPUT_LIMIT, Outcome, Progress, Run, Sides,
        Wrap,
    },
    engine::{Board, Number},
    escape::{escape_control_characters, format_excerpt},
    grid::{Grid, Moves, Rule, Rules, get_cell_char},
};

const MAX_PRINTED_SIDE: usize = 16;
const MAX_STDERR_LINES: usize = 6;
const MAX_STDERR_LINE_LENGTH: usize = 200;
const MAX_OUTPUT_LENGTH: usize = 40;
const PROGRESS_BAR_WIDTH: usize = 30;

pub struct CheckReport<'a> {
    pub result: &'a CheckResult,
    pub spec: CaseSpec,
    pub time_limit: Duration,
    /// The unescaped path of the saved counterexample.
    pub file: Option<&'a str>,
}

/// The output of `check --json`.
#[derive(Serialize)]
pub struct CheckJson<'a> {
    verdict: &'static str,
    test_count: usize,
    /// A string, because most JSON readers round integers above 2^53.
    seed: String,
    file: Option<&'a str>,
    expected: Option<Number>,
    actual: Option<Number>,
    /// The output, if it is not a number.
    output: Option<&'a str>,
    diagnosis: Option<&'static str>,
    random_tests_passed: Option<usize>,
}

impl CheckReport<'_> {
    pub fn build_json(&self) -> CheckJson<'_> {
        let failure = self.result.failure.as_ref();
        let (verdict, actual) = match failure.map(|run| &run.outcome) {
            None => ("accepted", None),
            Some(&Outcome::Number(output)) => ("wrong-answer", Some(output)),
            Some(Outcome::Malformed(_) | Outcome::OutputLimit) => ("wrong-answer", None),
            Some(Outcome::Timeout) => ("time-limit", None),
            Some(Outcome::Crash { .. }) => ("runtime-error", None),
        };
        let diagnosis = match self.result.diagnosis {
            // A cap of 10 or 100 has likelier causes than a depth limit, and outputs cannot tell them apart.
            None
            | Some(Diagnosis::Mistake(Mistake::DepthLimit(..=2), _) | Diagnosis::NeverRight(_)) => {
                None
            }
            Some(Diagnosis::Mistake(mistake, _)) => Some(mistake.name()),
            Some(Diagnosis::InputFormat(_)) => Some("input-format"),
        };
        CheckJson {
            verdict,
            test_count: self.result.test_count,
            seed: self.spec.seed.to_string(),
            file: self.file,
            expected: failure.map(|run| run.input.answer),
            actual,
            output: match failure.map(|run| &run.outcome) {
                Some(Outcome::Malformed(text)) => Some(text),
                _ => None,
            },
            diagnosis,
            random_tests_passed: self.result.passed_random_count,
        }
    }

    pub fn format_text(&self) -> String {
        let Some(failure) = &self.result.failure else {
            let (test_count, side) = (self.result.test_count, self.spec.max_side);
            return format!("Accepted: all {test_count} tests passed, up to {side}×{side}.\n");
        };
        let mut lines = vec![self.format_verdict(failure)];
        if failure.side() <= MAX_PRINTED_SIDE {
            lines.extend(format_rows(&failure.input.grid));
        }
        let mut disputed_number = None;
        // An explanation of the number would point at the search.
        let is_input_or_output_wrong = matches!(
            self.result.diagnosis,
            Some(
                Diagnosis::Mistake(Mistake::OffByOne(_) | Mistake::FullTable(_), _)
                    | Diagnosis::InputFormat(_)
                    | Diagnosis::NeverRight(_)
            )
        );
        match &failure.outcome {
            &Outcome::Number(output) if !is_input_or_output_wrong => {
                disputed_number = Some(output.min(failure.input.answer));
                lines.extend(explain_dispute(failure, output, self.spec.rules));
            }
            Outcome::Crash { stderr_tail, .. } => lines.extend(format_stderr(stderr_tail)),
            _ => {}
        }
        lines.extend(self.result.diagnosis.map(format_diagnosis));
        lines.extend(self.result.passed_random_count.map(|count| {
            format!("That grid is crafted. The contest's statement promises random grids, and the solution passed all {count} random grids. --random-only tests only those.")
        }));
        if let Some(file) = self.file {
            let command = format_explore_command(file, disputed_number, self.spec.rules);
            lines.push(format!("Explore it: {command}"));
        }
        lines.join("\n") + "\n"
    }

    fn format_verdict(&self, failure: &Run) -> String {
        const WRONG_ANSWER: &str = "Wrong answer";
        let (verdict, behavior) = match &failure.outcome {
            Outcome::Number(output) => (WRONG_ANSWER, format!("prints {output}")),
            Outcome::Malformed(text) if text.is_empty() => (WRONG_ANSWER, "prints nothing".into()),
            Outcome::Malformed(text) => {
                let excerpt = format_excerpt(text, MAX_OUTPUT_LENGTH);
                (WRONG_ANSWER, format!("prints \"{excerpt}\""))
            }
            Outcome::OutputLimit => {
                let kibibytes = OUTPUT_LIMIT / 1024;
                (WRONG_ANSWER, format!("prints more than {kibibytes} KiB"))
            }
            Outcome::Timeout => {
                let seconds = self.time_limit.as_secs_f64();
                let behavior = format!("runs for more than {seconds} s");
                ("Time limit exceeded", behavior)
            }
            Outcome::Crash { status, .. } => ("Runtime error", format_exit_status(*status)),
        };
        let (side, answer) = (failure.side(), failure.input.answer);
        let article = match side {
            8 | 11 | 18 | 80..=89 => "an",
            _ => "a",
        };
        let saved_as = self
            .file
            .map_or_default(|file| format!(", saved as {}", escape_control_characters(file)));
        format!(
            "{verdict} on {article} {side}×{side} grid{saved_as}: the solution {behavior}, and the answer is {answer}."
        )
    }
}

pub fn format_progress(progress: Progress) -> String {
    match progress {
        Progress::Generating => "generating tests".into(),
        Progress::Testing {
            passed_count,
            case_count,
        } => {
            let bar = "#".repeat(PROGRESS_BAR_WIDTH * passed_count / case_count);
            format!("[{bar:-<PROGRESS_BAR_WIDTH$}] {passed_count} of {case_count} tests passed")
        }
        Progress::Shrinking { side } => format!("shrinking a failure, now {side}×{side}"),
        Progress::Diagnosing => "comparing the outputs with the usual mistakes".into(),
    }
}

fn format_rows(grid: &Grid) -> impl Iterator<Item = String> {
    grid.rows().map(|row| {
        let cells = row.iter().flat_map(|&cell| [' ', get_cell_char(cell)]);
        format!(" {}", String::from_iter(cells))
    })
}

/// Explains the smaller of `output` and the answer: by a walk if it is spelled, and else by its frontiers.
fn explain_dispute(failure: &Run, output: Number, rules: Rules) -> Vec<String> {
    let (grid, answer) = (&failure.input.grid, failure.input.answer);
    if output < rules.first_number() {
        return vec!["The solution takes 0 as the answer, but the judge counts from 1. The statement can be read either way, and --from-zero tests your reading.".into()];
    }
    let board = Board::new(grid, rules);
    if output < answer {
        let claim = format!("The solution takes {output} as missing, but this walk spells it:");
        let walk = board.walk(output).expect("output is below the answer");
        let moves = format_walk(grid, &walk).into_iter();
        return [claim]
            .into_iter()
            .chain(moves.map(|line| format!("  {line}")))
            .collect();
    }
    let explanation = board.explain(answer);
    let reason = explanation.headline().to_lowercase();
    let mut lines = vec![format!(
        "The solution takes {answer} as spelled, but {reason}"
    )];
    // With one or two digits, the headline is the whole argument.
    if explanation.steps.len() > 2 {
        lines.extend(explanation.steps.iter().map(|step| {
            let cells = format_cell_count(step.frontier_size);
            format!("  After {}, the robot can be on {cells}.", step.prefix)
        }));
    }
    lines
}

fn format_exit_status(status: ExitStatus) -> String {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        let name = signal_hook::low_level::signal_name(signal);
        let suffix = name.map_or_default(|name| format!(" ({name})"));
        return format!("is terminated by signal {signal}{suffix}");
    }
    format!("exits with code {}", status.code().unwrap_or_default())
}

fn format_stderr(stderr_tail: &str) -> Vec<String> {
    let mut lines: Vec<_> = (stderr_tail.lines().rev())
        .filter(|line| !line.trim().is_empty())
        .take(MAX_STDERR_LINES)
        .map(|line| format!("  {}", format_excerpt(line, MAX_STDERR_LINE_LENGTH)))
        .collect();
    if !lines.is_empty() {
        lines.push("Its standard error ends with:".into());
    }
    lines.reverse();
    lines
}

/// The file is in the contest's format and has no rules line, so the command repeats the rule flags.
fn format_explore_command(file: &str, number: Option<Number>, rules: Rules) -> String {
    let prefix = if file.starts_with('-') { "./" } else { "" };
    let path = format!("{prefix}{}", escape_control_characters(file));
    let quoted_path = shlex::try_quote(&path).expect("NUL is escaped");
    let mut command = format!("digitwalk {quoted_path}");
    command.extend(number.map(|number| format!(" --number {number}")));
    for (is_enabled, flag) in [
        (rules.moves == Moves::King, " --moves king"),
        (rules.stay, " --stay"),
        (rules.from_zero, " --from-zero"),
    ] {
        if is_enabled {
            command.push_str(flag);
        }
    }
    command
}

fn format_diagnosis(diagnosis: Diagnosis) -> String {
    const FORMAT_ADVICE: &str = "Check the input format: standard input has a line with N, then N rows of digits separated by spaces.";
    match diagnosis {
        Diagnosis::Mistake(mistake, output_count) => {
            let (model, location) = describe_mistake(mistake);
            format!("All {output_count} outputs match {model}. Check {location}.")
        }
        Diagnosis::InputFormat(format) => format!(
            "The solution is right if the input {}. {FORMAT_ADVICE}",
            format.description
        ),
        Diagnosis::NeverRight(count) => {
            format!("It is wrong on all of {count} other grids too. {FORMAT_ADVICE}")
        }
    }
}

/// Returns a description of the model, and the part of a solution that usually has the mistake.
fn describe_mistake(mistake: Mistake) -> (String, &'static str) {
    const MOVES: &str = "the list of moves";
    const BOUNDS: &str = "the bounds test";
    const DEPTH: &str = "the depth limit and the size of the table of numbers";
    const FIRST_NUMBER: &str = "the first number that is tried";
    let (behavior, location) = match mistake {
        Mistake::ExtraRule(Rule::King) => ("can also move diagonally".into(), MOVES),
        Mistake::ExtraRule(Rule::Stay) => ("can stand still to repeat a digit".into(), MOVES),
        Mistake::ExtraRule(Rule::FromZero) => ("counts from 0".into(), FIRST_NUMBER),
        Mistake::OmittedRule(Rule::King) => ("cannot move diagonally".into(), MOVES),
        Mistake::OmittedRule(Rule::Stay) => ("cannot stand still".into(), MOVES),
        Mistake::OmittedRule(Rule::FromZero) => ("counts from 1".into(), FIRST_NUMBER),
        Mistake::NoRevisit | Mistake::NoStepBack => (
            "cannot step back to the cell that it just left".into(),
            "for a test that excludes visited cells",
        ),
        Mistake::DepthLimit(depth) => {
            let cap = Number::pow(10, depth);
            let causes = match depth {
                1 => {
                    "that the robot can step onto a 0, which a bounds test such as `if (a[x][y])` forbids; then the depth limit"
                }
                2 => "that the robot can spell two zeros in a row; then the depth limit",
                _ => DEPTH,
            };
            return (format!("the answer or {cap}, whichever is smaller"), causes);
        }
        Mistake::FullTable(depth) => {
            let model =
                format!("the answer if it has at most {depth} digits, and no answer otherwise");
            return (model, DEPTH);
        }
        Mistake::OffByOne(offset) => {
            let model = format!(
                "the answer {} one",
                if offset < 0 { "minus" } else { "plus" }
            );
            return (model, "the number that is printed once the search ends");
        }
        Mistake::ExtraOutput(_) => {
            return (
                "the answer among other text".into(),
                "for a prompt, a label or a debug line",
            );
        }
        Mistake::NoOutput => {
            return (
                "an empty output".into(),
                "for `freopen` or another write to a file, and that `main` is called",
            );
        }
        Mistake::ZeroBorder(Sides::All) => ("can step outside the grid onto zeros".into(), BOUNDS),
        Mistake::ZeroBorder(sides) => {
            let lines = describe_sides(sides);
            (format!("can step past {lines} onto zeros"), BOUNDS)
        }
        Mistake::WrapAround(wrap) => (describe_wrap(wrap).into(), BOUNDS),
        Mistake::MissingDirection(offset) => {
            (format!("never moves {}", describe_direction(offset)), MOVES)
        }
        Mistake::OnlyDownAndRight => ("moves only down and right".into(), MOVES),
        Mistake::IgnoredBorder(sides) => (
            format!("ignores {}", describe_sides(sides)),
            "the loop limits and the bounds test",
        ),
        Mistake::UnreachableBorder(sides) => (
            format!("never steps onto {}", describe_sides(sides)),
            BOUNDS,
        ),
    };
    (format!("a robot that {behavior}"), location)
}

const fn describe_sides(sides: Sides) -> &'static str {
    match sides {
        Sides::Top => "the first row",
        Sides::Bottom => "the last row",
        Sides::Left => "the first column",
        Sides::Right => "the last column",
        Sides::TopAndLeft => "the first row and column",
        Sides::BottomAndRight => "the last row and column",
        Sides::All => "the outermost rows and columns",
    }
}

const fn describe_wrap(wrap: Wrap) -> &'static str {
    match wrap {
        Wrap::Row => "wraps around between the ends of a row",
        Wrap::Column => "wraps around between the ends of a column",
        Wrap::RowAndColumn => "wraps around at every edge",
        Wrap::FlatIndex => {
            "steps from the end of a row to the start of the next, as a flat index does"
        }
        Wrap::NegativeIndex | Wrap::NegativeIndexAfterZeros => {
            "wraps around from index -1 to the last row or column"
        }
    }
}

const fn describe_direction(offset: (isize, isize)) -> &'static str {
    match offset {
        (..0, ..0) => "up-left",
        (..0, 0) => "up",
        (..0, _) => "up-right",
        (0, ..0) => "left",
        (0, _) => "right",
        (_, ..0) => "down-left",
        (_, 0) => "down",
        _ => "down-right",
    }
}
