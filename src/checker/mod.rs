//! Tests a contest solution: finds a grid on which it fails, shrinks that grid, and diagnoses the mistake.
//!
//! | Module | Job |
//! |---|---|
//! | `cases`, `sampling` | The tests, and the pool of small grids for further tests |
//! | `models`, `model_solver` | The usual mistakes, and the output that each causes |
//! | `languages` | Compiling a source file |
//! | `process`, `runner` | One run of the solution; a batch of runs on all threads |
//! | `shrink`, `diagnosis` | What follows a failure |

mod cases;
mod diagnosis;
pub mod languages;
mod model_solver;
mod models;
mod process;
mod runner;
mod sampling;
mod shrink;

use std::{
    io,
    sync::Mutex,
    time::{Duration, Instant},
};

use self::{
    cases::CHECK_ROUND_COUNT,
    runner::{BatchEnd, Runner},
};
pub use self::{
    cases::{SUITE_ROUND_COUNT, TestCase, generate_cases},
    diagnosis::Diagnosis,
    model_solver::{Sides, Wrap},
    models::Mistake,
    process::{OUTPUT_LIMIT, Outcome, ProcessSolution},
    runner::Run,
    sampling::{CaseSpec, generate_pool},
};
use crate::engine::{Canceled, Control};

/// Shrinking and diagnosis get less time if the check would otherwise take longer than this.
const TARGET_DURATION: Duration = Duration::from_secs(26);
const MIN_PHASE_DURATION: Duration = Duration::from_secs(4);
const MAX_PHASE_DURATION: Duration = Duration::from_secs(10);

/// The program under test.
pub trait Solution: Sync {
    /// Runs it with `input` on its standard input. Fails with `Canceled` once `should_stop` is true.
    fn run_once(
        &self,
        input: &str,
        time_limit: Duration,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Outcome, CheckError>;
}

/// What to test, and how.
pub struct CheckOptions<'a> {
    pub solution: &'a dyn Solution,
    pub time_limit: Duration,
    pub spec: CaseSpec,
}

/// The phase that a check is in.
#[derive(Clone, Copy, Debug, Default)]
pub enum Progress {
    #[default]
    Generating,
    Testing {
        passed_count: usize,
        case_count: usize,
    },
    Shrinking {
        side: usize,
    },
    Diagnosing,
}

pub struct CheckResult {
    /// The number of tests up to and including the first that failed.
    pub test_count: usize,
    /// The shrunk failure, or `None` if the solution is accepted.
    pub failure: Option<Run>,
    pub diagnosis: Option<Diagnosis>,
    /// The number of random tests, if the solution fails only on other grids.
    pub passed_random_count: Option<usize>,
}

#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    #[error("cannot start the solution")]
    Start(#[source] io::Error),
    #[error("cannot run the solution")]
    Io(#[from] io::Error),
    #[error("interrupted before a verdict")]
    Canceled(#[from] Canceled),
}

/// Runs the whole check. If `control` is canceled after a failure was found, that failure is returned.
pub fn check_solution(
    options: &CheckOptions,
    control: &Control,
    progress: &Mutex<Progress>,
) -> Result<CheckResult, CheckError> {
    let start_time = Instant::now();
    let pool = generate_pool(options.spec);
    let cases = generate_cases(options.spec, &pool, CHECK_ROUND_COUNT, control)?;
    let mut runner = Runner::new(options, control, progress);
    let Some((index, failure)) = find_first_failure(&mut runner, &cases)? else {
        return Ok(CheckResult {
            test_count: cases.len(),
            failure: None,
            diagnosis: None,
            passed_random_count: None,
        });
    };

    let compute_deadline = |phase_count: u32| {
        let budget = TARGET_DURATION.saturating_sub(start_time.elapsed()) / phase_count;
        Instant::now() + budget.clamp(MIN_PHASE_DURATION, MAX_PHASE_DURATION)
    };
    let untested_cases = &cases[index + 1..];
    let random_inputs = untested_cases
        .iter()
        .filter(|case| case.is_random())
        .map(|case| case.input.clone());
    runner.deadline = Some(compute_deadline(3));
    let passes_random_cases =
        !cases[index].is_random() && runner.is_true_of_all(random_inputs, Run::is_correct)?;
    // A large random grid can show a second mistake, which would prevent a diagnosis of the first.
    runner.history.truncate(index + 1);

    let failure = shrink::shrink_failure(&mut runner, failure, &pool, compute_deadline(2))?;
    runner.set_progress(Progress::Diagnosing);
    runner.deadline = Some(compute_deadline(1));
    let diagnosis = diagnosis::diagnose_failure(&mut runner, &failure, &pool, untested_cases)?;
    Ok(CheckResult {
        test_count: index + 1,
        failure: Some(failure),
        diagnosis,
        passed_random_count: passes_random_cases
            .then(|| cases.iter().filter(|case| case.name == "random").count()),
    })
}

/// Returns the index and the run of the first of `cases` that fails.
fn find_first_failure(
    runner: &mut Runner,
    cases: &[TestCase],
) -> Result<Option<(usize, Run)>, CheckError> {
    let progress = runner.progress;
    let mut passed_count = 0;
    let is_failure = |run: &Run| {
        passed_count += usize::from(run.is_correct());
        *progress.lock().expect("no holder of the lock panics") = Progress::Testing {
            passed_count,
            case_count: cases.len(),
        };
        !run.is_correct()
    };
    let inputs = cases.iter().map(|case| case.input.clone());
    match runner.run_until(inputs, is_failure)? {
        BatchEnd::Completed => Ok(None),
        BatchEnd::Stopped => Err(Canceled.into()),
        BatchEnd::Matched(index, run) => Ok(Some((index, run))),
    }
}
