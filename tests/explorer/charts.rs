//! The map of missing numbers, the Statistics view and the Optimizer view.

use digitwalk::engine::{Board, BucketCount, Control, MAX_NUMBER, MissingHistogram};
use proptest::prelude::*;

use crate::{
    driver::Explorer,
    support::{any_grid, any_rules, create_seeded_config, reference_solver},
};

proptest! {
    #![proptest_config(create_seeded_config(40))]

    #[test]
    fn the_bucket_counts_match_the_reference_solver(
        grid in any_grid(6),
        rules in any_rules(),
        exponent in 0..4_u32,
        first_group in prop_oneof![Just(0), 0..120_u64],
    ) {
        let group = 10_u64.pow(exponent);
        let numbers = first_group * group..first_group * group + 2000;
        let (board, answer) = (Board::new(&grid, rules), reference_solver::answer(&grid, rules));
        let control = Control::default();
        let histogram = MissingHistogram::count_missing(&board, answer, numbers.clone(), group, &control, |_| ()).unwrap();
        for start in numbers.step_by(group as usize) {
            let members = start.max(rules.get_first_number())..start + group;
            let missing: Vec<_> = members.filter(|&n| !reference_solver::can_spell(&grid, rules, n)).collect();
            let expected = BucketCount { missing_count: missing.len() as u64, first_missing: missing.first().copied() };
            prop_assert_eq!(histogram.get_bucket(start), Some(expected));
        }
    }
}

const ZOOM_IN: &str = "map of missing numbers: zoom in";
const ZOOM_OUT: &str = "map of missing numbers: zoom out";

#[test]
fn the_map_lists_the_next_missing_numbers_and_zooms_by_tens() {
    let mut explorer = Explorer::open_sample();
    explorer
        .show_view("Search")
        .press_keys("<Enter>")
        .assert_contains("Next missing: 18 20");
    explorer
        .run_command(ZOOM_IN)
        .assert_contains("one number already");
    explorer.run_command(ZOOM_OUT).assert_contains("among 10 ");
    for _ in 0..5 {
        explorer.run_command(ZOOM_OUT);
    }
    explorer.assert_contains("among 1000000");
    explorer.run_command(ZOOM_OUT).assert_contains("no further");
}

#[test]
fn a_click_on_a_mark_goes_to_its_first_missing_number() {
    let mut explorer = Explorer::open_sample();
    explorer
        .show_view("Search")
        .press_keys("<Enter>/5<Enter>")
        .run_command(ZOOM_OUT);
    let (column, ruler) = explorer.find_text("+0");
    let second = (column + 2, ruler + 1);
    assert_eq!(explorer.buffer[second].symbol(), "2");
    explorer.click_position(second);
    assert_eq!(explorer.get_candidate(), Some(17));
}

#[test]
fn the_map_starts_at_a_scale_that_suits_the_grid() {
    Explorer::open_random("50", 7)
        .show_view("Search")
        .press_keys("<Enter>")
        .assert_contains("among 10 ")
        .assert_contains("1551");
}

#[test]
fn the_map_reaches_the_largest_number() {
    Explorer::open_sample()
        .show_view("Search")
        .press_keys(&format!("<Enter>/{MAX_NUMBER}<Enter>"))
        .run_command(ZOOM_OUT)
        .run_command(ZOOM_OUT)
        .assert_contains("none nearby");
}

#[test]
fn a_large_terminal_shows_the_trie_and_the_map_together() {
    Explorer::open_sample()
        .resize_terminal(160, 48)
        .show_view("Search")
        .assert_contains("17  none")
        .assert_contains("Next missing: 18 20");
}

#[test]
fn the_statistics_open_the_best_and_the_worst_grid_drawn() {
    let mut explorer = Explorer::open_random("6", 7);
    explorer.show_view("Statistics");
    let spec = digitwalk::grid::RandomGridSpec::new("6".parse().unwrap(), 1);
    let (rules, control) = (Default::default(), Default::default());
    let distribution =
        digitwalk::engine::AnswerDistribution::sample_grids(spec, rules, 10_000, &control, |_| ())
            .unwrap();
    let [min, _, max] = distribution.get_min_median_max().unwrap();
    explorer
        .press_keys("<BackTab><Enter>")
        .assert_answer(max)
        .assert_contains("10000 grids");
    explorer
        .click_text("[open worst]")
        .assert_answer(min)
        .assert_contains("beats 0%");
}

#[test]
fn the_statistics_show_one_sample_at_a_time() {
    let (histogram, series) = ("17 beats", "enough for all 10000 grids");
    let mut explorer = Explorer::open_sample();
    let sizes = [(80, 24), (160, 30), (80, 44)];
    explorer.show_view("Statistics");
    for (columns, rows) in sizes {
        explorer
            .resize_terminal(columns, rows)
            .assert_contains(histogram)
            .assert_lacks(series);
    }
    explorer
        .press_keys("<Enter>")
        .wait_for_text("1000 grids of 110×110");
    for (columns, rows) in sizes {
        explorer
            .resize_terminal(columns, rows)
            .assert_contains(series)
            .assert_lacks(histogram)
            .assert_contains("300×300")
            .assert_contains("10014");
    }
    explorer.press_keys("<Enter>").assert_contains(histogram);
}

#[test]
fn the_optimizer_shows_what_is_missing_beside_the_record() {
    let mut explorer = Explorer::open_random("8", 1);
    explorer.press_keys("O");
    explorer.wait_until(|explorer| explorer.app.optimizer.get_history().is_some());
    explorer
        .assert_contains("The best answer")
        .assert_contains("Missing below the goal");
}

#[test]
fn the_optimizer_shows_a_proof_instead_of_the_charts() {
    let mut explorer = Explorer::open_sample();
    explorer.press_keys("O");
    explorer.wait_until(|explorer| !explorer.app.optimizer.is_running());
    explorer
        .assert_contains("proved optimal")
        .assert_contains("misses 33")
        .assert_lacks("Missing below the goal")
        .assert_lacks("stopped");
}
