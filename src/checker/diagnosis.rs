//! Names the mistake of a solution, if one model predicts all of its outputs and extra tests confirm that.

use std::collections::HashSet;

use rand::SeedableRng;

use super::{
    CheckError, Mistake, Outcome, Run, TestCase,
    cases::solve_grid,
    runner::Runner,
    sampling::{Generator, permute_grid},
};
use crate::{engine::optimize::ScoredGrid, grid::Rules};

/// The number of extra grids on which a model predicts a failure.
const EXPOSING_COUNT: usize = 8;
/// The number of extra grids that are chosen without regard to the models.
const CONTROL_COUNT: usize = 16;
/// The number of permutations of the failing grid that are searched for exposing grids.
const PERMUTATION_COUNT: usize = 40;
/// A diagnosis needs this many distinct pairs of an answer and a wrong output. Distinct outputs
/// cannot be required, since counting from 0 always gives 0 and a depth limit a power of ten.
const MIN_DISTINCT_FAILURES: usize = 3;
/// The untested cases are run up to this side, or twice the side of the failure if that is larger.
const MIN_RETEST_SIDE: usize = 12;

#[derive(Clone, Copy, Debug)]
pub enum Diagnosis {
    /// The model of the mistake predicts the outputs on this many distinct grids.
    Mistake(Mistake, usize),
    /// The solution is right if its input has this format instead.
    InputFormat(&'static InputFormat),
    /// On all of this many grids, the solution crashes or finds almost nothing, as if it had not read them.
    NeverRight(usize),
}

/// A format that a solution may expect by mistake.
#[derive(Debug)]
pub struct InputFormat {
    pub description: &'static str,
    convert: fn(&str) -> String,
}

#[rustfmt::skip]
const INPUT_FORMATS: &[InputFormat] = &[
    InputFormat { description: "starts with a count of cases", convert: |text| format!("1\n{text}") },
    InputFormat { description: "has no spaces between its digits", convert: |text| text.replace(' ', "") },
    InputFormat { description: "gives the size twice", convert: |text| format!("{} {text}", text.lines().next().unwrap_or_default()) },
];

/// Returns `None` unless the evidence for one diagnosis is complete by the deadline of `runner`.
pub fn diagnose_failure(
    runner: &mut Runner,
    failure: &Run,
    pool: &[ScoredGrid],
    untested_cases: &[TestCase],
) -> Result<Option<Diagnosis>, CheckError> {
    if failure.outcome == Outcome::Timeout {
        return Ok(None);
    }
    match find_mistake(runner, failure, pool, untested_cases)? {
        None => check_input_formats(runner, pool),
        diagnosis => Ok(diagnosis),
    }
}

/// If the solution is wrong on every control grid, tries those grids in each of [`INPUT_FORMATS`].
fn check_input_formats(
    runner: &mut Runner,
    pool: &[ScoredGrid],
) -> Result<Option<Diagnosis>, CheckError> {
    // An answer of one digit can be right by chance, even if most of the grid is misread.
    let inputs = pool
        .iter()
        .filter(|input| input.answer > 10)
        .take(CONTROL_COUNT)
        .cloned();
    let input_count = inputs.clone().count();
    let mut has_plausible_output = false;
    let is_wrong = |run: &Run| {
        has_plausible_output |= match &run.outcome {
            Outcome::Number(output) => *output > 10,
            Outcome::Malformed(text) => text.contains(char::is_alphabetic),
            _ => false,
        };
        !run.is_correct()
    };
    if input_count < MIN_DISTINCT_FAILURES || !runner.is_true_of_all(inputs.clone(), is_wrong)? {
        return Ok(None);
    }
    for format in INPUT_FORMATS {
        runner.convert_input = Some(format.convert);
        if runner.is_true_of_all(inputs.clone(), Run::is_correct)? {
            return Ok(Some(Diagnosis::InputFormat(format)));
        }
    }
    Ok((!has_plausible_output).then_some(Diagnosis::NeverRight(input_count)))
}

fn find_mistake(
    runner: &mut Runner,
    failure: &Run,
    pool: &[ScoredGrid],
    untested_cases: &[TestCase],
) -> Result<Option<Diagnosis>, CheckError> {
    let rules = runner.options.spec.rules;
    let mut models = Mistake::list_all(rules);
    models.retain(|&model| (runner.history.iter()).all(|run| model.is_consistent_with(run, rules)));
    let mut experiment = Experiment {
        runner,
        rules,
        models,
    };
    if !experiment.separate_models(pool)? || !experiment.confirm_model(failure, pool)? {
        return Ok(None);
    }
    // These can only refute the model, so they need not be complete.
    let max_side = MIN_RETEST_SIDE.max(2 * failure.side());
    let inputs = untested_cases.iter().map(|case| case.input.clone());
    experiment.run_inputs(inputs.filter(|input| input.grid.size().rows() <= max_side))?;
    Ok(experiment.draw_conclusion())
}

struct Experiment<'a, 'b> {
    runner: &'a mut Runner<'b>,
    rules: Rules,
    /// The models that are consistent with every run so far.
    models: Vec<Mistake>,
}

impl Experiment<'_, '_> {
    /// Drops the models that the runs refute. Returns `true` if all inputs were run and a model is left.
    fn run_inputs(
        &mut self,
        inputs: impl Iterator<Item = ScoredGrid> + Send,
    ) -> Result<bool, CheckError> {
        let (models, rules) = (&mut self.models, self.rules);
        self.runner.is_true_of_all(inputs, |run| {
            models.retain(|&model| model.is_consistent_with(run, rules));
            !models.is_empty()
        })
    }

