//! Exhaustive search on a small grid: for an answer that annealing does not reach, and for the
//! optimum that a rejection states.

use super::GenerationProblem;
use crate::{
    catalog::find_proved_optimum,
    engine::{
        Canceled, Control, Number,
        optimize::{
            AnswerLimit, GenerateError,
            exhaustive::{is_search_tractable, search_exhaustively},
            feasibility::{check_answer, check_answer_against_limit},
        },
    },
    grid::{Grid, Rules, Size},
};

/// This many steps take about a second. A step budget, unlike a deadline, keeps the result reproducible.
const STEP_BUDGET: u32 = 100_000;

/// Accepts the same arguments as [`check_answer`] does. Before it rejects `answer` on a small grid, it
/// searches for about a second, so that the limit and the suggestions in the error respect the optimum.
///
/// # Errors
///
/// Fails if [`check_answer`] does. The error is `Canceled` if `control` interrupts the search.
pub(super) fn check_answer_with_search(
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

/// Returns a grid with `problem.answer`, or `None` if the exhaustive search is skipped or inconclusive.
/// Fails if the search proves that no grid reaches `problem.answer`.
pub(super) fn search_small_grid(
    problem: &GenerationProblem<'_>,
) -> Result<Option<Grid>, GenerateError> {
    let (size, rules, answer) = (problem.spec.size, problem.rules, problem.answer);
    // The search uses all ten digits, which `check_digits` has required of an answer above 10.
    if !is_search_tractable(size, answer) || answer <= 10 {
        return Ok(None);
    }
    let control = problem.control.create_single_threaded_child();
    match search_exhaustively(size, rules, answer, &control.with_step_budget(STEP_BUDGET)) {
        Ok(Some(found)) if found.answer == answer => Ok(Some(Grid::clone(&found.grid))),
        // The caller detects a cancellation by itself.
        Ok(Some(_)) | Err(Canceled) => Ok(None),
        Ok(None) => {
            let limit = find_answer_limit(size, rules, answer - 1, problem.control)?;
            Err(GenerateError::AboveLimit { answer, limit })
        }
    }
}

/// Descends from `initial_goal` to the first goal that is not proved impossible within a step limit.
/// The result is an upper bound only if it is below `initial_goal`, or if `initial_goal` is itself an upper bound.
fn find_answer_limit(
    size: Size,
    rules: Rules,
    initial_goal: Number,
    control: &Control,
) -> Result<AnswerLimit, Canceled> {
    let create_control = || {
        control
            .create_child()
            .with_deadline(None)
            .with_step_budget(STEP_BUDGET / 2)
    };
    let mut max_answer = initial_goal;
    while search_exhaustively(size, rules, max_answer, &create_control()) == Ok(None) {
        max_answer -= 1;
    }
    control.check_canceled_untimed()?;
    Ok(AnswerLimit {
        size,
        rules,
        max_answer,
    })
}
