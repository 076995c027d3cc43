//! Tests a contest solution: finds a grid on which it fails, shrinks that grid, and diagnoses the mistake.
//!
//! | Module | Job |
//! |---|---|
//! | `cases`, `sampling` | The tests, and the pool of small grids for further tests |
//! | `models`, `model_solver` | The usual mistakes, and the output that each causes |
//! | `process`, `runner` | One run of the solution; a batch of runs on all threads |
//! | `shrink`, `diagnosis` | What follows a failure |

mod cases;
mod diagnosis;
mod model_solver;
mod models;
mod process;
mod runner;
mod sampling;
mod shrink;

use std::{
    ffi::OsString,
    io,
    sync::Mutex,
    time::{Duration, Instant},
};

use self::{
    cases::CHECK_ROUND_COUNT,
    runner::{BatchEnd, BatchOptions, Runner},
};
pub use self::{
    cases::{CaseSpec, SUITE_ROUND_COUNT, TestCase, generate_cases},
    diagnosis::Diagnosis,
    models::{Mistake, Sides, Wrap},
    process::{OUTPUT_LIMIT, Outcome},
    runner::Run,
};
use crate::engine::{Canceled, Control};

/// Shrinking and diagnosis get less time if the check would otherwise take longer than this.
const TARGET_DURATION: Duration = Duration::from_secs(26);
const MIN_PHASE_DURATION: Duration = Duration::from_secs(4);
const MAX_PHASE_DURATION: Duration = Duration::from_secs(10);

/// What to test, and how.
pub struct CheckOptions<'a> {
    /// The program and its arguments. It must not be empty.
    pub command: &'a [OsString],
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
    let cases = generate_cases(options.spec, CHECK_ROUND_COUNT, control)?;
    let mut runner = Runner::new(options, control, progress);
    let Some((index, failure)) = find_first_failure(&mut runner, &cases)? else {
        return Ok(CheckResult {
            test_count: cases.len(),
            failure: None,
            diagnosis: None,
        });
    };

    let compute_deadline = |phase_count: u32| {
        let budget = TARGET_DURATION.saturating_sub(start_time.elapsed()) / phase_count;
        Instant::now() + budget.clamp(MIN_PHASE_DURATION, MAX_PHASE_DURATION)
    };
    let pool = sampling::generate_pool(options.spec);
    let failure = shrink::shrink_failure(&mut runner, failure, &pool, compute_deadline(2))?;
    runner.set_progress(Progress::Diagnosing);
    let untested_cases = &cases[index + 1..];
    let deadline = compute_deadline(1);
    let diagnosis =
        diagnosis::diagnose_failure(&mut runner, &failure, &pool, untested_cases, deadline)?;
    Ok(CheckResult {
        test_count: index + 1,
        failure: Some(failure),
        diagnosis,
    })
}

/// Returns the index and the run of the first of `cases` that fails.
///
/// Concurrent runs slow each other down. So after a timeout, that case is repeated and the
/// remaining ones are run one at a time.
fn find_first_failure(
    runner: &mut Runner,
    cases: &[TestCase],
) -> Result<Option<(usize, Run)>, CheckError> {
    let mut options = BatchOptions {
        time_limit: runner.options.time_limit,
        deadline: None,
        is_concurrent: runner.control.get_thread_count() > 1,
    };
    let progress = runner.progress;
    let mut passed_count = 0;
    loop {
        let inputs = cases[passed_count..].iter().map(|case| case.input.clone());
        let is_failure = |run: &Run| {
            passed_count += usize::from(run.is_correct());
            *progress.lock().expect("no holder of the lock panics") = Progress::Testing {
                passed_count,
                case_count: cases.len(),
            };
            !run.is_correct()
        };
        match runner.run_until(inputs, options, is_failure)? {
            BatchEnd::Completed => return Ok(None),
            BatchEnd::Stopped => return Err(Canceled.into()),
            BatchEnd::Matched(_, run) => {
                if run.outcome != Outcome::Timeout || !options.is_concurrent {
                    return Ok(Some((passed_count, run)));
                }
                options.is_concurrent = false;
            }
        }
    }
}
