//! Exhaustive search on a small grid: for an answer that annealing does not reach, and for the
//! optimum that a refusal states.

use super::GenerationProblem;
use crate::{
    catalog::find_proved_optimum,
    engine::{
        Canceled, Control, Number,
        optimize::{
            AnswerLimit, GenerateError, SearchOutcome,
            exhaustive::{SearchLimits, is_search_tractable, search_within_limits},
            feasibility::{check_answer, check_answer_against_limit},
        },
    },
    grid::{Grid, Rules, Size},
};

/// About a second. A limit in steps, unlike one in time, keeps the result reproducible.
const MAX_STEP_COUNT: u64 = 100_000_000;

/// Accepts the same arguments as [`check_answer`] does. Before it refuses one on a small grid, it
/// searches for about a second, so that the limit and the suggestions in the error respect the optimum.
///
/// # Errors
///
/// Fails if [`check_answer`] does. The error is `Canceled` if `control` interrupts the search.
pub fn check_answer_with_search(
    size: Size,
    rules: Rules,
    answer: Number,
    control: &Control,
) -> Result<(), GenerateError> {
    let Err(error) = check_answer(size, rules, answer) else {
        return Ok(());
    };
    if let Some(goal) = error.max_suggested_answer()
        && is_search_tractable(size, goal)
        && find_proved_optimum(size, rules).is_none()
    {
        let limit = find_answer_limit(size, rules, goal, control)?;
        if limit.max_answer < goal {
            return check_answer_against_limit(rules, answer, Some(limit));
        }
    }
    Err(error)
}

/// Returns a grid with the requested answer, or `None` if the search does not settle it.
/// Fails if it proves that no grid reaches that answer.
pub(super) fn search_small_grid(
    problem: &GenerationProblem<'_>,
) -> Result<Option<Grid>, GenerateError> {
    let (size, rules, answer) = (problem.spec.size, problem.rules, problem.answer);
    // The search uses all ten digits, which `check_digits` has required of an answer above 10.
    if !is_search_tractable(size, answer) || answer <= 10 {
        return Ok(None);
    }
    let control = problem.control.create_single_threaded_child();
    let limits = SearchLimits {
        deadline: problem.deadline,
        max_step_count: MAX_STEP_COUNT,
    };
    match search_within_limits(size, rules, answer, limits, &control)? {
        SearchOutcome::Found(found) if found.answer == answer => Ok(Some(Grid::clone(&found.grid))),
        SearchOutcome::Found(_) | SearchOutcome::TimedOut => Ok(None),
        SearchOutcome::Impossible => {
            let limit = find_answer_limit(size, rules, answer - 1, problem.control)?;
            Err(GenerateError::AboveLimit { answer, limit })
        }
    }
}

/// Descends from `initial_goal` to the first goal that is not proved impossible within a step limit.
/// The result is an upper bound only if it is below `initial_goal`, or if `initial_goal` is one.
fn find_answer_limit(
    size: Size,
    rules: Rules,
    initial_goal: Number,
    control: &Control,
) -> Result<AnswerLimit, Canceled> {
    let control = control.create_child();
    let limits = SearchLimits {
        deadline: None,
        max_step_count: MAX_STEP_COUNT / 4,
    };
    let mut max_answer = initial_goal;
    while search_within_limits(size, rules, max_answer, limits, &control)?
        == SearchOutcome::Impossible
    {
        max_answer -= 1;
    }
    Ok(AnswerLimit {
        size,
        rules,
        max_answer,
    })
}
