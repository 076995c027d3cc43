//! Renders a whole frame from the state, without changing it.

use ratatui::{
    buffer::Buffer,
    layout::{Margin, Position},
};

use super::{
    App, candidate, dialogs, editor,
    status::NUMBER_PROMPT,
    tutor,
    widgets::{Canvas, HitRegions, Theme, answer, footer, get_sub_area, header, tabs},
};

/// A smaller panel has no room inside its border.
const MIN_PANEL_HEIGHT: u16 = 3;

impl App {
    /// Lays out the panels for `buffer` and renders them. Returns the position of the text caret.
    pub fn render_frame(&mut self, buffer: &mut Buffer, theme: &Theme) -> Option<Position> {
        self.set_screen_area(buffer.area);
        let mut canvas = Canvas::new(buffer, theme);
        self.render_panels(&mut canvas);
        canvas.caret
    }

    /// Renders the current state in color, for hit testing and for SVG screenshots.
    pub(super) fn render_off_screen(&self) -> (Buffer, HitRegions) {
        let (mut buffer, theme) = (Buffer::empty(self.layout.screen), Theme::new(true));
        let mut canvas = Canvas::new(&mut buffer, &theme);
        self.render_panels(&mut canvas);
        let hit_regions = canvas.hit_regions;
        (buffer, hit_regions)
    }

    /// Returns the meaning that the active view gives to each cell.
    pub fn build_highlights(&self) -> editor::CellHighlights<'_> {
        self.views.active().get_highlights(self.view_context())
    }

    fn render_panels(&self, canvas: &mut Canvas<'_>) {
        let (layout, theme) = (self.layout, canvas.theme);
        let document = self.workspace.document();
        let session = self.tutor.session.as_ref();
        if let Some(session) = session {
            header::render_lesson_header(
                canvas,
                layout.header,
                &session.format_title(),
                &document.puzzle(),
            );
            tutor::render_lesson_text(canvas, layout.statement, session);
            tutor::render_feedback(canvas, layout.feedback, session);
        } else {
            header::render_header(canvas, layout.header, document, self.files.activity_label());
            header::render_puzzle_statement(canvas, layout.statement, document.rules);
        }
        answer::render_live_answer(canvas, layout.answer, &self.analysis, &self.candidate);

        let mut highlights = self.build_highlights();
        highlights.changed_cell = self.workspace.cell_change().map(|change| change.cell);
        if let Some(session) = session {
            session.extend_highlights(&mut highlights);
        }
        let legend = editor::render_grid(
            canvas,
            layout.grid,
            &document.grid,
            &self.viewport,
            &highlights,
        );
        if layout.view.height >= MIN_PANEL_HEIGHT {
            self.views
                .active()
                .render_panel(canvas, self.view_context());
            tabs::render_tabs(
                canvas,
                layout.view,
                &self.views.list_available_ids(),
                self.views.active_id(),
            );
        }
        candidate::render_strip(canvas, layout.candidates, &self.candidate, &self.analysis);

        let key_hints = match session {
            Some(_) => footer::LESSON_KEY_HINTS,
            None => footer::EXPLORER_KEY_HINTS,
        };
        footer::render_key_hints(canvas, layout.key_hints, key_hints);
        let footer_area = layout.status.union(layout.key_hints);
        let status_area = layout.status.inner(Margin::new(1, 0));
        let status_lines = self.build_status_lines(legend, status_area.width, theme);
        footer::render_status_lines(canvas, footer_area, &status_lines);
        if let Some(text) = self.candidate.entry_text() {
            let caret_area =
                get_sub_area(status_area, (NUMBER_PROMPT.len() + text.len(), 0), (1, 1));
            canvas.caret = (!caret_area.is_empty()).then_some(caret_area.as_position());
        }
        if let Some(dialog) = &self.dialog {
            dialogs::render_dialog(
                canvas,
                layout.dialog_area(),
                dialog,
                document.rules,
                &self.scopes(),
            );
            // A message may be about the dialog, so it is not dimmed.
            if self.status_message.is_some() {
                footer::render_status_lines(canvas, footer_area, &status_lines);
            }
        }
    }
}
