//! The proofs of three-digit optima, repeated without symmetry breaking.

use super::*;
use crate::grid::Moves;

const KING_STAY: Rules = Rules {
    moves: Moves::King,
    stay: true,
    from_zero: false,
};

/// Returns `true` if a grid reaches `goal`. The identity is the only grid symmetry, and each digit
/// is its own group.
fn is_reachable(size: &str, rules: Rules, goal: Number) -> bool {
    let size = size.parse().unwrap();
    let requirements = Requirements::new(size, rules, goal);
    let levels = Plan::new(&requirements).levels;
    let groups: Vec<_> = levels.iter().map(|level| vec![level.digit]).collect();
    let mut graph = CellGraph::<1>::new(size, rules);
    graph.symmetries.truncate(1);
    let problem = SearchProblem {
        size,
        rules,
        goal,
        control: &Control::default(),
        plan: Plan::from_groups(&requirements, &groups),
        claimed_count: AtomicU64::new(0),
        outcome: OnceLock::new(),
    };
    ClassSearch::run_search(&problem, &graph);
    matches!(problem.outcome.get(), Some(Ok(_)))
}

#[track_caller]
fn assert_optimum(size: &str, rules: Rules, optimum: Number) {
    assert!(is_reachable(size, rules, optimum));
    assert!(!is_reachable(size, rules, optimum + 1));
}

#[test]
fn the_4x5_optimum_holds_without_symmetry_breaking() {
    assert_optimum("4x5", KING_STAY, 159);
}

#[test]
fn the_5x5_optimum_holds_without_symmetry_breaking() {
    assert_optimum("5x5", KING_STAY, 369);
}

#[test]
fn the_6x6_optimum_holds_without_symmetry_breaking() {
    assert_optimum("6x6", Rules::default(), 127);
}