    /// Runs each grid of `pool` on which the remaining models disagree.
    fn separate_models(&mut self, pool: &[ScoredGrid]) -> Result<bool, CheckError> {
        for input in pool {
            let predict_output = |model: &Mistake| model.predict_output(input, self.rules);
            let predictions: HashSet<_> = self.models.iter().map(predict_output).collect();
            if predictions.len() > 1 && !self.run_inputs([input.clone()].into_iter())? {
                return Ok(false);
            }
        }
        Ok(!self.models.is_empty())
    }

    /// Tells the first model from a solution that only fails on the same grid, by running grids on
    /// which the model predicts other failures, and grids of every small size.
    fn confirm_model(&mut self, failure: &Run, pool: &[ScoredGrid]) -> Result<bool, CheckError> {
        let (model, rules, control) = (self.models[0], self.rules, self.runner.control);
        let timed_control = control.with_deadline(self.runner.deadline);
        // A depth limit of 3 or more shows on no grid of the pool.
        let mut rng = Generator::seed_from_u64(self.runner.options.spec.seed);
        let permutations = (0..PERMUTATION_COUNT)
            .take_while(|_| !timed_control.is_expired())
            .map(|_| permute_grid(&failure.input.grid, &mut rng))
            .map_while(|grid| solve_grid(grid, rules, control).ok());
        let mut seen_failures = HashSet::new();
        let is_new_failure = |input: &ScoredGrid| {
            model.predict_output(input, rules).is_some_and(|output| {
                output != input.answer && seen_failures.insert((input.answer, output))
            })
        };
        let exposing_inputs: Vec<_> = (pool.iter().cloned().chain(permutations))
            .filter(is_new_failure)
            .take(EXPOSING_COUNT)
            .collect();
        let control_inputs = pool.iter().take(CONTROL_COUNT).cloned();
        self.run_inputs(control_inputs.chain(exposing_inputs))
    }

    fn draw_conclusion(&self) -> Option<Diagnosis> {
        // Variants that no small grid separates, such as `NoRevisit` and `NoStepBack`, share a name.
        let mistake = *self.models.first()?;
        let is_unique = (self.models.iter()).all(|model| model.name() == mistake.name());
        let (mut grids, mut failures) = (HashSet::new(), Vec::new());
        for run in self
            .runner
            .history
            .iter()
            .filter(|run| run.outcome != Outcome::Timeout)
        {
            grids.insert(&run.input.grid);
            let failure = (run.input.answer, &run.outcome);
            if !run.is_correct() && !failures.contains(&failure) {
                failures.push(failure);
            }
        }
        (is_unique && failures.len() >= MIN_DISTINCT_FAILURES)
            .then_some(Diagnosis::Mistake(mistake, grids.len()))
    }
}
