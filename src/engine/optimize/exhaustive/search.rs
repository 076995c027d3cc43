//! One thread of the depth-first search over classes.

use std::{
    mem,
    ops::ControlFlow::{self, Break, Continue},
    sync::atomic::Ordering::Relaxed,
};

use multiversion::multiversion;

use super::{
    SearchProblem,
    cell_mask::CellMask,
    graph::CellGraph,
    plan::Level,
    subsets::{FreeCells, Quota, SubsetEnumerator},
};
use crate::grid::{Digit, Grid};

/// Every thread traverses the levels above this depth, and one thread claims each subtree at it.
const SPLIT_DEPTH: usize = 2;
/// The stop conditions are checked once in this many steps.
const STOP_CHECK_INTERVAL: u64 = 1024;

pub(super) struct ClassSearch<'a, const WORDS: usize> {
    problem: &'a SearchProblem<'a>,
    graph: &'a CellGraph<WORDS>,
    /// The cells of each digit, valid for the levels above the current node.
    classes: [CellMask<WORDS>; 10],
    /// For each required string of the digits that have a class, the neighbors of the string's frontier.
    frontier_neighbors: Vec<CellMask<WORDS>>,
    /// One for each level, kept to reuse their buffers.
    enumerators: [SubsetEnumerator<WORDS>; 10],
    step_count: u64,
    /// How many subtrees at `SPLIT_DEPTH` this thread has passed.
    subtree_count: u64,
}

impl<'a, const WORDS: usize> ClassSearch<'a, WORDS> {
    pub fn run_search(problem: &'a SearchProblem<'a>, graph: &'a CellGraph<WORDS>) {
        let all_cells = CellMask::from_range_below(problem.size.cell_count());
        let degrees = graph.neighbors.iter().map(|mask| mask.count_cells());
        let free = FreeCells {
            cells: all_cells,
            edge_count: degrees.sum::<usize>() / 2,
        };
        let mut search = Self {
            problem,
            graph,
            classes: [CellMask::EMPTY; 10],
            frontier_neighbors: vec![all_cells; problem.plan.string_count],
            enumerators: Default::default(),
            step_count: 0,
            subtree_count: 0,
        };
        let _ = visit_node(&mut search, 0, free);
    }

    /// Returns `true` if no other thread has taken the next subtree at `SPLIT_DEPTH`.
    fn claim_subtree(&mut self) -> bool {
        self.subtree_count += 1;
        let claimed_count = &self.problem.claimed_count;
        claimed_count.fetch_max(self.subtree_count, Relaxed) < self.subtree_count
    }

    /// Sets the quotas that the strings of the earlier digits put on the class of `level`.
    /// Returns `false` if one of them cannot be met.
    #[inline(always)]
    fn collect_quotas(
        &self,
        level: &Level,
        free: FreeCells<WORDS>,
        quotas: &mut Vec<Quota<WORDS>>,
    ) -> bool {
        quotas.clear();
        for extension in &level.extensions {
            let cells = self.frontier_neighbors[extension.prefix] & free.cells;
            if cells.count_cells() < extension.min_neighbor_count + extension.reserved_count {
                return false;
            }
            quotas.push(Quota {
                cells,
                min_count: extension.min_neighbor_count,
                max_count: cells.count_cells() - extension.reserved_count,
            });
        }
        true
    }

    /// Computes the frontier of each string that the class of `level` completes. Returns `false` if
    /// one is too small, or has too few free neighbors for the later digits.
    #[inline(always)]
    fn check_strings(&mut self, level: &Level, free: FreeCells<WORDS>) -> bool {
        for check in &level.checks {
            let class = self.classes[check.last_digit.index()];
            let frontier = self.frontier_neighbors[check.prefix] & class;
            if frontier.count_cells() < check.min_frontier_size {
                return false;
            }
            if check.has_extensions {
                let neighbors = self.graph.compute_neighbors(frontier);
                if (neighbors & free.cells).count_cells() < check.reserved_count {
                    return false;
                }
                self.frontier_neighbors[check.string] = neighbors;
            }
        }
        true
    }

    /// Of the grids that a rotation or reflection relates, only the one whose first class is
    /// smallest is searched. Any digit of the first group could have had that class.
    fn is_canonical(&self, level: &Level) -> bool {
        let get_key = |class: CellMask<WORDS>| (class.count_cells(), class);
        let first_class = self.classes[self.problem.plan.levels[0].digit.index()];
        level.group_start > 0
            || get_key(self.graph.find_min_image(self.classes[level.digit.index()]))
                >= get_key(first_class)
    }

    /// Cells that belong to no class get the digit 0, since an extra cell never removes a walk.
    fn build_grid(&self) -> Grid {
        let mut digits = vec![Digit::ZERO; self.problem.size.cell_count()];
        for (digit, class) in Digit::iter().zip(self.classes) {
            for cell in class.iter() {
                digits[cell] = digit;
            }
        }
        Grid::new(self.problem.size, digits)
    }
}

/// Tries every class for the digit at `depth`. `multiversion` does not support methods.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn visit_node<const WORDS: usize>(
    search: &mut ClassSearch<'_, WORDS>,
    depth: usize,
    free: FreeCells<WORDS>,
) -> ControlFlow<()> {
    let (problem, graph) = (search.problem, search.graph);
    let Some(level) = problem.plan.levels.get(depth) else {
        return problem.submit_grid(search.build_grid());
    };
    if depth == SPLIT_DEPTH && !search.claim_subtree() {
        return Continue(());
    }
    let mut enumerator = mem::take(&mut search.enumerators[depth]);
    enumerator.min_edge_count = level.reserved_edge_count;
    if search.collect_quotas(level, free, &mut enumerator.quotas) {
        // Interchangeable digits get their classes in ascending order of size, and then of mask.
        // So this class is at most an equal share of the cells that the later groups leave.
        let previous_class = if depth > level.group_start {
            search.classes[problem.plan.levels[depth - 1].digit.index()]
        } else {
            CellMask::EMPTY
        };
        let available_count = free
            .cells
            .count_cells()
            .saturating_sub(level.reserved_cell_count);
        let max_size = available_count / level.remaining_group_digit_count;
        for size in level.min_class_size.max(previous_class.count_cells())..=max_size {
            let previous_last_cell = previous_class.iter().last();
            let min_last_cell = previous_last_cell.filter(|_| size == previous_class.count_cells());
            enumerator.restart_enumeration(free, size, min_last_cell.unwrap_or(0));
            while !enumerator.is_exhausted() {
                search.step_count += 1;
                if search.step_count.is_multiple_of(STOP_CHECK_INTERVAL) && problem.should_stop() {
                    return Break(());
                }
                let Some((class, free)) = enumerator.try_next_cell(graph) else {
                    continue;
                };
                search.classes[level.digit.index()] = class;
                if search.check_strings(level, free) && search.is_canonical(level) {
                    visit_node(search, depth + 1, free)?;
                }
            }
        }
    }
    search.enumerators[depth] = enumerator;
    Continue(())
}
