//! The area of each section of the Why panel. It depends only on the sizes of the panel and the
//! grid, so no key and no pending result moves a section.

use ratatui::layout::{Margin, Rect, Size as ScreenSize};

use super::{cards, tiles::TILE_HEIGHT};
use crate::{grid::Size, tui::widgets::split_top};

/// The cards may be this high in any panel that also has room for three headings.
const SMALL_CARD_HEIGHT: u16 = 7;
/// The frontiers of a grid with fewer cells seldom need a second row of tiles.
const MIN_CELLS_FOR_SEVERAL_TILE_ROWS: usize = 100;
const MAX_CHART_HEIGHT: u16 = 10;

/// A section that does not fit has an empty area.
pub(super) struct WhySections {
    pub title: Rect,
    pub counts: Rect,
    /// If `Some`, `counts` has room for a card of this scale for each prefix.
    pub card_scale: Option<u16>,
    pub shows_walk_counts: bool,
    pub pictures: Rect,
    pub tiles: Rect,
    pub chart: Rect,
}

/// The rows that are not yet allocated.
struct RowBudget(u16);

impl RowBudget {
    /// Returns `count` if that many rows are left, and otherwise 0.
    const fn take_rows(&mut self, count: u16) -> u16 {
        let count = if count <= self.0 { count } else { 0 };
        self.0 -= count;
        count
    }
}

impl WhySections {
    /// There is no right margin, so that 13 tiles fit in the 54 columns of an 80-column terminal.
    pub fn get_content_area(panel: Rect) -> Rect {
        let area = panel.inner(Margin::new(2, 1));
        Rect {
            width: area.width + u16::from(!area.is_empty()),
            ..area
        }
    }

    /// Allocates rows in order of priority: what a reader can check comes first.
    pub fn new(panel: Rect, grid_size: Size, max_card_scale: u16, has_braille: bool) -> Self {
        let area = Self::get_content_area(panel);
        let card_scale = choose_card_scale(area.as_size(), grid_size, max_card_scale);
        let has_cards = card_scale.is_some();
        let is_large = grid_size.cell_count() >= MIN_CELLS_FOR_SEVERAL_TILE_ROWS;
        let tile_row = if is_large { 1 + TILE_HEIGHT } else { 0 };

        let mut budget = RowBudget(area.height);
        let mut title = budget.take_rows(1);
        let card_height = card_scale.map(|scale| cards::measure_card(grid_size, scale).height);
        let counts = budget.take_rows(card_height.unwrap_or(2));
        let (mut tiles, mut chart) = (budget.take_rows(1), budget.take_rows(1));
        // A grid with cards is small enough to show every neighbor itself, so its tiles come late.
        if !has_cards {
            tiles += budget.take_rows(TILE_HEIGHT);
        }
        chart += budget.take_rows(2);
        tiles += budget.take_rows(if has_cards { 1 } else { tile_row });
        let walk_counts = budget.take_rows(1);
        chart += budget.take_rows(u16::from(chart > 1));
        let chart_gap = budget.take_rows(1);
        title += budget.take_rows(1);
        tiles += budget.take_rows((1 + TILE_HEIGHT).saturating_sub(tiles));
        let tiles_gap = budget.take_rows(1);
        chart += budget.take_rows(2);
        tiles += budget.take_rows(tile_row);
        let max_picture_size = ScreenSize::new(area.width, budget.0.saturating_sub(1));
        let pictures = cards::measure_braille_card(grid_size, max_picture_size)
            .filter(|_| has_braille && !has_cards)
            .map_or(0, |size| budget.take_rows(size.height + 1));
        let extra_rows = MAX_CHART_HEIGHT.saturating_sub(chart).min(budget.0);
        chart += budget.take_rows(extra_rows);
        tiles += budget.0;

        let mut rest = area;
        let mut take_area = |height: u16, gap: u16| {
            let section;
            (section, rest) = split_top(rest, usize::from(height + gap));
            split_top(section, height.into()).0
        };
        Self {
            title: take_area(title, 0),
            counts: take_area(counts + walk_counts, tiles_gap),
            pictures: take_area(pictures.saturating_sub(1), pictures.min(1)),
            tiles: take_area(tiles, chart_gap),
            chart: take_area(chart, 0),
            card_scale,
            shows_walk_counts: walk_counts > 0,
        }
    }
}

/// Returns the largest scale at which a card fits for each digit of a usual answer.
fn choose_card_scale(available: ScreenSize, grid_size: Size, max_scale: u16) -> Option<u16> {
    let card_count = if grid_size.cell_count() <= 150 { 2 } else { 3 };
    cards::SCALES.into_iter().find(|&scale| {
        let reserved_height = match cards::measure_card(grid_size, scale).height {
            _ if scale > 1 => 16,
            ..=SMALL_CARD_HEIGHT => 3,
            _ => 6,
        };
        let height = available.height.saturating_sub(reserved_height);
        let size = ScreenSize::new(available.width, height);
        scale <= max_scale && cards::count_fitting_cards(grid_size, scale, size) >= card_count
    })
}
