//! Asynchronous successive halving, and the controller that sets the goal. All workers share one scheduler.
//!
//! A grid's final quality is mostly decided, at random, when its central cells stop changing early in the
//! cooling. So many new grids get a trial, and the best quarter are promoted to a level with three times
//! the budget. Higher levels are unlocked as the run goes on. A new grid enters just below the highest,
//! because a much shorter trial says little about a long one.
//!
//! The goal is kept where the best trial still misses a few numbers. A lower goal does not distinguish
//! good grids from poor ones, and a much higher goal favors the wrong digit frequencies.

use std::collections::BTreeMap;

use super::annealing::BestState;
use crate::engine::Number;

/// The budget of level 0, in moves per free cell.
const MIN_BUDGET: usize = 12;
/// The ratio between the budgets of consecutive levels.
const BUDGET_MULTIPLIER: usize = 3;
/// One trial in this many is promoted.
const REDUCTION_FACTOR: usize = 4;
/// A level is unlocked once the total budget spent exceeds this multiple of the level's budget.
const LEVEL_UNLOCK_FACTOR: usize = 2;
/// The best trial's target missing count is this times `sqrt(cost_scale * free_cell_count)`, which is the
/// scale of the fluctuations in the missing count.
const TARGET_MISSING_FACTOR: f64 = 0.04;
/// A longer run can remove more missing numbers, so the target grows by this fraction for each unlocked level from 4 to 7.
const TARGET_GROWTH_PER_LEVEL: f64 = 0.25;
/// The goal is unchanged while the slack ratio is within this factor of 1.
const SLACK_TOLERANCE: f64 = 1.6;
/// The missing count is modeled as proportional to this power of the goal.
const MISSING_GROWTH_EXPONENT: f64 = 7.5;
/// The goal exceeds the incumbent's answer by at least this fraction.
const MIN_GOAL_MARGIN: f64 = 0.03;
/// If `target` is below this multiple of the estimated goal, `target` becomes the goal.
const TARGET_SNAP_RATIO: f64 = 1.5;
/// The goal is not lowered until the total budget spent exceeds this.
const MIN_BUDGET_BEFORE_LOWERING: usize = 2 * BudgetLevel(3).budget();

/// A level of successive halving, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BudgetLevel(pub usize);

impl BudgetLevel {
    /// Returns the moves per free cell in one trial at this level.
    pub const fn budget(self) -> usize {
        MIN_BUDGET * BUDGET_MULTIPLIER.pow(self.0 as u32)
    }

    pub const fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

#[derive(Clone, Debug)]
pub(super) struct TrialResult {
    pub goal: Number,
    pub best_state: BestState,
    pub cost_scale: f32,
}

#[derive(Debug, Default)]
pub(super) struct HalvingScheduler {
    goal: Number,
    /// The best result at `goal`, or at an earlier goal until `goal` has a result.
    best_trial: Option<TrialResult>,
    /// The highest level that was unlocked when `schedule_best_trial` was last called at `goal`.
    scheduled_level: Option<BudgetLevel>,
    /// For each level, a histogram of the missing counts of the trials at `goal`.
    histograms: BTreeMap<BudgetLevel, BTreeMap<usize, usize>>,
    free_cell_count: usize,
    /// The total budget of all trials that did not reach their goal.
    budget_spent: usize,
    budget_at_last_adjustment: usize,
}

impl HalvingScheduler {
    pub fn new(free_cell_count: usize) -> Self {
        Self {
            free_cell_count,
            ..Self::default()
        }
    }

    pub const fn goal(&self) -> Number {
        self.goal
    }

    pub const fn best_trial(&self) -> Option<&TrialResult> {
        self.best_trial.as_ref()
    }

    /// Returns the highest unlocked level.
    pub fn max_level(&self) -> BudgetLevel {
        let mut level = BudgetLevel::default();
        while level.next().budget() * LEVEL_UNLOCK_FACTOR < self.budget_spent {
            level = level.next();
        }
        level
    }

    /// Returns the level of a new grid's first trial.
    pub fn entry_level(&self) -> BudgetLevel {
        BudgetLevel(self.max_level().0.saturating_sub(1))
    }

    pub const fn add_spent_budget(&mut self, level: BudgetLevel) {
        self.budget_spent += level.budget();
    }

    /// Raises the goal if it is too easy. Lowers it if it is still too hard once the budget spent has
    /// doubled since the last adjustment. The goal never exceeds `target` or `goal_limit`.
    ///
    /// For example, at goal 5151 the target missing count is 8 and the best trial misses 1. The slack ratio
    /// is (8 + 1) / (1 + 1) = 4.5, so the goal is multiplied by 4.5^(1 / 7.5), which gives about 6300.
    pub fn adjust_goal(&mut self, incumbent_answer: Number, target: Number, goal_limit: Number) {
        let current_best = self
            .best_trial
            .as_ref()
            .filter(|trial| trial.goal == self.goal);
        let slack_ratio = current_best.map_or(1.0, |trial| self.compute_slack_ratio(trial));
        let may_lower =
            self.budget_spent > MIN_BUDGET_BEFORE_LOWERING.max(2 * self.budget_at_last_adjustment);
        let is_too_easy = incumbent_answer >= self.goal || slack_ratio > SLACK_TOLERANCE;
        let is_too_hard = may_lower && slack_ratio < 1.0 / SLACK_TOLERANCE;
        if !(is_too_easy || is_too_hard) {
            return;
        }
        self.budget_at_last_adjustment = self.budget_spent;

        let estimated_goal =
            (self.goal as f64 * slack_ratio.powf(1.0 / MISSING_GROWTH_EXPONENT)) as Number;
        // Trials at a goal just below `target` would have to be repeated at `target`.
        let is_target_near = slack_ratio >= 1.0
            && (target as f64) < estimated_goal.max(incumbent_answer) as f64 * TARGET_SNAP_RATIO;
        let preferred_goal = if is_target_near {
            target
        } else {
            estimated_goal
        };
        let min_goal = compute_goal_above(incumbent_answer, MIN_GOAL_MARGIN);
        let max_goal = goal_limit.min(target);
        let goal = preferred_goal.max(min_goal).min(max_goal);
        if goal != self.goal {
            self.goal = goal;
            self.scheduled_level = None;
            self.histograms.clear();
        }
    }

