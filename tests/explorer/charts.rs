//! The Statistics view and the Optimizer view.

use crate::driver::Explorer;

#[test]
fn the_statistics_open_the_best_and_the_worst_grid_drawn() {
    let mut explorer = Explorer::open_random("6", 7);
    explorer.show_view("Statistics");
    let spec = digitwalk::grid::RandomGridSpec::new("6".parse().unwrap(), 1);
    let (rules, control) = (Default::default(), Default::default());
    let distribution =
        digitwalk::engine::AnswerDistribution::sample_grids(spec, rules, 10_000, &control, |_| ())
            .unwrap();
    let [min, _, max] = distribution.min_median_max().unwrap();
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
fn the_optimizer_shows_the_record_in_words_and_on_its_chart() {
    let mut explorer = Explorer::open_random("8", 1);
    explorer.assert_lacks("Record").press_keys("O");
    explorer.wait_until(|explorer| explorer.app.model().optimizer.history().is_some());
    explorer
        .assert_contains("Record for 8×8: ")
        .assert_contains("the record is dashed")
        .assert_contains("╌╌╌");
}

#[test]
fn the_optimizer_ends_with_a_proof_and_announces_the_record() {
    let mut explorer = Explorer::open_sample();
    explorer.press_keys("O");
    explorer.wait_until(|explorer| !explorer.app.model().optimizer.is_running());
    explorer
        .wait_until_idle()
        .assert_contains("Record for 4×4: 33, proved")
        .assert_contains("proved optimal")
        .assert_contains("33 is the best possible")
        .assert_lacks("stopped");
}
