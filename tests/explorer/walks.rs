//! The evidence that each step through the candidates shows on the grid.

use crate::driver::Explorer;

#[test]
fn every_step_back_from_the_answer_shows_a_whole_walk() {
    let mut explorer = Explorer::open_random("50", 7);
    for number in (1160..1180).rev() {
        explorer
            .press_keys("p")
            .assert_contains(&format!("Why {number} can be spelled"));
        let (app, screen) = (&explorer.app, explorer.screen_text());
        let walk = app.build_highlights().walk;
        let digits = walk
            .iter()
            .map(|&cell| app.model().workspace.grid()[cell].unwrap().to_char());
        assert_eq!(String::from_iter(digits), number.to_string());
        assert!(
            walk.iter()
                .all(|&cell| app.model().viewport.is_visible(cell)),
            "{screen}"
        );
        assert!(
            explorer.has_grid_cell_with_style(explorer.theme.walk),
            "{screen}"
        );
    }
}

#[test]
fn the_border_gives_the_route() {
    Explorer::open_sample()
        .press_keys("/1267<Enter>")
        .assert_contains("1→2↓6→7");
}

#[test]
fn a_walk_in_view_is_preferred_to_scrolling() {
    let mut explorer = Explorer::open_random("50", 7);
    explorer.press_keys("<End><PageDown>");
    let expected = explorer.app.model().viewport.visible_region();
    explorer.press_keys("/12<Enter>");
    assert_eq!(explorer.app.model().viewport.visible_region(), expected);
    assert!(explorer.has_grid_cell_with_style(explorer.theme.walk));
}

#[test]
fn escape_returns_to_where_the_user_was() {
    let mut explorer = Explorer::open_random("50", 7);
    let expected = explorer.press_keys("<Down><Right>").screen_text();
    explorer
        .press_keys("pp")
        .assert_lacks("rows 1–15, cols 1–10");
    assert_eq!(explorer.press_keys("<Esc>").screen_text(), expected);
}

#[test]
fn every_missing_candidate_shows_its_frontier() {
    let mut explorer = Explorer::open_random("50", 7);
    for _ in 0..20 {
        explorer.press_keys("N").assert_contains(" is missing");
        assert!(
            explorer.has_grid_cell_with_style(explorer.theme.frontier),
            "{}",
            explorer.screen_text()
        );
    }
}

#[test]
fn digits_and_arrows_still_edit_while_a_walk_is_shown() {
    Explorer::open_sample()
        .press_keys("p<Right>9")
        .assert_grid("1934/3678/0154/9111");
}

#[test]
fn a_retraced_step_is_an_equals_sign_in_ascii() {
    let mut explorer = Explorer::open_sample();
    explorer.theme.is_ascii = true;
    explorer.press_keys("/121<Enter>").assert_contains("[1]= 2");
}
