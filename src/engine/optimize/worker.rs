//! One thread of the search, which alternates between two phases.
//!
//! *Exploration* runs successive halving trials at the scheduler's goal, which is well above the
//! incumbent's answer. *Exploitation* anneals the best trial or the incumbent toward a nearer goal, and
//! produces most new incumbents.

use std::{sync::MutexGuard, time::Instant};

use rand::{
    RngExt, SeedableRng,
    rngs::Xoshiro256PlusPlus,
    seq::{IndexedRandom, SliceRandom},
};
use strum::VariantArray;

use super::{
    Optimizer, ScoredGrid,
    annealing::{Annealer, InitialTemperature},
    digit_permutation::optimize_digit_permutation,
    evaluator::{Evaluator, SearchStopped, get_goal_limit},
    halving::{BudgetLevel, HalvingScheduler, TrialResult, compute_goal_above},
    prover::Prover,
};
use crate::{
    engine::{Control, Number},
    grid::{Cell, Digit, Size},
};

/// The budget spent on exploration, divided by the budget spent on exploitation.
const EXPLORATION_RATIO: usize = 3;
/// Exploration ends after this fraction of the time limit, so that its results can still be exploited.
const EXPLORATION_TIME_FRACTION: f32 = 0.8;
/// The probability that exploitation starts from the best trial rather than from the incumbent.
const BEST_TRIAL_PROBABILITY: f64 = 0.6;
/// Bounds on the goal increment after a success, as fractions of the incumbent's answer.
const MIN_GOAL_INCREMENT: f64 = 0.01;
const MAX_GOAL_INCREMENT: f64 = 1.5;
/// Permuting the digits gains little on a grid that misses more numbers than this.
const MAX_MISSING_FOR_PERMUTATION: usize = 12;

struct TrialInput {
    digits: Vec<Digit>,
    initial_temperature: InitialTemperature,
    /// Overrides the estimate from `digits`, which is unrepresentative before any annealing.
    cost_scale: Option<f32>,
}

impl TrialInput {
    const fn new(digits: Vec<Digit>, initial_temperature: InitialTemperature) -> Self {
        Self {
            digits,
            initial_temperature,
            cost_scale: None,
        }
    }
}

pub(super) struct SearchWorker<'a> {
    optimizer: &'a Optimizer,
    target: Number,
    control: &'a Control,
    /// Like `control`, with an earlier deadline.
    exploration_control: Control,
    rng: Xoshiro256PlusPlus,
    evaluator: Evaluator<'a>,
    /// `None` in every worker except the first.
    prover: Option<Prover>,
    /// The total budget of this worker's trials that did not reach their goal.
    budget_spent: usize,
}

impl<'a> SearchWorker<'a> {
    pub fn new(
        optimizer: &'a Optimizer,
        target: Option<Number>,
        seed: u64,
        worker_index: usize,
        control: &'a Control,
    ) -> Self {
        let now = Instant::now();
        let exploration_deadline = control.deadline().map(|deadline| {
            let time_limit = deadline.saturating_duration_since(now);
            now + time_limit.mul_f32(EXPLORATION_TIME_FRACTION)
        });
        let worker_seed = seed ^ (worker_index as u64 + 1).reverse_bits();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(worker_seed);
        Self {
            optimizer,
            target: target.unwrap_or(Number::MAX),
            exploration_control: control.with_deadline(exploration_deadline),
            control,
            evaluator: Evaluator::new(optimizer, worker_index, rng.random()),
            rng,
            prover: Prover::new(optimizer).filter(|_| worker_index == 0),
            budget_spent: 0,
        }
    }

    pub fn run_search(mut self) {
        let mut exploitation_budget = 0;
        loop {
            let budget_before = self.budget_spent;
            let exploration_budget = budget_before - exploitation_budget;
            let should_explore = exploration_budget < EXPLORATION_RATIO * exploitation_budget
                && !self.exploration_control.is_expired();
            let result = if should_explore {
                self.run_exploration()
            } else {
                self.run_exploitation()
            };
            if let Err(SearchStopped) = result {
                return;
            }
            if !should_explore {
                exploitation_budget += self.budget_spent - budget_before;
            }
        }
    }

