//! The tabs on the top border of the view panel.

use ratatui::{
    layout::{Margin, Rect},
    style::Style,
};

use crate::tui::{
    action::{Action, ViewId},
    widgets::{Canvas, get_sub_area},
};

/// The columns of padding on each side of a name and of border between two tabs, widest first.
const TAB_SPACINGS: [(usize, usize); 3] = [(1, 1), (1, 0), (0, 1)];

pub(super) fn render_tabs(
    canvas: &mut Canvas<'_, Action>,
    panel: Rect,
    ids: &[ViewId],
    active_id: ViewId,
) {
    let border = panel.inner(Margin::new(1, 0));
    let names_width: usize = ids.iter().map(|id| <&str>::from(id).len()).sum();
    let fits_border = |&(padding, gap): &(usize, usize)| {
        names_width + ids.len() * (2 * padding + gap) <= border.width.into()
    };
    let (padding, gap) = TAB_SPACINGS.into_iter().find(fits_border).unwrap_or((0, 1));
    let mut x = 0;
    for &id in ids {
        let title = format!("{0:padding$}{1}{0:padding$}", "", <&str>::from(id));
        let style = if id == active_id {
            canvas.theme.frontier
        } else {
            Style::new()
        };
        canvas.draw_text(border, (x, 0), &title, Style::reset().patch(style));
        canvas.add_hit_region(
            get_sub_area(border, (x, 0), (title.len(), 1)),
            Action::ShowView(id),
        );
        x += title.len() + gap;
    }
}