    /// Returns the level at which to rerun the best trial, if one is due: level 0 after the goal changes,
    /// or a newly unlocked level.
    pub fn schedule_best_trial(&mut self) -> Option<BudgetLevel> {
        let max_level = self.max_level();
        match self.scheduled_level.replace(max_level) {
            None => Some(BudgetLevel::default()),
            Some(scheduled_level) => (scheduled_level < max_level).then_some(max_level),
        }
    }

    /// Records `result` at `level`. Returns `true` if the trial is promoted: `result.goal` is current, at
    /// most 1/`REDUCTION_FACTOR` of the earlier trials at `level` have an equal or lower `missing_count`,
    /// and `level + 1` is unlocked.
    pub fn record_result(&mut self, level: BudgetLevel, result: &TrialResult) -> bool {
        if result.goal != self.goal {
            return false;
        }
        let missing_count = result.best_state.missing_count;
        let is_better = |trial: &TrialResult| {
            trial.goal == result.goal && trial.best_state.missing_count < missing_count
        };
        if !self.best_trial.as_ref().is_some_and(is_better) {
            self.best_trial = Some(result.clone());
        }
        let histogram = self.histograms.entry(level).or_default();
        let trial_count: usize = histogram.values().sum();
        let rank: usize = histogram
            .range(..=missing_count)
            .map(|(_, count)| count)
            .sum();
        *histogram.entry(missing_count).or_default() += 1;
        rank * REDUCTION_FACTOR <= trial_count && level < self.max_level()
    }

    /// Returns the target missing count over that of `result`, each plus 1. Above 1, the goal is too easy.
    fn compute_slack_ratio(&self, result: &TrialResult) -> f64 {
        let extra_level_count = self.max_level().0.saturating_sub(3).min(4);
        let level_factor = 1.0 + TARGET_GROWTH_PER_LEVEL * extra_level_count as f64;
        let total_cost = f64::from(result.cost_scale) * self.free_cell_count as f64;
        let target_missing_count = TARGET_MISSING_FACTOR * level_factor * total_cost.sqrt();
        (target_missing_count + 1.0) / (result.best_state.missing_count + 1) as f64
    }
}

/// Returns `answer * (1 + margin) + 1`.
pub(super) fn compute_goal_above(answer: Number, margin: f64) -> Number {
    answer + 1 + (answer as f64 * margin) as Number
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 100 free cells at goal 5151. With a cost scale of 400, the target missing count is 8.
    fn create_scheduler() -> HalvingScheduler {
        let mut scheduler = HalvingScheduler::new(100);
        scheduler.adjust_goal(5000, Number::MAX, 10_000);
        scheduler.add_spent_budget(BudgetLevel(3));
        scheduler
    }

    fn record_trial(scheduler: &mut HalvingScheduler, missing_count: usize) -> bool {
        let result = TrialResult {
            goal: scheduler.goal(),
            best_state: BestState {
                digits: Vec::new(),
                missing_count,
            },
            cost_scale: 400.0,
        };
        scheduler.record_result(BudgetLevel(0), &result)
    }

    #[test]
    fn only_the_best_quarter_is_promoted() {
        let mut scheduler = create_scheduler();
        let promotions = [50, 60, 70, 80, 55, 65, 40, 50]
            .map(|missing_count| record_trial(&mut scheduler, missing_count));
        assert_eq!(
            promotions,
            [true, false, false, false, true, false, true, false]
        );
        assert_eq!(scheduler.best_trial().unwrap().best_state.missing_count, 40);
    }

    #[test]
    fn goal_rises_immediately_and_falls_only_after_the_budget_doubles() {
        let mut scheduler = create_scheduler();
        record_trial(&mut scheduler, 8);
        scheduler.adjust_goal(5000, Number::MAX, 10_000);
        assert_eq!(scheduler.goal(), 5151);

        record_trial(&mut scheduler, 1);
        scheduler.adjust_goal(5000, Number::MAX, 10_000);
        let raised_goal = scheduler.goal();
        assert!((6000..7000).contains(&raised_goal), "{raised_goal}");
        assert_eq!(scheduler.schedule_best_trial(), Some(BudgetLevel(0)));
        assert_eq!(scheduler.schedule_best_trial(), None);

        record_trial(&mut scheduler, 30);
        scheduler.adjust_goal(5000, Number::MAX, 10_000);
        assert_eq!(scheduler.goal(), raised_goal);
        scheduler.add_spent_budget(BudgetLevel(4));
        scheduler.adjust_goal(5000, Number::MAX, 10_000);
        assert!((5151..raised_goal).contains(&scheduler.goal()));
    }

    #[test]
    fn goal_snaps_to_a_near_target_and_stops_at_a_cost_boundary() {
        for (incumbent_answer, target, expected_goal) in [
            (5000, 7000, 7000),
            (5000, 9000, 5151),
            (9990, 12_000, 10_000),
        ] {
            let mut scheduler = HalvingScheduler::new(100);
            scheduler.adjust_goal(incumbent_answer, target, 10_000);
            assert_eq!(scheduler.goal(), expected_goal);
        }
    }
}