    /// Runs the best trial or a new grid at increasing budget levels, for as long as it is promoted.
    fn run_exploration(&mut self) -> Result<(), SearchStopped> {
        let optimizer = self.optimizer;
        let (goal, scheduled_level, entry_level, best_trial) = {
            let mut scheduler = self.adjust_goal();
            (
                scheduler.goal(),
                scheduler.schedule_best_trial(),
                scheduler.entry_level(),
                scheduler.best_trial().cloned(),
            )
        };
        let mut input = match (scheduled_level, best_trial) {
            (Some(_), Some(trial)) => self.create_reheated_input(trial.best_state.digits),
            (Some(_), None) => {
                TrialInput::new(optimizer.incumbent_digits(), InitialTemperature::NONE)
            }
            (None, best_trial) => TrialInput {
                digits: generate_initial_digits(optimizer.initial_grid.size(), &mut self.rng),
                initial_temperature: InitialTemperature::HIGH,
                cost_scale: best_trial.map(|trial| trial.cost_scale),
            },
        };
        let mut level = scheduled_level.unwrap_or(entry_level);
        loop {
            let result = self.run_trial(&input, goal, level, &self.exploration_control.clone())?;
            let is_promoted = optimizer.lock_scheduler().record_result(level, &result);
            let has_new_goal = self.adjust_goal().goal() != goal;
            if !is_promoted || has_new_goal || self.exploration_control.is_expired() {
                return Ok(());
            }
            input = self.create_reheated_input(result.best_state.digits);
            level = level.next();
        }
    }

    /// Locks the scheduler, and brings its goal up to date with the incumbent.
    fn adjust_goal(&self) -> MutexGuard<'a, HalvingScheduler> {
        let answer = self.optimizer.incumbent_answer();
        let mut scheduler = self.optimizer.lock_scheduler();
        scheduler.adjust_goal(answer, self.target, get_goal_limit(self.optimizer, answer));
        scheduler
    }

    /// Anneals one good grid toward increasing goals, until a trial does not reach its goal.
    fn run_exploitation(&mut self) -> Result<(), SearchStopped> {
        let optimizer = self.optimizer;
        let (exploration_goal, best_trial, max_level) = {
            let scheduler = optimizer.lock_scheduler();
            (
                scheduler.goal(),
                scheduler.best_trial().cloned(),
                scheduler.max_level(),
            )
        };
        let digits = match best_trial {
            Some(trial) if self.rng.random_bool(BEST_TRIAL_PROBABILITY) => trial.best_state.digits,
            _ => optimizer.incumbent_digits(),
        };
        // Early in the search, improvements are easy and reheating would only delay them.
        let mut input = match max_level {
            BudgetLevel(0) => TrialInput::new(digits, InitialTemperature::NONE),
            _ => self.create_reheated_input(digits),
        };
        let level = BudgetLevel(max_level.0.saturating_sub(self.rng.random_range(1..=3)));

        // Small increments succeed more often and large ones gain more. Squaring favors the small ones.
        let relative_gap =
            exploration_goal as f64 / optimizer.incumbent_answer().max(1) as f64 - 1.0;
        let mut goal_increment =
            relative_gap.max(2.0 * MIN_GOAL_INCREMENT) * self.rng.random::<f64>().powi(2);
        loop {
            let incumbent_answer = optimizer.incumbent_answer();
            let goal = compute_goal_above(incumbent_answer, goal_increment)
                .min(get_goal_limit(optimizer, incumbent_answer))
                .min(self.target);
            let result = self.run_trial(&input, goal, level, self.control)?;
            if optimizer.incumbent_answer() < goal {
                return Ok(());
            }
            input = TrialInput::new(result.best_state.digits, InitialTemperature::NONE);
            goal_increment = (goal_increment * 2.0).clamp(MIN_GOAL_INCREMENT, MAX_GOAL_INCREMENT);
        }
    }

    /// Anneals `input` toward `goal` with the budget of `level`, and updates the incumbent from its best states.
    fn run_trial(
        &mut self,
        input: &TrialInput,
        goal: Number,
        level: BudgetLevel,
        schedule_control: &Control,
    ) -> Result<TrialResult, SearchStopped> {
        let (optimizer, control) = (self.optimizer, self.control);
        if let Some(prover) = &mut self.prover {
            prover.run_if_due(optimizer, control)?;
        }
        control.check_canceled()?;
        if optimizer.is_goal_reached_or_optimal(self.target) {
            return Err(SearchStopped);
        }

        let free_cells = &optimizer.free_cells;
        let search = self
            .evaluator
            .prepare_search(&input.digits, goal, control)?;
        let annealer = Annealer {
            free_cells,
            goal,
            initial_temperature: input.initial_temperature,
            cost_scale: input
                .cost_scale
                .unwrap_or_else(|| search.estimate_cost_scale(free_cells)),
            moves_per_cell: level.budget(),
            control: schedule_control,
        };
        // The exact solver decides whether the goal is reached, and another worker may reach it first.
        let is_below_goal = || !optimizer.is_goal_reached_or_optimal(goal);
        let initial_answer = optimizer.submit_digits(&input.digits).answer;
        // The best visited grid whose answer is not `initial_answer`. It is the input of the digit permutation.
        let mut best_visited: Option<ScoredGrid> = None;
        let on_candidate = |digits: &[Digit]| {
            let visited = optimizer.submit_digits(digits);
            let is_better = best_visited
                .as_ref()
                .is_none_or(|best| visited.answer > best.answer);
            if is_better && visited.answer != initial_answer {
                best_visited = Some(visited);
            }
        };
        let best_state = annealer.run_schedule(search, on_candidate, is_below_goal)?;
        if let Some(best_visited) = best_visited
            && level > BudgetLevel(0)
            && best_state.missing_count <= MAX_MISSING_FOR_PERMUTATION
            && !optimizer.has_fixed_digits()
        {
            let permuted = optimize_digit_permutation(best_visited, optimizer.rules, control)?;
            optimizer.update_incumbent(&permuted);
        }
        control.check_canceled()?;
        let cost_scale = search.estimate_cost_scale(free_cells);
        if is_below_goal() {
            self.budget_spent += level.budget();
            optimizer.lock_scheduler().add_spent_budget(level);
        }
        Ok(TrialResult {
            goal,
            best_state,
            cost_scale,
        })
    }

    fn create_reheated_input(&mut self, digits: Vec<Digit>) -> TrialInput {
        TrialInput::new(
            digits,
            InitialTemperature::sample_log_uniform(&mut self.rng),
        )
    }
}

/// Good grids for king moves are close to a lattice in which the nine cells of every 3×3 block differ.
/// Annealing from random digits forms incompatible lattice domains, so some trials start from one lattice.
#[derive(Clone, Copy, Debug, VariantArray)]
enum InitialPattern {
    Random,
    /// One 3×3 block, repeated.
    Tiled,
    /// A cycle of nine digits, shifted by three in each row.
    ShiftedRows,
}

/// Returns the row-major digits of a random pattern under a random permutation of the digits.
fn generate_initial_digits(size: Size, rng: &mut Xoshiro256PlusPlus) -> Vec<Digit> {
    let pattern = *InitialPattern::VARIANTS
        .choose(rng)
        .expect("InitialPattern has variants");
    let mut permutation: Vec<_> = Digit::iter().collect();
    permutation.shuffle(rng);
    let choose_digit = |Cell { row, column }| match pattern {
        InitialPattern::Random => permutation[rng.random_range(0..10)],
        InitialPattern::Tiled => permutation[row % 3 * 3 + column % 3],
        InitialPattern::ShiftedRows => permutation[(3 * row + column) % 9],
    };
    size.cells().map(choose_digit).collect()
}
